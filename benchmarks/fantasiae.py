"""De Bellis Fantasiae: the speed of playtests, and checks over thousands of battles.

`python -m benchmarks.fantasiae` prints the tables of docs/fantasiae-results.md instead.
"""

import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, combinations_with_replacement
from pathlib import Path
from random import Random

import numpy as np
import shapely
from msgspec.structs import replace

from benchmarks import Figure
from warlore.dice import SeededDice
from warlore.engine.files import File
from warlore.engine.referee import Referee
from warlore.engine.rulebook import Rules
from warlore.games.fantasiae import GAME
from warlore.games.fantasiae.lists import examples, read_armies
from warlore.games.fantasiae.play import opening
from warlore.lab.batches import Runner
from warlore.lab.playtest import Playtest, Trial, interval, playtest

EXAMPLES = Path(__file__).parents[1] / "examples" / "fantasiae"
LISTS = list(examples())
PAIRS = list(combinations_with_replacement(LISTS, 2))


def _trial(a: str, b: str, *bots: str) -> Trial:
    return Trial("fantasiae", GAME.rulebook, {"a": a, "b": b}, (), bots)


def _played(trial: Trial, games: int) -> Playtest:
    return playtest(trial, games, 1, Runner(workers=2))


def faults(trial: Trial, seed: int) -> Iterator[str]:
    """Play one battle, and after every step have shapely look at each base that moved."""
    rules, whims, start = Rules(trial.book), Random(seed), trial.starts[seed % 2]
    bots = [trial.play.bots[name] for name in trial.seats]
    referee = Referee(
        rules, SeededDice(seed), lambda s, c: bots[c.player](s, c, rules, whims), False
    )
    cloth = shapely.box(0, 0, start.table.width, start.table.depth).buffer(0.002)
    shapes, seen = np.full(5000, None), {}
    for state in referee.steps(start):
        elements = getattr(state, "elements", ())
        changed = [i for i, element in enumerate(elements) if seen.get(i) is not element]
        for i in changed:
            seen[i] = element = elements[i]
            inner = replace(element.base, width=0.998, depth=element.base.depth - 0.002)
            shapes[i] = None if element.lost else shapely.polygons(inner.corners)
        for i in (i for i in changed if not elements[i].lost):
            if shapely.intersects(shapes[i], shapes[: len(elements)]).sum() > 1:
                yield f"seed {seed}, bound {state.bound}: {elements[i].name} overlaps"
            if not cloth.contains(shapes[i]):
                yield f"seed {seed}, bound {state.bound}: {elements[i].name} is off the table"


def _random_battles(pair: tuple[str, str], games: int = 200) -> list[str]:
    trial = _trial(*pair, "random")
    return [fault for seed in range(games) for fault in faults(trial, seed)]


def _bound_seconds(times: int, commands_too: bool, games: int) -> float:
    """CPU time for a bound of the first twelve, with each army this many times over."""
    rules, armies, bounds = Rules(GAME.rulebook), [], 0
    for name in ("italian", "aagh-mar"):
        army = read_armies(examples()[name], rules)[0]
        elements = [
            replace(e, command=e.command + 10 * n)
            if commands_too
            else replace(e, rank=e.rank * (n == 0))
            for n in range(times)
            for e in army.elements
        ]
        armies.append(replace(army, elements=tuple(elements), break_point=army.break_point * times))
    start, bot = opening(armies, 0, rules), GAME.play.bots["sensible"]
    for _ in range(2):  # The first round fills the tables of odds.
        began, bounds = time.process_time(), 0
        for seed in range(games):
            referee = Referee(
                rules, SeededDice(seed), lambda s, c: bot(s, c, rules, Random()), False
            )
            for state in referee.steps(start):
                if getattr(state, "bound", 13) > 12:
                    break
                bounds += state.phase == "pips" and state.bound > 0
    return (time.process_time() - began) / bounds


def _share(count: int, games: int) -> str:
    low, high = interval(count, games)
    return f"{count / games:.0%} ({low:.0%} to {high:.0%})"


def figures() -> Iterator[Figure]:
    small = _bound_seconds(1, True, 30)
    for commands_too, how in ((True, "ten times the commands"), (False, "the same commands")):
        ratio = _bound_seconds(10, commands_too, 3) / small
        yield Figure(
            f"A bound with ten times the bases, in {how}", f"{ratio:.1f} times", "15 times"
        )
    for pair in (("fenwick", "aagh-mar"), ("italian", "leonardo")):
        began = time.perf_counter()
        _played(_trial(*pair), 1000)
        seconds = time.perf_counter() - began
        yield Figure(
            f"1,000 battles, {' against '.join(pair)}, two workers", f"{seconds:.0f} s", "60 s"
        )
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    yield Figure("Most memory of a worker", f"{megabytes:.0f} MB", "500 MB")
    wins = sum(
        _played(_trial(a, b, "sensible", "random"), 30).wins[0] for a in LISTS for b in LISTS
    )
    yield Figure(
        "Sensible bot beats random, 480 battles of every pairing", _share(wins, 480), "90%"
    )
    mirrors = [_played(_trial(name, name), 100) for name in LISTS]
    first, second = (sum(test.wins[side] for test in mirrors) for side in (0, 1))
    yield Figure(
        "A list against itself, 400 battles: wins of each", f"{first} and {second}", "even"
    )
    nights = sum(game.reason == "night fell" for test in mirrors for game in test.played)
    yield Figure("Of those, out of time", _share(nights, 400), "under 10%")
    with ProcessPoolExecutor(2) as pool:
        found = sum(map(len, pool.map(_random_battles, PAIRS)))
    yield Figure("Bases overlapping or off the table in 2,000 random battles", str(found), "0")


def _row(test: Playtest, label: str) -> str:
    games, means = len(test.played), test.means
    counts = ("spells cast", "rituals cast", "kills by magic", "PIPs spent on magic", "mages lost")
    cells = [
        label,
        _share(test.wins[0], games),
        f"{test.wins[1] / games:.0%}",
        f"{test.draws / games:.0%}",
    ]
    cells += [
        f"{means['bounds'][0]:.0f}",
        *(" / ".join(f"{m:.1f}" for m in means[c]) for c in counts),
    ]
    return f"| {' | '.join(cells)} |"


def results(games: int = 300) -> Iterator[str]:
    for a, b in combinations(LISTS, 2):
        yield _row(_played(_trial(a, b), games), f"{a} / {b}")
    mages, troops = (File.open(EXAMPLES / f"{name}.tsv") for name in ("mages", "troops"))
    for ritual in ("", "Fear", "Nature's Wrath"):
        listed = File(mages.name, mages.data + f"Ritual: {ritual}\n".encode() * bool(ritual))
        trial = Trial("fantasiae", GAME.rulebook, {}, (listed, troops))
        yield _row(_played(trial, games), f"mages{f' with {ritual}' * bool(ritual)} / troops")


if __name__ == "__main__":
    for line in results():
        print(line, flush=True)
