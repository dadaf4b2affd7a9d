"""Follows a file's assignments, includes, loops and helpers to the arrays that it defines."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tree_sitter import Node

from turnery.importer.php.builder import StateBuilder
from turnery.importer.php.codebase import Codebase, Declaration, PhpClass
from turnery.importer.php.expressions import Expressions, Scope
from turnery.importer.php.functions import call_library_function, is_library_function
from turnery.importer.php.syntax import (
    PhpFile,
    arguments,
    child_of_type,
    last_name,
    part,
    parts,
    source,
)
from turnery.importer.php.values import (
    Array,
    Instance,
    Unknown,
    Unreadable,
    is_true,
    known,
    to_key,
    to_text,
)

_WITHOUT_EFFECT = {
    "php_tag", "text", "text_interpolation", "empty_statement", "declare_statement",
    "namespace_use_declaration", "function_definition", "class_declaration", "enum_declaration",
    "interface_declaration", "trait_declaration", "echo_statement", "php_end_tag",
}  # fmt: skip


class _Leave(Exception):
    """A `return`, `break` or `continue`."""

    def __init__(self, kind: str, value: Any = None) -> None:
        self.kind, self.value = kind, value


class Reader(Expressions):
    """It reads only the project's files, and gives up after a bounded number of steps."""

    def __init__(self, codebase: Codebase) -> None:
        super().__init__(codebase)
        self.skipped: list[Unknown] = []
        """The statements that could not be followed."""
        self.files: list[PhpFile] = []
        self._globals: dict[str, Any] = {}
        self._is_strict = False
        """Within a function, whose result is unknown if any of its statements is."""

    def variables_of(self, file: PhpFile, game: PhpClass | None = None) -> dict[str, Any]:
        """BGA includes these files from within the class `game`. `return` has what it returns."""
        self._globals["$this"] = Instance(game)
        self._globals["return"] = self._read(Scope(file, game, self._globals))
        return self._globals

    def construct(self, kind: PhpClass, given: Array) -> Instance:
        """The object as far as its constructor can be followed."""
        made = Instance(kind)
        if constructor := kind.method("__construct"):
            self._call_method(constructor, given, kind, made)
        else:
            made.base_arguments = given
        return made

    def _read(self, scope: Scope) -> Any:
        self.files.append(scope.file)
        try:
            self._follow_all(parts(scope.file.root), scope)
        except _Leave as leave:
            return leave.value
        return None

    # Statements

    def _follow_all(self, statements: list[Node], scope: Scope) -> None:
        for node in statements:
            try:
                self._follow(node, scope)
            except (Unreadable, ValueError, IndexError, RecursionError) as error:
                failure = error if isinstance(error, Unreadable) else scope.unknown(node)
                if self._is_strict:
                    raise failure from None
                self.skipped.append(failure.unknown)

    def _follow(self, node: Node, scope: Scope) -> None:
        inner = parts(node)
        match node.type:
            case "expression_statement":
                self.need(inner[0], scope)
            case "compound_statement" | "colon_block":
                self._follow_all(inner, scope)
            case "namespace_definition":
                self._follow_all(parts(node.child_by_field_name("body")), scope)
            case "const_declaration":
                for name, value in map(parts, inner):
                    full_name = f"{scope.file.namespace}\\{source(name)}".lstrip("\\")
                    self.constants.setdefault(full_name, self.value(value, scope))
            case "if_statement":
                for branch in (node, *node.children_by_field_name("alternative")):
                    test = branch.child_by_field_name("condition")
                    if not test or is_true(self.need(test, scope)):
                        self._follow(part(branch, "body"), scope)
                        break
            case "foreach_statement" | "for_statement" | "while_statement":
                self._loop(node, scope)
            case "return_statement" | "break_statement" | "continue_statement":
                raise _Leave(node.type, self.value(inner[0], scope) if inner else None)
            case "global_declaration":
                shared = self._globals.keys() & map(source, inner)
                scope.variables.update({name: self._globals[name] for name in shared})
            case "unset_statement":
                for target in (each for each in inner if each.type == "subscript_expression"):
                    holder, index = parts(target)
                    array = _as_array(self.need(holder, scope)).copied()
                    array.pop(to_key(self.need(index, scope)), None)
                    self._assign(holder, array, scope)
            case "ERROR":
                raise scope.unknown(node, "it is not valid PHP")
            case other if other not in _WITHOUT_EFFECT:
                raise scope.unknown(node)

    def _loop(self, node: Node, scope: Scope) -> None:
        was_strict, self._is_strict = self._is_strict, True
        try:
            for _round in self._rounds(node, scope):
                self.spend(1, node, scope)
                try:
                    self._follow_all(node.children_by_field_name("body"), scope)
                except _Leave as leave:
                    if leave.kind == "return_statement":
                        raise
                    if leave.kind == "break_statement":
                        break
        finally:
            self._is_strict = was_strict

    def _rounds(self, node: Node, scope: Scope) -> Iterator[None]:
        def clause(name: str) -> Any:
            found = node.child_by_field_name(name)
            return self.need(found, scope) if found else True

        if node.type == "foreach_statement":
            items, names = parts(node)[:2]
            for entry in _as_array(self.need(items, scope)).items():
                targets = parts(names) if names.type == "pair" else [names]
                for target, value in zip(targets, entry[-len(targets) :], strict=True):
                    self._assign(target, value, scope)
                yield
            return
        clause("initialize")
        while is_true(clause("condition")):
            yield
            clause("update")

    def _assign(self, target: Node, value: Any, scope: Scope) -> None:
        if target.type == "variable_name":
            scope.variables[source(target)] = value
        elif target.type == "member_access_expression":
            holder = self.need(part(target, "object"), scope)
            if not isinstance(holder, Instance):
                raise scope.unknown(target)
            holder.properties[source(part(target, "name"))] = value
        elif target.type == "subscript_expression":
            outer, *index = parts(target)
            is_new = outer.type == "variable_name" and source(outer) not in scope.variables
            array = _as_array((not is_new and self.need(outer, scope)) or Array()).copied()
            self.spend(len(array) // 100, target, scope)
            if index:
                array.put(self.value(index[0], scope), value)
            else:
                array.append(value)
            array.place = array.place or scope.file.place(target)
            self._assign(outer, array, scope)
        else:
            raise scope.unknown(target)

    # Expressions that are more than a value

    def _with_effects(self, node: Node, scope: Scope) -> Any:
        match node.type:
            case "assignment_expression":
                value = self.value(part(node, "right"), scope)
                self._assign(part(node, "left"), value, scope)
                # An unknown value is reported where it is used, if it is.
                is_statement = node.parent and node.parent.type == "expression_statement"
                return None if is_statement else value
            case "augmented_assignment_expression":
                left, sign = part(node, "left"), source(part(node, "operator"))[:-1]
                value = self.operate(sign, self.need(left, scope), part(node, "right"), scope)
                self._assign(left, value, scope)
                return value
            case "update_expression":
                before = self.need(parts(node)[0], scope)
                after = before + (1 if "++" in source(node) else -1)
                self._assign(parts(node)[0], after, scope)
                return before if source(node).endswith(("++", "--")) else after
            case "function_call_expression":
                return self._function_call(node, scope)
            case "member_call_expression" | "scoped_call_expression":
                return self._method_call(node, scope)
            case "object_creation_expression":
                if kind := self.class_named(parts(node)[0], scope):
                    return self.construct(kind, self._given(node, scope))
            case other if other.startswith(("include", "require")):
                return self._include(node, scope)
        raise scope.unknown(node)

    def _include(self, node: Node, scope: Scope) -> Any:
        """A file that is not found is no loss yet: names are also looked up in all the others."""
        name = self.value(parts(node)[0], scope)
        folders = (scope.file.path.parent, self.codebase.home) if isinstance(name, str) else ()
        for file in filter(None, (self.codebase.file(Path(folder, name)) for folder in folders)):
            if file.path.name == "autoload.php":
                return True
            if "once" in node.type and file in self.files:
                return True
            self.spend(100, node, scope)
            return self._read(replace(scope, file=file))
        if node.parent and node.parent.type == "expression_statement":
            return None
        raise scope.unknown(node, "the project has no such file")

    def _given(self, call: Node, scope: Scope) -> Array:
        """A call's arguments, by position or name."""
        given = Array()
        for argument in parts(child_of_type(call, "arguments")):
            node, name = parts(argument)[-1], argument.child_by_field_name("name")
            if node.type == "variadic_unpacking":
                given.merge(self.need(parts(node)[0], scope))
            else:
                given.put(source(name) if name else len(given), self.value(node, scope))
        return given

    def _function_call(self, node: Node, scope: Scope) -> Any:
        callee = part(node, "function")
        name = last_name(source(callee)).lower()
        if name == "isset":
            asked = arguments(node)[0]
            if asked.type == "variable_name":
                return known(scope.variables.get(source(asked))) is not None
            return self.need(asked, scope) is not None
        given = self._given(node, scope)
        if callee.type == "variable_name":
            function, its_scope = self.need(callee, scope)
            return self._call(function, its_scope, given)
        match name, list(given.values()):
            case "define", [str(constant), value, *_]:
                self.constants.setdefault(constant, value)
                return True
            case "defined", [str(constant)]:
                return constant in self.constants
            case "constant", [str(constant)]:
                return self.constant(constant, node, scope)
            case "array_map", [(function, its_scope), Array() as items]:
                mapped = items.copied()
                for key, item in items.items():
                    mapped[key] = self._call(function, its_scope, Array.of([item]))
                return mapped
            case "array_push", [Array() as items, *added]:
                items = items.copied()
                items.merge(Array.of(added))
                return self._assign(arguments(node)[0], items, scope)
            case "array_merge" | "array_replace", arrays:
                # What is known of them stays known.
                given = Array.of(Array({a: a}) if isinstance(a, Unknown) else a for a in arrays)
        if is_library_function(name):
            result = call_library_function(name, list(given.values()))
            self.spend(len(result) // 10 if isinstance(result, Array | str) else 0, node, scope)
            return result
        if declared := self.codebase.function(name):
            return self._call(declared.node, Scope(declared.file), given)
        raise scope.unknown(node)

    def _method_call(self, node: Node, scope: Scope) -> Any:
        name, holder = source(part(node, "name")).lower(), parts(node)[0]
        this = scope.variables.get("$this")
        if name in ("_", "raw") and source(holder) in ("self", "$this"):
            return to_text(self.need(arguments(node)[0], scope))
        if node.type == "member_call_expression":
            this = self.need(holder, scope)
            if isinstance(this, StateBuilder):
                return this.after(name, self._given(node, scope))
            kind = called = this.kind
        elif last_name(scope.file.full_name(source(holder))) == "GameStateBuilder":
            return StateBuilder.start(name, self._given(node, scope), scope.file.place(node))
        else:
            kind = self.class_named(holder, scope)
            called = (scope.called or kind) if holder.type == "relative_scope" else kind
        if method := kind and kind.method(name):
            return self._call_method(method, self._given(node, scope), called, this)
        if name == "__construct" and this:
            this.base_arguments = self._given(node, scope)
            return None
        if name == "cases" and kind:
            cases = (each for each in kind.members.values() if each.node.type == "enum_case")
            return Array.of(map(self.declared_value, cases))
        raise scope.unknown(node)

    def _call_method(self, method: Declaration, given: Array, called: Any, this: Any) -> Any:
        scope = Scope(method.file, method.owner, {"$this": this}, called)
        return self._call(method.node, scope, given)

    def _call(self, function: Node, outer: Scope, given: Array) -> Any:
        scope = replace(outer, variables=dict(outer.variables))
        for position, parameter in enumerate(parts(function.child_by_field_name("parameters"))):
            name = source(part(parameter, "name"))
            default = parameter.child_by_field_name("default_value")
            if parameter.type == "variadic_parameter":
                value: Any = Array.of(list(given.values())[position:])
            elif position in given or name[1:] in given:
                value = given.get(position, given.get(name[1:]))
            else:
                value = self.value(default, scope) if default else scope.unknown(parameter).unknown
            scope.variables[name] = value
            if parameter.type == "property_promotion_parameter":
                scope.variables["$this"].properties[name[1:]] = value
        if function.type == "arrow_function":
            return self.need(part(function, "body"), scope)
        # A constructor does much besides; what it fails to set is unknown when it is read.
        is_constructor = source(function.child_by_field_name("name")).lower() == "__construct"
        was_strict, self._is_strict = self._is_strict, not is_constructor
        skipped_before = len(self.skipped)
        try:
            self._follow(part(function, "body"), scope)
        except _Leave as leave:
            return leave.value
        finally:
            self._is_strict = was_strict
            del self.skipped[skipped_before:]
        return None


def _as_array(value: Any) -> Array:
    if not isinstance(value, Array):
        raise ValueError("it is no array")
    return value
