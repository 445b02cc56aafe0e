"""Avian's winds: one roll gives both players their dice."""

from typing import Annotated, Literal

from warlore.dice import formula
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal

RULE = "Winds of Magic, How it works"

Army = Literal["other", "bretonnia", "dwarfs", "empire", "orcs-and-goblins", "skaven", "tomb-kings"]


class Winds(Outcome, frozen=True):
    power: Annotated[int, About("the active player's dice", good=True)]
    dispel: Annotated[int, About("the other player's dice", bad=True)]


@procedure
def winds(
    table: Table,
    points: Annotated[int, About("the size of each army", 1, 100_000, usual=(1500, 2500, 3500))],
    army: Annotated[Army, About("the active player's army")] = "other",
) -> Winds:
    """The power and dispel dice that the winds give for one magic phase."""
    rules = table.rules
    bands = sorted(rules.winds.bands.values(), key=lambda band: band.points)
    reached = [band for band in bands if band.points <= points]
    if not reached:
        raise Illegal(f"no band of the winds covers {points} points", RULE)
    band = reached[-1]
    blows = rules.tomb_kings.power if army == "tomb-kings" else band.power
    roll = formula(blows, band.dispel, w=band.dice, modifier=band.modifier)
    power, dispel = table.roll(roll, "the winds")
    if band is bands[-1] and (thousands := (points - band.points) // 1000):
        power += thousands * rules.winds.per_extra_1000["power"]
        dispel += thousands * rules.winds.per_extra_1000["dispel"]
    power, dispel = max(0, power), max(0, dispel)
    table.log(f"At {points:,} points that gives {power} power dice and {dispel} dispel dice.", RULE)
    return Winds(power, dispel)
