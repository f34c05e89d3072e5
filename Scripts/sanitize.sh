#!/usr/bin/env bash
# Runs the curl and core tests under sanitizers: `sanitize.sh [thread] [address]`, by default both.
set -euo pipefail
cd "$(dirname "$0")/.."

suppressions=$PWD/Scripts/suppressions
export TSAN_OPTIONS="suppressions='$suppressions/thread.txt':${TSAN_OPTIONS:-}"
all_tests=(--filter '^Endpoints(Curl)?Tests\.' --filter ExecutorConformanceTests)
status=0

# run NAME ARGUMENT...
run() {
  local name=$1 log=$scratch/$1.log
  shift
  # One test at a time: instrumented, the CPU-bound ones would starve the others past their timeouts.
  # A report does not always change the exit status, so the log is searched as well.
  if swift test --no-parallel --sanitize "$sanitizer" --scratch-path "$scratch" "$@" 2>&1 | tee "$log" &&
    grep -qE 'Test run with [1-9]' "$log" && ! grep -E '(WARNING|ERROR): [A-Za-z]+Sanitizer' "$log"
  then
    echo "The $sanitizer sanitizer found nothing in $name."
  else
    echo "The run of $name under the $sanitizer sanitizer FAILED; see $log." >&2
    status=1
  fi
}

(($#)) || set -- thread address
for sanitizer in "$@"; do
  scratch=.build/sanitize-$sanitizer
  mkdir -p "$scratch"
  case $sanitizer in
    thread)
      flags=()
      if [[ $(uname) == Linux ]]; then
        clang -O -fPIC -c Scripts/tsan-runtime.c -o "$scratch/tsan-runtime.o"
        for word in "$PWD/$scratch/tsan-runtime.o" \
          $(nm -u "$scratch/tsan-runtime.o" | sed -n 's/.*__real_/--wrap=/p'); do
          flags+=(-Xlinker "$word")
        done
      fi
      run all-tests ${flags[@]+"${flags[@]}"} "${all_tests[@]}"
      ;;
    address)
      cat "$suppressions/leak.txt" "$suppressions/leak-urlsession.txt" >"$scratch/leak.txt"
      LSAN_OPTIONS="suppressions='$PWD/$scratch/leak.txt':${LSAN_OPTIONS:-}" \
        run all-tests "${all_tests[@]}"
      # URLSession's suppression would also hide a libcurl handle that this library lost.
      LSAN_OPTIONS="suppressions='$suppressions/leak.txt':${LSAN_OPTIONS:-}" \
        run curl-tests --skip-build --filter '^EndpointsCurlTests\.' --filter curlConforms
      ;;
    *)
      echo "usage: $0 [thread] [address]" >&2
      exit 2
      ;;
  esac
done
exit $status
