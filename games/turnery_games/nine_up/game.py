"""The rules of 9Up: deal, turns, abilities and scoring."""

from typing import Any, ClassVar

from turnery import (
    ActivePlayerState,
    Deck,
    Done,
    Game,
    GameEnd,
    GameState,
    Move,
    Moves,
    Next,
    OneOf,
    Piece,
    Public,
    _,
    action,
    move,
    refuse,
)

from .cards import CELLS, DECK, decks_for
from .material import MATERIAL
from .player import GridPlayer

ROUNDS, ABILITIES = 100, 101
MAY_BE_SKIPPED, OFF = 2, 3
TURNS_EACH = 30  # exchanges could go on for ever


class NineUp(Game[GridPlayer]):
    material = MATERIAL
    version = 2

    pile: Deck[str]
    drawn: Public[Piece[str] | None] = None
    top_discard: Public[Piece[str]]
    buried: Deck[str]
    """The discards under the top one."""
    starter: Public[GridPlayer]
    round: Public[int] = 0
    turn: Public[int] = 0
    ended_by: Public[GridPlayer | None] = None
    scored: Public[bool] = False

    def setup_new_game(self) -> Next:
        self.stats.init("table", "turns", "reshuffles", "limit_hit")
        self.stats.init("player", "flips", "exchanges", "draws", "abilities", "nine_ups")
        self.stats.set("decks", decks_for(len(self.players)) - 1)
        self.starter = self.random.choice(self.players)
        return Deal

    def get_game_progression(self) -> int:
        most_up = max(len(player.face_up()) for player in self.players)
        return 100 * (9 * (self.round - 1) + most_up) // (9 * self.options[ROUNDS])

    @classmethod
    def migrate(cls, saved: dict[str, Any], from_version: int) -> None:
        """Version 1 kept the cell of the ability in use as the game's field `flipped`."""
        cell = saved["game"].pop("flipped", 0)
        if saved["state"] in ("Swap", "Scrap", "OfferPlant", "Plant", "Trade"):
            card = saved["players"][saved["active_player"] - 1]["grid"][str(cell)][0]
            saved |= {"fields": {"cell": cell, "card": card}, "stack": [{"state": "EndTurn"}]}

    def rivals(self, player: GridPlayer) -> list[GridPlayer]:
        return self.players_from(player)[1:]

    def draw(self, face_up: bool) -> Piece[str]:
        if not self.pile:
            self.pile.reshuffle(self.buried, self.random)
            self.stats.inc("reshuffles")
            self.notify.all("reshuffle", _("The discards are shuffled into a new draw pile"))
        return Piece(self.pile.draw(), face_up)

    def show_top_card(self) -> None:
        self.drawn = self.draw(face_up=True)
        message = _("{player} draws {card}")
        self.notify.all("draw", message, player=self.active_player, card=self.drawn.face)

    def discard(self, card: Piece[str]) -> None:
        card.face_up = True
        self.buried.put(self.top_discard.face)
        self.top_discard = card

    def place_drawn(self, player: GridPlayer, cell: int) -> dict[str, str]:
        """Put the drawn card in a cell. Returns both cards, for the log."""
        assert self.drawn
        self.discard(player.put(cell, self.drawn))
        self.drawn = None
        return {"card": player.grid[cell].face, "discarded": self.top_discard.face}

    def swap(self, me: GridPlayer, cell: int, rival: GridPlayer, their_cell: int) -> None:
        """Each card keeps its facing, and only `me` peeks."""
        taken = rival.put(their_cell, me.grid[cell])
        me.put(cell, taken)
        taken.show_to(me)


class Deal(GameState[NineUp]):
    def on_entering_state(self) -> Next:
        game = self.game
        game.round += 1
        game.turn, game.scored, game.ended_by = 1, False, None
        game.pile, game.buried = Deck(DECK * decks_for(len(game.players))), Deck()
        game.pile.shuffle(self.random)
        for player in game.players_from(game.starter):
            player.grid = {cell: game.draw(face_up=False) for cell in CELLS}
        game.top_discard = game.draw(face_up=True)
        game.active_player = game.starter
        message = _("Round {number} is dealt, and {player} starts")
        self.notify.all("deal", message, number=game.round, player=game.starter)
        return ChooseTurn


