"""Argon2, computed away from the event loop."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from gevent import monkey
from gevent.threadpool import ThreadPool

from turnery.engine.errors import Refusal
from turnery.engine.text import _

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 256

_T = TypeVar("_T")
_hasher = PasswordHasher()


def check_new_password(password: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        message = _("A password needs at least {n} characters.", n=SHORTEST_PASSWORD)
        raise Refusal("bad_password", message)
    if len(password) > LONGEST_PASSWORD:
        message = _("A password has at most {n} characters.", n=LONGEST_PASSWORD)
        raise Refusal("bad_password", message)


def hash_password(password: str) -> str:
    """Hashes a new password, or refuses it."""
    check_new_password(password)
    return _off_loop(lambda: _hasher.hash(_encode(password)))


def password_matches(stored: str | None, password: str) -> bool:
    """Without a stored hash this takes as long, so the delay doesn't tell who has an account."""

    def compare() -> bool:
        if stored is None:
            _hasher.hash(_encode(password))
            return False
        try:
            return _hasher.verify(stored, _encode(password))
        except (VerificationError, InvalidHashError):
            return False

    return len(password) <= LONGEST_PASSWORD and _off_loop(compare)


def _encode(password: str) -> bytes:
    return password.encode("utf-8", "surrogatepass")


@functools.cache
def _pool() -> Any:
    # Each hash takes 64 MiB, so a rush of sign-ins must queue.
    return ThreadPool(2)


def _off_loop(work: Callable[[], _T]) -> _T:
    if not monkey.is_module_patched("socket"):
        return work()
    return cast(_T, _pool().apply(work))
