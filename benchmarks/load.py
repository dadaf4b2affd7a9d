"""Puts players at a server's tables, through the driver in driver/, and measures their play."""

import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from benchmarks.processes import HERE, BenchmarkError, running
from benchmarks.servers import Server
from turnery.modules import GameModule
from turnery.site.accounts.identity import LOGIN_COOKIE

MOVES_IN_REVERSI = 60


@dataclass(frozen=True)
class Effort:
    """How long and how often to measure. `scale` shrinks every size, for a brief trial."""

    runs: int = 3
    seconds: float = 6
    scale: float = 1
    only: tuple[str, ...] = ()
    baseline: str = "4b24edb"
    python: str | None = None
    whole_games: bool = False

    def among(self, rows: list[str]) -> list[str]:
        """Those of a section's rows that were asked for."""
        if chosen := [row for row in rows if row in self.only or not self.only]:
            return chosen
        raise BenchmarkError(f"--only names none of this section's rows: {', '.join(rows)}")

    def sized(self, count: int) -> int:
        return max(1, round(count * self.scale))


@dataclass(frozen=True)
class Played:
    """One stretch of play. Bytes are per move and viewer; delays are until the last viewer."""

    moves: int
    games: int
    seconds: float
    wire_bytes: float
    text_bytes: float
    median_ms: float
    p99_ms: float
    server_cpu: float
    services_cpu: float

    @property
    def server_ms(self) -> float:
        return 1000 * self.server_cpu / self.moves

    @property
    def services_ms(self) -> float:
        return 1000 * self.services_cpu / self.moves

    @property
    def cpu_ms(self) -> float:
        """Per move, with the database's."""
        return self.server_ms + self.services_ms

    @property
    def rate(self) -> float:
        return self.moves / self.seconds


class Crowd:
    """The people at some tables. A finished game is replaced at once."""

    def __init__(self, server: Server, driver: subprocess.Popen[str]) -> None:
        self._server = server
        self._driver = driver

    def create(
        self,
        tables: int,
        *,
        html: bool = False,
        game: str = "reversi",
        players: int = 2,
        spectators: int = 1,
        mix: Sequence[GameModule] = (),
        options: dict[str, int] | None = None,
    ) -> list[str]:
        """Start the tables, and give their ids. With a `mix`, they take its games in turn."""
        server = {"kind": self._server.kind, "url": self._server.url, "cookie": LOGIN_COOKIE}
        people = {"players": players, "spectators": spectators, "html": html}
        games = [{"game": each.name, "players": players_for(each)} for each in mix]
        wanted = {"tables": tables, "mix": games or [{"game": game, "options": options or {}}]}
        return list(self._ask("create", server | people | wanted))

    def connect(self) -> None:
        self._ask("connect", {})

    def play(self, **limits: float) -> Played:
        """Play for `seconds`, or `moves` or `games` at each table; flat out, or at a `rate`.

        With `cut`, the players abandon each game after so many moves.
        """
        before = self._server.cpu()
        answer = self._ask("play", limits)
        server, services = (
            now - then for now, then in zip(self._server.cpu(), before, strict=True)
        )
        return Played(**answer, server_cpu=server, services_cpu=services)

    def _ask(self, command: str, arguments: object) -> Any:
        assert self._driver.stdin and self._driver.stdout
        print(json.dumps([command, arguments]), file=self._driver.stdin, flush=True)
        if not (answer := self._driver.stdout.readline()):
            raise BenchmarkError(f"the driver failed during {command!r}; its error is above")
        return json.loads(answer)


@contextmanager
def crowd_at(server: Server) -> Iterator[Crowd]:
    command = ["node", HERE / "driver" / "main.js"]
    with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
        yield Crowd(server, driver)


def players_for(module: GameModule) -> int:
    """The size of table at which a game is measured."""
    return max(count for count in module.info.players if count <= 4)


def steady_play(
    server: Server,
    effort: Effort,
    *,
    html: bool = False,
    tables: int = 50,
    spectators: int = 1,
    rate: float = 0,
    when_warm: Callable[[], object] = lambda: None,
) -> Played:
    """Reversi, once the server is warm and the tables are at all stages of a game."""
    with warm_crowd(server, effort, html=html, tables=tables, spectators=spectators) as crowd:
        when_warm()
        return crowd.play(seconds=effort.seconds, rate=rate * effort.scale)


@contextmanager
def warm_crowd(
    server: Server, effort: Effort, *, html: bool, tables: int = 50, spectators: int = 1
) -> Iterator[Crowd]:
    with crowd_at(server) as crowd:
        crowd.create(effort.sized(tables), html=html, spectators=spectators)
        crowd.connect()
        crowd.play(moves=MOVES_IN_REVERSI, spread=True)
        crowd.play(seconds=effort.seconds / 3)
        yield crowd


def install_driver() -> None:
    """Install the Node.js packages, unless those of the lock file are there."""
    stamp, wanted = HERE / "node_modules" / ".installed", (HERE / "package-lock.json").read_text()
    if not stamp.exists() or stamp.read_text() != wanted:
        command = ["npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts"]
        with running(command, cwd=HERE, stdout=subprocess.DEVNULL) as npm:
            if npm.wait():
                raise BenchmarkError("npm could not install the benchmarks' packages")
        stamp.write_text(wanted)
