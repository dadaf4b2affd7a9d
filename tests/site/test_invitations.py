"""Invitations by form and by JSON, the drawn order, and tables whose game is withdrawn."""

import pytest

from support.visitors import PASSWORD, open_site, site, text_of  # noqa: F401
from turnery.site.web import limits

ORDER = {"game": "lanterns", "players": 2}

BUNDLED_GAMES = True


def error(response):
    return response.status_code, response.json["error"]["code"]


@pytest.fixture
def set_status(site):
    yield lambda status: site.services.game_access.set_status("lanterns", status)
    site.services.game_access.set_status("lanterns", "available")


def test_a_program_invites_and_the_invitee_accepts_by_joining(site):
    ann, bob, eve = site.member("Ann"), site.guest("Bob"), site.guest("Eve")
    assert bob.get("/api/me").json == {"user": bob.user.id, "name": "Bob"}
    assert error(site.visitor().get("/api/me")) == (401, "unauthorized")
    found = bob.get(f"/api/members?name={ann.user.name.upper()}").json
    assert found[0] == ann.get("/api/me").json
    assert bob.get("/api/members?name=%25").json == bob.get("/api/members?name=Eve").json == []

    order = ORDER | {"invite": [eve.user.id], "auto_start": True}
    api = f"/api/tables/{ann.api('/api/tables', order).json['table']}"
    assert error(bob.api(f"{api}/join")) == (409, "full")
    [invitation] = eve.get("/api/me/invitations").json
    assert api.endswith(invitation["table"])
    assert invitation["from"] == ann.user.id
    eve.api(f"{api}/decline")
    ann.api(f"{api}/invite", {"users": [bob.user.id]})
    seen = ann.get(api).json
    assert seen["invited"] == [{"seat": 2, "user": bob.user.id, "name": "Bob"}]
    assert (seen["declined"], seen["order"]) == ([eve.user.id], "joining")
    joined = bob.api(f"{api}/join").json
    assert (joined["status"], joined["seat"]) == ("playing", 2)

    assert ann.get("/api/me/opponents").json == [bob.get("/api/me").json]
    ann.api("/api/me/blocks", {"user": bob.user.id})
    assert ann.get("/api/me/blocks").json == [bob.get("/api/me").json]
    assert ann.get("/api/me/opponents").json == []
    assert error(bob.api("/api/tables", ORDER | {"invite": [ann.user.id]})) == (403, "blocked")
    ann.api("/api/me/blocks", {"user": bob.user.id, "blocked": False})
    assert ann.get("/api/me/blocks").json == []


def test_bad_requests_are_refused_by_their_cause(site):
    ann = site.guest()
    for path, body, code, cause in [
        ("tables", ORDER | {"invite": 3}, "malformed", "“invite” must be a list"),
        ("tables", ORDER | {"invite": [True]}, "malformed", "“invite” must be a list"),
        ("tables", ORDER | {"invite": [2**50]}, "unknown_user", "no player with the id"),
        ("tables", ORDER | {"order": "best"}, "malformed", "“order” must be"),
        ("me/blocks", {"user": ann.user.id}, "malformed", "yourself"),
        ("me/blocks", {"user": -1}, "unknown_user", "no player with the id"),
        ("matchmaking", {"game": "chess"}, "unknown_game", "no such game"),
        ("matchmaking", {"players": 99}, "bad_options", "no game to play"),
        ("matchmaking", ORDER | {"players": 1}, "bad_options", "one player"),
        ("matchmaking", {"options": {"200": 1}}, "malformed", "“game” is missing"),
        ("matchmaking", ORDER | {"options": {"x": 1}}, "bad_options", "whole numbers"),
        (
            "matchmaking",
            ORDER | {"options": {"200": 1}, "turn_based": True},
            "bad_options",
            "contradicts",
        ),
    ]:
        response = ann.api(f"/api/{path}", body)
        assert error(response) == (400, code), body
        assert cause in response.json["error"]["message"]
    assert site.tables.lists.my_tables(ann.user.id) == []


def test_two_programs_find_each_other(site):
    wish = ORDER | {"options": {"200": 11}}
    first, second = (site.guest().api("/api/matchmaking", wish).json for _each in range(2))
    assert (first["table"], second["status"]) == (second["table"], "playing")


def test_a_mistyped_name_gives_the_form_back(site):
    host, friend = site.guest(), site.member()
    response = host.submit("/games/lanterns", players=3, invite=friend.user.id, invite_name="<b>Zo")
    assert response.status_code == 400
    assert "No member is called <b>Zo." in text_of(response)
    assert 'value="&lt;b&gt;Zo"' in response.text
    assert f'value="{friend.user.id}" checked' in response.text
    table = host.create(invite_name=friend.user.name.lower())
    assert "invites you to play" in friend.read("/")
    assert "kept for invited players" in site.visitor().read(f"/tables/{table}")


