"""The site inside the test's own process, and visitors who use its pages as a browser would."""

import html
import itertools
import re
import shutil
from contextlib import contextmanager, nullcontext
from unittest import mock

import pytest
from argon2 import PasswordHasher, profiles

from support import TEST_GAMES
from support.databases import fresh_postgres
from turnery.site.app import create_app
from turnery.site.server.run import build_services
from turnery.site.settings import Settings

GAMES = TEST_GAMES / "lobby"
PASSWORD = "walnut and brass"

_numbers = itertools.count(1)


def unique(name):
    return f"{name}{next(_numbers)}"


def text_of(response):
    """What a page says, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


class Visitor:
    """One browser, with its own cookies."""

    def __init__(self, site):
        self.site = site
        self.client = site.app.test_client()
        self.csrf = re.search(r'name="csrf-token" content="([^"]+)', self.get("/login").text)[1]

    @property
    def token(self):
        cookie = self.client.get_cookie("turnery_login")
        return cookie and cookie.value

    @property
    def user(self):
        login = self.site.services.accounts.authenticate(self.token)
        return login and login.user

    def get(self, path, **details):
        return self.client.get(path, **details)

    def read(self, path, **details):
        response = self.get(path, **details)
        assert response.status_code == 200, (response.status_code, text_of(response))
        return text_of(response)

    def submit(self, path, fields=None, **more):
        return self.client.post(path, data={"csrf_token": self.csrf, **(fields or {}), **more})

    def do(self, path, fields=None, **more):
        """Submits a form, expects it to be accepted, and gives the address it leads to."""
        response = self.submit(path, fields, **more)
        assert response.status_code == 303, (response.status_code, text_of(response))
        return response.location

    def api(self, path, body=None):
        return self.client.post(path, json=body or {}, headers={"X-CSRFToken": self.csrf})

    def create(self, fields=None, **more):
        """Sets up a table of the test game, and gives its id. The host moves first."""
        fields = {"order": "joining", **(fields or {})}
        return self.do("/games/lanterns", fields, **more).rpartition("/")[2]


class Site:
    """Serves its own copy of the test games, so a test may edit their files."""

    def __init__(self, services, games):
        self.services, self.games = services, games
        self.tables = services.tables
        self.app = create_app(services)

    def visitor(self):
        return Visitor(self)

    def guest(self, name="Guest"):
        visitor = self.visitor()
        visitor.do("/guest", name=name)
        return visitor

    def member(self, name="Member"):
        visitor = self.visitor()
        visitor.do("/register", name=unique(name), password=PASSWORD)
        return visitor

    def admin(self):
        visitor = self.member("Admin")
        self.services.accounts.set_admin(visitor.user, True)
        return visitor

    def playing(self, host, *others, **fields):
        """The id of a running table."""
        table = host.create(players=1 + len(others), **fields)
        for other in others:
            other.do(f"/tables/{table}/join")
        host.do(f"/tables/{table}/start")
        return table

    def act(self, table, visitor, action):
        prompt = visitor.get(f"/api/tables/{table}").json["prompt"]
        body = {"action": action, "args": {}, "id": unique("move"), "prompt": prompt}
        return visitor.api(f"/api/tables/{table}/actions", body)


@contextmanager
def open_site(folder, rate_limits=False, bundled=False, **settings):
    """The bundled games take a second to load, so they come only if asked for."""
    games = folder / "games"
    if not games.exists():
        shutil.copytree(GAMES, games)
    with nullcontext() if bundled else mock.patch("turnery.modules.catalog._installed", list):
        services = build_services(
            Settings(data=folder / "data", games=(games,), rate_limits=rate_limits, **settings)
        )
    try:
        # Still Argon2, but at a cost that hundreds of test users can afford.
        cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
        with mock.patch("turnery.site.accounts.passwords._hasher", cheap):
            yield Site(services, games)
    finally:
        services.tables.close()
        services.bus.close()
        services.database.close()


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    """A site on each database, shared by one module's tests. That may set `BUNDLED_GAMES`."""
    folder, bundled = tmp_path_factory.mktemp("site"), hasattr(request.module, "BUNDLED_GAMES")
    database = fresh_postgres() if request.param == "postgres" else nullcontext()
    with database as url, open_site(folder, bundled=bundled, database=url) as opened:
        yield opened
