"""Runs one step down every way that its dice can fall."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any, NamedTuple, TypeVar

from warlore import dice
from warlore.dice import Roll
from warlore.engine.rulebook import Rules
from warlore.engine.table import LATE_CHOICE, Choice, Table
from warlore.errors import TooBig

A = TypeVar("A")
H = TypeVar("H", bound=Hashable)

MAX_BRANCHES = 3_000_000
MAX_ROLLS = 200
MAX_RETRACED = 1_000

UNDECIDED: Any = object()

Path = tuple[tuple[Any, Any], ...]
"""The rolls of one branch, each with how it fell."""


class Undecided(Exception):
    """A step reached a choice that nobody has answered."""

    def __init__(self, choice: Choice[Any]) -> None:
        self.choice = choice


class Branches(NamedTuple):
    """Where a step leads, as weights out of `total`, and what it scores on average."""

    weights: dict[Any, int]
    total: int
    score: Fraction | int


@lru_cache(maxsize=4096)
def _ways(roll: Roll[Any] | str) -> tuple[Any, int, list[tuple[Any, int]], int]:
    """A roll's first outcome and its weight, the others, and the total."""
    weights = dice.odds(roll).weights
    common = gcd(*weights.values())
    (first, weight), *others = [(outcome, weight // common) for outcome, weight in weights.items()]
    return first, weight, others, sum(weights.values()) // common


class _Strayed(BaseException):
    """Not an `Exception`, so that no rule catches it."""


class _Retracer(Table):
    """Most steps roll just as the one before did, and following its branches saves finding them."""

    paths: Sequence[tuple[Path, int]] = ()
    total = 1

    def roll(self, roll: Roll[Any] | str, who: str = "") -> Any:
        for expected, outcome in self._replay:
            if expected is roll or expected == roll:
                return outcome
            break
        raise _Strayed

    def _decide(self, choice: Choice[A]) -> A:
        raise _Strayed

    def score(self, worth: int | float | Fraction) -> None:
        raise _Strayed

    def branches(self, step: Callable[[Table], Any]) -> Branches | None:
        """None if this step asks for anything else."""
        weights: dict[Any, int] = {}
        try:
            for path, weight in self.paths:
                self._replay: Iterator[tuple[Any, Any]] = iter(path)
                result = step(self)
                for _ in self._replay:
                    return None
                weights[result] = weights.get(result, 0) + weight
        except _Strayed:
            return None
        return Branches(weights, self.total, 0)


class Brancher(Table):
    """Each run replays the rolls of one branch, then takes the first way and notes the others."""

    _path: Path
    _weight: int
    _total: int
    _replayed: int
    _chosen: bool

    def __init__(self, rules: Rules, limit: int = MAX_BRANCHES) -> None:
        super().__init__(rules)
        self._limit = self._left = limit
        self._retracer = _Retracer(rules)

    def roll(self, roll: Roll[Any] | str, who: str = "") -> Any:
        for _, outcome in self._replay:
            return outcome
        first, share, others, out_of = _ways(roll)
        path, weight = self._path, self._weight
        self._total = total = self._total * out_of
        for other, its in others:
            self._waiting.append(((*path, (roll, other)), weight * its, total))
        self._path, self._weight = (*path, (roll, first)), weight * share
        self._left -= len(others)
        if self._left < 0:
            raise TooBig(
                f"the dice can fall in more than {self._limit:,} ways, the limit for exact odds"
            )
        if len(path) >= MAX_ROLLS:
            raise TooBig(f"one step rolls more than {MAX_ROLLS} times. Write a loop as a State")
        return first

    def _decide(self, choice: Choice[A]) -> A:
        if (
            self._chosen
            or self._replay.__length_hint__() < self._replayed
            or len(self._path) > self._replayed
        ):
            raise RuntimeError(LATE_CHOICE)
        if self._action is UNDECIDED:
            raise Undecided(choice)
        self._chosen = True
        return self._action  # type: ignore[no-any-return]

    def score(self, worth: int | float | Fraction) -> None:
        self._score += Fraction(str(worth)) if isinstance(worth, float) else worth

    def branches(self, step: Callable[[Table], Any], action: Any = UNDECIDED) -> Branches:
        """Raises `Undecided` if the step opens with a choice and no action is given."""
        retracer = self._retracer
        if 1 < len(retracer.paths) <= self._left and (same := retracer.branches(step)):
            self._left -= len(retracer.paths) - 1
            return same
        retracer.paths = ()
        return self._explore(step, action)

    def _explore(self, step: Callable[[Table], Any], action: Any) -> Branches:
        self._action = action
        self._waiting: list[tuple[Path, int, int]] = [((), 1, 1)]
        waiting, leaves, scores = self._waiting, [], []
        paths: list[Path] = []
        while waiting:
            self._path, self._weight, self._total = waiting.pop()
            self._replay: Any = iter(self._path)
            self._replayed, self._chosen = len(self._path), False
            self._score: Fraction | int = 0
            leaves.append((step(self), self._weight, self._total))
            if len(paths) < MAX_RETRACED:
                paths.append(self._path)
            if self._score:
                scores.append(self._score * Fraction(self._weight, self._total))
        total = lcm(*{out_of for _, _, out_of in leaves})
        weights: dict[Any, int] = {}
        for result, weight, out_of in leaves:
            weights[result] = weights.get(result, 0) + weight * (total // out_of)
        if len(paths) == len(leaves) and action is UNDECIDED and not scores:
            shares = [weight * (total // out_of) for _, weight, out_of in leaves]
            self._retracer.paths, self._retracer.total = [*zip(paths, shares, strict=True)], total
        return Branches(weights, total, sum(scores))


def chances(step: Callable[[Table], H], rules: Rules, action: Any = UNDECIDED) -> dict[H, Fraction]:
    """The exact chance of each thing that a short piece of rule can return."""
    weights, total, _ = Brancher(rules).branches(step, action)
    return {result: Fraction(weight, total) for result, weight in weights.items()}
