"""The map and its pieces as SVG. Sides differ in shape, and colours are lettered."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from math import cos, sin, sqrt

from warlore.board import hex_drawing, svg
from warlore.board.hex import Hex
from warlore.board.hex_drawing import Point, centre, haloed, outline, polygon
from warlore.engine.report import percent
from warlore.games.sorcerer.colours import LETTERS, Colour
from warlore.games.sorcerer.movement import Party, can_move
from warlore.games.sorcerer.orders import occupied
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.shields import layers_on
from warlore.games.sorcerer.victory import score
from warlore.games.sorcerer.world import Stack, World, counted

FILLS = {
    "blue": "#b5d0ee",
    "green": "#b9dfb0",
    "yellow": "#f5ea9c",
    "orange": "#f7c690",
    "red": "#efaaa3",
    "purple": "#d3b8e6",
    "white": "#ffffff",
    "grey": "#a3a3a3",
}
TERRAIN_KEY = "B blue · G green · Y yellow · O orange · R red · P purple · W white · X grey"
PLAY_KEY = (
    "Heavy rim: city · zigzag: mountains · spiral: vortex · #: clog · rings: shield",
    "On a counter: its colours · dashed rim: depleted · !: pinned · +2: more, F a fort",
    "In the tray: each unit's hex and points left · figures: the cost to move there",
)
ODDS_KEY = (
    "Figures: the chance in 100 of being entered · heavy ring: a stack at risk",
    "Spiral: where it starts · zigzag: mountains, which stop it · grey destroys it",
)
HOTTEST = (222, 120, 30)
COUNTER = 15
TRAY = 64
NARROWEST = 520
_SHAPES = (
    (24, 0, 1.05),
    (4, 0.5, 1.35),
    (4, 0, 1.35),
    (5, -0.25, 1.2),
    (6, 0.5, 1.15),
    (3, 0.75, 1.5),
)
"""For each side, its corners, their turn, and the size that makes it look as big as the others."""


def _shape(side: int, at: Point, size: float, **style: object) -> str:
    corners, turn, scale = _SHAPES[side]
    filled = {"fill": "white" if side % 2 else svg.SIDES[side], "stroke_width": size / 6}
    rim = svg.SIDES[side] if side % 2 else svg.INK
    return polygon(at, size * scale, corners, turn, **{**filled, "stroke": rim, **style})


def _counter(unit: Unit, at: Point, size: float) -> Iterator[str]:
    (x, y), ink = at, svg.INK if unit.side % 2 else "white"
    letters = "".join(LETTERS[colour] for colour in unit.colours) + "!" * unit.pinned
    dashes = {"stroke_dasharray": "3 3", "stroke_width": size / 3.5} if unit.depleted else {}
    yield _shape(unit.side, at, size, **dashes)
    lift = size * 0.28 if letters else 0
    yield svg.text(unit.name, x, y - lift, size * 0.85, fill=ink, font_weight="bold")
    yield svg.text(letters, x, y + size * 0.5, size * 0.62, fill=ink)


def _ring(at: Point, radius: float, **style: object) -> str:
    plain = {"fill": "none", "stroke": svg.INK, "pointer_events": "none"}
    return svg.element("circle", cx=at[0], cy=at[1], r=radius, **{**plain, **style})


def _spiral(at: Point, size: float, colour: Colour | None) -> Iterator[str]:
    x, y = at
    yield _ring(at, size, fill=FILLS[colour or "white"])
    turns = ((x + size * n / 30 * cos(n / 2), y + size * n / 30 * sin(n / 2)) for n in range(28))
    yield svg.element("polyline", points=svg.points(turns), fill="none", stroke=svg.INK)
    if colour:
        yield haloed(LETTERS[colour], x + size * 0.7, y - size * 0.6, 13, font_weight="bold")


def top_unit(world: World, stack: Stack) -> Unit:
    order = ("sorcerer", "magical", "fortress", "human")
    return min(stack, key=lambda unit: order.index(world.nature(unit)))


def _pickable(world: World, unit: Unit, label: str, parts: Sequence[str], pick: bool) -> str:
    """Only the side to move is picked, so that pointing at an enemy aims at it."""
    if pick and unit.side == world.side:
        return svg.piece(unit.name, label, *parts)
    return svg.element("g", svg.title(label), *parts)


def _stacks(world: World, hex: Hex, pick: bool) -> Iterator[str]:
    (x, y), stacks = centre(world.map, hex), world.stacks(hex)
    size = COUNTER / sqrt(len(stacks)) * (1.1 if len(stacks) > 1 else 1)
    for place, stack in enumerate(stacks.values()):
        shift = (place - (len(stacks) - 1) / 2) / len(stacks)
        at, top = (x + 2 - 28 * shift, y + 2 + 44 * shift), top_unit(world, stack)
        parts = [_ring(at, size + 5 + 3 * layer) for layer in range(min(3, layers_on(stack)))]
        parts += _counter(top, at, size)
        if len(stack) > 1:
            fortified = world.nature(top) != "fortress" and world.has(stack, "fortress")
            more = f"+{len(stack) - 1}{'F' * fortified}"
            parts.append(haloed(more, at[0] + size + 4, at[1] - size + 3, 12, font_weight="bold"))
        yield _pickable(world, top, ", ".join(map(world.label, stack)), parts, pick)


def _board(world: World, fills: Mapping[Hex, str], busy: Collection[Hex]) -> Iterator[str]:
    letters = {hex: LETTERS[world.ground(hex)] for hex in fills}
    return hex_drawing.ground(world.map, letters, fills, {*busy, *occupied(world)})


def _pieces(world: World, hexes: Collection[Hex], pick: bool) -> Iterator[str]:
    for hex, side in world.cities.items():
        if hex in hexes and hex not in world.hexes:
            x, y = centre(world.map, hex)
            yield _shape(side, (x - 17, y), 5)
    for hex in world.hexes:
        if hex in hexes:
            yield from _stacks(world, hex, pick)
    crowd: dict[Hex, int] = {}
    for vortex in world.vortices.values():
        if vortex.hex in hexes:
            (x, y), place = centre(world.map, vortex.hex), crowd.get(vortex.hex, 0)
            crowd[vortex.hex] = place + 1
            beside = place or vortex.hex in world.hexes
            at, size = ((x + 19 - 12 * place, y + 13), 9) if beside else ((x, y), 14)
            yield svg.element("g", svg.title(vortex), *_spiral(at, size, vortex.colour))
    for hex in dict.fromkeys(clog.hex for clog in world.clogs if clog.hex in hexes):
        x, y = centre(world.map, hex)
        letters = "".join(LETTERS[clog.colour] for clog in world.clogs if clog.hex == hex)
        yield haloed(f"#{letters}", x - 17, y + 15, 13, font_weight="bold")


def _reach(world: World, units: Stack) -> dict[Hex, int]:
    """Where the picked units can go, and at what cost."""
    if len({unit.hex for unit in units}) == 1 and all(can_move(world, unit) for unit in units):
        return Party(world, units).reach()
    return {}


def _costs(world: World, reach: Mapping[Hex, int]) -> Iterator[str]:
    """Each takes the place of its hex's letter, or stands beside a piece that is there."""
    taken, style = set(occupied(world)), {"font_weight": "bold", "pointer_events": "none"}
    for hex, cost in reach.items():
        x, y = centre(world.map, hex)
        if hex in taken:
            yield haloed(cost, x + 19, y + 14, 14, **style)
        else:
            yield svg.text(cost, x + 3, y + 1, 20, **style)


