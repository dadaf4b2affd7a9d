"""`turnery export`."""

import json
from pathlib import Path
from typing import TextIO

import click

from turnery.commands._options import data_option, database_option, inspected_database
from turnery.engine.errors import Refusal
from turnery.tables.export import export_table
from turnery.tables.loader import read_table


@click.command()
@click.argument("table")
@click.option(
    "--output", "-o", type=click.File("w"), default="-", help="A file, in place of standard output."
)
@data_option
@database_option
def command(table: str, output: TextIO, data: Path, database: str | None) -> None:
    """Write one table's game as JSON, without names.

    TABLE is the last part of the table's address. The file holds the seed and all hidden pieces,
    and any move that crashed: a replay of the file fails until that is fixed.
    """
    with inspected_database(data, database) as site:
        try:
            record = export_table(site, read_table(site, {}, table))
        except Refusal as refusal:
            raise click.ClickException(f"{table}: {refusal}") from None
    output.write(json.dumps(record) + "\n")
