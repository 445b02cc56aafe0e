"""Says in plain words what a `Roll` is, so that a player can see how the notation was read."""

from typing import Any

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

_BETWEEN = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "==": "is exactly",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
    "and": "and",
    "or": "or",
}
_AROUND = {
    "+": "{}",
    "-": "minus {}",
    "not": "it is not so that {}",
    "abs": "{} without its sign",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
}
_FACES = {
    "==": "{}",
    "!=": "anything but {}",
    "<": "under {}",
    "<=": "{} or less",
    ">": "over {}",
    ">=": "{} or more",
}
_KEEPS = {
    "kh": "keeping the highest",
    "kl": "keeping the lowest",
    "dh": "dropping the highest",
    "dl": "dropping the lowest",
}


def _when(triggers: tuple[Trigger, ...]) -> str:
    return " or ".join(_FACES[trigger.symbol].format(trigger.face) for trigger in triggers)


def _dice(count: Roll[Any], die: Die) -> str:
    noun = "die" if count == Constant(1) else "dice"
    if isinstance(die.faces, range):
        kind = f"{len(die.faces)}-sided {noun}"
    elif die.faces == D66_FACES:
        kind = f"tens-and-units {noun}"
    else:
        kind = f"{noun} marked {'/'.join(map(str, die.faces))}"
    if isinstance(count, Constant):
        return f"{'one' if count.value == 1 else count.value} {kind}"
    return f"as many {kind} as {_inner(count)}"


def _pool(pool: Pool) -> str:
    die = pool.die
    clauses = [_dice(pool.count, die)]
    if die.reroll_until_not:
        clauses.append(f"rerolling {_when(die.reroll_until_not)} until it is gone")
    if die.reroll_once:
        clauses.append(f"rerolling {_when(die.reroll_once)} once")
    if die.explodes:
        limit = "" if die.explosions is None else f" at most {die.explosions} times"
        clauses.append(f"adding another roll on {_when(die.explodes)}{limit}")
    return ", ".join([*clauses, *(f"{_KEEPS[kind]} {number}" for kind, number in pool.keeps)])


def _inner(roll: Roll[Any], summed: bool = True) -> str:
    """A part of something larger, in brackets unless it is a few words."""
    text = words(roll) if summed or not isinstance(roll, Pool) else _pool(roll)
    short = isinstance(roll, Constant | Name | Pool | Reading) and "," not in text
    return text if short or (isinstance(roll, Unary) and roll.symbol in "+-") else f"({text})"


def words(roll: Roll[Any]) -> str:
    match roll:
        case Constant(value):
            return str(value)
        case Name(name):
            return str(name)
        case Pool(count):
            return _pool(roll) if count == Constant(1) else f"the total of {_pool(roll)}"
        case Reading("matches", pool):
            return f"the largest set of equal faces among {_inner(pool, False)}"
        case Reading("highest" | "lowest" | "middle" as kind, pool, number):
            which = f"{kind}" if number == Constant(1) else f"total of the {kind} {_inner(number)}"
            return f"the {which} of {_inner(pool, False)}"
        case Reading(symbol, pool, number):
            return f"how many of {_inner(pool, False)} show {_FACES[symbol].format(_inner(number))}"
        case Wins(left, right):
            sides = f"{_inner(left, False)} win outright against {_inner(right, False)}"
            return f"how many pairs {sides}, sorted and paired from the top"
        case Unary(symbol, operand):
            return _AROUND[symbol].format(_inner(operand))
        case Binary("@", left, right):
            return f"the total of {_inner(left)} separate tries of ({words(right)})"
        case Binary("min" | "max" as symbol, left, right):
            which = "lesser" if symbol == "min" else "greater"
            return f"the {which} of {_inner(left)} and {_inner(right)}"
        case Binary(symbol, left, right):
            chained = isinstance(left, Binary) and {symbol, left.symbol} <= {"+", "-"}
            return f"{words(left) if chained else _inner(left)} {_BETWEEN[symbol]} {_inner(right)}"
        case If(condition, then, otherwise):
            return f"if {words(condition)} then {_inner(then)}, otherwise {_inner(otherwise)}"
        case Let(name, value, body):
            return f"roll {_inner(value, False)} once and call it {name!s}; then {words(body)}"
        case Joint(items):
            return "; and with it ".join(map(words, items))
    raise TypeError(f"not a roll: {roll!r}")
