"""What a tournament's next round is, given those that were played."""

from collections.abc import Callable
from functools import partial
from random import Random

from turnery.storage.tournaments import Pairing, Tournament
from turnery.tournaments.pairing import knockout
from turnery.tournaments.pairing.players import Group, Player
from turnery.tournaments.pairing.process import Draw
from turnery.tournaments.pairing.round_robin import round_count, round_robin_round
from turnery.tournaments.pairing.swiss import swiss_round
from turnery.tournaments.standings import going_on, points_at

Runner = Callable[[Draw], list[Group]]


def planned_rounds(tournament: Tournament, players: int) -> int:
    """For so many players at the start. A knockout with larger tables may turn out otherwise."""
    if tournament.format == "round_robin":
        return round_count(players)
    if tournament.format == "swiss":
        return tournament.rounds or knockout.bracket_rounds(players)
    if tournament.players == 2:
        return knockout.bracket_rounds(players)
    return len(knockout.rounds_to_come(players, tournament.sizes))


def next_round(tournament: Tournament, run: Runner) -> tuple[list[Pairing], int]:
    """Its pairings, or none if the tournament is over, and how many rounds there will be in all.

    `run` is given the draws that may take long.
    """
    number, total, sizes = tournament.round + 1, tournament.rounds or 0, tournament.sizes
    players, chance = _players(tournament), Random(f"{tournament.id} {number}")
    if tournament.format == "knockout":
        lines = knockout.first_lines(players, len(tournament.entrants))
        if tournament.round:
            behind = tournament.in_round(tournament.round)
            lines = {u: p.number for p in behind if p.advancing for u in going_on(tournament, p)}
        players = [player for player in players if player.user in lines]
        if sizes != (2,):
            total = tournament.round + len(knockout.rounds_to_come(len(players), sizes))
    if number > total or len(players) < sizes[0]:
        return [], tournament.round
    if tournament.format == "swiss":
        groups = run(partial(swiss_round, players, sizes, total - number, chance))
    elif tournament.format == "round_robin":
        groups = round_robin_round([*tournament.entrants], {p.user for p in players}, number)
    elif sizes == (2,):
        groups = knockout.bracket_round(players, lines, number == total, chance)
    else:
        groups = run(partial(knockout.drawn_round, players, sizes, chance))
    return [_pairing(number, group) for group in groups], total


def _pairing(number: int, group: Group) -> Pairing:
    if len(group.users) == 1:
        return Pairing(number, group.number, [*group.users], group.advancing, None, "bye", [1])
    return Pairing(number, group.number, [*group.users], group.advancing)


def _players(tournament: Tournament) -> list[Player]:
    """Those who have not withdrawn, with their past."""
    players = {user: Player(user, each.seed) for user, each in tournament.entrants.items()}
    for pairing in tournament.pairings:
        for seat, (user, points) in enumerate(points_at(pairing).items(), 1):
            player = players[user]
            player.points += points
            if pairing.is_bye:
                player.byes += bool(points)
            else:
                player.seats.append((seat, len(pairing.users)))
                player.met.update(other for other in pairing.users if other != user)
    return [player for user, player in players.items() if not tournament.entrants[user].withdrawn]
