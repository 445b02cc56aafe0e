"""Exact odds of any dice mechanic. Knows no game.

>>> odds("4d6kh3").chance(18)
Fraction(7, 432)
"""

from typing import Any

from warlore.dice.distribution import Distribution, fraction_text
from warlore.dice.exact import distribution
from warlore.dice.expression import D3, D6, Roll, d
from warlore.dice.notation import as_roll, formula, parse
from warlore.dice.rolling import Dice, NeedDice, SeededDice, ThrownDice, faces_text, roll_once
from warlore.dice.words import words

__all__ = [
    "D3",
    "D6",
    "Dice",
    "Distribution",
    "NeedDice",
    "Roll",
    "SeededDice",
    "ThrownDice",
    "as_roll",
    "d",
    "faces_text",
    "formula",
    "fraction_text",
    "odds",
    "parse",
    "roll_once",
    "words",
]


def odds(roll: Roll[Any] | str) -> Distribution[Any]:
    """The exact distribution of some dice notation, or of a `Roll`."""
    return distribution(as_roll(roll))
