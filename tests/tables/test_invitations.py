"""Kept seats, starting by itself, the drawn order, blocks, matchmaking and a guest's seats."""

import shutil
from functools import partial

import pytest
import sqlalchemy as sa

from support import TEST_GAMES
from support.table_services import (
    ANN,
    BOB,
    CY,
    DEE,
    EVE,
    GOAL,
    SPEED,
    USERS,
    advance,
    at_once,
    refused,
    started,
)
from turnery.storage.accounts import AccountStore
from turnery.storage.schema.invitations import invitations
from turnery.storage.schema.notices import notices
from turnery.storage.schema.tables import tables
from turnery.tables import invitations as rules
from turnery.tables.matchmaking import FRESH_FOR, Wish

RACE = Wish({"race": 2}, None, None, {})
ENDS_DRAWN = {100: 2}


@pytest.fixture
def service(club):
    shutil.copytree(TEST_GAMES / "api" / "tug", club.games / "tug")
    return club.worker()


def seating(table):
    return {seat.number: seat.user for seat in table.seats}


def kept(table):
    return {seat: each.user for seat, each in table.kept.items()}


def told(club, kind):
    """(who, by whom) for each notice of this kind that stands."""
    query = sa.select(notices.c.user_id, notices.c.sender)
    with club.database.read() as conn:
        return sorted(conn.execute(query.where(notices.c.kind == kind, ~notices.c.is_void)))


def test_a_seat_is_kept_and_the_order_is_still_that_of_joining(club, service):
    table = service.lobby.create(ANN, "race", 3, invite=[BOB]).id
    assert told(club, "invitation") == [(BOB, ANN)]
    other = club.worker()
    assert kept(other.lobby.join(table, CY)) == {3: BOB}
    for take in (partial(other.lobby.join, table, DEE), partial(service.lobby.add_bot, table, ANN)):
        with refused("full") as caught:
            take()
        assert "kept" in str(caught.value)
    with refused("not_full"):
        service.lobby.start(table, ANN)
    assert [each.id for each in service.lists.invited_to(BOB)] == [table]
    assert service.lists.my_tables(BOB) == []

    joined = service.lobby.join(table, BOB)
    assert (joined.status, seating(joined)) == ("open", {1: ANN, 2: CY, 3: BOB})
    assert service.lists.invited_to(BOB) == told(club, "invitation") == []


def test_declining_frees_the_seat_tells_the_sender_and_is_final_for_them(club, service):
    table = service.lobby.create(ANN, "race", 2, invite=[BOB]).id
    with refused("not_invited"):
        service.invitations.decline(table, CY)
    for _again in range(2):
        assert club.worker().invitations.decline(table, BOB).free == 1
    assert (told(club, "invitation"), told(club, "declined")) == ([], [(ANN, BOB)])
    with refused("declined"):
        service.invitations.invite(table, ANN, [BOB])
    assert service.lobby.join(table, BOB).invitations == ()


def test_a_refused_invitation_invites_nobody_and_makes_no_table(club, service):
    AccountStore(club.database).change_user(EVE, banned=True)
    for code, users in [
        ("full", [BOB, CY, DEE]),
        ("malformed", [BOB, ANN]),
        ("unknown_user", [BOB, EVE]),
        ("unknown_user", [2**40]),
    ]:
        with refused(code):
            service.lobby.create(ANN, "race", 3, invite=users)
    assert service.lists.my_tables(ANN) == []
    table = service.lobby.create(ANN, "race", 3).id
    service.lobby.join(table, BOB)
    for code, host, users in [("not_host", BOB, [CY]), ("seated", ANN, [CY, BOB])]:
        with refused(code):
            service.invitations.invite(table, host, users)
    assert told(club, "invitation") == []


def test_invitations_go_when_withdrawn_with_the_table_and_with_the_account(club, service):
    table = service.lobby.create(ANN, "tug", 4, invite=[BOB, CY, DEE]).id
    service.lobby.remove(table, ANN, BOB)
    service.departures.remove_user(CY)
    assert told(club, "invitation") == [(DEE, ANN)]
    assert club.worker().cache.get(table).free == 2
    service.departures.leave(table, ANN)
    with club.database.read() as conn:
        assert conn.execute(invitations.select()).all() == told(club, "invitation") == []


