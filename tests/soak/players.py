"""People who play through any fault as the page does: reconnect, and repeat with the same id."""

import hashlib
import json
import time
import uuid
from dataclasses import dataclass, field

import websocket

from support.clients import Client, Refused, Socket
from support.templates import apply_patch
from turnery.site.table.table_json import LOG_VERSIONS

DOORS = ("socket", "page", "http")
OVERTAKEN = {"stale", "not_your_turn", "no_undo", "finished", "seat_left"}
_SILENCE_SECONDS = 12  # a little over the time between pings
_POLL_SECONDS = 0.2
_LONGEST_THOUGHT = 0.3
_CHANCE_OF_UNDO = 0.4
_CHANCE_OF_DROP = 0.05


class Lost(Exception):
    """No answer came, or one that says to try again."""


class Stopped(Exception):
    """The soak has given up waiting."""


_LOST = (Lost, Refused, OSError, websocket.WebSocketException)


def digest(value):
    """The same for a value and for its JSON."""
    plain = json.loads(json.dumps(value))
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]


@dataclass
class Memory:
    """All that one player was told."""

    door: str
    seat: int
    version: int = 0
    status: str = "playing"
    result: list | None = None
    acknowledged: list = field(default_factory=list)
    """Each {"version", "id", "kind", "action", "args", "last_sent"}."""
    views: dict = field(default_factory=dict)
    """A digest of the view, by version."""
    pages: dict = field(default_factory=dict)
    """A digest of the page wherever a run of patches ended, by version."""
    log: list = field(default_factory=list)
    logged_versions: list = field(default_factory=list)
    departure: str | None = None
    drops: int = 0
    complaints: list = field(default_factory=list)


class Caller:
    """Makes HTTP requests until one is answered."""

    def __init__(self, run, token, chance):
        self.run, self.token, self.chance = run, token, chance

    def ask(self, path, body=None):
        return self.persist(lambda: self.request(path, body))

    def persist(self, attempt):
        while not self.run.over.is_set():
            try:
                return attempt()
            except _LOST:
                self.hang_up()
                time.sleep(self.chance.uniform(0.1, 0.5))
        raise Stopped

    def hang_up(self):
        """There is no lasting connection here."""

    def address(self):
        if not (serving := self.run.fleet.serving):
            raise Lost
        return self.chance.choice(serving).url

    def request(self, path, body=None):
        method = "GET" if body is None else "POST"
        client = Client(self.address(), self.token)
        response = client.request(method, path, json=body, timeout=_SILENCE_SECONDS)
        if response.status_code == 503:
            raise Lost
        return response.json()


class _Line(Socket):
    """A socket whose loss is no surprise."""

    def listen(self):
        if not self._read():
            raise Lost

    def answer(self, number):
        while number not in self._answers:
            self.listen()
        return self._answers.pop(number)

    def take_updates(self):
        events, self.received, self._unclaimed, self.raw = self.received, [], [], []
        return [data for name, data in events if name == "update"]


