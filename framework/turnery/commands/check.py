"""`turnery check`: play seeded random games and report what is wrong with a game."""

import io
import json
import logging
import sys
from pathlib import Path

import click

from turnery.commands._game_options import option_values
from turnery.config import ConfigError, resolve_options
from turnery.modules import Catalog, GameModule, ModuleError
from turnery.studio.check import Case, Finding, check_game, covering_cases, load_game
from turnery.studio.check.cases import seeded
from turnery.studio.check.report import describe
from turnery.studio.check.search_notes import notes_on_search
from turnery.studio.check.unfinished import KIND as TODO


@click.command()
@click.argument("games", nargs=-1, metavar="[NAME or PATH]...")
@click.option(
    "--games-per-setup",
    type=click.IntRange(min=1),
    metavar="N",
    help="Games to play with each setup.  [default: about 8 in all]",
)
@click.option("--players", type=int, metavar="N", help="Play only with so many players.")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="ID=VALUE",
    callback=option_values,
    help="Play only with this option value. May be repeated.",
)
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Play the one game N.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write the game behind each finding there, as a record for turnery dev.",
)
def command(
    games: tuple[str, ...],
    games_per_setup: int | None,
    players: int | None,
    options: dict[int, int],
    seed: int | None,
    save: Path | None,
) -> None:
    """Look for leaks, crashes, broken pages and other faults in games. Exits with 1 on a finding.

    With no game named, checks the one in this folder, or else every installed game.
    """
    _silence_log()
    narrowed = players is not None or bool(options) or seed is not None
    failed = False
    for target in games or _default_targets():
        try:
            module = load_game(target)
        except ModuleError as error:
            click.echo(f"{target} does not load: {error}")
            failed = True
            continue
        if narrowed:
            count = games_per_setup or (None if seed is None else 1)
            cases = seeded([_setup(module, players, options)], count, 1 if seed is None else seed)
        else:
            cases = covering_cases(module, games_per_setup)
        terminal = sys.stderr if sys.stderr.isatty() else io.StringIO()
        with click.progressbar(cases, label=module.name, file=terminal) as bar:
            findings = check_game(module, bar, all_setups=not narrowed)
        _report(module, target, findings, len(cases), save)
        for note in () if findings else notes_on_search(module, cases):
            click.echo(note)
        failed |= bool(findings)
    sys.exit(int(failed))


def _silence_log() -> None:
    """Until the command ends, since it reports whatever would be logged."""
    logger = logging.getLogger("turnery")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    click.get_current_context().call_on_close(lambda: logger.setLevel(level))


def _default_targets() -> list[str]:
    if Path("game.py").is_file():
        return ["."]
    inside = sorted(str(path.parent) for path in Path().glob("*/game.py"))
    if inside and Path("pyproject.toml").is_file():  # a project, with its game in a package
        return inside
    catalog = Catalog()
    if names := sorted([*catalog.games, *catalog.errors]):
        return names
    raise click.ClickException("there is no game in this folder, and none is installed")


def _setup(module: GameModule, players: int | None, options: dict[int, int]) -> Case:
    players = module.info.players[0] if players is None else players
    try:
        module.new_setup(players, options)
    except (ValueError, ConfigError) as error:
        raise click.UsageError(str(error)) from None
    if reason := resolve_options(module.options, players, options).message:
        raise click.UsageError(reason)
    return Case(players, options)


def _report(
    module: GameModule, target: str, findings: list[Finding], games: int, save: Path | None
) -> None:
    for number, finding in enumerate(findings, 1):
        record = None
        if save and finding.play and finding.play.steps:
            record = save / f"{module.name}-{number}-{finding.kind}.json"
            try:
                save.mkdir(parents=True, exist_ok=True)
                record.write_text(json.dumps(finding.play.record().to_json()), encoding="utf-8")
            except OSError as error:
                raise click.ClickException(f"cannot write {record}: {error.strerror}") from None
        click.echo(describe(finding, target, record) + "\n" * (finding.kind != TODO))
    if not findings:
        click.echo(f"{module.name}: nothing found in {games} game{'s' * (games != 1)}")
        return
    summary = f"{module.name}: {len(findings)} finding{'s' * (len(findings) != 1)}"
    if left := [finding.where for finding in findings if finding.kind == TODO]:
        summary = f"\n{summary}, {len(left)} of them left to write"
        if any(where.rpartition(":")[0].endswith(".py") for where in left):
            summary += ". Games are played once the rules have no mark left."
    if not save and any(finding.play for finding in findings):
        summary += ". Add --save FOLDER to get records that turnery dev opens."
    click.echo(summary)
