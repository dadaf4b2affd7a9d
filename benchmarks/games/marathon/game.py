"""Two players switch lamps on and off for ever."""

from turnery import ActivePlayerState, Game, Moves, Next, Player, Public, _, move

LAMPS = 16


class Marathon(Game[Player]):
    lamps: Public[list[int]] = [0] * LAMPS

    def setup_new_game(self) -> Next:
        return Switch


class Switch(ActivePlayerState[Marathon]):
    def possible_moves(self, player: Player) -> Moves:
        return [move(self.act_switch, lamp=lamp) for lamp in range(LAMPS)]

    def act_switch(self, player: Player, lamp: int) -> Next:
        self.game.lamps[lamp] ^= 1
        self.notify.all("switched", _("{player} switches lamp {lamp}"), player=player, lamp=lamp)
        self.game.active_player = self.game.player_after(player)
        return Switch
