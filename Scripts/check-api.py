#!/usr/bin/env python3
"""Fails if the working tree breaks the public API of the given revision.

SwiftPM's check counts `package` declarations as API. Left alone, it would report a change to one,
and miss a public declaration that became one. The compiler's dumps mark them, which mends both.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from project import MODULES, ROOT, import_flags, run, target_flags, tool

Node = dict[str, Any]
SCRATCH = ROOT / ".build/api-check"
MEMBERS = ("children", "accessors")


def public_part(node: Node) -> Node:
    return node | {
        key: [public_part(member) for member in node[key] if not member.get("isInternal")]
        for key in MEMBERS
        if key in node
    }


def declarations(node: Node, prefix: str = "") -> Iterator[tuple[str, Node]]:
    for key in MEMBERS:
        for member in node.get(key, []):
            if "declKind" in member and "usr" in member:
                name = prefix + member["printedName"]
                yield name, member
                yield from declarations(member, name + ".")


def made_package(module: str, baseline: Node) -> list[str]:
    """The names of the baseline's declarations that are still there, but no longer public."""
    dump = SCRATCH / f"{module}.json"
    run(*tool("swift-api-digester"), "-dump-sdk", "-module", module, "-o", dump,
        *import_flags(SCRATCH / "debug"), *target_flags())  # fmt: skip
    current = declarations(json.loads(dump.read_bytes())["ABIRoot"])
    hidden = {node["usr"] for _, node in current if node.get("isInternal")}
    return [name for name, node in declarations(baseline) if node["usr"] in hidden]


def resolve(revision: str) -> str:
    if not revision:
        sys.exit("Name the revision to compare with, as in: make api-check REVISION=1.0.0")
    commit = subprocess.run(
        ["git", "rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}"],
        cwd=ROOT, stdout=subprocess.PIPE, text=True,
    ).stdout.strip()  # fmt: skip
    return commit or sys.exit(f"This repository has no revision {revision!r}.")


def main() -> None:
    commit = resolve("".join(sys.argv[1:2]))
    baselines = SCRATCH / "baselines"
    diagnose = ["swift", "package", "--scratch-path", SCRATCH, "diagnose-api-breaking-changes",
                commit, "--baseline-dir", baselines]  # fmt: skip
    files = {module: baselines / commit / f"{module}.json" for module in MODULES}

    if not files["Endpoints"].exists():
        print(f"Building {commit} to record its API.", flush=True)
        first = subprocess.run(diagnose, cwd=ROOT, capture_output=True, text=True)
        if not files["Endpoints"].exists():
            sys.exit(first.stdout + first.stderr)
    old_api = {}
    for module, file in files.items():
        if file.exists():
            dump = json.loads(file.read_bytes())
            old_api[module] = dump["ABIRoot"] = public_part(dump["ABIRoot"])
            file.write_text(json.dumps(dump, ensure_ascii=False), encoding="utf-8")

    run(*diagnose)
    hidden = [name for module, api in old_api.items() for name in made_package(module, api)]
    if hidden:
        sys.exit("\n".join(f"API breakage: {name} is no longer public" for name in hidden))


if __name__ == "__main__":
    main()
