"""Runs a pairing in a process of its own. A thread would not do: the matching holds the GIL."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable

from turnery.tournaments.pairing.players import Group

_LONGEST_SECONDS = 120

Draw = Callable[[], list[Group]]


def in_own_process(draw: Draw) -> list[Group]:
    """The result of `draw`, which must be picklable. Only the caller waits."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps(draw),
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # or NumPy starts one for each core
        timeout=_LONGEST_SECONDS,
        check=True,
    )
    groups: list[Group] = pickle.loads(done.stdout)
    return groups


if __name__ == "__main__":
    pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
