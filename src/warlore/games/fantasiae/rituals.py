"""Rituals: each is a rulebook row, whose effects are carried out here."""

from itertools import count, product
from math import hypot
from typing import NamedTuple

from msgspec.structs import replace

from warlore.board.tabletop import Area, Base, Tabletop
from warlore.board.tabletop_boxes import TOUCH
from warlore.board.tabletop_crowd import NOBODY
from warlore.engine import effects
from warlore.engine.convert import pick
from warlore.engine.effects import Effect, InForce
from warlore.engine.fields import slug
from warlore.engine.rulebook import Rules, remembered
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.fantasiae import magic
from warlore.games.fantasiae.actions import Enact
from warlore.games.fantasiae.casting import Circle, check_reach, deplete, facing, gather, pay
from warlore.games.fantasiae.field import Field, Land, whole_side
from warlore.games.fantasiae.magic import CASTING
from warlore.games.fantasiae.outcomes import destroy
from warlore.games.fantasiae.pieces import MAX_ELEMENTS, Element
from warlore.games.fantasiae.rows import LASTING, Lasts, Rite, is_personality
from warlore.games.fantasiae.troops import born_with, letters, profile

_AROUND = sorted(product(range(-3, 4), repeat=2), key=lambda step: (hypot(*step), -step[0]))
"""Where summoned elements may appear, ahead and to the right of the place named."""


class Working(NamedTuple):
    """A legal ritual, worked out."""

    rite: Rite
    circle: Circle
    target: int
    place: Base
    """Where it happens, as wide as any patch that it makes."""
    piece: Area | None = None


@remembered
def rite(rules: Rules, name: str) -> Rite:
    """A ritual's row, with what it leaves open filled in from the readings."""
    row: Rite = rules.rituals[name]
    section = getattr(rules, row.readings) if row.readings else None
    for key in ("lasts", "helps", "in_contact"):
        if getattr(row, key) is None and hasattr(section, key):
            row = replace(row, **{key: getattr(section, key)})
    lasting = any(
        isinstance(e, effects.Modify | effects.Turn | effects.Set | effects.Clear | effects.Say)
        for e in row.effects
    )
    if lasting and not row.lasts:
        row = replace(row, lasts=rules.ritual.lasts)
    if row.range is None and not row.anywhere and not row.in_contact and row.target != "none":
        row = replace(row, range=rules.ritual.range)
    return row


def reach(row: Rite) -> float:
    return 1e6 if row.anywhere or row.range is None else row.range


def patch_size(row: Rite) -> float:
    return max((e.size for e in row.effects if isinstance(e, effects.Terrain)), default=0)


def _on_ground(field: Field, order: Enact, row: Rite, circle: Circle) -> Working:
    caster, size, piece = field.elements[circle.mage].base, patch_size(row), None
    table = field.now.table
    if order.target:
        at = field.elements[field.find(order.target)].base
        order = replace(order, x=at.x, y=at.y)
    if order.terrain:
        if not size:
            raise Illegal(f"{row.name} cannot be cast on a piece of terrain", row.name)
        if order.terrain > len(table.terrain):
            raise Illegal(f"there is no terrain {order.terrain}: look lists the pieces")
        piece = table.terrain[order.terrain - 1]
        spot = piece.shape.representative_point()
        place, apart = Base(spot.x, spot.y, caster.facing), piece.distance(caster)
    elif order.x is None or order.y is None or order.x > table.width or order.y > table.depth:
        raise Illegal(f"{row.name} needs a point on the table: an element, or x= and y=", row.name)
    elif (order.size or 0) > size:
        raise Illegal(f"the patch may be no larger than {size:g} BW", row.name)
    else:
        place = Base(order.x, order.y, caster.facing, order.size or size, order.size or size)
        apart = caster.distance(Base(order.x, order.y, 0.0, 0.0, 0.0)) - place.width / 2
    if apart > reach(row) + TOUCH:
        raise Illegal(f"that is {apart:.2f} BW from {order.element}, over {reach(row):g}", CASTING)
    return Working(row, circle, NOBODY, place, piece)


def prepare(field: Field, order: Enact) -> Working:
    """Raises `Illegal` if the ritual cannot be enacted."""
    row, player = rite(field.rules, order.ritual), field.now.player
    if row.name not in field.now.sides[player].rituals:
        raise Illegal(f"{field.now.sides[player].name} does not know {row.name}", "the army lists")
    circle = gather(field, order, bool(row.in_contact))
    for i in circle.aiding:
        check_reach(field, i, circle.mage, field.rules.magic.range)
    if row.target == "ground":
        return _on_ground(field, order, row, circle)
    target, size = NOBODY, patch_size(row)
    if row.target == "none" and order.target:
        raise Illegal(f"{row.name} takes no target")
    if row.target != "none":
        if not order.target:
            raise Illegal(f"{row.name} needs a target", row.name)
        side = {"friend": player, "element": None}.get(row.target, 1 - player)
        target = field.find(order.target, side)
        if row.target == "general" and not field.elements[target].leads:
            raise Illegal(f"{order.target} is not a general", row.name)
        if row.in_contact and target not in facing(field, circle.mage):
            raise Illegal(f"{order.target} is not in frontal contact with the mage", row.name)
        check_reach(field, circle.mage, target, reach(row))
    caster = field.elements[circle.mage].base
    at = field.elements[target].base if target != NOBODY else caster
    return Working(row, circle, target, Base(at.x, at.y, caster.facing, size, size))


