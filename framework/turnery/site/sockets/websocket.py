"""A WebSocket that has no greenlet while idle, never blocks its sender, and bounds its backlog.

The `websockets` library reads the frames. This module moves the bytes: all that is
sent to a socket in one turn of the event loop leaves in one system call.
"""

import _socket
import contextlib
import socket
import zlib
from collections.abc import Callable
from struct import pack
from typing import Any

import gevent
from websockets.exceptions import InvalidHeader
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import DATA_OPCODES
from websockets.headers import parse_extension
from websockets.protocol import Protocol, Side, State
from websockets.utils import accept_key

from turnery.site.server import metrics
from turnery.site.sockets import greenlet_pool
from turnery.site.web.limits import MAX_BACKLOG, MAX_BODY

# zlib's defaults take 256 KiB a socket. These take 30, and still reach the previous updates.
_WINDOW_BITS, _MEMORY_LEVEL = 12, 4
_QUICK_LEVEL = 2
_KERNEL_BUFFER = 128 * 1024
_READABLE, _WRITABLE = 1, 2
_WHOLE_TEXT, _COMPRESSED = 0x81, 0x40

_unflushed: list["WebSocket"] = []


def text_frame(payload: bytes) -> bytes:
    """An uncompressed frame, which any number of sockets can be sent."""
    return _frame(_WHOLE_TEXT, payload)


