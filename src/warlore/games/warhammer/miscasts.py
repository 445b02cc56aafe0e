"""What follows a casting roll that nobody may dispel: failure, irresistible force, a miscast."""

from typing import Annotated, NamedTuple

from warlore.dice import D6
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.games.warhammer.casting import PowerDice, Result, lone_attempt
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.rows import MAX_POOL, Miscast

ALL_DICE = 10 * MAX_POOL


class Fallout(NamedTuple):
    works: bool
    miscast: bool
    finished: bool
    """The wizard casts no more this phase, and any dice of his own are lost."""
    drained: int = 0
    slain: bool = False
    row: Miscast | None = None


class Mishap(Outcome, frozen=True):
    miscast: Annotated[bool, About(bad=True)]
    effect: Annotated[str, About("the line of the miscast table")]


def is_miscast(edition: Edition, result: Result) -> bool:
    if result == "irresistible":
        return bool(edition["casting.irresistible_miscasts"])
    return result == "miscast"


def roll_on_table(table: Table, edition: Edition) -> Miscast:
    lines = getattr(table.rules.miscast, edition.section).values()
    rows: list[Miscast] = sorted(lines, key=lambda row: row.roll)
    total = table.roll("2d6", "the miscast")
    row = next((row for row in reversed(rows) if row.roll <= total), rows[0])
    table.log(f"{row.text}.", edition.cite("Miscast table"))
    return row


def _own_dice_from_pool(edition: Edition, level: int) -> int:
    """What it costs the pool when a wizard is to lose his own dice."""
    if edition.name in ("6th", "7th") and edition["book.personal_dice"]:
        return 0
    return {"finished": 0, "level": level, "pool": ALL_DICE}[edition["miscast.seven"]]


def fallout(table: Table, edition: Edition, result: Result, level: int, plain: bool) -> Fallout:
    """`level` is 0 for a bound spell. If `plain`, the miscast table is not rolled on."""
    works, miscast = result == "irresistible", is_miscast(edition, result)
    finished = bool(level and not works and edition["casting.breaks_concentration"])
    if plain or not miscast or not level:
        return Fallout(works, miscast, finished)
    row = roll_on_table(table, edition)
    slain = row.slain == 6 or bool(row.slain and table.roll(row.slain >= D6, "to be removed"))
    drained = table.roll(row.drains, "power dice lost")
    drained += _own_dice_from_pool(edition, level) if row.own_dice else 0
    finished = finished or slain or row.finished or row.own_dice or bool(row.stunned)
    return Fallout(works or row.works, True, finished, drained, slain, row)


@procedure
def miscast(table: Table, dice: PowerDice) -> Mishap:
    """Whether a casting roll miscasts, and what the table makes of it."""
    edition = Edition.of(table.rules)
    if not is_miscast(edition, lone_attempt(table, dice, edition["casting.minimum"], 0)[0]):
        return Mishap(False, "none")
    return Mishap(True, roll_on_table(table, edition).name)
