"""A new table's settings, as the form holds them and as the game's conditions judge them."""

from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from turnery.config import LANGUAGE, SPEED, ConfigError, Resolved, resolve_options
from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.tables import DEFAULT_SPEED, SPEEDS

_MOST_INVITED = 50


@dataclass(frozen=True)
class TableForm:
    """`chosen` keeps the choice of a hidden option, so that it comes back with the option."""

    players: int
    chosen: dict[int, int]
    private: bool
    closed: bool
    random_order: bool
    auto_start: bool
    invite: list[int]
    invite_name: str
    resolved: Resolved

    @classmethod
    def read(cls, module: GameModule, fields: MultiDict[str, str]) -> "TableForm":
        """The form with these fields filled in, and defaults in the others."""
        info = module.info
        defaults = {option.id: option.default for option in module.options} | {SPEED: DEFAULT_SPEED}
        if info.languages:
            defaults[LANGUAGE] = next(iter(info.languages))
        try:
            players = int(fields.get("players") or usual_player_count(module))
            chosen = {id_: int(fields.get(f"option-{id_}", v)) for id_, v in defaults.items()}
            resolved = resolve_options(module.options, players, chosen, info.languages)
        except (ValueError, ConfigError):
            resolved = None
        if resolved is None or players not in info.players or chosen[SPEED] not in SPEEDS:
            raise Refusal("bad_options", _("This game does not offer those settings."))
        return cls(
            players,
            chosen,
            private="private" in fields,
            closed="closed" in fields,
            random_order=fields.get("order") != "joining",
            auto_start="auto_start" in fields,
            invite=list(dict.fromkeys(fields.getlist("invite", type=int)))[:_MOST_INVITED],
            invite_name=fields.get("invite_name", "").strip(),
            resolved=resolved,
        )


def usual_player_count(module: GameModule) -> int:
    """The count to propose: it starts with the default options, has company and is advised."""
    info = module.info
    return min(
        info.players,
        key=lambda count: (
            not resolve_options(module.options, count, {}).can_start,
            count == 1,
            count not in info.suggest_player_number,
            count in info.not_recommend_player_number,
        ),
    )
