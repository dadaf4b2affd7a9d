"""One soak: keeps several tables going while faults are dealt, then lets them all finish."""

import itertools
import random
import threading
import time
import traceback
from contextlib import nullcontext, suppress

from soak.evidence import gather
from soak.fleet import SITES
from soak.players import DOORS, Caller, Memory, Player, Stopped
from support.members import Member
from support.short_games import SHORT_GAMES
from turnery.tables import SPEEDS

NAMES = ("Ann", "Bob", "Cleo", "Dev")
# With six games, a cycle of five gives each game each kind of company in turn.
COMPANY = ("people", "resign", "bots", "leave", "people")
_MOVES_BETWEEN_FAULTS = 8
_STANDSTILL_SECONDS = 90
_FINISHING_SECONDS = 240


class Run:
    """`calm` is set when the faults end, and `over` when the time is up."""

    def __init__(self, fleet, seed):
        self.fleet, self.seed = fleet, seed
        self.calm, self.over = threading.Event(), threading.Event()
        self.moves = 0
        self.tables = {}
        """By id, its players."""
        self.mishaps = []
        self._numbers = itertools.count()
        members = [Member(fleet.servers[0], "/register", name, "soak and see") for name in NAMES]
        self._tokens = [member.client.token for member in members]

    def spawn(self, work):
        def guarded():
            try:
                work()
            except Stopped:
                pass
            except Exception:
                self.mishaps.append(traceback.format_exc())

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def host_tables(self):
        """One table after another, for as long as the faults last."""
        while True:
            players = self._open_table(next(self._numbers))
            for thread in [self.spawn(player.play) for player in players]:
                thread.join()
            if self.calm.is_set():
                return

    def deal_faults(self, kills):
        chance, fleet = random.Random(self.seed), self.fleet
        outages = itertools.cycle(fleet.outages.items())
        for number, (what, server) in zip(range(kills), itertools.cycle(fleet.kills)):
            self._let_play()
            if number % 2 == 0:
                name, outage = next(outages)
                with outage():
                    time.sleep(chance.uniform(0.2, 2))
                fleet.dealt[name] += 1
                self._let_play()
            name, outage = chance.choice([*fleet.outages.items()])
            with outage() if name == "Redis cut" else nullcontext():
                mend = fleet.kill(what, server, chance)
            fleet.dealt[name] += name == "Redis cut"
            mend()

    def _let_play(self):
        goal, deadline = self.moves + _MOVES_BETWEEN_FAULTS, time.monotonic() + _STANDSTILL_SECONDS
        while self.moves < goal:
            if time.monotonic() > deadline:
                self.mishaps.append("play came to a standstill, so the faults were ended early")
                raise Stopped
            time.sleep(0.03)

    def _open_table(self, number):
        chance = random.Random(f"{self.seed} {number}")
        game = list(SHORT_GAMES)[number % len(SHORT_GAMES)]
        company = COMPANY[number % len(COMPANY)]
        counts, options = SHORT_GAMES[game]
        seats = chance.choice(counts)
        people = seats - (chance.randrange(1, seats) if company == "bots" else 0)
        callers = [Caller(self, token, chance) for token in chance.sample(self._tokens, people)]
        speed = chance.choice(list(SPEEDS))
        order = {"game": game, "players": seats, "options": options | {200: speed}}
        table = callers[0].ask("/api/tables", order)["table"]
        api = f"/api/tables/{table}"
        for caller in callers[1:]:
            caller.ask(f"{api}/join", {})
        for _ in range(seats - people):
            callers[0].ask(f"{api}/bots", {})
        callers[0].ask(f"{api}/start", {})
        players = self.tables[table] = []
        for index, caller in enumerate(callers):
            memory = Memory(DOORS[chance.randrange(len(DOORS))], caller.ask(api)["seat"])
            goes = index == 0 and company in ("leave", "resign")
            exit = (company, chance.randint(1, 4)) if goes else None
            own_chance = random.Random(chance.random())
            players.append(Player(self, caller.token, own_chance, table, memory, exit))
        return players


def soak(site, folder, kills, tables=6, seed=0):
    """The Evidence of a run with `tables` at a time."""
    with SITES[site](folder) as fleet:
        run = Run(fleet, seed)
        try:
            hosts = [run.spawn(run.host_tables) for _ in range(tables)]
            with suppress(Stopped):
                run.deal_faults(kills)
            run.calm.set()
            deadline = time.monotonic() + _FINISHING_SECONDS
            for host in hosts:
                host.join(max(0, deadline - time.monotonic()))
        finally:
            run.over.set()
        return gather(run)
