"""Room on the table: who is near, who is in the way, and where a base can stand."""

from collections.abc import Iterable, Iterator
from itertools import count
from math import dist, hypot
from typing import TypeVar

from warlore.board.tabletop import Point, Tabletop, bearing
from warlore.board.tabletop_boxes import TOUCH
from warlore.engine.rulebook import Rules
from warlore.games.vis.position import Base, LeaderBase, Officer, Piece, Position, Rectangle

Solid = Base | LeaderBase
"""Officers take up no room."""
T = TypeVar("T", bound=Piece)

CONTACT = 0.01
"""Bases this close are in contact."""
HAIR = 0.1
"""The gap left by a base that stops short of an enemy."""


def _radius(place: Rectangle) -> float:
    return hypot(place.width, place.depth) / 2


def within(place: Rectangle, reach: float, pieces: Iterable[T]) -> Iterator[T]:
    """Those with any part this near."""
    around = reach + _radius(place) + TOUCH
    for piece in pieces:
        other = piece.place
        near = hypot(other.x - place.x, other.y - place.y) <= around + _radius(other)
        if near and place.distance(other) <= reach + TOUCH:
            yield piece


def dot(place: Rectangle) -> Rectangle:
    """Its centre alone."""
    return Rectangle(place.x, place.y, place.facing, TOUCH, TOUCH)


def measured_from(rules: Rules, place: Rectangle) -> Rectangle:
    """The part of a piece that ranges run from."""
    return place if rules.scale.distances == "nearest" else dot(place)


def apart(rules: Rules, piece: Piece, other: Piece) -> float:
    """The range between two pieces, to the hundredth of an inch."""
    return round(measured_from(rules, piece.place).distance(measured_from(rules, other.place)), 2)


def in_range(rules: Rules, piece: Piece, reach: float, pieces: Iterable[T]) -> Iterator[T]:
    near = within(piece.place, reach, pieces)
    return (other for other in near if apart(rules, piece, other) <= reach + CONTACT)


def beside_path(place: Rectangle, to: Rectangle, reach: float, pieces: Iterable[T]) -> Iterator[T]:
    """A quick sieve, which keeps all that a move straight ahead could bring this near."""
    length, around = dist(place.centre, to.centre), reach + _radius(place) + TOUCH
    x, y, ux, uy, *_ = place.box
    for piece in pieces:
        other = piece.place
        dx, dy, margin = other.x - x, other.y - y, around + hypot(other.width, other.depth) / 2
        if abs(dy * ux - dx * uy) <= margin and -margin <= dx * ux + dy * uy <= length + margin:
            yield piece


def nearest(piece: Piece, pieces: Iterable[T], most: int) -> list[T]:
    return sorted(pieces, key=lambda other: dist(piece.place.centre, other.place.centre))[:most]


def solids(position: Position, but: Piece) -> list[Solid]:
    everything: list[Solid] = [*position.bases, *position.hidden]
    return [solid for solid in everything if solid.id != but.id]


def engaged_with(position: Position, base: Base) -> list[Base]:
    return list(within(base.place, CONTACT, position.bases_of(1 - base.side)))


def held(rules: Rules, position: Position, base: Base) -> str:
    """What keeps a base from acting, if anything."""
    states = {"routed": base.morale == "routed", "in melee": engaged_with(position, base)}
    return next((state for state, so in states.items() if so and state in rules.troops.held), "")


def standing_on(position: Position, piece: Piece, place: Rectangle) -> Solid | None:
    if isinstance(piece, Officer):
        return None
    touched = within(place, 0, solids(position, piece))
    return next((solid for solid in touched if place.overlaps(solid.place)), None)


def on_table(tabletop: Tabletop, place: Rectangle) -> Rectangle:
    """Nudged so that no corner overhangs."""
    xs, ys = zip(*place.corners, strict=True)
    x = place.x - min(0, *xs) - max(0, max(xs) - tabletop.width)
    y = place.y - min(0, *ys) - max(0, max(ys) - tabletop.depth)
    return place.placed((x, y))


def facing(position: Position, piece: Piece, angle: float) -> Rectangle:
    """A piece's place once it has pivoted."""
    return on_table(position.tabletop, piece.place.placed(piece.place.centre, angle))


def towards(piece: Piece, point: Point) -> float:
    """The bearing of a point; or its own facing, if it is there already."""
    here = piece.place.centre
    return bearing(here, point) if dist(here, point) > CONTACT else piece.place.facing


def to_edge(position: Position, start: Rectangle, reach: float) -> float:
    return reach * position.tabletop.room(start, start.moved(reach))


def in_path(start: Rectangle, reach: float, pieces: Iterable[T]) -> list[tuple[float, T]]:
    """Those that a move straight ahead would touch, each with how far off it is, nearest first.

    A neighbour that is only brushed in pivoting is not in the way.
    """
    reach += CONTACT
    to, line = start.moved(reach), Rectangle(start.x, start.y, start.facing, CONTACT, start.depth)
    found = []
    for piece in beside_path(start, to, 0, pieces):
        mover = line if start.overlaps(piece.place) else start
        if (share := mover.runs_into(to, piece.place)) is not None:
            found.append((share * reach, piece))
    return sorted(found, key=lambda met: met[0])


def airborne(rules: Rules, piece: Piece) -> bool:
    return isinstance(piece, Base) and piece.kind(rules).arm == "flyers" and not piece.grounded


def passes_over(rules: Rules, piece: Piece) -> bool:
    return airborne(rules, piece) and rules.move.flyers_pass_over


def free_place(position: Position, piece: Piece, wanted: Rectangle) -> Rectangle:
    """The place wanted, or the nearest to it that is on the table and has nobody on it."""
    tabletop = position.tabletop
    for step in count():
        shift = HAIR * step * (1 + step / 2)
        if shift > tabletop.width + tabletop.depth:
            break
        for angle in range(0, 360, 45 if step else 360):
            centre = wanted.turned(180 + angle).point(shift)
            place = on_table(tabletop, wanted.placed(centre))
            if not standing_on(position, piece, place):
                return place
    return piece.place


def distance_allowed(rules: Rules, position: Position, piece: Piece, kind: str = "full") -> float:
    """A piece's `full` move, or its longest `charge`."""
    if isinstance(piece, Base):
        inches = (
            rules.move.grounded if piece.grounded else move_of(rules, piece.kind(rules).name, kind)
        )
    else:
        inches = rules.move.officer if isinstance(piece, Officer) else rules.brigade.move
    return max(0.0, position.modified(inches, "move", piece))


def move_of(rules: Rules, weight: str, kind: str = "full") -> float:
    inches: float = getattr(rules.move, kind)[weight]
    return inches
