"""Tactical moves: what they cost in PIPs, how far they go, and what forbids them."""

from collections.abc import Sequence
from math import dist, hypot

from msgspec import Struct
from msgspec.structs import replace

from warlore.board import tabletop_boxes as boxes
from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop import Base, turn_between
from warlore.board.tabletop_boxes import TOUCH
from warlore.board.tabletop_crowd import LINED, NOBODY, Numbers
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.fantasiae.actions import Advance, Attack, Manoeuvre, Move, listed
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.outcomes import risk_ground

MOVING = "DBA 3.0, Tactical moves"
GROUPS = "DBA 3.0, Group moves"
THREAT = "DBA 3.0, Threat zones"
PIPS = "DBA 3.0, PIPs"

SHORT = 0.05
"""An advance halts this far from an enemy: contact is made by an attack."""
STEP = 0.25
FACING = 60
"""An element faces another if it is within this many degrees of square on."""


class Plan(Struct, frozen=True):
    """A legal move, worked out."""

    movers: Sequence[int]
    places: Sequence[Base]
    cost: int
    by_road: bool


def allowance(field: Field, i: int, bad_going: bool = False) -> float:
    troop = field.troops[i]
    far = troop.bad_move if bad_going else troop.move
    return max(field.bent(far, "move", i), 0.0) if "move" in field.bending else far


def through(field: Field, i: int) -> int:
    """The side that an element can pass through, if any."""
    return field.elements[i].side if field.troops[i].slips else NOBODY


def openings(field: Field, i: int) -> list[tuple[int, int, float, float]]:
    """Enemies and edges that an element might attack, each with how far ahead and right it is."""
    troop, land = field.troops[i], field.land
    if troop.no_charge:
        return []
    marks = field.marks(i)
    slowed = bool(marks & land.bad and not marks & land.road and not troop.flies)
    reach = hypot(allowance(field, i, slowed), field.rules.move.line_up)
    return crowd.openings(field.rows, crowd.numbers(i), reach, troop.flies, through(field, i))


def threats(field: Field, i: int, to: Base | None = None) -> list[int]:
    """The enemies in whose threat zones an element is, or would be on its way to a place."""
    element, depth = field.elements[i], field.rules.move.threat_zone
    if field.troops[i].flies:
        return []
    base, side = element.base, 1 - element.side
    dx, dy = (to.x - base.x, to.y - base.y) if to else (0.0, 0.0)
    if not to or to.facing == base.facing:
        return crowd.fronting(field.rows, base.box, dx, dy, side, depth)
    return threats(field, i) + crowd.fronting(field.rows, boxes.core(base.box), dx, dy, side, depth)


def cost(field: Field, movers: Sequence[int]) -> int:
    first = field.elements[movers[0]]
    pips = 1 + max([field.troops[i].extra_pips for i in movers])
    general = field.generals.get((first.side, first.command))
    if general is None or general in movers:
        return pips
    rules, leader = field.rules.pips, field.elements[general]
    for i in () if leader.lost else movers:
        apart = crowd.between(field.rows, i, general) - TOUCH
        if apart <= field.troops[i].command_reach:
            return pips
        if apart <= rules.command_range and (
            apart <= rules.unseen_range
            or not field.land.screened(leader.base, field.elements[i].base)
        ):
            return pips
    return pips + int(rules.out_of_command)


def carried(bases: Sequence[Base], to: Base) -> list[Base]:
    """Where each stands if the first goes to a place and they keep their formation."""
    start, end, turn = bases[0].box, to.box, to.facing - bases[0].facing
    places = (boxes.point(end, *boxes.local(start, base.x, base.y)) for base in bases)
    return [
        base.placed(place, base.facing + turn) for base, place in zip(bases, places, strict=True)
    ]


def _movers(field: Field, names: Sequence[str]) -> list[int]:
    movers = field.group(names)
    if not movers or len(set(movers)) < len(movers):
        raise Illegal("name each element that moves, once")
    for i in movers:
        element = field.elements[i]
        if element.name in field.now.acted:
            raise Illegal(f"{element.name} has already moved in this bound", MOVING)
        if element.rank == "camp":
            raise Illegal(f"{element.name} must stay in its camp", MOVING)
        if field.engaged(i):
            raise Illegal(f"{element.name} is in close combat, and cannot break off", MOVING)
        if element.command != field.elements[movers[0]].command:
            raise Illegal(f"{element.name} is of another command than {names[0]}", GROUPS)
    if len(movers) > 1 and len(field.bodies(movers)) > 1:
        raise Illegal("a group's elements must face one way, lined up and touching", GROUPS)
    return movers


def _in_column(bases: Sequence[Base]) -> bool:
    box = bases[0].box
    return all(abs(boxes.local(box, base.x, base.y)[1]) < LINED for base in bases[1:])


