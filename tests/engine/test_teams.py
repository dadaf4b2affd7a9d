import pytest

from support.matches import reloaded, start, starting_with
from turnery import ActivePlayerState, Deck, Game, Player, Team, _, move
from turnery.engine.errors import GameFault


class Partner(Player):
    key: Team[str] = ""
    hand: Team[Deck[int]]


class Pairs(Game[Partner]):
    pass


class Wait(ActivePlayerState[Pairs]):
    def possible_moves(self, player):
        yield move(self.act_regroup)

    def act_regroup(self, player):
        self.game.set_teams(self.game.players[:2], self.game.players[2:])


def pairs(*scores, teams=((1, 3), (2, 4)), **settings):
    def first(game):
        game.set_teams(*([game.players[s - 1] for s in team] for team in teams), **settings)
        for player, score in zip(game.players, scores, strict=True):
            player.score, player.key, player.hand = score, f"key-{player.seat}", Deck([score])
        return Wait

    return reloaded(start(starting_with(Pairs, first), len(scores)))


def ranks(match):
    return [entry["rank"] for entry in match.result()]


def test_a_team_field_reaches_the_team_alone():
    match = pairs(1, 2, 3, 4, names=[_("Moths"), _("Lamps")])
    assert [p.get("key") for p in match.view(3)["players"]] == ["key-1", None, "key-3", None]
    assert "key-" not in repr(match.view(None))
    assert match.view(2)["players"][0]["hand"] == {"count": 1, "cards": None}
    assert match.view(None)["teams"][1] == {
        "number": 2,
        "name": "Lamps",
        "seats": [2, 4],
        "score": 6,
    }
    assert [player["team"] for player in match.view(None)["players"]] == [1, 2, 1, 2]


def test_teams_rank_as_wholes_by_their_sums():
    assert ranks(pairs(0, 5, 9, 3)) == [1, 2, 1, 2]
    assert ranks(pairs(4, 5, 4, 3)) == [1, 1, 1, 1]
    assert ranks(pairs(1, 2, 3, 1, 2, 3, teams=((1, 4), (2, 5), (3, 6)))) == [3, 2, 1, 3, 2, 1]
    assert [entry["team"] for entry in pairs(0, 5, 9, 3).result()] == [1, 2, 1, 2]


def test_a_leaver_ranks_last_without_harming_their_partner():
    match = pairs(0, 5, 9, 3)
    match.leave(3)
    assert ranks(match) == [1, 2, 3, 2]
    match.leave(1)
    assert ranks(match) == [3, 1, 3, 1]


@pytest.mark.parametrize("teams", [((1, 2), (2, 3, 4)), ((1, 2), (3,)), ((1, 2, 3, 4),)])
def test_everyone_is_in_exactly_one_of_several_teams(teams):
    with pytest.raises(GameFault, match="each player in one of them"):
        pairs(0, 0, 0, 0, teams=teams)


def test_teams_are_set_once():
    with pytest.raises(GameFault, match="call set_teams in setup_new_game"):
        pairs(0, 0, 0, 0).act(1, "regroup", {})
