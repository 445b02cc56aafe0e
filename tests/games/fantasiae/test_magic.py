"""Each sentence of the printed summary of magic, and each ritual, on a set-up position."""

from fractions import Fraction

import pytest

from tests.games.fantasiae.table import EXAMPLES, Setup, el, mage
from warlore.errors import Illegal
from warlore.games.fantasiae import GAME
from warlore.games.fantasiae.actions import Advance, Cast, Done, Enact, Hold, Shoot

KNIGHT = el("Knights", 10, 6)
FAR_OFF = el("Spears", 22, 1)
CIRCLE = [mage(), mage(11, 10, 1), mage(12, 10, 1), mage(9, 10, 1)]


def refused(game, action, why):
    with pytest.raises(Illegal, match=why):
        game.choice.check(action)


def test_a_spell_can_frighten_rout_or_kill():
    assert Setup([mage()], [KNIGHT]).do(Cast("Mg1", "Kn1", 1), 3, 1).at("Kn1") == (10, 5.25)
    routed = Setup([mage()], [el("Behemoth", 10, 6)]).do(Cast("Mg1", "Be1", 1), 4, 1)
    assert (routed.at("Be1"), routed["Be1"].base.facing) == ((10, 2), 0)
    assert Setup([mage()], [KNIGHT]).do(Cast("Mg1", "Kn1", 1), 6, 1)["Kn1"].lost == "spell"


def test_spells_are_cast_with_pips_saved_from_movement():
    game = Setup([mage(), el("Spears", 11, 10)], [KNIGHT], "move", [3])
    refused(game, Cast("Mg1", "Kn1", 1), "cannot cast in the move phase")
    game.do(Advance(("Sp1",), 1)).do(Hold(1))
    refused(game, Cast("Mg1", "Kn1", 3), "takes 3 PIPs of command 1, which saved 2")
    assert game.do(Cast("Mg1", "Kn1", 2), 2, 6).state.sides[0].magic_pips == 2


def test_with_no_pips_saved_there_is_no_casting():
    game = Setup([mage()], [KNIGHT], "move", [1]).do(Advance(("Mg1",), 1))
    assert game.state.phase == "pips"


def test_a_mage_draws_only_on_his_own_command():
    game = Setup([mage(), mage(11, 10, command=2)], [KNIGHT], pips=[6, 0])
    refused(game, Cast("Mg2", "Kn1", 1), "command 2, which saved 0")
    refused(game, Cast("Mg1", "Kn1", 1, ("Mg2",)), "command 2, which saved 0")


def test_only_a_mage_casts_and_only_at_an_enemy():
    game = Setup([mage(), el("Cleric", 12, 10)], [KNIGHT])
    refused(game, Cast("Cl1", "Kn1"), "not a mage")
    refused(game, Cast("Mg1", "Cl1"), "belongs to Army 1")


def test_not_in_front_edge_contact():
    game = Setup([mage()], [el("Spears", 10, 9.25), KNIGHT])
    refused(game, Cast("Mg1", "Kn1"), "front edge contact")
    refused(game, Enact("Mg1", "Fear"), "front edge contact")
    assert Setup([mage()], [el("Spears", 11, 9.25), KNIGHT]).choice.allows(Cast("Mg1", "Kn1"))


def test_within_five_base_widths_nearest_point_to_nearest_point():
    # The nearest corners are 3 across and 4 down from each other.
    assert Setup([mage()], [el("Spears", 14, 5.25)]).choice.allows(Cast("Mg1", "Sp1"))
    refused(Setup([mage()], [el("Spears", 14.05, 5.25)]), Cast("Mg1", "Sp1"), "5.03 BW")


def test_some_rituals_have_another_range():
    game = Setup([mage()], [{**FAR_OFF, "rank": "general"}])
    assert game.choice.allows(Enact("Mg1", "Command Indecision", 1, "Sp1"))
    refused(game, Enact("Mg1", "Drowsy", 1, "Sp1"), "over 5")
    longer = Setup([mage()], [FAR_OFF], house={"ritual.range": 20})
    assert longer.choice.allows(Enact("Mg1", "Drowsy", 1, "Sp1"))


