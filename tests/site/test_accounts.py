"""Guests, registration, logins, tokens and deletion, through the pages."""

import re

import pytest
import sqlalchemy as sa

from support.visitors import PASSWORD, open_site, site, text_of, unique  # noqa: F401
from turnery.engine.errors import Refusal
from turnery.site.accounts.service import LOGINS_TOPIC
from turnery.storage.schema.accounts import logins, users


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def make_token(member):
    page = member.submit("/account/tokens", label="My bot").text
    return re.search(r'id="new-token" readonly value="([^"]+)', page)[1]


def signed_in_elsewhere(member):
    other = member.site.visitor()
    other.do("/login", name=member.user.name, password=PASSWORD)
    return other


def test_a_guest_only_types_a_name_which_need_not_be_unique(site):
    first, second = site.guest("  Zoë   K "), site.guest("Zoë K")
    assert first.user.name == second.user.name == "Zoë K"
    assert first.user.id != second.user.id
    assert "Good to see you, Zoë K" in first.read("/")


def test_a_guest_who_registers_keeps_their_tables(site):
    guest, name = site.guest(), unique("Ann")
    before, table = guest.user, guest.create()
    guest.do("/register", name=name, password=PASSWORD)
    assert (guest.user.id, guest.user.is_guest) == (before.id, False)
    assert table in signed_in_elsewhere(guest).get("/").text
    assert site.tables.cache.get(table).seats[0].name == name


def test_a_guest_can_be_renamed_and_a_member_cannot(site):
    guest = site.guest("Before")
    table = guest.create()
    guest.do("/account/name", name="After")
    assert site.tables.cache.get(table).seats[0].name == "After"
    assert site.member().submit("/account/name", name="After").status_code == 403


@pytest.mark.parametrize("disguise", [str.upper, " {} ".format, lambda n: "Ｍ" + n[1:]])
def test_a_registered_name_is_taken_in_every_spelling(site, disguise):
    name = disguise(site.member().user.name)
    response = site.visitor().submit("/register", name=name, password=PASSWORD)
    assert response.status_code == 400
    assert "is taken" in text_of(response)


@pytest.mark.parametrize(("password", "why"), [("short", "at least 8"), ("x" * 300, "at most 256")])
def test_a_bad_password_is_explained_and_the_name_kept(site, password, why):
    response = site.visitor().submit("/register", name="Careful", password=password)
    assert why in text_of(response)
    assert 'value="Careful"' in response.text
    assert site.services.accounts.named("Careful") is None


def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(site):
    visitor = site.visitor()
    for name in (site.member().user.name, "Nobody"):
        response = visitor.submit("/login", name=name, password="not the password")
        assert "That name and password don't match." in text_of(response)
    assert visitor.user is None


def test_only_hashes_are_stored(site):
    member = site.member()
    secrets = (PASSWORD, member.token, make_token(member))
    with site.services.database.read() as conn:
        stored = str([conn.execute(sa.select(table)).all() for table in (users, logins)])
    assert not any(secret in stored for secret in secrets)
    assert site.services.accounts.store.password_hash(member.user.id).startswith("$argon2id$")


def test_signing_out_ends_that_login_only_and_tells_the_workers(site):
    member, heard = site.member(), []
    other, token = signed_in_elsewhere(member), member.token
    login = site.services.accounts.authenticate(token)
    stop = site.services.bus.subscribe(LOGINS_TOPIC, heard.append)
    member.do("/logout")
    stop()
    assert heard == [{"user": login.user.id, "logins": [login.id]}]
    assert member.token is None
    assert site.services.accounts.authenticate(token) is None
    assert other.user == login.user


def test_an_expired_login_no_longer_counts(site):
    member = site.member()
    with site.services.database.write() as conn:
        conn.execute(logins.update().filter_by(user_id=member.user.id).values(expires_at=1))
    assert member.get("/account").location == "/login?next=/account"


