"""Finds the installed games, ours and anyone else's, through the `warlore.games` entry point."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from warlore.engine.convert import pick
from warlore.engine.fields import slug
from warlore.engine.files import File
from warlore.engine.game import Game
from warlore.engine.procedure import Procedure
from warlore.errors import BadInput, unknown


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="warlore.games")}


def game(name: str) -> Game:
    points = _entry_points()
    return points[pick("game", name, points)].load()  # type: ignore[no-any-return]


def games() -> list[Game]:
    return [game(name) for name in sorted(_entry_points())]


def procedure(name: str) -> tuple[Game, Procedure[..., Any]]:
    """Look up `game.procedure`."""
    owner, _, rule = map(slug, name.partition("."))
    if owner in map(slug, _entry_points()) and rule in (found := game(owner)).procedures:
        return found, found.procedures[rule]
    raise unknown("procedure", name, (f"{g.name}.{p}" for g in games() for p in g.procedures))


def game_for(command: str, files: Sequence[File]) -> Game:
    """The game whose command this is; by the files, where several games share the name."""
    owners = [game for game in games() if command in game.commands]
    if len(owners) == 1:
        return owners[0]
    tests = [(owner, owner.command(command).recognises) for owner in owners]
    tests.sort(key=lambda test: test[1] is None)

    def owner_of(file: File | None) -> Game:
        for owner, recognises in tests:
            if recognises is None or (file and recognises(file)):
                return owner
        raise BadInput(f"say which game with --game: {', '.join(owner.name for owner in owners)}")

    first = owner_of(files[0] if files else None)
    for file in files[1:]:
        if (other := owner_of(file)) is not first:
            raise BadInput(
                f"{files[0].name} looks like {first.name}'s and {file.name} like {other.name}'s."
                " Give them one game at a time, or say which with --game"
            )
    return first
