"""Plays a table to its end in real pages."""

import random

from support.accessibility import assert_accessible
from support.table_page import TablePage


def open_pages(new_page, server, table):
    """A page for each player, the second on a phone, and one for a spectator."""
    pages = [
        TablePage.open(new_page(width=360 if seat == 1 else 1280), server, table, client)
        for seat, client in enumerate(table.players)
    ]
    return pages, TablePage.open(new_page(), server, table)


def click_to_the_end(table, pages, spectator):
    """Random moves by mouse, the first by keyboard. Gives the last picture."""
    chance, keyboard = random.Random(0), True
    while (seen := table.players[0].picture(table.id))["status"] == "playing":
        seat = seen["active"][0]
        moves = table.players[seat - 1].picture(table.id)["moves"]
        action = chance.choice(sorted({move["action"] for move in moves}))
        move = chance.choice([move for move in moves if move["action"] == action])
        pages[seat - 1].settle(seen["version"]).play(move, keyboard=keyboard)
        keyboard = False
    for page in (*pages, spectator):
        page.settle(seen["version"])
        page.page.locator(".t-result").wait_for()
        assert_accessible(page.page)
    return seen
