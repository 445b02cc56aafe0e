"""What the referee is told, and what it says back."""

import pytest

from tests.games.warhammer.duels import Game, wizard
from warlore import BadInput, Illegal
from warlore.games.warhammer.actions import Adjust, Cast, EndPhase, Flee, Gain, RollWinds, Slay

A = {"name": "A", "wizard": [wizard("Lord", 4, "Fireball", "Flaming Sword of Rhuin")]}
DWARFS = {"name": "B", "book": "dwarfs", "extras": ["runesmith"]}
KHEMRI = {"name": "K", "book": "tomb-kings", "extras": ["tomb-prince", "liche-priest"]}


def test_a_slain_runesmith_gives_no_more_dice():
    assert Game(A, DWARFS).do(RollWinds(), 6, 4, 2).dice == (8, 6)
    assert Game(A, DWARFS).do(Slay("runesmith")).do(RollWinds(), 6, 4, 2).dice == (8, 5)
    with pytest.raises(Illegal, match="lose 2 Runesmith"):
        Game(A, DWARFS).do(Flee("runesmith"))


@pytest.mark.parametrize(("rules", "does"), [("winds", "nothing under"), ("7th", "power dice +1")])
def test_an_accumulator_says_what_it_does(rules, does):
    assert does in Game(A, DWARFS, rules=rules).do(Gain("1", "warp-power-accumulator")).log[0]


@pytest.mark.parametrize(("retains", "held"), [(False, 0), (True, 2)])
def test_whether_a_fleeing_wizard_retains_is_a_reading(retains, held):
    game = Game(A, DWARFS, house={"winds.retain_fleeing": retains}).do(Flee("Lord"))
    assert game.do(RollWinds(), 6, 4, 2).do(EndPhase()).retained == (held, 0)


def test_an_8th_edition_pool_is_never_over_twelve():
    game = Game(A, DWARFS, rules="8th").do(RollWinds(), 5, 5, 1).do(Adjust("1", 2))
    with pytest.raises(Illegal, match="from 0 to 12"):
        game.do(Adjust("1", 1))


def test_what_8th_edition_borrows_is_listed_as_assumed():
    game = Game(A, DWARFS, rules="8th").do(RollWinds(), 5, 5, 1)
    assert {"eighth.lores", "eighth.army_books"} <= {a.key for a in game.rules.assumptions()}
    house = {"eighth.lores": "6th", "eighth.army_books": False}
    game = Game(A, DWARFS, rules="8th", house=house).do(RollWinds(), 5, 5, 1)
    assert (game.dice, game.battle.armies[0].wizards[0].spells[1].cast) == ((10, 5), 6)


def test_a_6th_edition_prayer_has_power_three():
    priest = {"name": "A", "extras": [{"kind": "warrior-priest-6th", "name": "Priest"}]}
    game = Game(priest, DWARFS, rules="6th").do(RollWinds()).do(Cast("Priest"))
    assert game.battle.pending.total == 3


def test_chanting_out_of_order_says_who_is_passed_over():
    game = Game(KHEMRI, A).do(RollWinds(), 6, 4, 2).do(Cast("Liche priest", "Urgency"), 3, 3)
    assert "That passes over Tomb prince." in game.log


def test_a_spell_named_without_its_caster():
    with pytest.raises(BadInput, match="cast Lord fireball"):
        Game(A, DWARFS).do(RollWinds(), 6, 4, 2).do(Cast("fireball", "2"))


def test_the_last_phase_ends_with_the_score():
    game = Game(A, DWARFS, phases=1).do(RollWinds(), 6, 4, 2).do(Cast("Lord", "Fireball", 2), 6, 6)
    assert game.do(EndPhase()).log[-1].endswith("A 30; B 0.")
