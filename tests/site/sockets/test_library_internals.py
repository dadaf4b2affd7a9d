"""What site/sockets/connection.py assumes of python-engineio and python-socketio.

If a test here fails after an upgrade, read the library's change, adapt that module, and then move
the caps in pyproject.toml.
"""

import inspect
from importlib.metadata import version

import engineio
import pytest
import socketio
from engineio.base_socket import BaseSocket

from turnery.site.sockets.connection import Connection

LibrarySocket = Connection.__base__
METHODS = {
    "poll": "(self)",
    "receive": "(self, pkt)",
    "check_ping_timeout": "(self)",
    "send": "(self, pkt)",
    "handle_get_request": "(self, environ, start_response)",
    "handle_post_request": "(self, environ)",
    "close": "(self, wait=True, abort=False, reason=None)",
    "schedule_ping": "(self)",
    "_send_ping": "(self)",
    "_upgrade_websocket": "(self, environ, start_response)",
    "_websocket_handler": "(self, ws)",
}
CALLS = [
    (engineio.Server._handle_connect, "socket.Socket(self, sid)", "opens sockets by that name"),
    (engineio.Server._handle_connect, "s.schedule_ping()", "starts the heartbeat"),
    (LibrarySocket.receive, "self.schedule_ping()", "goes on with the heartbeat"),
    (LibrarySocket.handle_get_request, "'_upgrade_' + transport", "hands over a WebSocket"),
    (LibrarySocket.close, "self.send(", "says goodbye through send()"),
]


def changed(what):
    versions = ", ".join(f"{n} {version(n)}" for n in ("python-engineio", "python-socketio"))
    return f"site/sockets/connection.py does not fit {versions}: {what}"


def test_the_socket_has_the_methods_that_we_override_and_no_others():
    found = {
        name: str(inspect.signature(method))
        for name, method in vars(LibrarySocket).items()
        if inspect.isfunction(method)
    }
    assert found == METHODS, changed("Socket has other methods")
    assert LibrarySocket.__base__ is BaseSocket, changed("Socket has another base")


@pytest.mark.parametrize(("function", "call", "purpose"), CALLS, ids=[row[2] for row in CALLS])
def test_the_library_calls_what_we_replace(function, call, purpose):
    assert call in inspect.getsource(function), changed(f"it no longer {purpose} by {call}")


def test_a_new_socket_has_the_state_that_we_read():
    fresh = LibrarySocket(engineio.Server(async_mode="gevent"), "id")
    wanted = {"server", "sid", "queue", "last_ping", "connected", "upgrading", "upgraded", "closed"}
    assert wanted <= set(vars(fresh)), changed("Socket has other attributes")
    assert fresh.last_ping, changed("a new Socket's last_ping is unset, so no ping would be sent")


def test_the_servers_have_the_parts_that_we_reach_for():
    server = socketio.Server(async_mode="gevent")
    handlers = {name: [*inspect.signature(h).parameters] for name, h in server.eio.handlers.items()}
    assert handlers == {
        "connect": ["eio_sid", "environ"],
        "message": ["eio_sid", "data"],
        "disconnect": ["eio_sid", "reason"],
    }, changed("Socket.IO hears of its transport in another way")
    for owner, names in [
        (server.eio, ["sockets", "_bad_request", "ping_interval", "ping_timeout"]),
        (server.eio.reason, ["TRANSPORT_CLOSE", "PING_TIMEOUT"]),
        (server.manager, ["eio_sid_from_sid"]),
    ]:
        for name in names:
            assert hasattr(owner, name), changed(f"{name} is gone")
