"""The options and arguments that commands share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token

from warlore.engine import registry
from warlore.engine.convert import convert, pairs, typed_faces
from warlore.engine.files import File
from warlore.engine.game import Game
from warlore.engine.house import amended, settings
from warlore.engine.question import Question, ask
from warlore.engine.rulebook import Rulebook
from warlore.errors import BadInput, at
from warlore.lab.formats import SUFFIXES


def _whole(kind: object, tokens: Sequence[Token]) -> int:
    with at(tokens[0].keyword or "a number"):
        return convert(tokens[0].value, int)  # type: ignore[no-any-return]


Whole = Annotated[int, Parameter(converter=_whole)]
"""Unlike a plain int here, it takes 1,000 and does not round 2.7."""
Flag = Annotated[bool, Parameter(negative=())]
Repeated = Annotated[list[str], Parameter(negative=(), json_list=False, show_default=False)]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Houses:
    house: Repeated = field(default_factory=list)
    """A house-rule file. Give several, and they stack in order."""
    set: Repeated = field(default_factory=list)
    """One change to the rules, as key=value. It goes on top of the files."""

    def book(self, game: Game) -> Rulebook:
        return amended(game.rulebook, *self.house, settings(self.set))

    def question(self, procedure: str, words: Sequence[str]) -> Question:
        game, found = registry.procedure(procedure)
        if key := next((word for word in words if re.match(r"\w+\.[\w.]+=", word)), None):
            raise BadInput(f"each change to the rules needs its own --set, as in --set {key}")
        if any(word.isdecimal() for word in words) and any("=" in word for word in words):
            raise BadInput("give parameters as name=value, and dice with commas: --dice 6,4,2")
        return ask(found, self.book(game), **pairs(words))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Output:
    json: Flag = False
    """Print JSON, and nothing else."""
    csv: Flag = False
    """Print the table as CSV."""
    out: Path | None = None
    """Also write the answer to a file: .html, .md, .csv, .json, or .svg or .png for a drawing."""

    def __post_init__(self) -> None:
        """Refused now, and not after the work is done."""
        if self.json and self.csv:
            raise BadInput("give --json or --csv, not both")
        if self.out and not self.out.parent.is_dir():
            raise BadInput(f"{self.out}: there is no folder {self.out.parent}")
        if self.out and self.out.suffix.lower() not in SUFFIXES:
            raise BadInput(f"{self.out}: an answer can be written as {', '.join(SUFFIXES)}")

    @property
    def draws(self) -> bool:
        return bool(self.out and self.out.suffix.lower() in (".html", ".svg", ".png"))


BY_THE_BOOK = Houses()
ON_SCREEN = Output()


def files_and_values(words: Sequence[str]) -> tuple[list[File], dict[str, str]]:
    """Sort words into files and name=value parameters."""
    named = [word for word in words if re.match(r"[\w.-]+=", word) and not Path(word).is_file()]
    return [File.open(word) for word in words if word not in named], pairs(named)


def thrown_dice(text: str | None, seed: int | None = None) -> tuple[int, ...] | None:
    """Read `6,4,2`."""
    if text is None:
        return None
    if seed is not None:
        raise BadInput("give --seed or --dice, not both")
    return typed_faces(text)
