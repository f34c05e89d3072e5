#!/usr/bin/env bash
# Runs `swift format` with the given arguments on every Swift file outside hidden folders.
set -euo pipefail
cd "$(dirname "$0")/.."
find . -name '.?*' -prune -o -name '*.swift' -print0 | xargs -0 swift format "$@" --parallel
