import pytest

from warlore.engine.files import File
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput
from warlore.games.vis import GAME
from warlore.games.vis.armies import army, read_armies

HEADER = "No.,Taken,Base,Order,Weight,Strength"
SPEARS = "2-10,6,Spearmen,CO,MI,10"


def read(*rows):
    (listed,) = read_armies(File("sumer.csv", "\n".join(rows).encode()), Rules(GAME.rulebook))
    return listed


@pytest.mark.parametrize(
    ("headings", "cells"),
    [("Min/Max,No.", "2-10,6"), ("Min,Max,Taken", "2,10,6"), ("No.,No. taken", "2\u201110,6")],
)
def test_limits_and_numbers_taken(headings, cells):
    (entry,) = read(f"{headings},Order,Weight,Strength", f"{cells},CO,MI,10").entries
    assert (entry.limits, entry.taken) == ((2, 10), 6)


def test_only_totals_are_passed_over():
    listed = read(HEADER, "1-3,-,Total War Spears,CO,MI,10", ",0,Grand total,,,10")
    assert [(entry.name, entry.taken) for entry in listed.entries] == [("Total War Spears", 0)]


@pytest.mark.parametrize(
    ("row", "says"), [("1-3 2 Archers SO LI 6", "spaces"), ("1-3,2,Archers", "it has no weight")]
)
def test_no_row_of_troops_is_dropped(row, says):
    with pytest.raises(BadInput, match=f"row 3: {says}"):
        read(HEADER, SPEARS, row)


def test_columns_that_are_not_read_are_named():
    assert read(f"{HEADER},Armament", f"{SPEARS},HS").unread == ["Armament"]


def test_a_list_that_lacks_order_is_still_ours_to_refuse():
    assert army.recognises(File("a.csv", b"No.,Base,Ordr,Weight,Points"))
