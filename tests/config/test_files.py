"""`turnery config` and the loader, on whole files."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from turnery.commands.config import command
from turnery.config import ConfigError, common_stats, load_game_config
from turnery.config.node import Node
from turnery.config.syntax import parse
from turnery.paths import STATS

CASES = sorted((Path(__file__).parent / "fixtures" / "cases").iterdir())
INFO = '{"game_name": "Kites", "players": [2, 3]%s}'
OPTION = '{"100": {"name": "Wind", "values": [{"name": "Calm"}, {"name": "Gale"}]%s}}'
STAT = '{"table": {"a": {"id": %s, "name": "A", "type": "int"}}}'


def input_of(case):
    return next(path for path in case.glob("*.json*") if path.name != "expected.json")


def lines(path):
    return path.read_text().lower().splitlines() if path.exists() else []


def cut_to(actual, expected, key=None):
    """`actual` without the extra keys that a document may have."""
    if isinstance(expected, dict) and key != "labels":
        return {name: cut_to(actual[name], value, name) for name, value in expected.items()}
    if isinstance(expected, list):
        return [cut_to(*pair) for pair in zip(actual, expected, strict=True)]
    assert type(actual) is type(expected)
    return actual


@pytest.fixture
def run(tmp_path):
    def run(kind, content):
        path = tmp_path / f"{kind}.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(command, [str(path)], catch_exceptions=False)

    return run


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    result = CliRunner().invoke(command, [str(input_of(case))], catch_exceptions=False)
    words = lines(case / "refused.txt") + lines(case / "warnings.txt")
    assert [word for word in words if word not in result.stderr.lower()] == []
    assert bool(result.stderr) == bool(words)
    if (case / "refused.txt").exists():
        assert (result.exit_code, result.stdout) == (1, "")
    else:
        expected = json.loads((case / "expected.json").read_bytes())
        assert result.exit_code == 0
        assert cut_to(json.loads(result.stdout), expected) == expected


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("stats", "", "line 1: invalid JSON: the file holds no value"),
        ("stats", "{\r\n/* open\r\n}", "line 2: invalid JSON: a comment"),
        ("stats", '{\n\n"$a": NaN}', "line 3: invalid JSON"),
        ("stats", '{"$a": -Infinity}', "line 1: invalid JSON"),
        ("stats", '{"$a": [1,,]}', "line 1: invalid JSON"),
        ("stats", "{}\n{}", "line 2: invalid JSON"),
        ("stats", b'{\n"$a": "caf\xe9"}', "line 2: invalid JSON: byte 0xe9 is not UTF-8"),
        ("stats", "{}".encode("utf-16"), "line 1: invalid JSON: the file looks like UTF-16"),
        pytest.param("stats", "[" * 100_000, "invalid JSON: nested more than", id="deep"),
        pytest.param("stats", STAT % ("9" * 5000), "table.a.id: expected an integer", id="huge"),
        ("stats", "null", "(file): expected an object"),
        ("stats", STAT % "true", "table.a.id: expected an integer"),
        ("stats", STAT % "1.5", "table.a.id: expected an integer"),
        ("stats", STAT % "1e999", "table.a.id: expected an integer"),
        ("stats", STAT % "null", "table.a.id: missing"),
        ("stats", '{"value_labels": {"10": {"x": "X"}}}', "value_labels.10.x: expected"),
        ("gameinfos", "{}", "game_name: missing"),
        ("gameinfos", '{"game_name": "K", "players": []}', "players: expected"),
        ("gameinfos", '{"game_name": "K", "players": [2, 0]}', "players.1: expected"),
        ("gameinfos", INFO % ', "is_coop": 2', "is_coop: expected"),
        ("gameoptions", '{"100": {"name": "A", "values": []}}', "100.values: no values"),
        ("gameoptions", OPTION % ', "displayconditionoperand": "xor"', "unknown operand"),
        (
            "gameoptions",
            OPTION % ', "displaycondition": {"type": "otheroption", "value": 1}',
            "100.displaycondition.id: missing",
        ),
        ("options", "{}", "unknown file name"),
    ],
)
def test_refusal_names_the_place_and_the_cause(run, kind, content, message):
    result = run(kind, content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("error: ")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("stats", '{"table": {}, "table": []}', "table: duplicate key"),
        ("stats", '{"two\\nlines": 1}', "two\\nlines: unknown key"),
        ("stats", '{"value_labels": {"12": ["No"]}}', "value_labels.12: no statistic"),
        ("stats", STAT % '10, "display": "all"', "table.a.display: unknown display"),
        ("gameoptions", OPTION.replace("100", "99") % "", "99: id 99 is outside"),
        ("gameoptions", OPTION % ', "level": "top"', "100.level: unknown level"),
        ("gameoptions", '{"207": 5}', "207: id 207 is reserved"),
        (
            "gameoptions",
            OPTION % ', "startcondition": {"6": [], "7": {"type": "minplayers", "value": 2}}',
            "100.startcondition.7: 7 is not a value",
        ),
        (
            "gameoptions",
            OPTION % ', "displaycondition": [{"type": "otheroption", "id": 150, "value": 1}]',
            "100.displaycondition.0.id: unknown option",
        ),
        ("gameinfos", INFO % ', "suggest_player_number": 5', "5 is not in players"),
        ("gameinfos", INFO % ', "player_colors": ["ff0000"]', "player_colors: too few"),
    ],
)
def test_warning_is_one_line(run, kind, content, message):
    result = run(kind, content)
    [warning] = result.stderr.splitlines()
    assert result.exit_code == 0
    assert warning.startswith("warning: ")
    assert message in warning


def test_untidy_values_are_converted_in_silence(run):
    result = run(
        "gamepreferences",
        '{"7": {"name": 1.50, "generic": true, "needReload": 1, "default": "-1",'
        ' "description": null, "values": {"2": {"name": 2}, "-1": {"name": "\\ud800"}}}}',
    )
    [preference] = json.loads(result.stdout)
    assert result.stderr == ""
    assert (preference["name"], preference["default"]) == ("1.50", -1)
    assert preference["need_reload"] is True
    assert [value["name"] for value in preference["values"]] == ["2", "\ufffd"]


def test_a_repeated_key_has_the_last_content_at_the_first_position(run):
    values = '{"1": {"name": "old"}, "2": {"name": "two"}, "1": {"name": "new"}}'
    [option] = json.loads(
        run("gameoptions", f'{{"100": {{"name": "A", "values": {values}}}}}').stdout
    )
    assert [value["name"] for value in option["values"]] == ["new", "two"]


def test_any_terminal_encoding_will_do(tmp_path):
    path = tmp_path / "gameinfos.json"
    path.write_text('{"game_name": "凧 é", "players": [2], "鍵": 1}', encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "-m", "turnery", "config", path],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert json.loads(result.stdout)["name"] == "凧 é"
    assert b"unknown key" in result.stderr


def test_an_unreadable_file_is_refused(tmp_path):
    result = CliRunner().invoke(command, [str(tmp_path / "stats.json")])
    assert result.exit_code == 1
    assert "unreadable file" in result.stderr


def test_a_folder_needs_only_gameinfos_and_prefers_jsonc(tmp_path):
    with pytest.raises(ConfigError, match=r"gameinfos\.json.*missing"):
        load_game_config(tmp_path)
    (tmp_path / "gameinfos.json").write_text("not read")
    (tmp_path / "gameinfos.jsonc").write_text(INFO % ', "tie_breaker_split": [100, 1]')
    config = load_game_config(tmp_path)
    assert (config.info.name, config.options, config.stats.table) == ("Kites", (), ())
    assert config.info.split_tie_breaker(307) == (3, 7)
    assert ["gameinfos.jsonc" in warning for warning in config.warnings] == [True]


def test_every_seat_gets_a_distinct_colour_that_is_safe_in_css(tmp_path):
    (tmp_path / "gameinfos.json").write_text(INFO % ', "player_colors": ["red;}", "#D1352B"]')
    assert load_game_config(tmp_path).info.colors == ("1f6fc5", "d1352b", "23853f")


def test_common_statistics_keep_clear_of_games_ids():
    stats = common_stats()
    assert [(stat.key, stat.id) for stat in stats.table] == [("duration", 1)]
    assert [(stat.key, stat.id) for stat in stats.player] == [
        ("thinking_time", 1),
        ("decisions", 2),
    ]


def schema_errors(path):
    schema = json.loads((STATS / f"{path.stem}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    value = Node.root(parse(path.read_bytes(), path.name), path.name).value
    return [error.message for error in Draft202012Validator(schema).iter_errors(value)]


BEYOND_A_SCHEMA = {
    "options-default-not-a-value",
    "stats-duplicate-id",
    "stats-id-below-10",
    "syntax-error-line",
}


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.name not in BEYOND_A_SCHEMA], ids=lambda case: case.name
)
def test_the_schema_objects_where_the_loader_does(case):
    is_clean = not any(case.glob("*.txt"))
    assert (schema_errors(input_of(case)) == []) == is_clean


def test_the_schemas_allow_dollar_keys():
    schema = json.loads((STATS / "stats.schema.json").read_text())
    assert Draft202012Validator(schema).is_valid(json.loads((STATS / "common.json").read_text()))
