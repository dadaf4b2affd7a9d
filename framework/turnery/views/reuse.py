"""Lets grid, hand and pile draw each piece once.

When a template is compiled, each of their call blocks is given the names that its body reads. A
drawing is then stored under everything that went into it, so it can be neither stale nor another
viewer's. A body whose inputs cannot all be named is simply drawn every time.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from jinja2 import Environment, Undefined, meta, nodes

HELPERS = ("grid", "hand", "pile")

_MOST_DRAWINGS = 20_000
_PLAIN = (str, int, float, type(None), list, tuple, dict, Undefined)
_CHANGE_EVERY_MOVE = frozenset({"view", "moves"})
_REACH_FURTHER = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Block, nodes.Extends)

Reads = tuple[Any, ...]
"""A call block's identity, followed by the values that its body reads."""


def declare_reads(tree: nodes.Template, environment: Environment, name: str | None) -> None:
    """Give a `reads` argument to each call block of the helpers whose drawings may be reused."""
    # A name that the template binds anywhere may mean something else than the helper or macro.
    bound = {node.name for node in tree.find_all(nodes.Name) if node.ctx != "load"}
    macros = [macro.name for macro in tree.find_all(nodes.Macro)]
    bound |= _imported_names(tree)
    if not bound.union(macros).isdisjoint(HELPERS):
        return
    constants = environment.globals.keys() - bound - set(macros)
    top_level = [node for node in tree.body if isinstance(node, nodes.Macro)]
    unique = [m for m in top_level if m.name not in bound and macros.count(m.name) == 1]
    always = _pure_macros(unique, constants | ({"prefs"} - bound), environment)

    for number, block in enumerate(tree.find_all(nodes.CallBlock)):
        if getattr(block.call.node, "name", None) not in HELPERS:
            continue
        names = _free_names(block, environment)
        if names is not None and names.isdisjoint(_CHANGE_EVERY_MOVE):
            values = [nodes.Name(each, "load") for each in sorted(names - constants - always)]
            if not names.isdisjoint(always):
                values.append(nodes.Name("prefs", "load"))
            reads = nodes.Tuple([nodes.Const(f"{name}#{number}"), *values], "load")
            keyword = nodes.Keyword("reads", reads).set_lineno(block.lineno)
            block.call.kwargs.append(keyword.set_environment(environment))  # type: ignore[arg-type]


def _imported_names(tree: nodes.Template) -> set[str]:
    names = {node.target for node in tree.find_all(nodes.Import)}
    for node in tree.find_all(nodes.FromImport):
        names.update(each if isinstance(each, str) else each[1] for each in node.names)
    return names


def _pure_macros(
    macros: list[nodes.Macro], constants: Collection[str], environment: Environment
) -> set[str]:
    """The macros that read only their arguments, constants and each other."""
    reads = {macro.name: _free_names(macro, environment) for macro in macros}
    pure = {name: names.difference(constants) for name, names in reads.items() if names is not None}
    while impure := [name for name, names in pure.items() if not names <= pure.keys()]:
        for name in impure:
            del pure[name]
    return set(pure)


def _free_names(block: nodes.Macro | nodes.CallBlock, environment: Environment) -> set[str] | None:
    """What a body reads from outside itself, or None if that cannot be known."""
    if any(block.find_all(_REACH_FURTHER)):
        return None
    used = {node.name for node in block.find_all(nodes.Name)}
    if "self" in used or any(node.name == "random" for node in block.find_all(nodes.Filter)):
        return None
    alone = nodes.Macro("body", block.args, block.defaults, block.body, lineno=block.lineno)
    tree = nodes.Template([alone], lineno=1)
    tree.set_environment(environment)
    # Jinja leaves globals out of this, although the template may have given them other values.
    return meta.find_undeclared_variables(tree) | (used & environment.globals.keys())


class Drawings:
    """The pieces drawn so far for one game in one language."""

    def __init__(self) -> None:
        self._stored: dict[str, dict[tuple[str, ...], str]] = {}
        self._count = 0

    def draw(
        self, reads: Reads | None, draw: Callable[..., str], *columns: Sequence[Any]
    ) -> list[str]:
        """`draw` for each row of the columns, which are its arguments."""
        if reads is None or not all(isinstance(value, _PLAIN) for value in reads):
            return list(map(draw, *columns))
        if self._count + len(self._stored) > _MOST_DRAWINGS:
            self._stored, self._count = {}, 0
        # Unlike equality, repr tells True from 1, and it takes lists and dicts.
        context = repr(reads)
        keys = list(zip(*[map(repr, column) for column in columns], strict=True))
        stored = self._stored.setdefault(context, {})
        try:
            return list(map(stored.__getitem__, keys))
        except KeyError:
            pass
        drawn = []
        for key, *row in zip(keys, *columns, strict=True):
            html = stored.get(key) or draw(*row)
            # An object that is shown by its address may not be the same one next time.
            if key not in stored and " at 0x" not in context + "".join(key):
                stored[key] = html
                self._count += 1
            drawn.append(html)
        return drawn
