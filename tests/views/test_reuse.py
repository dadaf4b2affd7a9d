"""Reusing drawings saves work, and never changes what anyone sees."""

import json
import random
from functools import cache
from pathlib import Path

import pytest

import turnery_games
from support import random_templates
from support.templates import Sample, apply_patch
from turnery.engine.match import Match
from turnery.engine.notify import visible
from turnery.modules import load_module
from turnery.views.render import memory, regions
from turnery.views.render.board import render_board
from turnery.views.render.screen import Screen

BUNDLED = sorted(path.parent for path in Path(turnery_games.__path__[0]).glob("*/view.html"))
FAULTS = Path(__file__).parents[1] / "fixtures" / "games" / "faults"


class Browser:
    """Has only what it was sent."""

    def __init__(self, screen, match):
        self._screen = screen
        self.page = screen.full(match, [])["page"]

    def follow(self, match, step):
        update = json.loads(json.dumps(self._screen.advance(match, step)))
        shown = []
        for change in (*update.get("pauses", ()), update):
            self.page = list(map(apply_patch, self.page, change["patch"]))
            shown.append((self.page, change.get("lines", [])))
        return shown


def drawn_afresh(screen, match, step):
    """The same from whole pages, with no patch."""
    shown, told = [], 0
    for frame in [*step.frames, {"state": match.state, "after": None}]:
        position = Match.load(match.rules, match.setup, frame["state"], step.version)
        news = visible(step.notifications[told : frame["after"]], screen.viewer.seat)
        scene, told = screen.scene(position, news), frame["after"]
        shown.append((scene.facts + scene.parts, scene.lines))
    return shown


def compare(reusing, plain, players, seed, moves):
    """Play at random, and hold every viewer's patched page against plain Jinja's."""
    chance = random.Random(seed)
    match, _ = Match.start(reusing.rules, reusing.new_setup(players, seed=seed))
    pairs = []
    for seat in [*range(1, players + 1), None]:
        prefs = {each.id: chance.choice(each.values).value for each in reusing.preferences}
        names = {number: f"<{chance.choice('AB')}{number}>" for number in range(1, players + 1)}
        viewer = seat, chance.choice(["en", "en", "fr"]), prefs, names
        browser = Browser(Screen(reusing, *viewer, strict=True), match)
        reference = Screen(plain, *viewer, strict=True, reuse=False)
        assert browser.page == reference.full(match, [])["page"]
        pairs.append((browser, reference))
    for _ in range(moves):
        mover = chance.choice(match.active)
        action, args = match.random_move(mover, chance)
        if action == "close":  # the bazaar's way to end
            continue
        step = match.act(mover, action, args)
        for browser, reference in pairs:
            assert browser.follow(match, step) == drawn_afresh(reference, match, step)
        if match.finished:
            break


@pytest.mark.slow
@pytest.mark.parametrize("folder", BUNDLED, ids=lambda folder: folder.name)
def test_bundled_games_are_drawn_as_by_plain_jinja(folder):
    module = load_module(folder)
    compare(module, module, min(module.info.players), seed=1, moves=40)
    compare(module, module, max(module.info.players), seed=2, moves=10)


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 40))]
)
def test_generated_templates_are_drawn_as_by_plain_jinja(tmp_path, monkeypatch, seed):
    if seed % 4 == 0:
        monkeypatch.setattr(memory, "GENERATION_BYTES", 20_000)
    source = random_templates.Writer(random.Random(seed)).template()
    print(source)
    modules = []
    for name in ("reusing", "plain"):
        module = Sample(tmp_path / name, view_html=source, **random_templates.FILES).module
        module.material = random_templates.material()
        modules.append(module)
    compare(*modules, players=2, seed=seed, moves=10)


def test_objects_that_print_alike_are_told_apart():
    module = load_module(FAULTS / "roles")
    match, _ = Match.start(module.rules, module.new_setup(2, seed=1))
    pages = {render_board(module, match, seat).html.strip() for seat in (1, 2)}
    assert pages == {"<p>Agent: protect the king</p>", "<p>Agent: KILL the king</p>"}


