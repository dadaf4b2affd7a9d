"""What the cards' texts do. Each is a state, which returns `Done` to whatever set it off."""

from collections.abc import Iterable

from turnery import (
    ActivePlayerState,
    Deck,
    Done,
    GameState,
    Move,
    Moves,
    MultipleActiveState,
    Next,
    OneOf,
    Pick,
    PlayerState,
    Public,
    ReactionState,
    _,
    action,
    move,
    refuse,
    reveal,
)

from .cards import CARDS, WARES, Gains
from .game import Fair, Tinker

PLAYS, PLAYS_FOR = _("{player} plays {card}"), _("{player} plays {card} for {gains}")
REPLAYS = _("{source} {player} plays {card}")
REPLAYS_FOR = _("{source} {player} plays {card} for {gains}")
DISCARDS = _("{source} {player} discards {card}")


def kinds(cards: Iterable[str]) -> list[str]:
    return sorted(set(cards))


class Play(GameState[Fair]):
    """Carries out a card that has left the hand: first its symbols, then its text."""

    card: Public[str]
    source: Public[str] = ""

    def on_entering_state(self) -> Next:
        game, player, card = self.game, self.game.active_player, CARDS[self.card]
        gains = card.gains.in_words()
        if self.source and gains:
            game.tell(self.source, REPLAYS_FOR, player, card=self.card, gains=gains)
        elif self.source:
            game.tell(self.source, REPLAYS, player, card=self.card)
        else:
            message = PLAYS_FOR if gains else PLAYS
            self.notify.all("play", message, player=player, card=self.card, gains=gains)
        game.collect(player, card.gains)
        if card.trigger or self.card not in EFFECTS:
            return Done
        effect = EFFECTS[self.card](source=self.card)
        if card.is_prank:
            self.stats.inc("pranks", player)
            return [Guard(source=self.card), effect]
        return effect


class Triggers(ActivePlayerState[Fair]):
    """Gadgets that act at the same event. Their owner chooses which is next, if they differ."""

    gadgets: Public[list[str]]
    description = _("{actplayer} must choose which gadget acts next")
    description_my_turn = _("{you} must choose which gadget acts next")

    def on_entering_state(self) -> Next:
        if len(set(self.gadgets)) > 1:
            return None
        return reveal([EFFECTS[card](source=card) for card in self.gadgets])

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_trigger, card=OneOf(kinds(self.gadgets)))

    def act_trigger(self, player: Tinker, card: str) -> Next:
        self.gadgets.remove(card)
        return [EFFECTS[card](source=card), self]


class Effect(GameState[Fair]):
    """A text that asks nothing, and gives the player something."""

    source: Public[str]

    def gains(self, player: Tinker) -> Gains:
        raise NotImplementedError

    def on_entering_state(self) -> Next:
        player = self.game.active_player
        if any(gains := self.gains(player)):
            self.game.give(player, gains, self.source)
        return Done


class Question(ActivePlayerState[Fair]):
    """A text that asks its player something."""

    source: Public[str]
    description = _("{source} {actplayer} must choose")

    @action(_("No, thanks"))
    def act_decline(self, player: Tinker) -> Next:
        return Done


class HandQuestion(Question):
    """Offers to do something with one card of the hand, in `act_choose`."""

    def on_entering_state(self) -> Next:
        return None if self.game.active_player.hand else Done

    def choices(self, player: Tinker) -> list[str]:
        return player.hand

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_choose, card=OneOf(kinds(self.choices(player))))
        yield move(self.act_decline)

    def act_choose(self, player: Tinker, card: str) -> Next:
        raise NotImplementedError

    def zombie(self, player: Tinker) -> Move:
        return move(self.act_decline)


# Clockwork


class OilCan(HandQuestion):
    description_my_turn = _("{source} {you} may scrap a card in your hand")

    def act_choose(self, player: Tinker, card: str) -> Next:
        self.game.scrap(player, card, self.source)
        return Done


