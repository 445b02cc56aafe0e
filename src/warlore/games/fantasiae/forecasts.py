"""The exact odds of an action, in words, before a player commits to it."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from warlore.board.tabletop_crowd import NOBODY
from warlore.engine.branches import Brancher, chances
from warlore.engine.table import Action, Table
from warlore.games.fantasiae import casting, magic, melee, movement, rituals, shooting
from warlore.games.fantasiae.actions import Attack, Cast, Enact, Fight, Shoot
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.options import labels

Roll = Callable[[Table], str]


def _fates(field: Field, elements: Sequence[int], fates: Sequence[str]) -> str:
    told = [
        f"{name} {'is ' * (fate == 'destroyed')}{fate}"
        for name, fate in zip(labels(field, elements), fates, strict=True)
        if fate != "stands"
    ]
    return ", ".join(told) or "no effect"


def _tired(field: Field, mage: int, depleted: bool) -> str:
    element = field.elements[mage]
    return f"; {element.name} is {'destroyed' if element.depleted else 'depleted'}" * depleted


def _fight(field: Field, i: int) -> Roll | None:
    if (enemy := melee.opponent(field, i)) == NOBODY:
        return None
    return lambda table: _fates(field, (i, enemy), melee.clash(field, table, i, enemy))


def _attack(field: Field, order: Attack) -> Roll | None:
    """The combat that the target would face if nothing else moved."""
    plan, field = movement.plan(field, order), field.copy()
    for i, base in zip(plan.movers, plan.places, strict=True):
        field.place(i, base)
    field.set(acted=frozenset())
    melee.line_up(field, Brancher(field.rules))
    front = field.neighbours(field.find(order.target)).front
    return _fight(field, plan.movers[0] if front == NOBODY else front)


def _shot(field: Field, order: Shoot) -> Roll:
    shooters, target = shooting.aim(field, order, field.now.chooser)
    return lambda table: _fates(
        field, (shooters[0], target), shooting.volley(field, table, shooters, target)
    )


def _spell(field: Field, order: Cast) -> Roll:
    (mage, pips, aiding), target = casting.aim(field, order)

    def roll(table: Table) -> str:
        struck = magic.strike(table, pips, casting.resistance(field, mage, target), len(aiding))
        return _fates(field, (target, mage), (struck.target, struck.caster)) + _tired(
            field, mage, struck.depleted
        )

    return roll


def _ritual(field: Field, order: Enact) -> Roll:
    row, (mage, pips, aiding), *_ = rituals.prepare(field, order)

    def roll(table: Table) -> str:
        rolled = magic.ritual(table, pips, row.difficulty, len(aiding))
        told = f"{row.name} {'works' if rolled.success else 'fails'}"
        return told + _tired(field, mage, rolled.depleted)

    return roll


def forecast(field: Field, action: Action) -> dict[str, Fraction]:
    """The likeliest first. Empty if no dice decide."""
    roll: Roll | None = None
    match action:
        case Attack():
            roll = _attack(field, action)
        case Fight(name):
            roll = _fight(field, field.find(name))
        case Shoot():
            roll = _shot(field, action)
        case Cast():
            roll = _spell(field, action)
        case Enact():
            roll = _ritual(field, action)
    odds = chances(roll, field.rules) if roll else {}
    return dict(sorted(odds.items(), key=lambda item: -item[1]))
