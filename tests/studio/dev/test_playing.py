"""Moves, steps, new games, debug actions and records in the studio."""

import json

import pytest

from turnery.modules import game_folder
from turnery.testing import Table, replay

GIFT = """
    def debug_gift(
        self, to: Collector, gems: list[Gem], note: str, double: bool = False, points: int = 3
    ):
        to.gems += gems
        to.score += points * (1 + double)
        self.notify.all("gift", "{note}", note=note)

    def debug_end(self):
        return turnery.GameEnd

    def debug_shorten"""


def test_every_seat_and_a_spectator_are_shown(desk):
    seats = desk.snapshot()["seats"]
    assert {seat: "offers" in each["update"] for seat, each in seats.items()} == {
        "1": True,
        "2": False,
        "0": False,
    }
    assert seats["0"]["classes"] == "spectatorMode"
    assert 'class="t-table' in desk.client.get("/seats/2").text
    assert desk.client.get("/seats/3").status_code == 404


def test_a_move_reaches_a_page_as_a_patch_and_any_other_page_whole(desk):
    known = desk.snapshot()["revision"]
    assert desk.order("act", seat=1, action="take", args={"index": 0}, prompt="1") == {"version": 2}
    assert "patch" in desk.snapshot(known)["seats"]["2"]["update"]
    assert desk.snapshot(known - 1)["seats"]["2"]["update"]["full"]


def test_a_refusal_gives_the_games_reason(desk):
    assert "either end" in desk.error("act", seat=1, action="take", args={"index": 1})
    assert "not your turn" in desk.error("act", seat=2, action="take", args={"index": 0})


def test_stepping_keeps_the_future_until_another_move_is_made(desk):
    start = desk.position
    desk.order("play", moves=5)
    later = desk.position
    desk.order("go", version=1)
    assert desk.position == start and desk.update(0)["lines"] == []
    desk.order("step", by=99)
    assert desk.position == later
    desk.order("step", by=-3)
    desk.order("play", moves=1)
    assert "Step 4 of 4" in desk.text
    assert "no step 9" in desk.error("go", version=9)


def test_playing_to_the_end_shows_the_result(desk):
    assert desk.order("play") == {"version": 25}
    assert desk.update(1)["status"] == "finished"
    assert "Best gem taken" in desk.client.get("/seats/1/result").text
    assert "game is over" in desk.error("play", moves=1)


def test_an_endless_game_gives_the_studio_back(desk, monkeypatch):
    monkeypatch.setattr("turnery.studio.dev.timeline.MOST_MOVES", 7)
    assert "not ended after 7" in desk.error("play")
    assert "Step 8 of 8" in desk.text


def test_the_games_bot_plays(desk):
    (desk.folder / "bot.py").write_text("def choose_move(view, moves, random): return moves[0]")
    desk.bench.reload(["bot.py"])
    assert "Bot move" in desk.text
    desk.order("play", by="bot")
    assert {step["args"]["index"] for step in desk.record()["steps"][1:]} == {0}


def test_a_stand_in_and_undo_can_be_tried_and_replayed(desk):
    desk.save("game.py", "    def act_take", "    @turnery.action(undo=True)\n    def act_take")
    desk.order("debug", **{"$action": "shorten_the_pile"})
    desk.order("act", seat=1, action="take", args={"index": 0})
    desk.order("undo", seat=1)
    desk.order("leave", seat=1)
    played = desk.record()
    kinds = [step["kind"] for step in played["steps"]]
    assert kinds == ["start", "debug", "act", "undo", "leave", "stand_in"]
    desk.order("replay")
    assert desk.record() == played


def test_a_new_game_takes_players_options_and_seed(desk):
    desk.order("start", players="4", seed="rain", **{"100": "3"})
    dealt = Table(desk.folder, 4, {100: 3}, seed="rain").view()["row"]
    assert desk.position["game"]["row"] == dealt and len(dealt) == 3
    assert len(desk.snapshot()["seats"]) == 5
    desk.order("start", players="2", seed="")
    assert desk.record()["setup"]["seed"].isdecimal()


