"""How the sensible bot moves: in bodies that keep their line, into fights that the odds favour.

Every idea is valued in elements: what the enemy can expect to lose by it, less our own losses.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import asin, atan2, degrees, hypot
from operator import itemgetter

from warlore.board import tabletop_boxes as boxes
from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop import EDGES, turn_between
from warlore.board.tabletop_crowd import NOBODY, Neighbours
from warlore.engine.branches import chances
from warlore.engine.rulebook import Rules, remembered
from warlore.errors import Illegal
from warlore.games.fantasiae import movement, shooting
from warlore.games.fantasiae.actions import Advance, Attack, Hold, Manoeuvre
from warlore.games.fantasiae.combat import Situation, exchange, in_melee
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.options import bodies, labels, step_towards
from warlore.games.fantasiae.sorcery import SETBACK, reserves, worth
from warlore.games.fantasiae.troops import Profile

EAGERNESS = 0.06
"""The worth of starting any fight. It grows by `IMPATIENCE` a bound, so that stand-offs end."""
IMPATIENCE = 0.004
PROGRESS = 0.05
"""The worth of bringing one element a move nearer the enemy."""
MARCH = 2.0
"""The pace that the whole line keeps while it is `FAR` from the enemy in the `OPENING` bounds."""
FAR = 3.5
OPENING = 6
STAND_OFF = 3.5
"""How near a mage on his own goes."""
TRIES = 6

Idea = tuple[float, Callable[[], Iterable[Manoeuvre]]]
"""Its worth for each PIP, and ways to carry it out, the best first."""
_LINE, _GUNS, _SHOOTING, _IN_FILE = 0, 1, 2, -1


@remembered
def _match_up(
    rules: Rules, troop: Profile, enemy: Profile, ours: Situation, theirs: Situation
) -> tuple[float, float]:
    """The exact odds of a round of combat, as the share of an element that each can expect to lose."""
    a, b = in_melee(rules, troop, enemy, ours), in_melee(rules, enemy, troop, theirs)
    odds = chances(lambda table: exchange(table, a, b, "melee"), rules).items()
    losses = [sum(float(p) * SETBACK[fates[n]] for fates, p in odds) for n in (0, 1)]
    return losses[0], losses[1]


class _Command:
    """One command, weighing its next move."""

    def __init__(self, field: Field, command: int) -> None:
        self.field, self.enemy = field, 1 - field.now.player
        self.eagerness = EAGERNESS + IMPATIENCE * field.now.bound
        self._near: dict[int, Neighbours] = field.memo.setdefault(_Command, {})
        self.free, self.rear, busy = [], set(), set()
        for i in field.commands[field.now.player, command]:
            if field.elements[i].lost or field.elements[i].rank == "camp":
                continue
            near = self.near(i)
            if max(near[:5]) != NOBODY:
                busy.add(near.behind if field.troops[i].row.support else NOBODY)
            elif field.fresh(i):
                self.free.append(i)
            self.rear.add(near.behind)
        self.free = [i for i in self.free if i not in busy]

    def near(self, i: int) -> Neighbours:
        return self._near.get(i) or self._near.setdefault(i, self.field.neighbours(i))

    def _kind(self, i: int) -> int:
        field, troop = self.field, self.field.troops[i]
        if troop.row.range and next(shooting.targets(field, i), None) is not None:
            return _SHOOTING
        if not troop.slips and not troop.flies:
            box, land = field.elements[i].base.box, field.land
            if crowd.ground(land.outlines, box, box[2] / 2, box[3] / 2, 0)[0] & land.bad:
                return _IN_FILE
        return _GUNS if troop.own_bound else _LINE

    def ideas(self) -> Iterator[Idea]:
        kinds = {i: self._kind(i) for i in self.free}
        for body in bodies(self.field, self.free, list(kinds.values())):
            front = [i for i in body if i not in self.rear] or body
            pips = movement.cost(self.field, body)
            if pips - 1 > self.field.now.pips[self.field.elements[body[0]].command]:
                continue
            yield from self._attacks(body, front, pips, kinds[body[0]] == _SHOOTING)
            if kinds[body[0]] != _SHOOTING:
                yield from self._approach(body, front, pips)

    def _place(
        self, i: int, bad: bool, ranked: bool, overlaps: int = 0, flankers: int = 0
    ) -> Situation:
        field, behind = self.field, self.near(i).behind
        second = field.troops[behind] if ranked and behind != NOBODY else None
        return Situation(field.elements[i].leads, bad, False, second, (), overlaps, flankers)

    def _gain(self, i: int, enemy: int, ours: Situation, theirs: Situation) -> float:
        field = self.field
        lose, kill = _match_up(field.rules, field.troops[i], field.troops[enemy], ours, theirs)
        return kill * worth(field, enemy) - lose * worth(field, i)

    def _value(self, i: int, enemy: int, edge: int, others: Sequence[int]) -> float:
        """Of one element's attack, while its friends attack these `others`."""
        field, near = self.field, self.near(enemy)
        ground = field.footing(enemy)
        if (friend := near.front) != NOBODY:
            ours = self._place(friend, ground.bad, True)
            trapped = self._gain(friend, enemy, ours, self._place(enemy, ground.bad, True, 0, 1))
            return (
                trapped
                - self._gain(friend, enemy, ours, self._place(enemy, ground.bad, True))
                + self.eagerness
            )
        beside = (near.beside_left, near.beside_right) if edge == 0 else ()
        overlaps = sum(
            [j != NOBODY and j not in others and self.near(j).front == NOBODY for j in beside]
        )
        helped = (near.corner_left != NOBODY) + (near.corner_right != NOBODY) if edge == 0 else 0
        ours = self._place(i, ground.bad and not field.troops[i].flies, edge == 0, overlaps)
        theirs = self._place(enemy, ground.bad, edge == 0, helped)._replace(other=ground.defence)
        silenced = 0.3 * (field.elements[enemy].level > 0) - 0.6 * (field.elements[i].level > 0)
        silenced += 0.1 * bool(field.troops[enemy].row.range)
        return self._gain(i, enemy, ours, theirs) + self.eagerness + silenced

    def _attacks(
        self, body: list[int], front: list[int], pips: int, shooting: bool
    ) -> Iterator[Idea]:
        field, slide = self.field, self.field.rules.move.line_up
        ways: dict[tuple[int, int, int], list[tuple[int, int]]] = {}
        for i in front:
            if not field.troops[i].no_charge:
                reach = hypot(movement.allowance(field, i), slide)
                for enemy, edge, _, ahead, right in crowd.openings(field.rows, i, reach):
                    ways.setdefault((round(ahead * 50), round(right * 50), edge), []).append(
                        (i, enemy)
                    )
        for (ahead, right, edge), pairs in ways.items():
            together = edge == 0 and ahead >= 0 and abs(right) <= 50 * slide + ahead / 4
            for team in [pairs] if together else [[pair] for pair in pairs]:
                met = [enemy for _, enemy in team]
                values = [self._value(i, enemy, edge, met) - 0.15 * shooting for i, enemy in team]
                best = team[values.index(max(values))]
                order = _Assault(self, body if together else [], team, best, edge)
                yield (max(sum(values), max(values)) - abs(right) / 1e4) / pips, order.ways
                order.whole = sum(values) > 0

    def _approach(self, body: list[int], front: list[int], pips: int) -> Iterator[Idea]:
        field = self.field
        bases = [field.elements[i].base for i in front]
        x, y = sum([b.x for b in bases]) / len(bases), sum([b.y for b in bases]) / len(bases)
        target = crowd.nearest(field.rows, x, y, self.enemy)
        if target == NOBODY:
            return
        apart, closest = min([(crowd.between(field.rows, i, target), i) for i in front])
        mages = all(field.elements[i].level for i in front)
        if apart < (STAND_OFF + 1 if mages else 0.01):
            return
        value = PROGRESS * (len(body) ** 0.8 + 2 * mages) / pips
        if field.now.bound > OPENING:
            value *= 4 / (apart + 3)
        yield value, lambda: self._marches(body, front, (x, y), target, apart, closest, mages)

    def _marches(
        self,
        body: list[int],
        front: list[int],
        centre: tuple[float, float],
        target: int,
        apart: float,
        closest: int,
        mages: bool,
    ) -> Iterator[Manoeuvre]:
        field, names = self.field, labels(self.field, body)
        base, enemy = field.elements[closest].base, field.elements[target].base
        ahead, right = boxes.local((*centre, *base.box[2:]), enemy.x, enemy.y)
        troop, far = field.troops[closest], min([movement.allowance(field, i) for i in body])
        opening = field.now.bound <= OPENING and apart > FAR
        pace = min(far, MARCH) if opening else far
        if mages:
            pace = min(pace, apart - STAND_OFF)
        elif troop.row.range and apart <= troop.row.range + troop.row.shoots_after:
            pace = min(pace, troop.row.shoots_after or pace)
        level = base.local(enemy.front)[0] - base.depth / 2
        if level > 0.1 and abs(turn_between(base.facing, enemy.facing + 180)) < 0.01:
            pace = min(pace, level)  # Stop in overlap, not past it.
        pace, off = round(pace, 4), abs(right) - len(front) / 2
        if ahead > 0 and (off < (4 if opening else 0.6)):
            yield Advance(names, pace)
        elif len(body) > 1:
            angle = degrees(atan2(max(off, 0) + 0.5, ahead))
            span = hypot(len(front), len(body) / len(front) - 1)
            wheel = int(min(angle, 90, degrees(2 * asin(min(far / span / 2, 1))) - 1))
            if wheel >= angle / 4:
                yield Advance(names, pace, wheel if right > 0 else -wheel)
        if not opening and not mages:
            yield from self._alone(closest, target)

    def _alone(self, i: int, target: int) -> Iterator[Manoeuvre]:
        """Make for the flank of an enemy who is fighting, or else straight for him."""
        base, enemy = self.field.elements[i].base, self.field.elements[target].base
        if self.near(target).front != NOBODY:
            flank = base.against(enemy, "right" if enemy.local(base.centre)[1] > 0 else "left")
            yield step_towards(self.field, i, flank.point(-0.6), round(flank.facing, 2))
        else:
            apart = hypot(enemy.x - base.x, enemy.y - base.y)
            yield step_towards(
                self.field, i, base.part_way(enemy, max(1 - 1.7 / apart, 0.01)).centre
            )
        yield Advance(labels(self.field, [i]), wheel=45 if base.local(enemy.centre)[1] > 0 else -45)


