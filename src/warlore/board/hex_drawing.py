"""Draws a hex map. Each hex carries its terrain's letter, so colour alone tells nothing."""

from collections.abc import Container, Iterator, Mapping
from math import cos, dist, pi, sin, sqrt

from warlore.board import svg
from warlore.board.hex import Hex, HexMap, axial

RADIUS = 30.0
HEIGHT = RADIUS * sqrt(3)
Point = tuple[float, float]


def centre(board: HexMap, hex: Hex) -> Point:
    column, slant = axial(hex, board.low)
    return column * RADIUS * 1.5, (slant + column / 2) * HEIGHT


def hex_under(board: HexMap, x: float, y: float) -> Hex | None:
    """The hex at a point of the drawing."""
    hex = min(board.terrain, key=lambda hex: dist(centre(board, hex), (x, y)))
    return hex if dist(centre(board, hex), (x, y)) <= RADIUS else None


def polygon(middle: Point, radius: float, sides: int, turn: float = 0, **style: object) -> str:
    """A regular shape. With no `turn`, in sides, it has a corner to the east."""
    angles = (2 * pi * (corner + turn) / sides for corner in range(sides))
    corners = ((middle[0] + radius * cos(a), middle[1] + radius * sin(a)) for a in angles)
    return svg.element("polygon", points=svg.points(corners), **style)


def outline(board: HexMap, hex: Hex, inset: float = 0, **style: object) -> str:
    return polygon(centre(board, hex), RADIUS - inset, 6, 0, **{"fill": "none", **style})


def bounds(board: HexMap, hexes: list[Hex]) -> tuple[float, float, float, float]:
    """Left, top, width and height of these hexes."""
    xs, ys = zip(*(centre(board, hex) for hex in hexes), strict=True)
    margin = RADIUS + 4
    left, top = min(xs) - margin, min(ys) - margin
    return left, top, max(xs) + margin - left, max(ys) + margin - top


def spanned(board: HexMap, hexes: list[Hex]) -> list[Hex]:
    """Every hex in the rectangle that holds these."""
    columns, rows = {hex[:2] for hex in hexes}, {hex[2:] for hex in hexes}
    left, right, top, bottom = min(columns), max(columns), min(rows), max(rows)
    return [hex for hex in board.terrain if left <= hex[:2] <= right and top <= hex[2:] <= bottom]


def haloed(words: object, x: float, y: float, size: float, **style: object) -> str:
    """Words that stand out from whatever lies under them."""
    halo = {"stroke": "white", "stroke_width": size / 4, "stroke_linejoin": "round"}
    return svg.text(words, x, y, size, **halo, paint_order="stroke", **style)


def ground(
    board: HexMap, letters: Mapping[Hex, str], fills: Mapping[Hex, str], busy: Container[Hex] = ()
) -> Iterator[str]:
    """These hexes, with their cities and mountains. In a busy one the letter stands aside."""
    for hex in letters:
        yield outline(board, hex, fill=fills[hex], stroke=svg.FAINT)
    cities = [(hex, name) for hex, name in board.cities if hex in letters]
    for hex, _ in cities:
        yield outline(board, hex, 0.5, stroke=svg.INK, stroke_width=2.5)
    for a, b in board.mountains:
        if a in letters and b in letters:
            yield _peaks(centre(board, a), centre(board, b))
    for hex, letter in letters.items():
        x, y = centre(board, hex)
        yield svg.text(hex, x, y - 18, 10.5, fill_opacity=0.5 if hex in busy else 0.8)
        if hex in busy:
            yield svg.text(letter, x - 21, y, 12, font_weight="bold")
        else:
            yield svg.text(letter, x, y, 18, font_weight="bold", fill_opacity=0.6)
    for hex, name in cities:
        x, y = centre(board, hex)
        yield haloed(name[:14], x, y + 23, 12, font_style="italic")


def _peaks(a: Point, b: Point) -> str:
    """A zigzag along the hexside between two centres."""
    across_x, across_y = (b[0] - a[0]) / HEIGHT, (b[1] - a[1]) / HEIGHT
    x, y = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
    zigzag = zip((-15, -11, -4, 4, 11, 15), (0, 3, -3, 3, -3, 0), strict=True)
    corners = (
        (x - along * across_y + out * across_x, y + along * across_x + out * across_y)
        for along, out in zigzag
    )
    style = {"fill": "none", "stroke": svg.INK, "stroke_width": 4.5, "stroke_linecap": "round"}
    return svg.element("polyline", points=svg.points(corners), **style)
