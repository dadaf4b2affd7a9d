"""Names the class of a value whose annotation does not, and finds the class again by that name."""

from collections.abc import Iterator
from weakref import WeakSet

TYPE_KEY = "$type"
WATCHED = "turnery.watched"
"""Marks the classes that objects have only while their reads are watched."""

declared: WeakSet[type] = WeakSet()
"""The dataclasses that some field or action names."""
in_unions: WeakSet[type] = WeakSet()


def needs_its_name(kind: type) -> bool:
    """Whether a dataclass can stand where another one could, so that viewers get its name."""
    if kind in in_unions:
        return True
    return len(kind.__mro__) > 2 and any(parent in declared for parent in kind.__mro__[1:])


def _descendants(base: type) -> Iterator[type]:
    yield base
    children: list[type] = type.__subclasses__(base)
    for child in children:
        yield from _descendants(child)


def find_class(base: type, name: str, module: str) -> type | None:
    """The subclass of `base` called `name`: the nearest to `module`, and of those the newest.

    Two copies of one game can be loaded side by side, and each must find its own classes.
    """

    def nearness(kind: type) -> int:
        pairs = zip(kind.__module__.split("."), module.split("."), strict=False)
        shared = next((n for n, (a, b) in enumerate(pairs) if a != b), None)
        return len(module) if shared is None else shared

    named = [kind for kind in _descendants(base) if kind.__name__ == name]
    named = [kind for kind in named if WATCHED not in vars(kind)]
    return max(reversed(named), key=nearness, default=None)
