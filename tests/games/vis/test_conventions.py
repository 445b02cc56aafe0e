"""What the referee takes for granted of the base game: each is listed, and can be changed."""

import pytest
from pytest import approx

from tests.games.vis.table import Game, base, brigade, magician, officer
from warlore import BadInput, Illegal, Rules
from warlore.engine.house import amended
from warlore.games.vis import GAME

FAR = base("CO MI", 50, 5)


def assumed(game):
    return {assumption.key for assumption in game.rules.assumptions()}


@pytest.mark.parametrize(
    ("reading", "told"), [("nearest", '3" away: short'), ("centres", '6" away: long')]
)
def test_a_shot_is_measured_between_nearest_points_or_centres(reading, told):
    game = Game([base("SO LI BO", 50, 56)], [base("CO MI", 50, 50)], {"scale.distances": reading})
    assert told in game.until("fires").do("shoot A1 B1").choice.prompt


@pytest.mark.parametrize(("reading", "y"), [("nearest", 63.5), ("centres", 59)])
def test_so_is_the_range_of_elephants(reading, y):
    game = Game([base("OO HC", 50, 68)], [base("OO EL", 50, 50)], {"scale.distances": reading})
    game.charge("A1 B1").do("receive")
    assert (game.now, game["A1"].place.y) == ("morale", approx(y, abs=0.01))


@pytest.mark.parametrize(
    ("house", "offered"), [({}, True), ({"scale.distances": "centres"}, False)]
)
def test_so_is_the_range_of_a_challenge(house, offered):
    blues, reds = [base("CO MI", 50, 90), officer("hero", 20, 67)], [FAR, officer("hero", 20, 50)]
    game = Game(blues, reds, house)
    assert (game.now == "challenges", "scale.distances" in assumed(game)) == (offered, offered)


@pytest.mark.parametrize(
    ("house", "order"), [({}, "B1 B2 B3"), ({"charge.order": "shortest"}, "B2 B3 B1")]
)
def test_the_order_in_which_charges_are_run(house, order):
    blues = [base("OO HC", x, y) for x, y in ((20, 65), (50, 58), (80, 61))]
    game = Game(blues, [base("CO MI", x, 50, orders="halt") for x in (20, 50, 80)], house)
    game.charge("A1 B1", "A2 B2", "A3 B3").do(*["receive", "melee 0 0"] * 3)
    assert [line[7:9] for line in game.told("receives at the halt")] == order.split()
    assert ("charge.order" in assumed(game)) == (not house)


@pytest.mark.parametrize(("squares", "facing"), [(False, 20), (True, 0)])
def test_a_slanted_charge_may_square_up(squares, facing):
    blue = base("OO HC", 47, 60, facing=20)
    game = Game([blue], [base("CO MI", 50, 50)], {"charge.squares_up": squares})
    assert game.charge("A1 B1").do("receive").now == "melee"
    assert game["A1"].place.facing % 360 == facing


def test_a_base_in_melee_is_held_unless_the_book_lets_it_go():
    def moved(house):
        game = Game([base("CO MI", 50, 53)], [base("CO MI", 50, 50)], house).do("melee 0 0")
        return game.until("movement", 0).do("move A1 50 58")["A1"].place.y

    with pytest.raises(Illegal, match="is in melee"):
        moved({})
    assert moved({"troops.held": ["routed"]}) == 58


@pytest.mark.parametrize(
    ("house", "now"), [({}, "melee"), ({"troops.held": ["in melee"]}, "react")]
)
def test_whether_a_routed_base_reacts_to_a_charge(house, now):
    game = Game([base("OO HC", 50, 60)], [base("CO MI", 50, 50, morale="routed")], house)
    assert game.charge("A1 B1").now == now
    assert ("troops.held" in assumed(game)) == (not house)


def test_a_base_with_no_strength_is_removed_or_routs():
    def beaten(house):
        return Game([base("CO MI", 50, 53)], [base("CO MI", 50, 50), FAR], house).do("melee 0 9")

    assert (game := beaten({}))["B1"] is None
    assert "troops.at_zero" in assumed(game)
    game = beaten({"troops.at_zero": "routed"})
    assert (game["B1"].strength, game["B1"].morale, game.now) == (0, "routed", "rout")
    with pytest.raises(Illegal, match="no strength left"):
        game.do("mark B1 morale=good")


def test_command_points_rolled_in_an_earlier_phase_last_until_the_orders():
    house = {"turn.mandatory": ["melees", "points"], "turn.command": ["orders"]}
    game = Game([base("CO MI", 50, 90), officer("leader", 50, 95)], [FAR], house)
    assert (game.now, game["AC1"].command_points) == ("orders", 3)


def test_mist_takes_a_roll_no_lower_than_the_floor():
    game = Game([base("CO MI", 50, 90), magician()], [brigade(50, 10, "OO LC")]).until("spotting")
    game.do("spot BL1", "result 2", "cast AC1 mist BL1 4 yes", "done")
    assert "a score of 0," in game.choice.prompt


def test_a_move_for_a_mistyped_weight_is_refused():
    with pytest.raises(BadInput, match=r"move\.full: .*'LCav'"):
        amended(GAME.rulebook, {"move.full.LCav": 20})


def test_a_rule_that_is_switched_off_is_left_off_the_sheet():
    off = GAME.not_in_force(Rules(amended(GAME.rulebook, {"magic.enabled": False})))
    assert {*off} - {*GAME.not_in_force(Rules(GAME.rulebook))} == {
        "magic.",
        "schools.",
        "shock.",
        "ground.",
    }