@pytest.mark.parametrize(
    "drawing",
    [
        "{% for x in LIST %}{{ m(x) }}{% endfor %}",
        "{% for x in LIST %}{{ m([{'k': x}]) }}{% endfor %}",
        "{% call(x) hand(LIST) %}{{ x }}{{ x is mapping }}{% endcall %}",
        "{% call(x) hand(LIST[:4]) %}{{ x|pprint }}{% endcall %}"
        "{% for y in LIST[:4] %}{% call(x) hand([y]) %}{{ x|pprint }}{% endcall %}{% endfor %}",
        "{% for x in LIST %}{{ _('{x}', x=x) }}{% endfor %}",
    ],
)
def test_values_that_are_equal_or_print_alike_are_told_apart(tmp_path, drawing):
    values = "[1, true, 1.0, '1', (1,), [1], [true], '<', '<'|safe, {1: 0, 2: 0}, {2: 0, 1: 0}]"
    sample = Sample(
        tmp_path,
        view_html="{% macro m(x) %}{{ x }} {{ x|pprint }}{% endmacro %}"
        + drawing.replace("LIST", values),
    )
    assert sample.html() == sample.html(reuse=False)


@pytest.mark.parametrize("given", ["x", "[x]", "{'k': x}"])
def test_sets_in_another_order_and_kinds_of_bytes_are_told_apart(tmp_path, given):
    sample = Sample(
        tmp_path,
        view_html="{% macro m(x) %}{{ x }}{% endmacro %}"
        f"{{% for x in material.values %}}{{{{ m({given}) }}}}{{{{ x }}}}{{% endfor %}}",
    )
    values = [set([0, 8]), set([8, 0]), b"a", bytearray(b"a")]  # noqa: C405 - the order counts
    sample.module.material = {"values": values}
    assert len(set(map(repr, values))) == 4
    assert sample.html() == sample.html(reuse=False)


def test_a_template_that_changes_its_view_changes_no_other(tmp_path):
    source = "{{ view.players[0].stall.append(view.seat) or '' if view.pile.count < 2 }}"
    module = Sample(tmp_path, view_html=source + "{{ view.players[0].stall[-2:] }}").module
    match, _ = Match.start(module.rules, module.new_setup(2, seed=1))
    screens = [Screen(module, seat, "en", {}, {1: "A", 2: "B"}, strict=True) for seat in (1, 2)]
    browsers = [Browser(screen, match) for screen in screens]
    step = match.act(1, "draw", {})
    pages = [browser.follow(match, step)[0][0][3] for browser in browsers]
    assert pages == ["[None, 1]", "[None, 2]"]


@pytest.mark.parametrize(
    "change",
    [
        "{{ material.cards.append(view.seat) or '' }}{{ material.cards }}",
        "{{ material.add(material.cards, view.seat) or '' }}{{ material.cards }}",
        "{% import 'a.html' as a %}{{ a.cards.append(view.seat) or '' }}{{ a.cards }}",
        "{% import 'a.html' as a %}{{ a.add(view.seat) }}",
        "{{ prefs.setdefault('cards', []).append(view.seat) or '' }}{{ prefs.cards }}",
    ],
)
def test_what_a_template_changes_reaches_no_other_drawing(tmp_path, change):
    sample = Sample(
        tmp_path,
        view_html=change,
        a_html="{% set cards, ns = [], namespace(cards=[]) %}"
        "{% macro add(x) %}{% set ns.cards = ns.cards + [x] %}{{ ns.cards }}{% endmacro %}",
    )
    sample.module.material = {"cards": [], "add": lambda cards, card: cards.append(card)}
    screens = {seat: sample.screen(seat) for seat in (1, 2)}
    boards = [screens[seat].scene(sample.match, []).parts[1] for seat in (1, 2, 1)]
    assert boards == ["[1]", "[2]", "[1]"]
    assert sample.module.material["cards"] == []


def test_a_template_that_extends_another_may_redefine_a_helper(tmp_path):
    sample = Sample(
        tmp_path,
        view_html="{% extends 'base.html' %}{% set place = view.seat %}"
        "{% block b %}{% for _x in 'x' %}{{ super() }}{% endfor %}{% endblock %}",
        base_html="{% block b %}{% for _x in 'x' %}{{ place }}{% endfor %}{% endblock %}",
    )
    assert [sample.html(seat) for seat in (1, 2)] == ["1", "2"]


