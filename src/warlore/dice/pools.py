"""Exact readings of a pool of like dice, without listing its rolls.

A pool is thought of as sorted, highest first. A `range` of ranks says which dice count.
"""

import operator
from collections.abc import Sequence
from itertools import accumulate
from math import comb
from typing import Any, NamedTuple

from warlore.dice.arithmetic import (
    COMPARISONS,
    Budget,
    Number,
    Weights,
    bits,
    from_polynomial,
    how_many,
    mapped,
    polynomial,
    power,
    spacing,
    tallied,
)
from warlore.dice.expression import Die, Keep
from warlore.errors import BadInput

LEFT_AT_CUT = 10**12
"""An endless explosion is followed until less than one part in this many is left."""
_FEW_DICE = 4  # Up to here the general sweep beats setting up polynomials.


class Look(NamedTuple):
    """One thing read from some ranks: `sum`, `matches`, `faces`, or a count by a comparison."""

    kind: str
    ranks: range
    face: Number = 0

    def at(self, faces: Sequence[int]) -> Any:
        """This reading of real faces, highest first."""
        seen = faces[self.ranks.start : self.ranks.stop]
        if self.kind == "faces":
            return tuple(seen)
        if self.kind == "matches":
            return max(map(seen.count, set(seen)), default=0)
        return sum(map(self.worth, seen))

    def worth(self, face: int) -> int:
        """What one die adds to a sum or a count."""
        return face if self.kind == "sum" else int(COMPARISONS[self.kind](face, self.face))


def kept(count: int, keeps: Sequence[Keep]) -> range:
    ranks = range(count)
    for kind, number in keeps:
        rest = max(0, len(ranks) - number)
        ranks = {
            "kh": ranks[:number],
            "kl": ranks[rest:],
            "dh": ranks[number:],
            "dl": ranks[:rest],
        }[kind]
    return ranks


