"""The value of an expression, as far as the source alone tells it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tree_sitter import Node

from turnery.importer.files import Place
from turnery.importer.php import literals
from turnery.importer.php.codebase import Codebase, Declaration, PhpClass
from turnery.importer.php.functions import OPERATORS
from turnery.importer.php.syntax import PhpFile, excerpt, last_name, part, parts, source
from turnery.importer.php.values import (
    Array,
    Instance,
    Unknown,
    Unreadable,
    bounded,
    is_true,
    known,
    to_key,
    to_number,
    to_text,
)

_MOST_STEPS = 300_000
_DEEPEST = 150
_GIVEN_CONSTANTS = {
    "PHP_EOL": "\n",
    "DIRECTORY_SEPARATOR": "/",
    "GAMESTATE_CLOCK_MODE": 200,
    "GAMESTATE_RATING_MODE": 201,
}
_STATE_TYPES = {
    "ACTIVE_PLAYER": "activeplayer",
    "MULTIPLE_ACTIVE_PLAYER": "multipleactiveplayer",
    "PRIVATE": "private",
    "GAME": "game",
    "MANAGER": "manager",
}
_CASTS: dict[str, Callable[[Any], Any]] = {
    "int": lambda value: int(to_number(value)),
    "float": lambda value: float(to_number(value)),
    "string": to_text,
    "bool": is_true,
}
NEEDS_RUNNING = "only running it would tell"


@dataclass(frozen=True)
class Scope:
    """Where an expression stands. `owner` is the class that `self` means."""

    file: PhpFile
    owner: PhpClass | None = None
    variables: dict[str, Any] = field(default_factory=dict)
    called: PhpClass | None = None
    """The class that `static` means, if it is another."""

    def unknown(self, node: Node, why: str = NEEDS_RUNNING) -> Unreadable:
        return Unreadable(Unknown(excerpt(node), why, self.file.place(node)))


class Expressions(ABC):
    """Has a method `_TYPE` for each type of syntax node that it can read."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self.constants: dict[str, Any] = {}
        """Those of the files read so far. Others are looked up in the whole project."""
        self.assumed: list[tuple[Place, str]] = []
        self._members: dict[Declaration, Any] = {}
        self._steps = self._depth = 0

    @abstractmethod
    def _with_effects(self, node: Node, scope: Scope) -> Any:
        """The value of a call, an assignment or an include."""

    def value(self, node: Node, scope: Scope) -> Any:
        """An `Unknown` if it cannot be told."""
        try:
            return self.need(node, scope)
        except Unreadable as error:
            return error.unknown

    def need(self, node: Node, scope: Scope) -> Any:
        """Raises `Unreadable` if it cannot be told."""
        self.spend(1, node, scope)
        self._depth += 1
        try:
            if self._depth > _DEEPEST:
                raise scope.unknown(node, "it is nested too deeply, or refers to itself")
            return known(bounded(getattr(self, f"_{node.type}", self._with_effects)(node, scope)))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # The PHP gave a function or an operator what it does not take.
            raise scope.unknown(node) from None
        except RecursionError:
            raise scope.unknown(node, "it is nested too deeply") from None
        finally:
            self._depth -= 1

    def spend(self, steps: int, node: Node, scope: Scope) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise scope.unknown(node, "the file takes too many steps to read")

    # Literals

    def _integer(self, node: Node, scope: Scope) -> int:
        return literals.integer(source(node))

    def _float(self, node: Node, scope: Scope) -> float:
        return float(source(node))

    def _boolean(self, node: Node, scope: Scope) -> bool:
        return source(node).lower() == "true"

    def _null(self, node: Node, scope: Scope) -> None:
        return None

    _property_element = _null  # one that is declared without a value

    def _string(self, node: Node, scope: Scope) -> str:
        return literals.single_quoted(node)

    def _encapsed_string(self, node: Node, scope: Scope) -> str:
        return literals.double_quoted(node, lambda inner: self._inserted(inner, scope))

    def _heredoc(self, node: Node, scope: Scope) -> str:
        return literals.here_document(node, lambda inner: self._inserted(inner, scope))

    _nowdoc = _heredoc

    def _inserted(self, node: Node, scope: Scope) -> str:
        if node.type != "dynamic_variable_name":
            text = to_text(self.need(node, scope))
            self.spend(len(text) // 100, node, scope)
            return text
        if (name := f"${source(parts(node)[0])}") in scope.variables:
            return to_text(scope.variables[name])
        why = f"{source(node)} is in double quotes, but no variable; it is kept as a placeholder"
        self.assumed.append((scope.file.place(node), why))
        return source(node)

    def _array_creation_expression(self, node: Node, scope: Scope) -> Array:
        array = Array()
        array.place = scope.file.place(node)
        for element in parts(node):
            if element.type != "array_element_initializer":
                lost = scope.unknown(element, "it is not valid PHP").unknown
                array.put(lost, lost)
                continue
            *key, item = parts(element)
            if item.type == "variadic_unpacking":
                spread = self.value(parts(item)[0], scope)
                array.merge(spread if isinstance(spread, Array) else Array({spread: spread}))
                self.spend(len(array) // 10, node, scope)
            elif key:
                array.put(self.value(key[0], scope), self.value(item, scope))
            else:
                array.append(self.value(item, scope))
        return array

    # Names

    def _variable_name(self, node: Node, scope: Scope) -> Any:
        if source(node) not in scope.variables:
            raise scope.unknown(node, "nothing here sets this variable")
        return scope.variables[source(node)]

    def _name(self, node: Node, scope: Scope) -> Any:
        if source(node) in ("__DIR__", "__FILE__"):
            return (scope.file.path.parent if "DIR" in source(node) else scope.file.path).as_posix()
        return self.constant(source(node), node, scope)

    _qualified_name = _name

    def constant(self, written: str, node: Node, scope: Scope) -> Any:
        full_name = scope.file.full_name(written)
        name = last_name(full_name)
        for key in (full_name, name):
            if key in self.constants:
                return self.constants[key]
        found = self.codebase.constants(name)
        near = [each for each in found if f"{each.file.namespace}\\{name}" == full_name]
        values = [self.declared_value(each) for each in near or found]
        if any(each != values[0] for each in values[1:] if not isinstance(each, Array)):
            places = " and ".join(str(each.place) for each in found[:3])
            raise scope.unknown(node, f"it has different values in {places}")
        if values or name in _GIVEN_CONSTANTS:
            return values[0] if values else _GIVEN_CONSTANTS[name]
        raise scope.unknown(node, "no file of the project defines this constant")

    def declared_value(self, declared: Declaration) -> Any:
        if declared not in self._members:
            scope, node = Scope(declared.file, declared.owner), declared.node
            self._members[declared] = scope.unknown(node, "it refers to itself").unknown
            if node.type == "enum_case":
                given = node.child_by_field_name("value")
                case = {"name": declared.name, "value": given and self.value(given, scope)}
                self._members[declared] = Instance(declared.owner, case)
            else:
                self._members[declared] = self.value(node, scope)
        return self._members[declared]

    def class_named(self, node: Node, scope: Scope) -> PhpClass | None:
        match source(node).lower():
            case "self":
                return scope.owner
            case "static" | "$this":
                return scope.called or scope.owner
            case "parent":
                return scope.owner.base if scope.owner else None
        if node.type in ("name", "qualified_name"):
            return self.codebase.find_class(scope.file.full_name(source(node)))
        named = self.value(node, scope)
        if isinstance(named, Instance):
            return named.kind  # type: ignore[no-any-return]
        return self.codebase.find_class(named.lstrip("\\")) if isinstance(named, str) else None

    def _class_constant_access_expression(self, node: Node, scope: Scope) -> Any:
        holder, member = parts(node)
        kind, name = self.class_named(holder, scope), source(member)
        if name == "class":
            return kind.full_name if kind else scope.file.full_name(source(holder))
        if last_name(scope.file.full_name(source(holder))) == "StateType" and not kind:
            return _STATE_TYPES[name]
        if not kind or name not in kind.members:
            raise scope.unknown(node, "no file of the project defines it")
        return self.declared_value(kind.members[name])

    _scoped_property_access_expression = _class_constant_access_expression

    def _member_access_expression(self, node: Node, scope: Scope) -> Any:
        holder, name = self.need(part(node, "object"), scope), source(part(node, "name"))
        if name == "value" and holder in _STATE_TYPES.values():
            return holder
        if name in holder.properties:
            return holder.properties[name]
        return self.declared_value(holder.kind.members[f"${name}"])

    def _subscript_expression(self, node: Node, scope: Scope) -> Any:
        holder, index = parts(node)
        array = self.need(holder, scope)
        key = to_key(self.need(index, scope))
        if key not in array:
            for each in array:
                known(each)
        return array.get(key)

    # Operators

    def _parenthesized_expression(self, node: Node, scope: Scope) -> Any:
        return self.need(parts(node)[0], scope)

    _error_suppression_expression = _parenthesized_expression

    def _cast_expression(self, node: Node, scope: Scope) -> Any:
        return _CASTS[source(part(node, "type"))](self.need(part(node, "value"), scope))

    def _unary_op_expression(self, node: Node, scope: Scope) -> Any:
        value, sign = self.need(parts(node)[0], scope), source(node)[0]
        return not is_true(value) if sign == "!" else {"-": -1, "+": 1}[sign] * to_number(value)

    def _binary_expression(self, node: Node, scope: Scope) -> Any:
        # A long chain leans to the left, and must not count as deep.
        chain = [node]
        while (first := part(chain[-1], "left")).type == node.type:
            chain.append(first)
        left = self.need(first, scope)
        for each in reversed(chain):
            left = self.operate(source(part(each, "operator")), left, part(each, "right"), scope)
        return left

    def operate(self, sign: str, left: Any, right: Node, scope: Scope) -> Any:
        match sign.lower():
            case "&&" | "and":
                return is_true(left) and is_true(self.need(right, scope))
            case "||" | "or":
                return is_true(left) or is_true(self.need(right, scope))
            case "??":
                return self.need(right, scope) if left is None else left
        other = self.value(right, scope)
        if isinstance(left, Array) and isinstance(other, Unknown):
            other = Array({other: other})  # what is known of a union stays known
        result = bounded(OPERATORS[sign](left, known(other)))
        self.spend(len(result) // 100 if isinstance(result, str | Array) else 0, right, scope)
        return result

    def _conditional_expression(self, node: Node, scope: Scope) -> Any:
        condition = self.need(part(node, "condition"), scope)
        if not is_true(condition):
            return self.need(part(node, "alternative"), scope)
        body = node.child_by_field_name("body")
        return self.need(body, scope) if body else condition

    def _match_expression(self, node: Node, scope: Scope) -> Any:
        subject = self.need(part(node, "condition"), scope)
        for arm in parts(part(node, "body")):
            tests = parts(arm.child_by_field_name("conditional_expressions"))
            if not tests or any(OPERATORS["==="](self.need(t, scope), subject) for t in tests):
                return self.need(part(arm, "return_expression"), scope)
        raise scope.unknown(node)

    def _arrow_function(self, node: Node, scope: Scope) -> tuple[Node, Scope]:
        return node, replace(scope, variables=dict(scope.variables))

    _anonymous_function = _arrow_function
