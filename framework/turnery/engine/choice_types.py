"""The lazy choices as a type checker is shown them: each passes for the values that it stands for.

That lets `move()` be checked against its action's parameters.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

__all__ = ["FreeText", "OneOf", "Pick"]

T = TypeVar("T")

if TYPE_CHECKING:

    def OneOf(items: Iterable[T]) -> T: ...

    def Pick(
        items: Iterable[T], count: int, up_to: int | None = None, *, ordered: bool = False
    ) -> list[T]: ...

    def FreeText(max_length: int, examples: Iterable[str] = ...) -> str: ...

else:
    from turnery.engine.choices import FreeText, OneOf, Pick
