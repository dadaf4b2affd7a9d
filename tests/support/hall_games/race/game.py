"""Players take turns to advance. It can be made to misbehave in every way that a game can."""

from turnery import ActivePlayerState, Game, GameEnd, Player, Public, _, action, move

GOAL, TROUBLE = 100, 101
STAND_IN_CRASHES, EVERY_MOVE_CRASHES, SETUP_CRASHES, VIEW_LOOPS = 1, 2, 3, 4


class Race(Game[Player]):
    steps: Public[int] = 0

    def setup_new_game(self):
        if self.options[TROUBLE] == SETUP_CRASHES:
            raise ValueError("no track")
        for player in self.players:
            self.notify.player(player, "whisper", _("Go, {number}"), number=player.seat)
        return Run

    def get_game_progression(self):
        while self.options[TROUBLE] == VIEW_LOOPS:
            pass
        return 0


class Run(ActivePlayerState[Race]):
    def possible_moves(self, player):
        yield move(self.act_advance, by=1)
        yield move(self.act_advance, by=2)
        yield move(self.act_crash)
        if self.game.options[GOAL] == 3:
            yield move(self.act_spin)

    def zombie(self, player):
        if self.game.options[TROUBLE] == STAND_IN_CRASHES:
            raise ValueError("no stand-in")
        return move(self.act_advance, by=1)

    @action(undo=True)
    def act_advance(self, player, by: int):
        if self.game.options[TROUBLE] == EVERY_MOVE_CRASHES:
            raise ValueError("stumbled")
        player.score += by
        self.game.steps += 1
        self.stats.inc("strides", player)
        self.notify.all("advanced", _("{player} advances"), player=player)
        if player.score >= self.game.options[GOAL]:
            self.stats.set("steps", self.game.steps)
            return GameEnd
        self.game.active_next_player()
        return Run

    def act_crash(self, player):
        player.score = 99
        raise ValueError("fell over")

    def act_spin(self, player):
        player.score = 99
        while True:
            try:
                sum(range(1000))
            except Exception:
                continue
