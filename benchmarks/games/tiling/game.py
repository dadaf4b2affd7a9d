"""A map that keeps its size: each tile that is laid at its edge replaces an earlier one."""

from dataclasses import dataclass

from turnery import ActivePlayerState, Game, Hex, Moves, Next, OneOf, Player, Public, _, move

TILES = 100
KINDS = ("field", "wood", "lake", "hill")


@dataclass(frozen=True)
class Tile:
    kind: str
    turns: int
    number: int
    """So that no page is drawn twice."""


class Tiling(Game[Player]):
    tiles: Public[dict[Hex, Tile]]
    edge: list[Hex]
    laid: int
    recent: Public[list[Hex]]

    def setup_new_game(self) -> Next:
        middle = Hex(0, 0)
        cells = sorted(middle.within(10), key=middle.distance)[: self.options[TILES]]
        self.tiles = {cell: Tile(KINDS[n % 4], n % 6, n) for n, cell in enumerate(cells)}
        self.edge = sorted({each for cell in cells for each in cell.neighbours()} - set(cells))
        return Lay


class Lay(ActivePlayerState[Tiling]):
    description = _("{actplayer} must lay a tile")
    description_my_turn = _("{you} must lay a tile")

    def possible_moves(self, player: Player) -> Moves:
        for cell in self.game.edge:
            if cell not in self.game.recent:
                yield move(self.act_lay, cell=cell, turns=OneOf([cell.x % 3, 3 + cell.y % 3]))

    def act_lay(self, player: Player, cell: Hex, turns: int) -> Next:
        game = self.game
        if len(game.recent) == 4:
            del game.tiles[game.recent.pop(0)]
        game.tiles[cell] = Tile(KINDS[turns % 4], turns, game.laid)
        game.recent.append(cell)
        game.laid += 1
        self.notify.all("laid", _("{player} lays a tile"), player=player)
        game.active_next_player()
        return Lay
