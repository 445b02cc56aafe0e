"""The exact distribution of a `Roll`.

Parts that share no name are independent and combine by arithmetic. A name is settled first, to
just the readings that are taken of it, and what follows is worked out for each way it can fall.
"""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import ceil, floor
from typing import Any, NamedTuple, TypeVar

from warlore.dice import pools
from warlore.dice.arithmetic import (
    COMPARISONS,
    OPERATORS,
    Budget,
    Weights,
    combine,
    how_many,
    mix,
    pairs,
    repeat,
    tallied,
)
from warlore.dice.distribution import Distribution
from warlore.dice.expression import (
    Binary,
    Constant,
    If,
    Joint,
    Let,
    Name,
    Pool,
    Reading,
    Roll,
    Unary,
    Wins,
    parts,
)
from warlore.dice.pools import Look, Thrown

T = TypeVar("T")

UNARY: dict[str, Callable[[Any], Any]] = {
    "+": operator.pos,
    "-": operator.neg,
    "not": operator.not_,
    "abs": abs,
    "floor": floor,
    "ceil": ceil,
}
_QUICK = OPERATORS.keys() - {"/"}
_STEP = 10  # The budget's price for visiting one part of an expression.


class _Settled(NamedTuple):
    """A named pool, after its roll: what each reading taken of it gave."""

    seen: Mapping[Roll[Any], Any]
    faces: tuple[int, ...] | None = None


class _Unrolled(NamedTuple):
    """A name that is read only once, and so can be rolled where it is read."""

    roll: Roll[Any]
    names: "_Names"


_Names = Mapping[str, Any]


def _uses(roll: Roll[Any], name: str, repeated: bool = False) -> Iterator[tuple[Roll[Any], bool]]:
    """Each part that reads the name, and whether it does so inside repeated tries."""
    if isinstance(roll, Let):
        if roll.value == Name(name):
            yield roll, True  # Another name for the same roll, which may be read in any way.
        else:
            yield from _uses(roll.value, name, repeated)
        if roll.name != name:
            yield from _uses(roll.body, name, repeated)
    elif isinstance(roll, Name):
        if roll.name == name:
            yield roll, repeated
    elif isinstance(roll, Reading) and roll.pool == Name(name):
        yield roll, repeated
        yield from _uses(roll.number, name, repeated)
    elif isinstance(roll, Wins) and Name(name) in (roll.left, roll.right):
        yield roll, True
    elif isinstance(roll, Binary) and roll.symbol == "@":
        yield from _uses(roll.left, name, repeated)
        yield from _uses(roll.right, name, True)
    else:
        for part in parts(roll):
            yield from _uses(part, name, repeated)


def _weights(value: Any) -> Weights:
    return value if type(value) is dict else {value: 1}


def _plain_arithmetic(roll: Roll[Any], columns: Mapping[Roll[Any], Iterable[Any]]) -> Any:
    """The result for every way that a pool can fall at once, if it is just sums of its readings."""
    if roll in columns:
        return columns[roll]
    if isinstance(roll, Constant):
        return itertools.repeat(roll.value) if isinstance(roll.value, int) else None
    if isinstance(roll, Joint) or (isinstance(roll, Binary) and roll.symbol in _QUICK):
        each = [_plain_arithmetic(part, columns) for part in parts(roll)]
        if None not in each:
            return (
                map(OPERATORS[roll.symbol], *each)
                if isinstance(roll, Binary)
                else zip(*each, strict=False)
            )
    return None


