"""A small rulebook that owes nothing to the shipped ones."""

from typing import Annotated

from warlore import About, Row
from warlore.engine.effects import Effect, Modify, Vocabulary
from warlore.engine.rulebook import read_rulebook

RULEBOOK = """
[track.length]
value = 20
min = 1
origin = "printed"
cite = "1"

[track.rounding]
value = "up"
choices = ["up", "down"]
origin = "assumed"
cite = "2"
note = "Not stated."

[track.roll]
value = "d6 + bonus"
formula = { bonus = 0 }
origin = "base"
cite = "3"

[track.tolls]
value = { bridge = 1, ford = 2 }
origin = "assumed"
cite = "4"
note = "Guessed."

[charms]
origin = "printed"
cite = "5"

[charms.haste]
cost = 2
reach = 3
effects = [{ do = "modify", what = "pace", by = 1 }]
assumed = { reach = "Lost." }
"""


class Charm(Row, frozen=True):
    cost: Annotated[int, About(least=0)]
    reach: int = 1
    effects: tuple[Effect, ...] = ()

    @classmethod
    def vocabulary(cls, rules):
        return Vocabulary(["target"], {Modify: ["pace"]})


BOOK = read_rulebook("race", [RULEBOOK], {"charms": Charm})
