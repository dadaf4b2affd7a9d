"""The rules of Mothlight."""

from collections import Counter
from dataclasses import dataclass

from turnery import (
    Deck,
    Done,
    FreeText,
    Game,
    GameEnd,
    GameState,
    Moves,
    MultipleActiveState,
    Next,
    OneOf,
    Pick,
    Player,
    PlayerState,
    Private,
    Public,
    Team,
    UserError,
    _,
    action,
    move,
    ngettext,
    refuse,
    reveal,
)

from .clues import LONGEST_CLUE, objection
from .words import SAMPLE_CLUES, WORDS

LENGTH, CANDLES, LANGUAGE = 100, 101, 207
ROUNDS = {1: 4, 2: 6, 3: 8}
TEAM_NAMES = (_("Lunas"), _("Tigers"))
PLACES = range(16)
HIDDEN = -1  # where a moth is that stays out of the garden
POINTS = 2  # for a moon, or for burning the rivals
SNUFFS = 3
MATERIAL = {"points": POINTS, "hidden": HIDDEN}


class Moth(Player):
    candles: Team[list[int]]
    """The places of the team's candles."""
    moon: Private[int | None] = None
    clue: Public[str] = ""
    """A guide's clue, until its flight is over."""
    is_guide: Public[bool] = False
    perch: Team[int | None] = None
    """The place that this moth has chosen in the flight under way."""


@dataclass
class Landing:
    """Where one team flew, and what it scored or gave away there."""

    place: int
    word: str
    outcome: str  # found, stolen, burnt, missed or hidden
    points: int


@dataclass
class Flight:
    round: int
    guide: Moth
    clue: str
    moon: int
    word: str
    own: Landing
    rival: Landing


@dataclass
class Snuffing:
    player: Moth
    places: list[int]
    candles: list[int]


class Mothlight(Game[Moth]):
    material = MATERIAL

    round: Public[int] = 0
    garden: Public[list[str]]
    fresh: Public[list[int]]
    """The places that got a new word for this round."""
    pile: Deck[str]
    flights: Public[list[Flight]]
    snuffings: Public[list[Snuffing]]

    @property
    def rounds(self) -> Public[int]:
        return ROUNDS[self.options[LENGTH]]

    @property
    def leaders(self) -> Public[list[Moth]]:
        """For each team, who breaks its ties."""
        return [self.in_rank(first)[0] for first in self.players[:2]]

    def setup_new_game(self) -> Next:
        teams = self.players[0::2], self.players[1::2]
        self.set_teams(*teams, names=TEAM_NAMES, chat=True)
        self.stats.init("table", "found", "stolen", "burnt", "snuffed")
        self.stats.init("player", "clues", "understood", "lures")
        self.stats.init("player", "own_moons", "rival_moons", "singed")
        words = WORDS[self.options[LANGUAGE]]
        self.pile = Deck(self.random.sample(words, len(PLACES) + 2 * self.rounds))
        self.garden = [self.pile.draw() for _place in PLACES]
        for team in teams:
            self.set_candles(team[0], self.random.sample(PLACES, self.options[CANDLES]))
        return NewRound

    def get_game_progression(self) -> int:
        return 100 * (len(self.flights) + len(self.snuffings)) // (2 * self.rounds + 2)

    def rival_of(self, player: Moth) -> Moth:
        """Someone in the other team."""
        return self.players[player.seat % 2]

    def present(self, player: Moth) -> list[Moth]:
        """Those in the player's team who have not left."""
        return [mate for mate in self.team_of(player) if not mate.zombie]

    def in_rank(self, player: Moth) -> list[Moth]:
        """The player's team in the order that breaks ties: the next guide first, leavers last."""
        team = self.team_of(player)
        after = next((index + 1 for index, mate in enumerate(team) if mate.is_guide), 0)
        return sorted(team[after:] + team[:after], key=lambda mate: mate.zombie)

    def set_candles(self, player: Moth, places: list[int]) -> None:
        for mate in self.team_of(player):
            mate.candles = sorted(places)

    def unlit(self, player: Moth) -> list[int]:
        """The places where the player's team has no candle."""
        return [place for place in PLACES if place not in player.candles]

    def appoint_guide(self, player: Moth) -> None:
        """Show a moon to the next in the player's team. Someone left alone has nobody to guide."""
        guide = self.in_rank(player)[0]
        for mate in self.team_of(player):
            mate.is_guide, mate.moon, mate.clue = False, None, ""
        if len(self.present(player)) > 1:
            guide.is_guide, guide.moon = True, self.random.choice(self.unlit(guide))
            message = _("{player} guides the {team}")
            self.notify.all("guide", message, player=guide, team=team_name(guide))

    def writers(self) -> list[Moth]:
        return [player for player in self.players if player.is_guide and not player.clue]


