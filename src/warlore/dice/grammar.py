"""The grammar of the dice notation, by recursive descent.

    block      = NAME "=" expression ";" block | expression {"," expression} [";"]
    expression = "if" expression "then" expression "else" expression | operation
    operation  = operands joined by the operators of _BETWEEN and _BEFORE
    operand    = count | [count] DIE | NAME | NAME "(" argument {"," argument} ")"
    count      = NUMBER | "(" block ")"
    argument   = [COMPARISON | "="] expression

A generated parser spends longer on `3d6` than working out its odds takes, so this one is by hand.
"""

import re
from fractions import Fraction
from functools import reduce
from typing import Any

from msgspec.structs import replace

from warlore.dice.arithmetic import COMPARISONS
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
)
from warlore.errors import unknown

MAX_NESTING = 100
MAX_SIDES = 10_000
MAX_DIGITS = 18
MAX_EXPLOSIONS = 1_000

# How tightly each operator holds what is on its left, and on its right.
_BETWEEN = {
    "or": (1, 2),
    "and": (2, 3),
    **dict.fromkeys(COMPARISONS, (4, 5)),
    **dict.fromkeys("+-", (5, 6)),
    **dict.fromkeys("*/", (6, 7)),
    "@": (8, 7),
}
_BEFORE = {"not": 3, "+": 7, "-": 7}
_KEYWORDS = {"if", "then", "else", "and", "or", "not"}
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

# A die's modifiers are part of its token, because a space ends them: d6!>=5 is not d6! >= 5.
_FACES = r"d\s*(?:\d+|%|\{[^{}]*\})"
_REROLL = r"r[or]?(?:[=<>]=?)?-?\d+"
_EXPLODE = r"!(?!=(?!=))(?:(?:==|[<>]=?)-?\d+|\d+)?"
_KEEP = r"(?:[kd][hl]|k)\d*"
_DIE = re.compile(rf"({_FACES})((?:{_REROLL}|{_EXPLODE}|{_KEEP})*)", re.ASCII)
_MODIFIER = re.compile(r"(r[or]?|!|[kd][hl]|k)([=<>]*)(-?\d*)")
_TOKEN = re.compile(
    rf"{_FACES}(?:{_REROLL}|{_EXPLODE}|{_KEEP})*|[a-z_]\w*|\d*\.?\d+|[=!<>]=|\S", re.ASCII
)
_TOO_LONG = re.compile(rf"\d{{{MAX_DIGITS + 1}}}")
_THOUSANDS = re.compile(r"(?<=\d),0\d\d")
_ONE = Constant(1)


class Mistake(Exception):
    def __init__(self, problem: object, position: int) -> None:
        self.problem, self.position = str(problem), position


def _is_name(token: str) -> bool:
    return token.isidentifier() and token.isascii() and token not in _KEYWORDS


def _results(roll: Roll[Any]) -> int:
    while isinstance(roll, Let | If):
        roll = roll.body if isinstance(roll, Let) else roll.then
    return len(roll.items) if isinstance(roll, Joint) else 1


