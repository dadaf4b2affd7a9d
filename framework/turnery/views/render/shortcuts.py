"""Jinja with short cuts for what a board does hundreds of times in each drawing."""

from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro
from markupsafe import Markup, escape

_FUNCTIONS = (FunctionType, MethodType)
_LONGEST_REMEMBERED = 100

_escape_remembered = lru_cache(maxsize=4096)(escape)


class QuickContext(Context):
    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Spares macros and helpers Jinja's search for the kind of context that they want."""
        kind = type(function)
        if kind is Macro:
            args = (self.eval_ctx, *args)
        elif kind not in _FUNCTIONS or function.__dict__:
            return super().call(function, *args, **kwargs)
        if kwargs:
            kwargs.pop("_loop_vars", None)
            kwargs.pop("_block_vars", None)
        return function(*args, **kwargs)


class _QuickCompiler(CodeGenerator):
    """Where output is escaped, `{{ x }}` becomes one call of `QuickEnvironment.show`."""

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _always_escapes(frame):
            self.write("environment.show(")
        else:
            super()._output_child_pre(node, frame, finalize)

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _always_escapes(frame):
            self.write(")")
        else:
            super()._output_child_post(node, frame, finalize)


def _always_escapes(frame: Frame) -> bool:
    return bool(frame.eval_ctx.autoescape) and not frame.eval_ctx.volatile


class QuickEnvironment(Environment):
    """Its `finalize` must leave markup, whole numbers and plain strings as they are."""

    code_generator_class = _QuickCompiler
    context_class = QuickContext

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def show(self, value: Any) -> str:
        """The value as HTML."""
        if type(value) is Markup:
            return value
        if type(value) is int:
            return str(value)
        if type(value) is str and len(value) < _LONGEST_REMEMBERED:
            return _escape_remembered(value)
        return escape(self.finalize(value) if self.finalize else value)