def team_name(player: Moth) -> str:
    return TEAM_NAMES[(player.seat - 1) % 2]


class NewRound(GameState[Mothlight]):
    def on_entering_state(self) -> Next:
        game = self.game
        if game.round == game.rounds or all(len(game.present(p)) < 2 for p in game.players):
            return Dawn
        game.fresh = sorted({flight.moon for flight in game.flights if flight.round == game.round})
        for place in game.fresh:
            game.garden[place] = game.pile.draw()
        game.round += 1
        self.notify.all("round", _("Round {n} of {rounds}"), n=game.round, rounds=game.rounds)
        for first in game.players[:2]:
            game.appoint_guide(first)
        return WriteClues


class WriteClues(MultipleActiveState[Mothlight]):
    description = _("The guides are writing their clues")
    description_my_turn = _("{you} must give a one-word clue")

    def active_players(self) -> list[Moth]:
        return self.game.writers()

    def possible_moves(self, player: Moth) -> Moves:
        if player.zombie:
            yield move(self.act_hand_over)
        else:
            examples = SAMPLE_CLUES[self.game.options[LANGUAGE]]
            yield move(self.act_clue, text=FreeText(LONGEST_CLUE, examples))

    @action(_("Give clue"))
    def act_clue(self, player: Moth, text: str) -> None:
        if reason := objection(text, self.game.garden):
            raise UserError(reason)
        player.clue = text.strip()
        self.stats.inc("clues", player)
        self.notify.all(
            "clue", _("{player} gives the clue {clue}"), player=player, clue=player.clue
        )

    def act_hand_over(self, player: Moth) -> None:
        self.game.appoint_guide(player)

    def on_all_done(self) -> Next:
        game = self.game
        if game.writers():  # a partner has taken over from a guide who left
            return WriteClues
        guides = [player for player in game.players if player.is_guide]
        guides.sort(key=lambda guide: (guide.seat + game.round) % 2)
        return [*(Fly(guide=guide) for guide in guides), NewRound]


