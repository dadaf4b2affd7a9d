"""A member's download has all that is theirs, and nothing that is not."""

import json

from support.visitors import site
from turnery.storage.personal_data import ELSEWHERE, SECTIONS
from turnery.storage.retention import references_to_users
from turnery.storage.schema.notices import mail_addresses, push_subscriptions
from turnery.tournaments.terms import Terms

__all__ = ["site"]

WORDS = 'Mine: "é" </script> \\ ירח'


def test_every_table_that_names_a_user_is_in_the_download():
    read = {column.table for query in SECTIONS.values() for column in columns_of(query(1))}
    assert {column.table for column in references_to_users()} <= read | ELSEWHERE.keys()


def columns_of(query):
    return [getattr(each, "element", each) for each in query.selected_columns]


def give_address_and_device(site, member, name):
    login = site.services.accounts.authenticate(member.token)
    address = {"address": f"{name}@example.org", "address_key": name, "is_confirmed": True}
    address |= {"user_id": login.user.id, "muted": [], "unsubscribe_token": f"SECRET{name}"}
    device = {"login_id": login.id, "endpoint": f"https://push.example/{name}"}
    device |= {"public_key": "SECRET", "auth_secret": "SECRET"}
    with site.services.database.write() as conn:
        conn.execute(mail_addresses.insert(), address | {"language": "en"})
        conn.execute(push_subscriptions.insert(), device | {"language": "en"})


def test_the_download_has_ones_own_data_and_no_secret(site):
    ann, bob, cleo, dev = (site.member() for _ in range(4))
    give_address_and_device(site, ann, "ann")
    give_address_and_device(site, bob, "PRIVATE")
    ended, running = site.playing(ann, bob), site.playing(ann, bob)
    site.tables.departures.resign(ended, bob.user.id)
    site.tables.chat.say(running, ann.user.id, WORDS)
    site.tables.chat.say(running, bob.user.id, "PRIVATE")
    invited = site.tables.lobby.create(bob.user.id, "lanterns", 2, invite=[ann.user.id]).id
    site.tables.invitations.block(ann.user.id, cleo.user.id)
    site.tables.invitations.block(dev.user.id, ann.user.id)
    ann.do("/help/faq/edit?language=en", text=WORDS, base=1)
    cup = site.services.tournaments.create(
        ann.user.id, Terms(name=WORDS, game="lanterns", players=2, format="swiss")
    )
    for entrant in ann, dev:
        site.services.tournaments.join(cup, entrant.user.id)

    assert 'href="/account/data"' in ann.get("/account").text
    response = ann.get("/account/data")
    data = json.loads(response.text)
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert data["account"]["name"] == ann.user.name
    first, second = data["tables"]
    assert (first["table"], first["result"][first["seat"] - 1]["won"]) == (ended, True)
    assert "decisions" in first["statistics"]
    assert (second["table"], second["result"], "statistics" in second) == (running, None, False)
    assert [line["text"] for line in data["chat"]] == [WORDS] == [data["help_edits"][0]["body"]]
    assert data["standings"][0]["rating"] == data["rating_changes"][0]["rating"] > 1000
    assert [each["table"] for each in data["invitations_received"]] == [invited]
    assert invited in [each["table"] for each in data["notices"]]
    assert data["blocks"] == [{"blocked": cleo.user.id}]
    assert data["mail_addresses"][0]["address"] == "ann@example.org"
    assert data["push_subscriptions"][0]["endpoint"] == "https://push.example/ann"
    assert [each["name"] for each in data["tournaments_organised"]] == [WORDS]
    assert [each["tournament"] for each in data["tournaments_entered"]] == [cup]
    seed = site.tables.cache.get(running).setup.seed
    for secret in ("SECRET", "PRIVATE", "argon2", "hash", ann.token, seed, dev.user.name):
        assert secret not in response.text


def test_only_the_members_browser_gets_it(site):
    ann = site.member()
    token = site.services.accounts.create_api_token(ann.user, "A program")
    by_token = site.visitor().get("/account/data", headers={"Authorization": f"Bearer {token}"})
    assert (by_token.status_code, site.visitor().get("/account/data").status_code) == (403, 302)
