"""The optional rule for challenges, sentence by sentence."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from pytest import approx

from tests.games.vis.table import Game, base, officer, read
from warlore import Illegal, Rules, ask
from warlore.engine.solver import Solver
from warlore.games.vis import GAME
from warlore.games.vis.challenges import Answering


def facing_off(rank="leader", other="hero", y=50, a=5, b=4, house=None):
    blues = [base("CO MI", 10, 95), officer(rank, 50, 60, a)]
    return Game(blues, [base("CO MI", 10, 5), officer(other, 50, y, b)], house)


def fought(dice, **more):
    game = facing_off(**more).until("challenges", 0).do("challenge AC1 BC1")
    return game.do("accept", dice=dice)


def strengths(game):
    return tuple(game[name].strength if game[name] else 0 for name in ("AC1", "BC1"))


def test_challenges_come_before_orders_and_only_then():
    game = facing_off().until("orders", 0)
    assert game.asked == [("command", "challenges")] * 2 + [("command", "orders")]
    with pytest.raises(Illegal, match="not the moment for challenge"):
        game.do("challenge AC1 BC1")


@pytest.mark.parametrize(
    ("more", "offered"),
    [
        ({"y": 41.6}, True),  # Their bases are 2.4 deep.
        ({"y": 41.5}, False),
        ({"y": 30, "house": {"challenge.range": 32}}, True),
        ({"rank": "hero", "other": "general"}, True),
        ({"rank": "magician"}, False),
        ({"other": "magician"}, False),
        ({"house": {"challenge.enabled": False}}, False),
    ],
)
def test_any_hero_or_officer_may_challenge_another_within_16(more, offered):
    assert (facing_off(**more).now == "challenges") == offered


@pytest.mark.parametrize(("before", "after"), [(4, 3), (1, 0)])
def test_declining_costs_a_point_of_strength(before, after):
    game = facing_off(b=before).do("challenge AC1 BC1", "decline")
    assert strengths(game) == (5, after)


@pytest.mark.parametrize(("reading", "y"), [("midway", 53.8), ("challenged", 50)])
def test_they_are_moved_together(reading, y):
    game = fought([3, 3], house={"challenge.meet": reading})
    assert game["AC1"].place.distance(game["BC1"].place) == approx(0, abs=1e-6)
    assert game["BC1"].place.y == approx(y)


@pytest.mark.parametrize(
    ("dice", "more", "after"),
    [
        ([5, 2], {}, (4, 2)),
        ([1, 6], {}, (3, 3)),
        ([3, 4], {"a": 9, "b": 6}, (8, 5)),  # Only 6 of the 9 is added, so he loses by one.
        ([3, 4], {"a": 9, "b": 6, "house": {"challenge.rounding": "down"}}, (9, 5)),
        ([3, 3], {"a": 6, "b": 2, "house": {"challenge.difference": "dice"}}, (5, 2)),
        ([3, 4, 6, 1], {}, (3, 0)),  # A tie, and they fight again.
    ],
)
def test_the_winner_takes_one_and_the_loser_half_the_difference(dice, more, after):
    assert strengths(fought(dice, **more)) == after


def test_the_nearness_of_the_opponent_is_ignored_for_officer_casualties():
    game = fought([3, 3]).until("movement").do("done", "done")
    assert len(game.told("takes no casualty test")) == 2
    assert ("action", "casualty") not in game.asked
    assert game.until("casualty").state.turn == 2


def test_any_other_enemy_still_calls_for_the_test():
    game = fought([3, 3]).until("movement").do("place B1 50 60", "done", "done")
    assert "(AC1) is near CO MI (B1)." in game.choice.prompt
    assert game.do("result 2")["AC1"].strength == 2


@cache
def by_hand(a, b):
    """The printed rule, worked die by die."""
    ends = Counter()
    for x, y in product(range(1, 7), repeat=2):
        lead = x + min(a, 6) - y - min(b, 6)
        wound = -(-abs(lead) // 2)
        if lead == 0 and min(a, b) > 1:
            ends.update({end: chance / 36 for end, chance in by_hand(a - 1, b - 1).items()})
        else:
            lost = (1, 1) if lead == 0 else (1, wound) if lead > 0 else (wound, 1)
            winner = "none" if lead == 0 else "a" if lead > 0 else "b"
            ends[max(0, a - lost[0]), max(0, b - lost[1]), winner] += Fraction(1, 36)
    return ends


@pytest.mark.parametrize(("a", "b"), [(5, 4), (1, 1), (2, 7), (9, 6)])
def test_the_odds_of_a_challenge(a, b):
    outcomes = ask("vis.challenge", a=a, b=b).odds().outcomes
    assert {(o.a, o.b, o.winner): chance for o, chance in outcomes.items()} == by_hand(a, b)


def test_a_tie_at_zero_may_go_to_the_survivor():
    question = ask("vis.challenge", a=2, b=1).under({"challenge.tie_at_zero": "survivor_wins"})
    assert question.roll(dice=[1, 2]).outcome.winner == "a"


@pytest.mark.parametrize(("life", "best"), [(0, {"accept"}), (3, {"accept", "decline"})])
def test_the_solver_knows_when_to_accept(life, best):
    answers = set()
    for own, other in product(range(1, 8), repeat=2):
        fight = sum(
            chance * (other - a + life * (not a) - own + b - life * (not b))
            for (a, b, _), chance in by_hand(other, own).items()
        )
        options = Solver(Rules(GAME.rulebook)).options(Answering(own, other, life))
        assert {str(action): value for action, value in options} == {
            "accept": fight,
            "decline": -1 - life * (own == 1),
        }
        answers.add(str(options[0][0]))
    assert answers == best


def test_a_challenged_player_is_given_the_odds_and_advice():
    game = facing_off(a=6, b=3).do("challenge AC1 BC1")
    forecast = GAME.play.forecast(game.state, read("accept"), game.rules)
    wins = sum(chance for words, chance in forecast.items() if words.startswith("hero (BC1) wins"))
    assert wins == sum(chance for end, chance in by_hand(6, 3).items() if end[2] == "b")
    assert GAME.play.advise(game.state, game.rules).data == {"best": "decline"}