class Fly(MultipleActiveState[Mothlight]):
    description = _("The moths are flying to {clue}")
    description_my_turn = _("{you} must find the moon behind {clue}")

    guide: Public[Moth]

    def get_args(self) -> dict[str, str]:
        return {"clue": self.guide.clue}

    def active_players(self) -> list[Moth]:
        flyers = [p for p in self.game.players if p is not self.guide and not p.zombie]
        return flyers if set(flyers) & set(self.game.team_of(self.guide)) else []

    def possible_moves(self, player: Moth) -> Moves:
        if player.zombie:
            yield move(self.act_abstain)
        elif player in self.game.team_of(self.guide):
            yield move(self.act_fly, place=OneOf(self.game.unlit(player)))
            reason = _("Your moon is never on one of your own candles")
            yield refuse(self.act_fly, reason, place=OneOf(player.candles))
            yield refuse(self.act_hide, _("You can hide only from the rivals' clue"))
        else:
            yield move(self.act_fly, place=OneOf(PLACES))
            yield move(self.act_hide)

    @action(_("Fly there"), confirm=True)
    def act_fly(self, player: Moth, place: int) -> None:
        player.perch = place

    @action(_("Stay hidden"))
    def act_hide(self, player: Moth) -> None:
        player.perch = HIDDEN

    def act_abstain(self, player: Moth) -> None:
        pass

    def on_all_done(self) -> Next:
        game, guide = self.game, self.guide
        if any(mate.perch is not None for mate in game.team_of(guide)):
            self.land()
        else:
            message = _("Nobody is left to follow {clue}, so it is dropped")
            self.notify.all("dropped", message, clue=guide.clue)
        guide.moon, guide.clue = None, ""
        for player in game.players:
            player.perch = None
        return Done

    def choice_of(self, player: Moth) -> tuple[Moth, int]:
        """The place with the most moths of the player's team, and the first in rank there."""
        team = self.game.in_rank(player)
        votes = [(mate, mate.perch) for mate in team if mate.perch is not None]
        counts = Counter(place for _mate, place in votes)
        return max(votes, key=lambda vote: counts[vote[1]], default=(team[0], HIDDEN))

    def land(self) -> None:
        game, guide = self.game, self.guide
        moon = guide.moon
        assert moon is not None
        message = _("The moon behind {clue} was {word}")
        self.notify.all("moon", message, clue=guide.clue, word=game.garden[moon])
        own, rival = self.land_partners(moon), self.land_rivals(moon)
        flight = Flight(game.round, guide, guide.clue, moon, game.garden[moon], own, rival)
        game.flights.append(flight)
        self.count_moths(moon)
        self.notify.pause(4, landed=True)
        if rival.outcome == "burnt":
            kept = [place for place in guide.candles if place != rival.place]
            game.set_candles(guide, [*kept, self.random.choice(game.unlit(guide))])
            self.notify.all("moved", _("That candle moves to a secret place"))

    def land_partners(self, moon: int) -> Landing:
        _pilot, place = self.choice_of(self.guide)
        team, word = team_name(self.guide), self.game.garden[place]
        if place != moon:
            self.notify.all("missed", _("The {team} stray to {word}"), team=team, word=word)
            return Landing(place, word, "missed", 0)
        self.guide.score += POINTS
        self.stats.inc("found")
        self.stats.inc("understood", self.guide)
        self.notify.all("found", _("The {team} find their moon: +{n}"), team=team, n=POINTS)
        return Landing(place, word, "found", POINTS)

    def land_rivals(self, moon: int) -> Landing:
        game, guide = self.game, self.guide
        pilot, place = self.choice_of(game.rival_of(guide))
        team = team_name(pilot)
        if place == HIDDEN:
            self.notify.all("hidden", _("The {team} stay hidden"), team=team)
            return Landing(place, "", "hidden", 0)
        word = game.garden[place]
        if place == moon:
            # Someone left alone has no clues to score with.
            points = POINTS if len(game.present(pilot)) > 1 else 2 * POINTS
            pilot.score += points
            self.stats.inc("stolen")
            self.notify.all("stolen", _("The {team} steal the moon: +{n}"), team=team, n=points)
            return Landing(place, word, "stolen", points)
        if reveal(place in guide.candles):
            guide.score += POINTS
            guide.score_aux += 1
            self.stats.inc("burnt")
            self.stats.inc("lures", guide)
            message = _("The {team} burn their wings on {word}: +{n} for the {rivals}")
            rivals = team_name(guide)
            self.notify.all("burnt", message, team=team, word=word, n=POINTS, rivals=rivals)
            return Landing(place, word, "burnt", POINTS)
        self.notify.all("missed", _("The {team} stray to {word}"), team=team, word=word)
        return Landing(place, word, "missed", 0)

    def count_moths(self, moon: int) -> None:
        partners = self.game.team_of(self.guide)
        for player in self.game.players:
            if reveal(player.perch == moon):
                self.stats.inc("own_moons" if player in partners else "rival_moons", player)
            elif reveal(player.perch in self.guide.candles):
                self.stats.inc("singed", player)


class Dawn(GameState[Mothlight]):
    def on_entering_state(self) -> Next:
        game = self.game
        leaders, game.fresh = game.leaders, []
        for player in game.players:
            player.is_guide = False
        self.notify.all("dawn", _("Dawn breaks: each team may snuff the other's candles"))
        # The team that is ahead goes first, so that the last move can turn the game.
        leaders.sort(key=lambda leader: -sum(mate.score for mate in game.team_of(leader)))
        return [*(Snuff(player=leader) for leader in leaders), GameEnd]


class Snuff(PlayerState[Mothlight]):
    description = _("{player} is looking for the candles of the {rivals}")
    description_my_turn = _("{you} must choose {n} words that hide candles of the {rivals}")

    player: Public[Moth]

    def get_args(self) -> dict[str, object]:
        return {"n": SNUFFS, "rivals": team_name(self.game.rival_of(self.player))}

    def possible_moves(self, player: Moth) -> Moves:
        if player.zombie:
            yield move(self.act_hand_over)
        else:
            yield move(self.act_snuff, places=Pick(PLACES, SNUFFS))
            yield refuse(self.act_snuff, _("Choose {n} different words", n=SNUFFS))

    @action(_("Snuff"))
    def act_snuff(self, player: Moth, places: list[int]) -> Next:
        game = self.game
        candles = list(game.rival_of(player).candles)
        game.snuffings.append(Snuffing(player, sorted(places), candles))
        snuffed = len(set(places) & set(candles))
        player.score += snuffed
        self.stats.inc("snuffed", by=snuffed)
        message = ngettext(
            "{player} tries {words} and snuffs {n} candle",
            "{player} tries {words} and snuffs {n} candles",
            snuffed,
        )
        words = [game.garden[place] for place in sorted(places)]
        self.notify.all("snuffed", message, player=player, words=words)
        self.notify.pause(4, snuffed=True)
        return Done

    def act_hand_over(self, player: Moth) -> Next:
        partners = self.game.present(player)
        return Snuff(player=partners[0]) if partners else Done
