"""Distributions laid out as tables."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from math import gcd
from typing import Any

from warlore.dice import Distribution
from warlore.engine.fields import shown
from warlore.engine.report import Bar, Block, Cell, Grid, Marked, Text, percent
from warlore.errors import TooBig

MAX_ROWS = 60
MAX_COLUMNS = 30
_TOO_RARE = 20_000  # Tails are cut from a long table at one part in this many.


def is_numeric(odds: Distribution[Any]) -> bool:
    return all(type(outcome) in (int, float, Fraction) for outcome in odds.weights)


def ordered(outcomes: Any, order: Sequence[Any] = ()) -> list[Any]:
    """In the order declared if there is one, and otherwise least first."""
    found = set(outcomes)
    if found <= set(order):
        return [outcome for outcome in order if outcome in found]
    try:
        return sorted(found)
    except TypeError:
        return sorted(found, key=str)


def bands(every: Sequence[Distribution[Any]], order: Sequence[Any] = ()) -> list[list[Any]]:
    """The outcomes that each row stands for: one each, unless that would be too many to read."""
    outcomes = ordered((outcome for odds in every for outcome in odds.weights), order)
    if not all(map(is_numeric, every)):
        likeliest = sorted(
            outcomes, key=lambda o: -max(d.weights.get(o, 0) / d.total for d in every)
        )
        kept = set(likeliest[: MAX_ROWS * 4])
        return [[outcome] for outcome in outcomes if outcome in kept]
    if len(outcomes) > MAX_ROWS or any(odds.cut for odds in every):
        ends = [odds.quantile(Fraction(n, _TOO_RARE)) for odds in every for n in (1, _TOO_RARE - 1)]
        low, high = min(ends), max(ends)
        outcomes = [outcome for outcome in outcomes if low <= outcome <= high]
    width = -(-len(outcomes) // MAX_ROWS)
    return [outcomes[start : start + width] for start in range(0, len(outcomes), width)]


def said(outcome: Any) -> str:
    return ("yes" if outcome else "no") if isinstance(outcome, bool) else shown(outcome)


def label(band: Sequence[Any]) -> str:
    return said(band[0]) if len(band) == 1 else f"{said(band[0])} to {said(band[-1])}"


def share(odds: Distribution[Any], band: Sequence[Any]) -> Fraction:
    return Fraction(sum(odds.weights.get(outcome, 0) for outcome in band), odds.total)


def summary(odds: Distribution[Any]) -> str:
    mean, median = float(odds.mean()), odds.quantile(0.5)
    return f"mean {mean:.2f}, deviation {odds.deviation():.2f}, median {median}"


def points(difference: Fraction | float) -> Cell:
    """A change of chance, in percentage points."""
    return Marked(f"{float(difference) * 100:+.1f}") if difference else ""


def _left_out(every: Sequence[Distribution[Any]], rows: list[list[Any]]) -> list[Block]:
    listed = [outcome for band in rows for outcome in band]
    missing = max(1 - share(odds, listed) for odds in every)
    if not missing:
        return []
    return [
        Text(f"Rarer results, {percent(missing, 2)} in all, are left to --json and --csv.", "quiet")
    ]


def one_field(
    name: str,
    odds: Distribution[Any],
    order: Sequence[Any] = (),
    book: Distribution[Any] | None = None,
) -> list[Block]:
    """Chances with bars and running totals; beside the book's, where house rules changed them."""
    if len(odds.weights) == 1 and book in (None, odds) and not odds.cut:
        return [Text(f"{name}: {said(*odds.weights)}, for certain")]
    every = [odds] if book is None else [odds, book]
    rows, numeric = bands(every, order), all(map(is_numeric, every))
    shares = [share(odds, band) for band in rows]
    columns: dict[str, list[Cell]] = {"Chance": [percent(chance) for chance in shares]}
    columns[""] = [Bar(float(chance / max(shares))) for chance in shares]
    if numeric:
        below = list(accumulate(shares, initial=odds.at_most(rows[0][0]) - odds.chance(rows[0][0])))
        columns["At least"] = [percent(1 - chance) for chance in below[:-1]]
        columns["At most"] = [percent(chance) for chance in below[1:]]
    elif odds.total < 10**9:
        columns["Exactly"] = [str(chance) for chance in shares]
    if book is not None:
        before = [share(book, band) for band in rows]
        columns["Book"] = [percent(chance) for chance in before]
        columns["Change"] = [points(a - b) for a, b in zip(shares, before, strict=True)]
    table = list(zip(map(label, rows), *columns.values(), strict=True))
    blocks: list[Block] = [Grid([name, *columns], table)]
    if numeric:
        was = "" if book is None else f"; by the book, mean {float(book.mean()):.2f}"
        blocks.append(Text(f"{name}: {summary(odds)}{was}"))
    return blocks + _left_out(every, rows)


def side_by_side(
    name: str,
    every: Mapping[str, Distribution[Any]],
    order: Sequence[Any] = (),
    differences: bool = False,
) -> list[Block]:
    """Several distributions over the same rows. Differences are from the first."""
    all_odds = list(every.values())
    rows, numeric = bands(all_odds, order), all(map(is_numeric, all_odds))
    shares = [[share(odds, band) for band in rows] for odds in all_odds]
    tallest = max(map(max, shares))
    heads: list[str] = [name]
    columns: list[list[Cell]] = [[*map(label, rows), "mean"]]
    for title, odds, its in zip(every, all_odds, shares, strict=True):
        heads += [title, ""]
        columns.append([*map(percent, its), f"{float(odds.mean()):.2f}" if numeric else ""])
        columns.append([*(Bar(float(chance / tallest)) for chance in its), ""])
        if differences and its is not shares[0]:
            gain = odds.mean() - all_odds[0].mean() if numeric else 0
            heads.append("Change")
            changes = [points(a - b) for a, b in zip(its, shares[0], strict=True)]
            columns.append([*changes, Marked(f"{float(gain):+.2f}") if gain else ""])
    table = list(zip(*columns, strict=True))
    return [Grid(heads, table if numeric else table[:-1]), *_left_out(all_odds, rows)]


def two_fields(
    names: Sequence[str], odds: Distribution[Any], orders: Sequence[Sequence[Any]] = ((), ())
) -> list[Block]:
    """One field down and another across: as counts where they are small, or else as chances."""
    down, across = (ordered((pair[i] for pair in odds.weights), orders[i]) for i in (0, 1))
    if len(down) > MAX_ROWS * 4 or len(across) > MAX_COLUMNS:
        raise TooBig(f"{len(down)} by {len(across)} values is too many for one table. Use --csv")
    common = gcd(*odds.weights.values())
    total = odds.total // common

    def cell(pair: tuple[Any, Any]) -> Cell:
        if pair not in odds.weights:
            return ""
        return odds.weights[pair] // common if total <= 10_000 else percent(odds.chance(pair))

    rows = [[said(row), *(cell((row, column)) for column in across)] for row in down]
    unit = f", in {total:,}" if total <= 10_000 else ""
    return [Grid([names[0], *map(said, across)], rows, f"{names[0]} down, {names[1]} across{unit}")]
