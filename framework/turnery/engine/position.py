"""A game's live objects, and their stored form."""

import copy
from collections import Counter
from collections.abc import Callable
from types import MappingProxyType
from typing import Any

from turnery.engine.codec import Loading, Saving
from turnery.engine.codec.sharing import find_links, restore_links
from turnery.engine.errors import RulesError
from turnery.engine.fields import layout_of
from turnery.engine.flow import Flow
from turnery.engine.notify import Notifier
from turnery.engine.setup import Rules, Setup
from turnery.engine.states import SharedDecision
from turnery.engine.stats import Stats

Saved = dict[str, Any]


class Position:
    """The game, its players and its state machine, made blank or from a stored state."""

    def __init__(self, rules: Rules, setup: Setup, saved: Saved | None = None) -> None:
        players = [rules.player(seat) for seat in range(1, setup.players + 1)]
        random, stats = rules.random(setup.seed), Stats(rules.stat_keys, setup.stat_keys)
        options = MappingProxyType(setup.options)
        self.game = rules.game(players, options, random, stats, Notifier(self._frame))
        self.turn = self.game._turn
        self.flow = Flow(self.game)
        self._players = self.game.players
        self._saving = Saving(rules.game, random)
        self._loading = Loading(self._players, rules.game, is_stored=True)
        self._game_layout = layout_of(rules.game)
        self._player_layout = layout_of(rules.player)
        if saved is None:
            self._load_fields({}, [{}] * len(players))
            stats._values = [{} for _ in range(len(players) + 1)]
        else:
            self._load(self._migrated(saved))

    def _migrated(self, saved: Saved) -> Saved:
        stored, current = saved["version"], self.game.version
        if stored > current:
            raise RulesError(
                f"this table was stored by version {stored} of {type(self.game).__name__}, "
                f"but version {current} is installed"
            )
        if stored < current:
            saved = copy.deepcopy(saved)
            self.game.migrate(saved, stored)
        return saved

    def _load_fields(self, game: Saved, players: list[Saved]) -> None:
        self._game_layout.load(self.game, game, self._loading)
        for player, data in zip(self.game.players, players, strict=True):
            self._player_layout.load(player, data, self._loading)

    def _load(self, saved: Saved) -> None:
        game, turn = self.game, self.turn
        self._load_fields(saved["game"], saved["players"])
        self._game_layout.check_attributes(game)
        self._player_layout.check_attributes(game.players[0])
        game.active_player = game.players[saved["active_player"] - 1]
        game.victory = saved.get("victory")
        game.random.counter = saved["random"]
        game.stats._values = [dict(values) for values in saved["stats"]]
        self._saving.piece_count = saved.get("pieces", 0)
        turn.state = saved["state"]
        turn.prompts = dict(saved["prompts"])
        turn.private = dict(saved.get("private", ()))
        turn.finished = saved.get("finished", False)
        turn.undo = tuple(saved["undo"]) if "undo" in saved else None
        if "shared" in saved:
            restore_links(self._holders(vars), saved["shared"])

    @property
    def dropped_fields(self) -> list[str]:
        """The stored fields that no class declares, and that the next save would leave out."""
        return list(self._loading.dropped)

    @property
    def has_pieces(self) -> bool:
        return self._saving.piece_count > 0

    def _holders(self, values: Callable[[Any], dict[str, Any]]) -> dict[str, dict[str, Any]]:
        return {"game": values(self.game)} | {str(p.seat): values(p) for p in self._players}

    def save(self, is_final: bool = False) -> Saved:
        """The position as JSON. Keys that would be empty are left out: there is one per move."""
        game, turn, saving, save_player = (
            self.game,
            self.turn,
            self._saving,
            self._player_layout.save,
        )
        if game.players is not self._players and tuple(game.players) != self._players:
            raise RulesError("game.players cannot be changed: keep your own order in a field")
        saving.met, saving.is_final = [], is_final
        saved: Saved = {
            "version": game.version,
            "state": turn.state,
            "game": self._game_layout.save(game, saving),
            "players": [save_player(player, saving) for player in game.players],
            "active_player": game.active_player.seat,
            "prompts": list(map(list, turn.prompts.items())),
            "random": game.random.counter,
            "stats": list(map(dict, game.stats._values)),
        }
        if saving.piece_count:
            saved["pieces"] = saving.piece_count
        if len(set(saving.met)) < len(saving.met):
            shared = {key for key, count in Counter(saving.met).items() if count > 1}
            saved["shared"] = find_links(self._holders(_field_values), shared)
        if turn.private:
            saved["private"] = [[seat, name] for seat, name in turn.private.items()]
        if turn.finished:
            saved["finished"] = True
        if turn.undo:
            saved["undo"] = list(turn.undo)
        if game.victory is not None:
            saved["victory"] = bool(game.victory)
        return saved

    def _frame(self) -> Saved:
        saved = self.save() | {"state": "", "prompts": []}
        for key in ("private", "undo"):
            saved.pop(key, None)
        return saved

    def can_act(self, seat: int) -> bool:
        """Whether the seat is active, and not a stand-in's."""
        return seat in self.turn.prompts and not self.game.players[seat - 1].zombie

    def state_name(self, seat: int | None) -> str:
        return self.turn.private.get(seat or 0) or self.turn.state

    def state_args(self, seat: int | None) -> dict[str, Any]:
        """The unfiltered results of `get_args`: the table's, and those of the seat's own state."""
        shared = self.flow.state(self.turn.state) if self.turn.state else None
        args = shared.get_args() if isinstance(shared, SharedDecision) else {}
        if seat is not None and seat in self.turn.private:
            return {**args, **self.flow.state_of(seat).get_args(self.game.players[seat - 1])}
        return args


def _field_values(holder: Any) -> dict[str, Any]:
    return {field.name: vars(holder)[field.name] for field in layout_of(type(holder)).fields}
