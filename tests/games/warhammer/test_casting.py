"""Casting, dispelling, miscasts and spells in play, dice for dice."""

from fractions import Fraction
from itertools import product

import pytest

from tests.games.warhammer.duels import Game, rules_with, wizard
from warlore import BadInput, Illegal, ask
from warlore.engine.referee import choice_at
from warlore.games.warhammer import GAME
from warlore.games.warhammer.actions import (
    Cast,
    Dispel,
    DispelInPlay,
    Drop,
    EndPhase,
    Learn,
    LetThrough,
    Lore,
    Pass,
    RollWinds,
    Scroll,
    Slay,
    Trade,
)

SWORD = "Flaming Sword of Rhuin"
A = {
    "name": "A",
    "scrolls": 1,
    "wizard": [
        wizard("Lord", 3, "Fireball", SWORD, "Fiery Blast", stones=1),
        wizard("Adept", 1, "Fireball"),
    ],
    "bound": [{"name": "Ring", "power": 4}],
}
B = {"name": "B", "scrolls": 1, "wizard": [wizard("Witch", 2, "Dark Hand of Death", "Steal Soul")]}
WINDS = {"winds": (6, 4, 2), "6th": (), "7th": (), "8th": (5, 5, 1, 1, 1)}


def begun(rules="winds", army=A, **more):
    return Game(army, B, rules=rules, **more).do(RollWinds(), *WINDS[rules])


def miscast(*faces, rules="winds", **more):
    return begun(rules, **more).do(Cast("Lord", "Fireball", 2), 1, 1, *faces)


def through(game):
    return tuple(side.spells for side in game.battle.sides)


def odds(name, house, **values):
    return ask(GAME.procedures[name], rules_with(house).rulebook, **values).odds()


@pytest.mark.parametrize(("dice", "needs", "dispel"), [(1, 2, 1), (2, 13, 2), (3, 8, 2), (2, 3, 3)])
def test_a_spell_against_every_fall_of_the_dice(dice, needs, dispel):
    works = 0
    for faces in product(range(1, 7), repeat=dice + dispel):
        cast, answer = faces[:dice], faces[dice:]
        stopped = answer.count(1) < 2 and (answer.count(6) > 1 or sum(answer) >= sum(cast))
        if cast.count(1) < 2:
            works += cast.count(6) > 1 or (sum(cast) >= max(3, needs) and not stopped)
    ours = odds("spell", {}, dice=dice, needs=needs, dispel=dispel).chance(works=True)
    assert ours == Fraction(works, 6 ** (dice + dispel))


def test_a_house_rule_picks_the_edition_and_changes_it():
    eighth = {"edition": "8th"}
    assert odds("cast", eighth, dice=2, needs=7, level=4).chance(result="failed") == Fraction(1, 36)
    house = eighth | {"casting.max_dice": 5, "casting.miscast_ones": 2}
    assert odds("miscast", eighth, dice=2).chance(miscast=True) == Fraction(1, 36)
    assert odds("miscast", house, dice=2).chance(miscast=True) == Fraction(2, 36)
    assert odds("cast", eighth, dice=6, needs=7).chance(result="miscast") == 0
    with pytest.raises(Illegal, match="at most 5 dice"):
        odds("cast", house, dice=6, needs=7)


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (Cast("Adept", "Fireball", 3), "at most 2 dice"),
        (Cast("Adept", "Fireball", 1, stone=True), "no power stone"),
        (Cast("Lord", "Fireball"), "how many dice"),
        (Cast("Ring", "Ring", 1), "uses no power dice"),
        (Cast("Lord", "Firebal", 1), "Did you mean 'Fireball'"),
        (Scroll(), "the choice is cast or end-phase"),
    ],
)
def test_what_may_not_be_cast(action, why):
    with pytest.raises(BadInput, match=why):
        begun().do(action)


def test_each_wizard_tries_a_spell_once():
    game = begun().do(Cast("lord", "fireball", 1), 2).do(Cast("Adept", "Fireball", 1), 2)
    with pytest.raises(Illegal, match="already tried"):
        game.do(Cast("Lord", "Fireball", 1))


@pytest.mark.parametrize(("rules", "stage"), [("7th", "cast"), ("6th", "dispel")])
def test_a_stone_passes_the_limit_and_in_6th_is_never_irresistible(rules, stage):
    game = begun(rules).do(Cast("Lord", "Fiery Blast", 4, stone=True), 6, 6, 2, 2, 3, 3)
    assert (game.battle.stage, game.battle.sides[0].stones) == (stage, (0, 0))


