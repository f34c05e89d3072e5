"""Runs every HTTP2Server of a test process, since an interpreter for each would be slow and large.

Commands come as lines on the named pipe in the first argument: `start FOLDER`, `open FOLDER GATE` and
`stop FOLDER`. A server reads `settings` from its folder, and writes `port`, `connections` and `requests`.
"""

import asyncio
import contextlib
import itertools
import json
import sys
from collections import defaultdict
from pathlib import Path

import http1
import http2
from wire import PIECE, Wire, tls_context

Exchange = http1.Exchange | http2.Stream


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = json.loads((folder / "settings").read_text())
        protocols = self.settings["protocols"]
        self.tls = protocols and tls_context(self.settings["certificate"], self.settings["key"], protocols)
        self.gates: dict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self.connections: list[asyncio.Task] = []
        self.indexes = itertools.count()

    def log(self, name: str, entry: object) -> None:
        # The folder goes just before the command to stop is read.
        with contextlib.suppress(FileNotFoundError), (self.folder / name).open("a") as file:
            print(json.dumps(entry), file=file)

    async def start(self) -> None:
        self.listener = await asyncio.start_server(self.accept, "127.0.0.1", 0)
        self.log("port", self.listener.sockets[0].getsockname()[1])

    def stop(self) -> None:
        self.listener.close()
        for task in self.connections:
            task.cancel()

    async def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        number, wire = len(self.connections), Wire(reader, writer)
        self.connections.append(asyncio.current_task())
        self.log("connections", number)
        with contextlib.suppress(EOFError, OSError, asyncio.CancelledError), contextlib.closing(writer):
            if gate := self.settings.get("handshakeGate"):
                await self.gates[gate].wait()
            agreed = await wire.shake_hands(self.tls) if self.tls else None
            if agreed != "h2" and "http/1.1" in self.settings["protocols"]:
                await http1.serve(wire, lambda exchange: self.answer(exchange, number))
            else:
                connection = http2.Connection(wire, self.settings["maxStreams"])
                await connection.serve(lambda stream: self.answer(stream, number))

    async def answer(self, exchange: Exchange, connection: int) -> None:
        record = {
            "index": next(self.indexes),
            "connection": connection,
            "stream": exchange.id,
            "version": exchange.version,
            "method": exchange.method.decode(),
            "target": exchange.target.decode(),
            "isProcessed": False,
            "bodyLength": 0,
        }
        self.log("requests", record)
        if exchange.is_refused:
            return
        scripts = self.settings["scripts"].get(record["target"]) or [self.settings["otherwise"]]
        for step in scripts.pop(0) if len(scripts) > 1 else scripts[0]:
            await self.play(step, exchange, record)

    async def play(self, step: list[str], exchange: Exchange, record: dict) -> None:
        match step:
            case ["process" | "discard" as kind]:
                async for data in exchange.body:
                    record["bodyLength"] += len(data)
                record["isProcessed"] = kind == "process"
                self.log("requests", record)
            case ["head", status, *lines]:
                exchange.send_head(status.encode(), [http1.field(line.encode()) for line in lines])
            case ["text", text]:
                await exchange.send(text.encode())
            case ["zeros", count]:
                for left in range(int(count), 0, -PIECE):
                    await exchange.send(bytes(min(left, PIECE)))
            case ["end"]:
                exchange.end()
            case ["reset", code]:
                exchange.reset(int(code))
            case ["goAway", last, code]:
                named = {"this": exchange.id, "previous": max(exchange.id - 2, 0)}
                exchange.go_away(int(named.get(last, last)), int(code))
            case ["ping"]:
                exchange.ping()
            case ["wait", gate]:
                await self.gates[gate].wait()
            case ["silence"]:
                exchange.wire.go_silent()
            case ["closeNotify"]:
                exchange.wire.notify_close()
            case ["close"]:
                exchange.wire.close()
            case ["abort"]:
                exchange.wire.abort()
            case _:
                raise ValueError(f"There is no step {step}.")


async def main(pipe: str) -> None:
    servers: dict[str, Server] = {}
    commands = asyncio.StreamReader()
    with open(pipe, "rb") as file:  # noqa: ASYNC230 (the other end is already open, so this cannot block)
        await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(commands), file
        )
        print("ready", flush=True)
        async for line in commands:
            match line.decode().rstrip("\n").split(" ", 2):
                case ["start", folder]:
                    # A cancelled test may have taken its folder away already.
                    with contextlib.suppress(FileNotFoundError):
                        servers[folder] = Server(Path(folder))
                        await servers[folder].start()
                case ["open", folder, gate] if folder in servers:
                    servers[folder].gates[gate].set()
                case ["stop", folder] if folder in servers:
                    servers.pop(folder).stop()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
