"""Shooting: the range band and the modifiers. The casualties come from the book."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal

from warlore.board.tabletop import turn_between
from warlore.engine.effects import Modify
from warlore.engine.fields import About
from warlore.engine.rulebook import Rules
from warlore.engine.table import Table
from warlore.errors import BadInput, Illegal
from warlore.games.vis.actions import Shoot
from warlore.games.vis.deeds import BOOK, Deed, ask_number
from warlore.games.vis.ground import CONTACT, apart, held, nearest, towards
from warlore.games.vis.magic import Casting, floored, spent
from warlore.games.vis.morale import weakened
from warlore.games.vis.position import Base, Moment, Position, magic_before, morale_check
from warlore.games.vis.rows import Weapon

RULE = "Moving Fires"
Band = Literal["short", "long", "out"]
Distance = Annotated[float, About("inches between the bases", 0, 1000, usual=range(2, 16))]
Short = Annotated[float, About("the weapon's short range", 0, 1000)]
Long = Annotated[float, About("the weapon's long range", 0, 1000)]


def band(distance: float, short: float, long: float) -> Band:
    if short > long:
        raise BadInput(f"short range, {short:g}, is more than long range, {long:g}")
    return "short" if distance <= short else "long" if distance <= long else "out"


def _weapon(rules: Rules, base: Base) -> Weapon:
    if not (weapon := base.missiles(rules)):
        raise Illegal(f"{base} has nothing to shoot with")
    return weapon


def _counted(rules: Rules, position: Position, base: Base, target: Base) -> float:
    measured = apart(rules, base, target)
    return floored(rules, measured, position.modified(measured, "shooting distance", base))


def _magic_could_add(table: Table, position: Position, base: Base) -> float:
    """The most that the side's casters could take off this base's distance."""
    casting = Casting(table, position, Moment("magic", base.side, base.id, how="shooting"))
    best: dict[str, float] = {}
    for cast in casting.legal():
        caster, school, *_ = casting.check(cast)
        times = caster.magic_left // school.cost if school.scales else 1
        for effect in school.effects:
            if isinstance(effect, Modify) and effect.what == "shooting distance":
                best[caster.id] = max(best.get(caster.id, 0), -effect.by * times)
    return sum(best.values())


def check_shot(table: Table, position: Position, base: Base, target: Base) -> None:
    """A target out of range may be named, so long as magic could bring it within."""
    weapon = _weapon(table.rules, base)
    if base.shot:
        raise Illegal(f"{base} has already shot this turn", RULE)
    over = _counted(table.rules, position, base, target) - weapon.long
    if over > 0 and over > _magic_could_add(table, position, base):
        away, reach = position.scale(apart(table.rules, base, target)), position.scale(weapon.long)
        raise Illegal(f"{target} is {away} away, and {base} shoots only {reach}")


def shot(base: Base, target: Base, how: str = "") -> list[Moment]:
    pause = magic_before("shooting", base.side, base.id, target.id)
    return [*pause, Moment("shot", base.side, base.id, target.id, how)]


class Shooting(Deed[Shoot]):
    kind = Shoot

    def proposals(self) -> Iterator[Shoot]:
        enemies = self.position.bases_of(1 - self.side)
        for base in self.position.bases_of(self.side):
            if not base.shot and base.missiles(self.rules):
                faced = (e for e in nearest(base, enemies, len(enemies)) if self._faces(base, e))
                yield from (Shoot(base.id, enemy.id) for enemy in islice(faced, 3))

    def _faces(self, base: Base, target: Base) -> bool:
        off = turn_between(base.place.facing, towards(base, target.place.centre))
        return bool(abs(off) <= self.rules.shooting.arc + CONTACT)

    def check(self, action: Shoot) -> tuple[Base, Base]:
        position = self.position
        base = position.base(action.base, self.side)
        target = position.base(action.target, 1 - self.side)
        if base.fled:
            raise Illegal(f"{base} evaded, and did not end facing the enemy", "Amendment 1")
        check_shot(self.table, position, base, target)
        if state := held(self.rules, position, base):
            raise Illegal(f"{base} is {state}, and cannot shoot", RULE)
        if not self._faces(base, target):
            raise Illegal(f"{base} is not facing {target}", RULE)
        return base, target

    def do(self, action: Shoot) -> Position:
        return self.position.then(*shot(*self.check(action)))


def settle_shot(table: Table, position: Position, moment: Moment) -> Position:
    """`how` is "parting" for the shot before an evade."""
    rules, scale, parting = table.rules, position.scale, moment.how == "parting"
    base, target = position.base(moment.piece), position.base(moment.other)
    weapon, rule = _weapon(rules, base), "Amendment 1" if parting else RULE
    measured, counted = apart(rules, base, target), _counted(rules, position, base, target)
    shoots = "takes a parting shot" if parting else "shoots"
    told = f"{base} {shoots} at {target}, {scale(measured)} away"
    if counted != measured:
        told += f", which magic makes {scale(counted)}"
    if (reached := band(counted, weapon.short, weapon.long)) == "out":
        table.log(f"{told}: out of range, so the shot is held.", rule)
        return spent(position, base)
    told += f": {reached} range"
    if parting or base.moved:
        told += f", {rules.evade.shooting:+} for moving"
    if bonus := position.modified(0, "shooting", base):
        told += f", {bonus:+} by magic"
    loss = ask_number(table, base.side, f"{told}. What strength does the book take off?", range(4))
    table.log(f"{told}.{'' if loss else ' No casualties.'}", rule)
    position = weakened(table, spent(position, base).change(base, shot=True), target, loss, BOOK)
    return position.then(*morale_check(target, "combat")) if loss else position
