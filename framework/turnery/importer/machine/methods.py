"""What the PHP of a state's methods shows without being run: parameters, and where they lead."""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from turnery.importer.machine.model import Parameter, Step
from turnery.importer.php.codebase import Declaration, PhpClass
from turnery.importer.php.expressions import Scope
from turnery.importer.php.reader import Reader
from turnery.importer.php.syntax import arguments, find, method_calls, parts, source
from turnery.importer.project import BgaProject

# The position of the argument that names a transition or a state.
_LEAVING = {
    "nextstate": 0,
    "jumptostate": 0,
    "setallplayersnonmultiactive": 0,
    "nextprivatestateforallactiveplayers": 0,
    "setplayernonmultiactive": 1,
    "setplayersmultiactive": 1,
    "nextprivatestate": 1,
    "nextprivatestateforplayers": 1,
    "setprivatestate": 1,
}
_FILLED_BY_BGA = re.compile(r"args|(active|current)_?player_?(id|no)", re.IGNORECASE)
_TYPES = {
    "int": "int", "float": "float", "bool": "bool", "string": "str",
    "AT_int": "int", "AT_posint": "int", "AT_float": "float", "AT_bool": "bool",
    "AT_numberlist": "list[int]", "AT_enum": "str", "AT_alphanum": "str", "AT_alphanum_dash": "str",
}  # fmt: skip
_DEEPEST_HELPER = 3
_CONSTANTS = ("string", "encapsed_string", "integer", "name", "qualified_name")


def action_step(project: BgaProject, name: str, owner: PhpClass | None) -> Step:
    """The action `name`, with the parameters that a client sends."""
    if method := owner and owner.method(name):
        return Step(name, method, list(_typed_parameters(method)))
    spellings = (name, f"act{name}", f"action_{name}")
    method = next(filter(None, map(project.method, spellings)), project.checking_methods.get(name))
    names = (name, method.name) if method else (name,)
    entries = (
        each.method(n) for n in names for each in project.classes_in(project.find("*.action.php"))
    )
    if entry := next(filter(None, entries), None):
        called = (
            project.method(n) for n, call in method_calls(entry.node) if "game" in source(call)
        )
        method = method or next(filter(None, called), entry)
        if sent := list(_requested_arguments(entry)):
            return Step(name, method, sent)
    return Step(name, method, list(_typed_parameters(method)) if method else [])


def _typed_parameters(method: Declaration) -> Iterator[Parameter]:
    for node in method.parameters:
        name = source(node.child_by_field_name("name")).lstrip("&$")
        kind = source(node.child_by_field_name("type")).lstrip("?").removesuffix("|null")
        if "IntArrayParam" in source(node):
            kind = "AT_numberlist"
        if not _FILLED_BY_BGA.fullmatch(name):
            yield Parameter(name, _TYPES.get(kind))


def _requested_arguments(entry: Declaration) -> Iterator[Parameter]:
    given = (arguments(call) for name, call in method_calls(entry.node) if name == "getarg")
    kinds = {source(each[0]): source(each[1]) for each in given if len(each) > 1}
    return (Parameter(name.strip("'\""), _TYPES.get(kind)) for name, kind in kinds.items())


class Exits:
    """Finds the transitions, state ids and state classes that a method or its helpers name."""

    def __init__(self, project: BgaProject, reader: Reader) -> None:
        self._project, self._reader = project, reader
        self._calls: dict[Declaration, list[tuple[str, Node]]] = {}

    def of(self, method: Declaration, owner: PhpClass | None, *, returns: bool) -> list[Any]:
        """With `returns`, what the method returns is an exit too."""
        found = list(self._returned(method, owner, {method})) if returns else []
        level, seen = [method], {method}
        for _depth in range(_DEEPEST_HELPER + 1):
            helpers = []
            for each in level:
                found += self._named(each, owner, returns)
                helpers += [self._helper(call, each, owner) for _name, call in self._calls_of(each)]
            level = [each for each in dict.fromkeys(helpers) if each and each not in seen]
            seen.update(level)
        return found

    def _calls_of(self, method: Declaration) -> list[tuple[str, Node]]:
        if method not in self._calls:
            self._calls[method] = list(method_calls(method.node))
        return self._calls[method]

    def _helper(
        self, call: Node, caller: Declaration, owner: PhpClass | None
    ) -> Declaration | None:
        holder, name = source(parts(call)[0]), source(call.child_by_field_name("name"))
        if holder in ("$this", "self", "static"):
            kinds = (owner, self._project.game)
            kind = next((k for k in kinds if k and caller.owner in k.lineage), caller.owner)
        elif call.type == "scoped_call_expression":
            kind = self._reader.class_named(parts(call)[0], Scope(caller.file, caller.owner))
        else:
            is_game = re.search(r"game(::\$?\w+)?(\(\))?$", holder, re.IGNORECASE)
            kind = self._project.game if is_game else None
        return kind.method(name) if kind else None

    def _named(self, method: Declaration, owner: PhpClass | None, classes: bool) -> Iterator[Any]:
        for name, call in self._calls_of(method):
            if name in _LEAVING:
                given = arguments(call)[_LEAVING[name] :]
                yield from self._values(given[0], method, owner, None) if given else [""]
        for node in find(method.node, "(class_constant_access_expression) @it") if classes else ():
            if source(node).endswith("::class"):
                yield from self._values(node, method, owner, None)

    def _returned(
        self, method: Declaration, owner: PhpClass | None, seen: set[Declaration]
    ) -> Iterator[Any]:
        for node in find(method.node, "(return_statement (_) @it)"):
            yield from self._values(node, method, owner, seen)

    def _values(
        self, node: Node, method: Declaration, owner: PhpClass | None, seen: set[Declaration] | None
    ) -> Iterator[Any]:
        """Each constant that `node` may be. With `seen`, also what a helper there returns."""
        options: list[Node] = []
        if node.type in _CONSTANTS or node.type == "class_constant_access_expression":
            yield self._reader.value(node, Scope(method.file, method.owner, called=owner))
        elif node.type == "member_access_expression" and "::" in source(node):
            yield self._reader.value(node, Scope(method.file, method.owner))
        elif node.type == "conditional_expression":
            options = parts(node)[1:]
        elif node.type == "parenthesized_expression" or "??" in map(source, node.children):
            options = parts(node)
        elif node.type == "match_expression":
            options = [parts(arm)[-1] for arm in parts(node.child_by_field_name("body"))]
        elif node.type == "variable_name":
            assigned = map(parts, find(method.node, "(assignment_expression) @it"))
            options = [each[-1] for each in assigned if source(each[0]) == source(node)]
            options = [each for each in options if source(node) not in source(each)]
            options = [each for each in options if each.end_byte < node.start_byte]
        elif node.type.endswith(("member_call_expression", "scoped_call_expression")) and seen:
            helper = self._helper(node, method, owner)
            if helper and helper not in seen:
                seen.add(helper)
                yield from self._returned(helper, owner, seen)
        for option in options:
            yield from self._values(option, method, owner, seen)
