"""The server's side of an HTTP/2 connection, on h2, with a task for each stream."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.exceptions import ProtocolError, StreamClosedError
from h2.settings import SettingCodes, Settings
from http1 import Fields
from hyperframe.frame import GoAwayFrame
from wire import Wire

LARGEST = 2**31 - 1


class Stream:
    version = "HTTP/2"

    def __init__(self, connection: "Connection", request: events.RequestReceived) -> None:
        self.connection, self.h2, self.wire = connection, connection.h2, connection.wire
        self.id, self.fields = request.stream_id, request.headers
        self.method, self.target = dict(self.fields)[b":method"], dict(self.fields)[b":path"]
        self.has_body = request.stream_ended is None
        self.is_refused = False
        self.arrivals: asyncio.Queue[events.DataReceived | None] = asyncio.Queue()
        self.body = self._read_body()

    async def _read_body(self) -> AsyncIterator[bytes]:
        """The window opens only as the body is read, so not reading withholds it."""
        while event := await self.arrivals.get():
            yield event.data
            if event.flow_controlled_length and not event.stream_ended:
                # h2 forgets a closed stream, which it reports as a KeyError here.
                with contextlib.suppress(StreamClosedError, KeyError):
                    self.h2.increment_flow_control_window(event.flow_controlled_length, self.id)
                self.connection.flush()

    def send_head(self, status: bytes, fields: Fields) -> None:
        self.h2.send_headers(self.id, [(b":status", status), *fields])
        self.connection.flush()

    async def send(self, data: bytes) -> None:
        while data:
            room = min(self.h2.local_flow_control_window(self.id), self.h2.max_outbound_frame_size)
            if room <= 0:
                self.connection.has_news.clear()
                await self.connection.has_news.wait()
                continue
            self.h2.send_data(self.id, data[:room])
            data = data[room:]
            self.connection.flush()
            await self.wire.drain()

    def end(self, trailers: Fields | None = None) -> None:
        if trailers:
            self.h2.send_headers(self.id, trailers, end_stream=True)
        else:
            self.h2.end_stream(self.id)
        self.connection.flush()

    def reset(self, code: int) -> None:
        with contextlib.suppress(StreamClosedError):
            self.h2.reset_stream(self.id, code)
        self.connection.flush()

    def go_away(self, last: int, code: int) -> None:
        self.connection.go_away(last, code)

    def ping(self) -> None:
        self.h2.ping(bytes(8))
        self.connection.flush()


class Connection:
    def __init__(self, wire: Wire, max_streams: int = 100, window: int = 65_535) -> None:
        self.wire, self.max_streams, self.last_stream = wire, max_streams, LARGEST
        self.running: dict[int, tuple[Stream, asyncio.Task]] = {}
        self.has_news = asyncio.Event()
        # Fields pass as they are, so that a test sees what the client sent and can send bad ones.
        self.h2 = H2Connection(
            H2Configuration(
                client_side=False,
                validate_outbound_headers=False,
                normalize_outbound_headers=False,
                normalize_inbound_headers=False,
            )
        )
        settings = {SettingCodes.INITIAL_WINDOW_SIZE: window}
        limit = {SettingCodes.MAX_CONCURRENT_STREAMS: max_streams}
        self.h2.local_settings = Settings(False, settings | limit)
        self.h2.initiate_connection()
        # h2 would end the connection for one stream too many, where servers refuse only that stream.
        self.h2.local_settings = Settings(False, settings)
        # A stream that is not read must not stall the others.
        self.h2.increment_flow_control_window(1 << 30)
        self.flush()

    def flush(self) -> None:
        self.wire.write(self.h2.data_to_send())

    def go_away(self, last: int, code: int) -> None:
        """h2 sends nothing after its own GOAWAY, but the streams up to `last` must still be served."""
        self.last_stream = last
        self.wire.write(GoAwayFrame(0, last_stream_id=last, error_code=code).serialize())
        for number, (_, task) in self.running.items():
            if number > last and task is not asyncio.current_task():
                task.cancel()

    async def serve(self, answer: Callable[[Stream], Awaitable[None]]) -> None:
        """Calls `answer` for every request, also for one that is refused, so that it can be recorded."""
        try:
            while True:
                for event in self.h2.receive_data(await self.wire.read()):
                    self._handle(event, answer)
                self.flush()
                self.has_news.set()
        except ProtocolError:
            self.flush()
            self.wire.close()
            await self.wire.read()
        finally:
            for _, task in self.running.values():
                task.cancel()

    def _handle(self, event: events.Event, answer: Callable[[Stream], Awaitable[None]]) -> None:
        if isinstance(event, events.RequestReceived):
            stream = Stream(self, event)
            is_full = sum(not other.is_refused for other, _ in self.running.values()) >= self.max_streams
            stream.is_refused = is_full or stream.id > self.last_stream
            if is_full:
                stream.reset(ErrorCodes.REFUSED_STREAM)
            self.running[stream.id] = stream, asyncio.create_task(self._run(stream, answer))
        elif getattr(event, "stream_id", None) in self.running:
            stream, task = self.running[event.stream_id]
            if isinstance(event, events.DataReceived):
                stream.arrivals.put_nowait(event)
            elif isinstance(event, events.StreamEnded):
                stream.arrivals.put_nowait(None)
            elif isinstance(event, events.StreamReset):
                del self.running[stream.id]
                # The task must get its first turn, or the request would go unrecorded.
                asyncio.get_running_loop().call_soon(task.cancel)

    async def _run(self, stream: Stream, answer: Callable[[Stream], Awaitable[None]]) -> None:
        try:
            with contextlib.suppress(StreamClosedError, OSError):
                await answer(stream)
        finally:
            self.running.pop(stream.id, None)
