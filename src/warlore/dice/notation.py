"""Reads the dice notation into a `Roll`."""

import re
from fractions import Fraction
from functools import cache, lru_cache, reduce
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken
from msgspec.structs import replace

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
    Trigger,
    Unary,
    Wins,
    parts,
)
from warlore.errors import BadInput, TooBig, unknown

MAX_LENGTH = 2_000
MAX_NESTING = 100
MAX_SIDES = 10_000
MAX_DIGITS = 18
MAX_EXPLOSIONS = 1_000

_TYPOGRAPHY = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "—": "-", "≥": ">=", "≤": "<=", "≠": "!="}
)
_DIE = re.compile(r"d\s*(\d+|%|\{[^{}]*\})")
_MODIFIER = re.compile(r"(ro|rr|r|!|kh|kl|dh|dl|k)([=<>]*)(-?\d*)")
_FUNCTIONS = {
    "min": "min(d6, 4)",
    "max": "max(d6, 4)",
    "abs": "abs(d6 - d6)",
    "floor": "floor(d6 / 2)",
    "ceil": "ceil(d6 / 2)",
    "count": "count(10d6, >=4)",
    "highest": "highest(4d6) or highest(4d6, 2)",
    "lowest": "lowest(4d6) or lowest(4d6, 2)",
    "middle": "middle(3d6) or middle(5d6, 3)",
    "matches": "matches(5d6)",
    "wins": "wins(3d6, 2d6)",
    "explode": "explode(d6, 10)",
}
_TOKEN_WORDS = {"RPAR": "a closing bracket", "THEN": "'then'", "ELSE": "'else'", "SEMICOLON": "';'"}


class _Mistake(Exception):
    """Something wrong at a token. `parse` turns its position into a column."""

    def __init__(self, problem: object, token: Any) -> None:
        self.problem, self.position = str(problem), getattr(token, "start_pos", None) or 0


def _faces(text: str, token: Token) -> range | tuple[int, ...]:
    if text.startswith("{"):
        if not re.fullmatch(r"\{\s*-?\d+\s*(,\s*-?\d+\s*)*\}", text):
            raise _Mistake("a die's faces are whole numbers, as in d{2,3,3,4,4,5}", token)
        return tuple(map(int, text[1:-1].split(",")))
    sides = 100 if text == "%" else int(text)
    if not 1 <= sides <= MAX_SIDES:
        raise _Mistake(f"a die has from 1 to {MAX_SIDES:,} sides", token)
    return D66_FACES if sides == 66 else range(1, sides + 1)


