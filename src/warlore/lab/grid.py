"""A chance or a mean over one or two ranges of parameters or rulebook values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

from msgspec import Struct

from warlore.dice import fraction_text
from warlore.engine import registry
from warlore.engine.convert import pick
from warlore.engine.fields import is_list, shown, slug
from warlore.engine.house import amended, snapshot
from warlore.engine.odds import Oddsmaker
from warlore.engine.question import ask
from warlore.engine.report import Bar, Block, Cell, Drawing, Grid, Marked, Report, Text, percent
from warlore.engine.rulebook import Assumption, Rulebook, Rules
from warlore.errors import BadInput, Illegal, TooBig
from warlore.lab import charts
from warlore.lab.answers import titled
from warlore.lab.batches import Runner, code_stamp, run
from warlore.lab.measures import measure
from warlore.lab.playtest import interval, playtest
from warlore.lab.subjects import Battles, Errand, Rule, Subject, figures

MAX_CELLS = 10_000
MAX_ALONG = 200


class Axis(Struct, frozen=True):
    name: str
    values: tuple[Any, ...]
    in_rulebook: bool = False


class Square(Struct, frozen=True):
    value: float | None
    """None where the rules forbid the question."""
    text: str
    exact: str = ""
    what: str = ""
    better: int = 1
    read: frozenset[str] = frozenset()


def _range(name: str, text: str) -> tuple[int, ...] | None:
    text = re.sub(r",(?=\d{3}\b)", "", text)
    if not (found := re.fullmatch(r"(-?\d{1,9})(?:\.\.|…)(-?\d{1,9})(?:/(\d{1,9}))?", text)):
        return None
    first, last, step = int(found[1]), int(found[2]), int(found[3] or 1) or 1
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    if len(values) > MAX_ALONG:
        raise TooBig(f"{name} has over {MAX_ALONG} values. Add a step, as in 1000..4000/500")
    return tuple(values)


def read_axes(
    subject: Subject, book: Rulebook, given: Mapping[str, Any]
) -> tuple[list[Axis], dict[str, Any], dict[str, Any]]:
    """Sort `name=1..6`, `name=a,b` and `name=value` into axes, parameters and rule changes."""
    parameters = {slug(field.name): field for field in subject.parameters}
    axes: list[Axis] = []
    fixed: dict[bool, dict[str, Any]] = {False: {}, True: {}}
    keys = {slug(key): key for key in book.entries}
    for name, text in given.items():
        name = name if slug(name) in parameters else keys.get(slug(name), name)
        in_rulebook = slug(name) not in parameters and ("." in name or name in book.entries)
        entry = book.entries.get(name)
        field = (entry and entry.takes) if in_rulebook else parameters.get(slug(name))
        takes_commas = field and (is_list(field.type) or field.about.formula is not None)
        values: tuple[Any, ...] | None = _range(name, text) if isinstance(text, str) else None
        if not values and isinstance(text, str) and "," in text and not takes_commas:
            values = None if re.fullmatch(r"[1-9]\d?,\d{3}", text) else tuple(text.split(","))
        if values:
            axes.append(Axis(name, values, in_rulebook))
        else:
            fixed[in_rulebook][name] = text
    return axes, fixed[False], fixed[True]


@dataclass(frozen=True)
class _Sweep:
    subject: Subject
    book: Rulebook
    axes: Sequence[Axis]
    fixed: Mapping[str, Any]
    of: str | None
    inner: Runner | None = None
    """For a playtest, where the work in one square is what is worth sharing."""

    @cached_property
    def _oddsmakers(self) -> dict[tuple[Any, ...], Oddsmaker]:
        return {}

    @property
    def per_batch(self) -> int:
        return len(self.axes[1].values) if isinstance(self.subject, Rule) and self.axes[1:] else 1

    def batch(self, number: int) -> list[Square]:
        squares = []
        for place in range(number * self.per_batch, (number + 1) * self.per_batch):
            indexes = divmod(place, len(self.axes[1].values)) if self.axes[1:] else (place,)
            here = {axis: axis.values[i] for axis, i in zip(self.axes, indexes, strict=True)}
            changes = tuple((axis.name, v) for axis, v in here.items() if axis.in_rulebook)
            if changes not in self._oddsmakers:
                self._oddsmakers[changes] = Oddsmaker(Rules(amended(self.book, dict(changes))))
            values = {**self.fixed, **{a.name: v for a, v in here.items() if not a.in_rulebook}}
            try:
                squares.append(self._square(self._oddsmakers[changes], values))
            except Illegal as forbidden:
                squares.append(Square(None, str(forbidden)))
        return squares

    def _square(self, oddsmaker: Oddsmaker, values: Mapping[str, Any]) -> Square:
        subject, rules = self.subject, oddsmaker.rules
        if isinstance(subject, Rule):
            odds = oddsmaker.odds(ask(subject.procedure, rules.rulebook, **values).start)
            read = measure(
                self.of, {f.name: f for f in subject.procedure.outcome_fields} | dict(odds.fields)
            )
            exact = read.of(odds)
            texts = read.text(exact), fraction_text(exact), str(read)
            return Square(float(exact), *texts, read.better or 1, rules.keys_read)
        if isinstance(subject, Errand):
            numbers = figures(subject.run(rules, values))
            if not numbers:
                raise BadInput(f"{subject.name} gives no single figure to put in a grid")
            name = pick("figure", self.of, numbers) if self.of else next(iter(numbers))
            return Square(numbers[name], f"{numbers[name]:.2f}", what=name, read=rules.keys_read)
        trial = subject.trial(rules.rulebook, values)
        result = playtest(trial, subject.games, subject.seed, self.inner, subject.precision)
        if self.of:
            name = pick("tally", self.of, result.means)
            mean = result.means[name][0]
            return Square(mean, f"{mean:.2f}", what=f"mean {name}", read=result.keys_read)
        wins, games = result.wins[0], len(result.played)
        low, high = interval(wins, games)
        text = f"{percent(wins / games)} ±{50 * (high - low):.0f}"
        return Square(
            wins / games, text, what="chance that the first player wins", read=result.keys_read
        )

    def identity(self) -> Any:
        stamp = code_stamp(registry.game(self.subject.game).package)
        about = self.subject.name if isinstance(self.subject, Rule) else self.subject
        return stamp, about, snapshot(self.book), self.axes, self.fixed, self.of


@dataclass(frozen=True)
class Swept:
    title: str
    what: str
    axes: Sequence[Axis]
    rows: Sequence[Sequence[Square]]
    """With one axis, a single row."""
    assumes: Sequence[Assumption]

    def best(self, row: Sequence[Square]) -> list[bool]:
        """Which squares of a row are best. Where all are the same, none is."""
        scores = [None if s.value is None else s.value * s.better for s in row]
        known = {score for score in scores if score is not None}
        return [len(known) > 1 and score == max(known) for score in scores]

    def cells(self, row: Sequence[Square]) -> list[Cell]:
        return [
            "–" if square.value is None else Marked(f"*{square.text}") if best else square.text
            for square, best in zip(row, self.best(row), strict=True)
        ]

    def table(self) -> Grid:
        down, across = self.axes[0], self.axes[-1]
        labels = list(map(shown, down.values))
        if len(self.axes) == 2:
            rows = [[label, *self.cells(row)] for label, row in zip(labels, self.rows, strict=True)]
            title = f"{self.what}: {down.name} down, {across.name} across"
            return Grid([down.name, *map(shown, across.values)], rows, title)
        tallest = max(abs(square.value or 0) for square in self.rows[0]) or 1
        bars = [Bar(abs(square.value or 0) / tallest) for square in self.rows[0]]
        return Grid(
            [down.name, self.what, ""],
            list(zip(labels, self.cells(self.rows[0]), bars, strict=True)),
        )

    def report(self, chart: bool = False) -> Report:
        blocks: list[Block] = [self.table()]
        if any(any(self.best(row)) for row in self.rows):
            blocks.append(Text(f"* the best{' of its row' * (len(self.axes) - 1)}", "quiet"))
        forbidden = [square.text for row in self.rows for square in row if square.value is None]
        if forbidden:
            blocks.append(Text(f"– not allowed: {forbidden[0]}", "quiet"))
        if chart:
            blocks.append(Drawing(charts.of_grid(self), self.what))
        values = [[square.value for square in row] for row in self.rows]
        data = {
            "measure": self.what,
            "axes": [{"name": axis.name, "values": axis.values} for axis in self.axes],
            "values": values,
            "exact": [[square.exact or None for square in row] for row in self.rows],
            "best": [self.best(row) for row in self.rows],
        }
        lines = values if len(self.axes) == 2 else [[value] for value in values[0]]
        rows: list[list[Cell]] = [
            [shown(label), *("" if value is None else value for value in line)]
            for label, line in zip(self.axes[0].values, lines, strict=True)
        ]
        across = [f"{axis.name}={shown(value)}" for axis in self.axes[1:] for value in axis.values]
        plain = Grid([self.axes[0].name, *(across or [self.what])], rows)
        return Report(self.title, blocks, data, self.assumes, figures=plain)


def sweep(
    subject: Subject,
    book: Rulebook,
    axes: Sequence[Axis],
    fixed: Mapping[str, Any],
    of: str | None = None,
    runner: Runner | None = None,
) -> Swept:
    if not 1 <= len(axes) <= 2:
        raise BadInput(
            f"give one or two ranges, as in dice=1..6 or army=empire,dwarfs, not {len(axes)}"
        )
    if (count := prod(len(axis.values) for axis in axes)) > MAX_CELLS:
        raise TooBig(f"a grid has at most {MAX_CELLS:,} cells, and this has {count:,}")
    runner, work = runner or Runner(), _Sweep(subject, book, axes, fixed, of)
    if isinstance(subject, Battles):
        work, runner = replace(work, inner=runner), replace(runner, workers=1, cluster=None)
    squares = run(work, count // work.per_batch, Square, runner, "Sweeping")
    answered = [square for square in squares if square.value is not None]
    if not answered:
        raise Illegal(squares[0].text)
    width = len(axes[-1].values)
    return Swept(
        titled(
            " ".join([subject.name, *(f"{name}={shown(v)}" for name, v in fixed.items())]), book
        ),
        answered[0].what,
        axes,
        [squares[start : start + width] for start in range(0, count, width)],
        book.assumptions(frozenset[str]().union(*(s.read for s in squares)) & book.entries.keys()),
    )
