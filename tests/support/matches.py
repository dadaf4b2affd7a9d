"""Plays games that are declared inside a test, without a folder."""

import json

from turnery import ActivePlayerState, action, move
from turnery.engine.match import Match, Rules, Setup
from turnery.engine.notify import visible
from turnery.engine.text import format_message


def start(game, players=2, seed="seed", options=None, **rules):
    rules = Rules(game, **rules)
    return Match.start(rules, Setup(players, options or {}, seed, rules.stat_keys))[0]


def reloaded(match, rules=None):
    """The match after a trip through storage."""
    setup = Setup.from_json(json.loads(json.dumps(match.setup.to_json())))
    state = json.loads(json.dumps(match.state))
    return Match.load(rules or match.rules, setup, state, match.version)


def log_of(step, seat):
    sent = visible(json.loads(json.dumps(step.notifications)), seat)
    return [format_message(n["message"], args=n["args"]) for n in sent if n["message"]]


def scripted(script, base, **settings):
    """A game on `base` whose one action, `go`, runs `script(game, player)` and passes the turn."""

    class Scripted(base):
        def setup_new_game(self):
            getattr(self, "arrange", lambda: None)()
            return Go

    class Go(ActivePlayerState[Scripted]):
        def possible_moves(self, player):
            yield move(self.act_go)

        @action(**settings)
        def act_go(self, player):
            target = script(self.game, player)
            self.game.active_next_player()
            return target if isinstance(target, type) else Go

    return Scripted


def starting_with(base, first, **settings):
    """A game on `base` whose set-up is `first(game)`."""
    return type(base.__name__, (base,), {"setup_new_game": first}, **settings)


def play(match, *moves):
    """Makes each `(seat, action)` or `(seat, action, args)`, with a restart after every one."""
    for seat, name, *args in moves:
        match.act(seat, name, args[0] if args else {})
        match = reloaded(match)
    return match
