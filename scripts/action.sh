#!/usr/bin/env bash
# The GitHub Action: proves the checkout in the current folder against $BASE, and writes the job summary.
set -euo pipefail
peaks="$(cd "$(dirname "$0")/.." && pwd)"

node "$peaks/scripts/prepare.mjs"
node "$peaks/apps/cli/dist/peaks.cjs" prove --base="$BASE" ${TYPE:+--type="$TYPE"} --markdown | tee -a "$GITHUB_STEP_SUMMARY"
