"""A turn of Fenwright: lay a tile, place a worker, score what is complete, and draw."""

from turnery import (
    ActivePlayerState,
    Done,
    GameEnd,
    GameState,
    Hex,
    Move,
    Moves,
    Next,
    OneOf,
    Pick,
    PlayerState,
    Public,
    _,
    action,
    move,
    ngettext,
    refuse,
)

from .fen import (
    FEE,
    PER_HERON,
    PER_PUMPED,
    Feature,
    feature_at,
    features_on,
    placements,
    pumped,
    snugness,
)
from .fishing import FACES, MOST_DICE, catch
from .game import Fenwright, Worker, Wright
from .tiles import CAUSEWAY, MERE, PUMP, REEDS, Laid, parts_of

PLACED = {
    MERE: _("{player} puts a worker on a mere"),
    REEDS: _("{player} puts a worker on a reed bed"),
    CAUSEWAY: _("{player} puts a worker on a causeway"),
    PUMP: _("{player} puts a worker in a windpump"),
}


class Lay(ActivePlayerState[Fenwright]):
    description = _("{actplayer} must lay a tile")
    description_my_turn = _("{you} must pick a tile, then a place")

    def possible_moves(self, player: Wright) -> Moves:
        ways = list(placements(self.game.fen, player.hand))
        for tile, cell, turns in ways:
            yield move(self.act_lay, tile=tile, cell=cell, turns=OneOf(turns))
        yield refuse(self.act_lay, _("Every edge must match the tile that it touches"))
        if not ways:
            yield move(self.act_exchange)

    def act_lay(self, player: Wright, tile: str, cell: Hex, turns: int) -> Next:
        game = self.game
        player.hand.remove(tile)
        game.fen[cell], game.last, game.last_by = Laid(tile, turns), cell, player
        self.stats.inc("tiles")
        game.last_fit = points = snugness(game.fen, cell)
        game.award(player, "fits", points)
        message = _("{player} lays {tile} for {points}") if points else _("{player} lays {tile}")
        self.notify.all("laid", message, player=player, tile=tile, points=points)
        return Work

    @action(_("Nothing fits: exchange my tiles"), ends_turn=True)
    def act_exchange(self, player: Wright) -> Next:
        count = len(player.hand)
        self.game.pile.extend(player.hand.draw_many(count))
        self.game.pile.deal(count - 1, player.hand)  # the turn's end draws the last one
        self.notify.all("exchanged", _("{player} cannot lay a tile, and exchanges"), player=player)
        return EndTurn


class Work(ActivePlayerState[Fenwright]):
    description = _("{actplayer} may place a worker")
    description_my_turn = _("{you} may place a worker")

    def on_entering_state(self) -> Next:
        return None if self.game.active_player.at_home else Recall

    def possible_moves(self, player: Wright) -> Moves:
        game = self.game
        for number in range(len(parts_of(game.fen[game.last].tile))):
            if not game.worked_cells(feature_at(game.fen, game.last, number)):
                yield move(self.act_work, part=number)
        yield move(self.act_pass)
        yield refuse(self.act_work, _("Somebody already works there"))

    @action(ends_turn=True)
    def act_work(self, player: Wright, part: int) -> Next:
        game = self.game
        game.workers[game.last] = Worker(player.seat, player.at_home.pop(), part)
        self.stats.inc("workers", player)
        self.notify.all("worked", PLACED[game.kind_worked(game.last)], player=player)
        return self.act_pass(player)

    @action(_("End my turn"), ends_turn=True)
    def act_pass(self, player: Wright) -> Next:
        return [ScoreTile, EndTurn]

    def zombie(self, player: Wright) -> Move:
        return move(self.act_pass)