class _Reckoner:
    """Works out one expression. A part gives a dict of weights, or a plain value if certain."""

    def __init__(self) -> None:
        self.budget = Budget()
        self.cut = False
        self.read_a_name = False
        self.nameless: dict[Roll[Any], Any] = {}
        self.readings: dict[Roll[Any], tuple[list[Roll[Any]], bool]] = {}

    def value(self, roll: Roll[Any], names: _Names) -> Any:
        if type(roll) is Constant:
            return roll.value
        if (known := self.nameless.get(roll)) is not None:
            return known
        outer, self.read_a_name = self.read_a_name, False
        result = _METHODS[type(roll)](self, roll, names)
        if type(result) is dict and len(result) == 1:
            (result,) = result
        if not self.read_a_name:
            self.nameless[roll] = result
        self.read_a_name |= outer
        return result

    def each(self, value: Any, then: Callable[[Any], Any], size: int = 1) -> Any:
        """Go on from each way that a value can fall, and gather the results."""
        if type(value) is not dict:
            return then(value)
        self.budget.spend(len(value) * size * _STEP)
        certain: dict[Any, int] = {}
        uncertain = []
        for outcome, weight in value.items():
            result = then(outcome)
            if type(result) is dict:
                self.budget.spend(len(result))
                uncertain.append((weight, result))
            else:
                certain[result] = certain.get(result, 0) + weight
        if not uncertain:
            return certain
        return mix(
            [*uncertain, (sum(certain.values()), certain)] if certain else uncertain, self.budget
        )

    def name(self, roll: Name, names: _Names) -> Any:
        self.read_a_name = True
        meaning = names[roll.name]
        if type(meaning) is _Unrolled:
            return self.value(meaning.roll, meaning.names)
        if type(meaning) is _Settled:
            return meaning.seen[roll] if meaning.faces is None else sum(meaning.faces)
        return meaning

    def unary(self, roll: Unary, names: _Names) -> Any:
        return self.each(self.value(roll.operand, names), UNARY[roll.symbol])

    def binary(self, roll: Binary, names: _Names) -> Any:
        symbol, left = roll.symbol, self.value(roll.left, names)
        if symbol in ("and", "or"):
            # The right side is reached only if it matters, so it may divide by what the left tests.
            def rest(so_far: bool) -> Any:
                settled = so_far == (symbol == "or")
                return so_far if settled else self.each(self.value(roll.right, names), bool)

            return self.each(self.each(left, bool), rest)
        if symbol == "@" and left == 0:
            return 0
        right = self.value(roll.right, names)
        if type(left) is dict or type(right) is dict or symbol == "@":
            return combine(symbol, _weights(left), _weights(right), self.budget)
        return OPERATORS[symbol](left, right)

    def branch(self, roll: If, names: _Names) -> Any:
        condition = self.each(self.value(roll.condition, names), bool)
        return self.each(
            condition, lambda met: self.value(roll.then if met else roll.otherwise, names)
        )

    def joint(self, roll: Joint, names: _Names) -> Any:
        values = tuple([self.value(item, names) for item in roll.items])
        if dict not in map(type, values):
            return values
        result: Weights = {(): 1}
        for value in values:
            result = pairs(lambda start, last: (*start, last), result, _weights(value), self.budget)
        return result

    def let(self, roll: Let, names: _Names) -> Any:
        name, body, pool = roll.name, roll.body, roll.value
        if roll not in self.readings:
            uses = list(_uses(body, name))
            once = len(uses) <= 1 and not any(repeated for _, repeated in uses)
            self.readings[roll] = list(dict.fromkeys(use for use, _ in uses)), once
        readings, once = self.readings[roll]

        def with_name(meaning: Any) -> Any:
            return self.value(body, {**names, name: meaning})

        if isinstance(pool, Name):
            self.read_a_name = True
            return with_name(names[pool.name])
        if once:
            return with_name(_Unrolled(pool, names))
        if not isinstance(pool, Pool):
            return self.each(self.value(pool, names), with_name, _size(body))
        numbers = [self.known_beforehand(reading, roll, names) for reading in readings]
        if None not in numbers:
            seen = self.throw(pool, names, lambda t: self.read_together(t, readings, numbers))
            seen = _weights(seen)
            self.budget.spend(len(seen) * _size(body))
            columns = dict(zip(readings, zip(*seen, strict=True), strict=True))
            if (results := _plain_arithmetic(body, columns)) is not None:
                return tallied(results, seen.values())
            return self.each(
                seen,
                lambda values: with_name(_Settled(dict(zip(readings, values, strict=True)))),
                _size(body),
            )
        faces = self.faces(pool, names)
        return self.each(faces, lambda shown: with_name(_Settled({}, shown)), _size(body))

    def known_beforehand(self, reading: Roll[Any], let: Let, names: _Names) -> Any:
        """The number that a reading of a named pool asks with, if nothing rolled later sways it."""
        if not isinstance(reading, Reading):
            return 0 if isinstance(reading, Name) else None
        if type(reading.number) is not Constant:
            later = {Name(part.name) for part in _within(let) if isinstance(part, Let)}
            if any(
                p in later or isinstance(p, Pool | Reading | Wins) for p in _within(reading.number)
            ):
                return None
        number = self.value(reading.number, names)
        return None if type(number) is dict else number

    def throw(self, pool: Pool, names: _Names, read: Callable[[Thrown], Any]) -> Any:
        """Read a pool, for each number of dice that it can have."""
        counts = self.value(pool.count, names)
        die = self.die(pool, counts)

        def thrown(count: int) -> Any:
            count = how_many(count, "dice")
            return read(Thrown(die, count, pools.kept(count, pool.keeps)))

        return self.each(counts, thrown)

    def die(self, pool: Pool, counts: Any) -> Weights:
        self.budget.spend(len(pool.die.faces) * 5)
        weights = pools.throw_weights(pool.die)
        if not pool.die.explodes:
            return weights
        self.cut |= pool.die.explosions is None
        most = how_many(max(_weights(counts)), "dice")
        return pools.exploded(pool.die, weights, most, self.budget)

    def read(self, thrown: Thrown, look: Look) -> Weights:
        return pools.read(thrown.die, thrown.dice, look, self.budget)

    def read_together(
        self, thrown: Thrown, readings: list[Roll[Any]], numbers: list[Any]
    ) -> Weights:
        looks = [
            pools.look(reading.kind, number, thrown.ranks)
            if isinstance(reading, Reading)
            else Look("sum", thrown.ranks)
            for reading, number in zip(readings, numbers, strict=True)
        ]
        if len(looks) == 1:
            return {(value,): weight for value, weight in self.read(thrown, looks[0]).items()}
        return pools.sweep(thrown.die, thrown.dice, looks, self.budget)

    def pool(self, roll: Pool, names: _Names) -> Any:
        if roll.keeps:
            return self.throw(roll, names, lambda t: self.read(t, Look("sum", t.ranks)))
        counts = self.value(roll.count, names)
        return repeat(_weights(counts), self.die(roll, counts), self.budget, "dice")

    def faces(self, pool: Roll[Any], names: _Names) -> Any:
        """The sorted faces themselves, for readings that are not known in advance."""
        if isinstance(pool, Name):
            self.read_a_name = True
            return names[pool.name].faces
        assert isinstance(pool, Pool)
        return self.throw(pool, names, lambda t: self.read(t, Look("faces", t.ranks)))

    def reading(self, roll: Reading, names: _Names) -> Any:
        pool, where = roll.pool, names
        if isinstance(pool, Name):
            self.read_a_name = True
            meaning = names[pool.name]
            if type(meaning) is _Settled and meaning.faces is None:
                return meaning.seen[roll]
            if type(meaning) is _Settled:
                shown, ranks = meaning.faces, range(len(meaning.faces or ()))
                number = self.value(roll.number, names)
                return self.each(number, lambda n: pools.look(roll.kind, n, ranks).at(shown or ()))
            pool, where = meaning
        assert isinstance(pool, Pool)
        thrown_pool = pool

        def read(number: Any) -> Any:
            return self.throw(
                thrown_pool, where, lambda t: self.read(t, pools.look(roll.kind, number, t.ranks))
            )

        return self.each(self.value(roll.number, names), read)

    def wins(self, roll: Wins, names: _Names) -> Any:
        left, right = roll.left, roll.right
        if isinstance(left, Pool) and isinstance(right, Pool):
            return self.throw(
                left,
                names,
                lambda a: self.throw(right, names, lambda b: pools.wins(a, b, self.budget)),
            )
        a, b = (_weights(self.faces(side, names)) for side in (left, right))
        self.budget.spend(_STEP * 3)
        return pairs(pools.pairs_won, a, b, self.budget)


