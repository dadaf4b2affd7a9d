"""The rules of Hearts."""

from dataclasses import dataclass

from turnery import (
    ActivePlayerState,
    Deck,
    Game,
    GameEnd,
    GameState,
    Move,
    Moves,
    MultipleActiveState,
    Next,
    OneOf,
    Pick,
    Player,
    Private,
    Public,
    _,
    action,
    move,
    ngettext,
    private,
    refuse,
    reveal,
)

from .cards import (
    ALL_POINTS,
    CARDS,
    JACK,
    JACK_BONUS,
    OPENING_CARD,
    PENALTIES,
    QUEEN,
    in_order,
    of_suit,
    penalty,
    suit,
    winning_card,
)
from .material import DIRECTIONS, MATERIAL, SUIT_NAMES

LENGTH, PASSING, FIRST_TRICK_POINTS, QUEEN_BREAKS_HEARTS, JACK_OF_DIAMONDS = range(100, 105)
VARIANT = 2  # the second value of each option but LENGTH
LIMITS = {1: 100, 2: 50, 3: None}
PASS_CYCLE = (1, 3, 2, 0)  # seats clockwise: left, right, across, none
HAND_SIZE = 13


class HeartsPlayer(Player):
    hand: Private[Deck[str]]
    passed: Private[list[str]]
    received: Private[list[str]]
    tricks: Public[int] = 0
    points: Public[int] = 0
    """Penalty points taken in this hand."""
    results: Public[list[int]]
    """What each finished hand added to the total."""


@dataclass
class Trick:
    leader: HeartsPlayer
    cards: list[str]
    winner: HeartsPlayer | None = None


class Hearts(Game[HeartsPlayer]):
    material = MATERIAL

    hand_number: Public[int] = 0
    pass_distance: Public[int] = 0
    hearts_broken: Public[bool] = False
    trick: Public[Trick | None] = None
    past_tricks: Public[list[Trick]]

    @property
    def limit(self) -> Public[int | None]:
        """The total that ends the game, or None if it lasts one hand."""
        return LIMITS[self.options[LENGTH]]

    def setup_new_game(self) -> Next:
        self.stats.init("table", "hands", "moon_shot")
        self.stats.init("player", "tricks", "hearts", "queens", "moons", "clean_hands")
        self.stats.init("player", "stand_in_cards")
        return Deal

    def get_game_progression(self) -> int:
        if self.limit is None:
            return 100 * len(self.past_tricks) // HAND_SIZE
        return 100 * max(-player.score for player in self.players) // self.limit

    def playable(self, player: HeartsPlayer) -> tuple[list[str], str]:
        """The cards that `player` may play, and why not the others. A ban never leaves none."""
        hand, first_trick = player.hand, not self.past_tricks
        if self.trick is None:
            if first_trick:
                return [OPENING_CARD], _("The 2 of clubs must lead the first trick")
            if not self.hearts_broken and (others := [c for c in hand if suit(c) != "H"]):
                return others, _("You cannot lead a heart until hearts are broken")
            return hand, ""
        led = suit(self.trick.cards[0])
        if following := of_suit(hand, led):
            return following, _("You must follow suit: play {suit}", suit=SUIT_NAMES[led])
        guarded = first_trick and self.options[FIRST_TRICK_POINTS] != VARIANT
        if guarded and (harmless := [card for card in hand if card not in PENALTIES]):
            return harmless, _("You cannot play a heart or the queen of spades in the first trick")
        return hand, ""


class Deal(GameState[Hearts]):
    def on_entering_state(self) -> Next:
        game = self.game
        passing = game.options[PASSING] != VARIANT
        game.pass_distance = PASS_CYCLE[game.hand_number % len(PASS_CYCLE)] if passing else 0
        game.hand_number += 1
        game.hearts_broken = False
        game.past_tricks = []
        deck = Deck(CARDS)
        deck.shuffle(self.random)
        deck.deal(HAND_SIZE, *(player.hand for player in game.players))
        for player in game.players:
            player.hand = Deck(in_order(player.hand))
            player.passed, player.received = [], []
            player.tricks = player.points = 0
        self.notify.all("deal", _("Hand {number} is dealt"), number=game.hand_number)
        return PassCards if game.pass_distance else FindLeader


