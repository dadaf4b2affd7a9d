"""Table services on a test database. `race` takes turns, `ballot` does not."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import pytest

from support import TEST_GAMES
from turnery.engine.errors import Refusal
from turnery.modules import Catalog
from turnery.storage.accounts import AccountStore
from turnery.storage.database import Database
from turnery.storage.schema.tables import site
from turnery.tables import TableService
from turnery.tables.bus import open_bus

GAMES = TEST_GAMES / "tables"
GOAL, TROUBLE, SPEED = 100, 101, 200
FAR = {GOAL: 5000}
ANN, BOB, CY, DEE, EVE = USERS = range(1, 6)


class Club:
    """One site with five users. Each of its workers has its own connections, cache and bus."""

    def __init__(self, database, games):
        self.database = database
        self.games = shutil.copytree(GAMES, games)
        self._closers = []
        accounts = AccountStore(database)
        for name in ("Ann", "Bob", "Cy", "Dee", "Eve"):
            accounts.add_user(name)

    def worker(self, redis=None, limits=False, url=None, **more):
        """Without `redis`, it hears nothing from the others: every message is lost."""
        database = Database(url or self.database.engine.url.render_as_string(hide_password=False))
        bus, catalog = open_bus(redis, database), Catalog([self.games])
        service = TableService(database, catalog, bus, limits, **more)
        service.database, service.bus, service.catalog = database, bus, catalog
        self._closers += [service.close, bus.close, database.close]
        return service

    def worker_later(self, seconds):
        """A worker of this site after it has served for so much longer."""
        with self.database.write() as conn:
            conn.execute(site.update().values(uptime=site.c.uptime + seconds))
        return self.worker()

    def edit_game(self, file, old, new):
        path = self.games / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def close(self):
        for close in self._closers:
            close()


@pytest.fixture
def club(database, tmp_path, monkeypatch):
    monkeypatch.setattr("turnery.modules.catalog._installed", list)  # they take time to load
    opened = Club(database, tmp_path / "games")
    yield opened
    opened.close()


@pytest.fixture
def service(club):
    return club.worker()


def started(service, game="race", users=(ANN, BOB), bots=0, options=None, **flags):
    """The id of a running table, with the users in their order and then the bots."""
    table_id = service.lobby.create(users[0], game, len(users) + bots, options, **flags).id
    for user in users[1:]:
        service.lobby.join(table_id, user)
    for _ in range(bots):
        service.lobby.add_bot(table_id, users[0])
    service.lobby.start(table_id, users[0])
    return table_id


def advance(service, table_id, user, by=1, **more):
    return service.play.act(table_id, user, "advance", {"by": by}, **more)


def finish(service, table_id):
    """Play a race between humans to its end, which the first to move wins."""
    while (table := service.cache.get(table_id)).active:
        advance(service, table_id, table.seats[table.active[0] - 1].user, 2)
    return table


def scores(table):
    return [player["score"] for player in table.view(None)["players"]]


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.code == code


def until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.02)
    return result


def at_once(*calls):
    """Run the calls in threads that start together. A refusal's result is its code."""
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        except Refusal as refusal:
            return refusal.code

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
