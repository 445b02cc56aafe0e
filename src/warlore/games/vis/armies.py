"""Army lists, from a spreadsheet: Core and Special troops, and their scouting strength."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct

from warlore.engine.convert import pick
from warlore.engine.files import File
from warlore.engine.game import Job, command
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Rules
from warlore.engine.spreadsheet import (
    RUN_TOGETHER,
    Columns,
    Line,
    Listing,
    has_header,
    is_date,
    read_listings,
    span,
    whole_number,
)
from warlore.errors import BadInput, TooBig, at
from warlore.games.vis.beasts import BEASTS
from warlore.games.vis.scouting import scouts
from warlore.games.vis.troops import Troops, read_troops, weights

MAX_ENTRIES = 500
MOST = 1000
COLUMNS = Columns(
    {
        "name": [
            "base",
            "troops",
            "troop",
            "unit",
            "type",
            "troop type",
            "troop name",
            "description",
        ],
        "number": ["no", "#"],
        "limits": ["limit", "allowed", "min-max"],
        "min": ["minimum"],
        "max": ["maximum"],
        "taken": ["bases", "count", "qty", "quantity", "chosen", "no taken"],
        "order": ["formation"],
        "weight": ["wt"],
        "experience": ["exp", "quality"],
        "strength": ["str", "sp"],
        "weapons": ["weapon", "arms"],
        "points": ["pts", "cost", "points each", "cost each"],
        "special": ["list", "core/special", "section"],
    },
    required=["order", "weight"],
)
_SECTION = re.compile(r"(core|special)(?: troops)?:?", re.IGNORECASE)
_TITLE = re.compile(r"(?!sep=).")  # Excel puts this above a table.
_RANGE = re.compile(r"'?(\d{1,3}) ?(?:[-\u2010-\u2014−]|to) ?(\d{1,3})")
_TOTAL = re.compile(r"\b(?:sub)?totals?\b", re.IGNORECASE)
_SPECIAL = re.compile(r"\s*\(special\)", re.IGNORECASE)


class Entry(Struct, frozen=True):
    """One line of an army list."""

    name: str
    troops: Troops
    strength: int
    special: bool = False
    limits: tuple[int, int] | None = None
    taken: int | None = None
    points: int | None = None


class ArmyList(Struct):
    name: str
    entries: list[Entry]
    unread: list[str] = []
    """The headings of the columns that were passed over."""


def beasts_in(rules: Rules, entries: Sequence[Entry]) -> tuple[Any, ...]:
    """Core or Special, taken or not, they make the army's horses familiar with them."""
    arms = {weight.arm for entry in entries for weight in weights(rules, entry.troops.weight)}
    return tuple(beast for beast in BEASTS if beast in arms)


def usual_strength(rules: Rules, order: str, experience: str) -> int:
    steps, levy = rules.troops.experience, rules.troops.strength
    if order not in levy or not experience:
        raise BadInput("give its strength; or its experience, if it is in CO, OO or SO")
    word = experience.lower().rstrip(".").replace("avg", "av")
    begun = [name for name in steps if name.startswith(word)]
    strength: int = levy[order] + steps[begun[0] if begun else pick("experience", word, steps)]
    return strength


def _whole(cell: str, what: str, least: int = 0, most: int = MOST) -> int | None:
    number = whole_number(cell)
    if cell and (number is None or not least <= number <= most):
        raise BadInput(f"{what} must be a whole number from {least} to {most}, not {cell[:40]!r}")
    return number


def _limits(cell: str) -> tuple[int, int] | None:
    if is_date(cell):
        raise BadInput(f"{cell!r} is a date. Format the column as text, and type the range again")
    if not (found := _RANGE.fullmatch(cell)):
        return None
    if int(found[1]) > int(found[2]):
        raise BadInput(f"the range {cell} runs backwards")
    return int(found[1]), int(found[2])


