"""All that leans on the internals of python-engineio and python-socketio.

Engine.IO's own socket keeps three greenlets and an unbounded queue for each connection, and
encodes a message again for each receiver. Ours keeps its handshake and long-polling.
tests/site/sockets/test_library_internals.py names what is assumed here.
"""

import logging
import time
from typing import Any, Protocol

import engineio.socket
import gevent
from engineio import packet
from engineio.exceptions import EngineIOError
from flask import Flask, request
from flask_socketio import ConnectionRefusedError as ConnectionRefused
from flask_socketio import SocketIO

from turnery.compact_json import as_utf8
from turnery.site.server import metrics
from turnery.site.sockets.websocket import WebSocket, is_handshake, text_frame
from turnery.site.web.limits import MAX_BACKLOG, MAX_BODY

# Together they leave a second to tell the table, so a silent client is offline within 30.
PING_INTERVAL, PING_TIMEOUT = 10, 19


class Event:
    """A Socket.IO event, encoded once however many sockets it goes to."""

    __slots__ = ("compress", "frame", "payload")

    def __init__(self, name: str, data: object, compress: bool = False) -> None:
        self.payload = b"42" + as_utf8([name, data])
        self.frame = text_frame(self.payload)
        self.compress = compress


class Connection(engineio.socket.Socket):  # type: ignore[misc]
    """One client's connection, by WebSocket or by long-polling."""

    last_ping: float | None
    _websocket: WebSocket | None = None
    _ping_timer: Any = None
    _unpolled_bytes = 0

    @property
    def is_leaving(self) -> bool:
        """Whether the client has hung up, though some of its events are still to be handled."""
        return self._websocket is not None and self._websocket.is_closing

    def deliver(self, event: Event) -> None:
        """Send an event without waiting for anything."""
        websocket = self._websocket
        if websocket is None:
            self._send_payload(event.payload)
        elif event.compress and websocket.can_compress:
            websocket.write_compressed(event.payload)
        else:
            websocket.write(event.frame)

    def acknowledge(self, number: str, answer: object) -> None:
        """Answer the event that the client gave this number."""
        self._send_payload(b"43" + number.encode() + as_utf8([answer]))

    def drop(self) -> None:
        """End the transport only, which clients take as the cue to reconnect."""
        self.close(abort=True)

    def send(self, outgoing: packet.Packet) -> None:
        if self._websocket is not None:
            self._websocket.write(text_frame(outgoing.encode().encode()))
        elif self._unpolled_bytes <= MAX_BACKLOG:
            self._unpolled_bytes += len(outgoing.encode())
            self.queue.put(outgoing)
            if self._unpolled_bytes > MAX_BACKLOG:
                metrics.SLOW_READERS.inc()
                gevent.spawn(self.drop)

    def _send_payload(self, payload: bytes) -> None:
        if self._websocket is None:
            self.send(packet.Packet(packet.MESSAGE, payload[1:].decode()))
        else:
            self._websocket.write(text_frame(payload))

    def poll(self) -> list[packet.Packet]:
        packets: list[packet.Packet] = super().poll()
        self._unpolled_bytes = 0
        return packets

    def handle_post_request(self, environ: dict[str, Any]) -> None:
        try:
            super().handle_post_request(environ)
        except (ValueError, RecursionError, LookupError) as error:
            raise EngineIOError from error  # the library then answers 400 and closes

    def close(self, wait: bool = False, abort: bool = False, reason: str | None = None) -> None:
        # Waiting for a client to collect its last packets could take for ever.
        super().close(wait=False, abort=abort, reason=reason)
        self._stop_ping_timer()
        if self._websocket is not None:
            self._websocket.close()

    def schedule_ping(self) -> None:
        if self.last_ping and not self.closed:
            self.last_ping = None
            self._start_ping_timer(self.server.ping_interval, self._ping)

    def _ping(self) -> None:
        self.last_ping = time.time()
        self.send(packet.Packet(packet.PING))
        if self._websocket is not None:
            self._websocket.rest()
        # The library's own check comes round up to a whole timeout late.
        self._start_ping_timer(self.server.ping_timeout, gevent.spawn, self._drop_if_silent)

    def _drop_if_silent(self) -> None:
        if self.last_ping:  # after a stall, the answer may have been read in this very turn
            self.close(reason=self.server.reason.PING_TIMEOUT)

    def _start_ping_timer(self, seconds: float, *call: object) -> None:
        self._stop_ping_timer()
        self._ping_timer = gevent.get_hub().loop.timer(seconds)
        self._ping_timer.start(*call)

    def _stop_ping_timer(self) -> None:
        if self._ping_timer is not None:
            self._ping_timer.stop()
            self._ping_timer.close()
            self._ping_timer = None

    def _upgrade_websocket(self, environ: dict[str, Any], start_response: object) -> Any:
        if not is_handshake(environ) or self.upgrading:
            if not self.connected:
                self.drop()
            return self.server._bad_request("Invalid WebSocket handshake")
        websocket = WebSocket(environ)
        if self.connected:
            self._leave_polling(websocket)
        else:
            self._converse(websocket)
        return []

    def _leave_polling(self, websocket: WebSocket) -> None:
        self.upgrading = True
        giving_up = gevent.spawn_later(self.server.ping_timeout, websocket.close)
        expected = [b"2probe", b"5"]

        def hear(message: bytes) -> None:
            if message != expected.pop(0) or self.closed:
                websocket.close()
            elif expected:
                websocket.write(text_frame(b"3probe"))
                self.queue.put(packet.Packet(packet.NOOP))  # ends the poll that is waiting
            else:
                end()
                self._converse(websocket)

        def end() -> None:
            self.upgrading = False
            giving_up.kill(block=False)

        websocket.listen(hear, end)

    def _converse(self, websocket: WebSocket) -> None:
        self.connected = self.upgraded = True
        self._websocket = websocket
        websocket.listen(self._hear, self._end)
        while not self.queue.empty():
            self.send(self.queue.get())

    def _hear(self, message: bytes) -> None:
        try:
            self.receive(packet.Packet(int(message[:1]), message[1:].decode()))
        except (ValueError, EngineIOError):
            self._end()  # whoever does not speak Engine.IO is hung up on

    def _end(self) -> None:
        self.close(abort=True, reason=self.server.reason.TRANSPORT_CLOSE)
        self.server.sockets.pop(self.sid, None)


