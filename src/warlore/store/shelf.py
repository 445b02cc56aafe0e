"""The folder of saved games, which the terminal and the web app share."""

from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from warlore.engine.convert import pick
from warlore.engine.files import home
from warlore.errors import BadInput
from warlore.store.savefile import SUFFIX, SaveFile


class Saved(NamedTuple):
    name: str
    game: str
    players: str
    last_played: str


def _paths() -> dict[str, Path]:
    """By name, the most recently played first."""
    paths = sorted(home().glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
    return {path.stem: path for path in paths}


def new_path(game: str) -> Path:
    paths = (home() / f"{game}-{number}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not path.exists())


def find(name: str | None = None) -> Path:
    """A game on the shelf by its name, or the latest. A name is never read as a path."""
    paths = _paths()
    if not paths:
        raise BadInput(f"there is no saved game{f' named {name!r}' if name else ''}")
    return paths[pick("saved game", name, paths) if name else next(iter(paths))]


def saved_games() -> list[Saved]:
    found = []
    for name, path in _paths().items():
        when = f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}"
        try:
            header = SaveFile(path).header()
            found.append(Saved(name, header.game, " against ".join(header.players), when))
        except BadInput as problem:
            found.append(Saved(name, "", str(problem), when))
    return found
