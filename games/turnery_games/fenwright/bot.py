"""A bot that tries each tile, place and worker, and keeps the position that it likes best.

It values an open feature by its points and by its chance of being completed in time.
"""

from collections import Counter
from functools import cache
from itertools import product
from random import Random
from typing import Any

from turnery import Hex

from .fen import FEE, PER_PUMPED, Feature, Fen, feature_at, features_on, needs_at, snugness
from .fishing import FACES, MOST_DICE, catch
from .tiles import BOX, MERE, PUMP, Laid, fitting_turns, parts_of

View = dict[str, Any]
Choice = dict[str, Any]
Workers = dict[Hex, tuple[int, int]]
"""By cell, a worker's side and the part that it stands on."""

PER_DIE = 2.6  # about what a die brings, with its second roll
GROWTH = {MERE: 2.6, "reeds": 2.0, "causeway": 2.4}  # what the tile that fills a gap adds
CLOSING = 0.3  # how much a gap that tiles fit is trusted to close; the best of a few tried in play
WAGE = 3.0  # what a worker at home is worth while there is time to use it


class Outlook:
    """The table as one seat judges it."""

    def __init__(self, view: View) -> None:
        sides = {each["seat"]: each.get("team") or each["seat"] for each in view["players"]}
        self.side = sides[view["seat"]]
        self.rivalry = 1 / (len(set(sides.values())) - 1)
        self.fen: Fen = {Hex.parse(cell): Laid(**laid) for cell, laid in view["fen"].items()}
        self.workers: Workers = {
            Hex.parse(cell): (sides[worker["seat"]], worker["part"])
            for cell, worker in view["workers"].items()
        }
        self.at_home: int = len(view["players"][view["seat"] - 1]["at_home"])
        self.turns_left: int = view["rounds"] - view["round"]
        self.wage = WAGE * min(1, self.turns_left / 5)

    def chance(self, feature: Feature) -> float:
        """That all of its gaps are filled before the end."""
        chance, tries = 1.0, min(self.turns_left, 7) / max(len(feature.gaps), 1)
        for gap in feature.gaps:
            chance *= CLOSING * (1 - (1 - _share_that_fits(needs_at(self.fen, gap))) ** tries)
        return chance

    def worth(self, feature: Feature) -> tuple[float, float]:
        """Its expected points, and the chance that its workers come home."""
        is_mere = feature.kind == MERE
        points = PER_DIE * min(feature.size, MOST_DICE) if is_mere else feature.points()
        chance = self.chance(feature)
        complete = points + GROWTH[feature.kind] * len(feature.gaps)
        return chance * complete + (1 - chance) * feature.size, chance

    def pump_worth(self, cell: Hex) -> float:
        near = [cell, *cell.neighbours()]
        to_come = sum(each not in self.fen for each in near) * min(self.turns_left, 10) / 22
        return PER_PUMPED * (sum(map(self.chance, features_on(self.fen, near))) + to_come)

    def value(self) -> float:
        """What the workers on the map will bring, less the rivals' share."""
        total, seen = 0.0, set()
        for cell, (side, part) in self.workers.items():
            if cell in seen:
                continue
            feature = feature_at(self.fen, cell, part)
            if feature.kind == PUMP:
                total += self.weight(side) * self.pump_worth(cell)
                continue
            cells = [at for at, (_side, on) in self.workers.items() if feature.covers(at, on)]
            seen.update(cells)
            counts = Counter(self.workers[at][0] for at in cells)
            points, chance = self.worth(feature)
            for each, count in counts.items():
                share = points * (count == max(counts.values()))
                freed = self.wage * count * (0.4 * chance if feature.gaps else 1)
                total += self.weight(each) * (share + freed)
            total += FEE * (not feature.gaps and self.side not in counts)
        return total

    def weight(self, side: int) -> float:
        return 1 if side == self.side else -self.rivalry

    def gain(self, cell: Hex, part: int) -> float:
        """What a new worker there would add."""
        feature = feature_at(self.fen, cell, part)
        if not self.at_home or any(feature.covers(at, on) for at, (_s, on) in self.workers.items()):
            return 0
        cost = self.wage * (0.6 + 1.2 / self.at_home)
        if feature.kind == PUMP:
            return self.pump_worth(cell) - cost * (1 + self.turns_left / 12)
        points, chance = self.worth(feature)
        return points - cost * (1 - 0.6 * chance if feature.gaps else 0)

    def after_laying(self, tile: str, cell: str, turns: int) -> float:
        at = Hex.parse(cell)
        self.fen[at] = Laid(tile, turns)
        value = self.value() + max(0, *(self.gain(at, n) for n in range(len(parts_of(tile)))))
        del self.fen[at]
        return value + snugness(self.fen, at)

    def gain_by_recall(self, cell: str) -> float:
        at = Hex.parse(cell)
        points, chance = self.worth(feature_at(self.fen, at, self.workers[at][1]))
        return 1.5 * self.wage * (1 - chance) - points


@cache
def _share_that_fits(needs: str) -> float:
    return sum(bool(fitting_turns(tile, needs)) for tile in BOX) / len(BOX)


@cache
def expected_catch(kept: tuple[str, ...], rolled: int) -> float:
    if not rolled:
        return catch(list(kept))
    outcomes = (tuple(sorted((*kept, face))) for face in FACES)
    return sum(expected_catch(each, rolled - 1) for each in outcomes) / len(FACES)


def choose_dice(dice: list[str]) -> Choice:
    def expected(again: tuple[bool, ...]) -> float:
        kept = sorted(face for face, rolled in zip(dice, again, strict=True) if not rolled)
        return expected_catch(tuple(kept), sum(again))

    best = max(product((False, True), repeat=len(dice)), key=expected)
    which = [index for index, rolled in enumerate(best) if rolled]
    return (
        {"action": "reroll", "args": {"which": which}} if which else {"action": "keep", "args": {}}
    )


def choose_move(view: View, moves: list[Choice], random: Random) -> Choice:
    if view["state"] == "Fish":
        return choose_dice(view["args"]["dice"])
    outlook = Outlook(view)

    def merit(move: Choice) -> float:
        match move["action"]:
            case "lay":
                return outlook.after_laying(**move["args"])
            case "work":
                return outlook.gain(Hex.parse(view["last"]), move["args"]["part"])
            case "recall":
                return outlook.gain_by_recall(move["args"]["cell"])
        return 0

    return max(moves, key=lambda move: merit(move) + random.random() / 100)
