"""Moves, contact, shooting and close combat, on set-up positions."""

import pytest

from tests.games.fantasiae.table import Setup, el, mage
from warlore.engine.game import Verdict
from warlore.errors import BadInput, Illegal
from warlore.games.fantasiae.actions import Advance, Attack, Done, Fight, Move, Shoot

FAR_OFF = el("Spears", 22, 1)
WOOD = [{"kind": "Woods", "outline": [[5, 5], [15, 5], [15, 9], [5, 9]]}]


def moving(ours, theirs=(FAR_OFF,), **more):
    return Setup(ours, list(theirs), "move", **more)


def fighting(ours, theirs, **more):
    return Setup(ours, theirs, "fight", (), **more)


def refused(game, action, why):
    with pytest.raises(Illegal, match=why):
        game.choice.check(action)


def test_a_group_moves_once_for_one_pip_at_its_slowest_pace():
    game = moving([el("Spears", 10, 10), el("Knights", 11, 10.125)]).do(Advance(("Kn1", "Sp1")))
    assert (game.at("Sp1"), game.at("Kn1"), game.state.pips) == ((10, 8), (11, 8.125), (5,))
    refused(game, Advance(("Sp1",)), "already moved")


def test_a_group_is_touching_and_of_one_command():
    ours = [el("Spears", 10, 10), el("Spears", 11.2, 10), el("Spears", 9, 10, command=2)]
    game = moving(ours, pips=[6, 6])
    refused(game, Advance(("Sp1", "Sp2")), "lined up and touching")
    refused(game, Advance(("Sp1", "Sp3")), "another command")


def test_a_wheel_is_measured_by_the_outer_corner():
    game, line = moving([el("Spears", 10, 10, count=3)]), ("Sp1", "Sp2", "Sp3")
    refused(game, Advance(line, wheel=45), "can move 2 BW, and that is 2.30")
    pivot = game["Sp3"].base.corners[1]
    assert game.do(Advance(line, 0, 30))["Sp3"].base.corners[1] == pytest.approx(pivot)


@pytest.mark.parametrize(
    ("kind", "general_at", "cost"),
    [
        ("Spears", 19, 1),
        ("Spears", 19.1, 2),
        ("Hordes", 19, 2),
        ("Hordes", 20, 3),
        ("Light Horse", 22, 1),
    ],
)
def test_unwieldy_and_out_of_command_cost_more(kind, general_at, cost):
    game = moving([el(kind, 10, 10), el("Blades", general_at, 10, rank="general")])
    assert game.do(Advance((game.state.elements[0].name,))).state.pips == (6 - cost,)


def test_a_move_needs_its_pips():
    refused(moving([el("Hordes", 10, 10)], pips=[1]), Advance(("Hd1",)), "costs 2 PIPs")


def test_bad_going_slows_and_breaks_up_a_line():
    ours = [
        el("Spears", 10, 9.25, count=2),
        el("Psiloi", 6, 9.25, count=2),
        el("Artillery", 13, 9.5),
    ]
    game = moving(ours, terrain=WOOD)
    refused(game, Advance(("Sp1", "Sp2")), "cannot go forward")
    refused(game, Move("Ar1", 13, 9, 0), "can move 0 BW in bad going")
    assert game.do(Advance(("Sp1",))).at("Sp1") == (10, 8.25)
    assert game.do(Advance(("Ps1", "Ps2"))).at("Ps1") == (6, 6.25)


def test_a_road_is_good_going_and_its_first_move_is_free():
    road = [*WOOD, {"kind": "Road", "x": 10, "y": 10, "width": 0.7, "depth": 20}]
    game = moving([el("Spears", 10, 9), el("Spears", 10, 15)], terrain=road).do(Advance(("Sp1",)))
    assert (game.at("Sp1"), game.state.pips) == ((10, 7), (6,))
    assert game.do(Advance(("Sp2",))).state.pips == (5,)