class Parser:
    """`names` says, of each name in reach, whether it stands for a pool."""

    def __init__(self, text: str, names: dict[str, bool]) -> None:
        self.text, self.names = text, names
        self.tokens: list[str] = [*_TOKEN.findall(text), ""]
        self.at = self.depth = 0

    def whole(self, may_be_joint: bool) -> Roll[Any]:
        if long := _TOO_LONG.search(self.text):
            raise Mistake(f"a number has at most {MAX_DIGITS} digits", long.start())
        if thousands := _THOUSANDS.search(self.text):
            raise Mistake("write a number without commas, as in 1000", thousands.start())
        roll = self.block()
        self.expect("")
        return roll if may_be_joint else self.single(roll, 0)

    def mistake(self, problem: object, at: int) -> Mistake:
        starts = [token.start() for token in _TOKEN.finditer(self.text)]
        return Mistake(problem, [*starts, len(self.text.rstrip())][at])

    def unexpected(self, wanted: str) -> Mistake:
        if not (token := self.tokens[self.at]):
            return self.mistake(f"it ends too soon: expected {wanted}", self.at)
        hint = (
            ". To compare, write ==" if token == "=" else f": expected {wanted}" if wanted else ""
        )
        return self.mistake(f"did not expect {token!r} here{hint}", self.at)

    def takes(self, token: str) -> bool:
        taken = self.tokens[self.at] == token
        self.at += taken
        return taken

    def expect(self, token: str) -> None:
        if not self.takes(token):
            raise self.unexpected(token and repr(token))

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.mistake(f"this nests more than {MAX_NESTING} operations deep", self.at)

    def single(self, roll: Roll[Any], at: int) -> Roll[Any]:
        if _results(roll) > 1:
            raise self.mistake("commas give a joint result, which cannot be used as a number", at)
        return roll

    def is_pool(self, roll: object) -> bool:
        return self.names[roll.name] if isinstance(roll, Name) else isinstance(roll, Pool)

    def block(self) -> Roll[Any]:
        start, name = self.at, self.tokens[self.at]
        if name and self.tokens[start + 1] == "=" and _is_name(name) and not _DIE.match(name):
            self.at += 2
            self.deeper()
            value, outer = self.number(), self.names
            self.expect(";")
            self.names = {**outer, name: self.is_pool(value)}
            body, self.names = self.block(), outer
            self.depth -= 1
            return Let(name, value, body)
        roll = self.expression()
        if self.tokens[self.at] == ",":
            items = [self.single(roll, start)]
            while self.takes(","):
                items.append(self.number())
            roll = Joint(tuple(items))
        self.takes(";")
        return roll

    def number(self) -> Roll[Any]:
        start = self.at
        return self.single(self.expression(), start)

    def expression(self) -> Roll[Any]:
        if not self.takes("if"):
            return self.operation(0)
        self.deeper()
        condition = self.number()
        self.expect("then")
        then, middle = self.expression(), self.at
        self.expect("else")
        otherwise = self.expression()
        if _results(then) != _results(otherwise):
            raise self.mistake("'then' and 'else' must give the same number of results", middle)
        self.depth -= 1
        return If(condition, then, otherwise)

    def operation(self, least: int) -> Roll[Any]:
        """Operands joined by operators that hold at least so tightly."""
        start, depth, symbol = self.at, self.depth, self.tokens[self.at]
        self.deeper()
        if _BEFORE.get(symbol, -1) >= least:
            self.at += 1
            left: Roll[Any] = Unary(symbol, self.single(self.operation(_BEFORE[symbol]), start))
        else:
            left = self.operand()
        while (hold := _BETWEEN.get(symbol := self.tokens[self.at])) and hold[0] >= least:
            self.at += 1
            self.deeper()
            left = Binary(
                symbol, self.single(left, start), self.single(self.operation(hold[1]), start)
            )
            if symbol in COMPARISONS and self.tokens[self.at] in COMPARISONS:
                raise self.mistake("join two comparisons with 'and'", self.at)
        self.depth = depth
        return left

    def operand(self) -> Roll[Any]:
        start, token = self.at, self.tokens[self.at]
        if die := _DIE.match(token):
            return self.pool(_ONE, die)
        if _is_name(token):
            self.at += 1
            return self.call(token, start) if self.takes("(") else self.name(token, start)
        if self.takes("("):
            count = self.block()
            self.expect(")")
        elif token[-1:].isdigit() and token.isascii():
            self.at += 1
            value = int(token) if token.isdigit() else Fraction(token)
            count = Constant(int(value) if value.denominator == 1 else value)
        else:
            raise self.unexpected("dice or a number")
        die = _DIE.match(self.tokens[self.at])
        return self.pool(self.single(count, start), die) if die else count

    def name(self, name: str, at: int) -> Roll[Any]:
        if name in self.names:
            return Name(name)
        problem = f"{name} has no roll. Give it one first, as in {name} = 2d6; ..."
        raise self.mistake(unknown("name", name, self.names) if self.names else problem, at)

    def faces(self, text: str) -> range | tuple[int, ...]:
        if text.startswith("{"):
            if not re.fullmatch(r"\{\s*-?\d+\s*(,\s*-?\d+\s*)*\}", text):
                raise self.mistake("faces are whole numbers, as in d{2,3,3,4,4,5}", self.at)
            return tuple(map(int, text[1:-1].split(",")))
        sides = 100 if text == "%" else int(text)
        if not 1 <= sides <= MAX_SIDES:
            raise self.mistake(f"a die has from 1 to {MAX_SIDES:,} sides", self.at)
        return D66_FACES if sides == 66 else range(1, sides + 1)

    def pool(self, count: Roll[Any], die: re.Match[str]) -> Roll[Any]:
        faces = self.faces(die[1][1:].strip())
        self.at += 1
        triggers: dict[str, tuple[Trigger, ...]] = {"ro": (), "rr": (), "!": ()}
        keeps: list[Any] = []
        for kind, symbol, number in _MODIFIER.findall(die[2]):
            if kind[0] in "kd":
                keeps.append(("kh" if kind == "k" else kind, int(number or 1)))
            else:
                trigger = Trigger("==" if symbol in "==" else symbol, int(number or max(faces)))
                triggers["ro" if kind == "r" else kind] += (trigger,)
        return Pool(count, Die(faces, triggers["ro"], triggers["rr"], triggers["!"]), tuple(keeps))

    def argument(self) -> Roll[Any] | tuple[str, Roll[Any]]:
        symbol = self.tokens[self.at]
        if symbol not in COMPARISONS and symbol != "=":
            return self.number()
        self.at += 1
        return "==" if symbol == "=" else symbol, self.number()

    def call(self, name: str, at: int) -> Roll[Any]:
        if name not in _FUNCTIONS:
            raise self.mistake(unknown("function", name, _FUNCTIONS), at)
        depth, arguments = self.depth, [self.argument()]
        while self.takes(","):
            self.deeper()
            arguments.append(self.argument())
        self.expect(")")
        self.depth = depth
        rolls = [argument for argument in arguments if isinstance(argument, Roll)]
        plain, pool = len(rolls) == len(arguments), self.is_pool(arguments[0])
        match name, *arguments:
            case "highest" | "lowest", Pool(die=die), Pool(die=other) if die == other:
                raise self.mistake(f"{name} reads one pool. For two rolls, use max or min", at)
            case "highest" | "lowest" | "middle", _, *more if pool and plain and len(more) < 2:
                return Reading(name, *rolls)
            case "count", _, (str(symbol), number) if pool:
                return Reading(symbol, rolls[0], number)
            case "count", _, _ if pool:
                return Reading("==", *rolls)
            case "matches", _ if pool:
                return Reading(name, *rolls)
            case "wins", _, second if pool and self.is_pool(second):
                return Wins(*rolls)
            case "abs" | "floor" | "ceil", _ if plain:
                return Unary(name, *rolls)
            case "min" | "max", _, _, *_ if plain:
                return reduce(lambda left, right: Binary(name, left, right), rolls)
            case "explode", Pool(die=die) as dice, Constant(int(limit)):
                if limit > MAX_EXPLOSIONS:
                    raise self.mistake(f"a die explodes at most {MAX_EXPLOSIONS:,} times", at)
                triggers = die.explodes or (Trigger("==", max(die.faces)),)
                return replace(dice, die=replace(die, explodes=triggers, explosions=limit))
        raise self.mistake(f"{name} is written like {_FUNCTIONS[name]}", at)
