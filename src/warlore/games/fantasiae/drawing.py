"""The battle as SVG."""

from collections.abc import Sequence

from warlore.board import svg
from warlore.board import tabletop_drawing as drawing
from warlore.board.tabletop import Base
from warlore.engine.fields import those
from warlore.games.fantasiae import movement
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.view import heading, notes

KEY = "★ general; L3 a mage's level; ! depleted; ▲ flying; z made Unwieldy; + summoned."


def _marks(field: Field, i: int) -> str:
    element, troop = field.elements[i], field.troops[i]
    drowsy = field.now.in_force and troop.extra_pips > field.usual(i).extra_pips
    signs = {
        "★": element.leads,
        f"L{element.level}": element.level,
        "!": element.depleted,
        "▲": troop.flies,
        "z": drowsy,
        "+": element.rank == "summoned",
    }
    return those(signs, "")


def _ranges(field: Field, i: int, size: float) -> str:
    element, troop, rules = field.elements[i], field.troops[i], field.rules
    base, colour = element.base, svg.SIDES[element.side]
    layers = [drawing.ring(base, movement.allowance(field, i), "move", size, colour)]
    if element.level:
        layers.append(drawing.ring(base, rules.magic.range, "magic", size))
    if (reach := field.bent(troop.row.range, "range", i)) > 0:
        ahead, width = (base.depth + reach) / 2, base.width + 2 * rules.shooting.arc
        zone = Base(*base.point(ahead), base.facing, width, reach)
        layers += [drawing.ghost(zone, size), drawing.note("shoots", zone.front, size)]
    return "".join(layers)


def draw(field: Field, picked: Sequence[str] = ()) -> str:
    now, size, layers = field.now, 0.5, []
    for number, area in enumerate(now.table.terrain, 1):
        kind = field.rules.terrain[area.kind]
        label = f"{number} {kind.name}"
        layers.append(drawing.terrain(area, kind.colour, size * 0.8, label, bool(kind.lost_on)))
    standing = [(i, e) for i, e in enumerate(field.elements) if not e.lost]
    for i, element in standing:
        about = f"{element.name}: {element.title}, command {element.command + 1}. {notes(field, i)}"
        layers.append(
            drawing.piece(
                element.base, element.name, about, element.side, picked=element.name in picked
            )
        )
    for i, element in standing:
        if marks := _marks(field, i):
            layers.append(
                drawing.note(marks, element.base.point(-element.base.depth / 2 - 0.12), size * 0.8)
            )
    layers += [_ranges(field, i, size) for i, element in standing if element.name in picked[:1]]
    scores = "; ".join(
        f"{side.name} has lost {side.losses} of {side.break_point}" for side in now.sides
    )
    return drawing.picture(now.table, f"{heading(field)}. {scores}.", *layers)
