"""What browsers are sent."""

import json
import random

import pytest

from support.templates import Sample, apply_patch
from turnery.engine.notify import visible
from turnery.views.render.environment import ViewError
from turnery.views.render.page import root_classes


@pytest.fixture
def sample(tmp_path):
    return Sample(tmp_path)


def test_patches_always_lead_to_the_page_that_a_newcomer_gets(sample):
    chance, match = random.Random(5), sample.match
    screens = {seat: sample.screen(seat) for seat in (1, 2, None)}
    pages = {seat: screen.full(match, [])["page"] for seat, screen in screens.items()}
    for _ in range(60):
        mover = chance.choice(match.active)
        moves = [move for move in match.moves(mover) if move["action"] != "close"]
        action = chance.choice(sorted({move["action"] for move in moves}))
        step = match.act(
            mover, action, chance.choice([m for m in moves if m["action"] == action])["args"]
        )
        for seat, screen in screens.items():
            update = json.loads(json.dumps(screen.advance(match, step)))
            for change in (*update.get("pauses", ()), update):
                pages[seat] = list(map(apply_patch, pages[seat], change["patch"]))
            assert pages[seat] == sample.screen(seat).full(match, [])["page"]


def test_nobody_else_is_sent_a_hand_or_a_private_line(sample):
    screens = [sample.screen(seat) for seat in (1, 2, None)]
    fulls = [screen.full(sample.match, []) for screen in screens]
    step = sample.act(1, "draw")
    own, *others = [
        json.dumps([full, screen.advance(sample.match, step)])
        for full, screen in zip(fulls, screens, strict=True)
    ]
    assert 'You draw <i class=\\"fruit\\">nut</i>' in own
    for sent in others:
        assert not any(secret in sent for secret in ("fig1", ">nut<", '"nut"', "oat"))


def test_a_pause_is_a_scene_of_its_own(sample):
    screen = sample.screen(2)
    page = screen.full(sample.match, [])["page"]
    update = screen.advance(sample.match, sample.act(1, "toss"))
    [pause] = update["pauses"]
    _, _, status, board, *_ = map(apply_patch, page, pause["patch"])
    assert (pause["seconds"], pause["lines"]) == (0.5, [status])
    assert status == "<b class=seat-1>Ann</b> tosses"
    assert ">heads<" in board
    assert update["lines"] == ["<b class=seat-1>Ann</b> catches"]


def test_after_a_gap_the_whole_page_is_sent(sample):
    screen = sample.screen()
    screen.full(sample.match, [])
    sample.act(1, "rest")
    update = screen.advance(sample.match, sample.act(1, "rest"))
    assert "patch" not in update
    assert update["page"] == sample.screen().full(sample.match, [])["page"]


def test_offers_stay_lazy_and_settings_are_sent_once(sample):
    screen = sample.screen()
    full = screen.full(sample.match, [])
    assert full["offers"]["bid"] == [[{"$range": [10, 1000, 5]}]]
    assert full["actions"]["eat"] == {"params": ["card"], "label": "Eat {card}", "confirm": False}
    assert "actions" not in screen.advance(sample.match, sample.act(1, "rest"))
    assert screen.full(sample.match, [])["actions"] == full["actions"]
    assert "offers" not in sample.screen(None).full(sample.match, [])


def test_names_and_arguments_stay_text_in_the_log(sample):
    step = sample.act(1, "rest")
    step.notifications[0]["args"]["what"] = "<img> {player}"
    screen = sample.screen(names={1: "<i>{what}", 2: "Bob"})
    [line] = screen.full(sample.match, visible(step.notifications, 1))["lines"]
    assert line == "<b class=seat-1>&lt;i&gt;{what}</b> &lt;img&gt; {player}"


def test_a_text_that_stands_in_for_a_piece_is_not_drawn_as_one(sample):
    [drew] = visible(sample.act(1, "draw").notifications, 1)
    drew["args"]["card"] = {"$text": "a card"}
    assert sample.screen().full(sample.match, [drew])["lines"] == ["You draw a card"]


def test_the_view_is_sent_only_to_a_game_with_a_script(sample, tmp_path):
    assert "view" not in sample.screen().full(sample.match, [])
    easel = Sample(tmp_path, "easel")
    screen = easel.screen()
    assert screen.full(easel.match, [])["templates"]["jstpl_turn"] == "Turn &amp; tilt"
    update = screen.advance(easel.match, easel.act(1, "paint", angle=2))
    assert update["view"]["strokes"] == [2]
    assert update["events"] == [["painted", {"player": {"$player": 1}, "angle": 2}]]


def test_a_broken_template_leaves_the_table_open(tmp_path):
    sample = Sample(tmp_path, view_html="{{ view.nope }}")
    screen = sample.screen(strict=False)
    update = screen.full(sample.match, [])
    assert "cannot be drawn" in update["page"][3]
    assert "rest" in update["offers"]
    assert "view.html:1" in str(screen.fault)
    with pytest.raises(ViewError):
        sample.screen().full(sample.match, [])


def test_classes_of_the_root_element(sample):
    chrome = "Mozilla/5.0 AppleWebKit/537.36 Chrome/120.0 Safari/537.36"
    assert root_classes(sample.screen(None, prefs={101: 2}), chrome) == "spectatorMode striped"
    assert root_classes(sample.screen(), "Version/17.4 Safari/605.1.15") == "dj_safari plain"
