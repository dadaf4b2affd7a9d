"""`turnery config`: show how one configuration file is read."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from turnery.config import ConfigError, load_file
from turnery.importer.configuration import PHP_SUFFIX, load_php_file


@click.command()
@click.argument("path")
def command(path: str) -> None:
    """Check a configuration file and print it as turnery reads it.

    PATH is a gameinfos, stats, gameoptions or gamepreferences file, ending in .json or .jsonc,
    or one of BGA's .inc.php files of those names.
    """
    load = load_php_file if path.endswith(PHP_SUFFIX) else load_file
    try:
        content, warnings = load(Path(path))
    except ConfigError as error:
        click.echo(f"error: {error}", err=True)
        raise SystemExit(1) from None
    for warning in warnings:
        click.echo(f"warning: {warning}", err=True)
    # Escaped to ASCII, the document is the same in every terminal encoding.
    click.echo(json.dumps(content, default=asdict, indent=2))
