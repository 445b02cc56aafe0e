"""The battle in words and as a drawing."""

from collections.abc import Sequence

from warlore.board import svg
from warlore.board import tabletop_drawing as drawing
from warlore.board.tabletop import Base
from warlore.board.tabletop_crowd import NOBODY
from warlore.engine.report import Block, Grid, Report, Text
from warlore.games.fantasiae import movement, rituals
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.pieces import Element

KEY = "★ general; L3 a mage's level; ! depleted; ▲ flying; z made Unwieldy; + summoned."


def _heading(field: Field) -> str:
    now = field.now
    if now.phase in ("terrain", "deploy"):
        return f"{now.sides[now.defender].name} defends against {now.sides[1 - now.defender].name}"
    if now.phase == "pips":
        return f"After bound {now.bound}"
    return f"Bound {now.bound}, {now.sides[now.player].name}: {now.phase} phase"


def _notes(field: Field, i: int) -> str:
    element, enemy = field.elements[i], field.neighbours(i).opponent
    own = field.troops[i].row.traits
    notes = [
        element.rank,
        f"level {element.level}" if element.level else "",
        "depleted" if element.depleted else "",
        *(t.name for t in field.troops[i].traits if t.name not in own or t.extra_pips or t.flies),
        f"against {field.elements[enemy].name}" if enemy != NOBODY else "",
        "done" if element.name in field.now.acted else "",
    ]
    return ", ".join(filter(None, notes))


def _fallen(element: Element) -> str:
    again = ", may return in a campaign" if element.lost == "exhausted" else ""
    return f"{element.name} ({element.lost}{again})"


def describe(field: Field) -> Report:
    now, blocks = field.now, list[Block]()
    for number, side in enumerate(now.sides):
        rows = [
            [
                e.name,
                e.title,
                e.command + 1,
                f"{e.base.x:.2f}, {e.base.y:.2f}",
                f"{e.base.facing:.0f}°",
                _notes(field, i),
            ]
            for i, e in enumerate(field.elements)
            if e.side == number and not e.lost
        ]
        title = f"{side.name}: lost {side.losses}, breaks at {side.break_point}"
        blocks.append(Grid(["Element", "Troops", "Command", "At", "Facing", "Notes"], rows, title))  # type: ignore[arg-type]
        if lost := [_fallen(e) for e in field.elements if e.side == number and e.lost]:
            blocks.append(Text(f"Lost: {'; '.join(lost)}.", "quiet"))
        if side.rituals and field.mages[number]:
            blocks.append(Text(f"Rituals: {', '.join(side.rituals)}.", "quiet"))
    pieces = [
        f"{n} {area.kind} at {area.shape.centroid.x:.0f}, {area.shape.centroid.y:.0f}"
        for n, area in enumerate(now.table.terrain, 1)
    ]
    size = f"The table is {now.table.width:g} by {now.table.depth:g} BW."
    blocks.append(Text(f"{size} Terrain: {'; '.join(pieces) or 'none'}."))
    blocks += [Text(f"{e.spell}. {rituals.told(field, e)}.", "warning") for e in now.in_force]
    if now.phase in ("move", "magic"):
        pips = [
            f"command {n} has {left + saved}" + " kept for magic" * (saved > 0)
            for n, (left, saved) in enumerate(zip(now.pips, now.saved, strict=True), 1)
        ]
        blocks.append(Text(f"PIPs: {'; '.join(pips)}."))
    data = {"bound": now.bound, "phase": now.phase, "sides": now.sides, "elements": field.elements}
    return Report(_heading(field), blocks, data)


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
    return "".join(sign for sign, shown in signs.items() if shown)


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
        about = (
            f"{element.name}: {element.title}, command {element.command + 1}. {_notes(field, i)}"
        )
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
    return drawing.picture(now.table, f"{_heading(field)}. {scores}.", *layers)
