"""A change beside the board leaves the board's styles alone, which one broad `:has()` can spoil."""

import json

import pytest

from support.table_page import TablePage
from turnery.modules import Catalog

GAMES = Catalog().games
CROWD = 2000

# All in one task, or a font that arrives meanwhile would restyle the page too.
CHANGE_THE_FRAME = """(count) => {
  const crowd = document.createElement("div");
  crowd.innerHTML = "<i></i>".repeat(count);
  document.querySelector(".t-board").append(crowd);
  console.timeStamp(`laid out ${document.body.offsetHeight}`);
  for (const place of [".t-log ol", ".t-panel-notes", ".t-buttons", ".t-latest p"]) {
    document.querySelector(place).append(document.createElement("span"));
  }
  for (const name of ["is-my-turn", "is-waiting", "has-news"]) {
    document.querySelector(".t-table").classList.toggle(name);
  }
  console.timeStamp(`laid out ${document.body.offsetHeight}`);
}"""


@pytest.mark.parametrize("game", GAMES)
def test_news_beside_the_board_does_not_restyle_all_of_it(served, new_page, game):
    seats = min(GAMES[game].info.players)
    people = [served.guest(f"Player {number}") for number in range(seats)]
    page = new_page(360, 640)
    TablePage.open(page, served, served.seat(people, game, seats), people[0])

    browser = page.context.browser
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    page.evaluate(CHANGE_THE_FRAME, CROWD)
    events = json.loads(browser.stop_tracing())["traceEvents"]

    start, end = sorted(event["ts"] for event in events if event["name"] == "TimeStamp")
    during = [event["args"] for event in events if start < event["ts"] < end]
    assert 0 < sum(each.get("elementCount", 0) for each in during) < CROWD
