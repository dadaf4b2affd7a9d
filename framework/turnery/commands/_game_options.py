"""Reads the `--option ID=VALUE` flags of the author's commands."""

import click


def option_values(_context: object, _parameter: object, given: tuple[str, ...]) -> dict[int, int]:
    try:
        return {int(key): int(value) for key, value in (each.split("=") for each in given)}
    except ValueError:
        raise click.BadParameter("write ID=VALUE with two numbers, as in 100=2") from None
