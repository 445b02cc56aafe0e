"""What a player types at the table, and where the printed lists outrank the stand-in rules."""

from fractions import Fraction
from itertools import product

import pytest

from tests.games.fantasiae.table import Setup, el, mage
from warlore import ask
from warlore.dice import SeededDice
from warlore.engine.referee import Referee
from warlore.engine.rulebook import Rules
from warlore.errors import Illegal
from warlore.games.fantasiae import GAME, play
from warlore.games.fantasiae.actions import Advance, Done, Enact, Fight

FAR_OFF = el("Spears", 22, 1)
BLOCK = [el("Pikes", 10, 10, count=4), el("Pikes", 10, 10.5, count=4), el("Spears", 16, 10)]


@pytest.mark.parametrize(
    ("typed", "moved"),
    [("Pk3+", "12345678"), ("pk2-pk3", "2367"), ("Pk8-Pk3", "3478"), ("Pk1-Pk5", "15")],
)
def test_a_group_is_named_by_one_element_or_by_its_two_ends(typed, moved):
    game = Setup(BLOCK, [FAR_OFF], "move").do(Advance((typed,)))
    assert game.state.acted == {f"Pk{number}" for number in moved}
    assert game.choice.prompt.endswith("command 1 has 5")


def test_the_two_ends_must_be_of_one_group():
    with pytest.raises(Illegal, match="Pk1 and Sp1 are not in one group"):
        Setup(BLOCK, [FAR_OFF], "move").choice.check(Advance(("Pk1-Sp1",)))


@pytest.mark.parametrize(("kind", "cost"), [("Spears", 0), ("Hordes", 2)])
def test_unwieldy_costs_two_pips_even_on_a_road(kind, cost):
    road = [{"kind": "Road", "x": 10, "y": 10, "width": 1, "depth": 20}]
    game = Setup([el(kind, 10, 10)], [FAR_OFF], "move", terrain=road)
    assert game.do(Advance((game.state.elements[0].name,))).state.pips == (6 - cost,)


def test_a_volley_gun_asked_for_by_name_reads_five_as_two_and_is_lethal():
    kills = 0
    for gun, knight in product(range(1, 7), repeat=2):
        ours, theirs = 4 + (2 if gun == 5 else gun), 3 + knight
        kills += ours + (ours > theirs) >= 2 * theirs
    odds = ask("fantasiae.shoot", a="Volley gun", b="Knights").odds()
    assert odds.chance(b="destroyed") == Fraction(kills, 36)
    assert odds.chance(b="stands") == Fraction(1, 2)


def test_a_volley_gun_in_a_position_has_those_traits():
    game = Setup([el("Volley gun", 10, 10)], [el("Knights", 10, 5)], phase="move")
    assert game["Ar1"].traits == ("Poor", "Lethal")


def test_natures_wrath_keeps_its_printed_range_and_may_fall_on_an_element():
    game = Setup([mage()], [el("Knights", 10, 5)], house={"ritual.range": 1})
    game.do(Enact("Mg1", "Nature's Wrath", 2, "Kn1"), 2)
    assert [area.kind for area in game.state.table.under(game["Kn1"].base)] == ["dangerous"]


def test_fear_takes_no_target_and_routs_an_enemy_on_the_flank_too():
    theirs = [el("Spears", 10, 9.5), el("Spears", 10.75, 10.25, facing=270)]
    game = Setup([el("Blades", 10, 10), mage(3, 15)], theirs)
    with pytest.raises(Illegal, match="Fear takes no target"):
        game.choice.check(Enact("Mg1", "Fear", 2, "Sp1"))
    game.do(Enact("Mg1", "Fear", 2), 2).do(Fight("Bd1"), 4, 3)
    assert "Sp1 flees" in game.log and "Sp2 flees" in game.log


@pytest.mark.parametrize(("lasts", "still"), [("next_spell_phase", False), ("battle", True)])
def test_how_long_drowsy_lasts(lasts, still):
    game = Setup([mage()], [el("Knights", 10, 6)], house={"drowsy.lasts": lasts})
    game.do(Enact("Mg1", "Drowsy", 2, "Kn1"), 2).next_bound(1).next_bound(1).do(Done())
    assert bool(game.state.in_force) == still


@pytest.mark.parametrize(("y", "phase"), [(6, "magic"), (2, "pips")])
def test_mages_with_no_ritual_and_no_target_are_not_asked(y, phase):
    game = Setup([mage()], [el("Knights", 10, y)], "move", rituals=[])
    assert game.do(Done()).state.phase == phase


def test_in_a_crowded_line_guns_are_still_kept_out_of_bad_going():
    rules = Rules(GAME.rulebook)
    start = GAME.play.start(play.Setup(), (), rules)
    for seed in (1, 15, 27):  # Each leaves too little good going for the whole of Fenwick's line.
        field = Referee(rules, SeededDice(seed)).step(start).laid_out(rules)
        guns = [i for i, troop in enumerate(field.troops) if not troop.bad_move]
        assert guns and not any(field.footing(i).bad for i in guns)
