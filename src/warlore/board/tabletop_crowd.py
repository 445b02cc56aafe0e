"""Quick questions about many bases at once, for games that bots play thousands of times.

The loops are compiled, and use the same arithmetic as `Base`. Bases are known by their number.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, hypot, inf
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from warlore.board import tabletop_boxes
from warlore.board.tabletop import Area
from warlore.board.tabletop_boxes import (
    TOUCH,
    Box,
    against,
    core,
    gap,
    local,
    meeting,
    point,
    point_gap,
    separation,
    travel,
)

for _function in vars(tabletop_boxes).values():
    if getattr(_function, "__module__", "") == tabletop_boxes.__name__:
        register_jitable(_function)

Rows = NDArray[np.float64]
"""For each base, its box and then its side."""
Numbers = NDArray[np.int64]
Flags = bytearray

NOBODY = -1
LINED = 5 * TOUCH
"""Corners this close are lined up."""
GONE: Box = (1e9, 1e9, 0.0, 1.0, 0.0, 0.0)
"""Where a base is kept once it has left the table, on the side `NOBODY`."""
_STRIDE = 0.2
_FREE = (NOBODY,) * 5


class Neighbours(NamedTuple):
    """Who is lined up with a base. Each is a base's number, or `NOBODY`."""

    opponent: int
    """The enemy on any edge of which its front is."""
    front: int
    """This and the next three: the enemy whose front is on that edge of it."""
    right: int
    rear: int
    left: int
    behind: int
    """This and the next two: a friend who faces the same way."""
    beside_right: int
    beside_left: int
    corner_right: int
    """This and the next: an enemy who faces the other way, front corner to front corner."""
    corner_left: int
    alongside_right: int
    """This and the next: an enemy whose side edge is along its own."""
    alongside_left: int

    @property
    def engaged(self) -> bool:
        """Whether its front is lined up on an enemy, or an enemy's on it."""
        return self[:5] != _FREE

    @property
    def flankers(self) -> int:
        """How many enemies are on its flanks and rear."""
        return 3 - self[2:5].count(NOBODY)


@lru_cache(maxsize=4096)
def numbers(*bases: int) -> Numbers:
    """Shared between callers, so never to be changed."""
    return np.array(bases, np.int64)


def crowd(bases: Sequence[tuple[Box, int] | None]) -> Rows:
    """Boxes with their sides. None keeps the number of a base that has left the table."""
    gone = (*GONE, NOBODY)
    return np.array([(*base[0], base[1]) if base else gone for base in bases]).reshape(-1, 7)


@register_jitable
def _box(rows: Rows, i: int) -> Box:
    return rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3], rows[i, 4], rows[i, 5]


@register_jitable
def _near(rows: Rows, j: int, box: Box, reach: float) -> bool:
    """True of all that could be within reach, and a few more."""
    limit = reach + box[4] + box[5] + LINED + rows[j, 4] + rows[j, 5]
    return abs(rows[j, 0] - box[0]) < limit and abs(rows[j, 1] - box[1]) < limit  # type: ignore[no-any-return]


@register_jitable
def _among(bases: Numbers, j: int) -> bool:
    return j in bases


@register_jitable
def _same(a: Box, b: Box) -> bool:
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) + abs(a[3] - b[3]) < LINED


@njit(cache=True)
def put(rows: Rows, i: int, box: Box, side: int, stirred: Flags) -> None:
    """Move a base, and flag all whose neighbours may have changed."""
    old = _box(rows, i)
    for column in range(6):
        rows[i, column] = box[column]
    rows[i, 6] = side
    for j in range(len(rows)):
        if _near(rows, j, old, LINED) or _near(rows, j, box, LINED):
            stirred[j] = 1


@njit(cache=True)
def occupant(rows: Rows, box: Box, ignoring: Numbers) -> int:
    """A base that is in this place."""
    for j in range(len(rows)):
        overlaps = _near(rows, j, box, 0.0) and separation(box, _box(rows, j)) < -TOUCH
        if overlaps and not _among(ignoring, j):
            return j
    return NOBODY


@njit(cache=True)
def slide(
    rows: Rows, box: Box, dx: float, dy: float, ignoring: Numbers, through: int
) -> tuple[float, int]:
    """The share of a slide that is clear, and who ends it. It passes the side `through`."""
    share, blocker, far = 1.0, NOBODY, hypot(dx, dy)
    for j in range(len(rows)):
        if rows[j, 6] != through and _near(rows, j, box, far):
            meets = meeting(box, _box(rows, j), dx, dy)
            if meets < share and not _among(ignoring, j):
                share, blocker = meets, j
    return share, blocker


