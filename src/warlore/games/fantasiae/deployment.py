"""Mustering two armies, and drawing them up. A player may then move any of his elements."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import ceil

from warlore.board.tabletop import Area, Base, Tabletop
from warlore.board.tabletop_boxes import TOUCH
from warlore.engine.fields import slug
from warlore.engine.rulebook import Rules
from warlore.engine.table import Table
from warlore.errors import BadInput, Illegal, TooBig
from warlore.games.fantasiae.actions import Place
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.lists.army import Army
from warlore.games.fantasiae.movement import carried
from warlore.games.fantasiae.pieces import MAX_ELEMENTS, Element, Side
from warlore.games.fantasiae.rows import CAMPS, FOLLOWERS
from warlore.games.fantasiae.troops import letters, profile

DEPLOYING = "DBA 3.0, Deployment"
LEAST_WIDTH = 24
HINDERED, STUCK = 1, 2
"""How much an element minds bad going: guns and wagons cannot move in it at all."""

File = list[int]
"""Elements one behind another."""


class Labels:
    """Gives each element its type's letters and the next number."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._used = rules, Counter[str]()

    def next(self, kind: str) -> str:
        short = letters(profile(self._rules, kind).row)
        self._used[slug(short)] += 1
        return f"{short}{self._used[slug(short)]}"


def known_rituals(rules: Rules, listed: Sequence[str]) -> tuple[str, ...]:
    names = [rules.rituals[name].name for name in listed]
    rows = rules.rulebook.rows["rituals"]
    return tuple(name for name, row in rows.items() if name in names or row.value.known == "all")


def muster(
    armies: Sequence[Army], defender: int, rules: Rules
) -> tuple[tuple[Side, Side], Tabletop, tuple[Element, ...]]:
    """The sides, a table with only their camps, and their elements, not yet in place."""
    if not all(army.elements for army in armies):
        raise BadInput("each army needs at least one element")
    if sum(len(army.elements) for army in armies) > MAX_ELEMENTS:
        raise TooBig(f"a battle may have at most {MAX_ELEMENTS:,} elements")
    width = max(
        LEAST_WIDTH, ceil(max(len(army.elements) for army in armies) * rules.battle.frontage)
    )
    depth, labels = float(rules.battle.depth), Labels(rules)
    sides, elements, camps = [], [], []
    for side, army in enumerate(armies):
        commands = {
            command: n for n, command in enumerate(sorted({e.command for e in army.elements}))
        }
        name = f"{army.name} ({side + 1})" if armies[0].name == armies[1].name else army.name
        sides.append(
            Side(name, army.break_point, len(commands), known_rituals(rules, army.rituals))
        )
        for e in army.elements:
            base = Base(0.0, 0.0, 0.0, 1.0, profile(rules, e.type).row.depth)
            elements.append(
                Element(
                    labels.next(e.type),
                    e.name,
                    e.type,
                    side,
                    commands[e.command],
                    base,
                    e.rank,
                    e.level,
                    e.traits,
                    e.personality,
                )
            )
        if rules.battle.camps:
            at_bottom, deep = side == defender, profile(rules, FOLLOWERS).row.depth
            camp = Base(
                width // 2 + 0.5,
                depth - 1 if at_bottom else 1.0,
                0.0 if at_bottom else 180.0,
                1.0,
                2.0,
            )
            base = Base(*camp.point(1 - deep / 2), camp.facing, 1.0, deep)
            camps.append(Area(CAMPS[army.fortified_camp], camp.corners))
            elements.append(
                Element(labels.next(FOLLOWERS), "camp", FOLLOWERS, side, 0, base, "camp")
            )
    return (sides[0], sides[1]), Tabletop(float(width), depth, tuple(camps)), tuple(elements)


def _wing(field: Field, i: int) -> int:
    """How far from the centre its kind belongs: heavy foot, shooters, light foot, mounted."""
    troop = field.troops[i]
    return 3 if troop.row.arm == "mounted" else 1 if troop.row.range else 2 if troop.nimble else 0


