"""Pages are drawn with and without reuse, and must be the same."""

import pytest

from support import TEST_GAMES
from turnery.modules import load_module
from turnery.studio.check import Case, check_game, repeatable
from turnery.views.render.board import Viewer

ROLES = TEST_GAMES / "faults" / "roles"


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(repeatable, "plays_the_same_elsewhere", lambda *_: [])


def test_objects_that_print_alike_are_drawn_apart():
    assert check_game(load_module(str(ROLES)), [Case(2)]) == []


def test_a_page_that_reuse_alters_is_found(finds, monkeypatch):
    draw, kept = Viewer.draw, []

    def draw_one_board_for_all_seats(viewer, match):
        board = draw(viewer, match)
        if viewer.seat and viewer._reuse:
            kept.append(board.html)
            board.html = kept[0]
        return board

    monkeypatch.setattr(Viewer, "draw", draw_one_board_for_all_seats)
    finding = finds({}, "reuse", "view.html", "drawn afresh", ROLES, [Case(2)])
    assert "protect the king" in finding.why and "KILL the king" in finding.why
