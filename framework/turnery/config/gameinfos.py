"""gameinfos.json: a game's title, player counts, colours and timing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, cycle, islice

from turnery.config.node import Node

PALETTE = (
    "d1352b", "1f6fc5", "23853f", "c77800", "8447b8", "0b8489",
    "cf3d8a", "7a5236", "5f6b7a", "78801a", "27348b", "8c1d40",
)  # fmt: skip

_MOST_COLORS = 1000  # a mistyped player count must not fill the memory
_COLOR = re.compile(r"#?([0-9a-fA-F]{6}|[0-9a-fA-F]{3})")
_KEYS = {
    "game_name", "players", "suggest_player_number", "not_recommend_player_number",
    "player_colors", "estimated_duration", "fast_additional_time", "medium_additional_time",
    "slow_additional_time", "tie_breaker_description", "tie_breaker_split", "is_coop",
    "losers_not_ranked", "language_dependency", "disable_player_order_swap_on_rematch", "bots",
}  # fmt: skip
_KEYS_WITHOUT_EFFECT = {
    "publisher", "publisher_website", "publisher_bgg_id", "bgg_id", "designer", "artist", "year",
    "presentation", "tags", "complexity", "luck", "strategy", "diplomacy", "is_beta", "is_sandbox",
    "turnControl", "solo_mode_ranked", "coop_elo_mode", "favorite_colors_support",
    "game_interface_width", "db_undo_support", "exception_on_warning",
}  # fmt: skip


@dataclass(frozen=True)
class GameInfos:
    """Named as the file's keys, except `name` and `colors` (six hex digits, one per seat)."""

    name: str
    players: tuple[int, ...]
    colors: tuple[str, ...] = PALETTE
    suggest_player_number: tuple[int, ...] = ()
    not_recommend_player_number: tuple[int, ...] = ()
    estimated_duration: int | None = None
    fast_additional_time: int = 30
    medium_additional_time: int = 40
    slow_additional_time: int = 50
    tie_breaker_description: str = ""
    tie_breaker_split: tuple[int, ...] = ()
    is_coop: bool = False
    losers_not_ranked: bool = False
    language_dependency: bool = False
    languages: Mapping[int, str] = field(default_factory=dict)
    disable_player_order_swap_on_rematch: bool = False
    bots: bool = True

    def split_tie_breaker(self, score_aux: int) -> tuple[int, ...]:
        """The auxiliary score as shown: with `[100, 1]`, 307 is (3, 7) and -307 is (-3, -7)."""
        sign, rest = (-1 if score_aux < 0 else 1), abs(score_aux)
        parts = []
        for multiplier in self.tie_breaker_split:
            part, rest = divmod(rest, multiplier)
            parts.append(sign * part)
        return tuple(parts) or (score_aux,)


def read_gameinfos(root: Node) -> GameInfos:
    root.warn_of_keys_beyond(_KEYS | _KEYS_WITHOUT_EFFECT)
    name = root.required("game_name").name()
    players = tuple(sorted(set(_read_positive_integers(root.required("players")))))
    if not players:
        root["players"].expected("at least one player count")
    shares_language, languages = _read_languages(root["language_dependency"])
    return GameInfos(
        name=name,
        players=players,
        colors=_read_colors(root["player_colors"], players[-1]),
        suggest_player_number=_read_counts(root["suggest_player_number"], players),
        not_recommend_player_number=_read_counts(root["not_recommend_player_number"], players),
        estimated_duration=root.optional("estimated_duration", Node.integer, None),
        fast_additional_time=root.optional("fast_additional_time", Node.integer, 30),
        medium_additional_time=root.optional("medium_additional_time", Node.integer, 40),
        slow_additional_time=root.optional("slow_additional_time", Node.integer, 50),
        tie_breaker_description=root.optional("tie_breaker_description", Node.text, ""),
        tie_breaker_split=root.optional("tie_breaker_split", _read_positive_integers, ()),
        is_coop=root.optional("is_coop", Node.flag, False),
        losers_not_ranked=root.optional("losers_not_ranked", Node.flag, False),
        language_dependency=shares_language,
        languages=languages,
        disable_player_order_swap_on_rematch=root.optional(
            "disable_player_order_swap_on_rematch", Node.flag, False
        ),
        bots=root.optional("bots", Node.flag, True),
    )


def _read_positive_integers(node: Node) -> tuple[int, ...]:
    for item in node.items():
        if item.integer() < 1:
            item.expected("an integer of 1 or more")
    return tuple(item.integer() for item in node.items())


def _read_counts(node: Node, players: tuple[int, ...]) -> tuple[int, ...]:
    counts = [] if node.absent else [item.integer() for item in node.one_or_many()]
    for count in counts:
        if count not in players:
            node.warn(f"{count} is not in players; it is ignored")
    return tuple(count for count in counts if count in players)


def _read_colors(node: Node, seats: int) -> tuple[str, ...]:
    colors = [] if node.absent else [_read_color(item) for item in node.items()]
    if not node.absent and len(colors) < seats:
        node.warn(f"too few colours for {seats} players; the rest come from the palette")
    colors += [None] * (min(seats, _MOST_COLORS) - len(colors))
    unused = (color for color in PALETTE if color not in colors)
    spare = islice(chain(unused, cycle(PALETTE)), len(colors))
    return tuple(color or next(spare) for color in colors)


def _read_color(node: Node) -> str | None:
    match = _COLOR.fullmatch(node.text().strip())
    if not match:
        node.warn(f'expected a colour such as "ff0000", found {node.shown}; using the palette')
        return None
    digits = match[1].lower()
    return digits if len(digits) == 6 else "".join(digit * 2 for digit in digits)


def _read_languages(node: Node) -> tuple[bool, dict[int, str]]:
    if node.empty:
        return False, {}
    if isinstance(node.value, dict | list):
        return True, {key: child.text() for key, child in node.numbered().items()}
    return node.flag(), {}
