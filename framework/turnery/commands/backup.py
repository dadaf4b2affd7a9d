"""`turnery backup`."""

import time
from pathlib import Path

import click

from turnery.commands._options import data_option, database_option, open_database
from turnery.storage.backup import back_up
from turnery.storage.database import DatabaseError


@click.command()
@click.argument("target", type=click.Path(path_type=Path), default=".")
@data_option
@database_option
def command(target: Path, data: Path, database: str | None) -> None:
    """Copy a SQLite site, even while it runs.

    TARGET is a new file, or a folder that gets a file named after the time. To restore, put the
    file in an empty data folder as turnery.sqlite3.
    """
    if target.is_dir():
        target /= time.strftime("turnery-%Y%m%d-%H%M%S.sqlite3", time.gmtime())
    try:
        back_up(open_database(data, database, upgrade=False), target)
    except DatabaseError as error:
        raise click.ClickException(str(error)) from error
    click.echo(target)
