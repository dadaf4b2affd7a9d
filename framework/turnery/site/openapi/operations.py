"""How a route describes itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from turnery.site.openapi.schemas import Schema

View = TypeVar("View", bound=Callable[..., Any])


@dataclass(frozen=True)
class Operation:
    """`parameters` are those of the query, and any in the path that is more than a string."""

    summary: str
    answer: Schema
    body: Schema | None = None
    parameters: Mapping[str, Schema] = field(default_factory=dict)
    needs_login: bool = True


def described(
    summary: str,
    answer: Schema,
    body: Schema | None = None,
    *,
    needs_login: bool = True,
    **parameters: Schema,
) -> Callable[[View], View]:
    return described_each({"": Operation(summary, answer, body, parameters, needs_login)})


def described_each(operations: Mapping[str, Operation]) -> Callable[[View], View]:
    """For a route with an `any(...)` in its path: an operation for each of those words."""

    def attach(view: View) -> View:
        vars(view)["operations"] = operations
        return view

    return attach


def operations_of(view: Callable[..., Any]) -> Mapping[str, Operation]:
    return getattr(view, "operations", {})
