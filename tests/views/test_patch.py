import json
import random

from support.templates import apply_patch
from turnery.views.render.drawn import joined, parts_of, stripped
from turnery.views.render.patch import make_patch

FRAGMENTS = [
    "\n",
    "\n",
    "<div class='cell'>",
    "</div>",
    "black",
    " ",
    "é🂡",
    "a long run of the same words",
]


def drawing(chance, depth=3):
    if not depth or chance.random() < 0.3:
        return "".join(chance.choices(FRAGMENTS, k=chance.randrange(5)))
    return joined([drawing(chance, depth - 1) for _ in range(chance.randrange(6))])


def altered(chance, html):
    if chance.random() < 0.1:
        return drawing(chance)
    parts = [altered(chance, part) for part in parts_of(html) if chance.random() < 0.9]
    return joined(parts) if parts else html


def test_a_patch_turns_the_old_text_into_the_new():
    chance = random.Random(1)
    for _ in range(1000):
        old = drawing(chance)
        for new in (altered(chance, old), str(altered(chance, old)), stripped(old)):
            assert apply_patch(str(old), json.loads(json.dumps(make_patch(old, new)))) == new
        assert stripped(old) == str(old).strip()


def board(cells):
    return "\n".join(f'<div class="cell {kind}" data-cell="{name}"></div>' for name, kind in cells)


def test_a_patch_is_about_as_small_as_the_change():
    cells = [(number, "black") for number in range(200)]
    flipped = [(number, "white" if number in (3, 150) else kind) for number, kind in cells]
    for changed in (flipped, cells[:20] + cells[21:], [*cells[:90], (777, "black"), *cells[90:]]):
        assert len(json.dumps(make_patch(board(cells), board(changed)))) < 80
    assert make_patch(board(cells), board(cells)) == 0
