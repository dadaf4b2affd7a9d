"""Which variables a region of a template reads, found as it is compiled."""

from collections.abc import Iterable
from enum import Enum
from typing import TypeAlias

from jinja2 import nodes

_SEE_EVERYTHING = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Block, nodes.Extends)
_SCOPES = (nodes.For, nodes.CallBlock, nodes.With, nodes.FilterBlock)
_NEIGHBOURS = frozenset({"previtem", "nextitem"})


class Aspect(Enum):
    ITEMS = "any of its items"
    SIZE = "its length"
    TRUTH = "whether it is empty"


Parts: TypeAlias = "dict[str | int | Aspect, Shape]"
Shape: TypeAlias = "Parts | None"
"""The parts of a value that are read, each with the parts of it in turn. None is all of it."""
Reads = dict[str, Shape]
"""By variable."""


def is_self_contained(region: nodes.Node) -> bool:
    """Whether the values of the variables that it names are all that it can depend on."""
    for node in region.find_all(nodes.Node):
        if isinstance(node, _SEE_EVERYTHING):
            return False
        # Keys hold what a value contains, and this test asks which object it is.
        if isinstance(node, nodes.Test) and node.name == "sameas":
            return False
        if isinstance(node, nodes.Const) and node.value == "sameas":
            return False
    return True


def sets_variables(node: nodes.Node) -> bool:
    """Whether what follows it may see a variable that it sets."""
    if isinstance(node, nodes.Assign | nodes.AssignBlock | nodes.Macro):
        return True
    return not isinstance(node, _SCOPES) and any(map(sets_variables, node.iter_child_nodes()))


def names_bound(tree: nodes.Node) -> set[str]:
    """Each name that is given a value anywhere in it."""
    names: set[str] = set()
    for node in (tree, *tree.find_all(nodes.Node)):
        if isinstance(node, nodes.Macro) or (isinstance(node, nodes.Name) and node.ctx != "load"):
            names.add(node.name)
        elif isinstance(node, nodes.Import):
            names.add(node.target)
        elif isinstance(node, nodes.FromImport):
            names.update(each if isinstance(each, str) else each[1] for each in node.names)
    return names


def targets_of(loop: nodes.For) -> set[str]:
    names = [loop.target, *loop.target.find_all(nodes.Name)]
    return {"loop", *(name.name for name in names if isinstance(name, nodes.Name))}


class Reader:
    """It may name too much, such as a variable that a body sets first, but never too little."""

    def __init__(self, knows_player_name: bool) -> None:
        self._knows_player_name = knows_player_name

    def reads_of(self, body: Iterable[nodes.Node]) -> Reads:
        reads: Reads = {}
        for node in body:
            self._use(node, None, reads)
        return reads

    def reads_in_order(self, body: Iterable[nodes.Node]) -> Reads:
        """For a macro's statements: what it has set for certain no longer comes from outside."""
        reads: Reads = {}
        own: set[str] = set()
        for node in body:
            _add(reads, self.reads_of([node]), but=own)
            if isinstance(node, nodes.Assign):
                own |= names_bound(node.target)
        return reads

    def source_of(self, loop: nodes.For) -> Reads:
        """What a loop reads, but for what its body reads from outside."""
        reads, body = self.reads_of(loop.else_), self.reads_of(loop.body)
        test: Reads = {}
        if loop.test is not None:
            self._use_truth(loop.test, test)
        item: Shape = None
        of_loop = body.get("loop", {})
        sees_items = loop.recursive or of_loop is None or not _NEIGHBOURS.isdisjoint(of_loop)
        if isinstance(loop.target, nodes.Name) and not sees_items:
            item = union(body.get(loop.target.name, {}), test.get(loop.target.name, {}))
        self._use(loop.iter, {Aspect.ITEMS: item}, reads)
        _add(reads, test, but=targets_of(loop) - {"loop"})
        return reads

    def _use(self, node: nodes.Node, shape: Shape, reads: Reads) -> None:
        """Note what is read by taking these parts of an expression's value, or by a statement."""
        match node:
            case nodes.Name(ctx="load"):
                _add(reads, {node.name: shape})
            case nodes.NSRef():
                _add(reads, {node.name: None})
            case nodes.Getattr():
                self._use(node.node, {node.attr: shape}, reads)
            case nodes.Getitem(arg=nodes.Const(value=name)) if type(name) in (str, int):
                self._use(node.node, {name: shape}, reads)
            case nodes.Getitem() if not isinstance(node.arg, nodes.Slice):
                self._use(node.node, {Aspect.ITEMS: shape}, reads)
                self._use(node.arg, None, reads)
            case nodes.Compare(
                expr=nodes.Filter(name="length", node=nodes.Node() as measured),
                ops=[nodes.Operand(op="eq" | "ne" | "gt", expr=nodes.Const(value=0))],
            ):
                self._use(measured, {Aspect.TRUTH: None}, reads)
            case nodes.Not():
                self._use_truth(node.node, reads)
            case nodes.Filter(name="length", node=nodes.Node() as measured):
                self._use(measured, {Aspect.SIZE: None}, reads)
            case nodes.Call(
                node=nodes.Name(name="player_name"), args=[player], kwargs=[], dyn_args=None
            ) if self._knows_player_name:
                self._use(node.node, None, reads)
                self._use(player, {"seat": None}, reads)
            case nodes.If() | nodes.CondExpr():
                self._use_truth(node.test, reads)
                _add(reads, self.reads_of(node.iter_child_nodes(exclude=("test",))))
            case nodes.For():
                _add(reads, self.source_of(node))
                _add(reads, self.reads_of(node.body), but=targets_of(node))
            case nodes.Macro() | nodes.CallBlock():
                _add(reads, self.reads_of(node.iter_child_nodes(exclude=("body",))))
                _add(reads, self.reads_in_order(node.body), but={arg.name for arg in node.args})
            case _:
                _add(reads, self.reads_of(node.iter_child_nodes()))

    def _use_truth(self, node: nodes.Node, reads: Reads) -> None:
        if isinstance(node, nodes.And | nodes.Or | nodes.Not):
            for child in node.iter_child_nodes():
                self._use_truth(child, reads)
        else:
            self._use(node, {Aspect.TRUTH: None}, reads)


def _add(reads: Reads, more: Reads, but: Iterable[str] = ()) -> None:
    for name, shape in more.items():
        if name not in but:
            reads[name] = union(reads.get(name, {}), shape)


def union(one: Shape, other: Shape) -> Shape:
    if one is None or other is None:
        return None
    return one | {name: union(one.get(name, {}), part) for name, part in other.items()}