class PassCards(MultipleActiveState[Hearts]):
    description = _("Waiting for cards to be passed {direction}")
    description_my_turn = _("{you} must pass 3 cards {direction}")

    def get_args(self) -> dict[str, str]:
        return {"direction": DIRECTIONS[self.game.pass_distance]}

    def possible_moves(self, player: HeartsPlayer) -> Moves:
        yield move(self.act_pass_cards, cards=Pick(player.hand, 3))
        yield refuse(self.act_pass_cards, _("Choose exactly 3 different cards from your hand"))

    @action(_("Pass these cards"))
    def act_pass_cards(self, player: HeartsPlayer, cards: list[str]) -> None:
        player.passed = in_order(cards)
        self.notify.all("chosen", _("{player} has chosen 3 cards"), player=player)

    def zombie(self, player: HeartsPlayer) -> Move:
        return move(self.act_pass_cards, cards=in_order(player.hand)[-3:])

    def on_all_done(self) -> Next:
        for giver in self.game.players:
            receiver = self.game.player_after(giver, self.game.pass_distance)
            receiver.received = list(giver.passed)
            self.notify.all(
                "pass",
                _("{player} passes {cards} to {receiver}"),
                player=giver,
                receiver=receiver,
                cards=private(giver.passed, giver, receiver, otherwise=_("3 cards")),
            )
        for player in self.game.players:
            kept = [card for card in player.hand if card not in player.passed]
            player.hand = Deck(in_order(kept + player.received))
        return FindLeader


class FindLeader(GameState[Hearts]):
    def on_entering_state(self) -> Next:
        leader = next(player for player in self.game.players if OPENING_CARD in player.hand)
        self.game.active_player = reveal(leader)
        return PlayCard


class PlayCard(ActivePlayerState[Hearts]):
    description = _("{actplayer} must play a card")
    description_my_turn = _("{you} must play a card")

    def possible_moves(self, player: HeartsPlayer) -> Moves:
        cards, reason = self.game.playable(player)
        for card in cards:
            yield move(self.act_play, card=card)
        if reason:
            yield refuse(self.act_play, reason, card=OneOf(player.hand))
        yield refuse(self.act_play, _("You do not hold that card"))

    def act_play(self, player: HeartsPlayer, card: str) -> Next:
        game = self.game
        player.hand.remove(card)
        game.trick = trick = game.trick or Trick(player, [])
        trick.cards.append(card)
        self.notify.all("play", _("{player} plays {card}"), player=player, card=card)
        if player.zombie:
            self.stats.inc("stand_in_cards", player)
        queen_breaks = card == QUEEN and game.options[QUEEN_BREAKS_HEARTS] == VARIANT
        if not game.hearts_broken and (suit(card) == "H" or queen_breaks):
            game.hearts_broken = True
            self.notify.all("broken", _("Hearts are broken"))
        if len(trick.cards) == len(game.players):
            return self.take(trick)
        game.active_next_player()
        return PlayCard

    def zombie(self, player: HeartsPlayer) -> Move:
        cards, _reason = self.game.playable(player)
        return move(self.act_play, card=in_order(cards)[0])

    def take(self, trick: Trick) -> Next:
        game, points = self.game, penalty(trick.cards)
        winner = game.player_after(trick.leader, trick.cards.index(winning_card(trick.cards)))
        trick.winner = game.active_player = winner
        message = _("{player} takes the trick")
        if points:
            message = ngettext(
                "{player} takes the trick and {n} point",
                "{player} takes the trick and {n} points",
                points,
            )
        self.notify.all("trick", message, player=winner)
        self.notify.pause(1.6)

        winner.tricks += 1
        winner.points += points
        self.stats.inc("tricks", winner)
        self.stats.inc("hearts", winner, by=len(of_suit(trick.cards, "H")))
        self.stats.inc("queens", winner, by=trick.cards.count(QUEEN))
        game.past_tricks.append(trick)
        game.trick = None
        return PlayCard if winner.hand else ScoreHand


class ScoreHand(GameState[Hearts]):
    def on_entering_state(self) -> Next:
        game = self.game
        shooter = next((p for p in game.players if p.points == ALL_POINTS), None)
        if shooter:
            self.stats.set("moon_shot", True)
            self.stats.inc("moons", shooter)
            self.notify.all("moon", _("{player} shoots the moon!"), player=shooter)
        jack_taker = next(trick.winner for trick in game.past_tricks if JACK in trick.cards)
        for player in game.players:
            result = ALL_POINTS - player.points if shooter else player.points
            if player is jack_taker and game.options[JACK_OF_DIAMONDS] == VARIANT:
                result += JACK_BONUS
            player.results.append(result)
            player.score -= result
            if not player.points:
                self.stats.inc("clean_hands", player)
            message = _("{player} scores {result}, for a total of {total}")
            self.notify.all("score", message, player=player, result=result, total=-player.score)
        self.stats.inc("hands")
        if game.limit is None or any(-player.score >= game.limit for player in game.players):
            return End
        self.notify.all("hand_over", _("Hand {number} is over"), number=game.hand_number)
        self.notify.pause(3)
        return Deal


class End(GameEnd[Hearts]):
    def on_entering_state(self) -> None:
        for player in self.game.players:
            self.stats.set("points_per_hand", -player.score / self.game.hand_number, player)
