"""Judges a soak's Evidence."""

import math
from collections import Counter, defaultdict

from soak.evidence import is_slow_bot
from turnery.tables.scorer import SCORE

RECOVERY_SECONDS = 30
_SCORE = ("player", True, SCORE.id)


def problems(evidence):
    """All that went wrong, in words. A good run has none."""
    found = [*evidence.mishaps, *_totals(evidence.rows)]
    found += [
        f"game failure: {row['traceback']}"
        for row in evidence.rows["failures"]
        if not is_slow_bot(row["traceback"])
    ]
    found += [
        f"{fault}: {what} stood still for {seconds:.0f} s"
        for fault, what, seconds in evidence.recoveries
        if seconds > RECOVERY_SECONDS
    ]
    moves, seats, statistics = (
        _by_table(evidence.rows[name]) for name in ("moves", "seats", "statistics")
    )
    tables = {row["id"]: row for row in evidence.rows["tables"]}
    for table, players in evidence.players.items():
        memories = [memory for memory, _truth in players]
        said = [*_moves(moves[table], memories), *_ending(tables[table], seats[table], memories)]
        own = {(r["seat"], r["stat_id"]): r["value"] for r in statistics[table] if not r["common"]}
        if own != evidence.statistics[table]:
            said.append("the statistics differ from the last position's")
        for memory, truth in players:
            said += [f"seat {memory.seat} ({memory.door}): {t}" for t in _picture(memory, truth)]
        found += [f"{tables[table]['game']} {table}: {text}" for text in said]
    return found


def summary(evidence):
    """What the run did, by name."""
    stored_at = {(row["table_id"], row["number"]): row["at"] for row in evidence.rows["moves"]}
    acknowledged = [
        (move, stored_at.get((table, move["version"]), float("inf")))
        for table, players in evidence.players.items()
        for memory, _truth in players
        for move in memory.acknowledged
    ]
    kinds = Counter(row["kind"] for row in evidence.rows["moves"])
    slowest = {
        f"longest wait in seconds: {fault}": math.ceil(seconds)
        for fault, _what, seconds in sorted(evidence.recoveries, key=lambda each: each[2])
    }
    return dict(sorted(evidence.faults.items())) | {
        **slowest,
        "tables": len(evidence.players),
        "stored steps": len(stored_at),
        "acknowledged moves": len(acknowledged),
        "repeated after being stored": sum(at < move["last_sent"] for move, at in acknowledged),
        "undos": kinds["undo"],
        "leavers": kinds["leave"],
        "bots": sum(seat["user_id"] is None for seat in evidence.rows["seats"]),
    }


def _by_table(rows):
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["table_id"]].append(row)
    return grouped


def _moves(rows, memories):
    """Players ask until they are answered, so their stored moves are the acknowledged ones."""
    if sorted(row["number"] for row in rows) != [*range(1, len(rows) + 1)]:
        yield "the stored versions have a gap"
    for memory in memories:
        told = [
            (move["version"], move["kind"], move["id"], move["action"], move["args"] or {})
            for move in memory.acknowledged
        ]
        stored = [
            (row["number"], row["kind"], row["action_id"], row["action"], row["args"])
            for row in rows
            if row["seat"] == memory.seat and row["kind"] in ("act", "undo")
        ]
        yield from (f"acknowledged but missing: {move}" for move in told if move not in stored)
        yield from (f"doubled or never acknowledged: {move}" for move in stored if move not in told)


def _ending(table, seats, memories):
    if table["status"] != "finished":
        yield f"did not finish: it is {table['status']}"
        return
    ranks = {entry["seat"]: entry["rank"] for entry in table["result"]}
    if {seat["seat"]: seat["rank"] for seat in seats} != ranks:
        yield "the seats' ranks differ from the result"
    left = {seat["seat"] for seat in seats if seat["has_left"]}
    if left - {memory.seat for memory in memories if memory.departure}:
        yield "someone left who never asked to"
    resigned = any(memory.departure == "resign" and memory.seat in left for memory in memories)
    if resigned and len(seats) == 2 and table["end_reason"] != "resigned":
        yield "the game went on after a resignation"


def _picture(memory, truth):
    yield from memory.complaints
    server = truth.picture
    if (memory.version, memory.status) != (server["version"], server["status"]):
        yield f"is stuck at version {memory.version} of {server['version']}"
    elif memory.door != "page" and memory.result != server.get("result"):
        yield "has another result than the server"
    for name, held, true in (
        ("view", memory.views, truth.views),
        ("page", memory.pages, truth.pages),
    ):
        if wrong := [version for version in held if held[version] != true.get(version)]:
            yield f"had a wrong {name} at versions {wrong}"
    if memory.log != truth.log:
        yield "has another log than the server"


def _totals(rows):
    """Each running total against a count made afresh from the finished tables."""
    games = {row["id"]: row["game"] for row in rows["tables"] if row["status"] == "finished"}
    seats = [seat for seat in rows["seats"] if seat["table_id"] in games]
    with_bots = {seat["table_id"] for seat in seats if seat["user_id"] is None}
    people = [seat for seat in seats if seat["user_id"]]
    with_winner = {seat["table_id"] for seat in seats if seat["won"]}
    rated = [seat for seat in people if seat["table_id"] in with_winner - with_bots]

    def count(seats):
        return Counter((seat["user_id"], games[seat["table_id"]]) for seat in seats)

    def standings(column):
        return Counter({(row["user_id"], row["game"]): row[column] for row in rows["standings"]})

    scores = Counter()
    for row in rows["variant_totals"]:
        if row["owner"] > 0 and (row["scope"], row["common"], row["stat_id"]) == _SCORE:
            scores[row["owner"], row["game"]] += row["samples"]
    totals = {
        "finished tables": (
            Counter({row["game"]: row["finished"] for row in rows["game_totals"]}),
            Counter(games.values()),
        ),
        "games played": (standings("played"), count(people)),
        "games won or drawn": (
            standings("won") + standings("drawn"),
            count(seat for seat in people if seat["won"]),
        ),
        "rated games": (standings("rated"), count(rated)),
        "rating changes": (
            Counter((row["user_id"], row["game"]) for row in rows["rating_changes"]),
            count(rated),
        ),
        "scores in the averages": (scores, count(people)),
    }
    for name, (recorded, counted) in totals.items():
        if recorded != counted:
            yield f"{name} not recorded once: over {recorded - counted}, under {counted - recorded}"
