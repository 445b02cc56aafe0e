"""Rule sets compared over playtests that are paired on the same dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import fmean, stdev
from typing import Any

from warlore.engine.report import Block, Cell, Drawing, Grid, Marked, Report, Text, percent
from warlore.lab import charts
from warlore.lab.batches import Runner, run
from warlore.lab.compare.sets import Books
from warlore.lab.playtest import BATCH, Z_95, Games, Played, Playtest, interval
from warlore.lab.subjects import Battles

FEWEST_PAIRS = 50  # A spread measured on fewer games is too loose to stop on.


@dataclass(frozen=True)
class _Paired:
    """The same numbered games under each rule set."""

    sets: Sequence[Games]

    def batch(self, number: int) -> list[tuple[Played, ...]]:
        return list(zip(*(games.batch(number) for games in self.sets), strict=True))

    def identity(self) -> Any:
        return [games.identity() for games in self.sets]


def paired(before: Sequence[float], after: Sequence[float]) -> tuple[float, float]:
    """The mean change from game to paired game, and the half-width of its 95% interval."""
    changes = [b - a for a, b in zip(before, after, strict=True)]
    if len(changes) < 2:
        return fmean(changes), float("inf")
    # The second term stands for a change too rare to have turned up yet.
    return fmean(changes), Z_95 * sqrt(stdev(changes) ** 2 / len(changes) + 1 / len(changes) ** 2)


def _counts(result: Playtest) -> dict[str, list[float]]:
    """Game by game, everything that can be compared."""
    players, played = result.trial.players, result.played
    counts = {
        f"{name} wins": [float(g.winner == n) for g in played] for n, name in enumerate(players)
    }
    counts["Drawn"] = [float(game.winner is None) for game in played]
    for name, means in result.means.items():
        for index in range(len(means)):
            label = f"{name}, {players[index]}" if len(means) > 1 else name
            counts[label] = [game.tally.get(name, [0] * len(means))[index] for game in played]
    return counts


def on_battles(
    battles: Battles, books: Books, values: Mapping[str, Any], chart: bool, runner: Runner
) -> Report:
    sets = [
        Games(battles.trial(book, values), battles.games, battles.seed) for book in books.values()
    ]

    sets[0].trial.play.prepare(runner.progress)

    def precise(games: list[tuple[Played, ...]]) -> bool:
        if battles.precision is None or len(games) < FEWEST_PAIRS or len(games) % FEWEST_PAIRS:
            return False
        first, *others = ([game.winner == 0 for game in side] for side in zip(*games, strict=True))
        return all(paired(first, other)[1] <= battles.precision for other in others)

    kind: Any = tuple[Played, ...]
    games = run(_Paired(sets), ceil(battles.games / BATCH), kind, runner, "Playing", precise)
    results = [
        Playtest(s.trial, s.seed, side)
        for s, side in zip(sets, zip(*games, strict=True), strict=True)
    ]
    first, *others = every = list(map(_counts, results))
    shares = list(first)[: len(results[0].wins) + 1]
    blocks: list[Block] = [Text(f"{len(games):,} games under each, paired on the same dice.")]
    changes: list[dict[str, Any]] = []
    for title, other in zip(list(books)[1:], others, strict=True):
        rows: list[list[Cell]] = []
        for name in (name for name in first if name in other):
            change, margin = paired(first[name], other[name])
            scale, text = (100, percent) if name in shares else (1, "{:.2f}".format)
            noise = abs(change) <= margin
            size = f"{change * scale:+.2f} ± {margin * scale:.2f}"
            verdict = "within noise" if noise else Marked("a real difference")
            rows.append([name, text(fmean(first[name])), text(fmean(other[name])), size, verdict])
            changes.append(
                {
                    "set": title,
                    "of": name,
                    "before": fmean(first[name]),
                    "after": fmean(other[name]),
                    "change": change,
                    "margin": margin,
                    "within_noise": noise,
                }
            )
        blocks.append(Grid(["", next(iter(books)), title, "Change, with 95% margin", ""], rows))
    if chart:
        totals = {
            t: [int(sum(its.get(n, ()))) for n in shares]
            for t, its in zip(books, every, strict=True)
        }
        series = {t: [n / len(games) for n in ns] for t, ns in totals.items()}
        intervals = {t: [interval(n, len(games)) for n in ns] for t, ns in totals.items()}
        drawn = charts.bars("result", shares, series, intervals=intervals)
        blocks.append(Drawing(drawn, "Results, with 95% intervals"))
    data = {
        "games": len(games),
        "sets": [
            {"name": t, "wins": r.wins, "draws": r.draws}
            for t, r in zip(books, results, strict=True)
        ],
        "changes": changes,
    }
    figures = Grid(list(changes[0]), [list(change.values()) for change in changes])
    assumes = [assumed for result in results for assumed in result.assumes]
    return Report("", blocks, data, assumes, figures=figures)
