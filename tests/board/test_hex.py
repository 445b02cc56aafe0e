from itertools import pairwise, product
from random import Random

import msgspec
import pytest
from defusedxml.ElementTree import fromstring

from warlore.board import hex_drawing, svg
from warlore.board.hex import DIRECTIONS, HexMap, beside, distance, line
from warlore.board.hex_generator import generate
from warlore.board.hex_text import lines, map_text, read_map, sketch
from warlore.engine.files import File
from warlore.errors import BadInput

LEGEND = {"F": "forest", "M": "marsh"}
SHARES = {"F": 3, "M": 1}
TEXT = """\
    03 04 05
07  F  M  .
08  M  F  F
city 0307 Old Town
mountain 0407 0408
"""


def read(text):
    return read_map(lines(File("map.txt", text.encode())), LEGEND)


def test_the_neighbours_of_a_hex():
    def around(hex, low):
        return {beside(hex, direction, low) for direction in DIRECTIONS}

    assert around("1213", "even") == {"1212", "1214", "1113", "1114", "1313", "1314"}
    assert around("1213", "odd") == {"1212", "1214", "1112", "1113", "1312", "1313"}
    assert around("0000", "odd") == {"0001", "0100", None}
    assert (distance("1213", "0911", "even"), distance("1213", "0911", "odd")) == (4, 3)


@pytest.mark.parametrize("low", ["even", "odd"])
def test_distances_lines_and_rings_agree_with_counting_steps(low):
    board = generate(7, 7, 0, SHARES, low)
    for start in board.terrain:
        seen, edge, steps = {start}, {start}, 0
        while edge:
            assert set(board.within(start, steps)) == seen
            for hex in edge:
                ruled = line(start, hex, low)
                assert board.distance(start, hex) == steps == len(ruled) - 1
                assert (ruled[0], ruled[-1]) == (start, hex)
                assert all(board.distance(*pair) == 1 for pair in pairwise(ruled))
            edge = {near for hex in edge for near, _ in board.exits(hex)} - seen
            seen, steps = seen | edge, steps + 1


def test_a_line_along_a_row_of_hexes_is_that_row():
    assert line("1415", "2018", "even") == ["1415", "1516", "1616", "1717", "1817", "1918", "2018"]


@pytest.mark.parametrize("seed", range(4))
def test_cheapest_paths_agree_with_relaxing_every_hexside(seed):
    board, random = generate(10, 10, seed, SHARES), Random(seed)
    leave = {hex: random.randint(1, 6) for hex in board.terrain}

    def step(a, b):
        return leave[a] + 4 * board.mountain_between(a, b)

    least = dict.fromkeys(board.terrain, 999) | {"0505": 0}
    for _, hex in product(range(20), board.terrain):
        least[hex] = min(least[hex], *(least[n] + step(n, hex) for n, _ in board.exits(hex)))
    routes = board.routes("0505", leave.get, 4, 12)
    assert {hex: cost for hex, (cost, _) in routes.items()} == {
        hex: cost for hex, cost in least.items() if cost <= 12
    }
    for goal in board.terrain:
        path = board.routes("0505", leave.get, 4, 99, goal).to(goal)
        assert sum(step(*pair) for pair in pairwise(path)) == least[goal]


def test_a_search_for_a_goal_does_not_spread_over_the_map():
    board = HexMap(("F" * 99,) * 99)
    assert len(board.routes("5050", lambda hex: 1, 0, 200, "6055")) == 11


def test_a_map_is_read():
    board = read(TEXT)
    assert board.terrain == {"0307": "F", "0407": "M", "0308": "M", "0408": "F", "0508": "F"}
    assert board.city_names == {"0307": "Old Town"} and board.mountain_between("0408", "0407")
    assert board.beside("0407", "north-east") is None and board.find("307") == "0307"


def test_a_map_from_a_spreadsheet_reads_the_same():
    saved = ',3,4,5\r\n7,forest,m,-\r\n,,,\r\n8,M,F,F\r\nCity,307,"Old Town",\r\nMOUNTAIN,408,407,'
    assert read(saved) == read(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    03 04 05\n", "", "line 1: a map starts with a line of column numbers"),
        ("04 05", "05 06", "line 1: expected column 04, not '05'"),
        ("03 04 05", "98 99 100", "line 1: columns are numbered up to 99"),
        ("08  M", "09  M", "line 3: expected row 08"),
        ("07  F", "#REF!  F", "line 2: .*#REF!"),
        ("M  F  F", "M  F", "line 3: row 08 has 2 hexes for 3 columns"),
        ("M  F  F", "M  Z  F", "line 3: 'Z' is not a terrain. Use F forest, M marsh"),
        ("city 0307", "city 0507", "line 4: there is no hex 0507"),
        ("city 0307 Old Town", "city 0307", "line 4: a city has a hex and a name"),
        ("mountain 0407 0408", "city 0307 Again", "line 5: 0307 already has the city Old Town"),
        ("0407 0408", "0307 0508", "line 5: 0307 and 0508 do not touch"),
        ("0407 0408", "0407", "line 5: a mountain lies between two hexes"),
        ("mountain", "montain", "line 5: unknown word 'montain'. Did you mean 'mountain'"),
        ("Town", "n" * 3000, "line 4: the limit is"),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_map_names_the_line_and_the_cause(old, new, message):
    with pytest.raises(BadInput, match=f"map.txt: {message}"):
        read(TEXT.replace(old, new))


def test_a_generated_map_follows_its_seed_and_survives_text_and_saving():
    board = generate(20, 15, 7, SHARES)
    assert board == generate(20, 15, 7, SHARES) != generate(20, 15, 8, SHARES)
    assert board.cities and board.mountains and 190 < "".join(board.rows).count("F") < 260
    assert read(map_text(board)) == board
    assert msgspec.json.decode(msgspec.json.encode(board), type=HexMap) == board
    with pytest.raises(BadInput, match="from 2 to 99"):
        generate(100, 5, 0, SHARES)


def test_the_drawing_letters_and_numbers_every_hex_and_can_be_pointed_at():
    board = read(TEXT)
    parts = hex_drawing.ground(board, board.terrain, dict.fromkeys(board.terrain, "white"))
    picture = svg.picture("map", hex_drawing.bounds(board, list(board.terrain)), *parts)
    words = [part.text for part in fromstring(picture).iter() if part.text]
    assert sorted(words) == sorted([*board.terrain, *board.terrain.values(), "Old Town"])
    for hex in board.terrain:
        x, y = hex_drawing.centre(board, hex)
        assert hex_drawing.hex_under(board, x + 15, y - 15) == hex
    assert hex_drawing.hex_under(board, 0, 0) is None


@pytest.mark.parametrize(
    ("low", "expected"),
    [
        ("even", ["   03 04  05", "07 F", "      M", "08 M      F", "      F"]),
        ("odd", ["   03 04  05", "07    M", "   F", "08    F", "   M      F"]),
    ],
)
def test_a_sketch_sets_the_low_columns_a_line_lower(low, expected):
    board = HexMap(("FM.", "MFF"), 3, 7, low=low)
    assert sketch(board, "0307", board.terrain.get).splitlines() == expected


def test_near_keeps_just_the_hexes_in_range():
    board = HexMap(("F" * 99,) * 9)
    for centre, radius in product(("0101", "5005", "9909"), (0, 1, 7, 200)):
        in_range = [hex for hex in board.terrain if board.distance(centre, hex) <= radius]
        assert board.near(board.terrain, centre, radius) == in_range
