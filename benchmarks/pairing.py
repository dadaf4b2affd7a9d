"""What pairing a round of a full Swiss tournament costs. Run it as `python -m benchmarks.pairing`.

Results are drawn at random. A greenlet that wakes each millisecond stands in for other players.
"""

from gevent import monkey

if __name__ == "__main__":
    monkey.patch_all()

import os
import time
from dataclasses import replace
from itertools import combinations
from random import Random

import gevent

from benchmarks.report import figure, machine, table
from turnery.storage.tournaments import Entrant, Tournament
from turnery.tournaments.pairing.process import in_own_process
from turnery.tournaments.rounds import next_round

PLAYERS, ROUNDS = 256, 8


def _row(size: int) -> list[object]:
    entrants = {user: Entrant(user, "", seed=user) for user in range(1, PLAYERS + 1)}
    tournament = Tournament(
        id="1",
        name="",
        game="",
        organiser=1,
        options={},
        created_at=0,
        format="swiss",
        sizes=(size,),
        rounds=ROUNDS,
        round_minutes=60,
        entrants=entrants,
        pairings=(),
    )
    chance, child, wall, stalls = Random(1), [], [], [0.0]
    for number in range(1, ROUNDS + 1):
        began, before = time.monotonic(), sum(os.times()[2:4])
        pairing = gevent.spawn(next_round, tournament, in_own_process)
        while not pairing.ready():
            asleep = time.process_time()
            gevent.sleep(0.001)
            stalls.append(time.process_time() - asleep)
        wall.append(time.monotonic() - began)
        child.append(sum(os.times()[2:4]) - before)
        played = [
            replace(each, decided="played", ranks=chance.sample(range(1, size + 1), size))
            if each.awaits_table
            else each
            for each in pairing.get()[0]
        ]
        tournament = replace(tournament, round=number, pairings=(*tournament.pairings, *played))
    met = [pair for each in tournament.pairings for pair in combinations(sorted(each.users), 2)]
    repeats = len(met) - len(set(met))
    return [size, figure(child, 2), figure(wall, 2), f"{1000 * max(stalls):.0f}", repeats]


if __name__ == "__main__":
    print(f"{machine()} {PLAYERS} players; median (lowest–highest) of {ROUNDS} rounds.\n")
    heading = ["At a table", "CPU s in the pairing process", "Wall s"]
    print(table([*heading, "Longest hold of the loop, CPU ms", "Repeats"], map(_row, (2, 4))))
