"""The soak's own servers, and the faults that it deals them."""

import os
import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

from support.clients import wait_until
from support.databases import REDIS, fresh_postgres
from support.processes import children, descendants, full_disk, survivors
from support.relay import Relay
from support.server import Server

ORPHAN_SECONDS = 45


class Fleet:
    """One site. `serving` is what a load balancer would offer: the servers that are up."""

    def __init__(self, servers, database, kills, outages):
        self.servers, self.database = servers, database
        self.kills = kills
        """Each (what to kill, at which server)."""
        self.outages = outages
        """By name, the context managers during which something is out of order."""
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
    """A server with two workers and one with a single process, behind relays that can be cut."""
    with ExitStack() as stack:
        url = stack.enter_context(fresh_postgres())
        database, redis = stack.enter_context(Relay(url)), stack.enter_context(Relay(REDIS))
        shared = {"database": database.url, "redis": redis.url}
        east = stack.enter_context(Server(folder / "east", workers=2, **shared))
        west = stack.enter_context(Server(folder / "west", **shared))
        kills = [("worker", east), ("whole server", west), ("main process", east)]
        kills += [("worker", east), ("main process", west), ("worker", east)]
        kills += [("whole server", west), ("whole server", east)]
        outages = {"database cut": lambda: _cut(database), "Redis cut": lambda: _cut(redis)}
        yield Fleet([east, west], url, kills, outages)


@contextmanager
def _cut(relay):
    relay.cut()
    try:
        yield
    finally:
        relay.mend()


SITES = {"sqlite": on_sqlite, "postgres": on_postgres}