def test_a_profile_offers_ones_own_tables_and_the_room_a_team(site):
    host, friend, namesake = site.member(), site.member(), site.guest("Sam")
    table = host.api("/api/tables", {"game": "mothlight", "players": 4}).json["table"]
    page, invite = f"/players/{friend.user.id}/new-invitation", f"/tables/{table}/invite"
    assert invite in host.get(page).text
    assert "Keep their seat in" in host.read(f"/tables/{table}")
    host.do(invite, user=friend.user.id, team=1)
    assert invite not in host.get(page).text
    host.do(invite, user=namesake.user.id)
    assert f"Sam Invited Guest #{namesake.user.id}" in host.read(f"/tables/{table}")
    seat = friend.api(f"/api/tables/{table}/join").json["seat"]
    assert {1, seat} == set(host.get(f"/api/tables/{table}").json["teams"][0]["seats"])
    assert friend.get(page).status_code == 404


def test_a_deleted_account_leaves_no_block_and_no_kept_seat(site):
    host, other, leaver = site.guest(), site.guest(), site.guest()
    table = host.create(invite=leaver.user.id)
    other.do(f"/players/{leaver.user.id}/block-player")
    leaver.do("/account/delete")
    assert other.get("/api/me/blocks").json == []
    assert site.tables.cache.get(table).free == 1


def test_the_forms_draw_the_order_and_the_api_does_so_when_asked(site):
    host = site.guest()

    def by_form():
        address = host.do("/games/lanterns", auto_start="on")
        return host.do(f"{address}/bots")

    def by_api():
        table = host.api("/api/tables", ORDER | {"order": "random", "auto_start": True}).json
        return host.do(f"/tables/{table['table']}/bots")

    for start in (by_form, by_api, lambda: host.do("/games/lanterns/bots")):
        seats = set()
        for _attempt in range(60):
            seats.add(host.get(f"/api{start()}").json["seat"])
            if len(seats) > 1:
                break
        assert seats == {1, 2}


def test_a_guests_seat_comes_along_at_sign_in_and_the_host_can_free_it(site):
    host, member, guest = site.member(), site.member(), site.guest("Passer-by")
    table = host.create()
    guest.do(f"/tables/{table}/join")
    guest.do("/login", name=member.user.name, password=PASSWORD)
    assert member.get(f"/api/tables/{table}").json["seat"] == 2
    assert member.submit(f"/tables/{table}/remove", user=host.user.id).status_code == 403
    host.do(f"/tables/{table}/remove", user=member.user.id)
    assert site.tables.cache.get(table).free == 1


def test_players_of_a_game_that_turns_alpha_keep_its_rules_and_get_no_start(site, set_status):
    ann, bob = site.guest(), site.guest()
    running, waiting = site.playing(ann, bob), ann.create()
    bob.do(f"/tables/{waiting}/join")
    rules = ann.read("/help/lanterns?fragment=1")
    set_status("alpha")
    assert ann.read("/help/lanterns?fragment=1") == rules
    assert "Lanterns" in bob.read("/help/lanterns")
    assert site.guest().get("/help/lanterns?fragment=1").status_code == 404
    room = ann.read(f"/tables/{waiting}")
    assert "only to its testers" in room
    assert "Start the game" not in room
    assert "only to its testers" in ann.api(f"/api/tables/{waiting}/start").json["error"]["message"]

    site.act(running, ann, "finish")
    bob.do(f"/tables/{waiting}/stand-up")
    assert bob.read("/help/lanterns?fragment=1") == rules
    assert bob.get("/help/lanterns").status_code == 404
    order = ORDER | {"invite": [bob.user.id]}
    assert error(site.admin().api("/api/tables", order)) == (403, "not_a_tester")


def test_a_rematch_is_offered_only_where_it_can_start(site, set_status):
    ann = site.guest()
    table = site.playing(ann, site.guest())
    site.act(table, ann, "finish")
    for status, is_offered in [("beta", True), ("alpha", False), ("removed", False)]:
        set_status(status)
        assert ("/rematch" in ann.get(f"/tables/{table}/result").text) is is_offered


def test_sixty_invitations_an_hour(tmp_path):
    with open_site(tmp_path, rate_limits=True) as limited:
        host, friend = limited.guest(), limited.guest().user.id
        for _each in range(limits.INVITE.count - 1):
            limited.services.limits.check(limits.INVITE, host.user.id)
        assert host.api("/api/tables", ORDER | {"invite": [friend]}).status_code == 200
        response = host.api("/api/tables", ORDER | {"invite": [friend]})
        assert error(response) == (429, "rate_limited")
        assert "60 invitations an hour" in response.json["error"]["message"]