@njit(cache=True)
def within(rows: Rows, box: Box, reach: float, side: int) -> list[tuple[float, int]]:
    """The bases of a side, or of any if it is `NOBODY`, that are in reach, each after its gap."""
    found = []
    for j in range(len(rows)):
        if (side == NOBODY or rows[j, 6] == side) and _near(rows, j, box, reach):
            apart = gap(box, _box(rows, j))
            if apart <= reach + TOUCH:
                found.append((apart, j))
    return found


@njit(cache=True)
def between(rows: Rows, i: int, j: int) -> float:
    """From nearest point to nearest point."""
    return gap(_box(rows, i), _box(rows, j))


@njit(cache=True)
def nearest(rows: Rows, x: float, y: float, side: int) -> int:
    """The base of a side whose centre is nearest a point."""
    least, found = inf, NOBODY
    for j in range(len(rows)):
        apart = (rows[j, 0] - x) ** 2 + (rows[j, 1] - y) ** 2
        if apart < least and rows[j, 6] == side:
            least, found = apart, j
    return found


@njit(cache=True)
def fronting(rows: Rows, box: Box, dx: float, dy: float, side: int, depth: float) -> list[int]:
    """The bases of a side across whose front, within this depth, a slide starts or passes."""
    found, far = [], hypot(dx, dy) + depth
    for j in range(len(rows)):
        if rows[j, 6] == side and depth > 0 and _near(rows, j, box, far):
            other = _box(rows, j)
            x, y = point(other, other[5] + depth / 2, 0.0)
            if meeting(box, (x, y, other[2], other[3], other[4], depth / 2), dx, dy) < inf:
                found.append(j)
    return found


@njit(cache=True)
def lined_up(
    rows: Rows, i: int
) -> tuple[int, int, int, int, int, int, int, int, int, int, int, int]:
    """The fields of `Neighbours`."""
    box, n = _box(rows, i), np.empty(12, np.int64)
    for place in range(12):
        n[place] = NOBODY
    for j in range(len(rows)):
        if not _near(rows, j, box, 0.0):
            continue
        other, enemy = _box(rows, j), rows[j, 6] != rows[i, 6]
        if enemy:
            for edge in range(4):
                if _same(against(box, other, edge), box):
                    n[0] = j
                if _same(against(other, box, edge), other):
                    n[1 + edge] = j
        elif _same(against(other, box, 2), other):
            n[5] = j
        ahead, right = local(box, other[0], other[1])
        parallel, left = box[2] * other[2] + box[3] * other[3], int(right < 0)
        if abs(parallel) < 1 - LINED**2 or abs(abs(right) - box[4] - other[4]) > LINED:
            continue
        fronts_level = abs(ahead + parallel * other[5] - box[5]) < LINED
        if not enemy and parallel > 0 and fronts_level:
            n[6 + left] = j
        elif enemy and parallel < 0 and fronts_level:
            n[8 + left] = j
        elif enemy and abs(ahead) < box[5] + other[5] - LINED:
            n[10 + left] = j
    return n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10], n[11]


@njit(cache=True)
def pressing(rows: Rows) -> list[tuple[int, int]]:
    """Each base whose front touches an enemy but is not met front to front, with that enemy."""
    found = []
    for i in range(len(rows)):
        if rows[i, 6] != NOBODY:
            box = _box(rows, i)
            x, y = point(box, box[5], 0.0)
            edge, met, touched = (x, y, box[2], box[3], box[4] - LINED, 0.0), False, NOBODY
            for j in range(len(rows)):
                near = rows[j, 6] != rows[i, 6] and _near(rows, j, edge, 0.0)
                if near and separation(edge, _box(rows, j)) < TOUCH:
                    met, touched = met or _same(against(box, _box(rows, j), 0), box), j
            if touched != NOBODY and not met:
                found.append((i, touched))
    return found


@njit(cache=True)
def opposed(rows: Rows) -> list[tuple[int, int]]:
    """Each base whose front is lined up on an enemy, with that enemy."""
    found = []
    for i in range(len(rows)):
        if rows[i, 6] != NOBODY:
            opponent = lined_up(rows, i)[0]
            if opponent != NOBODY:
                found.append((i, opponent))
    return found


@njit(cache=True)
def openings(
    rows: Rows, alone: Numbers, reach: float, flies: bool, through: int
) -> list[tuple[int, int, float, float]]:
    """Each enemy and edge on which a lone base could line up, with how far ahead and right it goes.

    Unless it flies, its `core` must have a clear path. It passes the side `through`.
    """
    box, side, found = _box(rows, alone[0]), rows[alone[0], 6], []
    for j in range(len(rows)):
        near = rows[j, 6] != side and _near(rows, j, box, reach)
        if near and separation(box, _box(rows, j)) <= reach + TOUCH:
            for edge in range(4):
                to = against(box, _box(rows, j), edge)
                if travel(box, to) > reach + TOUCH or occupant(rows, to, alone) != NOBODY:
                    continue
                dx, dy = to[0] - box[0], to[1] - box[1]
                if flies or slide(rows, core(box), dx, dy, alone, through)[1] == NOBODY:
                    ahead, right = local(box, to[0], to[1])
                    found.append((j, edge, ahead, right))
    return found


