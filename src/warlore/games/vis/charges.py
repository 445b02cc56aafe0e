"""Charges. All are declared, and then each in turn is reacted to and run."""

from collections.abc import Iterator
from math import dist

from msgspec.structs import replace

from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.vis import evading, ground, halt
from warlore.games.vis.actions import Charge, Evade, Move, React, Receive
from warlore.games.vis.beasts import first_fright
from warlore.games.vis.deeds import BOOK, Deed, ask, decide
from warlore.games.vis.deployment import deploy
from warlore.games.vis.ground import CONTACT, HAIR, Solid
from warlore.games.vis.melee import melee
from warlore.games.vis.movement import Moving
from warlore.games.vis.position import (
    Base,
    LeaderBase,
    Moment,
    Piece,
    Position,
    Rectangle,
    magic_before,
)
from warlore.games.vis.shooting import shot

RULE = "Charges"


def _unable(rules: Rules, position: Position, base: Base) -> str:
    """Why a base cannot charge, if it cannot."""
    if not rules.orders[base.orders].charges:
        return f"has orders to {base.orders}"
    if base.morale != "good" and not rules.move.shaken_may_charge:
        return f"is {base.morale}"
    return (state := ground.held(rules, position, base)) and f"is {state}"


def _first_met(
    rules: Rules, position: Position, base: Base, start: Rectangle, reach: float, target: str
) -> tuple[float, list[Solid]]:
    """How far a charge runs, and all that it touches there. A flyer stoops only on its target."""
    reach, solids = ground.to_edge(position, start, reach), ground.solids(position, base)
    if ground.passes_over(rules, base):
        solids = [solid for solid in solids if solid.id == target]
    if not (path := ground.in_path(start, reach, solids)):
        return reach, []
    return path[0][0], [solid for inches, solid in path if inches <= path[0][0] + CONTACT / 2]


def aim(
    rules: Rules,
    position: Position,
    base: Base,
    target: Base,
    reach: float,
    facing: float | None = None,
) -> Rectangle:
    """Where a charge that meets this target would end if nothing stopped it."""
    if (gap := base.place.distance(target.place)) > reach + CONTACT:
        away, most = position.scale(gap), position.scale(reach)
        raise Illegal(f"{target} is {away} away, and {base} charges {most}", RULE)
    tried = [base.place.facing, ground.towards(base, target.place.centre)]
    for angle in tried if facing is None else [facing]:
        start = ground.facing(position, base, angle)
        inches, met = _first_met(rules, position, base, start, reach, target.id)
        if target not in met:
            problem = f"{met[0]} is in the way" if met else f"that line does not reach {target}"
        elif other := ground.standing_on(position, base, start.moved(inches)):
            problem = f"{other} leaves no room"
        else:
            return start.moved(reach)
    raise Illegal(f"{problem}. Another facing may do", RULE)


def _declared(position: Position) -> list[Moment]:
    return [moment for moment in position.agenda if moment.name == "charge"]


class Charging(Deed[Charge]):
    kind = Charge

    def _chargers(self) -> list[Base]:
        declared = {moment.piece for moment in _declared(self.position)}
        return [b for b in self.position.bases_of(self.side) if not (b.moved or b.id in declared)]

    def proposals(self) -> Iterator[Charge]:
        enemies = self.position.bases_of(1 - self.side)
        for base in self._chargers():
            if self.rules.orders[base.orders].charges:
                yield from (Charge(base.id, enemy.id) for enemy in ground.nearest(base, enemies, 3))

    def worth_asking(self) -> bool:
        """An enemy is in reach. The player may find a line to it that is not proposed."""
        position, rules = self.position, self.rules
        enemies = position.bases_of(1 - self.side)
        return any(
            any(
                ground.within(
                    b.place, ground.distance_allowed(rules, position, b, "charge"), enemies
                )
            )
            for b in self._chargers()
            if not _unable(rules, position, b)
        )

    def _check_charger(self, base: Base) -> None:
        if base.id not in (free.id for free in self._chargers()):
            raise Illegal(f"{base} has already moved or declared a charge this turn", RULE)

    def check(self, action: Charge) -> Moment:
        position, rules = self.position, self.rules
        base = position.base(action.base, self.side)
        target = position.base(action.target, 1 - self.side)
        self._check_charger(base)
        if reason := _unable(rules, position, base):
            raise Illegal(f"{base} {reason}, and cannot charge", RULE)
        reach = ground.distance_allowed(rules, position, base, "charge")
        to = aim(rules, position, base, target, reach, action.facing)
        return Moment("charge", self.side, base.id, target.id, to=to)

    def _length(self, charge: Moment) -> float:
        base, target = self.position.find(charge.piece), self.position.find(charge.other)
        return base.place.distance(target.place) if base and target else 0.0

    def _turn_to_run(self, charge: Moment) -> int:
        """After both sides' declarations: last, or before the first that is longer."""
        shortest_first = self.rules.charge.order == "shortest"
        return next(
            at
            for at, moment in enumerate(self.position.agenda)
            if moment.name == "step done"
            or (shortest_first and self._length(moment) > self._length(charge))
        )

    def do(self, action: Charge) -> Position:
        charge, position = self.check(action), self.position
        base, target = position.base(charge.piece), position.base(charge.other)
        gap, at = position.scale(self._length(charge)), self._turn_to_run(charge)
        self.table.log(f"{base} declares a charge on {target}, {gap} away.", RULE)
        pause = magic_before("any", target.side, base.id, target.id)
        return position.but(agenda=(*position.agenda[:at], *pause, charge, *position.agenda[at:]))


