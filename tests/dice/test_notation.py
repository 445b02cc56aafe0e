import re
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path
from random import Random

import lark
import pytest

from warlore import BadInput, TooBig
from warlore.dice import SeededDice, ThrownDice, odds, parse, roll_once, words


@pytest.mark.parametrize(
    ("text", "outcome", "chance"),
    [
        ("4d6kh3", 18, F(21, 1296)),
        ("d66", 34, F(1, 36)),
        ("d66", 17, 0),
        ("d%", 100, F(1, 100)),
        ("d{2,3,3,4,4,5}", 3, F(1, 3)),
        ("d6!>=5", 6, F(1, 36)),
        ("d6! >= 5", True, F(1, 3)),
        ("d6!=3", True, F(5, 6)),
        ("2 @ d2 * 3", 9, F(1, 2)),
        ("w = d6; w - w", 0, 1),
        ("w = d2; 2 @ w", 3, 0),
        ("2 @ (w = d2; w)", 3, F(1, 2)),
        ("d2 / 4", F(1, 4), F(1, 2)),
        ("n = d2 - 1; n != 0 and 6 / n > 1", True, F(1, 2)),
        # Published: depesz.com (2016); icepool's notebook on Risk.
        ("count(5d6, >=5) >= 2", True, F(131, 243)),
        ("wins(3d6, 2d6)", 2, F(2890, 7776)),
        ("wins(3d6, 2d6)", 1, F(2611, 7776)),
        ("wins(3d6, 2d6)", 0, F(2275, 7776)),
    ],
)
def test_chance(text, outcome, chance):
    assert odds(text).chance(outcome) == chance


def test_published_odds_of_one_reroll_of_a_miss():
    """troubleatthemill.blogspot.com (2013)."""
    chances = [odds(f"d6ro<{n} >= {n}").chance(True) for n in (3, 4, 5, 6)]
    assert [round(float(c) * 100, 2) for c in chances] == [88.89, 75, 55.56, 30.56]


def test_case_spacing_and_pasted_typography():
    assert parse("2 × 3 D6 KH".replace(" KH", "KH2") + "\u00a0− 1 ≥ 7") == parse("2*3d6kh2-1>=7")


def test_only_a_whole_condition_is_true_or_false():
    assert {type(o) for o in odds("d6 > 3").outcomes()} == {bool}
    assert {type(o) for o in odds("if d2 > 1 then d6 > 3 else 2").outcomes()} == {int}
    assert {type(o) for o in odds("d2 / 2 + 1 / 2").outcomes()} == {int, F}


@pytest.mark.parametrize(
    ("text", "column", "says"),
    [
        ("2d6 +", 6, "ends too soon"),
        ("(2d6", 5, "expected ')'"),
        ("2d6 ≥ ≥ 3", 7, "did not expect '>='"),
        ("hihgest(2d6)", 1, "Did you mean 'highest'"),
        ("wind = 3d6; wnd", 13, "Did you mean 'wind'"),
        ("2d6 = 7", 5, "write =="),
        ("1 + highest(d6 + 1)", 5, "highest(4d6)"),
        ("d0", 1, "from 1 to"),
        ("(d6, d6) + 1", 1, "joint"),
    ],
)
def test_an_error_points_at_the_column(text, column, says):
    with pytest.raises(BadInput) as error:
        parse(text)
    message, shown, pointer = str(error.value).split("\n")
    assert message.startswith(f"column {column}: ") and says in message
    assert (shown, pointer) == (f"  {text}", " " * (column + 1) + "^")


def test_what_was_understood_is_said_in_words():
    assert words(parse("4d6r1kh3 >= 10")) == (
        "(the total of 4 6-sided dice, rerolling 1 once, keeping the highest 3) is at least 10"
    )


@pytest.mark.parametrize("text", ["d1!", "d6!>=1", "d6rr<=3rr>=4", "d2rr1!"])
def test_dice_that_never_stop_are_refused(text):
    for attempt in (odds, lambda text: roll_once(parse(text), SeededDice(0))):
        with pytest.raises(BadInput, match="never stop"):
            attempt(text)


