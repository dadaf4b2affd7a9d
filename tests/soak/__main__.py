"""The long form: `PYTHONPATH=tests python -m soak`."""

import shutil
import signal
import sys
import tempfile
from pathlib import Path

import click

from soak.fleet import SITES
from soak.run import soak
from soak.verdict import problems, summary


@click.command()
@click.option("--site", "sites", type=click.Choice(list(SITES)), multiple=True, default=list(SITES))
@click.option("--kills", type=click.IntRange(1), default=50, help="For each site.")
@click.option("--tables", type=click.IntRange(1), default=6, help="How many at a time.")
@click.option("--seed", default=0, help="Repeats the choices, though not their timing.")
def main(sites, kills, tables, seed):
    """Play while killing servers. Exits with 1 if anything was lost, doubled or stuck."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    failed = False
    for site in sites:
        folder = Path(tempfile.mkdtemp(prefix="turnery-soak-"))
        click.echo(f"{site}: the servers' logs are in {folder}, and stay there if it fails")
        evidence = soak(site, folder, kills, tables, seed)
        for name, count in summary(evidence).items():
            click.echo(f"{count:8,}  {name}")
        found = problems(evidence)
        click.echo("\n".join([*found, f"{site}: {len(found)} problems"]))
        if found:
            failed = True
        else:
            shutil.rmtree(folder)
    sys.exit(failed)


main()
