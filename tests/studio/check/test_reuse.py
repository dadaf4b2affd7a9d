"""Pages are drawn with and without reuse, and must be the same."""

from types import SimpleNamespace

import pytest

from support import TEST_GAMES
from turnery.modules import load_module
from turnery.studio.check import Case, check_game, repeatable
from turnery.views.render.screen import Screen

ROLES = TEST_GAMES / "faults" / "roles"


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(repeatable, "plays_the_same_elsewhere", lambda *_: [])


def test_objects_that_print_alike_are_drawn_apart():
    assert check_game(load_module(str(ROLES)), [Case(2)]) == []


def test_a_page_that_reuse_alters_is_found(finds, monkeypatch):
    boards = []

    class OneBoardForAllSeats(Screen):
        def __init__(self, module, seat, *args, reuse=True, **options):
            super().__init__(module, seat, *args, reuse=reuse, **options)
            self.is_faulty = seat and reuse

        def scene(self, *args, **options):
            scene = super().scene(*args, **options)
            if not self.is_faulty:
                return scene
            boards.append(scene.parts[1])
            return SimpleNamespace(parts=[scene.parts[0], boards[0], *scene.parts[2:]], lines=[])

    monkeypatch.setattr("turnery.studio.check.pages.Screen", OneBoardForAllSeats)
    finding = finds({}, "reuse", "view.html", "drawn afresh", ROLES, [Case(2)])
    assert "protect the king" in finding.why and "KILL the king" in finding.why
