"""What pages cost: the server as history piles up, and the visitor in bytes."""

import random
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import sqlalchemy as sa
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.load import Effort, crowd_at, players_for
from benchmarks.processes import BenchmarkError
from benchmarks.report import figure, in_turn, table
from benchmarks.servers import Server, scratch, turnery
from turnery.modules import Catalog
from turnery.site.app import create_app
from turnery.site.server.run import build_services
from turnery.site.services import Services
from turnery.site.settings import Settings

_TABLES_PER_USER = 10
_REGULAR = 1
_PAGES = {
    "Lobby": "/",
    "Profile": f"/players/{_REGULAR}",
    "Leaderboard": "/leaderboards/reversi",
}
_TRANSFERS = """() => ["navigation", "resource"]
    .flatMap((type) => performance.getEntriesByType(type)).map((entry) => entry.transferSize)"""


@contextmanager
def _site_in(data: Path) -> Iterator[Services]:
    """A site to fill quickly: it has no server, and does not wait for the disk."""
    site = build_services(Settings(data=data, rate_limits=False))
    create_app(site)  # from now on, finished tables are rated
    site.database.close()
    no_waiting = "PRAGMA synchronous=OFF"
    sa.event.listen(site.database.engine, "connect", lambda driver, _: driver.execute(no_waiting))
    with closing(site.database), closing(site.tables):
        yield site


def _start_table(site: Services, host: int, other: int) -> str:
    table_id = site.tables.lobby.create(host, "reversi", 2).id
    site.tables.lobby.join(table_id, other)
    return site.tables.lobby.start(table_id, host).id


def _make_history(data: Path, finished: int) -> None:
    """Rated tables that end by resignation, a tenth of them the regular's; and 40 current ones."""
    chance = random.Random(0)
    with _site_in(data) as site:
        names = (f"Player {n}" for n in range(3 + finished // _TABLES_PER_USER))
        _regular, *others = (site.accounts.store.add_user(name, "no password").id for name in names)
        for number in range(finished):
            host, other = chance.sample(others, 2)
            pair = (_REGULAR if number % 10 == 0 else host, other)
            site.tables.departures.resign(_start_table(site, *pair), chance.choice(pair))
        for _ in range(20):
            site.tables.lobby.create(chance.choice(others), "reversi", 2)
            _start_table(site, *chance.sample(others, 2))


def _page_ms(server: Server, path: str, requests: int) -> float:
    with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:

        def fetch() -> None:
            connection.request("GET", path)
            with connection.getresponse() as response:
                if response.status != 200 or not response.read():
                    raise BenchmarkError(f"{path} answered {response.status}")

        fetch()
        before = server.cpu()[0]
        for _ in range(requests):
            fetch()
        return 1000 * (server.cpu()[0] - before) / requests


def history(effort: Effort) -> str:
    """Pages with 2,000 and 20,000 finished tables"""
    rows = []
    for finished in map(effort.sized, (2000, 20_000)):
        with scratch() as data:
            _make_history(data, finished)
            with turnery(data=data) as server:
                cost = partial(_page_ms, server, requests=effort.sized(200))
                pages = {name: partial(cost, path) for name, path in _PAGES.items()}
                costs = in_turn(effort.runs, pages)
        rows.append([f"{finished:,}", *(figure(runs, 1) for runs in costs.values())])
    return table(["Finished tables", *(f"{name}, CPU ms" for name in _PAGES)], rows)


def _visit(page: Page, url: str) -> str:
    page.goto(url, wait_until="networkidle")
    sizes = [size for size in page.evaluate(_TRANSFERS) if size]
    return f"{sum(sizes) / 1024:.0f} KiB, {len(sizes)} request{'s' * (len(sizes) != 1)}"


def weight(effort: Effort) -> str:
    """A table page's weight in Chromium, without its socket"""
    modules = Catalog().games
    rows = []
    with turnery() as server, crowd_at(server) as crowd, chromium() as browser:
        for name in effort.among(sorted(modules)):
            module = modules[name]
            with browser.new_context() as context:
                page = context.new_page()
                two_tables = crowd.create(2, game=name, players=players_for(module))
                visits = [_visit(page, f"{server.url}/tables/{each}") for each in two_tables]
            rows.append([module.info.name, *visits])
    return table(["Game", "First visit", "Another table, later"], rows)
