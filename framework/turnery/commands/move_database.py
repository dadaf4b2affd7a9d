"""`turnery move-database`."""

from contextlib import closing
from pathlib import Path

import click

from turnery.commands._options import data_option, database_option, open_database
from turnery.storage.database import Database, DatabaseError
from turnery.storage.transfer import transfer


@click.command()
@data_option
@database_option
def command(data: Path, database: str | None) -> None:
    """Copy a stopped SQLite site into an empty PostgreSQL database."""
    if not database:
        raise click.UsageError("Name the PostgreSQL database to move to with --database.")
    source = open_database(data, None)
    try:
        with closing(Database(database)) as target:
            counts = transfer(source, target)
    except DatabaseError as error:
        raise click.ClickException(str(error)) from error
    for table, rows in counts.items():
        click.echo(f"{rows:>10,} {table}")
    click.echo("Moved. From now on, serve the site with the same --database.")
