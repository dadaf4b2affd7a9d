"""Finding, making and joining tables, through the pages."""

import re

import pytest

from support.visitors import site, text_of  # noqa: F401


def listed(visitor, section, **query):
    page = visitor.get("/lobby/tables", query_string=query).text
    return re.findall(r'id="table-(\w+)"', page.split(f'id="{section}"')[1].split("</section>")[0])


def settings(site, **fields):
    query = {name.replace("_", "-"): value for name, value in fields.items()}
    return site.visitor().get("/games/lanterns/form", query_string=query)


def test_a_stranger_creates_a_table_and_another_joins_by_its_link(site):
    host, friend = site.visitor(), site.visitor()
    table = host.create(name="Ann")
    assert f'value="http://localhost/tables/{table}"' in host.get(f"/tables/{table}").text
    assert "Take a seat" in friend.read(f"/tables/{table}")
    friend.do(f"/tables/{table}/join", name="Bob")
    assert "Everyone is seated" in host.read(f"/tables/{table}/seats")
    assert friend.submit(f"/tables/{table}/start").status_code == 403
    host.do(f"/tables/{table}/start")
    assert [seat.name for seat in site.tables.cache.get(table).seats] == ["Ann", "Bob"]
    assert friend.get(f"/tables/{table}/seats").status_code == 205


def test_a_first_time_visitor_plays_bots_with_one_request(site):
    visitor = site.visitor()
    table = site.tables.cache.get(visitor.do("/games/lanterns/bots").rpartition("/")[2])
    assert table.status == "playing"
    assert {seat.user for seat in table.seats} == {visitor.user.id, None}
    assert table.speed.allowance is None


def test_a_solo_table_starts_at_once(site):
    assert site.tables.cache.get(site.guest().create(players=1)).status == "playing"


def test_my_tables_put_my_turn_first_and_follow_the_game(site):
    ann, bob = site.guest(), site.guest()
    hers, his, waiting = site.playing(ann, bob), site.playing(bob, ann), ann.create()
    assert listed(ann, "my-tables") == [hers, his, waiting]
    assert ann.read("/lobby/tables").count("Your turn") == 1
    site.act(hers, ann, "light")
    assert "Your turn" not in ann.read("/lobby/tables")
    site.act(his, bob, "finish")
    assert listed(ann, "my-tables") == [hers, waiting]


def test_long_lists_have_pages_that_stay_live(site, monkeypatch):
    monkeypatch.setattr("turnery.site.lobby.front.LISTED_TABLES", 2)
    ann, bob = site.guest(), site.guest()
    oldest, older, newer, newest = (ann.create() for _ in range(4))
    bob.create()
    assert listed(bob, "open-tables") == [newest, newer]
    assert 'href="?open=2#open-tables"' in bob.get("/").text
    assert listed(bob, "open-tables", open=2) == [older, oldest]
    second = bob.get("/?open=2").text
    assert 'data-live="/lobby/tables?open=2"' in second
    assert 'href="?open=1#open-tables"' in second
    assert "lanterns&amp;open=2" in bob.get("/games/lanterns?open=2").text
    assert listed(bob, "open-tables", open="x") == [newest, newer]
    assert listed(bob, "open-tables", open=10**30) == []


def test_private_and_closed_tables_keep_out_of_the_lists(site):
    ann, bob, outsider = site.guest(), site.guest(), site.visitor()
    public, private, closed = ann.create(), ann.create(private="on"), ann.create(closed="on")
    ours = {public, private, closed}
    assert ours & set(listed(outsider, "open-tables")) == {public, closed}
    for table in ours:
        bob.do(f"/tables/{table}/join")
        ann.do(f"/tables/{table}/start")
    assert ours & set(listed(outsider, "running-tables")) == {public}
    for table in (private, closed):
        assert outsider.get(f"/tables/{table}").status_code == 403


def test_options_come_by_level_with_their_flags(site):
    text = text_of(settings(site))
    order = ["Place", "Beta", "Players", "Wind", "For a first game", "More options", "Paper"]
    assert sorted(order, key=text.index) == order
    assert "not at its best" in text_of(settings(site, players=4))


