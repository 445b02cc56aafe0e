"""Finds the lists in a file, and sorts each one's rows into entries, totals, rituals and prose."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath

from msgspec import Struct

from warlore.engine.files import File
from warlore.engine.spreadsheet import (
    RUN_TOGETHER,
    Columns,
    Line,
    Listing,
    number,
    read_listings,
    span,
    whole_number,
)
from warlore.errors import BadInput, TooBig

MAX_LISTS = 100
MAX_ENTRIES = 500
MAX_TITLE = 100

_PER_BASE = [f"{cost}{per} base" for cost in ("points", "pts", "cost") for per in ("", " per")]
COLUMNS = Columns(
    {
        "type": ["troop type", "troop", "troops", "element", "element type", "unit type"],
        "name": ["names", "unit", "units", "unit name", "description"],
        "limits": ["min/max", "limit", "allowed", "range"],
        "min": ["minimum"],
        "max": ["maximum"],
        "count": ["no", "nr", "#", "number", "qty", "quantity", "bases", "elements", "no of bases"],
        "price": ["points", "pts", "cost", "points each", "cost each", "each", "ap", *_PER_BASE],
        "total": ["totals", "total points", "total pts", "total cost", "sum", "subtotal"],
        "level": ["lvl"],
        "command": ["cmd"],
        "notes": ["note", "traits", "special", "special rules", "comments", "remarks"],
    },
    required=["count", "price"],
)

_STATED = {
    "mages": r"(\d{1,6}) ?mages?(?:[ -]personalit(?:y|ies))?",
    "personalities": r"(\d{1,6}) ?personalit(?:y|ies)",
    "fantasy": r"(\d{1,6}) ?(?:fantasy|magical)(?: bases?)?",
    "break": r"break(?:s|ing)?(?: ?points?| at| on)?[ :=]{0,3}(\d{1,6})",
    "bases": r"(\d{1,6}) ?(?:bases?|elements?)|bases[ :=]{1,3}(\d{1,6})",
    "points": r"(\d{1,6}) ?(?:points|pts)|total[ :=]{1,3}(\d{1,6})(?: ?points| ?pts)?",
}
_FILLER = re.compile(r"\b(?:and|elements?|grand|army|totals?|points|sum)\b|\W", re.IGNORECASE)
_SUBTOTAL = re.compile(r"sub\W?totals?\b.*|.* (?:sub\W?)?totals?:?", re.IGNORECASE)
_RITUAL = re.compile(r"(?:\S{1,12} )?rituals?\b(?: spells?)?(?P<colon> ?:)?", re.IGNORECASE)
DIFFICULTY = re.compile(r"\bdifficulty\W{0,3}(\d{1,3})\b", re.IGNORECASE)


class Finding(Struct, frozen=True):
    kind: str
    message: str
    row: int


@dataclass
class Entry:
    """A row that buys bases or upgrades, as its cells stand."""

    line: Line
    labels: tuple[str, ...]
    """The type and name cells, those that are filled."""
    limits: str
    count: str
    price: str
    total: str
    level: str
    command: str
    notes: list[str]

    @property
    def label(self) -> str:
        return " ".join(self.labels)


@dataclass
class Written:
    """One list, as its owner wrote it."""

    name: str
    header: Line
    terrain: list[str]
    entries: list[Entry] = field(default_factory=list)
    stated: dict[str, tuple[int, Line]] = field(default_factory=dict)
    """The list's own totals: points, bases, break, mages, personalities, fantasy."""
    rituals: list[tuple[str, Line]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    last_row: int = 0

    @property
    def ended(self) -> bool:
        """Whether totals or rituals have come since the last entry, so that prose may follow."""
        last = self.entries[-1].line.number if self.entries else 0
        return any(line.number > last for _, line in (*self.stated.values(), *self.rituals[-1:]))


def find_lists(file: File) -> list[Written]:
    listings = read_listings(file, COLUMNS)
    if not listings:
        raise BadInput(
            f"{file.name}: found no army list. A list starts with a header row that has No. and "
            "Points, as in Name, Min/Max, No., Points, Total, with tabs, commas or semicolons "
            "between its cells (spaces alone cannot show which are empty)"
        )
    if len(listings) > MAX_LISTS:
        raise TooBig(f"{file.name}: a file may hold at most {MAX_LISTS} lists")
    found: list[Written] = []
    for listing in listings:
        same_sheet = found and found[-1].header.sheet == listing.header.sheet
        found.append(_Layout(listing).read(file, found[-1].last_row if same_sheet else 0))
    if not any(written.entries for written in found):
        raise BadInput(f"{file.name}: {found[0].header.place}: this header has no troops under it")
    return [written for written in found if written.entries]


def _stated(text: str) -> dict[str, int] | None:
    """The totals in a line that holds nothing else, so that prose is never taken for them."""
    found = {}
    for what, pattern in _STATED.items():
        if match := re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE):
            found[what] = int(match[match.lastindex or 0])
            text = text.replace(match[0], " ", 1)
    return None if _FILLER.sub("", text) else found


