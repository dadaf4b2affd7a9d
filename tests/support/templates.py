"""Renders templates that tests write, against the rules of the page's test games."""

import shutil

from support.page_site import GAMES
from turnery.engine.match import Match
from turnery.modules import load_module
from turnery.views.render.screen import Screen

NAMES = {1: "Ann", 2: "Bob"}


class Sample:
    """A started game of two. Keyword arguments replace its files: `view_html="..."`."""

    def __init__(self, folder, game="bazaar", players=2, **files):
        folder = shutil.copytree(GAMES / game, folder / game)
        for name, text in files.items():
            (folder / ".".join(name.rsplit("_", 1))).write_text(text, encoding="utf-8")
        self.module = load_module(folder)
        self.match, _ = Match.start(self.module.rules, self.module.new_setup(players, seed=1))

    def act(self, seat, action, **args):
        return self.match.act(seat, action, args)

    def screen(self, seat=1, language="en", prefs=None, names=NAMES, strict=True, reuse=True):
        return Screen(self.module, seat, language, prefs or {}, names, strict=strict, reuse=reuse)

    def html(self, seat=1, **settings):
        """The board, without its line breaks."""
        board = self.screen(seat, **settings).scene(self.match, []).parts[1]
        return board.replace("\n", "")


def apply_patch(old, patch):
    """What static/js/table/splice.js does."""
    if not isinstance(patch, list | tuple):
        return old if patch == 0 else patch
    at, new = 0, ""
    for step in patch:
        if isinstance(step, str):
            new, at = new + step, at + len(step)
        elif isinstance(step, int):
            new, at = new + old[at : at + max(step, 0)], at + abs(step)
        else:
            [inserted] = step
            new += inserted
    assert at == len(old)
    return new
