"""What a game offers, and how it is played. A package registers one under `warlore.games`."""

from __future__ import annotations

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from random import Random
from typing import Any, ClassVar, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from msgspec import Struct

from warlore.engine.convert import pairs
from warlore.engine.files import File
from warlore.engine.procedure import Described, Procedure
from warlore.engine.report import Grid, Report
from warlore.engine.rulebook import Entry, Row, Rulebook, Rules, read_rulebook
from warlore.engine.table import Action, Choice, Outcome, State
from warlore.errors import BadInput

P = ParamSpec("P")
S = TypeVar("S", bound=State)

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is finished, and of how much (0 if unknown)."""

Bot = Callable[[Any, Choice[Any], Rules, Random], Any]
"""Given the state, its choice, the rules and a generator of its own, picks an action."""


def quietly(doing: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


def random_bot(state: State, choice: Choice[Any], rules: Rules, random: Random) -> Any:
    return random.choice(choice.options)


@dataclass(frozen=True)
class Job:
    """What a command is handed."""

    files: Sequence[File]
    rules: Rules
    progress: Progress = quietly


class Command(Described[Job, P, Report]):
    """A game's own command, run as `warlore NAME FILE... name=value...`."""

    recognises: Callable[[File], bool] | None = None
    """Where games share a command's name, says whether a file is this game's. The one game that
    leaves it unset takes the rest."""

    def run(self, job: Job, values: Mapping[str, Any]) -> Report:
        return self.given(values).step(job)  # type: ignore[arg-type,return-value]


def command(function: Callable[Concatenate[Job, P], Report]) -> Command[P]:
    return Command(function)


class Verdict(Outcome, frozen=True):
    """How a whole game ended. The last step returns this, and changes nothing else."""

    winner: int | None
    reason: str

    def told(self, players: Sequence[str]) -> str:
        result = "A draw" if self.winner is None else f"{players[self.winner]} wins"
        return f"{result}: {self.reason.rstrip('.')}."


class Play(ABC, Generic[S]):
    """A whole game. `warlore play`, saving, playtests and the web table need only this."""

    state: type[S]
    setup: ClassVar[type[Struct]]
    """The name=value parameters of a new game. Each has a default."""
    actions: ClassVar[tuple[type[Action], ...]]
    bots: ClassVar[Mapping[str, Bot]] = {}
    """The best one first. A game without any cannot be playtested."""

    def prepare(self, progress: Progress) -> None:
        """Do whatever is slow only once, such as compiling, and say so."""

    @abstractmethod
    def start(self, setup: Any, files: Sequence[File], rules: Rules, swapped: bool = False) -> S:
        """The opening state. If `swapped`, the players keep their numbers but change places."""

    @abstractmethod
    def players(self, state: S) -> Sequence[str]:
        """Their names, by number."""

    @abstractmethod
    def describe(self, state: S, rules: Rules, viewer: int) -> Report:
        """The position in words and tables, as this player may see it."""

    def draw(self, state: S, rules: Rules, viewer: int, picked: Sequence[str] = ()) -> str | None:
        """The table as SVG (see `board.svg.piece`), with the picked pieces' moves and ranges."""
        return None

    def actions_at(
        self, state: S, rules: Rules, picked: Sequence[str], x: float, y: float
    ) -> Sequence[Action]:
        """What pointing there in the drawing could mean for the picked pieces, likeliest first.

        Illegal ones are not offered. If all are, the player is told what forbids the first.
        """
        return ()

    def forecast(self, state: S, action: Any, rules: Rules) -> Mapping[str, Fraction]:
        """The exact odds of what a legal action leads to, in words. Empty if no dice decide."""
        return {}

    def advise(self, state: S, rules: Rules, progress: Progress = quietly) -> Report | None:
        """What to do here, and why. Without this, advice is what the best bot would do."""
        return None

    def tally(self, state: S) -> Mapping[str, Sequence[float]]:
        """Counts for a playtest to average, from the last state: one each player, or one in all."""
        return {}


class Example(NamedTuple):
    """Something that players ask, for the home page."""

    question: str
    asked: str
    """The procedure and its parameters, as they are typed."""
    answer: str
    """Each part in braces is measured, as by `--of`: `{hits}`, `{hits>=2}`."""

    @property
    def procedure(self) -> str:
        return self.asked.split()[0]

    @property
    def values(self) -> dict[str, str]:
        return pairs(shlex.split(self.asked)[1:])


@dataclass(frozen=True)
class Game:
    """Its parts are named and not imported, so that each loads only when it is wanted."""

    name: str
    title: str
    credit: str
    package: str
    """Holds the rulebook's TOML, and a `procedures` module whose procedures are the game's."""
    rulebooks: Sequence[str] = ("rulebook.toml",)
    rows: Mapping[str, type[Row]] = field(default_factory=dict)
    check: Callable[[Rules], None] | None = None
    commands: Mapping[str, str] = field(default_factory=dict)
    """Each as `module:name` within the package."""
    played_by: str = ""
    """The game's `Play` class, likewise."""
    charts: Callable[[Rules], Iterable[Grid]] | None = None
    """Gives the game's own charts, of at most eight columns, to head a printed sheet."""
    not_in_force: Callable[[Rules], Iterable[str]] | None = None
    """Gives the keys to leave off a printed sheet, each ending in a dot: other editions, say."""
    examples: Sequence[Example] = ()

    @cached_property
    def rulebook(self) -> Rulebook:
        texts = (files(self.package).joinpath(name).read_text("utf-8") for name in self.rulebooks)
        return read_rulebook(self.name, texts, self.rows, self.check)

    @cached_property
    def procedures(self) -> Mapping[str, Procedure[..., Any]]:
        module = import_module(f"{self.package}.procedures")
        return {item.name: item for item in vars(module).values() if isinstance(item, Procedure)}

    @cached_property
    def play(self) -> Play[Any]:
        if not self.played_by:
            raise BadInput(f"{self.name} has rules to ask about, but no whole game to play")
        return self._load(self.played_by)()  # type: ignore[no-any-return]

    def first_asked(self, procedure: Procedure[..., Any], book: Rulebook) -> dict[str, Any]:
        """A value for each parameter that needs one: an example's, or else a middling one."""
        name = f"{self.name}.{procedure.name}"
        given = next((each.values for each in self.examples if each.procedure == name), {})
        return {key: given.get(key, value) for key, value in procedure.example(book).items()}

    def in_force(self, book: Rulebook) -> dict[str, Entry]:
        """The values and rows that matter at the table, and any that a house rule changed."""
        idle = tuple(self.not_in_force(Rules(book))) if self.not_in_force else ()
        entries = book.entries.items()
        return {key: it for key, it in entries if it.changed_by or not f"{key}.".startswith(idle)}

    def command(self, name: str) -> Command[...]:
        return self._load(self.commands[name])  # type: ignore[no-any-return]

    def _load(self, path: str) -> Any:
        module, _, name = path.partition(":")
        return getattr(import_module(f"{self.package}.{module}"), name)