class _Layout:
    def __init__(self, listing: Listing) -> None:
        self.listing, self.columns = listing, dict(listing.columns)
        # The printed lists head their type column, on the outside of Name, with the army's name.
        name, placed = self.columns.get("name"), set(self.columns.values())
        outer = -1 if name is None or name < self.columns["count"] else 1
        beside = (min(placed) if name is None else name) + outer
        self.titled = "type" not in self.columns and beside not in (-1, *placed)
        if self.titled:
            self.columns["type"] = beside
        self.table = {column for name, column in self.columns.items() if name != "notes"}

    def cell(self, line: Line, column: str) -> str:
        return line.cell(self.columns.get(column))

    def notes(self, line: Line) -> list[str]:
        """Its note, whole even where unquoted commas have spread it over the cells beyond."""
        text = ", ".join(
            cell for at, cell in enumerate(line.cells) if cell and at not in self.table
        )
        return [text] if text else []

    def name(self, file: File, taken: int) -> str:
        header = self.listing.header
        above = [line for line in self.listing.above if line.number > taken]
        titles = (", ".join(filter(None, line.cells)) for line in reversed(above))
        title = next((text for text in titles if len(text) <= MAX_TITLE), "")
        own = self.cell(header, "type") if self.titled else ""
        return (own or title or header.sheet or PurePath(file.name).stem)[:MAX_TITLE]

    def read(self, file: File, taken: int) -> Written:
        """`taken` is the last row that the list before this one made use of."""
        header = self.listing.header
        written = Written(self.name(file, taken), header, [])
        for at, cell in enumerate(header.cells):
            if cell and at not in self.columns.values():
                if min(self.table) < at < max(self.table):
                    written.remarks.append(f"The column {cell[:30]!r} is read only as notes.")
                else:
                    written.terrain.append(cell)
        passed: list[Line] = []
        for line in self.listing.lines:
            text = ", ".join(filter(None, line.cells))
            if self.totals(line, written) or self.entry(line, written):
                # Whatever was passed over lay inside the table, and so was not just prose.
                written.remarks += (
                    f"Nothing is counted for {each.place}, which has no number: "
                    f"{' '.join(each.cells).strip()[:60]!r}."
                    for each in passed
                )
                passed = []
            elif (ritual := _RITUAL.match(text)) and (ritual["colon"] or DIFFICULTY.search(text)):
                written.rituals.append((text[ritual.end() :], line))
            elif text.casefold().startswith("terrain:"):
                written.terrain.append(text.partition(":")[2])
            elif written.entries and not written.ended and self.notes(line) == [text]:
                written.entries[-1].notes.append(text)
            elif line.is_run_together and not written.ended:
                message = f"{text[:60]!r}, {line.place}, is not counted: {RUN_TOGETHER}."
                written.findings.append(Finding("number", message, line.number))
            else:
                passed += [] if written.ended else [line]
                continue
            if len(written.entries) > MAX_ENTRIES:
                raise TooBig(f"{file.name}: a list may have at most {MAX_ENTRIES} rows")
            written.last_row = line.number
        return written

    def totals(self, line: Line, written: Written) -> bool:
        figures = {"points": self.cell(line, "total"), "bases": self.cell(line, "count")}
        if "total" not in self.columns or not figures["points"]:
            figures["points"] = self.cell(line, "price")
        said = {at: cell for at, cell in enumerate(line.cells) if cell and number(cell) is None}
        text = " ".join(cell for at, cell in said.items() if at in self.table)
        stated = _stated(" ".join(said.values())) or _stated(text)
        # Figures with no label, and a price, are an entry that lacks its troop type.
        if stated is None and _SUBTOTAL.fullmatch(text) and not self.cell(line, "price"):
            return any(number(cell) is not None for cell in figures.values())
        if stated is None or (not text and figures["bases"] and self.cell(line, "price")):
            return False
        for what, cell in figures.items():
            if (figure := whole_number(cell)) is not None:
                stated.setdefault(what, figure)
        written.stated.update((what, (figure, line)) for what, figure in stated.items())
        return bool(stated)

    def entry(self, line: Line, written: Written) -> bool:
        if self.slipped(line):
            line = Line(line.number, ("", *line.cells), line.sheet)
            written.remarks.append(f"The cells of {line.place} are read one column to the right.")
        limits, count, price, total, level, command = (
            self.cell(line, column)
            for column in ("limits", "count", "price", "total", "level", "command")
        )
        # Below the totals comes prose, whose commas can leave a lone number in any column.
        needed = 2 if written.stated or written.rituals else 1
        if sum(number(cell) is not None for cell in (count, price, total)) < needed:
            return False
        limits = limits or span(self.cell(line, "min"), self.cell(line, "max"))
        if re.fullmatch(r"\d+([-–]\d+)?", self.cell(line, "name")) and number(total) is None:
            message = f"The cells of {line.place} are out of line: a figure is under Name."
            written.findings.append(Finding("number", message, line.number))
        labels = tuple(filter(None, (self.cell(line, "type"), self.cell(line, "name"))))
        written.entries.append(
            Entry(line, labels, limits, count, price, total, level, command, self.notes(line))
        )
        return True

    def slipped(self, line: Line) -> bool:
        """Whether pasting lost the row's empty first cell, so that its sum is a column early."""
        if not {"total", "name", "type"} <= self.columns.keys():
            return False
        count, price, total = (
            number(line.cell(self.columns[column] - 1)) for column in ("count", "price", "total")
        )
        unnamed = not re.search(r"[^\W\d]", self.cell(line, "name"))
        early = count is not None and price is not None and count * price == total
        return early and unnamed and number(self.cell(line, "total")) is None
