"""The tuned solver, the `duel` command, and the solver as a player."""

from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from tests.games.warhammer.duels import (
    LIGHT_WINDS,
    battle_of,
    disagreement,
    duel_file,
    played_out,
    random_duel,
    rules_with,
    wizard,
)
from tests.games.warhammer.test_roster import ORCS
from warlore import BadInput, Job, TooBig, check_play
from warlore.dice import SeededDice
from warlore.engine.convert import build
from warlore.engine.referee import Referee
from warlore.games.warhammer import GAME
from warlore.games.warhammer.advice import ranked, solution_of
from warlore.games.warhammer.solver import phase
from warlore.games.warhammer.solver.solution import Solution

EDITIONS = ("winds", "6th", "7th", "8th")
A = {
    "name": "A",
    "scrolls": 1,
    "wizard": [wizard("Lord", 3, "Fireball", "Flaming Sword of Rhuin", "Fiery Blast", stones=1)],
}
B = {"name": "B", "scrolls": 1, "wizard": [wizard("Witch", 2, "Dark Hand of Death", "Steal Soul")]}


def duel(*files, house=None, **values):
    return GAME.command("duel").run(Job(files, rules_with(house or {})), values)


@pytest.mark.parametrize(("edition", "seed"), list(product(EDITIONS, range(3))))
def test_the_tuned_solver_equals_the_general_one(edition, seed):
    assert disagreement(*random_duel(edition, seed)) < 1e-8


def caster(name, level, *values, **more):
    return wizard(name, level, *({"cast": cast, "worth": 9 * cast} for cast in values), **more)


def army(*wizards, **more):
    return {"wizard": list(wizards), **more}


ONE, OTHER = army(caster("One", 1, 5)), army(caster("Other", 1, 6))
FINISHED_AND_FREE = {"miscast.seventh.free-spell.finished": True}
# Each turns on a point that small random duels seldom reach: rules, phases, house rule, armies.
CORNERS = {
    "a dispeller drops out": (
        "8th", 1, {"eighth.pool_limit": 2}, army(caster("A", 1, 4, 5)), army(caster("B", 2)),
    ),
    "nothing is retained after a miscast": (
        "winds", 2, {"winds.retain_after_miscast": False}, ONE, OTHER,
    ),
    "extra dice are not retained": (
        "winds", 2, {"winds.retain_any_dice": False, "winds.retain_low": 3},
        ONE | {"extra_power": 1}, OTHER | {"extra_dispel": 1},
    ),
    "a stone is saved for later": (
        "6th", 3, {}, army(caster("A", 1, 8, stones=1)), {"scrolls": 1},
    ),
    "incantations go in order": (
        "7th", 1, {}, {"extras": ["tomb-prince", {"kind": "liche-priest", "worth": 10}]},
        {"scrolls": 1},
    ),
    "a finished wizard's dice are gone": (
        "7th", 1, FINISHED_AND_FREE, army(caster("A", 4, 5)), OTHER | {"extra_dispel": -9},
    ),
    "an anvil's dice are rolled": ("winds", 2, {}, ONE | {"extras": ["anvil-of-doom-2001"]}, {}),
    "a free spell is no harder": ("6th", 1, {}, ONE, army(caster("B", 2, 4, 9))),
}  # fmt: skip


@pytest.mark.parametrize("corner", CORNERS)
def test_the_solvers_agree_in_the_corners(corner):
    edition, phases, house, *armies = CORNERS[corner]
    rules = rules_with(LIGHT_WINDS, house)
    battle = battle_of(*armies, book=rules, rules=edition, phases=phases, miscast_cost=5)
    assert disagreement(battle, rules) < 1e-8


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_answer_is_the_same_on_any_number_of_threads(edition, monkeypatch):
    battle, found = battle_of(A | {"extras": ["tomb-king"]}, B, rules=edition, phases=2), []
    monkeypatch.setattr(phase, "LEAST_SHARE", 1)
    for threads in (1, 5):
        monkeypatch.setattr(phase, "THREADS", threads)
        solution = Solution(GAME.rulebook, battle.terms, battle.armies)
        found.append((solution.value(), solution.tallies()))
    assert found[0] == found[1]


