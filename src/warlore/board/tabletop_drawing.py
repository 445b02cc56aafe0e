"""A tabletop as SVG. Each function gives one layer; `picture` stacks them, the first lowest."""

from collections.abc import Sequence

import shapely

from warlore.board import svg
from warlore.board.tabletop import Area, Base, Point, Tabletop

CLOTH = "#e3e6c6"
MARGIN = 0.03
"""Around the table, as a share of its width."""
HEAVIEST = 6.0
"""A base wider than this has edges no heavier."""


def terrain(area: Area, fill: str, size: float, label: str = "", warning: bool = False) -> str:
    """An area, named in letters of this size. A `warning` gives it a heavy broken edge."""
    middle = area.shape.representative_point()
    outline = svg.element(
        "polygon",
        svg.title(label or area.kind),
        points=svg.points(area.outline),
        fill=fill,
        fill_opacity=0.8,
        stroke=svg.INK,
        stroke_opacity=0.9 if warning else 0.25,
        stroke_width=size * (0.2 if warning else 0.08),
        stroke_dasharray=f"{size / 2:g} {size / 3:g}" if warning else None,
        stroke_linejoin="round",
    )
    name = svg.text(label or area.kind, middle.x, middle.y, size, font_style="italic", opacity=0.7)
    return outline + name


def piece(
    base: Base,
    name: str,
    about: str,
    side: int,
    label: str = "",
    picked: bool = False,
    marks: str = "",
) -> str:
    """A base that can be picked by `name`, with a heavy, pointed front edge.

    Even sides are solid with pale letters and odd sides pale with dark ones. `marks` are a few
    signs set behind it.
    """
    colour, solid = svg.SIDES[side % len(svg.SIDES)], side % 2 == 0
    label, unit = label or name, min(base.width, 2 * base.depth, HEAVIEST)
    left, right, *_ = base.corners
    body = svg.element(
        "polygon",
        points=svg.points(base.corners),
        fill=colour if solid else "#fff6ee",
        stroke=svg.HIGHLIGHT if picked else svg.PAPER if solid else colour,
        stroke_width=0.13 * unit**0.5 if picked else unit * 0.04,
    )
    end, tip = base.depth / 2, unit * 0.07
    nose = [base.point(end, -tip), base.point(end + tip, 0), base.point(end, tip)]
    front = svg.element(
        "polyline",
        points=svg.points([left, *nose, right]),
        fill=svg.INK,
        stroke=svg.INK,
        stroke_width=unit * 0.05,
    )
    size = min(base.depth * 0.8, base.width * 1.2 / max(len(label), 3))
    upright = (base.facing + 90) % 180 - 90
    letters = svg.text(
        label,
        base.x,
        base.y,
        size,
        fill="#ffffff" if solid else colour,
        font_weight="bold",
        transform=f"rotate({upright:.1f} {base.x:.3f} {base.y:.3f})",
    )
    signs = note(marks, base.point(-end - unit * 0.12), unit * 0.42) if marks else ""
    return svg.piece(name, about, body, front, letters, signs)


def note(words: str, at: Point, size: float) -> str:
    """Words that stay legible over anything, and do not catch the pointer."""
    halo = {"stroke": svg.PAPER, "stroke_width": size / 4, "paint_order": "stroke"}
    x, y = at
    return svg.text(words, x, y, size, font_weight="bold", pointer_events="none", **halo)


def _dashed(tag: str, points: Sequence[Point], size: float, colour: str) -> str:
    return svg.element(
        tag,
        points=svg.points(points),
        fill="none",
        stroke=colour,
        stroke_width=size / 8,
        stroke_dasharray=f"{size / 2:g} {size / 3:g}",
        pointer_events="none",
    )


def ring(
    base: Base, reach: float, label: str, size: float, colour: str = svg.INK, place: int = 0
) -> str:
    """The line that is this far from the nearest point of a base.

    Its label is ahead, behind, or to either side, by `place`, so that several keep apart.
    """
    outline = [(x, y) for x, y in shapely.get_coordinates(base.shape.buffer(reach, quad_segs=8))]
    along, across = base.depth / 2 + reach, base.width / 2 + reach
    at = ((along, 0.0), (-along, 0.0), (0.0, across), (0.0, -across))[place % 4]
    named = note(label, base.point(*at), size)
    return _dashed("polygon", outline, size, colour) + named


def ghost(base: Base, size: float, colour: str = svg.INK) -> str:
    """Where a base was or could be, or a zone."""
    return _dashed("polygon", base.corners, size, colour)


def path(points: Sequence[Point], size: float, colour: str = svg.INK) -> str:
    """A move or a line of fire, with a dot where it ends."""
    x, y = points[-1]
    end = svg.element("circle", cx=x, cy=y, r=size / 4, fill=colour, pointer_events="none")
    return _dashed("polyline", points, size, colour) + end


def picture(table: Tabletop, label: str, *layers: str, ruled: float = 5) -> str:
    """The table, with its measure marked along the top and the left every `ruled`."""
    margin = table.width * MARGIN
    size = margin * 0.55
    cloth = svg.element(
        "rect",
        width=table.width,
        height=table.depth,
        fill=CLOTH,
        stroke=svg.FAINT,
        stroke_width=size / 8,
    )
    ticks = [n * ruled for n in range(int(max(table.width, table.depth) / ruled) + 1)]
    scale = [svg.text(f"{at:g}", at, -margin / 2, size) for at in ticks if at <= table.width]
    scale += [svg.text(f"{at:g}", -margin / 2, at, size) for at in ticks if 0 < at <= table.depth]
    box = (-margin, -margin, table.width + 2 * margin, table.depth + 2 * margin)
    return svg.picture(label, box, cloth, *scale, *layers)
