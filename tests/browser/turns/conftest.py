import pytest

from support.parley import parley
from support.table_page import TablePage

__all__ = ["parley"]


@pytest.fixture
def look(parley, new_page):
    """Opens a table's page for a seat."""

    def open_page(table, seat, page=None, **options):
        return TablePage.open(page or new_page(**options), parley, table, table.players[seat - 1])

    return open_page