def test_friends_block_all_but_psiloi_and_flyers():
    ours = [el("Spears", 10, 9, count=3), el("Blades", 10, 10), el("Psiloi", 11, 10)]
    game = moving([*ours, mage(12, 10.5, traits=["flying"])], terrain=WOOD)
    refused(game, Move("Bd1", 10, 8.3, 0), "Sp1 is in the way")
    for name in "Bd1", "Ps1", "Mg1":
        game.do(Advance((name,)))
    assert [game.at(name)[1] for name in ("Bd1", "Ps1", "Mg1")] == [9.5, 7, 4.5]


def test_nothing_moves_off_the_table():
    game = moving([el("Spears", 1, 1)])
    refused(game, Move("Sp1", 0.2, 1, 0), "leave the table")
    assert game.do(Advance(("Sp1",))).at("Sp1") == (1, 0.25)


def test_a_line_slides_to_line_up():
    game = moving([el("Spears", 10, 10, count=2)], [el("Blades", 11.3, 8, count=2)])
    refused(game, Attack(("Sp1", "Sp2"), "Bd1"), "slide 0.5 BW")
    game.do(Attack(("Sp1", "Sp2"), "Bd2")).do(Done())
    assert (game.at("Sp1"), game.at("Sp2")) == ((10.3, 8.5), (11.3, 8.5))
    assert set(game.choice.options) == {Done(), Fight("Sp1"), Fight("Sp2")}


def test_the_threat_zone():
    game = moving([el("Cavalry", 10, 10), el("Cavalry", 11.5, 9.9)], [el("Blades", 10, 8.8)])
    refused(game, Move("Cv1", 8, 10, 0), "in front of Bd1")
    assert game.choice.allows(Move("Cv1", 10, 12, 0))
    assert game.choice.allows(Attack(("Cv1",), "Bd1"))
    assert game.choice.allows(Move("Cv2", 13, 10, 0))


def test_artillery_does_not_charge_and_nobody_breaks_off():
    game = moving(
        [el("Artillery", 10, 10), el("Spears", 14, 8.5)], [el("Blades", 14, 8), el("Blades", 10, 8)]
    )
    refused(game, Attack(("Ar1",), "Bd2"), "may not move into contact")
    refused(game, Move("Sp1", 14, 10, 0), "cannot break off")


def test_an_overlap_costs_one_and_closing_the_door_kills():
    ours, theirs = [el("Spears", 10, 10), el("Auxilia", 11, 10)], [el("Blades", 10, 9.5)]
    overlapped = fighting(ours, theirs).do(Done(), 4, 3)
    assert "Bd1 (+4)" in overlapped.log
    assert overlapped.at("Bd1") == (10, 9)
    closed = moving(ours, theirs).do(Attack(("Ax1",), "Bd1", "left")).do(Done())
    assert closed.do(Done(), 4, 3)["Bd1"].lost == "combat"


def test_one_taken_in_flank_turns_to_face():
    game = moving([el("Spears", 12, 9.3, facing=270)], [el("Blades", 10, 9.5)])
    assert game.do(Attack(("Sp1",), "Bd1", "left")).do(Done())["Bd1"].base.facing == 90


def test_a_second_rank_supports_and_is_pushed_back():
    pikes = [el("Pikes", 10, 10), el("Pikes", 10, 10.5)]
    game = fighting(pikes, [el("Spears", 10, 9.5)]).do(Done(), 1, 4)
    assert "Pk1 (+6)" in game.log
    assert (game.at("Pk1"), game.at("Pk2"), game.at("Sp1")) == ((10, 10.5), (10, 11), (10, 9.5))


def test_the_higher_of_two_on_a_hill_has_the_advantage():
    hill = [{"kind": "Gentle Hills", "x": 10, "y": 11, "width": 5, "depth": 5}]
    log = (
        fighting([el("Spears", 10, 10)], [el("Spears", 10, 9.5)], terrain=hill).do(Done(), 1, 2).log
    )
    assert "Sp1 (+5) scores 6, Sp2 (+4) 6: a tie" in log


