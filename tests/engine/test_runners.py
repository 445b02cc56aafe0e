"""Procedures written as an outsider would write them, against the public API alone."""

from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import product
from typing import Annotated

import pytest

from warlore import (
    D3,
    D6,
    About,
    BadInput,
    Outcome,
    State,
    TooBig,
    ask,
    check_procedure,
    d,
    procedure,
)


class Won(Outcome, frozen=True):
    won: bool


class Risk(State, frozen=True):
    attackers: int
    defenders: int

    def step(self, table):
        a, b = min(3, self.attackers - 1), min(2, self.defenders)
        wins = table.roll(f"wins({a}d6, {b}d6)")
        attackers, defenders = self.attackers - (min(a, b) - wins), self.defenders - wins
        return Risk(attackers, defenders) if attackers > 1 and defenders else Won(not defenders)


@procedure
def risk(table, attackers: Annotated[int, About(least=2)] = 3, defenders: int = 3):
    return Risk(attackers, defenders)


def test_risk_to_the_end():
    """tarokuriyama.com."""
    assert ask(risk).odds().chance(won=True) == F(692225, 3359232)


class Done(Outcome, frozen=True):
    pass


class Throw(State, frozen=True):
    dice: int

    def step(self, table):
        lowest = ", ".join(f"lowest(w, {n})" for n in range(self.dice + 1))
        return Bank(table.roll(f"w = {self.dice}d{{1,2,0,4,5,6}}; {lowest}"))


class Bank(State, frozen=True):
    totals: tuple[int, ...]

    def step(self, table):
        banked = table.choose("Bank how many?", range(1, len(self.totals)))
        table.score(-self.totals[banked])
        left = len(self.totals) - 1 - banked
        return Throw(left) if left else Done()


@procedure
def threes(table, dice: int = 3):
    return Throw(dice)


@pytest.mark.parametrize(
    ("dice", "total"), [(1, 3), (2, 4.389), (3, 5.234), (4, 5.834), (5, 6.254)]
)
def test_least_total_with_best_play(dice, total):
    """math.stackexchange.com/questions/4482277."""
    question = ask(threes, dice=dice)
    assert round(float(-question.solve().value(question.start)), 3) == total


def test_the_solver_advises_at_any_state():
    solver = ask(threes, dice=1).solve()
    assert solver.options(Bank((0, 1, 7))) == [(1, -4), (2, -7)]
    assert solver.best(Bank((0, 1, 3))) == 2


class Ruin(State, frozen=True):
    purse: int
    goal: int

    def step(self, table):
        purse = self.purse + (0, -1, -1, 1, 1, 1)[table.roll(D6) - 1]
        return Ruin(purse, self.goal) if 0 < purse < self.goal else Won(purse > 0)


@procedure
def ruin(table, purse: int = 2, goal: int = 5):
    return Ruin(purse, goal)


@pytest.mark.parametrize(("purse", "goal"), [(1, 2), (2, 5), (7, 200)])
def test_loops_that_repeat_a_state_or_cycle_through_several(purse, goal):
    expected = (1 - F(2, 3) ** purse) / (1 - F(2, 3) ** goal)  # The gambler's ruin.
    assert ask(ruin, purse=purse, goal=goal).odds().chance(won=True) == expected


class Round(State, frozen=True):
    a: int
    b: int

    def step(self, table):
        b = self.b - (table.roll(D3) if table.roll(D6 >= 4) else 0)
        a = self.a - (table.roll(d(2)) if table.roll(D6 >= 3) else 0)
        return Round(a, b) if a > 0 and b > 0 else Won(a > 0)


def test_a_fight_to_the_death_agrees_with_plain_recursion():
    @cache
    def survives(a, b):
        if a <= 0 or b <= 0:
            return F(a > 0)
        blows = [pair for pair in product([0, 1, 2], [0, 0, 0, 1, 2, 3]) if any(pair)]
        return sum(survives(a - x, b - y) for x, y in blows) / len(blows)

    assert ask(procedure(lambda table: Round(12, 9))).odds().chance(won=True) == survives(12, 9)


STRIDES = [(2, 3), (2, 3), (2,), (2,), (2, 3, 2), (2, 4), (3, 3), (), (2, 3)]


class Reached(Outcome, frozen=True):
    place: int


class March(State, frozen=True):
    place: int

    def step(self, table):
        place = self.place + 1 + sum(table.roll(d(n)) - 1 for n in STRIDES[self.place % 9])
        return March(place) if place < 30 else Reached(place)


@procedure
def march(table):
    return March(0)


def test_steps_that_roll_more_fewer_or_other_dice_than_the_one_before():
    chances = Counter({0: F(1)})
    for place in range(30):
        ways = list(product(*map(range, STRIDES[place % 9])))
        share = chances.pop(place, 0) / F(len(ways))
        for way in ways:
            chances[place + 1 + sum(way)] += share
    assert ask(march).odds().outcomes == {Reached(p): c for p, c in chances.items() if c}