def _entry(rules: Rules, listing: Listing, line: Line, special: bool) -> Entry:
    if line.is_run_together:
        raise BadInput(RUN_TOGETHER)
    cells = {name: listing.cell(line, name) for name in COLUMNS.headings}
    cells |= {name: "" for name, cell in cells.items() if cell in ("-", "–", "—")}
    counted = "taken" in listing.columns
    if listing.columns.keys() & {"limits", "min", "max"}:
        # Beside a column of limits, No. is how many are taken.
        counted = counted or "number" in listing.columns
        cells["taken"] = cells["taken" if "taken" in listing.columns else "number"]
        cells["number"] = cells["limits"] or span(cells["min"], cells["max"])
    if not cells["weight"]:
        raise BadInput("it has no weight")
    troops = read_troops(rules, cells["order"], cells["weight"], cells["weapons"])
    limits, taken = _limits(cells["number"]), _whole(cells["taken"], "the number taken")
    if not limits and (number := _whole(cells["number"], "the number, if not a range like 1-3,")):
        limits, taken = ((number, number), taken) if counted else (None, number)
    if taken is None and (counted or (cells["number"] and not limits)):
        taken = 0
    if cells["special"]:
        marks = ("special", "s", "yes", "x", "true", "core", "c", "no", "false")
        special = pick("list", cells["special"], marks) in marks[:5]
    strength = _whole(cells["strength"], "strength", 1, 100)
    return Entry(
        _SPECIAL.sub("", cells["name"]) or troops.codes,
        troops,
        strength or usual_strength(rules, troops.order, cells["experience"]),
        special or bool(_SPECIAL.search(cells["name"])),
        limits,
        taken,
        _whole(cells["points"], "points"),
    )


def _alone(line: Line) -> str:
    """The words of a row that has nothing else in it."""
    cells = [cell for cell in line.cells if cell]
    return cells[0] if len(cells) == 1 else ""


def _lists_troops(listing: Listing, line: Line) -> bool:
    """Titles, notes and totals do not."""
    filled = {name for name in listing.columns if listing.cell(line, name)}
    if _alone(line):
        return line.is_run_together
    if any(_TOTAL.search(cell) for cell in line.cells):
        return filled >= {"name", "order", "weight"}
    limited = any(_RANGE.fullmatch(listing.cell(line, name)) for name in ("number", "limits"))
    named = "name" in filled and ("strength" in filled or limited)
    return named or bool(filled & {"order", "weight"})


def read_armies(file: File, rules: Rules) -> list[ArmyList]:
    """A header under a new title, or on a new sheet, starts a new army."""
    armies: list[ArmyList] = []
    sheet, special = None, False
    listings = read_listings(file, COLUMNS)
    if sum(len(listing.lines) for listing in listings) > MAX_ENTRIES:
        raise TooBig(f"{file.name}: it may list at most {MAX_ENTRIES} rows of troops")
    for listing in listings:
        new_sheet, sheet = listing.header.sheet != sheet, listing.header.sheet
        heads = [_alone(line) for line in (listing.above if new_sheet else listing.above[-1:])]
        titles = [head for head in heads if _TITLE.match(head) and not _SECTION.fullmatch(head)]
        if new_sheet or titles:
            armies.append(ArmyList(titles[0] if titles else sheet or Path(file.name).stem, []))
            special = False
        read, headings = listing.columns.values(), enumerate(listing.header.cells)
        armies[-1].unread += (cell[:30] for column, cell in headings if cell and column not in read)
        for line in (*listing.above[-1:], *listing.lines):
            if section := _SECTION.fullmatch(_alone(line)):
                special = section[1].lower() == "special"
            elif line.number > listing.header.number and _lists_troops(listing, line):
                with at(f"{file.name}: {line.place}"):
                    armies[-1].entries.append(_entry(rules, listing, line, special))
    if not (armies := [army for army in armies if army.entries]):
        raise BadInput(f"{file.name}: no troops are listed under a header with Order and Weight")
    return armies


