"""The odds runner: every outcome of a procedure, with its exact chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from warlore.dice import Distribution
from warlore.engine.chain import (
    MAX_STATES,
    Chain,
    Policy,
    check_length,
    loop_matrix,
    never_ends,
)
from warlore.engine.convert import convert, pick
from warlore.engine.fields import Field, fields
from warlore.engine.rulebook import Assumption, Rules
from warlore.engine.solver import Solver
from warlore.engine.table import State


@dataclass(frozen=True)
class Odds:
    outcomes: Mapping[Any, Fraction]
    rules: Rules = field(repr=False, compare=False)
    rolls_dice: bool
    best_play: bool
    """Whether there were choices, and the solver made them."""

    @property
    def assumes(self) -> tuple[Assumption, ...]:
        return self.rules.assumptions()

    @property
    def fields(self) -> Mapping[str, Field]:
        kinds = dict.fromkeys(map(type, self.outcomes))
        return {one.name: one for kind in kinds for one in fields(kind)}

    def chance(self, **wanted: Any) -> Fraction:
        """The chance that the outcome's fields have these values."""
        known = self.fields
        values = {
            name: convert(value, known[name].type) if known[name].choices else value
            for given, value in wanted.items()
            for name in [pick("outcome field", given, known)]
        }
        return sum(
            (
                chance
                for outcome, chance in self.outcomes.items()
                if all(getattr(outcome, name, None) == value for name, value in values.items())
            ),
            Fraction(),
        )

    def of(self, *names: str) -> Distribution[Any]:
        """The distribution of one field, or of several together."""
        names = tuple(pick("outcome field", name, self.fields) for name in names)
        total = lcm(*(chance.denominator for chance in self.outcomes.values()))
        weights: dict[Any, int] = {}
        for outcome, chance in self.outcomes.items():
            values = tuple(getattr(outcome, name, None) for name in names)
            key = values if len(names) > 1 else values[0]
            weights[key] = weights.get(key, 0) + chance.numerator * (total // chance.denominator)
        return Distribution(weights)


class Oddsmaker:
    """Gives the odds from one state after another, working out only once the states they share."""

    def __init__(self, rules: Rules, policy: Policy | None = None) -> None:
        """Choices are made by `policy`, or else by best play."""
        self.rules, self._policy = rules, policy
        self._forget()

    def _forget(self) -> None:
        solver = self.solver = Solver(self.rules)
        self._chain = Chain(self.rules, self._policy or (lambda state, _: solver.best(state)))

    def odds(self, state: State) -> Odds:
        if len(self._chain.states) + len(self.solver.chain.states) > MAX_STATES:
            self._forget()
        chain = self._chain
        start = chain.reach(state)
        groups = chain.cycles(start)
        steps = [number for group in groups for number in group if chain.moves[number]]
        _, leads, total, _ = chain.moves[start][0]
        if len(steps) > 1 or start in leads:
            outcomes = _flow(chain, start, groups)
        else:
            outcomes = {chain.states[n]: Fraction(weight, total) for n, weight in leads.items()}
        return Odds(
            outcomes,
            self.rules,
            rolls_dice=any(chain.moves[number][0].total > 1 for number in steps),
            best_play=not self._policy and not chain.players.keys().isdisjoint(steps),
        )


def _flow(chain: Chain, start: int, groups: Sequence[Sequence[int]]) -> dict[Any, Fraction]:
    """Pour all the chance in at the start, and follow it to the outcomes.

    Chances are whole numbers out of a `scale`, since adding fractions is mostly reducing them. The
    scale grows as needed, and a state's chance catches up with it when next touched.
    """
    scale, outcomes = 1, {}
    arrived, out_of = [0] * len(chain.states), [scale] * len(chain.states)
    arrived[start] = 1
    for group in reversed(groups):
        first = group[0]
        if not chain.moves[first]:
            outcomes[chain.states[first]] = Fraction(arrived[first], out_of[first])
            continue
        inflow = [arrived[state] * (scale // out_of[state]) for state in group]
        shares, finer = _shares(chain, group, inflow)
        if finer > 1:
            scale *= finer
            check_length(scale)
        for state, share in zip(group, shares, strict=True):
            for after, weight in chain.moves[state][0].leads.items():
                if out_of[after] is not scale:
                    arrived[after] *= scale // out_of[after]
                    out_of[after] = scale
                arrived[after] += share * weight
        for state in group:
            arrived[state] = out_of[state] = 0  # Long numbers are let go once they are spent.
    return outcomes


def _shares(chain: Chain, group: Sequence[int], inflow: list[int]) -> tuple[list[int], int]:
    """What each unit of weight carries out of a loop's states, and the denominator of them all."""
    first = group[0]
    if len(group) == 1:
        _, leads, total, _ = chain.moves[first][0]
        if not (leaving := total - leads.get(first, 0)):
            raise never_ends(chain.states[first])
        common = gcd(inflow[0], leaving)
        return [inflow[0] // common], leaving // common
    from flint import fmpq_mat

    moves = [chain.moves[state][0] for state in group]
    if {after for move in moves for after in move.leads} <= set(group):
        raise never_ends(chain.states[first])
    solved = loop_matrix(group, moves).transpose().solve(fmpq_mat(len(group), 1, inflow))
    shares, denominator = solved.numer_denom()
    return list(map(int, shares.entries())), int(denominator)
