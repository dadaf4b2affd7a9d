"""`turnery new`: start a game."""

from pathlib import Path

import click

from turnery.studio.new import ProjectError, create_project


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Write a small, playable game into the new folder NAME."""
    try:
        create_project(name, Path())
    except ProjectError as error:
        raise click.ClickException(str(error)) from None
    click.echo(
        f"Made {name}. Its rules are in {name}/{name}/game.py.\n\n"
        f"  cd {name}\n"
        "  turnery dev      play it, and see each change as you save\n"
        "  turnery check    look for leaks and other faults\n"
        "  pytest           run its tests (pip install pytest)\n"
        "  pip install .    add it to the site that turnery serve runs"
    )