def test_a_bound_spell_is_free_and_a_tie_dispels_it():
    game = begun().do(Cast("Ring", "Ring")).do(Dispel(1), 4)
    assert (game.dice, through(game)) == ((8, 4), (0, 0))


def test_magic_resistance_gives_free_dice_and_a_scroll_is_read_once():
    game = begun().do(Cast("Lord", "Fireball", 2, resistance=2), 4, 4).do(Dispel(3), 1, 1, 6)
    assert (game.dice, through(game)) == ((6, 4), (1, 0))
    game.do(Cast("Ring", "Ring")).do(Scroll()).do(Cast("Adept", "Fireball", 1), 5)
    with pytest.raises(Illegal, match="no scroll"):
        game.do(Scroll())


def test_incantations_keep_their_order_and_never_miscast():
    game = begun(army={"book": "tomb-kings", "extras": ["liche-high-priest", "tomb-prince"]})
    for _ in range(2):
        game.do(Cast("Liche high priest", "incantation"), 1, 1, 1).do(LetThrough())
    assert (through(game), game.dice) == ((2, 0), (2, 5))
    with pytest.raises(Illegal, match="fixed order"):
        game.do(Cast("Tomb prince", "incantation"))


def test_incantations_are_cast_by_name():
    game = begun(army={"book": "tomb-kings", "extras": ["tomb-king", "liche-priest"]})
    assert Cast("Liche priest", "Summoning") in choice_at(game.battle, game.rules).options
    with pytest.raises(BadInput, match="unknown spell 'Vengeance'"):
        game.do(Cast("Tomb king", "Vengeance"))
    for _ in range(2):
        game.do(Cast("Tomb king", "urgency"), 3).do(LetThrough())
    assert game.log.count("Urgency takes effect.") == 2
    with pytest.raises(Illegal):
        game.do(Cast("Tomb king", "Righteous Smiting"))


def test_a_casters_only_spell_need_not_be_named():
    game = begun().do(Cast("Ring")).do(LetThrough()).do(Cast("Adept", dice=2), 3, 4)
    assert (through(game), game.battle.pending.spell.name) == ((1, 0), "Fireball")
    with pytest.raises(BadInput, match="say which spell Lord casts"):
        begun().do(Cast("Lord", dice=2))


def test_the_players_are_asked_about_a_slain_wizards_scrolls():
    assert begun().do(Slay("Witch")).log[-1].endswith("lose 2 scroll")


def test_the_miscast_table():
    assert miscast(1, 1).battle.armies[0].wizards[0].status == "slain"
    assert (miscast(2, 2).dice, miscast(2, 2).battle.finished) == ((6, 5), ())
    lord = miscast(5, 5).battle.armies[0].wizards[0]
    assert (lord.level, [spell.name for spell in lord.spells]) == (2, [SWORD, "Fiery Blast"])
    surge = miscast(6, 6)
    assert (through(surge), len(surge.battle.armies[0].wizards[0].spells)) == ((1, 0), 2)
    assert miscast(miscast="plain").battle.sides[0].worth == -40


@pytest.mark.parametrize(
    ("rules", "reading", "left"),
    [("winds", "finished", 6), ("winds", "level", 3), ("winds", "pool", 0), ("7th", "pool", 3)],
)
def test_a_seven_costs_the_wizard_his_dice(rules, reading, left):
    game = miscast(3, 4, rules=rules, house={"miscast.seven": reading})
    assert (game.dice[0], game.battle.finished) == (left, ("Lord",))


@pytest.mark.parametrize(("may", "retained"), [(True, (3, 1)), (False, (0, 0))])
def test_a_miscast_ends_the_phase(may, retained):
    game = miscast(4, 4, house={"winds.retain_after_miscast": may})
    assert (game.battle.phase, game.retained) == (2, retained)


def test_the_free_spell_is_dispelled_with_power_dice():
    game = miscast(2, 3).do(Cast("Witch", "Steal Soul")).do(Dispel(2), 4, 3)
    assert (game.dice, through(game)) == ((4, 5), (0, 1))


def test_6th_edition_miscasts():
    game = begun("6th").do(Cast("Lord", "Fire Ball", 2), 1, 1, 2, 2)
    with pytest.raises(Illegal, match="at most 5"):
        game.do(Cast("Witch", "Steal Soul"))
    game = begun("6th").do(Cast("Lord", "Fire Ball", 2), 1, 1, 1, 2)
    for roll, status in ((5, "stunned"), (6, "ready")):
        game.do(EndPhase()).do(RollWinds()).do(EndPhase()).do(RollWinds(), roll)
        assert game.battle.armies[0].wizards[0].status == status


