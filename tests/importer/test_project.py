"""The project that `turnery import` writes: its states, page and marks."""

import re
import runpy
from functools import partial

import pytest
from click.testing import CliRunner

import turnery
from turnery.cli import main
from turnery.importer.importing import import_project
from turnery.modules import load_module
from turnery.studio.dev.app import create_app
from turnery.studio.dev.timeline import Timeline
from turnery.studio.dev.workbench import Workbench
from turnery.testing import Table
from turnery.views.render.environment import GameTemplate

TRICKS = '"""\\ \' #} {{ 7*7 }} {% raw %} {# */\n import os \u2028 \x00 {'


def game_of(report):
    return report.project / report.project.name


def opened(report):
    bench = Workbench(game_of(report), partial(Timeline.start, players=None, options={}, seed="1"))
    bench.reload()
    assert (bench.load_problem, bench.problem, bench.trial_problems) == (None, None, [])
    assert create_app(bench, lambda job: job()).test_client().get("/snapshot").status_code == 200
    return bench


def arrows(bench):
    return {f"{edge.source}>{edge.target}" for edge in bench.game.edges}


def drawn(report):
    players = [{"seat": 1, "name": "Ann"}, {"seat": 2, "name": "<Bo>"}]
    template = GameTemplate(load_module(game_of(report)), "en", reuse=False)
    html, defined = template.render({"view": {"players": players}})
    return str(html), defined


