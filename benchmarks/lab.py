"""Grids, audits, and how playtests share out over two workers."""

from functools import partial

from benchmarks import Figure, best_of
from benchmarks.dice import cold_caches
from benchmarks.interfaces import command
from warlore.engine import registry
from warlore.lab.batches import Runner
from warlore.lab.grid import Axis, sweep
from warlore.lab.playtest import Trial, playtest
from warlore.lab.subjects import subject

GRIDS = {"vis.challenge": "a b", "warhammer.cast": "needs dice", "fantasiae.spell": "pips target"}


def figures():
    empty = cold_caches()
    for name, along in GRIDS.items():
        game, rule = subject(name)
        axes = [Axis(parameter, tuple(range(1, 21))) for parameter in along.split()]
        work = partial(sweep, rule, game.rulebook, axes, {})
        seconds = best_of(3, work, empty)
        yield Figure(f"A 20 by 20 grid of `{name}`, caches cold", f"{seconds:.2f} s", "0.5 s")
    for game in registry.games():
        seconds = best_of(1, partial(command, "audit", game.name))
        yield Figure(f"`warlore audit {game.name}`, whole process", f"{seconds:.1f} s", "10 s")
    trial = Trial("sorcerer", registry.game("sorcerer").rulebook)
    one, two = (best_of(1, partial(playtest, trial, 800, 0, Runner(n))) for n in (1, 2))
    measured = f"{one:.1f} s and {two:.1f} s: {one / two:.2f}x"
    yield Figure("800 Sorcerer duels on one worker and on two, start-up included", measured, "1.8x")
