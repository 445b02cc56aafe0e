"""The base game, against the figures of the play log that the rulebook cites."""

import pytest

from tests.games.sorcerer.scene import BLUE, GREEN, ORANGE, Scene
from warlore.engine.game import Verdict
from warlore.engine.house import amended
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput
from warlore.games.sorcerer import GAME
from warlore.games.sorcerer.colours import value
from warlore.games.sorcerer.combat import attack_on, column
from warlore.games.sorcerer.conjuring import Conjure, Convert, Restore, Teleport, Unpin
from warlore.games.sorcerer.movement import Move
from warlore.games.sorcerer.victory import score

RULES = Rules(GAME.rulebook)
LOGGED = {
    "neutral": "-5 1:- 5:- ; -4 2:- ; -2 4:- 5:- 6:- ; -1 2:P 3:P 4:- 5:- 6:- ; 0 1:1 2:P 5:- ;"
    "1 1:1 5:P 6:- ; 2 2:1 4:1 6:P ; 4 5:2",
    "best": "2 4:3 ; 6 6:6",
    "good": "-6 6:-",
    "inferior": "7 6:2 ; -7 1:- 2:- 3:- 4:- 5:- 6:-",
    "poor": "6 2:3 ; -6 1:- 2:- 3:- 4:- 5:- 6:-",
    "worst": "-2 1:- 2:- 3:- 4:- 5:- 6:- ; -6 2:-",
}
SEEN = {
    "blue": {"green": 5, "orange": 3},
    "green": {"green": 6, "yellow": 5, "red": 3},
    "yellow": {"green": 1, "yellow": 6, "orange": 5, "red": 4, "purple": 3},
    "orange": {"green": 2},
    "red": {"green": 3},
    "purple": {"green": 4, "orange": 2, "red": 1},
}


def test_the_chart_has_every_cell_seen():
    assert {c: {hex: value(RULES, c, hex) for hex in row} for c, row in SEEN.items()} == SEEN


@pytest.mark.parametrize("line", LOGGED)
def test_the_combat_table_agrees_with_every_logged_result(line):
    for differential, *rolls in map(str.split, LOGGED[line].split(";")):
        for die, logged in (roll.split(":") for roll in rolls):
            result = column(RULES, line, int(differential))[int(die) - 1]
            assert str(result.steps or ("P" if result.pinned else "-")) == logged


@pytest.mark.parametrize(
    ("line", "differential", "least"), [("neutral", 5, 2), ("best", 7, 2), ("good", 6, 3)]
)
def test_the_combat_table_agrees_with_the_logged_bounds(line, differential, least):
    assert min(result.steps for result in column(RULES, line, differential)) >= least


def test_an_owner_can_put_in_a_table_of_another_shape():
    lines = {line: [0, 4] for line in RULES.combat.lines}
    house = {
        "combat": {"results": ["p, 3", "-,2", ["-", 1], "-, P", "-, -", "-, -"], "lines": lines}
    }
    rules = Rules(amended(GAME.rulebook, house))
    first_face = [str(column(rules, "best", lead)[0]) for lead in (-1, 3, 4, 40)]
    assert first_face == ["no effect", "a pin", "3 steps lost", "3 steps lost"]


@pytest.mark.parametrize(
    ("house", "message"),
    [
        ({"combat.results": ["1"] * 6}, "each of the 1 columns"),
        ({"combat.results": ["1 1 P"] * 6}, "row 1: give steps, P or - with commas"),
        ({"combat.results": ["1, 2", *["1"] * 5]}, "row 2: give 2 results"),
        ({"combat.results": []}, "expected 6"),
        ({"combat.lines.best": list(range(14, 0, -1))}, "must rise"),
        ({"colours.die": ["blue"] * 6}, "each of the six"),
        ({"colours.chart.red": [1, 2]}, "expected 6"),
        ({"combat.losses": ["human"]}, "once each"),
        ({"vortex.directions": []}, "expected 6"),
        ({"units.demon.letter": "V"}, "capital letter"),
        ({"units.sorcerer.cost": 5}, "cannot be conjured"),
        ({"spells.vortex.range": 3}, "rules of its own"),
        ({"spells.new": {"grade": 1, "cost": 1}}, "at least one effect"),
    ],
)
def test_senseless_house_rules_are_refused(house, message):
    with pytest.raises(BadInput, match=message):
        amended(GAME.rulebook, house)


