"""Everyone votes at the same time, for three rounds."""

from turnery import Game, GameEnd, MultipleActiveState, Player, Public, move


class Ballot(Game[Player]):
    round: Public[int] = 1

    def setup_new_game(self):
        return Vote


class Vote(MultipleActiveState[Ballot]):
    def possible_moves(self, player):
        for points in range(10):
            yield move(self.act_vote, points=points)

    def act_vote(self, player, points: int):
        player.score += points

    def on_all_done(self):
        self.game.round += 1
        return GameEnd if self.game.round > 3 else Vote
