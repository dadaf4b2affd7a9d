"""Junk Drawer, played through its page."""

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.table_page import TablePage
from turnery_games.junk_drawer.items import ITEMS, Placement, ways_to_lie

LAST_PASS = {100: 2}
HINT, DRAGGING = 100, 101

# A tile's box, in cells of its tray, and where its picture's top right corner has gone.
DRAWN = """(tile) => {
  const [box, tray] = [tile, tile.closest(".tray")].map((each) => each.getBoundingClientRect());
  const cells = (length) => Math.round((5 * length) / tray.width) + 0;
  const { a, b, c, d } = new DOMMatrix(getComputedStyle(tile).transform);
  return {
    box: [box.top - tray.top, box.left - tray.left, box.height, box.width].map(cells),
    matrix: [a, b, c, d].map((value) => Math.round(value) + 0),
  };
}"""


class Drawer(TablePage):
    def button(self, name):
        return self.root.locator(".t-buttons").get_by_role("button", name=name)

    def point(self, compartment, row, column):
        """The middle of a cell, in the window."""
        box = self.root.locator(f'.mine [data-compartment="{compartment}"]').bounding_box()
        cell = box["width"] / 5
        return box["x"] + (column + 0.5) * cell, box["y"] + (row + 0.5) * cell

    def drag(self, start, end):
        self.take_time()
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def seen(self, item, selector=".t-preview-piece .tile"):
        """The compartment and the cells that a tile's picture covers on the screen."""
        tile = self.root.locator(f".mine {selector}")
        drawn = tile.evaluate(DRAWN)
        (top, left, height, width), (a, b, c, d) = drawn["box"], drawn["matrix"]
        lines, size = ITEMS[item].shape.split("/"), ITEMS[item]
        middles = [
            (x - (size.width - 1) / 2, y - (size.height - 1) / 2)
            for y, line in enumerate(lines)
            for x, sign in enumerate(line)
            if sign == "#"
        ]
        cells = {
            (top + (height - 1) / 2 + b * x + d * y, left + (width - 1) / 2 + a * x + c * y)
            for x, y in middles
        }
        return int(tile.evaluate("(tile) => tile.closest('.tray').dataset.compartment")), cells


@pytest.fixture
def sit(served, new_page):
    def open_page(table, person, *size, **more):
        page = new_page(*size, **{"reduced_motion": "reduce", **more})
        return Drawer.open(page, served, table, person)

    return open_page


def table_with(served, items, players=2):
    """A table whose first item is one of `items`."""
    while (table := served.table("junk_drawer", players)).picture()["view"]["item"] not in items:
        pass
    return table, table.picture()["view"]["item"]


def own(table):
    return table.picture()["view"]["players"][0]


def where(entry):
    placement = Placement(*entry)
    return placement.compartment, placement.cells


def test_a_game_is_played_to_the_end_with_the_hint(served, sit):
    table = served.table("junk_drawer", 2, LAST_PASS)
    mine = sit(table, table.players[0], 360, 740)
    watching = sit(table, None, color_scheme="dark", reduced_motion="no-preference")
    expect(mine.button("Help")).to_have_count(0)
    mine.prefer(HINT, 2)

    while turn := table.turn():
        person, picture = turn
        if person is not table.players[0]:
            person.act(table.id, picture["moves"][-1], picture["prompt"])
            continue
        mine.settle(picture["version"])
        if picture["moves"][0]["action"] == "pass":
            assert mine.buttons == ["Pass"]
            mine.button("Pass").click()
        else:
            mine.button("Help").click()
            if picture["view"]["turn"] == 6:
                assert_accessible(mine.page)
            mine.button("Confirm").click()
        mine.settle(picture["version"] + 1)

    end = table.picture()
    for page in (mine, watching):
        page.settle(end["version"]).root.locator(".t-result").wait_for()
        for player in end["view"]["players"]:
            drawer = page.root.locator(f".drawer.seat-{player['seat']}")
            expect(drawer.locator(".tile")).to_have_count(len(player["placed"]))
            expect(drawer.locator(".plate b")).to_have_text(list(map(str, player["points"])))
        assert_accessible(page.page)
    for entry in own(table)["placed"]:
        assert mine.seen(entry[0], f".sprite-item-{entry[0]}") == where(entry)


def test_a_finger_places_turns_and_flips_while_another_player_acts(served, sit):
    table, item = table_with(served, "HKLMNT", players=3)
    mine = sit(table, table.players[0], 360, 700, has_touch=True)
    mine.page.get_by_role("button", name="Got it").tap()
    drawer = mine.root.locator(".mine .compartments")
    expect(drawer).to_be_in_viewport(ratio=1)
    assert drawer.bounding_box()["width"] > 320
    expect(mine.button("Confirm")).to_be_disabled()

    mine.take_time()
    mine.page.touchscreen.tap(*mine.point(2, 0, 4))
    compartment, cells = mine.seen(item)
    assert (compartment, min(r for r, _ in cells), max(c for _, c in cells)) == (2, 0, 4)
    mine.page.touchscreen.tap(*mine.point(3, 2, 2))
    assert (2, 2) in mine.seen(item)[1]

    def shape(cells):
        top, left = min(r for r, _ in cells), min(c for _, c in cells)
        return {(r - top, c - left) for r, c in cells}

    for name, change in (("Rotate", lambda r, c: (c, -r)), ("Flip", lambda r, c: (r, -c))):
        expected = shape({change(*cell) for cell in mine.seen(item)[1]})
        mine.button(name).tap()
        assert shape(mine.seen(item)[1]) == expected

    shown = mine.seen(item)
    mine.settle(table.players[1].act(table.id))
    assert mine.seen(item) == shown
    mine.button("Confirm").tap()
    expect(mine.root.locator(".chosen")).to_have_count(1)
    assert where(own(table)["choice"]) == shown

    mine.page.reload()
    assert mine.settle().seen(item, ".chosen") == shown
    assert mine.buttons == []


