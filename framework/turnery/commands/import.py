"""`turnery import`: start a game from a BGA Studio project."""

from pathlib import Path

import click

from turnery.importer.importing import import_project
from turnery.importer.notes import one_line
from turnery.importer.report import REPORT_FILE, counted
from turnery.studio.new import ProjectError

_MOST_SHOWN = 10


@click.command()
@click.argument("bga_folder", type=click.Path(path_type=Path))
@click.argument("name")
def command(bga_folder: Path, name: str) -> None:
    """Write the BGA Studio project in BGA_FOLDER into the new folder NAME.

    Its configuration, states, template and art come across. Its rules and scripts are marked as
    left to write. No PHP is run.
    """
    try:
        report = import_project(bga_folder, name, Path())
    except ProjectError as error:
        raise click.ClickException(str(error)) from None
    lost, assumed = report.notes.lost, report.notes.assumed
    for note in lost[:_MOST_SHOWN]:
        click.echo(f"warning: {one_line(str(note))}", err=True)
    click.echo(
        f"Made {name}, with {report.summary}.\n"
        f"{name}/{REPORT_FILE} lists {counted(len(report.left), 'place')} left to write, "
        f"{counted(len(lost), 'thing')} not imported and "
        f"{counted(len(assumed), 'choice')} made.\n\n"
        f"  cd {name}\n"
        "  turnery dev      see its page and its state diagram\n"
        "  turnery check    list what is left"
    )
