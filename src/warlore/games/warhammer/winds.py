"""Where the dice come from: Avian's winds, or the book rules. And retaining those left over."""

from typing import Annotated, NamedTuple

from msgspec.structs import replace

from warlore.dice import formula, parse
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.warhammer.armies import Army, Book, Wizard, kinds
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.rows import ExtraKind

RULE = "Winds of Magic, How it works"
HIGH_LEVEL = 3

Points = Annotated[int, About("the size of each army", 1, 100_000, usual=(1500, 2500, 3500))]
Levels = Annotated[tuple[int, ...], About("wizards' levels", 1, 4, usual=((1,), (4, 2, 2)))]


class Winds(Outcome, frozen=True):
    power: Annotated[int, About("the active player's dice", good=True)]
    dispel: Annotated[int, About("the other player's dice", bad=True)]


class Pools(NamedTuple):
    """A phase's new dice."""

    power: int
    dispel: int
    personal: tuple[int, ...] = ()
    """Each wizard's own power dice, beside the shared ones."""
    fleeting: tuple[int, int] = (0, 0)
    """How many of the power and of the dispel dice may not be retained."""


@procedure
def winds(
    table: Table,
    points: Points,
    army: Annotated[Book, About("the active player's army")] = "other",
) -> Winds:
    """The power and dispel dice that Avian's winds give for one magic phase."""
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


def _book_dice(table: Table, edition: Edition, army: Army, foe: Army) -> Pools:
    given = edition["book.dispel"]
    levels = tuple(wizard.level * wizard.present for wizard in army.wizards)
    dispel = given["dwarfs" if foe.book == "dwarfs" else "army"] + sum(
        given["high" if wizard.level >= HIGH_LEVEL else "low"]
        for wizard in foe.wizards
        if wizard.present
    )
    power = edition["book.power"]
    told = f"Armies and wizards give {power + sum(levels)} power dice and {dispel} dispel dice."
    table.log(told, edition.cite("Power dice"))
    if edition["book.personal_dice"]:
        return Pools(power, dispel, levels)
    return Pools(power + sum(levels), dispel)


def _channelled(table: Table, army: Army) -> int:
    if not (wizards := sum(wizard.present for wizard in army.wizards)):
        return 0
    roll = parse(f"count({wizards}d6, >={table.rules.eighth.channel})")
    return int(table.roll(roll, f"{army.name}, channelling"))


def _eighth_dice(table: Table, edition: Edition, army: Army, foe: Army) -> Pools:
    rules = table.rules.eighth
    roll = formula(rules.winds["power"], rules.winds["dispel"], w=rules.winds_dice)
    power, dispel = table.roll(roll, "the winds")
    power, dispel = power + _channelled(table, army), dispel + _channelled(table, foe)
    table.log(f"That gives {power} power dice and {dispel} dispel dice.", edition.cite("Winds"))
    return Pools(power, dispel)


def gives_dice(edition: Edition, row: ExtraKind) -> bool:
    if edition.name == "8th" and not edition["eighth.army_books"]:
        return False
    if edition.name != "winds":
        return not row.only_winds
    if row.under_winds == "wizard":
        return bool(edition["winds.wizards_by_mark"] == "dice")
    return row.under_winds == "kept"


def what_it_does(edition: Edition, row: ExtraKind) -> str:
    """An extra in a few words, under the rule set in force."""
    if not gives_dice(edition, row):
        row = replace(row, power=0, rolled_power="", dispel=0, steals=0)
    if edition.name in ("winds", "8th"):
        row = replace(row, doubles_wizard=0)
    plain = replace(row, under_winds="kept", only_winds=False, once=False, order=0)
    return str(plain) or f"nothing under {edition}"


def _dice_givers(edition: Edition, army: Army) -> list[ExtraKind]:
    return [row for row in kinds(edition.rules, army) if gives_dice(edition, row)]


def _extra_power(table: Table, edition: Edition, army: Army) -> int:
    rows = _dice_givers(edition, army)
    # As one roll, so that the ways for it to fall do not multiply with each anvil.
    dice = " + ".join(f"({row.rolled_power})" for row in rows if row.rolled_power)
    rolled: int = table.roll(dice, f"{army.name}'s extra power dice") if dice else 0
    return army.extra_power + sum(row.power for row in rows) + rolled


def gather(table: Table, edition: Edition, points: int, army: Army, foe: Army) -> Pools:
    """The dice that a phase brings, before any that were retained."""
    if edition.name == "winds":
        blown = winds(table, points, army.book)
        base = Pools(blown.power, blown.dispel)
    else:
        base = (_eighth_dice if edition.name == "8th" else _book_dice)(table, edition, army, foe)
    more_power, foes = _extra_power(table, edition, army), _dice_givers(edition, foe)
    stolen = min(sum(row.steals for row in foes), max(0, base.power + more_power))
    more = more_power - stolen, foe.extra_dispel + sum(row.dispel for row in foes) + stolen
    power, dispel = max(0, base.power + more[0]), max(0, base.dispel + more[1])
    if any(more):
        told = f"Characters, marks and items: {more[0]:+} power dice, {more[1]:+} dispel dice."
        table.log(told, "Winds of Magic, Notes" if edition.name == "winds" else "Army books")
    if edition.name == "8th":
        limit = table.rules.eighth.pool_limit
        power, dispel = min(power, limit), min(dispel, limit)
    if edition.name == "winds" and max(more) > 0 and not edition["winds.retain_any_dice"]:
        return Pools(power, dispel, fleeting=(max(0, more[0]), max(0, more[1])))
    return Pools(power, dispel, base.personal)


def capacities(edition: Edition, army: Army) -> tuple[int, ...]:
    """How many unused dice each wizard may retain."""
    if edition.name != "winds" or (army.book == "tomb-kings" and not edition["tomb_kings.retain"]):
        return (0,) * len(army.wizards)
    return tuple(
        edition["winds.retain_high" if wizard.level >= HIGH_LEVEL else "winds.retain_low"]
        * (wizard.present or (wizard.status == "fleeing" and edition["winds.retain_fleeing"]))
        for wizard in army.wizards
    )


def retain(edition: Edition, army: Army, unused: int) -> tuple[int, ...]:
    """The dice that each wizard retains, the first listed taking his first."""
    held: list[int] = []
    for capacity in capacities(edition, army):
        held.append(min(capacity, unused - sum(held)))
    return tuple(held)


def of_levels(name: str, levels: tuple[int, ...], book: Book = "other") -> Army:
    return Army(name, book, tuple(Wizard("Wizard", level) for level in levels))


@procedure
def pools(table: Table, points: Points, wizards: Levels = (), against: Levels = ()) -> Winds:
    """The dice for one magic phase under the rule set in force, for wizards of given levels."""
    army, foe = of_levels("active player", wizards), of_levels("other player", against)
    dice = gather(table, Edition.of(table.rules), points, army, foe)
    return Winds(dice.power + sum(dice.personal), dice.dispel)
