"""A user's file, the same whether it came from a disk, a paste or a browser."""

import os
import tomllib
from pathlib import Path
from typing import Any

from msgspec import Struct

from warlore.errors import BadInput, TooBig

MAX_BYTES = 5_000_000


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
            raise BadInput(f"{path}: cannot read it: {error.strerror}") from None

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def text(self) -> str:
        """The file's text, with every line ended by a newline alone."""
        from charset_normalizer import from_bytes

        # The three that Windows, Macs and spreadsheets write; short files are not "noise".
        found = from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
        best = max(found, key=lambda match: match.encoding == "utf_8", default=None)
        if best is None:
            raise BadInput(f"{self.name}: this is not a text file")
        return "\n".join(str(best).splitlines())

    def toml(self) -> dict[str, Any]:
        text = self.text().replace("\N{NO-BREAK SPACE}", " ")  # As pasted from a forum.
        try:
            return tomllib.loads(text)
        except ValueError as error:
            hint = " Quotes must be straight, not curly." if "“" in text or "”" in text else ""
            if not hint and str(error).startswith("Invalid value"):
                hint = ' Words need quotes, as in key = "word", and true and false are lower case.'
            raise BadInput(f"{self.name}: this is not valid TOML: {error}.{hint}") from None
        except RecursionError:
            raise TooBig(f"{self.name}: its brackets nest too deep") from None
