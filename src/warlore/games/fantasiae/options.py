"""Actions worth offering to a player. Many are illegal: the choice's own check sifts them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop import EDGES, Point, bearing, turn_between
from warlore.board.tabletop_crowd import NOBODY
from warlore.engine.table import Action
from warlore.games.fantasiae import casting, melee, rituals, shooting
from warlore.games.fantasiae.actions import (
    Advance,
    Attack,
    Cast,
    Done,
    Enact,
    Fight,
    Hold,
    Move,
    Place,
    Shoot,
)
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.movement import allowance, openings
from warlore.games.fantasiae.rows import Rite

WHEEL = 30
NEAREST = 3
"""How many targets are offered for each spell or ritual."""


def labels(field: Field, group: Sequence[int]) -> tuple[str, ...]:
    return tuple([field.elements[i].name for i in group])


def free(field: Field, command: int) -> list[int]:
    """The elements of one of the player's commands that could still move."""
    return [
        i
        for i in field.commands[field.now.player, command]
        if field.fresh(i) and field.elements[i].rank != "camp" and not field.engaged(i)
    ]


def attacks(field: Field, group: Sequence[int]) -> Iterator[Attack]:
    """One for each different way in which the group could reach an enemy."""
    seen = set()
    for i in group:
        for enemy, edge, ahead, right in openings(field, i):
            if (way := (round(ahead, 2), round(right, 2), edge)) not in seen:
                seen.add(way)
                names = labels(field, [i, *(j for j in group if j != i)])
                yield Attack(names, field.elements[enemy].name, EDGES[edge])


def step_towards(field: Field, i: int, goal: Point, facing: float | None = None) -> Move:
    """One element's move as far towards a point as it can go, facing that way unless told."""
    base = field.elements[i].base
    end = base.placed(goal, round(bearing(base.centre, goal)) if facing is None else facing)
    most = allowance(field, i, field.footing(i).bad) - 0.02
    start, to = base.placed(base.centre, end.facing), end
    if (whole := base.travel(end)) > most:
        turning = base.travel(start)
        to = start.part_way(end, (most - turning) / (whole - turning) if turning < most else 0)
    return Move(field.elements[i].name, max(round(to.x, 2), 0), max(round(to.y, 2), 0), to.facing)


def _moves(field: Field, group: Sequence[int]) -> Iterator[Action]:
    names = labels(field, group)
    yield from attacks(field, group)
    yield from (Advance(names, wheel=wheel) for wheel in (0, -WHEEL, WHEEL))
    if len(group) == 1:
        base = field.elements[group[0]].base
        yield step_towards(field, group[0], base.point(-100), base.facing)
        yield step_towards(field, group[0], base.point(-100))


def moves_to(field: Field, group: Sequence[int], goal: Point) -> Iterator[Action]:
    """What pointing at a place could mean for an element or a group."""
    base, names = field.elements[group[0]].base, labels(field, group)
    if field.now.phase == "deploy":
        yield Place(names, round(goal[0] - 0.5) + 0.5, round(goal[1] * 4) / 4, base.facing)
        return
    if len(group) == 1:
        yield step_towards(field, group[0], goal, base.facing)
        yield step_towards(field, group[0], goal)
    places = [base.local(field.elements[i].base.front) for i in group]
    front = base.point(max(a for a, _ in places), sum(r for _, r in places) / len(places))
    far = round(abs(complex(*goal) - complex(*front)), 1)
    yield Advance(names, min(far, 100))
    wheel = round(turn_between(base.facing, bearing(front, goal)))
    yield from (
        Advance(names, min(far, 100), w)
        for w in (wheel, wheel // 2, wheel // 4)
        if 0 < abs(w) <= 90
    )


def targets(field: Field, mage: int, row: Rite) -> list[int]:
    """The elements at which a ritual might be aimed, the nearest first."""
    element = field.elements[mage]
    if row.target == "none":
        return [NOBODY]
    if row.in_contact:
        return casting.facing(field, mage)
    if row.target == "general":
        generals = [i for (side, _), i in field.generals.items() if side != element.side]
        return sorted(
            (i for i in generals if not field.elements[i].lost),
            key=lambda i: crowd.between(field.rows, mage, i),
        )
    side = element.side if row.target == "friend" else 1 - element.side
    near = field.within(element.base, rituals.reach(row), side)
    return near or [mage] * (row.target == "ground")


def ritual_at(
    field: Field, mage: int, row: Rite, target: int, pips: int, aiding: Sequence[int] = ()
) -> Enact:
    """A ritual on an element, or on the ground where it stands."""
    name, aiders = field.elements[mage].name, labels(field, aiding)
    if row.target == "ground":
        base = field.elements[target].base
        return Enact(name, row.name, pips, "", aiders, round(base.x, 2), round(base.y, 2))
    return Enact(
        name, row.name, pips, "" if target == NOBODY else field.elements[target].name, aiders
    )


def castings(field: Field, mage: int, at: int = NOBODY) -> Iterator[Action]:
    """A mage's spells and rituals: at one element, or at the few that are nearest."""
    element, rules = field.elements[mage], field.rules
    others = [i for i in casting.ready(field) if i != mage]
    others.sort(key=lambda i: crowd.between(field.rows, mage, i))
    sizes = range(min(rules.magic.most_aiding, 2) + 1)
    circles = [aid for size in sizes for aid in combinations(others[:2], size)]
    efforts = range(1, min(element.level, field.now.saved[element.command]) + 1)
    near = field.within(element.base, rules.magic.range, 1 - element.side)[:NEAREST]
    for target in labels(field, near if at == NOBODY else [at]):
        yield from (
            Cast(element.name, target, p, labels(field, aid)) for p in efforts for aid in circles
        )
    for name in field.now.sides[element.side].rituals:
        row = rituals.rite(rules, name)
        aimed = (
            targets(field, mage, row)[:NEAREST] if at == NOBODY else [at] * (row.target != "none")
        )
        yield from (ritual_at(field, mage, row, target, p) for target in aimed for p in efforts)


def proposals(field: Field) -> Iterator[Action]:
    now = field.now
    yield Done()
    if now.phase == "move":
        for command in (command for command, pips in enumerate(now.pips) if pips):
            yield Hold(command + 1)
            members = free(field, command)
            for body in field.bodies(members):
                yield from _moves(field, body)
                for i in body if len(body) > 1 else ():
                    yield from attacks(field, [i])
    elif now.phase == "magic":
        for mage in casting.ready(field):
            yield from castings(field, mage)
    elif now.phase in ("shoot", "reply"):
        for i in field.shooters[now.chooser]:
            name = field.elements[i].name
            yield from (
                Shoot(name, field.elements[j].name) for j in shooting.open_targets(field, i)
            )
    elif now.phase == "fight":
        yield from map(Fight, labels(field, melee.fighters(field)))


def whims(field: Field, random: Random) -> list[Action]:
    """A few actions of any kind for one element or body, picked blindly."""
    now = field.now
    if now.phase != "move" or not any(now.pips):
        return list(proposals(field))
    command = random.choice([command for command, pips in enumerate(now.pips) if pips])
    if not (members := free(field, command)):
        return [Hold(command + 1)]
    i = random.choice(members)
    group = random.choice([[i], next(body for body in field.bodies(members) if i in body)])
    goal = field.elements[i].base.point(random.uniform(-2, 6), random.uniform(-4, 4))
    return [*_moves(field, group), *moves_to(field, group, goal), Hold(command + 1)]
