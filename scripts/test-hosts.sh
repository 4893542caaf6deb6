#!/usr/bin/env bash
# Runs peaks inside the real agent hosts, from their makers' packages, against a scripted model.
# Everything runs in a network namespace that has only loopback. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "$0")/.."

for program in unshare ip rg; do
  command -v $program >/dev/null || { echo "The host tests need $program (Debian: util-linux, iproute2, ripgrep)." >&2; exit 1; }
done
node scripts/setup.mjs
npm install --prefix tools/hosts --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error

# Anyone but root needs a user namespace to make a network one.
isolate=(--net)
[ "$(id -u)" = 0 ] || isolate+=(--map-root-user)
exec unshare "${isolate[@]}" sh -c 'ip link set lo up && exec node_modules/.bin/vitest run --root tools/hosts "$@"' sh "$@"
