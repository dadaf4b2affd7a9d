"""S12, S13: undo gives nobody knowledge, and erases nobody else's move."""

from support.clients import refusal

DRAW, DISCARD = ({"action": name, "args": {}} for name in ("draw", "discard"))


def test_s12_no_undo_past_a_reveal(each_site):
    table = each_site.table("lucky_numbers")
    ann = table.players[0]
    ann.act(table.id, DRAW)
    drawn = table.picture()
    assert not drawn["can_undo"]
    assert refusal(ann.post(f"{table.api}/undo")) == "no_undo"
    assert table.picture()["view"] == drawn["view"]


def test_s12_a_step_that_revealed_nothing_may_be_undone(each_site):
    table = each_site.table("reversi")
    before = table.picture()
    table.play()
    assert table.players[0].ok(f"{table.api}/undo") == {"version": 3}
    after = table.picture()
    assert (after["view"], after["moves"]) == (before["view"], before["moves"])


def test_s13_no_undo_in_an_opponents_turn(each_site):
    table = each_site.table("lucky_numbers")
    ann, bob = table.players
    ann.act(table.id, DRAW)
    assert refusal(bob.post(f"{table.api}/undo")) == "no_undo"
    ann.act(table.id, DISCARD)
    assert table.picture()["active"] == [2]
    assert refusal(ann.socket().call("undo", {"table": table.id})) == "no_undo"
    assert table.picture()["version"] == 3


def test_s13_no_undo_once_the_opponent_has_replied(each_site):
    table = each_site.table("reversi")
    ann, bob = table.players
    ann.act(table.id)
    assert refusal(bob.post(f"{table.api}/undo")) == "no_undo"
    bob.act(table.id)
    assert refusal(ann.post(f"{table.api}/undo")) == "no_undo"
    assert table.picture()["version"] == 3
    bob.ok(f"{table.api}/undo")
    assert refusal(ann.post(f"{table.api}/undo")) == "no_undo"