class _Going:
    """One element or group on the move, and the checks that every kind of move shares."""

    def __init__(self, field: Field, names: Sequence[str]) -> None:
        self.field, self.movers = field, _movers(field, names)
        self.group: Numbers = crowd.numbers(*self.movers)
        self.bases = [field.elements[i].base for i in self.movers]
        self.side = field.now.player
        self.column = _in_column(self.bases)
        self.loose = self.column or all(field.troops[i].slips for i in self.movers)
        """It may move in bad going."""

    def on_road(self, end: Base) -> bool:
        land = self.field.land
        spots = (Base(base.x, base.y, 0.0, 0.0, 0.0) for base in (self.bases[0], end))
        return bool(land.road and self.column and all(land.marks(s) & land.road for s in spots))

    def shift(self, places: Sequence[Base], slack: float = 0.0) -> None:
        """Check a move that may turn or go sideways."""
        field, land, by_road = self.field, self.field.land, self.on_road(places[0])
        for i, base, to in zip(self.movers, self.bases, places, strict=True):
            name, box, end, bad = field.elements[i].name, base.box, to.box, False
            dx, dy = to.x - base.x, to.y - base.y
            if not field.now.table.holds(to):
                raise Illegal(f"{name} would leave the table", MOVING)
            blocker = crowd.occupant(field.rows, end, self.group)
            if blocker == NOBODY and not field.troops[i].flies:
                core = boxes.core(box)
                blocker = crowd.slide(field.rows, core, dx, dy, self.group, through(field, i))[1]
                marks = field.marks(i) | land.under(to)
                marks |= crowd.ground(land.outlines, core, dx, dy, 0)[0]
                if marks & land.impassable:
                    raise Illegal(f"{name} cannot cross that terrain", MOVING)
                bad = bool(marks & land.bad) and not by_road
            if blocker != NOBODY:
                raise Illegal(f"{field.elements[blocker].name} is in the way of {name}", MOVING)
            if bad and not self.loose:
                raise Illegal("only a column, or Psiloi, can move as a group in bad going", GROUPS)
            far, most = boxes.travel(box, end), allowance(field, i, bad)
            if far > (most and hypot(most, slack)) + LINED:
                going = " in bad going" if bad else ""
                raise Illegal(f"{name} can move {most:g} BW{going}, and that is {far:.2f}", MOVING)

    def run(self, i: int, base: Base, spent: float, wanted: float) -> float:
        """How far one element can go straight ahead, having spent some of its move."""
        field, land, box = self.field, self.field.land, base.box
        far = max(min(wanted, allowance(field, i) - spent), 0.0)
        table = field.now.table
        far *= boxes.room(box, box[2] * far, box[3] * far, table.width, table.depth)
        if field.troops[i].flies:
            return far
        dx, dy = box[2] * far, box[3] * far
        marks, clear = crowd.ground(land.outlines, box, dx, dy, land.bad | land.impassable)
        if clear < 1 and not self.on_road(self.bases[0].moved(far)):
            enters = self.loose and not marks & land.impassable
            far = min(far, max(clear * far, allowance(field, i, True) - spent if enters else 0))
        reach = far + SHORT
        share, blocker = crowd.slide(
            field.rows, box, box[2] * reach, box[3] * reach, self.group, through(field, i)
        )
        if blocker == NOBODY:
            return far
        return min(far, share * reach - (SHORT if field.elements[blocker].side != self.side else 0))

    def heed_threats(self, places: Sequence[Base], target: int = NOBODY) -> None:
        """`target` is an enemy whose front the move ends against."""
        field = self.field
        if target != NOBODY and len(self.movers) > 1:
            return
        for i, base, to in zip(self.movers, self.bases, places, strict=True):
            zones = threats(field, i, to)
            if not zones or target in zones:
                continue
            ahead, right = base.local(to.centre)
            if ahead < 0 and abs(right) < SHORT and abs(turn_between(base.facing, to.facing)) < 1:
                continue
            for enemy in (field.elements[j].base for j in zones):
                faces = abs(turn_between(to.facing, enemy.facing + 180)) <= FACING
                if (
                    faces
                    and dist(to.centre, enemy.centre) <= dist(base.centre, enemy.centre) + SHORT
                ):
                    break
            else:
                raise Illegal(
                    f"{field.elements[i].name} is in front of {field.elements[zones[0]].name}, "
                    "and may only close with it, face it or go straight back",
                    THREAT,
                )

    def plan(self, places: Sequence[Base], target: int = NOBODY) -> Plan:
        field, now = self.field, self.field.now
        self.heed_threats(places, target)
        for i, to in zip(self.movers, places, strict=True):
            if field.troops[i].no_charge and in_front(field, to, 1 - self.side):
                raise Illegal(f"{field.elements[i].name} may not move into contact", MOVING)
        free = not now.road_used and self.on_road(places[0]) and field.rules.pips.free_road_move
        # What Unwieldy costs is printed, so the stand-in's free move does not waive it.
        free = free and not any(field.troops[i].extra_pips for i in self.movers)
        pips, left = (
            0 if free else cost(field, self.movers),
            now.pips[field.elements[self.movers[0]].command],
        )
        if pips > left:
            price = f"this move costs {pips} PIP{'s' * (pips > 1)}"
            raise Illegal(f"{price}, and its command has {left} to move with", PIPS)
        return Plan(self.movers, places, pips, free)


