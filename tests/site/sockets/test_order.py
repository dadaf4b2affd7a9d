"""The mover is answered first; then pages are drawn, outside the lock and the mover's first."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import gevent

from support.clients import action
from support.server import Server
from support.table_services import GAMES
from support.visitors import open_site
from turnery.site.sockets import broadcast
from turnery.site.sockets.broadcast import Page, TableBroadcast
from turnery.site.sockets.visitor import Visitor
from turnery.site.table.access import Caller
from turnery.site.table.feeds import HtmlFeed


def test_pages_are_drawn_after_the_answer_and_outside_the_lock(tmp_path, monkeypatch):
    with open_site(tmp_path, bundled=True) as site, ThreadPoolExecutor(1) as elsewhere:
        services, happened = site.services, []
        users = [services.accounts.create_guest(name)[0] for name in ("Ann", "Bob")]
        table = site.tables.lobby.start_new("reversi", [user.id for user in users])
        [mover] = table.active
        viewers = TableBroadcast(services, table.id)
        for user in (None, users[2 - mover], users[mover - 1]):
            connection = SimpleNamespace(deliver=lambda event: None)
            visitor = Visitor("", connection, Caller(user, "", "en"), None)
            viewers.admit(visitor, Page("en", (), False), None)

        def take_the_lock():
            with site.tables.cache.lock(table.id):
                return "unlocked"

        def draw(feed, *news, advance=HtmlFeed.advance):
            happened.append((feed._seat, elsewhere.submit(take_the_lock).result()))
            return advance(feed, *news)

        monkeypatch.setattr(HtmlFeed, "advance", draw)
        monkeypatch.setattr(broadcast, "flush_all", lambda: happened.append("sent"))
        move = table.moves(mover)[0]
        happened.append(site.tables.play.act(table.id, users[mover - 1].id, **move))
        gevent.sleep(0)
        viewers.close()
    drawn = [(seat, "unlocked") for seat in (mover, 3 - mover, None)]
    assert happened == [2, "sent", drawn[0], "sent", drawn[1], "sent", drawn[2]]


def test_the_answer_is_ahead_of_the_update_on_the_wire(tmp_path):
    with Server(tmp_path, games=[GAMES]) as server:
        table = server.table("race")
        socket = table.players[0].socket().watch(table.id, html=True)
        move = action(table.picture(), {"action": "advance", "args": {"by": 1}})
        socket.act(table.id, move)
        socket.update(2)
    about_the_move = [text[:2] for text in socket.raw if '"version":2' in text]
    assert about_the_move == ["43", "42"]
