"""The duel solver's speed and memory, and long checks of it against the referee."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from msgspec.structs import replace

from benchmarks import Figure, best_of
from tests.games.warhammer.duels import disagreement, played_out, random_duel
from warlore import File, Rules, State
from warlore.dice import SeededDice
from warlore.engine.referee import Referee
from warlore.games.warhammer import GAME, advice, muster
from warlore.games.warhammer.armies import Spell
from warlore.games.warhammer.battle import Battle
from warlore.games.warhammer.solver.solution import Solution, recent

BIG = Path(__file__).parents[1] / "examples" / "warhammer" / "big-duel.toml"
EDITIONS = ("winds", "6th", "7th", "8th")

# Linux's own peak, since getrusage would count the memory of the process that started it.
_COMMAND = """
import sys
from warlore.cli import main
main(sys.argv[1:])
peak = open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]
print(int(peak) // 1024, file=sys.stderr)
"""


def _big(**terms: object) -> Battle:
    return muster.from_files([File.open(BIG)], Rules(GAME.rulebook), muster.Agreed(**terms), "duel")


def _solve(battle: Battle) -> None:
    solution = Solution(GAME.rulebook, battle.terms, battle.armies)
    solution.value()
    solution.tallies()


def _seconds(battle: Battle, runs: int) -> str:
    return f"{best_of(runs, lambda: _solve(battle), GAME.rulebook.memory.clear):.2f} s"


def _twelve_spells(battle: Battle) -> Battle:
    for army in (0, 1):
        for place in (1, 2):
            more = (Spell("Third", 8 + place, 65), Spell("Fourth", 10 + place, 85))
            spells = (*battle.armies[army].wizards[place].spells, *more)
            battle = battle.with_wizard(army, place, level=4, spells=spells)
    return battle


def _command(*environment: str) -> str:
    """The whole process, with its peak memory."""
    words = ["duel", str(BIG), "miscast=plain", "--json"]
    start = time.perf_counter()
    done = subprocess.run(
        ["env", *environment, sys.executable, "-c", _COMMAND, *words],
        capture_output=True,
        text=True,
        check=True,
    )
    return f"{time.perf_counter() - start:.2f} s, {done.stderr.split()[-1]} MB"


def _advice_times() -> tuple[list[float], list[float]]:
    """At each choice of ten games: those that had to solve the rest of it, and the others."""
    rules, seen, solving, others = Rules(GAME.rulebook), [], [], []
    recent.clear()

    def policy(state: State, choice: object) -> object:
        if state.stage in advice.SOLVED_STAGES:
            seconds = best_of(1, lambda: GAME.play.advise(state, rules))
            solution = advice.solution_of(state, rules)
            (others if solution in seen else solving).append(seconds)
            seen.append(solution)
        return advice.best_bot(state, choice, rules, Random())

    for seed in range(10):
        Referee(rules, SeededDice(seed), policy, False).finish(replace(_big(), form="full"))
    return sorted(solving), sorted(others)


def figures() -> Iterator[Figure]:
    _solve(_big(phases=1))
    yield Figure(
        "Duel of 8 spells and 2 scrolls a side, 12 phases, winds, plain miscasts",
        _seconds(_big(miscast="plain"), 3),
        "1.5 s",
    )
    yield Figure("The same as a whole `warlore duel` process", _command(), "1 GB")
    with tempfile.TemporaryDirectory() as empty:
        yield Figure("The same on the first run, compiling", _command(f"NUMBA_CACHE_DIR={empty}"))
    for edition in EDITIONS:
        seconds = _seconds(_big(rules=edition), 1 if edition == "8th" else 3)
        yield Figure(f"That duel with the miscast table, {edition}", seconds, "4.5 s")
    yield Figure("Three level 4s with 12 spells a side, winds", _seconds(_twelve_spells(_big()), 1))
    solving, others = _advice_times()
    for when, times in (
        (f"at {len(others):,} choices", others),
        (
            f"the {len(solving)} times that it was the first, or came after harm to a wizard",
            solving,
        ),
    ):
        yield Figure(
            f"Advice in play, 8 spells a side, {when}: median and worst",
            f"{1000 * times[len(times) // 2]:.0f} ms, {1000 * times[-1]:.0f} ms",
            "100 ms",
        )
    gaps = [disagreement(*random_duel(edition, seed)) for edition in EDITIONS for seed in range(18)]
    yield Figure(
        f"Widest gap from the general solver in {len(gaps)} random duels", f"{max(gaps):.0e}"
    )
    battle, rules = _big(), Rules(GAME.rulebook)
    mean, error = played_out(battle, rules, 400)
    yield Figure(
        "Mean score of 400 refereed games of the 8-spell duel, ± its standard error",
        f"{mean:.1f} ± {error:.1f}",
        f"its value, {advice.solution_of(battle, rules).value():.1f}",
    )
