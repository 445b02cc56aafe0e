"""The odds runner: every outcome of a procedure, with its exact chance."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

from warlore.dice import Distribution
from warlore.engine.chain import Chain, Policy, as_fraction, check_length, loop_matrix, never_ends
from warlore.engine.convert import pick
from warlore.engine.fields import Field, fields
from warlore.engine.rulebook import Assumption, Rules
from warlore.engine.solver import Solver
from warlore.engine.table import Outcome, State


@dataclass(frozen=True)
class Odds:
    outcomes: Mapping[Any, Fraction]
    assumes: tuple[Assumption, ...]
    best_play: bool = False
    """Whether there were choices, and the solver made them."""

    @property
    def fields(self) -> Mapping[str, Field]:
        kinds = dict.fromkeys(map(type, self.outcomes))
        return {field.name: field for kind in kinds for field in fields(kind)}

    def chance(self, **wanted: Any) -> Fraction:
        """The chance that the outcome's fields have these values."""
        return self.of(*wanted).chance(
            tuple(wanted.values()) if len(wanted) > 1 else next(iter(wanted.values()))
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


def odds(start: State, rules: Rules, policy: Policy | None = None) -> Odds:
    """Choices are made by `policy`, or else by best play."""
    solver = Solver(rules)
    chain = Chain(rules, policy or (lambda state, _: solver.best(state)))
    chain.reach(start)
    if any(chain.moves[1:]) or 0 in chain.moves[0][0].leads:
        outcomes = _flow(chain)
    else:
        _, leads, total, _ = chain.moves[0][0]
        outcomes = {chain.states[n]: Fraction(weight, total) for n, weight in leads.items()}
    return Odds(outcomes, rules.assumptions(), best_play=bool(chain.players) and not policy)


def _flow(chain: Chain) -> dict[Any, Fraction]:
    """Pour all the chance in at the start, and follow it to the outcomes."""
    from flint import fmpq, fmpq_mat

    nothing = fmpq(0)
    arrived = [fmpq(1)] + [nothing] * (len(chain.states) - 1)
    outcomes = {}
    for group in reversed(chain.cycles(0)):
        first = group[0]
        if isinstance(chain.states[first], Outcome):
            outcomes[chain.states[first]] = as_fraction(arrived[first])
            continue
        moves = [chain.moves[state][0] for state in group]
        if len(group) == 1:
            leaving = moves[0].total - moves[0].leads.get(first, 0)
            if not leaving:
                raise never_ends(chain.states[first])
            shares = [arrived[first] / leaving]
        else:
            if {after for move in moves for after in move.leads} <= set(group):
                raise never_ends(chain.states[first])
            inflow = fmpq_mat(len(group), 1, [arrived[state] for state in group])
            shares = loop_matrix(group, moves).transpose().solve(inflow).entries()
        check_length(shares[0])
        for move, share in zip(moves, shares, strict=True):
            for after, weight in move.leads.items():
                arrived[after] += share * weight
        for state in group:
            arrived[state] = nothing  # Long fractions are let go as soon as they are spent.
    return outcomes
