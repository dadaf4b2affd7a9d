"""Running tables: the lobby, moves, clocks, bots and chat. `TableService` is the way in."""

from turnery.storage.chat import ChatLine
from turnery.storage.failures import Failure
from turnery.storage.tables import Seat
from turnery.tables.outcome import Outcome
from turnery.tables.service import TableService
from turnery.tables.speeds import DEFAULT_SPEED, SPEEDS, Speed
from turnery.tables.table import Listing, Table
from turnery.tables.watchdog import watchdog

__all__ = [
    "DEFAULT_SPEED",
    "SPEEDS",
    "ChatLine",
    "Failure",
    "Listing",
    "Outcome",
    "Seat",
    "Speed",
    "Table",
    "TableService",
    "watchdog",
]