class ChooseTurn(ActivePlayerState[NineUp]):
    description = _("{actplayer} must flip, exchange or draw a card")
    description_my_turn = _("{you} must pick a card to flip or exchange, or take from a pile")

    def possible_moves(self, me: GridPlayer) -> Moves:
        own = OneOf(me.face_down())
        yield move(self.act_flip, cell=own)
        for rival in self.game.rivals(me):
            yield move(
                self.act_exchange, cell=own, player=rival, their_cell=OneOf(rival.face_down())
            )
        yield move(self.act_draw)
        yield move(self.act_take_discard, cell=own)
        yield refuse(self.act_flip, _("Choose one of your face-down cards"))
        yield refuse(self.act_take_discard, _("Choose one of your face-down cards"))
        yield refuse(self.act_exchange, _("Exchange a face-down card of yours for one of a rival"))

    def begin(self, me: GridPlayer, statistic: str) -> None:
        self.stats.inc("turns")
        self.stats.inc(statistic, me)
        for player in self.game.players:
            player.changed = []

    @action(_("Flip this card"))
    def act_flip(self, me: GridPlayer, cell: int) -> Next:
        self.begin(me, "flips")
        card = me.grid[cell]
        card.face_up = True
        me.changed = [cell]
        message = _("{player} flips {cell}: {card}")
        self.notify.all("flip", message, player=me, cell=cell, card=card.face)
        if card.face not in STATES or self.game.options[ABILITIES] == OFF or not me.face_down():
            return EndTurn
        return [STATES[card.face](cell=cell, card=card.face), EndTurn]

    @action(_("Exchange"))
    def act_exchange(self, me: GridPlayer, cell: int, player: GridPlayer, their_cell: int) -> Next:
        self.begin(me, "exchanges")
        self.game.swap(me, cell, player, their_cell)
        message = _("{player} exchanges {cell} with {rival}'s {their_cell}, and peeks")
        self.notify.all(
            "exchange", message, player=me, cell=cell, rival=player, their_cell=their_cell
        )
        return EndTurn

    @action(_("Draw a card"))
    def act_draw(self, me: GridPlayer) -> Next:
        self.begin(me, "draws")
        self.game.show_top_card()
        return PlaceCard

    @action(_("Take the discard"))
    def act_take_discard(self, me: GridPlayer, cell: int) -> Next:
        self.begin(me, "draws")
        card = self.game.top_discard
        self.game.top_discard = old = me.put(cell, card)
        old.face_up = True
        message = _("{player} takes the discard {card} into {cell}, and discards {discarded}")
        self.notify.all("take", message, player=me, cell=cell, card=card.face, discarded=old.face)
        return EndTurn

    def zombie(self, me: GridPlayer) -> Move:
        return move(self.act_flip, cell=me.face_down()[0])


class PlaceCard(ActivePlayerState[NineUp]):
    description = _("{actplayer} must place the drawn card")
    description_my_turn = _("{you} must put the drawn card in place of one of your face-down cards")

    def possible_moves(self, me: GridPlayer) -> Moves:
        yield move(self.act_place, cell=OneOf(me.face_down()))
        yield refuse(self.act_place, _("Choose one of your face-down cards"))

    def act_place(self, me: GridPlayer, cell: int) -> Next:
        cards = self.game.place_drawn(me, cell)
        message = _("{player} puts {card} in {cell}, and discards {discarded}")
        self.notify.all("place", message, player=me, cell=cell, **cards)
        return EndTurn

    def zombie(self, me: GridPlayer) -> Move:
        return move(self.act_place, cell=me.face_down()[0])


class Ability(ActivePlayerState[NineUp]):
    """An ability of the card just flipped. By default, `use` takes a rival's face-down card."""

    cell: Public[int]
    card: Public[str]
    use: ClassVar[Any]

    def targets(self, me: GridPlayer) -> Moves:
        for rival in self.game.rivals(me):
            yield move(self.use, player=rival, their_cell=OneOf(rival.face_down()))
        yield refuse(self.use, _("Choose a rival's face-down card"))

    def zombie(self, me: GridPlayer) -> Move:
        rival = self.game.player_after(me)
        return move(self.use, player=rival, their_cell=rival.face_down()[0])

    def possible_moves(self, me: GridPlayer) -> Moves:
        yield from self.targets(me)
        if self.game.drawn:
            yield refuse(self.act_skip, _("A card that was drawn must be placed"))
        elif self.game.options[ABILITIES] == MAY_BE_SKIPPED:
            yield move(self.act_skip)
        else:
            yield refuse(self.act_skip, _("At this table, abilities must be used"))

    @action(_("Skip the ability"))
    def act_skip(self, me: GridPlayer) -> Next:
        self.notify.all("skip", _("{player} skips the ability"), player=me)
        return Done

    def used(self, me: GridPlayer, message: str, **details: object) -> Next:
        self.stats.inc("abilities", me)
        self.notify.all("ability", message, player=me, **details)
        return Done


class Swap(Ability):
    description = _("{card} {actplayer} must swap a face-up card with any card of a rival")
    description_my_turn = _(
        "{card} {you} must swap another of your face-up cards with any card of a rival"
    )

    def others_up(self, me: GridPlayer) -> list[int]:
        return [cell for cell in me.face_up() if cell != self.cell]

    def on_entering_state(self) -> Next:
        if self.others_up(me := self.game.active_player):
            return None
        self.notify.all("no_target", _("{player} has no other face-up card to swap"), player=me)
        return Done

    def targets(self, me: GridPlayer) -> Moves:
        own, rivals = OneOf(self.others_up(me)), OneOf(self.game.rivals(me))
        yield move(self.act_swap, cell=own, player=rivals, their_cell=OneOf(CELLS))
        yield refuse(self.act_swap, _("Choose another of your face-up cards, then a rival's card"))

    def act_swap(self, me: GridPlayer, cell: int, player: GridPlayer, their_cell: int) -> Next:
        card = me.grid[cell].face
        self.game.swap(me, cell, player, their_cell)
        message = _("{player} swaps {card} in {cell} with {rival}'s {their_cell}, and peeks")
        if me.grid[cell].face_up:
            message = _(
                "{player} swaps {card} in {cell} with {rival}'s {taken} in {their_cell}",
                taken=me.grid[cell].face,
            )
        return self.used(me, message, card=card, cell=cell, rival=player, their_cell=their_cell)

    def zombie(self, me: GridPlayer) -> Move:
        rival = self.game.player_after(me)
        return move(self.act_swap, cell=self.others_up(me)[0], player=rival, their_cell=1)