@njit(cache=True)
def in_sight(rows: Rows, alone: Numbers, reach: float, arc: float) -> list[tuple[float, int]]:
    """Enemies in reach of its front and within `arc` of straight ahead, with no base between."""
    box, side, found = _box(rows, alone[0]), rows[alone[0], 6], []
    x, y = point(box, box[5], 0.0)
    edge = (x, y, box[2], box[3], box[4], 0.0)
    far_x, far_y = point(edge, reach / 2 + LINED, 0.0)
    zone = (far_x, far_y, box[2], box[3], box[4] + arc, reach / 2 + LINED)
    for j in range(len(rows)):
        if rows[j, 6] == side or not _near(rows, j, zone, 0.0):
            continue
        other = _box(rows, j)
        if separation(zone, other) <= -TOUCH and gap(edge, other) <= reach + TOUCH:
            eye = (x, y, box[2], box[3], LINED, 0.0)
            if slide(rows, eye, other[0] - x, other[1] - y, alone, NOBODY)[1] == j:
                found.append((point_gap(other, x, y), j))
    return found


@njit(cache=True)
def formed(rows: Rows, bases: Numbers, kinds: Numbers) -> list[int]:
    """Number the bodies of these bases: those of a kind that face one way, lined up and touching.

    Bases of a kind below 0 join only in file.
    """
    body = []
    for a in range(len(bases)):
        body.append(a)
        box = _box(rows, bases[a])
        for b in range(a):
            other = _box(rows, bases[b])
            if kinds[a] != kinds[b] or abs(box[2] - other[2]) + abs(box[3] - other[3]) > LINED:
                continue
            ahead, right = local(box, other[0], other[1])
            in_file = abs(right) < LINED and abs(abs(ahead) - box[5] - other[5]) < LINED
            level = abs(ahead + other[5] - box[5]) < LINED
            if in_file or (level and kinds[a] >= 0 and abs(right) < box[4] + other[4] + LINED):
                old, new = max(body[a], body[b]), min(body[a], body[b])
                for c in range(a + 1):
                    if body[c] == old:
                        body[c] = new
    return body


def outlines(areas: Sequence[tuple[Area, int]]) -> Rows:
    """Areas, each with a bit below 2**62 as its mark, in the form that `ground` takes.

    Each has a row for its bit, its count of corners and its bounds, and then a row a corner.
    """
    rows: list[tuple[float, ...]] = []
    for area, bit in areas:
        xs, ys = zip(*area.outline, strict=True)
        rows.append((bit, len(xs), min(xs), min(ys), max(xs), max(ys)))
        rows += [(x, y, 0, 0, 0, 0) for x, y in area.outline]
    return np.array(rows, np.float64).reshape(-1, 6)


@register_jitable
def _in_area(areas: Rows, first: int, corners: int, box: Box) -> bool:
    inside, last = False, first + corners - 1
    for corner in range(first, first + corners):
        x, y, from_x, from_y = areas[corner, 0], areas[corner, 1], areas[last, 0], areas[last, 1]
        if meeting((from_x, from_y, 0.0, 1.0, 0.0, 0.0), box, x - from_x, y - from_y) < inf:
            return True
        if (y > box[1]) != (from_y > box[1]):
            inside ^= box[0] < x + (box[1] - y) * (from_x - x) / (from_y - y)
        last = corner
    return inside


@njit(cache=True)
def ground(areas: Rows, box: Box, dx: float, dy: float, avoiding: int) -> tuple[int, float]:
    """The marks of the areas that a slide crosses, and its share before one to be avoided."""
    marks, share, row, size = 0, 1.0, 0, box[4] + box[5]
    strides = ceil(hypot(dx, dy) / _STRIDE)
    while row < len(areas):
        bit, corners = int(areas[row, 0]), int(areas[row, 1])
        for stride in range(strides + 1):
            x, y = box[0] + dx * stride / max(strides, 1), box[1] + dy * stride / max(strides, 1)
            if (
                max(areas[row, 2] - x, areas[row, 3] - y, x - areas[row, 4], y - areas[row, 5])
                > size
            ):
                continue
            if _in_area(areas, row + 1, corners, (x, y, box[2], box[3], box[4], box[5])):
                marks |= bit
                if bit & avoiding:
                    share = min(share, max(stride - 1, 0) / max(strides, 1))
                break
        row += corners + 1
    return marks, share
