"""What a player may be called."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnery.engine.errors import Refusal
from turnery.site.accounts.names import LONGEST_NAME, clean_name
from turnery.site.table.seat_names import seat_names, spectator_names
from turnery.storage.name_looks import looks_of
from turnery.storage.tables import Seat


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


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        *(
            ("Marlo", twin)
            for twin in (
                "Marlo\ufe0f", "M\u0430rlo", "\u041c\u0410RL\u041e", "MarIo", "Mar1o",
                "Ma\u200drlo", "Ｍａｒｌｏ", "𝐌𝐚𝐫𝐥𝐨", "\u039carl\u03bf", "Marlo\U000e0100",
                "Mar\u04c0o",
            )
        ),
        ("Zoë", "Zo\u0451"),
        ("Ida", "\u0406DA"),
        ("O'Brien", "O’Brien"),
        ("Coco", "\u0421\u043e\u0441\u043e"),
        ("Ann❤", "Ann❤\ufe0f"),
    ],
    ids=ascii,
)  # fmt: skip
def test_look_alikes_are_the_same_name(name, twin):
    assert looks_of(clean_name(name)) & looks_of(clean_name(twin))


def test_ordinary_names_stay_apart():
    names = (
        "Marlo Mario Ian Lan Ali All Amie Arnie Jose José Josè Søren Soren Łukasz Lukasz Мария "
        "Марина Йосип Иосип Νίκος Νίκη 李明 李朋 さくら サクラ 민준 민서 علی عالی חנה חוה "
        "प्रिया प्रीति น้ำ นำ Ann1 Ann2 🦊 🐺"
    )
    looks = [look for name in names.split() for look in looks_of(clean_name(name))]
    assert len(set(looks)) == len(looks)


def table_of(*people):
    seats = [Seat(n, name and n, name or "", guest) for n, (name, guest) in enumerate(people, 1)]
    return SimpleNamespace(seats=seats)


@pytest.mark.parametrize(
    ("people", "called"),
    [
        ([("Sam", True), ("Ann", True)], ["Sam", "Ann"]),
        ([("Sam", True), ("S\u0430m", True)], ["Sam (1)", "S\u0430m (2)"]),
        ([("Sam", True), ("sam", False)], ["Sam (guest)", "sam"]),
        ([("Bot 2", True), (None, False)], ["Bot 2 (guest)", "Bot 2"]),
        ([("A", True), ("A", True), ("A (2)", False)], ["A (1)", "A (2) (2)", "A (2) (3)"]),
    ],
)
def test_players_can_be_told_apart(people, called):
    assert list(seat_names(table_of(*people), "en").values()) == called


def test_spectators_can_be_told_apart():
    watching = {7: "Sam", 8: "Vera", 9: "Vera", 10: "Wim"}
    called = spectator_names(table_of(("Sam", False)), watching)
    assert called == ["Sam #7", "Vera #8", "Vera #9", "Wim"]
