"""A tabletop: rectangular bases at any position and facing, among areas of terrain.

x runs right and y runs down, as in the drawing, in whatever measure the game uses. A facing is in
degrees clockwise from straight up. Shapely is loaded only when a shape is asked for.
"""

from __future__ import annotations

from functools import lru_cache
from math import atan2, cos, degrees, dist, inf, radians, sin, tau
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from warlore.board import tabletop_boxes as boxes
from warlore.board.tabletop_boxes import TOUCH, Box

if TYPE_CHECKING:
    from shapely import Polygon

Point = tuple[float, float]
Edge = Literal["front", "right", "rear", "left"]
EDGES: tuple[Edge, ...] = ("front", "right", "rear", "left")


class Contact(NamedTuple):
    """Which part of each of two bases touches the other."""

    ours: Edge | Literal["corner"]
    theirs: Edge | Literal["corner"]


def bearing(start: Point, end: Point) -> float:
    return degrees(atan2(end[0] - start[0], start[1] - end[1])) % 360


def turn_between(facing: float, other: float) -> float:
    """The shortest turn from one facing to another: to the right if above 0."""
    return (other - facing + 180) % 360 - 180


class Base(Struct, frozen=True, cache_hash=True, gc=False):
    """A rectangle, placed by its centre."""

    x: float
    y: float
    facing: float = 0.0
    width: float = 1.0
    depth: float = 1.0

    @property
    @lru_cache(maxsize=8192)  # noqa: B019
    def box(self) -> Box:
        angle = radians(self.facing)
        return self.x * 1.0, self.y * 1.0, sin(angle), -cos(angle), self.width / 2, self.depth / 2

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def front(self) -> Point:
        """The middle of the front edge."""
        return self.point(self.depth / 2)

    @property
    def corners(self) -> tuple[Point, Point, Point, Point]:
        """Front left, front right, rear right, rear left."""
        x, y, ux, uy, side, end = self.box
        fx, fy, rx, ry = ux * end, uy * end, -uy * side, ux * side
        return (
            (x + fx - rx, y + fy - ry),
            (x + fx + rx, y + fy + ry),
            (x - fx + rx, y - fy + ry),
            (x - fx - rx, y - fy - ry),
        )

    @property
    def shape(self) -> Polygon:
        return _polygon(self.corners)

    def point(self, ahead: float, right: float = 0.0) -> Point:
        """The point this far ahead of the centre, and this far to its right."""
        return boxes.point(self.box, ahead, right)

    def local(self, point: Point) -> Point:
        """How far a point is ahead of the centre, and how far to its right."""
        return boxes.local(self.box, *point)

    def side_of(self, point: Point) -> Edge:
        """Whether a point is past the line of the front or rear edge, or else on which flank."""
        ahead, right = self.local(point)
        if abs(ahead) > self.depth / 2:
            return "front" if ahead > 0 else "rear"
        return "right" if right > 0 else "left"

    def placed(self, centre: Point, facing: float | None = None) -> Base:
        facing = self.facing if facing is None else facing % 360
        return Base(centre[0], centre[1], facing, self.width, self.depth)

    def moved(self, ahead: float, right: float = 0.0) -> Base:
        x, y = boxes.point(self.box, ahead, right)
        return Base(x, y, self.facing, self.width, self.depth)

    def turned(self, angle: float, about: Point | None = None) -> Base:
        """Turned to the right about its centre, or wheeled about another point."""
        x, y = about or self.centre
        dx, dy, c, s = self.x - x, self.y - y, cos(radians(angle)), sin(radians(angle))
        return self.placed((x + dx * c - dy * s, y + dx * s + dy * c), self.facing + angle)

    def part_way(self, to: Base, share: float) -> Base:
        """Where it stands after a share of a straight move, turning evenly."""
        centre = self.x + (to.x - self.x) * share, self.y + (to.y - self.y) * share
        return self.placed(centre, self.facing + turn_between(self.facing, to.facing) * share)

    def against(self, other: Base, edge: Edge = "front") -> Base:
        """With its front lined up on an edge of another: on a flank, front corners meeting."""
        number = EDGES.index(edge)
        x, y, *_ = boxes.against(self.box, other.box, number)
        return self.placed((x, y), other.facing + 180 + 90 * number)

    def distance(self, other: Base) -> float:
        """From nearest point to nearest point."""
        return boxes.gap(self.box, other.box)

    def overlaps(self, other: Base) -> bool:
        return boxes.separation(self.box, other.box) < -TOUCH

    def contact(self, other: Base) -> Contact | None:
        """How two bases touch, if they do."""
        if self.distance(other) > TOUCH:
            return None
        shared = [c for c in self.corners if boxes.point_gap(other.box, *c) <= TOUCH]
        shared += [c for c in other.corners if boxes.point_gap(self.box, *c) <= TOUCH]
        xs, ys = zip(*(shared or [self.centre]), strict=True)
        middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        return Contact(self._part_at(middle), other._part_at(middle))

    def _part_at(self, point: Point) -> Edge | Literal["corner"]:
        if any(dist(point, corner) <= 2 * TOUCH for corner in self.corners):
            return "corner"
        ahead, right = self.local(point)
        if self.depth / 2 - abs(ahead) < self.width / 2 - abs(right):
            return "front" if ahead > 0 else "rear"
        return "right" if right > 0 else "left"

    def travel(self, to: Base) -> float:
        """How far the front corner that goes furthest has to go."""
        return boxes.travel(self.box, to.box)

    def swept(self, to: Base) -> Polygon:
        """The ground covered by a straight move. Exact unless it turns on the way."""
        from shapely import MultiPoint, Polygon

        hull = MultiPoint(self.corners + to.corners).convex_hull
        assert isinstance(hull, Polygon)
        return hull

    def runs_into(self, to: Base, other: Base) -> float | None:
        """The share of a slide to another place after which it meets a base in its way."""
        share = boxes.meeting(self.box, other.box, to.x - self.x, to.y - self.y)
        return None if share == inf else share

    def first_within(self, to: Base, other: Base, reach: float) -> float | None:
        """The share of a slide to another place after which it is first this near another base."""
        end = self.placed(to.centre)

        def gap(share: float) -> float:
            return self.part_way(end, share).distance(other)

        if gap(0.0) <= reach:
            return 0.0
        low, high = 0.0, 1.0
        while high - low > 1e-9 and gap(high) > reach:  # The gap falls, then rises: seek the dip.
            third = (high - low) / 3
            if gap(low + third) <= gap(high - third):
                high -= third
            else:
                low += third
        if gap(high) > reach + TOUCH:
            return None
        low = 0.0
        while high - low > 1e-9:
            middle = (low + high) / 2
            low, high = (low, middle) if gap(middle) <= reach else (middle, high)
        return high


