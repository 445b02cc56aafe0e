"""The table: all that a rule may ask for, and the values that it passes from step to step."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, TypeVar, overload

from msgspec import Struct

from warlore.dice import Roll
from warlore.engine.fields import shown
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, Illegal

A = TypeVar("A")
T = TypeVar("T")


class Outcome(Struct, frozen=True):
    """How a procedure ended. Its fields are what the odds are given for."""


class State(Struct, frozen=True):
    """Where a procedure or a game stands. Equal states are merged, so hold only what matters."""

    def step(self, table: Table) -> State | Outcome:
        """Play a short way on. It is run again for each way the dice can fall: change nothing."""
        raise NotImplementedError


def checked(result: object) -> State | Outcome:
    if not isinstance(result, State | Outcome):
        raise TypeError(f"a step returns a State or an Outcome, not {result!r}")
    return result


def _hyphenated(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name.rpartition(".")[2]).lower()


class Action(Struct, frozen=True, tag_field="do", tag=_hyphenated):
    """Something a player does. `class EndPhase(Action)` is typed as `end-phase`."""

    def typed(self) -> str:
        """This action as a player would type it."""
        values = (f"{name}={shown(getattr(self, name))}" for name in self.__struct_fields__)
        return " ".join([str(self.__struct_config__.tag), *values])

    def pieces(self) -> Sequence[str]:
        """The pieces that act. On a drawn table, picking one of them offers this action."""
        return ()

    def __str__(self) -> str:
        return self.typed()


class Choice(Generic[A]):
    """A decision that a player faces, and the one source of what is legal in it."""

    def __init__(
        self,
        prompt: str,
        options: Iterable[A] | Callable[[], Iterable[A]],
        player: int,
        check: Callable[[A], object] | None,
        listed: bool,
    ) -> None:
        self.prompt, self.player, self.listed = prompt, player, listed
        self._offer, self._check = options, check

    @cached_property
    def options(self) -> Sequence[A]:
        """Every legal action if `listed`, and otherwise some."""
        offered = self._offer() if callable(self._offer) else self._offer
        return [option for option in offered if not self._check or self.allows(option)]

    def check(self, action: A) -> None:
        """Raise `Illegal`, naming the rule, unless this may be done."""
        if self._check:
            self._check(action)
        elif action not in self.options:
            raise Illegal(f"{action} is not one of the options now")

    def allows(self, action: A) -> bool:
        try:
            self.check(action)
        except BadInput:
            return False
        return True


def by_turns(options: Sequence[A], kind: Callable[[A], Hashable]) -> list[int]:
    """The options' places: each kind's first, then each kind's second, and so on."""
    seen, turns = Counter[Hashable](), []
    for its in map(kind, options):
        turns.append(seen[its])
        seen[its] += 1
    return sorted(range(len(options)), key=turns.__getitem__)


def few_of_each(options: Sequence[A], most: int) -> list[A]:
    """Some options of every kind, so that a hundred moves do not hide the one way to end a turn."""
    return [options[place] for place in sorted(by_turns(options, type)[:most])]


class Table(ABC):
    """A rule asks the table for what it needs. What answers decides what running the rule gives."""

    telling = False
    """Whether anyone will read the log; a rule may skip a costly line when not."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @overload
    def roll(self, roll: Roll[T], who: str = "") -> T: ...
    @overload
    def roll(self, roll: str, who: str = "") -> Any: ...
    @abstractmethod
    def roll(self, roll: Roll[Any] | str, who: str = "") -> Any:
        """Roll dice. Ask for just what the rule reads (`D6 >= 4`), so that the odds branch less."""

    def choose(
        self,
        prompt: str,
        options: Iterable[A] | Callable[[], Iterable[A]],
        *,
        player: int = 0,
        check: Callable[[A], object] | None = None,
        listed: bool = True,
    ) -> A:
        """Ask a player to decide. It must come before any roll in its step, and only once.

        `check` raises `Illegal` for an action that is not allowed; options that fail it are not
        offered. Where the options are endless, propose a few and pass `listed=False`.
        """
        return self._decide(Choice(prompt, options, player, check, listed))

    @abstractmethod
    def _decide(self, choice: Choice[A]) -> A: ...

    def log(self, text: str, rule: str = "") -> None:  # noqa: B027
        """Tell what happened, citing the rule."""

    def score(self, worth: int | float | Fraction) -> None:  # noqa: B027
        """Add to what the first player wants most of, and the second least."""


LATE_CHOICE = "a choice must open its step: return a new State first, and choose in its step"
