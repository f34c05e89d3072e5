#!/usr/bin/env python3
"""Uses the last commit as other people will, from packages outside the checkout.

One depends on a git URL and one on the source archive. Each runs the README's first example and a
call on each executor. A third turns the traits off, and must link neither URLSession nor ICU.
"""

from __future__ import annotations

import json
import re
import secrets
import shutil
import sys
import tempfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from project import ROOT, loopback_environment, run

README_URL = "https://forge.example/api/v1"
TITLE = f"Ticket {secrets.token_hex(4)}"
IS_LINUX = sys.platform == "linux"
AUTOMATIC = "CurlExecutor" if IS_LINUX else "URLSessionExecutor"

MANIFEST = """\
// swift-tools-version: 6.2
import PackageDescription

let package = Package(
  name: "Consumer",
  platforms: [.macOS(.v15)],
  dependencies: [.package({dependency})],
  targets: {programs}.map {{
    .executableTarget(
      name: $0,
      dependencies: ["Endpoints", .product(name: "EndpointsCurl", package: "Endpoints")])
  }}
)
"""


class Forge(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if not re.fullmatch(r"/api/v1/projects/[^/?]+/tickets(\?.*)?", self.path):
            self.send_error(404)
            return
        body = json.dumps([{"id": 1, "title": TITLE}]).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def readme_example(url: str) -> str:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    block = re.search(r"^```swift\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)
    if not block or README_URL not in block[1]:
        sys.exit(f"The first Swift block of README.md must be a program that calls {README_URL}.")
    return block[1].replace(README_URL, url)


def build_consumer(package: Path, dependency: str, programs: dict[str, str]) -> Path:
    """Writes and builds a package of executables, and returns the folder that holds them."""
    for name, source in programs.items():
        (package / "Sources" / name).mkdir(parents=True)
        (package / "Sources" / name / "main.swift").write_text(source, encoding="utf-8")
    manifest = MANIFEST.format(dependency=dependency, programs=json.dumps(list(programs)))
    (package / "Package.swift").write_text(manifest, encoding="utf-8")
    run("swift", "build", "--cache-path", package / ".cache", cwd=package, capture=True)
    return package / ".build/debug"


def expect_output(command: list[str | Path], lines: list[str]) -> None:
    output = run(*command, env=loopback_environment(), capture=True)
    for line in lines:
        if line not in output:
            sys.exit(f"{command[0]} should have printed {line!r}, but printed {output!r}.")
    print(f"  ok: {Path(command[0]).name} printed {output!r}")


def heavy_libraries(program: Path) -> list[str]:
    names = [line.split()[0] for line in run("ldd", program, capture=True).splitlines()]
    return [name for name in names if re.search("FoundationNetworking|ICU|libicu", name)]


def git_dependency(folder: Path) -> str:
    """Depends on a version, for which SwiftPM is stricter than for a branch or a path."""
    repository = folder / "Endpoints.git"
    commit = run("git", "rev-parse", "HEAD", capture=True).strip()
    run("git", "clone", "--quiet", "--bare", "--no-tags", ROOT, repository)
    run("git", "update-ref", "refs/tags/1.0.0", commit, cwd=repository)
    return f'url: "{repository.as_uri()}", from: "1.0.0"'


def archive_dependency(folder: Path) -> str:
    archive = folder / "Endpoints.zip"
    run("swift", "package", "archive-source", "--output", archive, capture=True)
    with zipfile.ZipFile(archive) as contents:
        contents.extractall(folder / "unpacked")
    (package,) = (folder / "unpacked").iterdir()
    return f'path: "{shutil.move(package, folder / "Endpoints")}"'


def check(folder: Path, url: str) -> None:
    calls = (ROOT / "Scripts/consumer-calls.swift").read_text(encoding="utf-8")
    programs = {"Readme": readme_example(url), "Calls": calls}
    dependencies = {"git": git_dependency(folder), "archive": archive_dependency(folder)}
    for name, dependency in dependencies.items():
        print(f"A package with .package({dependency})")
        products = build_consumer(folder / name, dependency, programs)
        expect_output([products / "Readme"], [TITLE])
        executors = [AUTOMATIC, "URLSessionExecutor"]
        expect_output([products / "Calls", url], [f"{kind}: {TITLE}" for kind in executors])
        if IS_LINUX and not heavy_libraries(products / "Calls"):
            sys.exit("ldd shows no FoundationNetworking here, so its absence below proves nothing.")

    dependency = dependencies["git"] + ", traits: []"
    print(f"A package with .package({dependency})")
    lean_calls = calls.replace("WITHOUT_TRAITS", "true")
    products = build_consumer(folder / "no-traits", dependency, {"Calls": lean_calls})
    expect_output([products / "Calls", url], [f"{AUTOMATIC}: {TITLE}"])
    if IS_LINUX:
        if libraries := heavy_libraries(products / "Calls"):
            sys.exit(f"Without traits, the program still links {', '.join(libraries)}.")
        print("  ok: it links neither FoundationNetworking nor ICU")


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Forge)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(prefix="consumers-") as folder:
        check(Path(folder), f"http://127.0.0.1:{server.server_port}/api/v1")


if __name__ == "__main__":
    main()
