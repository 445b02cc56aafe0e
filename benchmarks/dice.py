"""Dice notation beside icepool and dyce: caches cold, our parsing included, results checked equal.

Each peer has the quickest forms that we could write for it, and the best of them counts. A form is
left out where it takes many times the other peer's.
"""

import gc
import operator
import warnings
from collections import Counter
from fractions import Fraction
from functools import _lru_cache_wrapper, partial
from statistics import geometric_mean

import icepool
from dyce import H, P, explode_n
from icepool import d

from benchmarks import Figure, best_of
from warlore import dice

warnings.filterwarnings("ignore", module="dyce|benchmarks")


def cold_caches():
    """A function that empties every result cache of all three libraries."""
    dice.odds("100d6")  # Imports flint, which is left out of the timing.
    caches = [
        thing
        for thing in gc.get_objects()
        if isinstance(thing, _lru_cache_wrapper)
        and thing.__module__.startswith(("icepool", "dyce", "warlore"))
    ]

    def empty():
        for cache in caches:
            cache.cache_clear()
        icepool.math.comb_row_cache.clear()
        for evaluator in vars(icepool.evaluator).values():
            getattr(evaluator, "_cache", {}).clear()

    return empty


def tally(reading, rolls):
    counts = Counter()
    for roll, count in rolls:
        counts[reading(roll)] += count
    return counts


def by_squaring(die, times):
    if times == 1:
        return die
    half = by_squaring(die, times // 2)
    return half + half + die if times % 2 else half + half


def dyce_wins(a, b):
    theirs = list((b @ P(6)).rolls_with_counts())
    pairs = (
        ((x[::-1], y[::-1]), m * n) for x, m in (a @ P(6)).rolls_with_counts() for y, n in theirs
    )
    return tally(lambda pair: sum(map(operator.gt, *pair)), pairs)


class PairsWon(icepool.MultisetEvaluator):
    """From the top, each left die waits to beat a lower right die, unless one is ahead of it."""

    def initial_state(self, order, outcomes, *sizes):
        if order > 0:
            raise icepool.UnsupportedOrder
        return 0, 0

    def next_state(self, state, order, face, left, right):
        won, waiting = state
        return won + max(0, min(waiting, right)), waiting + left - right

    def final_outcome(self, state, *_):
        return state[0]


class LargestSet(icepool.MultisetEvaluator):
    def next_state(self, state, order, face, count):
        return max(state or 0, count)


def icepool_wins(a, b):
    return [
        lambda: d(6).pool(a).sort_pair(">", d(6).pool(b)).size(),
        lambda: PairsWon().evaluate(d(6).pool(a), d(6).pool(b)),
    ]


def icepool_attacks():
    through = (d(6) >= 3) & (d(6) >= 4) & (d(6) < 5)
    return 60 @ through.if_else(d(3), 0)


def dyce_attacks():
    through = H(6).ge(3) * H(6).ge(4) * H(6).lt(5)
    return 60 @ (through * H(3))


def dyce_rolled_count():
    counts, total = Counter(), H(6)
    for dice_rolled in range(2, 13):
        total += H(6)
        for outcome, weight in total.items():
            counts[outcome] += weight * (6 - abs(7 - dice_rolled)) * 6 ** (12 - dice_rolled)
    return counts


WORKLOADS = {
    "w = 3d6; highest(w) + lowest(w)": (
        [lambda: d(6).pool(3)[1, 0, 1].sum()],
        [lambda: tally(lambda r: r[0] + r[2], (3 @ P(6)).rolls_with_counts())],
    ),
    "4d6kh3": ([lambda: d(6).highest(4, 3)], [lambda: (4 @ P(6)).at(slice(1, None))]),
    "100d6": ([lambda: 100 @ d(6)], [lambda: 100 @ H(6), lambda: by_squaring(H(6), 100)]),
    "1000d6": ([lambda: 10 @ (100 @ d(6))], [lambda: 1000 @ H(6)]),
    "20d10kh5": ([lambda: d(10).highest(20, 5)], [lambda: (20 @ P(10)).at(slice(15, None))]),
    "100d20kh50": ([lambda: d(20).highest(100, 50)], []),
    "middle(50d6, 10)": ([lambda: d(6).middle(50, 10)], []),
    "10 @ explode(d6, 10)": (
        [lambda: 10 @ d(6).explode(depth=10)],
        [lambda: 10 @ explode_n(H(6), n=10)],
    ),
    "(2d6)d6": ([lambda: (2 @ d(6)) @ d(6)], [dyce_rolled_count]),
    "60 @ (if d6 >= 3 and d6 >= 4 and d6 < 5 then d3 else 0)": ([icepool_attacks], [dyce_attacks]),
    "w = 6d6; w, count(w, 1), count(w, 6)": (
        [lambda: 6 @ d(6).map(lambda x: icepool.Vector((x, int(x == 1), int(x == 6))))],
        [lambda: tally(lambda r: (sum(r), r.count(1), r.count(6)), (6 @ P(6)).rolls_with_counts())],
    ),
    "wins(3d6, 2d6)": (icepool_wins(3, 2), [partial(dyce_wins, 3, 2)]),
    "wins(10d6, 10d6)": (icepool_wins(10, 10), []),
    "matches(10d10)": (
        [lambda: d(10).pool(10).largest_count(), lambda: LargestSet().evaluate(d(10).pool(10))],
        [],
    ),
}


def chances(weights):
    total = sum(weights.values())
    return {
        tuple(outcome) if isinstance(outcome, icepool.Vector) else outcome: Fraction(weight, total)
        for outcome, weight in weights.items()
        if weight
    }


def timed(work, empty):
    """The result, and the best time of as many cold runs as fit in about half a second."""
    results = []
    once = best_of(1, lambda: results.append(work()), empty)
    return results[0], min(
        once, best_of(min(200, int(0.5 / once)), work, empty)
    ) if once < 0.5 else once


def figures():
    empty, ratios = cold_caches(), []
    for text, peers in WORKLOADS.items():
        ours, our_time = timed(partial(dice.odds, text), empty)
        times = {}
        for name, forms in zip(("icepool", "dyce"), peers, strict=True):
            for form in forms:
                theirs, time = timed(form, empty)
                assert chances(theirs) == chances(ours.weights), (text, name)
                times[name] = min(time, times.get(name, time))
        ratios.append(min(times.values()) / our_time)
        beside = ", ".join(f"{name} {time * 1000:,.2f}" for name, time in times.items())
        yield Figure(f"`{text}`", f"{our_time * 1000:.2f} ms; {beside}: {ratios[-1]:.1f}x", "2x")
    yield Figure("Geometric mean", f"{geometric_mean(ratios):.1f}x", "15x; the goal is 25x")
