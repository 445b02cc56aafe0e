"""Reads dice notation as people type and paste it."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Any

from warlore.dice.expression import Constant, Joint, Let, Pool, Roll
from warlore.dice.grammar import Mistake, Parser
from warlore.errors import BadInput, TooBig

MAX_LENGTH = 2_000

_TYPOGRAPHY = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="}
    | dict.fromkeys("−–—", "-")
    | dict.fromkeys("\N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}", " ")
)


@lru_cache(maxsize=4096)
def parse(text: str) -> Roll[Any]:
    """Read dice notation such as `4d6kh3`. An error points at the column."""
    return _parse(text, {}, may_be_joint=True)


def as_roll(roll: Roll[Any] | str) -> Roll[Any]:
    if not isinstance(roll, Roll | str):
        raise TypeError(f'{roll!r} is not a roll. To test for one face, write "d6 == 6" as text')
    return parse(roll) if isinstance(roll, str) else roll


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


def _plain(text: str) -> str:
    return (text if text.isascii() else text.translate(_TYPOGRAPHY)).lower()


def _parse(text: str, names: dict[str, bool], may_be_joint: bool = False) -> Roll[Any]:
    if len(text) > MAX_LENGTH:
        raise TooBig(f"a dice expression has at most {MAX_LENGTH:,} characters")
    try:
        return Parser(_plain(text), names).whole(may_be_joint)
    except Mistake as mistake:
        # Counted in what was typed, where ≥ is one character and not two.
        ends = accumulate(len(_plain(letter)) for letter in text)
        column = sum(end <= mistake.position for end in ends)
        shown = re.sub(r"\s", " ", text)[max(0, column - 60) : column + 30]
        pointer = " " * min(column, 60) + "^"
        raise BadInput(f"column {column + 1}: {mistake.problem}\n  {shown}\n  {pointer}") from None