def _tray(world: World, picked: Stack) -> tuple[list[str], float]:
    """The army to move, as counters big enough for a finger, and the height that they take."""
    parts, height = [], 0.0
    for place, unit in enumerate(world.army(world.side)):
        row, column = divmod(place, NARROWEST // TRAY)
        x, y = TRAY * (column + 0.55), TRAY * 1.15 * row + 28
        counter = [_ring((x, y), 27, stroke=svg.HIGHLIGHT, stroke_width=5)] * (unit in picked)
        counter += _counter(unit, (x, y), 19)
        parts.append(svg.text(f"{unit.hex}·{world.points(unit)}", x, y + 35, 12))
        parts.append(_pickable(world, unit, world.label(unit), counter, pick=True))
        height = y + 46
    return parts, height


def _key(sides: Sequence[str], lines: Sequence[str], y: float) -> tuple[list[str], float]:
    parts = []
    for side, words in enumerate(sides):
        parts.append(_shape(side, (20, y + 11), 8))
        parts.append(svg.text(words, 38, y + 11, 15, text_anchor="start"))
        y += 23
    for line in (TERRAIN_KEY, *lines):
        parts.append(svg.text(line, 10, y + 10, 12.5, text_anchor="start"))
        y += 18
    return parts, y + 6


def _framed(
    world: World, label: str, hexes: list[Hex], parts: list[str], foot: list[str], depth: float
) -> str:
    """What goes at the foot is scaled to the map's width, so it reads the same under any map."""
    left, top, width, height = hex_drawing.bounds(world.map, hexes)
    left, width = left - max(0, NARROWEST - width) / 2, max(width, NARROWEST)
    scale = width / NARROWEST
    moved = f"translate({left:.1f} {top + height:.1f}) scale({scale:.3f})"
    box = left, top, width, height + depth * scale
    return svg.picture(label, box, *parts, svg.element("g", *foot, transform=moved))


def draw(world: World, picked: Stack) -> str:
    magic = world.start.phase == "magic"
    reach = _reach(world, picked if magic else ())
    fills = {hex: FILLS[world.ground(hex)] for hex in world.map.terrain}
    beyond = [hex for hex in fills if reach and hex not in reach and hex != picked[0].hex]
    parts = [
        *_board(world, fills, reach),
        *(outline(world.map, hex, fill=svg.PAPER, fill_opacity=0.55) for hex in beyond),
        *(outline(world.map, unit.hex, stroke=svg.HIGHLIGHT, stroke_width=5) for unit in picked),
        *_pieces(world, fills, pick=magic),
        *_costs(world, reach),
    ]
    tray, depth = _tray(world, picked) if magic else ([], 0)
    scores = [
        f"{side.name}: {counted(score(world, number), 'victory point')}"
        for number, side in enumerate(world.sides)
    ]
    key, depth = _key(scores, PLAY_KEY, depth)
    label = f"{world.start.title}, turn {world.start.turn}"
    return _framed(world, label, list(fills), parts, tray + key, depth)


def _heat(share: Fraction) -> str:
    return "#" + "".join(f"{round(255 - (255 - part) * sqrt(share)):02x}" for part in HOTTEST)


def draw_odds(
    world: World, start: Hex, colour: Colour, odds: Mapping[Hex, Fraction], at_risk: Collection[Hex]
) -> str:
    """The part of the map that a vortex can reach, darker where it is likelier to go."""
    board, most = world.map, max(odds.values(), default=1)
    hexes = hex_drawing.spanned(board, [start, *odds])
    fills = {hex: FILLS["grey"] if world.ground(hex) == "grey" else svg.PAPER for hex in hexes}
    fills |= {hex: _heat(chance / most) for hex, chance in odds.items()}
    parts = [*_board(world, fills, [start, *odds])]
    parts += [_ring(centre(board, hex), 25, stroke_width=4) for hex in at_risk]
    parts += _pieces(world, fills, pick=False)
    x, y = centre(board, start)
    parts += _spiral((x + 20, y - 12) if start in world.hexes else (x, y), 14, colour)
    for hex, chance in odds.items():
        (x, y), covered = centre(board, hex), hex in world.hexes or hex == start
        words = percent(chance, 0).removesuffix("%")
        parts.append(haloed(words, x + 2, y + 2 + 18 * covered, 19, font_weight="bold"))
    key = _key([side.name for side in world.sides], ODDS_KEY, 0)
    return _framed(world, f"Where the {colour} vortex in {start} may go", hexes, parts, *key)
