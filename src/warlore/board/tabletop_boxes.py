"""The arithmetic of two rectangles. Plain Python, which `tabletop_crowd` also compiles."""

from math import hypot, inf, sqrt

Box = tuple[float, float, float, float, float, float]
"""A centre, the unit vector straight ahead, half the width and half the depth."""

TOUCH = 1e-3
"""Things this close are touching, and an overlap this slight is none."""


def local(box: Box, x: float, y: float) -> tuple[float, float]:
    """How far a point is ahead of the centre, and how far to the right."""
    dx, dy = x - box[0], y - box[1]
    return dx * box[2] + dy * box[3], dy * box[2] - dx * box[3]


def point(box: Box, ahead: float, right: float) -> tuple[float, float]:
    return box[0] + ahead * box[2] - right * box[3], box[1] + ahead * box[3] + right * box[2]


def reach(box: Box, ux: float, uy: float) -> float:
    """How far the box extends from its centre in a direction."""
    return box[5] * abs(ux * box[2] + uy * box[3]) + box[4] * abs(uy * box[2] - ux * box[3])


def axes(a: Box, b: Box) -> tuple[tuple[float, float], ...]:
    """If two rectangles are apart, their shadows on one of these are too."""
    return (a[2], a[3]), (-a[3], a[2]), (b[2], b[3]), (-b[3], b[2])


def separation(a: Box, b: Box) -> float:
    """Above 0 if they are apart; below, by how far one would have to be pushed clear."""
    widest = -inf
    for ux, uy in axes(a, b):
        apart = abs((b[0] - a[0]) * ux + (b[1] - a[1]) * uy)
        widest = max(widest, apart - reach(a, ux, uy) - reach(b, ux, uy))
    return widest


def point_gap(box: Box, x: float, y: float) -> float:
    ahead, right = local(box, x, y)
    return hypot(max(abs(ahead) - box[5], 0.0), max(abs(right) - box[4], 0.0))


def gap(a: Box, b: Box) -> float:
    """From nearest point to nearest point."""
    if separation(a, b) <= 0:
        return 0.0
    least = inf
    for one, other in ((a, b), (b, a)):
        for ahead, right in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            x, y = point(one, ahead * one[5], right * one[4])
            least = min(least, point_gap(other, x, y))
    return least


def against(box: Box, other: Box, edge: int) -> Box:
    """The box with its front on the other's front (0), right (1), rear (2) or left (3)."""
    sign = 1.0 if edge < 2 else -1.0
    if edge % 2 == 0:
        x, y = point(other, sign * (other[5] + box[5]), 0.0)
        return x, y, -sign * other[2], -sign * other[3], box[4], box[5]
    x, y = point(other, other[5] - box[4], sign * (other[4] + box[5]))
    return x, y, sign * other[3], -sign * other[2], box[4], box[5]


def core(box: Box) -> Box:
    """A square well inside the box: what must pass when it turns as it moves."""
    half = 0.9 * min(box[4], box[5])
    return box[0], box[1], box[2], box[3], half, half


def travel(box: Box, to: Box) -> float:
    furthest = 0.0
    for right in (-box[4], box[4]):
        (x, y), (to_x, to_y) = point(box, box[5], right), point(to, box[5], right)
        furthest = max(furthest, (to_x - x) ** 2 + (to_y - y) ** 2)
    return sqrt(furthest)


def meeting(a: Box, b: Box, dx: float, dy: float) -> float:
    """The share of a slide by (dx, dy) after which a runs into b. Infinite if it never does.

    Brushing past, or ending just in contact, is not running into.
    """
    touches, enters, leaves = 0.0, 0.0, 1.0
    for ux, uy in axes(a, b):
        apart, speed = (b[0] - a[0]) * ux + (b[1] - a[1]) * uy, dx * ux + dy * uy
        room = reach(a, ux, uy) + reach(b, ux, uy)
        if speed < 0:
            apart, speed = -apart, -speed
        if speed > TOUCH:
            touches = max(touches, (apart - room) / speed)
            enters = max(enters, (apart - room + TOUCH) / speed)
            leaves = min(leaves, (apart + room - TOUCH) / speed)
        elif min(abs(apart), abs(apart - speed)) >= room - TOUCH:
            return inf
    return touches if enters < leaves else inf


def room(box: Box, dx: float, dy: float, width: float, depth: float) -> float:
    """The share of a slide, at most 1, for which the box stays on a table of this size."""
    share = 1.0
    for at, half, speed, size in (
        (box[0], reach(box, 1.0, 0.0), dx, width),
        (box[1], reach(box, 0.0, 1.0), dy, depth),
    ):
        if speed > 0 and at + half + speed > size + TOUCH:
            share = min(share, (size - at - half) / speed)
        elif speed < 0 and at - half + speed < -TOUCH:
            share = min(share, (half - at) / speed)
    return max(share, 0.0)
