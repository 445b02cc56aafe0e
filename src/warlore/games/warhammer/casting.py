"""Casting a spell, and dispelling it."""

from functools import cache
from math import inf
from typing import Annotated, Any, Literal

from warlore.dice import Roll, parse
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, State, Table
from warlore.errors import Illegal
from warlore.games.warhammer.armies import Army, Source, kinds
from warlore.games.warhammer.editions import Edition

Result = Literal["miscast", "failed", "cast", "irresistible"]
PowerDice = Annotated[int, About("power dice thrown", 1, 30, usual=range(1, 7), cost=True)]
CastingValue = Annotated[int, About("the spell's casting value", 1, 100, usual=range(3, 14))]
Level = Annotated[int, About("the wizard's level; 0 leaves it out of account", 0, 4)]


class Cast(Outcome, frozen=True):
    result: Annotated[Result, About(good=("cast", "irresistible"), bad=("miscast",))]


class Spell(Outcome, frozen=True):
    works: Annotated[bool, About("cast, and not dispelled", good=True)]


class Dispel(Outcome, frozen=True):
    dispelled: Annotated[bool, About(good=True)]


@cache
def _magic_dice(dice: int, ones: int, sixes: int, *, always_total: bool) -> Roll[Any]:
    """The total, whether there are so many 1s, and whether so many 6s. None counts for 0.

    Where 1s or 6s settle the matter the total may be read as 0, which leaves far fewer cases.
    """
    ones, sixes = ones or dice + 1, sixes or dice + 1
    total = "w" if always_total else f"w * (count(w, 1) < {ones}) * (count(w, 6) < {sixes})"
    return parse(f"w = {dice}d6; {total}, count(w, 1) >= {ones}, count(w, 6) >= {sixes}")


def most_dice(edition: Edition, level: int, stone: bool = False) -> int:
    """The most dice that may be taken from the pools for one cast. Level 0 is an item's."""
    most: int = edition["casting.max_dice"] - (edition["casting.stone_dice"] if stone else 0)
    return min(most, edition.formula("casting.level_limit", level=level)) if level else most


def needs_dice(edition: Edition, source: Source) -> bool:
    return source.wizard is not None or (not source.power and edition["casting.bound_use_dice"])


def _summed(total: float, bonus: int) -> str:
    return f"With {bonus:+}, {total}" if bonus else str(total)


def attempt(
    table: Table, edition: Edition, dice: int, needs: int, bonus: int = 0, stone: bool = False
) -> tuple[Result, int]:
    """One casting roll: its result and its total."""
    may_be_irresistible = not stone or edition["casting.stone_irresistible"]
    roll = _magic_dice(
        dice + (edition["casting.stone_dice"] if stone else 0),
        edition["casting.miscast_ones"],
        edition["casting.irresistible_sixes"] * may_be_irresistible,
        always_total=True,
    )
    rolled, ones, sixes = table.roll(roll, "casting")
    total = rolled + bonus
    enough = total >= needs and rolled >= edition["casting.minimum"]
    if ones:
        table.log("A miscast: the spell fails.", edition.cite("Miscast"))
        return "miscast", total
    if sixes and (enough or edition["casting.irresistible_below_value"]):
        table.log("Irresistible force: it cannot be dispelled.", edition.cite("Irresistible force"))
        return "irresistible", total
    told = "the spell is cast" if enough else "the spell fails"
    if total >= needs and not enough:
        told = f"the dice alone must make {edition['casting.minimum']}, so the spell fails"
    table.log(f"{_summed(total, bonus)} against {needs}+: {told}.", edition.cite("Casting spells"))
    return "cast" if enough else "failed", total


def casting_bonus(edition: Edition, army: Army, foe: Army, source: Source) -> int:
    if source.wizard is None:
        return 0
    level: int = army.wizards[source.wizard].level * edition["casting.adds_level"]
    return level + army.casting_bonus + sum(row.enemy_casting for row in kinds(edition.rules, foe))


def invoke(
    table: Table, edition: Edition, source: Source, dice: int, bonus: int, stone: bool
) -> tuple[Result, int]:
    """Try a spell of any kind. Bound spells and incantations cannot fail unless they need dice."""
    if needs_dice(edition, source):
        return attempt(table, edition, dice, source.spell.cast, bonus, stone)
    level = table.roll(source.power, "its power") if source.power else source.spell.cast
    rule = "Tomb Kings, Incantations" if source.power else edition.cite("Bound spells")
    table.log(f"It is cast at power level {level}.", rule)
    return "cast", level


def dispel_bonus(edition: Edition, army: Army) -> int:
    dwarfs: int = edition["dispelling.dwarfs"] if army.book == "dwarfs" else 0
    return dwarfs + army.dispel_bonus + sum(row.dispel_bonus for row in kinds(edition.rules, army))


def dispel_roll(table: Table, edition: Edition, dice: int) -> float:
    """What the dice count as: their total, or more or less than any."""
    needed = edition["dispelling.fail_ones"], edition["dispelling.succeed_sixes"]
    total, ones, sixes = table.roll(_magic_dice(dice, *needed, always_total=False), "dispelling")
    if ones or sixes:
        return -inf if ones else inf
    return -inf if total < edition["dispelling.minimum"] else int(total)


def dispels(table: Table, edition: Edition, dice: int, against: int, bonus: int = 0) -> bool:
    total = dispel_roll(table, edition, dice) + bonus
    dispelled = total >= against
    counted = {inf: "The 6s cannot fail", -inf: "Such dice always fail"}.get(total)
    told = "dispelled" if dispelled else "not dispelled"
    table.log(
        f"{counted or f'{_summed(total, bonus)} against {against}'}: {told}.",
        edition.cite("Dispelling"),
    )
    return dispelled


def lone_attempt(table: Table, dice: int, needs: int, level: int) -> tuple[Result, int]:
    """An attempt outside any battle."""
    edition = Edition.of(table.rules)
    if dice > (most := most_dice(edition, level)):
        who = f"a level {level} wizard" if level else "a wizard"
        raise Illegal(f"{who} casts with at most {most} dice", edition.cite("Casting spells"))
    return attempt(table, edition, dice, needs, level * edition["casting.adds_level"])


class Dispelling(State, frozen=True):
    total: int
    dice: int

    def step(self, table: Table) -> Spell:
        return Spell(works=not dispels(table, Edition.of(table.rules), self.dice, self.total))


@procedure
def cast(table: Table, dice: PowerDice, needs: CastingValue, level: Level = 0) -> Cast:
    """One attempt to cast a spell."""
    return Cast(lone_attempt(table, dice, needs, level)[0])


@procedure
def spell(
    table: Table,
    dice: PowerDice,
    needs: CastingValue,
    dispel: Annotated[int, About("dispel dice thrown at it", 0, 30, usual=range(5))],
    level: Level = 0,
) -> Spell | Dispelling:
    """Whether a spell is cast and survives an attempt to dispel it."""
    result, total = lone_attempt(table, dice, needs, level)
    if result == "cast" and dispel:
        return Dispelling(total, dispel)
    return Spell(works=result in ("cast", "irresistible"))


@procedure
def dispel(
    table: Table,
    dice: Annotated[int, About("dispel dice thrown", 1, 30, usual=range(1, 6), cost=True)],
    total: Annotated[int, About("the casting total or power level", 1, 200, usual=range(3, 19, 2))],
    bonus: Annotated[int, About("added to the roll", -10, 20)] = 0,
) -> Dispel:
    """One attempt to dispel a spell that has been cast."""
    return Dispel(dispels(table, Edition.of(table.rules), dice, total, bonus))
