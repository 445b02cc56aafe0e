"""An exact distribution: outcomes with whole-number weights."""

from __future__ import annotations

import html
import operator
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from math import sqrt
from typing import Any, Generic, TypeVar

from warlore.dice import arithmetic
from warlore.dice.arithmetic import Budget
from warlore.errors import BadInput

T = TypeVar("T")
U = TypeVar("U")


def fraction_text(number: Fraction | int) -> str:
    """`13/216`, at any length: `str` refuses an integer of over 4,300 digits."""
    top, bottom = Decimal(number.numerator), Decimal(number.denominator)
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def _operator(symbol: str, swapped: bool = False) -> Callable[[Any, Any], Distribution[Any]]:
    def apply(self: Distribution[Any], other: Any) -> Distribution[Any]:
        if not isinstance(other, Distribution | int | Fraction):
            return NotImplemented  # type: ignore[no-any-return]
        other = other if isinstance(other, Distribution) else Distribution({other: 1})
        left, right = (other, self) if swapped else (self, other)
        weights = arithmetic.combine(symbol, left.weights, right.weights, Budget())
        return Distribution(weights, cut=self.cut or other.cut)

    return apply


class Distribution(Generic[T]):
    """What can come up, and how often.

    Operators treat their two sides as separate rolls, so `d + d` is two dice and `3 @ d` three.
    `==` asks whether two distributions are the same.
    """

    __slots__ = ("cut", "total", "weights")

    def __init__(self, weights: Mapping[T, int], *, cut: bool = False) -> None:
        self.weights = weights
        self.total = sum(weights.values())
        self.cut = cut
        """True where an endless explosion was stopped with less than 1e-12 left."""

    def outcomes(self) -> list[T]:
        """What can come up, least first."""
        return sorted(self.weights)  # type: ignore[type-var]

    def items(self) -> Iterator[tuple[T, Fraction]]:
        """Each outcome with its chance, least first."""
        return ((outcome, self.chance(outcome)) for outcome in self.outcomes())

    def texts(self) -> Iterator[tuple[T, str]]:
        """`items`, with each chance as text. For long fractions it is many times quicker."""
        if self.total.bit_length() < 500:
            return ((outcome, str(chance)) for outcome, chance in self.items())
        from flint import fmpq, fmpz

        total = fmpz(self.total)
        return ((outcome, str(fmpq(self.weights[outcome], total))) for outcome in self.outcomes())

    def chance(self, outcome: T) -> Fraction:
        return Fraction(self.weights.get(outcome, 0), self.total)

    def at_least(self, outcome: T) -> Fraction:
        return self.map(lambda other: operator.ge(other, outcome)).chance(True)  # type: ignore[arg-type]

    def at_most(self, outcome: T) -> Fraction:
        return self.map(lambda other: operator.le(other, outcome)).chance(True)  # type: ignore[arg-type]

    def map(self, reading: Callable[[T], U]) -> Distribution[U]:
        """The distribution of something read from this same roll."""
        return Distribution(arithmetic.mapped(self.weights, reading), cut=self.cut)

    def mean(self) -> Fraction:
        return self._moment(1)

    def variance(self) -> Fraction:
        return self._moment(2) - self._moment(1) ** 2

    def deviation(self) -> float:
        """The standard deviation."""
        return sqrt(self.variance())

    def quantile(self, share: Fraction | float) -> T:
        """The least outcome with at least this share of rolls at or below it; 0.5 is the median."""
        if not 0 <= share <= 1:
            raise BadInput(f"a quantile is between 0 and 1, not {share}")
        left = Fraction(str(share)) * self.total  # By its text, so that 0.1 is a tenth.
        for outcome in self.outcomes():
            left -= self.weights[outcome]
            if left <= 0:
                break
        return outcome

    def _moment(self, power: int) -> Fraction:
        weights: Mapping[Any, int] = self.weights
        if not isinstance(next(iter(weights)), int | float | Fraction):
            raise BadInput("only numbers have a mean: pick one part of the outcome with .map()")
        return (
            Fraction(sum(value**power * weight for value, weight in weights.items())) / self.total
        )

    __add__, __radd__ = _operator("+"), _operator("+", swapped=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", swapped=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", swapped=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", swapped=True)
    __matmul__, __rmatmul__ = _operator("@"), _operator("@", swapped=True)
    __lt__, __le__ = _operator("<"), _operator("<=")
    __gt__, __ge__ = _operator(">"), _operator(">=")

    def __neg__(self) -> Distribution[Any]:
        return self * -1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and dict(self.items()) == dict(other.items())

    def __bool__(self) -> bool:
        raise TypeError("a distribution is neither true nor false: ask for .chance(True)")

    def __repr__(self) -> str:
        outcomes = self.outcomes()
        shown = [f"{o!r}: {self.weights[o] / self.total:.2%}" for o in outcomes[:20]]
        return f"Distribution({', '.join(shown)}{', ...' if len(outcomes) > 20 else ''})"

    def _repr_html_(self) -> str:
        tallest = max(self.weights.values())
        rows = "".join(
            f"<tr><td>{html.escape(str(outcome))}</td><td>{weight / self.total:.2%}</td><td>"
            f'<div style="background:#3b6ea5;height:1em;width:{200 * weight // tallest}px"></div>'
            "</td></tr>"
            for outcome in self.outcomes()
            if (weight := self.weights[outcome]) * 10_000 >= tallest
        )
        return f"<table><tr><th>Outcome</th><th>Chance</th><th></th></tr>{rows}</table>"
