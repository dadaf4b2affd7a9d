"""Finds, as a template is compiled, which of its drawings depend only on values that can be named.

Those macros, and those bodies of grid, hand and pile, are handed to `reuse.Drawings` along with
these values. Anything that cannot be shown to be such is simply drawn every time.
"""

from collections.abc import Collection

from jinja2 import Environment, meta, nodes

REUSE = "_reuse"
"""The global that wraps a macro."""

_HELPERS = ("grid", "hand", "pile")
_CHANGE_EVERY_MOVE = frozenset({"view", "moves"})
_MUTATORS = frozenset(
    {
        "append",
        "clear",
        "extend",
        "insert",
        "pop",
        "remove",
        "reverse",
        "setdefault",
        "sort",
        "update",
    }
)
_REACH_FURTHER = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Block, nodes.Extends)


def prepare_for_reuse(tree: nodes.Template, environment: Environment, file: str | None) -> None:
    constants = _constants(tree, environment)
    if not constants.issuperset(_HELPERS):
        return
    top_level = [node for node in tree.body if isinstance(node, nodes.Macro)]
    bindings = _bindings(tree)
    macros = [macro for macro in top_level if bindings.count(macro.name) == 1]
    readable = constants if "prefs" in bindings else constants | {"prefs"}
    pure = _pure_macros(macros, readable, environment)

    for number, block in enumerate(tree.find_all(nodes.CallBlock)):
        if getattr(block.call.node, "name", None) not in _HELPERS:
            continue
        names = _free_names(block, environment)
        if names is not None and names.isdisjoint(_CHANGE_EVERY_MOVE):
            if not names.isdisjoint(pure):
                names.add("prefs")
            reads = _reads(f"{file}#{number}", names - constants - pure)
            block.call.kwargs.append(nodes.Keyword("reads", reads).set_lineno(block.lineno))  # type: ignore[arg-type]
    for macro in macros:
        if macro.name in pure:
            tree.body.insert(_index_of(macro, tree.body) + 1, _wrapping(macro, file))
    tree.set_environment(environment)


def _index_of(node: nodes.Node, body: list[nodes.Node]) -> int:
    return next(index for index, other in enumerate(body) if other is node)


def _reads(identity: str, names: Collection[str]) -> nodes.Tuple:
    values = [nodes.Name(name, "load") for name in sorted(names)]
    return nodes.Tuple([nodes.Const(identity), *values], "load")


def _wrapping(macro: nodes.Macro, file: str | None) -> nodes.Node:
    """`{% set name = _reuse(name, reads, fields) %}`."""
    fields = tuple(_fields_read(macro, parameter.name) for parameter in macro.args)
    arguments = [
        nodes.Name(macro.name, "load"),
        _reads(f"{file}#{macro.name}", ["prefs"]),
        nodes.Const(fields),
    ]
    call = nodes.Call(nodes.Name(REUSE, "load"), arguments, [], None, None)
    return nodes.Assign(nodes.Name(macro.name, "store"), call).set_lineno(macro.lineno)


def _fields_read(macro: nodes.Macro, parameter: str) -> tuple[str, ...] | None:
    """Each `parameter.field` in a macro, or None if it uses the parameter in any other way."""
    uses = [node for node in macro.find_all(nodes.Name) if node.name == parameter]
    fields = [
        node.attr
        for node in macro.find_all(nodes.Getattr)
        if isinstance(node.node, nodes.Name) and node.node.name == parameter
    ]
    return tuple(sorted(set(fields))) if len(uses) == len(fields) + 1 else None


def _bindings(tree: nodes.Template) -> list[str]:
    """Each name, once for every place that gives it a value."""
    names = [node.name for node in tree.find_all(nodes.Name) if node.ctx != "load"]
    names += [macro.name for macro in tree.find_all(nodes.Macro)]
    for node in tree.find_all((nodes.Import, nodes.FromImport)):
        names += _imported(node)
    return names


def _imported(node: nodes.Node) -> list[str]:
    if isinstance(node, nodes.Import):
        return [node.target]
    assert isinstance(node, nodes.FromImport)
    return [each if isinstance(each, str) else each[1] for each in node.names]


def _constants(tree: nodes.Template, environment: Environment) -> set[str]:
    """The names that mean the same everywhere and for everyone: globals, and plain imports."""
    bindings = _bindings(tree)
    imported = {
        name
        for node in tree.body
        if isinstance(node, nodes.Import | nodes.FromImport)
        if isinstance(node.template, nodes.Const) and not node.with_context
        for name in _imported(node)
        if bindings.count(name) == 1
    }
    return environment.globals.keys() - set(bindings) | imported


def _pure_macros(
    macros: list[nodes.Macro], readable: Collection[str], environment: Environment
) -> set[str]:
    """The macros that read only their arguments, the readable names and each other."""
    reads = {macro.name: _free_names(macro, environment) for macro in macros}
    pure = {name: names.difference(readable) for name, names in reads.items() if names is not None}
    while impure := [name for name, names in pure.items() if not names <= pure.keys()]:
        for name in impure:
            del pure[name]
    return set(pure)


def _free_names(block: nodes.Macro | nodes.CallBlock, environment: Environment) -> set[str] | None:
    """What a body reads from outside itself, or None if that cannot be known."""
    used = {node.name for node in block.find_all(nodes.Name)}
    if "caller" in used or "self" in used or any(block.find_all(_REACH_FURTHER)):
        return None
    if any(node.attr in _MUTATORS for node in block.find_all(nodes.Getattr)):
        return None
    alone = nodes.Macro("-", block.args, block.defaults, block.body, lineno=block.lineno)
    tree = nodes.Template([alone], lineno=1)
    tree.set_environment(environment)
    # Jinja leaves globals out of this, although the template may have given them other values.
    return meta.find_undeclared_variables(tree) | (used & environment.globals.keys())