def test_a_hidden_option_shows_its_message_and_takes_its_default(site):
    hidden, shown = settings(site, option_102=2), settings(site, option_101=2)
    assert "Only the harbour has a tide." in hidden.text
    assert '<select id="option-102"' not in hidden.text
    assert '<select id="option-102"' in shown.text
    assert site.tables.cache.get(site.guest().create({"option-102": 2})).options[102] == 1


def test_a_start_condition_is_explained_and_enforced(site):
    guest = site.guest()
    assert "A gale needs three players." in settings(site, option_100=2).text
    assert "A gale needs" not in settings(site, option_100=2, players=3).text
    response = guest.submit("/games/lanterns", {"option-100": 2})
    assert response.status_code == 400
    assert "A gale needs three players." in response.text
    assert site.tables.lists.my_tables(guest.user.id) == []


@pytest.mark.parametrize("fields", [{"players": 5}, {"option-100": 7}, {"option-200": 77}])
def test_settings_that_the_game_lacks_are_refused(site, fields):
    response = site.guest().submit("/games/lanterns", fields)
    assert response.status_code == 400
    assert "does not offer those settings" in text_of(response)


def test_a_tables_line_names_its_speed_and_options(site):
    guest = site.guest()
    guest.create({"option-101": 2, "option-102": 2, "option-200": 10})
    assert "Daily · At the harbour · High tide" in guest.read("/")


def test_a_bad_name_keeps_the_choices_made(site):
    response = site.visitor().submit("/games/lanterns", name=" ", players=3)
    assert "Please type a name." in response.text
    assert 'name="players" value="3" checked' in response.text


def test_the_host_seats_and_removes_bots(site):
    host, friend = site.guest(), site.guest()
    table = host.create(players=3)
    friend.do(f"/tables/{table}/join")
    assert "Seat a bot" not in friend.read(f"/tables/{table}/seats")
    assert friend.submit(f"/tables/{table}/bots").status_code == 403
    host.do(f"/tables/{table}/bots")
    assert site.tables.cache.get(table).is_full
    host.do(f"/tables/{table}/bots/remove", seat=3)
    assert not site.tables.cache.get(table).is_full


def test_a_refused_click_leads_back_with_the_reason(site):
    host, late = site.guest(), site.guest()
    table = host.create()
    host.do(f"/tables/{table}/bots")
    response = late.client.post(
        f"/tables/{table}/join",
        data={"csrf_token": late.csrf},
        headers={"Referer": "http://localhost/games/lanterns"},
    )
    assert response.location == "/games/lanterns"
    assert "Every seat at this table is taken." in late.read(response.location)


def test_leaving_hands_the_table_on_and_then_closes_it(site):
    host, friend = site.guest(), site.guest()
    table = host.create()
    friend.do(f"/tables/{table}/join")
    host.do(f"/tables/{table}/stand-up")
    assert "Seat a bot" in friend.read(f"/tables/{table}/seats")
    friend.do(f"/tables/{table}/stand-up")
    assert table not in listed(host, "open-tables")


def test_a_late_click_on_leave_does_not_give_up_the_game(site):
    host, friend = site.guest(), site.guest()
    table = site.playing(host, friend)
    assert "already started" in text_of(friend.submit(f"/tables/{table}/stand-up"))
    assert not site.tables.cache.get(table).seats[1].left


def test_a_rematch_brings_both_to_one_new_table(site):
    ann, bob = site.guest("Ann"), site.guest("Bob")
    table = site.playing(ann, bob)
    site.act(table, ann, "finish")
    assert site.guest().submit(f"/tables/{table}/rematch").status_code == 403
    address = ann.do(f"/tables/{table}/rematch")
    assert "Waiting for 1 more player" in ann.read(address)
    assert bob.do(f"/tables/{table}/rematch") == address
    rematch = site.tables.cache.get(address.rpartition("/")[2])
    assert (rematch.status, [seat.name for seat in rematch.seats]) == ("playing", ["Bob", "Ann"])
