"""Small HTTP and Socket.IO clients that keep all they receive."""

import itertools
import json
import re
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import requests
import websocket

PATIENCE = 45
LOGIN_COOKIE = "turnery_login"


def wait_until(condition, seconds=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(0.03)
    return value


def at_once(*tasks):
    """Runs the functions in the same instant, and gives their results."""
    gate = threading.Barrier(len(tasks))

    def run(task):
        gate.wait()
        return task()

    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(run, tasks))


def action(picture, move=None, **changes):
    """The body that makes `move`, or the first legal one, in a picture or an update."""
    move = move or picture["moves"][0]
    return {**move, "id": uuid.uuid4().hex, "prompt": picture["prompt"], **changes}


def refusal(answer):
    """The code of a refusal, from a response or an acknowledgement, after checking its form."""
    if isinstance(answer, requests.Response):
        assert 400 <= answer.status_code < 500, (answer.status_code, answer.text)
        answer = answer.json()
    assert set(answer) == {"error"}, answer
    assert answer["error"]["message"].strip()
    return answer["error"]["code"]


class Client:
    """One visitor. `received` has the text of every response."""

    def __init__(self, url, token=None, user=None, opened=None):
        self.url, self.token, self.user = url, token, user
        self.received = []
        self._opened = [] if opened is None else opened

    def request(self, method, path, headers=None, **details):
        login = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        details.setdefault("timeout", PATIENCE)
        with requests.Session() as session:
            session.trust_env = False
            response = session.request(
                method,
                self.url + path,
                headers=login | (headers or {}),
                **details,
            )
        self.received.append(response.text)
        return response

    def get(self, path, **details):
        return self.request("GET", path, **details)

    def post(self, path, json=None, **details):
        return self.request("POST", path, json=json, **details)

    def ok(self, path, json=None):
        """POSTs, expects success, and gives the answer."""
        response = self.post(path, json)
        assert response.ok, (path, response.status_code, response.text)
        return response.json()

    def picture(self, table):
        response = self.get(f"/api/tables/{table}")
        assert response.ok, (response.status_code, response.text)
        return response.json()

    def act(self, table, move=None, prompt=None):
        """Makes a move, by default the first legal one, and gives the new version."""
        seen = {"prompt": prompt} if move and prompt else self.picture(table)
        return self.ok(f"/api/tables/{table}/actions", action(seen, move))["version"]

    def socket(self, **options):
        opened = Socket(self.url, {"token": self.token} if self.token else None, **options)
        self._opened.append(opened)
        return opened


class Browser:
    """A client's login as a cookie, with the CSRF token from a page of the site at `url`."""

    def __init__(self, url, client):
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.cookies.set(LOGIN_COOKIE, client.token)
        self.url = url
        page = self.session.get(url, timeout=PATIENCE).text
        self.csrf = re.search(r'name="csrf-token" content="([^"]+)"', page)[1]

    def post(self, path, **details):
        details.setdefault("headers", {"X-CSRFToken": self.csrf})
        return self.session.post(self.url + path, timeout=PATIENCE, **details)


class Refused(Exception):
    """The server would not connect a socket; `args[0]` is what it said."""


class Socket:
    """Socket.IO over one WebSocket. It reads only while a test waits for something.

    `received` has every (event, data) so far, and `raw` the text of every message.
    """

    def __init__(self, url, auth=None, timeout=PATIENCE, **options):
        address = url.replace("http", "ws", 1) + "/socket.io/?EIO=4&transport=websocket"
        self.link = websocket.create_connection(
            address, timeout=timeout, http_no_proxy=["*"], skip_utf8_validation=True, **options
        )
        self.received, self.raw = [], []
        self.connected = True
        self._unclaimed, self._answers = [], {}
        self._numbers = itertools.count(1)
        self.handshake = json.loads(self.link.recv()[1:])
        self.link.send("40" + (json.dumps(auth) if auth is not None else ""))
        if not (answer := self.link.recv()).startswith("40"):
            self.close()
            raise Refused(json.loads(answer[2:]))

    def emit(self, event, *data):
        """Sends without waiting, and gives the number to pass to `answer`."""
        return self.emit_text(json.dumps([event, *data]))

    def emit_text(self, text):
        number = next(self._numbers)
        self.link.send(f"42{number}{text}")
        return number

    def answer(self, number):
        while number not in self._answers:
            assert self._read(), "The socket closed without an answer"
        return self._answers.pop(number)

    def call(self, event, *data):
        return self.answer(self.emit(event, *data))

    def watch(self, table, **options):
        answer = self.call("watch", {"table": table, **options})
        assert "error" not in answer, answer
        return self

    def act(self, table, body):
        return self.call("act", {"table": table, **body})

    def wait(self, event, wanted=lambda data: True):
        """The first such event that no earlier `wait` has returned."""
        deadline = time.monotonic() + PATIENCE
        while True:
            for index, (name, data) in enumerate(self._unclaimed):
                if name == event and wanted(data):
                    return self._unclaimed.pop(index)[1]
            assert time.monotonic() < deadline, f"No such {event} among {self.received[-5:]}"
            assert self._read(), f"The socket closed before the {event}: {self.received[-5:]}"

    def update(self, version):
        """The update that brings this version or a later one."""
        return self.wait("update", lambda update: update["version"] >= version)

    def events(self, name):
        """All such events that the server sent before now."""
        if self.connected:
            self.call("unwatch", {"table": "none"})  # a round trip, to read what is on its way
        return [data for event, data in self.received if event == name]

    def wait_closed(self):
        deadline = time.monotonic() + PATIENCE
        while self._read():
            assert time.monotonic() < deadline, "The socket is still open"

    def close(self):
        """Cuts the link without a goodbye."""
        self.connected = False
        self.link.shutdown()

    def _read(self):
        try:
            text = self.link.recv() if self.connected else ""
        except (websocket.WebSocketConnectionClosedException, ConnectionError):
            text = ""
        self.raw.append(text)
        if not text:
            self.close()
        elif text == "2":
            self.link.send("3")
        elif text.startswith("42"):
            event = tuple(json.loads(text[2:]))
            self.received.append(event)
            self._unclaimed.append(event)
        elif found := re.match(r"43(\d+)(.*)", text, re.DOTALL):
            self._answers[int(found[1])] = json.loads(found[2])[0]
        return self.connected
