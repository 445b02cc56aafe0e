"""One number from a procedure's odds: a chance or a mean, and whether more of it is better."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from warlore.dice.arithmetic import COMPARISONS
from warlore.engine.convert import convert, pick
from warlore.engine.fields import Field, any_of, plain, shown
from warlore.engine.odds import Odds
from warlore.engine.report import percent
from warlore.errors import BadInput, at


@dataclass(frozen=True)
class Measure:
    field: str
    values: tuple[Any, ...] = ()
    """The chance of any of these; with none, the field's mean."""
    symbol: str = "=="
    better: int = 1
    """1 if more is better for the acting player, -1 if less is, 0 if the game does not say."""

    def of(self, odds: Odds) -> Fraction:
        found = ((getattr(outcome, self.field, None), c) for outcome, c in odds.outcomes.items())
        if not self.values:
            return sum((Fraction(value) * chance for value, chance in found if value), Fraction())
        test, among = COMPARISONS[self.symbol], all if self.symbol == "!=" else any
        return sum(
            (
                c
                for value, c in found
                if value is not None and among(test(value, v) for v in self.values)
            ),
            Fraction(),
        )

    @property
    def event(self) -> str:
        name = self.field.replace("_", " ")
        if self.values == (True,) and self.values[0] is True:
            return f"'{name}'"
        values = any_of([shown(value) for value in self.values])
        return f"'{name}: {values}'" if self.symbol == "==" else f"'{name} {self.symbol} {values}'"

    def __str__(self) -> str:
        return f"chance of {self.event}" if self.values else f"mean {self.field.replace('_', ' ')}"

    def typed(self) -> str:
        """As it is given to `--of`."""
        symbol = self.symbol.replace("==", "=")
        return f"{self.field}{symbol}{shown(self.values)}" if self.values else self.field

    def text(self, value: Fraction | float) -> str:
        return percent(value) if self.values else f"{float(value):.2f}"


def _of_field(field: Field) -> list[Measure]:
    about, kind = field.about, plain(field.type)
    if kind in (bool, int, float):
        better = bool(about.good) - bool(about.bad)
        return [Measure(field.name, (True,) if kind is bool else (), better=better)]
    sides = ((about.good, 1), (about.bad, -1))
    meant = [Measure(field.name, v, better=b) for v, b in sides if v and isinstance(v, tuple)]
    return meant or [Measure(field.name, field.choices[:1], better=0) for _ in field.choices[:1]]


def measures(fields: Iterable[Field]) -> list[Measure]:
    """What the outcome's declared meanings suggest measuring, the main thing first."""
    found = [measure for field in fields for measure in _of_field(field)]
    return sorted(found, key=lambda m: (not m.better, m.better < 0, not m.values))


def measure(text: str | None, fields: Mapping[str, Field]) -> Measure:
    """Read `power`, `result=cast,irresistible` or `kept>=1`. With no text, the main measure."""
    name, symbol, values = re.fullmatch(
        r"([^=<>!]*)([<>!=]=|[=<>]|)(.*)", (text or "").replace("≥", ">=").replace("≤", "<="), re.S
    ).groups()  # type: ignore[union-attr]
    among = [fields[pick("outcome field", name, fields)]] if text else list(fields.values())
    usual = measures(among)
    if not symbol:
        if not usual:
            raise BadInput("say what to measure, as in --of FIELD=VALUE")
        return usual[0]
    field, symbol = among[0], "==" if symbol == "=" else symbol
    if symbol not in ("==", "!=") and plain(field.type) not in (int, float):
        raise BadInput(f"{field.name} is not a number, so it has no {symbol}")
    with at(field.name):
        wanted = tuple(convert(value, field.type) for value in values.split(","))
    bad = field.about.bad
    is_bad = set(wanted) <= set(bad) if isinstance(bad, tuple) else bad
    reverses = symbol[0] in "<!" or wanted[0] is False
    return Measure(field.name, wanted, symbol, -1 if is_bad != reverses else 1)
