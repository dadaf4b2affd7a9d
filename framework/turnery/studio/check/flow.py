"""Whether a game can be played through: crashes, deadlocks, endless games, stand-ins and bots."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from turnery.engine.errors import GameFault, Refusal, RulesError, StuckError
from turnery.engine.match import Step
from turnery.modules.module import blame
from turnery.modules.time_limit import Overdue
from turnery.studio.check.cases import Case, seeded
from turnery.studio.check.findings import Finding
from turnery.studio.check.play import MOST_MOVES, Endless, Play
from turnery.studio.check.source import Source

_MOVES_TO_REACH_STATES = 30_000
_MOVES_BESIDE_A_STAND_IN = 12
_MOST_STATES_SHOWN = 4


def explain(source: Source, play: Play, error: BaseException, doing: str, version: int) -> Finding:
    """The finding for an error that came out of a game's code."""
    cause = error.__cause__ if isinstance(error, GameFault) and error.__cause__ else error
    state = play.state_at(version).get("state", "")
    where = blame(error, source.folder) or source.place_named(str(cause), state)
    if isinstance(cause, Overdue):
        kind, why = "endless", f"{doing} was still running here after several seconds"
        fix = "Make sure that the loop around this line ends, whatever the position."
    elif isinstance(cause, Endless):
        recent = Counter(step.state["state"] for step in play.steps[-100:])
        names = ", ".join(name for name, _ in recent.most_common(_MOST_STATES_SHOWN))
        kind, why = "endless", f"the game has not ended after {MOST_MOVES:,} moves, now in {names}"
        fix = "Return GameEnd somewhere. If players can stall for ever, add a limit on turns."
    elif isinstance(cause, StuckError):
        kind, why = "deadlock", f"at {doing}, {cause}"
        fix = "Leave each active player a move that is accepted, or go to another state."
    else:
        kind, why = "crash", f"{doing} raised {type(cause).__name__}: {cause}"
        fix = "Handle this position, or stop possible_moves from offering what leads to it."
        if isinstance(cause, RulesError):
            why, fix = f"{doing} failed: {cause}", "Change what the message names."
    return Finding(kind, where, why, fix, play, version)


def failure_of(source: Source, play: Play) -> Iterator[Finding]:
    if play.failure:
        yield explain(source, play, play.failure, play.doing, len(play.steps))


def left_by_all(play: Play) -> Play:
    """The same game, if one player leaves in mid-game and the others soon after."""
    chance = play.case.chance("leaving")
    version = chance.randint(1, max(1, len(play.steps) - 1))
    first, *others = chance.sample(range(1, play.case.players + 1), play.case.players)
    leaving = {first: version} | dict.fromkeys(others, version + _MOVES_BESIDE_A_STAND_IN)
    return Play(play.module, play.case, play.steps[:version]).run(leaving)


def stand_in_moves(source: Source, play: Play, step: Step) -> Iterator[Finding]:
    """A stand-in takes over at this very move, which stand-ins may never come to by themselves."""
    if step.seat:
        before = step.version - 1
        deserted = Play(play.module, play.case, play.steps[:before])
        deserted.run({step.seat: before}, stop_at=before + 2)
        yield from stand_in_findings(source, play, deserted)


def stand_in_findings(source: Source, play: Play, deserted: Play) -> Iterator[Finding]:
    play.states |= deserted.states
    for finding in failure_of(source, deserted):
        if isinstance(deserted.failure, Endless):
            where = source.state(deserted.steps[-1].state["state"], "zombie")
            fix = "Have zombie choose moves that bring the end nearer."
            finding = replace(finding, where=where, fix=fix)
        elif ".zombie" in finding.why:
            finding = replace(finding, fix="Return one of the moves that possible_moves allows.")
        yield replace(finding, kind="stand-in", why=f"after a player left, {finding.why}")


def bot_moves(source: Source, play: Play, step: Step) -> Iterator[Finding]:
    if play.module.bot and step.seat:
        match, chance = play.load(step.version - 1), play.case.chance("bot")
        moves = match.moves(step.seat)
        bots = play.module.bots
        move = bots.answer("own", bots.ask("own", match, step.seat), chance)
        try:
            if move not in moves:
                match.act(step.seat, move["action"], move["args"])
        except (Refusal, KeyError, TypeError) as error:
            why = f"the bot chose {move!r} for seat {step.seat}, which is not legal: {error}"
            where = source.definition(play.module.bot)
            yield Finding("bot", where, why, "Return one of `moves`.", play, match.version)


def unreached_states(source: Source, plays: list[Play]) -> Iterator[Finding]:
    """Before a state is reported, further games are played in search of it.

    `bot.py` plays every other one, since random play may never afford a dear card.
    """
    module = source.module
    missing = {name for name, state in module.rules.states.items() if not state.__subclasses__()}
    missing.difference_update(*(play.states for play in plays))
    games, moves = len(plays), 0
    setups = [Case(play.case.players, play.case.options) for play in plays]
    for case in seeded(setups, 100, first=max(play.case.seed for play in plays) + 1):
        if not missing or moves > _MOVES_TO_REACH_STATES:
            break
        play = Play(module, case, by_bot=bool(module.bot and games % 2)).run()
        if play.failure:
            note = "in a game played by bot.py, which only --save keeps, " if play.by_bot else ""
            yield from (replace(each, why=note + each.why) for each in failure_of(source, play))
            return
        missing -= play.states
        games, moves = games + 1, moves + len(play.steps)
    for name in sorted(missing):
        yield Finding(
            "unreached",
            source.state(name),
            f"none of {games} random games came to the state {name}",
            "Return it from an action or a state, or delete it. If it is only rare, test it "
            "with turnery.testing and put `# check: allow unreached` on this line.",
        )
