"""A TCP proxy that a test can cut, so that a shared service never has to be stopped."""

import contextlib
import socket
import threading
from urllib.parse import urlsplit

DEFAULT_PORTS = {"redis": 6379, "postgresql": 5432}


class Proxy:
    """Stands in front of the service at a URL. `url` is the same service through the proxy."""

    def __init__(self, service_url):
        parts = urlsplit(service_url)
        self._service = (parts.hostname, parts.port or DEFAULT_PORTS[parts.scheme])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._links = []
        self._is_cut = False
        credentials = "".join(parts.netloc.rpartition("@")[:2])
        port = self._listener.getsockname()[1]
        self.url = parts._replace(netloc=f"{credentials}127.0.0.1:{port}").geturl()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *problem):
        self.cut()
        _hang_up(self._listener)

    def cut(self):
        self._is_cut = True
        links, self._links = self._links, []
        for link in links:
            _hang_up(link)

    def restore(self):
        self._is_cut = False

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _address = self._listener.accept()
                far = socket.create_connection(self._service)
                self._links += [near, far]
                if self._is_cut:
                    _hang_up(near)
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=_carry, args=ends, daemon=True).start()


def _carry(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    _hang_up(target)


def _hang_up(link):
    with contextlib.suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)
    link.close()
