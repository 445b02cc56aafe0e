"""Magic on the table: who may cast or aid, what it costs, and what becomes of the mage."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop_boxes import TOUCH
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.fantasiae import magic
from warlore.games.fantasiae.actions import Cast, Enact
from warlore.games.fantasiae.combat import Stance
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.magic import CASTING, PROCEDURE
from warlore.games.fantasiae.movement import in_front
from warlore.games.fantasiae.outcomes import destroy, recoil, suffer


class Circle(NamedTuple):
    """A caster and those who aid him."""

    mage: int
    pips: int
    aiding: Sequence[int]


def facing(field: Field, mage: int) -> list[int]:
    """The enemies with whom he is in front edge contact."""
    element = field.elements[mage]
    return in_front(field, element.base, 1 - element.side)


def ready(field: Field) -> list[int]:
    """The mages who have not yet cast or aided, and whose command has PIPs saved."""
    saved = field.now.saved
    mages = field.mages[field.now.player]
    return [i for i in mages if saved[field.elements[i].command] and field.fresh(i)]


def can_cast(field: Field) -> bool:
    """Whether any mage has a ritual to enact or an enemy in range."""
    now, mages = field.now, ready(field)
    if not mages or now.sides[now.player].rituals:
        return bool(mages)
    reach = field.rules.magic.range
    return any(field.within(field.elements[i].base, reach, 1 - now.player) for i in mages)


def check_reach(field: Field, i: int, j: int, reach: float) -> None:
    if (apart := crowd.between(field.rows, i, j)) > reach + TOUCH:
        names = field.elements[i].name, field.elements[j].name
        raise Illegal(f"{names[0]} is {apart:.2f} BW from {names[1]}, over {reach:g}", CASTING)


def _bill(field: Field, circle: Circle) -> Counter[int]:
    """The PIPs due from each command: every mage draws on his own."""
    bill = Counter({field.elements[circle.mage].command: circle.pips})
    for i in circle.aiding:
        bill[field.elements[i].command] += field.rules.magic.aid_pips
    return bill


def gather(field: Field, order: Cast | Enact, in_contact: bool = False) -> Circle:
    """Check the mages and their PIPs. `in_contact` lets the caster be in close combat."""
    magic.check_aid(field.rules, len(order.aiding))
    mage, *aiding = mages = [
        field.find(n, field.now.player) for n in (order.element, *order.aiding)
    ]
    for i in mages:
        element = field.elements[i]
        if not element.level:
            raise Illegal(f"{element.name} is not a mage", CASTING)
        if not field.fresh(i) or mages.count(i) > 1:
            raise Illegal(f"{element.name} may cast or aid only once in a phase", CASTING)
        if not (in_contact and i == mage) and facing(field, i):
            raise Illegal(f"{element.name} is in front edge contact with an enemy", CASTING)
    level = field.elements[mage].level
    if not 1 <= order.pips <= level:
        raise Illegal(f"{order.element} can put in from 1 PIP up to his level, {level}", PROCEDURE)
    circle = Circle(mage, order.pips, aiding)
    for command, due in _bill(field, circle).items():
        if due > (saved := field.now.saved[command]):
            price = f"this takes {due} PIP{'s' * (due > 1)} of command {command + 1}"
            raise Illegal(f"{price}, which saved {saved}", CASTING)
    return circle


def pay(field: Field, circle: Circle) -> None:
    bill = _bill(field, circle)
    field.set(saved=tuple([pips - bill[command] for command, pips in enumerate(field.now.saved)]))
    field.count(field.now.player, magic_pips=bill.total())
    field.act(circle.mage, *circle.aiding)


def deplete(field: Field, table: Table, mage: int) -> None:
    element = field.elements[mage]
    if element.lost:
        return
    if not element.depleted:
        field.change(mage, depleted=True)
        return
    end, touching = magic.burn_out(table), field.touching(mage)
    destroy(field, table, mage, end)
    places = [field.elements[i].base for i in touching]
    for i, place in zip(touching, places, strict=True) if end == "exploded" else ():
        if field.elements[i].base is place:  # One pushed back by another has had its recoil.
            recoil(field, table, i, "spell")


def aim(field: Field, order: Cast) -> tuple[Circle, int]:
    """The mages and their target. Raises `Illegal` if the spell cannot be cast."""
    circle, target = gather(field, order), field.find(order.target, 1 - field.now.player)
    for i in (circle.mage, *circle.aiding):
        check_reach(field, i, target, field.rules.magic.range)
    return circle, target


def resistance(field: Field, mage: int, target: int) -> Stance:
    """A ritual's bonus to a caster's spells is taken off his target's factor."""
    element, rules, ground = field.elements[target], field.rules, field.footing(target)
    other = -field.bent(0, "spell", mage)
    if rules.spell.modifiers:
        near = field.within(element.base, rules.spell.ward_range, element.side)
        other += max(field.troops[i].ward for i in near) + ground.cover
        other += rules.combat.general * element.leads
    troop, around = field.troops[target], field.neighbours(target)
    return Stance(troop, troop.ranged + other, ground.bad, around.flankers > 0)


def cast(field: Field, table: Table, order: Cast, circle: Circle, target: int) -> None:
    if table.telling:
        table.log(f"{order}.", PROCEDURE)
    pay(field, circle)
    field.count(field.now.player, spells=1)
    stance = resistance(field, circle.mage, target)
    struck = magic.strike(table, circle.pips, stance, len(circle.aiding))
    suffer(field, table, target, struck.target, "spell")
    suffer(field, table, circle.mage, struck.caster, "spell")
    if struck.depleted:
        deplete(field, table, circle.mage)