class Scrap(Ability):
    description = _("{card} {actplayer} must discard a face-up card from any grid")
    description_my_turn = _("{card} {you} must discard a face-up card from any grid")

    def targets(self, me: GridPlayer) -> Moves:
        for player in self.game.players:
            yield move(self.act_scrap, player=player, their_cell=OneOf(player.face_up()))
        yield refuse(self.act_scrap, _("Choose a face-up card"))

    def act_scrap(self, me: GridPlayer, player: GridPlayer, their_cell: int) -> Next:
        card = player.grid[their_cell]
        self.game.discard(card)
        player.put(their_cell, self.game.draw(face_up=False))
        message = _("{player} scraps {card} from {rival}'s {their_cell}")
        if player is me:
            message = _("{player} scraps their own {card} from {their_cell}")
        return self.used(me, message, card=card.face, rival=player, their_cell=their_cell)

    def zombie(self, me: GridPlayer) -> Move:
        return move(self.act_scrap, player=me, their_cell=self.cell)


class OfferPlant(Ability):
    """The card is shown only once its player is bound to place it."""

    description = _("{card} {actplayer} may draw a card to put in a rival's grid")
    description_my_turn = _("{card} {you} may draw a card to replace a rival's face-down card")

    def on_entering_state(self) -> Next:
        may_skip = self.game.options[ABILITIES] == MAY_BE_SKIPPED
        return None if may_skip else self.act_use(self.game.active_player)

    def targets(self, me: GridPlayer) -> Moves:
        yield move(self.act_use)

    @action(_("Draw the card"))
    def act_use(self, me: GridPlayer) -> Next:
        self.game.show_top_card()
        return Plant(cell=self.cell, card=self.card)

    def zombie(self, me: GridPlayer) -> Move:
        return move(self.act_use)


class Plant(Ability):
    description = _("{card} {actplayer} must put the drawn card in a rival's grid")
    description_my_turn = _(
        "{card} {you} must put the drawn card in place of a rival's face-down card"
    )

    def act_plant(self, me: GridPlayer, player: GridPlayer, their_cell: int) -> Next:
        cards = self.game.place_drawn(player, their_cell)
        message = _("{player} plants {card} in {rival}'s {their_cell}, and discards {discarded}")
        return self.used(me, message, rival=player, their_cell=their_cell, **cards)

    use = act_plant


class Trade(Ability):
    description = _("{card} {actplayer} must trade this card for a rival's face-down card")
    description_my_turn = _("{card} {you} must trade this card for a rival's face-down card")

    def act_trade(self, me: GridPlayer, player: GridPlayer, their_cell: int) -> Next:
        self.game.swap(me, self.cell, player, their_cell)
        message = _("{player} trades {card} for {rival}'s {their_cell}, and peeks")
        return self.used(me, message, card=self.card, rival=player, their_cell=their_cell)

    use = act_trade


STATES: dict[str, type[Ability]] = {"A1": Swap, "A3": Scrap, "A9": OfferPlant, "A10": Trade}


class EndTurn(GameState[NineUp]):
    def on_entering_state(self) -> Next:
        game = self.game
        game.ended_by = next((player for player in game.players if not player.face_down()), None)
        if game.ended_by:
            self.stats.inc("nine_ups", game.ended_by)
            self.notify.all("nine_up", _("{player} has nine up!"), player=game.ended_by)
            return ScoreRound
        if game.turn == TURNS_EACH * len(game.players):
            self.stats.set("limit_hit", True)
            self.notify.all("limit", _("The round ends after {turns} turns", turns=game.turn))
            return ScoreRound
        game.turn += 1
        game.active_next_player()
        return ChooseTurn


class ScoreRound(GameState[NineUp]):
    def on_entering_state(self) -> Next:
        game = self.game
        self.notify.pause(1.2)
        game.scored = True
        for player in game.players:
            player.score_grid()
            self.stats.set("best_round", max(player.results), player)
            message = _("{player} scores {result}, for a total of {total}")
            self.notify.all(
                "score", message, player=player, result=player.points, total=player.score
            )
        if game.round == game.options[ROUNDS]:
            return End
        self.notify.pause(6)
        in_turn = game.players_from(game.player_after(game.starter))
        game.starter = min(in_turn, key=lambda player: player.score)
        return Deal


class End(GameEnd[NineUp]):
    def on_entering_state(self) -> None:
        for player in self.game.players:
            self.stats.set("mean_round", player.score / self.game.round, player)
