"""`turnery playtest`."""

import io
import json
import sys
from pathlib import Path

import click

from turnery.bots.player import KINDS
from turnery.commands._game_options import option_values
from turnery.config import ConfigError, resolve_options
from turnery.config.options import Option
from turnery.modules import GameModule, ModuleError
from turnery.studio.check.run import load_game
from turnery.studio.playtest.games import Plan, cores, play_all, seated
from turnery.studio.playtest.report import report_of
from turnery.studio.playtest.writing import as_lines, as_page


def _kinds(_context: object, _parameter: object, given: str | None) -> list[str]:
    kinds = [kind.strip() for kind in given.split(",")] if given is not None else []
    for kind in kinds:
        if kind not in KINDS:
            raise click.BadParameter(f"{kind!r} is no kind of bot: use {', '.join(KINDS)}")
    return kinds


@click.command()
@click.argument("game", metavar="PATH", default=".")
@click.option("--players", type=int, metavar="N", help="[default: one for each bot, or the fewest]")
@click.option("--games", type=click.IntRange(min=1), default=100, show_default=True, metavar="N")
@click.option(
    "--bots",
    "kinds",
    metavar="KIND,KIND,...",
    callback=_kinds,
    help="random, search, or own for bot.py. Each takes each seat.  [default: own or search]",
)
@click.option(
    "--think",
    type=click.FloatRange(0, 600, min_open=True),
    default=0.02,
    show_default=True,
    metavar="SECONDS",
    help="CPU time for each move of a search.",
)
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="ID=VALUE",
    callback=option_values,
    help="Play with this option value. May be repeated.",
)
@click.option("--vary", type=int, metavar="ID", help="Compare the values of this option.")
@click.option("--seed", type=int, default=1, metavar="N", help="The first game's.  [default: 1]")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="[default: all cores]")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Where the page goes.  [default: playtest-NAME.html; with --json, nowhere]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(
    game: str,
    players: int | None,
    games: int,
    kinds: list[str],
    think: float,
    options: dict[int, int],
    vary: int | None,
    seed: int,
    jobs: int | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Have bots play many games, and report on balance. Exits with 1 if a game fails."""
    game = _game_in(game)
    try:
        module = load_game(game)
    except ModuleError as error:
        raise click.ClickException(str(error)) from None
    kinds = kinds or ["own" if module.bot else "search"]
    if "own" in kinds and not module.bot:
        raise click.UsageError(f"{module.name} has no bot of its own: bot.py needs choose_move")
    counts = module.info.players
    if players is None:
        fewest = min((count for count in counts if count > 1), default=counts[0])
        players = len(kinds) if len(kinds) > 1 and len(kinds) in counts else fewest
    html = html or (None if as_json else Path(f"playtest-{module.name}.html"))
    if html and not html.parent.is_dir():
        raise click.UsageError(f"there is no folder {html.parent} for the page")
    varied = _option(module, vary)
    setups = _setups(module, players, options, varied)
    if "search" in kinds:
        _warn_if_random(module, players, setups[0])
    plans = [
        Plan(
            game, seated(kinds, players, n // len(setups)), setups[n % len(setups)], seed + n, think
        )
        for n in range(games)
    ]
    terminal = sys.stderr if sys.stderr.isatty() else io.StringIO()
    played = play_all(plans, jobs or cores())
    with click.progressbar(played, games, module.name, show_pos=True, file=terminal) as bar:
        report = report_of(module, list(bar), kinds, varied)
    click.echo(json.dumps(report) if as_json else "\n".join(as_lines(report)))
    if html and report["games"]:
        try:
            html.write_text(as_page(report), encoding="utf-8")
        except OSError as error:
            raise click.ClickException(f"cannot write {html}: {error.strerror}") from None
        click.echo(f"\nThe charts are in {html}", err=as_json)
    sys.exit(int(bool(report["failures"])))


def _game_in(path: str) -> str:
    """A project's folder stands for the one game in it."""
    inside = [] if Path(path, "game.py").is_file() else list(Path(path).glob("*/game.py"))
    return str(inside[0].parent) if len(inside) == 1 else path


def _option(module: GameModule, number: int | None) -> Option | None:
    found = next((option for option in module.options if option.id == number), None)
    if number is not None and found is None:
        known = ", ".join(f"{option.id} ({option.name})" for option in module.options) or "none"
        raise click.UsageError(f"{module.name} has no option {number}. It has: {known}")
    return found


def _setups(
    module: GameModule, players: int, options: dict[int, int], varied: Option | None
) -> list[dict[int, int]]:
    wanted = [options | {varied.id: v.value} for v in varied.values] if varied else [options]
    setups, reason = [], f"{varied and varied.name} has no choice of values at this table"
    for each in wanted:
        try:
            effective = module.new_setup(players, each).options
        except (ValueError, ConfigError) as error:
            raise click.UsageError(str(error)) from None
        if refusal := resolve_options(module.options, players, each).message:
            reason = refusal
        elif not varied or effective.get(varied.id) == each[varied.id]:
            setups.append(each)
    if len(setups) < (2 if varied else 1):
        raise click.UsageError(reason)
    return setups


def _warn_if_random(module: GameModule, players: int, options: dict[int, int]) -> None:
    found = module.bots.audit(players, module.new_setup(players, options).options)
    if found.problem:
        click.echo(f"The search bot plays at random: {found.problem}. {found.fix}", err=True)
