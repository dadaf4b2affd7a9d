"""Reads `$machinestates`, its builders, and state classes into one machine."""

from collections.abc import Iterator
from typing import Any

from turnery.importer.files import Place
from turnery.importer.machine.methods import Exits, action_step
from turnery.importer.machine.model import (
    ACTIVE,
    AUTOMATIC,
    END,
    MULTIPLE,
    PRIVATE,
    Machine,
    State,
    Step,
)
from turnery.importer.php.codebase import PhpClass
from turnery.importer.php.reader import Reader
from turnery.importer.php.syntax import last_name, source
from turnery.importer.php.values import Array, Instance, Unknown, to_key
from turnery.importer.project import BgaProject

_SETUP_ID, _FIRST_ID, _END_ID = 1, 2, 99
_FILE = "states.inc.php"
_CONSTRUCTOR = (
    "game", "id", "type", "name", "description", "descriptionMyTurn", "transitions",
    "updateGameProgression", "initialPrivate",
)  # fmt: skip


def read_machine(project: BgaProject) -> Machine:
    return _MachineReader(project).read()


class _MachineReader:
    def __init__(self, project: BgaProject) -> None:
        self._project, self._notes = project, project.notes
        self._reader = Reader(project.codebase)
        self._exits = Exits(project, self._reader)
        self._end = State(_END_ID, "gameEnd", END, Place(_FILE))
        self._setup = State(_SETUP_ID, "gameSetup", AUTOMATIC, Place(_FILE))
        self._by_key: dict[Any, State] = {_END_ID: self._end}
        """By id, and by the full name of its class."""
        self._entries: dict[State, dict[str, Any]] = {}

    def read(self) -> Machine:
        for key, entry, place in self._from_array():
            self._add(key, entry, place, None)
        found = self._from_classes()
        for kind, entry in sorted(found, key=lambda each: _shown(each[1]["id"]).zfill(9)):
            self._add(entry.get("id"), entry, kind.place, kind)
        if not self._entries.keys() - {self._setup}:
            for kind, entry in self._from_own_classes():
                self._add(entry["id"], entry, kind.place, None)
        for state, entry in self._entries.items():
            self._link(state, entry)
        states = [state for state in self._entries if state is not self._setup]
        if not states:
            self._notes.lose(Place(_FILE), "no state was found, here or in a state class")
        return Machine(states, self._first(states), self._end)

    def _from_array(self) -> Iterator[tuple[Any, dict[str, Any], Place]]:
        path = self._project.find(_FILE, f"modules/php/{_FILE}")
        if not (file := path and self._project.codebase.file(path)):
            return
        variables = self._reader.variables_of(file, self._project.game)
        self._notes.take_from(self._reader)
        table = variables.get("$machinestates", variables["return"])
        if isinstance(table, Unknown):
            self._notes.unread(table, "its states are left out")
        for key, entry in table.items() if isinstance(table, Array) else ():
            if isinstance(entry, Array):
                yield key, self._readable(entry, "a state"), entry.place or Place(file.name)
            elif isinstance(entry, Unknown):
                self._notes.unread(entry, "a state is left out")
            else:
                self._notes.lose(Place(file.name), f"state {_shown(key)} is no array; left out")

    def _from_classes(self) -> Iterator[tuple[PhpClass, dict[str, Any]]]:
        codebase = self._project.codebase
        bases = {each.base for each in codebase.classes}
        for kind in codebase.classes:
            outer = (each.base_name for each in kind.lineage if not each.base)
            is_state = any(last_name(name) == "GameState" for name in outer)
            if not is_state or kind.is_abstract or codebase.remoteness(kind.file):
                continue
            game = Array.of([Instance(self._project.game)])
            given = self._reader.construct(kind, game).base_arguments or Array()
            names = dict(enumerate(_CONSTRUCTOR))
            entry = Array({names.get(key, key): value for key, value in given.items()})
            entry.pop("game", None)
            state_id = entry.pop("id", None)
            if kind in bases and (state_id is None or isinstance(state_id, Unknown)):
                continue
            if state_id is not None and isinstance(entry.get("type"), str):
                yield kind, self._readable(entry, kind.name) | {"id": state_id}
            elif kind not in bases:
                self._notes.lose(kind.place, f"the constructor of {kind.name} cannot be read")
                yield kind, self._readable(entry, kind.name) | {"id": kind.full_name}

    def _from_own_classes(self) -> Iterator[tuple[PhpClass, dict[str, Any]]]:
        """Some projects fill the array as they run, from objects whose properties are its keys."""
        for kind in self._project.codebase.classes:
            if kind.is_abstract or not {"ID", "$type", "$transitions"} <= kind.members.keys():
                continue
            entry = self._readable(
                Array(self._reader.construct(kind, Array()).properties), kind.name
            )
            self._notes.assume(kind.place, f"{kind.name} is taken for a state, by its properties")
            yield kind, entry | {"id": self._reader.declared_value(kind.members["ID"])}

    def _readable(self, entry: Array, what: str) -> dict[str, Any]:
        """Its known keys, in lower case as far as they are BGA's."""
        found = {}
        for key, value in entry.items():
            if isinstance(key, Unknown):
                self._notes.unread(key, f"a key of {what} is left out")
            elif isinstance(value, Unknown) and key not in ("initialprivate", "initialPrivate"):
                self._notes.unread(value, f"the {key} of {what} is left out")
            elif value is not None:
                is_variant = str(key).startswith("description") and key not in _CONSTRUCTOR
                found[str(key) if is_variant else str(key).lower()] = _plain(value)
        return found

    def _add(self, key: Any, entry: dict[str, Any], place: Place, kind: PhpClass | None) -> None:
        key, written = _as_key(key), entry.get("type")
        name = _text(entry.get("name")) or (kind.name if kind else f"state {_shown(key)}")
        is_manager = written == "manager"
        if entry.get("action") == "stGameSetup" or (is_manager and name == "gameSetup"):
            state = self._setup
            state.place = place
        elif entry.get("action") == "stGameEnd" or (is_manager and not entry.get("transitions")):
            self._by_key[key] = self._end
            return
        else:
            state = State(key, name, self._kind(entry, name, place), place, php_class=kind)
        if (other := self._by_key.get(key, self._end)) is not self._end:
            self._notes.assume(place, f"{name} has the id of {other.name}, which now leads here")
        self._by_key[key] = self._by_key[kind.full_name if kind else key] = state
        self._entries[state] = entry

    def _kind(self, entry: dict[str, Any], name: str, place: Place) -> str:
        written = _text(entry.get("type")).lower()
        if written in (ACTIVE, MULTIPLE, PRIVATE, AUTOMATIC):
            return written
        kind = ACTIVE if entry.get("possibleactions") else AUTOMATIC
        self._notes.assume(place, f'{name} has the type "{written}"; it is read as "{kind}"')
        return kind

    def _link(self, state: State, entry: dict[str, Any]) -> None:
        project, owner = self._project, state.php_class
        texts = ((key, _text(text)) for key, text in entry.items() if key.startswith("description"))
        state.descriptions = {key: text for key, text in texts if text}
        for name, key in self._items(entry, "transitions", state):
            if target := self._target(key, state, f'its transition "{_shown(name)}"'):
                state.transitions[_shown(name)] = target
        state.has_named_transitions = bool(state.transitions)
        if "initialprivate" in entry:
            first = self._target(entry["initialprivate"], state, "its initialprivate")
            if first and (first.kind, state.kind) == (PRIVATE, MULTIPLE):
                state.initial_private = first
            elif first:
                self._notes.lose(
                    state.place, f"{first.name} cannot be {state.name}'s private state"
                )

        def step(key: str, in_class: str) -> Step | None:
            if owner:
                return Step(in_class, method) if (method := owner.method(in_class)) else None
            return Step(name, project.method(name)) if (name := _text(entry.get(key))) else None

        state.entering, state.arguments = step("action", "onEnteringState"), step("args", "getArgs")
        state.zombie = step("", "zombie")
        names = dict.fromkeys(self._action_names(state, entry))
        state.actions = [action_step(project, name, owner) for name in names]
        if state.actions and state.kind == AUTOMATIC:
            text = f"{state.name} waits for nobody, so its actions are never offered"
            self._notes.assume(state.place, text)
        for each in (state.entering, *state.actions, state.zombie):
            if each:
                self._follow(each, state, returns=owner is not None)

    def _items(self, entry: dict[str, Any], key: str, state: State) -> list[tuple[Any, Any]]:
        value = entry.get(key) or Array()
        if not isinstance(value, Array):
            self._notes.lose(state.place, f"the {key} of {state.name} are no array; left out")
            return []
        return [(name, _plain(item)) for name, item in value.items()]

    def _action_names(self, state: State, entry: dict[str, Any]) -> Iterator[str]:
        for _position, name in self._items(entry, "possibleactions", state):
            if isinstance(name, Unknown):
                self._notes.unread(name, f"an action of {state.name} is left out")
            elif _text(name):
                yield _text(name)
        for member in state.php_class.members.values() if state.php_class else ():
            if "PossibleAction" in source(member.node.child_by_field_name("attributes")):
                yield member.name

    def _target(self, key: Any, state: State, what: str) -> State | None:
        if (target := self._by_key.get(_as_key(key))) and target is not self._setup:
            return target
        if isinstance(key, Unknown):
            self._notes.unread(key, f"{state.name} is without {what}")
        else:
            text = f"{state.name} is without {what}: no state of the game has the id {_shown(key)}"
            self._notes.lose(state.place, text)
        return None

    def _follow(self, step: Step, state: State, *, returns: bool) -> None:
        """Note the step's exits. A state that it names directly becomes a transition."""
        found = self._exits.of(step.method, state.php_class, returns=returns) if step.method else []
        for value in map(_plain, found):
            target = self._by_key.get(_as_key(value))
            if isinstance(value, str) and value in state.transitions:
                step.exits.append(value)
            elif target and target is not self._setup:
                named = (name for name, each in state.transitions.items() if each is target)
                name = next(named, target.name)
                while state.transitions.setdefault(name, target) is not target:
                    name += "_"
                step.exits.append(name)
        step.exits = list(dict.fromkeys(step.exits))

    def _first(self, states: list[State]) -> list[State]:
        """What `setupNewGame` returns comes before the transition of BGA's first state."""
        step = Step("setupNewGame", self._project.method("setupNewGame"))
        if step.method and ("return" in source(step.method.node)):
            self._follow(step, self._setup, returns=True)
        transitions = self._setup.transitions
        first = [transitions[name] for name in step.exits] + list(transitions.values())
        if first := [each for each in dict.fromkeys(first) if each.kind != PRIVATE]:
            return first
        shared = [each for each in states if each.kind != PRIVATE]
        default = next((each for each in shared if each.id == _FIRST_ID), [*shared, self._end][0])
        text = f"nothing names the first state; {default.name} is used"
        self._notes.assume(step.method.place if step.method else Place(_FILE), text)
        return [default]


def _plain(value: Any) -> Any:
    """An enum's case as its value."""
    return value.properties.get("value", value) if isinstance(value, Instance) else value


def _as_key(value: Any) -> Any:
    value = _plain(value)
    return to_key(value) if type(value) in (int, str, Unknown) else None


def _text(value: Any) -> str:
    return str(value) if type(value) in (int, str) else ""


def _shown(key: Any) -> str:
    return key.code if isinstance(key, Unknown) else _text(key)
