"""A club's evening: invitations, a rematch, a block and "Find me a game", in browsers."""

import re

import pytest
from playwright.sync_api import expect

from support.accessibility import assert_accessible
from support.club_pages import assert_presentable
from support.members import Member
from support.visitors import PASSWORD, unique
from turnery.views.i18n.translations import translator


class Person:
    """A member with a browser, who reads the site in one language."""

    def __init__(self, server, new_page, name, language):
        self.name, self.url = unique(name), server.url
        self.client = Member(server, "/register", self.name, PASSWORD).client
        self.id = self.client.get("/api/me").json()["user"]
        self.page = new_page(locale=language)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self._language = language
        self._translator = translator(language)
        server.sign_in(self.page, self.client)

    def words(self, text, **values):
        return self._translator.gettext(text).format(**values)

    def visit(self, path):
        self.page.goto(self.url + path)

    def press(self, text, within="main", role="button"):
        self.page.locator(within).get_by_role(role, name=self.words(text)).first.click()

    def sees(self, where, text, **values):
        expect(self.page.locator(where)).to_contain_text(self.words(text, **values))

    def inspect(self):
        """French words are longer, so it is they that are tried on a phone too."""
        self.page.wait_for_load_state()
        (assert_presentable if self._language == "fr" else assert_accessible)(self.page)

    def table(self):
        """The id of the running table that the page shows, once it shows one."""
        expect(self.page.locator(".t-panel").first).to_be_attached()
        return self.page.url.rpartition("/")[2]


@pytest.fixture(params=["sqlite-en", "postgres-fr"])
def people(request, new_page):
    """Ann uses one worker, and Bob and Cleo the other."""
    database, language = request.param.split("-")
    if database == "sqlite":
        east = west = request.getfixturevalue("served")
    else:
        east, west = request.getfixturevalue("cluster")
    east.sql("UPDATE tables SET private = true WHERE status = 'open'")  # other tests' leftovers
    homes = {"Ann": east, "Bob": west, "Cléo": west}
    return [Person(server, new_page, name, language) for name, server in homes.items()]


def test_a_clubs_evening(people):
    ann, bob, cleo = people
    bob.visit("/")
    first = invite_from_a_profile(ann, bob, cleo)
    rematch = ask_for_a_rematch(ann, bob, cleo, first)
    block_in_chat(ann, bob, rematch)
    invite_in_the_room(ann, bob, cleo)
    find_a_game(ann, cleo)


def invite_from_a_profile(ann, bob, cleo):
    ann.visit(f"/players/{bob.id}")
    ann.press("Invite to a game", role="link")
    ann.inspect()
    ann.press("Tally", role="link")
    expect(ann.page.get_by_role("checkbox", name=bob.name)).to_be_checked()
    ann.inspect()
    ann.press("Create the table")
    ann.sees(".room-seat.kept", bob.name)

    cleo.visit("/tables/" + ann.page.url.rpartition("/")[2])
    cleo.sees("#all-kept", "The remaining seats are kept for invited players.")
    bob.sees("#invitations", "{name} invites you to play", name=ann.name)
    bob.inspect()
    bob.press("Accept", "#invitations")
    assert ann.table() == bob.table() == cleo.table()
    return ann.table()


def ask_for_a_rematch(ann, bob, cleo, table):
    bob.client.ok(f"/api/tables/{table}/resign")
    bob.visit("/")
    ann.press("Rematch")
    ann.sees(".room-seat.kept", bob.name)
    rematch = cleo.client.picture(table)["rematch"]
    assert cleo.client.post(f"/api/tables/{rematch}/join").status_code == 409
    bob.sees("#invitations", "{name} asks for a rematch", name=ann.name)
    bob.press("Tally", "#invitations", "link")
    bob.inspect()
    bob.press("Accept")
    assert ann.table() == bob.table() == rematch
    return rematch


def block_in_chat(ann, bob, table):
    def say(person, text):
        person.client.ok(f"/api/tables/{table}/chat", {"text": text})

    chat = bob.page.locator(".table-chat-lines")
    say(ann, "too slow")
    with bob.page.context.expect_page() as opened:
        chat.get_by_role("link", name=ann.name).click()
    profile = opened.value
    profile.on("dialog", lambda dialog: dialog.accept())
    profile.get_by_role("button", name=bob.words("Block")).click()
    expect(profile.locator("#player-actions")).to_contain_text(bob.words("Blocked"))
    profile.close()
    say(ann, "hurry up")
    say(bob, "thinking")
    expect(chat).to_contain_text("thinking")
    expect(ann.page.locator(".table-chat-lines")).to_contain_text(re.compile("hurry up.*thinking"))
    expect(chat).not_to_contain_text("hurry up")


def invite_in_the_room(ann, bob, cleo):
    table = ann.client.ok("/api/tables", {"game": "tally", "players": 3})["table"]
    ann.visit(f"/tables/{table}")
    ann.press(bob.name, "#opponents")
    ann.sees(".site-flashes", "{name} does not take your invitations.", name=bob.name)
    bob.visit("/account")
    bob.press("Unblock", "#blocked")
    bob.sees(".site-flashes", "The block is lifted.")

    name = ann.page.get_by_label(ann.words("A member, by name"))
    name.fill(cleo.name.lower())
    expect(ann.page.locator("#member-names option").first).to_have_attribute("value", cleo.name)
    name.press("Enter")
    ann.sees(".room-seat.kept", cleo.name)
    ann.inspect()
    ann.press(bob.name, "#opponents")
    expect(ann.page.locator(".room-seat.kept")).to_have_count(2)

    cleo.visit("/")
    cleo.press("Decline", "#invitations")
    bob.client.ok(f"/api/tables/{table}/join")
    ann.sees("#room", "{name} has declined.", name=cleo.name)
    expect(ann.page.locator(".room-seat.taken")).to_have_count(2)
    ann.press("Free the seat")
    expect(ann.page.locator(".room-seat.free")).to_have_count(2)


def find_a_game(ann, cleo):
    cleo.page.get_by_label(cleo.words("Game to find")).select_option("reversi")
    ann.visit("/games/reversi")
    for person in (cleo, ann):
        person.page.get_by_label(person.words("Pace")).select_option("turn_based")
    cleo.press("Find me a game")
    cleo.sees("#room-actions", "The game starts by itself once everyone is seated.")
    ann.press("Find me a game")
    assert ann.table() == cleo.table()
