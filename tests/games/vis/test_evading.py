"""Amendment 1, sentence by sentence. LI move 8 and MI 6; HC charge 16 and MI 8."""

from math import dist, sqrt

import pytest
from pytest import approx

from tests.games.vis.table import Game, base, brigade, magician
from warlore import Illegal, ask

HORSE = base("OO HC", 50, 60)


def charged(*reds, blue=HORSE, house=None):
    return Game([blue], list(reds), house).charge("A1 B1")


def test_an_evader_turns_directly_away_and_makes_one_full_move():
    game = charged(base("OO MI", 50, 44)).do("evade")
    assert (*game["B1"].place.centre, game["B1"].place.facing) == approx((50, 38, 0))


def test_a_slanted_charge_is_evaded_along_its_slant():
    game = charged(base("OO MI", 59, 48)).do("evade")  # A 3-4-5 triangle.
    assert game["B1"].place.centre == approx((59 + 6 * 0.6, 48 - 6 * 0.8))
    assert game["B1"].place.facing == approx(36.87, abs=0.01)


@pytest.mark.parametrize(
    ("reading", "x"), [("from_centre", 53 + 6 * 3 / sqrt(265)), ("along_charge", 53)]
)
def test_directly_away_from_a_charge_that_is_off_centre(reading, x):
    game = charged(base("OO MI", 53, 44), house={"evade.direction": reading}).do("evade")
    assert game["B1"].place.x == approx(x)


def test_an_evader_halts_at_the_edge_of_the_table_and_may_be_caught():
    game = charged(base("OO LI", 50, 5), blue=base("OO HC", 50, 15)).do("evade")
    assert game["B1"].place.centre == approx((50, 1.5))
    assert game.told("halting at the table edge")
    assert game.now == "melee"
    assert "×" not in game.choice.prompt


def test_by_the_other_reading_a_caught_evader_escapes():
    house = {"evade.caught": "escapes"}
    game = charged(base("OO LI", 50, 5), blue=base("OO HC", 50, 15), house=house).do("evade")
    assert game.now == "movement"
    assert game["A1"].place.distance(game["B1"].place) == approx(0.1)


def test_an_evader_driven_into_a_corner_halts_with_its_own_corners_on_the_edges():
    game = charged(base("OO LC", 8, 8), blue=base("OO HC", 18, 18)).do("evade")
    assert game["B1"].place.centre == approx((4.5 / sqrt(2),) * 2)


def test_an_evader_already_on_the_edge_turns_without_leaving_the_table():
    game = charged(base("OO LI", 50, 1.5), blue=base("OO HC", 58, 12)).do("evade")
    assert game.state.tabletop.holds(game["B1"].place)
    assert dist(game["B1"].place.centre, (50, 1.5)) < 2


def test_passing_through_a_friend_calls_for_the_books_disorder_check():
    game = charged(base("OO LI", 50, 44), base("CO MI", 50, 40), base("CO MI", 57, 40)).do("evade")
    assert "(B1) passes through CO MI (B2)" in game.choice.prompt
    with pytest.raises(Illegal, match="for B1 and B2"):
        game.do("disorder B3")
    game.do("disorder B2")
    assert [game[name].disordered for name in ("B2", "B3")] == [True, False]
    assert len(game.told("passes through")) == 1


@pytest.mark.parametrize(("reading", "y"), [("beyond", 34), ("short", 40)])
def test_an_evader_never_ends_on_a_friend(reading, y):
    reds = base("SO LI", 50, 44), base("CO MI", 50, 37)
    game = charged(*reds, house={"evade.ends_on_friend": reading}).do("evade")
    assert game["B1"].place.y == approx(y)


def test_an_enemy_stops_an_evader():
    game = Game([HORSE, base("CO MI", 50, 36, orders="halt")], [base("OO LI", 50, 44)])
    assert game.charge("A1 B1").do("evade")["B1"].place.y == approx(39.1)


@pytest.mark.parametrize(
    "codes", ["CO MI", "OO LI", "OO LC", "SO MI", "SO MC", "4H HCh", "SO M/LC"]
)
def test_all_bases_end_in_disorder_and_facing_away(codes):
    game = charged(base(codes, 50, 43))
    assert [option for option in game.options if "evade" in option] == ["evade and face away"]
    with pytest.raises(Illegal, match="Amendment 1"):
        game.do("evade face=enemy")
    game.do("evade")
    assert game["B1"].disordered
    assert game["B1"].place.facing == approx(0)


def test_a_mixed_base_is_light_by_the_other_reading():
    game = charged(base("SO M/LC", 50, 43), house={"troops.mixed": "lightest"}).do("evade")
    assert not game["B1"].disordered