class _Builder(Transformer[Token, Roll[Any]]):
    """One method for each alias in the grammar."""

    def let(self, children: list[Any]) -> Roll[Any]:
        return Let(*children)

    def joint(self, children: list[Any]) -> Roll[Any]:
        return Joint(tuple(children))

    def branch(self, children: list[Any]) -> Roll[Any]:
        return If(*children)

    def binary(self, children: list[Any]) -> Roll[Any]:
        left, symbol, right = children
        return Binary(symbol.value, left, right)

    def unary(self, children: list[Any]) -> Roll[Any]:
        symbol, operand = children
        return Unary(symbol.value, operand)

    def number(self, children: list[Token]) -> Roll[Any]:
        text = children[0].value
        if text.isdigit():
            return Constant(int(text))
        value = Fraction(text)
        return Constant(int(value) if value.denominator == 1 else value)

    def name(self, children: list[Token]) -> Roll[Any]:
        return Name(children[0])  # A token is a str that still knows its place.

    def test(self, children: list[Any]) -> tuple[str, Roll[Any]]:
        symbol, number = children
        return "==" if symbol == "=" else symbol.value, number

    def pool(self, children: list[Any]) -> Roll[Any]:
        count, token = children
        head = _DIE.match(token)
        assert head
        faces = _faces(head[1], token)
        triggers: dict[str, tuple[Trigger, ...]] = {"ro": (), "rr": (), "!": ()}
        keeps: list[Any] = []
        for kind, symbol, number in _MODIFIER.findall(token, head.end()):
            if kind[0] in "kd":
                keeps.append(("kh" if kind == "k" else kind, int(number or 1)))
                continue
            trigger = Trigger("==" if symbol in "==" else symbol, int(number or max(faces)))
            triggers["ro" if kind == "r" else kind] += (trigger,)
        die = Die(faces, triggers["ro"], triggers["rr"], triggers["!"])
        return Pool(Constant(1) if count is None else count, die, tuple(keeps))

    def call(self, children: list[Any]) -> Roll[Any]:
        token, *arguments = children
        name = token.value
        plain = all(isinstance(argument, Roll) for argument in arguments)
        match name, *arguments:
            case "count", Pool() | Name() as pool, (str(symbol), number):
                return Reading(symbol, pool, number)
            case "count", Pool() | Name() as pool, Roll() as number:
                return Reading("==", pool, number)
            case "highest" | "lowest" | "middle", Pool() | Name(), *more if plain and len(more) < 2:
                return Reading(name, *arguments)
            case "matches", Pool() | Name() as pool:
                return Reading(name, pool)
            case "wins", Pool() | Name() as left, Pool() | Name() as right:
                return Wins(left, right)
            case "abs" | "floor" | "ceil", Roll() as operand:
                return Unary(name, operand)
            case "min" | "max", _, _, *_ if plain:
                return reduce(lambda left, right: Binary(name, left, right), arguments)
            case "explode", Pool(die=die) as pool, Constant(int(limit)):
                if limit > MAX_EXPLOSIONS:
                    raise _Mistake(f"a die explodes at most {MAX_EXPLOSIONS:,} times", token)
                triggers = die.explodes or (Trigger("==", max(die.faces)),)
                return replace(pool, die=replace(die, explodes=triggers, explosions=limit))
        if name not in _FUNCTIONS:
            raise _Mistake(unknown("function", name, _FUNCTIONS), token)
        raise _Mistake(f"{name} is written like {_FUNCTIONS[name]}", token)


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("notation.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Builder())


def _check(roll: Roll[Any], names: dict[str, bool], depth: int, may_be_joint: bool) -> int:
    """Check that every name is known and used as what it is. Gives the number of results.

    `names` says of each whether it stands for a pool.
    """
    if depth > MAX_NESTING:
        raise TooBig(f"this nests more than {MAX_NESTING} operations deep")
    depth += 1
    if isinstance(roll, Let):
        _check(roll.value, names, depth, False)
        is_pool = (
            names[roll.value.name] if isinstance(roll.value, Name) else type(roll.value) is Pool
        )
        return _check(roll.body, {**names, roll.name: is_pool}, depth, may_be_joint)
    if isinstance(roll, If):
        _check(roll.condition, names, depth, False)
        results = {_check(arm, names, depth, may_be_joint) for arm in (roll.then, roll.otherwise)}
        if len(results) > 1:
            raise BadInput("'then' and 'else' must give the same number of results")
        return results.pop()
    if isinstance(roll, Name) and roll.name not in names:
        problem = f"{roll.name!s} has no roll. Give it one first, as in {roll.name!s} = 2d6; ..."
        raise _Mistake(unknown("name", roll.name, names) if names else problem, roll.name)
    if isinstance(roll, Joint) and not may_be_joint:
        raise BadInput("commas give a joint result, which cannot be used as one number")
    for part in parts(roll):
        _check(part, names, depth, False)
    if isinstance(roll, Reading | Wins):
        for pool in (roll.pool,) if isinstance(roll, Reading) else (roll.left, roll.right):
            if isinstance(pool, Name) and not names[pool.name]:
                raise _Mistake(f"{pool.name!s} is a number, not a pool of dice", pool.name)
    return len(roll.items) if isinstance(roll, Joint) else 1


def _unexpected(error: UnexpectedToken, text: str) -> _Mistake:
    if error.token.type == "$END":
        wanted = [words for kind, words in _TOKEN_WORDS.items() if kind in error.accepts]
        ends = Token("", "", start_pos=len(text.rstrip()))
        return _Mistake(f"it ends too soon: expected {(wanted or ['dice or a number'])[0]}", ends)
    hint = ". To compare, write ==" if error.token == "=" else ""
    return _Mistake(f"did not expect {error.token.value!r} here{hint}", error.token)


@lru_cache(maxsize=4096)
def parse(text: str) -> Roll[Any]:
    """Read dice notation such as `4d6kh3`. An error points at the column."""
    return _parse(text, {}, may_be_joint=True)


@lru_cache(maxsize=4096)
def formula(*texts: str, **names: str | int) -> Roll[Any]:
    """A rulebook's formulas, read together from the same named dice and numbers.

    `formula("highest(w) + bonus", "lowest(w)", w="3d6", bonus=1)` gives a pair from one roll.
    """
    meanings = {
        name: _parse(value, {}) if isinstance(value, str) else Constant(value)
        for name, value in names.items()
    }
    pools = {name: isinstance(meaning, Pool) for name, meaning in meanings.items()}
    items = tuple(_parse(text, pools) for text in texts)
    roll = items[0] if len(items) == 1 else Joint(items)
    for name, meaning in reversed(meanings.items()):
        roll = Let(name, meaning, roll)
    return roll


def _parse(text: str, names: dict[str, bool], may_be_joint: bool = False) -> Roll[Any]:
    if len(text) > MAX_LENGTH:
        raise TooBig(f"a dice expression has at most {MAX_LENGTH:,} characters")
    plain = text.translate(_TYPOGRAPHY).lower()
    try:
        if long := re.search(rf"\d{{{MAX_DIGITS + 1}}}", plain):
            raise _Mistake(f"a number has at most {MAX_DIGITS} digits", Token("", "", long.start()))
        try:
            roll: Roll[Any] = _parser().parse(plain)  # type: ignore[assignment]
        except UnexpectedToken as error:
            raise _unexpected(error, plain) from None
        except UnexpectedCharacters as error:
            place = Token("", "", start_pos=error.pos_in_stream)
            raise _Mistake(f"did not expect {error.char!r} here", place) from None
        _check(roll, names, 0, may_be_joint)
    except _Mistake as mistake:
        column = 0  # Counted in what was typed, where ≥ is one character and not two.
        while len(text[:column].translate(_TYPOGRAPHY)) < min(mistake.position, len(plain)):
            column += 1
            if column >= len(text):
                break
        shown = re.sub(r"\s", " ", text)[max(0, column - 60) : column + 30]
        pointer = " " * min(column, 60) + "^"
        raise BadInput(f"column {column + 1}: {mistake.problem}\n  {shown}\n  {pointer}") from None
    return roll