def test_the_keyboard_alone_places_an_item(served, sit):
    table, item = table_with(served, ITEMS, players=1)
    mine = sit(table, table.players[0])
    expect(mine.root.locator(".target b")).to_have_text(str(table.picture()["view"]["target"]))
    keys, advice = mine.page.keyboard, mine.root.locator("#advice")
    mine.press(mine.root.locator(".mine .is-live").first.element_handle(), keyboard=True)
    expect(mine.root.locator(".keys")).to_be_visible()
    for key in ["ArrowDown", "r", "f", *["ArrowRight"] * 10, *["ArrowDown"] * 10]:
        keys.press(key)
    compartment, cells = shown = mine.seen(item)
    assert (compartment, max(r for r, _ in cells), max(c for _, c in cells)) == (4, 4, 4)
    expect(mine.root.locator(".t-preview-status")).to_contain_text("Compartment 4")
    keys.press("Enter")
    mine.settle(2)
    assert [where(entry) for entry in own(table)["placed"]] == [shown]

    for key in [*["ArrowRight"] * 10, *["ArrowDown"] * 10, "Enter"]:
        keys.press(key)
    expect(advice.get_by_text("That compartment is closed")).to_be_visible()
    expect(mine.button("Confirm")).to_be_disabled()
    assert table.picture()["version"] == 2


def test_an_item_on_top_of_another_cannot_be_confirmed(served, sit):
    table, item = table_with(served, ITEMS, players=1)
    central = next(way for cells, way in ways_to_lie(item).items() if (2, 2) in cells)
    args = Placement(item, 1, *central).arguments
    table.players[0].act(table.id, {"action": "place", "args": args})
    table.play(3)
    mine = sit(table, table.players[0], reduced_motion="no-preference")
    mine.page.mouse.click(*mine.point(1, 2, 2))
    expect(mine.root.get_by_text("Another item is in the way")).to_be_visible()
    expect(mine.button("Confirm")).to_be_disabled()


def test_the_hint_goes_through_the_placements_in_order_and_wraps(served, sit):
    table, item = table_with(served, "CEJQRSU", players=1)
    mine = sit(table, table.players[0])
    mine.prefer(HINT, 2)
    ways = list(ways_to_lie(item))
    for cells in ways[:4]:
        mine.button("Help").click()
        assert mine.seen(item) == (1, cells)
    presses = "(button, count) => { while (count--) button.click(); }"
    mine.button("Help").evaluate(presses, 4 * len(ways) - 4)
    assert mine.seen(item) == (4, ways[-1])
    mine.button("Help").click()
    assert mine.seen(item) == (1, ways[0])


def test_with_the_preference_an_item_is_dragged_in_and_on(served, sit):
    table, item = table_with(served, "ABCDFGHINO")
    mine = sit(table, table.players[0])
    box = mine.root.locator(".held").bounding_box()
    card = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mine.drag(card, mine.point(1, 2, 2))
    expect(mine.root.locator(".t-preview-piece")).to_have_count(0)

    mine.prefer(DRAGGING, 2)
    expect(mine.root.get_by_text("Drag it")).to_be_visible()
    mine.drag(card, mine.point(1, 2, 2))
    compartment, cells = mine.seen(item)
    assert (compartment, (2, 2) in cells) == (1, True)
    row, column = min(cells)
    mine.drag(mine.point(1, row, column), mine.point(4, row + 1, column))
    assert mine.seen(item) == (4, {(r + 1, c) for r, c in cells})
    mine.button("Confirm").click()
    mine.settle(2)
    assert where(own(table)["choice"]) == (4, {(r + 1, c) for r, c in cells})


def test_nobody_else_receives_a_placement_before_the_turn_ends(served, new_page):
    table, item = table_with(served, ITEMS)
    received = []

    def record(person):
        page = new_page()
        page.on("websocket", lambda link: link.on("framereceived", lambda t: received.append(t)))
        return Drawer.open(page, served, table, person)

    pages = [record(table.players[1]), record(None)]
    boards = [page.root.locator(".drawer.seat-1 .compartments").inner_html() for page in pages]
    args = {"compartment": 3, "flip": True, "turns": 2, "row": 1, "column": 0}
    version = table.players[0].act(table.id, {"action": "place", "args": args})

    for page, board in zip(pages, boards, strict=True):
        page.settle(version)
        assert page.root.locator(".drawer.seat-1 .compartments").inner_html() == board
        received.append(page.page.reload().text())
        page.settle(version)
    signs = [f"{ITEMS[item].name} {ITEMS[item].cell_names(True, 2, 1, 0)}", f'data-key="1{item}"']

    def signs_received():
        text = "".join(received).replace("\\", "")
        return [sign for sign in signs if sign in text]

    assert signs_received() == []
    record(table.players[0])
    assert signs_received() == signs