def test_a_recoil_that_is_blocked_or_leaves_the_table_destroys():
    across = [el("Spears", 10, 10), el("Spears", 10, 10.75, facing=90)]
    assert fighting(across, [el("Spears", 10, 9.5)]).do(Done(), 3, 4)["Sp1"].lost
    assert fighting([el("Spears", 10, 19.5)], [el("Spears", 10, 19)]).do(Done(), 3, 4)["Sp1"].lost


def test_knights_pursue_and_fight_only_once():
    game = fighting([el("Knights", 10, 10.125)], [el("Spears", 10, 9.5), el("Spears", 10, 8.8)])
    game.do(Fight("Kn1"), 6, 1)
    assert (game["Sp1"].lost, game.at("Kn1"), game.state.phase) == ("combat", (10, 9.425), "pips")


def test_shooters_join_in_and_the_target_shoots_back():
    game = Setup([el("Bows", 10, 10, count=2)], [el("Bows", 10, 7)], "shoot", ())
    game.do(Shoot("Bw1", "Bw3"), 1, 4)
    assert "Bw1 (+2) scores 3, Bw3 (+1) 5: Bw1 is beaten" in game.log
    assert game.at("Bw1") == (10, 10.5)


@pytest.mark.parametrize(
    ("others", "target", "terrain"),
    [
        ([], el("Spears", 10, 6.4), []),
        ([], el("Spears", 12.1, 9), []),
        ([el("Blades", 10, 9)], el("Spears", 10, 7), []),
        ([el("Blades", 11, 8)], el("Spears", 11, 7.5), []),
        ([], el("Spears", 10, 7), [{"kind": "Woods", "x": 10, "y": 8.5, "depth": 1}]),
    ],
    ids=["range", "arc", "friend between", "close combat", "woods"],
)
def test_what_forbids_a_shot(others, target, terrain):
    game = Setup([el("Bows", 10, 10), *others], [target], "shoot", (), terrain=terrain)
    refused(game, Shoot("Bw1", "Sp1"), "cannot shoot at")


def test_artillery_shoots_only_unmoved_and_in_its_own_bound():
    def guns():
        return moving([el("Artillery", 10, 10)], [el("Spears", 10, 5)])

    assert guns().do(Advance(("Ar1",), 0.1)).do(Done()).state.phase == "pips"
    game = guns().do(Done()).do(Shoot("Ar1", "Sp1"), 1, 1)
    assert game.next_bound(1).do(Done()).state.phase == "pips"


@pytest.mark.parametrize(("kind", "broken"), [("Hero", True), ("Behemoth", False)])
def test_a_personality_counts_two_towards_breaking(kind, broken):
    game = fighting([el("Dragon", 10, 10)], [el(kind, 10, 9), FAR_OFF], breaks=2).do(Done(), 6, 1)
    assert (game.state.verdict(game.rules) == Verdict(0, "an army broke")) == broken


@pytest.mark.parametrize(
    ("ours", "more", "message"),
    [
        ([el("Spears", 10, 10), el("Blades", 10.5, 10)], {}, "Sp1 at 10, 10 .* overlaps Bd1"),
        ([el("Spears", 0, 10)], {}, "off the table"),
        ([el("Speers", 9, 9)], {}, "army 1: element 1: .* Did you mean 'Spears'"),
        ([el("Spears", 9, 9, traits=["elit"])], {}, "Did you mean 'elite'"),
        ([el("Spears", 9, 9, command=2)], {}, "each of the player's 2 commands"),
        ([el("Spears", 9, 9)], {"terrain": [{"kind": "Woods"}]}, "terrain 1: give its centre"),
    ],
)
def test_a_bad_position_is_explained(ours, more, message):
    with pytest.raises(BadInput, match=message):
        moving(ours, **more)
