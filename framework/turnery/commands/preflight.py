"""`turnery preflight`."""

from pathlib import Path

import click

from turnery.commands._options import data_option, database_option, games_option, inspected_database
from turnery.modules import Catalog
from turnery.tables.preflight import Verdict, running_tables, try_new_tables, try_table
from turnery.trial import Fault


@click.command()
@data_option
@database_option
@games_option
def command(data: Path, database: str | None, games: tuple[Path, ...]) -> None:
    """List what this game code would break.

    Each running table is loaded, drawn for every viewer and tried with some moves, and each game
    is played at a new table. Nothing is stored, so the site may be running. Exits with 1 if
    anything fails, or if a stored field would be dropped.
    """
    checked = failed = 0
    with inspected_database(data, database) as site:
        catalog = Catalog(games)
        for table, step in running_tables(site):
            if module := catalog.games.get(table.game):
                verdict = try_table(module, table, step)
            else:
                cause = catalog.errors.get(table.game, "the game is not installed")
                verdict = Verdict(table.game, table, [Fault("load", cause)])
            checked += 1
            failed += bool(verdict.faults)
            for line in verdict.lines():
                click.echo(line)
    broken = dict(catalog.errors)
    for name, cause in broken.items():
        click.echo(f"{name} would fail to load: {cause}")
    for module in catalog.games.values():
        if lines := next(filter(None, map(Verdict.lines, try_new_tables(module))), None):
            broken[module.name] = lines[0]
            click.echo("\n".join(lines))
    click.echo(f"Running tables: {checked}. Would fail: {failed}.")
    total = len({*catalog.games, *catalog.errors})
    click.echo(f"Games tried at a new table: {total}. With a fault: {len(broken)}.")
    if failed or broken:
        raise SystemExit(1)
