"""`turnery preflight`."""

from pathlib import Path

import click

from turnery.commands._options import data_option, database_option, games_option, inspected_database
from turnery.modules import Catalog
from turnery.tables.preflight import preflight


@click.command()
@data_option
@database_option
@games_option
def command(data: Path, database: str | None, games: tuple[Path, ...]) -> None:
    """List running tables that this game code would break.

    Each table is loaded, drawn for every viewer and tried with some moves. Nothing is stored, so
    the site may be running. Exits with 1 if any table fails.
    """
    checked = failed = 0
    with inspected_database(data, database) as site:
        for verdict in preflight(site, Catalog(games)):
            checked += 1
            if verdict.stage:
                failed += 1
                table = verdict.table
                click.echo(
                    f"{table.id} ({table.game}, move {table.version}) "
                    f"would fail to {verdict.stage}: {verdict.cause}"
                )
    click.echo(f"Running tables: {checked}. Would fail: {failed}.")
    if failed:
        raise SystemExit(1)
