"""What a grid or a comparison is about: a procedure, a game's own command, or a playtest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from warlore.engine import registry
from warlore.engine.fields import Field, fields
from warlore.engine.files import File
from warlore.engine.game import Game, Job, Progress, quietly
from warlore.engine.procedure import Procedure
from warlore.engine.report import Report
from warlore.engine.rulebook import Rulebook, Rules
from warlore.errors import BadInput, unknown
from warlore.lab.playtest import Trial


@dataclass(frozen=True)
class Rule:
    game: str
    procedure: Procedure[..., Any]

    @property
    def name(self) -> str:
        return f"{self.game}.{self.procedure.name}"

    @property
    def parameters(self) -> Sequence[Field]:
        return self.procedure.parameters


@dataclass(frozen=True)
class Errand:
    """A game's own command, such as `duel`, with its files."""

    game: str
    name: str
    files: Sequence[File] = ()

    @property
    def parameters(self) -> Sequence[Field]:
        return registry.game(self.game).command(self.name).parameters

    def run(self, rules: Rules, values: Mapping[str, Any], progress: Progress = quietly) -> Report:
        return (
            registry.game(self.game)
            .command(self.name)
            .run(Job(self.files, rules, progress), values)
        )


@dataclass(frozen=True)
class Battles:
    """Whole games between bots."""

    game: str
    files: Sequence[File] = ()
    bots: Sequence[str] = field(default_factory=tuple)
    games: int = 200
    seed: int = 0
    precision: float | None = None

    @property
    def name(self) -> str:
        return self.game

    @property
    def parameters(self) -> Sequence[Field]:
        return fields(registry.game(self.game).play.setup)

    def trial(self, book: Rulebook, values: Mapping[str, Any]) -> Trial:
        return Trial(self.game, book, values, self.files, self.bots)


Subject = Rule | Errand | Battles


def figures(report: Report) -> dict[str, float]:
    """The plain numbers in a command's answer."""
    return {name: value for name, value in report.data.items() if type(value) in (int, float)}


def subject(name: str, files: Sequence[File] = (), **playtest: Any) -> tuple[Game, Subject]:
    """Find `vis.challenge`, `duel` or `sorcerer`. `playtest` are the fields of `Battles`."""
    if "." in name:
        if files:
            raise BadInput(
                f"{name} takes name=value parameters, and no file such as {files[0].name}"
            )
        game, procedure = registry.procedure(name)
        return game, Rule(game.name, procedure)
    games = {game.name: game for game in registry.games()}
    commands = [command for game in games.values() for command in game.commands]
    if name.lower() in games:
        return games[name.lower()], Battles(name.lower(), files, **playtest)
    if name in commands:
        game = registry.game_for(name, files)
        return game, Errand(game.name, name, files)
    procedures = [f"{game.name}.{rule}" for game in games.values() for rule in game.procedures]
    raise unknown("procedure, command or game", name, [*games, *commands, *procedures])
