#!/usr/bin/env python3
"""Compiles the Swift blocks of the given pages, or of README.md and docs/*.md.

A page's blocks are joined in order into one main.swift, which sees everything that
snippet-prelude.swift imports and declares, and may shadow it. Three comments change that:

  <!-- snippet: hidden CODE -->    adds set-up code that readers do not see, on any number of lines
  <!-- snippet: skip (REASON) -->  leaves out the next block, which needs Apple or another package
  <!-- snippet: manifest -->       checks the next block as a Package.swift
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from project import ROOT, build, import_flags, run, target_info

BLOCK_OR_COMMENT = re.compile(
    r"^[ \t]*(?P<fence>```+|~~~+)[ \t]*(?P<language>\w*)[^\n]*\n(?P<code>.*?)^[ \t]*(?P=fence)[ \t]*$"
    r"|<!--\s*snippet:\s*(?P<directive>\w*)(?P<argument>.*?)-->"
    r"|^[ \t]*(?P<unclosed>```|~~~)",
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Snippet:
    line: int
    code: str


@dataclass
class Page:
    name: str
    program: list[Snippet] = field(default_factory=list)
    manifests: list[Snippet] = field(default_factory=list)
    skipped: int = 0


def read_page(path: Path) -> Page:
    text = path.read_text(encoding="utf-8")
    page = Page(os.path.relpath(path))
    matches = list(BLOCK_OR_COMMENT.finditer(text))
    mark = None

    def line(offset: int) -> int:
        return text.count("\n", 0, offset) + 1

    for match, following in zip(matches, [*matches[1:], None]):
        place = f"{page.name}:{line(match.start())}: error:"
        directive, argument = match["directive"], match["argument"]
        if match["unclosed"]:
            sys.exit(f"{place} this block is never closed.")
        elif directive == "hidden":
            page.program.append(Snippet(line(match.start("argument")), argument))
        elif directive is not None:
            if not re.fullmatch(r"manifest\s*|skip\s*\(.+\)\s*", directive + argument, re.DOTALL):
                sys.exit(f"{place} expected `hidden CODE`, `skip (REASON)` or `manifest`.")
            is_next = following and not text[match.end() : following.start()].strip()
            if not (is_next and is_swift(following)):
                sys.exit(f"{place} a Swift block must come directly after this comment.")
            mark = directive
        elif is_swift(match):
            snippet = Snippet(line(match.start("code")), match["code"])
            if mark == "skip":
                page.skipped += 1
            else:
                (page.manifests if mark == "manifest" else page.program).append(snippet)
            mark = None
    return page


def is_swift(match: re.Match[str]) -> bool:
    return (match["language"] or "").lower() == "swift"


def compiles(page: Page, snippets: list[Snippet], imports: str, flags: list[str]) -> bool:
    """Puts each snippet on the lines that it has in the page, so that errors point there."""
    source = f"{imports};"
    for snippet in snippets:
        source += "\n" * (snippet.line - 1 - source.count("\n")) + snippet.code
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "main.swift")
        file.write_text(source, encoding="utf-8")
        # Data races and missing returns are found only on the way to SIL.
        result = subprocess.run(
            ["swiftc", "-swift-version", "6", "-emit-sil", "-o", os.devnull, *flags, file],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        )  # fmt: skip
    report, crashed, _ = result.stdout.replace(str(file), page.name).partition("Stack dump:")
    print(report, end="")
    if crashed:
        print(f"{page.name}: error: the compiler crashed, as it would for a reader.")
    return result.returncode == 0


def main() -> None:
    paths = [Path(name) for name in sys.argv[1:]]
    paths = paths or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    pages = [read_page(path) for path in paths]
    products = build()
    prelude = products / "Snippets"
    prelude.mkdir(exist_ok=True)
    flags = [*import_flags(products), "-I", str(prelude)]
    run("swiftc", "-swift-version", "6", "-parse-as-library", "-enable-testing", *flags,
        "-emit-module", "-module-name", "SnippetPrelude", "-o", prelude / "SnippetPrelude.swiftmodule",
        ROOT / "Scripts/snippet-prelude.swift")  # fmt: skip
    manifest_api = Path(target_info()["paths"]["runtimeResourcePath"], "pm/ManifestAPI")
    manifest_flags = ["-I", str(manifest_api), "-package-description-version", "6.2.0"]

    failed = []
    for page in pages:
        results = [
            compiles(page, [manifest], "import PackageDescription", manifest_flags)
            for manifest in page.manifests
        ]
        if page.program:
            results.append(compiles(page, page.program, "@testable import SnippetPrelude", flags))
        count = len(page.program) + len(page.manifests)
        verdict = "compiled" if all(results) else "FAILED"
        print(f"{page.name}: {count} {verdict}, {page.skipped} skipped", flush=True)
        if not all(results):
            failed.append(page.name)
    if failed:
        sys.exit(f"Snippets do not compile in {', '.join(failed)}.")


if __name__ == "__main__":
    main()