def attack(ours, theirs, **more):
    world = Scene(ours, theirs, **more).world
    return attack_on(world, world.stack("1010", 0), world.stack("1010", 1))


def test_13_74_a_mixed_stack_totals_15():
    assert attack("sorcerer blue yellow red 1010; demon yellow 1010", "human 1010").strength == 15


def test_the_line_follows_the_cycle_and_the_bonus_counts_once():
    greens = "demon green 1010; demon green 1010"
    foes = ("green", "yellow", "orange", "red", "purple", "blue")
    lines = [attack(greens, f"troll {colour} 1010").line for colour in foes]
    assert lines == ["neutral", "best", "good", "inferior", "poor", "worst"]
    assert attack(greens, "human 1010") == (5 + 5 + 4, 2, "neutral")


def test_white_gives_no_bonus_and_grey_saps_magic():
    armies = "demon green 1010; sorcerer grey 1010", "demon yellow 1010; human 1010"
    assert attack(*armies, ground="white") == (7, 7, "best")
    assert attack(*armies, ground="grey") == (2, 3, "neutral")
    scene = Scene("demon red 1010 depleted; sorcerer grey 1010", "human 1010", ground="grey")
    assert scene.run("magic", 6, 6)["D1"] is None


def test_results_are_simultaneous():
    scene = Scene("human 1010 depleted", "human 1010 depleted").run("magic", 1, 1)
    assert scene["H1"] is scene["H2"] is None


def test_losses_are_spread_with_sorcerers_last():
    scene = Scene("sorcerer orange 1010; human 1010; human 1010", "sorcerer orange 1010")
    scene.set("S4", colours=("orange", "blue", "red"), depleted=False).set(
        "S1", colours=("purple",)
    )
    scene.run("magic", 1)  # 11 against 8 on the good line: 3 steps. The reply has no hope.
    assert all(scene[name].depleted for name in ("S1", "H2", "H3"))


def test_a_pin_stops_moving_and_attacking_for_one_turn():
    scene = Scene("human 1010", "human 1010").run("magic", 2, 6)
    scene.refuses(Move(("H2",), "1011"), "pinned").run("magic", 6)
    assert not scene["H2"].pinned


def test_a_fortress_is_captured_by_the_loss_of_its_last_step_and_scores():
    scene = Scene("sorcerer orange blue red 1010; demon orange 1010", "fortress yellow 1010")
    assert scene.run("magic", 1)["F3"].side == 0 and score(scene.world, 0) == 5


def test_alone_a_magical_unit_pays_its_value_and_escorted_it_pays_1():
    army = "sorcerer green 1010; demon green 1010; troll green 1005"
    scene = Scene(army, ground="green").refuses(Move(("T3",), "1006"), "too far")
    assert scene.do(Move(("D2",), "1011"))["D2"].spent == 6
    scene = Scene(army, ground="green").refuses(Move(("S1", "D2"), "1020"), "D2 has 9")
    assert scene.do(Move(("S1", "D2"), "1019"))["D2"].spent == 9


def test_leaving_an_enemy_costs_2_more():
    assert Scene("human 1010", "human 1010").do(Move(("H1",), "1011"))["H1"].spent == 3


