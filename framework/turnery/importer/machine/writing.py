"""Writes game.py: the machine as classes, with a mark wherever rules are left to write."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from turnery.importer.files import Place, line_at
from turnery.importer.machine.model import (
    ACTIVE,
    AUTOMATIC,
    MULTIPLE,
    PRIVATE,
    Machine,
    State,
    Step,
)
from turnery.importer.machine.route import Routes
from turnery.importer.names import Names, camel_case, quoted, snake_case
from turnery.importer.notes import one_line, todo
from turnery.importer.project import BgaProject

_BASES = {
    ACTIVE: "ActivePlayerState",
    MULTIPLE: "MultipleActiveState",
    PRIVATE: "PrivateState",
    AUTOMATIC: "GameState",
}
_EXAMPLES = {"int": "0", "float": "0.0", "bool": "False", "str": '""', "list[int]": "[]"}
_IMPORTS = ("Moves", "Next", "_", "move")
_PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
_ACTION_PREFIX = re.compile(r"^act(ion)?(_|(?=[A-Z]))")
_WIDTH = 100
_INDENT = "    "


def write_rules(project: BgaProject, machine: Machine, name: str) -> str:
    """Call it last: it repeats the project's notes of what was lost."""
    return _Writer(project, machine, camel_case(name)).module()


