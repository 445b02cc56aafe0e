"""Sorcerer: how fast duels are, what a turn costs, and thousands of games as a check."""

import time
from collections.abc import Iterable, Iterator
from random import Random

from benchmarks import Figure, best_of
from warlore.dice import SeededDice
from warlore.engine.files import File
from warlore.engine.referee import Referee
from warlore.engine.rulebook import Rules
from warlore.games.sorcerer import GAME
from warlore.games.sorcerer.drifting import reach
from warlore.games.sorcerer.position import Position
from warlore.games.sorcerer.scenario import Setup
from warlore.games.sorcerer.world import World
from warlore.lab.batches import Runner
from warlore.lab.playtest import Trial, playtest

SETUPS = (
    Setup(),
    Setup(knows=("all",)),
    Setup("three", knows=("all",)),
    Setup("siege", turns=6),
)


def _referee(bot: str, seed: int) -> Referee:
    rules, random, decide = Rules(GAME.rulebook), Random(f"bot {seed}"), GAME.play.bots[bot]
    return Referee(rules, SeededDice(seed), lambda s, c: decide(s, c, rules, random), telling=False)


def random_games(seeds: Iterable[int]) -> list[str]:
    """What went wrong. A crash, an illegal order or a game that does not end is raised."""
    faults = []
    for seed in seeds:
        referee = _referee("random", seed)
        for state in referee.steps(GAME.play.start(SETUPS[seed % len(SETUPS)], (), referee.rules)):
            if isinstance(state, Position):
                world = World(state, referee.rules)
                overdrawn = [unit for unit in state.units if unit.spent > world.allowance(unit)]
                faults += [f"game {seed}: {unit} has a negative pool" for unit in overdrawn]
    return faults


def _armies(size: int, companies: int) -> File:
    """Two lines of companies face each other across towns, on a map whose colours repeat."""
    text = ["turns 2", " ".join(map(str, range(1, size + 1)))]
    for row in range(1, size + 1):
        text.append(f"{row} " + " ".join("BGYORP"[(row * 2 + n * n) % 6] for n in range(size)))
    columns = range(2, 3 * companies, 3)
    text += [f"city {column:02}12 Town" for column in columns]
    for side, colour, row in (("North", "blue", 3), ("South", "red", 21)):
        text += [f"side {side}", "knows all"]
        for hex in (f"{column:02}{row:02}" for column in columns):
            text += [f"{kind} {colour} {hex}" for kind in ("sorcerer", "demon", "troll")]
            text.append(f"human {hex}")
    return File("armies", "\n".join(text).encode())


def _turn_cost(size: int, companies: int) -> Figure:
    start = GAME.play.start(Setup(), [_armies(size, companies)], Rules(GAME.rulebook))
    seconds = best_of(3, lambda: [_referee("sensible", seed).finish(start) for seed in range(5)])
    turn = seconds / (5 * 2 * start.turns) * 1000
    return Figure(
        f"One player's turn by the bot: {len(start.units)} units, {size * size:,} hexes",
        f"{turn:.1f} ms, {turn / len(start.units):.2f} ms a unit",
        "follows the units, not the hexes",
    )


def figures(games: int = 1000) -> Iterator[Figure]:
    def duels(*bots: str) -> list[int]:
        trial = Trial(game="sorcerer", book=GAME.rulebook, setup={}, files=(), bots=bots)
        return list(playtest(trial, games, 1, Runner(workers=2)).wins)

    began = time.perf_counter()
    duels("sensible", "sensible")
    yield Figure(
        f"{games:,} short duels, two workers", f"{time.perf_counter() - began:.1f} s", "60 s"
    )
    won = duels("sensible", "random")[0]
    yield Figure(f"The bot against random play, {games:,} duels", f"wins {won / games:.1%}", "90%")
    faults = random_games(range(2 * games))
    yield Figure(
        f"{2 * games:,} random games, all scenarios", f"all end; {len(faults)} faults", "0 faults"
    )
    for size, companies in ((25, 2), (99, 2), (25, 8), (99, 8), (99, 32)):
        yield _turn_cost(size, companies)
    rules = Rules(GAME.rulebook)
    siege = World(GAME.play.start(Setup("siege"), (), rules), rules)
    seconds = best_of(3, lambda: reach(siege, "1213", 12))
    yield Figure("Vortex odds for every hex of the siege map, 12 turns", f"{seconds * 1000:.0f} ms")