def test_a_duel_small_enough_to_work_by_hand():
    """Two dice make 5+ in 30 ways of 36. One is irresistible, and two 1s miscast in one more."""
    lone = {"wizard": [wizard("Lone", 1, {"cast": 5, "worth": 36})]}
    report = duel(duel_file(lone, {"extra_dispel": -9}, phases=1, miscast="plain"), miscast_cost=72)
    assert report.data["value"] == pytest.approx(30 - 2)
    assert report.data["first_spells"] == pytest.approx(30 / 36)
    assert report.data["first_miscasts"] == pytest.approx(1 / 36)
    scroll = duel(duel_file(lone, {"scrolls": 1}, phases=1), miscast="plain", miscast_cost=0)
    assert scroll.data["value"] == pytest.approx(1)


@pytest.mark.parametrize("edition", ["winds", "8th"])
def test_refereed_games_average_to_the_value(edition):
    rules = rules_with()
    battle = battle_of(A, B, book=rules, rules=edition, phases=3)
    mean, error = played_out(battle, rules, 120)
    assert abs(mean - solution_of(battle, rules).value()) < 3 * error


def test_advice_on_casting_and_on_answering():
    file = duel_file(A, B, phases=1)
    advice = duel(
        file, power=2, dispel=0, scrolls="0,0", stones=0, miscast="plain", tried="Fireball"
    ).data["advice"]
    losses = {option["action"].split(" stone")[0]: option["loses"] for option in advice["options"]}
    best = 48 * 15 / 36 - 40 / 36
    assert losses["end-phase"] == pytest.approx(30 * 30 / 36 - 40 / 36)
    assert losses["cast caster=Lord spell=Fiery Blast dice=2"] == pytest.approx(
        losses["end-phase"] - best
    )
    answer = duel(file, power=0, dispel=2, stones=0, spell="Lord: Fiery Blast", total=9).data[
        "advice"
    ]
    losses = {option["action"]: option["loses"] for option in answer["options"]}
    assert (answer["best"], losses["let-through"]) == ("scroll", pytest.approx(48))
    assert losses["dispel dice=2 wizard="] == pytest.approx(48 * 26 / 36)


def test_an_incantation_is_asked_about_by_name():
    file = duel_file({"extras": ["tomb-prince", "liche-priest"]}, B, phases=1)
    advice = duel(file, dispel=0, spell="Vengeance", total=7).data["advice"]
    assert [option["loses"] for option in advice["options"]] == pytest.approx([0, 6 * 7])


@pytest.mark.parametrize(("spell", "totals"), [("Ring", "4"), ("Tomb prince", "1 to 6")])
def test_answers_are_given_for_the_totals_that_can_come(spell, totals):
    kings = {"bound": [{"name": "Ring", "power": 4}], "extras": ["tomb-prince"]}
    report = duel(duel_file(kings, {}, phases=1), dispel=0, spell=spell)
    assert report.blocks[-1].rows == [[totals, "Let it through"]]


def test_advice_in_play_solves_only_for_the_scrolls_and_stones_left():
    rules = rules_with()
    start = replace(battle_of(A, B, book=rules, form="full", phases=3), stage="cast")
    start = start.with_side(0, dice=6).with_side(1, dice=4)
    spent = start.with_side(0, stones=(0,)).with_side(1, scrolls=0)
    small, alone = solution_of(spent, rules), ranked(spent, rules)
    assert solution_of(spent.with_side(0, scrolls=0), rules) is small
    whole = solution_of(start, rules)
    assert whole.positions > 2 * small.positions
    assert dict(alone) == pytest.approx(dict(whole.options(replace(spent, form="duel"))))


def test_advice_reaches_dice_that_the_winds_cannot_give():
    file = duel_file(A, B, phases=2)
    usual, beyond = (duel(file, power=12, dispel=n).data["advice"]["options"][0] for n in (7, 42))
    assert beyond["value"] < usual["value"]


