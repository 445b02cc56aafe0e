"""The playtest runner: whole games between bots, with seeded dice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil, sqrt
from random import Random
from statistics import fmean
from typing import Any

from msgspec import Struct

from warlore.dice import SeededDice
from warlore.engine import registry
from warlore.engine.convert import build, pick
from warlore.engine.files import File
from warlore.engine.game import Play, Verdict
from warlore.engine.house import snapshot
from warlore.engine.referee import Referee
from warlore.engine.report import Bar, Block, Drawing, Grid, Report, Text, percent
from warlore.engine.rulebook import Assumption, Rulebook, Rules
from warlore.engine.table import Choice, State
from warlore.errors import BadInput, TooBig
from warlore.lab.answers import titled
from warlore.lab.batches import Runner, code_stamp, run

MAX_GAMES = 1_000_000
BATCH = 10
Z_95 = 1.959964


@dataclass(frozen=True)
class Trial:
    """What is to be played. `bots` names one for each player, or one for all."""

    game: str
    book: Rulebook
    setup: Mapping[str, Any] = field(default_factory=dict)
    files: Sequence[File] = ()
    bots: Sequence[str] = ()

    @property
    def play(self) -> Play[Any]:
        return registry.game(self.game).play

    @cached_property
    def starts(self) -> tuple[State, State, frozenset[str]]:
        """The opening state each way round, and what was read to set it up."""
        setup, rules = build(self.play.setup, self.setup, "parameter"), Rules(self.book)
        usual, swapped = (self.play.start(setup, self.files, rules, way) for way in (False, True))
        return usual, swapped, rules.keys_read

    @property
    def players(self) -> Sequence[str]:
        return self.play.players(self.starts[0])

    @cached_property
    def seats(self) -> list[str]:
        known, count = self.play.bots, len(self.players)
        if not known:
            raise BadInput(f"{self.game} has no bot, so it cannot be playtested")
        names = [pick("bot", name, known) for name in self.bots] or [next(iter(known))]
        if len(names) not in (1, count):
            raise BadInput(f"name one bot, or one for each of the {count} players")
        return names * (count // len(names))

    def referee(self, seed: int, number: int, telling: bool) -> tuple[Referee, State, Verdict]:
        """Play one numbered game. Players change places in every second one."""
        rules, whims = Rules(self.book), Random(f"bots/{seed}/{number}")
        bots = [self.play.bots[name] for name in self.seats]

        def policy(state: State, choice: Choice[Any]) -> Any:
            return bots[choice.player](state, choice, rules, whims)

        referee = Referee(rules, SeededDice(f"{seed}/{number}"), policy, telling)
        return referee, *referee.finish(self.starts[0] if number % 2 else self.starts[1])


class Played(Struct, frozen=True):
    winner: int | None
    reason: str
    tally: dict[str, list[float]]
    read: frozenset[str] = frozenset()
    """The rulebook keys read, that no earlier game of its batch had."""


@dataclass(frozen=True)
class Games:
    trial: Trial
    games: int
    seed: int

    def __post_init__(self) -> None:
        if self.games < 1:
            raise BadInput(f"play at least 1 game, not {self.games}")
        if self.games > MAX_GAMES:
            raise TooBig(f"a playtest has at most {MAX_GAMES:,} games")

    def batch(self, number: int) -> list[Played]:
        played, read = [], frozenset[str]()
        for game in range(number * BATCH + 1, min(self.games, (number + 1) * BATCH) + 1):
            referee, last, verdict = self.trial.referee(self.seed, game, telling=False)
            tally = {name: list(counts) for name, counts in self.trial.play.tally(last).items()}
            played.append(
                Played(verdict.winner, verdict.reason, tally, referee.rules.keys_read - read)
            )
            read |= referee.rules.keys_read
        return played

    def identity(self) -> Any:
        trial = self.trial
        stamp = code_stamp(registry.game(trial.game).package)
        return (
            stamp,
            snapshot(trial.book),
            trial.setup,
            trial.files,
            trial.seats,
            self.games,
            self.seed,
        )


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share."""
    spread = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    middle, scale = wins + Z_95**2 / 2, games + Z_95**2
    return max(0, (middle - spread) / scale), min(1, (middle + spread) / scale)