def test_a_chain_of_revealed_bases_is_charged_in_turn_and_each_may_react():
    game = charged(base("SO LC", 50, 54), base("SO LC", 50, 49), base("CO MI PI", 50, 44))
    game.do("evade")
    assert "(B2) is charged" in game.choice.prompt
    game.do("evade")
    assert "(B3) is charged" in game.choice.prompt
    game.do("receive")
    assert game["A1"].place.y == approx(47)
    assert "×2" in game.choice.prompt
    assert len(game.told("is revealed")) == 2


@pytest.mark.parametrize(("y", "is_charged"), [(41, True), (40.9, False)])
def test_revealed_troops_must_be_within_the_longest_charge(y, is_charged):
    game = charged(base("SO LC", 50, 50), base("CO MI", 50, y)).do("evade")
    assert (game.now == "react") == is_charged
    if not is_charged:
        assert game["A1"].place.y == approx(44)


def test_two_bases_revealed_side_by_side_are_both_charged():
    game = charged(base("SO LC", 50, 54), base("CO MI", 47, 48), base("OO MC", 53, 48))
    game.do("evade", "receive", "receive", "melee 0 0", "melee 0 0")
    assert [("×1 " in line, "×1/2" in line) for line in game.told("Melee")] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(("reading", "now"), [("screened", "react"), ("path", "movement")])
def test_a_base_screened_by_the_evader_but_off_the_line_of_the_charge(reading, now):
    reds = base("SO LC", 50, 55), base("CO MI", 57, 47)
    assert charged(*reds, house={"evade.revealed": reading}).do("evade").now == now


def test_a_base_that_was_in_plain_view_is_not_revealed():
    assert charged(base("SO LC", 50, 50), base("CO MI", 62, 55)).do("evade").now == "movement"


def test_a_leader_base_behind_the_evader_deploys_and_is_charged():
    game = charged(base("SO LC", 50, 55), brigade(50, 45, "CO MI")).do("evade", "receive")
    assert (game["BL1"], game.now) == (None, "melee")
    assert game["A1"].place.distance(game["B2"].place) == approx(0)


def test_by_the_other_reading_it_stops_the_charge_and_stays_hidden():
    house = {"brigade.charged": "stays_hidden"}
    game = charged(base("SO LC", 50, 55), brigade(50, 45, "CO MI"), house=house).do("evade")
    assert game["A1"].place.distance(game["BL1"].place) == approx(0.1)


def test_a_charger_with_nobody_left_may_stand_by_the_other_reading():
    game = charged(base("SO LC", 50, 50), house={"evade.charger_goes_on": False}).do("evade")
    assert game["A1"].place.y == 60


@pytest.mark.parametrize(
    ("codes", "checks"), [("SO LI", False), ("SO LC", False), ("2H LCh", True)]
)
def test_skirmishers_alone_pass_through_friends_with_no_penalty(codes, checks):
    game = charged(base(codes, 50, 45), base("CO MI", 50, 40.4)).do("evade")
    assert (game.now == "passed through") == checks
    assert not game["B2"].disordered


def test_light_chariots_disordered_by_friends_cannot_face_the_enemy():
    game = charged(base("2H LCh", 50, 45), base("CO MI", 50, 40)).do("evade enemy", "disorder B1")
    assert (game["B1"].disordered, game["B1"].place.facing) == (True, approx(0))


@pytest.mark.parametrize("codes", ["SO LI", "SO LC", "2H LCh"])
@pytest.mark.parametrize(("face", "facing"), [("away", 0), ("enemy", 180)])
def test_light_troops_in_good_order_keep_it_and_face_either_way(codes, face, facing):
    game = charged(base(codes, 50, 43)).do(f"evade {face}")
    assert (game["B1"].disordered, game["B1"].place.facing) == (False, approx(facing))


def test_light_troops_who_begin_in_disorder_end_in_it_facing_away():
    game = charged(base("SO LI", 50, 43, disordered=True))
    with pytest.raises(Illegal, match="in good order"):
        game.do("evade enemy")
    assert game.do("evade")["B1"].disordered


@pytest.mark.parametrize("disordered", [False, True])
@pytest.mark.parametrize(("codes", "y"), [("SO LI BO", 52), ("SO LC LS", 52), ("2H LCh BO", 50.5)])
def test_the_parting_shot_is_at_the_range_before_anyone_moved_and_at_minus_5(codes, y, disordered):
    game = charged(base(codes, 50, y, disordered=disordered)).do("evade shoot=A1")
    assert '5" away: long range, -5 for moving' in game.choice.prompt
    assert (game["A1"].place.y, game["B1"].place.y) == (60, y)
    assert game.do("result 1")["A1"].strength == 7


