"""Markdown, diffs, merges and excerpts, without a site."""

import random
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnery.site.help.compare import differences, merge
from turnery.site.help.markdown import render, tidy
from turnery.site.help.search import excerpt, fold

seeded = settings(derandomize=True, deadline=None, max_examples=150)
texts = st.lists(st.sampled_from(["a", "b", "c d", "c e", ""]), max_size=8).map("\n".join).map(tidy)


def elements(markup):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(markup)
    return found


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](java&#x09;script:alert(1))",
        "[a](data:image/png;base64,AAAA)",
        "<javascript:alert(1)>",
        "![a](https://example.org/tracker.png)",
        '```" onmouseover="alert(1)\ncode\n```',
        '# T\n\n## a" onclick="alert(1)\n\ntext',
        '<form action="/logout"><button>x</button></form>',
        "{{ config }} {% raw %}",
    ],
)
def test_nothing_active_survives(text):
    found = elements(render(text).html)
    assert found
    for tag, attributes in found:
        assert tag in ("p", "a", "pre", "code", "h2")
        assert attributes.keys() <= {"id", "rel", "tabindex", "href"}
        assert "script:" not in attributes.get("href", "").replace("%09script:", "")
        assert not attributes.get("href", "").startswith("data:")


def test_ordinary_markdown_is_kept():
    markup = render("**a** [b](https://example.org) ![c](d)\n\n| e |\n|--:|\n| 1 |").html
    assert "<strong>a</strong>" in markup
    assert '<a href="https://example.org" rel="nofollow ugc noopener noreferrer">b</a> c' in markup
    assert '<td data-align="right">1</td>' in markup


def test_headings_sit_under_the_title_and_have_their_own_anchors():
    document = render("# Title\n\n# Main\n\n## Detail\n\n# Main")
    assert [tag for tag, _ in elements(document.html)] == ["h2", "h3", "h2"]
    assert document.sections == (("section-main", "Main"), ("section-main_2", "Main"))


@pytest.mark.parametrize(
    "text",
    [
        "|a" * 300 + "\n" + "|-" * 300 + "\n" + "<b>\n" * 200,
        "[a]: /" + "x" * 20_000 + "\n\n" + "[a] " * 900,
        "![" * 20_000,
    ],
    ids=["cells", "addresses", "brackets"],
)
def test_markdown_that_would_swell_is_shown_as_typed(text):
    document = render(text)
    assert document.too_intricate
    assert [tag for tag, _ in elements(document.html)] == ["pre"]


def test_a_diff_marks_the_words_that_changed():
    [[same, removed, added]] = differences("keep\nbid one coin", "keep\nbid two coin")
    assert (same.kind, same.pieces) == ("same", [("keep", False)])
    assert removed.pieces == [("bid ", False), ("one", True), (" coin", False)]
    assert added.pieces == [("bid ", False), ("two", True), (" coin", False)]


def test_a_diff_of_texts_that_are_hard_to_align_is_coarse_but_true():
    lines = [str(number % 150) for number in range(10_000)]
    old, new = "\n".join(lines), "\n".join(random.Random(1).sample(lines, len(lines)))
    [place] = differences(old, new)
    for text, other_side in ((old, "added"), (new, "removed")):
        shown = ("".join(word for word, _ in p.pieces) for p in place if p.kind != other_side)
        assert "\n".join(shown) == text


def both(ours, theirs):
    return [*ours, *theirs]


@seeded
@given(texts, texts)
def test_merging_with_no_change_or_the_same_change_gives_that_change(base, edited):
    for ours, theirs in ((base, edited), (edited, base), (edited, edited)):
        assert merge(base, ours, theirs, both) == (edited, False)


@seeded
@given(texts, texts, texts)
def test_a_merge_loses_no_new_line(base, ours, theirs):
    merged, _ = merge(base, ours, theirs, both)
    new = {*ours.splitlines(), *theirs.splitlines()} - {*base.splitlines(), ""}
    assert new <= set(merged.splitlines())


@seeded
@given(st.text())
def test_folding_keeps_positions(text):
    assert len(fold(text)) == len(text)


def test_an_excerpt_shows_the_match_as_written():
    pieces = excerpt("word " * 100 + "Enchère " + "word " * 100, ["enchere"])
    assert [text for text, found in pieces if found] == ["Enchère"]
    assert len("".join(text for text, _ in pieces)) < 230
