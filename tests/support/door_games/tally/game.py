"""A game for testing the server: it has a secret, an undo, a crash and an end on demand."""

from turnery import (
    ActivePlayerState,
    Game,
    GameEnd,
    Player,
    Private,
    Public,
    _,
    action,
    move,
)


class Counter(Player):
    password: Private[str] = ""


class Tally(Game[Counter]):
    total: Public[int] = 0
    ballast: Public[str] = ""

    def setup_new_game(self):
        for player in self.players:
            player.password = f"password-{self.random.randint(10**8, 10**9)}"
            self.notify.player(player, "told", _("Yours is {word}"), word=player.password)
        self.stats.init("table", "steps")
        self.stats.set("internal", 7)
        return Count


class Count(ActivePlayerState[Tally]):
    def possible_moves(self, player):
        yield move(self.act_pass)
        yield move(self.act_add, amount=1)
        yield move(self.act_swell)
        yield move(self.act_crash)
        yield move(self.act_stop)

    def zombie(self, player):
        return move(self.act_pass)

    def act_pass(self, player):
        self.notify.all("passed", _("{player} passes"), player=player)
        self.game.active_next_player()
        return Count

    @action(undo=True)
    def act_add(self, player, amount: int):
        self.game.total += amount
        self.stats.inc("steps")
        return Count

    def act_swell(self, player):
        self.game.ballast = "x" * 100_000
        return Count

    def act_crash(self, player):
        self.game.total += 1000
        self.notify.all("doomed", _("Nobody reads this"))
        raise RuntimeError(f"failed with {player.password}")

    def act_stop(self, player):
        player.score = 1
        return GameEnd
