"""What X.view.php puts into the template's variables and blocks."""

from dataclasses import dataclass, field

from tree_sitter import Node

from turnery.importer.files import Place
from turnery.importer.php.expressions import Scope
from turnery.importer.php.reader import Reader
from turnery.importer.php.syntax import arguments, find, method_calls, parts, source
from turnery.importer.project import BgaProject


@dataclass(frozen=True)
class Variable:
    place: Place
    text: str | None
    """Set if it is always this one translated text."""


@dataclass
class ViewClass:
    variables: dict[str, Variable] = field(default_factory=dict)
    inserts: dict[str, Place] = field(default_factory=dict)
    """By block, where it is first inserted."""
    keys: dict[str, set[str]] = field(default_factory=dict)
    """By block, the variables that it is given."""


def read_view_class(project: BgaProject) -> ViewClass:
    view, path = ViewClass(), project.find("*.view.php")
    if not (file := path and project.codebase.file(path)):
        return view
    reader, scope = Reader(project.codebase), Scope(file)

    def text_of(node: Node) -> str | None:
        value = reader.value(node, scope)
        return value if isinstance(value, str) else None

    for assignment in find(file.root, "(assignment_expression left: (subscript_expression)) @it"):
        (holder, *key), value = parts(parts(assignment)[0]), parts(assignment)[-1]
        if source(holder) == "$this->tpl" and key and (name := text_of(key[0])):
            is_translated = source(value).startswith(
                ("self::_", "$this->_", "_(", "clienttranslate")
            )
            text = text_of(value) if is_translated and name not in view.variables else None
            view.variables[name] = Variable(file.place(assignment), text)
    for method, call in method_calls(file.root):
        if method == "insert_block" and (given := arguments(call)) and (name := text_of(given[0])):
            view.inserts.setdefault(name, file.place(call))
            keys = find(call, '(array_element_initializer . (_) @it . "=>")')
            view.keys.setdefault(name, set()).update(filter(None, map(text_of, keys)))
    return view