def look(kind: str, number: Number, ranks: range) -> Look:
    """What a `Reading` asks of the dice that were kept."""
    if kind not in ("highest", "lowest", "middle"):
        return Look(kind, ranks, number)
    spare = max(0, len(ranks) - how_many(number, "dice to read"))
    if kind == "middle" and spare % 2:
        raise BadInput(
            f"the middle {number} of {len(ranks)} dice leaves more on one side than on the other"
        )
    above = {"highest": 0, "lowest": spare, "middle": spare // 2}[kind]
    return Look("sum", ranks[above : len(ranks) - spare + above])


def throw_weights(die: Die) -> Weights:
    """One throw of a die, after its rerolls. Refuses a die that would never come to rest."""
    weights = tallied(die.faces, [1] * len(die.faces))
    if die.reroll_until_not:
        weights = {f: w for f, w in weights.items() if not any(t(f) for t in die.reroll_until_not)}
        if not weights:
            raise BadInput(f"every face of this {die} is rerolled, so it would never stop")
    if die.reroll_once:
        total = sum(weights.values())
        again = {face for face in weights if any(t(face) for t in die.reroll_once)}
        second = sum(weights[face] for face in again)
        weights = {f: w * (second + (0 if f in again else total)) for f, w in weights.items()}
    endless = die.explodes and die.explosions is None
    if endless and all(any(t(face) for t in die.explodes) for face in weights):
        raise BadInput(f"every face of this {die} explodes, so it would never stop")
    return weights


def exploded(die: Die, throw: Weights, dice: int, budget: Budget) -> Weights:
    """A die with the rolls that it adds, as one of a pool of so many."""
    goes_on = {face: w for face, w in throw.items() if any(t(face) for t in die.explodes)}
    stops = {face: w for face, w in throw.items() if face not in goes_on}
    result, depth = throw, die.explosions
    if depth is None:
        # The last roll followed is one that stops, so that no impossible total appears.
        result, depth = stops, 0
        share = sum(goes_on.values()) / sum(throw.values())
        while share ** (depth + 1) * dice * LEFT_AT_CUT >= 1:
            depth += 1
            budget.spend(depth)
    for _ in range(depth):
        total = sum(result.values())
        budget.spend(len(stops) + len(result) * len(goes_on), total.bit_length())
        longer = {face: weight * total for face, weight in stops.items()}
        for face, weight in goes_on.items():
            for rest, rest_weight in result.items():
                longer[face + rest] = longer.get(face + rest, 0) + weight * rest_weight
        result = longer
    return result


def read(die: Weights, count: int, one: Look, budget: Budget) -> Weights:
    """One reading of a pool."""
    if len(one.ranks) == count and one.kind not in ("matches", "faces"):
        return power(mapped(die, one.worth), count, budget)
    if one.kind == "sum" and one.ranks in (range(1), range(count - 1, count)):
        return _outermost(die, count, bool(one.ranks.start), budget)
    if one.kind == "sum" and one.ranks and max(count, len(die) - 8) > _FEW_DICE and spacing(die):
        return _sum_of_ranks(die, count, one.ranks, budget)
    return mapped(sweep(die, count, [one], budget), operator.itemgetter(0))


def _outermost(die: Weights, count: int, lowest: bool, budget: Budget) -> Weights:
    """The highest die is at most a face just when all of them are."""
    budget.spend(len(die) * (4 + count * bits(die) / 100), count * bits(die))
    faces = sorted(die, reverse=lowest)
    within = [weight**count for weight in accumulate(map(die.__getitem__, faces))]
    return dict(zip(faces, map(operator.sub, within, [0, *within]), strict=True))


def sweep(die: Weights, count: int, looks: Sequence[Look], budget: Budget) -> Weights:
    """Several readings of one pool, found by deciding face by face how many dice show it.

    Each reading is a digit of one number, so that most steps are a single addition.
    """
    faces = sorted(die, reverse=True)
    low = faces[-1]
    tallies = [one for one in looks if one.kind != "matches"]
    sets = [one for one in looks if one.kind == "matches"]
    places, place = [], count + 1 if sets else 1
    worths: dict[int, list[int]] = {face: [] for face in faces}
    for one in tallies:
        places.append(place)
        for index, face in enumerate(faces):
            if one.kind == "faces":
                budget.spend(1, index * count.bit_length())
                worths[face].append((count + 1) ** index)
            else:
                worths[face].append(face - low if one.kind == "sum" else one.worth(face))
        place *= count * max(worth[-1] for worth in worths.values()) + 1
    ranked = [i for i, one in enumerate(tallies) if len(one.ranks) < count]
    if all(len(one.ranks) == count for one in looks):
        # The order is then free, and there is least to carry if counted faces come last.
        counts = [i for i, one in enumerate(tallies) if one.kind in COMPARISONS]
        faces.sort(key=lambda face: sum(worths[face][i] for i in counts))

    size = count * bits(die) + place.bit_length()
    tables: list[dict[int, int]] = [{0: 1}, *({} for _ in range(count))]  # By dice placed so far.
    for face in faces:
        digits = list(map(operator.mul, worths[face], places))
        running = [0]  # What the dice of the top so many ranks would add, were they all this face.
        every = sum(digits) - sum(digits[i] for i in ranked)
        for rank in range(count):
            running.append(running[-1] + every)
            for i in ranked:
                running[-1] += digits[i] * (rank in tallies[i].ranks)
        last, weight = face == faces[-1], die[face]
        budget.spend(
            sum((len(t) + 4) * (1 if last else count - p) for p, t in enumerate(tables) if t)
            + count,
            size,
        )
        for placed in reversed(range(count)):
            if not (table := tables[placed]):
                continue
            for upto in (count,) if last else range(placed + 1, count + 1):
                ways = comb(count - placed, upto - placed) * weight ** (upto - placed)
                added, into = running[upto] - running[placed], tables[upto]
                if sets:
                    matched = min(upto, sets[0].ranks.stop) - max(placed, sets[0].ranks.start)
                    for key, so_far in table.items():
                        better = matched - key % (count + 1)
                        key += added + better if better > 0 else added
                        into[key] = into.get(key, 0) + so_far * ways
                else:
                    for key, so_far in table.items():
                        key += added
                        into[key] = into.get(key, 0) + so_far * ways

    keys, columns = tables[count], {}
    budget.spend(len(keys) * (len(looks) + 2), size)
    for one, start, end in zip(tallies, places, [*places[1:], place], strict=False):
        base = low * len(one.ranks) if one.kind == "sum" else 0
        columns[one] = [key % end // start + base for key in keys]
        if one.kind == "faces":
            budget.spend(len(keys) * len(die) * 4)
            columns[one] = [_faces(digit, die, count) for digit in columns[one]]  # type: ignore[misc]
    for one in sets:
        columns[one] = [key % (count + 1) for key in keys]
    return dict(zip(zip(*(columns[one] for one in looks), strict=True), keys.values(), strict=True))


def _faces(digits: int, die: Weights, count: int) -> tuple[int, ...]:
    faces: list[int] = []
    for face in sorted(die, reverse=True):
        digits, showing = divmod(digits, count + 1)
        faces += [face] * showing
    return tuple(faces)


def _at_most(spare: int, beyond: int, level: int, most: int) -> list[int]:
    """For 0 to `most` dice, the ways that at most `spare` are beyond a face and the rest on it."""
    ways, on_the_limit = [1], beyond**spare
    for dice in range(most):
        ways.append(ways[-1] * (level + beyond))
        if dice >= spare:
            ways[-1] -= on_the_limit * beyond
            on_the_limit = on_the_limit * level * (dice + 1) // (dice + 1 - spare)
    return ways


def _sum_of_ranks(die: Weights, count: int, ranks: range, budget: Budget) -> Weights:
    """The sum of some ranks, by conditioning on the faces at which they begin and end."""
    from flint import fmpz_poly

    above, keep, below = ranks.start, len(ranks), count - ranks.stop
    if above and not below:
        mirrored = _sum_of_ranks(mapped(die, operator.neg), count, range(keep), budget)
        return mapped(mirrored, operator.neg)
    faces, step, total = sorted(die), spacing(die), sum(die.values())
    length, size = keep * ((faces[-1] - faces[0]) // step + 1), count * bits(die)
    per_face = count * 3 + length * (1 + keep.bit_length()) / 8
    budget.spend(len(faces) * per_face + 4 * length, size)
    under = dict(zip(faces, accumulate(map(die.__getitem__, faces), initial=0), strict=False))
    if above:
        budget.spend(len(faces) ** 2 / 2 * keep * (8 + keep + length / 100), size)
        over = {
            face: _at_most(above - 1, total - under[face] - die[face], die[face], above + keep)
            for face in faces
        }

    result = fmpz_poly()
    for index, floor in enumerate(faces):  # The face of the lowest die kept.
        rest = _at_most(below, under[floor], die[floor], count)
        # By how many dice are higher than it: the ways to pick them and to roll the others.
        ways = [comb(count, higher) * rest[count - higher] for higher in range(ranks.stop)]
        higher_total = total - under[floor] - die[floor]
        if not above:
            excess = polynomial(die, floor, step) - die[floor]
            part = fmpz_poly(ways)(excess)
        else:
            part = fmpz_poly([sum(ways[n] * higher_total**n for n in range(above + 1))])
            between = fmpz_poly()
            for ceiling in faces[index + 1 :] if keep > 1 else ():  # The lowest die dropped.
                gap, so_far = (ceiling - floor) // step, fmpz_poly()
                for inside in reversed(range(keep if between else 1)):
                    level = [
                        ways[n] * comb(n, inside) * over[ceiling][n - inside] if n > above else 0
                        for n in range(above + inside, ranks.stop)
                    ]
                    so_far = so_far * between + fmpz_poly(level).inflate(gap)
                part += so_far
                between += fmpz_poly([die[ceiling]]).left_shift(gap)
        result += part.left_shift(keep * (floor - faces[0]) // step)
    return from_polynomial(result, keep * faces[0], step)


class Thrown(NamedTuple):
    """A pool whose number of dice is settled."""

    die: Weights
    dice: int
    ranks: range


def wins(left: Thrown, right: Thrown, budget: Budget) -> Weights:
    """Pair two sorted pools from the top, and count the pairs that the left wins outright.

    Face by face from the top, the right places its dice and then the left; a left die wins if its
    partner is still unplaced. The weights of 0, 1, 2... wins are packed into one integer.
    """
    paired = min(len(left.ranks), len(right.ranks))
    width = int(left.dice * bits(left.die) + right.dice * bits(right.die)) + 2
    faces = sorted({*left.die, *right.die}, reverse=True)
    states = (left.dice + 1) * (right.dice + 1)
    budget.spend(
        len(faces) * states * (left.dice + right.dice + 4) / 2 * (1 + width * paired / 3000)
    )
    grid = [[0] * (right.dice + 1) for _ in range(left.dice + 1)]
    grid[0][0] = 1
    for face in faces:
        ways = _placings(right, face)
        grid = [[sum(map(operator.mul, row, into)) for into in ways] for row in grid]
        ways = _placings(left, face)
        for right_placed in range(right.dice + 1):
            first = max(0, right_placed - right.ranks.start)
            # Shifts for the wins that the top so many left dice would score at this face.
            won = [
                width * max(0, min(placed - left.ranks.start, paired) - first)
                for placed in range(left.dice + 1)
            ]
            column = [row[right_placed] << won[-1] - by for row, by in zip(grid, won, strict=True)]
            for row, into, by in zip(grid, ways, won, strict=True):
                row[right_placed] = sum(map(operator.mul, column, into)) >> won[-1] - by
    packed, mask = grid[-1][-1], (1 << width) - 1
    return {n: weight for n in range(paired + 1) if (weight := packed >> width * n & mask)}


def _placings(pool: Thrown, face: int) -> list[list[int]]:
    """`[after][before]`: the ways for this face to add to the dice placed."""
    weight = pool.die.get(face, 0)
    return [
        [
            comb(pool.dice - before, after - before) * weight ** (after - before)
            for before in range(after + 1)
        ]
        for after in range(pool.dice + 1)
    ]


def pairs_won(left: Sequence[int], right: Sequence[int]) -> int:
    """`wins`, for real faces, highest first."""
    return sum(map(operator.gt, left, right))