def test_the_mage_spends_at_least_one_pip_and_at_most_his_level():
    game = Setup([mage()], [KNIGHT])
    refused(game, Cast("Mg1", "Kn1", 0), "from 1 PIP")
    refused(game, Cast("Mg1", "Kn1", 4), "up to his level, 3")


def test_up_to_two_mages_aid_at_one_pip_each():
    game = Setup(CIRCLE, [KNIGHT])
    refused(game, Cast("Mg1", "Kn1", 1, ("Mg2", "Mg3", "Mg4")), "at most 2 mages may aid")
    assert game.do(Cast("Mg1", "Kn1", 2, ("Mg2", "Mg3")), 2, 5).state.saved == (2,)


def test_each_aider_takes_one_off_the_target_and_adds_nothing_to_the_caster():
    game = Setup(CIRCLE, [KNIGHT]).do(Cast("Mg1", "Kn1", 1, ("Mg2", "Mg3")), 2, 3)
    assert "(+2) scores 4, the target (+1) 4" in game.log


def test_an_aider_is_in_range_of_a_spells_target_but_of_a_rituals_caster():
    game = Setup([mage(), mage(10, 15), mage(10, 1)], [KNIGHT])
    refused(game, Cast("Mg1", "Kn1", 1, ("Mg2",)), "Mg2 is .* from Kn1")
    assert game.choice.allows(Cast("Mg1", "Kn1", 1, ("Mg3",)))
    refused(game, Enact("Mg1", "Drowsy", 1, "Kn1", ("Mg3",)), "Mg3 is .* from Mg1")
    assert game.choice.allows(Enact("Mg1", "Drowsy", 1, "Kn1", ("Mg2",)))


def test_a_ritual_is_a_die_plus_pips_plus_one_for_each_aider():
    game = Setup(CIRCLE, [KNIGHT])
    alone = Enact("Mg1", "Nature's Wrath", 1, x=10, y=6)
    assert game.forecast(alone)["Nature's Wrath works"] == Fraction(4, 6)
    game.do(Enact("Mg1", "Nature's Wrath", 1, "", ("Mg2", "Mg3"), 10, 6), 1)
    assert "4 against difficulty 4: the ritual succeeds" in game.log
    assert [area.kind for area in game.state.table.terrain] == ["dangerous"]


def test_a_failed_ritual_costs_its_pips_and_does_nothing():
    game = Setup(CIRCLE, [KNIGHT]).do(Enact("Mg1", "Fear", 1), 1)
    assert (game.state.in_force, game.state.saved) == ((), (5,))


def test_a_mage_casts_or_aids_once_in_a_phase():
    game = Setup(CIRCLE, [KNIGHT]).do(Cast("Mg1", "Kn1", 1, ("Mg2",)), 1, 6)
    for action in Cast("Mg1", "Kn1"), Enact("Mg2", "Fear"), Cast("Mg3", "Kn1", 1, ("Mg1",)):
        refused(game, action, "only once")
    refused(game, Cast("Mg3", "Kn1", 1, ("Mg3",)), "only once")


def test_targets_need_not_be_seen_and_may_be_fighting_supporting_or_overlapping():
    pikes = [el("Pikes", 10, 6), el("Pikes", 10, 5.5), el("Pikes", 11, 6)]
    wood = [{"kind": "Woods", "x": 10, "y": 8.3, "depth": 2}]
    game = Setup([mage(facing=180), el("Spears", 10, 6.5)], pikes, terrain=wood)
    assert all(game.choice.allows(Cast("Mg1", name)) for name in ("Pk1", "Pk2", "Pk3"))


def test_the_printed_example_three_pips_are_six_against_a_knights_three():
    game = Setup([mage()], [KNIGHT]).do(Cast("Mg1", "Kn1", 3), 4, 5)
    assert "(+6) scores 10, the target (+3) 8" in game.log


def test_a_cleric_wards_only_if_modifiers_are_on():
    theirs = [KNIGHT, el("Cleric", 12, 6)]
    assert "target (+3)" in Setup([mage()], theirs).do(Cast("Mg1", "Kn1"), 1, 1).log
    warded = Setup([mage()], theirs, house={"spell.modifiers": True})
    assert "target (+5)" in warded.do(Cast("Mg1", "Kn1"), 1, 1).log


