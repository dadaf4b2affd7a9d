"""The rules of Lucky Numbers."""

from bisect import insort

from turnery import (
    ActivePlayerState,
    Deck,
    Game,
    GameEnd,
    GameState,
    Move,
    Moves,
    Next,
    Player,
    Public,
    _,
    action,
    move,
    refuse,
)

from .grid import CELLS, DIAGONAL, Grid, cells_for, touches_twin

SET_UP, LENGTH, EXTRA_TURNS = 100, 101, 102
SORTED, TOURNAMENT, YES = 1, 2, 2
MUST_RISE = _("Numbers must rise along every row and down every column")
SAME_NUMBER = _("You cannot swap a tile for the same number")


class Gardener(Player):
    grid: Public[Grid]
    left_empty: Public[int]  # cells, summed over the finished rounds


class LuckyNumbers(Game[Gardener]):
    pile: Deck[int]
    pool: Public[list[int]]
    drawn: Public[int] = 0
    round: Public[int] = 0
    rounds: Public[int] = 1
    pool_swaps: Public[int] = 0  # turns in a row that were a take onto a filled cell

    def setup_new_game(self) -> Next:
        self.rounds = len(self.players) if self.options[LENGTH] == TOURNAMENT else 1
        self.stats.init("table", "turns")
        self.stats.init("player", "turns", "drawn", "taken", "swaps", "discards")
        self.stats.init("player", "rounds_won", "filled_grid")
        if self.options[EXTRA_TURNS] == YES:
            self.stats.init("player", "extra_turns")
        return NewRound

    def put(self, player: Gardener, number: int, cell: int) -> int | None:
        """Lay a tile, and return the one that it sends to the pool."""
        old, player.grid[cell] = player.grid[cell], number
        self.drawn = 0
        if old:
            insort(self.pool, old)
            self.stats.inc("swaps", player)
        if self.rounds == 1:
            player.score = 16 - player.grid.count(None)
        return old

    def play(self, player: Gardener, number: int, cell: str, text: str) -> Next:
        self.notify.all("placed", text, player=player, tile=number, cell=cell)
        if old := self.put(player, number, CELLS.index(cell)):
            self.notify.all("swapped", _("{tile} goes to the pool"), tile=old)
        return self.end_turn(player, touches_twin(player.grid, CELLS.index(cell)))

    def end_turn(self, player: Gardener, twin: bool = False) -> Next:
        self.stats.inc("turns")
        self.stats.inc("turns", player)
        if all(player.grid) or not self.pile:
            return EndRound
        if twin and self.options[EXTRA_TURNS] == YES:
            self.stats.inc("extra_turns", player)
            self.notify.all("again", _("{player} earns an extra turn"), player=player)
        else:
            self.active_next_player()
            self.undo_savepoint()
        return ChooseTile

    def get_game_progression(self) -> int:
        filled = max(12 - player.grid.count(None) for player in self.players) / 12
        drawn = 1 - len(self.pile) / (16 * len(self.players))
        return int(100 * (self.round - 1 + max(filled, drawn, 0)) / self.rounds)


class NewRound(GameState[LuckyNumbers]):
    def on_entering_state(self) -> Next:
        game = self.game
        game.active_player = game.players[game.round]
        game.round += 1
        game.pile = Deck([*range(1, 21)] * len(game.players))
        game.pile.shuffle(self.random)
        game.pool, game.pool_swaps = [], 0
        for player in game.players_from(game.active_player):
            player.grid = [None] * 16
            if game.options[SET_UP] == SORTED:
                for cell, number in zip(DIAGONAL, sorted(game.pile.draw_many(4)), strict=True):
                    game.put(player, number, cell)
        if game.rounds > 1:
            self.notify.all("round", _("Round {round} begins"), round=game.round)
        return ChooseTile if game.options[SET_UP] == SORTED else PlaceStartTile


class PlaceStartTile(ActivePlayerState[LuckyNumbers]):
    description = _("{actplayer} must put a starting tile on the diagonal")
    description_my_turn = _("{you} must put this starting tile on your diagonal")

    def on_entering_state(self) -> Next:
        player = self.game.active_player
        free = [CELLS[cell] for cell in DIAGONAL if not player.grid[cell]]
        if not free:
            return ChooseTile
        self.game.drawn = self.game.pile.draw()
        return self.act_place_start(player, free[0]) if len(free) == 1 else None

    def possible_moves(self, player: Gardener) -> Moves:
        for cell in DIAGONAL:
            if not player.grid[cell]:
                yield move(self.act_place_start, cell=CELLS[cell])
        yield refuse(self.act_place_start, _("A starting tile goes on an empty diagonal cell"))

    def act_place_start(self, player: Gardener, cell: str) -> Next:
        text = _("{player} starts with {tile} on {cell}")
        self.notify.all("started", text, player=player, tile=self.game.drawn, cell=cell)
        self.game.put(player, self.game.drawn, CELLS.index(cell))
        self.game.active_next_player()
        return PlaceStartTile

    def zombie(self, player: Gardener) -> Move:
        return next(iter(self.possible_moves(player)))


