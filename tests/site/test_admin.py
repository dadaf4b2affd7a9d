"""Game status, roles, reloads, failures, tables and bans."""

import json
import shutil

import pytest

from support.clients import wait_until
from support.databases import postgres_url, redis_url  # noqa: F401
from support.server import Server
from support.visitors import GAMES, PASSWORD, open_site, site, text_of  # noqa: F401

GAME = "/admin/games/lanterns"
ORDER = {"game": "lanterns", "players": 2}

pytestmark = pytest.mark.slow  # each test reloads a game

BUNDLED_GAMES = True


@pytest.fixture
def admin(site):
    """An admin, after whom the game is as it was."""
    visitor = site.admin()
    yield visitor
    visitor.do(f"{GAME}/status", status="available")
    shutil.copytree(GAMES, site.games, dirs_exist_ok=True)
    visitor.do(f"{GAME}/reload")


def offered(visitor):
    return {game["game"]: game["status"] for game in visitor.get("/api/games").json}


def given_role(admin, role):
    member = admin.site.member()
    admin.do(f"{GAME}/people", name=member.user.name, role=role)
    return member


def rename_game(games, name):
    path = games / "lanterns" / "gameinfos.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"game_name": name, "stray": 1}))


def test_every_admin_address_is_closed_to_players(site):
    player, stranger = site.member(), site.visitor()
    values = {"game": "lanterns", "table_id": player.create(), "user_id": player.user.id}
    rules = [rule for rule in site.app.url_map.iter_rules() if rule.endpoint.startswith("admin.")]
    assert len(rules) > 10
    for rule in rules:
        _host, path = rule.build(values, append_unknown=False)
        ask = "submit" if "POST" in rule.methods else "get"
        assert getattr(player, ask)(path).status_code == 403, path
        assert getattr(stranger, ask)(path).location.startswith("/login"), path
    assert 'href="/admin"' not in player.get("/").text


def test_a_beta_game_is_marked_and_open_to_all(site, admin):
    admin.do(f"{GAME}/status", status="beta")
    assert "Lanterns Beta" in site.visitor().read("/")
    assert site.guest().api("/api/tables", ORDER).status_code == 200
    assert admin.submit(f"{GAME}/status", status="gamma").status_code == 400


def test_an_alpha_game_is_for_its_developers_and_their_invitees(site, admin):
    admin.do(f"{GAME}/status", status="alpha")
    developer, invitee, outsider = given_role(admin, "developer"), site.member(), site.member()
    developer.do(f"{GAME}/people", name=invitee.user.name, role="invitee")
    waiting, running = developer.create(), site.playing(developer, invitee)

    assert offered(invitee)["lanterns"] == "alpha"
    assert "lanterns" not in offered(outsider)
    assert "Lanterns" not in outsider.read("/")
    for path in ("/games/lanterns", f"/tables/{waiting}", f"/tables/{waiting}/seats"):
        assert outsider.get(path).status_code == 404, path
    for path in (f"/tables/{running}", f"/api/tables/{running}", "/lobby/tables?game=lanterns"):
        assert outsider.get(path).status_code == 404, path
    for path in ("/games/lanterns", "/games/lanterns/bots", f"/tables/{waiting}/join"):
        assert outsider.submit(path).status_code == 404, path
    assert 400 <= outsider.api("/api/tables", ORDER).status_code < 500
    assert 400 <= outsider.api(f"/api/tables/{waiting}/join").status_code < 500

    developer.do(f"{GAME}/people", name=invitee.user.name, role="")
    assert "lanterns" not in offered(invitee)
    assert invitee.get(f"/api/tables/{running}").json["seat"] == 2  # a running game goes on


def test_a_developer_has_power_over_their_own_game_only(site, admin):
    developer, colleague = given_role(admin, "developer"), given_role(admin, "developer")
    assert "Reversi" not in developer.read("/admin")
    developer.do(f"{GAME}/reload")
    refused = [
        developer.submit(f"{GAME}/status", status="removed"),
        developer.submit(f"{GAME}/people", name=site.member().user.name, role="developer"),
        developer.submit(f"{GAME}/people", name=colleague.user.name, role="invitee"),
        developer.submit("/admin/games/reversi/reload"),
        developer.get("/admin/failures"),
        given_role(admin, "invitee").get(GAME),
    ]
    assert [response.status_code for response in refused] == [403] * len(refused)


def test_a_removed_game_starts_nothing_and_keeps_its_history(site, admin):
    ann, bob = site.guest(), site.guest()
    running, waiting = site.playing(ann, bob), ann.create()
    bob.do(f"/tables/{waiting}/join")
    admin.do(f"{GAME}/status", status="removed")

    assert 'href="/games/lanterns"' not in ann.get("/").text
    assert "starts no new tables" in ann.read("/games/lanterns")
    assert ann.api("/api/tables", ORDER).json["error"]["code"] == "game_removed"
    assert ann.api(f"/api/tables/{waiting}/start").json["error"]["code"] == "game_removed"
    assert site.act(running, ann, "finish").status_code == 200
    assert ann.submit(f"/tables/{running}/rematch").status_code == 409
    assert site.visitor().get(f"/api/tables/{running}").json["result"]


