"""The four lists of the source text, with its figures (and its slips) and our own notes."""

from collections.abc import Mapping
from importlib.resources import files

from warlore.engine.files import File

CREDIT = "The list's figures are a playtester's, from unitrecon.blogspot.com."
_NAMES = ("fenwick", "italian", "aagh-mar", "leonardo")


def examples() -> Mapping[str, File]:
    folder = files(__package__) / "examples"
    return {name: File(f"{name}.tsv", (folder / f"{name}.tsv").read_bytes()) for name in _NAMES}
