"""A procedure's odds over every mix of its usual values, and where among them something holds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from warlore.engine.fields import Field, shown
from warlore.engine.odds import Odds, Oddsmaker
from warlore.engine.procedure import Procedure
from warlore.engine.question import ask
from warlore.engine.rulebook import Rulebook, Rules
from warlore.errors import BadInput
from warlore.lab.measures import Measure, measures
from warlore.lab.reference import command_line

MAX_CASES = 400

Case = tuple[Any, ...]
"""A value for each parameter."""


def _thinned(procedure: Procedure[..., Any], book: Rulebook) -> list[list[Any]]:
    """The usual values, cut down until every mix can be tried: a claim then has no holes in it."""
    usual = procedure.usual(book)
    optional = [f for f in procedure.parameters if not f.required and not f.about.cost]
    while prod(map(len, usual.values())) > MAX_CASES:
        if optional:
            field = optional.pop()
            usual[field.name] = [field.default]
        else:
            longest = max(usual, key=lambda name: len(usual[name]))
            usual[longest] = usual[longest][::2]
    return list(usual.values())


@dataclass(frozen=True)
class Survey:
    procedure: Procedure[..., Any]
    book: Rulebook
    flags: Sequence[str]
    """The command-line words that give this rulebook."""

    @property
    def name(self) -> str:
        return f"{self.book.game}.{self.procedure.name}"

    @property
    def parameters(self) -> Sequence[Field]:
        return self.procedure.parameters

    @cached_property
    def values(self) -> list[list[Any]]:
        return _thinned(self.procedure, self.book)

    @cached_property
    def oddsmaker(self) -> Oddsmaker:
        return Oddsmaker(Rules(self.book))

    @cached_property
    def odds(self) -> dict[Case, Odds]:
        """For each case that the rules allow, the plainest first."""
        return dict(self.odds_under(self.oddsmaker, sorted(product(*self.values), key=self._fuss)))

    def odds_under(
        self, oddsmaker: Oddsmaker, cases: Sequence[Case]
    ) -> Iterator[tuple[Case, Odds]]:
        for case in cases:
            with suppress(BadInput):
                yield case, oddsmaker.odds(ask(self.procedure, self.book, **self.named(case)).start)

    def _fuss(self, case: Case) -> int:
        pairs = zip(self.parameters, case, strict=True)
        return sum(not field.required and value != field.default for field, value in pairs)

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        return {name: field for odds in self.odds.values() for name, field in odds.fields.items()}

    @cached_property
    def measured(self) -> dict[Measure, dict[Case, Any]]:
        return {
            measure: {case: measure.of(odds) for case, odds in self.odds.items()}
            for measure in measures(self.fields.values())
        }

    def named(self, case: Case) -> dict[str, Any]:
        return {field.name: value for field, value in zip(self.parameters, case, strict=True)}

    def words(self, case: Case) -> list[str]:
        pairs = zip(self.parameters, case, strict=True)
        return [f"{field.name}={shown(value)}" for field, value in pairs if value != field.default]

    def command(self, verb: str, case: Case, *more: str, across: int | None = None) -> str:
        """The command that shows a case; or with `across`, all of one parameter's values."""
        words = self.words(case)
        if across is not None:
            name = self.parameters[across].name
            words = [word for word in words if not word.startswith(f"{name}=")]
            words.append(f"{name}={shown(self.values[across])}")
        return command_line(verb, self.name, *words, *more, *self.flags)

    def regions(
        self, holds: Sequence[Case], fails: Collection[Case], skip: int | None = None
    ) -> str:
        """In words, where something holds: boxes grown from the first cases that they miss."""
        left, told = list(holds), list[str]()
        while left and len(told) < 2:
            box = self._grown(left[0], fails, skip)
            left = [case for case in left if not all(map(list.__contains__, box, case))]
            limits = [
                f"{field.name}={_listed(side)}"
                for index, (field, side) in enumerate(zip(self.parameters, box, strict=True))
                if index != skip and len(side) < len(self.values[index])
            ]
            told.append(f"with {', '.join(limits)}" if limits else "in all the cases tried")
        return "; or ".join(told) + (f"; and in {len(left)} more cases" if left else "")

    def _grown(self, seed: Case, fails: Collection[Case], skip: int | None) -> list[list[Any]]:
        box = [[value] for value in seed]
        for whole_only in (True, False):  # Parameters that do not matter at all are freed first.
            for index in reversed(range(len(box))):
                slices = {
                    n: list(product(*box[:index], [value], *box[index + 1 :]))
                    for n, value in enumerate(self.values[index])
                }
                clear = [n for n, cases in slices.items() if not any(c in fails for c in cases)]
                if not whole_only:
                    clear = [n for n in clear if any(case in self.odds for case in slices[n])]
                if (
                    index != skip
                    and len(box[index]) == 1
                    and (len(clear) == len(slices) or not whole_only)
                ):
                    box[index] = [self.values[index][n] for n in clear]
        return box


def _listed(values: Sequence[Any]) -> str:
    """Runs of whole numbers are joined: `1 or 4 to 7`."""
    runs: list[list[Any]] = []
    for value in values:
        if runs and type(value) is int and runs[-1][-1] == value - 1:
            runs[-1].append(value)
        else:
            runs.append([value])
    told = [f"{run[0]} to {run[-1]}" if run[2:] else " or ".join(map(shown, run)) for run in runs]
    return " or ".join(told[:5]) + (" and others" if told[5:] else "")
