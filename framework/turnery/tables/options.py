"""Checks the choices that a table is created and started with."""

import re
from collections.abc import Mapping

from turnery.config import SPEED, ConfigError, Resolved, resolve_options
from turnery.engine.errors import Refusal
from turnery.engine.text import Text, _
from turnery.modules import GameModule
from turnery.tables.speeds import HIGHEST_SPEED

_INTEGER = re.compile(r"-?[0-9]{1,9}")


def choose_options(module: GameModule, players: object, options: object) -> dict[int, int]:
    """The values in effect for a new table, settings included."""
    if not isinstance(options, Mapping):
        raise Refusal("malformed", _("The options must map each option's id to a value."))
    chosen = {_integer(key): _integer(value) for key, value in options.items()}
    if chosen.get(SPEED, 0) > HIGHEST_SPEED:
        raise Refusal("bad_options", _("There is no such speed."))
    resolved = _resolve(module, players, chosen)
    if not resolved.can_choose:
        raise Refusal("bad_options", _objection(resolved))
    return resolved.effective | resolved.settings


def options_at_start(module: GameModule, players: int, options: dict[int, int]) -> dict[int, int]:
    """Check again: some conditions wait for the start, and the game may have been updated."""
    resolved = _resolve(module, players, options)
    if not resolved.can_start:
        raise Refusal("bad_options", _objection(resolved))
    return resolved.effective | resolved.settings


def _integer(value: object) -> int:
    if isinstance(value, int | str) and _INTEGER.fullmatch(str(value)):
        return int(value)
    raise Refusal("bad_options", _("Option ids and values must be whole numbers."))


def _resolve(module: GameModule, players: object, chosen: dict[int, int]) -> Resolved:
    if type(players) is not int or players not in module.info.players:
        counts = ", ".join(map(str, module.info.players))
        raise Refusal(
            "bad_options", _("The number of players must be one of: {counts}.", counts=counts)
        )
    try:
        return resolve_options(module.options, players, chosen, module.info.languages)
    except ConfigError as error:
        problem = _("These options are not valid: {cause}.", cause=str(error))
        raise Refusal("bad_options", problem) from None


def _objection(resolved: Resolved) -> Text:
    """Why the table cannot start. The game's own words are translated by its catalogue."""
    if not resolved.settled:
        return _("These options do not settle: they keep hiding one another.")
    unmet = resolved.unmet[0]
    if unmet.condition.message:
        return _(unmet.condition.message)
    return _(
        "This table cannot start with {option} set to {value}.",
        option=_(unmet.option.name),
        value=_(unmet.value.name),
    )