def run_charge(table: Table, position: Position, moment: Moment) -> Position:
    """The charger stands until all in its way have reacted, and so is shot at where it started."""
    rules, base, to = table.rules, position.base(moment.piece), moment.to
    assert to
    if reason := _unable(rules, position, base):
        place = ground.free_place(position, base, base.place)
        table.log(f"{base} {reason}, and its charge stops at {position.scale.spot(place)}.", RULE)
        return position.change(base, place=place)
    start = ground.facing(position, base, to.facing)
    allowed = ground.distance_allowed(rules, position, base, "charge")  # Magic may have cut it.
    reach = min(dist(start.centre, to.centre), allowed)
    moment = replace(moment, to=(to := start.moved(reach)))
    inches, met = _first_met(rules, position, base, start, reach, moment.other)
    hostile = [solid for solid in met if solid.side != base.side]
    for solid in hostile:
        if isinstance(solid, LeaderBase) and rules.brigade.charged == "deploys":
            table.log(f"{solid} is in the path of {base}, and must deploy.", evading.RULE)
            return deploy(table, position.then(moment), solid)
    enemies = [solid for solid in hostile if isinstance(solid, Base)]
    evaders = [
        enemy.evaded_from
        for enemy in position.bases_of(1 - base.side)
        if enemy.evaded_from and start.runs_into(to, enemy.evaded_from) is not None
    ]
    for enemy in enemies:
        if not enemy.reaction:
            if enemy.id != moment.other:
                why, rule = ("is revealed", evading.RULE) if evaders else ("is in the way", RULE)
                gap = position.scale(base.place.distance(enemy.place))
                table.log(f"{enemy} {why}, {gap} from {base}, and is charged.", rule)
            return position.then(Moment("react", enemy.side, enemy.id, base.id, to=to), moment)
    if not enemies and evaders:
        if screened := _screened(rules, position, base, evaders, reach):
            target, to = screened
            table.log(f"{target} is revealed within reach of {base}, and is charged.", evading.RULE)
            return position.then(replace(moment, other=target.id, to=to))
        if not rules.evade.charger_goes_on:
            table.log(f"{base} has nobody left to charge, and stands.", RULE)
            return position.change(base, moved=True)
    if enemies and all(e.reaction == "evade" for e in enemies) and rules.evade.caught == "escapes":
        enemies = []
    if hostile and not enemies:
        inches = max(0.0, inches - HAIR)
    return _run(table, position.change(base, moved=True), moment, start, inches, enemies)


def _screened(
    rules: Rules, position: Position, base: Base, evaders: list[Rectangle], reach: float
) -> tuple[Base, Rectangle] | None:
    """The nearest enemy that can be charged, and that stood behind one who evaded."""
    if rules.evade.revealed == "path":
        return None
    eye = ground.dot(base.place)
    near = list(ground.within(base.place, reach, position.bases_of(1 - base.side)))
    for enemy in ground.nearest(base, near, len(near)):
        sights = [eye.placed(point) for point in (enemy.place.centre, *enemy.place.corners)]
        hidden = any(eye.runs_into(to, was) is not None for to in sights for was in evaders)
        if hidden and not enemy.reaction:
            try:
                return enemy, aim(rules, position, base, enemy, reach)
            except Illegal:
                continue
    return None


