"""A saved file shows at once, in the same position; a faulty one shows its line."""

import pytest

from support.studios import edit

SCORING = "player.score += gem.value"


def test_new_rules_apply_from_the_same_position(desk):
    desk.order("play", moves=4)
    before = desk.position
    desk.save("game.py", SCORING, "player.score += 100")
    assert desk.position == before
    desk.order("play", moves=1)
    assert desk.position["players"][0]["score"] == before["players"][0]["score"] + 100
    desk.order("replay")
    assert [player["score"] for player in desk.position["players"]] == [300, 200]


def test_before_the_first_move_a_new_set_up_shows(desk):
    desk.save("game.py", "VALUES = range(1, 7)", "VALUES = range(1, 4)")
    assert len(desk.position["game"]["pile"]) == 7


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("style.css", "#7d2a4d", "#123456"), ("img/ruby.svg", 'fill="#fff"', 'fill="#eee"')],
)
def test_a_stylesheet_or_picture_is_served_anew(desk, file, old, new):
    earlier = desk.snapshot()
    desk.save(file, old, new)
    later = desk.snapshot()
    assert later["stylesheet"] != earlier["stylesheet"] and later["key"] == earlier["key"]
    assert desk.client.get(later["stylesheet"]).mimetype == "text/css"


def test_a_new_option_takes_its_default_at_the_running_table(desk):
    desk.order("play", moves=2)
    option = '"101": {"name": "Bonus", "values": {"50": {"name": "Fifty"}}}, "100":'
    desk.save("gameoptions.json", '"100":', option)
    desk.save("game.py", SCORING, "player.score = self.game.options[101]")
    desk.order("play", moves=1)
    assert desk.position["players"][0]["score"] == 50


def test_a_position_that_no_longer_fits_is_reached_by_its_moves(desk):
    desk.order("play", moves=3)
    row = desk.position["game"]["row"]
    rules = desk.folder / "game.py"
    rules.write_text(rules.read_text().replace("Turn", "Choose"))
    desk.bench.reload(["game.py"])
    assert "played again" in desk.snapshot()["notice"]
    assert (desk.position["state"], desk.position["game"]["row"]) == ("Choose", row)


def test_a_position_that_cannot_be_reached_waits_for_the_next_save(desk):
    desk.order("play", moves=3)
    before = desk.position
    desk.save("game.py", "row: Public[list[Gem]]", "row: Public[list[int]]")
    assert "does not fit the rules" in desk.text
    desk.save("game.py", "row: Public[list[int]]", "row: Public[list[Gem]]")
    assert desk.position == before and not desk.places


def test_a_replay_stops_before_a_move_that_is_now_refused(desk):
    for seat, index in [(1, 0), (2, 4), (1, 0)]:
        desk.order("act", seat=seat, action="take", args={"index": index})
    desk.save("game.py", "sorted({0, len(self.game.row) - 1})", "[0]")
    assert desk.order("replay") == {"version": 2}
    assert "before step 3, Player 2: take(index=4)" in desk.snapshot()["notice"]


def test_a_table_for_a_dropped_player_count_is_replaced(desk):
    desk.save("gameinfos.json", "[2, 3, 4]", "[3, 4]")
    assert desk.record()["setup"]["players"] == 3


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("game.py", SCORING, "player.score +=", "SyntaxError"),
        ("game.py", "range(1, 7)", "rnage(1, 7)", "NameError"),
        ("game.py", "range(1, 7)", "__import__('sys').exit(3)", "SystemExit"),
        ("game.py", "len(self.pile) + len", "len(self.pyle) + len", "pyle"),
        ("view.html", "in view.row", "in view.rwo", "rwo"),
        ("view.html", "in view.row", "view.row", "expected token"),
        ("view.html", "sprite(gem.kind)", "sprite('opal')", "no sprite 'opal'"),
        ("gameinfos.json", "[2, 3, 4]", "[2, 3 4]", "invalid JSON"),
        ("stats.json", '"Best gem taken", "type": "int"', '"Best", "type": "word"', "word"),
        ("gameinfos.json", '"estimated_duration"', '"duration"', "unknown key"),
        ("style.css", "--card-back: #7d2a4d", "background: url(img/no.png)", "cannot be read"),
    ],
)
@pytest.mark.slow
def test_a_fault_shows_its_line_until_it_is_mended(desk, file, old, new, cause):
    desk.order("play", moves=2)
    before = desk.position
    line = desk.save(file, old, new)
    assert desk.places == [f"{file}:{line}"]
    assert cause in desk.text
    desk.save(file, new, old)
    assert desk.places == []
    assert desk.position == before and desk.update(1)["full"]


