"""The lab's commands."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter, validators

from warlore.cli.options import BY_THE_BOOK, ON_SCREEN, Houses, Output, files_and_values
from warlore.cli.output import progress_bar, show
from warlore.engine import registry
from warlore.engine.game import Progress
from warlore.lab import playtest as playtests
from warlore.lab.batches import Runner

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
    games: int | None = None
    """How many games to play: 200, or with --precision as many as that takes."""
    seed: int = 0
    """The same seed gives the same games, on any number of workers."""
    bots: str = ""
    """The bot for each player, as in sensible,random. By default, the best."""
    precision: Annotated[float | None, Parameter(validator=validators.Number(gte=0.1, lte=50))] = (
        None
    )
    """Stop once the result is known to within this many percentage points either way."""

    @property
    def most(self) -> int:
        unsaid = playtests.MAX_GAMES if self.precision else USUAL_GAMES
        return unsaid if self.games is None else self.games

    @property
    def within(self) -> float | None:
        return self.precision and self.precision / 100

    def trial(self, game: str, words: tuple[str, ...], houses: Houses) -> playtests.Trial:
        found, (files, values) = registry.game(game), files_and_values(words)
        bots = self.bots.split(",") if self.bots else ()
        return playtests.Trial(found.name, houses.book(found), values, files, bots)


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
    trial = games.trial(game, words, houses)
    if replay is not None:
        return show(playtests.replay(trial, games.seed, replay), output)
    with progress_bar() as progress:
        result = playtests.playtest(
            trial, games.most, games.seed, machines.runner(progress), games.within
        )
    return show(result.report(), output)