@pytest.fixture
def drawn(monkeypatch):
    """The text of each region, as it is drawn."""
    texts, joined = [], regions.joined
    monkeypatch.setattr(
        regions, "joined", lambda parts: texts.append("".join(parts)) or joined(parts)
    )
    return texts


def test_only_what_changed_is_drawn_and_only_once_for_all(tmp_path, drawn):
    sample = Sample(
        tmp_path,
        view_html="{% macro panel(player) %}{{ material.name(player.seat) }}{% endmacro %}"
        "{% for player in view.players %}"
        "{% call(name, card) grid(player.stall, 3) %}{{ name }} {{ card }}{% endcall %}"
        "{% endfor %}",
    )
    sample.module.material = {"name": cache(str)}
    sample.html(1)
    drawn.clear()
    sample.act(1, "show", card="fig1", cell=4)
    for seat in (1, 2, None):
        sample.html(seat)
    [cell, item, loop] = drawn
    assert cell == "b2 fig1"
    assert loop.startswith(item)


def test_a_list_that_is_only_tested_for_being_empty_may_change(tmp_path, drawn):
    sample = Sample(
        tmp_path,
        view_html="{% macro m(x) %}<i>{{ 'some' if x }} {{ x|length > 0 }}</i>{% endmacro %}"
        "{{ m([1]) }}{{ m([2, 3]) }}{{ m([]) }}",
    )
    assert sample.html() == "<i>some True</i><i>some True</i><i> False</i>"
    assert drawn.count("<i>some True</i>") == 1


def test_a_macro_may_name_its_own_variable_after_its_caller(tmp_path, drawn):
    sample = Sample(
        tmp_path,
        view_html="{% macro tile(n) %}{% set box = n + 1 %}<i>{{ box }}</i>{% endmacro %}"
        "{% macro box(n) %}{{ tile(n) }}{% endmacro %}{{ box(1) }}{{ tile(1) }}"
        "{% for n in (1, 2) %}{% set x = n %}"
        "{% macro m() %}{% set x = x * 10 %}{{ x }}{% endmacro %}{{ m() }}{% endfor %}",
    )
    assert sample.html() == "<i>2</i><i>2</i>1020"
    assert drawn.count("<i>2</i>") == 2  # the tile once, and the box around it


@pytest.mark.slow
@pytest.mark.parametrize("folder", BUNDLED, ids=lambda folder: folder.name)
def test_a_bundled_game_draws_little_when_nothing_has_changed(folder, drawn):
    module = load_module(folder)
    players = max(module.info.players)
    match = Match.start(module.rules, module.new_setup(players, seed=1))[0]
    prefs = {each.id: each.values[0].value for each in module.preferences}
    screen = Screen(module, 1, "en", prefs, dict.fromkeys(range(1, players + 1), "A"), strict=True)
    screen.scene(match, [])
    at_first = len(drawn)
    screen.scene(match, [])
    assert len(drawn) - at_first < at_first / 4


def test_a_long_loop_draws_only_its_new_item(tmp_path, drawn):
    sample = Sample(
        tmp_path, view_html="{% for n in range(302 - view.pile.count) %}<i>{{ n }}</i>{% endfor %}"
    )
    screen = sample.screen()
    screen.full(sample.match, [])
    drawn.clear()
    update = screen.advance(sample.match, sample.act(1, "draw"))
    assert drawn[:-1] == ["<i>300</i>"]
    assert update["patch"][3][1:] == (("<i>300</i>",),)


def test_memory_is_bounded_but_keeps_what_a_page_uses(monkeypatch):
    monkeypatch.setattr(memory, "GENERATION_BYTES", 5000)
    store = memory.Memory()
    page = store.start_page({})
    store.keep(b"mine", "html")
    for number in range(100):
        store.start_page({})
        store.keep(b"%d" % number, "html")
    store.start_page({})
    assert [store.find(key) for key in (b"mine", b"0", b"99")] == [None, None, "html"]
    store.start_page(page)
    assert store.find(b"mine") == "html"
