"""What a map's size costs: the server for a move, and a phone's browser for a move or a pan."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from playwright.sync_api import Browser, CDPSession, Page

from benchmarks.browser import chromium
from benchmarks.load import Effort, crowd_at
from benchmarks.report import figure, in_turn, ratio, table
from benchmarks.servers import Server, turnery
from turnery import Hex
from turnery.site.accounts.identity import LOGIN_COOKIE

_SIZES = (30, 300)
_OPTION = "100"
_SHOWN = """(version) => {
  const { dataset } = document.querySelector(".t-table");
  return dataset.phase === "ready" && Number(dataset.version) >= version;
}"""


def _server_ms(server: Server, effort: Effort, tiles: int) -> float:
    with crowd_at(server) as crowd:
        crowd.create(effort.sized(10), game="tiling", html=True, options={_OPTION: tiles})
        crowd.connect()
        crowd.play(moves=effort.sized(40))
        return crowd.play(moves=effort.sized(100)).cpu_ms


def _busy_ms(session: CDPSession) -> float:
    """CPU time of the page's main thread: scripts, style, layout and paint."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))


def _pan_ms(page: Page, session: CDPSession, steps: int) -> float:
    def touch(kind: str, *points: dict[str, float]) -> None:
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", {"x": 100, "y": 400})
    touch("touchMove", {"x": 130, "y": 400})
    page.wait_for_timeout(200)
    before = _busy_ms(session)
    for step in range(steps):
        touch("touchMove", {"x": 130 + 4 * abs(step % 30 - 15), "y": 400})
    spent = _busy_ms(session) - before
    touch("touchEnd")
    return spent / steps


def _topmost(moves: list[Any]) -> Any:
    return min(moves, key=lambda move: Hex.parse(move["args"]["cell"])[::-1])


def _browser_ms(server: Server, browser: Browser, effort: Effort, tiles: int) -> tuple[float, ...]:
    """For a player who sees both sides' moves, animated: side by side, and anywhere on the edge."""
    phone: Any = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
    with browser.new_context(base_url=server.url, **phone) as context:
        api = browser.new_context(base_url=server.url).request

        def post(path: str, body: object, token: str = "") -> Any:
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            return api.post(
                f"/api{path}", data=body, headers=headers, fail_on_status_code=True
            ).json()

        tokens = [post("/guests", {"name": name})["token"] for name in ("Ann", "Bob")]
        order = {"game": "tiling", "players": 2, "options": {_OPTION: tiles}}
        path = f"/tables/{post('/tables', order, tokens[0])['table']}"
        post(f"{path}/join", {}, tokens[1])
        post(f"{path}/start", {}, tokens[0])
        context.add_cookies([{"name": LOGIN_COOKIE, "value": tokens[0], "url": server.url}])
        page, chance = context.new_page(), random.Random(0)
        page.goto(path)
        session = context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def play(moves: int, choose: Callable[[list[Any]], Any]) -> float:
            before = _busy_ms(session)
            for token in tokens * moves:
                now = api.get(f"/api{path}", headers={"Authorization": f"Bearer {token}"}).json()
                move = choose(now["moves"]) | {"prompt": now["prompt"]}
                move["id"] = f"m{now['version']}"
                version = post(f"{path}/actions", move, token)["version"]
                page.wait_for_function(_SHOWN, arg=version, polling=100)
            return (_busy_ms(session) - before) / (2 * moves)

        play(effort.sized(3), _topmost)
        costs = [play(effort.sized(10), choose) for choose in (_topmost, chance.choice)]
        return *costs, _pan_ms(page, session, effort.sized(90))


def tiles(effort: Effort) -> str:
    """A map of 30 tiles and of 300"""
    with turnery() as server:
        served = in_turn(effort.runs, {n: partial(_server_ms, server, effort, n) for n in _SIZES})
        with chromium() as browser:
            measure = partial(_browser_ms, server, browser, effort)
            shown = in_turn(effort.runs, {n: partial(measure, n) for n in _SIZES})
    small, large = ([served[n], *zip(*shown[n], strict=True)] for n in _SIZES)
    rows = [
        [n, *(figure(runs, 2) for runs in each)]
        for n, each in zip(_SIZES, (small, large), strict=True)
    ]
    rows.append(["Ratio", *(f"{ratio(*pair):.2f}" for pair in zip(large, small, strict=True))])
    heading = ["Tiles", "Server's CPU ms per move", "Browser's, in view", "Anywhere"]
    return table([*heading, "Per step of a finger"], rows)