def _run(
    table: Table,
    position: Position,
    moment: Moment,
    start: Rectangle,
    inches: float,
    enemies: list[Base],
) -> Position:
    base, end, scale = position.base(moment.piece), start.moved(inches), position.scale
    startled = Moment("startle", piece=base.id, how="charging")
    pause = first_fright(table.rules, position, base, start, end, charging=True)
    if pause and (gone := dist(start.centre, pause.centre)) < inches - CONTACT:
        if gone > CONTACT:
            table.log(f"{base} charges {scale(gone)} to {scale.spot(pause)}.", RULE)
        return position.change(base, place=pause).then(startled, moment)
    end = ground.free_place(position, base, end)
    if len(enemies) == 1 and table.rules.charge.squares_up:
        flush = end.against(enemies[0].place, enemies[0].place.side_of(end.centre))
        if position.tabletop.holds(flush) and not ground.standing_on(position, base, flush):
            end = flush
    hits = " and ".join(f"{e}{', caught evading' * (e.reaction == 'evade')}" for e in enemies)
    into = f"into {hits}" if enemies else "and meets nobody"
    table.log(f"{base} charges {scale(inches)} to {scale.spot(end)}, {into}.", RULE)
    fights = (fight for enemy in enemies for fight in melee(base, enemy, enemy.reaction))
    return position.change(base, place=end).then(startled, *fights)


def react(table: Table, position: Position, moment: Moment) -> Position:
    base, charger = position.base(moment.piece), position.base(moment.other)
    if state := ground.held(table.rules, position, base):
        table.log(f"{base} is {state}, and cannot react.", RULE)
        return position.change(base, reaction="other")
    others = (position.find(m.piece) for m in _declared(position) if m.other == base.id)
    chargers = list(dict.fromkeys([charger, *(b for b in others if isinstance(b, Base))]))

    def check(action: Action) -> list[Base]:
        if not isinstance(action, Evade):
            return []
        return evading.check_evade(table, position, base, chargers, action)

    shots = dict.fromkeys([(), *((c.id,) for c in chargers), tuple(c.id for c in chargers)])
    evades = [Evade(face, at) for at in shots for face in ("away", "enemy")]
    prompt = f"{base} is charged by {' and '.join(map(str, chargers))}. How does it react?"
    action = ask(table, base.side, prompt, [Receive(), *evades, React()], check)
    targets, after = check(action), position.stopped(base)
    if isinstance(action, Receive):
        table.log(f"{base} receives at the halt.", halt.RULE)
        return after.change(base, reaction="halt")
    if not isinstance(action, Evade):
        table.log(f"{base} reacts by the book.", BOOK)
        return after.change(base, reaction="other").then(*_by_hand(base, charger, "reaction"))
    after = after.change(base, reaction="evade")
    if not table.rules.evade.enabled:
        table.log(f"{base} evades by the book.", BOOK)
        after = after.stopped(charger).change(base, moved=True).change(charger, moved=True)
        return after.then(*_by_hand(base, charger, "evade"))
    parting = (step for target in targets for step in shot(base, target, "parting"))
    assert moment.to
    coming = charger.place.placed(charger.place.centre, moment.to.facing)
    return after.then(*parting, Moment("evade", base.side, base.id, how=action.face, to=coming))


def _by_hand(base: Base, charger: Base, what: str) -> tuple[Moment, Moment]:
    worked = Moment("by hand", base.side, base.id, charger.id, what)
    return worked, Moment("contact", charger.side, charger.id)


def contact(table: Table, position: Position, moment: Moment) -> Position:
    """Fight whoever the players have put a charger against."""
    base = position.base(moment.piece)
    enemies = ground.engaged_with(position, base)
    return position.then(*(fight for enemy in enemies for fight in melee(base, enemy)))


class _ChargingAtOnce(Charging):
    def _chargers(self) -> list[Base]:
        return [self.position.base(self.moment.piece)]

    def _check_charger(self, base: Base) -> None:
        _check_obeying(self.moment, base)

    def _turn_to_run(self, charge: Moment) -> int:
        return 0


class _MovingAtOnce(Moving):
    def _movers(self) -> Iterator[Piece]:
        yield self.position.base(self.moment.piece)

    def _check_mover(self, piece: Piece) -> None:
        _check_obeying(self.moment, piece)


def _check_obeying(moment: Moment, piece: Piece) -> None:
    if piece.id != moment.piece:
        raise Illegal(f"it is {moment.piece} that must act now", "Vis Magica, Order Magic")


def obey(table: Table, position: Position, moment: Moment) -> Position:
    """A base acts on orders that magic gave it, even out of its turn."""
    base = position.base(moment.piece)
    deeds: list[Deed[Charge] | Deed[Move]] = [
        _ChargingAtOnce(table, position, moment),
        _MovingAtOnce(table, position, moment),
    ]
    orders = table.rules.orders[base.orders]
    if not (orders.moves or orders.charges):
        return position
    prompt = f"{base} must act on its new orders, to {base.orders}."
    return decide(prompt, deeds, may_pass=not any(deed.possible() for deed in deeds)) or position