class Weathervane(Question):
    description_my_turn = _("{source} {you} may discard your top card")

    def on_entering_state(self) -> Next:
        player = self.game.active_player
        player.seen = Deck(self.game.top_cards(player, 1))
        self.game.undo_savepoint()  # the turn can still be restarted from here
        return None if player.seen else Done

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_discard_top)
        yield move(self.act_leave_top)

    @action(_("Discard it for 1 cog"))
    def act_discard_top(self, player: Tinker) -> Next:
        self.game.tell(self.source, DISCARDS, player, card=player.seen[0])
        player.seen.move_all(player.discards)
        self.game.give(player, Gains(cogs=1), self.source)
        return Done

    @action(_("Leave it"))
    def act_leave_top(self, player: Tinker) -> Next:
        self.game.tell(self.source, _("{source} {player} leaves the top card"), player)
        player.seen.move_all(player.deck)
        return Done


class Lathe(Effect):
    def gains(self, player: Tinker) -> Gains:
        return Gains(cogs=len({CARDS[card].trade for card in player.in_play} - {""}))


class Cuckoo(Effect):
    def gains(self, player: Tinker) -> Gains:
        self.game.undo_savepoint()  # the turn can still be restarted from here
        return Gains(cards=1)


# Wares


class Kettle(Effect):
    def gains(self, player: Tinker) -> Gains:
        return Gains(coins=2 if self.game.judge == WARES else 0)


class Lantern(Question):
    description_my_turn = _("{source} {you} must order these cards: a third is discarded")

    def on_entering_state(self) -> Next:
        player = self.game.active_player
        player.seen = Deck(self.game.top_cards(player, 3))
        return None if player.seen else Done

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_reorder, cards=Pick(player.seen, len(player.seen), ordered=True))

    @action(_("Keep this order"))
    def act_reorder(self, player: Tinker, cards: list[str]) -> Next:
        player.seen.clear()
        player.deck[:0] = cards[:2]
        self.game.tell(self.source, _("{source} {player} reorders the top cards"), player)
        for card in cards[2:]:
            player.discards.put(card)
            self.game.tell(self.source, DISCARDS, player, card=card)
        return Done


class Barrow(HandQuestion):
    description_my_turn = _("{source} {you} may choose a card in your hand to swap")

    def choices(self, player: Tinker) -> list[str]:
        return [card for card in player.hand if self.game.on_sale(CARDS[card].price + 3)]

    def act_choose(self, player: Tinker, card: str) -> Next:
        self.game.scrap(player, card, self.source)
        return SwapFor(source=self.source, limit=CARDS[card].price + 3)


class SwapFor(Question):
    limit: Public[int]
    description_my_turn = _("{source} {you} must take a card that costs up to {limit}")

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_take, card=OneOf(self.game.on_sale(self.limit)))

    def act_take(self, player: Tinker, card: str) -> Next:
        self.game.take_from_market(player, card)
        self.game.tell(self.source, _("{source} {player} takes {card}"), player, card=card)
        return Done


class Scales(HandQuestion):
    description_my_turn = _("{source} {you} may discard a card for 3 coins")

    def act_choose(self, player: Tinker, card: str) -> Next:
        player.hand.move(card, player.discards)
        self.game.tell(self.source, DISCARDS, player, card=card)
        self.game.give(player, Gains(coins=3), self.source)
        return Done


class Gavel(GameState[Fair]):
    source: Public[str]

    def on_entering_state(self) -> Next:
        return ask_next([rival for rival in self.game.rivals() if rival.cogs >= 2])


def ask_next(bidders: list[Tinker]) -> Next:
    return Bid(player=bidders[0], later=bidders[1:]) if bidders else Done


class Bid(PlayerState[Fair]):
    later: Public[list[Tinker]]
    source: Public[str] = "gavel"
    description = _("{source} {player} may pay 2 cogs for 3 ribbons")
    description_my_turn = _("{source} {you} may pay 2 cogs for 3 ribbons")

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_pay)
        yield move(self.act_decline)

    @action(_("Pay 2 cogs"), undo=False)
    def act_pay(self, player: Tinker) -> Next:
        player.cogs -= 2
        self.game.tell(self.source, _("{source} {player} pays 2 cogs for 3 ribbons"), player)
        self.game.collect(player, Gains(ribbons=3))
        self.game.give(self.game.active_player, Gains(cogs=2), self.source)
        return Done

    @action(_("No, thanks"), undo=False)
    def act_decline(self, player: Tinker) -> Next:
        self.game.tell(self.source, _("{source} {player} declines"), player)
        return ask_next(self.later)

    def zombie(self, player: Tinker) -> Move:
        return move(self.act_decline)