class Recall(ActivePlayerState[Fenwright]):
    description = _("{actplayer} may call a worker home")
    description_my_turn = _("{you} may call a worker home")

    def possible_moves(self, player: Wright) -> Moves:
        game = self.game
        for cell, worker in game.workers.items():
            if worker.seat == player.seat and game.kind_worked(cell) != PUMP:
                yield move(self.act_recall, cell=cell)
        yield move(self.act_pass)
        yield refuse(self.act_recall, _("A worker never leaves a windpump"))

    @action(_("Call home"), confirm=True, ends_turn=True)
    def act_recall(self, player: Wright, cell: Hex) -> Next:
        self.game.send_home(cell)
        self.notify.all("recalled", _("{player} calls a worker home"), player=player)
        return self.act_pass(player)

    @action(_("End my turn"), ends_turn=True)
    def act_pass(self, player: Wright) -> Next:
        return [ScoreTile, EndTurn]

    def zombie(self, player: Wright) -> Move:
        return move(self.act_pass)


class ScoreTile(GameState[Fenwright]):
    def on_entering_state(self) -> Next:
        game = self.game
        complete = [each for each in features_on(game.fen, [game.last]) if not each.gaps]
        self.stats.inc("features", by=len(complete))
        self.stats.inc("completed", game.active_player, by=len(complete))
        parts = [each.parts[game.last][0] for each in complete if game.worked_cells(each)]
        return [[Score(part=part), GoHome(part=part)] for part in parts]


class Score(GameState[Fenwright]):
    """Scores the complete feature on one part of the last tile."""

    part: Public[int]

    def on_entering_state(self) -> Next:
        game = self.game
        feature = feature_at(game.fen, game.last, self.part)
        leaders, lit = game.leaders(feature), feature.parts
        note, counts = self.explain(feature)
        self.notify.pause(1.4, lit=lit, note=note, counts=counts)
        if feature.kind == MERE:
            dice = min(feature.size, MOST_DICE)
            return [Fish(player=game.owner(at), at=at, lit=lit, rolls=[0] * dice) for at in leaders]
        points = feature.points()
        message = _("{player} scores {points} for a reed bed")
        if feature.kind == CAUSEWAY:
            message = _("{player} scores {points} for a causeway")
        for player in map(game.owner, leaders):
            game.award(player, feature.kind, points)
            self.notify.all("scored", message, player=player, points=points)
        won = [(game.owner(at), points, at) for at in leaders]
        self.notify.pause(1.1, lit=lit, note=note, counts=counts, won=won)
        return Done

    def explain(self, feature: Feature) -> tuple[str, dict[Hex, int]]:
        """A line of text, and a running count to show on the map."""
        if feature.kind == MERE:
            cells = list(feature.parts)[:MOST_DICE]
            note = ngettext("Mere: {n} die", "Mere: {n} dice", len(cells))
            return note, {cell: count for count, cell in enumerate(cells, 1)}
        if feature.kind == CAUSEWAY:
            line = Hex.line_to(*feature.ends())
            note = ngettext(
                "Causeway: {n} step at 3 points", "Causeway: {n} steps at 3 points", len(line) - 1
            )
            return note, {cell: count for count, cell in enumerate(line)}
        counts, total = {}, 0
        for cell, numbers in feature.parts.items():
            parts = parts_of(self.game.fen[cell].tile)
            total = counts[cell] = total + 1 + PER_HERON * sum(parts[n].heron for n in numbers)
        herons = ngettext("{n} heron", "{n} herons", feature.herons)
        return _("Reed bed: {size} tiles, {herons}", size=feature.size, herons=herons), counts


