"""Where a phase's dice come from, and which are retained."""

import pytest

from tests.games.warhammer.duels import Game, wizard
from warlore import Illegal
from warlore.games.warhammer.actions import (
    Adjust,
    Cast,
    EndPhase,
    Flee,
    Gain,
    Lose,
    Rally,
    RollWinds,
    Sacrament,
    Slay,
)

A = {"name": "A", "wizard": [wizard("Lord", 4, "Fireball"), wizard("Adept", 2, "Steal Soul")]}
B = {"name": "B", "wizard": [wizard("Witch", 3), wizard("Novice", 1)]}


@pytest.mark.parametrize(
    ("points", "dice"),
    [
        (1999, (7, 4)),
        (2000, (8, 5)),
        (2999, (8, 5)),
        (3999, (11, 7)),
        (4000, (14, 9)),
        (5000, (17, 11)),
    ],
)
def test_each_band(points, dice):
    assert Game(A, B, points=points).do(RollWinds(), 6, 4, 2).dice == dice


@pytest.mark.parametrize(
    ("active", "other", "winds", "book"),
    [
        ({}, {}, (8, 5), (2, 2)),
        (A, B, (8, 5), (8, 5)),
        ({}, {"book": "dwarfs", "extras": ["runelord", "runesmith"]}, (8, 8), (2, 7)),
        ({}, {"extras": ["rune-of-balance"]}, (7, 6), (1, 3)),
        ({}, {"extras": ["warrior-priest", "arch-lector"]}, (8, 8), (2, 5)),
        ({"extras": ["orcs-in-combat"] * 2}, {"extras": ["orcs-fleeing"]}, (9, 4), (3, 1)),
        ({"extras": ["warp-power-accumulator"]}, {}, (8, 5), (3, 2)),
        ({"extras": ["mark-of-tzeentch"] * 2}, {"extras": ["spawning-of-tepok"]}, (10, 6), (4, 3)),
        ({"book": "tomb-kings"}, {"extras": ["liche-high-priest"]}, (2, 5), (2, 4)),
        ({"extra_power": 1}, {"book": "tomb-kings", "extra_dispel": 2}, (9, 7), (3, 4)),
    ],
)
def test_the_armies_under_the_winds_and_the_book(active, other, winds, book):
    assert Game(active, other).do(RollWinds(), 6, 4, 2).dice == winds
    assert Game(active, other, rules="7th").do(RollWinds()).dice == book


def test_wizards_by_mark_can_be_made_to_give_dice():
    armies = {"extras": ["hero-of-tzeentch"]}, {"extras": ["liche-high-priest"]}
    game = Game(*armies, house={"winds.wizards_by_mark": "dice"})
    assert game.do(RollWinds(), 6, 4, 2).dice == (10, 7)


@pytest.mark.parametrize(
    ("rules", "faces", "dice"),
    [("winds", (6, 4, 2, 5), (8 + 5 + 2, 5)), ("6th", (5,), (2 + 5 + 2, 5))],
)
def test_the_2001_anvil_gives_d6_and_2_power_dice(rules, faces, dice):
    game = Game({"book": "dwarfs", "extras": ["anvil-of-doom-2001"]}, B, rules=rules)
    assert game.do(RollWinds(), *faces).dice == dice
    assert "its runes are not played" in game.battle.notes[0]


def test_personal_dice_are_only_in_7th_edition():
    seventh, sixth = (Game(A, B, rules=rules).do(RollWinds()) for rules in ("7th", "6th"))
    assert (sixth.battle.sides[0].dice, seventh.battle.sides[0].personal) == (8, (4, 2))
    seventh.do(Cast("Lord", "Fireball", 5), 1, 2, 6, 6, 3)
    assert (seventh.battle.sides[0].dice, seventh.battle.sides[0].personal) == (1, (0, 2))
    assert seventh.do(EndPhase()).retained == (0, 0)


def test_8th_edition_channels_up_to_twelve_dice():
    assert Game(A, B, rules="8th").do(RollWinds(), 5, 3, 6, 1, 6, 6).dice == (9, 7)
    assert Game(A, B, rules="8th").do(RollWinds(), 6, 5, 6, 6, 1, 1).dice == (12, 6)


def test_tomb_kings_retain_nothing_and_never_have_fewer_than_no_dice():
    kings = A | {"book": "tomb-kings"}
    assert Game(kings, B).do(RollWinds(), 6, 6, 6).do(EndPhase()).retained == (0, 3)
    assert Game(kings, B, points=1000).do(RollWinds(), 6, 4, 1).dice == (0, 4)


@pytest.mark.parametrize(("lost", "dispel"), [(False, 8), (True, 6)])
def test_retained_dice_outlive_their_wizard(lost, dispel):
    game = Game(A, B, house={"winds.lost_with_wizard": lost}).do(RollWinds(), 6, 4, 2)
    assert game.do(EndPhase()).do(Slay("lord")).do(RollWinds(), 6, 4, 2).dice == (dispel, 11)
    assert game.do(EndPhase()).retained == (1, 3)


@pytest.mark.parametrize(("any_dice", "retained"), [(True, 3), (False, 2)])
def test_dice_from_items_can_be_kept_from_being_retained(any_dice, retained):
    game = Game(A | {"extra_power": 3}, B, house={"winds.retain_any_dice": any_dice})
    assert game.do(RollWinds(), 1, 1, 1).do(EndPhase()).retained[0] == retained


def test_a_fleeing_wizard_gives_no_dice_and_cannot_cast():
    game = Game(A, B, rules="7th").do(Flee("Lord")).do(Flee("Witch")).do(Rally("Witch"))
    assert game.do(RollWinds()).dice == (4, 5)
    with pytest.raises(Illegal, match="Lord is fleeing"):
        game.do(Cast("Lord", "Fireball", 2))


def test_the_referee_is_told_of_changes_on_the_table():
    game = Game(A, B | {"scrolls": 1}).do(Gain("A", "orcs in combat")).do(Lose("2", "scroll"))
    assert game.do(RollWinds(), 6, 4, 2).do(Adjust("B", -2)).dice == (9, 3)
    assert game.battle.sides[1].scrolls == 0
    assert not game.do(Lose("A", "orcs-in-combat")).battle.armies[0].extras
    with pytest.raises(Illegal, match="this has 3"):
        game.do(Adjust("B", -4))


def test_the_sacrament_works_only_under_the_book_rules():
    army = A | {"extras": ["sacrament-of-the-lady"]}
    game = Game(army, B, rules="6th").do(RollWinds()).do(Sacrament("Lord"), 1)
    assert (game.dice[0], game.battle.finished, game.battle.armies[0].extras) == (12, ("Lord",), ())
    with pytest.raises(Illegal, match="no dice to double"):
        Game(army, B).do(RollWinds(), 6, 4, 2).do(Sacrament("Lord"))
