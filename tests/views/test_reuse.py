"""Reusing drawings saves work, and never changes what anyone sees."""

import pytest

from support.templates import Sample
from turnery.views.render import environment, reuse


def grid(body):
    return "{% call(name, value) grid([0], 1) %}" + body + "{% endcall %}"


def macro(signature, body):
    return "{% macro " + signature + " %}" + body + "{% endmacro %}"


TOP = macro("top()", "{{ me.hand }}")
TRAPS = {
    "me": [grid("{{ me.hand.cards[0] }}")],
    "view": [grid("{{ view.players[view.seat - 1].hand }}")],
    "variable": ["{% set top = me.hand.cards[0] %}", grid("{{ top }}")],
    "maybe set": ["{% set x = me.hand %}", grid("{% if value %}{% set x = 1 %}{% endif %}{{ x }}")],
    "loop": ["{% for card in me.hand.cards %}", grid("{{ loop.nextitem|d }}"), "{% endfor %}"],
    "macro": [TOP, grid("{{ top() }}")],
    "macro of a macro": [macro("outer()", "{{ top() }}"), TOP, "{{ outer() }}"],
    "default": [macro("top(who=me)", "{{ who.hand }}"), "{{ top() }}"],
    "method": [macro("top(who)", "{{ who.seat }}{{ who.get('hand') }}"), "{{ top(me) }}"],
    "macro as argument": [TOP, macro("run(other)", "{{ other() }}"), "{{ run(top) }}"],
    "caller": [macro("box()", "{{ caller() }}"), "{% call box() %}{{ me.hand }}{% endcall %}"],
    "shadowed global": ["{% set material = me %}", macro("m()", "{{ material }}"), "{{ m() }}"],
    "shadowed in a body": ["{% set material = me %}", grid("{{ material }}")],
    "namespace": ["{% set ns = namespace(n=0) %}", grid("{% set ns.n = ns.n + 1 %}"), "{{ ns.n }}"],
    "list": ["{% set seen = [] %}", grid("{{ seen.append(1) or '' }}"), "{{ seen }}"],
    "include": [grid("{% include 'part.html' %}")],
    "with context": ["{% from 'macros.html' import top with context %}", grid("{{ top() }}")],
    "module with context": ["{% import 'macros.html' as m with context %}", grid("{{ m.top() }}")],
    "prefs": [macro("look()", "{{ prefs[100] }}"), grid("{{ look() }}")],
    "true is not one": ["{% call(card) hand([me.seat == 1 or 1]) %}{{ card }}{% endcall %}"],
    "names": [grid("{{ player_name(1) }}")],
}


def everything_seen(folder, pieces):
    sample = Sample(
        folder,
        view_html="".join(pieces),
        part_html="{{ me.hand }}",
        macros_html=TOP,
    )
    seen = []
    for card in ("fig1", "kiwi1"):
        for seat in (1, 2):
            seen.append(sample.html(seat, prefs={100: seat}, names={1: f"{card}{seat}", 2: "Bob"}))
        sample.act(1, "eat", card=card)
    return seen


@pytest.mark.parametrize("trap", TRAPS)
def test_the_result_is_the_same_as_without_reuse(tmp_path, monkeypatch, trap):
    reused = everything_seen(tmp_path / "with", TRAPS[trap])
    monkeypatch.setattr(environment, "prepare_for_reuse", lambda *arguments: None)
    assert reused == everything_seen(tmp_path / "without", TRAPS[trap])


def test_only_new_pieces_are_drawn(tmp_path):
    sample = Sample(
        tmp_path,
        view_html="{% macro panel(player) %}{{ material.note(player.seat) }}{% endmacro %}"
        "{% for player in view.players %}"
        "{% call(name, card) grid(player.stall, 3) %}{{ material.note(name) }}{% endcall %}"
        "{% endfor %}",
    )
    drawn = []
    sample.module.material = {"note": drawn.append}
    sample.html(1)
    assert drawn == ["a1", "b1", "c1", "a2", "b2", "c2", 1, 2]
    drawn.clear()
    sample.act(1, "show", card="fig1", cell=4)
    for seat in (1, 2, None):
        sample.html(seat)
    assert drawn == ["b2"]


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(reuse, "_MOST_CHARACTERS", 5000)
    drawings, drawn = reuse.Drawings(), []
    for number in [*range(100), 99, 0]:
        drawings.draw_each(("block",), lambda value: drawn.append(value) or "x", [number])
    assert drawn[100:] == [0]
