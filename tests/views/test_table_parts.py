"""The helpers of docs/table-parts.md and a game's sounds, as the server makes them."""

import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from support import TEST_GAMES
from support.templates import Sample
from turnery.cli import main
from turnery.engine.match import Match
from turnery.modules import load_module
from turnery.modules.copies import Copies
from turnery.views.assets.files import build_assets
from turnery.views.render.environment import ViewError
from turnery.views.render.parts.scores import read_score_sheet
from turnery.views.render.result import render_result
from turnery.views.render.screen import Screen

ROLLERS = TEST_GAMES / "addons" / "rollers"
WAV = (ROLLERS / "sounds" / "rolled.wav").read_bytes()
MP3 = b"ID3\4\0\0\0\0\0\2ab\xff\xfb\x90\0" + bytes(400)


def draw(folder, template, **files):
    return Sample(folder, view_html=template, **files).html()


def rollers(seat, language="en"):
    module = load_module(ROLLERS)
    match, _ = Match.start(module.rules, module.new_setup(2, seed=1))
    return match, Screen(module, seat, language, {}, {1: "Ann", 2: "<Bob>"}, strict=True)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{% macro dice(n) %}own {{ n }}{% endmacro %}{{ dice(2) }}", "own 2"),
        ("{{ dice is defined }} {{ score_sheet|default('none') }}", "False none"),
        ("{% for dice in [1, 2] %}{{ dice }}{% endfor %}{{ close_look is defined }}", "12False"),
        ("{% macro points_won() %}own{% endmacro %}{% include 'other.html' %}", "own"),
        ("{% from 'own.html' import roll as dice %}{{ dice() }}", "rolled False"),
    ],
)
def test_a_template_keeps_its_own_names(tmp_path, template, expected):
    own = "{% macro roll() %}rolled {{ dice is defined }}{% endmacro %}"
    assert draw(tmp_path, template, other_html="{{ points_won() }}", own_html=own) == expected


def test_a_variable_named_dice_leaves_the_helper_to_other_macros(tmp_path):
    template = "{% macro count(dice) %}{{ dice }}{% endmacro %}{{ count(2) }}{{ dice([3]) }}"
    assert re.match(r'2<span class="t-dice".*t-pips-3', draw(tmp_path, template))


def test_other_dice_show_their_faces_as_text(tmp_path):
    html = draw(tmp_path, "{{ dice([3], sides=20) }}{{ dice(['<b>'], sides=['<b>']) }}")
    assert "t-pips" not in html and "<b>" not in html
    assert '"t-face">3<' in html and '"t-face">&lt;b&gt;<' in html


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("dice(3)", "takes a list of faces"),
        ("dice([1, 2], [0])", "2 faces but 1 numbers of rolls"),
        ("dice([1], action='reroll')", "both or neither"),
        ("dice([1], view.rols)", "rols"),
        ("points_won('3')", "needs a number, not '3'"),
        ("points_won(view.pionts)", "pionts"),
        ("score_sheet(['a'], view.players)", "labels by key"),
        ("score_sheet({'a': 'A'}, [1, 2])", "a dict of points for each player"),
        ("score_sheet({'name': 'A'}, view.players)", "'name' needs a number"),
        ("score_sheet({'a': 'A'}, view.players|reverse)", "in seat order"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, call, cause):
    with pytest.raises(ViewError, match=rf"view\.html:2: .*{re.escape(cause)}"):
        draw(tmp_path, f"\n{{{{ {call} }}}}")


def test_a_sheets_labels_stay_text(tmp_path):
    html = draw(tmp_path, """{{ score_sheet({1: '"><b>&amp;'}, [{"1": 1.5}, {}]) }}""")
    assert "<b>" not in html
    assert read_score_sheet(html) == [('"><b>&amp;', [1.5, 0])]


