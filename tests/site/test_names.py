"""What a player may be called."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnery.engine.errors import Refusal
from turnery.site.accounts.names import LONGEST_NAME, clean_name


@pytest.mark.parametrize(
    "name", ["Zoë", "李", "O’Brien", "<b>&", "علی\u200cرضا", "👩\u200d🔧", "x" * LONGEST_NAME]
)
def test_real_names_stay_as_typed(name):
    assert clean_name(name) == name


def test_spaces_and_accents_are_tidied():
    assert clean_name(" Zoe\u0308 \u00a0 K\n") == "Zoë K"


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("", "type a name"),
        (" \u200d ", "type a name"),
        ("x" * (LONGEST_NAME + 1), "at most"),
        (7, "must be text"),
        *((f"a{char}b", "invisible") for char in "\0\n\x1b\u202e\u2066\u200b\u2028\u3164\ud800"),
        ("x" + "\u0363" * 9, "invisible"),
    ],
    ids=ascii,
)
def test_bad_names_are_refused_with_the_cause(name, why):
    with pytest.raises(Refusal) as refused:
        clean_name(name)
    assert why in str(refused.value)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(), max_size=6))
def test_an_accepted_name_is_one_storable_line(name):
    try:
        cleaned = clean_name(name)
    except Refusal:
        return
    assert cleaned.encode().decode().splitlines() == [cleaned]
    assert clean_name(cleaned) == cleaned
