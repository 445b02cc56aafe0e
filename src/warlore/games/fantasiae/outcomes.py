"""What follows a combat, a shot or a spell: recoil, flight, destruction and pursuit."""

from warlore.board import tabletop_boxes as boxes
from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop import turn_between
from warlore.board.tabletop_boxes import TOUCH
from warlore.board.tabletop_crowd import NOBODY
from warlore.dice import D6
from warlore.engine.table import Table
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.pieces import Cause
from warlore.games.fantasiae.rows import Fate

OUTCOMES = "DBA 3.0, Combat outcomes"
_STRIDE = 0.25


def destroy(field: Field, table: Table, i: int, cause: Cause, why: str = "is destroyed") -> None:
    element, rules = field.elements[i], field.rules
    if element.lost:
        return
    counts = rules.army.personality_counts if element.personality else 1
    if element.rank == "summoned" and not rules.ritual.summoned_count:
        counts = 0
    field.remove(i, cause)
    field.count(element.side, losses=counts)
    if cause in ("spell", "ritual") and element.side != field.now.player:
        field.count(field.now.player, magic_kills=1)
    if table.telling:
        side = field.now.sides[element.side]
        table.log(
            f"{element.name} ({element.title}) {why}. "
            f"{side.name} has lost {side.losses} of {side.break_point}.",
            OUTCOMES,
        )


def risk_ground(field: Field, table: Table, i: int) -> None:
    """For an element that has ended a move, recoil or flight."""
    if field.land.dangerous and not field.elements[i].lost:
        lost_on, name = field.footing(i).lost_on, field.elements[i].name
        if lost_on and table.roll(lost_on >= D6, f"{name} in dangerous terrain"):
            destroy(field, table, i, "terrain", "is lost in dangerous terrain")


def _clear(field: Field, file: list[int], far: float, avoiding: int) -> tuple[float, int]:
    """How far these can go straight ahead (or back, below 0), and who then stops them."""
    least, blocker, group = 1.0, NOBODY, crowd.numbers(*file)
    for i in file:
        box = field.elements[i].base.box
        dx, dy = box[2] * far, box[3] * far
        share, met = crowd.slide(field.rows, box, dx, dy, group, NOBODY)
        if avoiding and not field.troops[i].flies:
            dry = crowd.ground(field.land.outlines, box, dx, dy, avoiding)[1]
            share, met = (dry, NOBODY) if dry < share else (share, met)
        if share < least:
            least, blocker = share, met
    return least * abs(far), blocker


def _gives_way(field: Field, i: int, pushed: int) -> bool:
    if pushed == NOBODY:
        return False
    element, other = field.elements[i], field.elements[pushed]
    return (
        other.side == element.side
        and abs(turn_between(element.base.facing, other.base.facing)) < TOUCH
        and other.rank != "camp"
        and not field.troops[pushed].no_charge
        and not field.engaged(pushed)
    )


def _give_ground(field: Field, table: Table, i: int, cause: Cause) -> list[int]:
    """Go back its own depth, pushing friends who face the same way. Gives all who moved."""
    depth = field.elements[i].base.depth
    file, left = [i], depth
    while True:
        far, blocker = _clear(field, file, -left, field.land.impassable)
        for j in file if far else ():
            field.place(j, field.elements[j].base.moved(-far))
        left -= far
        if left <= TOUCH or not _gives_way(field, i, blocker):
            break
        file.append(blocker)
    if left > TOUCH and (left > depth - TOUCH or field.rules.combat.short_recoil_kills):
        destroy(field, table, i, cause, "has no room to recoil, and is destroyed")
    for j in file:
        if not field.now.table.holds(field.elements[j].base):
            destroy(field, table, j, cause, "is driven off the table")
    return file


def recoil(field: Field, table: Table, i: int, cause: Cause) -> None:
    element = field.elements[i]
    if element.lost or element.rank == "camp":
        return
    table.log(f"{element.name} recoils.", OUTCOMES)
    for j in _give_ground(field, table, i, cause):
        risk_ground(field, table, j)


def flee(field: Field, table: Table, i: int, cause: Cause) -> None:
    """Recoil, turn about, and run through friends to the furthest place with room."""
    if field.elements[i].rank == "camp":
        return
    table.log(f"{field.elements[i].name} flees.", OUTCOMES)
    moved = _give_ground(field, table, i, cause)
    element, troop, land = field.elements[i], field.troops[i], field.land
    if not element.lost:
        start, alone = element.base.turned(180), crowd.numbers(i)
        box, far = start.box, troop.move * field.rules.combat.flight
        if not troop.flies:
            _, clear = crowd.ground(land.outlines, box, box[2] * far, box[3] * far, land.bad)
            far = min(far, max(far * clear, troop.bad_move))
            dx, dy = box[2] * far, box[3] * far
            far *= min(
                crowd.slide(field.rows, box, dx, dy, alone, element.side)[0],
                crowd.ground(land.outlines, box, dx, dy, land.impassable)[1],
            )
        while far > 0 and crowd.occupant(field.rows, start.moved(far).box, alone) != NOBODY:
            far -= _STRIDE
        field.place(i, start.moved(max(far, 0.0)))
        if not field.now.table.holds(field.elements[i].base):
            destroy(field, table, i, cause, "flees off the table")
    for j in moved:
        risk_ground(field, table, j)


def suffer(field: Field, table: Table, i: int, fate: Fate, cause: Cause) -> None:
    if fate != "stands" and not field.elements[i].lost:
        if fate == "destroyed":
            destroy(field, table, i, cause)
        else:
            (recoil if fate == "recoils" else flee)(field, table, i, cause)


def pursue(field: Field, table: Table, i: int, far: float) -> None:
    """Follow up, with a second rank of its type, but not off the table or into bad going."""
    element, troop, land = field.elements[i], field.troops[i], field.land
    if element.lost or element.rank == "camp" or field.engaged(i):
        return
    file, behind = [i], field.neighbours(i).behind
    if behind != NOBODY and field.troops[behind].row is troop.row and not field.engaged(behind):
        file.append(behind)
    box, size = element.base.box, field.now.table
    far *= boxes.room(box, box[2] * far, box[3] * far, size.width, size.depth)
    far = _clear(field, file, far, land.impassable | (0 if troop.nimble else land.bad))[0]
    if far > TOUCH:
        for j in file:
            field.place(j, field.elements[j].base.moved(far))
        table.log(f"{element.name} pursues.", OUTCOMES)