def in_front(field: Field, base: Base, side: int) -> list[int]:
    """The elements of a side that the front edge of a base touches."""
    return field.within(Base(*base.front, base.facing, base.width - 2 * LINED, 0.0), 0, side)


def _advance(field: Field, order: Advance) -> Plan:
    going = _Going(field, order.elements)
    starts, spent = going.bases, [0.0] * len(going.bases)
    if order.wheel:
        box, sign = starts[0].box, 1 if order.wheel > 0 else -1
        offsets = [(boxes.local(box, base.x, base.y), base) for base in starts]
        front = max(ahead + base.depth / 2 for (ahead, _), base in offsets)
        flank = max(sign * right + base.width / 2 for (_, right), base in offsets)
        pivot = boxes.point(box, front, sign * flank)
        starts = carried(starts, starts[0].turned(order.wheel, pivot))
        going.shift(starts)
        spent = [base.travel(to) for base, to in zip(going.bases, starts, strict=True)]
    far = order.distance
    for i, base, used in zip(going.movers, starts, spent, strict=True):
        far = going.run(i, base, used, far)
    passing = [
        base
        for i, base in zip(going.movers, starts, strict=True)
        if field.troops[i].flies or field.troops[i].slips
    ]
    while far > 0 and any(
        crowd.occupant(field.rows, base.moved(far).box, going.group) != NOBODY for base in passing
    ):
        far -= STEP
    if far < SHORT and not order.wheel:
        raise Illegal(f"{listed(order.elements)} cannot go forward from here", MOVING)
    return going.plan([base.moved(max(far, 0.0)) for base in starts])


def _move(field: Field, order: Move) -> Plan:
    going = _Going(field, [order.element])
    places = [going.bases[0].placed((order.x, order.y), order.facing)]
    going.shift(places)
    return going.plan(places)


def _attack(field: Field, order: Attack) -> Plan:
    going = _Going(field, order.elements)
    target, start = field.find(order.target, 1 - going.side), going.bases[0]
    to = start.against(field.elements[target].base, order.edge)
    slide = field.rules.move.line_up
    if len(going.movers) > 1:
        (ahead, right), (_, back_right) = start.local(to.centre), to.local(start.centre)
        sideways = right * back_right < 0 and min(abs(right), abs(back_right)) > slide + LINED
        if sideways or ahead < -LINED or abs(turn_between(start.facing, to.facing)) > 90 + LINED:
            raise Illegal(
                f"a group can only wheel, go ahead, and slide {slide:g} BW to line up", GROUPS
            )
    places, frontal = carried(going.bases, to), order.edge == "front"
    going.shift(places, slide if frontal else 0.0)
    return going.plan(places, target if frontal else NOBODY)


def plan(field: Field, order: Manoeuvre) -> Plan:
    """Raises `Illegal` if the move cannot be made."""
    if (known := field.memo.get(order)) is None:
        work = {Advance: _advance, Move: _move, Attack: _attack}[type(order)]
        known = field.memo[order] = work(field, order)  # type: ignore[operator]
    return known  # type: ignore[no-any-return]


def _tell(field: Field, table: Table, order: Manoeuvre, move: Plan) -> None:
    first, names = field.elements[move.movers[0]], [field.elements[i].name for i in move.movers]
    order = order if isinstance(order, Move) else replace(order, elements=tuple(names))
    done = f"Advance {listed(names)}" if isinstance(order, Advance) and not order.wheel else order
    far = first.base.travel(move.places[0])
    table.log(f"{done}: {far:.1f} BW, for {move.cost} PIP{'s' * (move.cost != 1)}.", MOVING)


def make(field: Field, table: Table, order: Manoeuvre, move: Plan) -> None:
    now, first = field.now, field.elements[move.movers[0]]
    if table.telling:
        _tell(field, table, order, move)
    hurried = []
    for i, to in zip(move.movers, move.places, strict=True):
        row, element = field.troops[i].row, field.elements[i]
        if row.range and element.base.travel(to) > row.shoots_after + TOUCH:
            hurried.append(element.name)
        field.place(i, to)
    pips = list(now.pips)
    pips[first.command] -= move.cost
    field.set(
        pips=tuple(pips),
        hurried=now.hurried.union(hurried),
        road_used=now.road_used or move.by_road,
    )
    field.act(*move.movers)
    for i in move.movers:
        risk_ground(field, table, i)
