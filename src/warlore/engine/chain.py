"""The states that a procedure can reach, and the order in which to work through them."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from warlore.engine.branches import MAX_BRANCHES, UNDECIDED, Brancher, Undecided
from warlore.engine.rulebook import Rules
from warlore.engine.table import Choice, Outcome, State, checked
from warlore.errors import BadInput, TooBig

MAX_STATES = 100_000
MAX_CYCLE = 2_000
MAX_DIGITS = 20_000

Policy = Callable[[Any, Choice[Any]], Any]
"""Given a state and the choice that opens its step, what to do."""


class Move(NamedTuple):
    """One action at a state (or the dice alone), and the states it leads to, by number."""

    action: Any
    leads: dict[int, int]
    total: int
    score: Fraction | int


def never_ends(state: object) -> BadInput:
    return BadInput(
        f"this can go on for ever, so it has no answer: it never gets past {state!r:.200}"
    )


def check_length(denominator: Any) -> None:
    if denominator.bit_length() > MAX_DIGITS * 10 // 3:
        raise TooBig(f"the exact answer has more than {MAX_DIGITS:,} digits, which is the limit")


class Chain:
    """With a policy each state has one move; without, one for each option."""

    def __init__(self, rules: Rules, policy: Policy | None = None, limit: int = MAX_STATES) -> None:
        self.states: list[State | Outcome] = []
        self.moves: list[list[Move]] = []
        self.players: dict[int, int] = {}
        """Who chooses, at each state with a choice."""
        self._numbers: dict[State | Outcome, int] = {}
        self._rules, self._policy, self._limit = rules, policy, limit

    def reach(self, start: State | Outcome) -> int:
        """Add everything that can follow from a state, and give its number."""
        known = len(self.states)
        self._table = Brancher(self._rules, MAX_BRANCHES * self._limit // MAX_STATES)
        self._most = known + self._limit
        try:
            number = self._number(start)
            while (next_up := len(self.moves)) < len(self.states):
                state = self.states[next_up]
                self.moves.append(self._moves(next_up, state) if isinstance(state, State) else [])
        except BadInput:  # Forget the half that was explored, so that other questions can follow.
            while len(self.states) > known:
                del self._numbers[self.states.pop()]
                self.players.pop(len(self.states), None)
            del self.moves[known:]
            raise
        return number

    def _number(self, state: State | Outcome) -> int:
        number = self._numbers.get(state)
        if number is None:
            checked(state)
            if (number := len(self.states)) >= self._most:
                raise TooBig(
                    f"this has more than {self._limit:,} states, the limit for exact answers"
                )
            self._numbers[state] = number
            self.states.append(state)
        return number

    def _moves(self, number: int, state: State) -> list[Move]:
        try:
            return [self._move(state, UNDECIDED)]
        except Undecided as undecided:
            choice = undecided.choice
        self.players[number] = choice.player
        if self._policy:
            action = self._policy(state, choice)
            choice.check(action)
            return [self._move(state, action)]
        if not choice.listed:
            raise BadInput(
                f"best play needs every option listed, and {choice.prompt!r} has too many"
            )
        if not choice.options:
            raise BadInput(f"a dead end: {choice.prompt!r} has no option at {state!r:.200}")
        return [self._move(state, action) for action in choice.options]

    def _move(self, state: State, action: Any) -> Move:
        weights, total, score = self._table.branches(state.step, action)
        known = self._numbers.get
        leads = {known(after) or self._number(after): weight for after, weight in weights.items()}
        return Move(action, leads, total, score)

    def _after(self, number: int) -> Iterable[int]:
        moves = self.moves[number]
        return moves[0].leads if len(moves) == 1 else (n for move in moves for n in move.leads)

    def cycles(self, start: int, done: Iterable[int] = ()) -> list[Sequence[int]]:
        """Groups of states that can each return to the others, the last to be reached first.

        This is Tarjan's algorithm, on a stack of its own so that depth is no limit.
        """
        finished = len(self.states)  # Above every order, so that it lowers nothing.
        low = dict.fromkeys(done, finished)
        groups: list[Sequence[int]] = []
        if start in low:
            return groups
        low[start], open_states = 0, [start]
        path = [(start, 0, iter(self._after(start)))]
        while path:
            state, order, onward = path[-1]
            for after in onward:
                if after not in low:
                    low[after] = len(open_states)
                    path.append((after, len(open_states), iter(self._after(after))))
                    open_states.append(after)
                    break
                if low[after] < low[state]:
                    low[state] = low[after]
            else:
                path.pop()
                if low[state] < order:
                    low[path[-1][0]] = min(low[path[-1][0]], low[state])
                    continue
                groups.append(open_states[order:])
                del open_states[order:]
                for member in groups[-1]:
                    low[member] = finished
                if len(groups[-1]) > MAX_CYCLE:
                    raise TooBig(f"this can loop through more than {MAX_CYCLE:,} states, the limit")
        return groups


def loop_matrix(group: Sequence[int], moves: Sequence[Move]) -> Any:
    """I - P for one move at each state of a group, each row multiplied by its total."""
    from flint import fmpq_mat

    place = {state: index for index, state in enumerate(group)}
    matrix = fmpq_mat(len(group), len(group))
    for row, move in enumerate(moves):
        matrix[row, row] = move.total
        for after, weight in move.leads.items():
            if after in place:
                matrix[row, place[after]] -= weight
    return matrix


def as_fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))
