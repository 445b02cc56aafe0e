"""The battle in words and tables."""

from warlore.board.tabletop_crowd import NOBODY
from warlore.engine.report import Block, Grid, Report, Text
from warlore.games.fantasiae import rituals
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.pieces import Element


def heading(field: Field) -> str:
    now = field.now
    if now.phase in ("terrain", "deploy"):
        return f"{now.sides[now.defender].name} defends against {now.sides[1 - now.defender].name}"
    if now.phase == "pips":
        return f"After bound {now.bound}"
    return f"Bound {now.bound}, {now.sides[now.player].name}: {now.phase} phase"


def notes(field: Field, i: int) -> str:
    element, enemy = field.elements[i], field.neighbours(i).opponent
    own = field.troops[i].row.traits
    told = [
        element.rank,
        f"level {element.level}" if element.level else "",
        "depleted" if element.depleted else "",
        *(t.name for t in field.troops[i].traits if t.name not in own or t.extra_pips or t.flies),
        f"against {field.elements[enemy].name}" if enemy != NOBODY else "",
        "done" if element.name in field.now.acted else "",
    ]
    return ", ".join(filter(None, told))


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
                notes(field, i),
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
    return Report(heading(field), blocks, data)
