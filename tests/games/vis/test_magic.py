"""The combined schools, sentence by sentence."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.games.vis.table import ALL_SCHOOLS, Game, base, brigade, magician, officer
from warlore import BadInput, Illegal, ask
from warlore.engine.house import amended
from warlore.games.vis import GAME

STEAM = Path(__file__).parents[3] / "examples/vis/steam.toml"
PAIRS = {
    "mist": ["air", "water"],
    "sound": ["air", "fire"],
    "command": ["void", "fire"],
    "shock": ["void", "earth"],
    "ground": ["earth", "water"],
    "range": ["earth", "air"],
    "order": ["water", "void"],
}


def only(name, house=None, **parameters):
    (outcome,) = ask(f"vis.{name}", **parameters).under(house or {}).odds().outcomes
    return outcome


def armies(school, blues=(), reds=(), magic=10, **more):
    """AC1 has just the two schools that this one needs."""
    caster = magician(PAIRS.get(school, school) if isinstance(school, str) else school, magic)
    ours = [caster, *blues, base("CO MI", 5, 95, orders="halt")]
    return Game(ours, [*reds, base("CO MI", 5, 5, orders="halt")], **more)


@pytest.mark.parametrize("school", PAIRS)
def test_each_school_needs_both_of_its_own(school):
    costs = {"mist": 1, "sound": 2, "command": 1, "shock": 2, "ground": 2, "range": 1, "order": 4}
    assert only("combine", school=school, knows=PAIRS[school], points=4).cost == costs[school]
    for lacking in PAIRS[school]:
        knows = [name for name in ALL_SCHOOLS if name != lacking]
        with pytest.raises(Illegal, match=f"lacks {lacking.title()}"):
            only("combine", school=school, knows=knows, points=9)


def test_by_the_literal_reading_any_two_schools_give_shock_magic():
    house = {"shock.schools": "any"}
    assert only("combine", house, school="shock", knows="air,fire", points=5).castings == 2
    with pytest.raises(Illegal, match="more than one school"):
        only("combine", house, school="shock", knows="air", points=5)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("cast AC1 shock B1", "lacks Earth: Shock Magic needs Void and Earth"),
        ("cast AC1 order B1 orders=advance", "has 3 magic points, and this needs 4"),
        ("cast AC1 command AC1", "is cast in the Command phase"),
        ("cast BC1 shock A1", "wrong side"),
        ("cast AC1 stream B1", "unknown name in schools"),
    ],
)
def test_a_magician_is_refused_with_the_reason_and_loses_nothing(line, why):
    game = armies(["water", "void", "fire"], reds=[magician()], magic=3).until("movement", 0)
    before = game.state, list(game.log)
    with pytest.raises(BadInput, match=why):
        game.do(line)
    assert (game.state, game.log) == before


@pytest.mark.parametrize("rank", ["sorcerer", "wizard", "mage", "archmage", "hero", "general"])
def test_magicians_officers_and_heroes_may_all_combine(rank):
    caster = officer(rank, 50, 90, schools=PAIRS["shock"], magic=2)
    game = Game([caster, base("CO MI", 5, 95)], [base("CO MI", 5, 5)]).until("movement", 0)
    assert game.do("cast AC1 shock B1")["B1"].disordered


@pytest.mark.parametrize(("how", "score"), [("3", 10), ("2 reverse=yes", 5)])
def test_mist_shifts_a_spotting_roll_either_way_for_a_point_a_pip(how, score):
    game = armies("mist", reds=[brigade(50, 10, "OO LC")]).until("spotting", 0)
    with pytest.raises(Illegal, match="just after a roll to spot"):
        game.do("cast AC1 mist BL1")
    game.do("spot BL1", "result 7", f"cast AC1 mist BL1 {how}", "done")
    assert f"a score of {score}," in game.choice.prompt
    assert game["AC1"].magic_left == 10 - abs(score - 7)
    assert not game.do("no").state.in_force


def test_mist_works_on_either_players_roll_and_may_be_answered():
    game = armies("mist", [brigade(50, 80, "OO LC")], [magician(PAIRS["mist"], 1)])
    game.until("spotting", 1).do("spot AL1", "result 7", "done", "cast AC1 mist AL1 3 yes", "done")
    assert "is 4." in game.choice.prompt
    assert "a score of 5," in game.do("cast BC1 mist AL1", "done").choice.prompt


def test_sound_lets_a_leader_command_to_32_until_the_phase_ends():
    blues = [officer("leader", 50, 90), base("CO MI", 50, 55.3), base("CO MI", 60, 50)]
    game = armies("sound", blues).do("cast AC1 sound AC2").until("orders", 0)
    assert game.do("order AC2 A1 halt").now == "orders"
    assert 'beyond a command distance of 32"' in game.do("order AC2 A2 halt").choice.prompt
    game.do("penalty 0").until("movement")
    assert game.told("Sound Magic on leader (AC2) ends with the phase")
    assert 'of 16"' in game.until("orders", 0).do("order AC2 A1 attack").choice.prompt


def test_sound_cuts_a_sub_general_to_16_and_is_paid_for_each_officer():
    reds = [officer("sub-general", 50, 10), officer("sub-general", 60, 10), base("CO MI", 50, 30)]
    game = armies("sound", reds=reds).do("cast AC1 sound BC1 reverse=yes").until("orders", 1)
    assert game["AC1"].magic_left == 8
    assert game.do("order BC2 B1 halt").now == "orders"
    assert 'of 16"' in game.do("order BC1 B1 attack").choice.prompt
    assert only("sound_magic", rank="leader", officers=3).cost == 6


def test_sound_does_not_stack_and_is_only_for_officers():
    game = armies("sound", [officer("leader", 50, 90)]).do("cast AC1 sound AC2")
    with pytest.raises(Illegal, match="change nothing"):
        game.do("cast AC1 sound AC2")
    with pytest.raises(Illegal, match="not an officer"):
        game.do("cast AC1 sound AC1")


@pytest.mark.parametrize(
    ("rank", "up", "down"),
    [("leader", 32, 8), ("sub-general", 48, 16), ("commander-in-chief", 64, 48)],
)
def test_the_ladder_of_command_distances(rank, up, down):
    assert [only("sound_magic", rank=rank, way=way).distance for way in ("up", "down")] == [
        up,
        down,
    ]


def test_command_magic_moves_a_friends_or_an_enemys_points_one_for_one():
    game = armies("command", [officer("leader", 50, 90)], [officer("leader", 50, 10)])
    game.do("cast AC1 command AC2 2", "cast AC1 command BC1 1 yes")
    assert [game[name].command_points for name in ("AC2", "BC1")] == [5, 2]
    assert game["AC1"].magic_left == 7
    assert game.do("cast AC1 command BC1 5 yes")["BC1"].command_points == 0
    assert ask("vis.command_magic", points=2, way="down").odds().chance(
        command_points=0
    ) == Fraction(1, 3)


def test_shock_is_offered_just_before_a_melee_where_it_unreadies_pikes():
    game = armies("shock", [base("OO HC", 50, 60)], [base("CO MI PI", 50, 50, orders="halt")])
    game.charge("A1 B1").do("done", "receive")
    assert "about to fight" in game.choice.prompt
    game.do("cast AC1 shock B1", "done")
    assert (game["AC1"].magic_left, "×1 " in game.choice.prompt) == (8, True)


def test_shock_removes_disorder_just_before_a_morale_check():
    game = armies("shock", [base("OO HC", 50, 60, disordered=True)], [base("CO MI", 50, 57)])
    game.until("melee").do("melee 1 0 first", "cast AC1 shock A1 reverse=yes", "done", "result 0")
    assert game.told("needing under 7")


def grounded(**more):
    blues, reds = [base("OO FLY", 20, 60)], [base("OO FLY", 50, 20)]
    return armies("ground", blues, reds, **more).until("movement", 0).do("cast AC1 ground B1")


def test_ground_magic_is_for_enemy_flyers():
    game = grounded()
    assert (game["B1"].grounded, game["AC1"].magic_left) == (True, 8)
    for target, why in (("A1", "on an enemy"), ("B2", "not a flyer"), ("B1", "change nothing")):
        with pytest.raises(Illegal, match=why):
            game.do(f"cast AC1 ground {target}")
    with pytest.raises(Illegal, match='moves 4"'):
        game.do("done", "move B1 50 30")


def test_a_grounded_flyer_stays_down_until_it_passes_a_test_among_the_routs():
    game = grounded().until("morale")
    assert (game.state.turn, game.state.phase) == (2, "mandatory")
    game.do("result 0", dice=(4, 4))
    assert (game["B1"].grounded, game["B1"].morale) == (True, "good")
    assert not game.until("morale").do("result 0", dice=(4, 3))["B1"].grounded
    assert game.state.turn == 3
    odds = ask("vis.ground_magic", strength=8, tests=2).odds()
    assert odds.chance(flying=False) == Fraction(15, 36) ** 2


def test_grounding_is_removed_for_two_points():
    game = armies("ground", [base("OO FLY", 20, 60, grounded=True)])
    game.do("cast AC1 ground A1 reverse=yes")
    assert (game["A1"].grounded, game["AC1"].magic_left, game.now) == (False, 8, "movement")


def test_a_flyer_passes_over_bases_unless_it_is_grounded():
    reds = [base("CO MI", 50, 56, orders="halt")]
    game = Game([base("OO FLY", 50, 60)], reds).until("movement", 0).do("move A1 50 45")
    assert game["A1"].place.y == 45
    game = Game([base("OO FLY", 50, 60, grounded=True)], reds, {"move.grounded": 20})
    with pytest.raises(Illegal, match="would run into"):
        game.do("result -9").until("movement", 0).do("move A1 50 45")


def test_the_printed_example_of_range_magic():
    game = armies("range", [base("OO LI DW", 50, 60)], [base("CO MI", 50, 47)])
    game.until("fires", 0).do("shoot A1 B1", "cast AC1 range A1 4", "done")
    assert '10" away, which magic makes 2": short range. ' in game.choice.prompt
    assert game.do("result 2")["B1"].strength == 6
    assert (game["AC1"].magic_left, game.state.in_force) == (6, ())


@pytest.mark.parametrize(
    ("distance", "points", "after"),
    [
        (10, 4, (2, "short")),
        (9, 3, (3, "short")),
        (9, 1, (7, "long")),
        (7.5, 0, (7.5, "out")),
        (3, 4, (0, "short")),
    ],
)
def test_range_magic_takes_off_two_inches_a_point(distance, points, after):
    outcome = only("range_magic", distance=distance, points=points, short=3, long=7)
    assert (outcome.distance, outcome.band) == after


def test_the_floor_is_a_reading():
    assert only("range_magic", {"magic.floor": 1}, distance=3, points=4).distance == 1


def test_a_target_that_magic_cannot_bring_into_range_is_not_offered():
    game = armies("range", [base("OO LI DW", 50, 60)], [base("CO MI", 50, 47)], magic=1)
    assert ("action", "fires") not in game.until("victory").asked


def test_order_magic_halts_a_charge_on_the_spot():
    game = armies("order", reds=[base("OO HC", 5, 85)]).until("charges", 1).do("charge B1 A1")
    assert "about to charge" in game.choice.prompt
    game.do("cast AC1 order B1 orders=halt").until("movement", 1)
    assert (game["B1"].place.y, game["AC1"].magic_left) == (85, 6)
    assert ("action", "react") not in game.asked
    with pytest.raises(Illegal, match="orders to halt"):
        game.do("move B1 5 80")


def test_a_base_must_act_at_once_on_orders_changed_by_magic_even_an_enemy():
    game = armies("order", reds=[base("OO HC", 5, 85, orders="halt")]).until("movement", 0)
    game.do("cast AC1 order B1 orders=attack")
    assert (game.choice.player, "done" in game.options) == (1, False)
    with pytest.raises(Illegal, match="B1 that must act"):
        game.do("move B2 5 8")
    game.do("charge B1 A1").until("react").do("receive").until("melee").do("melee 0 0")
    assert (game.now, game.choice.player) == ("movement", 0)


def test_order_magic_works_on_a_friend():
    game = (
        armies("order").until("movement", 0).do("cast AC1 order A1 orders=advance", "move A1 5 90")
    )
    assert game["A1"].place.y == 90


@pytest.mark.parametrize(("refills", "left"), [(True, 10), (False, 8)])
def test_whether_magic_points_come_back(refills, left):
    game = grounded(house={"magic.refills": refills}).until("morale")
    assert game["AC1"].magic_left == left


def test_with_the_optional_rule_off_nothing_is_offered_or_allowed():
    game = armies(ALL_SCHOOLS, [officer("leader", 9, 90)], house={"magic.enabled": False})
    with pytest.raises(Illegal, match="switched off"):
        game.until("movement", 0).do("cast AC1 shock B1")
    assert "magic" not in [name for _, name in game.asked]


def test_a_new_school_in_toml_alone_is_offered_paid_for_and_applied():
    game = armies(["fire", "water"], reds=[base("OO HC", 90, 80)], house=STEAM).until("movement", 0)
    assert [o for o in game.options if "casts" in o] == ["AC1 casts steam magic on B1"]
    with pytest.raises(Illegal, match='more than 24"'):
        game.do("cast AC1 steam B2")
    game.do("cast AC1 steam B1", "done", dice=[2])
    assert (game["AC1"].magic_left, game["B1"].strength) == (7, 6)
    with pytest.raises(Illegal, match='moves 10"'):
        game.do("move B1 90 69")
    assert game.do("done").until("movement", 1).do("move B1 90 69").told("ends with the turn")


def test_a_new_school_is_offered_at_its_own_moment_and_only_then():
    effects = [{"do": "modify", "what": "shooting", "by": 2}, {"do": "say", "text": "It glows."}]
    row = {"needs": ["fire", "water"], "cost": 2, "when": "shooting", "target": "shot"}
    house = {"schools.glow": row | {"lasts": "roll", "effects": effects}}
    game = armies(
        ["fire", "water"], [base("OO LI DW", 50, 60)], [base("CO MI", 50, 52)], house=house
    )
    assert not [option for option in game.until("fires", 0).options if "casts" in option]
    assert game.do("shoot A1 B1").options == ["done", "AC1 casts glow magic on A1"]
    assert "+2 by magic" in game.do("cast AC1 glow A1", "done").choice.prompt
    assert game.told("It glows.")


def test_the_shipped_schools_are_rows_that_a_house_rule_changes():
    house = {"schools.range.effects": [{"do": "modify", "what": "shooting distance", "by": -1}]}
    assert only("range_magic", house, distance=10, points=4).distance == 6
    assert only("order_magic", {"schools.order.cost": 3}, orders="halt").cost == 3


@pytest.mark.parametrize(
    ("house", "why"),
    [
        ({"schools.mist.when": "any"}, "must have when = 'spotting'"),
        ({"schools.mist.needs": []}, "at least one school"),
        ({"schools.shock.target": "officer"}, "only a base"),
        ({"schools.order.reversible": True}, "no opposite"),
        ({"schools.sound.target": "base"}, "the base has only"),
        ({"schools.order.effects": [{"do": "summon", "what": "LC"}]}, "has no summon"),
        ({"turn.command": ["points", "orders", "challenges"]}, "before orders"),
        ({"turn.action": ["charges"]}, "movement step"),
        ({"orders.halt": False}, "cannot be taken out"),
        ({"weights.WW": {"title": "war wagons", "arm": "artillery"}}, "move.full.WW"),
        ({"weapons.BO.short": 9}, "more than its long range"),
    ],
)
def test_a_senseless_house_rule_is_refused(house, why):
    with pytest.raises(BadInput, match=why):
        amended(GAME.rulebook, house)


@pytest.mark.parametrize(("y", "now", "ends"), [(66, "movement", 62), (56, "react", 56)])
def test_a_flyer_grounded_as_it_charges_goes_only_as_far_as_it_can_walk(y, now, ends):
    reds = [base("CO MI", 50, 50, orders="halt"), magician(["earth", "water"], magic=2, y=5)]
    game = Game([base("OO FLY", 50, y)], reds).charge("A1 B1").do("cast BC1 ground A1")
    assert (game.now, round(game["A1"].place.y, 2)) == (now, ends)


def test_a_school_that_nobody_can_cast_is_not_listed_as_assumed():
    game = Game([base("CO MI", 50, 90), magician(["air", "water"])], [base("CO MI", 50, 5)])
    assumed = game.until("victory").rules.assumptions()
    assert [one.key for one in assumed if one.key.startswith("schools.")] == []


def test_a_school_is_printed_in_the_players_words():
    assert str(Game().rules.schools["range"]) == (
        "Earth + Air; costs 1 a step; friend shot: shooting distance -2; "
        "cast as a base shoots; for the roll"
    )
