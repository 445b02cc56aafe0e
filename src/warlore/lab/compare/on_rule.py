"""Rule sets compared on one procedure's exact odds."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from warlore.engine.fields import Field, shown
from warlore.engine.odds import Odds
from warlore.engine.question import Question, ask
from warlore.engine.report import Block, Cell, Drawing, Grid, Report, Text
from warlore.errors import BadInput, Illegal
from warlore.lab import charts, tables
from warlore.lab.compare.sets import Books
from warlore.lab.grid import Axis, Swept, sweep
from warlore.lab.measures import measures
from warlore.lab.subjects import Rule


def _distributions(odds: Mapping[str, Odds], chart: bool) -> list[Block]:
    blocks: list[Block] = []
    for name, field in next(iter(odds.values())).fields.items():
        every = {title: its.of(name) for title, its in odds.items() if name in its.fields}
        blocks += tables.side_by_side(name, every, field.choices, differences=True)
        if chart:
            rows = tables.bands(list(every.values()), field.choices)
            series = {t: [float(tables.share(d, band)) for band in rows] for t, d in every.items()}
            blocks.append(
                Drawing(
                    charts.bars(name, list(map(tables.label, rows)), series),
                    f"The odds of each {name}",
                )
            )
    return blocks


def _sweeps(rule: Rule, question: Question, books: Books, *along: Field) -> dict[str, Swept]:
    """The main measure over the usual values of these parameters, under each rule set."""
    usual = rule.procedure.usual(question.book)
    axes = [Axis(field.name, tuple(usual[field.name][:24])) for field in along]
    swept = {}
    for title, book in books.items():
        with suppress(BadInput):
            swept[title] = sweep(rule, book, axes, question.parameters)
    return swept if len(swept) == len(books) else {}


def _option_flips(swept: Mapping[str, Swept]) -> list[Block]:
    """The rows of a grid whose best column is not the same under every rule set."""
    first = next(iter(swept.values()))
    option, rows = first.axes[-1], list[list[Cell]]()
    for index, context in enumerate(first.axes[0].values if len(first.axes) > 1 else ["as asked"]):
        picks = []
        for grid in swept.values():
            row = grid.rows[index]
            best = grid.best(row)
            picks.append(
                (option.values[best.index(True)], row[best.index(True)].text)
                if any(best)
                else ("any", "")
            )
        if len({pick for pick, _ in picks}) > 1:
            rows.append(
                [
                    shown(context),
                    *(f"{shown(pick)} ({text})" if text else pick for pick, text in picks),
                ]
            )
    title = f"Where the best {option.name} flips, by the {first.what}"
    return (
        [Grid([first.axes[0].name if len(first.axes) > 1 else "", *swept], rows, title)]
        if rows
        else []
    )


def _leads(swept: Mapping[str, Swept], chart: bool) -> list[Block]:
    """Where along one parameter each rule set is kinder to the acting player than the first."""
    (base_title, base), *others = swept.items()
    axis, blocks = base.axes[0], list[Block]()
    for title, other in others:
        signs = [
            (value, (b.value > a.value) - (b.value < a.value))
            for value, a, b in zip(axis.values, base.rows[0], other.rows[0], strict=True)
            if a.value is not None and b.value is not None and a.value != b.value
        ]
        for (before, was), (after, now) in pairwise(signs):
            if was != now:
                way = "higher" if now > 0 else "lower"
                flip = f"Between {axis.name} {shown(before)} and {shown(after)} it flips"
                blocks.append(
                    Text(f"{flip}: the {base.what} becomes {way} under {title} than {base_title}.")
                )
    series = {title: [square.value for square in grid.rows[0]] for title, grid in swept.items()}
    if chart and len({tuple(values) for values in series.values()}) > 1:
        drawing = charts.lines(axis.name, list(map(shown, axis.values)), series, base.what)
        blocks.append(Drawing(drawing, f"The {base.what} by {axis.name}"))
    return blocks


def on_rule(rule: Rule, books: Books, values: Mapping[str, Any], chart: bool) -> Report:
    odds, forbidden = {}, {}
    for title, book in books.items():
        question = ask(rule.procedure, book, **values)
        try:
            odds[title] = question.odds()
        except Illegal as why:
            forbidden[title] = str(why)
    if not odds:
        raise Illegal(next(iter(forbidden.values())))
    blocks: list[Block] = [
        Text(f"Not allowed under {title}: {why}", "warning") for title, why in forbidden.items()
    ]
    blocks += _distributions(odds, chart)
    usual = rule.procedure.usual(question.book)
    varied = [field for field in rule.parameters if len(usual[field.name]) > 1]
    options = [field for field in varied if field.about.option or field.about.cost]
    scales = [f for f in varied if all(type(value) is int for value in usual[f.name])]
    flips: list[Block] = []
    for option in options:
        context = [field for field in scales if field not in options][:1]
        if swept := _sweeps(rule, question, books, *context, option):
            flips += _option_flips(swept)
    for scale in scales[:3]:
        if swept := _sweeps(rule, question, books, scale):
            flips += _leads(swept, chart)
    if all(isinstance(block, Drawing) for block in flips):
        flips.insert(
            0, Text("The better option is the same under each, over the usual values.", "quiet")
        )
    sets = [
        {
            "name": title,
            **(_summary(odds[title]) if title in odds else {"forbidden": forbidden[title]}),
        }
        for title in books
    ]
    told = [f if isinstance(f, Grid) else f.text for f in flips if isinstance(f, Grid | Text)]
    rows: list[list[Cell]] = [
        [title, name, shown(value), float(its.chance(**{name: value}))]
        for title, its in odds.items()
        for name, field in its.fields.items()
        for value in tables.ordered(its.of(name).weights, field.choices)
    ]
    rows += [[title, "not allowed", why, ""] for title, why in forbidden.items()]
    figures = Grid(["rule set", "field", "value", "chance"], rows)
    assumes = [assumed for its in odds.values() for assumed in its.assumes]
    return Report("", blocks + flips, {"sets": sets, "flips": told}, assumes, figures=figures)


def _summary(odds: Odds) -> dict[str, Any]:
    return {
        "measures": {str(m): float(m.of(odds)) for m in measures(odds.fields.values())},
        "outcomes": [{"outcome": outcome, "chance": c} for outcome, c in odds.outcomes.items()],
    }