def _frame(first_byte: int, payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return pack("!BB", first_byte, size) + payload
    if size < 2**16:
        return pack("!BBH", first_byte, 126, size) + payload
    return pack("!BBQ", first_byte, 127, size) + payload


def is_handshake(environ: dict[str, Any]) -> bool:
    """Whether a request to upgrade is complete enough to accept."""
    key = environ.get("HTTP_SEC_WEBSOCKET_KEY", "")
    return len(key) == 24 and environ.get("HTTP_SEC_WEBSOCKET_VERSION") == "13"


class WebSocket:
    """The server's end of an accepted handshake."""

    _on_message: Callable[[bytes], None]
    _on_end: Callable[[], None]

    def __init__(self, environ: dict[str, Any]) -> None:
        # Not gevent's socket, which would wait.
        self._socket = _socket.socket(fileno=environ.pop("turnery.take_socket")())
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER)
        self._read_watcher = gevent.get_hub().loop.io(self._socket.fileno(), _READABLE)
        self._message = bytearray()
        self._protocol = Protocol(Side.SERVER, max_size=MAX_BODY)
        self._waiting: list[bytes] = []
        self._waiting_bytes = 0
        self._write_watcher: Any = None
        self._compressor: Any = None
        self._compressed_lately = False
        self._open = True
        self.can_compress = _offers_deflate(environ.get("HTTP_SEC_WEBSOCKET_EXTENSIONS", ""))
        lines = [
            "HTTP/1.1 101 Switching Protocols",
            "Upgrade: websocket",
            "Connection: Upgrade",
            f"Sec-WebSocket-Accept: {accept_key(environ['HTTP_SEC_WEBSOCKET_KEY'])}",
        ]
        if self.can_compress:
            lines.append("Sec-WebSocket-Extensions: permessage-deflate; client_no_context_takeover")
            # Only for reading, and without a context: it holds nothing between messages.
            self._protocol.extensions = [PerMessageDeflate(True, True, 15, 15)]
        self.write("\r\n".join([*lines, "", ""]).encode())
        self._read_watcher.start(self._wake)

    @property
    def is_closing(self) -> bool:
        return not self._open or self._protocol.state is not State.OPEN

    def listen(self, on_message: Callable[[bytes], None], on_end: Callable[[], None]) -> None:
        """Say at once who hears of messages, one at a time, and of the end. Both may wait."""
        self._on_message, self._on_end = on_message, on_end

    def write(self, frame: bytes) -> None:
        """Queue a frame. A reader that has fallen too far behind is dropped instead."""
        if not self._open:
            return
        if self._waiting_bytes > MAX_BACKLOG:
            metrics.SLOW_READERS.inc()
            self._shut()
            return
        if not self._waiting:
            if not _unflushed:
                gevent.get_hub().loop.run_callback(flush_all)
            _unflushed.append(self)
        self._waiting.append(frame)
        self._waiting_bytes += len(frame)

    def write_compressed(self, payload: bytes) -> None:
        """Queue a text message, compressed against those before it."""
        compressor = self._compressor or zlib.compressobj(
            _QUICK_LEVEL, wbits=-_WINDOW_BITS, memLevel=_MEMORY_LEVEL
        )
        # A whole page is of no use to the updates after it, which may be long in coming.
        self._compressor = compressor if len(payload) < 2**_WINDOW_BITS else None
        self._compressed_lately = True
        packed = compressor.compress(payload) + compressor.flush(zlib.Z_SYNC_FLUSH)
        self.write(_frame(_WHOLE_TEXT | _COMPRESSED, packed[:-4]))  # RFC 7692 drops the marker

    def rest(self) -> None:
        """Free the compressor if it was idle since the last call; a new one may start any time."""
        if not self._compressed_lately:
            self._compressor = None
        self._compressed_lately = False

    def close(self) -> None:
        """Send what can be sent at once, and end the connection."""
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(1000)
            self._write_replies()
        self.flush()
        self._shut()

    def flush(self) -> None:
        """Send as much as the kernel takes, and the rest when it has room."""
        if not self._waiting:
            return
        data = b"".join(self._waiting)
        try:
            rest = data[self._socket.send(data) :]
        except BlockingIOError:
            rest = data
        except OSError:
            self._shut()
            return
        self._waiting = [rest] if rest else []
        self._waiting_bytes = len(rest)
        if not rest:
            self._stop_writing()
        elif self._write_watcher is None:
            self._write_watcher = gevent.get_hub().loop.io(self._socket.fileno(), _WRITABLE)
            self._write_watcher.start(self.flush)

    def _wake(self) -> None:
        self._read_watcher.stop()
        greenlet_pool.run_now(self._read)

    def _read(self) -> None:
        """One read a turn, so that others get theirs however fast this client sends."""
        goes_on = False
        try:
            for frame in self._read_frames():
                if frame.opcode in DATA_OPCODES and self._open:
                    self._message += frame.data
                    if frame.fin:
                        message = bytes(self._message)
                        self._message.clear()
                        self._on_message(message)
            goes_on = not self.is_closing
        finally:
            if goes_on:
                self._read_watcher.start(self._wake)
            else:
                self._end()

    def _end(self) -> None:
        try:
            self._on_end()
        finally:
            self.close()
            self._read_watcher.close()
            self._socket.close()

    def _read_frames(self) -> list[Any]:
        try:
            data = self._socket.recv(8192)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        if not data:
            self._shut()
            return []
        self._protocol.receive_data(data)
        self._write_replies()
        return self._protocol.events_received()

    def _write_replies(self) -> None:
        for reply in filter(None, self._protocol.data_to_send()):
            self.write(reply)

    def _stop_writing(self) -> None:
        if self._write_watcher is not None:
            self._write_watcher.stop()
            self._write_watcher.close()
            self._write_watcher = None

    def _shut(self) -> None:
        self._open = False
        self._waiting, self._compressor = [], None
        self._stop_writing()
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # wakes the reader, which then cleans up


def flush_all() -> None:
    """Send every socket's queued frames now, rather than when the event loop next turns."""
    while _unflushed:
        _unflushed.pop().flush()


def _offers_deflate(header: str) -> bool:
    try:
        offers = parse_extension(header) if header else []
    except InvalidHeader:
        return False
    return any(
        name == "permessage-deflate" and all(key.startswith("client_") for key, _value in settings)
        for name, settings in offers
    )
