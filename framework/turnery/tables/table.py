"""A table at one moment. These snapshots never change and hold only what is committed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from turnery.engine.errors import GameFault
from turnery.engine.match import Match, Setup
from turnery.engine.text import Text, _
from turnery.modules import GameModule
from turnery.storage.invitations import Invitation
from turnery.storage.moves import Tail
from turnery.storage.tables import Seat, Summary, TableRow
from turnery.tables.clocks import Clocks
from turnery.tables.speeds import Speed, speed_of
from turnery.tables.watchdog import watchdog

T = TypeVar("T")

_END_MESSAGES = {
    "resigned": _("The game ended early, because only one player remained."),
    "conceded": _("The game ended early, because the last person in it resigned."),
    "agreed": _("The players agreed to abandon the game."),
    "deserted": _("All the players have left."),
    "admin": _("An administrator ended this table."),
    "expired": _("This table expired, because nothing happened for too long."),
    "fault": _("The game could not go on, because of a fault in its code."),
    "overtime": _("The tournament's round ran out of time, so the faster player is ahead."),
    "settled": _("The tournament's organiser settled this table."),
    "closed": _("This table was closed before it started."),
}


@dataclass(frozen=True, kw_only=True)
class Listing(TableRow):
    """A table as lists show it: who sits there and whose turn it is, without the game."""

    version: int = 0
    turn: Clocks

    @classmethod
    def from_summary(cls, summary: Summary, **more: Any) -> Self:
        fields = summary.fields
        if summary.turn:
            turn = Clocks.from_json(summary.uptime, summary.turn)
        else:
            turn = Clocks.before_start(fields["players"], speed_of(fields["options"]))
        return cls(**fields, version=summary.version, turn=turn, **more)

    @property
    def active(self) -> tuple[int, ...]:
        return self.turn.active

    @property
    def speed(self) -> Speed:
        return speed_of(self.options)

    @property
    def is_full(self) -> bool:
        return len(self.seats) == self.players

    @property
    def kept(self) -> dict[int, Invitation]:
        """The unanswered invitations, by the seat that each keeps."""
        return {each.seat: each for each in self.invitations if each.seat}

    @property
    def free(self) -> int:
        """How many seats are neither taken nor kept."""
        return self.players - len(self.seats) - len(self.kept)

    @property
    def named_users(self) -> set[int | None]:
        """Whoever sits here, is invited or has declined."""
        return {seat.user for seat in self.seats} | {each.user for each in self.invitations}

    @property
    def people(self) -> list[Seat]:
        """The seats of humans who have not left."""
        return [seat for seat in self.seats if not (seat.is_bot or seat.left)]

    @property
    def end_message(self) -> Text | None:
        """Why the table ended, if not by the game's own rules."""
        if self.teams and self.end_reason == "resigned":
            return _("The game ended early, because only one team remained.")
        return _END_MESSAGES.get(self.end_reason or "")

    def seat_of(self, user: int | None) -> int | None:
        if user is not None:
            for seat in self.seats:
                if seat.user == user:
                    return seat.number
        return None

    def invitation_of(self, user: int | None) -> Invitation | None:
        return next((each for each in self.kept.values() if each.user == user), None)

    def is_turn_of(self, user: int | None) -> bool:
        return any(seat.user == user and seat.number in self.active for seat in self.people)

    def may_view(self, user: int | None) -> bool:
        """Whoever has the link, until a private or unwatchable table starts; then its players."""
        if self.started_at is None or (self.spectators and not self.private):
            return True
        return self.seat_of(user) is not None

    def channels(self, user: int | None) -> dict[str, str]:
        """The chat channels that the user reads and writes, by what they call each. Usual first."""
        seat = self.seat_of(user)
        if seat is None:
            return {"spectators": "spectators"}
        if self.teams and self.teams.has_chat:
            return {"players": "players", "team": f"team-{self.teams.number_of(seat)}"}
        return {"players": "players"}


@dataclass(frozen=True, kw_only=True)
class Table(Listing):
    """A table with its game. `match` is for reading: only the table service makes moves."""

    module: GameModule | None = field(repr=False)
    setup: Setup | None = field(default=None, repr=False)
    match: Match | None = field(default=None, repr=False)
    tail: Tail | None = field(default=None, repr=False, compare=False)

    def but(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, which is too slow to run for every move."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **changes)
        return twin

    @property
    def broken(self) -> bool:
        """The table has started, but the installed code cannot load its game."""
        return self.version > 0 and self.match is None

    @property
    def eliminated(self) -> tuple[int, ...]:
        return self.match.eliminated if self.match else ()

    @property
    def people_in_play(self) -> list[Seat]:
        """Those of `people` who have not been eliminated."""
        return [seat for seat in self.people if seat.number not in self.eliminated]

    @property
    def is_coop(self) -> bool:
        """Whether the players win or lose together, by the game's nature or by an option."""
        return self.module is not None and self.module.rules.plays_together(self.options)

    def view(self, seat: int | None) -> dict[str, Any] | None:
        """What the seat may see. Raises GameFault if the game's code fails."""
        return self._ask(self.match.view, seat) if self.match else None

    def moves(self, seat: int | None) -> list[dict[str, Any]]:
        """The seat's legal moves. Raises GameFault if the game's code fails."""
        return self._ask(self.match.moves, seat) if self.match and seat in self.active else []

    def prompt(self, seat: int | None) -> str | None:
        return self.match.prompt(seat) if self.match and seat in self.active else None

    def can_undo(self, seat: int | None) -> bool:
        return self.match is not None and self.status == "playing" and self.match.can_undo(seat)

    def can_restart(self, seat: int | None) -> bool:
        return self.match is not None and self.status == "playing" and self.match.can_restart(seat)

    def pass_after(self, seat: int | None) -> int | None:
        """If the seat is asked to react, the seconds that its answer should take."""
        if self.match is None or not self.match.rules.reactions or seat not in self.active:
            return None
        return self.match.actions(seat).get("pass", {}).get("after")

    def _ask(self, question: Callable[[int | None], T], seat: int | None) -> T:
        with watchdog((self.id, question.__name__)):
            try:
                return question(seat)
            except Exception as error:
                raise GameFault(f"{question.__name__}: {type(error).__name__}: {error}") from error
