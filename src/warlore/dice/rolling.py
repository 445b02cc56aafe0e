"""Rolls a `Roll` once, with dice from a generator or from the table."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, Protocol, TypeVar

from warlore.dice import pools
from warlore.dice.arithmetic import OPERATORS, how_many
from warlore.dice.exact import UNARY, typed
from warlore.dice.expression import (
    D66_FACES,
    Binary,
    Constant,
    Die,
    If,
    Joint,
    Let,
    Name,
    Pool,
    Reading,
    Roll,
    Unary,
    Wins,
)
from warlore.errors import BadInput, TooBig

T = TypeVar("T")

MAX_THROWS = 200_000


class Dice(Protocol):
    """Where faces come from."""

    def throw(self, die: Die, count: int) -> list[int]: ...


class SeededDice:
    def __init__(self, seed: int | str | None = None) -> None:
        self._random = Random(seed)

    def throw(self, die: Die, count: int) -> list[int]:
        return self._random.choices(die.faces, k=count)


class NeedDice(BadInput):
    """The dice typed in have run out."""

    def __init__(self, die: Die, count: int, given: int) -> None:
        super().__init__(
            f"too few dice: after the {given} given, the rule needs {count} more {die}"
        )
        self.die, self.count, self.who = die, count, ""


class ThrownDice:
    """Dice really thrown, in the order that the rule asks for them."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces, self._used = list(faces), 0

    def throw(self, die: Die, count: int) -> list[int]:
        for place in range(self._used, self._used + count) if die.faces == D66_FACES else ():
            if len(pair := self._faces[place : place + 2]) == 2 and max(pair) <= 6:
                self._faces[place : place + 2] = [10 * pair[0] + pair[1]]  # Thrown as two dice.
        faces = self._faces[self._used : self._used + count]
        for number, face in enumerate(faces, self._used + 1):
            if face not in die.faces:
                raise BadInput(f"die number {number} is a {die}, which cannot show {face}")
        if len(faces) < count:
            raise NeedDice(die, count - len(faces), len(self._faces))
        self._used += count
        return faces

    def finish(self) -> None:
        """Refuse dice that the rule never asked for."""
        if self._used < len(self._faces):
            raise BadInput(
                f"too many dice: the rule used {self._used} of the {len(self._faces)} given"
            )


class _Roller:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.shown: list[tuple[Die, list[int]]] = []
        self.throws_left = MAX_THROWS

    def spend(self, throws: int) -> None:
        self.throws_left -= throws
        if self.throws_left < 0:
            raise TooBig(f"this takes more than {MAX_THROWS:,} throws")

    def throw(self, die: Die, count: int) -> list[int]:
        self.spend(count)
        faces = self.dice.throw(die, count)
        self.shown.append((die, faces))
        return faces

    def rerolled(self, die: Die, count: int, may_reroll_once: bool = True) -> list[int]:
        faces = list(self.throw(die, count))
        while again := [i for i, f in enumerate(faces) if any(t(f) for t in die.reroll_until_not)]:
            for i, face in zip(again, self.throw(die, len(again)), strict=True):
                faces[i] = face
        again = [i for i, face in enumerate(faces) if any(t(face) for t in die.reroll_once)]
        if again and may_reroll_once:
            for i, face in zip(again, self.rerolled(die, len(again), False), strict=True):
                faces[i] = face
        return faces

    def pool(self, roll: Roll[Any], names: Mapping[str, Any]) -> list[int]:
        """The dice kept, highest first."""
        if isinstance(roll, Name):
            return names[roll.name]  # type: ignore[no-any-return]
        assert isinstance(roll, Pool)
        die, count = roll.die, how_many(self.value(roll.count, names), "dice")
        if die.reroll_once or die.reroll_until_not or die.explodes:
            self.spend(len(die.faces) // 10)
            pools.throw_weights(die)  # Refuses a die that would never stop.
            totals = self.rerolled(die, count)
            last, added = dict(enumerate(totals)), 0
            while added != die.explosions and (
                again := [i for i, face in last.items() if any(t(face) for t in die.explodes)]
            ):
                last, added = (
                    dict(zip(again, self.rerolled(die, len(again)), strict=True)),
                    added + 1,
                )
                for i, face in last.items():
                    totals[i] += face
        else:
            totals = self.throw(die, count)
        ranks = pools.kept(count, roll.keeps)
        return sorted(totals, reverse=True)[ranks.start : ranks.stop]

    def value(self, roll: Roll[Any], names: Mapping[str, Any]) -> Any:
        match roll:
            case Constant(value):
                return value
            case Pool():
                return sum(self.pool(roll, names))
            case Name(name):
                return sum(names[name]) if isinstance(names[name], list) else names[name]
            case Binary("and", left, right):
                return bool(self.value(left, names) and self.value(right, names))
            case Binary("or", left, right):
                return bool(self.value(left, names) or self.value(right, names))
            case Binary("@", left, right):
                tries = how_many(self.value(left, names), "tries")
                self.spend(tries)
                return sum(self.value(right, names) for _ in range(tries))
            case Binary(symbol, left, right):
                return OPERATORS[symbol](self.value(left, names), self.value(right, names))
            case Unary(symbol, operand):
                return UNARY[symbol](self.value(operand, names))
            case If(condition, then, otherwise):
                return self.value(then if self.value(condition, names) else otherwise, names)
            case Let(name, Pool() | Name() as value, body):
                return self.value(body, {**names, name: self.pool(value, names)})
            case Let(name, value, body):
                return self.value(body, {**names, name: self.value(value, names)})
            case Reading(kind, pool, number):
                faces = self.pool(pool, names)
                self.spend(len(faces) // 10)
                return pools.look(kind, self.value(number, names), range(len(faces))).at(faces)
            case Wins(left, right):
                return pools.pairs_won(self.pool(left, names), self.pool(right, names))
            case Joint(items):
                return tuple(self.value(item, names) for item in items)
        raise TypeError(f"not a roll: {roll!r}")


def roll_once(roll: Roll[T], dice: Dice) -> tuple[T, list[tuple[Die, list[int]]]]:
    """The result, and each handful of dice thrown on the way to it."""
    roller = _Roller(dice)
    return typed(roll, roller.value(roll, {})), roller.shown


def faces_text(shown: Iterable[tuple[Die, list[int]]]) -> str:
    """`6, 4, 2 then 5`."""
    return " then ".join(", ".join(map(str, faces)) for _, faces in shown if faces) or "no dice"