class _Assault:
    """Attack with the whole body, or else with the files that reach, or else with the best one."""

    whole = True

    def __init__(
        self,
        command: _Command,
        body: list[int],
        team: list[tuple[int, int]],
        best: tuple[int, int],
        edge: int,
    ) -> None:
        self.command, self.body, self.team, self.best, self.edge = command, body, team, best, edge

    def _file(self, i: int) -> list[int]:
        behind = self.command.near(i).behind
        return [i, behind] if behind in self.command.free and self.edge == 0 else [i]

    def ways(self) -> Iterator[Manoeuvre]:
        field, (lead, enemy) = self.command.field, self.best
        groups = [self._file(lead), [lead]]
        if self.whole and self.body:
            groups[:0] = self.body, [j for i, _ in self.team for j in self._file(i)]
        for group in dict.fromkeys((lead, *sorted(set(group) - {lead})) for group in groups):
            yield Attack(labels(field, group), field.elements[enemy].name, EDGES[self.edge])


def manoeuvre(field: Field) -> Manoeuvre | Hold:
    """The next move of the first command with PIPs, if it is worth more than they are to mages."""
    command = next(command for command, pips in enumerate(field.now.pips) if pips)
    ideas = sorted(_Command(field, command).ideas(), key=itemgetter(0), reverse=True)
    pips = field.now.pips[command]
    kept = reserves(field, command, pips) if ideas else []
    for value, ways in ideas[:TRIES]:
        if value <= kept[pips] - kept[pips - 1]:
            break
        for order in ways():
            try:
                plan = movement.plan(field, order)
            except Illegal:
                continue
            far = field.elements[plan.movers[0]].base.travel(plan.places[0])
            if (far > 0.2 or isinstance(order, Attack)) and value * plan.cost >= kept[pips] - kept[
                pips - plan.cost
            ]:
                return order
    return Hold(command + 1)
