"""Fresh databases and a Redis address. Import the fixtures that a test module needs."""

import os
import secrets
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
import redis
import sqlalchemy as sa

from turnery.storage.database import Database

POSTGRES = os.environ.get("TURNERY_TEST_POSTGRES", "postgresql://postgres@127.0.0.1:5432/postgres")
REDIS = os.environ.get("TURNERY_TEST_REDIS", "redis://127.0.0.1:6379/0")


def unreachable(what):
    """A missing service skips the test on a laptop, and fails it in CI."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(what)
    pytest.skip(what)


@contextmanager
def fresh_postgres(options=""):
    """The URL of a new, empty PostgreSQL database, which is dropped afterwards."""
    name = f"turnery_test_{secrets.token_hex(6)}"
    try:
        admin = psycopg.connect(POSTGRES, autocommit=True, connect_timeout=10)
    except psycopg.OperationalError as error:
        unreachable(f"no PostgreSQL (set TURNERY_TEST_POSTGRES): {error}")
    with admin:
        admin.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield sa.make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    with fresh_postgres() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'turnery.sqlite3'}"
    else:
        with fresh_postgres() as url:
            yield url


@cache
def _migrated_sqlite():
    with TemporaryDirectory() as folder:
        with closing(Database.at(file := Path(folder) / "empty")) as database:
            database.upgrade()
        return file.read_bytes()


def migrated(url):
    """A new site's database. SQLite's is a copy, which is far quicker than the migrations."""
    if url.startswith("sqlite"):
        Path(sa.make_url(url).database).write_bytes(_migrated_sqlite())
    opened = Database(url)
    opened.upgrade()
    with opened.write() as conn:
        conn.execute(sa.text("UPDATE site SET id = :id"), {"id": secrets.token_hex(8)})
    return opened


@pytest.fixture
def database(database_url):
    """A database of each kind, with the schema in place."""
    opened = migrated(database_url)
    yield opened
    opened.close()


@pytest.fixture
def redis_url():
    """Redis is shared, not fresh: each site keeps to a channel and keys of its own."""
    try:
        with redis.Redis.from_url(REDIS, socket_connect_timeout=10) as client:
            client.ping()
    except redis.RedisError as error:
        unreachable(f"no Redis (set TURNERY_TEST_REDIS): {error}")
    return REDIS
