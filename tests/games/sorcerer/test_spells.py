"""Discovery, and spells written in TOML alone."""

from fractions import Fraction

import pytest

from tests.games.sorcerer.scene import EXAMPLES, Scene, bot_game
from warlore.engine.conformance import check_play
from warlore.engine.house import amended
from warlore.engine.question import ask
from warlore.errors import BadInput
from warlore.games.sorcerer import GAME
from warlore.games.sorcerer.clogs import Clog
from warlore.games.sorcerer.combat import attack_on
from warlore.games.sorcerer.learning import Teach
from warlore.games.sorcerer.movement import Move
from warlore.games.sorcerer.shields import Bolt, Shield
from warlore.games.sorcerer.spells import Cast, Discover
from warlore.games.sorcerer.vortices import Unleash

FROST = EXAMPLES / "fifth-spell.toml"
ARMIES = "sorcerer orange red 1010; sorcerer red 1010; fortress red 1010", "demon yellow 1012"
ORDERS = {
    "vortex": Unleash("S1", "red"),
    "clog": Clog("S1", "1012"),
    "shield": Shield("S1", "S1"),
    "learn": Teach("S1", "S2", ("orange",)),
}


@pytest.mark.parametrize(
    ("spell", "grade"), [("vortex", 2), ("clog", 4), ("shield", 2), ("learn", 1)]
)
def test_each_spell_must_be_discovered_at_its_printed_grade(spell, grade):
    scene = Scene(*ARMIES, knows="").refuses(ORDERS[spell], "has not discovered")
    scene.do(Discover("S1", spell), grade).refuses(Discover("S1", spell), "all of S1's turn")
    assert scene["S1"].depleted and not scene.state.sides[0].knows
    scene.do(Discover("S2", spell), grade + 1).pass_turn().pass_turn().do(ORDERS[spell])
    assert not scene.state.sides[1].knows
    chance = ask("sorcerer.discover", spell=spell).odds().chance(discovered=True)
    assert chance == Fraction(6 - grade, 6)


@pytest.mark.parametrize("spell", ORDERS)
def test_a_spell_can_be_switched_off_for_one_side(spell):
    scene = Scene(f"without {spell}; {ARMIES[0]}", ARMIES[1])
    scene.refuses(ORDERS[spell], "switched off").refuses(Discover("S1", spell), "switched off")
    assert spell in scene.state.sides[1].knows


def test_a_fifth_spell_is_discovered_cast_and_wears_off():
    scene = Scene(*ARMIES, house=FROST, knows="").refuses(Cast("S1", "frost", "1012"), "discovered")
    scene.do(Discover("S2", "frost"), 2).refuses(Cast("S1", "frost", "1011"), "no enemy")
    assert not scene.do(Cast("S1", "frost", "1012"), 1)["D4"].depleted
    assert scene.do(Cast("S1", "frost", "1012"), 2)["D4"].depleted and scene["S1"].spent == 12
    assert scene.pass_turn().world.points(scene["D4"]) == 6
    assert scene.pass_turn().world.points(scene["D4"]) == 9


def test_the_bot_discovers_the_fifth_spell_and_casts_it():
    book = amended(GAME.rulebook, FROST)
    ends = [bot_game(seed, ["sensible"] * 2, book)[0] for seed in range(4)]
    assert sum(dict(side.cast).get("frost", 0) for end in ends for side in end.sides) >= 4


def cast(*effects, target="enemy", at="1012", armies=ARMIES):
    spell = {"grade": 1, "cost": 1, "range": 9, "target": target, "effects": list(effects)}
    return Scene(*armies, house={"spells.new": spell}).do(Cast("S1", "new", at))


def test_effects_that_act_at_once():
    assert cast({"do": "destroy"})["D4"] is None
    assert cast({"do": "set", "status": "pinned"})["D4"].pinned
    assert cast({"do": "damage", "on": "caster"})["S1"].depleted
    assert cast({"do": "say", "text": "Thunder"}).log[-1].text.endswith("Thunder.")
    world = cast({"do": "terrain", "into": "grey", "size": 3}).world
    assert [world.ground(hex) for hex in ("1011", "1012", "1014")] == ["grey", "grey", "orange"]
    world = cast({"do": "summon", "what": "troll", "count": 9}, target="hex", at="1011").world
    assert [unit.kind for unit in world.stack("1011", 0)] == ["troll"] * 3


def test_effects_that_last():
    world = cast({"do": "modify", "what": "strength", "by": -4}).world
    assert attack_on(world, [world.units["S1"]], [world.units["D4"]]).defence == 1 + 5
    scene = cast({"do": "modify", "what": "exit_cost", "by": 2}).pass_turn()
    assert scene.do(Move(("D4",), "1013"))["D4"].spent == 7
    scene = cast(
        {"do": "turn", "result": "pin", "into": "loss"}, armies=(ARMIES[0], "demon orange 1012")
    )
    assert scene.do(Bolt(("S1",), "D4"), 1)["D4"].depleted
    scene = cast({"do": "set", "status": "sheltered"}).run("combat")
    assert not any("chit" in line.text for line in scene.log)


def test_a_spell_that_gives_points_cannot_pay_for_itself_for_ever():
    haste = {"do": "modify", "what": "points", "by": 5, "on": "caster"}
    scene = cast(haste).refuses(Cast("S1", "new", "1012"), "still in force")
    assert scene.world.points(scene["S1"]) == 19


def test_an_effect_that_the_game_would_ignore_is_refused():
    with pytest.raises(BadInput, match="Did you mean 'strength'"):
        cast({"do": "modify", "what": "strenght", "by": 1})


def test_whole_games_survive_a_spell_of_every_verb():
    verbs = [
        {"do": "modify", "what": "points", "by": -20},
        {"do": "modify", "what": "exit_cost", "by": -20, "on": "caster"},
        {"do": "turn", "result": "nothing", "into": "pin"},
        {"do": "set", "status": "flying"},
        {"do": "clear", "status": "depleted"},
        {"do": "damage", "amount": "d6 - 3"},
        {"do": "destroy"},
        {"do": "terrain", "into": "grey", "size": 3},
        {"do": "summon", "what": "human"},
    ]
    spell = {"grade": 0, "cost": 5, "range": 4, "target": "hex"}
    spells = {f"new{n}": spell | {"effects": [verb]} for n, verb in enumerate(verbs)}
    book = amended(GAME.rulebook, {"spells": spells})
    check_play(GAME, {"knows": "all", "turns": 3}, book=book)
    for seed in range(6):
        assert bot_game(seed, ["sensible", "random"], book, knows="all")[0].phase == "over"
