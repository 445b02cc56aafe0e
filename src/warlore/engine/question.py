"""A procedure with its parameters and its rules: the thing that each runner answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from msgspec.structs import asdict

from warlore.dice import SeededDice, ThrownDice
from warlore.engine import registry
from warlore.engine.chain import Policy
from warlore.engine.convert import typed_faces
from warlore.engine.fields import shown
from warlore.engine.house import House, amended
from warlore.engine.odds import Odds, Oddsmaker
from warlore.engine.procedure import Procedure
from warlore.engine.referee import Line, Referee
from warlore.engine.rulebook import Assumption, Rulebook, Rules
from warlore.engine.solver import Solver
from warlore.engine.table import Choice, State
from warlore.errors import at


@dataclass(frozen=True)
class Refereed:
    outcome: Any
    log: tuple[Line, ...]
    assumes: tuple[Assumption, ...]


@dataclass(frozen=True, repr=False)
class Question:
    procedure: Procedure[..., Any]
    start: State
    book: Rulebook

    @property
    def name(self) -> str:
        return ".".join(filter(None, [self.book.game, self.procedure.name]))

    @property
    def parameters(self) -> dict[str, Any]:
        return asdict(self.start)

    def words(self) -> list[str]:
        """The question as it is typed, leaving out defaults."""
        values = self.parameters
        changed = (f.name for f in self.procedure.parameters if values[f.name] != f.default)
        return [self.name, *(f"{name}={shown(values[name])}" for name in changed)]

    def __str__(self) -> str:
        return " ".join(self.words())

    def __repr__(self) -> str:
        return f"<Question {self}>"

    def under(self, *houses: House) -> Question:
        """The same question with house rules laid over its rulebook."""
        return replace(self, book=amended(self.book, *houses))

    def but(self, values: Mapping[str, Any]) -> Question:
        """The same question with some parameters changed."""
        return ask(self.procedure, self.book, **(self.parameters | dict(values)))

    def odds(self, policy: Policy | None = None) -> Odds:
        """Exact odds. Choices are made by `policy`, or else by best play."""
        return Oddsmaker(Rules(self.book), policy).odds(self.start)

    def solve(self) -> Solver:
        """A solver that knows the value and best choice at `start` and every state after it."""
        solver = Solver(Rules(self.book))
        solver.value(self.start)
        return solver

    def roll(
        self,
        seed: int | None = None,
        dice: Iterable[int] | str | None = None,
        policy: Policy | None = None,
    ) -> Refereed:
        """Referee it once, from a seed or with the dice really thrown."""
        dice = typed_faces(dice) if isinstance(dice, str) else dice
        thrown = None if dice is None else ThrownDice(dice)
        referee = self._referee(thrown or SeededDice(seed), policy, telling=True)
        _, outcome = referee.finish(self.start)
        if thrown:
            thrown.finish()
        return Refereed(outcome, tuple(referee.lines), referee.rules.assumptions())

    def playtest(self, times: int, seed: int = 0, policy: Policy | None = None) -> Counter[Any]:
        """How often each outcome comes up in so many seeded runs."""
        referee = self._referee(SeededDice(seed), policy, telling=False)
        return Counter(referee.finish(self.start)[1] for _ in range(times))

    def _referee(
        self, dice: SeededDice | ThrownDice, policy: Policy | None, telling: bool
    ) -> Referee:
        solver = Solver(Rules(self.book))

        def best_play(state: State, choice: Choice[Any]) -> Any:
            action = solver.best(state)
            referee.log(f"{choice.prompt} Best play: {action}.")
            return action

        referee = Referee(solver.rules, dice, policy or best_play, telling)
        return referee


def ask(
    procedure: Procedure[..., Any] | str, book: Rulebook | None = None, /, **parameters: Any
) -> Question:
    """Pose a question, as in `ask("warhammer.winds", points=2500).odds()`."""
    if isinstance(procedure, str):
        game, procedure = registry.procedure(procedure)
        book = book or game.rulebook
    book = book or Rulebook()
    with at(".".join(filter(None, [book.game, procedure.name]))):
        return Question(procedure, procedure.given(parameters), book)
