"""What the log says when a player leaves a running game."""

from turnery.engine.text import _

DEPARTURES = {
    "left": (_("{player} leaves, and a stand-in plays on"), _("{player} leaves")),
    "resigned": (_("{player} resigns, and a stand-in plays on"), _("{player} resigns")),
    "late": (
        _("{player} ran out of time, and a stand-in plays on"),
        _("{player} ran out of time"),
    ),
    "removed": (
        _("{player} is no longer on this site, and a stand-in plays on"),
        _("{player} is no longer on this site"),
    ),
}
"""By reason: the line if a stand-in takes over, and the line if none is needed."""
