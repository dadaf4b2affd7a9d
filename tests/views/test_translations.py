"""Looking text up, in Python and in templates."""

import os

import pytest
from jinja2 import Environment
from markupsafe import Markup

from turnery.engine.text import _
from turnery.views.i18n import translations
from turnery.views.i18n.translations import install, translator

FRENCH = """
msgid "Kite"
msgstr "Cerf-volant d'été"

msgid "Fly {what}"
msgstr "<Lancez> {what}"

msgid "{n} knot"
msgid_plural "{n} knots"
msgstr[0] "{n} nœud"
msgstr[1] "{n} nœuds"
"""


def write(folder, text):
    (folder / "locale").mkdir(parents=True, exist_ok=True)
    (folder / "locale/fr.po").write_text(text, encoding="utf-8")
    return translator("fr", folder)


def test_plurals_follow_the_language(tmp_path):
    french = write(tmp_path, FRENCH)
    said = [french.ngettext("{n} knot", "{n} knots", n) for n in (0, 1, 2)]
    assert said == ["{n} nœud", "{n} nœud", "{n} nœuds"]
    assert french.ngettext("a tail", "tails", 0) == "tails"


def test_the_game_comes_first_then_the_site_then_english(tmp_path, monkeypatch, request):
    monkeypatch.setattr(translations, "SITE_FOLDER", tmp_path)
    translations._translator.cache_clear()
    request.addfinalizer(translations._translator.cache_clear)
    write(tmp_path, 'msgid "Kite"\nmsgstr "Milan"\n\nmsgid "Wind"\nmsgstr "Vent"\n')
    french = write(tmp_path / "game", FRENCH)
    assert list(map(french.gettext, ["Kite", "Wind", "Sky", ""])) == [
        "Cerf-volant d'été",
        "Vent",
        "Sky",
        "",
    ]
    assert translator("../fr", tmp_path).gettext("Kite") == "Kite"


@pytest.mark.parametrize("broken", ["", "{quoi}", "{what", "Lancez", "{what} {", "{what.x}"])
def test_a_broken_translation_stays_english(tmp_path, broken):
    french = write(tmp_path, FRENCH.replace("<Lancez> {what}", broken))
    assert french.gettext("Fly {what}") == "Fly {what}"
    assert french.gettext("Kite") != "Kite"


def test_a_broken_catalogue_is_logged_and_stays_english(tmp_path, caplog):
    assert write(tmp_path, FRENCH + "nonsense").gettext("Kite") == "Kite"
    assert "fr.po" in caplog.text


def test_a_catalogue_saved_on_windows(tmp_path):
    french = write(tmp_path, "\ufeff" + FRENCH.lstrip().replace("\n", "\r\n"))
    assert french.gettext("Kite") == "Cerf-volant d'été"


def test_a_catalogue_is_read_again_only_after_an_edit(tmp_path):
    assert write(tmp_path, FRENCH) is translator("fr", tmp_path)
    write(tmp_path, 'msgid "Kite"\nmsgstr "Milan"')
    os.utime(tmp_path / "locale/fr.po", (1, 1))
    assert translator("fr", tmp_path).gettext("Kite") == "Milan"


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ('_("Fly {what}", what="<b>{what}")', "&lt;Lancez&gt; &lt;b&gt;{what}"),
        ('_("Fly {what}", what=bold)', "&lt;Lancez&gt; <b>"),
        ('_("{a}{b}", a=bold, b="<i>")', "<b>&lt;i&gt;"),
        ('ngettext("{n} knot", "{n} knots", 3)', "3 nœuds"),
        ("lazy", "&lt;Lancez&gt; Cerf-volant d&#39;été"),
        ("_(lazy)|upper", "&lt;LANCEZ&gt; CERF-VOLANT D&#39;ÉTÉ"),
        ('_("Kite")|tojson', '"Cerf-volant d\\u0027\\u00e9t\\u00e9"'),
    ],
)
def test_templates(tmp_path, source, html):
    french = write(tmp_path, FRENCH)
    environment = Environment(autoescape=True)
    install(environment, lambda: french)
    template = environment.from_string("{{ " + source + " }}")
    assert template.render(bold=Markup("<b>"), lazy=_("Fly {what}", what=_("Kite"))) == html
