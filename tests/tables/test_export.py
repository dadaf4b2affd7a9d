"""The export of a table that crashed fails as a test, until its bug is fixed."""

import json

import pytest

from support.table_services import ANN, BOB, FAR, TROUBLE, advance, started, until
from turnery.testing import GameFault, replay


def fails_until_fixed(club, service, table_id, cause, old, new):
    path = club.games / "bug.json"
    path.write_text(json.dumps(service.export(table_id)))
    with pytest.raises(GameFault, match=cause):
        replay(path, club.games / "race")
    club.edit_game("race/game.py", old, new)
    return replay(path, club.games / "race")


@pytest.mark.parametrize("fix", ["return Run", "raise __import__('turnery').UserError('No')"])
def test_a_move_that_crashed_in_mid_game(club, service, fix):
    table_id = started(service, options=FAR)
    with pytest.raises(GameFault):
        service.play.act(table_id, ANN, "crash", {})
    advance(service, table_id, ANN, 2)
    bug = 'raise ValueError("fell over")'
    assert fails_until_fixed(club, service, table_id, "fell over", bug, fix).scores == [2, 0]


def test_a_stand_in_that_crashed_and_was_played_at_random(club, service):
    club.edit_game("race/game.py", "yield move(self.act_crash)", "pass")
    service.catalog.reload("race")
    table_id = started(service, users=(ANN, BOB, 3), options=FAR | {TROUBLE: 1})
    service.departures.leave(table_id, ANN)
    until(lambda: service.cache.get(table_id).active == (2,))
    stride = service.cache.get(table_id).view(None)["players"][0]["score"]
    bug, fix = 'raise ValueError("no stand-in")', f"return move(self.act_advance, by={3 - stride})"
    assert fails_until_fixed(club, service, table_id, "no stand-in", bug, fix).scores[0] == stride


def test_a_set_up_that_crashed(club, service):
    table_id = service.lobby.create(ANN, "race", 1, {TROUBLE: 3}).id
    with pytest.raises(GameFault):
        service.lobby.start(table_id, ANN)
    bug = 'raise ValueError("no track")'
    assert fails_until_fixed(club, service, table_id, "no track", bug, "pass").state == "Run"
