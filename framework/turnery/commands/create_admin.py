"""`turnery create-admin`."""

from pathlib import Path

import click

from turnery.commands._accounts import ask_password, open_accounts
from turnery.commands._options import data_option, database_option


@click.command()
@click.argument("name")
@click.option("--existing", is_flag=True, help="Promote the user who already has this name.")
@data_option
@database_option
def command(name: str, existing: bool, data: Path, database: str | None) -> None:
    """Create an admin's account. Asks for its password."""
    with open_accounts(data, database, create=not existing) as accounts:
        user = accounts.named(name)
        if user and not existing:
            raise click.ClickException(
                f"{user.name} is registered already: if that account is yours, add --existing"
            )
        if existing and not user:
            raise click.ClickException(f"no registered user is called {name}")
        user = user or accounts.register(name, ask_password())
        accounts.set_admin(user, True)
    click.echo(f"{user.name} is an admin.")