def findings(entries: Sequence[Entry]) -> Iterator[dict[str, str]]:
    """Special troops come once only. Core troops come in any number that keeps their ratios."""
    limited = [(e, e.taken, *e.limits) for e in entries if e.limits and e.taken is not None]
    for entry, taken, _, most in limited:
        if entry.special and taken > most:
            message = f"{entry.name} are Special: at most {most} may be taken, not {taken}."
            yield {"kind": "special", "message": message}
    core = [row for row in limited if not row[0].special]
    times = max([1, *(-(-taken // most) for _, taken, _, most in core if most)])
    for entry, taken, least, most in core:
        if not least * times <= taken <= most * times:
            army = f"An army of {times} times the list" if times > 1 else "The list"
            message = f"{army} has {least * times}-{most * times} {entry.name}, not {taken}."
            yield {"kind": "ratio", "message": message}


def _total(entries: Sequence[Entry], each: Sequence[int]) -> tuple[int, int]:
    """The least and the most, which are one if the army has been chosen."""
    counts = [(e.limits or (1, 1)) if e.taken is None else (e.taken, e.taken) for e in entries]
    least, most = (
        sum(n[end] * value for n, value in zip(counts, each, strict=True)) for end in (0, 1)
    )
    return least, most


def _span(least: int, most: int) -> str:
    return f"{least}" if least == most else f"{least}-{most}"


def _reported(rules: Rules, listed: ArmyList) -> tuple[list[Block], dict[str, Any]]:
    entries, by_weight = listed.entries, rules.scouting.enabled
    scouting = [scouts(rules, entry.troops) if by_weight else 0 for entry in entries]
    totals = {"bases": _total(entries, [1] * len(entries))}
    if all(entry.points is not None for entry in entries):
        totals["points"] = _total(entries, [entry.points or 0 for entry in entries])
    if by_weight:
        totals["scouting"] = _total(entries, scouting)
    troops = [
        {
            "name": entry.name,
            "list": "Special" if entry.special else "Core",
            "allowed": _span(*entry.limits) if entry.limits else None,
            "taken": entry.taken,
            "order": entry.troops.order,
            "weight": entry.troops.weight,
            "weapons": " ".join(entry.troops.weapons),
            "strength": entry.strength,
            "points": entry.points,
            "scouts": scouted if by_weight else None,
        }
        for entry, scouted in zip(entries, scouting, strict=True)
    ]
    columns = [name for name in troops[0] if any(row[name] is not None for row in troops)]
    rows = [["" if row[name] is None else str(row[name]) for name in columns] for row in troops]
    beasts, found = beasts_in(rules, entries), list(findings(entries))
    blocks: list[Block] = [
        Grid([name.title() for name in columns], rows, listed.name),
        Text(" ".join(f"{name.title()}: {_span(*total)}." for name, total in totals.items())),
        Text(f"Its list has {' and '.join(beasts) or 'neither elephants nor camels'}."),
        *(Text(finding["message"], "warning") for finding in found),
    ]
    if unread := list(dict.fromkeys(listed.unread)):
        blocks.append(Text(f"Columns that are not read: {', '.join(unread)}.", "quiet"))
    if not by_weight:
        blocks.append(Text("Amendment 5 is switched off: count scouting from the book.", "quiet"))
    counted = {name: least if least == most else None for name, (least, most) in totals.items()}
    data = {"name": listed.name, **counted, "ranges": totals, "list_has": beasts}
    return blocks, data | {"troops": troops, "findings": found, "unread_columns": unread}


@command
def army(job: Job) -> Report:
    """Read Vis Bellica and Vis Magica army lists, with their scouting strength."""
    if not job.files:
        raise BadInput("give an army list: a spreadsheet with the columns Order and Weight")
    listed = (army for file in job.files for army in read_armies(file, job.rules))
    reports = [_reported(job.rules, army) for army in listed]
    return Report(
        "Vis Bellica armies",
        [block for blocks, _ in reports for block in blocks],
        {"armies": [data for _, data in reports]},
        job.rules.assumptions(),
        has_findings=any(data["findings"] for _, data in reports),
    )


# By Weight alone, so that a list which lacks Order is told so.
army.recognises = lambda file: has_header(file, replace(COLUMNS, required=["weight"]))