class Pig(State, frozen=True):
    scores: tuple[int, int]
    player: int = 0
    turn: int = 0

    def step(self, table):
        mine, other = self.scores[self.player], 1 - self.player
        if table.choose("Go on?", ["hold", "roll"], player=self.player) == "hold":
            scores = (mine + self.turn, self.scores[other])
            return Pig(scores[::-1] if self.player else scores, other)
        if (roll := table.roll(D3)) == 1:
            return Pig(self.scores, other)
        if mine + self.turn + roll < 9:
            return Pig(self.scores, self.player, self.turn + roll)
        table.score(self.player == 0)
        return Won(self.player == 0)


@procedure
def pig(table):
    return Pig((0, 0))


def test_two_players_who_can_return_to_a_state_agree_with_value_iteration():
    wins = {(a, b, t): 0.0 for a in range(9) for b in range(9) for t in range(9 - a)}
    for _ in range(200):
        for a, b, t in wins:
            roll = 1 - wins[b, a, 0] + sum(wins.get((a, b, t + n), 1) for n in (2, 3))
            wins[a, b, t] = max(roll / 3, 1 - wins[b, a + t, 0])
    question = ask(pig)
    solver = question.solve()
    assert float(solver.value(question.start)) == pytest.approx(wins[0, 0, 0], abs=1e-9)
    assert float(solver.value(Pig((5, 2), 1, 3))) == pytest.approx(1 - wins[2, 5, 3], abs=1e-9)
    assert question.odds().chance(won=True) == solver.value(question.start)
    assert question.odds(lambda state, choice: "roll").chance(won=True) > 0.5


class Circle(State, frozen=True):
    place: int
    length: int

    def step(self, table):
        return Circle((self.place + 1) % self.length, self.length)


@pytest.mark.parametrize("length", [1, 3])
def test_a_loop_with_no_way_out_is_refused(length):
    question = ask(procedure(lambda table: Circle(0, length) if table.roll(D6 > 1) else Won(True)))
    for runner in (question.odds, question.solve):
        with pytest.raises(BadInput, match="for ever"):
            runner()


class Milk(State, frozen=True):
    def step(self, table):
        if table.choose("Again?", [False, True]):
            table.score(1)
            return self
        return Done()


def test_a_gain_without_end_is_refused():
    with pytest.raises(BadInput, match="for ever"):
        ask(procedure(lambda table: Milk())).solve()


class Count(State, frozen=True):
    left: int

    def step(self, table):
        return Count(self.left - 1) if self.left else Won(True)


def test_depth_is_no_limit_but_the_number_of_states_is():
    assert ask(procedure(lambda table: Count(20_000))).odds().chance(won=True) == 1
    with pytest.raises(TooBig, match="100,000 states"):
        ask(procedure(lambda table: Count(-1))).odds()


def test_a_loop_inside_one_step_is_refused():
    @procedure
    def sixes(table):
        while table.roll(D6 > 5):
            pass
        return Done()

    with pytest.raises(TooBig, match="Write a loop as a State"):
        ask(sixes).odds()


def test_a_choice_must_open_its_step():
    late = ask(procedure(lambda table: Won(table.roll(D6) > table.choose("Guess", [1, 2]))))
    for runner in (late.odds, lambda: late.roll(1)):
        with pytest.raises(RuntimeError, match="must open its step"):
            runner()


@pytest.mark.parametrize("rule", [risk, threes, ruin, pig])
def test_an_outsiders_procedure_conforms(rule):
    check_procedure(rule)


def test_conformance_finds_dice_that_bypass_the_table():
    turns = iter(range(10**6))
    with pytest.raises(AssertionError, match="odds"):
        check_procedure(procedure(lambda table: Won(next(turns) % 5 < 2)))


class Unsaveable(State, frozen=True):
    numbers: tuple[str, ...]

    def step(self, table):
        return Done()


def test_conformance_finds_a_state_that_does_not_survive_saving():
    with pytest.raises(AssertionError, match="saving"):
        check_procedure(procedure(lambda table: Unsaveable((1, 2))))


def test_conformance_finds_a_dead_end():
    with pytest.raises((AssertionError, BadInput), match="dead end"):
        check_procedure(procedure(lambda table: table.choose("Which?", [])))


def test_python_cannot_silently_misread_a_roll():
    with pytest.raises(TypeError, match="use notation"):
        _ = 2 <= D6 <= 4
    with pytest.raises(TypeError, match="d6 == 6"):
        ask(procedure(lambda table: Won(table.roll(D6 == 6)))).odds()
    with pytest.raises(BadInput, match="Did you mean 'miscast'"):
        ask("warhammer.cast", dice=3, needs=8).odds().chance(result="miscats")
