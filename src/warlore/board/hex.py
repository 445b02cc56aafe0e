"""A map of hexes in columns, each numbered by its column and then its row, as in 0911."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from heapq import heappop, heappush
from typing import Literal

from msgspec import Struct

from warlore.errors import BadInput

Hex = str
Low = Literal["even", "odd"]
"""Which columns sit half a hex toward the higher rows."""

NO_HEX = "."
MAX_SIDE = 99
DIRECTIONS = {
    "north": (0, -1),
    "north-east": (1, -1),
    "south-east": (1, 0),
    "south": (0, 1),
    "south-west": (-1, 1),
    "north-west": (-1, 0),
}
"""As steps in axial coordinates. Higher rows lie to the south."""


def hex_at(column: int, row: int) -> Hex:
    return f"{column:02}{row:02}"


def hex_number(text: str) -> Hex:
    """A hex as typed. Spreadsheets drop the leading zero, so three digits will do."""
    if not re.fullmatch("[0-9]{3,4}", text):
        raise BadInput(f"{text[:40]!r} is not a hex: give its column and row, as in 0911")
    return text.zfill(4)


@cache
def axial(hex: Hex, low: Low) -> tuple[int, int]:
    """The column, and a row that slants so that each direction is always the same step."""
    column, row = divmod(int(hex), 100)
    return column, row - (column + (low == "even")) // 2


def _numbered(column: int, slant: int, low: Low) -> Hex | None:
    row = slant + (column + (low == "even")) // 2
    return hex_at(column, row) if 0 <= column <= MAX_SIDE and 0 <= row <= MAX_SIDE else None


def distance(a: Hex, b: Hex, low: Low) -> int:
    (q, r), (to_q, to_r) = axial(a, low), axial(b, low)
    q, r = q - to_q, r - to_r
    return (abs(q) + abs(r) + abs(q + r)) // 2


@cache
def beside(hex: Hex, direction: str, low: Low) -> Hex | None:
    """The next hex that way, if it has a number."""
    (q, r), (by_q, by_r) = axial(hex, low), DIRECTIONS[direction]
    return _numbered(q + by_q, r + by_r, low)


def line(a: Hex, b: Hex, low: Low) -> list[Hex]:
    """The hexes under a ruler from a to b, both included, and the same from either end."""
    if a > b:
        return line(b, a, low)[::-1]
    (q, r), (to_q, to_r), length = axial(a, low), axial(b, low), distance(a, b, low)
    hexes = [a]
    for step in range(1, length + 1):
        # The nudge settles a ruler that lies along a hexside.
        x, y = q + (to_q - q) * step / length + 1e-6, r + (to_r - r) * step / length + 2e-6
        around = (near for way in DIRECTIONS if (near := beside(hexes[-1], way, low)))
        hexes.append(min(around, key=lambda near: _apart(axial(near, low), x, y)))
    return hexes


def _apart(point: tuple[int, int], x: float, y: float) -> float:
    q, r = point[0] - x, point[1] - y
    return q * q + q * r + r * r


class Routes(dict[Hex, tuple[int, Hex]]):
    """For each hex that can be reached, the least cost and the hex before it."""

    def to(self, hex: Hex) -> list[Hex]:
        """The cheapest path, from the start to this hex."""
        path = [hex]
        while (before := self[path[-1]][1]) != path[-1]:
            path.append(before)
        return path[::-1]


class HexMap(Struct, frozen=True, dict=True, cache_hash=True):
    rows: tuple[str, ...]
    """A letter for the terrain of each hex, or `NO_HEX`."""
    first_column: int = 1
    first_row: int = 1
    mountains: tuple[tuple[Hex, Hex], ...] = ()
    """Hexsides, each as the two hexes that it parts."""
    cities: tuple[tuple[Hex, str], ...] = ()
    low: Low = "even"

    @cached_property
    def terrain(self) -> Mapping[Hex, str]:
        return {
            hex_at(column, row): letter
            for row, letters in enumerate(self.rows, self.first_row)
            for column, letter in enumerate(letters, self.first_column)
            if letter != NO_HEX
        }

    @cached_property
    def city_names(self) -> Mapping[Hex, str]:
        return dict(self.cities)

    @cached_property
    def _ridges(self) -> frozenset[tuple[Hex, Hex]]:
        return frozenset(self.mountains) | {(b, a) for a, b in self.mountains}

    @cached_property
    def _exits(self) -> dict[Hex, tuple[tuple[Hex, bool], ...]]:
        return {}

    def find(self, text: str) -> Hex:
        """A hex of this map, as typed."""
        if text in self.terrain:
            return text
        if (hex := hex_number(text)) not in self.terrain:
            last = self.first_column + len(self.rows[0]) - 1, self.first_row + len(self.rows) - 1
            corners = f"{hex_at(self.first_column, self.first_row)} to {hex_at(*last)}"
            raise BadInput(f"there is no hex {hex} on this map, which runs from {corners}")
        return hex

    def distance(self, a: Hex, b: Hex) -> int:
        return distance(a, b, self.low)

    def beside(self, hex: Hex, direction: str) -> Hex | None:
        """The next hex that way, or None off the map."""
        near = beside(hex, direction, self.low)
        return near if near in self.terrain else None

    def mountain_between(self, a: Hex, b: Hex) -> bool:
        return (a, b) in self._ridges

    def exits(self, hex: Hex) -> tuple[tuple[Hex, bool], ...]:
        """Each neighbour, and whether a mountain lies between."""
        if (known := self._exits.get(hex)) is None:
            around = (near for way in DIRECTIONS if (near := self.beside(hex, way)))
            known = self._exits[hex] = tuple((n, (hex, n) in self._ridges) for n in around)
        return known

    def near(self, hexes: Iterable[Hex], centre: Hex, radius: int) -> list[Hex]:
        """Those of these hexes in range. Most that are not are ruled out by their column alone."""
        column = int(centre[:2])
        left = hex_at(max(0, column - radius), 0)
        right = hex_at(min(MAX_SIDE, column + radius), MAX_SIDE)
        return [h for h in hexes if left <= h <= right and distance(centre, h, self.low) <= radius]

    def within(self, centre: Hex, radius: int) -> Iterator[Hex]:
        q, r = axial(centre, self.low)
        for by_q in range(-radius, radius + 1):
            for by_r in range(max(-radius, -radius - by_q), min(radius, radius - by_q) + 1):
                if (hex := _numbered(q + by_q, r + by_r, self.low)) and hex in self.terrain:
                    yield hex

    def routes(
        self, start: Hex, leave: Callable[[Hex], int], climb: int, most: int, goal: Hex = ""
    ) -> Routes:
        """The cheapest paths that cost at most `most`; or, given a goal, just enough to find it.

        `leave` is the cost of leaving a hex, at least 1, and `climb` is added for a mountain.
        """
        found, low = Routes(), self.low
        waiting = [(0, 0, start, start)]
        offered = {start: 0}
        while waiting:
            _, minus_spent, hex, before = heappop(waiting)
            if hex in found:
                continue
            spent = -minus_spent
            found[hex] = spent, before
            if hex == goal:
                break
            if spent >= most:
                continue
            level = spent + leave(hex)
            for near, mountain in self.exits(hex):
                cost = level + climb if mountain else level
                if cost < offered.get(near, most + 1):
                    offered[near] = cost
                    at_least = cost + distance(near, goal, low) if goal else cost
                    if at_least <= most:
                        # Of two paths that promise the same, try the one further along.
                        heappush(waiting, (at_least, -cost, near, hex))
        return found
