"""Trying a change again when it was made from an outdated copy of its table."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from turnery.engine.errors import GameFault, Refusal
from turnery.engine.text import _
from turnery.storage.errors import Conflict
from turnery.tables.cache import CachedTable, TableCache

ATTEMPTS = 50


class _HasCache(Protocol):
    _cache: TableCache


Part = TypeVar("Part", bound=_HasCache)
P = ParamSpec("P")
T = TypeVar("T")


def is_worth_retrying(cache: TableCache, cached: CachedTable, error: Exception) -> bool:
    """Catch up with the database, and say whether that may change the outcome."""
    judged = cached.table
    return cache.refresh(cached) is not judged or isinstance(error, Conflict)


def busy() -> Refusal:
    return Refusal("busy", _("This table is busy. Please try again."))


def with_locked_table(
    change: Callable[Concatenate[Part, CachedTable, P], T],
) -> Callable[Concatenate[Part, str, P], T]:
    """Callers give a table's id. The method gets it locked, and runs again if it was outdated."""

    @wraps(change)
    def run(self: Part, table_id: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._cache.lock(table_id) as cached:
            for _attempt in range(ATTEMPTS):
                before = cached.table
                try:
                    outcome = change(self, cached, *args, **kwargs)
                except (Refusal, GameFault, Conflict) as error:
                    if not is_worth_retrying(self._cache, cached, error):
                        raise
                else:
                    # With nothing written, nothing has shown yet that the copy was current.
                    if cached.table is not before or self._cache.refresh(cached) is before:
                        return outcome
        raise busy()

    return run
