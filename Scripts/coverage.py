#!/usr/bin/env python3
"""Runs the tests, prints the line coverage of the library's modules, and fails under 95%."""

from __future__ import annotations

import sys
from collections import defaultdict
from pathlib import Path

from project import MODULES, ROOT, run, tool

MINIMUM_PERCENT = 95
SWIFT_TEST = ["swift", "test", "--enable-code-coverage", "--scratch-path", ".build/coverage"]


def measure() -> str:
    """Returns LCOV, which counts a line once. The JSON summary counts it again for each closure."""
    run(*SWIFT_TEST)
    profiles = Path(run(*SWIFT_TEST, "--show-codecov-path", capture=True).strip()).parent
    (tests,) = profiles.parent.glob("*.xctest")
    if tests.is_dir():
        tests = tests / "Contents/MacOS" / tests.stem
    return run(*tool("llvm-cov"), "export", "-format=lcov", tests,
               "-instr-profile", profiles / "default.profdata", capture=True)  # fmt: skip


def read(lcov: str) -> dict[Path, list[bool]]:
    """For each file, whether each of its executable lines ran."""
    files: dict[Path, list[bool]] = defaultdict(list)
    file = Path()
    for record in lcov.splitlines():
        kind, _, value = record.partition(":")
        if kind == "SF":
            file = Path(value).resolve()
        elif kind == "DA":
            files[file].append(value.split(",")[1] != "0")
    return files


def show(name: object, lines: list[bool]) -> None:
    print(f"{100 * sum(lines) / len(lines):6.2f}%  {sum(lines):5} of {len(lines):5}  {name}")


def report(files: dict[Path, list[bool]]) -> None:
    modules: dict[str, list[bool]] = {module: [] for module in MODULES}
    for file, lines in sorted(files.items()):
        for module in MODULES:
            if file.is_relative_to(ROOT / "Sources" / module):
                show(file.relative_to(ROOT), lines)
                modules[module] += lines
    print()
    for module, lines in modules.items():
        if not lines:
            sys.exit(f"The profile has no lines of {module}.")
        show(module, lines)
    total = [line for lines in modules.values() for line in lines]
    show("total", total)
    if 100 * sum(total) < MINIMUM_PERCENT * len(total):
        sys.exit(f"Line coverage is under {MINIMUM_PERCENT}%.")


if __name__ == "__main__":
    report(read(measure()))
