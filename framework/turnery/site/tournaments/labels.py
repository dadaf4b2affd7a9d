"""Short texts and figures that describe a tournament."""

from babel.numbers import format_decimal
from babel.units import format_unit

from turnery.site.accounts.identity import current_language, translate
from turnery.tournaments.terms import FORMATS

_MINUTES = {"day": 1440, "hour": 60, "minute": 1}


def format_name(name: str) -> str:
    return translate(FORMATS[name])


def points(value: float) -> str:
    return format_decimal(round(value, 2), "0.##", locale=current_language())


def duration(minutes: int) -> str:
    """In the largest unit that says it exactly."""
    unit = next(unit for unit, length in _MINUTES.items() if minutes % length == 0)
    return format_unit(minutes // _MINUTES[unit], f"duration-{unit}", locale=current_language())
