"""`turnery translate`, and the French that we ship."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from turnery.commands.translate import command
from turnery.views.i18n.extraction import game_texts, site_texts
from turnery.views.i18n.translations import translator

GAMES = Path(__file__).parents[2] / "games" / "turnery_games"
RULES = """
a = _("Outer {x}", x=str(_("Inner")))
b = _("Left" if a else "Right")
c = ngettext("{n} knot", "{n} knots", len(a))
d = _(names["not a text"])
"""
OPTION = {
    "name": "Wind",
    "description": "How hard",
    "notdisplayedmessage": "Indoors",
    "values": [{"name": "Gale", "tmdisplay": "Windy", "description": "100% sure"}, {"name": 3}],
    "startcondition": [{"type": "minplayers", "value": 3, "message": "Three needed"}],
}
FILES = {
    "gameinfos.json": {"game_name": "Kites", "players": [2], "tie_breaker_description": "Height"},
    "gameoptions.json": {"100": OPTION},
    "gamepreferences.json": {"1": {"name": "Sky", "values": [{"name": "Dusk"}]}},
    "stats.json": {"table": {"a": {"id": 10, "name": "Rain"}}, "value_labels": {"10": ["Dry"]}},
}


@pytest.fixture
def game(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_text(json.dumps(content))
    (tmp_path / "game.py").write_text(RULES)
    (tmp_path / "test_game.py").write_text('_("In a test")')
    (tmp_path / "view.html").write_text('{% macro m() %}{{ f(_("Board")) }}{% endmacro %}')
    return tmp_path


def translate(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_text_is_found_in_every_kind_of_file(game):
    assert ["|".join(text) for text in game_texts(game)] == [
        "Kites", "Height", "Wind", "How hard", "Indoors", "Gale", "100% sure", "Windy",
        "Three needed", "Sky", "Dusk", "Rain", "Dry", "Outer {x}", "Inner", "Left", "Right",
        "{n} knot|{n} knots", "Board",
    ]  # fmt: skip


@pytest.mark.slow
def test_the_sites_text_includes_its_statistics_and_templates():
    texts = site_texts()
    assert "stats/common.json" in texts["Thinking time",]
    assert any("templates/base.html" in files for files in texts.values())


def test_an_update_keeps_the_translators_work_and_ignores_moved_lines(game):
    catalogue = game / "locale/fr.po"
    assert "0 of 19 translated" in translate(game).stdout
    edit(catalogue, 'msgid ""\nmsgstr ""', '# By Camille.\nmsgid ""\nmsgstr ""')
    edit(
        catalogue,
        '#: game.py\nmsgid "Inner"\nmsgstr ""',
        '# A note.\n#: game.py\nmsgid "Inner"\nmsgstr "Intérieur"',
    )
    edit(catalogue, 'msgstr[0] ""\nmsgstr[1] ""', 'msgstr[0] "{n} nœud"\nmsgstr[1] "{n} nœuds"')
    before = catalogue.read_bytes()
    (game / "game.py").write_text("")
    translate(game)
    assert '#~ msgstr "Intérieur"' in catalogue.read_text(encoding="utf-8")
    (game / "game.py").write_text("\n\n" + RULES)
    assert "2 of 19 translated" in translate(game).stdout
    assert catalogue.read_bytes() == before
    assert b"Date" not in before
    assert translator("fr", game).gettext("Inner") == "Intérieur"


def test_each_sense_of_a_word_keeps_its_own_translation(game):
    catalogue = game / "locale/fr.po"
    senses = """
a = [_("Draw"), pgettext("result", "Draw"), pgettext("art" if b else "lot", "Draw")]
b = npgettext("result", "{n} draw", "{n} draws", 2)
"""
    (game / "game.py").write_text(senses)
    (game / "view.html").write_text('{{ pgettext("bow", "Draw") }}')
    translate(game)
    french = {"result": "Nulle", "art": "Dessiner", "lot": "Tirage", "bow": "Bander"}
    for context, word in french.items():
        entry = f'msgctxt "{context}"\nmsgid "Draw"\nmsgstr "%s"'
        assert f"'Draw' in the context '{context}': not tr" in translate(game, "--check").stderr
        edit(catalogue, entry % "", entry % word)
    edit(catalogue, 'msgid "Draw"\nmsgstr ""', 'msgid "Draw"\nmsgstr "Piocher"')
    before = catalogue.read_bytes()
    (game / "game.py").write_text("")
    translate(game)
    (game / "game.py").write_text(senses)
    assert "5 of 19 translated" in translate(game).stdout
    assert catalogue.read_bytes() == before
    reader = translator("fr", game)
    assert {context: reader.pgettext(context, "Draw") for context in french} == french
    assert [reader.gettext("Draw"), reader.pgettext("other", "Draw")] == ["Piocher", "Draw"]


def test_check_writes_nothing_and_fails_until_all_is_sound(game):
    catalogue = game / "locale/fr.po"
    assert translate(game, "--check").exit_code == 1
    assert not catalogue.exists()
    translate(game)
    edit(catalogue, 'msgstr ""\n\n', 'msgstr "Mot"\n\n')
    edit(catalogue, '"Board"\nmsgstr ""', '"Board"\nmsgstr "Plateau"')
    edit(catalogue, '] ""', '] "{n} nœuds"')
    result = translate(game, "--check")
    assert result.exit_code == 1
    assert result.stderr == "locale/fr.po: 'Outer {x}': the translation lacks {x}\n"
    edit(catalogue, '{x}"\nmsgstr "Mot"', '{x}"\nmsgstr "Mot {x}"')
    assert translate(game, "--check").exit_code == 0


def test_another_language_gets_its_own_plural_forms(game):
    translate(game, "--language", "pl")
    assert 'msgstr[2] ""' in (game / "locale/pl.po").read_text()
    assert translate(game, "--language", "../x").exit_code == 2


@pytest.mark.parametrize(
    ("file", "content", "place"),
    [
        ("game.py", "\ndef (", "game.py:2"),
        ("view.html", "\n\n{% if %}", "view.html:3"),
        ("stats.json", "{", "stats.json: line 1"),
        ("locale/fr.po", "nonsense", "fr.po"),
    ],
)
def test_a_broken_file_is_named_and_left_alone(game, file, content, place):
    (game / "locale").mkdir()
    (game / file).write_text(content)
    result = translate(game)
    assert (result.exit_code, (game / file).read_text()) == (1, content)
    assert place in result.stderr


@pytest.mark.parametrize(
    "target",
    ["--site", *sorted(path.parent for path in GAMES.glob("*/gameinfos.json*"))],
    ids=lambda target: Path(target).name.lstrip("-"),
)
@pytest.mark.slow
def test_our_french_is_whole_and_keeps_its_placeholders(target):
    result = translate(target, "--language", "fr", "--check")
    assert result.exit_code == 0, result.stderr


def test_the_game_is_found_from_its_projects_folder(tmp_path, monkeypatch):
    (tmp_path / "kites").mkdir()
    (tmp_path / "kites" / "game.py").write_text(RULES)
    (tmp_path / "kites" / "gameinfos.json").write_text(json.dumps(FILES["gameinfos.json"]))
    monkeypatch.chdir(tmp_path)
    assert translate().output.startswith("kites/locale/fr.po: 0 of")
    assert (tmp_path / "kites" / "locale" / "fr.po").is_file()
