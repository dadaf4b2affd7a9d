"""`python -m turnery` is the `turnery` command."""

from turnery.cli import main

main(prog_name="turnery")
