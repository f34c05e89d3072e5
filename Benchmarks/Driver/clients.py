"""Runs one client once, and gives its figures."""

import json
import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / ".build" / "release"

# `count` units of work took `wall` and `cpu` seconds; `rss` is in bytes; `p50` and `p99` in seconds.
Figures = dict[str, float]


def output(command: Sequence[str | Path]) -> str:
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed: {result.stderr.strip()}")
    return result.stdout


def run(program: str, settings: dict[str, object], prefix: Sequence[str] = ()) -> Figures:
    words = [f"{name}={value}" for name, value in settings.items()]
    return json.loads(output([*prefix, PROGRAMS / program, *words]))


def time_whole_process(command: Sequence[str | Path]) -> Figures:
    before, start = os.times(), time.monotonic()
    output(command)
    wall, after = time.monotonic() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return {"count": 1, "wall": wall, "cpu": cpu}


def verify_and_remove(copy: Path, original: Path, is_multipart: bool = False) -> None:
    with copy.open("rb") as found, original.open("rb") as wanted:
        ending = b""
        if is_multipart:
            ending = b"\r\n" + found.readline().rstrip() + b"--\r\n"
            while found.readline().strip():
                pass
        while block := wanted.read(1 << 18):
            if found.read(len(block)) != block:
                raise SystemExit(f"{copy} differs from {original}.")
        if found.read(1024) != ending:
            raise SystemExit(f"{copy} does not end as it should.")
    copy.unlink()
