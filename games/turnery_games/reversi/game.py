"""The rules of Reversi. Seat 1 is Black and seat 2 is White."""

from itertools import compress

from turnery import (
    ActivePlayerState,
    Game,
    GameEnd,
    Move,
    Moves,
    Next,
    OneOf,
    Player,
    Public,
    _,
    action,
    move,
    ngettext,
    refuse,
)

from .board import can_move, captures, corners, legal_squares, square_names

BOARD_SIZE, GOAL = 100, 101
SIZES = {1: 8, 2: 6}
MOST_DISCS = 1


class Reversi(Game[Player]):
    board: Public[list[int]]
    last_square: Public[str | None]

    def setup_new_game(self) -> Next:
        size = SIZES[self.options[BOARD_SIZE]]
        self.board = [0] * size * size
        centre = (size // 2 - 1) * (size + 1)
        self.board[centre : centre + 2] = [2, 1]
        self.board[centre + size : centre + size + 2] = [1, 2]
        self.update_scores()
        self.stats.init("table", "moves")
        self.stats.init("player", "moves", "flipped", "best_move", "corners", "passes")
        return PlayDisc

    def update_scores(self) -> None:
        sign = 1 if self.options[GOAL] == MOST_DISCS else -1
        for player in self.players:
            player.score = sign * self.board.count(player.seat)

    def get_game_progression(self) -> int:
        return 100 - 100 * self.board.count(0) // (len(self.board) - 4)


class PlayDisc(ActivePlayerState[Reversi]):
    description = _("{actplayer} must play a disc")
    description_my_turn = _("{you} must play a disc")

    def possible_moves(self, player: Player) -> Moves:
        board = self.game.board
        names = square_names(len(board))
        for square in legal_squares(board, player.seat):
            yield move(self.act_play, square=names[square])
        yield refuse(self.act_play, _("That square is taken"), square=OneOf(compress(names, board)))
        yield refuse(self.act_play, _("Your disc must trap at least one of the other colour"))

    @action(undo=True)
    def act_play(self, player: Player, square: str) -> Next:
        game, board, stats = self.game, self.game.board, self.stats
        index = square_names(len(board)).index(square)
        turned = captures(board, index, player.seat)
        for disc in (index, *turned):
            board[disc] = player.seat
        game.last_square = square
        game.update_scores()

        stats.inc("moves")
        stats.inc("moves", player)
        stats.inc("flipped", player, len(turned))
        if len(turned) > stats.get("best_move", player):
            stats.set("best_move", len(turned), player)
        if index in corners(len(board)):
            stats.inc("corners", player)
        text = ngettext(
            "{player} plays {square} and turns {n} disc",
            "{player} plays {square} and turns {n} discs",
            len(turned),
        )
        self.notify.all("played", text, player=player, square=square)

        opponent = game.player_after(player)
        if can_move(board, opponent.seat):
            game.active_player = opponent
        elif can_move(board, player.seat):
            stats.inc("passes", opponent)
            self.notify.all("passed", _("{player} cannot move and passes"), player=opponent)
        else:
            return FinalCount
        return PlayDisc

    def zombie(self, player: Player) -> Move:
        return next(iter(self.possible_moves(player)))


class FinalCount(GameEnd[Reversi]):
    def on_entering_state(self) -> None:
        black, white = self.game.players
        winner = black if black.score > white.score else white
        self.stats.set("result", 0 if black.score == white.score else winner.seat)
        self.stats.set("board_full", all(self.game.board))
        for player in self.game.players:
            flipped, moves = self.stats.get("flipped", player), self.stats.get("moves", player)
            self.stats.set("flips_per_move", flipped / max(moves, 1), player)
