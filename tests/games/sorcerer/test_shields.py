"""Bolts, and 3.00 Magic Shields case by case."""

from fractions import Fraction

import pytest

from tests.games.sorcerer.scene import PLAY, Scene
from warlore.engine.question import ask
from warlore.games.sorcerer.movement import Move
from warlore.games.sorcerer.shields import Bolt, Shield

DEFENDERS = "sorcerer red at 0505; human at 1010; human at 1010"
ATTACKERS = "sorcerer orange at 1012; sorcerer orange at 1012"


def shielded(layers):
    return Scene(DEFENDERS, ATTACKERS).do(Shield("S1", "H2", layers)).pass_turn()


@pytest.mark.parametrize(
    ("layers", "bolts", "left", "attacks"),
    [(2, "1,1", 0, 0), (2, "1,1,1", 0, 1), (2, "1,2,1", 0, 1), (3, "2", 1, 0), (0, "2,1", 0, 2)],
)
def test_3_1_and_3_3_as_a_procedure(layers, bolts, left, attacks):
    odds = ask("sorcerer.shield", layers=layers, bolts=bolts).odds()
    assert odds.chance(layers=left, attacks=attacks) == 1


def test_3_1_each_layer_costs_5():
    scene = Scene(DEFENDERS).refuses(Shield("S1", "H2", 4), "costs 20 points")
    assert scene.do(Shield("S1", "H2", 2)).do(Shield("S1", "H2"))["S1"].spent == 15
    assert scene["H2"].layers == 3


def test_3_1_two_layers_absorb_two_bolts_and_the_third_attacks():
    scene = shielded(2).do(Bolt(("S4",), "H3")).do(Bolt(("S4",), "H2"))
    assert scene["H2"].layers == 0 and not scene["H2"].depleted and scene.cites("3.1")
    assert scene.do(Bolt(("S5",), "H2"), 6)["H2"].depleted


def test_3_1_the_shield_moves_with_its_unit():
    scene = Scene(DEFENDERS, ATTACKERS).do(Shield("S1", "H2")).do(Move(("H2",), "1011")).pass_turn()
    assert not scene.do(Bolt(("S4",), "H2"))["H2"].depleted
    assert scene.do(Bolt(("S4",), "H3"), 6)["H3"] is None


def test_3_2_a_bolt_that_could_not_harm_removes_no_layer_and_no_die_is_rolled():
    def layers_left(garrison):
        scene = Scene(f"sorcerer red at 0505; {garrison}", ATTACKERS).do(Shield("S1", "D2"))
        sorcerer = scene.pass_turn().world.army(1)[0].name
        return scene.do(Bolt((sorcerer,), "D2"))["D2"].layers, scene.cites("3.2")

    # 8 against 11 can just pin; against 13 it can do nothing.
    assert layers_left("demon orange at 1010") == (0, False)
    assert layers_left("demon orange at 1010; human at 1010") == (1, True)


def test_3_3_a_joined_bolt_removes_two_layers():
    scene = shielded(3).do(Bolt(("S4", "S5"), "H2"))
    assert scene["H2"].layers == 1 and scene.cites("3.3")


def test_3_3_note_against_one_layer_the_rest_is_wasted():
    scene = shielded(1).do(Bolt(("S4", "S5"), "H2"))
    assert scene["H2"].layers == 0 and not scene["H2"].depleted
    scene.do(Bolt(("S4", "S5"), "H2"), 6)
    assert any("10 against 4" in line.text for line in scene.log)


def test_3_4_it_dissolves_at_the_end_of_the_enemys_magic_phase():
    scene = shielded(2)
    assert scene["H2"].layers == 2
    assert scene.run("attrition")["H2"].layers == 0 and scene.cites("3.4")


@pytest.mark.parametrize(("reading", "between"), [("every enemy", 1), ("next enemy", 0)])
def test_3_4_with_three_players(reading, between):
    scene = Scene(DEFENDERS, "", "", house={"shield.dissolves": reading}).do(Shield("S1", "H2"))
    assert [scene.pass_turn()["H2"].layers for _ in range(3)] == [1, between, 0]


def test_a_bolt_needs_range_a_clear_line_and_a_free_hand():
    armies = "sorcerer red at 1010", "human at 1013; human at 1014; human at 1008"
    scene = Scene(*armies, more="mountain 1009 1008")
    scene.refuses(Bolt(("S1",), "H3"), "4 hexes off").refuses(Bolt(("S1",), "H4"), "mountains hide")
    scene.refuses(Bolt(("S1",), "S1"), "an enemy").refuses(Bolt((), "H2"), "needs a sorcerer")
    forecast = PLAY.forecast(scene.state, Bolt(("S1",), "H2"), scene.rules)
    assert forecast == {
        "1 step lost": Fraction(2, 6),
        "a pin": Fraction(3, 6),
        "no effect": Fraction(1, 6),
    }
    scene.set("S1", pinned=True).refuses(Bolt(("S1",), "H2"), "pinned")
