"""Arithmetic on weights, and the budget that keeps it quick.

Whole-number outcomes that lie close together are the coefficients of a polynomial: adding two
rolls multiplies their polynomials, and repeating one is a power.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from math import gcd, lcm, log2
from typing import Any

from warlore.errors import BadInput, TooBig

Weights = Mapping[Any, int]
Number = int | Fraction

MAX_WORK = 5_000_000
"""In units of one small multiplication and store; about a second's worth."""
MAX_BITS = 200_000
MAX_TRIES = 10_000
_FEW_PAIRS = 150  # Below this, plain loops beat converting to polynomials.


class Budget:
    """Each piece of work is estimated and charged before it starts."""

    def __init__(self) -> None:
        self.left: float = MAX_WORK

    def spend(self, steps: float, bits: float = 0) -> None:
        """Charge for `steps` operations on numbers of `bits` bits."""
        self.left -= steps * (1 + bits / 500)
        if self.left < 0 or bits > MAX_BITS:
            raise TooBig(
                "this is too much work to answer exactly. Use fewer dice, or read less from them"
            )


def bits(weights: Weights) -> float:
    """The size of the total weight."""
    return log2(sum(weights.values()))


def _whole(number: Number) -> Number:
    if max(number.numerator.bit_length(), number.denominator.bit_length()) > 256:
        raise TooBig("a number in this grows past 75 digits")
    return number.numerator if number.denominator == 1 else number


def _divide(left: Number, right: Number) -> Number:
    if not right:
        raise BadInput("this can divide by zero")
    return _whole(Fraction(left, right))


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: _whole(left * right),
    "/": _divide,
    "min": min,
    "max": max,
}


def how_many(count: Number, what: str) -> int:
    """Check a number of dice or tries, which may itself have been rolled."""
    if count < 0 or count != int(count):
        raise BadInput(
            f"the number of {what} must be a whole number, 0 or more, but can be {count}"
        )
    if count > MAX_TRIES:
        raise TooBig(f"{count} {what} is past the limit of {MAX_TRIES:,}")
    return int(count)


def tallied(outcomes: Iterable[Any], weights: Iterable[int]) -> Weights:
    result: dict[Any, int] = {}
    for weight, outcome in zip(weights, outcomes, strict=False):
        result[outcome] = result.get(outcome, 0) + weight
    return result


def mapped(weights: Weights, function: Callable[[Any], Any]) -> Weights:
    return tallied(map(function, weights), weights.values())


