"""The choices of the dialog "Quit this game", each with what it would do now."""

from typing import NamedTuple

from turnery.engine.text import Text, _
from turnery.tables import Table
from turnery.tables.endings import Ending, has_sole_survivor, if_leaving
from turnery.tables.rating import would_be_rated


class WayOut(NamedTuple):
    command: str
    label: Text
    sentences: list[Text]


def ways_out(table: Table, number: int | None) -> list[WayOut]:
    seat = next((each for each in table.people if each.number == number), None)
    if seat is None or table.status != "playing":
        return []
    if seat.number in table.eliminated:
        return [WayOut("leave", _("Leave"), [_("You are out, so leaving changes nothing.")])]
    resigning, leaving = (if_leaving(table, seat, resigning) for resigning in (True, False))
    if leaving is Ending.CLAIMED:
        return [WayOut("abandon", _("Claim the win"), [_("No opponent is left, so you win now.")])]
    ways = [_abandon(table)]
    if resigning not in (Ending.DESERTED, Ending.FAULT):
        ways.append(WayOut("resign", _("Resign"), _effects(table, resigning)))
    if leaving not in (Ending.DESERTED, Ending.FAULT):
        same = [_("At this table, the same as resigning.")] if leaving is resigning else None
        ways.append(WayOut("leave", _("Leave"), same or _effects(table, leaving)))
    return ways


def _abandon(table: Table) -> WayOut:
    if has_sole_survivor(table):
        text = _("No opponent is left. If your partners agree, your team wins now.")
        return WayOut("abandon", _("Claim the win"), [text])
    if len(table.people_in_play) == 1:
        return WayOut("abandon", _("Abandon"), [_("The game ends now, without a result.")])
    sentences = [_("If everyone agrees, the game ends without a result.")]
    if would_be_rated(table) and any(seat.forfeited for seat in table.seats):
        sentences.append(_("Those who have left it still lose."))
    return WayOut("abandon", _("Propose to abandon"), sentences)


def _effects(table: Table, ending: Ending) -> list[Text]:
    if ending is Ending.WALKOVER:
        return [_("The game ends now, and you lose.")]
    if ending is Ending.CONCEDED:
        return [_("The game ends now. You lose, and the bots rank by their scores.")]
    if ending is Ending.AGREED:
        text = _("The others have all proposed to abandon, so the game ends without a result.")
        return [text, *([_("It counts as a loss for you.")] if would_be_rated(table) else [])]
    if table.is_coop:
        return [_("A stand-in plays on with the others, and you do not share in a victory.")]
    sentences = [_("A stand-in plays your seat to the end, and you rank below all who stayed.")]
    return [*sentences, _("Your team plays on.")] if table.teams else sentences
