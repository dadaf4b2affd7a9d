"""A real `turnery serve` in a subprocess, with people to use it."""

import os
import random
import re
import signal
import subprocess
import sys
from dataclasses import dataclass

import sqlalchemy as sa

from support import TEST_GAMES
from support.clients import LOGIN_COOKIE, PATIENCE, Client, wait_until
from turnery.storage.database import SQLITE_FILE, Database


class Server:
    """Serves from `folder` on a free port. Use it in `with`; a restart keeps port and data.

    With `games` it starts sooner, without the bundled ones, unless `bundled` asks for them too.
    """

    def __init__(
        self,
        folder,
        games=(),
        database=None,
        redis=None,
        workers=1,
        rate_limits=False,
        flags=(),
        bundled=False,
    ):
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.database = database or f"sqlite:///{self.data / SQLITE_FILE}"
        self.port = 0
        self.url = None
        self.process = None
        self._output = folder / "server.log"
        self._sockets = []
        self._hides_bundled = bool(games) and not bundled
        self._flags = ["--data", self.data, "--workers", workers, *flags]
        for game_folder in games:
            self._flags += ["--games", game_folder]
        if database:
            self._flags += ["--database", database]
        if redis:
            self._flags += ["--redis", redis]
        if not rate_limits:
            self._flags.append("--no-rate-limits")

    def __enter__(self):
        return self.start()

    def __exit__(self, *problem):
        self.close_sockets()
        self.stop()

    def start(self):
        command = [sys.executable, "-m", "turnery", "serve", "--port", self.port, *self._flags]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("TURNERY_")}
        if self._hides_bundled:
            environment["PYTHONPATH"] = str(TEST_GAMES.parent / "no_bundled_games")
        earlier = len(self.log())
        with self._output.open("a") as output:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdout=output,
                stderr=output,
                env=environment,
                start_new_session=True,
            )

        def announced():
            assert self.process.poll() is None, f"The server ended:\n{self.log()}"
            return re.search(r"serving at (http://\S+:(\d+))\n", self.log()[earlier:])

        try:
            found = wait_until(announced, seconds=120)
        except BaseException:
            self.kill()
            raise
        self.url, self.port = found[1], int(found[2])
        return self

    def stop(self):
        """SIGTERM, as a deploy would. Returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self):
        """SIGKILL, to the server and its workers."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def restart(self):
        self.stop()
        return self.start()

    def log(self):
        """All that the server has printed, over all its runs."""
        return self._output.read_text() if self._output.exists() else ""

    def sql(self, statement, **values):
        """Runs a statement behind the server's back, and gives its rows."""
        database = Database(self.database)
        try:
            with database.write() as conn:
                result = conn.execute(sa.text(statement), values)
                return result.all() if result.returns_rows else []
        finally:
            database.close()

    def let_time_pass(self, table, seconds):
        """As if the table's last move had been made that much earlier."""
        earlier = "UPDATE moves SET uptime = uptime - :seconds WHERE table_id = :table"
        self.sql(earlier, seconds=seconds, table=table.id)
        self.sql("UPDATE tables SET revision = revision + 1 WHERE id = :table", table=table.id)

    def close_sockets(self):
        while self._sockets:
            self._sockets.pop().close()

    def client(self, token=None, user=None):
        """Someone who uses this server with a token, which another process may have issued."""
        return Client(self.url, token, user, opened=self._sockets)

    def anonymous(self):
        return self.client()

    def guest(self, name="Guest"):
        answer = self.anonymous().ok("/api/guests", {"name": name})
        return self.client(answer["token"], answer["user"])

    def admin(self):
        client = self.guest("Root")
        promote = "UPDATE users SET role = 'admin', is_guest = false WHERE id = :user"
        self.sql(promote, user=client.user)
        return client

    def visited_by(self, client):
        """The same person, coming to this process."""
        return self.client(client.token, client.user)

    def table(self, game, players=2, options=None, bots=0, start=True, **choices):
        """A full table of `players` seats, the last `bots` of them bots, started unless told."""
        names = ["Ann", "Bob", "Cleo", "Dev", "Edda", "Finn", "Gus", "Hana"]
        people = [self.guest(name) for name in names[: players - bots]]
        return self.seat(people, game, players, options, start, **choices)

    def seat(self, people, game, players, options=None, start=True, **choices):
        """The same for these people, with bots in the seats that are left over."""
        people = list(people)
        order = {"game": game, "players": players, "options": options or {}, **choices}
        table = Table(people[0].ok("/api/tables", order)["table"], people, self.url)
        for person in people[1:]:
            person.ok(f"{table.api}/join")
        for _ in range(players - len(people)):
            people[0].ok(f"{table.api}/bots")
        if start:
            people[0].ok(f"{table.api}/start")
            people.sort(key=lambda person: person.picture(table.id)["seat"])
        return table

    def sign_in(self, page, client):
        """Makes a Playwright page's browser this client."""
        page.context.add_cookies([{"name": LOGIN_COOKIE, "value": client.token, "url": self.url}])


@dataclass
class Table:
    """A table and the people at it, in the order of their seats."""

    id: str
    players: list
    site: str

    @property
    def url(self):
        return f"{self.site}/tables/{self.id}"

    @property
    def api(self):
        return f"/api/tables/{self.id}"

    def picture(self):
        return self.players[0].picture(self.id)

    def turn(self):
        """(a person who can move, their picture), once there is one; None if the game ends."""

        def look():
            for person in self.players:
                picture = person.picture(self.id)
                if picture["moves"]:
                    return [(person, picture)]
                if picture["status"] != "playing":
                    return [None]
            return None

        return wait_until(look)[0]

    def play(self, moves=1, seed=0):
        """Makes that many random legal moves, or fewer if the game ends."""
        chance = random.Random(seed)
        for _ in range(moves):
            if (turn := self.turn()) is None:
                break
            person, picture = turn
            person.act(self.id, chance.choice(picture["moves"]), picture["prompt"])
        return self.picture()

    def finish(self, seed=0):
        picture = self.play(10_000, seed)
        assert picture["status"] == "finished"
        return picture
