import pytest

from support import TEST_GAMES
from support.server import Server
from support.table_page import TablePage


@pytest.fixture(scope="session")
def rollers(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("rollers"), games=[TEST_GAMES / "addons"]) as server:
        yield server


@pytest.fixture
def table(rollers):
    return rollers.table("rollers")


@pytest.fixture
def look(rollers, new_page):
    """Opens a table's page for a seat, with a script that runs before the page's own."""

    def open_page(table, seat=1, script="", **options):
        page = new_page(**options)
        page.add_init_script(script)
        return TablePage.open(page, rollers, table, table.players[seat - 1])

    return open_page
