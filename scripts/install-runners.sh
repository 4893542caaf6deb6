#!/usr/bin/env bash
# Installs the real test runners that the tests of @peaks/checks drive: into .runners/, and from
# Debian what has to lie in its usual place. Without them, `npm test` skips those tests and says so.
set -euo pipefail
cd "$(dirname "$0")/.."

# Maven runs offline, on the plugins and the JUnit that Debian packages.
debian=(maven default-jdk-headless junit4 libsurefire-java libmaven-compiler-plugin-java libmaven-resources-plugin-java make gcc)
if ! dpkg -s "${debian[@]}" >/dev/null 2>&1; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${debian[@]}"
fi

if [ ! -x .runners/conda/bin/go ]; then
  conda=(python=3.13 go-nocgo=1.26 gradle=9.3 pytest=9 pytest-cov pip setuptools uv ruff actionlint)
  command -v cargo >/dev/null || conda+=(rust)
  micromamba create -y -q -p "$PWD/.runners/conda" -c conda-forge --override-channels "${conda[@]}"
fi

mkdir -p .runners/npm
npm install --prefix .runners/npm --no-save --no-package-lock --no-audit --no-fund --loglevel=error \
  vitest@4.1.12 @vitest/coverage-v8@4.1.12 jest@30.5.2 mocha@12.0.3 tape@5.12.0 ava@7.0.0 tap@21.8.0 bun@1.5.0 \
  pnpm@10.34.11 yarn@1.22.22 turbo@2.11.18 prettier@3 @biomejs/biome@2.6.12
