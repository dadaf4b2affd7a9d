import pytest

from turnery.modules import Catalog
from turnery.site.help.introduction import summarise
from turnery.site.help.markdown import outline

LONG = "Lay a tile beside another, so that all of its edges match. "


@pytest.mark.parametrize(
    ("text", "goal", "move"),
    [
        (
            "# Kites\nFly **high**.\n\nBy us.\n## Set-up\nDeal.\n## Your turn\nPull.",
            "Fly high.",
            "Pull.",
        ),
        ("Win.\n## A turn\nAll of it.\n## How to move\nTap.", "Win.", "Tap."),
        ("## Components\nDice.\n## Goal\nWin.\n## Bidding\nBid.", "Win.", "Bid."),
        ("Gagnez.\n## Mise en place\nDonnez.\n## Un tour\nJouez.", "Gagnez.", "Jouez."),
        ("Win.\n## A turn\nEither:\n\n- draw\n- pass", "Win.", "Either: draw. pass."),
        ("Win.\n\nTap a card.", "Win.", "Tap a card."),
        (f"Win.\n## A turn\n{LONG * 9}", "Win.", (LONG * 3).strip()),
        ("word " * 99, " ".join(["word"] * 32) + "…", ""),
        ("## Only a heading\n| a |\n|---|\n| b |", "", ""),
        ("", "", ""),
    ],
)
def test_the_goal_and_the_move_are_found_in_any_help(text, goal, move):
    assert summarise(text) == (goal, move)


def test_no_bundled_game_has_its_lines_cut_short():
    for module in Catalog().games.values():
        for name in ("help.md", "locale/help.fr.md"):
            text = (module.folder / name).read_text(encoding="utf-8")
            (_, opening), (_, moving), *_ = outline(text)
            assert summarise(text) == (opening[0], *moving), (module.name, name)
