"""Casting a spell, and dispelling it."""

from typing import Annotated, Any, Literal

from warlore.dice import Roll, parse
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, State, Table

Result = Literal["miscast", "failed", "cast", "irresistible"]
PowerDice = Annotated[int, About("power dice thrown", 1, 30, usual=range(1, 6), cost=True)]
CastingValue = Annotated[int, About("the spell's casting value", 1, 100, usual=range(3, 14))]


class Cast(Outcome, frozen=True):
    result: Annotated[Result, About(good=("cast", "irresistible"), bad=("miscast",))]


class Spell(Outcome, frozen=True):
    works: Annotated[bool, About("cast, and not dispelled", good=True)]


def _magic_dice(dice: int, ones: int, sixes: int) -> Roll[Any]:
    """The total, whether there are so many 1s, and whether so many 6s."""
    return parse(f"w = {dice}d6; w, count(w, 1) >= {ones}, count(w, 6) >= {sixes}")


def attempt(table: Table, dice: int, needs: int) -> tuple[Result, int]:
    """One casting roll: its result and its total."""
    rules = table.rules.casting
    roll = _magic_dice(dice, rules.miscast_ones, rules.irresistible_sixes)
    total, ones, sixes = table.roll(roll, "casting")
    enough = total >= max(needs, rules.minimum)
    if ones:
        table.log("A miscast: the spell fails.", "7th edition, Miscast")
        return "miscast", total
    if sixes and (enough or rules.irresistible_below_value):
        table.log("Irresistible force: it cannot be dispelled.", "7th edition, Irresistible force")
        return "irresistible", total
    told = "the spell is cast" if enough else "the spell fails"
    table.log(f"{total} against {needs}+: {told}.", "7th edition, Casting spells")
    return "cast" if enough else "failed", total


def dispels(table: Table, dice: int, against: int) -> bool:
    rules = table.rules.dispelling
    roll = _magic_dice(dice, rules.fail_ones, rules.succeed_sixes)
    total, ones, sixes = table.roll(roll, "dispelling")
    dispelled = not ones and (sixes or total >= against)
    told = "dispelled" if dispelled else "the spell goes through"
    table.log(f"{total} against {against}: {told}.", "7th edition, Dispelling")
    return bool(dispelled)


class Dispelling(State, frozen=True):
    total: int
    dice: int

    def step(self, table: Table) -> Spell:
        return Spell(works=not dispels(table, self.dice, self.total))


@procedure
def cast(table: Table, dice: PowerDice, needs: CastingValue) -> Cast:
    """One attempt to cast a spell."""
    return Cast(attempt(table, dice, needs)[0])


@procedure
def spell(
    table: Table,
    dice: PowerDice,
    needs: CastingValue,
    dispel: Annotated[int, About("dispel dice thrown at it", 0, 30, usual=range(5))],
) -> Spell | Dispelling:
    """Whether a spell is cast and survives an attempt to dispel it."""
    result, total = attempt(table, dice, needs)
    if result == "cast" and dispel:
        return Dispelling(total, dispel)
    return Spell(works=result in ("cast", "irresistible"))