def test_changing_the_password_needs_the_old_one_and_ends_other_logins(site):
    member = site.member()
    other, token = signed_in_elsewhere(member), make_token(member)
    refused = member.submit("/account/password", password="a guess", new="a new password")
    assert "not your current password" in text_of(refused)
    assert other.user

    member.do("/account/password", password=PASSWORD, new="a new password")
    assert other.user is None
    assert site.services.accounts.authenticate(token) is None
    assert other.submit("/login", name=member.user.name, password=PASSWORD).status_code == 400
    other.do("/login", name=member.user.name, password="a new password")


def test_a_token_is_shown_once_and_plays_until_revoked(site):
    member, program = site.member(), site.app.test_client()
    token, order = make_token(member), {"game": "lanterns", "players": 2}
    assert token not in member.get("/account").text
    table = program.post("/api/tables", json=order, headers=bearer(token)).json["table"]
    assert site.tables.cache.get(table).host == member.user.id

    [made] = site.services.accounts.store.api_tokens(member.user.id)
    site.member().do(f"/account/tokens/{made.id}/revoke")
    member.do(f"/account/tokens/{10**30}/revoke")
    assert site.services.accounts.authenticate(token)
    member.do(f"/account/tokens/{made.id}/revoke")
    assert program.post("/api/tables", json=order, headers=bearer(token)).status_code == 401


def test_a_token_cannot_manage_the_account_or_the_site(site):
    program, headers = site.app.test_client(), bearer(make_token(site.admin()))
    assert program.post("/account/tokens", data={"label": "x"}, headers=headers).status_code == 403
    assert program.get("/admin/users", headers=headers).status_code == 403


def test_deleting_an_account_leaves_the_others_their_games(site):
    leaver, stayer = site.member("Leaver"), site.guest("Stayer")
    user = leaver.user
    finished, running = site.playing(stayer, leaver), site.playing(stayer, leaver)
    site.act(finished, stayer, "finish")
    result = site.tables.cache.get(finished).result
    assert leaver.submit("/account/delete", password="a guess").status_code == 400

    leaver.do("/account/delete", password=PASSWORD)
    assert leaver.user is None
    assert site.tables.cache.get(finished).result == result
    table = site.tables.cache.get(running)
    assert (table.status, table.seats[1].left) == ("playing", True)
    for path in ("/", f"/api/tables/{finished}", f"/api/tables/{running}"):
        assert user.name not in stayer.get(path).text
    assert site.services.accounts.names([user.id]) == {user.id: "Former player"}
    assert site.services.accounts.register(user.name, PASSWORD).id != user.id


def test_the_last_admin_cannot_go(tmp_path):
    with open_site(tmp_path) as fresh:
        assert fresh.services.accounts.store.search("", 10) == []  # no default credentials
        admin = fresh.admin()
        assert "needs an admin" in text_of(admin.submit("/account/delete", password=PASSWORD))
        fresh.admin()
        admin.do("/account/delete", password=PASSWORD)


def test_language_follows_the_browser_until_the_user_chooses(site):
    def language(visitor, accepted):
        page = visitor.get("/", headers={"Accept-Language": accepted}).text
        return re.search(r'<html lang="(\w+)"', page)[1]

    member = site.member()
    assert language(member, "de, fr-CA;q=0.8, en;q=0.5") == "fr"
    assert language(member, "de, fr;q=0") == "en"
    member.do("/language", language="fr")
    assert language(signed_in_elsewhere(member), "en") == "fr"
    assert member.submit("/language", language="xx").status_code == 400


def test_preferences_are_kept_per_user_and_checked_against_the_game(site):
    preferences, module = site.services.preferences, site.services.catalog.games["lanterns"]
    ann, bob = site.guest().user, site.guest().user
    for value in (1, 2):
        preferences.set(ann, module, 100, value)
    assert [preferences.get(user, module) for user in (ann, bob, None)] == [
        {100: 2},
        {100: 1},
        {100: 1},
    ]
    for id_, value in [(100, 3), (101, 1), (100, True), ("100", 1)]:
        with pytest.raises(Refusal, match="no such preference"):
            preferences.set(ann, module, id_, value)
    site.services.accounts.store.set_preference(ann.id, "lanterns", 100, 9)  # a retired value
    assert preferences.get(ann, module) == {100: 1}
