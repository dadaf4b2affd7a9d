"""Every bundled game, the lobby and a replay, on a phone's screen in Chromium, Firefox and WebKit.

With TURNERY_SCREENSHOTS=FOLDER, a picture of each is kept there.
"""

import io
import os
import random
from pathlib import Path

import pytest
from PIL import Image

from support.short_games import SHORT_GAMES
from support.table_page import NEXT_PRESS

PHONE = (360, 640)
MOVES = 2

READY = """(version) => {
  const shown = document.querySelector(".t-table")?.dataset;
  return shown?.phase === "ready" && Number(shown.version) >= version;
}"""
WATCH_ERRORS = """() => {
  window.errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason}`));
}"""
NEXT = f"""(move) => ({NEXT_PRESS})(document.querySelector(".t-table"), move)"""
PROMPT = "() => document.querySelector('.t-table').dataset.prompt"
BOXES = (
    "(selector) => [...document.querySelectorAll(selector)].map((e) => e.getBoundingClientRect())"
)


@pytest.fixture
def phone(engine):
    engine.resize(*PHONE)
    return engine


def keep_picture(engine, name):
    if folder := os.environ.get("TURNERY_SCREENSHOTS"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, f"{name}-{type(engine).__name__.lower()}.png").write_bytes(engine.screenshot())


def sit(engine, server, table, person):
    engine.sign_in(server, person)
    engine.goto(table.url)
    engine.evaluate(WATCH_ERRORS)
    engine.wait_for(READY, 1)
    if engine.evaluate("() => Boolean(document.querySelector('.t-introduction:not([hidden])'))"):
        engine.click(".t-introduction button")


def assert_sound(engine):
    assert engine.evaluate("() => window.errors ?? []") == []
    assert engine.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


def play(engine, move):
    prompt = engine.evaluate(PROMPT)
    for _ in range(20):
        if name := engine.wait_for(f"(move) => [({NEXT})(move).closest('input')?.name]", move)[0]:
            engine.fill(f".t-buttons input[name={name}]", str(move["args"][name]))
            engine.click(".t-buttons form button")
        else:
            engine.press(NEXT, move)
        engine.wait_for(READY, 1)
        if engine.evaluate(PROMPT) != prompt:
            return
    raise AssertionError(f"{move} was never sent")


def swap_toys_and_confirm(engine, _move):
    order = "() => [...document.querySelectorAll('.mine .toy')].map((t) => t.dataset.toy).join('')"
    before = engine.evaluate(order)
    for toy in before[:2]:
        engine.click(f".mine [data-toy={toy}]")
    assert engine.evaluate(order) == before[1] + before[0] + before[2:]
    engine.click(".t-buttons button", "Confirm")


def try_a_spot_and_confirm(engine, _move):
    engine.click(".mine .is-live")
    engine.click(".t-buttons [data-move]")


@pytest.mark.parametrize("game", sorted(SHORT_GAMES))
def test_moves_are_made_in_each_game(phone, served, game):
    (players, *_), options = SHORT_GAMES[game]
    table, chance = served.table(game, players, options), random.Random(0)
    me, made = table.turn()[0], 0
    sit(phone, served, table, me)
    while made < MOVES and (turn := table.turn()):
        if not (seen := me.picture(table.id))["moves"]:
            turn[0].act(table.id, chance.choice(turn[1]["moves"]))
            continue
        move = chance.choice(seen["moves"])
        way = {
            ("katulhu", "confirm"): swap_toys_and_confirm,
            ("junk_drawer", "place"): try_a_spot_and_confirm,
        }
        phone.wait_for(READY, seen["version"])
        if made == MOVES - 1:
            keep_picture(phone, game)
        way.get((game, move["action"]), play)(phone, move)
        phone.wait_for(READY, seen["version"] + 1)
        assert table.picture()["version"] == seen["version"] + 1
        assert_sound(phone)
        made += 1
    assert made == MOVES


