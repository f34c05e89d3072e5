#!/usr/bin/env bash
# Runs ruff on the Python files that ruff.toml does not exclude, and mypy on those outside Tests/.
#
# A machine that cannot install the tools skips them and says so, unless REQUIRE_PYTHON_LINT is set.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=.build/python-tools
requirements=Scripts/lint-requirements.txt

# The copy of the requirements is made last, so that it marks a finished installation.
install_tools() {
  { python3 -c 'import ensurepip' 2>/dev/null || Scripts/install-packages.sh lint; } &&
    python3 -m venv --clear "$tools" &&
    "$tools/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements" &&
    cp "$requirements" "$tools/installed.txt"
}

if ! { cmp -s "$requirements" "$tools/installed.txt" && [[ -x $tools/bin/python ]]; }; then
  echo "Installing ruff and mypy into $tools"
  if ! install_tools; then
    echo "The Python was NOT checked: ruff and mypy need Python 3.10 or later, venv and PyPI." >&2
    [[ -z ${REQUIRE_PYTHON_LINT:-} ]]
    exit
  fi
fi

"$tools/bin/ruff" check --quiet

typed=()
while IFS= read -r file; do
  [[ $file == "$(pwd -P)"/Tests/* || $file != *.py ]] || typed+=("$file")
done < <("$tools/bin/ruff" check --show-files)

# An excluded file that a checked one imports gives its types, and is not checked itself.
"$tools/bin/python" -m mypy --strict --follow-imports=silent --no-error-summary \
  --cache-dir=.build/mypy-cache "${typed[@]}"