def test_many_warnings_are_folded_so_that_the_table_stays_in_view(desk):
    unknown = "".join(f'"key{n}": 1, ' for n in range(5))
    desk.save("gameinfos.json", '"estimated_duration"', f'{unknown}"estimated_duration"')
    shown, folded = desk.snapshot()["html"].split("<summary>2 more</summary>")
    assert (shown.count("unknown key"), folded.count("unknown key")) == (3, 2)


def test_a_broken_catalogue_is_named_when_its_language_is_shown(desk):
    (desk.folder / "locale").mkdir()
    (desk.folder / "locale" / "fr.po").write_text("not a catalogue")
    desk.order("display", language="fr", theme="system")
    assert desk.places == ["locale/fr.po"]


def test_a_move_that_crashes_shows_its_line_and_is_not_made(desk):
    line = desk.save("game.py", SCORING, "player.score += 1 // 0")
    assert desk.error("play", moves=3).startswith(f"game.py:{line}: ZeroDivisionError")
    assert "player.score += 1 // 0" in desk.text and "Step 1 of 1" in desk.text


def test_a_misuse_that_the_engine_notices_points_at_the_method(desk):
    desk.save("game.py", "        return Refill\n", "")
    line = desk.save("game.py", "def act_take(", "def act_take( ")
    assert desk.error("play", moves=1).startswith(f"game.py:{line}: RulesError: Turn.act_take must")


@pytest.mark.slow
def test_an_endless_loop_is_stopped(desk, monkeypatch):
    line = desk.save("game.py", SCORING, "while gem: abs(1)")
    monkeypatch.setattr("turnery.modules.time_limit.SECONDS", 0.2)
    assert desk.error("play", moves=1).startswith(f"game.py:{line}: This was still running")


@pytest.mark.parametrize(
    ("old", "new"),
    [("import turnery\n", "import turnip\n"), ("self.pile.shuffle", "self.pile.shake")],
)
def test_a_game_that_fails_at_the_start_recovers(game, open_desk, old, new):
    line = edit(game / "game.py", old, new)
    desk = open_desk(game)
    assert desk.places == [f"game.py:{line}"] and "no table to show" in desk.text
    assert "no table yet" in desk.error("play")
    desk.save("game.py", new, old)
    assert desk.places == [] and desk.update(1)["offers"]


@pytest.mark.parametrize(
    ("file", "slip", "cause"),
    [
        ("style.css", ".a { top: 0 left: 0 }", "a ; is missing between top and left"),
        ("style.css", ".a { top: 0;\n.b { top: 0 }", "this { is never closed"),
        ("view.html", '{% if false %}<i {{ mark("tkae") }}>{% endif %}', "no state has act_tkae"),
        ("view.html", '{% for a in ["tak"] %}<i {{ mark(a) }}>{% endfor %}', "has act_tak."),
        ("view.html", '<i {{ mark("take", jem=1) }}></i>', "the argument jem"),
        ("view.html", '{{ ask_before("tkae", "?") }}', "no state has act_tkae"),
    ],
)
@pytest.mark.slow
def test_a_slip_that_nothing_else_would_show_is_named_with_its_line(desk, file, slip, cause):
    text = (desk.folder / file).read_text()
    assert not desk.places
    desk.save(file, text, text + slip)
    assert desk.places == [f"{file}:{len(text.splitlines()) + 1}"] and cause in desk.text