class ChooseTile(ActivePlayerState[LuckyNumbers]):
    description = _("{actplayer} must draw a tile or take one from the pool")
    description_my_turn = _("{you} must draw a tile or take one from the pool")

    def possible_moves(self, player: Gardener) -> Moves:
        yield move(self.act_draw)
        may_swap = self.game.pool_swaps < 3 * len(self.game.players)
        too_many = _("There have been too many swaps in a row: fill an empty cell or draw")
        for number in dict.fromkeys(self.game.pool):
            for cell in cells_for(player.grid, number):
                if may_swap or not player.grid[cell]:
                    yield move(self.act_take, number=number, cell=CELLS[cell])
                else:
                    yield refuse(self.act_take, too_many, number=number, cell=CELLS[cell])
            for cell, tile in enumerate(player.grid):
                if tile == number:
                    yield refuse(self.act_take, SAME_NUMBER, number=number, cell=CELLS[cell])
            yield refuse(self.act_take, MUST_RISE, number=number)
        yield refuse(self.act_take, _("That tile is not in the pool"))

    @action(_("Draw a tile"))
    def act_draw(self, player: Gardener) -> Next:
        self.game.drawn = self.game.pile.draw()
        self.game.pool_swaps = 0
        self.stats.inc("drawn", player)
        self.notify.all("drew", _("{player} draws {tile}"), player=player, tile=self.game.drawn)
        return PlaceTile

    @action(undo=True)
    def act_take(self, player: Gardener, number: int, cell: str) -> Next:
        self.game.pool.remove(number)
        self.game.pool_swaps = self.game.pool_swaps + 1 if player.grid[CELLS.index(cell)] else 0
        self.stats.inc("taken", player)
        return self.game.play(
            player, number, cell, _("{player} takes {tile} and puts it on {cell}")
        )

    def zombie(self, player: Gardener) -> Move:
        return move(self.act_draw)


class PlaceTile(ActivePlayerState[LuckyNumbers]):
    description = _("{actplayer} must place or discard the drawn tile")
    description_my_turn = _("{you} must place or discard the drawn tile")

    def possible_moves(self, player: Gardener) -> Moves:
        for cell in cells_for(player.grid, self.game.drawn):
            yield move(self.act_place, cell=CELLS[cell])
        yield move(self.act_discard)
        for cell, tile in enumerate(player.grid):
            if tile == self.game.drawn:
                yield refuse(self.act_place, SAME_NUMBER, cell=CELLS[cell])
        yield refuse(self.act_place, MUST_RISE)

    @action(undo=True)
    def act_place(self, player: Gardener, cell: str) -> Next:
        return self.game.play(player, self.game.drawn, cell, _("{player} puts {tile} on {cell}"))

    @action(_("Discard it"))
    def act_discard(self, player: Gardener) -> Next:
        number, self.game.drawn = self.game.drawn, 0
        insort(self.game.pool, number)
        self.stats.inc("discards", player)
        self.notify.all("discarded", _("{player} discards {tile}"), player=player, tile=number)
        return self.game.end_turn(player)

    def zombie(self, player: Gardener) -> Move:
        empty = [cell for cell in cells_for(player.grid, self.game.drawn) if not player.grid[cell]]
        return move(self.act_place, cell=CELLS[empty[0]]) if empty else move(self.act_discard)


class EndRound(GameState[LuckyNumbers]):
    def on_entering_state(self) -> Next:
        game = self.game
        fewest = min(player.grid.count(None) for player in game.players)
        self.stats.set("ending", 1 if fewest else 0)
        for player in game.players:
            empty = player.grid.count(None)
            player.left_empty += empty
            if game.rounds > 1:
                player.score += 2 if empty == fewest else -empty
            if empty == fewest:
                self.stats.inc("rounds_won", player)
                self.notify.all("won", _("{player} wins the round"), player=player)
            if not empty:
                self.stats.set("filled_grid", True, player)
        if game.round < game.rounds:
            self.notify.pause(3)
            return NewRound
        for player in game.players:
            self.stats.set("mean_empty", player.left_empty / game.rounds, player)
        return GameEnd
