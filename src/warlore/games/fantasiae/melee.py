"""Close combat: lining up, who counts as support or overlap, and fighting it out."""

from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop_crowd import NOBODY
from warlore.engine import effects
from warlore.engine.table import Table
from warlore.games.fantasiae.combat import COMBAT, Situation, exchange, in_melee
from warlore.games.fantasiae.field import Field, whole_side
from warlore.games.fantasiae.movement import carried
from warlore.games.fantasiae.outcomes import pursue, suffer
from warlore.games.fantasiae.rows import Fate
from warlore.games.fantasiae.troops import pursuit

CONTACT = "DBA 3.0, Contact"


def _conform(field: Field, i: int, enemy: int) -> bool:
    """Line an element up on an enemy whom its front touches, if it has room."""
    base, other = field.elements[i].base, field.elements[enemy].base
    contact = base.contact(other)
    edge = (
        other.side_of(base.centre) if not contact or contact.theirs == "corner" else contact.theirs
    )
    to = base.against(other, edge)
    if base.travel(to) > base.width or not field.has_room(i, to):
        return False
    field.place(i, to)
    return True


def _face(field: Field, i: int, enemy: int) -> bool:
    """Turn an element to face an enemy, with its second rank if there is no room otherwise."""
    element, behind = field.elements[i], field.neighbours(i).behind
    to = element.base.against(field.elements[enemy].base)
    if field.has_room(i, to):
        field.place(i, to)
        return True
    if behind == NOBODY or field.elements[behind].rank == "camp":
        return False
    second = carried([element.base, field.elements[behind].base], to)[1]
    if (
        field.engaged(behind)
        or not field.has_room(i, to, behind)
        or not field.has_room(behind, second, i)
    ):
        return False
    field.place(i, to)
    field.place(behind, second)
    return True


def line_up(field: Field, table: Table) -> None:
    """After the moves, those in contact line up, and those caught in flank or rear turn to face."""
    elements = field.elements
    for i, enemy in sorted(
        crowd.pressing(field.rows), key=lambda p: elements[p[0]].side != field.now.player
    ):
        fixed = field.engaged(i) or field.troops[i].no_charge or elements[i].rank == "camp"
        if not fixed and _conform(field, i, enemy):
            table.log(f"{elements[i].name} lines up on {elements[enemy].name}.", CONTACT)
        caught = field.neighbours(i).opponent
        if caught == NOBODY:
            if (
                not field.engaged(enemy)
                and elements[enemy].rank != "camp"
                and not fixed
                and _conform(field, enemy, i)
            ):
                table.log(f"{elements[enemy].name} lines up on {elements[i].name}.", CONTACT)
        elif field.neighbours(caught).opponent == NOBODY and _face(field, caught, i):
            table.log(f"{elements[caught].name} turns to face {elements[i].name}.", CONTACT)


def opponent(field: Field, i: int) -> int:
    """Whom an element fights now. One on the flank of a busy enemy only helps."""
    enemy = field.neighbours(i).opponent if field.fresh(i) else NOBODY
    if enemy == NOBODY or not field.fresh(enemy):
        return NOBODY
    return enemy if field.neighbours(enemy).opponent in (i, NOBODY) else NOBODY


def fighters(field: Field) -> list[int]:
    """One element of each combat that may be left to fight, the bounding side's if it can be."""
    pairs = dict(crowd.opposed(field.rows))
    return [
        i
        for i, enemy in pairs.items()
        if field.fresh(i)
        and field.fresh(enemy)
        and (
            enemy not in pairs or (pairs[enemy] == i and field.elements[i].side == field.now.player)
        )
    ]


def situation(field: Field, i: int, enemy: int) -> Situation:
    troops, near = field.troops, field.neighbours(i)
    troop, ground, theirs = troops[i], field.footing(i), field.footing(enemy)
    overlaps = 0
    for flanker, friend, corner, alongside in (
        (near.right, near.beside_right, near.corner_right, near.alongside_right),
        (near.left, near.beside_left, near.corner_left, near.alongside_left),
    ):
        at_corner = corner != NOBODY and friend == NOBODY and not troop.loose
        overlaps += flanker == NOBODY and (at_corner or alongside != NOBODY)
    sideways = [bool(support.beside) for support in troop.row.support]
    beside = (near.beside_left, near.beside_right) if True in sideways else ()
    defends = troop.row.arm == "foot" and ground.defence > theirs.defence
    return Situation(
        field.elements[i].leads,
        ground.bad and not defends,
        (ground.hill and field.uphill(i, enemy)) or (theirs.river and not ground.river),
        troops[near.behind] if False in sideways and near.behind != NOBODY else None,
        tuple([troops[friend] for friend in beside if friend != NOBODY]),
        overlaps,
        near.flankers,
        field.bent(ground.defence if defends else 0, "combat", i),
    )


def _turned(field: Field, table: Table, i: int, fate: Fate) -> Fate:
    element, in_force = field.elements[i], field.now.in_force
    changed = effects.turned(fate, element.name, in_force)
    changed = effects.turned(changed, whole_side(element.side), in_force)
    if changed != fate:
        table.log(f"For {element.name}, a ritual turns {fate!r} into {changed!r}.", COMBAT)
    return changed  # type: ignore[return-value]


def clash(field: Field, table: Table, i: int, enemy: int) -> tuple[Fate, Fate]:
    """Roll for a combat, and give what is to become of each."""
    names = field.elements[i].name, field.elements[enemy].name
    ours, theirs = situation(field, i, enemy), situation(field, enemy, i)
    if table.telling:
        a, b = (f"{n} ({p})" if str(p) else n for n, p in zip(names, (ours, theirs), strict=True))
        table.log(f"{a} fights {b}.", COMBAT)
    troops = field.troops[i], field.troops[enemy]
    stances = in_melee(field.rules, *troops, ours), in_melee(field.rules, *troops[::-1], theirs)
    fates = exchange(table, *stances, "melee", names)
    if field.now.in_force:
        return _turned(field, table, i, fates[0]), _turned(field, table, enemy, fates[1])
    return fates


def fight(field: Field, table: Table, i: int, enemy: int) -> None:
    fates = clash(field, table, i, enemy)
    field.act(i, enemy)
    for loser, winner, fate, other in ((i, enemy, *fates), (enemy, i, *fates[::-1])):
        if fate == "stands" or field.elements[loser].lost:
            continue
        near = None if field.elements[winner].lost else field.neighbours(winner)
        suffer(field, table, loser, fate, "combat")
        if not near or other != "stands":
            continue
        for flanker in (near.left, near.right, near.rear):
            if flanker not in (NOBODY, loser):
                suffer(field, table, flanker, _turned(field, table, flanker, "recoils"), "combat")
        far = pursuit(field.rules, field.troops[winner], field.troops[loser])
        if far and near.opponent == loser:
            pursue(field, table, winner, far)


def fight_all(field: Field, table: Table) -> None:
    for i in fighters(field):
        if (enemy := opponent(field, i)) != NOBODY:
            fight(field, table, i, enemy)
