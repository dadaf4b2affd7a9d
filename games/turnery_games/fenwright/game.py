"""The position of a game of Fenwright. Its turns are in states.py."""

from collections import Counter
from dataclasses import dataclass

from turnery import Deck, Game, Hex, Next, Player, Private, Public, _

from .fen import Feature
from .material import CATEGORIES, MATERIAL
from .tiles import BOX, CAUSEWAY, MERE, REEDS, START, Laid, parts_of

LENGTH, TEAMS = 100, 101
SHORT, STANDARD, WHOLE_BOX = 1, 2, 3
TWO_TEAMS = 2
HAND = 2


@dataclass(frozen=True)
class Worker:
    seat: int
    number: int
    """Which of its player's workers it is, so that the page can move it."""
    part: int


class Wright(Player):
    hand: Private[Deck[str]]
    at_home: Public[list[int]]
    points: Public[dict[str, int]]


class Fenwright(Game[Wright], restart_turn=True):
    material = MATERIAL

    pile: Deck[str]
    fen: Public[dict[Hex, Laid]]
    workers: Public[dict[Hex, Worker]]
    last: Public[Hex]
    last_by: Public[Wright | None] = None
    last_fit: Public[int] = 0
    turn: Public[int] = 0
    """How many turns are over."""
    rounds: Public[int]

    @property
    def round(self) -> Public[int]:
        return min(self.turn // len(self.players) + 1, self.rounds)

    def setup_new_game(self) -> Next:
        from .states import Lay

        count = len(self.players)
        self.stats.init("table", "tiles", "features")
        self.stats.init("player", "workers", "completed", "best_feature", "rerolls")
        if self.options[TEAMS] == TWO_TEAMS:
            names = [_("Herons"), _("Otters")]
            self.set_teams(self.players[0::2], self.players[1::2], names=names)
        standard = {2: 18, 3: 14, 4: 12, 5: 10}[count]
        lengths = {SHORT: 7, STANDARD: standard, WHOLE_BOX: len(BOX) // count}
        self.rounds = lengths[self.options[LENGTH]]
        self.last = Hex(0, 0)
        self.fen = {self.last: Laid(START, 0)}
        self.pile = Deck(BOX)
        self.pile.shuffle(self.random)
        self.pile.deal(HAND, *(player.hand for player in self.players))
        for player in self.players:
            player.at_home = list(range(5 if count < 4 else 4))
            player.points = dict.fromkeys(CATEGORIES, 0)
        return Lay

    def get_game_progression(self) -> int:
        return 100 * self.turn // (self.rounds * len(self.players))

    def worked_cells(self, feature: Feature) -> list[Hex]:
        """Where the workers on a feature stand, the earliest first."""
        return [cell for cell, worker in self.workers.items() if feature.covers(cell, worker.part)]

    def owner(self, cell: Hex) -> Wright:
        return self.players[self.workers[cell].seat - 1]

    def kind_worked(self, cell: Hex) -> str:
        return parts_of(self.fen[cell].tile)[self.workers[cell].part].kind

    def side(self, player: Wright) -> int:
        """The same number for partners."""
        return self.team_of(player)[0].seat

    def leaders(self, feature: Feature) -> list[Hex]:
        """For each side with most workers on a feature, where its earliest stands."""
        sides = {cell: self.side(self.owner(cell)) for cell in self.worked_cells(feature)}
        counts = Counter(sides.values())
        most = max(counts.values(), default=0)
        earliest = {side: cell for cell, side in reversed(sides.items())}
        return [earliest[side] for side, count in counts.items() if count == most]

    def send_home(self, cell: Hex) -> None:
        player = self.owner(cell)
        player.at_home = sorted([*player.at_home, self.workers.pop(cell).number])

    def award(self, player: Wright, category: str, points: int) -> None:
        player.score += points
        player.points[category] += points
        if category in (MERE, REEDS, CAUSEWAY):
            player.score_aux = max(player.score_aux, points)
            self.stats.set("best_feature", player.score_aux, player)
