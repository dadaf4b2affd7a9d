import pytest

from support.matches import reloaded, scripted, start
from turnery import Game, GameEnd, Player


class Plain(Game[Player]):
    pass


def ranks(scores, aux=(), left=(), out=(), victory=None, **settings):
    def finish(game, _player):
        for player, score in zip(game.players, scores, strict=True):
            player.score, player.zombie = score, player.seat in left
        for player, score_aux in zip(game.players, aux, strict=False):
            player.score_aux = score_aux
        for seats in out:
            game.eliminate(*(game.players[seat - 1] for seat in seats))
        game.victory = victory
        return GameEnd

    match = start(scripted(finish, Plain), len(scores), **settings)
    match.act(1, "go", {})
    result = reloaded(match).result()
    assert all(entry["won"] == (entry["rank"] == 1) for entry in result)
    return [entry["rank"] for entry in result]


@pytest.mark.parametrize(
    ("scores", "how", "expected"),
    [
        ([5, 9, 9, -1], {}, [3, 1, 1, 4]),
        ([9, 9, 5], {"aux": [1, 2, 99]}, [2, 1, 3]),
        ([9, 1, 5], {"left": [1]}, [3, 2, 1]),
        ([9, 8, 7, 1], {"out": [[1], [2, 3]]}, [4, 2, 3, 1]),
        ([9, 8, 1], {"out": [[2]], "left": [1]}, [3, 2, 1]),
        ([9, 5, 1, 7], {"losers_not_ranked": True, "left": [4]}, [1, 2, 2, 3]),
        ([0], {"victory": True}, [1]),
        ([50], {"victory": False}, [2]),
        ([50], {"victory": True, "left": [1]}, [2]),
        ([0], {}, [2]),
        ([3, 1], {"is_coop": True}, [1, 1]),
        ([3, 1], {"is_coop": True, "victory": False, "left": [1]}, [3, 2]),
        ([3, 1], {"coop_options": frozenset({(100, 2)}), "options": {100: 2}}, [1, 1]),
        ([3, 1], {"coop_options": frozenset({(100, 2)}), "options": {100: 1}}, [1, 2]),
    ],
)
def test_ranks(scores, how, expected):
    assert ranks(scores, **how) == expected


def test_the_turn_skips_the_eliminated():
    match = start(scripted(lambda game, _player: game.eliminate(game.players[1]), Plain), 3)
    match.act(1, "go", {})
    game = match.position.game
    assert match.active == (3,)
    assert game.player_after(game.players[2], -1).seat == 1
    assert [player.seat for player in game.players_from(game.players[2])] == [3, 1]
