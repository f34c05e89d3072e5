#!/bin/sh
# Builds the benchmark's clients in release mode and runs them. See --help.
set -eu
cd "$(dirname "$0")"

case " $* " in
*" --help "* | *" -h "* | *" --no-build "*) ;;
*)
  # A cached build plan misses a file that was added to the library.
  # shellcheck disable=SC2086
  swift build -c release --disable-build-manifest-caching ${SWIFT_FLAGS:-}
  if command -v go >/dev/null; then
    go build -o .build/release/GoClient Go/main.go
  else
    echo "Go is not installed, so its rows are left out (Debian: golang-go)." >&2
  fi
  ;;
esac
case " $* " in *" --build-only "*) exit 0 ;; esac
exec python3 -B Driver/main.py "$@"
