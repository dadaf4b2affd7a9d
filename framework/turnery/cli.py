"""The `turnery` command."""

import importlib
import io
import os
import pkgutil
import sys
from typing import Any

import click

from turnery import commands


def _escape_what_cannot_be_printed() -> None:
    """On Windows, output to a pipe or a file has an encoding that lacks most characters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
        if sys.stdout.encoding.lower() != "utf-8":  # for the processes that a command starts
            os.environ["PYTHONIOENCODING"] = f"{sys.stdout.encoding}:backslashreplace"


class _LazyGroup(click.Group):
    """Imports only the command that runs, so that `serve` can patch for gevent first."""

    def main(self, *args: Any, **options: Any) -> Any:
        _escape_what_cannot_be_printed()
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (found.name for found in pkgutil.iter_modules(commands.__path__))
        return sorted(name.replace("_", "-") for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        command.name = cmd_name
        return command


@click.group(cls=_LazyGroup)
@click.version_option(package_name="turnery")
def main() -> None:
    """Write, check and host turn-based board games."""
