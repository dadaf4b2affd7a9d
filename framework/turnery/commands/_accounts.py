"""What the commands that change an account share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from turnery.commands._options import open_database

if TYPE_CHECKING:
    from turnery.site.accounts.service import Accounts


@contextmanager
def open_accounts(data: Path, database: str | None, create: bool = False) -> Iterator["Accounts"]:
    """The site's accounts. A running site notices ended logins by itself, within seconds."""
    from turnery.engine.errors import Refusal
    from turnery.site.accounts.service import Accounts
    from turnery.storage.database import DatabaseError, DatabaseUnavailable
    from turnery.tables.bus import Bus

    try:
        yield Accounts(open_database(data, database, create=create), Bus())
    except (Refusal, DatabaseError, DatabaseUnavailable) as error:
        raise click.ClickException(str(error)) from error


def ask_password() -> str:
    """From the terminal or a pipe, never from an argument that other users could see."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
