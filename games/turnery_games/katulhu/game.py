"""The rules of Call of Katulhu."""

from turnery import (
    Deck,
    Game,
    GameEnd,
    GameState,
    Move,
    Moves,
    MultipleActiveState,
    Next,
    OneOf,
    Player,
    Private,
    Public,
    _,
    action,
    move,
    refuse,
    reveal,
)

from .cats import COMMON, MUFFIN, RARE, count_colors, is_attracted, score, tie_break
from .computer import EASY, Computer
from .material import MATERIAL
from .side import Side
from .toys import BEATS, LINEUPS, TOYS, lineups_with, standing

RESTED_TOYS, WITH_MUFFIN, LEVEL = 100, 101, 102
ON = 2
CATS_TO_END, QUIET_ROUNDS = 7, 2


class Cultist(Player):
    lineup: Private[str]  # confirmed, and not yet revealed
    pick: Private[int]  # likewise, a cat to discard


class Katulhu(Game[Cultist]):
    material = MATERIAL

    deck: Deck[int]
    row: Public[list[int]]  # 0 is an empty slot
    discards: Public[Deck[int]]
    sides: Public[list[Side]]  # in seat order; at a solo table the second is the computer's
    round: Public[int] = 0
    quiet: Public[int] = 0
    computer_lineup: str
    computer_pick: int

    def setup_new_game(self) -> Next:
        self.sides = [Side(), Side()]
        self.deck = Deck(range(1, MUFFIN))
        self.deck.shuffle(self.random)
        self.row = self.deck.draw_many(5)
        if self.options[WITH_MUFFIN] == ON:
            self.deck.insert(self.random.randint(0, 9), MUFFIN)
        self.stats.init("table", "rounds", "both_attracted", "sent_away", "deck_ran_short")
        self.stats.init("player", "knockouts", "knocked_out")
        return ChooseToys

    @property
    def is_solo(self) -> bool:
        return len(self.players) == 1

    def owner(self, index: int) -> Cultist | str:
        """Whose side that is, for the log."""
        return self.players[index] if index < len(self.players) else _("The computer")

    def computer_for(self, index: int) -> Computer:
        return Computer(self.row, self.sides[index], self.sides[1 - index], self.random)

    def take_from_row(self, cat: int) -> int:
        self.row[self.row.index(cat)] = 0
        return cat

    def get_game_progression(self) -> int:
        collected = max(len(side.cats) for side in self.sides) / CATS_TO_END
        return int(100 * max(collected, 1 - len(self.deck) / 47))


class ChooseToys(MultipleActiveState[Katulhu]):
    description = _("Waiting for the line-ups")
    description_my_turn = _("{you} must line up your toys")

    def on_entering_state(self) -> Next:
        game = self.game
        game.round += 1
        self.notify.all("round", _("Round {round}"), round=game.round)
        if game.is_solo:
            game.computer_lineup = game.computer_for(1).lineup(game.options[LEVEL])
        return None

    def possible_moves(self, player: Cultist) -> Moves:
        owed = self.game.sides[player.seat - 1].owed
        yield move(self.act_confirm, lineup=OneOf(lineups_with(owed)))
        must_play = _("Both toys that rested last round must be in your line-up")
        yield refuse(self.act_confirm, must_play, lineup=OneOf(LINEUPS))
        yield refuse(self.act_confirm, _("A line-up is four different toys"))

    @action(_("Confirm"))
    def act_confirm(self, player: Cultist, lineup: str) -> Next:
        player.lineup = lineup
        return None

    def zombie(self, player: Cultist) -> Move:
        return move(self.act_confirm, lineup=self.game.computer_for(player.seat - 1).lineup(EASY))

    def on_all_done(self) -> Next:
        return Clash


class Clash(GameState[Katulhu]):
    def on_entering_state(self) -> Next:
        game = self.game
        lineups = [*(player.lineup for player in game.players), game.computer_lineup]
        game.computer_lineup = ""
        for index, side in enumerate(game.sides):
            side.lineup = lineups[index]
            side.standing = standing(side.lineup, lineups[1 - index])
            side.calls = [cat for cat in game.row if is_attracted(cat, side.standing)]
            if game.options[RESTED_TOYS] == ON:
                side.owed = "".join(toy for toy in TOYS if toy not in side.lineup)
            text = _("{player} lines up {lineup}")
            self.notify.all("lineup", text, player=game.owner(index), lineup=reveal(side.lineup))
        for index in (0, 1):
            self.announce_knockouts(index)
        for player, own, other in zip(game.players, game.sides, game.sides[::-1], strict=False):
            player.lineup = ""
            self.stats.inc("knocked_out", player, own.standing.count("-"))
            self.stats.inc("knockouts", player, other.standing.count("-"))
        self.stats.inc("rounds")
        self.notify.pause(2.4 if any(side.calls for side in game.sides) else 1.6)
        return Attract

    def announce_knockouts(self, index: int) -> None:
        own, other = self.game.sides[index], self.game.sides[1 - index]
        player, text = self.game.owner(index), _("{player} knocks out {victim} with {toy}")
        for toy, facing in zip(own.lineup, other.standing, strict=True):
            if facing == "-":
                self.notify.all("knockout", text, player=player, toy=toy, victim=BEATS[toy])


