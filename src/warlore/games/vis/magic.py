"""Optional rule: combined schools of magic. Each is a rulebook row, which this applies."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from warlore.engine.effects import Clear, Damage, Destroy, Effect, InForce, Modify, Set
from warlore.engine.rulebook import Rules
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.vis.actions import Cast
from warlore.games.vis.command import command_distance
from warlore.games.vis.deeds import Deed, decide
from warlore.games.vis.ground import apart, free_place, nearest
from warlore.games.vis.morale import weakened
from warlore.games.vis.position import (
    COMMANDERS,
    Base,
    LeaderBase,
    Moment,
    Officer,
    Piece,
    Position,
    condition,
)
from warlore.games.vis.rows import MOMENTS, NEW_ORDERS, STATUSES, School

N = TypeVar("N", int, float)

RULE = "Vis Magica, Combined Schools"
PROPOSED = 2
"""Targets on each side that are offered to a caster. Any other may be named."""


def title(school: School) -> str:
    return f"{school.name.title()} Magic"


def cited(school: School) -> str:
    return f"Vis Magica, {title(school)}"


def row(rules: Rules, name: str) -> School:
    if not rules.magic.enabled:
        raise Illegal("combined schools are switched off", RULE)
    school: School = rules.schools[name]
    return school


def needs(rules: Rules, school: School) -> Sequence[str]:
    named = school.needs or rules.shock.schools
    return () if "any" in named else named


def check_schools(rules: Rules, school: School, who: object, has: Sequence[str]) -> None:
    needed = needs(rules, school)
    if lacking := " and ".join(name.title() for name in needed if name not in has):
        wants = " and ".join(map(str.title, needed))
        raise Illegal(f"{who} lacks {lacking}: {title(school)} needs {wants}", cited(school))
    if not needed and len(set(has)) < 2:
        raise Illegal(f"{who} needs more than one school to combine them", RULE)


def check_points(school: School, who: object, points: int, has: int) -> None:
    if points > has:
        raise Illegal(f"{who} has {has} magic points, and this needs {points}", cited(school))


def effects(school: School, points: int, reverse: bool = False) -> list[Effect]:
    """What so many points do, cast this way."""
    times, over = divmod(points, school.cost)
    if over or (times != 1 and not school.scales):
        each = " for each step" if school.scales else ""
        raise Illegal(f"the cost is {school.cost}{each}, not {points}", cited(school))
    if reverse and not school.reversible:
        raise Illegal(f"{title(school)} cannot be reversed", cited(school))
    cast: list[Effect] = []
    for effect in school.effects:
        back = reverse and effect.on == "target"
        if isinstance(effect, Modify):
            cast.append(replace(effect, by=effect.by * (-times if back else times)))
        elif back and isinstance(effect, Set | Clear):
            cast.append((Clear if isinstance(effect, Set) else Set)(effect.status))
        else:
            cast += [effect] * (times if isinstance(effect, Damage) else 1)
    return cast


def floored(rules: Rules, before: N, after: N) -> N:
    """Magic lowers a distance, a roll or command points only so far."""
    return after if after >= before else max(after, min(before, rules.magic.floor))


def spotting_score(rules: Rules, position: Position, brigade: Piece, rolled: int) -> int:
    return floored(rules, rolled, int(position.modified(rolled, "spotting", brigade)))


class Spell(NamedTuple):
    caster: Officer
    school: School
    target: Piece
    points: int
    effects: Sequence[Effect]
    """With Order Magic's new orders filled in."""