class Fish(PlayerState[Fenwright]):
    description = _("{actplayer} is fishing")
    description_my_turn = _("{you} may pick dice to roll again")

    at: Public[Hex]
    lit: Public[dict[Hex, list[int]]]
    rolls: Public[list[int]]
    dice: Public[list[str]] = []

    def on_entering_state(self) -> None:
        self.dice = [self.random.choice(FACES) for _die in self.rolls]
        self.notify.all("rolled", _("{player} rolls {dice}"), player=self.player, dice=self.dice)

    def get_args(self) -> dict[str, int]:
        return {"catch": catch(self.dice)}

    def possible_moves(self, player: Wright) -> Moves:
        yield move(self.act_keep)
        yield move(self.act_reroll, which=Pick(range(len(self.dice)), 1, len(self.dice)))

    @action(_("Roll again"))
    def act_reroll(self, player: Wright, which: list[int]) -> Next:
        for index in sorted(which):
            self.dice[index] = self.random.choice(FACES)
            self.rolls[index] += 1
        self.stats.inc("rerolls", player, by=len(which))
        self.notify.all("rolled", _("{player} rolls again: {dice}"), player=player, dice=self.dice)
        self.show(1.3)
        return self.act_keep(player)

    @action(_("Keep the catch"), undo=False)
    def act_keep(self, player: Wright) -> Next:
        points = catch(self.dice)
        self.game.award(player, MERE, points)
        message = _("{player} scores {points} for a mere")
        self.notify.all("scored", message, player=player, points=points)
        self.show(1.1, won=[(player, points, self.at)])
        return Done

    def show(self, seconds: float, **more: object) -> None:
        values = {"lit": self.lit, "dice": self.dice, "rolls": self.rolls, **self.get_args()}
        self.notify.pause(seconds, **values, **more)

    def zombie(self, player: Wright) -> Move:
        return move(self.act_keep)


class GoHome(GameState[Fenwright]):
    """Pays the fee for a feature that has been scored, and clears it."""

    part: Public[int]

    def on_entering_state(self) -> Next:
        game, player = self.game, self.game.active_player
        cells = game.worked_cells(feature_at(game.fen, game.last, self.part))
        is_for_rivals = all(game.side(game.owner(cell)) != game.side(player) for cell in cells)
        for cell in cells:
            game.send_home(cell)
        if is_for_rivals:
            game.award(player, "fees", FEE)
            message = _("{player} earns a fee of {points}")
            self.notify.all("fee", message, player=player, points=FEE)
            self.notify.pause(1, note=_("The wright's fee"), won=[(player, FEE, game.last)])
        return Done


class EndTurn(GameState[Fenwright]):
    def on_entering_state(self) -> Next:
        game = self.game
        game.turn += 1
        turns_left = game.rounds * len(game.players) - game.turn
        if turns_left == 0:
            return End
        if turns_left == len(game.players):
            self.notify.all("last_round", _("The last round begins"))
        if game.pile and turns_left >= len(game.players):
            game.active_player.hand.append(game.pile.draw())
        game.active_next_player()
        return Lay


class End(GameEnd[Fenwright]):
    def on_entering_state(self) -> None:
        game = self.game
        pumps = [cell for cell in game.workers if game.kind_worked(cell) == PUMP]
        seen = set(pumps)
        for cell, worker in game.workers.items():
            if cell not in seen:
                feature = feature_at(game.fen, cell, worker.part)
                seen.update(game.worked_cells(feature))
                self.score_unfinished(feature)
        for cell in pumps:
            self.score_pump(cell)

    def score_unfinished(self, feature: Feature) -> None:
        game, points = self.game, feature.size
        won = [(game.owner(at), points, at) for at in game.leaders(feature)]
        for player, _points, _at in won:
            game.award(player, "unfinished", points)
            message = _("{player} scores {points} for unfinished work")
            self.notify.all("scored", message, player=player, points=points)
        note = ngettext("Unfinished: {n} tile", "Unfinished: {n} tiles", points)
        self.notify.pause(1.1, lit=feature.parts, note=note, won=won)

    def score_pump(self, cell: Hex) -> None:
        game, player = self.game, self.game.owner(cell)
        features = pumped(game.fen, cell)
        points = PER_PUMPED * len(features)
        game.award(player, PUMP, points)
        message = _("{player} scores {points} for a windpump")
        self.notify.all("scored", message, player=player, points=points)
        lit: dict[Hex, list[int]] = {cell: []}
        for feature in features:
            for other, parts in feature.parts.items():
                lit.setdefault(other, []).extend(parts)
        note = ngettext(
            "Windpump: {n} feature at 2 points", "Windpump: {n} features at 2 points", len(features)
        )
        self.notify.pause(1.6, lit=lit, note=note, won=[(player, points, cell)])
