"""The long form: `PYTHONPATH=tests python -m soak`."""

import multiprocessing
import shutil
import signal
import sys
import tempfile
import time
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
    fork = multiprocessing.get_context("fork")
    runs = [fork.Process(target=soak_one, args=(site, kills, tables, seed)) for site in sites]
    try:
        for run in runs:  # side by side, since each spends most of its time waiting
            run.start()
        for run in runs:
            run.join()
    finally:
        for run in multiprocessing.active_children():
            run.terminate()
    sys.exit(any(run.exitcode for run in runs))


def soak_one(site, kills, tables, seed):
    began, folder = time.monotonic(), Path(tempfile.mkdtemp(prefix="turnery-soak-"))
    click.echo(f"{site}: the servers' logs are in {folder}, and stay there if it fails")
    evidence = soak(site, folder, kills, tables, seed)
    counts = [f"{count:8,}  {name}" for name, count in summary(evidence).items()]
    found = problems(evidence)
    verdict = f"{site}: {len(found)} problems, in {time.monotonic() - began:.0f} s"
    click.echo("\n".join([*counts, *found, verdict]))
    if found:
        sys.exit(1)
    shutil.rmtree(folder)


main()
