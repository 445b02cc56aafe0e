"""A hex map as text that an owner can type in.

    01 02 03
01  B  G  .
02  W  B  G
city 0102 Danna
mountain 0101 0201
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from warlore.board.hex import MAX_SIDE, NO_HEX, Hex, HexMap, Low, hex_at
from warlore.engine.convert import pick
from warlore.engine.files import File
from warlore.engine.spreadsheet import is_zip, workbook_lines
from warlore.errors import BadInput, TooBig, at

MAX_LINES = 20_000
MAX_LINE = 2_000
SKETCH_COLUMNS, SKETCH_ROWS = 22, 26
"""The most in a sketch, which then fits a terminal 80 wide."""
MAP_WORDS = ("city", "mountain")
_ORNAMENT = re.compile(r"^\s*[-–•*]\s+(?=[^\W\d])|^[\s|:=-]+$|(?<=\d)\.$")
"""A bullet, a ruled line, or a full stop after a number."""


class Line(NamedTuple):
    place: str
    """The file and line number, for a message."""
    words: tuple[str, ...]

    @property
    def keyword(self) -> str:
        return self.words[0].lower()

    @property
    def on_map(self) -> bool:
        return self.keyword in MAP_WORDS or _is_number(self.keyword)


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _rows(file: File) -> Iterable[tuple[str, str]]:
    if not is_zip(file):
        return ((f"line {n}", text) for n, text in enumerate(file.text().split("\n"), 1))
    with at(file.name):
        return [(row.place, " ".join(row.cells)) for row in workbook_lines(file)]


def lines(file: File) -> Iterator[Line]:
    """The lines that say something. Spaces, commas and the like part words; # starts a comment."""
    for number, (row, text) in enumerate(_rows(file), 1):
        place = f"{file.name}: {row}"
        if number > MAX_LINES or len(text) > MAX_LINE:
            raise TooBig(f"{place}: the limit is {MAX_LINES:,} lines of {MAX_LINE:,} characters")
        said = re.split(r"#(?![A-Z/0]+[!?]|N/A)", text)[0]  # A spreadsheet's #REF! is no comment.
        said = _ORNAMENT.sub("", said.rstrip())
        if words := re.findall(r'[^\s,;:|="“”]+', said):
            yield Line(place, tuple(words))


def _counting(words: Iterable[str], what: str, first: int) -> None:
    for expected, word in enumerate(words, first):
        if not _is_number(word) or int(word) != expected:
            raise BadInput(f"expected {what} {expected:02}, not {word[:20]!r}: they count up by 1")
        if expected > MAX_SIDE:
            raise TooBig(f"{what}s are numbered up to {MAX_SIDE}")


def _letter(legend: Mapping[str, str]) -> Callable[[str], str]:
    letters = {name.lower(): letter for letter, name in legend.items()}
    letters |= {letter.lower(): letter for letter in legend} | dict.fromkeys(
        (NO_HEX, *"-–—"), NO_HEX
    )

    def read(word: str) -> str:
        if word.lower() not in letters:
            key = ", ".join(f"{letter} {name}" for letter, name in legend.items())
            raise BadInput(f"{word[:20]!r} is not a terrain. Use {key}, or {NO_HEX} for no hex")
        return letters[word.lower()]

    return read


def _grid(numbered: list[Line], legend: Mapping[str, str], low: Low) -> HexMap:
    (header, *body), letter = numbered, _letter(legend)
    with at(header.place):
        if not all(map(_is_number, header.words)):
            raise BadInput(
                "a map starts with a line of column numbers, as in 01 02 03. "
                "Only a map's lines start with a number"
            )
        _counting(header.words, "column", first_column := int(header.words[0]))
        if not body:
            raise BadInput("no rows follow these column numbers")
    rows, first_row = [], int(body[0].keyword)
    for row, (place, (number, *cells)) in enumerate(body, first_row):
        with at(place):
            _counting([number], "row", row)
            if len(cells) != len(header.words):
                raise BadInput(
                    f"row {row:02} has {len(cells)} hexes for {len(header.words)} columns. "
                    f"Put a space between hexes, and {NO_HEX} where there is none"
                )
            rows.append("".join(map(letter, cells)))
    return HexMap(tuple(rows), first_column, first_row, low=low)


def read_map(text: Iterable[Line], legend: Mapping[str, str], low: Low = "even") -> HexMap:
    """`legend` names the terrain of each letter. There must be at least one line."""
    text = list(text)
    numbered = [line for line in text if _is_number(line.keyword)]
    if not numbered:
        raise BadInput(f"{text[0].place}: there is no map for this to go on")
    return marked(_grid(numbered, legend, low), (ln for ln in text if not _is_number(ln.keyword)))


def marked(board: HexMap, text: Iterable[Line]) -> HexMap:
    """The map with the cities and mountains of these lines added."""
    cities: dict[Hex, str] = {}
    mountains = dict.fromkeys(board.mountains)
    for place, (keyword, *words) in text:
        with at(place):
            if pick("word", keyword, MAP_WORDS) == "city":
                if len(words) < 2:
                    raise BadInput("a city has a hex and a name, as in: city 1313 Danna")
                if (hex := board.find(words[0])) in cities:
                    raise BadInput(f"{hex} already has the city {cities[hex]}")
                cities[hex] = " ".join(words[1:])
                continue
            if len(words := re.findall(r"[^\s/–-]+", " ".join(words))) != 2:
                raise BadInput("a mountain lies between two hexes, as in: mountain 1213 1214")
            a, b = sorted(map(board.find, words))
            if board.distance(a, b) != 1:
                raise BadInput(f"{a} and {b} do not touch, so no hexside lies between them")
            mountains[a, b] = None
    named = tuple({**board.city_names, **cities}.items())
    return HexMap(
        board.rows, board.first_column, board.first_row, tuple(mountains), named, board.low
    )


def map_text(board: HexMap) -> str:
    """The map as `read_map` reads it."""
    columns = range(board.first_column, board.first_column + len(board.rows[0]))
    written = ["    " + " ".join(f"{column:02}" for column in columns)]
    written += [f"{n:02}  {'  '.join(row)}" for n, row in enumerate(board.rows, board.first_row)]
    written += [f"city {hex} {name}" for hex, name in board.cities]
    written += [f"mountain {a} {b}" for a, b in board.mountains]
    return "\n".join(written) + "\n"


def _window(first: int, count: int, middle: int, most: int) -> range:
    start = max(first, min(middle - most // 2, first + count - most))
    return range(start, start + min(count, most))


def sketch(board: HexMap, around: Hex, cell: Callable[[Hex], str]) -> str:
    """The map for a terminal, with its low columns a line lower. Of a big map, the part near a hex.

    `cell` gives up to six characters for a hex.
    """
    columns = _window(board.first_column, len(board.rows[0]), int(around[:2]), SKETCH_COLUMNS)
    rows = _window(board.first_row, len(board.rows), int(around[2:]), SKETCH_ROWS)

    def written(margin: str, cells: Mapping[int, str]) -> str:
        for column, words in cells.items():
            margin = f"{margin} ".ljust(3 + (column - columns.start) * 7 // 2) + words
        return margin

    sketched = [written("", {column: f"{column:02}" for column in columns})]
    for row in rows:
        for low in (False, True):
            hexes = {c: hex_at(c, row) for c in columns if (c % 2 == (board.low == "odd")) == low}
            cells = {column: cell(hex) for column, hex in hexes.items() if hex in board.terrain}
            sketched.append(written("" if low else f"{row:02}", cells))
    return "\n".join(sketched)
