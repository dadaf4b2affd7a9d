"""Mothlight's words, and which clues it refuses."""

import pytest

from turnery.testing import Table
from turnery_games.mothlight.clues import objection, plain
from turnery_games.mothlight.words import SAMPLE_CLUES, WORDS

GARDEN = ["cœur", "éléphant", "fish", "glass", "château", "bee"]


@pytest.mark.parametrize(
    ("clue", "word"),
    [
        ("COEUR", "cœur"),
        ("CŒUR", "cœur"),
        ("Elephant", "éléphant"),
        ("e\u0301le\u0301phant", "éléphant"),
        ("l\u2019éléphant", "éléphant"),
        ("\uff26\uff29\uff33\uff28", "fish"),  # full width
        ("\U0001d41f\U0001d422\U0001d42c\U0001d421", "fish"),  # mathematical bold
        ("\ufb01sh", "fish"),
        ("F\u0130SH", "fish"),
        ("f\u0131sh", "fish"),
        ("fi\u200bs\u00adh\ufe0f", "fish"),
        ("\u202efi\u3164sh\u2800", "fish"),
        ("f.i.s.h", "fish"),
        (" f i s h ", "fish"),
        ("flying-fish", "fish"),
        ("glaß", "glass"),
        ("glasses", "glass"),
        ("chateaux", "château"),
        ("Bees!", "bee"),
    ],
)
def test_a_word_of_the_garden_is_refused_in_any_guise(clue, word):
    assert objection(clue, GARDEN) == f"“{word}” is in the garden, so it cannot be your clue"


@pytest.mark.parametrize("clue", ["beetle", "selfish", "arc-en-ciel", "1789", "月", "мёд", "चाँद"])
def test_other_words_are_allowed(clue):
    assert objection(clue, GARDEN) is None


@pytest.mark.parametrize("clue", ["\u200b", "\u3164", "?!", "🐝"])
def test_a_clue_needs_a_letter(clue):
    assert objection(clue, GARDEN) == "A clue needs letters or digits"


def test_a_refused_clue_can_be_tried_again():
    table = Table("mothlight", 4, {207: 2})
    assert set(table.game.garden) <= set(WORDS[2])
    assert "is in the garden" in table.refusal(1, "clue", text=table.game.garden[3].upper())
    assert table.refusal(1, "clue", text="deux mots") == "A clue is a single word"
    assert "too long" in table.refusal(1, "clue", text="a" * 25)
    table.act(1, "clue", text=" Noël ")
    assert table.view(None)["players"][0]["clue"] == "Noël"


@pytest.mark.parametrize("language", WORDS)
def test_a_list_has_300_distinct_short_words(language):
    words = WORDS[language]
    assert len({plain(word) for word in words}) == len(words) >= 300
    assert all(word.isalpha() and word.islower() and len(word) <= 8 for word in words)
    assert not any(objection(clue, words) for clue in SAMPLE_CLUES[language])