class Player(Caller):
    """Plays one seat at random, by one of the DOORS. `exit` is (command, after how many moves)."""

    def __init__(self, run, token, chance, table, memory, exit=None):
        super().__init__(run, token, chance)
        self.table, self.memory, self._exit = table, memory, exit
        self._line = None
        self._latest, self._page, self._is_patched = {}, [], False

    def play(self):
        memory, awaited = self.memory, 1
        try:
            while memory.status == "playing":
                if memory.version < awaited:
                    self.persist(self._listen)
                else:
                    awaited = self._decide() or memory.version + 1
            self._remember_page()
        finally:
            self.hang_up()

    def hang_up(self):
        line, self._line = self._line, None
        if line:
            line.close()
            for update in line.take_updates():
                self._apply(update)

    def _decide(self):
        """Sends what there is to send, and gives the version to wait for."""
        seen, memory = self._latest, self.memory
        if self._exit and len(memory.acknowledged) >= self._exit[1]:
            (command, _moves), self._exit = self._exit, None
            self._command(command, {})
            memory.departure = command
            return seen["version"] + 1
        can_undo = json.loads(self._page[0])[2] if self._page else seen["can_undo"]
        if can_undo and self.chance.random() < _CHANCE_OF_UNDO:
            kind, body = "undo", {"version": seen["version"]}
        elif seen.get("moves"):
            kind, body = "act", self.chance.choice(seen["moves"]) | {"prompt": seen["prompt"]}
            self.run.calm.wait(self.chance.uniform(0, _LONGEST_THOUGHT))
        else:
            return None
        body["id"] = uuid.uuid4().hex
        if not (version := self._command(kind, body).get("version")):
            return seen["version"] + 1
        move = {key: body.get(key) for key in ("id", "action", "args")}
        memory.acknowledged.append(
            move | {"version": version, "kind": kind, "last_sent": self._last_sent}
        )
        self.run.moves += 1
        return version

    def _command(self, name, body):
        answer = self.persist(lambda: self._send(name, body))
        if "error" in answer and answer["error"]["code"] not in OVERTAKEN:
            self.memory.complaints.append(f"{name} {body} was answered with {answer}")
        return answer

    def _send(self, name, body):
        line = None if self.memory.door == "http" else self._connect()
        self._last_sent = time.time()
        self.run.fleet.move_sent.set()
        if line is None:
            path = "actions" if name == "act" else name
            return self.request(f"/api/tables/{self.table}/{path}", body)
        number = line.emit(name, {"table": self.table, **body})
        if not self.run.calm.is_set() and self.chance.random() < _CHANCE_OF_DROP:
            self.memory.drops += 1
            raise Lost
        return self._answer(number)

    def _answer(self, number):
        answer = self._line.answer(number)
        for update in self._line.take_updates():
            self._apply(update)
        if answer.get("error", {}).get("code") == "unavailable":
            raise Lost
        return answer

    def _connect(self):
        if self._line is None:
            try:
                self._line = _Line(self.address(), {"token": self.token}, _SILENCE_SECONDS)
            except ValueError:  # the handshake broke off
                raise Lost from None
            wish = {"table": self.table, "since": self.memory.version or None}
            wish |= {"html": self.memory.door == "page", "moves": True}
            if "error" in (answer := self._answer(self._line.emit("watch", wish))):
                self.memory.complaints.append(f"watch was answered with {answer}")
                raise Lost
        return self._line

    def _listen(self):
        if self.memory.door == "http":
            picture, held = self.request(f"/api/tables/{self.table}"), self.memory.version
            if picture["version"] == held:
                time.sleep(_POLL_SECONDS / (4 if self.run.calm.is_set() else 1))
            else:
                news = [line for line in picture["log"] if line["version"] > held]
                self._apply(picture | {"log": news})
        elif self._line is None:
            self._connect()
        else:
            self._line.listen()
            for update in self._line.take_updates():
                self._apply(update)

    def _apply(self, update):
        memory, version = self.memory, update["version"]
        is_patch = memory.door == "page" and not update.get("full")
        least = memory.version + (not update.get("full"))
        if version < least or (is_patch and version > least):
            memory.complaints.append(f"version {version} came after {memory.version}")
        if memory.door == "page":
            self._redraw(update)
        else:
            memory.views[version] = digest(update["view"])
            memory.log += [{k: v for k, v in line.items() if k != "at"} for line in update["log"]]
            first = max(memory.version, version - LOG_VERSIONS) + 1
            memory.logged_versions += range(first, version + 1)
            memory.result = update.get("result")
        memory.version, memory.status = version, update.get("status", "playing")
        self._latest = update

    def _redraw(self, update):
        for change in (*update.get("pauses", ()), update):
            if "page" in change:
                self._remember_page()
                self._page, self._is_patched = change["page"], False
            else:
                self._page = [*map(apply_patch, self._page, change["patch"])]
                self._is_patched = True

    def _remember_page(self):
        if self._is_patched:
            self.memory.pages[self.memory.version] = page_digest(self._page)


def page_digest(page):
    """Without the status line, which may be the latest news rather than part of the position."""
    return digest(page[:2] + page[3:])