def test_8th_edition_adds_levels_and_breaks_concentration():
    game = begun("8th").do(Cast("Lord", "Fiery Blast", 2), 3, 2).do(Dispel(2, "Witch"), 3, 2)
    assert game.log[-3] == "With +2, 7 against 8: not dispelled."
    assert game.battle.finished == ("Witch",)
    game.do(Cast("Ring", "Ring", 1), 3).do(Cast("Lord", "Fireball", 1), 2)
    assert game.battle.finished == ("Lord", "Witch")
    game.do(Cast("Adept", "Fireball", 1), 4)
    with pytest.raises(Illegal, match="Witch can add nothing"):
        game.do(Dispel(1, "Witch"))


def test_8th_edition_irresistible_force_miscasts():
    game = begun("8th").do(Cast("Lord", "Fireball", 2), 6, 6, 3, 4, 5)
    assert (game.dice[0], through(game), game.battle.sides[0].miscasts) == (3, (1, 0), 1)
    assert not game.do(Cast("Ring", "Ring", 2), 6, 6).battle.armies[0].bound


def sword_up(rules="winds"):
    return begun(rules).do(Cast("Lord", SWORD, 2), 5, 5).do(LetThrough())


def test_what_ends_a_spell_in_play():
    assert sword_up().do(Cast("Adept", "Fireball", 1), 2).battle.in_play
    assert sword_up("8th").do(Cast("Lord", "Fireball", 1), 1).battle.in_play
    assert not sword_up().do(Cast("Lord", "Fireball", 1), 2).battle.in_play
    assert not sword_up().do(Slay("Lord")).battle.in_play
    assert not sword_up().do(Drop("Lord", SWORD)).battle.in_play


@pytest.mark.parametrize(("rules", "left"), [("6th", 0), ("7th", 1)])
def test_in_6th_a_scroll_ends_its_readers_spell(rules, left):
    game = begun(rules).do(Slay("Adept")).do(Cast("Lord", SWORD, 2), 5, 5).do(LetThrough())
    game.do(EndPhase()).do(RollWinds()).do(Cast("Witch", "Steal Soul", 2), 5, 5).do(Scroll())
    assert len(game.battle.in_play) == left


def test_left_over_dice_dispel_a_spell_in_play_at_its_casting_value():
    game = sword_up().do(EndPhase())
    assert game.battle.stage == "winds"
    game.do(RollWinds(), 1, 1, 1).do(EndPhase()).do(DispelInPlay("Lord", SWORD, 1), 4)
    game.do(RollWinds(), 1, 1, 1)
    with pytest.raises(Illegal, match="still in play"):
        game.do(Cast("Lord", SWORD, 2))
    assert not game.do(EndPhase()).do(DispelInPlay("Lord", SWORD, 2), 3, 2).battle.in_play


def known(game):
    return [[spell.name for spell in each.spells] for each in game.battle.armies[0].wizards]


NOVICES = {
    "wizard": [{"name": "Low", "level": 1, "lore": "Lore of Fire"}, {"name": "High", "level": 2}]
}


def test_spells_are_rolled_from_the_highest_level_down():
    game = Game(NOVICES, {}).do(Lore("fire"), 3, 3, 4).do(Trade("Fiery Blast"))
    with pytest.raises(Illegal, match="Low's lore is fire"):
        game.do(Lore("death"))
    game.do(Lore("fire"), 3).do(Pass())
    assert known(game) == [["The Burning Head"], ["The Burning Head", "Fireball"]]


def test_in_8th_a_duplicate_is_a_free_choice():
    game = Game(NOVICES, {}, rules="8th").do(Lore("fire"), 1, 3).do(Lore("fire"), 3)
    with pytest.raises(BadInput, match="open to him"):
        game.do(Learn("The Burning Head"))
    assert known(game.do(Learn("Wall of Fire")))[0] == ["Wall of Fire"]


@pytest.mark.parametrize(
    "house",
    [
        {"casting.level_limit": "level + d3"},
        {"duel.worth": "10 - cast"},
        {"eighth.winds_dice": "30d6"},
        {"miscast.seventh.phase-ends.free_spell": "any"},
        {"miscast.eighth.blast.drains": "d6 - 3"},
        {"extras.runesmith.casts": 1},
        {f"winds.bands.{band}": False for band in ("small", "standard", "large")},
    ],
)
def test_senseless_house_rules_are_refused(house):
    with pytest.raises(BadInput):
        rules_with(house)
