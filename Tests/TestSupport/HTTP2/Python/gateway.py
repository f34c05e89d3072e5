"""Speaks only HTTP/2, and relays each stream to the HTTP/1.1 server on 127.0.0.1 that a header names.

A fault of that server becomes the nearest fault of HTTP/2. The arguments are a certificate and its key.
"""

import asyncio
import contextlib
import sys

import http1
import http2
from h2.errors import ErrorCodes
from hyperframe.frame import HeadersFrame
from wire import Wire, tls_context

PORT_FIELD, STREAM_FIELD = b"x-gateway-port", b"x-gateway-stream"
HOP_FIELDS = {b"connection", b"keep-alive", b"transfer-encoding"}


async def relay_request(stream: http2.Stream, upstream: Wire) -> None:
    fields = [(b"host", dict(stream.fields)[b":authority"])]
    fields += [field for field in stream.fields if field[0][:1] != b":" and field[0] != PORT_FIELD]
    is_chunked = stream.has_body and b"content-length" not in dict(fields)
    fields += [(b"transfer-encoding", b"chunked")] if is_chunked else []
    upstream.write(http1.head(b"%s %s HTTP/1.1" % (stream.method, stream.target), fields))
    with contextlib.suppress(OSError):
        async for data in stream.body:
            upstream.write(http1.chunk(data) if is_chunked else data)
            await upstream.drain()
        upstream.write(http1.LAST_CHUNK if is_chunked else b"")


async def relay_head(stream: http2.Stream, upstream: Wire) -> tuple[bytes, http1.Fields]:
    """Relays interim heads too, and returns the final one."""
    while True:
        words, fields = await http1.read_head(upstream)
        if not words[0].startswith(b"HTTP/"):
            raise ValueError("The answer is not HTTP.")
        status = words[1]
        # A length on a 204 makes an HTTP/2 response malformed, and nghttp2 refuses it.
        dropped = HOP_FIELDS | ({b"content-length"} if status == b"204" else set())
        kept = [field for field in fields if field[0] not in dropped]
        stream.send_head(status, [(STREAM_FIELD, b"%d" % stream.id), *kept])
        await stream.wire.drain()
        if not status.startswith(b"1"):
            return status, fields


async def relay_response(stream: http2.Stream, upstream: Wire) -> bool:
    """Returns whether the upstream connection can carry another request."""
    try:
        status, fields = await relay_head(stream, upstream)
    except EOFError:
        if upstream.unread:
            # Without END_HEADERS, this is a head that is cut short. The byte says `:status: 200`.
            stream.wire.write(HeadersFrame(stream.id, b"\x88").serialize())
        stream.wire.close()
        return False
    trailers: http1.Fields = []
    is_bodiless = stream.method == b"HEAD" or status in (b"204", b"304")
    is_framed = bool({b"content-length", b"transfer-encoding"} & dict(fields).keys())
    if is_framed and not is_bodiless:
        async for data in http1.read_body(upstream, fields, trailers):
            await stream.send(data)
    elif not is_bodiless:
        with contextlib.suppress(EOFError):
            while True:
                await stream.send(await upstream.read())
    stream.end(trailers)
    # This stops an upload that was answered early, and does nothing if the request has ended.
    stream.reset(ErrorCodes.NO_ERROR)
    return (is_framed or is_bodiless) and (b"connection", b"close") not in fields


class Relay:
    """One client connection. Its upstream connections end with it, so the server sees the client leave."""

    def __init__(self, wire: Wire) -> None:
        # With the default window, a large upload would spend its time on round trips.
        self.connection = http2.Connection(wire, window=1 << 20)
        self.idle: list[tuple[bytes, Wire, asyncio.Task]] = []

    async def serve(self) -> None:
        try:
            await self.connection.serve(self.answer)
        finally:
            for _, upstream, watcher in self.idle:
                watcher.cancel()
                upstream.writer.close()

    async def watch(self, upstream: Wire) -> None:
        """When the server closes an idle connection, the gateway retires the client's."""
        with contextlib.suppress(EOFError, OSError):
            await upstream.fill()
        upstream.writer.close()
        self.idle = [entry for entry in self.idle if entry[1] is not upstream]
        if not self.connection.running:
            self.connection.go_away(self.connection.h2.highest_inbound_stream_id, ErrorCodes.NO_ERROR)
            self.connection.wire.notify_close()
            self.connection.wire.close()

    async def connect(self, port: bytes) -> Wire:
        while entry := next((entry for entry in self.idle if entry[0] == port), None):
            self.idle.remove(entry)
            _, upstream, watcher = entry
            watcher.cancel()
            await asyncio.wait([watcher])
            if not upstream.reader.at_eof():
                return upstream
            upstream.writer.close()
        return Wire(*await asyncio.open_connection("127.0.0.1", int(port)))

    async def answer(self, stream: http2.Stream) -> None:
        if stream.is_refused:
            return
        port = dict(stream.fields)[PORT_FIELD]
        upstream = await self.connect(port)
        upload = asyncio.create_task(relay_request(stream, upstream))
        is_reusable = False
        try:
            is_reusable = await relay_response(stream, upstream) and upload.done()
        except EOFError:
            stream.reset(ErrorCodes.INTERNAL_ERROR)
        except OSError:
            stream.wire.abort()
        except ValueError:
            # This is malformed both as a head and as trailers.
            stream.end([(b":status", b"broken")])
        finally:
            upload.cancel()
            if is_reusable:
                self.idle.append((port, upstream, asyncio.create_task(self.watch(upstream))))
            else:
                upstream.writer.transport.abort()


async def main(certificate: str, key: str) -> None:
    context = tls_context(certificate, key, ["h2"])

    async def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(EOFError, OSError), contextlib.closing(writer):
            wire = Wire(reader, writer)
            await wire.shake_hands(context)
            await Relay(wire).serve()

    listener = await asyncio.start_server(accept, "127.0.0.1", 0)
    print(listener.sockets[0].getsockname()[1], flush=True)
    await listener.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