def test_the_last_two_to_accept_at_once_start_the_game_once(club, service):
    table = service.lobby.create(ANN, "race", 3, invite=[BOB, CY], auto_start=True).id
    calls = [partial(club.worker().lobby.join, table, user) for user in (BOB, CY, BOB, CY, DEE)]
    *accepted, stranger = at_once(*calls)
    assert [each.id for each in accepted] == [table] * 4
    assert stranger in ("full", "started")
    begun = service.cache.get(table)
    assert (begun.status, begun.version) == ("playing", 1)
    assert set(seating(begun).values()) == {ANN, BOB, CY}


def test_a_table_that_cannot_start_by_itself_keeps_the_seat_and_says_why(club, service):
    table = service.lobby.create(ANN, "race", 2, auto_start=True).id
    club.edit_game("race/gameinfos.json", "[1, 2, 3]", "[1, 3]")
    changed = club.worker()
    assert changed.lobby.join(table, BOB).status == "open"
    with refused("bad_options"):
        changed.lobby.start(table, ANN)


def test_a_bot_or_the_hosts_word_can_start_a_table_too(service):
    first = service.lobby.create(ANN, "race", 2, auto_start=True).id
    assert service.lobby.add_bot(first, ANN).status == "playing"
    second = service.lobby.create(ANN, "race", 2).id
    service.lobby.join(second, BOB)
    with refused("not_host"):
        service.lobby.set_auto_start(second, BOB, True)
    assert service.lobby.set_auto_start(second, ANN, True).status == "playing"


@pytest.mark.parametrize(("options", "seats"), [(None, {1, 3}), (ENDS_DRAWN, {1, 2, 3, 4})])
def test_a_drawn_order_keeps_partners_together_and_named_sides(service, options, seats):
    seen = set()
    for _attempt in range(200):
        table_id = started(service, "tug", USERS[:4], options=options, random_order=True)
        table = service.cache.get(table_id)
        assert table.seat_of(CY) in table.teams.with_seat(table.seat_of(ANN))
        seen.add(table.seat_of(ANN))
        if seen >= seats:
            break
    assert seen == seats


def test_a_seat_can_be_kept_in_a_team(service):
    table = service.lobby.create(ANN, "tug", 4).id
    assert kept(service.invitations.invite(table, ANN, [BOB], team=1)) == {3: BOB}
    with refused("full"):
        service.lobby.join(table, CY, team=1)
    service.lobby.join(table, CY)
    service.lobby.join(table, DEE)
    assert kept(service.lobby.swap(table, ANN, 3, 4)) == {4: BOB}
    assert seating(service.lobby.join(table, BOB)) == {1: ANN, 2: CY, 3: DEE, 4: BOB}


def test_a_rematch_is_kept_for_its_players_even_after_one_declines(club, service):
    old = service.departures.end(started(service)).id
    rematch = service.lobby.rematch(old, ANN).id
    assert told(club, "rematch") == [(BOB, ANN)]
    with refused("full"):
        club.worker().lobby.join(rematch, EVE)
    service.invitations.decline(rematch, BOB)
    assert told(club, "rematch") == []
    with refused("not_invited"):
        club.worker().lobby.join(rematch, EVE)
    begun = service.lobby.rematch(old, BOB)
    assert (begun.id, begun.status, seating(begun)) == (rematch, "playing", {1: BOB, 2: ANN})


def test_all_who_ask_for_a_rematch_at_once_get_it(club, service):
    workers = [service, club.worker()]
    for _round in range(5):
        old = service.departures.end(started(service)).id
        answers = at_once(
            *(partial(each.lobby.rematch, old, user) for each in workers for user in (ANN, BOB))
        )
        [rematch] = {each.id for each in answers}
        assert service.cache.get(rematch).status == "playing"
    assert told(club, "rematch") == []


