"""Hex maps from a seed."""

from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from warlore.board.hex import MAX_SIDE, Hex, HexMap, Low
from warlore.errors import BadInput

HEXES_PER_CITY = 40
HEXES_PER_RANGE = 45
RANGE_LENGTH = 4
_SYLLABLES = ("an", "bel", "cor", "dra", "esh", "fal", "ith", "lor", "mar", "nys", "ost", "ven")


def generate(
    columns: int, rows: int, seed: int, shares: Mapping[str, int], low: Low = "even"
) -> HexMap:
    """A map with each terrain letter in about its share, some cities, and ranges of mountains."""
    if not (2 <= columns <= MAX_SIDE and 2 <= rows <= MAX_SIDE):
        raise BadInput(f"a map has from 2 to {MAX_SIDE} columns, and as many rows")
    random = Random(seed)
    letters, weights = list(shares), list(shares.values())
    board = HexMap(
        tuple("".join(random.choices(letters, weights, k=columns)) for _ in range(rows)), low=low
    )
    hexes = list(board.terrain)
    sites = random.sample(hexes, max(1, len(hexes) // HEXES_PER_CITY))
    cities = [(hex, "".join(random.sample(_SYLLABLES, 2)).title()) for hex in sorted(sites)]
    starts = random.sample(hexes, len(hexes) // HEXES_PER_RANGE)
    mountains = {side for start in starts for side in _range(board, start, random)}
    return replace(board, cities=tuple(cities), mountains=tuple(sorted(mountains)))


def _range(board: HexMap, start: Hex, random: Random) -> list[tuple[Hex, Hex]]:
    """Hexsides joined end to end."""
    left, right, behind = start, random.choice(board.exits(start))[0], ""
    sides = []
    for _ in range(RANGE_LENGTH):
        sides.append((min(left, right), max(left, right)))
        ends = [hex for hex, _ in board.exits(left) if board.distance(hex, right) == 1]
        if not (ahead := [hex for hex in ends if hex != behind]):
            break
        (left, behind), right = random.sample([left, right], 2), ahead[0]
    return sides
