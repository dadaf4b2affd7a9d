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
from turnery.modules import load_module
from turnery.tables import SPEEDS

NAMES = ("Ann", "Bob", "Cleo", "Dev", "Edda")
# Unless the games are a multiple of five, this cycle gives each of them each kind of company.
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
        self.recoveries = []
        """Each (fault, what went on, after how many seconds)."""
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

    def deal_hangs(self, names):
        """Kills would hide what these leave behind, so none is dealt meanwhile."""
        for name in names:
            self._let_play()
            with self.fleet.hangs[name]():
                self._time_tables(name)
            self.fleet.dealt[name] += 1
            if "Redis" in name:
                self._time_chat(name)

    def _time_tables(self, fault):
        """Two versions, since one may have been on its way; and seen by all at the table."""
        began = time.monotonic()
        waiting = {
            table: max(player.memory.version for player in players) + 2
            for table, players in list(self.tables.items())
            if any(player.memory.status == "playing" for player in players)
        }
        while waiting:
            seconds = time.monotonic() - began
            for table, goal in list(waiting.items()):
                seen = [player.memory for player in self.tables[table]]
                went_on = all(each.version >= goal or each.status != "playing" for each in seen)
                if went_on or seconds > _STANDSTILL_SECONDS:
                    self.recoveries.append((fault, f"table {table}", seconds))
                    del waiting[table]
            time.sleep(0.1)

    def _time_chat(self, fault):
        """Moves get round without Redis, so it takes chat to show that workers listen again."""
        began, servers = time.monotonic(), self.fleet.servers
        table = servers[0].table("reversi", start=False)
        ann = table.players[0]
        deaf = [each.visited_by(ann).socket().watch(table.id) for each in servers * 4]
        while deaf and time.monotonic() - began < _STANDSTILL_SECONDS:
            for number, server in enumerate(servers):
                server.visited_by(ann).ok(f"{table.api}/chat", {"text": f"from {number}"})
            time.sleep(0.5)
            deaf = [socket for socket in deaf if len(_chat_heard(socket)) < len(servers)]
        self.recoveries.append((fault, "chat", time.monotonic() - began))
        for server in servers:
            server.close_sockets()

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
        has_bots = company == "bots" and load_module(game).info.bots
        people = seats - (chance.randrange(1, seats) if has_bots else 0)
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


def _chat_heard(socket):
    return {line["text"] for event in socket.events("chat") for line in event["lines"]}


def soak(site, folder, kills, tables=6, seed=0, hangs=None):
    """The Evidence of a run with `tables` at a time. `hangs` names some; by default, all."""
    with SITES[site](folder) as fleet:
        run = Run(fleet, seed)
        try:
            hosts = [run.spawn(run.host_tables) for _ in range(tables)]
            with suppress(Stopped):
                run.deal_hangs(fleet.hangs if hangs is None else hangs)
                run.deal_faults(kills)
            run.calm.set()
            deadline = time.monotonic() + _FINISHING_SECONDS
            for host in hosts:
                host.join(max(0, deadline - time.monotonic()))
        finally:
            run.over.set()
        return gather(run)