class _Writer:
    def __init__(self, project: BgaProject, machine: Machine, title: str) -> None:
        self._project, self._machine, self._routes = project, machine, Routes(machine)
        self._game, self._player = f"{title}Game", f"{title}Player"
        names = Names("State", (*_IMPORTS, self._game, self._player, "GameEnd"))
        self._names = {state: names.new(camel_case(state.name)) for state in machine.states}
        self._names[machine.end] = "turnery.GameEnd"

    def module(self) -> str:
        # A class attribute cannot name a class that comes later.
        pairs = ((state.initial_private, state) for state in self._machine.states)
        states = dict.fromkeys(state for pair in pairs for state in pair if state)
        classes = [self._player_class(), self._game_class(), *map(self._state_class, states)]
        body = "\n\n\n".join("\n".join(lines) for lines in classes)
        used = [name for name in _IMPORTS if re.search(rf"-> {name}:|(= |yield ){name}\(", body)]
        lost = [todo(f"not imported: {note.text}", note.place) for note in self._project.notes.lost]
        head = [
            '"""The rules. The states came from a BGA project; IMPORT.md lists what is left."""',
            "",
            "import turnery",
            f"from turnery import {', '.join(used)}",
            *([""] if lost else []),
            *(line for text in lost for line in _comment(text, 0)),
        ]
        return "\n".join(head) + f"\n\n\n{body}\n"

    def _player_class(self) -> list[str]:
        return [
            f"class {self._player}(turnery.Player):",
            '    """What one player has, such as `hand: turnery.Private[turnery.Deck[int]]`."""',
        ]

    def _game_class(self) -> list[str]:
        project = self._project
        first = [self._names[state] for state in self._machine.first]
        setup = Step("setupNewGame", project.method("setupNewGame"))
        members = [
            ['"""All that is on the table. A field is secret unless it is marked."""'],
            [line for text in self._game_todos() for line in _comment(text, 1)],
            _method("setup_new_game(self) -> Next", [_port(setup)], _return_one_of(first)),
        ]
        if method := project.method("getGameProgression"):
            port = _port(Step(method.name, method))
            members.append(_method("get_game_progression(self) -> int", [port], ["return 0"]))
        return _class(f"{self._game}(turnery.Game[{self._player}])", members)

    def _game_todos(self) -> Iterator[str]:
        project = self._project
        if path := project.find("dbmodel.sql"):
            text = project.read(path)
            pattern = r"(?im)^\s*(?:create|alter)\s+table\s+(?:if not exists\s+)?`?(\w+)"
            tables = {found[1]: found.start(1) for found in [*re.finditer(pattern, text)][::-1]}
            for table, offset in reversed(tables.items()):
                place = project.place(path, line_at(text, offset))
                yield todo(f"declare fields for the table {table}", place)
        constructor = project.game.method("__construct") if project.game else None
        if constructor and b"initGameStateLabels" in (constructor.node.text or b""):
            yield todo("declare fields for the globals", constructor.place)
        if path := project.find("material.inc.php", "modules/php/material.inc.php"):
            yield todo("write the material as constants", project.place(path, 1))
        if method := project.method("getAllDatas"):
            yield todo("mark as Public or Private what getAllDatas sends", method.place)
        if method := project.method("zombieTurn"):
            yield todo("add zombie methods, if a random move will not do", method.place)

    def _state_class(self, state: State) -> list[str]:
        is_private = state.kind == PRIVATE
        own = f"self, player: {self._player}" if is_private else "self"
        attributes = list(_descriptions(state))
        if state.initial_private:
            attributes.append(f"initial_private = {self._names[state.initial_private]}")
        shown_id = f"state {state.id}" if isinstance(state.id, int) else "state"
        origin = one_line(f"BGA's {shown_id}, {state.name} ({state.place}).")
        members = [[f'""{quoted(origin)}""'], attributes]
        if state.kind == AUTOMATIC:
            step = state.entering or Step("this state", None)
            members.append(self._leaving("on_entering_state(self) -> Next", state, step))
        elif state.entering:
            port = _port(state.entering, state.place)
            members.append(
                _method(f"on_entering_state({own}) -> Next", [port], self._staying(state))
            )
        if state.kind != AUTOMATIC:
            members.append(_get_args(state, own))
        members += self._actions(state)
        if state.kind == MULTIPLE:
            exits = [name for step in state.actions for name in step.exits]
            mark = todo("choose what follows once all have acted", state.place)
            members.append(_method("on_all_done(self) -> Next", [mark], self._exit(state, exits)))
        if state.has_named_transitions:
            members.append(self._next_state(state))
        return _class(f"{self._names[state]}(turnery.{_BASES[state.kind]}[{self._game}])", members)

    def _actions(self, state: State) -> list[list[str]]:
        methods, offers, names = [], [], Names("act")
        for step in state.actions:
            name = names.new(f"act_{snake_case(_ACTION_PREFIX.sub('', step.name)) or 'unnamed'}")
            own = Names("argument", ("self", "player"))
            types = {own.new(snake_case(each.name)): each.type for each in step.parameters}
            typed = [f"{key}: {kind or 'str'}" for key, kind in types.items()]
            examples = [f"{key}={_EXAMPLES[kind or 'str']}" for key, kind in types.items()]
            offers += _call("yield move", [f"self.{name}", *examples], "", 2)
            head = _call(f"def {name}", ["self", f"player: {self._player}", *typed], " -> Next:", 1)
            marks = [_port(step, state.place)]
            if untyped := [key for key, kind in types.items() if not kind]:
                marks[0] += f". The PHP gives no type for {', '.join(untyped)}: str stands in"
            is_done = state.kind == MULTIPLE
            body = ["return None"] if is_done else self._exit(state, step.exits, step)
            methods.append([*head, *_indented([*_comment(marks[0], 2), *body])])
        if state.kind == AUTOMATIC:
            return methods
        if not methods:
            mark = todo("BGA lists no action here: replace this one", state.place)
            body = ["return None"] if state.kind == MULTIPLE else self._exit(state, [])
            head = [f"def act_go_on(self, player: {self._player}) -> Next:"]
            methods.append([*head, *_indented([*_comment(mark, 2), *body])])
            offers.append("yield move(self.act_go_on)")
        getter = state.arguments.method if state.arguments else None
        place = getter.place if getter else state.place
        marks = [todo("yield each legal move, and no other", place)]
        if state.zombie and state.zombie.method:
            marks.append(
                todo("add zombie, if a random move will not do", state.zombie.method.place)
            )
        signature = f"possible_moves(self, player: {self._player}) -> Moves"
        return [_method(signature, marks, offers), *methods]

    def _staying(self, state: State) -> list[str]:
        """Ends the arrival in a state that waits, unless its PHP goes on at once."""
        exits = state.entering.exits if state.entering else []
        if exits and state.has_named_transitions:
            also = one_line(f"The PHP may go on at once, by {', '.join(map(quoted, exits))}.")
            return [*_comment(also, 2), "return None"]
        return _return_one_of(["None", *(self._names[state.transitions[name]] for name in exits)])

    def _leaving(self, signature: str, state: State, step: Step) -> list[str]:
        return _method(signature, [_port(step, state.place)], self._exit(state, step.exits, step))

    def _exit(self, state: State, exits: list[str], step: Step | None = None) -> list[str]:
        """The statement that ends a step. `exits` are the transitions that its PHP takes."""
        chosen = self._routes.choose(state, exits)
        if chosen is None:
            stand_in = self._names[self._routes.stand_in(state)]
            why = "# No way on from here could be read in the PHP. This stands in for it."
            return [why, f"return {'None' if state.kind == PRIVATE else stand_in}"]
        if state.has_named_transitions:
            others = ", ".join(quoted(name) for name in exits if name != chosen)
            also = _comment(one_line(f"The PHP also takes {others}."), 2) if others else []
            guess = "" if chosen in exits or len(state.transitions) == 1 else "  # for now"
            return [*also, f"return self.next_state({quoted(chosen)}){guess}"]
        # The exits of the methods that are not written as steps must show in the diagram too.
        steps = state.actions if state.kind != AUTOMATIC else [step]
        written = {name for each in (*steps, state.entering) if each for name in each.exits}
        is_last = step is None or step is steps[-1]
        rest = [name for name in state.transitions if name not in written] if is_last else []
        targets = (state.transitions[name] for name in (chosen, *exits, *rest))
        return _return_one_of([self._names[each] for each in dict.fromkeys(targets)])

    def _next_state(self, state: State) -> list[str]:
        pairs = [f"{quoted(key)}: {self._names[to]}" for key, to in state.transitions.items()]
        body = _call("return ", pairs, "[transition]", 2, "{}")
        return _method("next_state(self, transition: str) -> Next", [], body)


