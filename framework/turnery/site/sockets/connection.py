"""Engine.IO's socket, made lean.

The library's own keeps three greenlets and an unbounded queue for each connection, and encodes
a message again for each receiver. This one keeps its handshake, heartbeat and long-polling.
"""

import time
from typing import Any

import engineio.socket
import gevent
from engineio import packet
from engineio.exceptions import EngineIOError

from turnery.compact_json import as_utf8
from turnery.site.server import metrics
from turnery.site.sockets.websocket import WebSocket, is_handshake, text_frame
from turnery.site.web.limits import MAX_BACKLOG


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
            self._stop_ping_timer()
            self._ping_timer = gevent.get_hub().loop.timer(self.server.ping_interval)
            self._ping_timer.start(self._ping)

    def _ping(self) -> None:
        self.last_ping = time.time()
        self.send(packet.Packet(packet.PING))
        if self._websocket is not None:
            self._websocket.rest()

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


def use_lean_sockets() -> None:
    """Make Engine.IO servers open our Connection; the library has no setting for it."""
    engineio.socket.Socket = Connection
