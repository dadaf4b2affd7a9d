"""A turn of Tinker's Fair, and the prize-giving."""

from turnery import (
    ActivePlayerState,
    GameEnd,
    GameState,
    Move,
    Moves,
    Next,
    OneOf,
    _,
    action,
    move,
    ngettext,
    refuse,
    reveal,
)

from .cards import (
    BASICS,
    CARDS,
    COG,
    COG_PRICE,
    CUP,
    DAWN,
    EXHIBIT,
    HAND_SIZE,
    JUDGE_BONUS,
    SHARED_CUP,
    TRADES,
    Gains,
)
from .effects import Play, Triggers, kinds
from .game import Fair, Tinker

NAMES = {key: card.name for key, card in CARDS.items()}


class Dawn(GameState[Fair]):
    def on_entering_state(self) -> Next:
        game, player = self.game, self.game.active_player
        if player is game.players[0]:
            message = _("Day {day}: the judge favours {trade}")
            self.notify.all("day", message, day=game.day, trade=TRADES[game.judge])
        player.is_safe, player.taken, player.exhibited = False, [], 0
        steps: Next = [Triggers(gadgets=player.gadgets(DAWN)), Turn]
        return reveal(steps)  # or the draw that ended the last turn would make these steps final


class Turn(ActivePlayerState[Fair]):
    description = _("{actplayer} may play, buy and exhibit")
    description_my_turn = _("{you} may play, buy and exhibit")

    def possible_moves(self, player: Tinker) -> Moves:
        yield move(self.act_play, card=OneOf(kinds(player.hand)))
        if any(card in BASICS for card in player.hand):
            yield move(self.act_play_basics)
        yield move(self.act_buy, card=OneOf(self.game.on_sale(player.coins)))
        if player.coins >= COG_PRICE:
            yield move(self.act_buy, card=COG)
        fit_to_show = OneOf(kinds(card for card in player.in_play if CARDS[card].trade))
        if player.cogs >= player.fee:
            yield move(self.act_exhibit, card=fit_to_show)
        yield move(self.act_end_turn)

        sold_out = OneOf(card for card, left in self.game.stock.items() if not left)
        yield refuse(self.act_buy, _("That card is sold out"), card=sold_out)
        too_dear = _("You have too few coins: cards that you play give you more")
        yield refuse(self.act_buy, too_dear, card=OneOf([*self.game.stalls, COG]))
        short = _("Exhibiting costs {fee} cogs, and you have {n}", fee=player.fee, n=player.cogs)
        yield refuse(self.act_exhibit, short, card=fit_to_show)
        yield refuse(
            self.act_exhibit, _("You can exhibit only a market card that you have in play")
        )

    def act_play(self, player: Tinker, card: str) -> Next:
        player.put_in_play(card)
        return [Play(card=card), Turn]

    @action(_("Play basics"))
    def act_play_basics(self, player: Tinker) -> Next:
        cards = sorted((card for card in player.hand if card in BASICS), key=BASICS.index)
        for card in cards:
            player.put_in_play(card)
        gains = Gains(*map(sum, zip(*(CARDS[card].gains for card in cards), strict=True)))
        self.game.collect(player, gains)
        message = _("{player} plays {cards} for {gains}")
        if not any(gains):
            message = _("{player} plays {cards}")
        words = reveal(gains.in_words())
        self.notify.all("play", message, player=player, cards=reveal(cards), gains=words)
        return Turn

    def act_buy(self, player: Tinker, card: str) -> Next:
        if card == COG:
            player.coins -= COG_PRICE
            player.cogs += 1
            self.notify.all("buy", _("{player} buys a cog"), player=player)
            return Turn
        player.coins -= CARDS[card].price
        self.game.take_from_market(player, card)
        self.stats.inc("bought", player)
        self.notify.all("buy", _("{player} buys {card}"), player=player, card=card)
        return Turn

    @action(_("Exhibit {card}"), value_labels={"card": NAMES}, confirm=True)
    def act_exhibit(self, player: Tinker, card: str) -> Next:
        price, bonus = CARDS[card].price, JUDGE_BONUS * (CARDS[card].trade == self.game.judge)
        player.cogs -= player.fee
        player.exhibited += 1
        player.in_play.remove(card)
        player.add_to_owned(card, -1)
        player.exhibits.append(card)
        self.game.award(player, price, "exhibits")
        self.game.award(player, bonus, "judges")
        self.stats.inc("exhibits", player)
        message = _("{player} exhibits {card} for {n} ribbons")
        if bonus:
            message = _("{player} exhibits {card} for {n} ribbons, and the judge adds {bonus}")
        self.notify.all("exhibit", message, player=player, card=card, n=price, bonus=bonus)
        return [Triggers(gadgets=player.gadgets(EXHIBIT)), Turn]

    @action(_("End turn"), ends_turn=True)
    def act_end_turn(self, player: Tinker) -> Next:
        game = self.game
        if reveal(any(card in BASICS for card in player.hand)):
            self.act_play_basics(player)
        player.hand.move_all(player.discards)
        player.discards[:0] = [card for card in player.in_play if not CARDS[card].trigger]
        player.in_play = [card for card in player.in_play if CARDS[card].trigger]
        player.coins = 0
        if player is game.players[-1] and game.day == len(game.judges):
            return PrizeGiving
        game.draw(player, HAND_SIZE)
        if game.active_next_player() is game.players[0]:
            game.day += 1
        return Dawn

    def zombie(self, player: Tinker) -> Move:
        return move(self.act_end_turn)


class PrizeGiving(GameEnd[Fair]):
    def on_entering_state(self) -> None:
        for trade, best in self.game.leaders.items():
            ribbons = CUP if len(best) == 1 else SHARED_CUP
            for player in best:
                self.game.award(player, ribbons, "cups")
                message = ngettext(
                    "{player} takes {n} ribbon for the {trade} cup",
                    "{player} takes {n} ribbons for the {trade} cup",
                    ribbons,
                )
                self.notify.all("cup", message, player=player, trade=TRADES[trade])
        for player in self.game.players:
            player.score_aux = player.cogs
            self.stats.set("deck_size", sum(player.owned.values()), player)
