"""Material code is reused only if it can reach nothing that changes."""

import itertools
import random
from dataclasses import dataclass
from functools import cache

import pytest

from support.templates import Sample
from turnery.views.render import regions
from turnery.views.render.closed import is_closed, is_fixed_record

SIDE, SEEN, TICKS, latest = 5, [], itertools.count(), 0


@cache
def table(size):
    return {"size": size}


def doubled(number):
    return 2 * number


@dataclass(frozen=True)
class Item:
    shape: str

    @property
    def width(self):
        return len(self.shape.split("/")[0])

    def closed(self, by=1):
        return " ".join(str(doubled(n) + table(SIDE)["size"]) for n in range(self.width * by))

    def chance(self):
        return random.random()

    def ticks(self):
        return next(TICKS)

    def changeable_constant(self):
        return len(SEEN)

    def variable(self):
        return latest

    def through_another(self):
        return [self.ticks() for _ in "x"]

    def changes_a_cached_value(self):
        return table(1).pop("size")

    def sets_an_item(self):
        table(1)["size"] += 1

    def changeable_default(self, seen=[]):  # noqa: B006
        return len(seen)

    def put_on_later(self):
        return self.extra

    def imports(self):
        from time import time

        return time()


@pytest.mark.parametrize(
    "name", [name for name, member in vars(Item).items() if callable(member) and name[0] != "_"]
)
def test_only_code_that_reaches_nothing_changeable_is_closed(name):
    assert is_closed(getattr(Item, name), Item) == (name == "closed")


def test_a_record_that_holds_a_list_is_not_fixed():
    assert is_fixed_record(Item(("a", 1)))
    assert not is_fixed_record(Item(("a", [])))


def test_a_closed_method_is_reused_and_any_other_runs_every_time(tmp_path, monkeypatch):
    texts, joined = [], regions.joined
    monkeypatch.setattr(regions, "joined", lambda p: texts.append("".join(p)) or joined(p))
    sample = Sample(
        tmp_path,
        view_html="{% macro a() %}{{ material.item.width }}:{{ material.item.closed(by=2) }}"
        "{% endmacro %}{% macro b() %}{{ material.item.ticks() }}{% endmacro %}"
        "{{ a() }} {{ a() }} {{ b()|int - b()|int }}",
    )
    sample.module.material = {"item": Item("#/#")}
    assert sample.html() == "1:5 7 1:5 7 -1"
    assert texts.count("1:5 7") == 1
