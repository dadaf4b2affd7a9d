"""Running sites that tests share. A test makes its own guests and tables, and stops nothing."""

from pathlib import Path

import pytest

from support.databases import REDIS, fresh_postgres
from support.server import Server

GAMES = Path(__file__).parent / "door_games"


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One process on SQLite."""
    with Server(tmp_path_factory.mktemp("served"), games=[GAMES]) as server:
        yield server


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Two processes with a data folder each, which PostgreSQL and Redis make one site."""
    with fresh_postgres() as url:
        shared = {"games": [GAMES], "database": url, "redis": REDIS}
        with (
            Server(tmp_path_factory.mktemp("east"), **shared) as east,
            Server(tmp_path_factory.mktemp("west"), **shared) as west,
        ):
            yield east, west


@pytest.fixture(params=["sqlite", "postgres"])
def each_site(request):
    """A site on each database. Its sockets are closed after the test."""
    sqlite = request.param == "sqlite"
    server = request.getfixturevalue("served") if sqlite else request.getfixturevalue("cluster")[0]
    yield server
    server.close_sockets()