class Casting(Deed[Cast]):
    kind = Cast

    @property
    def when(self) -> str:
        return self.moment.how or "any"

    def _casters(self) -> Iterator[tuple[Officer, School]]:
        """Each with the schools that he has and can pay for. No other is noted as assumed."""
        schools = [entry.value for entry in self.rules.rulebook.rows["schools"].values()]
        for caster, school in product(self.position.officers_of(self.side), schools):
            paid = school.cost <= caster.magic_left
            if paid and {*needs(self.rules, school)} <= {*caster.schools}:
                yield caster, school

    def proposals(self) -> Iterator[Cast]:
        """At a pause for magic, only what bears on that moment is offered."""
        pause = self.moment.name == "magic"
        for caster, school in self._casters():
            if school.when != self.when and (pause or school.when != "any"):
                continue
            most = min(caster.magic_left, 6 * school.cost)
            paid = range(school.cost, most + 1, school.cost) if school.scales else (0,)
            reorders = Set(NEW_ORDERS) in school.effects
            for target in self._targets(caster, school):
                for reverse in (False, True)[: 1 + school.reversible]:
                    for orders in self.rules.orders if reorders else ("",):
                        for points in paid:
                            yield Cast(caster.id, school.name, target.id, points, reverse, orders)

    def _targets(self, caster: Officer, school: School) -> Sequence[Piece]:
        """The pieces that a pause is for; or else the nearest of each side."""
        position, moment = self.position, self.moment
        if school.target in ("roll", "shot"):
            return [position.piece(moment.piece)]
        pieces: Sequence[Piece] = (
            position.officers if school.target == "officer" else position.bases
        )
        aimed = [effect for effect in school.effects if effect.on == "target"]
        fit = [piece for piece in pieces if all(self._can_fall(effect, piece) for effect in aimed)]
        concerned = [piece for piece in fit if piece.id in (moment.piece, moment.other)]
        if concerned or (moment.piece and school.when == "any"):
            return concerned
        sides = ([piece for piece in fit if piece.side == side] for side in (0, 1))
        return [piece for side in sides for piece in nearest(caster, side, PROPOSED)]

    def _can_fall(self, effect: Effect, piece: Piece) -> bool:
        if isinstance(effect, Modify) and effect.what.startswith("command"):
            return isinstance(piece, Officer) and piece.rank in COMMANDERS
        if isinstance(effect, Set | Clear) and effect.status == "grounded":
            return isinstance(piece, Base) and piece.kind(self.rules).arm == "flyers"
        return True

    def check(self, action: Cast) -> Spell:
        caster, school = (
            self.position.officer(action.caster, self.side),
            row(self.rules, action.school),
        )
        check_schools(self.rules, school, caster, caster.schools)
        points = action.points or school.cost
        check_points(school, caster, points, caster.magic_left)
        if school.when not in ("any", self.when):
            raise Illegal(f"{title(school)} is cast {MOMENTS[school.when]}", cited(school))
        target = self._check_target(caster, school, action)
        cast = effects(school, points, action.reverse)
        if (Set(NEW_ORDERS) in cast) != bool(action.orders):
            problem = "gives no orders" if action.orders else "needs the new orders"
            raise Illegal(f"{title(school)} {problem}", cited(school))
        if action.orders:
            orders = Set(self.rules.orders[action.orders].name)
            cast = [orders if effect == Set(NEW_ORDERS) else effect for effect in cast]
        aimed = [effect for effect in cast if effect.on == "target"]
        for effect in cast:
            if not self._can_fall(effect, piece := target if effect in aimed else caster):
                wanted = "an officer" if isinstance(effect, Modify) else "a flyer"
                raise Illegal(f"{piece} is not {wanted}", cited(school))
        if aimed and not any(self._changes(effect, target) for effect in aimed):
            raise Illegal(f"that would change nothing for {target}", cited(school))
        return Spell(caster, school, target, points, cast)

    def _check_target(self, caster: Officer, school: School, action: Cast) -> Piece:
        position, rule = self.position, cited(school)
        target = position.piece(action.target)
        if school.target in ("roll", "shot"):
            if target.id != self.moment.piece:
                raise Illegal(f"this {school.target} is for {self.moment.piece}", rule)
        elif school.target == "officer":
            position.officer(target.id)
        else:
            position.base(target.id)
        whose = "friend" if target.side == caster.side else "enemy"
        if not action.reverse and school.whose not in ("any", whose):
            wanted = "a friend" if school.whose == "friend" else "an enemy"
            raise Illegal(f"{title(school)} is cast on {wanted}", rule)
        reach = school.range or self.rules.magic.range
        if reach and apart(self.rules, caster, target) > reach:
            raise Illegal(f"{target} is more than {position.scale(reach)} from {caster}", rule)
        return target

    def _changes(self, effect: Effect, piece: Piece) -> bool:
        if isinstance(effect, Set | Clear) and isinstance(piece, Base):
            has = effect.status in (*condition(piece), piece.orders)
            return has == isinstance(effect, Clear)
        if isinstance(effect, Modify) and isinstance(piece, Officer):
            if effect.what == "command points":
                return self._points_after(effect, piece) != piece.command_points
            if effect.what == "command rank":
                lasting = InForce(effect, "", self.side, (piece.id,), "")
                after = self.position.but(in_force=(*self.position.in_force, lasting))
                before = command_distance(self.rules, self.position, piece)
                return command_distance(self.rules, after, piece) != before
        return True

    def _points_after(self, effect: Modify, officer: Officer) -> int:
        return floored(self.rules, officer.command_points, effect.applied(officer.command_points))

    def do(self, action: Cast) -> Position:
        spell = self.check(action)
        caster, left = spell.caster, spell.caster.magic_left - spell.points
        self.table.log(
            f"{caster} casts {title(spell.school)} on {spell.target}. "
            f"Magic points spent: {spell.points}; left: {left}.",
            cited(spell.school),
        )
        position = self.position.change(caster, magic_left=left)
        for effect in spell.effects:
            if piece := position.find(spell.target.id if effect.on == "target" else caster.id):
                position = self._apply(position, spell.school, effect, piece)
        return position

    def _apply(self, position: Position, school: School, effect: Effect, piece: Piece) -> Position:
        table, rule = self.table, cited(school)
        if isinstance(effect, Set | Clear):
            return self._mark(position, effect, position.base(piece.id), rule)
        if isinstance(effect, Destroy):
            table.log(f"{piece} is destroyed.", rule)
            return position.without(piece)
        if isinstance(effect, Damage) and not isinstance(piece, LeaderBase):
            return weakened(table, position, piece, table.roll(effect.amount, "damage"), rule)
        if isinstance(effect, Modify) and effect.what == "command points":
            points = self._points_after(effect, position.officer(piece.id))
            table.log(f"Command points of {piece}: now {points}.", rule)
            return position.change(piece, command_points=points)
        lasting = InForce(effect, school.name, self.side, (piece.id,), school.lasts)
        position = position.but(in_force=(*position.in_force, lasting))
        if isinstance(effect, Modify) and effect.what == "command rank":
            reach = command_distance(self.rules, position, position.officer(piece.id))
            told = f"command distance {position.scale(reach)}"
        else:
            told = in_words(position, effect)
        table.log(f"{piece}, for the {school.lasts}: {told}.", rule)
        return position

    def _mark(self, position: Position, effect: Set | Clear, base: Base, rule: str) -> Position:
        status, given = effect.status, isinstance(effect, Set)
        if status not in STATUSES:
            place = free_place(position, base, base.place)
            spot = position.scale.spot(place)
            self.table.log(f"{base}, at {spot}, must {status} at once.", rule)
            position = position.stopped(base).change(base, orders=status, place=place)
            return position.then(Moment("obey", base.side, base.id))
        self.table.log(f"{base} is {'now' if given else 'no longer'} {status}.", rule)
        if status != "shaken":
            return position.change(base, **{status: given})
        if base.morale == "routed":
            return position
        return position.change(base, morale="shaken" if given else "good")


