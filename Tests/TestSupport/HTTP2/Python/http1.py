"""As much HTTP/1.1 as the scripted server and the gateway need."""

from collections.abc import AsyncIterator, Awaitable, Callable

from wire import Wire

Fields = list[tuple[bytes, bytes]]
LAST_CHUNK = b"0\r\n\r\n"


def head(first_line: bytes, fields: Fields) -> bytes:
    return b"\r\n".join([first_line, *(name + b": " + value for name, value in fields), b"", b""])


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data) if data else b""


def field(line: bytes) -> tuple[bytes, bytes]:
    name, _, value = line.partition(b":")
    return name.lower(), value.strip()


async def read_head(wire: Wire) -> tuple[list[bytes], Fields]:
    """Returns the words of the first line, and the fields with their names in lower case."""
    first, *lines = (await wire.read_until(b"\r\n\r\n")).split(b"\r\n")
    return first.split(b" "), [field(line) for line in lines if line]


async def read_exactly(wire: Wire, count: int) -> AsyncIterator[bytes]:
    while count > 0:
        data = await wire.read(count)
        count -= len(data)
        yield data


async def read_body(wire: Wire, fields: Fields, trailers: Fields) -> AsyncIterator[bytes]:
    """Reads a body that has chunks or a length. Bad framing raises ValueError."""
    if b"transfer-encoding" not in dict(fields):
        async for data in read_exactly(wire, int(dict(fields).get(b"content-length", 0))):
            yield data
        return
    while size := int((await wire.read_until(b"\r\n")).partition(b";")[0], 16):
        async for data in read_exactly(wire, size):
            yield data
        await wire.read_until(b"\r\n")
    while line := await wire.read_until(b"\r\n"):
        trailers.append(field(line))


class Exchange:
    """Offers what `http2.Stream` does, so that one script can answer in either protocol."""

    version, id, is_refused = "HTTP/1.1", 0, False

    def __init__(self, wire: Wire, words: list[bytes], fields: Fields) -> None:
        self.wire, self.method, self.target = wire, words[0], words[1]
        self.body = read_body(wire, fields, [])
        self.is_chunked = False

    def send_head(self, status: bytes, fields: Fields) -> None:
        self.is_chunked = b"content-length" not in dict(fields)
        framing = [(b"transfer-encoding", b"chunked")] if self.is_chunked else []
        self.wire.write(head(b"HTTP/1.1 %s Status" % status, fields + framing))

    async def send(self, data: bytes) -> None:
        self.wire.write(chunk(data) if self.is_chunked else data)
        await self.wire.drain()

    def end(self) -> None:
        self.wire.write(LAST_CHUNK if self.is_chunked else b"")

    def reset(self, _code: int) -> None:
        self.wire.notify_close()
        self.wire.close()

    def go_away(self, _last: int, _code: int) -> None:
        """HTTP/1.1 has nothing like it."""

    def ping(self) -> None:
        """HTTP/1.1 has nothing like it."""


async def serve(wire: Wire, answer: Callable[[Exchange], Awaitable[None]]) -> None:
    while True:
        exchange = Exchange(wire, *await read_head(wire))
        await answer(exchange)
        async for _ in exchange.body:
            pass
