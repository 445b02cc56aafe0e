import operator
from fractions import Fraction
from itertools import product
from random import Random

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dice.brute_force import TooManyRolls, an_expression, every_way
from warlore.dice import odds, parse, roll_once


class Throwing:
    def __init__(self, throw):
        self.one = throw

    def throw(self, die, count):
        return [self.one(die.faces) for _ in range(count)]


@pytest.mark.parametrize("seed", range(8))
def test_generated_expressions_agree_with_a_brute_force(seed):
    random, checked = Random(seed), 0
    while checked < 60:
        text, meaning = an_expression(random, {}, random.randint(0, 2))
        try:
            expected = every_way(lambda throw: meaning(throw, {}), most=1000)  # noqa: B023
        except TooManyRolls:
            continue
        checked += 1
        assert dict(odds(text).items()) == expected, text
        if "rr" not in text:  # Rolling those has no end of ways.
            roll = parse(text)
            assert every_way(lambda t: roll_once(roll, Throwing(t))[0]) == expected, text  # noqa: B023


def same(text, die):
    expected = {o: Fraction(n, die.denominator()) for o, n in die.items() if n}
    assert dict(odds(text).items()) == expected, text


FACES = st.lists(st.integers(-4, 12), min_size=1, max_size=7) | st.just([1, 1000, 1000000])


def written(faces):
    return f"d{{{','.join(map(str, faces))}}}"


@settings(max_examples=150)
@given(FACES, st.integers(1, 12), st.integers(0, 5), st.integers(0, 5))
def test_any_ranks_of_any_die_agree_with_icepool(faces, keep, high, low):
    count = keep + high + low
    same(
        f"{count}{written(faces)}dh{high}dl{low}",
        icepool.Die(faces).pool(count)[low : low + keep].sum(),
    )


@given(FACES, FACES, st.integers(1, 4), st.integers(1, 3), st.integers(0, 2))
def test_wins_agrees_with_icepool(left, right, a, b, dropped):
    ours, theirs = icepool.Die(left).pool(a + dropped).lowest(a), icepool.Die(right).pool(b)
    expected = icepool.map(
        lambda x, y: sum(map(operator.gt, x[::-1], y[::-1])), ours.expand(), theirs.expand()
    )
    same(f"wins({a + dropped}{written(left)}dh{dropped}, {b}{written(right)})", expected)


@given(FACES, FACES, st.integers(1, 15), st.integers(1, 15))
def test_large_sums_agree_with_icepool(left, right, a, b):
    x, y, tries = a @ icepool.Die(left), b @ icepool.Die(right), icepool.d(b) - 1
    p, q = f"{a}{written(left)}", f"{b}{written(right)}"
    same(f"{p} - {q}", x - y)
    same(f"{p} >= {q}", x >= y)
    same(f"min({p}, {q})", icepool.lowest(x, y))
    same(f"(d{b} - 1) @ {written(left)}", tries @ icepool.Die(left))


def test_rerolled_and_exploding_dice_inside_a_keep_agree_with_icepool():
    d6 = icepool.d6
    same("explode(12d6kh5, 3)", d6.explode(depth=3).highest(12, 5))
    same("explode(7d6!>=5kl3, 2)", d6.explode([5, 6], depth=2).lowest(7, 3))
    same("middle(21d6ro<=2, 5)", d6.reroll([1, 2], depth=1).middle(21, 5))
    same("matches(9d6rr1)", d6.reroll([1], depth="inf").pool(9).largest_count())


def test_several_readings_of_one_pool_agree_with_listing_every_roll():
    expected = {}
    for roll in map(sorted, product(range(1, 7), repeat=5)):
        key = (
            sum(roll),
            roll.count(1),
            roll.count(6) >= 2,
            sum(roll[1:4]),
            max(map(roll.count, roll)),
        )
        expected[key] = expected.get(key, 0) + Fraction(1, 6**5)
    text = "w = 5d6; w, count(w, 1), count(w, ==6) >= 2, middle(w, 3), matches(w)"
    assert dict(odds(text).items()) == expected


def test_several_readings_of_a_pool_far_too_large_to_list():
    joint = odds("w = 30d6; w, count(w, 1), count(w, 6)")
    assert joint.map(lambda parts: parts[0]) == odds("30d6")
    assert joint.chance((30, 30, 0)) == Fraction(1, 6**30)
    named = odds("t = 3; w = 30d6; count(w, > t) + count(w, t + 3)")
    assert named == odds("30 @ d{0,0,0,1,1,2}")
    assert odds("t = d2; w = 2d2; count(w, t) + count(w, 3 - t)").chance(2) == 1
