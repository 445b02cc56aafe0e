"""Tables as people keep them: pasted text, TSV, CSV, xlsx or ods, read as rows of text cells."""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from io import BytesIO
from unicodedata import normalize
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from msgspec import Struct

from warlore.engine.files import File, tidied
from warlore.errors import BadInput, TooBig, at

MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_CELL = 40_000
MAX_LINES_IN_A_ROW = 50
MAX_SHEETS = 100
MAX_LAID_OUT = 200_000_000
MAX_UNPACKED = 20_000_000
MAX_MEMBERS = 1_000
SEPARATORS = "\t;,|"
RUN_TOGETHER = "spaces cannot part a row's cells. Use what the header has between its own"
_TOO_WIDE = f"it may use at most {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|mär|mrz|apr(?:il)?|ma[iy]|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[ T][\d:]+(?: ?[ap]m)?)?"
    rf"|\d\d?\.?[-/ ]?{_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]?\d{{1,4}}(?:, \d{{4}})?",
    re.IGNORECASE,
)
# Two figures side by side, or a range first and a figure last: prose has neither.
_FIGURES = re.compile(r"(?<!\S)(\d{1,3}[-–])?\d{1,3} \d\d?(?!\S)|^\d\d?[-–]\d\d? .* \d{1,3}$")
_ODS_ERROR = re.compile(rb' office:string-value=""| calcext:value-type="error"')
_XLSX_ERROR = re.compile(rb'(<(?:\w+:)?c [^<>]{0,100}?)\bt="e"')


class Line(Struct, frozen=True):
    """A row with something in it, numbered as its owner sees it. Cells are trimmed."""

    number: int
    cells: tuple[str, ...]
    sheet: str = ""
    """Named only in a workbook of several sheets."""

    @property
    def place(self) -> str:
        return f"sheet {self.sheet}, row {self.number}" if self.sheet else f"row {self.number}"

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and 0 <= column < len(self.cells) else ""

    @property
    def is_run_together(self) -> bool:
        """Whether it looks like a row of figures typed with spaces between its cells."""
        cells = [cell for cell in self.cells if cell]
        return len(cells) == 1 and bool(_FIGURES.search(cells[0]))


@dataclass(frozen=True)
class Columns:
    """The header to look for. A heading's case, spaces, punctuation and (asides) do not matter."""

    headings: Mapping[str, Sequence[str]]
    """Each column's name, with the other headings that people give it."""
    required: Sequence[str]

    @cached_property
    def _names(self) -> dict[str, str]:
        return {
            _bare(heading): name
            for name, others in self.headings.items()
            for heading in (name, *others)
        }

    def find(self, line: Line) -> dict[str, int] | None:
        """Where each column is, if this row is a header."""
        if len(line.cells) < len(self.required):
            return None
        found: dict[str, int] = {}
        bare = [_bare(cell) for cell in line.cells[:MAX_COLUMNS]]
        for column, heading in enumerate(bare):
            if name := self._names.get(heading):
                found.setdefault(name, column)
        if not all(name in found for name in self.required):
            return None
        if all(line.cells.count(line.cells[found[name]]) > 1 for name in self.required):
            raise BadInput(f"{line.place}: these lists are side by side. Put one below the other")
        return found


@dataclass(frozen=True)
class Listing:
    """A header, and the rows down to the next header or the end of the sheet."""

    header: Line
    columns: Mapping[str, int]
    above: Sequence[Line]
    """The rows since the last header or the top of the sheet: a title, perhaps."""
    lines: list[Line] = field(default_factory=list)

    def cell(self, line: Line, column: str) -> str:
        """Empty if the header lacks the column."""
        return line.cell(self.columns.get(column))


def read_listings(file: File, columns: Columns) -> list[Listing]:
    """Every table in the file with such a header. Text is split by whichever mark shows one."""
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{file.name}: save this as xlsx, ods or CSV, with no password")
    if is_zip(file):
        with at(file.name):
            return list(_listings(workbook_lines(file), columns))
    text = file.text().split("\n")
    with at(file.name):
        for separator in SEPARATORS:
            if found := list(_listings(_text_lines(text, separator), columns)):
                return found
    return []


