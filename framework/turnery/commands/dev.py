"""`turnery dev`: the studio for one game."""

import logging
import sys
import threading
import webbrowser
from functools import partial
from pathlib import Path

import click

from turnery.commands._game_options import option_values
from turnery.modules import ModuleError, game_folder
from turnery.modules.records import Record, RecordError
from turnery.studio.dev.errors import StudioError
from turnery.studio.dev.server import USUAL_PORT, serve
from turnery.studio.dev.timeline import Timeline
from turnery.studio.dev.workbench import Workbench
from turnery.views.i18n.translations import LANGUAGES


@click.command()
@click.argument("game", required=False, metavar="[PATH or NAME]")
@click.option("--players", type=int, metavar="N", help="Start with so many players.")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="ID=VALUE",
    callback=option_values,
    help="Start with this option value. May be repeated.",
)
@click.option("--seed", metavar="TEXT", help="Start with this seed.  [default: 1]")
@click.option(
    "--record",
    "record_file",
    type=click.Path(dir_okay=False, exists=True, path_type=Path),
    help="Open a table from turnery export, turnery check --save or the studio.",
)
@click.option("--at", type=int, metavar="STEP", help="The record's step.  [default: the last]")
@click.option("--language", type=click.Choice([*LANGUAGES]), default="en", help="Of the seats.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"0 takes any free port.  [default: {USUAL_PORT}, if it is free]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    game: str | None,
    players: int | None,
    options: dict[int, int],
    seed: str | None,
    record_file: Path | None,
    at: int | None,
    language: str,
    port: int | None,
    no_browser: bool,
) -> None:
    """Play a game in all seats at once, and see each change as you save it.

    With no game named, opens the one in this folder.
    """
    if record_file and (players is not None or options or seed is not None):
        raise click.UsageError("A record has its own players, options and seed.")
    if at is not None and not record_file:
        raise click.UsageError("--at needs --record.")

    def announce(address: str) -> None:
        click.echo(f"The studio is open at {address}\nPress Ctrl-C to close it.")
        if not no_browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    _log_to_terminal()
    try:
        record = Record.read(record_file) if record_file else None
        opening = (
            partial(Timeline.open, record=record, version=at)
            if record
            else partial(Timeline.start, players=players, options=options, seed=seed or "1")
        )
        serve(Workbench(_folder(game, record), opening, language), port, announce)
    except (ModuleError, RecordError, StudioError) as error:
        raise click.ClickException(str(error)) from None


def _folder(game: str | None, record: Record | None) -> Path:
    """With no game named or in this folder, a record names its own."""
    try:
        return game_folder(game or Path.cwd())
    except ModuleError:
        if game or not record:
            raise
    return game_folder(str(record.game))


def _log_to_terminal() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("turnery.studio").setLevel(logging.INFO)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