# Sideshow


class Juggler(Question):
    description_my_turn = _("{source} {you} must choose")

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_catch, cog=OneOf([False, True]))

    @action(_("Take {cog}"), value_labels={"cog": {False: _("1 coin"), True: _("1 cog")}})
    def act_catch(self, player: Tinker, cog: bool) -> Next:
        self.game.give(player, Gains(cogs=1) if cog else Gains(coins=1), self.source)
        return Done


class Mirrors(HandQuestion):
    description_my_turn = _("{source} {you} may play a card twice")

    def choices(self, player: Tinker) -> list[str]:
        return [card for card in player.hand if not CARDS[card].trigger]

    def possible_moves(self, player: Tinker) -> Moves:
        yield from super().possible_moves(player)
        yield refuse(self.act_choose, _("A gadget cannot be played twice"), card=OneOf(player.hand))

    def act_choose(self, player: Tinker, card: str) -> Next:
        player.put_in_play(card)
        return [Play(card=card, source=self.source)] * 2


class Organ(Effect):
    def gains(self, player: Tinker) -> Gains:
        return Gains(cogs=1, ribbons=1)


class Guard(ReactionState[Fair]):
    """Comes before each prank. All its targets are asked, whatever they hold."""

    source: Public[str]
    title = _("Foiling pranks")
    description = _("{source} rivals may foil the prank")
    description_my_turn = _("{source} {you} may foil the prank")
    seconds = 5

    def active_players(self) -> list[Tinker]:
        return self.game.prank_targets()

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_foil, card=OneOf(kinds(c for c in player.hand if CARDS[c].guard)))
        yield refuse(self.act_foil, _("That card does not foil pranks"))

    @action(undo=False)
    def act_foil(self, player: Tinker, card: str) -> None:
        player.hand.move(card, player.discards)
        player.is_safe = True
        self.stats.inc("foiled", player)
        message = _("{source} {player} foils the prank with {card}")
        self.game.tell(self.source, message, player, card=card)
        self.game.give(player, Gains(cogs=CARDS[card].guard), card)


class Monkey(MultipleActiveState[Fair]):
    source: Public[str]
    description = _("{source} rivals must discard a card or lose a cog")
    description_my_turn = _("{source} {you} must discard a card or lose a cog")

    def active_players(self) -> list[Tinker]:
        return self.game.prank_targets()

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_choose, card=OneOf(kinds(player.hand)))
        if player.cogs:
            yield move(self.act_lose_cog)

    def act_choose(self, player: Tinker, card: str) -> None:
        player.hand.move(card, player.discards)
        self.game.tell(self.source, DISCARDS, player, card=card)

    @action(_("Lose 1 cog"))
    def act_lose_cog(self, player: Tinker) -> None:
        player.cogs -= 1
        self.game.tell(self.source, _("{source} {player} loses 1 cog"), player)


class Rainmaker(GameState[Fair]):
    source: Public[str]

    def on_entering_state(self) -> Next:
        for rival in self.game.prank_targets():
            rival.deck.put("mud")
            rival.add_to_owned("mud", 1)
            message = _("{source} {player} puts {card} on their deck")
            self.game.tell(self.source, message, rival, card="mud")
        return Done


EFFECTS: dict[str, type[Effect | Question | Gavel | Monkey | Rainmaker]] = {
    "oil_can": OilCan,
    "weathervane": Weathervane,
    "lathe": Lathe,
    "cuckoo": Cuckoo,
    "kettle": Kettle,
    "lantern": Lantern,
    "barrow": Barrow,
    "scales": Scales,
    "gavel": Gavel,
    "juggler": Juggler,
    "monkey": Monkey,
    "mirrors": Mirrors,
    "rainmaker": Rainmaker,
    "organ": Organ,
}
