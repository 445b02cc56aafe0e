"""The referee: runs a rule once, with real or seeded dice, and keeps a log that cites the rules."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeVar

from msgspec import Struct

from warlore.dice import Dice, NeedDice, Roll, as_roll, faces_text, roll_once
from warlore.engine.branches import Undecided
from warlore.engine.chain import Policy
from warlore.engine.rulebook import Rules
from warlore.engine.table import LATE_CHOICE, Choice, Outcome, State, Table, checked
from warlore.errors import TooBig

A = TypeVar("A")

MAX_STEPS = 200_000


class Line(Struct, frozen=True, omit_defaults=True):
    text: str
    rule: str = ""

    def __str__(self) -> str:
        return f"{self.text} [{self.rule}]" if self.rule else self.text


def _nobody(state: State, choice: Choice[Any]) -> Any:
    raise Undecided(choice)


class Referee(Table):
    def __init__(
        self, rules: Rules, dice: Dice, policy: Policy = _nobody, telling: bool = True
    ) -> None:
        super().__init__(rules)
        self.dice, self.policy, self.telling = dice, policy, telling
        self.lines: list[Line] = []
        self.scored: int | float | Fraction = 0
        self.rolls = 0
        self._opening: State | None = None  # The state, while its step may still ask for a choice.

    def roll(self, roll: Roll[Any] | str, who: str = "") -> Any:
        self._opening = None
        try:
            result, shown = roll_once(as_roll(roll), self.dice)
        except NeedDice as need:
            need.who = who
            raise
        if any(faces for _, faces in shown):
            self.rolls += 1
            if self.telling:
                subject = f"{who[:1].upper()}{who[1:]}: rolled" if who else "Rolled"
                self.log(f"{subject} {faces_text(shown)}.")
        return result

    def _decide(self, choice: Choice[A]) -> A:
        state, self._opening = self._opening, None
        if state is None:
            raise RuntimeError(LATE_CHOICE)
        action: A = self.policy(state, choice)
        choice.check(action)
        return action

    def log(self, text: str, rule: str = "") -> None:
        if self.telling:
            self.lines.append(Line(text, rule))

    def score(self, worth: int | float | Fraction) -> None:
        self.scored += worth

    def step(self, state: State) -> State | Outcome:
        self._opening = state
        return checked(state.step(self))

    def steps(self, state: State | Outcome) -> Iterator[State | Outcome]:
        """Each state in turn from this one, and last the outcome."""
        for _ in range(MAX_STEPS):
            yield state
            if isinstance(state, Outcome):
                return
            state = self.step(state)
        raise TooBig(f"this has not ended after {MAX_STEPS:,} steps, and may never")

    def finish(self, start: State, watch: Callable[[Any], object] | None = None) -> tuple[Any, Any]:
        """Play to the end. Gives the last state and the outcome."""
        last = state = start
        for reached in self.steps(start):
            last, state = state, reached  # type: ignore[assignment]
            if watch and isinstance(state, State):
                watch(state)
        return last, state


class _Rolled(Exception):
    pass


class _NoDice:
    def throw(self, die: Any, count: int) -> list[int]:
        raise _Rolled


def choice_at(state: State, rules: Rules) -> Choice[Any] | None:
    """The choice that opens a state's step, if one does."""
    try:
        Referee(rules, _NoDice(), telling=False).step(state)
    except Undecided as undecided:
        return undecided.choice
    except _Rolled:
        pass
    return None
