"""Jinja's code generator, made to mark regions. All other code is Jinja's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame, MacroRef
from jinja2.runtime import Macro

from turnery.views.render.constants import SCALARS
from turnery.views.render.reads import (
    Reader,
    Reads,
    is_self_contained,
    names_bound,
    sets_variables,
    targets_of,
)
from turnery.views.render.regions import Region, Reuse

VIEW_FILE = "view.html"
_SHADOWS = "-"
"""Stands for the globals among a region's variables. No variable can have this name."""
_FEWEST_CALLS = 2
_ASSIGNMENTS = (nodes.Assign, nodes.AssignBlock, nodes.Macro, nodes.Import, nodes.FromImport)

_sites = count()


class RegionCompiler(CodeGenerator):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._reuse: Reuse = self.environment.reuse  # type: ignore[attr-defined]
        self._in_region: list[bool] = []
        self._loops: dict[int, tuple[str, Reads]] = {}
        self._globals: set[str] = set()
        self._reader = Reader(knows_player_name=False)
        self._read_by_macros: set[str] = set()

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        reuse, bound = self._reuse, names_bound(node)
        self._globals = reuse.fixed_globals - bound
        reuse.has_shadows |= not reuse.fixed_globals.isdisjoint(bound)
        reuse.has_extends |= node.find(nodes.Extends) is not None
        is_alone = self.name == VIEW_FILE and not reuse.has_extends
        self._reader = Reader(knows_player_name=is_alone and "player_name" not in bound)
        # Keys hold neither whether the caller escapes, nor what another file has redefined.
        if node.find(nodes.EvalContextModifier) or (reuse.has_shadows and reuse.has_extends):
            reuse.is_on = False
        super().visit_Template(node, frame)

    def blockvisit(self, nodes: Iterable[nodes.Node], frame: Frame) -> None:
        if id(nodes) not in self._loops:
            super().blockvisit(nodes, frame)
            return
        loop, given = self._loops.pop(id(nodes))
        self.writeline(f"if {loop}.lacks({self._values(given, frame)}):")
        self.indent()
        self.buffer(frame)
        super().blockvisit(nodes, frame)
        self.writeline(f"{loop}.add({frame.buffer})")
        self.outdent()

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> None:
        if isinstance(node, nodes.If | nodes.Output) and self._is_worth_keeping(node, args[0]):
            self._section(node, args[0])
            return
        super().visit(node, *args, **kwargs)
        if isinstance(node, _ASSIGNMENTS) and args[0].toplevel:
            # A file that another extends may set what that one's macros read.
            is_parent = self._reuse.has_extends or self.name != VIEW_FILE
            if is_parent or not self._read_by_macros.isdisjoint(names_bound(node)):
                self.writeline("environment.reuse.changes += 1")

    def _is_worth_keeping(self, node: nodes.Node, frame: Frame) -> bool:
        """Whether to make a region of a stretch of text or an `if`, where a key costs less."""
        return (
            not (frame.require_output_check or frame.soft_frame or self._in_region)
            and len([*node.find_all(nodes.Call)]) >= _FEWEST_CALLS
            and is_self_contained(node)
            and not sets_variables(node)
        )

    def _section(self, node: nodes.Node, frame: Frame) -> None:
        outer = self._without_globals(self._reader.reads_of([node]))
        with self._unless_found(node, frame, self._region(outer), outer, {}):
            super().visit(node, frame)

    @contextmanager
    def _unless_found(
        self, node: nodes.Node, frame: Frame, region: str, outer: Reads, source: Reads
    ) -> Iterator[str]:
        """The code written meanwhile runs only for new inputs. Gives the name of the `Section`."""
        section, buffer = self.temporary_identifier(), frame.buffer
        values = self._values([*outer, *source], frame)
        self.writeline(f"{section} = {region}.find({values})", node)
        self.writeline(f"if type({section}) is environment.section:")
        self.indent()
        frame.buffer = f"{section}.parts"
        yield section
        frame.buffer = buffer
        self.writeline(f"{section} = {section}.finish()")
        self.outdent()
        self.simple_write(section, frame)

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        if node.recursive or frame.require_output_check or not is_self_contained(node):
            super().visit_For(node, frame)
            return
        outer, targets = self._reader.reads_of(node.body), targets_of(node)
        given = {name: outer.pop(name) for name in sorted(targets) if name in outer}
        source = self._reader.source_of(node)
        outer, source = self._without_globals(outer), self._without_globals(source)
        region = self._region(outer, given, source)
        with self._unless_found(node, frame, region, outer, source) as section:
            self._loops[id(node.body)] = section, given
            super().visit_For(node, frame)

    def macro_body(
        self, node: nodes.Macro | nodes.CallBlock, frame: Frame
    ) -> tuple[Frame, MacroRef]:
        self._in_region.append(is_self_contained(node))
        try:
            return super().macro_body(node, frame)
        finally:
            self._in_region.pop()

    def return_buffer_contents(self, frame: Frame, force_unescaped: bool = False) -> None:
        if force_unescaped and self._in_region[-1]:
            self.writeline(f"return {frame.buffer}")
        else:
            super().return_buffer_contents(frame, force_unescaped)

    def macro_def(self, macro_ref: MacroRef, frame: Frame) -> None:
        node, around = macro_ref.node, frame.parent
        if around is None or not is_self_contained(node):
            super().macro_def(macro_ref, frame)
            return
        outer = self._reader.reads_in_order([*node.defaults, *node.body])
        given = {arg.name: outer.pop(arg.name, None) for arg in node.args}
        outer = self._without_globals(outer)
        is_top_level = around.toplevel and isinstance(node, nodes.Macro)
        self._read_by_macros.update(outer if is_top_level else ())
        region = self._region(outer, given, is_top_level=is_top_level)
        specials = macro_ref.accesses_kwargs, macro_ref.accesses_varargs, macro_ref.accesses_caller
        name: Any = getattr(node, "name", None)
        parameters: Any = tuple(arg.name for arg in node.args)
        self._reuse.regions[-1].macro = Macro(self.environment, str, name, parameters, *specials)
        values = self._values(outer, around)
        self.write(
            f"environment.macro({region}, lambda: {values}, macro, context.eval_ctx.autoescape)"
        )

    def _region(self, *reads: Reads, is_top_level: bool = False) -> str:
        """Code that gives a new region."""
        reuse = self._reuse
        reuse.regions.append(Region(reuse, *reads, is_top_level=is_top_level))
        return f"environment.reuse.regions[{len(reuse.regions) - 1}]"

    def _without_globals(self, reads: Reads) -> Reads:
        """Helpers are the same for all, unless a file that includes this one hides them."""
        own = {name: fields for name, fields in reads.items() if name not in self._globals}
        return own if len(own) == len(reads) else own | {_SHADOWS: None}

    def _values(self, names: Iterable[str], frame: Frame) -> str:
        """Code for a tuple of the variables' values, found as the code inside `frame` would."""
        resolve = self.get_resolve_func()
        found = (
            "context.shadows"
            if name == _SHADOWS
            else frame.symbols.find_ref(name) or f"{resolve}({name!r})"
            for name in names
        )
        return f"({''.join(f'{each}, ' for each in found)})"

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """Spares a call such as `_("Pile")` the making of a key."""
        arguments = [*node.args, *(keyword.value for keyword in node.kwargs)]
        if (
            forward_caller
            or not (isinstance(node.node, nodes.Name) and node.node.name in self._globals)
            or node.dyn_args
            or node.dyn_kwargs
            or not all(isinstance(each, nodes.Const) for each in arguments)
            or not all(type(each.as_const()) in SCALARS for each in arguments)
        ):
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        site = next(_sites)
        self.write(f"(environment.literal_calls.get(({site}, id(called := ")
        self.visit(node.node, frame)
        self.write(f"))) or context.call_with_literals({site}, called")
        self.signature(node, frame)
        self.write("))")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        """Spares a view's fields the call of `environment.getattr`."""
        if not isinstance(node.node, nodes.Name | nodes.Getattr):
            super().visit_Getattr(node, frame)
            return
        self.write(f"(owner[{node.attr!r}] if type(owner := ")
        self.visit(node.node, frame)
        self.write(f") is dict and {node.attr!r} in owner")
        self.write(f" else environment.getattr(owner, {node.attr!r}))")

    # Where output is escaped, `{{ x }}` is at most one call, and keeps the parts of a drawing.

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _always_escapes(frame):
            self.write("(shown if type(shown := ")
        else:
            super()._output_child_pre(node, frame, finalize)

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _always_escapes(frame):
            self.write(") in environment.markup else environment.show(shown))")
        else:
            super()._output_child_post(node, frame, finalize)


def _always_escapes(frame: Frame) -> bool:
    return bool(frame.eval_ctx.autoescape) and not frame.eval_ctx.volatile