def test_a_house_rule_alone_picks_the_edition():
    house = {"edition": "8th", "casting.max_dice": 3, "casting.miscast_ones": 2}
    file = duel_file(A, B, rules="winds", phases=2)
    housed = duel(file, house=house).data
    assert housed["rules"] == "8th" and "not the file's winds" in housed["notes"][0]
    assert housed["value"] != pytest.approx(duel(file, rules="8th").data["value"])
    assert not any("dice=4" in option["action"] for option in housed["advice"]["options"])


def test_a_players_own_lore_is_used_by_name():
    file = duel_file(
        {"wizard": [{"level": 2, "lore": "Bog"}]}, {"wizard": [wizard("B", 1, "gnat storm")]}
    )
    battle = duel(file, house="examples/warhammer/own-lore.toml", rules="6th", phases=2)
    assert "Marsh Light, Sucking Mire" in battle.data["notes"][0]
    assert battle.data["armies"][1]["worth"] == pytest.approx(45 * battle.data["second_spells"])


def test_two_rosters_say_what_was_assumed():
    data = duel(ORCS, ORCS, phases=8).data
    assert data["first_spells"] > 0
    assert any("first of the lore of fire" in note for note in data["notes"])


@pytest.mark.parametrize(
    ("armies", "values", "why"),
    [
        ([A], {}, "two armies, not 1"),
        ([A | {"scrols": 1}, B], {}, "Did you mean 'scrolls'"),
        ([{"wizard": [wizard("W", 5)]}, B], {}, "from 1 to 4"),
        ([{"wizard": [wizard("W", 1, "Firebolt")]}, B], {}, "W: unknown spell 'Firebolt'"),
        ([{"wizard": [wizard("W", 1, "Fireball", "fireball")]}, B], {}, "Fireball twice"),
        ([{"extras": [{"kind": "runesmith", "worth": 5}]}, B], {}, "casts nothing"),
        ([A, B], {"total": 9}, "which spell"),
        ([A, B], {"spell": "Fireball", "total": 4}, "not cast on less than 5"),
        ([A, B], {"phase": 13}, "only 12"),
        ([A, B], {"scrolls": "2,1"}, "at most 1,1"),
        ([A, B], {"rules": "7th", "power": 2}, "personal=0"),
    ],
)
def test_bad_duels_are_refused(armies, values, why):
    with pytest.raises(BadInput, match=why):
        duel(duel_file(*armies), **values)


@pytest.mark.parametrize(
    ("side", "terms"),
    [
        ({"wizard": [wizard("W", 4, *[{"cast": 5}] * 15)]}, {}),
        ({"scrolls": 12, "wizard": [wizard("W", 4, "Fireball", stones=6)] * 12}, {}),
        (A, {"points": 100_000}),
    ],
)
def test_a_duel_past_the_limits_is_refused(side, terms):
    with pytest.raises(TooBig):
        duel(duel_file(side, side, **terms))


RICH = {
    "scrolls": 1,
    "wizard": [{"level": 2, "stones": 1}, {"level": 1, "lore": "light"}],
    "bound": [{"name": "Ring", "power": 3, "remains": True}],
    "extras": ["sacrament-of-the-lady"],
}
KINGS = {"book": "tomb-kings", "wizard": [{"level": 1}], "extras": ["tomb-king", "casket-of-souls"]}


@pytest.mark.parametrize("edition", EDITIONS)
def test_random_and_best_play_finish(edition):
    files, rules = [duel_file(RICH, KINGS, rules=edition)], rules_with({"casting.miscast_ones": 1})
    check_play(GAME, {}, files, rules.rulebook, games=3, look_every=10)
    check_play(GAME, {"first": "4,2", "second": "1", "rules": edition})
    start = GAME.play.start(build(GAME.play.setup, {"phases": 4}), files, rules)
    random = Random(1)

    def policy(state, choice):
        return GAME.play.bots[("solver", "random")[choice.player]](state, choice, rules, random)

    last, _ = Referee(rules, SeededDice(1), policy).finish(start)
    assert last.phase == 4
