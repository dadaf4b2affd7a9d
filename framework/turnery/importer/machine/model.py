"""A state machine, whichever way its PHP declared it."""

from dataclasses import dataclass, field
from typing import Any

from turnery.importer.files import Place
from turnery.importer.php.codebase import Declaration, PhpClass

ACTIVE, MULTIPLE, PRIVATE, AUTOMATIC = "activeplayer", "multipleactiveplayer", "private", "game"
END = "end"


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str | None
    """In Python, if the PHP tells it."""


@dataclass
class Step:
    """A PHP method that is left to port."""

    name: str
    method: Declaration | None
    parameters: list[Parameter] = field(default_factory=list)
    exits: list[str] = field(default_factory=list)
    """The keys of its state's `transitions` that it is seen to take."""


@dataclass(eq=False)
class State:
    id: Any
    name: str
    kind: str
    place: Place
    descriptions: dict[str, str] = field(default_factory=dict)
    """By BGA's key: `description`, `descriptionmyturn`, and a game's own variants of them."""
    entering: Step | None = None
    arguments: Step | None = None
    zombie: Step | None = None
    actions: list[Step] = field(default_factory=list)
    transitions: dict[str, "State"] = field(default_factory=dict)
    has_named_transitions: bool = False
    """If not, its methods name the next state itself."""
    initial_private: "State | None" = None
    php_class: PhpClass | None = None


@dataclass
class Machine:
    states: list[State]
    """Without BGA's own first and last."""
    first: list[State]
    """Where the set-up may lead."""
    end: State