@dataclass(frozen=True)
class Playtest:
    trial: Trial
    seed: int
    played: Sequence[Played]

    @property
    def wins(self) -> list[int]:
        winners = Counter(game.winner for game in self.played)
        return [winners[player] for player in range(len(self.trial.players))]

    @property
    def draws(self) -> int:
        return len(self.played) - sum(self.wins)

    @property
    def means(self) -> dict[str, list[float]]:
        """Each tally's average a game. A game that does not report one counts as none."""
        widths = {name: len(counts) for game in self.played for name, counts in game.tally.items()}
        return {
            name: [
                fmean(g.tally.get(name, [0] * width)[i] for g in self.played) for i in range(width)
            ]
            for name, width in widths.items()
        }

    @property
    def keys_read(self) -> frozenset[str]:
        return self.trial.starts[2].union(*(game.read for game in self.played))

    @property
    def assumes(self) -> tuple[Assumption, ...]:
        return self.trial.book.assumptions(self.keys_read)

    def report(self) -> Report:
        games, players = len(self.played), self.trial.players
        intervals = [interval(wins, games) for wins in self.wins]
        rows = [
            [name, bot, wins, percent(wins / games), f"{low:.1%} to {high:.1%}", Bar(wins / games)]
            for name, bot, wins, (low, high) in zip(
                players, self.trial.seats, self.wins, intervals, strict=True
            )
        ]
        rows.append(
            ["Drawn", "", self.draws, percent(self.draws / games), "", Bar(self.draws / games)]
        )
        endings = Counter(game.reason for game in self.played)
        blocks: list[Block] = [
            Grid(["Player", "Bot", "Wins", "Share", "95% interval", ""], rows),  # type: ignore[arg-type]
            Grid(["How it ended", "Games"], endings.most_common(8)),
        ]
        for names, width in ((["In all"], 1), (players, len(players))):
            if means := [
                [n, *(f"{m:.2f}" for m in ms)] for n, ms in self.means.items() if len(ms) == width
            ]:
                blocks.append(Grid(["Average a game", *names], means))
        note = f"Seed {self.seed}. Players change places in every second game."
        blocks.append(Text(f"{note} Add --replay N to read game N.", "quiet"))
        data = {
            "games": games,
            "wins": self.wins,
            "draws": self.draws,
            "players": players,
            "bots": self.trial.seats,
            "intervals": intervals,
            "means": self.means,
            "endings": dict(endings),
            "seed": self.seed,
        }
        figures = Grid(
            ["player", "bot", "games", "wins", "low", "high"],
            [
                [name, bot, games, wins, *bounds]
                for name, bot, wins, bounds in zip(
                    players, self.trial.seats, self.wins, intervals, strict=True
                )
            ],
        )
        title = titled(f"{self.trial.game}: {games:,} games", self.trial.book)
        return Report(title, blocks, data, self.assumes, figures=figures)


def playtest(
    trial: Trial,
    games: int,
    seed: int = 0,
    runner: Runner | None = None,
    precision: float | None = None,
) -> Playtest:
    """Play up to `games`, stopping once each win rate is known to within `precision`."""
    runner = runner or Runner()
    trial.play.prepare(runner.progress)
    winners, players = Counter[int | None](), range(len(trial.seats))

    def precise(played: list[Played]) -> bool:
        winners.update(game.winner for game in played[winners.total() :])
        bounds = [interval(winners[player], len(played)) for player in players]
        return precision is not None and all(high - low <= 2 * precision for low, high in bounds)

    work, batches = Games(trial, games, seed), ceil(games / BATCH)
    return Playtest(trial, seed, run(work, batches, Played, runner, "Playing", precise))


def replay(trial: Trial, seed: int, number: int) -> Report:
    """The log of one game of a playtest, and how the table stood at its end."""
    if number < 1:
        raise BadInput("games are numbered from 1")
    referee, last, verdict = trial.referee(seed, number, telling=True)
    blocks: list[Block] = [Text(str(line)) for line in referee.lines]
    blocks.append(Text(verdict.told(trial.players), "heading"))
    if drawing := trial.play.draw(last, referee.rules, 0):
        blocks.append(Drawing(drawing, "The table at the end"))
    data = {
        "winner": verdict.winner,
        "reason": verdict.reason,
        "log": list(map(str, referee.lines)),
    }
    return Report(
        f"{trial.game}: game {number} of seed {seed}", blocks, data, referee.rules.assumptions()
    )