def mix(parts: Iterable[tuple[int, Weights]], budget: Budget) -> Weights:
    """One of several rolls, each picked with its own weight."""
    totalled = [(share, part, sum(part.values())) for share, part in parts]
    common = lcm(*{total for _, _, total in totalled})
    budget.spend(sum(len(part) for _, part, _ in totalled), common.bit_length())
    result: dict[Any, int] = {}
    for share, part, total in totalled:
        scale = share * (common // total)
        for outcome, weight in part.items():
            result[outcome] = result.get(outcome, 0) + weight * scale
    return result


def pairs(
    function: Callable[[Any, Any], Any], left: Weights, right: Weights, budget: Budget
) -> Weights:
    """Every outcome of one roll with every outcome of another."""
    slow = function is _divide or Fraction in {*map(type, left), *map(type, right)}
    budget.spend(len(left) * len(right) * (30 if slow else 2), bits(left) + bits(right))
    result: dict[Any, int] = {}
    for a, a_weight in left.items():
        for b, b_weight in right.items():
            value = function(a, b)
            result[value] = result.get(value, 0) + a_weight * b_weight
    return result


def combine(symbol: str, left: Weights, right: Weights, budget: Budget) -> Weights:
    """Two separate rolls joined by an operator."""
    if symbol == "@":
        return repeat(left, right, budget)
    if len(left) * len(right) > _FEW_PAIRS and min(len(left), len(right)) > 1:
        if symbol == "+":
            return _add(left, right, budget)
        if symbol == "-":
            return _add(left, mapped(right, operator.neg), budget)
        if symbol in COMPARISONS:
            lead = combine("-", left, right, budget)
            return mapped(lead, lambda by: COMPARISONS[symbol](by, 0))
        if symbol in ("min", "max"):
            return _extreme(left, right, symbol == "min", budget)
    return pairs(OPERATORS[symbol], left, right, budget)


def _extreme(left: Weights, right: Weights, least: bool, budget: Budget) -> Weights:
    """The greater of two rolls is at most x just when both are."""
    values = sorted({*left, *right}, reverse=least)
    size = bits(left) + bits(right)
    budget.spend(len(values) * (6 + size / 200), size)
    running = [accumulate([side.get(value, 0) for value in values]) for side in (left, right)]
    both = [0, *map(operator.mul, *running)]
    return {v: both[i + 1] - both[i] for i, v in enumerate(values) if both[i + 1] > both[i]}


def spacing(*rolls: Weights) -> int:
    """The widest step that reaches all of each roll's outcomes; 0 if too few steps land on one."""
    if any(Fraction in map(type, roll) for roll in rolls):
        return 0
    step = gcd(*(value - low for roll in rolls for low in [min(roll)] for value in roll)) or 1
    close = all((max(roll) - min(roll)) // step <= 50 * len(roll) for roll in rolls)
    return step if close else 0


def polynomial(weights: Weights, low: int, step: int) -> Any:
    from flint import fmpz_poly

    return fmpz_poly([weights.get(value, 0) for value in range(low, max(weights) + 1, step)])


def from_polynomial(poly: Any, low: int, step: int) -> Weights:
    return {low + i * step: weight for i, weight in enumerate(map(int, poly.coeffs())) if weight}


def _add(left: Weights, right: Weights, budget: Budget) -> Weights:
    step = spacing(left, right)
    if not step:
        return pairs(operator.add, left, right, budget)
    a, b = min(left), min(right)
    budget.spend(8 * (max(left) - a + max(right) - b) / step, bits(left) + bits(right))
    return from_polynomial(polynomial(left, a, step) * polynomial(right, b, step), a + b, step)


def power(one: Weights, times: int, budget: Budget) -> Weights:
    """The sum of so many separate tries."""
    if times <= 1:
        return one if times else {0: 1}
    step = spacing(one) if len(one) ** min(times, 8) > _FEW_PAIRS * 2 else 0
    if step:
        low = min(one)
        budget.spend(6 * times * (max(one) - low) / step, times * bits(one))
        return from_polynomial(polynomial(one, low, step) ** times, low * times, step)
    half = power(one, times // 2, budget)
    twice = pairs(operator.add, half, half, budget)
    return pairs(operator.add, twice, one, budget) if times % 2 else twice


def repeat(times: Weights, one: Weights, budget: Budget, what: str = "tries") -> Weights:
    """The sum of a rolled number of separate tries."""
    counts = {how_many(count, what): weight for count, weight in times.items()}
    most = max(counts)
    if (unit := lcm(*(value.denominator for value in one))) > 1:
        whole = repeat(counts, mapped(one, lambda value: int(value * unit)), budget)
        return pairs(_divide, whole, {unit: 1}, budget)
    if len(counts) == 1:
        return power(one, most, budget)
    step = spacing({0: 0, **one})
    if not step:
        return mix(((weight, power(one, n, budget)) for n, weight in counts.items()), budget)
    # Each try not made stands in as a roll of 0, so that every count has the same total weight.
    low, total = min(0, min(one)), sum(one.values())
    length = most * (max(0, max(one)) - low) / step
    budget.spend(length * 8 * most.bit_length(), most * bits(one) + bits(times))
    made, not_made = polynomial(one, low, step), polynomial({0: total}, low, step)

    def between(first: int, last: int) -> Any:
        """For these counts, the tries past `first` and up to `last`."""
        if first == last:
            return counts.get(first, 0)
        middle = (first + last) // 2
        fewer, more = between(first, middle), between(middle + 1, last)
        return fewer * not_made ** (last - middle) + more * made ** (middle + 1 - first)

    fewest = min(counts)
    return from_polynomial(between(fewest, most) * made**fewest, low * most, step)
