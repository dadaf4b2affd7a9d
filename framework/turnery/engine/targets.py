"""What the rules return to say where the game goes next."""

from collections.abc import Sequence
from typing import TypeAlias


class Target:
    """A state, or `Done`."""


class Done(Target):
    """Return it to go on with what was waiting on the stack."""


Next: TypeAlias = type[Target] | Target | Sequence["Next"] | None
"""A state's class, a state with its fields, a list of these to go through in order, or `Done`."""
