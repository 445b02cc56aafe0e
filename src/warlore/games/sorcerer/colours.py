"""The colour chart, and the die that names a colour."""

from typing import Literal, get_args

from warlore.dice import D6
from warlore.engine.rulebook import Rules
from warlore.engine.table import Table

Colour = Literal["blue", "green", "yellow", "orange", "red", "purple"]
Ground = Literal[Colour, "white", "grey"]

COLOURS: tuple[Colour, ...] = get_args(Colour)
GROUNDS: dict[str, Ground] = dict(zip("BGYORPWX", get_args(Ground), strict=True))
"""By the letter that stands for each on a map."""
LETTERS: dict[str, str] = {ground: letter for letter, ground in GROUNDS.items()}
_COLUMNS: dict[str, int] = {colour: column for column, colour in enumerate(COLOURS)}


def value(rules: Rules, colour: str, ground: str) -> int:
    """A colour's augmentation in a hex. White and grey are not on the chart."""
    if colour in _COLUMNS and ground in _COLUMNS:
        return rules.colours.chart[colour][_COLUMNS[ground]]  # type: ignore[no-any-return]
    return 0


def spell_value(rules: Rules, colour: str, ground: str) -> int:
    """The strength of a colour vortex or a clog in a hex."""
    return int(rules.vortex.white) if ground == "white" else value(rules, colour, ground)


def roll_colour(table: Table, who: str) -> Colour:
    return table.rules.colours.die[table.roll(D6, who) - 1]  # type: ignore[no-any-return]


def places_round(rules: Rules, start: str, colour: str) -> int:
    """How far round the cycle one colour is from another."""
    cycle: tuple[str, ...] = rules.colours.die
    return (cycle.index(colour) - cycle.index(start)) % len(cycle)
