"""A user's own looping procedure, solved exactly, beside icepool's quickest form."""

from fractions import Fraction
from functools import cache, partial

import icepool

from benchmarks import Figure, best_of
from benchmarks.dice import cold_caches
from warlore import D3, D6, Outcome, State, ask, d, procedure

D2 = d(2)


class Standing(Outcome, frozen=True):
    a: bool
    b: bool


class Round(State, frozen=True):
    a: int
    b: int

    def step(self, table):
        b = self.b - (table.roll(D3) if table.roll(D6 >= 4) else 0)
        a = self.a - (table.roll(D2) if table.roll(D6 >= 3) else 0)
        return Round(a, b) if a > 0 and b > 0 else Standing(a > 0, b > 0)


@procedure
def fight(table, hit_points: int):
    return Round(hit_points, hit_points)


def ours(hit_points):
    outcomes = ask(fight, hit_points=hit_points).odds().outcomes
    return {(outcome.a, outcome.b): chance for outcome, chance in outcomes.items()}


def blows():
    """One round's damage, with the round in which both miss rerolled away by hand."""
    both = icepool.tupleize(
        (icepool.d(6) >= 3).if_else(icepool.d(2), 0), (icepool.d(6) >= 4).if_else(icepool.d(3), 0)
    ).reroll([(0, 0)], depth="inf")
    return both.simplify()


def by_icepool(hit_points):
    """Memoised recursion through `map`, several times quicker than `map(repeat=...)`."""
    one_round = blows()

    @cache
    def fought(a, b):
        if a <= 0 or b <= 0:
            return 2 * (a > 0) + (b > 0)
        return one_round.map(lambda to_a, to_b: fought(a - to_a, b - to_b), star=True)

    return decoded(fought(hit_points, hit_points))


def decoded(end):
    return {(code > 1, code % 2 == 1): Fraction(n, end.denominator()) for code, n in end.items()}


def by_hand(hit_points):
    """The user orders the states and solves the loop; icepool only mixes the results."""
    one_round, ends = blows(), {}
    for a in range(-1, hit_points + 1):
        for b in range(-2, hit_points + 1):
            if a > 0 and b > 0:
                after = [ends[a - to_a, b - to_b] for to_a, to_b in one_round.outcomes()]
                ends[a, b] = icepool.Die(after, times=one_round.quantities())
            else:
                ends[a, b] = 2 * (a > 0) + (b > 0)
    return decoded(ends[hit_points, hit_points])


def figures():
    empty = cold_caches()
    mine = best_of(10, partial(ours, 40), empty)
    for name, way, target in (
        ("icepool's `map`, tuned", by_icepool, "5x"),
        ("a bottom-up table written by hand over icepool's dice", by_hand, ""),
    ):
        assert way(40) == ours(40)
        peer = best_of(5, partial(way, 40), empty)
        measured = f"{mine * 1000:.0f} ms; the peer {peer * 1000:.0f}: {peer / mine:.1f}x"
        yield Figure(f"A fight to the death at 40 hit points, beside {name}", measured, target)
    yield Figure("The same at 125 hit points", f"{best_of(2, partial(ours, 125)):.2f} s")
