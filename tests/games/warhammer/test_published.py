"""The figures printed in the Winds of Magic, its two examples, and other published odds."""

from fractions import Fraction

import pytest

from tests.games.warhammer.duels import Game, wizard
from warlore import ask
from warlore.games.warhammer.actions import Cast, Dispel, EndPhase, RollWinds, Unused

# Dice: combinations, % chance, % this or more, % this or less.
POWER = {
    2: (1, 0.5, 100.0, 0.5),
    3: (6, 2.8, 99.5, 3.2),
    4: (13, 6.0, 96.8, 9.3),
    5: (24, 11.1, 90.7, 20.4),
    6: (37, 17.1, 79.6, 37.5),
    7: (54, 25.0, 62.5, 62.5),
    8: (37, 17.1, 37.5, 79.6),
    9: (24, 11.1, 20.4, 90.7),
    10: (13, 6.0, 9.3, 96.8),
    11: (6, 2.8, 3.2, 99.5),
    12: (1, 0.5, 0.5, 100.0),
}
DISPEL = {
    2: (16, 7.4, 100.0, 7.4),
    3: (40, 18.5, 92.6, 25.9),
    4: (52, 24.1, 74.1, 50.0),
    5: (52, 24.1, 50.0, 74.1),
    6: (40, 18.5, 25.9, 92.6),
    7: (16, 7.4, 7.4, 100.0),
}
# Power dice: the combinations for 2 to 7 dispel dice.
JOINT = {
    2: (1, 0, 0, 0, 0, 0),
    3: (3, 3, 0, 0, 0, 0),
    4: (3, 7, 3, 0, 0, 0),
    5: (3, 9, 9, 3, 0, 0),
    6: (3, 9, 13, 9, 3, 0),
    7: (3, 9, 15, 15, 9, 3),
    8: (0, 3, 9, 13, 9, 3),
    9: (0, 0, 3, 9, 9, 3),
    10: (0, 0, 0, 3, 7, 3),
    11: (0, 0, 0, 0, 3, 3),
    12: (0, 0, 0, 0, 0, 1),
}


@pytest.mark.parametrize(("field", "table"), [("power", POWER), ("dispel", DISPEL)])
def test_the_tables_of_power_and_dispel_dice(field, table):
    dice = ask("warhammer.winds", points=2000).odds().of(field)
    ours = {
        n: (
            chance * 216,
            *(round(100 * float(p), 1) for p in (chance, dice.at_least(n), dice.at_most(n))),
        )
        for n, chance in dice.items()
    }
    assert ours == table


def test_the_joint_table():
    odds = ask("warhammer.winds", points=2000).odds()
    ours = {p: tuple(216 * odds.chance(power=p, dispel=d) for d in range(2, 8)) for p in POWER}
    assert ours == JOINT


@pytest.mark.parametrize(
    ("dice", "chance"),
    [(2, "1/36"), (3, "16/216"), (4, "171/1296"), (5, "1526/7776"), (6, "12281/46656")],
)
def test_two_or_more_ones(dice, chance):
    odds = ask("warhammer.cast", dice=dice, needs=7).odds()
    assert odds.chance(result="miscast") == Fraction(chance)


def test_the_first_example():
    game = Game({"wizard": [wizard("A", 4)]}, {}, points=2500).do(RollWinds(), 6, 4, 2)
    assert game.dice == (8, 5)


LONE = {"wizard": [wizard("Seer", 1, "Second Sign of Amul")]}
MANY = {"wizard": [wizard("Lord", 4), wizard("Left", 2), wizard("Right", 2)]}


def test_the_second_example():
    game = Game(LONE, MANY).do(RollWinds(), 6, 6, 4)
    assert game.dice == (10, 7)
    game.do(Cast("Seer", "Second Sign of Amul", 2), 5, 3).do(Dispel(3), 5, 3, 2)
    assert game.log[-1] == "10 against 8: dispelled."
    assert game.dice == (8, 4)
    game.do(EndPhase())
    assert [side.retained for side in game.battle.sides] == [(1,), (2, 1, 1)]
    game.do(RollWinds(), 6, 3, 1)
    assert "7 power dice and 4 dispel dice" in " ".join(game.log)
    assert game.dice == (5, 11)


def test_the_second_example_in_the_quick_form():
    game = Game(LONE, MANY, form="quick").do(RollWinds(), 6, 6, 4).do(Unused(8)).do(Unused(4))
    assert game.do(RollWinds(), 6, 3, 1).dice == (5, 11)
