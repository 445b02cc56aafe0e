"""A battle laid out for working on. A step changes its own copy, and freezes that."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from math import dist
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from msgspec.structs import replace

from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop import Base, Point, Tabletop
from warlore.board.tabletop_crowd import NOBODY, Neighbours
from warlore.engine import effects
from warlore.engine.convert import pick
from warlore.engine.rulebook import Rules
from warlore.errors import Illegal
from warlore.games.fantasiae.pieces import Cause, Element
from warlore.games.fantasiae.rows import Ground
from warlore.games.fantasiae.troops import Profile, profile

if TYPE_CHECKING:
    from warlore.games.fantasiae.battle import Battle

N = TypeVar("N", int, float)


class Footing(NamedTuple):
    """All the terrain that an element is even partly in, taken together."""

    bad: bool = False
    hill: bool = False
    river: bool = False
    cover: int = 0
    defence: int = 0
    lost_on: int = 0


OPEN = Footing()


def _marks_ahead(outlines: crowd.Rows, base: Base, ahead: float = 0.0) -> int:
    box = base.box
    return crowd.ground(outlines, box, box[2] * ahead, box[3] * ahead, 0)[0]


class Land:
    """The terrain, with a bit for each kind on the table."""

    def __init__(self, table: Tabletop, rules: Rules) -> None:
        bits = {kind: 1 << n for n, kind in enumerate({a.kind: 0 for a in table.terrain})}
        self.kinds: dict[int, Ground] = {bit: rules.terrain[kind] for kind, bit in bits.items()}
        self.outlines = crowd.outlines([(area, bits[area.kind]) for area in table.terrain])
        self.bad = sum(bit for bit, kind in self.kinds.items() if kind.going == "bad")
        self.impassable = sum(bit for bit, kind in self.kinds.items() if kind.impassable)
        self.hides = sum(bit for bit, kind in self.kinds.items() if kind.hides)
        self.road = sum(bit for bit, kind in self.kinds.items() if kind.form == "road")
        self.dangerous = any(kind.lost_on for kind in self.kinds.values())
        self.summits: list[Point] = [
            (area.shape.centroid.x, area.shape.centroid.y)
            for area in table.terrain
            if self.kinds[bits[area.kind]].hill
        ]
        self._footings = {0: OPEN}
        self.under = cache(partial(_marks_ahead, self.outlines))
        """The marks under a base and, if asked, a little ahead of it."""

    def marks(self, base: Base, dx: float = 0.0, dy: float = 0.0) -> int:
        return crowd.ground(self.outlines, base.box, dx, dy, 0)[0]

    def footing(self, marks: int) -> Footing:
        if marks not in self._footings:
            kinds = [kind for bit, kind in self.kinds.items() if bit & marks]
            self._footings[marks] = Footing(
                bool(marks & self.bad),
                any(kind.hill for kind in kinds),
                any(kind.form == "river" for kind in kinds),
                max(kind.cover for kind in kinds),
                max(kind.defence for kind in kinds),
                max(kind.lost_on for kind in kinds),
            )
        return self._footings[marks]

    def screened(self, a: Base, b: Base) -> bool:
        """Whether something that hides, and that neither is in, lies between two bases."""
        if not self.hides:
            return False
        between = self.marks(Base(a.x, a.y, 0.0, 0.0, 0.0), b.x - a.x, b.y - a.y) & self.hides
        return bool(between and between & ~self.marks(a) & ~self.marks(b))


def whole_side(side: int) -> str:
    """The target of an effect on all of a side's elements."""
    return f"side {side + 1}"


def _bending(in_force: Sequence[effects.InForce]) -> set[str]:
    return {e.effect.what for e in in_force if isinstance(e.effect, effects.Modify)}


