"""A co-operative game for testing game.js: paint, let it dry, and sign."""

from turnery import ActivePlayerState, Game, GameEnd, OneOf, Player, Public, _, move


class Easel(Game[Player]):
    strokes: Public[list[int]]

    def setup_new_game(self):
        self.strokes = []
        return Paint


class Paint(ActivePlayerState[Easel]):
    def possible_moves(self, player):
        yield move(self.act_paint, angle=OneOf(range(4)))
        yield move(self.act_sign)

    def act_paint(self, player, angle: int):
        self.game.strokes.append(angle)
        self.notify.all("painted", _("{player} paints"), player=player, angle=angle)
        return Dry

    def act_sign(self, player):
        self.game.victory = bool(self.game.strokes)
        return GameEnd


class Dry(ActivePlayerState[Easel]):
    def possible_moves(self, player):
        yield move(self.act_wait)

    def act_wait(self, player):
        self.game.active_next_player()
        return Paint