@pytest.mark.parametrize(("die", "depleted"), [(2, True), (3, False)])
def test_a_roll_under_the_pips_depletes(die, depleted):
    assert Setup([mage()], [KNIGHT]).do(Cast("Mg1", "Kn1", 3), die, 6)["Mg1"].depleted == depleted
    assert Setup([mage()], [KNIGHT]).do(Enact("Mg1", "Fear", 3), die)["Mg1"].depleted == depleted


@pytest.mark.parametrize(
    ("die", "end"), list(enumerate(["exhausted"] * 2 + ["withered"] * 2 + ["exploded"] * 2, 1))
)
def test_a_second_depletion_destroys_him_and_an_explosion_recoils_all_who_touch(die, end):
    ours = [mage(depleted=True), el("Spears", 9, 9.75), el("Spears", 7, 9.75)]
    game = Setup(ours, [el("Blades", 11, 9.25)]).do(Enact("Mg1", "Fear", 3), 1, die)
    back = 0.5 * (end == "exploded")
    assert game["Mg1"].lost == end
    assert [game.at(name)[1] for name in ("Sp1", "Sp2", "Bd1")] == [9.75 + back, 9.75, 9.25 - back]
    assert game.state.sides[0].losses == 2
    told = str(GAME.play.describe(game.state, game.rules, 0))
    assert ("may return in a campaign" in told) == (end == "exhausted")


def test_aiding_mages_are_safe_from_exhaustion():
    game = Setup([mage(), mage(12, 10, depleted=True), mage(14, 10)], [KNIGHT])
    game.do(Enact("Mg1", "Fear", 3, aiding=("Mg2", "Mg3")), 1)
    assert (game["Mg1"].depleted, game["Mg2"].lost, game["Mg3"].depleted) == (True, "", False)


def afraid(house=None):
    game = Setup([mage(20, 18), el("Spears", 10, 10)], [el("Spears", 10, 9.5)], house=house)
    return game.do(Enact("Mg1", "Fear", 2), 3)


def test_fear_turns_an_enemys_recoil_into_flight():
    assert afraid().do(Done(), 4, 3).at("Sp2") == (10, 7)
    assert afraid().do(Done(), 3, 4).at("Sp1") == (10, 10.5)
    assert afraid({"fear.helps": "both"}).do(Done(), 3, 4).at("Sp1") == (10, 12.5)


@pytest.mark.parametrize(
    ("lasts", "bounds"), [("bound", 0), ("next_spell_phase", 1), ("battle", 2)]
)
def test_how_long_fear_lasts(lasts, bounds):
    game = afraid({"fear.lasts": lasts}).do(Done(), 4, 3).next_bound(1)
    assert bool(game.state.in_force) == (bounds >= 1)
    assert bool(game.next_bound(1).do(Done()).state.in_force) == (bounds == 2)


@pytest.mark.parametrize(("die", "pips"), [(6, 3), (2, 1)])
def test_command_indecision_takes_three_off_one_generals_pips(die, pips):
    theirs = [
        {**FAR_OFF, "rank": "general"},
        el("Spears", 2, 1, rank="sub-general", command=2),
        KNIGHT,
    ]
    game = Setup([mage()], theirs)
    refused(game, Enact("Mg1", "Command Indecision", 2, "Kn1"), "not a general")
    game.do(Enact("Mg1", "Command Indecision", 2, "Sp1"), 3).next_bound(die, 6)
    assert game.state.pips == (pips, 6)
    assert game.next_bound(1).next_bound(die, 6).state.pips == (die, 6)


def test_wizard_blast_destroys_the_mage_and_the_enemy_in_front():
    theirs = [el("Hero", 10, 9), KNIGHT]
    game = Setup([mage()], theirs)
    refused(game, Enact("Mg1", "Wizard Blast", 1, "Kn1"), "not in frontal contact")
    game.do(Enact("Mg1", "Wizard Blast", 1, "He1"), 3)
    assert game["Mg1"].lost == game["He1"].lost == "ritual"
    ranged = Setup([mage()], [KNIGHT], house={"blast.in_contact": False})
    assert ranged.do(Enact("Mg1", "Wizard Blast", 1, "Kn1"), 3)["Kn1"].lost


