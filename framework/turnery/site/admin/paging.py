"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import request

PAGE_SIZE = 25
_LAST_PAGE = 100_000


def page_of(fetch: Callable[..., Sequence[object]]) -> dict[str, Any]:
    """The template's `rows`, `page` and `has_more`, from a query with `limit` and `offset`."""
    page = min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)
    rows = fetch(limit=PAGE_SIZE + 1, offset=(page - 1) * PAGE_SIZE)
    return {"rows": rows[:PAGE_SIZE], "page": page, "has_more": len(rows) > PAGE_SIZE}
