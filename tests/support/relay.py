"""A loopback relay in front of a test's own database or Redis, which can be cut or go silent."""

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
        self._is_silent = False
        self._silent_links = set()
        self._trigger = None
        self.silenced = threading.Event()
        self.requests = 0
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

    def silence(self, new_links=True):
        """From now on the open links swallow all that is sent, and never close: TCP sees no fault.

        So do new links until `mend`, unless `new_links` is false.
        """
        with self._lock:
            self._silent_links.update(self._links)
            self._is_silent = new_links
        self.silenced.set()

    def silence_after(self, request, new_links=True):
        """Go silent as soon as a client's request with these bytes has gone through to the server.

        A PostgreSQL URL needs `sslmode=disable` for them to be seen.
        """
        self._trigger = (request, new_links)

    def mend(self):
        """New links work again. Silent ones stay silent."""
        self._is_cut = self._is_silent = False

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
                    if self._is_silent:
                        self._silent_links.update((near, far))
                for ends in ((near, far, True), (far, near, False)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink, from_client):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if source in self._silent_links:
                    continue
                self.requests += from_client
                if from_client and (trigger := self._trigger) and trigger[0] in data:
                    self._trigger = None
                    self.silence(trigger[1])
                sink.sendall(data)
        if source not in self._silent_links:
            _hang_up(sink)


def _hang_up(link):
    with suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)
    link.close()
