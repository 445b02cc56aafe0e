"""The lab's commands."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from warlore.cli.options import (
    BY_THE_BOOK,
    ON_SCREEN,
    Flag,
    Houses,
    Output,
    Repeated,
    Whole,
    files_and_values,
)
from warlore.cli.output import progress_bar, show, write
from warlore.engine import registry
from warlore.engine.convert import pick
from warlore.engine.files import File
from warlore.engine.game import Game, Progress
from warlore.engine.house import House, amended, settings
from warlore.engine.report import Report
from warlore.engine.rulebook import Rulebook
from warlore.errors import BadInput
from warlore.lab import audit as auditing
from warlore.lab import compare as comparing
from warlore.lab import playtest as playtests
from warlore.lab import sheet as sheets
from warlore.lab import subjects
from warlore.lab.batches import Runner
from warlore.lab.grid import read_axes, sweep

USUAL_GAMES = 200


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Machines:
    workers: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=256))] = None
    """How many processes to use. By default, one for each core."""
    cluster: str | None = None
    """The address of a Dask scheduler to run on."""

    def runner(self, progress: Progress) -> Runner:
        return Runner(self.workers, self.cluster, progress, resumable=True)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Games:
    games: Whole | None = None
    """How many games to play: 200, or with --precision as many as that takes."""
    seed: int = 0
    """The same seed gives the same games, on any number of workers."""
    bots: str = ""
    """The bot for each player, as in sensible,random. By default, the best."""
    precision: Annotated[float | None, Parameter(validator=validators.Number(gte=0.1, lte=50))] = (
        None
    )
    """Stop once the result is known to within this many percentage points either way."""

    def subject(self, name: str, files: list[File]) -> tuple[Game, subjects.Subject]:
        bots, within = (
            self.bots.split(",") if self.bots else (),
            self.precision and self.precision / 100,
        )
        unsaid = playtests.MAX_GAMES if within else USUAL_GAMES
        games = unsaid if self.games is None else self.games
        found = subjects.subject(
            name, files, bots=bots, games=games, seed=self.seed, precision=within
        )
        if self != USUAL and not isinstance(found[1], subjects.Battles):
            raise BadInput(f"--games, --seed, --bots and --precision are for playtests, not {name}")
        return found


THIS_MACHINE = Machines()
USUAL = Games()


def playtest(
    game: str,
    /,
    *words: str,
    replay: int | None = None,
    games: Games = USUAL,
    machines: Machines = THIS_MACHINE,
    houses: Houses = BY_THE_BOOK,
    output: Output = ON_SCREEN,
) -> int:
    """Play many games between bots. If interrupted, the same command goes on where it stopped.

    Args:
        game: A game that has bots.
        words: Army or scenario files, and parameters as name=value.
        replay: Show the log of this one game of the playtest.
    """
    files, values = files_and_values(words)
    found, battles = games.subject(registry.game(game).name, files)
    assert isinstance(battles, subjects.Battles)
    trial = battles.trial(houses.book(found), values)
    if replay is not None:
        return show(playtests.replay(trial, games.seed, replay), output)
    with progress_bar() as progress:
        result = playtests.playtest(
            trial, battles.games, games.seed, machines.runner(progress), battles.precision
        )
    return show(result.report(), output)


def grid(
    subject: str,
    /,
    *words: str,
    of: str | None = None,
    games: Games = USUAL,
    machines: Machines = THIS_MACHINE,
    houses: Houses = BY_THE_BOOK,
    output: Output = ON_SCREEN,
) -> int:
    """A chance or a mean over one or two ranges, with the best of each row marked.

    Args:
        subject: A procedure; or a command such as duel; or a game to playtest.
        words: Files; and parameters or rulebook keys as name=value, name=1..6 or name=a,b,c.
        of: What to measure, as in power, result=miscast or "kept>=1". By default, success.
    """
    files, values = files_and_values(words)
    game, found = games.subject(subject, files)
    book = amended(game.rulebook, *houses.house)
    changed = settings(houses.set)
    if twice := changed.keys() & values.keys():
        raise BadInput(f"{min(twice)} is given twice")
    axes, fixed, changes = read_axes(found, book, values | changed)
    with progress_bar() as progress:
        swept = sweep(found, amended(book, changes), axes, fixed, of, machines.runner(progress))
    return show(swept.report(chart=output.draws), output)


def _house(word: str) -> House:
    return settings([word]) if "=" in word and not Path(word).is_file() else word


def compare(
    subject: str,
    /,
    *words: str,
    others: Annotated[Repeated, Parameter(name="--with")] = [],  # noqa: B006
    base: Repeated = [],  # noqa: B006
    games: Games = USUAL,
    machines: Machines = THIS_MACHINE,
    houses: Houses = BY_THE_BOOK,
    output: Output = ON_SCREEN,
) -> int:
    """Put rule sets side by side. Add --out FILE.html for a report with charts.

    Args:
        subject: A procedure; or a command such as duel; or a game to playtest.
        words: Files, and parameters as name=value.
        others: One more rule set, as a house-rule file or key=value. --house and --set make one.
        base: A house-rule file or key=value that all the sets start from.
    """
    files, values = files_and_values(words)
    game, found = games.subject(subject, files)
    variants: list[list[House]] = [
        [*houses.house, settings(houses.set)],
        *([_house(word)] for word in others),
    ]
    books = comparing.rule_sets(amended(game.rulebook, *map(_house, base)), variants)
    with progress_bar() as progress:
        report = comparing.compare(found, books, values, output.draws, machines.runner(progress))
    return show(report, output)


def _holds(book: Rulebook, house: House) -> bool:
    entries = amended(book, house).entries
    return all(
        key in entries and entries[key].value == it.value for key, it in book.entries.items()
    )


def audit(
    game: str,
    /,
    *,
    base: Repeated = [],  # noqa: B006
    machines: Machines = THIS_MACHINE,
    houses: Houses = BY_THE_BOOK,
    output: Output = ON_SCREEN,
) -> int:
    """Search a game's rules, or a house rule, for what is broken.

    Args:
        game: `warlore rules` lists them.
        base: A house-rule file or key=value already agreed. What it brings in is not new.
    """
    found = registry.game(game)
    agreed = amended(found.rulebook, *map(_house, base))
    book = amended(agreed, *houses.house, settings(houses.set))
    files = [word for word in base if _house(word) == word]
    # A --set goes on top of every file, so one that a file has overruled is left out.
    kept = [word for word in base if word not in files and _holds(book, _house(word))]
    flags = [word for path in (*files, *houses.house) for word in ("--house", path)]
    flags += [word for change in (*kept, *houses.set) for word in ("--set", change)]
    with progress_bar() as progress:
        report = auditing.audit(found, book, flags, machines.runner(progress), agreed)
    return show(report, output)


def sheet(
    game: str,
    /,
    *,
    out: Path | None = None,
    paper: str = "a4",
    json: Flag = False,
    houses: Houses = BY_THE_BOOK,
) -> int:
    """Print the rules in force on one or two pages, as a PDF.

    Args:
        game: `warlore rules` lists them.
        out: The file to write. By default, GAME-sheet.pdf.
        paper: The paper size: a4 or us-letter.
        json: Print the file's name as JSON.
    """
    found = registry.game(game)
    path = out or Path(f"{found.name}-sheet.pdf")
    if path.suffix.lower() != ".pdf":
        raise BadInput(f"{path}: a sheet is a PDF, so its name must end in .pdf")
    write(path, sheets.sheet(found, houses.book(found), pick("paper", paper, ("a4", "us-letter"))))
    return show(Report("", data={"file": str(path)}), Output(json=json))
