"""Amendments 2 to 5, sentence by sentence."""

from fractions import Fraction
from math import sqrt

import pytest
from pytest import approx

from tests.games.vis.table import Game, base, brigade
from warlore import BadInput, Illegal, ask


def only(name, house=None, **parameters):
    (outcome,) = ask(f"vis.{name}", **parameters).under(house or {}).odds().outcomes
    return outcome


# Amendment 2


def test_receiving_at_the_halt_brings_an_immediate_melee_at_the_multiplier():
    game = Game([base("OO HC", 50, 60)], [base("CO MI PI", 50, 50)]).charge("A1 B1").do("receive")
    assert (game.state.phase, game.now) == ("action", "melee")
    assert "(B1) fights at ×2" in game.choice.prompt
    game.do("melee 3 1 first")
    assert (game["A1"].strength, game["B1"].strength, game.now) == (5, 7, "morale")
    assert "×" not in game.until("melee").choice.prompt


@pytest.mark.parametrize(
    ("defender", "charger", "more", "times"),
    [
        *((d, c, {}, 0.5) for d in ("LC", "KN", "HCh", "EL", "CM") for c in ("MI", "HC")),
        ("MI", "HI", {}, 0.5),
        ("MI", "HI", {"weapons": "PI"}, 0.5),
        *(("MI", c, {"weapons": "PI"}, 2) for c in ("HC", "LCh", "MtI", "CM")),
        ("MI", "EL", {"weapons": "PI"}, 1),
        ("MI", "HC", {}, 1),
        ("ART", "MI", {}, 1),
        ("MI", "HC", {"weapons": "PI", "order": "OO"}, 1),
        ("MI", "HC", {"weapons": "PI", "disordered": True}, 1),
        ("MI", "HC", {"weapons": "PI", "morale": "shaken"}, 1),
        ("MtI", "HC", {"weapons": "PI"}, 1),
    ],
)
def test_the_table_of_multipliers_and_who_are_ready_pikemen(defender, charger, more, times):
    assert only("halt", defender=defender, charger=charger, **more).multiplier == times


def test_the_other_readings_of_mounted_troops():
    pikes = {"defender": "MI", "weapons": "PI"}
    assert only("halt", {"halt.elephants_are_mounted": True}, charger="EL", **pikes).multiplier == 2
    assert only("halt", {"halt.camels_are_cavalry": False}, charger="CM", **pikes).multiplier == 1


def test_with_amendment_2_off_the_penalty_is_the_books():
    game = Game([base("OO HC", 50, 60)], [base("CO MI PI", 50, 50)], {"halt.enabled": False})
    assert "the book's own penalty" in game.charge("A1 B1").do("receive").choice.prompt


def test_a_slanted_charge_ends_with_a_corner_in_contact():
    game = Game([base("OO HC", 42, 58, facing=45)], [base("CO MI", 50, 50)])
    game.charge("A1 B1").do("receive")
    # Its front edge meets the corner (47, 51.5), which is 11.5 / root 2 ahead of its centre.
    gone = (11.5 / sqrt(2) - 1.5) / sqrt(2)
    assert game["A1"].place.centre == approx((42 + gone, 58 - gone))
    assert game.now == "melee"


# Amendment 3

FAR = [base("CO MI", 50, 5)]


@pytest.mark.parametrize("order", ["CO", "OO"])
def test_knights_deploy_from_a_leader_base_as_ehi_in_the_same_order_and_never_remount(order):
    game = Game([brigade(50, 80, f"{order} KN", "OO HC")], FAR).do("deploy AL1", "dismount A1")
    assert (game["A1"].order, game["A1"].weight) == (order, "EHI")
    assert game.now != "dismount"
    with pytest.raises(Illegal, match=r"may not mount in this battle \(Amendment 3"):
        game.until("movement", 0).do("mount A1")


def test_knights_who_are_spotted_deploy_then():
    game = Game(FAR, [brigade(50, 80, "OO KN")]).until("spotting", 0)
    game.do("spot BL1", "result 9", "yes")
    assert (game.choice.player, game.options) == (1, ["done", "B1 dismounts"])


