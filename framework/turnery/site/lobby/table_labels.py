"""Short texts that describe a game or a table in the lobby."""

from babel import Locale, UnknownLocaleError

from turnery.config import LANGUAGE, ConfigError, Option, OptionValue, resolve_options
from turnery.modules import GameModule
from turnery.site.accounts.identity import current_language
from turnery.site.web.templating import game_text
from turnery.tables import Listing


def player_counts(module: GameModule) -> str:
    """Such as "2", "2–4" or "2, 4"."""
    counts = module.info.players
    if len(counts) > 1 and counts[-1] - counts[0] == len(counts) - 1:
        return f"{counts[0]}–{counts[-1]}"
    return ", ".join(map(str, counts))


def option_labels(module: GameModule, table: Listing) -> list[str]:
    """The `tmdisplay` of each value in effect, and the table's language if it has one."""
    values = (
        option.find(table.options.get(option.id, option.default)) for option in module.options
    )
    labels = [game_text(module, value.tmdisplay) for value in values if value and value.tmdisplay]
    if code := module.info.languages.get(table.options.get(LANGUAGE, 1)):
        labels.append(language_name(code))
    return labels


def language_name(code: str) -> str:
    try:
        return Locale.parse(code.replace("-", "_")).get_display_name(current_language()) or code
    except (ValueError, UnknownLocaleError):
        return code


def shown_options(
    module: GameModule, players: int, options: dict[int, int]
) -> list[tuple[Option, OptionValue]]:
    """Each option that applies, with its value."""
    try:
        resolved = resolve_options(module.options, players, options)
    except ConfigError:  # the game's options have changed since the table was made
        return []
    return [
        (option, value)
        for option in module.options
        if option.id in resolved.visible and (value := option.find(resolved.effective[option.id]))
    ]