def has_header(file: File, columns: Columns) -> bool:
    """For a command's `recognises`: a file that cannot be read has none."""
    try:
        return bool(read_listings(file, columns))
    except BadInput:
        return False


def number(cell: str) -> float | None:
    """A cell such as `4`, `+4.0`, `4,5` or `1,200 pts`. None if it is no number, or is unclear."""
    text = re.sub(r"^'|\s?(pts?|points?)\.?$", "", cell, flags=re.IGNORECASE).replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([, ]\d{3}){1,2}", text):
        return float(re.sub("[, ]", "", text))
    if re.fullmatch(r"[+-]?(\d{1,9}([.,]\d\d?)?|\d([.,]\d{1,9})?[eE]\+?0?[0-8])", text):
        return float(text.replace(",", "."))
    return None


def whole_number(cell: str) -> int | None:
    value = number(cell)
    return int(value) if value is not None and value.is_integer() else None


def span(least: str, most: str) -> str:
    """The cells of a Min and a Max column as one range. Max may hold the whole of it."""
    if not most:
        return least and f"{least}+"
    return f"{least or 0}-{most}" if least or number(most) is not None else most


def is_date(cell: str) -> bool:
    """Whether this is a date, which is what a spreadsheet makes of a range such as `2-8`."""
    return bool(_DATE.fullmatch(cell))


def is_zip(file: File) -> bool:
    return file.data.startswith(b"PK\x03\x04")


