"""What to call the people at a table, so that no two look the same."""

from collections import Counter
from collections.abc import Mapping

from turnery.engine.text import Text, _, format_message, to_message
from turnery.storage.name_looks import looks_of
from turnery.tables import Listing
from turnery.views.i18n.translations import translator


def seat_names(table: Listing, language: str) -> dict[int, str]:
    """By seat. A guest who looks like a member is marked; those who still clash are numbered."""
    names = {
        seat.number: seat.name
        or say(_("Bot {n}", n=seat.number) if seat.is_bot else _("Former player"), language)
        for seat in table.seats
    }
    guests = {seat.number for seat in table.seats if seat.is_guest and seat.name}
    for number in [n for n in _clashing(names) if n in guests and _alike(names, n) - guests]:
        names[number] = say(_("{name} (guest)", name=names[number]), language)
    while clashing := _clashing(names):  # again, if someone is really called "Sam (2)"
        names |= {number: f"{names[number]} ({number})" for number in clashing}
    return names


def say(text: Text, language: str) -> str:
    return format_message(to_message(text), translate=translator(language))


def spectator_names(table: Listing, names: Mapping[int, str]) -> list[str]:
    """From names by user. One who looks like anyone else there bears their number."""
    seated = (seat.name for seat in table.seats)
    looks = Counter(look for name in (*seated, *names.values()) for look in looks_of(name))
    return [
        f"{name} #{user}" if any(looks[look] > 1 for look in looks_of(name)) else name
        for user, name in names.items()
    ]


def _clashing(names: Mapping[int, str]) -> list[int]:
    return [number for number in names if _alike(names, number)]


def _alike(names: Mapping[int, str], number: int) -> set[int]:
    own = looks_of(names[number])
    return {other for other, name in names.items() if other != number and own & looks_of(name)}
