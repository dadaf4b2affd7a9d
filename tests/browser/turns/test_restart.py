"""The button that takes a whole turn back."""

from playwright.sync_api import expect

from support.page_site import act


def test_restart_turn_stands_beside_undo(look, parley):
    table = parley.table("parley")
    ann, restart = look(table, 1), "Restart turn"
    expect(ann.page.get_by_role("button", name=restart)).to_be_hidden()
    ann.settle(act(table, 1, "step"))
    expect(ann.page.get_by_role("button", name=restart)).to_be_hidden()  # Undo does the same
    ann.settle(act(table, 1, "step"))
    expect(ann.page.get_by_role("button", name="Undo")).to_be_visible()
    ann.page.get_by_role("button", name=restart).click()
    assert ann.settle(4).log == ["Ann restarts their turn"]
    assert table.players[0].picture(table.id)["view"]["steps"] == 0
    ann.settle(act(table, 1, "step"))
    expect(ann.page.get_by_role("button", name=restart)).to_be_hidden()
