"""PHP files as tree-sitter parses them."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

import tree_sitter_php
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from turnery.importer.files import Place, decode

_PHP = Language(tree_sitter_php.language_php())


class PhpFile:
    """`name` is its path as reports give it."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self.text, self.is_recoded = decode(path.read_bytes())
        self._tree = Parser(_PHP).parse(self.text.encode())
        self.root = self._tree.root_node

    def place(self, node: Node) -> Place:
        return Place(self.name, node.start_point[0] + 1)

    @property
    def syntax_error(self) -> Place | None:
        # The grammar stumbles over `use \A\{B, C}`, which is valid.
        faulty = (n for n in self.root.children if n.type != "namespace_use_declaration")
        if not (node := next((each for each in faulty if each.has_error), None)):
            return None
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return self.place(node)

    @cached_property
    def namespace(self) -> str:
        found = [each for each in parts(self.root) if each.type == "namespace_definition"]
        return source(found[0].child_by_field_name("name")) if found else ""

    @cached_property
    def _imports(self) -> dict[str, str]:
        imports = {}
        for clause in find(self.root, "(namespace_use_clause) @it"):
            group, full = clause.parent, source(parts(clause)[0]).lstrip("\\")
            if group and group.type == "namespace_use_group":
                full = f"{source(group.prev_named_sibling)}\\{full}"
            alias = source(clause.child_by_field_name("alias")) or last_name(full)
            imports[alias.lower()] = full
        return imports

    def full_name(self, written: str) -> str:
        """With its namespace, by this file's `use` and `namespace` statements."""
        first, separator, rest = written.partition("\\")
        if not first:
            return rest
        if first.lower() in self._imports:
            return self._imports[first.lower()] + separator + rest
        return f"{self.namespace}\\{written}".lstrip("\\")


def source(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def excerpt(node: Node) -> str:
    text = re.sub(r"\s+", " ", source(node))
    return text if len(text) <= 60 else f"{text[:57]}..."


def last_name(name: str) -> str:
    return name.rpartition("\\")[2]


def parts(node: Node | None) -> list[Node]:
    """Its named children, without comments."""
    return [each for each in node.named_children if each.type != "comment"] if node else []


def part(node: Node, name: str) -> Node:
    """A child that the grammar promises, and that only a syntax error leaves out."""
    if child := node.child_by_field_name(name):
        return child
    raise ValueError("it is incomplete")


def child_of_type(node: Node, kind: str) -> Node | None:
    return next((each for each in node.named_children if each.type == kind), None)


def arguments(call: Node) -> list[Node]:
    """The expressions that a call passes."""
    return [inner[-1] for each in parts(child_of_type(call, "arguments")) if (inner := parts(each))]


@cache
def _query(pattern: str) -> Query:
    return Query(_PHP, pattern)


def find(node: Node, pattern: str) -> list[Node]:
    """What a query captures as `@it` within `node`, in the order of the file."""
    found = QueryCursor(_query(pattern)).captures(node).get("it", [])
    return sorted(found, key=lambda each: each.start_byte)


def method_calls(node: Node) -> Iterator[tuple[str, Node]]:
    """Each call of a method within `node`, with the method's name in lower case."""
    for call in find(node, "[(member_call_expression) (scoped_call_expression)] @it"):
        yield source(call.child_by_field_name("name")).lower(), call
