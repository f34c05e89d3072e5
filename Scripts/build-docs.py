#!/usr/bin/env python3
"""Builds each product's API reference into .build/docs.

It fails on any DocC warning, and on any public symbol in the sources that has no doc comment.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

from project import MODULES, ROOT, build, import_flags, run, target_flags, tool


def undocumented(graphs: Path) -> list[str]:
    """The graphs leave out underscored symbols, and give synthesized ones no location."""
    problems = set()
    for graph in graphs.glob("*.symbols.json"):
        for symbol in json.loads(graph.read_text(encoding="utf-8"))["symbols"]:
            location = symbol.get("location")
            if not location or symbol["kind"]["identifier"] == "swift.extension":
                continue
            if not any(line["text"].strip() for line in symbol.get("docComment", {}).get("lines", [])):
                file = os.path.relpath(unquote(urlparse(location["uri"]).path))
                line, name = location["position"]["line"] + 1, ".".join(symbol["pathComponents"])
                problems.add(f"{file}:{line}: error: {name} has no doc comment.")
    return sorted(problems)


def main() -> None:
    products = build()
    flags = [*import_flags(products), *target_flags()]
    output = ROOT / ".build/docs"
    shutil.rmtree(output, ignore_errors=True)

    failed = []
    for module in MODULES:
        graphs = output / "symbols" / module
        graphs.mkdir(parents=True)
        run(*tool("swift-symbolgraph-extract"), "-module-name", module, *flags,
            "-minimum-access-level", "public", "-skip-inherited-docs", "-skip-synthesized-members",
            "-emit-extension-block-symbols", "-output-dir", graphs)  # fmt: skip
        problems = undocumented(graphs)
        print(*problems, sep="\n", end="\n" if problems else "", flush=True)
        archive = output / f"{module}.doccarchive"
        docc = subprocess.run(
            [*tool("docc"), "convert", "--warnings-as-errors", "--additional-symbol-graph-dir", graphs,
             "--fallback-display-name", module, "--fallback-bundle-identifier", module,
             "--output-path", archive]
        )  # fmt: skip
        if problems or docc.returncode != 0:
            failed.append(module)
        else:
            print(f"{module}: {os.path.relpath(archive)}")
    if failed:
        sys.exit(f"The documentation has faults in {', '.join(failed)}.")


if __name__ == "__main__":
    main()