def in_words(position: Position, effect: Effect) -> str:
    if not isinstance(effect, Modify):
        return str(effect).rstrip(".")
    if effect.what in ("move", "shooting distance"):
        return f"{effect.what} {'+' if effect.by > 0 else '-'}{position.scale(abs(effect.by))}"
    return f"{effect.what} {effect.by:+}"


def offer_magic(table: Table, position: Position, moment: Moment) -> Position:
    """A pause, made only if this side has magic that bears. Each casting may be answered."""
    coming = next((m for m in position.agenda if m.name != "magic"), moment)
    if moment.piece not in ("", coming.piece):
        return position  # What the pause was for has been called off.
    reply = replace(moment, side=1 - moment.side)
    again = (
        position.then(moment) if position.agenda[:1] == (reply,) else position.then(moment, reply)
    )
    casting = Casting(table, again, moment)
    if not casting.possible():
        return position
    return (
        decide(f"{_occasion(table.rules, position, moment, coming)} Any magic?", [casting])
        or position
    )


def _occasion(rules: Rules, position: Position, moment: Moment, coming: Moment) -> str:
    if moment.how == "command":
        return "The command points are rolled."
    piece, other = position.piece(moment.piece), position.find(moment.other)
    if moment.how == "spotting":
        return (
            f"The roll to spot {piece} is {spotting_score(rules, position, piece, coming.number)}."
        )
    if other is None:
        return f"{piece} is about to check morale."
    if coming.name == "melee":
        return f"{piece} is about to fight {other}."
    shoots = coming.name == "shot"
    gap = position.scale(
        apart(rules, piece, other) if shoots else piece.place.distance(other.place)
    )
    return f"{piece} is about to {'shoot at' if shoots else 'charge'} {other}, {gap} away."


def spent(position: Position, piece: Piece) -> Position:
    """End the magic that was for this piece's roll or shot."""
    left = (e for e in position.in_force if e.until != "roll" or piece.id not in e.targets)
    return position.but(in_force=tuple(left))


def ended(table: Table, position: Position, until: str) -> Position:
    """End the magic that lasts for the phase, or for the turn."""
    for lasting in position.in_force:
        if lasting.until == until and (piece := position.find(lasting.targets[0])):
            school = table.rules.schools[lasting.spell]
            table.log(f"{title(school)} on {piece} ends with the {until}.", cited(school))
    left = (lasting for lasting in position.in_force if lasting.until not in (until, "roll"))
    return position.but(in_force=tuple(left))
