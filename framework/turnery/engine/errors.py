"""The ways in which a move fails."""

from turnery.engine.rules_error import RulesError as RulesError
from turnery.engine.rules_error import StuckError as StuckError
from turnery.engine.text import Message, _, format_message, to_message


class UserError(Exception):
    """Raised by an action to refuse the move. The player reads the text; nothing changes."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise RulesError(f'UserError takes a text, as in _("…"), not a {type(text).__name__}')
        to_message(text)  # an argument that cannot be shown is a fault of the action
        super().__init__(text)
        self.text = text


class Refusal(Exception):
    """A request that was turned down: a `code` for programs and a `message` for people."""

    def __init__(self, code: str, text: str | Message) -> None:
        self.code = code
        self.message = to_message(text) if isinstance(text, str) else text
        super().__init__(code, self.message)

    def __str__(self) -> str:
        return format_message(self.message)


class GameFault(Exception):
    """A game's code failed and the table is as it was. `__cause__` is the original error."""


def no_seat() -> Refusal:
    return Refusal("spectator", _("You have no seat at this table."))


def seat_left() -> Refusal:
    return Refusal("seat_left", _("You have left this game."))


def already_over() -> Refusal:
    return Refusal("finished", _("This game is over."))


def outdated() -> Refusal:
    return Refusal("stale", _("The table has changed since you chose that move"))
