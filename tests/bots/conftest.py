import pytest

from turnery.modules import load_module


@pytest.fixture
def game_from(tmp_path):
    """Loads a two-player game from the text of its game.py, and perhaps of its bot.py."""

    def load(rules, bot=None, players=2):
        folder = tmp_path / f"game{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        (folder / "game.py").write_text("from turnery import *\n" + rules)
        (folder / "gameinfos.json").write_text(f'{{"game_name": "Game", "players": [{players}]}}')
        (folder / "view.html").write_text("<p></p>")
        if bot:
            (folder / "bot.py").write_text(bot)
        return load_module(folder)

    return load
