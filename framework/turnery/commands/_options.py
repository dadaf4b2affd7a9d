"""Options that several commands share. Imports nothing that gevent would need to patch first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from turnery.storage.database import Database

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default="data",
    envvar="TURNERY_DATA",
    show_default=True,
    show_envvar=True,
    help="The folder with the SQLite file and the secret key.",
)
database_option = click.option(
    "--database",
    metavar="URL",
    envvar="TURNERY_DATABASE",
    show_envvar=True,
    help="A PostgreSQL database to use in place of SQLite.",
)
games_option = click.option(
    "--games",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    envvar="TURNERY_GAMES",
    show_envvar=True,
    help="A folder with more games. May be repeated.",
)


def open_database(
    data: Path, url: str | None, *, create: bool = False, upgrade: bool = True
) -> "Database":
    """The site's database, closed when the command ends. Only `create` makes a new SQLite file."""
    from turnery.storage.database import SQLITE_FILE, Database, DatabaseError

    if not (create or url or (data / SQLITE_FILE).is_file()):
        raise click.ClickException(f"there is no site in {data}: name its folder with --data")
    try:
        database = Database.open(data, url)
        if context := click.get_current_context(silent=True):
            context.call_on_close(database.close)
        if upgrade:
            database.upgrade()
    except DatabaseError as error:
        raise click.ClickException(str(error)) from error
    return database


@contextmanager
def inspected_database(data: Path, url: str | None) -> Iterator["Database"]:
    """The site's data for a command that only looks, even if this release would migrate it."""
    from turnery.storage.backup import without_migrating
    from turnery.storage.database import DatabaseError

    try:
        with without_migrating(open_database(data, url, upgrade=False)) as database:
            yield database
    except DatabaseError as error:
        raise click.ClickException(str(error)) from error
