"""The rules of Junk Drawer."""

from typing import Any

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
    PrivateState,
    Public,
    _,
    action,
    move,
    refuse,
)

from .goals import EASY, GOALS, HARD, LEVELS, MEDIUM, gains
from .items import ITEMS, ORIENTATIONS, Cells, Placement, contents, covered_by, fits, free_corners

GAME_END, GOAL_LEVEL = 100, 101
FIRST_PASS = 1
LEVELS_BY_OPTION = {1: {EASY, MEDIUM, HARD}, 2: {EASY}, 3: {MEDIUM}, 4: {HARD}}
COMPARTMENTS = (1, 2, 3, 4)
LAST_TURN = 20

CLOSED = _("That compartment is closed until the next round")
NO_ROOM = _("The item must lie wholly inside the compartment, on empty cells")
OUT_OF_RANGE = _("Choose a compartment from 1 to 4, and 0 to 3 quarter turns")


class Packer(Player):
    # The public fields change only once everyone has acted.
    placed: Public[list[Placement]]
    open: Public[list[int]]
    points: Public[list[int]] = [0, 0, 0, 0]
    gain: Public[int]  # from the latest placement
    out: Public[bool]
    choice: Private[Placement | None]
    passing: Private[bool]

    def covered(self, compartment: int) -> Cells:
        return covered_by(contents(self.placed, compartment))

    def has_room(self, item: str) -> bool:
        return any(fits(item, self.covered(compartment)) for compartment in self.open)


class JunkDrawer(Game[Packer]):
    material = {"junk": ITEMS, "goals": GOALS, "levels": LEVELS}

    deck: Deck[str]
    goals: Public[list[int]]
    revealed: Public[list[str]]
    target: Public[int | None]
    ending: bool  # secret, or it would tell of a pass before the turn is over

    @property
    def item(self) -> Public[str]:
        return self.revealed[-1]

    @property
    def turn(self) -> Public[int]:
        return len(self.revealed)

    @property
    def round(self) -> Public[int]:
        return (self.turn + 3) // 4

    def setup_new_game(self) -> Next:
        levels = LEVELS_BY_OPTION[self.options[GOAL_LEVEL]]
        cards = Deck(number for number, goal in GOALS.items() if goal.level in levels)
        cards.shuffle(self.random)
        self.goals = cards.draw_many(len(COMPARTMENTS))
        self.deck = Deck(ITEMS)
        self.deck.shuffle(self.random)
        if len(self.players) == 1:
            self.target = sum(GOALS[number].example_score for number in self.goals)
            self.notify.all("target", _("The score to beat is {target}"), target=self.target)
        return RevealItem

    def get_game_progression(self) -> int:
        return 100 * (self.turn - 1) // LAST_TURN


class RevealItem(GameState[JunkDrawer]):
    def on_entering_state(self) -> Next:
        game = self.game
        game.revealed.append(game.deck.draw())
        if game.turn % 4 == 1:
            for player in game.players:
                player.open = [] if player.out else list(COMPARTMENTS)
            text = _("Round {round} begins: all compartments are open")
            self.notify.all("round", text, round=game.round)
        text = _("Turn {turn}: {item} {shape}")
        self.notify.all("item", text, turn=game.turn, item=ITEMS[game.item].name, shape=game.item)
        return PackTogether


