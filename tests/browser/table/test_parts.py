"""The map, hex grids and previews, by mouse, touch and keyboard."""

import pytest
from playwright.sync_api import expect

from support import TEST_GAMES
from support.accessibility import assert_accessible
from support.server import Server
from support.table_page import TablePage

LARGE = {100: 2}

# Where each piece that slides is drawn as it starts.
RECORD_STARTS = """() => {
  window.starts = {};
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (keyframes, timing) {
    const animation = animate.call(this, keyframes, timing);
    const { x, y, width, height } = this.getBoundingClientRect();
    if (this.dataset.key) starts[this.dataset.key] = [x + width / 2, y + height / 2];
    return animation;
  };
}"""

# How many cells are drawn, and those that are not although they would show in the window.
CULLED = """() => {
  const window = document.querySelector(".t-map-window").getBoundingClientRect();
  const far = [...document.querySelectorAll(".t-map-cells > .is-far")];
  for (const cell of far) cell.classList.remove("is-far");
  const missing = far.filter((cell) => {
    const { left, top, right, bottom } = cell.getBoundingClientRect();
    return left < window.right && right > window.left && top < window.bottom && bottom > window.top;
  });
  for (const cell of far) cell.classList.add("is-far");
  const cells = [...document.querySelectorAll(".t-map-cells > .t-cell")];
  const drawn = cells.filter((cell) => cell.checkVisibility());
  return [drawn.length, missing.map((cell) => cell.dataset.cell)];
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    games = [TEST_GAMES / "parts", TEST_GAMES / "faults" / "slide"]
    with Server(tmp_path_factory.mktemp("parts"), games=games) as server:
        yield server


class Seat(TablePage):
    def cell(self, name):
        return self.root.locator(f'[data-cell="{name}"]').first

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def sees(self, name):
        cell, window = self.cell(name).bounding_box(), self.window.bounding_box()
        return cell is not None and all(
            window[start] <= cell[start]
            and cell[start] + cell[size] <= window[start] + window[size]
            for start, size in (("x", "width"), ("y", "height"))
        )

    @property
    def window(self):
        return self.root.locator(".t-map-window")

    @property
    def tried(self):
        """The cell that the preview is on, and its turns."""
        return self.root.locator(".t-preview-piece .tile").evaluate(
            """(tile) => [tile.closest(".t-cell").dataset.cell,
                Number(tile.style.getPropertyValue("--turns"))]"""
        )

    @property
    def focused(self):
        return self.page.evaluate("document.activeElement.closest('.t-cell')?.dataset.cell")

    def drag(self, start, end):
        self.take_time()
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def swipe(self, *fingers):
        """Each finger is a start and an end."""
        self.take_time()
        send = self.page.context.new_cdp_session(self.page).send
        for step in range(9):
            points = [
                {"x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8, "id": number}
                for number, ((x, y), (to_x, to_y)) in enumerate(fingers)
            ]
            kind = "touchMove" if step else "touchStart"
            send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.page.wait_for_timeout(120)  # a finger that rests before it lifts flings nothing
        send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.fixture
def sit(site, new_page):
    def open_page(table, seat=1, **options):
        return Seat.open(new_page(**options), site, table, table.players[seat - 1])

    return open_page


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def shifted(point, across, down):
    return point[0] + across, point[1] + down


def act(table, seat, action, **args):
    return table.players[seat - 1].act(table.id, {"action": action, "args": args})


def test_a_tile_is_tried_out_and_skips_to_the_turns_that_fit(site, sit):
    table = site.table("meadow")
    ann, bob = sit(table), sit(table, 2)
    assert (ann.buttons, bob.buttons) == (["Rotate", "Confirm"], [])
    expect(ann.button("Confirm")).to_be_disabled()

    ann.page.mouse.click(*middle(ann.cell("2,-1")))
    assert ann.tried == ["2,-1", 2]
    ann.button("Rotate").click()
    assert ann.tried == ["2,-1", 3]
    ann.take_time()
    ann.page.mouse.click(*middle(ann.cell("2,-1")))
    assert ann.tried == ["2,-1", 2]
    expect(ann.root.locator(".t-preview-status")).to_have_text(
        "Path, turned by 120 degrees, 2,-1, It fits"
    )
    assert_accessible(ann.page)

    ann.drag(middle(ann.cell("2,-1")), middle(ann.cell("1,1")))
    expect(ann.cell("1,1").locator(".is-illegal")).to_be_visible()
    expect(ann.button("Confirm")).to_be_disabled()
    ann.page.keyboard.press("Escape")
    expect(ann.root.locator(".t-preview-piece")).to_have_count(0)

    ann.drag(middle(ann.root.locator(".t-preview")), middle(ann.cell("-2,0")))
    assert (ann.tried, table.picture()["version"]) == (["-2,0", 0], 1)
    ann.button("Confirm").click()
    ann.settle(2).play({"action": "settle", "args": {"part": 1}})
    view = table.picture()["view"]
    assert (view["tiles"]["-2,0"], view["workers"]) == ({"kind": "path", "turns": 0}, {"-2,0": 1})
    expect(ann.root.locator(".t-preview-piece")).to_have_count(0)

    bob.settle(3).play({"action": "lay", "args": {"cell": "2,-1", "turns": 3}}, keyboard=True)
    names = "(cells) => cells.map((cell) => cell.dataset.cell + cell.matches('.is-empty'))"
    patched = ann.settle(4).root.locator(".t-cell").evaluate_all(names)
    ann.page.reload()
    assert ann.settle(4).root.locator(".t-cell").evaluate_all(names) == patched


def test_the_keyboard_alone_lays_a_tile_and_moves_the_map(site, sit):
    table = site.table("meadow", options=LARGE)
    ann = sit(table)
    keys = ann.page.keyboard
    ann.window.focus()
    x, y = middle(ann.cell("0,0"))
    keys.press("ArrowRight")
    assert middle(ann.cell("0,0")) == pytest.approx((x - 80, y), abs=1)
    width = ann.cell("0,0").bounding_box()["width"]
    keys.press("+")
    assert ann.cell("0,0").bounding_box()["width"] == pytest.approx(1.4 * width, abs=1)

    assert not ann.sees("0,-11")
    keys.press("Tab")
    assert (ann.focused, ann.sees("0,-11")) == ("0,-11", True)
    for key in ["Enter", "ArrowRight", "r"]:
        keys.press(key)
    assert ann.tried == ["1,-11", 2]
    keys.press("Enter")
    ann.settle(2)
    assert table.picture()["view"]["tiles"]["1,-11"]["turns"] == 2
    keys.press("0")
    assert all(map(ann.sees, ["0,11", "11,0", "-11,0", "1,-12"]))


def test_the_map_keeps_its_place_and_the_last_move_in_view(site, sit):
    table = site.table("meadow", options=LARGE)
    bob = sit(table, 2)
    point = middle(bob.cell("1,1"))
    width = bob.cell("1,1").bounding_box()["width"]
    bob.page.mouse.move(*point)
    bob.page.keyboard.down("Control")
    bob.page.mouse.wheel(0, -100)
    bob.page.keyboard.up("Control")
    bob.page.wait_for_function(
        "([cell, width]) => cell.getBoundingClientRect().width > width + 5",
        arg=[bob.cell("1,1").element_handle(), width],
    )
    assert middle(bob.cell("1,1")) == pytest.approx(point, abs=1.5)

    assert not bob.sees("0,11")
    bob.settle(act(table, 1, "lay", cell="0,11", turns=4))
    assert bob.sees("0,11")
    start = middle(bob.cell("0,9"))
    origin = middle(bob.root.locator(".t-map-cells"))
    bob.drag(start, shifted(start, 30, 250))
    moved = middle(bob.root.locator(".t-map-cells"))
    assert moved == pytest.approx(shifted(origin, 30, 250), abs=1)
    place = bob.root.locator(".t-map-cells").evaluate("(cells) => cells.style.transform")
    bob.settle(act(table, 1, "skip"))
    assert place in bob.root.locator(".t-map-cells").get_attribute("style")

    bob.button("Show the whole map").click()
    start = middle(bob.cell("11,0"))
    bob.drag(start, shifted(start, -40, 0))
    expect(bob.root.locator(".t-preview-piece")).to_have_count(0)


def test_fingers_pan_and_pinch_and_still_scroll_the_board(site, sit):
    ann = sit(site.table("meadow", options=LARGE), width=360, height=640, has_touch=True)
    ann.root.locator(".t-board").evaluate("board => board.style.paddingBottom = '60rem'")
    scrolled = "document.querySelector('.t-stage').scrollTop"
    start = middle(ann.cell("0,0"))
    ann.swipe((start, shifted(start, 40, -60)))
    point = middle(ann.cell("0,0"))
    assert point == pytest.approx(shifted(start, 40, -60), abs=1)
    width = ann.cell("0,0").bounding_box()["width"]
    ann.swipe(*[(shifted(point, 30 * way, 0), shifted(point, 60 * way, 0)) for way in (-1, 1)])
    assert ann.cell("0,0").bounding_box()["width"] == pytest.approx(2 * width, abs=1)
    assert middle(ann.cell("0,0")) == pytest.approx(point, abs=2)
    assert ann.page.evaluate(scrolled) == 0

    for _swipe in range(6):
        if not ann.page.evaluate(scrolled):
            ann.swipe(((100, 300), (100, 60)))
    assert ann.page.evaluate(scrolled) > 0

    ann.button("Show the whole map").tap()
    ann.page.evaluate(f"{scrolled} = 0")
    ann.swipe((start, shifted(start, 0, -60)))
    ann.page.wait_for_function(f"() => {scrolled} > 0")
    ann.page.touchscreen.tap(*middle(ann.cell("-11,11")))
    assert ann.tried[0] == "-11,11"
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_large_map_draws_what_is_in_view_and_all_of_it_for_the_keyboard(site, sit):
    table = site.table("meadow", options=LARGE)
    bob = sit(table, 2, width=360, height=640, has_touch=True)
    every = bob.root.locator(".t-map-cells > .t-cell").count()

    def drawn():
        count, missing = bob.page.evaluate(CULLED)
        assert missing == []
        return count

    assert drawn() < every / 3
    start = middle(bob.window)
    bob.swipe((start, shifted(start, 150, 40)))
    assert drawn() < every / 3
    bob.settle(act(table, 1, "lay", cell="11,0", turns=3))
    assert bob.sees("11,0") and drawn() < every / 3
    bob.button("Zoom out").tap()
    assert drawn() < every / 2
    bob.settle(act(table, 1, "skip"))

    bob.page.keyboard.press("Tab")
    assert drawn() > every
    bob.marked("lay", cell="-11,0").focus()
    assert bob.sees("-11,0") and drawn() > every
    bob.swipe((start, shifted(start, -40, 0)))
    assert drawn() < every / 2
    bob.button("Show the whole map").tap()
    assert drawn() > every
    assert_accessible(bob.page)


def test_when_the_map_cuts_to_a_far_move_the_pieces_that_stay_do_not_slide(site, sit):
    table = site.table("meadow", options=LARGE)
    act(table, 1, "lay", cell="11,0", turns=3)
    act(table, 1, "skip")
    ann = sit(table, width=360, height=640, reduced_motion="no-preference")
    ann.page.evaluate(RECORD_STARTS)
    ann.settle(act(table, 2, "lay", cell="-11,0", turns=0))
    assert ann.sees("-11,0") and not ann.sees("11,0")
    assert list(ann.page.evaluate("starts")) == ["-11,0"]


def test_a_piece_slides_into_a_zoomed_map_from_where_it_was(site, sit):
    table = site.table("meadow")
    act(table, 1, "lay", cell="2,0", turns=3)
    ann = sit(table, reduced_motion="no-preference")
    ann.page.evaluate(RECORD_STARTS)
    ann.button("Zoom out").click()
    ann.root.locator(".t-map-cells").evaluate("(cells) => cells.getAnimations()[0]?.finish()")
    assert ann.cell("0,0").bounding_box()["width"] < 80
    ann.settle(act(table, 1, "settle", part=0))
    supply = pytest.approx(middle(ann.root.locator("[data-place=supply]")), abs=1)
    assert ann.page.evaluate("starts") == {"worker2,0": supply}


def test_a_piece_in_a_scaled_or_rotated_parent_starts_where_it_was(site, sit):
    table = site.table("slide", 1)
    ann = sit(table, reduced_motion="no-preference")
    ann.page.evaluate(RECORD_STARTS)
    ann.settle(act(table, 1, "go"))
    home = pytest.approx(middle(ann.root.locator("#home")), abs=1)
    assert ann.page.evaluate("starts") == {"plain": home, "zoomed": home, "rotated": home}

    styles = ["rotate:30deg;scale:2 .5", "zoom:1.5;transform:skewX(20deg)", "rotate:y 180deg"]
    ann.settle(act(table, 1, "go")).page.evaluate(
        """(styles) => {
          document.querySelector(".t-board").style.rotate = "10deg";
          [...home.parentElement.querySelectorAll("[style*=margin]")]
            .forEach((parent, index) => parent.style.cssText += styles[index]);
        }""",
        styles,
    )
    ann.settle(act(table, 1, "go"))
    home = pytest.approx(middle(ann.root.locator("#home")), abs=1)
    assert ann.page.evaluate("starts") == {"plain": home, "zoomed": home, "rotated": home}
    scripts = ann.page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    assert [name for name in scripts if "/map/" in name or "/preview/" in name] == []


def test_a_hexagon_takes_clicks_in_its_shape_and_arrows_go_both_ways(site, sit):
    table = site.table("hive", 1)
    ann = sit(table)
    box = ann.cell("0,1").bounding_box()
    # This corner of the box of 0,1 lies in the hexagon 1,0.
    ann.page.mouse.click(box["x"] + box["width"] * 0.92, box["y"] + box["height"] * 0.05)
    ann.settle(2)
    assert table.picture()["view"]["stone"] == "1,0"
    pointy = {"ArrowUp": "0,-1", "ArrowDown": "0,0", "ArrowRight": "1,0", "ArrowLeft": "0,0"}
    for flat in (0, 1):
        ann.marked("step", cell="0,0").nth(flat).focus()
        for key, cell in pointy.items():
            ann.page.keyboard.press(key)
            assert ann.focused == cell
    assert_accessible(ann.page)


def test_one_of_several_shapes_is_picked_and_a_further_argument_follows(site, sit):
    table = site.table("hive", 1)
    ann = sit(table)
    assert ann.buttons == []
    ann.button("bar").click()
    ann.button("hook").click()
    expect(ann.root.locator(".t-preview:visible")).to_have_text("hook 0", use_inner_text=True)
    ann.marked("stamp", corner="-1,0").click()
    for key in ["ArrowRight", "r"]:
        ann.page.keyboard.press(key)
    expect(ann.root.locator(".t-preview-piece")).to_have_text("hook 1")
    ann.button("Confirm").click()
    assert ann.buttons == ["Stamp red", "Stamp blue", "Cancel"]
    ann.button("Stamp blue").click()
    ann.settle(2)
    assert list(table.picture()["view"]["stamps"].values()) == ["blue hook 1"]
    expect(ann.root.locator(".t-preview:visible")).to_have_count(0)
