"""The .inc.php files, in `turnery config` and in an import."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from turnery.cli import main
from turnery.config import load_game_config
from turnery.importer.importing import import_project

CASES = Path(__file__).parent.parent / "config" / "fixtures"
VARIABLES = {
    "gameinfos": "gameinfos",
    "stats": "stats_type",
    "gameoptions": "game_options",
    "gamepreferences": "game_preferences",
}


def config(path):
    return CliRunner().invoke(main, ["config", str(path)])


def as_php(value):
    if isinstance(value, dict):
        return f"array({', '.join(f'{as_php(k)} => {as_php(v)}' for k, v in value.items())})"
    if isinstance(value, list):
        return f"[{', '.join(map(as_php, value))}]"
    if isinstance(value, str):
        return "totranslate('" + value.replace("\\", "\\\\").replace("'", "\\'") + "')"
    return json.dumps(value)


def test_each_json_case_gives_the_same_document_as_php(tmp_path):
    files = [p for p in CASES.rglob("*.json") if p.stem in VARIABLES and "syntax" not in str(p)]
    assert len(files) > 20
    for file in files:
        php = tmp_path / f"{file.stem}.inc.php"
        data = json.loads(file.read_text(encoding="utf-8"))
        php.write_text(f"<?php ${VARIABLES[file.stem]} = {as_php(data)};", encoding="utf-8")
        ours, theirs = config(php), config(file)
        assert (ours.exit_code, ours.stdout) == (theirs.exit_code, theirs.stdout), file
        assert ours.stderr.replace(str(php), str(file)) == theirs.stderr


def test_ids_order_labels_and_display_are_kept(ferry):
    game = load_game_config(ferry.project / "ferry")
    assert [(s.key, s.id, s.limited, s.labels) for s in game.stats.table] == [
        ("weather", 12, False, {0: "Calm", 1: "Fog"}),
        ("trips", 10, True, {}),
    ]
    assert [(s.key, s.id, s.name) for s in game.stats.player] == [
        ("goats", 20, "Goat trips"),
        ("wolfs", 21, "Wolf trips"),
    ]
    assert [(o.id, [v.value for v in o.values]) for o in game.options] == [
        (101, [2, 1]),
        (100, [0, 1]),
    ]
    assert game.preferences[0].values[0].css_pref == "dark_sky"
    assert (game.info.players, game.info.tie_breaker_description) == ((2, 3, 4), "Most lanterns")
    assert game.warnings == []


@pytest.mark.parametrize("kind", ["gameinfos", "stats", "gameoptions"])
def test_config_prints_what_the_import_writes(ferry, kind):
    php = config(ferry.source / f"{kind}.inc.php")
    assert (php.exit_code, php.stdout) == (
        0,
        config(ferry.project / "ferry" / f"{kind}.json").stdout,
    )


def test_a_missing_title_is_taken_from_the_header_with_a_warning(ferry):
    result = config(ferry.source / "gameinfos.inc.php")
    assert json.loads(result.stdout)["name"] == "Night Ferry"
    assert 'game_name is missing; "Night Ferry" is used' in result.stderr


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("$stats_type = [\n'table' => [;", "invalid PHP"),
        ("$other = [];", "(file): missing: nothing here sets $stats_type"),
        ("\n$stats_type = load();", "line 2: cannot read load()"),
        (
            "$stats_type = ['table' => ['a' => [\n'id' => NOPE, 'name' => 'A']]];",
            "line 2: cannot read NOPE",
        ),
        (
            "$a = [1]; for ($i = 0; $i < 60; $i++) $a = [$a, $a]; $stats_type = $a;",
            "too large",
        ),
    ],
)
def test_config_refuses_in_one_line(tmp_path, code, said):
    (tmp_path / "stats.inc.php").write_text(f"<?php {code}")
    result = config(tmp_path / "stats.inc.php")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith(f"error: {tmp_path / 'stats.inc.php'}: ")
    assert said in result.stderr


def test_an_import_leaves_out_the_least_and_says_what(source, tmp_path):
    (source / "stats.inc.php").write_bytes(
        b"<?php $stats_type = ['player' => ["
        b"'a' => ['id' => 10, 'name' => 'Caf\xe9', 'type' => 'text'],"
        b" 'b' => ['id' => 10, 'name' => 'B', 'type' => 'int'],"
        b" 'c' => ['id' => 11, 'name' => f()]]];"
    )
    report = import_project(source, "ferry", tmp_path)
    stats = load_game_config(report.project / "ferry").stats.player
    assert [(each.key, each.name) for each in stats] == [("a", "Café"), ("c", "c")]
    said = (report.project / "IMPORT.md").read_text(encoding="utf-8")
    for words in (
        "unknown type",
        "duplicate id 10",
        '"name": "B"',
        "cannot read f()",
        "Windows-1252",
    ):
        assert words in said


def test_json_comes_before_php_unless_it_is_empty(source, tmp_path):
    (source / "gameoptions.json").write_text(
        '{"150": {"name": "Fare", "values": [{"name": "Low"}]}}'
    )
    (source / "stats.json").write_text("{}")
    report = import_project(source, "ferry", tmp_path)
    game = load_game_config(report.project / "ferry")
    assert ([each.id for each in game.options], len(game.stats.table)) == ([150], 2)
    assert {"gameoptions.inc.php", "stats.inc.php"} <= {n.place.file for n in report.notes.assumed}