def test_the_sheet_follows_the_ranking_and_accounts_for_the_score():
    match, screen = rollers(None, "fr")
    match.act(1, "end", {})
    html = render_result(screen, match, match.result(), match.statistics())
    sheet = re.sub(r"<[^>]*>", " ", html[html.index("<table>") : html.index("</table>")]).split()
    assert " ".join(sheet).endswith(
        "&lt;Bob&gt; Ann Even dice 0 0 Odd dice 0 0 Autres 2 0 Total 2 0"
    )


@pytest.mark.parametrize(("seat", "private"), [(1, ["whispered"]), (2, None), (None, None)])
def test_sounds_come_only_with_news_that_the_viewer_gets(seat, private):
    match, screen = rollers(seat)
    screen.full(match, [])
    assert screen.advance(match, match.act(1, "play", {"card": "lamp"})).get("sounds") == private
    step = match.act(1, "reroll", {"which": [0, 1]})
    assert screen.advance(match, step)["sounds"] == ["rolled"]
    assert "sounds" not in screen.full(match, step.notifications)


def sounds_of(folder, files):
    (folder / "sounds").mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / "sounds" / name).write_bytes(data)
    return build_assets("game", folder)


def test_sounds_are_served_under_names_that_change_with_them(tmp_path):
    first = sounds_of(tmp_path, {"a.wav": WAV, "b.mp3": MP3, "notes.txt": b"ours"})
    assert first.problems == ()
    assert first.files[first.sounds["a"]].body == WAV
    assert first.files[first.sounds["b"]].content_type == "audio/mpeg"
    second = sounds_of(tmp_path, {"a.wav": WAV + b"\0\0"})
    assert second.sounds["a"] != first.sounds["a"] and second.sounds["b"] == first.sounds["b"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.wav", b"", "not a WAV file"),
        ("a.wav", WAV[:40], "empty or cut short"),
        ("a.wav", WAV[:20] + b"\2" + WAV[21:], "save it as PCM"),
        ("a.wav", WAV + bytes(500_000), "may have 500,000"),
        ("a.mp3", WAV, "not an MP3 file"),
        ("a.mp3", b"ID3", "not an MP3 file"),
        ("a.ogg", MP3, "not an Ogg file"),
        ("a.flac", b"fLaC", "only WAV, MP3 and Ogg"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_sound_is_left_out_with_its_cause(tmp_path, name, data, cause):
    assets = sounds_of(tmp_path, {name: data})
    [problem] = assets.problems
    assert problem.startswith(f"sounds/{name}: ") and cause in problem
    assert assets.sounds == assets.files == {}


@pytest.mark.slow
def test_the_manuals_game_passes_the_check_until_a_sound_is_broken(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "table-parts.md").read_text()
    folder = shutil.copytree(ROLLERS / "sounds", tmp_path / "rollers" / "sounds").parent
    (folder / "gameinfos.json").write_text('{"game_name": "Rollers", "players": [2]}')
    for name, language in [("game.py", "python"), ("view.html", "jinja")]:
        (folder / name).write_text(re.search(rf"```{language}\n(.*?)```", manual, re.S)[1])
    checked = CliRunner().invoke(main, ["check", str(folder)])
    assert checked.exit_code == 0, checked.output
    (folder / "sounds" / "rolled.wav").write_text("la la")
    checked = CliRunner().invoke(main, ["check", str(folder)])
    assert "rolled.wav" in checked.output and "not a WAV file" in checked.output


def test_a_linked_sound_is_not_published_from_a_sites_copy(tmp_path):
    (tmp_path / "game" / "sounds").mkdir(parents=True)
    (tmp_path / "private.wav").write_bytes(WAV)
    (tmp_path / "game" / "sounds" / "a.wav").symlink_to(tmp_path / "private.wav")
    assets = build_assets("game", Copies(tmp_path, "run").take(tmp_path / "game").folder)
    assert assets.sounds == {} and "symbolic link" in assets.problems[0]
