"""How long bots take to answer a reaction, which must not tell whether they could react."""

import threading
import time
from collections.abc import Callable
from typing import Any

from turnery.tables.background import spawn
from turnery.tables.table import Table

Moves = list[dict[str, Any]]


def asked_bots(table: Table) -> list[int]:
    """The bots that are asked to react."""
    bots = (seat for seat in table.active if table.seats[seat - 1].is_bot)
    return [seat for seat in bots if table.pass_after(seat) is not None]


def choose_together(
    moves: dict[int, Moves],
    choose: Callable[[int, Moves], Any],
    seconds: float,
    closed: threading.Event,
) -> dict[int, Any]:
    """Each seat's choice after exactly so long. One that is not made by then is left out."""
    ready_at = time.monotonic() + seconds
    choices: dict[int, Any] = {}

    def think(seat: int) -> None:
        choices[seat] = choose(seat, moves[seat])

    for seat in moves:
        if len(moves[seat]) > 1:
            spawn(think, seat)
    closed.wait(max(0, ready_at - time.monotonic()))
    return dict(choices)
