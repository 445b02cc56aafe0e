"""Rule sets compared on a game's own command, such as a duel."""

from collections.abc import Mapping
from typing import Any

from warlore.engine.report import Block, Cell, Drawing, Grid, Marked, Report, Text
from warlore.engine.rulebook import Rules
from warlore.lab import charts
from warlore.lab.batches import Runner
from warlore.lab.compare.sets import Books
from warlore.lab.formats import cell_text
from warlore.lab.subjects import Errand, figures


def _advice(report: Report) -> dict[tuple[str, str], str]:
    """What each row of a command's tables marks as best."""
    return {
        (block.title or block.columns[0], cell_text(row[0])): ", ".join(marked)
        for block in report.blocks
        if isinstance(block, Grid)
        for row in block.rows
        if (marked := [cell.text for cell in row if isinstance(cell, Marked)])
    }


def on_errand(
    errand: Errand, books: Books, values: Mapping[str, Any], chart: bool, runner: Runner
) -> Report:
    reports = {
        title: errand.run(Rules(book), values, runner.progress) for title, book in books.items()
    }
    numbers = {title: figures(report) for title, report in reports.items()}
    first, *_ = numbers.values()
    rows = []
    for name, base in first.items():
        row: list[Cell] = [name.replace("_", " "), f"{base:.2f}"]
        for its in list(numbers.values())[1:]:
            change = its.get(name, 0) - base
            row += [
                f"{its.get(name, 0):.2f}",
                Marked(f"{change:+.2f}") if abs(change) > 1e-9 else "",
            ]
        rows.append(row)
    heads = [head for title in list(books)[1:] for head in (title, "Change")]
    blocks: list[Block] = [Grid(["", next(iter(books)), *heads], rows)]
    advice = [_advice(report) for report in reports.values()]
    flips = [
        [": ".join(place), *(its.get(place, "–") for its in advice)]
        for place in advice[0]
        if len({its.get(place) for its in advice}) > 1
    ]
    if flips:
        blocks.append(Grid(["", *books], flips, "Where the better option flips"))
    if chart:
        for name in list(first)[:3]:
            series = {"": [its.get(name, 0) for its in numbers.values()]}
            words = name.replace("_", " ")
            blocks.append(Drawing(charts.bars("rule set", list(books), series, words), words))
        for title, report in reports.items():
            blocks += [Text(f"Under {title}", "heading"), *report.blocks]
    data = {"sets": [{"name": title, **its} for title, its in numbers.items()], "flips": flips}
    plain: list[list[Cell]] = [
        [title, name, value] for title, its in numbers.items() for name, value in its.items()
    ]
    assumes = [assumed for report in reports.values() for assumed in report.assumes]
    return Report("", blocks, data, assumes, figures=Grid(["rule set", "figure", "value"], plain))