class Field:
    """Elements are known here by their number in `elements`."""

    def __init__(self, battle: Battle, rules: Rules) -> None:
        self.rules, self.elements = rules, list(battle.elements)
        self.now = replace(battle, elements=())
        """All of the state but its elements."""
        self.land = Land(battle.table, rules)
        self.memo: dict[Any, Any] = {}
        """What has been worked out about this position. A copy starts without it."""
        self.bending = _bending(battle.in_force)
        """The values that rituals in force have changed."""
        self.muster()

    def muster(self) -> None:
        """Index the elements afresh."""
        elements = self.elements
        self.rows = crowd.crowd([None if e.lost else (e.base.box, e.side) for e in elements])
        self._neighbours: list[Any] = [None] * len(elements)
        self._stirred = bytearray([1] * len(elements))
        """Those whose neighbours must be looked for again."""
        self.numbers = {element.name: i for i, element in enumerate(elements)}
        self.troops = [self._profile(element) for element in elements]
        self.commands: dict[tuple[int, int], list[int]] = defaultdict(list)
        self.generals: dict[tuple[int, int], int] = {}
        self.mages: tuple[list[int], list[int]] = ([], [])
        self.shooters: tuple[list[int], list[int]] = ([], [])
        for i, element in enumerate(elements):
            self.commands[element.side, element.command].append(i)
            if element.leads:
                self.generals.setdefault((element.side, element.command), i)
            if element.level:
                self.mages[element.side].append(i)
            if self.troops[i].row.range:
                self.shooters[element.side].append(i)

    def _profile(self, element: Element) -> Profile:
        added, removed = element.traits, list[str]()
        for lasting in self.now.in_force:
            effect = lasting.effect
            if isinstance(effect, effects.Set | effects.Clear) and (
                element.name in lasting.targets or whole_side(element.side) in lasting.targets
            ):
                removed = [status for status in removed if status != effect.status]
                if isinstance(effect, effects.Set):
                    added += (effect.status,)
                else:
                    removed.append(effect.status)
        return profile(self.rules, element.type, added, tuple(removed))

    def usual(self, i: int) -> Profile:
        """Its profile with no ritual in force."""
        return profile(self.rules, self.elements[i].type, self.elements[i].traits)

    def copy(self) -> Field:
        twin = Field.__new__(Field)
        twin.rules, twin.now, twin.land, twin.memo = self.rules, self.now, self.land, {}
        twin.elements, twin.rows = self.elements[:], self.rows.copy()
        twin._neighbours, twin._stirred = self._neighbours[:], self._stirred[:]
        twin.numbers, twin.troops, twin.bending = self.numbers, self.troops, self.bending
        twin.commands, twin.generals = self.commands, self.generals
        twin.mages, twin.shooters = self.mages, self.shooters
        return twin

    def frozen(self) -> Battle:
        battle = replace(self.now, elements=tuple(self.elements))
        vars(battle)["field"] = self
        return battle

    def set(self, **changes: Any) -> None:
        self.now = replace(self.now, **changes)

    def change(self, i: int, **changes: Any) -> None:
        self.elements[i] = replace(self.elements[i], **changes)

    def count(self, side: int, **added: Any) -> None:
        """Add to a side's running counts."""
        sides = list(self.now.sides)
        totals = {name: getattr(sides[side], name) + more for name, more in added.items()}
        sides[side] = replace(sides[side], **totals)
        self.set(sides=tuple(sides))

    def act(self, *acting: int) -> None:
        """Note that they have had their turn in this phase."""
        self.set(acted=self.now.acted.union([self.elements[i].name for i in acting]))

    def bind(self, in_force: tuple[effects.InForce, ...]) -> None:
        """Change the effects in force, and with them the traits of those they fall on."""
        changed = set(in_force).symmetric_difference(self.now.in_force)
        self.set(in_force=in_force)
        self.bending = _bending(in_force)
        self.troops = self.troops[:]
        for lasting in changed:
            if isinstance(lasting.effect, effects.Set | effects.Clear):
                named = [self.numbers.get(name) for name in lasting.targets]
                for i in range(len(self.elements)) if None in named else named:
                    self.troops[i] = self._profile(self.elements[i])  # type: ignore[index]

    def place(self, i: int, base: Base) -> None:
        element = self.elements[i] = replace(self.elements[i], base=base)
        crowd.put(self.rows, i, base.box, element.side, self._stirred)

    def remove(self, i: int, cause: Cause) -> None:
        self.change(i, lost=cause)
        crowd.put(self.rows, i, crowd.GONE, NOBODY, self._stirred)

    def find(self, name: str, side: int | None = None) -> int:
        """The element with this label, which must be on the table, and on this side if given."""
        i = self.numbers.get(name)
        i = self.numbers[pick("element", name, self.numbers)] if i is None else i
        element = self.elements[i]
        if element.lost:
            raise Illegal(f"{element.name} has been destroyed")
        if side not in (None, element.side):
            raise Illegal(f"{element.name} belongs to {self.now.sides[element.side].name}")
        return i

    def group(self, names: Sequence[str]) -> list[int]:
        """The player's elements with these labels, which may be written `Pk1+` or `Pk1-Pk7`."""
        found = []
        for name in names:
            if name in self.numbers or not ("+" in name or "-" in name):
                found.append(self.find(name, self.now.player))
            else:
                found += self._stretch(name)
        return found

    def _stretch(self, name: str) -> list[int]:
        """All that could move as a group with an element, or their files from it to another."""
        ends = [self.find(end, self.now.player) for end in name.removesuffix("+").split("-", 1)]
        first = self.elements[ends[0]]
        free = [
            i
            for i in self.commands[first.side, first.command]
            if i == ends[0] or (self.fresh(i) and not self.engaged(i))
        ]
        body = next(body for body in self.bodies(free) if ends[0] in body)
        if ends[-1] not in body:
            last = self.elements[ends[-1]].name
            raise Illegal(f"{first.name} and {last} are not in one group of one command")
        if len(ends) > 1:
            across = {i: first.base.local(self.elements[i].base.centre)[1] for i in body}
            left, right = sorted((0.0, across[ends[-1]]))
            body = [i for i in body if left - 0.5 < across[i] < right + 0.5]
        return [ends[0], *(i for i in body if i != ends[0] and self.elements[i].rank != "camp")]

    def fresh(self, i: int) -> bool:
        """Whether it is on the table and has not had its turn in this phase."""
        element = self.elements[i]
        return not element.lost and element.name not in self.now.acted

    def neighbours(self, i: int) -> Neighbours:
        if self._stirred[i]:
            self._stirred[i] = False
            self._neighbours[i] = tuple.__new__(Neighbours, crowd.lined_up(self.rows, i))
        return self._neighbours[i]  # type: ignore[no-any-return]

    def engaged(self, i: int) -> bool:
        return self.neighbours(i).engaged

    def bodies(self, members: Sequence[int], kinds: Sequence[int] = ()) -> list[list[int]]:
        """The largest groups that these elements form, each of one kind."""
        found: dict[int, list[int]] = {}
        sorts = crowd.numbers(*(kinds or [0] * len(members)))
        formed = crowd.formed(self.rows, crowd.numbers(*members), sorts)
        for i, body in zip(members, formed, strict=True):
            found.setdefault(body, []).append(i)
        return list(found.values())

    def within(self, base: Base, reach: float, side: int = NOBODY) -> list[int]:
        """The elements in reach, the nearest first."""
        return [i for _, i in sorted(crowd.within(self.rows, base.box, reach * 1.0, side))]

    def touching(self, i: int) -> list[int]:
        return [j for j in self.within(self.elements[i].base, 0) if j != i]

    def has_room(self, i: int, base: Base, *leaving: int) -> bool:
        """Whether an element could stand here, once some others have left their places.

        One that is not yet on the table is `NOBODY`.
        """
        flies = i != NOBODY and self.troops[i].flies
        return (
            crowd.occupant(self.rows, base.box, crowd.numbers(i, *leaving)) == NOBODY
            and self.now.table.holds(base)
            and (flies or not self.land.marks(base) & self.land.impassable)
        )

    def marks(self, i: int) -> int:
        """The bits of the terrain that an element is in."""
        return self.land.under(self.elements[i].base)

    def footing(self, i: int) -> Footing:
        marks = self.land.under(self.elements[i].base)
        return self.land.footing(marks) if marks and not self.troops[i].flies else OPEN

    def uphill(self, i: int, j: int) -> bool:
        """For an element on a hill, whether it is nearer the top than another."""
        ours, theirs = self.elements[i].base.centre, self.elements[j].base.centre
        summit = min(self.land.summits, key=lambda top: dist(top, ours))
        return dist(summit, ours) < dist(summit, theirs)

    def bent(self, value: N, what: str, i: int) -> N:
        """A value of an element's, as the rituals in force have changed it."""
        if what in self.bending:
            element, in_force = self.elements[i], self.now.in_force
            value = effects.modified(value, what, element.name, in_force)
            value = effects.modified(value, what, whole_side(element.side), in_force)
        return value
