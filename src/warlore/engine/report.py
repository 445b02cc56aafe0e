"""An answer laid out for reading, the same for a terminal, a page and a file.

Everything in it is plain text, never markup: each face escapes it in its own way.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

import msgspec
from msgspec import Struct

from warlore.dice import fraction_text
from warlore.engine.fields import shown
from warlore.engine.rulebook import Assumption


class Text(Struct, frozen=True):
    text: str
    style: Literal["plain", "heading", "quiet", "warning", "command", "sketch"] = "plain"
    """A sketch stands in for a drawing, in fixed-width lines. Only a terminal shows it."""


class Bar(Struct, frozen=True):
    """A cell drawn as a bar, from 0 to 1 of the column's width."""

    share: float


class Marked(Struct, frozen=True):
    """A cell that stands out: the best of its row, or a change."""

    text: str


Cell = str | int | float | Bar | Marked


class Grid(Struct, frozen=True):
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""


class Drawing(Struct, frozen=True):
    """An SVG picture that we drew, with users' text already escaped in it."""

    svg: str
    caption: str = ""


Block = Text | Grid | Drawing


class Report(Struct, frozen=True):
    title: str
    blocks: Sequence[Block] = ()
    data: dict[str, Any] = {}
    """What `--json` gives. A `Fraction` in it becomes text such as "13/216"."""
    assumes: Sequence[Assumption] = ()
    has_findings: bool = False
    figures: Grid | None = None
    """What `--csv` gives, where that is not the first grid."""

    def json(self) -> bytes:
        assumed = {"assumes": [a.key for a in self.assumes], "assumptions": self.assumes}
        return msgspec.json.encode(self.data | assumed, enc_hook=_as_text)

    def assumed_line(self, most: int = 12) -> str:
        """The quiet line that closes an answer. A whole row is named, not spelt out."""
        named = [
            f"{a.key} = {text}" if len(text := shown(a.value)) <= 30 else a.key
            for a in self.assumes
        ]
        more = f"; and {len(named) - most} more" if len(named) > most else ""
        return f"Assumes {'; '.join(named[:most])}{more}" if named else ""


def _as_text(value: object) -> str:
    if isinstance(value, Fraction):
        return fraction_text(value)
    raise NotImplementedError(type(value))


def percent(chance: Fraction | float, places: int = 1) -> str:
    """A chance that is not quite none or all is never rounded to look it."""
    least = 10**-places
    text = f"{float(chance) * 100:.{places}f}%"
    if 0 < chance < 1 and float(text[:-1]) in (0, 100):
        return f"<{least}%" if chance < 0.5 else f">{100 - least}%"
    return text
