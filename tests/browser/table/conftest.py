import pytest

from support.page_site import GAMES
from support.server import Server
from support.table_page import TablePage


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site"), games=[GAMES], bundled=True) as server:
        yield server


@pytest.fixture
def table(site):
    return site.table("bazaar")


@pytest.fixture
def look(site, new_page):
    """Opens a table's page as a client, or as nobody."""

    def open_page(table, client=None, path="", **options):
        return TablePage.open(new_page(**options), site, table, client, path)

    return open_page


@pytest.fixture
def ann(look, table):
    """The page of the first seat."""
    return look(table, table.players[0])
