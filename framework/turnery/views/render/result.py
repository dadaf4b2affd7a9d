"""The end screen: who won, the ranks and the statistics."""

from collections.abc import Mapping, Sequence
from typing import Any

from babel.numbers import format_decimal
from markupsafe import Markup

from turnery.config import Stat, common_stats
from turnery.engine.match import Match
from turnery.engine.results import is_draw
from turnery.engine.text import _
from turnery.views.i18n.translations import Translator
from turnery.views.render.messages import as_text
from turnery.views.render.page import render_fragment
from turnery.views.render.parts.scores import read_score_to_beat
from turnery.views.render.score_sheet import sheet_rows
from turnery.views.render.screen import Screen
from turnery.views.render.shown_scores import read_score, team_score
from turnery.views.render.teams import name_teams

Values = Mapping[int, Mapping[int, Any]]
"""Statistics by seat (0 for the table), then by id."""

_DURATIONS = ("duration", "thinking_time")


def render_result(
    screen: Screen,
    match: Match,
    result: Sequence[Mapping[str, Any]],
    statistics: Values,
    common: Values | None = None,
    *,
    limited: bool = False,
    note: str | None = None,
    departures: Mapping[int, str | None] | None = None,
) -> Markup:
    """`common` holds the site's own statistics, and `limited` adds those meant for developers."""
    viewer = screen.viewer
    info, reader = viewer.module.info, viewer.translator
    ranking = sorted(result, key=lambda entry: (entry["rank"], entry["seat"]))
    together = len(ranking) == 1 or match.rules.plays_together(match.setup.options)
    parts = screen.scene(match, []).parts
    teams = _ranked_teams(screen, match, ranking, parts[2::2])
    if teams:
        ranking = [entry for team in teams for entry in team["members"]]
    seats = [entry["seat"] for entry in ranking]
    rivals = teams or ranking
    scores = [entry["score"] for entry in rivals]
    tied = {score for score in scores if scores.count(score) > 1}

    table_rows, player_rows = [], []
    for config, values in [(viewer.module.stats, statistics), (common_stats(), common)]:
        if values is not None:
            timed = _DURATIONS if values is common else ()
            table_rows += _rows(config.table, [0], values, timed, limited, reader)
            player_rows += _rows(config.player, seats, values, timed, limited, reader)

    return render_fragment(
        "result.html",
        viewer.language,
        viewer=viewer,
        ranking=ranking,
        teams=teams,
        winners=[entry for entry in rivals if entry["won"]],
        together=together,
        ranked=not together and not info.losers_not_ranked,
        is_draw=is_draw(result, together),
        left={seat: (departures or {}).get(seat) for seat in match.forfeited},
        target=read_score_to_beat(parts[1]),
        scores=[Markup(score) for score in parts[2::2]],
        sheet=sheet_rows(parts[1], ranking, parts[2::2], reader),
        tie_breakers={
            index: " · ".join(map(str, info.split_tie_breaker(entry["score_aux"])))
            for index, entry in enumerate(rivals)
            if entry["score"] in tied and info.tie_breaker_description and not together
        },
        tie_breaker_text=_in_words(info.tie_breaker_description, reader),
        table_rows=table_rows,
        player_rows=player_rows,
        note=note,
    )


def _ranked_teams(
    screen: Screen, match: Match, ranking: Sequence[Mapping[str, Any]], scores: Sequence[str]
) -> list[Mapping[str, Any]]:
    """Each team as one entry, best first. Its rank is that of those who stayed."""
    viewer, teams = screen.viewer, list[Mapping[str, Any]]()
    for team in name_teams(match.teams, viewer.translator, viewer.names):
        members = [entry for entry in ranking if entry["seat"] in team.seats]
        teams.append(
            {
                "name": team.name,
                "is_numbered": team.name
                == as_text(_("Team {n}", n=team.number), viewer.translator),
                "is_own": viewer.seat in team.seats,
                "members": members,
                "rank": members[0]["rank"],
                "won": members[0]["won"],
                "score": sum(entry["score"] for entry in members),
                "shown": team_score(read_score(scores[e["seat"] - 1], e["score"]) for e in members),
                "score_aux": sum(entry["score_aux"] for entry in members),
            }
        )
    teams.sort(key=lambda team: team["rank"])
    # Leavers rank below everyone, which would leave a gap above a team of them.
    return [{**team, "rank": min(team["rank"], place)} for place, team in enumerate(teams, 1)]


def _in_words(text: str, reader: Translator) -> str:
    return reader.gettext(text) if text else ""


def _rows(
    stats: Sequence[Stat],
    seats: list[int],
    values: Values,
    timed: Sequence[str],
    limited: bool,
    reader: Translator,
) -> list[dict[str, Any]]:
    return [
        {
            "name": _in_words(stat.name, reader),
            "limited": stat.limited,
            "cells": [
                _shown(stat, values.get(seat, {}).get(stat.id), stat.key in timed, reader)
                for seat in seats
            ],
        }
        for stat in stats
        if limited or not stat.limited
    ]


def _shown(stat: Stat, value: float | None, is_duration: bool, reader: Translator) -> str:
    if value is None:
        return "-"
    if value == int(value) and int(value) in stat.labels:
        return _in_words(stat.labels[int(value)], reader)
    if stat.type == "bool":
        return _("Yes") if value else _("No")
    if is_duration:
        minutes, seconds = divmod(round(value), 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return format_decimal(value, "#,##0.##", locale=reader.language)
