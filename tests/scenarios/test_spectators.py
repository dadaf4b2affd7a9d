"""S23, S25: watching changes nothing, and players know who hears them."""

from support.clients import action, refusal
from turnery.site.table.commands import COMMANDS


def test_s23_watching_is_read_only(each_site):
    table = each_site.table("reversi", options={200: 9})
    before = table.play()
    body = action(table.players[1].picture(table.id), seat=2, state="Any", answer="never")
    body |= {"user": table.players[1].user, "users": [table.players[1].user]}
    for spectator in (each_site.anonymous(), each_site.guest(), each_site.admin()):
        socket = spectator.socket().watch(table.id)
        for name in COMMANDS.keys() - {"chat"}:
            by_socket = refusal(socket.call(name, {"table": table.id, **body}))
            path = f"{table.api}/{'actions' if name == 'act' else name}"
            assert by_socket == refusal(spectator.post(path, body))
            assert by_socket in ("unauthorized", "spectator", "not_host", "not_invited", "started")
    assert table.picture() == before


def test_s25_players_know_their_audience(each_site):
    table = each_site.table("hearts", players=4)
    ann, bob = (player.socket().watch(table.id) for player in table.players[:2])
    outsider = each_site.guest("Vera")
    watchers = [client.socket().watch(table.id) for client in (outsider, each_site.anonymous())]
    assert ann.wait("presence", lambda now: now["spectators"] == 2)["watching"] == ["Vera"]

    ann.call("chat", {"table": table.id, "text": "between us", "channel": "spectators"})
    watchers[0].call("chat", {"table": table.id, "text": "lead a club", "channel": "players"})
    assert refusal(watchers[1].call("chat", {"table": table.id, "text": "hi"})) == "unauthorized"

    def heard(*chats):
        return [(line["channel"], line["text"]) for chat in chats for line in chat["lines"]]

    for client, socket, expected in (
        (table.players[1], bob, [("players", "between us")]),
        (outsider, watchers[0], [("spectators", "lead a club")]),
        (each_site.anonymous(), watchers[1], [("spectators", "lead a club")]),
    ):
        assert heard(*socket.events("chat")) == expected
        assert heard(client.get(f"{table.api}/chat?channel=players").json()) == expected
        assert heard(client.socket().watch(table.id).wait("chat")) == expected
