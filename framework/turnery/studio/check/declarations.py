"""Whether a game's code and its JSON files agree."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from turnery.config import TABLE_SETTINGS, Stat
from turnery.studio.check.findings import Finding
from turnery.studio.check.play import Play
from turnery.studio.check.source import Source

_CODE = (".py", ".html", ".js")


def _entry(source: Source, file: str, key: object) -> str:
    found = source.find_string(key, f"{file}.json", f"{file}.jsonc")
    return found or str(source.folder / f"{file}.json")


def config_warnings(source: Source) -> Iterator[Finding]:
    for warning in source.module.warnings:
        file, _, why = warning.partition(": ")
        is_php = file.endswith(".php")
        fix = (
            "Copy the result here, and remove this file."
            if is_php
            else "Correct or remove that entry."
        )
        yield Finding("mismatch", str(source.folder / file), why, fix)


def undeclared_statistics(source: Source) -> Iterator[Finding]:
    """Play finds these too, but only on the lines that it reaches."""
    stats = source.module.stats
    declared = {stat.key for stat in stats.table + stats.player}
    for where, name, call in source.calls():
        if method := re.search(r"\bstats\.(init|set|inc|get)$", name):
            for key in call.args[1:] if method[1] == "init" else call.args[:1]:
                if isinstance(key, ast.Constant) and key.value not in declared:
                    why = f"stats.json has no statistic {key.value!r}"
                    yield Finding("mismatch", where, why, "Declare it there, or correct the key.")


def undeclared_settings(source: Source) -> Iterator[Finding]:
    module = source.module
    declared = {
        "options": ("gameoptions.json", {*(each.id for each in module.options), *TABLE_SETTINGS}),
        "prefs": ("gamepreferences.json", {each.id for each in module.preferences}),
    }
    reading = re.compile(r"(?:(?:self|game|view)\.(options)|\b(prefs))(?:\[|\.get\()(\w+)[\]),]")
    for path, text in source.texts(*_CODE).items():
        for number, line in enumerate(text.splitlines(), 1):
            for options, prefs, key in reading.findall(line):
                file, known = declared[options or prefs]
                value = int(key) if key.isdecimal() else source.constants.get(key)
                if value is not None and value not in known:
                    why, fix = f"{file} has no entry {value}", "Declare it, or correct the number."
                    yield Finding("mismatch", f"{path}:{number}", why, fix)


def unread_settings(source: Source) -> Iterator[Finding]:
    module, constants = source.module, source.constants
    read = {
        constants.get(node.id)
        for nodes in source.python.values()
        for node in nodes
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    for option in module.options:
        is_coop = any(value.is_coop for value in option.values)
        if not (option.id in read or is_coop or source.find(rf"\b{option.id}\b", *_CODE)):
            why = f"nothing reads option {option.id} ({option.name}), so choosing it does nothing"
            fix = f"Read self.options[{option.id}], or remove the option."
            yield Finding("mismatch", _entry(source, "gameoptions", option.id), why, fix)
    for preference in module.preferences:
        classes = [name for value in preference.values for name in value.css_pref.split()]
        styled = any(source.find(re.escape(name), ".css", ".js") for name in classes)
        if not styled and not source.find(rf"\b{preference.id}\b", ".html", ".js"):
            why = f"nothing reads preference {preference.id} ({preference.name})"
            fix = f"Read prefs[{preference.id}], style its cssPref class, or remove it."
            yield Finding("mismatch", _entry(source, "gamepreferences", preference.id), why, fix)


def _final_values(source: Source, plays: list[Play]) -> Iterator[tuple[Stat, list[Any]]]:
    """Each statistic, with the `(play, value)` pairs that it ended as."""
    stats = source.module.stats
    for declared, seats in ((stats.table, slice(1)), (stats.player, slice(1, None))):
        ends = [(play, each) for play in plays for each in play.steps[-1].state["stats"][seats]]
        for stat in declared:
            key = str(stat.id)
            yield stat, [(play, values[key]) for play, values in ends if key in values]


def unset_statistics(source: Source, plays: list[Play]) -> Iterator[Finding]:
    for stat, values in _final_values(source, plays):
        if not values and not source.find_string(stat.key, ".py"):
            why, fix = f"nothing sets the statistic {stat.key!r}", "Set it, or remove it."
            yield Finding("mismatch", _entry(source, "stats", stat.key), why, fix)


def unlabelled_statistics(source: Source, plays: list[Play]) -> Iterator[Finding]:
    for stat, values in _final_values(source, plays):
        for play, value in values:
            if stat.labels and value not in stat.labels:
                why = f"the statistic {stat.key!r} ends as {value}, which has no label"
                where, fix = _entry(source, "stats", stat.key), "Add it to value_labels."
                yield Finding("mismatch", where, why, fix, play, len(play.steps))


def unexplained_tie_breaker(source: Source, plays: list[Play]) -> Iterator[Finding]:
    for play in plays:
        used = any(player["score_aux"] for player in play.steps[-1].state["players"])
        if used and not source.module.info.tie_breaker_description:
            yield Finding(
                "mismatch",
                source.find(r"\bscore_aux\b", ".py") or str(source.folder / "game.py"),
                "score_aux breaks ties, but the end screen cannot say how",
                "Add a tie_breaker_description to gameinfos.json.",
                play,
                len(play.steps),
            )
