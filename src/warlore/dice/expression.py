"""Rolls as hashable data: what the notation parses to, and what a rule hands to the table."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, Generic, Literal, TypeVar, cast

from msgspec import Struct

from warlore.dice.arithmetic import COMPARISONS

T_co = TypeVar("T_co", covariant=True)
F = TypeVar("F", bound=Callable[..., Any])


def _kept(operator: F) -> F:
    """A rule builds the same roll again on every branch."""
    return cast(F, lru_cache(maxsize=4096)(operator))


class Roll(Struct, Generic[T_co], frozen=True, cache_hash=True):
    """Dice, and what is read from them. `D6 + 2` and `D6 >= 4` are rolls too."""

    def __bool__(self) -> bool:
        raise TypeError(
            'a roll is not yet true or false: use notation, as in "w = d6; w > 1 and w < 5"'
        )

    @_kept
    def __radd__(self, other: int) -> Roll[int]:
        return _joined("+", Constant(other), self)

    @_kept
    def __rsub__(self, other: int) -> Roll[int]:
        return _joined("-", Constant(other), self)

    @_kept
    def __add__(self, other: Roll[int] | int) -> Roll[int]:
        return _joined("+", self, other)

    @_kept
    def __sub__(self, other: Roll[int] | int) -> Roll[int]:
        return _joined("-", self, other)

    @_kept
    def __mul__(self, other: Roll[int] | int) -> Roll[int]:
        return _joined("*", self, other)

    @_kept
    def __ge__(self, other: Roll[int] | int) -> Roll[bool]:
        return _joined(">=", self, other)

    @_kept
    def __gt__(self, other: Roll[int] | int) -> Roll[bool]:
        return _joined(">", self, other)

    @_kept
    def __le__(self, other: Roll[int] | int) -> Roll[bool]:
        return _joined("<=", self, other)

    @_kept
    def __lt__(self, other: Roll[int] | int) -> Roll[bool]:
        return _joined("<", self, other)


def _joined(symbol: str, left: Roll[Any], right: Roll[Any] | int) -> Roll[Any]:
    return Binary(symbol, left, right if isinstance(right, Roll) else Constant(right))


class Constant(Roll[Any], frozen=True):
    value: int | Fraction


class Name(Roll[Any], frozen=True):
    name: str


class Trigger(Struct, frozen=True):
    """The faces that set off a reroll or an explosion."""

    symbol: str
    face: int

    def __call__(self, face: int) -> bool:
        return COMPARISONS[self.symbol](face, self.face)


class Die(Struct, frozen=True):
    faces: range | tuple[int, ...]
    reroll_once: tuple[Trigger, ...] = ()
    reroll_until_not: tuple[Trigger, ...] = ()
    explodes: tuple[Trigger, ...] = ()
    explosions: int | None = None
    """How many more rolls it may add; None for no end."""

    def __str__(self) -> str:
        if isinstance(self.faces, range):
            return f"d{len(self.faces)}"
        return "d66" if self.faces == D66_FACES else f"d{{{','.join(map(str, self.faces))}}}"


D66_FACES = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))

Keep = tuple[Literal["kh", "kl", "dh", "dl"], int]


class Pool(Roll[Any], frozen=True):
    """Dice of one kind thrown together. As a number, their sum."""

    count: Roll[Any]
    die: Die
    keeps: tuple[Keep, ...] = ()


class Reading(Roll[Any], frozen=True):
    """`highest`, `lowest` or `middle` so many; `matches`; or a count, by its comparison."""

    kind: str
    pool: Roll[Any]
    number: Roll[Any] = Constant(1)


class Wins(Roll[Any], frozen=True):
    left: Roll[Any]
    right: Roll[Any]


class Unary(Roll[Any], frozen=True):
    symbol: str
    operand: Roll[Any]


class Binary(Roll[Any], frozen=True):
    symbol: str
    left: Roll[Any]
    right: Roll[Any]


class If(Roll[Any], frozen=True):
    condition: Roll[Any]
    then: Roll[Any]
    otherwise: Roll[Any]


class Let(Roll[Any], frozen=True):
    """A name stands for one roll wherever `body` reads it."""

    name: str
    value: Roll[Any]
    body: Roll[Any]


class Joint(Roll[Any], frozen=True):
    items: tuple[Roll[Any], ...]


def parts(roll: Roll[Any]) -> list[Roll[Any]]:
    """The rolls that this one is made of."""
    if isinstance(roll, Joint):
        return list(roll.items)
    return [
        part for field in roll.__struct_fields__ if isinstance(part := getattr(roll, field), Roll)
    ]


@lru_cache(maxsize=4096)
def d(sides: int, count: int = 1) -> Roll[int]:
    """`d(6)` is one six-sided die, and `d(6, 3)` the sum of three."""
    return Pool(Constant(count), Die(range(1, sides + 1)))


D3 = d(3)
D6 = d(6)