def unzipped(file: File) -> dict[str, bytes]:
    """The members of a zip archive, by name. None is read past the size that it declares."""
    try:
        with ZipFile(BytesIO(file.data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_UNPACKED:
                raise TooBig(
                    f"it may unpack to at most {MAX_UNPACKED // 1_000_000} MB, "
                    f"in {MAX_MEMBERS:,} parts"
                )
            # Only these two methods unpack a piece at a time.
            if any(member.compress_type not in (0, 8) for member in members):
                raise BadInput("it is zipped in an unusual way. Save it again")
            return {m.filename: archive.open(m).read(m.file_size) for m in members}
    except BadInput:
        raise
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise BadInput("it is damaged, cut short or locked, and cannot be unzipped") from None


@lru_cache(4096)
def _bare(heading: str) -> str:
    plain = normalize("NFKC", heading[:100]).casefold()
    return re.sub(r"(?<=.)\([^()]*\)$|[^\w#]|_", "", plain)


def _listings(lines: Iterable[Line], columns: Columns) -> Iterator[Listing]:
    sheet = ""
    rows: list[Line] = []
    for line in lines:
        if line.sheet != sheet:
            sheet, rows = line.sheet, []
        if found := columns.find(line):
            yield (listing := Listing(line, found, rows))
            rows = listing.lines
        else:
            rows.append(line)


def _lines(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Line]:
    for row, raw in rows:
        cells = [" ".join(cell.split()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        line = Line(row, tuple(cells))
        if any(len(cell) > MAX_CELL for cell in cells):
            raise TooBig(f"{line.place}: a cell may hold at most {MAX_CELL:,} characters")
        if "".join(cells).strip("-:=_"):  # Not a ruled line.
            yield line


def _text_lines(text: Sequence[str], separator: str) -> Iterator[Line]:
    if len(text) > MAX_ROWS:
        raise TooBig(f"it may have at most {MAX_ROWS:,} rows")

    def rows() -> Iterator[tuple[int, list[str]]]:
        start = 0
        while start < len(text):
            ahead = (f"{line}\n" for line in text[start : start + MAX_LINES_IN_A_ROW])
            reader = csv.reader(ahead, delimiter=separator, strict=True, skipinitialspace=True)
            try:
                cells, used = next(reader), reader.line_num
            except csv.Error:
                # A quotation mark in pasted prose must not swallow the rows below it.
                cells, used = text[start].split(separator), 1
            yield start + 1, cells
            start += used

    return _lines(rows())


def workbook_lines(file: File) -> Iterator[Line]:
    from python_calamine import CalamineError, CalamineWorkbook
    from python_calamine import SheetVisibleEnum as Visibility

    sheets: dict[str, list[Line]] = {}
    height = 0
    try:
        book = CalamineWorkbook.from_filelike(_measured(unzipped(file)))
        if len(book.sheet_names) > MAX_SHEETS:
            raise TooBig(f"it may have at most {MAX_SHEETS} sheets")
        shown = (sheet for sheet in book.sheets_metadata if sheet.visible == Visibility.Visible)
        for name in (sheet.name for sheet in shown):
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            if (height := height + len(rows)) > MAX_ROWS:
                raise TooBig(_TOO_WIDE)
            if rows:
                sheets[name] = list(_lines(enumerate(([*map(_shown, row)] for row in rows), 1)))
    except (CalamineError, expat.ExpatError, LookupError) as error:
        raise BadInput(f"this workbook is damaged: {error}") from None
    for name, lines in sheets.items():
        yield from (
            Line(line.number, line.cells, name if len(sheets) > 1 else "") for line in lines
        )


def _measured(members: Mapping[str, bytes]) -> BytesIO:
    """The workbook packed afresh, so that calamine is given only what has been measured."""
    if "word/document.xml" in members or members.get("mimetype", b"").endswith(b".text"):
        raise BadInput("this is a word processor's file. Paste what it says into a plain text file")
    if not members.keys() & {"xl/workbook.xml", "content.xml"}:
        raise BadInput("this zip archive is not an xlsx or ods workbook")
    packed, extent = BytesIO(), _Extent()
    with ZipFile(packed, "w") as archive:
        for name, data in members.items():
            if data and name.endswith((".xml", ".rels")):
                # Calamine gives an error such as #REF! as an empty cell, so it is made plain text.
                data = _ODS_ERROR.sub(b"", _XLSX_ERROR.sub(rb'\1t="str"', data))
                extent.measure(data)
            elif name != "mimetype":
                continue
            archive.writestr(name, data)
    packed.seek(0)
    return packed


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return tidied(str(value.date() if isinstance(value, datetime) else value))


class _Extent:
    """Measures a workbook's sheets. Calamine lays each out from corner to corner, with a copy of
    the text in every cell that shares it, so a tiny file could take all the memory there is."""

    def __init__(self) -> None:
        self.row = self.column = self.down = self.across = 0
        self.cells = self.text = self.longest = 0
        self.in_cell = False

    def measure(self, xml: bytes) -> None:
        self.in_cell = False
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EntityDeclHandler = self._enter, self._entity
        parser.CharacterDataHandler = lambda text: self._written(len(text))
        parser.Parse(xml, True)
        if self.cells * self.longest > MAX_LAID_OUT:
            raise TooBig("it holds too much text. Copy the list to a workbook of its own")

    def _entity(self, *declared: object) -> None:
        raise BadInput("it declares XML entities, as no workbook does")

    def _written(self, length: int) -> None:
        if self.in_cell:
            self.text += length
            self.longest = max(self.longest, self.text)

    def _enter(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in _HOLD_TEXT:
            self.text, self.in_cell = 0, True
        try:
            self._place(tag, given)
            spaces = int(given.get("text:c", 0))
            self._written(max(0, spaces) + sum(len(given.get(name, "")) for name in _ODS_CONTENT))
        except ValueError:
            raise BadInput("this workbook is damaged: a cell has no proper place") from None
        if tag in ("v", "is", "f") or any(name in given for name in _ODS_CONTENT):
            self.cells += self.down * self.across
            if self.row > MAX_ROWS or self.column > MAX_COLUMNS:
                raise TooBig(_TOO_WIDE)

    def _place(self, tag: str, given: dict[str, str]) -> None:
        """Follow xlsx, where cells state their places, and ods, where they repeat."""
        if tag in ("sheetData", "table"):
            self.row = 0
        elif tag in ("row", "table-row"):
            self.down = max(1, int(given.get("table:number-rows-repeated", 1)))
            self.row, self.column = int(given.get("r", self.row + self.down)), 0
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self.across = max(1, int(given.get("table:number-columns-repeated", 1)))
            self.column += self.across
            if "r" in given:
                letters = given["r"].upper().rstrip("0123456789")
                self.row, self.column = int(given["r"][len(letters) :]), 0
                for letter in letters[:5]:
                    self.column = self.column * 26 + ord(letter) - ord("A") + 1


_HOLD_TEXT = ("si", "c", "table-cell", "covered-table-cell")
_ODS_CONTENT = (
    "table:formula",
    "office:value-type",
    *(f"office:{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-")),
)
