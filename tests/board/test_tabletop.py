"""The tabletop's own arithmetic, against shapely."""

from random import Random

import pytest
from defusedxml.ElementTree import fromstring
from shapely import Polygon

from warlore.board import tabletop_crowd as crowd
from warlore.board import tabletop_drawing as drawing
from warlore.board.tabletop import EDGES, Area, Base, Tabletop, bearing, turn_between


def scattered(seed, count=300, size=5):
    r = Random(seed).uniform
    return [Base(r(0, size), r(0, size), r(0, 360), r(0.5, 2), r(0.3, 1.5)) for _ in range(count)]


PAIRS = list(zip(scattered(1), scattered(2), strict=True))


def test_facings_are_clockwise_from_up():
    assert Base(5, 5, 90, 2, 1).front == pytest.approx((5.5, 5))
    assert Base(5, 5, 0, 2, 1).corners == ((4, 4.5), (6, 4.5), (6, 5.5), (4, 5.5))
    assert bearing((0, 0), (-1, 0)) == 270
    assert turn_between(350, 20) == 30


def test_distances_and_overlaps_agree_with_shapely():
    for a, b in PAIRS:
        assert a.distance(b) == pytest.approx(a.shape.distance(b.shape), abs=1e-9)
        assert a.overlaps(b) == a.shape.buffer(-0.001).intersects(b.shape)


def test_a_slide_stops_where_it_first_touches():
    hits = 0
    for a, b in PAIRS:
        to = a.moved(4, 1)
        share = a.runs_into(to, b)
        assert (share is not None) == a.swept(to).buffer(-0.001).intersects(b.shape)
        if share:
            hits += 1
            assert (
                a.part_way(to, share).distance(b) < 1e-9 < a.part_way(to, share * 0.99).distance(b)
            )
    assert hits > 20


def test_the_first_point_within_reach():
    a, b = Base(0, 10), Base(1.5, 0)
    # Corner to corner they are 0.5 apart sideways, so 1.3 away when 1.2 apart lengthways.
    assert a.first_within(a.moved(20), b, 1.3) == pytest.approx((9 - 1.2) / 20)
    assert a.first_within(a.moved(20), b, 0.4) is None
    assert a.first_within(a.moved(20), b, 50) == 0


@pytest.mark.parametrize("edge", EDGES)
def test_lining_up_makes_front_edge_contact(edge):
    other = Base(3, 4, 37, 1, 0.75)
    base = Base(0, 0, 0, 1, 0.5).against(other, edge)
    assert base.contact(other) == ("front", edge)
    assert not base.overlaps(other)
    rows = crowd.crowd([(other.box, 0), (base.box, 1)])
    assert getattr(crowd.Neighbours(*crowd.lined_up(rows, 0)), edge) == 1


def test_corner_contact():
    base = Base(0, 0)
    assert base.contact(Base(1, 1)) == ("corner", "corner")
    assert base.contact(Base(0.5 + 0.5**0.5, 0, 45)) == ("right", "corner")
    assert base.contact(Base(1.01, 0)) is None


def test_a_wheel_keeps_its_pivot_still():
    base = Base(2, 2, 10, 3, 1)
    assert base.turned(40, base.corners[1]).corners[1] == pytest.approx(base.corners[1])


def test_staying_on_the_table():
    table, edge = Tabletop(5, 5), Polygon([(0, 0), (5, 0), (5, 5), (0, 5)])
    for base in scattered(3):
        assert table.holds(base) == edge.buffer(0.001).contains(base.shape)
    assert table.room(Base(2, 2), Base(2, 2).moved(3)) == pytest.approx(0.5)


def test_terrain_of_any_outline_agrees_with_shapely():
    area = Area("wood", ((1, 1), (4, 1), (4, 4), (3, 4), (3, 2), (1, 2)))
    table, outlines = Tabletop(9, 9, (area,)), crowd.outlines([(area, 4)])
    for base in scattered(4):
        assert crowd.ground(outlines, base.box, 0.0, 0.0, 0)[0] == 4 * len(table.under(base))
    assert table.under(Base(2, 6), Base(2, 0)) == [area]
    assert table.under(Base(2, 2.5)) == []


def test_a_crowd_finds_what_a_search_of_every_base_does():
    bases = scattered(5, 120, 25)
    rows = crowd.crowd([(base.box, n % 2) for n, base in enumerate(bases)])
    for base in bases[:30]:
        near = [n for n, b in enumerate(bases) if n % 2 and b.shape.distance(base.shape) <= 3.001]
        assert [n for _, n in crowd.within(rows, base.box, 3.0, 1)] == near


def test_a_drawing_keeps_words_as_text():
    base, area = Base(2, 2), Area.oval("<wood>", Base(4, 4, 0, 2, 2))
    layers = drawing.terrain(area, "#0f0", 1), drawing.piece(base, "<a>", "&", 0, marks="<")
    root = fromstring(drawing.picture(Tabletop(8, 8), "t", *layers, drawing.ring(base, 2, "r", 1)))
    assert {"<wood>", "<a>"} <= {node.text for node in root.iter()}