@pytest.mark.parametrize(("die", "lost"), [(1, "terrain"), (2, "")])
def test_natures_wrath_makes_a_dangerous_patch(die, lost):
    game = Setup([mage()], [KNIGHT])
    refused(game, Enact("Mg1", "Nature's Wrath", x=10, y=2), "6.00 BW")
    refused(game, Enact("Mg1", "Nature's Wrath", x=10, y=6, size=4), "no larger than 3")
    game.do(Enact("Mg1", "Nature's Wrath", 2, x=10, y=6), 2)
    assert game.state.table.terrain[0].shape.bounds == (8.5, 4.5, 11.5, 7.5)
    game.next_bound(2).do(Advance(("Kn1",)), die)
    assert (game.at("Kn1"), game["Kn1"].lost) == ((10, 7), lost)


def test_natures_wrath_makes_a_whole_piece_dangerous():
    woods = [{"kind": "Woods", "x": x, "y": 10, "width": 6} for x in (17, 20)]
    game = Setup([mage()], [KNIGHT], terrain=woods)
    refused(game, Enact("Mg1", "Nature's Wrath", terrain=2), "6.50 BW")
    terrain = game.do(Enact("Mg1", "Nature's Wrath", 2, terrain=1), 2).state.table.terrain
    assert (terrain[2].kind, terrain[2].outline) == ("dangerous", terrain[0].outline)


def test_drowsy_makes_all_who_touch_unwieldy_until_the_casters_next_spell_phase():
    theirs = [el("Spears", 10, 6, count=3)]
    game = Setup([mage(), el("Blades", 11, 6.5)], theirs).do(Enact("Mg1", "Drowsy", 2, "Sp1"), 2)
    assert set(game.state.in_force[0].targets) == {"Sp1", "Sp2", "Bd1"}
    game.next_bound(6)
    assert game.do(Advance(("Sp2",), 0.5)).state.pips == (4,)
    assert game.do(Advance(("Sp3",), 0.5)).state.pips == (3,)
    assert game.next_bound(6).do(Advance(("Bd1",), 0.5)).state.pips == (4,)
    assert game.next_bound(6).do(Advance(("Sp2",), 0.5)).state.pips == (5,)


NEW = EXAMPLES / "rituals.toml"


def test_a_new_ritual_summons():
    game = Setup([mage()], [KNIGHT], house=NEW).do(Enact("Mg1", "raise the dead", 3, x=12, y=9), 3)
    assert (game.at("Hd1"), game["Hd1"].side) == ((12, 9), 0)
    assert game.next_bound(1).next_bound(4).do(Advance(("Hd1",), 1)).at("Hd1") == (12, 8)


def test_a_new_ritual_darkens_the_field():
    def after(die, y):
        game = Setup([mage(), el("Spears", 14, 10)], [el("Bows", 14, y)], house=NEW)
        return game.do(Enact("Mg1", "Darkness", 1), die)

    assert (after(2, 7).state.phase, after(3, 7).state.phase) == ("reply", "pips")
    assert "Bw1 (+1)" in after(3, 8.5).do(Shoot("Bw1", "Sp1"), 1, 1).log


def test_other_verbs():
    effects = [
        {"do": "clear", "status": "depleted", "on": "caster"},
        {"do": "clear", "status": "unwieldy", "on": "friends"},
        {"do": "modify", "what": "move", "by": 1, "on": "friends"},
        {"do": "say", "text": "The sky turns green"},
    ]
    house = {"rituals.Vigour": {"difficulty": 2, "lasts": "battle", "effects": effects}}
    game = Setup([mage(depleted=True), el("Hordes", 12, 10)], [FAR_OFF], house=house)
    assert "The sky turns green" in game.do(Enact("Mg1", "Vigour"), 1).log
    game.next_bound(1).next_bound(2).do(Advance(("Hd1",)))
    assert (game["Mg1"].depleted, game.at("Hd1"), game.state.pips) == (False, (12, 7), (1,))
