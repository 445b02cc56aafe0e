"""4.00 Learning a New Colour, case by case."""

from fractions import Fraction

import pytest

from tests.games.sorcerer.scene import BLUE, PLAY, PURPLE, RED, Scene
from warlore.engine.question import ask
from warlore.games.sorcerer.combat import printed_strength
from warlore.games.sorcerer.learning import Teach
from warlore.games.sorcerer.movement import Move
from warlore.games.sorcerer.vortices import Unleash

SCHOOL = "sorcerer purple blue green at 1010; sorcerer green at 1010; fortress red at 1010"
TEACH_BLUE, TEACH_PURPLE = Teach("S1", "S2", ("blue",)), Teach("S1", "S2", ("purple",))
CRASH = Teach("S1", "S2", ("blue", "purple"))


def turn(scene, *faces):
    """The rest of the pupil's turn, and all of the enemy's."""
    return scene.pass_turn(*faces).pass_turn()


def test_4_1_a_teacher_has_two_colours_or_more_and_a_subordinate_pupil():
    fort = "fortress red 1010"
    Scene(f"sorcerer blue 1010; sorcerer red 1010; {fort}").refuses(TEACH_BLUE, "one colour cannot")
    equals = f"sorcerer blue red 1010; sorcerer green red 1010; {fort}"
    Scene(equals).refuses(TEACH_BLUE, "subordinate")
    assert "blue" in Scene(equals, house={"learn.pupils": "any"}).do(TEACH_BLUE)["S2"].colours
    scene = Scene(SCHOOL).refuses(Teach("S1", "S2", ("red",)), "not one of S1's")
    assert scene.refuses(Teach("S1", "S2", ("green",)), "already").do(TEACH_BLUE).cites("4.1")


def test_4_11_it_costs_both_15():
    scene = Scene(SCHOOL).do(TEACH_BLUE)
    assert scene["S1"].spent == scene["S2"].spent == 15 and scene.cites("4.11")
    for name in ("S1", "S2"):
        Scene(SCHOOL).set(name, spent=1).refuses(TEACH_BLUE, "4.11")


def test_4_12_in_a_friendly_fortress_free_of_enemies():
    assert Scene(f"{SCHOOL}; demon red at 1010").do(TEACH_BLUE).cites("4.12")
    Scene(SCHOOL, "human at 1010").refuses(TEACH_BLUE, "4.12")
    Scene(SCHOOL).set("F3", hex="1011").refuses(TEACH_BLUE, "4.12")
    Scene(SCHOOL).set("F3", side=1).refuses(TEACH_BLUE, "4.12")
    Scene(SCHOOL).set("S2", hex="1011").refuses(TEACH_BLUE, "4.12")


def test_4_13_the_pupil_has_the_colour_added():
    scene = Scene(SCHOOL).do(TEACH_BLUE)
    assert scene["S2"].colours == ("green", "blue") and scene.cites("4.13")


@pytest.mark.parametrize("rolls", [[BLUE], [RED, BLUE], [RED, PURPLE, BLUE]])
def test_4_14_its_number_on_any_of_three_rolls_loses_it(rolls):
    scene = Scene(SCHOOL).do(TEACH_BLUE)
    for face in rolls:
        assert "blue" in scene["S2"].colours
        turn(scene, face)
    assert scene["S2"].colours == ("green",) and scene.cites("4.14")


def test_4_14_after_three_rolls_there_are_no_more():
    scene = Scene(SCHOOL).do(TEACH_BLUE)
    assert turn(turn(turn(turn(scene, RED), RED), RED))["S2"].colours == ("green", "blue")
    assert ask("sorcerer.learn", colours=1).odds().chance(kept=1) == Fraction(125, 216)


def test_4_15_he_may_try_again_and_again():
    scene = Scene(SCHOOL)
    for _ in range(4):
        turn(scene.do(TEACH_BLUE), BLUE)
    assert scene.do(TEACH_BLUE)["S2"].colours == ("green", "blue") and scene.cites("4.15")


def test_4_16_he_uses_it_at_once_and_gains_2_strength_for_each():
    scene = turn(Scene(SCHOOL).do(TEACH_BLUE), RED)
    assert printed_strength(scene.world, scene["S2"]) == 4 and scene.cites("4.16")
    assert scene.choice.allows(Unleash("S2", "blue"))
    assert printed_strength(scene.do(TEACH_PURPLE).world, scene["S2"]) == 6


def test_4_31_a_crash_course_is_from_three_colours_to_one():
    scene = Scene(SCHOOL).do(CRASH)
    assert scene["S2"].colours == ("green", "blue", "purple") and scene.cites("4.31")
    Scene(SCHOOL).set("S1", colours=("blue", "purple")).refuses(CRASH, "4.31")
    Scene(SCHOOL).set("S2", colours=("green", "red")).refuses(CRASH, "4.31")


@pytest.mark.parametrize("face", [BLUE, PURPLE])
def test_4_32_either_number_loses_both(face):
    scene = turn(Scene(SCHOOL).do(CRASH), face)
    assert scene["S2"].colours == ("green",) and scene.cites("4.32")


def test_4_32_both_are_kept_8_times_in_27():
    assert ask("sorcerer.learn", colours=2).odds().chance(kept=2) == Fraction(8, 27)
    scene = Scene(SCHOOL)
    assert PLAY.forecast(scene.state, CRASH, scene.rules)["he keeps 2 new colours"] == Fraction(
        8, 27
    )


@pytest.mark.parametrize(
    ("rolls", "kept"),
    [
        ([6, 2, 5, 1], ("blue", "purple")),
        ([2, 1], ()),
        ([2, 6], ()),
        ([2, 3, 1], ()),
        ([2, 3, 6], ()),
        ([2, 3, 4, 6], ("blue",)),
    ],
)
def test_4_33_staggered_teaching_over_turns_a_to_d(rolls, kept):
    scene = turn(Scene(SCHOOL).do(TEACH_BLUE), rolls[0]).do(TEACH_PURPLE)
    for face in rolls[1:]:
        turn(scene, face)
    assert scene["S2"].colours == ("green", *kept) and not scene["S2"].probation
    assert scene.cites("4.33")


def test_4_33_both_are_kept_25_times_in_81():
    assert ask("sorcerer.learn", colours=2, staggered=True).odds().chance(kept=2) == Fraction(
        25, 81
    )


def test_4_34_a_teacher_has_one_pupil_a_turn_even_if_lessons_are_cheap():
    scene = Scene(f"{SCHOOL}; sorcerer red at 1010", house={"spells.learn.cost": 5}).do(TEACH_BLUE)
    second = Teach("S1", "S4", ("blue",))
    assert turn(scene.refuses(second, "4.34"), RED).do(second)["S4"].colours == ("red", "blue")


def test_4_34_a_pupil_may_mix_colours_from_different_teachers():
    scene = turn(Scene(f"{SCHOOL}; sorcerer red yellow orange at 1010").do(TEACH_BLUE), RED)
    assert scene.do(Teach("S4", "S2", ("red",)))["S2"].colours == ("green", "blue", "red")


def test_4_34_second_the_teacher_is_never_affected():
    scene = Scene(SCHOOL)
    before = scene["S1"]
    assert turn(scene.do(CRASH), BLUE)["S1"] == before and scene.cites("4.34")
    assert scene.choice.allows(Move(("S1",), "1020"))
