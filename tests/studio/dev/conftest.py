"""A studio within the test's own process, on a game from `turnery new`."""

import html
import re
from functools import partial

import pytest

from support.studios import edit
from turnery.studio.dev.app import create_app
from turnery.studio.dev.timeline import Timeline
from turnery.studio.dev.workbench import Workbench
from turnery.studio.new import create_project


class Desk:
    """What the page would send and get. Saving a file reloads, as the watcher would."""

    def __init__(self, folder):
        self.folder = folder
        self.bench = Workbench(folder, partial(Timeline.start, players=None, options={}, seed="1"))
        self.bench.reload()
        self.app = create_app(self.bench, lambda job: job())
        self.client = self.app.test_client()

    def order(self, order, /, **body):
        return self.client.post(f"/orders/{order}", json=body).json

    def error(self, order, /, **body):
        return self.order(order, **body)["error"]["message"]

    def save(self, file, old, new):
        line = edit(self.folder / file, old, new)
        self.bench.reload([file])
        return line

    def snapshot(self, after=0):
        return self.client.get(f"/snapshot?after={after}").json

    def update(self, seat):
        return self.snapshot()["seats"][str(seat)]["update"]

    def record(self):
        return self.client.get("/record.json").json

    @property
    def position(self):
        return self.record()["steps"][-1]["state"]

    @property
    def text(self):
        """The page's words."""
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.snapshot()["html"])).split())

    @property
    def places(self):
        """Where the page says that something is wrong."""
        return re.findall(r'class="s-place">(.*?)<', self.snapshot()["html"])


@pytest.fixture
def game(tmp_path):
    return create_project("kites", tmp_path).resolve() / "kites"


@pytest.fixture
def open_desk():
    return Desk


@pytest.fixture
def desk(game):
    return Desk(game)