@lru_cache(maxsize=1024)
def _polygon(outline: tuple[Point, ...]) -> Polygon:
    from shapely import Polygon

    return Polygon(outline)


class Area(Struct, frozen=True):
    """A piece of terrain. What its kind means is the game's affair."""

    kind: str
    outline: tuple[Point, ...]

    @classmethod
    def oval(cls, kind: str, within: Base, corners: int = 16) -> Area:
        """The oval that fills a rectangle."""
        angles = (tau * corner / corners for corner in range(corners))
        points = (
            within.point(cos(a) * within.depth / 2, sin(a) * within.width / 2) for a in angles
        )
        return cls(kind, tuple((round(x, 3), round(y, 3)) for x, y in points))

    @property
    def shape(self) -> Polygon:
        return _polygon(self.outline)

    def distance(self, base: Base) -> float:
        return float(self.shape.distance(base.shape))


class Tabletop(Struct, frozen=True):
    width: float
    depth: float
    terrain: tuple[Area, ...] = ()

    def holds(self, base: Base) -> bool:
        """Whether the whole base is on the table."""
        box = base.box
        across, down = boxes.reach(box, 1.0, 0.0) - TOUCH, boxes.reach(box, 0.0, 1.0) - TOUCH
        return across <= base.x <= self.width - across and down <= base.y <= self.depth - down

    def room(self, base: Base, to: Base) -> float:
        """The share of a slide, at most 1, for which the whole base stays on the table."""
        return boxes.room(base.box, to.x - base.x, to.y - base.y, self.width, self.depth)

    def under(self, base: Base, to: Base | None = None) -> list[Area]:
        """The terrain that a base is even partly in; or that its move to another place crosses."""
        ground = base.swept(to) if to else base.shape
        return [
            a for a in self.terrain if a.shape.intersects(ground) and not a.shape.touches(ground)
        ]