def test_a_newcomer_goes_through_the_lobby_to_a_first_move(phone, served):
    phone.sign_in(served, None)
    phone.goto(served.url)
    phone.fill("#guest-name", "Nora")
    phone.click("main button", "Play as a guest")
    phone.wait_for("() => document.querySelector('.site-menu-name').textContent === 'Nora'")
    keep_picture(phone, "lobby")
    assert_sound(phone)
    phone.click("a.button[href='/games/reversi']")
    phone.click(".new-table button", "Create")
    phone.wait_for("() => location.pathname.startsWith('/tables/')")
    keep_picture(phone, "waiting-room")
    assert_sound(phone)
    phone.click("main button", "Seat a bot")
    phone.click("main button:enabled", "Start the game")
    phone.wait_for(READY, 1)
    phone.click(".square.is-live")
    phone.wait_for("() => document.querySelector('.t-log ol').textContent.includes('Nora')")


def test_a_replay_is_walked_to_its_end(phone, served):
    table = served.table("reversi", 2, SHORT_GAMES["reversi"][1])
    last = table.finish()["version"]
    phone.sign_in(served, None)
    phone.goto(f"{table.url}/replay")
    phone.evaluate(WATCH_ERRORS)
    position = """([version, discs]) => location.search.endsWith(`move=${version}`)
      && document.querySelector(".table-replay output").textContent.includes(` ${version} of`)
      && document.querySelectorAll(".square .sprite:not(.t-ghost)").length === discs"""
    phone.wait_for(position, [1, 4])
    for _ in range(3):
        phone.click("[data-go=next]")
    phone.wait_for(position, [4, 7])
    phone.click("[data-go=previous]")
    phone.wait_for(position, [3, 6])
    keep_picture(phone, "replay")
    phone.click("[data-go=last]")
    phone.wait_for(READY, last)
    phone.wait_for("() => Boolean(document.querySelector('.t-result'))")
    keep_picture(phone, "result")
    assert_sound(phone)


def test_a_grid_has_lines_and_square_cells_after_the_window_shrinks(engine, served):
    table = served.table("reversi")
    table.play(12)
    engine.resize(1200, 900)
    sit(engine, served, table, None)
    for size in ((1200, 900), (1000, 600), PHONE):
        engine.resize(*size)
        engine.evaluate(
            "() => new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))"
        )
        keep_picture(engine, f"shrunk-{size[0]}")
        squares, cells = engine.evaluate(BOXES, ".square"), engine.evaluate(BOXES, ".t-cell")
        for square, cell in zip(squares, cells, strict=True):
            assert [square["width"], square["height"], cell["height"]] == pytest.approx(
                [cell["width"]] * 3, abs=1
            )
        picture = Image.open(io.BytesIO(engine.screenshot())).convert("L")
        x, y = round(squares[0]["right"]), round(squares[0]["top"] + squares[0]["height"] / 4)
        across = [picture.getpixel((x + step, y)) for step in range(-5, 4)]
        assert min(across) < 0.8 * across[0]


def test_a_scaled_board_is_measured_as_it_is_shown(phone, served):
    table = served.table("reversi")
    person, seen = table.turn()
    sit(phone, served, table, person)
    phone.evaluate("() => { document.querySelector('.frame').style.width = '900px'; }")
    phone.resize(370, 640)
    # It may have been fitted to the narrower window first.
    phone.wait_for(f"() => Math.abs(({BOXES})('.frame')[0].width - 360) < 2")
    [frame], [board] = phone.evaluate(BOXES, ".t-frame"), phone.evaluate(BOXES, ".frame")
    assert [board[side] for side in ("left", "width", "height")] == pytest.approx(
        [frame[side] for side in ("left", "width", "height")], abs=2
    )
    play(phone, seen["moves"][0])
    keep_picture(phone, "scaled")
    assert_sound(phone)
