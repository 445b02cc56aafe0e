import pytest

from tests.games.fantasiae.lists.helpers import GENERAL, HEADER, checked, found, rules, typed
from warlore.errors import BadInput
from warlore.games.fantasiae.lists.reading import read_armies

PIKE = "|Pike|4-16|8|4|32"


@pytest.mark.parametrize("label", ["Subtotal", "Mounted total"])
def test_a_subtotal_is_not_troops(label):
    one = checked(GENERAL, f"{label}|||1||10", PIKE)
    assert (one.counted["bases"], one.counted["points"], found(one)) == (9, 42, [])


def test_a_note_runs_on_below_an_earlier_total():
    one = checked(GENERAL, "Total|||1||10", PIKE, "||||||Unwieldy")
    assert one.army.elements[-1].traits == ("Unwieldy",)


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("Pike 4-16 8 4 32", "row 3, is not counted: spaces"),
        ("Pike|8|4|32", "row 3 are out of line"),
    ],
)
def test_a_row_that_lost_its_tabs_stops_a_battle(row, says):
    with pytest.raises(BadInput, match=says):
        read_armies(typed(GENERAL, row), rules())


def test_an_unknown_column_is_not_terrain():
    header = "Host|Name|Painted|No. of bases|Points per base|Totals|HILLY Woods"
    one = checked("Blade|General|yes|1|10|10", header=header)
    assert (one.army.terrain.land, one.army.points, found(one)) == ("hilly", 10, [])
    assert one.remarks == ["The column 'Painted' is read only as notes."]


def test_a_range_under_max():
    one = checked(GENERAL, "|Pike|4-6|8|4|32", header=HEADER.replace("Min/Max", "Max"))
    assert found(one) == [("limit", 3)]
