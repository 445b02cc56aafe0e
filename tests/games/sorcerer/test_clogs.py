"""2.00 Clogged Feet and Clipped Wings, case by case."""

import pytest

from tests.games.sorcerer.scene import Scene
from warlore.engine.question import ask
from warlore.errors import BadInput
from warlore.games.sorcerer.clogs import Clog, Dissolve
from warlore.games.sorcerer.movement import Move
from warlore.games.sorcerer.shields import Bolt

CASTER = "sorcerer blue at 1210"
HEXES = {"1210": "blue", "1214": "purple", "1313": "grey"}


def cost(name, house=None, **parameters):
    (outcome,) = ask(f"sorcerer.{name}", **parameters).under(house or {}).odds().outcomes
    return outcome.cost


def clogged(enemies, friends="", **more):
    """A blue clog on the enemy in orange 1213."""
    return Scene(f"{CASTER}; {friends}", enemies, hexes=HEXES, **more).do(Clog("S1", "1213"))


def test_2_00_humans_and_sorcerers_cannot_be_clogged():
    Scene(CASTER, "human 1213; sorcerer red 1213", hexes=HEXES).refuses(Clog("S1", "1213"), "2.00")
    assert clogged("human 1213; demon red 1213; troll red 1213").state.clogs[0].holds == (
        "D3",
        "T4",
    )


def test_2_00_it_may_fall_on_only_some_of_a_stack():
    scene = Scene(CASTER, "demon yellow 1213; demon yellow 1213", hexes=HEXES)
    scene.do(Clog("S1", "1213", ("D2",))).pass_turn()
    assert scene.do(Move(("D3",), "1212"))["D3"].spent == 5
    assert scene.do(Move(("D2",), "1212"))["D2"].spent == 8


def test_2_11_he_must_stand_on_a_colour_of_his_which_the_spell_takes():
    for ground in ("orange", "white"):
        Scene(CASTER, "demon red 1213", ground=ground).refuses(Clog("S1", "1213"), "2.11")
    scene = Scene("sorcerer blue orange at 1210", "demon red at 1213").do(Clog("S1", "1213"))
    assert scene.state.clogs[0].colour == "orange" and scene.cites("2.11")


def test_2_12_not_in_a_grey_hex_even_by_a_grey_sorcerer():
    Scene("sorcerer grey 1313", "demon red 1213", hexes=HEXES).refuses(Clog("S1", "1213"), "2.12")


def test_2_13_from_1213_to_0911_costs_6():
    assert cost("clog_cost", caster="1213", target="0911") == 6
    scene = Scene("sorcerer orange at 1213", "demon red at 0911").do(Clog("S1", "0911"))
    assert scene["S1"].spent == 6 and scene.cites("2.13")


def test_2_13_would_be_5_with_the_other_columns_low():
    assert cost("clog_cost", {"map.low_columns": "odd"}, caster="1213", target="0911") == 5


def test_2_14_it_reaches_13_hexes_over_any_terrain():
    scene = Scene(
        "sorcerer orange at 1001",
        "demon red at 1014; demon red at 1015",
        hexes={"1005": "grey"},
        more="mountain 1002 1003",
    )
    assert scene.refuses(Clog("S1", "1015"), "2.14").do(Clog("S1", "1014"))["S1"].spent == 15
    with pytest.raises(BadInput, match=r"14 hexes away.*2\.14"):
        cost("clog_cost", caster="1001", target="1015")


def test_2_21_yellow_units_under_a_blue_clog_pay_8_to_leave_orange():
    assert cost("exit_cost", unit="yellow", hex="orange", clog="blue") == 8
    scene = clogged("demon yellow at 1213; dragon yellow at 1213").pass_turn()
    scene.do(Move(("D2", "A3"), "1212"))
    assert scene["D2"].spent == scene["A3"].spent == 8 and scene.cites("2.21")


