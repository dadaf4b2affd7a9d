"""The soak's own servers, and the faults that it deals them."""

import os
import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

import sqlalchemy as sa

from support.clients import wait_until
from support.databases import REDIS, fresh_postgres
from support.processes import children, descendants, full_disk, survivors
from support.relay import Relay
from support.server import Server

ORPHAN_SECONDS = 45
LONG_OUTAGE_SECONDS = 70
VANISHING = "machine vanishes in mid-move"


class Fleet:
    """One site. `serving` is what a load balancer would offer: the servers that are up."""

    def __init__(self, servers, database, kills, outages, hangs=None):
        self.servers, self.database = servers, database
        self.kills = kills
        """Each (what to kill, at which server)."""
        self.outages = outages
        """By name, the context managers during which something is out of order."""
        self.hangs = hangs or {}
        """The same for faults that last until every table has gone on in spite of them."""
        self.serving = list(servers)
        self.dealt = Counter()
        self.orphans = []
        self.move_sent = threading.Event()

    def kill(self, what, server, chance):
        """SIGKILL, aimed at the moment when a move is under way. Gives what mends it."""
        workers_started = server.log().count('"Serving"')
        pid = server.process.pid
        victim = chance.choice(children(pid)) if what == "worker" else pid
        dependants = descendants(victim)
        self.move_sent.clear()
        self.move_sent.wait(1)
        time.sleep(chance.uniform(0, 0.01))
        if what != "worker":
            self.serving = [other for other in self.servers if other is not server]
        (os.killpg if what == "whole server" else os.kill)(victim, signal.SIGKILL)
        self.dealt[f"kill: {what}"] += 1
        for orphan in survivors(dependants, ORPHAN_SECONDS):
            self.orphans.append(f"process {orphan} outlived its {what}")
            os.kill(orphan, signal.SIGKILL)

        def mend():
            if what == "worker":
                wait_until(lambda: server.log().count('"Serving"') > workers_started, seconds=120)
            else:
                server.process.wait()
                server.port = 0  # the old one may be someone else's by now
                server.start()
                self.serving = list(self.servers)

        return mend


@contextmanager
def on_sqlite(folder):
    """One process, whose disk can fill up."""
    with Server(folder) as server:
        kills = [("whole server", server), ("main process", server)]
        yield Fleet([server], server.database, kills, {"full disk": lambda: full_disk(server)})


@contextmanager
def on_postgres(folder):
    """A server with two workers and one with a single process, behind relays that can fail."""
    with ExitStack() as stack:
        url = stack.enter_context(fresh_postgres())
        plain = sa.make_url(url).update_query_dict({"sslmode": "disable"})
        database = stack.enter_context(Relay(plain.render_as_string(hide_password=False)))
        wests_link = stack.enter_context(Relay(database.url))
        redis = stack.enter_context(Relay(REDIS))
        east = Server(folder / "east", workers=2, database=database.url, redis=redis.url)
        west = Server(folder / "west", database=wests_link.url, redis=redis.url)
        for server in (east, west):
            stack.enter_context(server)
        kills = [("worker", east), ("whole server", west), ("main process", east)]
        kills += [("worker", east), ("main process", west), ("worker", east)]
        kills += [("whole server", west), ("whole server", east)]
        outages = {"database cut": lambda: _cut(database), "Redis cut": lambda: _cut(redis)}
        hangs = {
            VANISHING: lambda: _vanished(fleet, west, wests_link),
            "database hangs": lambda: _silent(database, seconds=5),
            "Redis hangs": lambda: _silent(redis, seconds=5),
            "long Redis outage": lambda: _long_cut(redis),
        }
        fleet = Fleet([east, west], url, kills, outages, hangs)
        yield fleet


@contextmanager
def _cut(relay):
    relay.cut()
    try:
        yield
    finally:
        relay.mend()


@contextmanager
def _long_cut(relay):
    ends = time.monotonic() + LONG_OUTAGE_SECONDS
    with _cut(relay):
        yield
        time.sleep(max(0, ends - time.monotonic()))


@contextmanager
def _silent(relay, seconds):
    """The open links never answer again, nor do those opened in the first seconds."""
    relay.silence()
    mending = threading.Timer(seconds, relay.mend)
    mending.start()
    yield
    mending.join()


@contextmanager
def _vanished(fleet, server, link):
    """The database gets a move's INSERT, and then nothing more from that machine.

    Afterwards the machine wakes up, with its old requests still in hand.
    """
    link.silenced.clear()
    link.silence_after(b"INSERT INTO moves")
    fleet.serving = [server]
    assert link.silenced.wait(90), "no move reached the server that was to vanish"
    os.killpg(server.process.pid, signal.SIGSTOP)
    try:
        fleet.serving = [other for other in fleet.servers if other is not server]
        yield
    finally:
        link.mend()
        os.killpg(server.process.pid, signal.SIGCONT)
        fleet.serving = list(fleet.servers)


SITES = {"sqlite": on_sqlite, "postgres": on_postgres}
