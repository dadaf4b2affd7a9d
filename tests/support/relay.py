"""A loopback relay in front of a test's own database or Redis, which can be cut and mended."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

DEFAULT_PORTS = {"redis": 6379, "postgresql": 5432}


class Relay:
    """`url` is the given address, by way of the relay."""

    def __init__(self, url):
        parts = urlsplit(url)
        self._target = (parts.hostname, parts.port or DEFAULT_PORTS[parts.scheme.split("+")[0]])
        self._listener = socket.create_server(("127.0.0.1", 0))
        login, at, _host = parts.netloc.rpartition("@")
        port = self._listener.getsockname()[1]
        self.url = parts._replace(netloc=f"{login}{at}127.0.0.1:{port}").geturl()
        self._links = []
        self._lock = threading.Lock()
        self._is_cut = False
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.cut()
        _hang_up(self._listener)

    def cut(self):
        """Drop every connection, and each new one until `mend`."""
        with self._lock:
            self._is_cut = True
            while self._links:
                _hang_up(self._links.pop())

    def mend(self):
        self._is_cut = False

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _address = self._listener.accept()
                with self._lock:
                    if self._is_cut:
                        _hang_up(near)
                        continue
                    far = socket.create_connection(self._target)
                    self._links += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=_pump, args=pair, daemon=True).start()


def _pump(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
    _hang_up(sink)


def _hang_up(link):
    with suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)
    link.close()
