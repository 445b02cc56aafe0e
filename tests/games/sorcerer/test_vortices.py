"""1. Vortices of Colour, case by case. The ground is orange unless a test says otherwise."""

import pytest

from tests.games.sorcerer.scene import BLUE, NORTH, RED, SOUTH, SOUTH_EAST, Scene
from warlore.games.sorcerer.vortices import FreeVortex, NextVortex, Quell, Unleash


def attacks(scene):
    return [line.text for line in scene.log if " against " in line.text]


def test_1_a_sorcerer_creates_a_vortex_of_his_colour_for_5_points():
    scene = Scene("sorcerer blue at 1010").refuses(Unleash("S1", "red"), "not one of S1's colours")
    scene.do(Unleash("S1", "blue"))
    assert scene["S1"].spent == 5 and scene.cites("1")
    assert [(v.hex, v.colour) for v in scene.state.vortices] == [("1010", "blue")]


def test_1_any_colour_under_the_other_reading():
    scene = Scene("sorcerer blue at 1010", house={"vortex.colours": "any"})
    assert scene.do(Unleash("S1", "red")).state.vortices[0].colour == "red"


@pytest.mark.parametrize(
    ("face", "end"), list(enumerate(["1013", "0712", "0709", "1007", "1309", "1312"], 1))
)
def test_1_11_it_moves_three_hexes_the_way_of_the_die(face, end):
    assert Scene("vortex blue at 1010").drift(face).vortices == {"V1": end}


def test_1_11_ordinary_vortices_move_first_and_then_the_colours_from_the_one_rolled():
    scene = Scene("vortex blue at 0305; vortex green at 0605; vortex purple at 0905; vortex 1205")
    scene.drift(SOUTH, RED, NORTH, SOUTH, SOUTH_EAST)
    assert scene.vortices == {"V4": "1208", "V3": "0902", "V1": "0308", "V2": "0907"}
    assert scene.cites("1.11")


def test_1_12_the_owner_orders_his_vortices_of_one_colour():
    scene = Scene("", "vortex blue at 0505; vortex blue at 1010").run("colour vortices")
    assert scene.choice.player == 1
    assert scene.choice.options == [NextVortex("V1"), NextVortex("V2")]
    assert scene.do(NextVortex("V2"), NORTH).vortices == {"V1": "0505", "V2": "1007"}
    assert scene.cites("1.12") and scene.choice is None


def test_1_13_white_breeds_ordinary_vortices_but_no_colour_ones():
    white = {"1011": "white"}
    assert Scene("vortex 1010", hexes=white).drift(SOUTH).vortices == {"V1": "1013", "V4": "1011"}
    scene = Scene("vortex blue at 1010", hexes=white).drift(SOUTH)
    assert scene.vortices == {"V1": "1013"} and scene.cites("1.13")


def test_1_14_it_passes_through_other_vortices():
    scene = Scene("vortex blue at 1010; vortex red at 1011; vortex 1009")
    scene.drift(SOUTH, BLUE, SOUTH, SOUTH_EAST)
    assert scene.vortices == {"V1": "1013", "V2": "1313", "V3": "1012"} and scene.cites("1.14")


def test_1_15_of_two_of_one_colour_that_end_together_one_is_removed():
    scene = Scene("vortex blue at 1010", "vortex blue at 1013").drift(SOUTH, SOUTH)
    assert scene.vortices == {"V2": "1016"} and scene.cites("1.15")


@pytest.mark.parametrize(("reading", "left"), [("arriving", "V2"), ("waiting", "V1")])
def test_1_16_it_may_not_end_on_an_ordinary_vortex(reading, left):
    scene = Scene("vortex blue at 1010; vortex 1016", house={"vortex.collision": reading})
    assert scene.drift(NORTH, SOUTH).vortices == {left: "1013"} and scene.cites("1.16")


def test_1_16_nor_on_one_of_another_colour():
    scene = Scene("vortex blue at 1010; vortex red at 1016").drift(RED, NORTH, SOUTH)
    assert scene.vortices == {"V2": "1013"}


def test_1_17_grey_and_the_edge_destroy_it():
    on_grey = Scene("vortex blue at 1010", "demon red at 1012", hexes={"1012": "grey"}).drift(SOUTH)
    assert not on_grey.vortices and on_grey.cites("1.17") and not attacks(on_grey)
    assert not Scene("vortex blue at 1003").drift(NORTH).vortices
    assert Scene("vortex blue at 1004").drift(NORTH).vortices == {"V1": "1001"}


def test_1_18_mountains_stop_it_unharmed():
    scene = Scene("vortex blue at 1010", more="mountain 1011 1012").drift(SOUTH)
    assert scene.vortices == {"V1": "1011"} and scene.cites("1.18")