def sides_affected(row: Rite, effect: Effect, player: int) -> tuple[int, ...]:
    if effect.on == "everyone" or (effect.on == "enemies" and row.helps == "both"):
        return 0, 1
    return {"friends": (player,), "enemies": (1 - player,)}.get(effect.on, ())


def affected(field: Field, effect: Effect, mage: int, target: int) -> list[int]:
    """The elements that an effect names, if it does not fall on a whole side."""
    if effect.on == "caster":
        return [mage]
    if target == NOBODY or effect.on not in ("target", "touching"):
        return []
    return [target, *field.touching(target)] if effect.on == "touching" else [target]


def _summon(field: Field, table: Table, effect: effects.Summon, place: Base, mage: int) -> None:
    caster, row = field.elements[mage], profile(field.rules, effect.what).row
    labels = (name for n in count(1) if (name := f"{letters(row)}{n}") not in field.numbers)
    spots = (Base(*place.point(a * row.depth, r), place.facing, 1.0, row.depth) for a, r in _AROUND)
    for _ in range(effect.count):
        free = (
            s
            for s in spots
            if field.has_room(NOBODY, s) and not field.within(s, 0, 1 - caster.side)
        )
        spot = next(free, None)
        if spot is None or len(field.elements) >= MAX_ELEMENTS:
            table.log(f"There is no room for more {row.name}.")
            return
        name, personality = next(labels), is_personality(field.rules, row.name)
        field.elements.append(
            Element(
                name,
                effect.what,
                row.name,
                caster.side,
                caster.command,
                spot,
                "summoned",
                traits=born_with(field.rules, effect.what),
                personality=personality,
            )
        )
        field.muster()
        table.log(f"{name} ({effect.what}) appears at {spot.x:.1f}, {spot.y:.1f}.")


def _reshape(
    field: Field, table: Table, effect: effects.Terrain, work: Working, place: Base
) -> None:
    kind, top = pick("terrain", effect.into, field.rules.terrain), field.now.table
    size = min(effect.size, work.place.width)
    patch = Area.oval(kind, Base(place.x, place.y, 0.0, size, size))
    area = Area(kind, work.piece.outline) if work.piece and effect.on == "target" else patch
    if area not in top.terrain:
        field.set(table=Tabletop(top.width, top.depth, (*top.terrain, area)))
        field.land = Land(field.now.table, field.rules)
    table.log(f"The ground at {place.x:.1f}, {place.y:.1f} becomes {kind}.", work.rite.name)


def _take_effect(field: Field, table: Table, work: Working) -> None:
    row, mage, player = work.rite, work.circle.mage, field.now.player
    whom = [affected(field, effect, mage, work.target) for effect in row.effects]
    for effect, named in zip(row.effects, whom, strict=True):
        sides = sides_affected(row, effect, player)
        everyone = (i for i, e in enumerate(field.elements) if e.side in sides or i in named)
        place = field.elements[mage].base if effect.on == "caster" else work.place
        match effect:
            case effects.Summon():
                _summon(field, table, effect, place, mage)
            case effects.Terrain():
                _reshape(field, table, effect, work, place)
            case effects.Destroy():
                for i in list(everyone):
                    destroy(field, table, i, "ritual")
            case effects.Set(status) | effects.Clear(status) if slug(status) == "depleted":
                for i in [i for i in everyone if field.elements[i].level]:
                    field.change(i, depleted=isinstance(effect, effects.Set))
                table.log(f"{effect}.", row.name)
            case _:
                targets = (*map(whole_side, sides), *(field.elements[i].name for i in named))
                lasting = InForce(effect, row.name, player, targets, str(row.lasts))
                field.bind((*(old for old in field.now.in_force if old != lasting), lasting))
                if table.telling:
                    table.log(f"{told(field, lasting)}.", row.name)


def told(field: Field, lasting: InForce) -> str:
    """An effect in force, in words."""
    armies = {whole_side(n): side.name for n, side in enumerate(field.now.sides)}
    whom = ", ".join(armies.get(name, name) for name in lasting.targets)
    what = str(lasting.effect).removeprefix(f"{lasting.effect.on}: ")
    whose = f" of {field.now.sides[lasting.player].name}" * (lasting.until == "next_spell_phase")
    until = LASTING[lasting.until] + whose
    return f"{whom}: {what}, {until}" if whom else f"{what}, {until}"


def enact(field: Field, table: Table, order: Enact, work: Working) -> None:
    circle, player = work.circle, field.now.player
    if table.telling:
        table.log(f"{replace(order, ritual=work.rite.name)}.", magic.PROCEDURE)
    pay(field, circle)
    rolled = magic.ritual(table, circle.pips, work.rite.difficulty, len(circle.aiding))
    field.count(player, rituals_tried=1, rituals_worked=(work.rite.name,) * rolled.success)
    if rolled.success:
        _take_effect(field, table, work)
    if rolled.depleted:
        deplete(field, table, circle.mage)


def expire(field: Field, table: Table, moment: Lasts) -> None:
    """End the bounding player's effects that last until now."""
    in_force = field.now.in_force
    ended = [e for e in in_force if e.until == moment and e.player == field.now.player]
    if ended:
        field.bind(tuple(lasting for lasting in in_force if lasting not in ended))
        for name in dict.fromkeys(lasting.spell for lasting in ended):
            table.log(f"{name} wears off.", name)
