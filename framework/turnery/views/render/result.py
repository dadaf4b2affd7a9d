"""The end screen: who won, the ranks and the statistics."""

from collections.abc import Mapping, Sequence
from typing import Any

from babel.numbers import format_decimal
from markupsafe import Markup

from turnery.config import Stat, common_stats
from turnery.engine.match import Match
from turnery.engine.text import _
from turnery.views.i18n.translations import Translator
from turnery.views.render.page import render_fragment
from turnery.views.render.screen import Screen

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
) -> Markup:
    """`common` holds the site's own statistics, and `limited` adds those meant for developers."""
    viewer = screen.viewer
    info, reader = viewer.module.info, viewer.translator
    ranking = sorted(result, key=lambda entry: (entry["rank"], entry["seat"]))
    seats = [entry["seat"] for entry in ranking]
    together = len(seats) == 1 or info.is_coop or _has_coop_option(screen, match)
    scores = [entry["score"] for entry in ranking]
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
        winners=[entry["seat"] for entry in ranking if entry["won"]],
        together=together,
        ranked=not together and not info.losers_not_ranked,
        left=match.left,
        scores=[Markup(score) for score in screen.scene(match, []).parts[2::2]],
        tie_breakers={
            entry["seat"]: " · ".join(map(str, info.split_tie_breaker(entry["score_aux"])))
            for entry in ranking
            if entry["score"] in tied and info.tie_breaker_description and not together
        },
        tie_breaker_text=_in_words(info.tie_breaker_description, reader),
        table_rows=table_rows,
        player_rows=player_rows,
        note=note,
    )


def _has_coop_option(screen: Screen, match: Match) -> bool:
    chosen = (
        each.find(match.setup.options.get(each.id, each.default))
        for each in screen.viewer.module.options
    )
    return any(value is not None and value.is_coop for value in chosen)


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
