"""Seeded templates that use all of Jinja, for the bazaar game. Each is valid and never fails."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property

from turnery import _


@dataclass(frozen=True)
class Role:
    goal: str
    notes: list = field(default_factory=list)

    def __repr__(self):
        return "role"

    @cached_property
    def letters(self):
        return list(self.goal)

    def note(self):
        self.notes.append(1)
        return len(self.notes)


class Tally:
    def __init__(self):
        self.count = 0

    def bump(self):
        self.count += 1
        return self.count

    @property
    def next(self):
        return self.bump()


def material():
    """A new one, whose side effects start from nothing."""
    return {
        "alike": [1, True, 1.0, "1", (1,), [1], (True,), {1: 0, 2: 0}, {2: 0, 1: 0}, 0.0, -0.0],
        "roles": [Role("protect"), Role("<kill>")],
        "motto": _("Close"),
        "tick": itertools.count().__next__,
        "tally": Tally(),
    }


HEAD = """\
{% import "macros.html" as lib %}{% from "macros.html" import box, spread, count_up %}
{% from "near.html" import near with context %}
{% set a, b, p = view.coin.face, view.pile.count, seating[-1] %}
{% set ns, seen, colours, comma = namespace(n=0), [], cycler("r", "g", "b"), joiner() %}
{% macro down(n) %}{{ n }}{{ a }}{% if n %}{{ down(n - 1) }}{% endif %}{% endmacro %}
{% macro late() %}{{ a }}{{ seen|length }}{% endmacro %}
{% macro field(p) %}{{ p.seat }}{{ p.hand.count }}{{ p.nothing is defined }}{% endmacro %}
{% macro run(other) %}({{ other() }}){% endmacro %}
"""
FILES = {
    "macros_html": """\
{% set state = namespace(n=0) %}
{% macro box(a="?") %}<p>{{ a }}{{ caller(a) }}</p>{% endmacro %}
{% macro spread() %}{{ varargs }}{{ kwargs }}{% endmacro %}
{% macro count_up() %}{% set state.n = state.n + 1 %}{{ state.n }}{% endmacro %}
{% macro show(a) %}<i>{{ a }}</i>{% endmacro %}""",
    "near_html": "{% macro near() %}{{ view.seat }}{{ me and me.hand }}{% endmacro %}",
    "part_html": "{% macro m() %}{{ a }}{{ place is string and place }}{% endmacro %}"
    "{% for _ in 'x' %}{{ m() }}{{ p.stall }}{% endfor %}",
}

VALUES = [
    "a",
    "b",
    "p",
    "p.stall",
    "p.stall[0]",
    "p.stall[b]",
    "p.stall|select|list|length",
    "p.hand.count",
    "p.hand.cards",
    'p.get("hand")',
    "p.hand.cards|length if p.hand.cards",
    'p.stall|reject("in", [none, a])|list',
    'p.stall|select("eq", p.stall[0])|list',
    'seating|selectattr("hand.count", "==", b)|map(attribute="seat")|list',
    'seating|rejectattr("seat", "in", view.active)|list|length',
    "p == me",
    "view.active|length > 0",
    "(p.hand.cards or [])|length == 0",
    "not p.hand.cards",
    "p.hand.cards|length > 1 if p.hand.cards",
    "p is sameas me",
    "me.hand.cards[:1] if me else none",
    "view.seat",
    "view.items",
    "view.coin",
    'view["players"][0].stall',
    "view.players[b % 2].hand.count",
    'seating|map(attribute="name")|join("&")',
    "prefs[100]",
    "player_name(p)",
    "moves|length",
    "material.alike[(view.seat or 0) + b * 3]",
    "material.alike[p.hand.count + 4]",
    "material.roles[p.seat - 1].goal",
    "material.roles[p.seat - 1].letters",
    "material.motto",
    '"<b>" if view.seat == 1 else "<b>"|safe',
    '"x" if is_spectator',
    '_("Close")',
    '_("{n} for {who}", n=b, who=player_name(p))',
    'ngettext("{n} card", "{n} cards", p.hand.count)',
    "counter(b, material.motto)",
    "piece(p.seat, face=b)",
    "late()",
    "run(late)",
    "down(2)",
    "field(p)",
    "field(p=seating[0])",
    "near()",
    "lib.show(a)",
    "lib.show(b)|upper",
    "lib.show(p.name)|striptags|length",
    "[lib.show(b)]",
    "spread(a, b, c=b)",
    "ns.n",
    "seen|length",
    "material.roles[0].notes|length",
]
EFFECTS = [
    "colours.next()",
    "comma()",
    "count_up()",
    "seen.append(b)",
    "p.stall.reverse()",
    "prefs.update({100: 7})",
    "material.tick()",
    "material.tally.bump()",
    "material.tally.next",
    "material.tally.count",
    "material.roles[0].note()",
]
IN_LOOPS = [
    "loop.index",
    "loop.first",
    "loop.last",
    "loop.revindex",
    "loop.length",
    'loop.cycle("x", "y")',
    "loop.previtem|d",
    "loop.nextitem|d",
    "loop.changed(a)",
]

STATEMENTS = [
    "{% if VALUE %}BODY{% else %}BODY{% endif %}",
    "{% for a in p.stall[:3] %}LOOP{% endfor %}",
    "{% for p in seating %}LOOP{% endfor %}",
    "{% for p in view.players if p.stall[0] or p == me %}LOOP{% else %}BODY{% endfor %}",
    "{% for a in p.stall|select %}LOOP{% else %}BODY{% endfor %}",
    "{% for a in material.alike[:7] if a not in seen %}{{ lib.show(a) }}BODY{% endfor %}",
    "{% for a, _card in p.hand.items() %}LOOP{% endfor %}",
    "{% for a in [[b], 2] recursive %}{{ loop(a) if a is iterable }}BODY{% endfor %}",
    "{% call(a) box(VALUE) %}BODY{% endcall %}",
    '{% call(cell, a) grid(p.stall[:2], 2, highlight=["a1"][:b]) %}{{ cell }}BODY{% endcall %}',
    '{% call(a, cell) grid(p.stall[:2], 1, "row,column") %} BODY {% endcall %}',
    "{% call(a) hand(p.hand) %}{{ VALUE }}{{ a }}{% endcall %}",
    "{% call(a) pile(view.pile) %}BODY{% endcall %}",
    "{% call player_panel(p) %}BODY{% endcall %}",
    '{% call dialog("d", "D") %}BODY{% endcall %}',
    "{% macro NAME(a, c=b) %}{{ c }}BODY{% endmacro %}{{ NAME(VALUE) }}{{ NAME(1) }}",
    "{% macro NAME() %}BODY{% endmacro %}{{ NAME() }}{% set a = VALUE %}{{ NAME() }}",
    "{% set a = VALUE %}",
    "{% set a %}BODY{% endset %}{{ a|length }}",
    "{% set ns.n = ns.n + b %}",
    "{% with p = seating[0] %}BODY{% endwith %}",
    "{% filter upper %}BODY{% endfilter %}",
    '{% include "part.html" %}',
    '{% with place = p.name %}{% include "part.html" %}{% endwith %}',
]
RARE = [
    "{% autoescape false %}{{ lib.show('<')|e }}BODY{% endautoescape %}",
    "{{ material.alike.reverse() }}",
    "{{ material.roles[1].letters.append(view.seat) }}",
]


class Writer:
    def __init__(self, chance):
        self._chance = chance
        self._names = (f"macro_{number}" for number in itertools.count())
        self._values = VALUES + EFFECTS if chance.random() < 0.5 else VALUES

    def template(self):
        body = self._body(3, in_loop=False)
        if self._chance.random() < 0.1:
            body += self._fill(self._chance.choice(RARE), 1, in_loop=False)
        panel = self._body(1, in_loop=False)
        return f"{HEAD}{{% macro panel(p) %}}{panel}{{% endmacro %}}{body}"

    def _body(self, depth, in_loop):
        chance, pieces = self._chance, []
        for _piece in range(chance.randint(1, 3)):
            if depth and chance.random() < 0.75:
                pieces.append(self._fill(chance.choice(STATEMENTS), depth - 1, in_loop))
            else:
                pieces.append(self._fill("<u>{{ VALUE }} é🂡 {{ VALUE }}</u>\n", 0, in_loop))
        return "".join(pieces)

    def _fill(self, text, depth, in_loop):
        def value():
            is_of_loop = in_loop and self._chance.random() < 0.3
            return f"({self._chance.choice(IN_LOOPS if is_of_loop else self._values)})"

        text = text.replace("NAME", next(self._names))
        while "VALUE" in text:
            text = text.replace("VALUE", value(), 1)
        while "BODY" in text:
            text = text.replace("BODY", self._body(depth, in_loop), 1)
        return text.replace("LOOP", self._body(depth, True)) if "LOOP" in text else text
