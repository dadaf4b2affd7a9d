"""The HTTP server: gevent's, with timeouts, no send delay and an orderly stop."""

import errno
import logging
import resource
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gevent import pywsgi

from turnery.site.server import metrics
from turnery.site.settings import StartupError

log = logging.getLogger(__name__)

IDLE_SECONDS = 75
_BACKLOG = 2048
_FILE_LIMITS = (2**20, 2**16, 24_576, 10_240)


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, or a StartupError that says why there cannot be one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (TypeError, UnicodeError) as error:  # a name that cannot be encoded
        raise StartupError(f"Cannot listen on {host}: it is not a host name.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} on {host} is already in use. Choose another, or 0 for any free one."
            ) from error
        raise StartupError(f"Cannot listen on {host}, port {port}: {error}") from error


def allow_many_sockets() -> None:
    """The usual soft limit of 256 or 1,024 open files would be the first thing to run out.

    macOS calls its hard limit infinite, but refuses a soft one above a figure of its kernel's.
    """
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _FILE_LIMITS:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return


def address_of(listener: socket.socket) -> str:
    """The URL at which a listening socket answers."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class _Connection(pywsgi.WSGIHandler):  # type: ignore[misc]
    def handle(self) -> None:
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(IDLE_SECONDS)
        super().handle()

    def get_environ(self) -> dict[str, Any]:
        environ: dict[str, Any] = super().get_environ()
        environ["turnery.take_socket"] = self._take_socket
        return environ

    def handle_one_response(self) -> None:
        if self.server.closed:
            self.close_connection = True
        if self.environ["PATH_INFO"].startswith("/socket.io"):
            super().handle_one_response()  # lasts as long as its visitor; not worth waiting for
            return
        if self.environ["PATH_INFO"].endswith("/poll") and self._has_hung_up():
            self.close_connection = True  # it gave up waiting, and its page would delay the rest
            return
        self.server.requests_running += 1
        try:
            super().handle_one_response()
        finally:
            self.server.requests_running -= 1

    def _has_hung_up(self) -> bool:
        self.socket.settimeout(0)
        try:
            return not self.socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        finally:
            self.socket.settimeout(IDLE_SECONDS)

    def _take_socket(self) -> int:
        """Hands the connection's descriptor to another protocol; no HTTP response will follow."""
        self.start_response("101 Switching Protocols", [])
        self.headers_sent = self.close_connection = True
        self.rfile.close()
        return int(self.socket.detach())

    def _handle_client_error(self, error: Exception) -> tuple[str, bytes]:
        log.debug("Unreadable HTTP request: %s", error)
        return "400", b"HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"

    def log_request(self) -> None:
        status = self.code if self.code and self.code > 0 else "aborted"
        metrics.RESPONSES.labels(status).inc()
        if self.environ and log.isEnabledFor(logging.DEBUG):
            path = self.environ["PATH_INFO"]
            log.debug("request", extra={"method": self.command, "path": path, "status": status})


class HttpServer(pywsgi.WSGIServer):  # type: ignore[misc]
    """Serves a WSGI application, and counts the requests that a stop must wait for."""

    def __init__(self, listener: socket.socket, app: Callable[..., Any], shared: bool = False):
        listener.setblocking(False)
        # With SERVER_NAME given, gevent does not ask DNS for one, which can take seconds.
        environ = {"SERVER_NAME": listener.getsockname()[0], "wsgi.multiprocess": shared}
        super().__init__(
            listener, app, log=None, error_log=log, handler_class=_Connection, environ=environ
        )
        self.requests_running = 0
