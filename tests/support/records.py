"""A site for the tests of help and ratings, with as many copies of one tiny game as they need."""

import html
import json
import re
import shutil
from contextlib import nullcontext

import pytest

from support import TEST_GAMES
from support.databases import fresh_postgres
from support.visitors import open_site, unique
from turnery.modules import GameModule

GAMES = TEST_GAMES / "records"
TOGETHER = {100: 1}


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    """A site on each database, shared by one module's tests."""
    folder = tmp_path_factory.mktemp("records")
    shutil.copytree(GAMES, folder / "games")
    database = fresh_postgres() if request.param == "postgres" else nullcontext()
    with database as url, open_site(folder, database=url) as opened:
        yield opened


@pytest.fixture
def game(site):
    """The name of a game that no other test has touched."""
    return add_game(site)


def copy_game(games, name, title, with_help=True):
    folder = shutil.copytree(GAMES / "auction", games / name)
    infos = json.loads((folder / "gameinfos.json").read_text())
    (folder / "gameinfos.json").write_text(json.dumps(infos | {"game_name": title}))
    if not with_help:
        (folder / "help.md").unlink()
        shutil.rmtree(folder / "locale")


def add_game(site, title=None, with_help=True):
    name = unique("auction")
    copy_game(site.games, name, title or f"The {name} game", with_help)
    load(site, name)
    return name


def load(site, game):
    site.services.catalog.games[game] = GameModule(game, site.games / game)


def update_module(site, game, file, old, new):
    path = site.games / game / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    load(site, game)


def member(site, name="Member", role="player"):
    """A signed-in visitor with an `id` and a `name`, made without the cost of hashing."""
    accounts, visitor = site.services.accounts, site.visitor()
    user = accounts.store.add_user(unique(name), "no password", role)
    visitor.client.set_cookie("turnery_login", accounts.open_login(user))
    visitor.id, visitor.name = user.id, user.name
    return visitor


def seat(service, game, users, bots=0, options=None, **flags):
    """The id of a running table."""
    table = service.lobby.create(users[0], game, len(users) + bots, options, **flags).id
    for user in users[1:]:
        service.lobby.join(table, user)
    for _ in range(bots):
        service.lobby.add_bot(table, users[0])
    service.lobby.start(table, users[0])
    return table


def play(site, game, bids, **details):
    """The id of a table at which each visitor has made their bid."""
    table = seat(site.tables, game, [visitor.user.id for visitor in bids], **details)
    for visitor, amount in bids.items():
        site.tables.play.act(table, visitor.user.id, "bid", {"amount": amount})
    return table


def link(response, relation):
    """Where the page's "next" or "prev" link leads, if it has one."""
    found = re.search(rf'<a [^>]*rel="{relation}" href="([^"#]+)', response.text)
    return found and html.unescape(found[1])