class Attract(GameState[Katulhu]):
    def on_entering_state(self) -> Next:
        game = self.game
        game.quiet += 1
        for cat in game.row[:]:
            if callers := [index for index, side in enumerate(game.sides) if cat in side.calls]:
                game.quiet = 0
                self.hand_over(game.take_from_row(cat), callers)
        for side in game.sides:
            side.calls, side.score = [], score(side.cats)
        for player, side in zip(game.players, game.sides, strict=False):
            player.score, player.score_aux = side.score, tie_break(side.cats)
        if any(len(side.cats) >= CATS_TO_END for side in game.sides):
            return End
        if game.quiet:
            self.notify.all("quiet", _("No cat stirs"))
        return DiscardCat if game.quiet == QUIET_ROUNDS else Refill

    def hand_over(self, cat: int, callers: list[int]) -> None:
        if len(callers) == 2:
            self.game.discards.put(cat)
            self.stats.inc("both_attracted")
            self.notify.all("fled", _("{cat} is attracted by both sides and runs off"), cat=cat)
        else:
            self.game.sides[callers[0]].cats.append(cat)
            player = self.game.owner(callers[0])
            self.notify.all("attracted", _("{player} attracts {cat}"), player=player, cat=cat)


class DiscardCat(MultipleActiveState[Katulhu]):
    description = _("Waiting for the discards")
    description_my_turn = _("{you} must pick a cat to discard")

    def on_entering_state(self) -> Next:
        if self.game.is_solo:
            self.game.computer_pick = self.game.computer_for(1).discard()
        return None

    def possible_moves(self, player: Cultist) -> Moves:
        for cat in self.game.row:
            yield move(self.act_discard, cat=cat)
        yield refuse(self.act_discard, _("That cat is not in the row"))

    @action(_("Discard"), confirm=True)
    def act_discard(self, player: Cultist, cat: int) -> Next:
        player.pick = cat
        return None

    def zombie(self, player: Cultist) -> Move:
        return move(self.act_discard, cat=self.game.computer_for(player.seat - 1).discard())

    def on_all_done(self) -> Next:
        game = self.game
        picks = [*(player.pick for player in game.players), game.computer_pick][:2]
        game.computer_pick = 0
        for player in game.players:
            player.pick = 0
        for index, cat in enumerate(picks):
            game.sides[index].calls = [cat]
            text = _("{player} discards {cat}")
            self.notify.all("discarded", text, player=game.owner(index), cat=reveal(cat))
        self.notify.pause(1.4)
        for cat in dict.fromkeys(picks):
            game.discards.put(game.take_from_row(cat))
            self.stats.inc("sent_away")
        for side in game.sides:
            side.calls = []
        game.quiet = 0
        return Refill


class Refill(GameState[Katulhu]):
    def on_entering_state(self) -> Next:
        game = self.game
        if len(game.deck) < game.row.count(0):
            self.stats.set("deck_ran_short", True)
            self.notify.all("short", _("The deck has too few cats to fill the row"))
            return End
        game.row = [cat or game.deck.draw() for cat in game.row]
        return ChooseToys


class End(GameEnd[Katulhu]):
    def on_entering_state(self) -> None:
        game = self.game
        for player, side in zip(game.players, game.sides, strict=False):
            counts = count_colors(side.cats)
            self.stats.set("cats", len(side.cats), player)
            self.stats.set("points_per_round", side.score / game.round, player)
            for color in (*COMMON, *RARE):
                self.stats.set(color, counts[color], player)
            if game.options[WITH_MUFFIN] == ON:
                self.stats.set("muffin", MUFFIN in side.cats, player)
        if game.is_solo:
            human, computer = ((side.score, tie_break(side.cats)) for side in game.sides)
            game.victory = human >= computer
            self.stats.set("computer_score", game.sides[1].score)
