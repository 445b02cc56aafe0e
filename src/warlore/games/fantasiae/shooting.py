"""Distant shooting: who can shoot at whom, who joins in, and who shoots back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from warlore.board import tabletop_crowd as crowd
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.fantasiae.actions import Shoot, listed
from warlore.games.fantasiae.combat import Situation, exchange, shooting_at, under_fire
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.outcomes import suffer
from warlore.games.fantasiae.rows import Fate

SHOOTING = "DBA 3.0, Shooting"


def hindrance(field: Field, i: int) -> str:
    """Why an element cannot shoot now, if it cannot."""
    element, troop = field.elements[i], field.troops[i]
    if not troop.row.range:
        return "has nothing to shoot with"
    if not field.fresh(i):
        return "has already shot"
    if element.name in field.now.hurried:
        return "has moved too far to shoot"
    if troop.own_bound and element.side != field.now.player:
        return "shoots only in its own bound"
    return "is in close combat" if field.engaged(i) else ""


def targets(field: Field, i: int) -> Iterator[int]:
    """The enemies in range, arc and sight that are not in close combat, the nearest first."""
    reach = field.bent(field.troops[i].row.range, "range", i)
    if reach <= 0:
        return
    seen = crowd.in_sight(field.rows, crowd.numbers(i), reach * 1.0, field.rules.shooting.arc)
    for _, j in sorted(seen):
        if not field.engaged(j) and not field.land.screened(
            field.elements[i].base, field.elements[j].base
        ):
            yield j


def open_targets(field: Field, i: int) -> Iterator[int]:
    """Those it can shoot at now. No element is shot at twice in a bound."""
    if not hindrance(field, i):
        yield from (j for j in targets(field, i) if field.elements[j].name not in field.now.shot_at)


def volleys(field: Field, side: int) -> dict[int, list[int]]:
    """For each target, the shooters to whom it is the nearest."""
    found = defaultdict(list)
    for i in field.shooters[side]:
        for target in open_targets(field, i):
            found[target].append(i)
            break
    return found


def any_shot(field: Field, side: int) -> bool:
    return any(True for i in field.shooters[side] for _ in open_targets(field, i))


def aim(field: Field, order: Shoot, side: int) -> tuple[list[int], int]:
    """The shooters and their target. Raises `Illegal` if the shot cannot be taken."""
    i, target = field.find(order.element, side), field.find(order.target, 1 - side)
    if why := hindrance(field, i):
        raise Illegal(f"{order.element} {why}", SHOOTING)
    if target not in open_targets(field, i):
        raise Illegal(
            f"{order.element} cannot shoot at {order.target}: a target must be in range, ahead, "
            "in sight, out of close combat, and not yet shot at",
            SHOOTING,
        )
    aiding = [j for j in volleys(field, side).get(target, ()) if j != i]
    return [i, *aiding[: field.rules.shooting.most_aiding]], target


def replies(field: Field, target: int, shooter: int) -> bool:
    return not hindrance(field, target) and shooter in targets(field, target)


def volley(field: Field, table: Table, shooters: Sequence[int], target: int) -> tuple[Fate, Fate]:
    """Roll for a shot, and give what is to become of the first shooter and of the target."""
    i, troops, ground = shooters[0], field.troops, field.footing(target)
    reply = replies(field, target, i)
    other = ground.cover + (field.bent(0, "shooting", target) if reply else 0)
    under = under_fire(
        field.rules,
        troops[target],
        Situation(field.elements[target].leads, ground.bad, other=other),
        len(shooters) - 1,
        troops[i] if reply else None,
    )
    place = Situation(bad_going=field.footing(i).bad, other=field.bent(0, "shooting", i))
    names = field.elements[i].name, field.elements[target].name
    return exchange(table, shooting_at(troops[i], troops[target], place), under, "shooting", names)


def shoot(field: Field, table: Table, shooters: Sequence[int], target: int) -> None:
    i, reply = shooters[0], replies(field, target, shooters[0])
    names = field.elements[i].name, field.elements[target].name
    if table.telling:
        who, back = listed([field.elements[j].name for j in shooters]), ", who shoots back" * reply
        table.log(f"Shooting by {who} at {names[1]}{back}.", SHOOTING)
    fates = volley(field, table, shooters, target)
    field.act(*shooters, *[target] * reply)
    field.set(shot_at=field.now.shot_at.union(names if reply else names[1:]))
    suffer(field, table, target, fates[1], "shooting")
    suffer(field, table, i, fates[0], "shooting")


def shoot_all(field: Field, table: Table, side: int) -> None:
    for target, shooters in volleys(field, side).items():
        able = [i for i in shooters if not field.elements[i].lost]
        if able and not field.elements[target].lost and target in open_targets(field, able[0]):
            shoot(field, table, able[: 1 + field.rules.shooting.most_aiding], target)
