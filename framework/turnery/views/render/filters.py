"""`select` and its like, for their commonest tests. Jinja's own make five calls for each item."""

from collections.abc import Callable, Iterator
from typing import Any

from jinja2 import pass_context
from jinja2.filters import FILTERS, make_attrgetter
from jinja2.runtime import Context

_TESTS = ("in", "eq", "equalto", "==")


def _quicker(name: str) -> Callable[..., Iterator[Any]]:
    general: Callable[..., Iterator[Any]] = FILTERS[name]
    by_attribute, rejects = name.endswith("attr"), name.startswith("reject")

    @pass_context
    def choose(context: Context, items: Any, *args: Any, **kwargs: Any) -> Iterator[Any]:
        if kwargs or len(args) != 2 + by_attribute or args[-2] not in _TESTS:
            yield from general(context, items, *args, **kwargs)
        elif items:
            is_in, other = args[-2] == "in", args[-1]
            pick = make_attrgetter(context.environment, args[0]) if by_attribute else None
            for item in items:
                tested = pick(item) if pick else item
                if (not (tested in other if is_in else tested == other)) is rejects:
                    yield item

    return choose


QUICKER_FILTERS = {
    name: _quicker(name) for name in ("select", "reject", "selectattr", "rejectattr")
}
