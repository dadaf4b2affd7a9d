"""From choices to a table."""

import json
from pathlib import Path

import pytest

from turnery.config import Condition, ConfigError, Option, OptionValue, load_file, resolve_options

FIXTURES = Path(__file__).parent / "fixtures"
CASES = json.loads((FIXTURES / "conditions.json").read_bytes())


def switch(id_, **more):
    return Option(
        id_, "Wind", 0, (OptionValue(0, "Off"), OptionValue(1, "On", is_coop=True)), **more
    )


def by_number(mapping):
    return {int(key): value for key, value in mapping.items()}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    options, _ = load_file(FIXTURES / case["file"])
    resolved = resolve_options(options, case["players"], by_number(case["chosen"]))
    assert list(resolved.visible) == case["visible"]
    assert resolved.effective == by_number(case["effective"])
    assert (resolved.can_start, resolved.message) == (case["can_start"], case["message"])


@pytest.mark.parametrize("chosen", [{101: 0}, {100: 2}, {100: True}, {200: -1}, {201: 3}, {207: 3}])
def test_a_choice_that_does_not_exist(chosen):
    with pytest.raises(ConfigError, match=f"option {next(iter(chosen))}"):
        resolve_options([switch(100)], 2, chosen, languages={1: "en", 2: "fr"})


def test_options_that_never_settle():
    option = switch(100, displaycondition=(Condition("otheroption", 0, id=100),))
    resolved = resolve_options([option], 2, {100: 1})
    assert not resolved.can_start
    assert "do not settle" in resolved.message


def test_an_unknown_option_equals_nothing():
    equal = switch(100, displaycondition=(Condition("otheroption", 0, id=150),))
    unequal = switch(101, displaycondition=(Condition("otheroptionisnot", 0, id=150),))
    assert resolve_options([equal, unequal], 2, {}).visible == (101,)


@pytest.mark.parametrize("at_start_only", [False, True])
def test_a_start_condition_without_a_message(at_start_only):
    needs_three = Condition("minplayers", 3, gamestartonly=at_start_only)
    resolved = resolve_options([switch(100, startcondition={1: (needs_three,)})], 2, {100: 1})
    assert (resolved.can_start, resolved.can_choose) == (False, at_start_only)
    assert resolved.message == "This table cannot start with Wind set to On."
    assert "Vent" in resolved.explain(lambda text: {"Wind": "Vent"}.get(text, text))


def test_only_a_value_in_effect_makes_the_table_cooperative():
    option = switch(100, displaycondition=(Condition("minplayers", 3),))
    assert [resolve_options([option], n, {100: 1}).is_coop for n in (2, 3)] == [False, True]
