"""The general solver: the exact value and best choice at any state, for one player or two.

The value is the total that steps give to `table.score`. The first player wants it high and the
second low. Only play that comes to an end is considered: nobody may stall for ever.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from warlore.engine.chain import (
    MAX_STATES,
    Chain,
    Move,
    as_fraction,
    check_length,
    loop_matrix,
    never_ends,
)
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, State
from warlore.errors import BadInput


class Solver:
    """Solves states as they are asked for, and keeps what it has found."""

    def __init__(self, rules: Rules, limit: int = MAX_STATES) -> None:
        self.rules = rules
        self.chain = Chain(rules, limit=limit)
        self._values: dict[int, Any] = {}
        self._best: dict[int, Move] = {}

    def value(self, state: State | Outcome) -> Fraction:
        """What is still to be scored from here, on average, with best play."""
        return as_fraction(self._values[self._solve(state)])

    def best(self, state: State) -> Any:
        """The best action at a state that opens with a choice. Of equals, the first listed."""
        return self._best[self._choosing(state)].action

    def options(self, state: State) -> list[tuple[Any, Fraction]]:
        """Each action with its value, the best for whoever chooses first."""
        number = self._choosing(state)
        moves = sorted(self.chain.moves[number], key=lambda move: move is not self._best[number])
        moves.sort(key=lambda move: -self._gain(number, move))
        return [(move.action, as_fraction(self._worth(move))) for move in moves]

    def _choosing(self, state: State) -> int:
        number = self._solve(state)
        if number not in self.chain.players:
            raise BadInput("there is no choice to make here")
        return number

    def _solve(self, start: State | Outcome) -> int:
        from flint import fmpq

        number = self.chain.reach(start)
        if number in self._values:
            return number
        if any(player > 1 for player in self.chain.players.values()):
            raise BadInput("best play can be found for one player or two, not more")
        for group in self.chain.cycles(number, self._values):
            state = group[0]
            moves = self.chain.moves[state]
            if not moves:
                self._values[state] = fmpq(0)
            elif len(group) == 1 and all(state not in move.leads for move in moves):
                worths = list(map(self._worth, moves))
                self._values[state] = (min if self.chain.players.get(state) else max)(worths)
                self._best[state] = moves[worths.index(self._values[state])]
            else:
                self._solve_loop(group)
            check_length(self._values[state].q)
        return number

    def _worth(self, move: Move, outside: frozenset[int] = frozenset()) -> Any:
        from flint import fmpq

        values = self._values
        onward = sum(
            (
                values[after] * weight
                for after, weight in move.leads.items()
                if after not in outside
            ),
            fmpq(0),
        )
        return onward / move.total + fmpq(move.score.numerator, move.score.denominator)

    def _gain(self, state: int, move: Move) -> Any:
        return -self._worth(move) if self.chain.players.get(state) else self._worth(move)

    def _solve_loop(self, group: Sequence[int]) -> None:
        """Strategy iteration: the second player answers in full before the first improves."""
        self._find_way_out(group)
        self._evaluate(group)
        while self._improve(group, player=1) or self._improve(group, player=0):
            self._evaluate(group)

    def _find_way_out(self, group: Sequence[int]) -> None:
        """Start each state on a move that gets nearer to leaving the loop."""
        stuck = set(group)
        leading_to: dict[int, list[tuple[int, Move]]] = {}
        for state in group:
            for move in self.chain.moves[state]:
                for after in move.leads:
                    leading_to.setdefault(after, []).append((state, move))
        free = [after for after in leading_to if after not in stuck]
        for after in free:
            for state, move in leading_to.get(after, ()):
                if state in stuck:
                    stuck.remove(state)
                    self._best[state] = move
                    free.append(state)
        if stuck:
            raise never_ends(self.chain.states[group[0]])

    def _evaluate(self, group: Sequence[int]) -> None:
        from flint import fmpq_mat

        moves, inside = [self._best[state] for state in group], frozenset(group)
        leaving = fmpq_mat(len(group), 1, [self._worth(m, inside) * m.total for m in moves])
        try:
            values = loop_matrix(group, moves).solve(leaving).entries()
        except ZeroDivisionError:  # A player gains by going round, so would never stop.
            for state in group:
                self._values.pop(state, None)
            raise never_ends(self.chain.states[group[0]]) from None
        self._values.update(zip(group, values, strict=True))

    def _improve(self, group: Sequence[int], player: int) -> bool:
        improved = False
        for state in group:
            if self.chain.players.get(state) == player:
                move = max(self.chain.moves[state], key=lambda m, s=state: self._gain(s, m))  # type: ignore[misc]
                if self._gain(state, move) > self._gain(state, self._best[state]):
                    self._best[state], improved = move, True
        return improved