@pytest.mark.parametrize(
    ("order", "body", "reason"),
    [
        ("start", {"players": 7, "seed": ""}, "not 7"),
        ("start", {"players": 2, "seed": "", "100": 4}, "not a value of option 100"),
        ("start", {"players": "two"}, "whole number"),
        ("display", {"language": "xx", "theme": "dark"}, "no such language"),
        ("debug", {"$action": "nothing"}, "no method debug_nothing"),
        ("debug", {"$action": "shorten_the_pile", "keep": "many"}, "keep must be a number"),
        ("debug", {"$action": "shorten_the_pile", "keep": "1.5"}, "keep: expected"),
        ("save", {"name": "../up"}, "letters, digits"),
        ("open", {"name": "../../pyproject"}, "no record named"),
        ("open", {"text": "{"}, "not JSON"),
        ("open", {"text": "[]"}, "not a table record"),
    ],
)
def test_a_bad_order_says_why_and_changes_nothing(desk, order, body, reason):
    before = desk.record()
    assert reason in desk.error(order, **body)
    assert desk.record() == before


def test_debug_actions_take_arguments_and_may_return_a_state(desk):
    desk.save("game.py", "\n    def debug_shorten", GIFT)
    gems = [{"kind": "ruby", "value": 9}]
    typed = {"to": "2", "gems": json.dumps(gems), "note": "<i>", "double": "true", "points": ""}
    desk.order("debug", **{"$action": "gift"}, **typed)
    second = desk.position["players"][1]
    assert (second["gems"], second["score"]) == (gems, 6)
    assert desk.update(1)["lines"] == ["&lt;i&gt;"]
    assert "Gift to Player 1 Player 2" in desk.text
    desk.order("debug", **{"$action": "end"})
    assert desk.update(1)["status"] == "finished"


def test_the_full_state_has_the_secrets_that_views_lack(desk):
    top = json.dumps(desk.position["game"]["pile"][0])
    views, _, full_state = desk.text.partition("Full state")
    assert f"pile secret 19 items 0 {top}" in full_state
    assert top not in views
    assert views.count('pile {"count": 19, "cards": null}') == 3


def test_the_full_state_shows_a_face_down_piece_by_its_face(desk):
    field = "    pile: Deck[Gem]\n"
    desk.save(
        "game.py", field, f"{field}    seal: Public[turnery.Piece[str]] = turnery.Piece('X')\n"
    )
    assert 'seal {"face": "X", "face_up": false}' in desk.text.partition("Full state")[2]


def test_language_and_preferences_reach_the_seats(open_desk):
    desk = open_desk(game_folder("lucky_numbers"))
    english = desk.update(0)["page"]
    desk.order("display", language="fr", theme="dark", **{"100": "2"})
    assert desk.snapshot()["seats"]["1"]["classes"] == "lucky_no_hints"
    assert desk.update(0)["page"] != english
    assert 'lang="fr"' in desk.client.get("/seats/1").text
    assert "Random move" in desk.text


def test_a_saved_position_opens_again_and_replays_as_a_test(desk):
    desk.order("play", moves=6)
    desk.order("step", by=-2)
    saved = desk.position
    desk.order("save", name="midgame")
    assert "File exists" in desk.error("save", name="midgame")
    desk.order("start", players=3, seed="")
    assert desk.order("open", name="midgame") == {"version": 5}
    assert desk.position == saved
    table = replay(desk.folder.parent / "tests" / "records" / "midgame.json", desk.folder)
    assert table.scores == [player["score"] for player in saved["players"]]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda record: record.update(game="boats"), "a record of boats"),
        (lambda record: record["setup"].update(players=99), "not for 99"),
        (lambda record: record["steps"][1].update(state=None), "step 2"),
        (lambda record: record["steps"][0].update(notifications=[1]), "step 1"),
        (lambda record: record["steps"][2].update(kind="magic"), "step 3"),
    ],
)
def test_a_foreign_or_damaged_record_is_refused(desk, damage, reason):
    desk.order("play", moves=3)
    record = desk.record()
    damage(record)
    assert reason in desk.error("open", text=json.dumps(record))
    assert "Step 4 of 4" in desk.text