def test_a_reload_applies_new_files_and_shows_their_warnings(site, admin):
    ann = site.guest()
    table = site.playing(ann, site.guest())
    rename_game(site.games, "Paper Moons")
    assert "unknown key" in admin.read(admin.do(f"{GAME}/reload"))
    assert "Paper Moons" in ann.read("/")
    assert site.act(table, ann, "light").status_code == 200


def test_files_that_do_not_load_are_explained_and_the_game_stays(site, admin):
    (site.games / "lanterns" / "stats.json").write_text("{oops")
    page = admin.read(admin.do(f"{GAME}/reload"))
    assert "invalid JSON" in page
    assert "still in use" in page
    assert site.guest().create()


def test_a_retired_id_given_to_another_statistic_is_reported_until_mended(site, admin):
    def reload_with(**stats):
        player = {key: {"id": id_, "name": key, "type": "int"} for key, id_ in stats.items()}
        (site.games / "lanterns" / "stats.json").write_text(json.dumps({"player": player}))
        return admin.read(admin.do(f"{GAME}/reload"))

    assert "belonged to" not in reload_with()
    for _ in range(2):
        assert 'id 10 belonged to "lit"' in reload_with(dropped=10)
    assert "belonged to" not in reload_with(dropped=11)


def test_a_reload_reaches_another_worker(tmp_path, postgres_url, redis_url):
    shutil.copytree(GAMES, tmp_path / "games")
    shared = {"games": [tmp_path / "games"], "database": postgres_url, "redis": redis_url}
    with Server(tmp_path / "east", **shared) as east, Server(tmp_path / "west", **shared) as west:
        with open_site(tmp_path, database=postgres_url) as offline:
            token = offline.admin().token
        rename_game(tmp_path / "games", "Paper Moons")
        assert east.client(token).post(f"{GAME}/reload").ok
        assert wait_until(lambda: "Paper Moons" in west.anonymous().get("/api/games").text)


def test_a_failed_action_shows_its_traceback_as_text(site, admin):
    ann = site.guest()
    site.act(site.playing(ann, site.guest()), ann, "drop")
    response = admin.get("/admin/failures")
    assert "RuntimeError: the <b>lantern</b> caught fire" in text_of(response)
    assert "act_drop" in response.text
    assert "<b>" not in response.text


def test_an_admin_finds_exports_and_ends_a_private_table(site, admin):
    table = site.playing(site.guest("Secretive"), site.guest(), private="on")
    assert table in admin.read("/admin/tables")
    assert "Secretive" in admin.read(f"/admin/tables?table=http://localhost/tables/{table}")
    export = admin.get(f"/admin/tables/{table}/export")
    assert export.json["game"] == "lanterns"
    assert "Secretive" not in export.text
    assert export.headers["Content-Disposition"].startswith("attachment")
    admin.do(f"/admin/tables/{table}/end")
    assert site.tables.cache.get(table).status == "abandoned"


def test_a_ban_shuts_a_user_out_until_it_is_lifted(site, admin):
    pest, other = site.member("Pest"), site.guest()
    user, table = pest.user, site.playing(other, pest)
    assert user.name in admin.read("/admin/users?q=pest")
    assert user.name not in admin.read("/admin/users?q=%25")
    admin.do(f"/admin/users/{user.id}/ban")
    assert pest.user is None
    assert site.tables.cache.get(table).seats[1].left
    assert "banned" in text_of(pest.submit("/login", name=user.name, password=PASSWORD))
    admin.do(f"/admin/users/{user.id}/unban")
    assert pest.user is None
    pest.do("/login", name=user.name, password=PASSWORD)


def test_admins_appoint_others_but_leave_themselves_alone(site, admin):
    member = site.member()
    admin.do(f"/admin/users/{member.user.id}/promote")
    assert member.user.is_admin
    admin.do(f"/admin/users/{member.user.id}/demote")
    assert member.get("/admin").status_code == 403
    assert admin.submit(f"/admin/users/{admin.user.id}/ban").status_code == 400
    assert admin.submit(f"/admin/users/{site.guest().user.id}/promote").status_code == 400
    assert admin.submit(f"/admin/users/{10**30}/ban").status_code == 404


def test_inviting_a_developer_leaves_them_one(site, admin):
    developer = given_role(admin, "developer")
    admin.do(f"{GAME}/people", name=developer.user.name, role="invitee")
    assert site.services.game_access.is_developer(developer.user, "lanterns")


def test_a_table_is_found_by_any_of_its_addresses(site, admin):
    table = site.playing(site.guest("Sought"), site.guest())
    for tail in ("", "/", "/replay", "/replay?move=3&next=/a/b", "?seat=1", "#chat"):
        for text in (f" https://club.example/tables/{table}{tail} ", table + tail):
            assert "Sought" in admin.read("/admin/tables", query_string={"table": text}), text
