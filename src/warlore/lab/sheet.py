"""The rules in force as a printable PDF, with look-up grids and the club's changes marked."""

from contextlib import suppress
from importlib.resources import files
from typing import Any

import msgspec

from warlore.engine.game import Game
from warlore.engine.procedure import Procedure
from warlore.engine.report import Grid, Marked, percent
from warlore.engine.rulebook import Entry, Rulebook, Rules
from warlore.errors import BadInput
from warlore.lab.formats import cell_text
from warlore.lab.grid import Axis, sweep
from warlore.lab.reference import grouped, value_words
from warlore.lab.subjects import Rule

MOST_GRIDS = 4
MOST_DOWN, MOST_ACROSS = 13, 7


def _chart(grid: Grid) -> dict[str, Any]:
    rows = [[[cell_text(cell), not n] for n, cell in enumerate(row)] for row in grid.rows]
    return {"title": grid.title, "note": "", "columns": grid.columns, "rows": rows}


def _entry(entry: Entry, group: str, shared_note: str) -> dict[str, Any]:
    name = entry.key.removeprefix(f"{group}.") if entry.takes else entry.value.name
    name = name.replace("_", " ").replace(".", ", ")
    return {
        "name": name[:1].upper() + name[1:],
        "value": value_words(entry).replace("_", " "),
        "note": "" if entry.note == shared_note else entry.note,
        "house": bool(entry.changed_by),
        "assumed": entry.origin == "assumed" or bool(entry.assumed),
    }


def _look_up(game: Game, procedure: Procedure[..., Any], book: Rulebook) -> dict[str, Any] | None:
    """A grid over the first two numbers that a procedure needs; a cost goes across."""
    usual = procedure.usual(book)
    needed = [field for field in procedure.parameters if field.required] or procedure.parameters
    scales = [f for f in needed if len(usual[f.name]) > 1 and type(usual[f.name][0]) is int][:2]
    scales.sort(key=lambda field: field.about.cost)
    limits = (MOST_DOWN, MOST_ACROSS)
    axes = [
        Axis(f.name, tuple(usual[f.name][:most])) for f, most in zip(scales, limits, strict=False)
    ]
    asked, swept_over = game.first_asked(procedure, book), [axis.name for axis in axes]
    fixed = {name: value for name, value in asked.items() if name not in swept_over}
    with suppress(BadInput):
        swept = sweep(Rule(game.name, procedure), book, axes, fixed)
        is_chance = swept.what.startswith("chance")
        if all(
            square.value is None or square.value % 1 == 0 for row in swept.rows for square in row
        ):
            return None  # No dice to look up.
        has_best = scales[-1].about.cost or scales[-1].about.option
        rows = [
            [
                [
                    "–" if s.value is None else percent(s.value, 0)[:-1] if is_chance else s.text,
                    has_best and isinstance(cell, Marked),
                ]
                for s, cell in zip(row, swept.cells(row), strict=True)
            ]
            for row in swept.rows
        ]
        downs = list(map(cell_text, axes[0].values)) if axes[1:] else [""]
        where = [f"{axes[0].name} down"] * len(axes[1:]) + [f"{axes[-1].name} across"]
        where += [f"{name} {value}" for name, value in fixed.items()]
        unit = "Per cent" if is_chance else "The"
        return {
            "title": procedure.name.replace("_", " ").capitalize(),
            "is_chance": is_chance,
            "note": f"{procedure.summary} {unit} {swept.what}; {', '.join(where)}.",
            "columns": ["", *map(str, axes[-1].values)],
            "rows": [[[down, True], *row] for down, row in zip(downs, rows, strict=True)],
        }
    return None


def sheet(game: Game, book: Rulebook, paper: str = "a4") -> bytes:
    """The template gets everything as JSON strings, so nothing a user wrote is read as markup."""
    import typst

    sections = []
    for name, group in grouped(book, game.in_force(book).values()).items():
        note = book.tables[name].note if name in book.tables else ""
        title = name.replace("_", " ").replace(".", ": ").capitalize()
        sections.append(
            {"title": title, "note": note, "entries": [_entry(e, name, note) for e in group]}
        )
    asked = [example.procedure.partition(".")[2] for example in game.examples]
    procedures = sorted(game.procedures.values(), key=lambda procedure: procedure.name not in asked)
    grids = [grid for procedure in procedures if (grid := _look_up(game, procedure, book))]
    grids = [g for n, g in enumerate(grids) if all(g["rows"] != o["rows"] for o in grids[:n])]
    grids.sort(key=lambda grid: not grid["is_chance"])
    data = {
        "title": game.title,
        "credit": game.credit,
        "houses": book.houses,
        "removed": [key for key in game.rulebook.entries if key not in book.entries],
        "paper": paper,
        "grids": [
            *map(_chart, game.charts(Rules(book)) if game.charts else ()),
            *grids[:MOST_GRIDS],
        ],
        "sections": sections,
    }
    template = files(__package__).joinpath("sheet.typ").read_bytes()
    return typst.compile(
        template, format="pdf", sys_inputs={"data": msgspec.json.encode(data).decode()}
    )
