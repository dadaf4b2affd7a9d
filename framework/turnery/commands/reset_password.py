"""`turnery reset-password`."""

from pathlib import Path

import click

from turnery.commands._accounts import ask_password, open_accounts
from turnery.commands._options import data_option, database_option


@click.command()
@click.argument("name")
@data_option
@database_option
def command(name: str, data: Path, database: str | None) -> None:
    """Give a user a new password, and sign them out everywhere."""
    with open_accounts(data, database) as accounts:
        user = accounts.named(name)
        if user is None:
            raise click.ClickException(f"no registered user is called {name}")
        accounts.set_password(user, ask_password())
    click.echo(f"{user.name} has a new password. Their logins and API tokens have ended.")
