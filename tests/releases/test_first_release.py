"""What release 1 allowed or counted differently stays whole."""

import re
import sqlite3
from contextlib import ExitStack, closing

import pytest

from releases import stored
from support.databases import fresh_postgres
from support.visitors import open_site
from turnery.storage.database import SQLITE_FILE

TWIN = "\u0410nn"  # with a Cyrillic A


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def old(request, tmp_path_factory):
    """The stored site, where Bob has taken a name like Ann's, and her password."""
    folder = tmp_path_factory.mktemp("first")
    contents = stored.restore(stored.HERE / "1", folder / "data")
    with closing(sqlite3.connect(folder / "data" / SQLITE_FILE)) as database, database:
        database.execute(
            "UPDATE users SET name = ?, name_key = ?, "
            "password_hash = (SELECT password_hash FROM users WHERE id = 1) WHERE id = 2",
            [TWIN, TWIN.casefold()],
        )
    with ExitStack() as stack:
        url = stack.enter_context(fresh_postgres()) if request.param == "postgres" else None
        if url:
            stored.turnery("move-database", "--data", folder / "data", "--database", url)
        yield stack.enter_context(open_site(folder, bundled=True, database=url)), contents


@pytest.mark.slow
def test_old_scores_are_shown_as_their_game_does_and_ratings_stay(old):
    site, contents = old
    visitor = site.visitor()
    tables = contents["tables"].values()
    hearts = next(each for each in tables if each["game"] == "hearts" and each["result"])
    points = [-entry["score"] for entry in hearts["result"]]
    record = visitor.read("/players/2/hearts")
    assert (
        f"Score {TWIN} {points[1]} All players {sum(points) / 4:g} Winners {min(points)}" in record
    )
    assert re.search(rf"Place 4 of 4 Score {points[1]} ", visitor.read("/players/2"))
    for game, user, rating in contents["ratings"]:
        assert f"Rating {rating} " in visitor.read(f"/players/{user}/{game}")


@pytest.mark.slow
def test_members_whose_names_look_the_same_both_sign_in_and_no_third_joins(old):
    site, contents = old
    password = contents["login"]["password"]
    for user, name in enumerate(("Ann", TWIN), 1):
        visitor = site.visitor()
        visitor.do("/login", name=name, password=password)
        assert visitor.user.id == user
    site.services.accounts.delete(site.services.accounts.user(1))
    for name in ("Ann\ufe0f", "\u0391nn", "Ann"):
        assert "is taken" in site.visitor().submit("/register", name=name, password=password).text
