"""How the sensible bot moves: in bodies that keep their line, into fights that the odds favour.

Every idea is valued in elements: what the enemy can expect to lose by it, less our own losses.
"""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import asin, atan2, degrees, hypot
from operator import itemgetter

from warlore.board import tabletop_boxes as boxes
from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop import EDGES, turn_between
from warlore.board.tabletop_crowd import NOBODY
from warlore.engine.branches import chances
from warlore.engine.rulebook import Rules, remembered
from warlore.errors import Illegal
from warlore.games.fantasiae import movement, shooting
from warlore.games.fantasiae.actions import Advance, Attack, Hold, Manoeuvre, Move
from warlore.games.fantasiae.combat import Situation, Stance, exchange, in_melee
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.options import labels, step_towards
from warlore.games.fantasiae.sorcery import SETBACK, reserves, worth
from warlore.games.fantasiae.troops import Profile

EAGERNESS = 0.06
"""The worth of starting any fight. It grows by `IMPATIENCE` a bound, so that stand-offs end."""
IMPATIENCE = 0.004
PROMISE = 0.2
"""What an attack by one element is usually worth."""
PROGRESS = 0.055
"""The worth of bringing one element a move nearer the enemy."""
SILENCE = 0.3
"""The worth of stopping a mage from casting; `SHOT`, of stopping an element from shooting."""
SHOT = 0.12
MARCH = 2.0
"""The pace that the whole line keeps while it is `FAR` from the enemy in the `OPENING` bounds."""
FAR = 3.5
OPENING = 6
STAND_OFF = 3.5
"""How near a mage on his own goes."""
STIRS = 0.25
"""A shorter move is not worth a PIP."""
URGENT = 0.35
"""A move worth this much is made without asking the mages."""
TRIES = 5

Idea = tuple[float, Callable[[], Iterable[Manoeuvre]]]
"""Its worth for each PIP, and ways to carry it out, the best first."""
_IN_FILE, _LINE, _GUNS, _SHOOTING, _SKIRMISHING, _FLYING = range(-1, 5)
"""Only elements of one of these kinds move as a body."""

Pair = tuple[int, int]
"""An element, and the enemy that it would attack."""


@remembered
def _match_up(
    rules: Rules, troop: Profile, enemy: Profile, ours: Situation, theirs: Situation
) -> tuple[float, float]:
    """By the exact odds of a combat, the share of an element that each stands to lose."""
    a = in_melee(rules, troop, enemy, ours)
    b = in_melee(rules, enemy, troop, theirs)
    return _setbacks(rules, a, b)


@remembered
def _setbacks(rules: Rules, a: Stance, b: Stance) -> tuple[float, float]:
    odds = chances(lambda table: exchange(table, a, b, "melee"), rules).items()
    losses = [sum(float(p) * SETBACK[fates[n]] for fates, p in odds) for n in (0, 1)]
    return losses[0], losses[1]