def _files(field: Field, members: Sequence[int]) -> list[File]:
    """A command from the centre outwards, with its general and mages in the middle.

    Foot stand two deep if they gain by it, or if the line would be too long to command.
    """
    elements, files = field.elements, []
    mages = [i for i in members if elements[i].level]
    troops = [i for i in members if not elements[i].level and not elements[i].leads]
    troops.sort(key=lambda i: (_wing(field, i), elements[i].type))
    blocks = [list(block) for _, block in groupby(troops, lambda i: elements[i].type)]
    deep = [
        b
        for b in blocks
        if any(s.bonus > 0 and not s.beside for s in field.troops[b[0]].row.support)
    ]
    for block in sorted(
        blocks, key=lambda b: (-field.troops[b[0]].extra_pips, field.troops[b[0]].row.foot)
    ):
        frontage = len(troops) - sum(len(b) // 2 for b in deep)
        if (
            frontage > 2 * field.rules.pips.command_range
            and block not in deep
            and _wing(field, block[0]) in (0, 2)
        ):
            deep.append(block)
    for block in blocks:
        ranks = 1 + (block in deep)
        files += [block[n : n + ranks] for n in range(0, len(block), ranks)]
    middle = len(files) // 2
    files[middle:middle] = [[i] for i in members if elements[i].leads and not elements[i].level]
    hosts = (
        sorted(
            files,
            key=lambda f: (
                field.troops[f[0]].no_charge,
                _wing(field, f[0]),
                abs(files.index(f) - middle),
            ),
        )
        if mages
        else []
    )
    for host, mage in zip(hosts, mages, strict=False):
        host.append(mage)
    return files + [[mage] for mage in mages[len(hosts) :]]


def _order_of_battle(field: Field, side: int) -> list[File]:
    """Files from left to right, the commands of heavy foot in the middle."""
    commands = [
        [i for i in field.commands[side, command] if field.elements[i].rank != "camp"]
        for command in range(field.now.sides[side].commands)
    ]
    commands.sort(key=lambda members: sum(_wing(field, i) for i in members) / len(members))
    line: list[File] = []
    for n, members in enumerate(commands):
        files = _files(field, members)
        line = files[::-1] + line if n % 2 else line + files
    return line


def _lanes(
    field: Field, files: Sequence[File], marks: Sequence[int], start: int, borne: int
) -> Iterator[int]:
    """A lane for each file in turn. Those who mind bad going more than is `borne` avoid it."""
    lane = start
    for file in files:
        troop = field.troops[file[0]]
        minds = 0 if troop.slips or troop.flies else HINDERED if troop.bad_move else STUCK
        shuns = field.land.impassable | (field.land.bad if minds > borne else 0)
        while lane < len(marks) and marks[lane] & shuns:
            lane += 1
        yield lane
        lane += 1


def _line(field: Field, files: Sequence[File], marks: Sequence[int]) -> list[int]:
    """Lanes as near the middle as can be, clear of bad going if there is room for that."""
    width = len(marks)
    for borne in (0, HINDERED, STUCK):
        start = max((width - len(files)) // 2, 0)
        while (lanes := list(_lanes(field, files, marks, start, borne)))[-1] + lanes[
            0
        ] > width and start:
            start = max(start - max((lanes[-1] + lanes[0] - width) // 2, 1), 0)
        if lanes[-1] < width:
            break
    return [lane for lane in lanes if lane < width]


def deploy(field: Field) -> None:
    """Draw both armies up in line. Files for which there is no room make further lines behind."""
    top, gap = field.now.table, field.rules.battle.deploy_gap
    for side in (0, 1):
        sign = 1 if side == field.now.defender else -1
        facing, front = (0.0 if sign > 0 else 180.0), top.depth / 2 + sign * gap
        ahead = [
            Base(x + 0.5, top.depth / 2 + sign * (gap + 0.5) / 2, 0.0, 1.0, gap + 3.5)
            for x in range(int(top.width))
        ]
        marks = [field.land.marks(lane) for lane in ahead[::sign]]
        files = _order_of_battle(field, side)
        while files:
            lanes, deepest = _line(field, files, marks), 0.0
            for file, lane in zip(files, lanes, strict=False):
                x, back = ahead[::sign][lane].x, 0.0
                for i in file:
                    base = field.elements[i].base
                    field.place(i, base.placed((x, front + sign * (back + base.depth / 2)), facing))
                    back += base.depth
                deepest = max(deepest, back)
            if not lanes or abs(front - top.depth / 2) + deepest > top.depth / 2 - 2 + TOUCH:
                raise TooBig(
                    "the armies do not fit the table: raise battle.frontage or battle.depth"
                )
            files, front = files[len(lanes) :], front + sign * deepest


def check_place(field: Field, order: Place) -> dict[int, Base]:
    """Where each element is to stand. Raises `Illegal` if one may not."""
    now = field.now
    movers = list(dict.fromkeys(field.group(order.elements)))
    if not movers:
        raise Illegal("name the elements to deploy")
    bases = [field.elements[i].base for i in movers]
    places = carried(bases, bases[0].placed((order.x, order.y), order.facing))
    sign, gap = 1 if now.player == now.defender else -1, field.rules.battle.deploy_gap
    for i, base in zip(movers, places, strict=True):
        name = field.elements[i].name
        if field.elements[i].rank == "camp":
            raise Illegal(f"{name} must stay in its camp", DEPLOYING)
        if any(sign * (y - now.table.depth / 2) < gap - TOUCH for _, y in base.corners):
            raise Illegal(f"{name} must be {gap:g} BW or more behind the centre line", DEPLOYING)
        if not field.has_room(i, base, *movers):
            raise Illegal(f"there is no room for {name} there", DEPLOYING)
    return dict(zip(movers, places, strict=True))


def redeploy(field: Field, table: Table, places: Mapping[int, Base]) -> None:
    for i, base in places.items():
        field.place(i, base)
        table.log(f"{field.elements[i].name} deploys at {base.x:.1f}, {base.y:.1f}.", DEPLOYING)
