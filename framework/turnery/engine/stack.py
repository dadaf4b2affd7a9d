"""A state in progress, and the states that wait behind it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from turnery.engine.codec import Loading, Saving
from turnery.engine.errors import RulesError, StuckError
from turnery.engine.marks import Revealed, unmarked
from turnery.engine.state_fields import state_layout
from turnery.engine.states import State
from turnery.engine.targets import Done

DEEPEST = 5000
NOBODY, EVERYONE = 0, -1


class Entry(NamedTuple):
    state: Any
    known_to: int
    """The seat that could tell that this would come, with these fields; or NOBODY, or EVERYONE."""


def entries_of(target: Any, known_to: int, source: str) -> Iterator[Entry]:
    """The states that `source` returned, in order. They are not yet bound to the game."""
    if type(target) is Revealed:
        yield from entries_of(unmarked(target), EVERYONE, source)
    elif isinstance(target, list | tuple):
        for each in target:
            yield from entries_of(each, known_to, source)
    elif isinstance(target, State):
        state = blank(type(target))  # a copy, since a list may have one object twice
        vars(state).update(state_layout(type(target)).values(target))
        yield Entry(state, known_to)
    elif isinstance(target, type) and issubclass(target, State):
        state, layout = blank(target), state_layout(target)
        layout.require(state, layout.shown)
        yield Entry(state, known_to)
    elif not (target is Done or type(target) is Done):
        raise RulesError(
            f"{source} must return the next state's class, not {target!r}. It may also return a "
            "state with its fields, a list of states, or Done"
        )


def blank(kind: type) -> Any:
    return object.__new__(kind)


class Stack:
    """The table has one, and so has each player in a private state."""

    def __init__(self) -> None:
        self.current: Entry | None = None
        self.waiting: list[Entry] = []
        """The next one is last."""

    def push(self, entries: list[Entry], source: str) -> None:
        self.waiting += reversed(entries)
        if len(self.waiting) > DEEPEST:
            name = type(self.waiting[-1].state).__name__
            raise StuckError(
                f"{source} leaves more than {DEEPEST} states waiting, {name} first: "
                "the stack grows for ever"
            )

    def entries(self) -> list[Entry]:
        """The current state, and then those that wait, in the order in which they will come."""
        return [*filter(None, [self.current]), *reversed(self.waiting)]

    def save(self, saving: Saving, is_shown: bool) -> dict[str, Any]:
        """The current state's `fields`, and the `stack`. Empty for a plain state by itself."""
        data = _saved(self.current, saving, is_shown) if self.current else {}
        if "fields" not in data:
            data = {}
        if self.waiting:
            data["stack"] = [
                {"state": type(entry.state).__name__, **_saved(entry, saving, False)}
                for entry in reversed(self.waiting)
            ]
        return data

    def load(
        self, name: str, data: dict[str, Any], loading: Loading, kind_of: Callable[[str], type]
    ) -> None:
        def entry(name: str, stored: dict[str, Any]) -> Entry:
            state = blank(kind_of(name))
            state_layout(type(state)).load(state, stored.get("fields", {}), loading)
            return Entry(state, stored.get("known_to", NOBODY))

        self.current = entry(name, data) if "fields" in data else None
        self.waiting = [entry(each["state"], each) for each in reversed(data.get("stack", ()))]


def _saved(entry: Entry, saving: Saving, is_shown: bool) -> dict[str, Any]:
    data: dict[str, Any] = {"known_to": entry.known_to} if entry.known_to else {}
    if fields := state_layout(type(entry.state)).save(entry.state, saving, is_shown):
        data["fields"] = fields
    return data