def test_1_2_a_depleted_sorcerer_on_its_colour_may_make_a_free_one_which_then_moves():
    scene = Scene("vortex blue at 1010", "sorcerer blue at 1011 depleted", hexes={"1011": "blue"})
    scene.drift(SOUTH, NORTH, answers=[FreeVortex(True)])
    assert scene.vortices == {"V1": "1013", "V5": "1008"} and scene.cites("1.2")
    assert scene.state.vortices[1].side == 1 and scene["S2"].spent == 0


def test_1_2_he_may_decline():
    scene = Scene("vortex blue at 1010; sorcerer blue at 1011", hexes={"1011": "blue"})
    assert scene.drift(SOUTH, answers=[FreeVortex(False)]).vortices == {"V1": "1013"}


@pytest.mark.parametrize(
    ("sorcerer", "ground", "knows"),
    [("red", "blue", "all"), ("blue", "green", "all"), ("blue", "blue", "clog")],
)
def test_1_2_vortex_hex_and_sorcerer_must_match_and_the_spell_be_known(sorcerer, ground, knows):
    army = f"vortex blue at 1010; sorcerer {sorcerer} at 1011"
    assert Scene(army, hexes={"1011": ground}, knows=knows).drift(SOUTH).vortices == {"V1": "1013"}


def test_1_3_it_attacks_friend_and_foe_with_its_value_in_each_hex():
    scene = Scene(
        "vortex blue at 1010; demon red at 1011", "demon red at 1013", hexes={"1013": "green"}
    ).drift(SOUTH, 1, 6)
    assert "3 against 5" in attacks(scene)[0] and "5 against 5" in attacks(scene)[1]
    assert scene["D2"] is None and scene["D3"].depleted and scene.cites("1.3")


def test_1_3_or_only_where_it_stops():
    army = "vortex blue at 1010; demon red at 1011; demon red at 1013"
    scene = Scene(army, house={"vortex.attacks": "stopped"}).drift(SOUTH, 1)
    assert not scene["D2"].depleted and scene["D3"] is None


def test_1_31_on_white_its_strength_is_6():
    scene = Scene("vortex purple at 1010", "demon red at 1011", hexes={"1011": "white"})
    assert "6 against 5" in attacks(scene.drift(SOUTH, 6))[0] and scene.cites("1.31")


def test_1_32_defenders_have_printed_strength_alone_and_the_line_is_best():
    scene = Scene("vortex blue at 1010", "demon orange at 1011; dragon orange at 1011")
    assert "3 against 8 on the best line" in attacks(scene.drift(SOUTH, 1))[0]
    assert scene["D2"].pinned and scene.cites("1.32")


@pytest.mark.parametrize(
    "immune",
    ["demon blue 1011", "human 1011", "sorcerer red 1011", "fortress red 1011; demon red 1011"],
)
def test_1_33_its_own_colour_humans_sorcerers_fortresses_and_garrisons_are_immune(immune):
    scene = Scene("vortex blue at 1010", immune).drift(SOUTH)
    assert not attacks(scene) and scene.cites("1.33")


def test_1_33_units_of_its_colour_add_nothing_to_the_others_defence():
    scene = Scene("vortex blue at 1010", "demon blue 1011; dragon red 1011").drift(SOUTH, 1)
    assert "3 against 3" in attacks(scene)[0] and scene["A3"] is None and not scene["D2"].depleted


def test_1_34_a_sorcerer_shelters_his_stack():
    armies = "vortex blue at 1010", "sorcerer red at 1011; demon red at 1011"
    scene = Scene(*armies).drift(SOUTH)
    assert not attacks(scene) and scene.cites("1.34")
    assert Scene(*armies, house={"vortex.sorcerer_shelters": False}).drift(SOUTH, 1)["D3"] is None


@pytest.mark.parametrize(
    ("reading", "colour", "allowed"),
    [
        ("colour or hex", "blue", True),
        ("colour or hex", "orange", True),
        ("colour or hex", "red", False),
        ("colour", "orange", False),
        ("any", "red", True),
    ],
)
def test_1_4_who_can_destroy_it(reading, colour, allowed):
    house = {"vortex.destroyers": reading}
    scene = Scene(f"sorcerer {colour} at 1011", "vortex blue at 1010", house=house)
    if allowed:
        assert not scene.do(Quell("S1", "V2")).vortices and scene.cites("1.4")
    else:
        scene.refuses(Quell("S1", "V2"), r"\(1\.4\)")


def test_an_ordinary_vortex_harms_humans_and_any_sorcerer_nearby_destroys_it():
    assert Scene("vortex 1010", "human at 1011").drift(SOUTH, 1)["H2"] is None
    scene = Scene("sorcerer red at 1011; vortex 1010; vortex 1008")
    scene.refuses(Quell("S1", "V3"), "too far")
    assert scene.do(Quell("S1", "V2")).vortices == {"V3": "1008"}


def test_an_ordinary_vortex_is_not_logged_under_the_colour_vortexs_cases():
    scene = Scene("vortex 1002").drift(NORTH)
    assert not scene.vortices and {line.rule for line in scene.log} == {"", "Vortices"}