def test_knights_dismount_only_where_it_is_historically_accurate():
    game = Game([brigade(50, 80, "OO KN")], FAR, army={"knights_dismount": False}).do("deploy AL1")
    assert ("deployment", "dismount") not in game.asked


def test_knights_who_dismount_in_the_battle_are_penalised_as_usual():
    game = Game([base("OO KN", 50, 80)], FAR).until("movement", 0).do("dismount A1")
    assert "OO becomes SO" in game.choice.prompt
    game.do("afoot SO 1")
    assert (game["A1"].codes, game["A1"].strength) == ("SO EHI", 7)
    assert game.do("done", "done").until("movement", 0).do("mount A1")["A1"].codes == "OO KN"


def test_with_amendment_3_off_the_penalty_applies_at_deployment_too():
    assert (
        Game([base("OO KN", 50, 80)], FAR, {"dismount.enabled": False}).do("dismount A1").now
        == "afoot"
    )


def test_the_question_about_dismounting():
    assert [only("dismount", when=when).order for when in ("deployment", "battle")] == ["OO", "SO"]
    with pytest.raises(Illegal, match="only knights"):
        only("dismount", weight="HC")


# Amendment 4


def past(beast, horse="OO HC", **more):
    """The horse charges 15 up the table. The beast's near side is 5.4 from its flank."""
    x = 50 + (1.5 if "Ch" in horse else 3) + 5.4 + (1.5 if "EL" in beast else 3)
    reds = [base("CO MI", 50, 52, orders="halt"), base(beast, x, 50, orders="halt")]
    return Game([base(horse, 50, 70)], reds, **more).charge("A1 B1").do("receive")


def test_horses_are_disordered_at_the_very_point_where_a_charge_comes_within_9():
    game = past("OO EL")
    # Corner to corner: 5.4 across and 7.2 along make 9. The elephants' rear edge is at y = 53.
    assert game["A1"].place.centre == approx((50, 53 + 7.2 + 1.5))
    assert game["A1"].disordered
    assert game.now == "morale"


def test_camels_disorder_a_charge_but_force_no_check():
    game = past("OO CM")
    assert game.told("at (50, 60.2), is within 9")
    assert game.now == "melee"
    assert "strength 8, disordered" in game.choice.prompt


def test_a_charge_that_only_passes_within_9_is_disordered():
    reds = [base("CO MI", 50, 48), base("OO CM", 64.9, 60, orders="halt")]
    game = Game([base("OO LC", 50, 70)], reds).charge("A1 B1").do("receive")
    assert game["A1"].place.distance(game["B2"].place) > 9
    assert game["A1"].disordered


def test_a_slanted_charge_at_elephants_pauses_9_from_them():
    game = Game([base("OO HC", 38, 64)], [base("OO EL", 50, 50)]).charge("A1 B1").do("receive")
    assert game["A1"].place.distance(game["B1"].place) == approx(9)


def test_elephants_who_charge_upset_the_horses_that_they_near():
    game = Game([base("OO EL", 50, 64)], [base("OO HC", 50, 50)]).charge("A1 B1").do("receive")
    assert (game["A1"].place.y, game["B1"].disordered, game.now) == (approx(63.5), True, "morale")


def test_an_evade_is_part_of_the_charges():
    blues = [base("OO MI", 50, 60), base("OO CM", 61, 36, orders="halt")]
    game = Game(blues, [base("SO LC", 50, 52)]).charge("A1 B1").do("evade enemy")
    assert (game["B1"].disordered, game["B1"].place.y) == (True, approx(36))


@pytest.mark.parametrize(("dice", "y"), [((2, 3), 55), ((3, 3), 61.7)])
def test_the_check_is_taken_as_disordered_and_a_failure_halts_the_charge(dice, y):
    game = past("OO EL").do("result 0", dice=dice)
    assert game.told("needing under 6")
    assert game["A1"].place.y == approx(y)


def test_outside_charges_the_check_is_at_once_but_the_disorder_waits():
    game = Game([base("OO HC", 50, 70)], [base("OO EL", 50, 50)]).until("movement", 0)
    game.do("move A1 50 60")
    assert (game["A1"].place.y, game["A1"].disordered) == (approx(63.5), False)
    game.do("result 0", dice=(1, 2))
    assert game.told("needing under 6")
    assert (game["A1"].place.y, game["A1"].disordered) == (60, False)
    assert game.do("done", "done")["A1"].disordered