def test_walkers_go_round_mountains_and_dragons_over_them():
    scene = Scene("human 1010; dragon red 1010", more="mountain 1010 1011")
    scene.do(Move(("H1",), "1011")).do(Move(("A2",), "1011"))
    assert (scene["H1"].spent, scene["A2"].spent) == (2, 1)


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (Move(("H3",), "1011"), "belongs to B"),
        (Move(("S1", "H2"), "1011"), "same hex"),
        (Move((), "1011"), "one or more"),
        (Move(("S1",), "1010"), "already stands"),
        (Move(("S1",), "4040"), "no hex 4040"),
        (Move(("S99",), "1011"), "unknown unit"),
        (Conjure("H2", "red", "demon"), "not a sorcerer"),
        (Conjure("S1", "red", "human"), "can be conjured"),
        (Conjure("S1", "red", "demon"), "on orange"),
        (Restore("S1", "H2"), "not in S1's hex"),
        (Convert("S1", "red"), "white"),
    ],
)
def test_an_illegal_order_is_refused_with_its_reason(order, reason):
    Scene("sorcerer red 1010; human 0505", "human 1515").refuses(order, reason)


def test_one_pool_pays_for_moving_and_magic_and_refills():
    scene = Scene("sorcerer red 1010 depleted", hexes={"1015": "white"}).set("S1", pinned=True)
    scene.do(Unpin("S1", "S1")).do(Restore("s1", "s1")).do(Move(("S1",), "1015"))
    scene.do(Conjure("S1", "red", "demon")).refuses(Move(("S1",), "1016"), "S1 has 0")
    scene.refuses(Move(("D4",), "1016"), "D4 has 0").pass_turn().pass_turn().do(
        Convert("S1", "red")
    )
    assert scene.world.ground("1015") == "red" and score(scene.world, 0) == 1


def test_a_sorcerer_teleports_between_hexes_of_his_colour():
    scene = Scene("sorcerer orange 0202", hexes={"1918": "red"})
    assert scene.refuses(Teleport("S1", "1918"), "two hexes").do(Teleport("S1", "1919"))["S1"].moved


@pytest.mark.parametrize(("die", "depleted"), [(5, True), (6, False)])
def test_attrition_takes_a_step_on_a_die_up_to_the_colour_value(die, depleted):
    # The second blue is rolled again: a chit cannot be drawn twice.
    scene = Scene("demon yellow 1010").run("combat", BLUE, BLUE, ORANGE, die)
    assert scene["D1"].depleted == depleted


def test_attrition_is_sure_on_white_and_spares_grey_escorts_and_other_colours():
    army = "demon red 1001; demon red 1002; demon red 1003; sorcerer red 1003; demon red 1004"
    hexes = {"1001": "white", "1002": "grey", "1003": "white"}
    scene = Scene(army, hexes=hexes).run("combat", BLUE, GREEN)
    assert [unit.name for unit in scene.state.units if unit.depleted] == ["D1"]


def test_a_city_stays_with_the_last_side_alone_in_it_and_decides_the_game():
    scene = Scene("human 1010", more="city 1011 Danna")
    scene.do(Move(("H1",), "1011")).pass_turn().pass_turn().do(Move(("H1",), "1012"))
    while scene.state.phase != "over":
        scene.pass_turn()
    assert scene.state.turn == 20
    assert scene.do(None).state == Verdict(0, "Most victory points, playing first.")
    assert scene.log[-1].text == "Victory points: A 2, B 0."


def test_level_scores_are_a_draw():
    scene = Scene("")
    while scene.state.phase != "over":
        scene.pass_turn()
    assert scene.do(None).state.winner is None


def test_a_beaten_side_is_passed_over_and_the_last_army_wins():
    scene = Scene("", "", "").set("H2", side=2)
    assert scene.pass_turn().state.side == 2
    assert scene.set("H1", side=2).pass_turn().state.phase == "over"
    assert scene.do(None).state.winner == 2


def test_the_printed_charts_give_the_printed_values_and_a_logged_result():
    values, lines, columns, results = GAME.charts(RULES)
    assert values.rows[2][values.columns.index("O")] == 5  # Yellow in orange (2.21).
    assert lines.rows[1][lines.columns.index("Y")] == "best"  # Green against yellow.
    reached = [row[columns.columns.index("best")] for row in columns.rows].index("+2")
    assert results.rows[reached][results.columns.index("4")] == "3"
