"""Tournaments through the JSON API."""

from support.clients import refusal, wait_until

TERMS = {"name": "Cup", "game": "tally", "players": 2, "format": "round_robin", "rounds": 1}


def test_a_round_robin_from_sign_up_to_standings(served):
    organiser, *guests = (served.guest(name) for name in ("Org", "Ann", "Bob", "Cleo"))
    path = f"/api/tournaments/{organiser.ok('/api/tournaments', TERMS)['tournament']}"
    people = {each.user: each for each in guests}
    assert refusal(organiser.post(f"{path}/start")) == "too_few_players"
    for person in (*guests, guests[0], organiser):
        assert person.ok(f"{path}/join")["status"] == "open"
    organiser.ok(f"{path}/leave")
    assert refusal(guests[0].post(f"{path}/start")) == "forbidden"
    organiser.ok(f"{path}/start")
    assert len(organiser.get(path).json()["rounds"]) == 1
    assert refusal(organiser.post(f"{path}/join")) == "started"
    for index in range(3):
        [begun] = wait_until(lambda index=index: organiser.get(path).json()["rounds"][index:])
        [table] = begun["tables"]
        assert sorted(table["users"] + begun["byes"]) == sorted(people)
        people[max(table["users"])].ok(f"/api/tables/{table['table']}/resign")
    wait_until(lambda: organiser.get(path).json()["status"] == "finished")
    lines = served.anonymous().get(path).json()["standings"]
    assert [(each["user"], each["rank"], each["points"]) for each in lines] == [
        (user, rank, 4 - rank) for rank, user in enumerate(people, 1)
    ]
    assert refusal(organiser.post(f"{path}/cancel")) == "finished"


def test_bad_requests_are_refused(served):
    guest = served.guest()
    assert refusal(served.anonymous().post("/api/tournaments", TERMS)) == "unauthorized"
    for change, code in [
        ({"name": " "}, "bad_name"),
        ({"name": "x" * 81}, "bad_name"),
        ({"players": "2"}, "malformed"),
        ({"format": None}, "malformed"),
        ({"starts_at": "soon"}, "malformed"),
        ({"game": "chess"}, "unknown_game"),
        ({"players": 3}, "bad_options"),
    ]:
        assert refusal(guest.post("/api/tournaments", TERMS | change)) == code
    for unknown in ("0" * 12, "%27"):
        assert refusal(guest.get(f"/api/tournaments/{unknown}")) == "not_found"
        assert refusal(guest.post(f"/api/tournaments/{unknown}/join")) == "not_found"