_METHODS: dict[type, Callable[[_Reckoner, Any, _Names], Any]] = {
    Name: _Reckoner.name,
    Unary: _Reckoner.unary,
    Binary: _Reckoner.binary,
    If: _Reckoner.branch,
    Joint: _Reckoner.joint,
    Let: _Reckoner.let,
    Pool: _Reckoner.pool,
    Reading: _Reckoner.reading,
    Wins: _Reckoner.wins,
}


def _size(roll: Roll[Any]) -> int:
    return sum(map(_size, parts(roll))) + (type(roll) is not Constant)


def _within(roll: Roll[Any]) -> Iterator[Roll[Any]]:
    yield roll
    for part in parts(roll):
        yield from _within(part)


def _truths(roll: Roll[Any], names: Mapping[str, Any]) -> Any:
    """Whether a roll gives true or false, and not a number; for a joint roll, a tuple of that."""
    match roll:
        case Binary(symbol) | Unary(symbol):
            return symbol in COMPARISONS or symbol in ("and", "or", "not")
        case Name(name):
            return names[name]
        case Let(name, value, body):
            return _truths(body, {**names, name: _truths(value, names)})
        case If(_, then, otherwise):
            a, b = _truths(then, names), _truths(otherwise, names)
            return tuple(map(operator.and_, a, b)) if isinstance(a, tuple) else a and b
        case Joint(items):
            return tuple(_truths(item, names) for item in items)
    return False


def _typed(values: Iterable[Any], truths: Any) -> Iterable[Any]:
    """Give results their proper types. Inside the arithmetic, true and 1 are the same."""
    if isinstance(truths, tuple):
        return zip(*map(_typed, zip(*values, strict=True), truths), strict=True)
    if truths:
        return map(bool, values)
    if set(map(type, values)) == {int}:
        return values
    return [int(value) if value.denominator == 1 else value for value in values]


def typed(roll: Roll[T], value: Any) -> T:
    return next(iter(_typed([value], _truths(roll, {}))))  # type: ignore[no-any-return]


def distribution(roll: Roll[T]) -> Distribution[T]:
    reckoner = _Reckoner()
    weights = _weights(reckoner.value(roll, {}))
    if (outcomes := _typed(weights, _truths(roll, {}))) is not weights:
        weights = dict(zip(outcomes, weights.values(), strict=True))
    return Distribution(weights, cut=reckoner.cut)
