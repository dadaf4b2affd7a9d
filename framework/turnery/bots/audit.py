"""Finds out, by random games, whether a game's secrets can be imagined fairly.

A mask keeps which cards are unseen, and which states wait. That is fair only if a player with a
perfect memory would know it too. So two games are played on from one mask, and whatever differs
between their next masks must have shown in what the seat was told meanwhile.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import mean
from typing import Any

from turnery.bots.hooks import Hooks
from turnery.bots.mask import (
    CannotImagine,
    before_pending_choices,
    default_of,
    forget,
    mask_of,
    secret_places,
    unseen_cards,
)
from turnery.bots.slots import Unseen
from turnery.bots.value import Valuer
from turnery.bots.worlds import Imagination, World
from turnery.engine.errors import GameFault, Refusal
from turnery.engine.match import Match
from turnery.engine.notify import visible
from turnery.engine.position import Position, Saved
from turnery.engine.setup import Rules, Setup

_GAMES = 3
_LONGEST_GAME = 240
_TRIALS_PER_GAME = 14
_LONGEST_WAIT = 40
_MOVES_TO_MATTER = 150
_DEALS = 6


@dataclass
class Audit:
    """What search needs to know of a game, with one number of players and one set of options."""

    problem: str | None = None
    """Why it must be played at random instead."""
    fix: str = ""
    advice: str | None = None
    """What would make the worlds truer, though they are fair as they are."""
    families: dict[str, int] = field(default_factory=dict)
    spread: float = 1.0


class _Unfair(Exception):
    """With the problem and the fix."""


class _Game:
    """A random game, with all that each step told."""

    def __init__(self, match: Match, chance: random.Random, told: Any = ()) -> None:
        self.match, self._chance = match, chance
        self.states = {match.version: match.state}
        self.told = list(told)

    def move(self, seat: int | None = None, move: Any = None) -> None:
        match = self.match
        seat = seat or self._chance.choice(match.active)
        step = match.act(seat, *(move or match.random_move(seat, self._chance)))
        self.states[step.version] = step.state
        self.told += step.notifications

    def until_asked(self, seat: int) -> bool:
        for _ in range(_LONGEST_WAIT):
            if self.match.finished or seat in self.match.active:
                break
            self.move()
        return seat in self.match.active

    def state_at(self, version: int) -> Saved:
        return self.states.get(version, self.match.state)

    def seen_by(self, seat: int) -> Any:
        return [_without_ids(self.match.view(seat)), visible(self.told, seat)]


def audit(rules: Rules, hooks: Hooks, players: int, options: dict[int, int]) -> Audit:
    if not hooks.may_search:
        return Audit("bot.py says SEARCH = False")
    auditor = _Auditor(rules, hooks, Setup(players, options, "", rules.stat_keys))
    try:
        auditor.run()
    except _Unfair as unfair:
        return Audit(*unfair.args)
    except CannotImagine as place:
        return Audit(
            f"{place} is secret, and has no default to stand in for it",
            "Give it a default, and deal it in bot.py's imagine(game, player, random).",
        )
    except GameFault as fault:
        return Audit(f"random play fails: {fault}", "Mend that first.")
    except Exception as error:
        return Audit(
            f"imagining a world fails: {type(error).__name__}: {error}",
            "Mend bot.py's imagine or evaluate, or say SEARCH = False there.",
        )
    return auditor.result


class _Auditor:
    def __init__(self, rules: Rules, hooks: Hooks, setup: Setup) -> None:
        self._rules, self._hooks, self._setup = rules, hooks, setup
        self._chance = random.Random(0)
        self._fields_of_card: dict[str, set[str]] = defaultdict(set)
        self._harmless: Counter[str] = Counter()
        self._own_piles: set[str] = set()
        self._cards_change_hands = False
        self.result = Audit()

    def _start(self, seed: int) -> _Game:
        match, step = Match.start(self._rules, replace(self._setup, seed=f"audit {seed}"))
        return _Game(match, random.Random(seed), step.notifications)

    def _load(self, state: Saved, version: int, seed: str) -> Match:
        return Match.load(self._rules, replace(self._setup, seed=seed), state, version)

    def run(self) -> None:
        self._compare_deals()
        leads = [lead for seed in range(_GAMES) for lead in self._play(self._start(seed))]
        self.result.spread = mean(map(abs, leads)) or 1.0
        self.result.families = _families(self._fields_of_card)
        if self._own_piles and not self._cards_change_hands and self._setup.players > 1:
            self.result.advice = (
                f"cards from one player's {min(self._own_piles)} are imagined in another's too: "
                "mark each of a player's hidden decks as in `deck: Owned[Deck[str]]`"
            )

    def _compare_deals(self) -> None:
        first = self._start(0)
        for seed in range(1, _DEALS):
            other = self._start(seed)
            if _waiting(other.match.state) != _waiting(first.match.state):
                self._compare_stacks(first, other)
            for seat in set(first.match.active) & set(other.match.active):
                self._compare(first, other, seat, set())

    def _compare_stacks(self, one: _Game, other: _Game) -> None:
        def names(game: _Game) -> list[str]:
            return [entry["state"] for entry in game.match.state.get("stack", ())]

        if one.match.state_name() == other.match.state_name() and names(one) != names(other):
            raise _waiting_secret()

    def _play(self, game: _Game) -> list[float]:
        match, moments = game.match, []
        while not match.finished and match.version < _LONGEST_GAME:
            seat = self._chance.choice(match.active)
            moments.append((match.version, seat, len(game.told)))
            with suppress(Refusal):
                game.move(seat)
            if len(moments) > 2 * _LONGEST_GAME:
                break
        sampled = self._chance.sample(moments, min(len(moments), _TRIALS_PER_GAME))
        for version, seat, told in sorted({*moments[:2], *sampled}):
            now = self._load(game.states[version], version, match.setup.seed)
            self._try(now, seat, game, _leaves(visible(game.told[:told], seat)))
        world = World(self._rules, self._setup, match.state, self._chance)
        valuer = Valuer(self._rules, self._hooks, 1)
        return valuer.leads(world, valuer.points(world))

    def _try(self, now: Match, seat: int, game: _Game, known: set[Any]) -> None:
        state = before_pending_choices(now, seat, game.state_at)
        self._note_cards(state, seat)
        if not self._hooks.imagine:
            self._try_forgetting(state, now, seat)
        mask = mask_of(now, seat, game.state_at)
        known |= _leaves(now.view(seat))
        move, seed = now.random_move(seat, self._chance), self._chance.random()

        def played_on(start: Saved, name: str, moves_seed: float) -> _Game | None:
            twin = _Game(self._load(start, now.version, name), random.Random(moves_seed))
            try:
                twin.move(seat, move)
                return twin if twin.until_asked(seat) else None
            except (Refusal, GameFault):
                return None

        imagination = Imagination(self._rules, self._hooks, mask, {}, self._chance)
        dealt = imagination.new_world().position.save() | {"stats": state["stats"]}
        real = played_on(state, "real", seed)
        if real and (twin := played_on(dealt, "dealt", seed)):
            self._compare(real, twin, seat, known, is_dealt=True)
        if real and (twin := played_on(state, "real", seed + 1)):
            self._compare(real, twin, seat, known)

    def _position(self, state: Saved) -> Position:
        return Position(self._rules, self._setup, state)

    def _note_cards(self, state: Saved, seat: int) -> None:
        position = self._position(state)
        player = self._rules.player.__name__ + "."
        for pool in unseen_cards(position, Unseen(position, seat)).values():
            for card, slot in pool:
                self._fields_of_card[card].add(slot.field)
                own = vars(position.game.players[seat - 1]).get(slot.field.removeprefix(player))
                if own is slot.holder and not slot.pool[1]:
                    self._own_piles.add(slot.field)

    def _try_forgetting(self, state: Saved, now: Match, seat: int) -> None:
        """A secret that is no card is left at its default, which will do if it changes nothing."""
        for index, place in enumerate(secret_places(self._position(state), seat)):
            if vars(place.holder)[place.field.name] == default_of(place):
                continue
            if self._harmless[place.name] >= 4 or len(state["prompts"]) < _asked(now, state):
                continue
            position = self._position(state)
            forget(secret_places(position, seat)[index])
            seed = self._chance.random()
            if self._course(position.save(), seed) != self._course(state, seed):
                raise _Unfair(
                    f"{place.name} is a secret that is not a card, and the game depends on it",
                    "If it holds cards, make it a Deck. If it is no secret, mark it Public. "
                    "Otherwise give it a value in bot.py's imagine(game, player, random).",
                )
            self._harmless[place.name] += 1

    def _course(self, state: Saved, seed: float) -> Any:
        chance = random.Random(seed)
        world = World(self._rules, self._setup, state, chance)
        try:
            for _ in range(_MOVES_TO_MATTER):
                for seat in world.active[:1]:
                    legal = [move for move in world.position.flow.possible(seat) if move.is_legal()]
                    world.make(seat, world.settled(world.any_of(legal)))
        except Exception:
            return None
        return world.active, world.ranks, [player.score for player in world.game.players]

    def _pools(self, game: _Game, seat: int, all_owned: bool = False) -> Counter[Any]:
        position = self._position(before_pending_choices(game.match, seat, game.state_at))
        pools = unseen_cards(position, Unseen(position, seat, all_owned))
        return Counter((pool, card) for pool, slots in pools.items() for card, _slot in slots)

    def _compare(
        self, one: _Game, other: _Game, seat: int, known: set[Any], is_dealt: bool = False
    ) -> None:
        seen = one.seen_by(seat), other.seen_by(seat)
        looks_the_same, shown = seen[0] == seen[1], known | _leaves(seen)

        def unexplained(all_owned: bool) -> str | None:
            ours, theirs = (self._pools(game, seat, all_owned) for game in (one, other))
            for _pool, card in (ours - theirs) + (theirs - ours):
                if looks_the_same or not _leaves(json.loads(card)) <= shown:
                    return str(card)
            return None

        if card := unexplained(all_owned=False):
            raise _Unfair(
                f"which cards are unseen is itself a secret: whether {card} is among them "
                f"depends on what seat {seat} was never shown",
                "Keep every unseen card in a hidden Deck, also one that is thrown away or set "
                "aside. Mark a deck Owned only if everyone knows which cards its player owns.",
            )
        if not (is_dealt or self._cards_change_hands):
            self._cards_change_hands = bool(unexplained(all_owned=True))
        if looks_the_same:
            masks = [json.loads(mask_of(g.match, seat, g.state_at))["state"] for g in (one, other)]
            if _waiting(masks[0]) != _waiting(masks[1]):
                raise _waiting_secret()


def _asked(now: Match, state: Saved) -> int:
    """How many seats would be active if none had a pending choice, which a world asks for again."""
    flow = Position(now.rules, now.setup, state).flow
    return len(list(flow.table_state().active_players())) if flow.is_simultaneous() else 0


def _waiting_secret() -> _Unfair:
    return _Unfair(
        "which states wait on the stack, or a Public field of one, depends on a secret",
        "Keep the secret in a hidden Deck, and return the state when its card is drawn.",
    )


def _waiting(state: Saved) -> Any:
    return [[entry["state"], entry.get("fields")] for entry in state.get("stack", ())]


def _without_ids(view: Any) -> Any:
    if type(view) is list:
        return [_without_ids(item) for item in view]
    if type(view) is not dict:
        return view
    return {k: _without_ids(v) for k, v in view.items() if not (k == "id" and "face_up" in view)}


def _leaves(data: Any) -> set[Any]:
    def walk(value: Any) -> Iterator[Any]:
        if isinstance(value, dict):
            for key, item in value.items():
                if key not in ("$type", "$as", "$english"):
                    yield from walk(item)
                    yield key
        elif isinstance(value, list | tuple):
            for item in value:
                yield from walk(item)
        else:
            yield value

    return {*walk(data), "$value"}


def _families(fields_of_card: dict[str, set[str]]) -> dict[str, int]:
    """Fields that ever held the same card are one family, and so are those cards."""
    groups: list[set[str]] = []
    for card, fields in fields_of_card.items():
        joined = {card, *fields}.union(*(group for group in groups if group & fields))
        groups = [group for group in groups if not group & fields] + [joined]
    return {name: number for number, group in enumerate(groups) for name in group}
