"""A game's state machine, read from its return statements and completed from its play."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from turnery.engine.actions import actions_of
from turnery.engine.match import Step
from turnery.engine.states import MultipleActiveState, State
from turnery.engine.targets import Done
from turnery.studio.check.source import Source

START = ""
DONE = "(Done)"
"""Where `Done` leads, and from where the states on a stack come. No class can have this name."""
_AUTOMATIC = ("on_entering_state", "on_all_done", "initial_private")
_Transition = tuple[tuple[str, ...], str, str]
"""The states that a mover was in, the one that the move led to, and its action."""


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    cause: str
    """An action's name, or the member that leads on by itself."""
    observed: bool = False
    """True if it was seen in play, and the source code does not show it."""

    @property
    def is_automatic(self) -> bool:
        return self.source in (START, DONE) or self.cause in _AUTOMATIC


class _Result(NamedTuple):
    state: str
    waits: bool = False
    """Whether it is returned behind another state, so that it goes on the stack."""

    def edge(self, source: str, cause: str) -> Edge:
        if self.waits:
            return Edge(DONE, self.state, f"stacked by {source or 'the set-up'}")
        return Edge(source, self.state, cause)


def written_edges(source: Source) -> list[Edge]:
    """Every transition that the code spells out."""
    rules, reader = source.module.rules, _Reader(source)
    first = reader.returned(rules.game.setup_new_game, rules.game)
    edges = [result.edge(START, "setup_new_game") for result in first]
    states: dict[str, type] = rules.states
    for name, state in states.items():
        members: dict[str, Any] = {key: action.method for key, action in actions_of(state).items()}
        members |= {member: getattr(state, member, None) for member in _AUTOMATIC}
        for cause, member in members.items():
            edges += [result.edge(name, cause) for result in reader.returned(member, state)]
        if members["on_all_done"] is MultipleActiveState.on_all_done:
            edges.append(Edge(name, DONE, "on_all_done"))
    return [edge for edge in dict.fromkeys(edges) if (edge.source, edge.target) != (DONE, DONE)]


def observed_edges(written: Sequence[Edge], steps: Sequence[Step]) -> list[Edge]:
    """The transitions in `steps` that no path of `written` explains."""
    seen: list[_Transition] = [((START,), steps[0].state["state"], "setup_new_game")]
    for before, after in pairwise(steps):
        if after.kind in ("act", "stand_in") and (transition := _transition(before, after)):
            seen.append(transition)
    return [
        Edge(sources[0], target, cause, observed=True)
        for sources, target, cause in dict.fromkeys(seen)
        if target not in _reachable(written, sources, cause)
    ]


def _transition(before: Step, after: Step) -> _Transition | None:
    shared, was_private = before.state["state"], dict(before.state.get("private", ()))
    target = after.state["state"]
    if target == shared:
        target = dict(after.state.get("private", ())).get(after.seat)
    sources = (was_private.get(after.seat, shared), shared)
    return (sources, target, after.action or "") if target else None


def _reachable(edges: Sequence[Edge], sources: Sequence[str], cause: str) -> set[str]:
    reached = {
        edge.target
        for edge in edges
        if edge.source in sources and edge.cause in (cause, "on_all_done")
    }
    while more := {e.target for e in edges if e.source in reached and e.is_automatic} - reached:
        reached |= more
    return reached