@pytest.mark.parametrize(("reading", "checks"), [("battle", 1), ("elephant", 2)])
def test_the_check_is_only_on_first_coming_near(reading, checks):
    reds = [base("OO EL", 50, 50), base("OO EL", 55, 49)]
    game = Game([base("OO HC", 50, 70)], reds, {"beasts.first": reading}).until("movement", 0)
    game.do("move A1 50 59", dice=[1] * 4).until("victory")
    assert len(game.told("checks morale")) == checks


@pytest.mark.parametrize(
    ("weight", "disordered"),
    [
        *((w, "at-once") for w in ("LC", "KN", "HCh", "MtI")),
        *((w, "no") for w in ("MI", "CM", "EL")),
    ],
)
def test_mounted_troops_are_cavalry_chariots_and_mounted_infantry(weight, disordered):
    assert only("beasts", weight=weight, beast="camels", distance=9).disordered == disordered


@pytest.mark.parametrize("special", [False, True])
def test_horses_are_used_to_beasts_in_their_list_even_if_none_is_fielded(special):
    listed = {"troops": [{"name": "Spare", "weight": "EL", "strength": 9, "special": special}]}
    game = past("OO EL", army=listed)
    assert (game.now, game["A1"].disordered) == ("melee", False)


@pytest.mark.parametrize(("reading", "disordered"), [("each", True), ("either", False)])
def test_whether_elephants_accustom_horses_to_camels(reading, disordered):
    game = past("OO CM", army={"list_has": ["elephants"]}, house={"beasts.familiar": reading})
    assert game["A1"].disordered == disordered


def test_with_amendment_4_off_the_disorder_waits_for_the_end_of_movement():
    game = past("OO EL", house={"beasts.enabled": False})
    assert (game.now, game["A1"].disordered) == ("melee", False)
    assert game.do("melee 0 0", "done", "done")["A1"].disordered
    assert not game.told("checks morale")


def test_the_odds_of_facing_elephants():
    odds = ask("vis.beasts", weight="HC", beast="elephants", distance=9, strength=10).odds()
    assert odds.chance(morale="passed") == Fraction(21, 36)
    assert only("beasts", weight="HC", beast="elephants", distance=9.1).morale == "no-check"


# Amendment 5


@pytest.mark.parametrize(
    ("bases", "strength"),
    [
        *{"LC": 4, "MC": 2, "HC": 1, "EHC": 1, "LCh": 2, "HCh": 1, "SO-LI": 1, "KN": 1}.items(),
        *{"OO LI": 0, "SO MI": 0, "EHI": 0, "EL": 0, "CO LC": 4, "SO HC": 1, "LI": 1}.items(),
        *{"M/LC": 4, "L/MC": 4, "H/MC": 2, "EH/HC": 1, "H/LCh": 2, "SO M/LI": 1}.items(),
        ("lc, m/lc, HC, LCH", 11),
    ],
)
def test_scouting_is_by_weight_and_a_mixed_base_scouts_at_its_lightest(bases, strength):
    assert only("scouting", bases=bases).strength == strength


@pytest.mark.parametrize("bases", ["LX", "X/LC", "LC/", "SO"])
def test_an_unknown_weight_is_refused(bases):
    with pytest.raises(BadInput, match="unknown weight"):
        only("scouting", bases=bases)


def test_knights_scout_by_their_reading():
    assert only("scouting", {"scouting.knights": 0}, bases="KN,HC").strength == 1


def test_scouting_is_told_once_at_deployment_and_counts_hidden_bases():
    game = Game([base("SO LI", 9, 80), brigade(50, 80, "OO LC", "OO M/HC")], FAR).until("victory")
    assert game.told("scouting") == game.log[:2]
    assert game.log[0] == "Blue: scouting strength 7. [Amendment 5]"


def test_with_amendment_5_off_the_players_give_their_scouting():
    game = Game([base("SO LC", 9, 80)], FAR, {"scouting.enabled": False}).do("result 3")
    assert game.log == ["Blue: scouting strength 3. [the book]"]
