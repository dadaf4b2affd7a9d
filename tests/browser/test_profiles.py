"""From a finished game to the leaderboard, the charts and the replay, in a browser."""

import re

from playwright.sync_api import expect

from support.club_pages import assert_presentable, choose_in_menu, press, register
from support.records import GAMES
from support.server import LOGIN_COOKIE, Server

expect.set_options(timeout=30_000)

LONG_NAME = "W" * 24


def client_of(server, page):
    [token] = [each["value"] for each in page.context.cookies() if each["name"] == LOGIN_COOKIE]
    return server.client(token)


def play(bids):
    host, *others = bids
    table = host.ok("/api/tables", {"game": "auction", "players": len(bids)})["table"]
    for other in others:
        other.ok(f"/api/tables/{table}/join")
    host.ok(f"/api/tables/{table}/start")
    for client, amount in bids.items():
        move = {"action": "bid", "args": {"amount": amount}}
        client.act(table, move, client.picture(table)["prompt"])
    return table


def test_a_player_follows_their_record(tmp_path, new_page):
    with Server(tmp_path, games=[GAMES]) as server:
        page, other = new_page(), new_page()
        register(page, server, "Ann")
        register(other, server, LONG_NAME)
        choose_in_menu(page, "My profile", "link")
        expect(page.get_by_text("No games to show")).to_be_visible()
        assert_presentable(page)

        ann, rival = client_of(server, page), client_of(server, other)
        first = play({ann: 0, rival: 4})
        for _ in range(20):
            play({ann: 8, rival: 4})

        page.get_by_role("banner").get_by_role("link", name="Leaderboards").click()
        expect(page.locator(".podium", has_text="Auction")).to_contain_text("21 games played")
        assert_presentable(page)
        press(page, "Auction", "link")
        expect(page.get_by_role("rowheader")).to_have_text(["Ann", LONG_NAME])
        assert_presentable(page)

        press(page, "My statistics", "link")
        chart = page.get_by_role("img", name=re.compile(r"from 1000 to \d+ in 21 rated games"))
        expect(chart).to_be_visible()
        bold = page.locator(".chart-stat", has_text="Bid boldly")
        expect(bold).to_contain_text("Ann 95% All players 48% Winners 95%")
        track, bar = (each.bounding_box() for each in bold.locator(".everybody rect").all())
        assert round(100 * bar["width"] / track["width"]) == 48
        page.get_by_text("Show the figures").click()
        expect(page.get_by_role("rowheader")).to_have_count(21)
        assert_presentable(page)

        press(page, "Profile and history", "link")
        expect(page.get_by_role("link", name="Replay")).to_have_count(20)
        assert_presentable(page)
        press(page, "Older", "link")
        expect(page.locator(".history li")).to_have_text([re.compile("Lost.*Rating −37", re.S)])
        press(page, "Replay", "link")
        expect(page).to_have_url(re.compile(f"/tables/{first}/replay"))
        expect(page.get_by_text("Going, going")).to_be_visible()
