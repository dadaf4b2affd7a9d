import json

from hypothesis import given, settings
from hypothesis import strategies as st

from support.templates import apply_patch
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
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=40).map("".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts, texts, texts, texts, texts)
def test_a_patch_turns_the_old_text_into_the_new(start, old, middle, new, end):
    for before, after in [(old, new), (start + old + middle + end, start + middle + new + end)]:
        assert apply_patch(before, json.loads(json.dumps(make_patch(before, after)))) == after


def board(cells):
    return "\n".join(f'<div class="cell {kind}" data-cell="{name}"></div>' for name, kind in cells)


def test_a_patch_is_about_as_small_as_the_change():
    cells = [(number, "black") for number in range(200)]
    flipped = [(number, "white" if number in (3, 150) else kind) for number, kind in cells]
    for changed in (flipped, cells[:20] + cells[21:], [*cells[:90], (777, "black"), *cells[90:]]):
        assert len(json.dumps(make_patch(board(cells), board(changed)))) < 60
    assert make_patch(board(cells), board(cells)) == 0
