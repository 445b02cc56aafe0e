"""The procedures, against published figures and plain counts of the dice."""

from fractions import Fraction
from itertools import product

import pytest

from warlore.engine.house import amended
from warlore.engine.question import ask
from warlore.errors import BadInput
from warlore.games.fantasiae import GAME

ROLLS = list(product(range(1, 7), repeat=2))


def odds(name, house=None, **values):
    return ask(GAME.procedures[name], amended(GAME.rulebook, house or {}), **values).odds()


def share(test):
    return Fraction(sum(test(a, b) for a, b in ROLLS), 36)


# dbaol.com/tactics/dbamath.htm
@pytest.mark.parametrize(
    ("lead", "counts"),
    list(
        enumerate(
            [(15, 6, 15), (21, 5, 10), (26, 4, 6), (30, 3, 3), (33, 2, 1), (35, 1, 0), (36, 0, 0)]
        )
    ),
)
def test_wins_ties_and_losses_by_lead(lead, counts):
    chance = odds("combat", a=2 + lead, b=2).of("result").chance
    wins, losses = chance("doubles") + chance("beats"), chance("beaten") + chance("doubled")
    assert (wins * 36, chance("ties") * 36, losses * 36) == counts


@pytest.mark.parametrize(("defender", "least"), list(enumerate([-2, 0, 2, 4, 6, 8], 1)))
def test_the_least_factor_that_can_double(defender, least):
    assert odds("combat", a=least, b=defender).chance(result="doubles") > 0
    assert odds("combat", a=least - 1, b=defender).chance(result="doubles") == 0


def test_knights_ride_down_beaten_blades_but_die_on_a_tie():
    fought = odds("fight", a="knights", b="blades")
    assert fought.chance(b="destroyed") == share(lambda a, b: a > b)
    assert fought.chance(a="destroyed") == share(lambda a, b: a == b or b + 3 >= 2 * (a + 3))


@pytest.mark.parametrize(
    ("given", "factor"),
    [
        ({}, 3),
        ({"second_rank": "a"}, 6),
        ({"second_rank": "a", "bad_going": "a"}, 1),
        ({"general": "a", "uphill": "a"}, 5),
        ({"a_overlaps": 2}, 1),
        ({"a_traits": "double"}, 4),
    ],
)
def test_modifiers(given, factor):
    beaten = 1 - odds("fight", a="pikes", b="spears", **given).chance(b="stands")
    assert beaten == share(lambda a, b: a + factor > b + 4)


def test_spears_are_steadier_side_by_side():
    fought = odds("fight", a="spears", b="auxilia", a_beside="blades")
    assert fought.chance(a="stands") == share(lambda a, b: a + 5 >= b + 3)


@pytest.mark.parametrize(("trait", "face", "reads"), [("poor", 5, 2), ("elite", 2, 5)])
def test_a_combat_die_is_misread(trait, face, reads):
    fought = odds("fight", a="auxilia", b="auxilia", a_traits=trait)
    assert fought.chance(a="stands") == share(lambda a, b: (reads if a == face else a) >= b)


def test_lethal_can_turn_a_win_into_a_double():
    given = {"a": "auxilia", "b": "auxilia", "a_traits": "lethal"}
    assert odds("fight", **given).chance(b="destroyed") == share(lambda a, b: a + 4 >= 2 * (b + 3))
    after = odds("fight", {"combat.lethal_before_doubling": False}, **given)
    assert after.chance(b="destroyed") == share(lambda a, b: a + 3 >= 2 * (b + 3))


@pytest.mark.parametrize(
    ("given", "factor"),
    [
        ({"b": "knights", "b_traits": "barding"}, 4),
        ({"b": "knights", "aiding": 5}, 1),
        ({"b": "blades"}, 4),
    ],
)
def test_shots(given, factor):
    shot = odds("shoot", a="artillery", **given)
    assert shot.chance(b="stands") == share(lambda a, b: a + 4 <= b + factor)
    assert shot.chance(a="stands") == 1


def test_the_printed_example_of_three_pips_at_knights():
    struck = odds("bespell", pips=3, target="Knights")
    assert struck.chance(target="destroyed") == share(lambda a, b: a + 6 >= 2 * (b + 3))
    assert struck.chance(target="stands") == share(lambda a, b: a + 6 <= b + 3)
    assert struck.chance(depleted=True) == Fraction(2, 6)


def test_readings_of_a_spells_result():
    assert odds("bespell", pips=2, target="Greater beast").chance(target="recoils") == 0
    assert odds("bespell", pips=1, target="Hero").chance(target="destroyed") == 0
    table = odds("bespell", {"spell.results": "outcome_table"}, pips=1, target="Hero")
    assert table.chance(target="destroyed") == share(lambda a, b: a + 2 > b + 5)
    backlash = odds("bespell", {"spell.backlash": True}, pips=1, target="Hero")
    assert backlash.chance(caster="stands") == share(lambda a, b: a + 2 >= b + 5)


@pytest.mark.parametrize(
    ("house", "sixths"),
    [({}, 4), ({"ritual.success": "exactly"}, 1), ({"ritual.counts_caster": True}, 5)],
)
def test_readings_of_a_ritual(house, sixths):
    assert odds("ritual", house, pips=1, difficulty=4).chance(success=True) == Fraction(sixths, 6)


def test_the_risk_over_a_run_of_casts_is_binomial():
    p = Fraction(2, 6)
    lost = 1 - (1 - p) ** 5 - 5 * p * (1 - p) ** 4
    run = odds("exhaustion", pips=3, casts=5)
    assert (run.chance(lost=True), run.chance(mage="exploded")) == (lost, lost / 3)
    assert (
        odds("exhaustion", {"exhaustion.roll": "modified"}, pips=3, casts=5).chance(lost=True) == 0
    )


def test_a_users_own_name_for_a_type():
    house = {"troops.counts_as": {"Trolls": "Behemoth"}}
    assert (
        odds("fight", house, a="trolls", b="bows").outcomes
        == odds("fight", a="behemoth", b="bows").outcomes
    )
    with pytest.raises(BadInput, match="Did you mean 'Knights'"):
        odds("fight", a="nights", b="bows")


@pytest.mark.parametrize(
    ("house", "message"),
    [
        ({"troops.counts_as": {"Trolls": "Behemuth"}}, "Did you mean 'Behemoth'"),
        ({"traits.Nimble": False}, "unknown trait"),
        ({"pips.roll": "d6 - 9"}, "between 0 and"),
        ({"exhaustion.ends": ["withered"]}, "give six"),
        ({"rituals.X": {"difficulty": 3, "effects": [{"do": "destroy"}]}}, "not an element"),
        ({"rituals.X": {"difficulty": 3, "effects": [{"do": "summon", "what": "Hords"}]}}, "ordes"),
    ],
)
def test_senseless_house_rules_are_refused(house, message):
    with pytest.raises(BadInput, match=message):
        amended(GAME.rulebook, house)