class Handler(Protocol):
    """What a SocketServer reports to."""

    def admit(self, connection: Connection, address: str) -> str | None:
        """A transport opened. A text refuses it, and says why."""

    def connect(self, connection: Connection, sid: str, auth: Any) -> dict[str, Any] | None:
        """Socket.IO's CONNECT, in the request's context. An error with a `message` refuses it."""

    def receive(self, connection: Connection, text: str) -> None:
        """A Socket.IO packet; a binary one comes as an empty text."""

    def disconnect(self, connection: Connection) -> None:
        """The client left Socket.IO, or its transport closed. It may be told twice."""

    def release(self, connection: Connection) -> None:
        """The transport closed."""


class SocketServer:
    """Flask-SocketIO, with our Connection and with every packet going to the handler first."""

    def __init__(self, app: Flask, handler: Handler, origin: str | None, polling: bool) -> None:
        engineio.socket.Socket = Connection  # the library has no setting for it
        socketio = SocketIO(
            app,
            async_mode="gevent",
            async_handlers=False,
            transports=["polling", "websocket"] if polling else ["websocket"],
            cors_allowed_origins=[origin] if origin else None,
            ping_interval=PING_INTERVAL,  # a missed ping is also how a page notices a dead link
            ping_timeout=PING_TIMEOUT,
            logger=logging.getLogger("socketio"),  # or the libraries add plain-text handlers
            engineio_logger=logging.getLogger("engineio"),
            max_http_buffer_size=MAX_BODY,
        )
        self._handler = handler
        self._server = socketio.server
        self._connections: dict[str, Connection] = {}
        socketio.on_event("connect", self._connect)
        self._server.on("disconnect", self._disconnect)
        self._library = dict(self._server.eio.handlers)
        self._server.eio.on("connect", self._transport_opened)
        self._server.eio.on("message", self._receive)
        self._server.eio.on("disconnect", self._transport_closed)

    def dispatch(self, connection: Connection, text: str) -> None:
        """Have the library handle a packet."""
        self._library["message"](connection.sid, text)

    def disconnect(self, sid: str) -> None:
        """Send Socket.IO's DISCONNECT, after which clients do not reconnect by themselves."""
        self._server.disconnect(sid)

    def drop_all(self) -> None:
        for connection in list(self._connections.values()):
            connection.drop()

    def _transport_opened(self, engine_id: str, environ: dict[str, Any]) -> str | None:
        connection = self._server.eio.sockets[engine_id]
        if refusal := self._handler.admit(connection, environ.get("REMOTE_ADDR", "")):
            return refusal
        self._connections[engine_id] = environ["turnery.connection"] = connection
        self._library["connect"](engine_id, environ)
        return None

    def _transport_closed(self, engine_id: str, reason: str) -> None:
        self._library["disconnect"](engine_id, reason)
        if connection := self._connections.pop(engine_id, None):
            self._handler.disconnect(connection)
            self._handler.release(connection)

    def _receive(self, engine_id: str, message: object) -> None:
        if connection := self._connections.get(engine_id):
            self._handler.receive(connection, message if isinstance(message, str) else "")

    def _connect(self, auth: Any = None) -> None:
        sid = request.sid  # type: ignore[attr-defined]
        if error := self._handler.connect(request.environ["turnery.connection"], sid, auth):
            raise ConnectionRefused(error["message"], error)

    def _disconnect(self, sid: str, reason: str) -> None:
        if connection := self._connections.get(self._server.manager.eio_sid_from_sid(sid, "/")):
            self._handler.disconnect(connection)