def test_a_reroll_once_keeps_its_second_roll():
    assert dict(odds("d6ro1").items()) == {1: F(1, 36), **dict.fromkeys(range(2, 7), F(7, 36))}
    assert roll_once(parse("d6r1"), ThrownDice([1, 1]))[0] == 1


def test_a_keep_works_beside_modifiers_and_the_mean_agrees_with_rolling():
    assert odds("4d6kh3-2").mean() == F(15869, 1296) - 2
    roll, dice = parse("4d6ro1kh3 + -2"), SeededDice(1)
    average = sum(roll_once(roll, dice)[0] for _ in range(4000)) / 4000
    assert average == pytest.approx(odds(roll).mean(), abs=0.15)


def test_empty_pools_and_keeping_too_many():
    assert odds("(d2-1)d6").chance(0) == F(1, 2)
    assert odds("highest(0d6) + matches(0d6) + wins(0d6, d6)").chance(0) == 1
    assert odds("2d6kh5") == odds("2d6")


def test_an_endless_explosion_shows_no_artefact_of_its_cut():
    exploding = odds("d6!")
    assert exploding.cut and not odds("explode(d6, 2)").cut
    assert all(total % 6 for total in exploding.outcomes())
    assert (exploding.chance(1), exploding.chance(13)) == (F(1, 6), F(1, 216))
    assert abs(exploding.mean() - F(21, 5)) < 1e-10


@pytest.mark.parametrize(
    ("text", "says"),
    [("6 / (d6 - 1)", "divide by zero"), ("(d6-2)d6", "can be -1"), ("middle(4d6)", "one side")],
)
def test_impossible_arithmetic(text, says):
    with pytest.raises(BadInput, match=says):
        odds(text)


HUGE = [
    "999999999d6",
    "10000d10000",
    "1000d100kh500",
    "10000 @ 10000 @ d6",
    "w = 500d20; w, count(w, 1), matches(w)",
    "wins(500d6, 500d6)",
    "d10000 * d10000",
    "(d10000)d10000",
    "d10000!>1",
    "a = 99d6; b = 99d6; c = 99d6; a*a + b*b + c*c",
    "a = 999999999999; b = a*a*a; c = b*b*b; e = c*c*c; e*e",
    "d6+" * 1000 + "1",
]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
def test_huge_input_is_refused_under_a_memory_cap():
    script = f"""
import resource; resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
import warlore
for text in {HUGE!r}:
    try:
        warlore.dice.odds(text)
    except warlore.TooBig:
        continue
    raise SystemExit(text)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("text", ["(" * 900 + "1" + ")" * 900, "-" * 900 + "1", "1+" * 900 + "1"])
def test_deep_nesting_is_refused(text):
    with pytest.raises(BadInput, match="nests more than"):
        odds(text)


def test_rolling_has_a_limit_too():
    with pytest.raises(TooBig):
        roll_once(parse("10000 @ 10000 @ d6"), SeededDice(0))


PIECES = re.findall(
    r"\S+",
    """d6 2d4 3d3kh2 d2! d3ro1 d{1,2} d% 0 1 2 .5 w w w=2d3; ( ) ( ) , ; + - * / @ >= == !=
    = < and or not if then else min( abs( count( highest( middle( matches( wins(
    explode( ! kh { } é ² ٣ İ""",
)


def test_fuzzed_text_is_answered_or_refused_and_only_the_grammar_is_accepted():
    grammar = lark.Lark(
        Path(__file__).with_name("notation.lark").read_text(), parser="lalr", lexer="basic"
    )
    random, answered = Random(0), 0
    for _ in range(30_000):
        text = random.choice(["", " "]).join(random.choices(PIECES, k=random.randint(0, 7)))
        try:
            roll = parse(text)
            words(roll)
            grammar.parse(text)
            assert sum(chance for _, chance in odds(roll).items()) == 1
            assert odds(roll).chance(roll_once(roll, SeededDice(0))[0]) > 0
            answered += 1
        except BadInput:
            pass
    assert answered > 500
