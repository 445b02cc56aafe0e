"""The shapes of the rulebook's tables."""

from typing import Annotated

from warlore.dice import formula, odds
from warlore.engine.fields import About
from warlore.engine.rulebook import Row, Rules

_FROM_THE_WINDS = About("read from the dice, w", formula={"w": "3d6", "modifier": 0})


class Band(Row, frozen=True):
    """The winds for armies of a certain size."""

    points: Annotated[int, About("the least army size", least=0)]
    power: Annotated[str, _FROM_THE_WINDS]
    dispel: Annotated[str, _FROM_THE_WINDS]
    modifier: Annotated[int, About("to the power dice", -20, 20)] = 0
    dice: Annotated[str, About("the dice rolled", formula={})] = "3d6"

    def check(self, rules: Rules) -> None:
        odds(formula(self.power, self.dispel, w=self.dice, modifier=self.modifier))
