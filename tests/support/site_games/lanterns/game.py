"""A game for testing the lobby: many options, few rules, and a move that fails."""

from turnery import ActivePlayerState, Game, GameEnd, Player, Public, _, move


class Lanterns(Game[Player]):
    lit: Public[int] = 0

    def setup_new_game(self):
        return Light


class Light(ActivePlayerState[Lanterns]):
    description = _("{actplayer} must light a lantern")
    description_my_turn = _("{you} must light a lantern")

    def possible_moves(self, player):
        yield move(self.act_light)
        if player.seat == 1:
            yield move(self.act_drop)
            yield move(self.act_finish)

    def zombie(self, player):
        return move(self.act_light)

    def act_light(self, player):
        self.game.lit += 1
        self.game.active_next_player()
        return Light

    def act_drop(self, player):
        raise RuntimeError("the <b>lantern</b> caught fire")

    def act_finish(self, player):
        player.score = 1
        return GameEnd
