"""Every bundled game on a small phone, upright and sideways, with as many players as it takes."""

import pytest
from playwright.sync_api import expect

from support.table_page import TablePage
from turnery.modules import Catalog

GAMES = Catalog().games
LEISURELY = 11  # its clocks are the widest
SIZES = [(360, 640), (640, 360)]

WATCH_WIDTH = """
  window.overflow = 0;
  const look = () => {
    const page = document.documentElement;
    if (page) window.overflow = Math.max(window.overflow, page.scrollWidth - page.clientWidth);
  };
  setInterval(look, 40);
"""

# What a player has to see, but cannot: it is missing, cut off, covered or off the screen.
UNSEEN = """async ([seats, hasNews]) => {
  for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isAt = (target, { left, top, right, bottom }) => {
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const points = [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]];
    const isOnTop = (point) => target.contains(document.elementFromPoint(...point));
    return right > left && points.every(isOnTop);
  };
  const unseen = [];
  const need = (selector, least, within) => {
    if (all(selector).length < least) unseen.push(selector);
    for (const each of all(selector)) {
      if (!isAt(each.closest(within), each.getBoundingClientRect())) unseen.push(each.outerHTML);
    }
  };
  need(".t-description, .t-buttons button", 1, ".t-status");
  need(".t-panels .t-score", seats, ".t-panel, .t-team-head");
  need(".t-panel .table-clock", seats, ".t-panel");
  need(".t-tab", 5, ".t-tab");
  const news = all(".t-latest p > *")[0];
  const isTold = news && isAt(news.closest(".t-latest"), news.getClientRects()[0]);
  if (hasNews && !isTold) unseen.push("news");
  const stage = all(".t-stage")[0].getBoundingClientRect();
  const choices = all(".t-board .is-live").map((each) => each.getBoundingClientRect());
  const isOnStage = ({ top, bottom }) => top >= stage.top - 1 && bottom <= stage.bottom + 1;
  if (choices.length && !choices.some(isOnStage)) unseen.push("choices");
  if (document.documentElement.scrollHeight > innerHeight) unseen.push("the page scrolls");
  return unseen;
}"""


@pytest.mark.parametrize("game", GAMES)
def test_what_a_player_needs_is_on_one_screen(served, new_page, game):
    seats = max(GAMES[game].info.players)
    people = [served.guest(f"{'W' * 31}{number}") for number in range(seats)]
    table = served.seat(people, game, seats, {200: LEISURELY})
    me = table.turn()[0]
    page = new_page(*SIZES[0], has_touch=True, reduced_motion="no-preference")
    page.add_init_script(WATCH_WIDTH)
    view = TablePage.open(page, served, table, me)

    def look(has_news):
        for width, height in SIZES[::-1]:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(UNSEEN, [seats, has_news]) == [], (width, height)

    expect(page.locator(".t-introduction p")).to_have_count(2)
    expect(page.locator(".t-introduction p").last).to_be_in_viewport(ratio=1)
    look(has_news=False)
    page.get_by_role("button", name="Got it").tap()

    moved = set()
    while len(moved) < 2 or not me.picture(table.id)["moves"]:
        moved.add(table.turn()[0].user)
        version = table.play(seed=table.picture()["version"])["version"]
    view.settle(version)
    look(has_news=True)
    assert page.evaluate("window.overflow") == 0
