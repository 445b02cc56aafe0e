"""Laying out the battlefield, by dice, from the defender's table of terrain."""

from collections import Counter
from collections.abc import Sequence
from math import sin
from typing import TypeVar

from warlore.board.tabletop import Area, Base, Tabletop
from warlore.dice import D3, D6, d
from warlore.engine.table import Table
from warlore.games.fantasiae.field import Field, Land
from warlore.games.fantasiae.rows import Ground

T = TypeVar("T")

TERRAIN = "DBA 3.0, Terrain"
SECTOR = 40
"""A wider table is laid out in sectors about this wide, each with its own terrain."""
_REAR = 2.0
"""Areas stay this far from the long edges, to leave room for the camps."""


def _one_of(table: Table, options: Sequence[T], what: str) -> T:
    return options[table.roll(d(len(options)), what) - 1] if len(options) > 1 else options[0]


def _strip(table: Table, kind: Ground, left: float, width: float, top: Tabletop) -> Area:
    """A river, road or coast runs from one army's edge to the other's."""
    roll = table.roll(D6, f"where the {kind.name} runs")
    if kind.form == "coast":
        x, half, winding = (1.25 if roll <= 3 else top.width - 1.25), 1.25, 0.0
    elif kind.form == "river":
        x, half, winding = left + width * (0.08, 0.14, 0.2, 0.8, 0.86, 0.92)[roll - 1], 0.4, 0.45
    else:
        x, half, winding = int(left + width * roll / 7) + 0.5, 0.35, 0.0
    steps = 16 if winding else 1
    line = [(x + winding * sin(roll + n * 0.7), top.depth * n / steps) for n in range(steps + 1)]
    banks = [(x - half, y) for x, y in line] + [(x + half, y) for x, y in reversed(line)]
    return Area(kind.name, tuple((round(x, 3), round(y, 3)) for x, y in banks))


def _area(table: Table, kind: Ground, left: float, width: float, top: Tabletop) -> Area:
    length, breadth = table.roll(D3, f"the size of the {kind.name}") + 2.0, 2.5
    half = table.roll(D6, "left half or right") > 3
    across = (half * 6 + table.roll(D6, "how far across") - 1) / 11
    down = (table.roll(D6, "how far down") - 1) / 5
    x = left + length / 2 + across * (width - length)
    y = _REAR + length / 2 + down * (top.depth - 2 * _REAR - length)
    if kind.form == "plot":
        return Area(kind.name, Base(round(x, 2), round(y, 2), 0.0, length - 0.5, breadth).corners)
    return Area.oval(
        kind.name, Base(x, y, table.roll(D6, "its angle") * 30, length, breadth + 0.5), 12
    )


def _kinds(field: Field, table: Table) -> list[str]:
    home, kinds = field.now.home, []
    if home.compulsory:
        feature = _one_of(table, home.compulsory, "the compulsory terrain")
        kinds += [_one_of(table, feature.kinds, "its kind") for _ in range(feature.count)]
    taken = Counter[int]()
    for _ in range(
        table.roll(field.rules.battle.optional_terrain, "more pieces") if home.optional else 0
    ):
        if left := [n for n, f in enumerate(home.optional) if f.most is None or taken[n] < f.most]:
            taken[number := _one_of(table, left, "which terrain")] += 1
            kinds.append(_one_of(table, home.optional[number].kinds, "its kind"))
    return kinds


def lay_terrain(field: Field, table: Table) -> None:
    """A piece within 1 BW of another is discarded, but a road may cross anything."""
    top, laid = field.now.table, list[Area]()
    sectors = max(round(top.width / SECTOR), 1)
    for sector in range(sectors):
        for name in _kinds(field, table):
            kind: Ground = field.rules.terrain[name]
            shaped = _area if kind.form in ("oval", "plot") else _strip
            area = shaped(table, kind, top.width * sector / sectors, top.width / sectors, top)
            rivals = [
                a
                for a in laid
                if (field.rules.terrain[a.kind].form == "road") == (kind.form == "road")
            ]
            fits = all(area.shape.distance(other.shape) >= 1 for other in rivals)
            laid += [area] * fits
            table.log(f"{kind.name}: {'laid' if fits else 'no room, discarded'}.", TERRAIN)
    field.set(table=Tabletop(top.width, top.depth, (*laid, *top.terrain)))
    field.land = Land(field.now.table, field.rules)