@pytest.mark.parametrize(("reading", "paid"), [("passing", 7), ("never", 7), ("always", 10)])
def test_2_22_the_casters_units_that_start_there_are_not_affected(reading, paid):
    scene = clogged("troll red at 1213", "dragon yellow at 1213", house={"clog.friendly": reading})
    assert scene.do(Move(("A2",), "1212"))["A2"].spent == paid  # 5, and 2 to leave an enemy.
    assert scene.cites("2.22") == (reading != "always")


def test_2_23_a_sorcerer_is_immune_but_his_escort_pays():
    scene = clogged("sorcerer yellow at 1213; demon yellow at 1213").pass_turn()
    scene.do(Move(("S2", "D3"), "1212"))
    assert (scene["S2"].spent, scene["D3"].spent) == (1, 4) and scene.cites("2.23")


def test_2_24_from_1214_past_the_clogged_troll_into_danna_costs_7():
    scene = clogged("troll yellow at 1213; demon yellow at 1214").pass_turn()
    assert scene.do(Move(("D3",), "1313", via=("1213",)))["D3"].spent == 7 and scene.cites("2.24")
    assert cost("exit_cost", unit="yellow", hex="purple") == 3
    assert cost("exit_cost", unit="yellow", hex="orange", clog="blue", troll=True) == 4


def test_2_24_stopping_in_the_hex_on_the_way_is_no_way_round_it():
    scene = clogged("troll yellow at 1213; demon yellow at 1214").pass_turn()
    assert scene.do(Move(("D3",), "1213")).do(Move(("D3",), "1313"))["D3"].spent == 7


def test_2_24_without_the_troll_reading_it_costs_11():
    house = {"movement.troll_path": False}
    scene = clogged("troll yellow at 1213; dragon yellow at 1214", house=house).pass_turn()
    assert scene.do(Move(("A3",), "1313", via=("1213",)))["A3"].spent == 11


@pytest.mark.parametrize(("reading", "paid"), [("passing", 11), ("never", 8)])
def test_2_24_the_casters_units_pay_when_passing_through(reading, paid):
    scene = clogged("troll red at 1213", "dragon blue at 1212", house={"clog.friendly": reading})
    assert scene.do(Move(("A2",), "1214", via=("1213",)))["A2"].spent == paid


def test_2_31_a_sorcerer_in_the_hex_dissolves_it_for_5():
    scene = clogged("troll red at 1213; sorcerer red at 1212").pass_turn()
    scene.refuses(Dissolve("S3", "blue"), "2.31").do(Move(("S3",), "1213")).do(
        Dissolve("S3", "blue")
    )
    assert not scene.state.clogs and scene["S3"].spent == 1 + 5 and scene.cites("2.31")


def test_2_32_it_goes_with_the_last_unit_that_it_holds():
    scene = clogged("demon yellow at 1213; dragon yellow at 1213").pass_turn()
    assert scene.do(Move(("D2",), "1212")).state.clogs[0].holds == ("A3",)
    assert not scene.do(Move(("A3",), "1212")).state.clogs and scene.cites("2.32")


def test_2_32_note_it_never_lies_on_an_empty_hex():
    Scene(CASTER, hexes=HEXES).refuses(Clog("S1", "1213"), "2.32")
    scene = clogged("dragon green at 1213 depleted").set("S1", colours=("blue", "green", "red"))
    assert scene.do(Bolt(("S1",), "A2"), 1)["A2"] is None and not scene.state.clogs


def test_a_unit_bears_one_clog_of_each_colour_and_they_add():
    clogged("demon yellow at 1213").refuses(Clog("S1", "1213"), "holds them already")
    both = {"unit": "yellow", "hex": "orange", "clog": "blue,green"}
    assert cost("exit_cost", **both) == 5 + 3 + 4
    assert cost("exit_cost", {"clog.stacking": "strongest"}, **both) == 5 + 4
    assert cost("exit_cost", unit="red", hex="white", clog="blue") == 1 + 6
