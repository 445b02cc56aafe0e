"""The morale check."""

from typing import Annotated

from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table

RULE = "Vis Magica, section 10"


class Morale(Outcome, frozen=True):
    passed: Annotated[bool, About(good=True)]


@procedure
def morale(
    table: Table,
    strength: Annotated[int, About("the base's strength now", 0, 100, usual=range(2, 15))],
    disordered: bool = False,
) -> Morale:
    """A base's morale check."""
    rules = table.rules.morale
    target = strength + (rules.disordered if disordered else 0)
    roll = table.roll(rules.roll, "morale")
    passed = roll <= rules.always_passes or roll < min(target, rules.always_fails)
    table.log(f"{roll}, needing under {target}: {'passed' if passed else 'failed'}.", RULE)
    return Morale(passed)
