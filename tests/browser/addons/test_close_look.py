"""A close look opens by hover, long press and key, and is never a move."""

from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.page_site import act


def middle(target):
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def assert_nothing_chosen(seat, table):
    expect(seat.page.locator(".t-look")).to_have_count(0)
    assert seat.page.locator(".is-selected").count() == 0
    assert (seat.settle().version, table.picture()["version"]) == (1, 1)


def test_hover_shows_the_card_beside_itself_and_a_click_still_plays_it(look, table):
    ann = look(table)
    card, shown = ann.marked("play", card="lamp"), ann.page.locator(".t-look")
    card.hover()
    expect(shown).to_have_text("Lamp")
    expect(shown).to_have_css("background-color", "rgb(255, 230, 160)")
    expect(ann.page.locator(".t-look-caption")).to_have_text("Lights the way")
    expect(ann.page.locator(".t-tooltip")).to_be_hidden()
    small, large = card.bounding_box(), shown.bounding_box()
    assert large["width"] > 3 * small["width"] and large["x"] > small["x"] + small["width"]
    ann.page.mouse.move(5, 5)
    assert_nothing_chosen(ann, table)

    kettle = ann.marked("play", card="kettle")
    kettle.hover()
    expect(shown).to_have_text("It boils 0 times")
    ann.settle(act(table, 1, "score"))
    kettle.hover()
    expect(shown).to_have_text("It boils 1 times")
    kettle.click()
    ann.settle(3)
    expect(shown).to_have_count(0)


def test_a_long_press_is_no_tap_and_no_drag(look, table):
    ann = look(table, has_touch=True, is_mobile=True, width=360, height=700)
    device, shown = ann.page.context.new_cdp_session(ann.page), ann.page.locator(".t-look")

    def touch(kind, *points):
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    lamp, plot = middle(ann.marked("play", card="lamp")), middle(ann.marked("put", cell=0))
    for start, path in [(lamp, []), (middle(ann.marked("put", token=1)), [plot])]:
        touch("touchStart", start)
        expect(shown).to_be_visible()
        for point in path:
            touch("touchMove", point)
        touch("touchEnd")
        box = shown.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360 and box["width"] > 200
        ann.page.touchscreen.tap(**lamp)
        assert_nothing_chosen(ann, table)
    ann.marked("play", card="lamp").tap()  # waits until it is no double tap
    ann.settle(2)


def test_keys_go_through_all_cards_also_out_of_turn(look, table):
    ann, bob = look(table), look(table, 2)
    ann.marked("play", card="lamp").focus()
    ann.page.keyboard.press("z")
    expect(ann.page.locator(".t-look")).to_have_text("Lamp")
    assert_accessible(ann.page)
    ann.page.keyboard.press("Enter")
    assert_nothing_chosen(ann, table)

    bob.press(bob.page.get_by_role("button", name="Look closely").element_handle(), keyboard=True)
    for key, text in [("Right", "It boils 0 times"), ("Right", "Token"), ("Right", "Lamp")]:
        bob.page.keyboard.press(f"Arrow{key}")
        expect(bob.page.locator(".t-look")).to_have_text(text)
        assert text in bob.page.locator(".t-announcer p").all_text_contents()[-2:]
    expect(bob.marked("play", card="kettle")).to_have_accessible_description("It boils 0 times")
    bob.page.keyboard.press("Escape")
    assert_nothing_chosen(bob, table)