@pytest.mark.parametrize(
    ("red", "why"),
    [
        (base("OO LI BO", 50, 52), "only skirmish order"),
        (base("SO LI", 50, 52), "nothing to shoot with"),
        (base("SO LI BO", 50, 49), 'is 8" away'),
    ],
)
def test_who_has_no_parting_shot(red, why):
    with pytest.raises(Illegal, match=why):
        charged(red).do("evade shoot=A1")


def test_range_magic_brings_a_parting_shot_into_range():
    game = charged(base("SO LI BO", 50, 49), magician(["earth", "air"], 1))
    game.do("evade shoot=A1")
    assert 'makes 6": long range, -5' in game.do("cast BC1 range B1").choice.prompt


def test_an_evader_goes_even_if_its_shot_destroys_the_charger():
    game = Game([HORSE, base("CO MI", 5, 95)], [base("SO LI BO", 50, 52)]).charge("A1 B1")
    game.do("evade shoot=A1", "result 8")
    assert (game["A1"], game["B1"].place.y) == (None, 44)


def test_a_revealed_base_shoots_at_the_charger_where_it_started():
    game = charged(base("SO LC", 50, 55), base("SO LI BO", 50, 51)).do("evade", "evade shoot=A1")
    assert '6" away' in game.choice.prompt


def test_the_shot_may_be_at_any_base_that_is_charging():
    blues = [HORSE, base("OO HC", 59, 52, facing=270), base("OO HC", 41, 52, facing=90)]
    game = Game(blues, [base("SO LI BO", 50, 52)]).charge("A1 B1", "A2 B1")
    with pytest.raises(Illegal, match="not charging"):
        game.do("evade shoot=A3")
    with pytest.raises(Illegal, match="at one of the chargers"):
        game.do("evade shoot=A1,A2")
    assert '(A2), 4.5" away' in game.do("evade shoot=A2").choice.prompt
    game = Game(blues, [base("SO LI BO", 50, 52)], {"evade.shots": "each"})
    game.charge("A1 B1", "A2 B1").do("evade shoot=A1,A2", "result 0", "result 0")
    assert len(game.told("parting shot")) == 2


@pytest.mark.parametrize(
    ("lines", "may_fire"),
    [(["evade enemy"], True), (["evade away"], False), (["evade enemy A1", "result 0"], False)],
)
def test_a_shot_that_is_held_may_be_a_moving_fire_if_the_evader_faces_the_enemy(lines, may_fire):
    game = charged(base("SO LI BO", 50, 52), blue=base("OO MI", 50, 60)).do(*lines, "done", "done")
    assert (game.now == "fires") == may_fire
    if may_fire:
        assert '5" away: long range, -5 for moving' in game.do("shoot B1 A1").choice.prompt


def test_facing_away_forbids_a_moving_fire_even_at_an_enemy_ahead():
    blues = [base("OO MI", 50, 60), base("OO MI BO", 50, 36, facing=180)]
    reds = [base("SO LI BO", 50, 52), base("SO LI BO", 57, 42, facing=0)]
    game = Game(blues, reds).charge("A1 B1").do("evade").until("fires", 1)
    with pytest.raises(Illegal, match="did not end facing the enemy"):
        game.do("shoot B1 A2")


def test_with_the_amendment_off_the_players_work_the_evade():
    game = charged(base("SO LI BO", 50, 52), house={"evade.enabled": False})
    with pytest.raises(Illegal, match="switched off"):
        game.do("evade shoot=A1")
    game.do("evade")
    assert game["B1"].place.y == 52
    game.do("place B1 50 45", "place A1 50 48", "done")
    assert game.now == "melee"


def only(name, **parameters):
    (outcome,) = ask(f"vis.{name}", **parameters).odds().outcomes
    return outcome


def test_the_questions_about_evading():
    light = only("evade", weight="LI", through_friends=True, edge=5)
    assert (light.moved, light.disordered, light.facing) == (5, False, "either-way")
    assert (light.disorder_check, light.may_shoot) == (False, True)
    heavy = only("evade", weight="MI", order="CO", through_friends=True)
    assert (heavy.moved, heavy.disordered, heavy.facing) == (6, True, "away")
    assert (heavy.disorder_check, heavy.may_shoot) == (True, False)
    shot = only("parting_shot", distance=3)
    assert (shot.band, shot.modifier) == ("short", -5)
    assert [only("revealed", charger="HC", distance=d).charged for d in (16, 17)] == [True, False]
