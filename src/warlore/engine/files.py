"""A user's file, the same whether it came from a disk, a paste or a browser."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any
from unicodedata import normalize

from msgspec import Struct

from warlore.errors import BadInput, TooBig

MAX_BYTES = 5_000_000
MAX_KEY_PARTS = 100

_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_DEEP_KEY = re.compile(rf"""(?:\. *+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+') *+){{{MAX_KEY_PARTS}}}""")
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
# Proper strings and comments are matched first, so that what is inside them stays as it is.
_TYPESET = re.compile(
    r'''"""[\s\S]*?"""|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'|#.*'''
    r"|[“„”](?P<double>[^\"“„”\n]*)[“”\"]|‘(?P<single>[^\"‘\n]*?)’(?!\w)|(?P<minus>[–−])(?=\d)"
)


def home() -> Path:
    """The folder for saved games and unfinished work. `WARLORE_HOME` moves it."""
    from platformdirs import user_data_dir

    folder = Path(os.environ.get("WARLORE_HOME") or user_data_dir("warlore", appauthor=False))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: {error.strerror}. Set WARLORE_HOME to another folder") from None
    return folder


class File(Struct, frozen=True):
    name: str
    data: bytes

    def __post_init__(self) -> None:
        if len(self.data) > MAX_BYTES:
            raise TooBig(f"{self.name}: a file may be at most {MAX_BYTES // 1_000_000} MB")

    @classmethod
    def open(cls, path: str | Path) -> "File":
        try:
            with Path(path).open("rb") as stream:
                return cls(str(path), stream.read(MAX_BYTES + 1))
        except OSError as error:
            renamed = isinstance(error, FileNotFoundError) and Path(f"{path}.txt").is_file()
            hint = f". Did you mean {path}.txt?" if renamed else ""
            raise BadInput(f"{path}: cannot read it: {error.strerror}{hint}") from None

    @property
    def suffix(self) -> str:
        """Notepad saves x.toml as x.toml.txt, and Windows hides that it has."""
        name = Path(self.name.lower())
        return (name.suffix == ".txt" and Path(name.stem).suffix) or name.suffix

    def text(self) -> str:
        """The file's text, with every line ended by a newline alone."""
        from charset_normalizer import from_bytes

        # The three that Windows, Macs and spreadsheets write; short files are not "noise".
        found = from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
        best = max(found, key=lambda match: match.encoding == "utf_8", default=None)
        if best is None or self.data.startswith((b"{\\rtf", b"%PDF")):
            raise BadInput(f"{self.name}: this is not a text file. Save it as plain text")
        return _FENCE.sub("", tidied("\n".join(str(best).splitlines())))

    def toml(self) -> dict[str, Any]:
        text = self.text().replace("\N{NO-BREAK SPACE}", " ")  # As pasted from a forum.
        text = _TYPESET.sub(_as_typed, text)
        if _DEEP_KEY.search(text):  # tomllib takes time by the square of a key's parts.
            raise TooBig(f"{self.name}: a key may have at most {MAX_KEY_PARTS} dotted parts")
        try:
            return tomllib.loads(text, parse_float=_decimal)
        except ValueError as error:
            raise BadInput(f"{self.name}: {_toml_mistake(str(error), text)}") from None
        except RecursionError:
            raise TooBig(f"{self.name}: its brackets nest too deep") from None


def tidied(text: str) -> str:
    """Without the unseen marks that come with a paste from a web page, and with accents joined."""
    return normalize("NFC", _UNSEEN.sub("", text))


def _as_typed(match: re.Match[str]) -> str:
    """Undo the curly quotes and dashes that Word and blogs make of straight ones."""
    if not match.lastgroup:
        return match[0]
    return "-" if match["minus"] else f'"{match[match.lastgroup]}"'


def _decimal(text: str) -> float | str:
    """2.000 is two thousand in much of Europe. It stays text, for `convert` to judge."""
    return text if re.fullmatch(r"[1-9]\d{0,2}\.000", text) else float(text)


def _toml_mistake(error: str, text: str) -> str:
    place = re.search(r"\(at line (\d+), column (\d+)\)$", error)
    if not place:
        return f"this is not valid TOML: {error}"
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    if error.startswith(("Cannot", "Duplicate")):
        hint = "It is given twice. A heading that repeats has double brackets, as in [[army]]"
    elif line.count('"') % 2 and "=" in line:
        hint = "It needs a pair of straight quotes"
    elif line.count("{") > line.count("}") and "=" in line:
        hint = "What is in {braces} must be on one line"
    elif line.lstrip().startswith("["):
        hint = 'A name with spaces needs quotes, as in [spells."Marsh Light"]'
    else:
        hint = 'Write some_key = value, where a value is like "words", 2000, 2.5, true or [1, 2]'
    near = line[max(0, column - 60) : column + 30].strip()
    return f"line {place[1]}: {near!r} is not valid TOML. {hint}"