class _Command:
    """One command, weighing its next move."""

    def __init__(self, field: Field, command: int) -> None:
        self.field, self.pips = field, field.now.pips[command]
        self.eagerness = EAGERNESS + IMPATIENCE * min(field.now.bound, 40)
        self.near, self.rear = field.neighbours, set()
        free, supporting = [], set()
        for i in field.commands[field.now.player, command]:
            if field.fresh(i) and field.elements[i].rank != "camp":
                near = self.near(i)
                if not near.engaged:
                    free.append(i)
                    self.rear.add(near.behind)
                elif field.troops[i].row.support:
                    supporting.add(near.behind)
        self.free = [i for i in free if i not in supporting]

    def _kind(self, i: int) -> int:
        field, troop = self.field, self.field.troops[i]
        if troop.row.range and next(shooting.targets(field, i), None) is not None:
            return _SHOOTING
        if troop.flies and not field.elements[i].level:
            return _FLYING
        if field.land.under(field.elements[i].base, 0.5) & field.land.bad:
            return _SKIRMISHING if troop.slips else _IN_FILE
        return _GUNS if troop.own_bound else _LINE

    def ideas(self) -> Iterator[Idea]:
        """About the best first. A body is looked at only once nothing in hand beats its promise."""
        kinds, looks = {i: self._kind(i) for i in self.free}, []
        for body in self.field.bodies(self.free, list(kinds.values())):
            front = [i for i in body if i not in self.rear] or body
            shoots = kinds[body[0]] == _SHOOTING
            promise = PROMISE * len(front) ** 0.5
            looks.append((promise, body, front, partial(self._attacks, shoots=shoots)))
            if not shoots:
                weight = self._weight(body)
                looks.append((weight, body, front, partial(self._approach, weight=weight)))
        found: list[Idea] = []
        for promise, body, front, look in sorted(looks, key=itemgetter(0), reverse=True):
            while found and found[-1][0] >= promise:
                yield found.pop()
            for idea in look(body, front):
                insort(found, idea, key=itemgetter(0))
        yield from reversed(found)

    def _weight(self, body: list[int]) -> float:
        """What bringing a body nearer the enemy is worth, when he is close."""
        mage, flies = self.field.elements[body[0]].level > 0, self.field.troops[body[0]].flies
        return float(PROGRESS * (len(body) ** 0.8 + (2 if mage else 6 * flies)))

    def _place(
        self, i: int, bad: bool, ranked: bool, overlaps: int = 0, flankers: int = 0, other: int = 0
    ) -> Situation:
        field, behind = self.field, self.near(i).behind if ranked else NOBODY
        second = None if behind == NOBODY else field.troops[behind]
        return Situation(field.elements[i].leads, bad, False, second, (), overlaps, flankers, other)

    def _gain(self, i: int, enemy: int, ours: Situation, theirs: Situation) -> float:
        field = self.field
        lose, kill = _match_up(field.rules, field.troops[i], field.troops[enemy], ours, theirs)
        return kill * worth(field, enemy) - lose * worth(field, i)

    def _value(self, i: int, enemy: int, edge: int, others: Sequence[int]) -> float:
        """Of one element's attack, while its friends attack these `others`."""
        field, near, ground = self.field, self.near(enemy), self.field.footing(enemy)
        if (friend := near.front) != NOBODY:
            ours = self._place(friend, ground.bad, True)
            trapped = self._gain(friend, enemy, ours, self._place(enemy, ground.bad, True, 0, 1))
            as_now = self._gain(friend, enemy, ours, self._place(enemy, ground.bad, True))
            return trapped - as_now + self.eagerness
        frontal, overlaps = edge == 0, 0
        for j in (near.beside_left, near.beside_right) if frontal else ():
            overlaps += j != NOBODY and j not in others and self.near(j).front == NOBODY
        helped = (near.corner_left != NOBODY) + (near.corner_right != NOBODY) if frontal else 0
        ours = self._place(i, ground.bad and not field.troops[i].flies, frontal, overlaps)
        theirs = self._place(enemy, ground.bad, frontal, helped, 0, ground.defence)
        silenced = (field.elements[enemy].level > 0) - field.elements[i].level
        stopped = SILENCE * silenced + SHOT * (field.troops[enemy].row.range > 0)
        return self._gain(i, enemy, ours, theirs) + self.eagerness + stopped

    def _attacks(self, body: list[int], front: list[int], shoots: bool) -> Iterator[Idea]:
        """Elements that reach an enemy's front by the same step can go in together."""
        field, slide = self.field, self.field.rules.move.line_up
        ways: dict[tuple[int, ...], list[Pair]] = {}
        way: tuple[int, ...]
        for i in front:
            openings = movement.openings(field, i)
            zones = movement.threats(field, i) if openings else []
            for enemy, edge, ahead, right in openings:
                if zones and (edge or enemy not in zones):
                    continue
                together = edge == 0 and ahead >= 0 and abs(right) <= slide + ahead / 4
                way = (0, round(ahead * 50), round(right * 50)) if together else (edge, i, enemy, 0)
                ways.setdefault(way, []).append((i, enemy))
        for way, team in ways.items():
            pips = movement.cost(field, [i for i, _ in team])
            if pips > self.pips:
                continue
            met = [enemy for _, enemy in team]
            values = [self._value(i, enemy, way[0], met) - SHOT * shoots for i, enemy in team]
            if (best := max(values)) > 0:
                all_in = body if len(way) == 3 and sum(values) > 0 else []
                orders = partial(self._assault, all_in, team, team[values.index(best)], way[0])
                yield max(sum(values), best) / pips, orders

    def _assault(
        self, body: list[int], team: list[Pair], best: Pair, edge: int
    ) -> Iterator[Attack]:
        """With the whole body, or else the files that reach, or else the best of them."""

        def file(i: int) -> list[int]:
            return (
                [i, self.near(i).behind] if self.near(i).behind in self.free and not edge else [i]
            )

        field, (lead, enemy) = self.field, best
        groups = [body, [j for i, _ in team for j in file(i)]] if body else []
        for others in dict.fromkeys(
            frozenset(group) - {lead} for group in (*groups, file(lead), [])
        ):
            names = labels(field, [lead, *sorted(others)])
            yield Attack(names, field.elements[enemy].name, EDGES[edge])

    def _approach(self, body: list[int], front: list[int], weight: float) -> Iterator[Idea]:
        field, middle = self.field, self.field.elements[front[len(front) // 2]]
        target = crowd.nearest(field.rows, middle.base.x, middle.base.y, 1 - middle.side)
        if target == NOBODY or (pips := movement.cost(field, body)) > self.pips:
            return
        apart, closest = min([(crowd.between(field.rows, i, target), i) for i in front])
        mages = middle.level > 0 and all(field.elements[i].level for i in front)
        if apart < (STAND_OFF + 1 if mages else 0.01):
            return
        troop = field.troops[closest]
        value = weight / pips
        if field.now.bound > OPENING:
            value *= min(4 / (apart / (1 + troop.flies) + 3), 1)
        if middle.leads and len(body) == 1 and (astray := self._astray(closest)) != NOBODY:
            goal = middle.base.part_way(field.elements[astray].base, 0.6).centre
            yield 2 * PROGRESS, lambda: [step_towards(field, closest, goal)]
        else:
            yield value, partial(self._marches, body, front, target, apart, closest, mages)

    def _astray(self, general: int) -> int:
        """The middlemost of his command, if he is too far from it to lead."""
        field, leader = self.field, self.field.elements[general]
        led = [i for i in field.commands[leader.side, leader.command] if not field.elements[i].lost]
        middle = sorted(led, key=lambda i: field.elements[i].base.x)[len(led) // 2]
        far = crowd.between(field.rows, general, middle) > field.rules.pips.command_range * 0.6
        return middle if far else NOBODY

    def _is_clear(self, group: list[int], front: list[int]) -> bool:
        """Whether nobody stands just ahead: a quick look, before a move is worked out in full."""
        field, ignoring = self.field, crowd.numbers(*group)
        for i in front:
            box, troop = field.elements[i].base.box, field.troops[i]
            dx, dy = box[2] * STIRS, box[3] * STIRS
            if (
                not troop.flies
                and not troop.slips
                and crowd.slide(field.rows, box, dx, dy, ignoring, NOBODY)[0] < 1
            ):
                return False
        return True

    def _marches(
        self,
        body: list[int],
        front: list[int],
        target: int,
        apart: float,
        closest: int,
        mages: bool,
    ) -> Iterator[Manoeuvre]:
        field, troop = self.field, self.field.troops[closest]
        base, enemy = field.elements[closest].base, field.elements[target].base
        opening = field.now.bound <= OPENING and apart > FAR
        far = min([movement.allowance(field, i) for i in body])
        pace = min(far, MARCH) if opening else far
        if mages:
            pace = min(pace, apart - STAND_OFF)
        elif troop.row.range and apart <= troop.row.range + troop.row.shoots_after:
            pace = min(pace, troop.row.shoots_after or pace)
        level = base.local(enemy.front)[0] - base.depth / 2
        if level > STIRS and abs(turn_between(base.facing, enemy.facing + 180)) < 0.01:
            pace = min(pace, level)  # Stop in overlap, not past it.
        ahead, right = base.local(enemy.centre)
        right -= sum([base.local(field.elements[i].base.centre)[1] for i in front]) / len(front)
        pace, off = round(pace, 4), abs(right) - len(front) / 2
        if not self._is_clear(body, front):
            if (open_files := self._open_files(body, front)) and apart < FAR:
                yield Advance(labels(field, open_files), pace)
        elif ahead > 0 and off < (4 if opening else 0.6):
            yield Advance(labels(field, body), pace)
        elif len(body) > (1 if ahead > -off else 3):
            angle = degrees(atan2(max(off, 0) + 0.5, ahead))
            span = hypot(len(front), len(body) / len(front) - 1)
            wheel = int(min(angle, 90, degrees(2 * asin(min(far / span / 2, 1))) - 1))
            if wheel >= max(angle / 4, 1):
                yield Advance(labels(field, body), pace, wheel if right > 0 else -wheel)
        if not opening and not mages and not movement.threats(field, closest):
            yield from self._alone(closest, target)

    def _open_files(self, body: list[int], front: list[int]) -> list[int]:
        """The largest part of a body that has a clear way ahead."""
        clear = [i for i in front if self._is_clear(body, [i])] if len(front) > 1 else []
        files = clear + [self.near(i).behind for i in clear if self.near(i).behind in body]
        return max(self.field.bodies(files), key=len) if files else []

    def _alone(self, i: int, target: int) -> Iterator[Move]:
        """Make for the flank of an enemy who is fighting, or else for him; or go round."""
        field, facing = self.field, None
        base, enemy = field.elements[i].base, field.elements[target].base
        if self.near(target).front != NOBODY:
            flank = base.against(enemy, "right" if enemy.local(base.centre)[1] > 0 else "left")
            (x, y), facing = flank.point(-0.6), round(flank.facing, 2)
        else:
            share = max(1 - 1.7 / hypot(enemy.x - base.x, enemy.y - base.y), 0.01)
            x, y = base.part_way(enemy, share).centre
        way, core, alone = complex(x - base.x, y - base.y), boxes.core(base.box), crowd.numbers(i)
        way *= min(movement.allowance(field, i) / (abs(way) or 1), 1)
        for step in (way, way * (0.6 + 0.8j), way * (0.6 - 0.8j)):
            passes = movement.through(field, i)
            if (
                field.troops[i].flies
                or crowd.slide(field.rows, core, step.real, step.imag, alone, passes)[0] == 1
            ):
                yield step_towards(field, i, (base.x + step.real, base.y + step.imag), facing)
                return


def _peril(field: Field, plan: movement.Plan) -> float:
    """What a move stands to lose in dangerous terrain."""
    land = field.land
    return sum(
        worth(field, i) * land.footing(land.under(to)).lost_on / 6
        for i, to in zip(plan.movers, plan.places, strict=True)
        if land.dangerous and not field.troops[i].flies
    )


def manoeuvre(field: Field) -> Manoeuvre | Hold:
    """The next move of the first command with PIPs, if it is worth more than they are to mages."""
    command = next(command for command, pips in enumerate(field.now.pips) if pips)
    pips, kept = field.now.pips[command], list[float]()
    for value, ways in islice(_Command(field, command).ideas(), TRIES):
        kept = kept or (reserves(field, command, pips) if value < URGENT else [0.0] * (pips + 1))
        if value <= kept[pips] - kept[pips - 1]:
            break
        for order in ways():
            try:
                plan = movement.plan(field, order)
            except Illegal:
                continue
            far = field.elements[plan.movers[0]].base.travel(plan.places[0])
            price = kept[pips] - kept[pips - plan.cost] + _peril(field, plan)
            if (far >= STIRS or isinstance(order, Attack)) and value * max(plan.cost, 1) >= price:
                return order
    return Hold(command + 1)
