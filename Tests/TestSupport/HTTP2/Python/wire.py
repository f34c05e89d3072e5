"""A TCP connection, with or without TLS, that can end in each of the ways that a real one does."""

import asyncio
import contextlib
import socket
import ssl
import struct

PIECE = 1 << 16


def tls_context(certificate: str, key: str, protocols: list[str]) -> ssl.SSLContext:
    """A client that offers none of `protocols` gets no ALPN agreement, but is not turned away."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    context.set_alpn_protocols(protocols)
    return context


class Wire:
    """TLS runs over memory buffers, since asyncio's own cannot send close_notify and stay open."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.tls: ssl.SSLObject | None = None
        self.incoming, self.outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self.unread, self.unsent = b"", b""
        self.is_silent = False

    async def shake_hands(self, context: ssl.SSLContext) -> str | None:
        """Returns the protocol that ALPN agreed on."""
        self.tls = context.wrap_bio(self.incoming, self.outgoing, server_side=True)
        while True:
            try:
                self.tls.do_handshake()
                return self.tls.selected_alpn_protocol()
            except ssl.SSLWantReadError:
                self.flush()
                self.incoming.write(await self._receive())

    async def _receive(self) -> bytes:
        while data := await self.reader.read(PIECE):
            if not self.is_silent:
                return data
        raise EOFError

    async def _plaintext(self) -> bytes:
        if not self.tls or self.is_silent:
            return await self._receive()
        while True:
            try:
                if data := self.tls.read(PIECE):
                    return data
                raise EOFError
            except ssl.SSLWantReadError:
                self.incoming.write(await self._receive())

    async def fill(self) -> None:
        """Adds to `unread`. Like every read, it raises EOFError once the peer has closed."""
        data = await self._plaintext()
        self.unread += data

    async def read(self, limit: int = PIECE) -> bytes:
        if not self.unread:
            await self.fill()
        data, self.unread = self.unread[:limit], self.unread[limit:]
        return data

    async def read_until(self, end: bytes, limit: int = 80_000) -> bytes:
        """Returns what comes before `end`, or else the first `limit` bytes."""
        while end not in self.unread[:limit]:
            if len(self.unread) >= limit:
                return await self.read(limit)
            await self.fill()
        data, _, self.unread = self.unread.partition(end)
        return data

    def write(self, data: bytes) -> None:
        """Writes with no wait between them leave together, so the client sees them in one read."""
        if data and not self.unsent:
            asyncio.get_running_loop().call_soon(self.flush)
        self.unsent += data

    def flush(self) -> None:
        data, self.unsent = self.unsent, b""
        if self.is_silent or self.writer.is_closing():
            return
        if self.tls:
            if data:
                self.tls.write(data)
            data = self.outgoing.read()
        self.writer.write(data)

    async def drain(self) -> None:
        """Holds back a writer that is ahead of the peer."""
        if len(self.unsent) >= PIECE:
            self.flush()
            await asyncio.sleep(0)
        await self.writer.drain()

    def go_silent(self) -> None:
        """From now on nothing is sent, and what arrives is acknowledged by TCP and thrown away."""
        self.flush()
        self.is_silent, self.unread = True, b""

    def notify_close(self) -> None:
        self.flush()
        if self.tls:
            with contextlib.suppress(ssl.SSLError):
                self.tls.unwrap()
        self.go_silent()

    def close(self) -> None:
        """Closes only the sending half, since a full close with bytes unread would be a reset."""
        self.go_silent()
        with contextlib.suppress(OSError):
            self.writer.write_eof()

    def abort(self) -> None:
        self.go_silent()
        with contextlib.suppress(OSError):
            linger = struct.pack("ii", 1, 0)
            self.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        self.writer.transport.abort()
