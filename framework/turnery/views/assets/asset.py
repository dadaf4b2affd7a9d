"""One file that browsers may fetch."""

import hashlib
from collections.abc import Callable


class AssetError(Exception):
    """A game's file cannot be used; the message says why."""


class Asset:
    """`source` is its bytes, or a slow function that makes them when they are first wanted."""

    def __init__(self, source: bytes | Callable[[], bytes], content_type: str) -> None:
        self._source = source
        self.content_type = content_type

    @property
    def is_ready(self) -> bool:
        return isinstance(self._source, bytes)

    @property
    def body(self) -> bytes:
        """Unless it is ready, this takes time and may raise AssetError."""
        source = self._source
        self._source = body = source if isinstance(source, bytes) else source()
        return body


def fingerprint(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:12]