class PlaceItem(PrivateState[JunkDrawer]):
    description_my_turn = _("{you} must place the {item}")

    def on_entering_state(self, player: Packer) -> Next:
        return None if player.has_room(self.game.item) else MustPass

    def get_args(self, player: Packer) -> dict[str, str]:
        return {"item": ITEMS[self.game.item].name}

    def possible_moves(self, player: Packer) -> Moves:
        """Up to 800 moves, declared as a few dozen blocks of rows by columns."""
        for compartment in player.open:
            covered = player.covered(compartment)
            for flip, turns in ORIENTATIONS:
                for rows, columns in free_corners(self.game.item, flip, turns, covered):
                    yield move(
                        self.act_place,
                        compartment=compartment,
                        flip=flip,
                        turns=turns,
                        row=OneOf(rows),
                        column=OneOf(columns),
                    )
        if not player.has_room(self.game.item):
            yield move(self.act_pass)
        yield refuse(self.act_pass, _("You cannot pass while the item fits somewhere"))
        any_turns = OneOf(range(4))
        yield refuse(self.act_place, NO_ROOM, compartment=OneOf(player.open), turns=any_turns)
        yield refuse(self.act_place, CLOSED, compartment=OneOf(COMPARTMENTS), turns=any_turns)
        yield refuse(self.act_place, OUT_OF_RANGE)

    def act_place(
        self, player: Packer, compartment: int, flip: bool, turns: int, row: int, column: int
    ) -> None:
        player.choice = Placement(self.game.item, compartment, flip, turns, row, column)

    @action(_("Pass"))
    def act_pass(self, player: Packer) -> None:
        player.passing = True
        if self.game.options[GAME_END] == FIRST_PASS and not player.zombie:
            self.game.ending = True

    def zombie(self, player: Packer) -> Move:
        choices = gains(self.game.item, player.placed, player.open, self.game.goals)
        if not choices:
            return move(self.act_pass)
        best: dict[str, Any] = max(choices, key=choices.__getitem__).arguments
        return move(self.act_place, **best)


class MustPass(PlaceItem):
    description_my_turn = _("{you} have no room for the {item}, and must pass")

    def on_entering_state(self, player: Packer) -> Next:
        return None


class PackTogether(MultipleActiveState[JunkDrawer]):
    description = _("Waiting for everyone to place the {item}")
    initial_private = PlaceItem

    def active_players(self) -> list[Packer]:
        return [player for player in self.game.players if not player.out]

    def get_args(self) -> dict[str, str]:
        return {"item": ITEMS[self.game.item].name}

    def on_all_done(self) -> Next:
        for player in self.active_players():
            if player.choice:
                self.show_placement(player, player.choice)
            else:
                player.out, player.open = True, []
                self.notify.all("passed", _("{player} has no room, and passes"), player=player)
            player.choice, player.passing = None, False
        over = self.game.ending or self.game.turn == LAST_TURN or not self.active_players()
        return FinalScore if over else RevealItem

    def show_placement(self, player: Packer, placement: Placement) -> None:
        compartment, before = placement.compartment, player.score
        player.placed.append(placement)
        player.open.remove(compartment)
        goal = GOALS[self.game.goals[compartment - 1]]
        player.points[compartment - 1] = goal.score(contents(player.placed, compartment))
        player.score = sum(player.points)
        player.gain = player.score - before
        player.score_aux = 100 * len(player.placed) + max(player.points)
        self.notify.all(
            "placed",
            _("{player} puts the {item} in compartment {compartment} ({change})"),
            player=player,
            item=ITEMS[placement.item].name,
            compartment=compartment,
            change=f"{player.gain:+}",
        )


class FinalScore(GameEnd[JunkDrawer]):
    def on_entering_state(self) -> None:
        game, stats = self.game, self.stats
        stats.set("rounds", game.round)
        stats.set("revealed", game.turn)
        stats.set("reached_last_turn", game.turn == LAST_TURN)
        for player in game.players:
            stats.set("placed", len(player.placed), player)
            stats.set("covered", sum(len(each.cells) for each in player.placed), player)
            for compartment, points in enumerate(player.points, 1):
                stats.set(f"points_{compartment}", points, player)
            stats.set("points_per_item", player.score / max(1, len(player.placed)), player)
            stats.set("passed", player.out, player)
        if game.target is not None:
            [player] = game.players
            game.victory = player.score > game.target and not player.zombie
            stats.set("target", game.target)
            stats.set("beat_target", game.victory, player)