def _port(step: Step, otherwise: Place | None = None) -> str:
    if step.method:
        return todo(f"port {step.method.name}", step.method.place)
    return todo(f"write {step.name}, for which no PHP method was found", otherwise)


def _in_our_words(description: str) -> str:
    return _PLACEHOLDER.sub(lambda hole: f"{{{hole[1].replace('You', 'you')}}}", description)


def _descriptions(state: State) -> Iterator[str]:
    names = Names("description")
    for key, text in state.descriptions.items():
        name = names.new(snake_case(re.sub("(?i)^description(myturn)?", r"\g<0>_", key)))
        name = name.replace("descriptionmyturn", "description_my_turn")
        if re.search(r"</?[a-z]+[^>]*>", text):
            yield from _comment(
                todo("a description is plain text: take out its HTML", state.place), 1
            )
        yield from _call(f"{name} = _", [quoted(_in_our_words(text))], "", 1)


def _get_args(state: State, parameters: str) -> list[str]:
    texts = map(_in_our_words, state.descriptions.values())
    holes = dict.fromkeys(name for text in texts for name in re.findall(r"\{(\w+)\}", text))
    pairs = [f'{quoted(name)}: "?"' for name in holes if name not in ("you", "actplayer")]
    if not pairs and not state.arguments:
        return []
    mark = todo("give the values that the descriptions name", state.place)
    mark = _port(state.arguments, state.place) if state.arguments else mark
    return _method(f"get_args({parameters}) -> dict", [mark], _call("return ", pairs, "", 2, "{}"))


def _return_one_of(names: list[str]) -> list[str]:
    if len(names) == 1:
        return [f"return {names[0]}"]
    return ["# The PHP goes on to one of these.", *_call("return ", names, "[0]", 2)]


def _comment(text: str, depth: int) -> list[str]:
    width = _WIDTH - len(_INDENT) * depth
    lines = textwrap.wrap(text, width - 4, break_long_words=False, break_on_hyphens=False)
    return [f"# {lines[0]}", *(f"#   {line}" for line in lines[1:])]


def _call(start: str, items: list[str], end: str, depth: int, brackets: str = "()") -> list[str]:
    """On one line if it fits, and otherwise one item a line."""
    line = f"{start}{brackets[0]}{', '.join(items)}{brackets[1]}{end}"
    if len(_INDENT * depth + line) <= _WIDTH:
        return [line]
    return [start + brackets[0], *_indented(f"{item}," for item in items), brackets[1] + end]


def _indented(lines: Iterable[str]) -> list[str]:
    return [_INDENT + line if line else "" for line in lines]


def _method(signature: str, marks: list[str], body: list[str]) -> list[str]:
    comments = [line for mark in marks for line in _comment(mark, 2)]
    return [f"def {signature}:", *_indented([*comments, *body])]


def _class(head: str, members: list[list[str]]) -> list[str]:
    lines = [line for member in members if member for line in ("", *member)]
    return [f"class {head}:", *_indented(lines[1:])]
