"""Where a project declares its constants, functions and classes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from os.path import relpath
from pathlib import Path

from tree_sitter import Node

from turnery.importer.files import Place, files_under, is_own_file
from turnery.importer.php.syntax import (
    PhpFile,
    arguments,
    child_of_type,
    find,
    last_name,
    parts,
    source,
)

_FRAMEWORK = "bga\\gameframework\\"
_SET_ASIDE = re.compile(r"(^|/)(tests?|misc|stubs?|old\w*|backups?|_\w+)(/|\.php)", re.IGNORECASE)
_DECLARATIONS = """
    [(class_declaration) (trait_declaration) (interface_declaration) (enum_declaration)
     (function_definition) (const_declaration)] @it
    ((function_call_expression function: (_) @name) @it (#match? @name "^.?define$"))
"""


@dataclass(frozen=True)
class Declaration:
    """A function, a method, or the expression that gives a constant or property its value."""

    file: PhpFile
    node: Node
    owner: PhpClass | None = None

    @property
    def place(self) -> Place:
        return self.file.place(self.node.child_by_field_name("name") or self.node)

    @property
    def name(self) -> str:
        return source(self.node.child_by_field_name("name"))

    @property
    def parameters(self) -> list[Node]:
        return parts(self.node.child_by_field_name("parameters"))


class PhpClass:
    """A class, trait, interface or enum."""

    def __init__(self, codebase: Codebase, file: PhpFile, node: Node) -> None:
        self._codebase, self.file, self.node = codebase, file, node
        self.name = source(node.child_by_field_name("name"))
        self.full_name = f"{file.namespace}\\{self.name}".lstrip("\\")
        self.is_abstract = child_of_type(node, "abstract_modifier") is not None
        self._body = parts(node.child_by_field_name("body"))
        base = "".join(map(source, parts(child_of_type(node, "base_clause"))[:1]))
        self.base_name = file.full_name(base) if base else ""

    @property
    def place(self) -> Place:
        return self.file.place(self.node)

    @cached_property
    def base(self) -> PhpClass | None:
        found = self._codebase.find_class(self.base_name) if self.base_name else None
        return None if found is self else found

    @cached_property
    def lineage(self) -> list[PhpClass]:
        """Itself, and all that it takes members from, nearest first."""
        found = [self]
        for kind in found:
            found += [each for each in dict.fromkeys(kind._sources()) if each not in found]
        return found

    def _sources(self) -> Iterator[PhpClass]:
        lists = [each for each in self._body if each.type == "use_declaration"]
        lists += [each for each in parts(self.node) if each.type.endswith("_clause")]
        for name in (name for each in lists for name in parts(each)):
            if found := self._codebase.find_class(self.file.full_name(source(name))):
                yield found

    @cached_property
    def _own_members(self) -> dict[str, Declaration]:
        found: dict[str, Node | None] = {}
        for node in self._body:
            name = source(node.child_by_field_name("name"))
            if node.type == "method_declaration":
                found[f"{name.lower()}()"] = node
            elif node.type == "enum_case":
                found[name] = node
            for element in parts(node):
                if element.type in ("const_element", "property_element") and (
                    own := parts(element)
                ):
                    found[source(own[0])] = own[-1] if own[1:] else element
        return {name: Declaration(self.file, node, self) for name, node in found.items() if node}

    @cached_property
    def members(self) -> dict[str, Declaration]:
        """By `CONSTANT`, `$property` or `method()`, the last in lower case."""
        found: dict[str, Declaration] = {}
        for kind in self.lineage:
            found |= {name: each for name, each in kind._own_members.items() if name not in found}
        return found

    def method(self, name: str) -> Declaration | None:
        return self.members.get(f"{name.lower()}()")


class Codebase:
    """The PHP files under `top`. Those of the game, in `home`, come before the rest."""

    def __init__(self, home: Path, top: Path | None = None) -> None:
        self.home, self.top = home, top or home
        self._files: dict[Path, PhpFile] = {}

    def file(self, path: Path) -> PhpFile | None:
        """None unless it is a readable file of the project."""
        if not is_own_file(path, self.top):
            return None
        path = path.resolve()
        if path not in self._files:
            with suppress(OSError):
                name = Path(relpath(path, self.home.resolve())).as_posix()
                self._files[path] = PhpFile(path, name)
        return self._files.get(path)

    @staticmethod
    def remoteness(file: PhpFile) -> int:
        """0 for the game's own files; more for tests, old copies and neighbours."""
        return bool(_SET_ASIDE.search(file.name)) + 2 * file.name.startswith("..")

    @cached_property
    def files(self) -> list[PhpFile]:
        paths = (path for path in files_under(self.top) if path.suffix in (".php", ".inc"))
        # BGA's stubs for editors declare the framework's names with made-up content.
        own = (self.file(path) for path in paths if not path.name.startswith("_ide_helper"))
        return sorted(filter(None, own), key=self.remoteness)

    @cached_property
    def _index(self) -> dict[str, list[Declaration]]:
        index = defaultdict(list)
        for file in self.files:
            for node in find(file.root, _DECLARATIONS):
                for name, value in _declared(node):
                    index[name].append(Declaration(file, value))
        return dict(index)

    def constants(self, name: str) -> list[Declaration]:
        """The nearest declarations of a name, in whichever namespace."""
        found = self._index.get(name, [])
        nearest = min((self.remoteness(each.file) for each in found), default=0)
        return [each for each in found if self.remoteness(each.file) == nearest]

    def function(self, name: str) -> Declaration | None:
        return next(iter(self._index.get(f"{name.lower()}()", [])), None)

    @cached_property
    def classes(self) -> list[PhpClass]:
        found = (PhpClass(self, each.file, each.node) for each in self._index.get("class", []))
        return [each for each in found if not each.full_name.lower().startswith(_FRAMEWORK)]

    @cached_property
    def _classes_by_name(self) -> dict[str, PhpClass]:
        last_first = self.classes[::-1]
        by_last_name = {each.name.lower(): each for each in last_first}
        return by_last_name | {f"\\{each.full_name.lower()}": each for each in last_first}

    def find_class(self, full_name: str) -> PhpClass | None:
        """By its full name or else, as projects alias and autoload in many ways, its last."""
        name = full_name.lower()
        if name.startswith(_FRAMEWORK):
            return None
        return self._classes_by_name.get(f"\\{name}") or self._classes_by_name.get(last_name(name))


def _declared(node: Node) -> Iterator[tuple[str, Node]]:
    if node.type == "function_definition":
        yield f"{source(node.child_by_field_name('name')).lower()}()", node
    elif node.type == "function_call_expression":
        if len(given := arguments(node)) > 1:
            yield last_name(source(given[0]).strip("'\"")), given[1]
    elif node.type != "const_declaration":
        yield "class", node
    elif node.parent and not node.parent.type.endswith("declaration_list"):
        for element in filter(None, map(parts, parts(node))):
            yield source(element[0]), element[-1]
