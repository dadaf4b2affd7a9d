"""How a table ended for one player, as their history says it."""

from dataclasses import dataclass

from turnery.engine.results import is_draw
from turnery.engine.text import Text, _
from turnery.modules import GameModule
from turnery.site.profiles import figures
from turnery.tables import Listing
from turnery.views.render.shown_scores import ShownScore, team_score


@dataclass(frozen=True)
class OwnResult:
    """`tone` is the badge's class. In a team game, `score` is the team's."""

    verdict: Text
    tone: str = ""
    score: str | None = None


def own_result(table: Listing, user: int, module: GameModule | None) -> OwnResult:
    seat = next(each for each in table.seats if each.user == user)
    gone = _("Out of time") if seat.departure == "late" else _("Left the game")
    if table.status != "finished" or not table.result:
        return OwnResult(_("Abandoned"))
    result, entry = table.result, table.result[seat.number - 1]
    sides = {each.get("team") or each["seat"] for each in result}
    winners = {each.get("team") or each["seat"] for each in result if each["won"]}
    together = bool(module and module.rules.plays_together(table.options))
    score = _score(table, seat.number)
    if entry["won"] and is_draw(result, together):
        return OwnResult(_("A draw"), "", score)
    if entry["won"]:
        return OwnResult(_("Shared win") if len(winners) > 1 else _("Won"), "good", score)
    if seat.forfeited:
        return OwnResult(gone, "bad", score)
    if len(sides) <= 2 or not winners or (module and module.info.losers_not_ranked):
        return OwnResult(_("Lost"), "", score)
    place = _("Place {rank} of {players}", rank=entry["rank"], players=len(sides))
    return OwnResult(place, "", score)


def _score(table: Listing, seat: int) -> str:
    stored = table.shown_scores or [[entry["score"]] for entry in table.result or ()]
    scores = [ShownScore(*each) for each in stored]
    if table.teams:
        return figures.number(team_score(scores[n - 1] for n in table.teams.with_seat(seat)))
    return scores[seat - 1].text or figures.number(scores[seat - 1].value)
