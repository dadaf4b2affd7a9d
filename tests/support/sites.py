"""Running sites that tests share. A test makes its own guests and tables, and stops nothing."""

import pytest
import redis

from support import TEST_GAMES
from support.databases import (
    REDIS,
    database_url,
    fresh_postgres,
    postgres_url,
    redis_url,
    unreachable,
)
from support.server import Server

__all__ = ["GAMES", "cluster", "database_url", "each_site", "postgres_url", "redis_url", "served"]

GAMES = TEST_GAMES / "api"


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One process on SQLite."""
    with Server(tmp_path_factory.mktemp("served"), games=[GAMES], bundled=True) as server:
        yield server


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Two processes with a data folder each, which PostgreSQL and Redis make one site."""
    try:
        with redis.Redis.from_url(REDIS, socket_connect_timeout=10) as client:
            client.ping()
    except redis.RedisError as error:
        unreachable(f"no Redis (set TURNERY_TEST_REDIS): {error}")
    with fresh_postgres() as url:
        shared = {"games": [GAMES], "database": url, "redis": REDIS, "bundled": True}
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