def test_a_block_stops_invitations_joining_and_chat_until_it_is_lifted(club, service):
    played = started(service, users=(ANN, BOB, CY))
    waiting = service.lobby.create(ANN, "race", 2, invite=[BOB]).id
    service.chat.say(played, ANN, "boo")
    club.worker().invitations.block(BOB, ANN)

    assert service.cache.get(waiting).free == 1
    for host, other in ((ANN, BOB), (BOB, ANN)):
        with refused("blocked"):
            service.lobby.create(host, "race", 2, invite=[other])
    with refused("blocked"):
        service.lobby.join(service.lobby.create(BOB, "race", 2).id, ANN)
    table = service.departures.end(played)
    assert [len(service.chat.lines(table, user)) for user in (ANN, BOB, CY)] == [1, 0, 1]
    service.lobby.rematch(played, ANN)
    assert told(club, "rematch") == [(CY, ANN)]
    assert service.lists.invited_to(BOB) == told(club, "invitation") == []

    service.invitations.unblock(BOB, ANN)
    assert len(service.chat.lines(table, BOB)) == 1
    assert kept(service.invitations.invite(waiting, ANN, [BOB])) == {2: BOB}


def test_the_limits_on_invitations_and_blocks_say_what_they_are(club, monkeypatch):
    monkeypatch.setattr(rules, "MOST_WAITING", 6)
    monkeypatch.setattr(rules, "MOST_BLOCKS", 1)
    service = club.worker(limits=True)
    invite = partial(service.lobby.create, game="race", players=2, invite=[EVE])
    for _each in range(5):
        invite(ANN)
    with refused("too_many_invitations") as caught:
        invite(ANN)
    assert "5 of your invitations" in str(caught.value)
    invite(BOB)
    with refused("too_many_invitations") as caught:
        invite(CY)
    assert "6 unanswered" in str(caught.value)
    for _again in range(2):
        service.invitations.block(EVE, ANN)
    invite(CY)
    with refused("too_many_blocks"):
        service.invitations.block(EVE, BOB)


def test_matchmaking_passes_over_tables_that_do_not_fit(club, service):
    create = partial(service.lobby.create, game="race", players=2, options={GOAL: 3})
    stale = create(ANN).id
    with club.database.write() as conn:
        conn.execute(tables.update().values(created_at=tables.c.created_at - FRESH_FOR - 1))
    service.invitations.block(DEE, EVE)
    unfit = [
        create(ANN, private=True),
        create(ANN, invite=[BOB]),
        create(ANN, options={GOAL: 3, SPEED: 10}),
        create(ANN, options={GOAL: 5000}),
        create(ANN, players=3),
        create(DEE),
    ]
    wish = Wish({"race": 2}, False, 2, {GOAL: 3})
    own = service.matchmaking.find(EVE, wish)
    assert own.id not in {stale, *(each.id for each in unfit)}
    assert (own.host, own.options[GOAL], own.status) == (EVE, 3, "open")
    assert service.matchmaking.find(EVE, wish).id == own.id
    assert service.matchmaking.find(CY, wish).id == unfit[-1].id  # it has waited longer
    assert service.matchmaking.find(BOB, Wish({"race": 2}, True, None, {})).id == unfit[2].id


def test_those_who_search_at_once_meet(club, service):
    workers = [club.worker() for _each in range(4)]
    for _round in range(3):
        found = at_once(
            *(partial(workers[n].matchmaking.find, USERS[n], RACE) for n in range(4)),
        )
        begun = {each.id: service.cache.get(each.id).status for each in found}
        assert list(begun.values()) == ["playing", "playing"]


def test_a_guests_seats_come_along_unless_the_member_is_there_already(club, service):
    running = started(service, users=(ANN, BOB))
    hosted = service.lobby.create(ANN, "race", 2, invite=[CY]).id
    invited = service.lobby.create(BOB, "race", 2, invite=[ANN]).id
    shared = service.lobby.create(ANN, "race", 2).id
    service.lobby.join(shared, EVE)
    service.invitations.block(ANN, DEE)
    club.worker().seat_transfer.move(ANN, AccountStore(club.database).users([EVE])[EVE])

    assert service.lists.my_tables(ANN) == service.lists.invited_to(ANN) == []
    assert advance(service, running, EVE) == 2
    table = service.cache.get(hosted)
    assert (table.host, seating(table), table.kept[2].sender) == (EVE, {1: EVE}, EVE)
    assert kept(service.cache.get(invited)) == {2: EVE}
    assert (EVE, BOB) in told(club, "invitation")
    assert seating(service.cache.get(shared)) == {2: EVE}
    assert service.invitations.blocked_by(EVE) == {DEE}