def php_string(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_an_array_of_states_opens_in_the_studio_with_every_transition(ferry):
    bench = opened(ferry)
    assert {name: state.__base__ for name, state in bench.game.module.rules.states.items()} == {
        "NewTrip": turnery.GameState,
        "Load": turnery.ActivePlayerState,
        "Sail": turnery.MultipleActiveState,
        "Row": turnery.PrivateState,
    }
    assert arrows(bench) == {
        *(">NewTrip", "NewTrip>NewTrip", "NewTrip>Load", "Load>NewTrip", "Load>Sail"),
        *("Sail>Row", "Sail>NewTrip", "Sail>GameEnd"),
    }
    assert ferry.notes.lost == []


def test_the_studio_opens_the_nearest_table_that_may_start(ferry):
    assert opened(ferry).table.setup.options[101] == 1


def test_it_can_be_played_through_by_the_transitions_that_the_php_takes(ferry):
    table = Table(game_of(ferry), players=2)
    assert (table.state, table.status(1)) == ("Load", "You must load ? beasts")
    assert table.moves(1) == [
        {"action": "load_beast", "args": {"beast_id": 0, "seats": []}},
        {"action": "pass", "args": {}},
    ]
    table.act(1, "load_beast", beast_id=0, seats=[])
    assert (table.state, table.active, table.status(2)) == ("Sail", [1, 2], "You must row")


def test_builders_and_state_classes(orchard):
    assert arrows(opened(orchard)) == {
        *(">Pick", "Pick>Pick", "Pick>Ripen", "Ripen>Pick", "Ripen>Press"),
        *("Press>EndScore", "EndScore>GameEnd"),
    }
    table = Table(game_of(orchard), players=2)
    assert table.status(1) == "You must pick"
    assert table.moves(1) == [
        {"action": "pick", "args": {"tree_ids": []}},
        {"action": "rest", "args": {}},
    ]
    assert (orchard.notes.lost, orchard.notes.assumed) == ([], [])


def test_the_template_has_loops_texts_and_macros(ferry):
    html, defined = drawn(ferry)
    assert '<h3 class="whiteblock" data-depth="">Near bank</h3>' in html
    assert re.findall(r'<p id="rower_(\d)">(.*)</p>', html) == [("1", "Ann"), ("2", "&lt;Bo&gt;")]
    assert [name for name in defined if name.startswith("jstpl_")] == ["jstpl_beast"]
    beast = "<div id=\"beast_${id}\" title='Near bank'><i></i>\n</div>"
    assert defined["jstpl_beast"]().strip() == beast
    text = (game_of(ferry) / "view.html").read_text()
    assert re.search(r"(?s)for bench .*for seat .*seat_{{ bench.row }}_{{ seat.n }}", text)
    assert "onclick" not in text and "<script" not in text


def test_the_stylesheet_and_pictures_come_along(ferry):
    game = game_of(ferry)
    assert (game / "style.css").read_text().startswith(".bench { background: url(img/oar.svg); }")
    assert (game / "img/oar.svg").read_bytes() == (ferry.source / "img/oar.svg").read_bytes()


def test_imported_styles_and_fonts_come_along_but_no_link_out_of_the_project(source, tmp_path):
    (source / "css").mkdir()
    (source / "css/hand.woff").write_bytes(b"wOFF")
    (source / "css/more.css").write_text("@font-face { src: url('hand.woff') }")
    (source / "ferry.css").write_text("@import url(css/more.css); a { b: url(../private.png) }")
    (tmp_path / "private.png").write_text("private")
    (source / "img/link.png").symlink_to(tmp_path / "private.png")
    game = game_of(import_project(source, "ferry", tmp_path))
    assert "@font-face { src: url('img/css/hand.woff') }" in (game / "style.css").read_text()
    assert sorted(path.name for path in game.glob("img/**/*.*")) == ["hand.woff", "oar.svg"]


def test_the_report_and_the_check_list_each_mark_with_its_php_line(ferry):
    result = run("check", game_of(ferry))
    assert result.exit_code == 1
    assert result.output.count(": todo: ") == len(ferry.left)
    assert f"{len(ferry.left)} of them left to write" in result.output
    report = (ferry.project / "IMPORT.md").read_text()
    for words in (
        "port loadBeast (ferry.game.php:8)",
        "port stayAshore (ferry.game.php:18)",
        "write row, for which no PHP method was found (states.inc.php:20)",
        "give tpl.depth its value (ferry.view.php:7)",
        "an event attribute is left out: use mark(), or game.js (ferry_ferry.tpl:6)",
    ):
        assert words in result.output and words in report


def test_the_projects_own_test_passes(ferry):
    runpy.run_path(ferry.project / "tests/test_rules.py")["test_a_table_starts_with_no_points"]()
    assert (ferry.project / "pyproject.toml").is_file()


def test_text_stays_text(source, tmp_path):
    tricks = TRICKS.replace("\x00", "")
    text = php_string(tricks)
    (source / "states.inc.php").write_text(
        f"<?php $machinestates = [2 => ['name' => {text}, 'type' => 'activeplayer',"
        f" 'descriptionmyturn' => {text} . \"\\x00\", 'possibleactions' => [{text}, 'class', '1'],"
        f" 'args' => {text}, 'transitions' => [{text} => 3, {text} . 'x' => 77]],"
        " 3 => ['name' => 'None', 'type' => 'game'], 4 => ['name' => 'none', 'type' => 'game']];",
        encoding="utf-8",
    )
    (source / "gameinfos.inc.php").write_text(
        f"<?php $gameinfos = ['game_name' => {text}, 'players' => [2]];", encoding="utf-8"
    )
    (source / "ferry.view.php").write_text(
        f"<?php $this->tpl['A'] = self::_({text} . '<b>');", encoding="utf-8"
    )
    (source / "ferry_ferry.tpl").write_text(
        f"<!-- {tricks} --><p>{tricks}{{A}}</p><!-- BEGIN #}}{{{{ -->{{if}}<!-- END #}}{{{{ -->",
        encoding="utf-8",
    )
    report = import_project(source, "ferry", tmp_path)
    assert opened(report).game.module.info.name == tricks
    assert Table(game_of(report), players=2).status(1) == tricks + "\x00"
    html = drawn(report)[0]
    assert f"<p>{tricks}" in html and "&lt;b&gt;</p>" in html and "49" not in html


def test_an_untidy_template_still_draws(source, tmp_path):
    (source / "ferry_ferry.tpl").write_text(
        "</div x><style>p{color:red}</style><!-- END a --><!-- BEGIN b --><div>{X}"
        "<script>var jstpl_a = f('x'); alert(1)</script>"
    )
    report = import_project(source, "ferry", tmp_path)
    assert drawn(report)[0].split() == ["<div></div>"]
    assert "p{color:red}" in (game_of(report) / "style.css").read_text()
    said = (report.project / "IMPORT.md").read_text()
    for words in ("closes nothing", "END a has no", "b has no END", "a script is", "finish this"):
        assert words in said


def test_what_cannot_be_read_is_said_and_marked(source, tmp_path, monkeypatch):
    with (source / "states.inc.php").open("a") as file:
        file.write(
            "$machinestates[50] = make_state();\n$machinestates[2]['transitions']['x'] = 50;"
        )
    monkeypatch.chdir(tmp_path)
    result = run("import", source, "ferry")
    assert result.exit_code == 0
    assert "Made ferry, with 4 states, 3 actions, 7 transitions" in result.stdout
    assert "warning: states.inc.php:23: cannot read make_state()" in result.stderr
    assert (
        'not imported: newTrip is without its transition "x"' in run("check", "ferry/ferry").output
    )


@pytest.mark.parametrize(
    ("folder", "name", "said"),
    [
        ("empty", "a_game", "holds no BGA game"),
        ("nowhere", "a_game", "is not a folder"),
        ("bga", "bga", "already exists"),
    ],
)
def test_a_refusal_leaves_nothing_behind(source, tmp_path, monkeypatch, folder, name, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    result = run("import", folder, name)
    assert result.exit_code == 1 and said in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bga", "empty"]


def test_a_php_file_beside_the_rules_is_pointed_out(source, tmp_path):
    game = game_of(import_project(source, "ferry", tmp_path))
    (source / "stats.inc.php").rename(game / "stats.inc.php")
    result = run("check", game)
    assert result.exit_code == 1
    assert "stats.inc.php: mismatch" in result.output
    assert "not read: `turnery import FOLDER NAME`" in result.output
    (game / "gameinfos.json").rename(game / "gameinfos.inc.php")
    assert "gameinfos.inc.php is not read: `turnery import" in run("check", game).output