class _Reader:
    """Follows what a function returns, through its variables and the helpers that it calls."""

    def __init__(self, source: Source) -> None:
        self._rules = source.module.rules
        self._functions = {
            (path, min([node.lineno, *(each.lineno for each in node.decorator_list)])): node
            for path, nodes in source.python.items()
            for node in nodes
            if isinstance(node, ast.FunctionDef)
        }

    def returned(self, member: Any, owner: type) -> list[_Result]:
        """The states that `member`, of the class `owner`, is or may return."""
        return list(self._states_of(member, owner, set()))

    def _states_of(self, value: Any, owner: type, visited: set[ast.AST]) -> Iterator[_Result]:
        if value is Done:
            yield _Result(DONE)
        elif isinstance(value, State):
            yield _Result(type(value).__name__)
        elif isinstance(value, type) and issubclass(value, State):
            yield _Result(value.__name__)
        elif isinstance(value, dict | list | tuple):
            for item in value.values() if isinstance(value, dict) else value:
                if isinstance(item, type | State):
                    yield from self._states_of(item, owner, visited)
        elif inspect.isfunction(function := getattr(value, "fget", value)):
            function = inspect.unwrap(function)
            code = function.__code__
            if body := self._functions.get((Path(code.co_filename), code.co_firstlineno)):
                for node in ast.walk(body):
                    if isinstance(node, ast.Return) and node.value:
                        yield from self._states_in(node.value, function, body, owner, visited)

    def _states_in(
        self, node: ast.AST, function: FunctionType, body: ast.AST, owner: type, seen: set[ast.AST]
    ) -> Iterator[_Result]:
        if node in seen:
            return
        seen.add(node)
        for value in self._meanings(node, function, owner):
            yield from self._states_of(value, owner, seen)
        for part in _possible_results(node, body):
            yield from self._states_in(part, function, body, owner, seen)
        may_be_first = True
        for index, (part, is_several) in enumerate(_sequence(node, body)):
            for result in self._states_in(part, function, body, owner, seen):
                if may_be_first or result.waits:
                    yield result
                if is_several or index:
                    yield result._replace(waits=True)
            may_be_first &= is_several  # several may also be none

    def _meanings(self, node: ast.AST, function: FunctionType, owner: type) -> list[Any]:
        """What a name or attribute may stand for."""
        if isinstance(node, ast.Name):
            # A function may import its state, where the module cannot for a circle.
            return [function.__globals__.get(node.id, self._rules.states.get(node.id))]
        if not isinstance(node, ast.Attribute):
            return []
        holder = ast.unparse(node.value)
        if holder == "super()":
            holders: Sequence[Any] = owner.__mro__[1:]
        elif holder in function.__globals__:
            holders = [function.__globals__[holder]]
        else:
            holders = [owner, self._rules.game, self._rules.player]
        return [getattr(each, node.attr, None) for each in holders]


def _possible_results(node: ast.AST, body: ast.AST) -> Sequence[ast.AST]:
    """The expressions whose value `node` may pass on."""
    match node:
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.BoolOp() | ast.Dict():
            return node.values
        case ast.Subscript(value=ast.List() | ast.Tuple() as choices):
            return choices.elts
        case ast.Subscript() | ast.NamedExpr() | ast.Starred():
            return [node.value]
        case ast.Call(func=ast.Name(id="reveal" | "list" | "tuple" | "reversed")):
            return node.args
        case ast.Call():
            return [node.func]
        case ast.Name():
            return [value for name, value in _assignments(body) if name == node.id]
    return []


def _sequence(node: ast.AST, body: ast.AST) -> Sequence[tuple[ast.AST, bool]]:
    """The parts of a list that `node` makes, and whether each is any number of items."""
    match node:
        case ast.List() | ast.Tuple():
            return [(each, isinstance(each, ast.Starred)) for each in node.elts]
        case ast.ListComp() | ast.GeneratorExp():
            return [(node.elt, True)]
        case ast.BinOp(op=ast.Add()):
            return [(node.left, not isinstance(node.left, ast.List)), (node.right, False)]
        case ast.BinOp(op=ast.Mult()):
            return [(node.left, True), (node.right, True)]
        case ast.Name():
            return [(added, True) for name, added in _additions(body) if name == node.id]
    return []


def _additions(body: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    for node in ast.walk(body):
        match node:
            case ast.AugAssign():
                yield ast.unparse(node.target), node.value
            case ast.Call(func=ast.Attribute(attr="append" | "extend" | "insert") as method):
                yield from ((ast.unparse(method.value), added) for added in node.args[-1:])


def _assignments(body: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    for node in ast.walk(body):
        if isinstance(node, ast.Assign):
            yield from ((ast.unparse(target), node.value) for target in node.targets)
        elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
            yield ast.unparse(node.target), node.value
