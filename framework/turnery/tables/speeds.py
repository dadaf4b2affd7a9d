"""The speeds at which a table can be played: the values of option 200."""

from dataclasses import dataclass

from turnery.config import SPEED, TABLE_SETTINGS
from turnery.engine.text import Text, _

MINUTE, HOUR, DAY = 60, 3600, 86_400


@dataclass(frozen=True, slots=True)
class Speed:
    """`allowance` is what a clock starts at and the most it can hold; None means no clock.

    A real-time clock is topped up by the game: `bonus` names the gameinfos key with the amount.
    A turn-based one is full again after each move.
    """

    value: int
    name: Text
    description: Text
    allowance: int | None = None
    bonus: str | None = None

    @property
    def real_time(self) -> bool:
        return self.bonus is not None

    @property
    def turn_based(self) -> bool:
        return self.allowance is not None and not self.real_time

    @property
    def open_for(self) -> int:
        """Seconds after which a table that has not started expires."""
        return 6 * HOUR if self.real_time else 7 * DAY

    @property
    def idle_for(self) -> int:
        """Seconds without a move after which a running table expires."""
        return 3 * DAY if self.real_time else 30 * DAY


SPEEDS = {
    speed.value: speed
    for speed in (
        Speed(0, _("Fast"), _("Real time, 3 minutes in hand"), 3 * MINUTE, "fast_additional_time"),
        Speed(
            1, _("Normal"), _("Real time, 5 minutes in hand"), 5 * MINUTE, "medium_additional_time"
        ),
        Speed(2, _("Slow"), _("Real time, 8 minutes in hand"), 8 * MINUTE, "slow_additional_time"),
        Speed(9, _("No clock"), _("Take all the time you need")),
        Speed(10, _("Daily"), _("Turn-based, one day for each move"), DAY),
        Speed(11, _("Leisurely"), _("Turn-based, three days for each move"), 3 * DAY),
    )
}
DEFAULT_SPEED = TABLE_SETTINGS[SPEED]
_DAILY = 10
HIGHEST_SPEED = 21  # published games' conditions name turn-based values up to this


def speed_of(options: dict[int, int]) -> Speed:
    """The speed that a table's options ask for. Any other turn-based value plays as daily."""
    return SPEEDS.get(options.get(SPEED, DEFAULT_SPEED)) or SPEEDS[_DAILY]


def speed_for(turn_based: bool | None) -> int:
    """The usual speed of that kind."""
    return _DAILY if turn_based else DEFAULT_SPEED
