"""How a decision is put to a player: as deeds that he may do, or as a question for the book."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from warlore.engine.table import Action, Choice, Table
from warlore.errors import BadInput, Illegal
from warlore.games.vis.actions import Done, Result
from warlore.games.vis.position import Moment, Position

A = TypeVar("A", bound=Action)

BOOK = "the book"
"""Cited for what the players look up themselves."""


class Deed(ABC, Generic[A]):
    """One kind of action: some that might be done, the rule that allows one, and what it does."""

    kind: type[A]

    def __init__(self, table: Table, position: Position, moment: Moment) -> None:
        self.table, self.rules, self.position = table, table.rules, position
        self.moment, self.side = moment, moment.side

    def proposals(self) -> Iterable[A]:
        return ()

    @abstractmethod
    def check(self, action: A) -> object: ...

    @abstractmethod
    def do(self, action: A) -> Position: ...

    def legal(self) -> Iterator[A]:
        """The proposals that would be offered."""
        return filter(Choice("", (), self.side, self.check, False).allows, self.proposals())

    def possible(self) -> bool:
        return any(True for _ in self.legal())

    def worth_asking(self) -> bool:
        """Whether a step should stop for this deed."""
        return self.possible()


def _not_now(action: Action, kinds: Iterable[type[Action]]) -> Illegal:
    names = ", ".join(dict.fromkeys(str(kind.__struct_config__.tag) for kind in kinds))
    return Illegal(f"this is not the moment for {action.__struct_config__.tag}. Now: {names}")


def decide(
    prompt: str, deeds: Sequence[Deed[Any]], may_pass: bool = True, also: Sequence[Action] = ()
) -> Position | None:
    """Have the player do one of these deeds. None if he is done instead."""
    by_kind = {deed.kind: deed for deed in deeds}
    passing = [Done()] if may_pass else []

    def check(action: Action) -> None:
        if type(action) in by_kind:
            by_kind[type(action)].check(action)
        elif action not in passing:
            raise _not_now(action, [*by_kind, *map(type, passing)])

    def options() -> list[Action]:
        return [*passing, *also, *(action for deed in deeds for action in deed.proposals())]

    table, side = deeds[0].table, deeds[0].side
    action = table.choose(prompt, options, player=side, check=check, listed=False)
    return None if action in passing else by_kind[type(action)].do(action)


def ask(
    table: Table,
    side: int,
    prompt: str,
    answers: Sequence[A],
    check: Callable[[A], object] = bool,
    listed: bool = False,
) -> A:
    """Take an answer of the same kind as one of these."""
    kinds = [type(answer) for answer in answers]

    def fits(action: A) -> None:
        if type(action) not in kinds:
            raise _not_now(action, kinds)
        check(action)

    return table.choose(prompt, answers, player=side, check=fits, listed=listed)


def ask_number(table: Table, side: int, prompt: str, usual: Iterable[int], least: int = 0) -> int:
    def check(result: Result) -> None:
        if result.number < least:
            raise BadInput(f"the result must be {least} or more")

    return ask(table, side, prompt, [Result(number) for number in usual], check).number
