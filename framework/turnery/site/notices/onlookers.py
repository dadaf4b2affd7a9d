"""Asks every worker whether some users have a table in front of them."""

import threading
from collections.abc import Collection
from typing import Any

from turnery.tables.bus import Bus

QUESTION, ANSWER = "onlookers/question", "onlookers/answer"  # each with `pairs` of user and table
_ANSWER_SECONDS = 2.0


def find_onlookers(bus: Bus, pairs: Collection[tuple[int, str]]) -> set[tuple[int, str]]:
    """Those of the pairs whose user watches that table, and not in a hidden tab."""
    found: set[tuple[int, str]] = set()
    if not pairs:
        return found

    all_found = threading.Event()

    def hear(message: dict[str, Any]) -> None:
        found.update((user, table) for user, table in message["pairs"])
        if found.issuperset(pairs):
            all_found.set()

    unsubscribe = bus.subscribe(ANSWER, hear)
    try:
        bus.publish(QUESTION, {"pairs": list(pairs)})
        if bus.shared:
            all_found.wait(_ANSWER_SECONDS)
    finally:
        unsubscribe()
    return found
