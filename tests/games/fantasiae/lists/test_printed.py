"""The four printed lists: their real slips are found, however they were saved."""

import csv
import io
import json
from collections import Counter

import msgspec
import pytest

from tests.engine.test_spreadsheet import ods, text, xlsx
from tests.games.fantasiae.lists.helpers import rules
from warlore.cli import main
from warlore.engine.files import File
from warlore.games.fantasiae.lists import Army, Feature, examples, read_armies
from warlore.games.fantasiae.lists.reading import read_lists

# Points, bases, break point, mages, personalities and fantasy elements, counted from the source.
AUDIT = {
    "fenwick": (
        (198, 45, 23, 0, 1, 1),
        [
            ("limit", "Spear: 6 is under the minimum of 12."),
            ("limit", "Sailors: 6 is over the maximum of 3."),
            ("bases", "The list states 47 bases; we count 45."),
            ("break", "The list states a break point of 24; we count 23."),
        ],
    ),
    "italian": (
        (197, 43, 22, 3, 3, 0),
        [
            ("bases", "The list states 33 bases; we count 43."),
            ("break", "The list states a break point of 16; we count 22."),
        ],
    ),
    "aagh-mar": (
        (197, 37, 19, 3, 3, 4),
        [
            ("level", "Mage Flying General: level 6 is above the highest level, 5."),
            ("price", "Mage Sub General: costs 5, less than the 10 of a plain level 2 Mage."),
            ("personalities", "The list states 4 mages; we count 3."),
        ],
    ),
    "leonardo": ((199, 39, 20, 3, 4, 0), []),
}


def army(name):
    return read_armies(examples()[name], rules())[0]


def cells(name):
    rows = csv.reader(io.StringIO(examples()[name].text()), delimiter="\t")
    return [[int(cell) if cell.isdigit() else cell for cell in row] for row in rows]


def gist(file):
    """All that is read, but for row numbers and letter case."""
    return [
        repr(
            (one.army, one.counted, [(f.kind, f.message) for f in one.findings], one.remarks)
        ).lower()
        for one in read_lists(file, rules())
    ]


@pytest.mark.parametrize("name", AUDIT)
def test_the_slips_are_found_and_nothing_else(name):
    (one,) = read_lists(examples()[name], rules())
    assert (tuple(one.counted.values()), [(f.kind, f.message) for f in one.findings]) == AUDIT[name]
    assert one.army.points == one.counted["points"]
    assert not one.remarks


def each_cell(change, rows):
    return [[change(str(cell)) for cell in row] for row in rows]


SAVED = {
    "commas": lambda rows: text(rows, ",", "utf-8-sig", "\r\n"),
    "semicolons": lambda rows: text(rows, ";", "cp1252"),
    "padded rows": lambda rows: text([[*row, *[""] * (9 - len(row))] for row in rows], ","),
    "unquoted commas": lambda rows: File("a", text(rows).data.replace(b"\t", b",")),
    "upper case": lambda rows: text(each_cell(str.upper, rows), ending="\r"),
    "lower case": lambda rows: text(each_cell(str.lower, rows), encoding="utf-16"),
    "spaces": lambda rows: text(each_cell(lambda cell: f" {cell}\xa0", rows)),
    "dashes": lambda rows: text(each_cell(lambda cell: cell.replace("0-", "0 – "), rows)),
    "empty rows": lambda rows: text([each for row in rows for each in (row, [], ["", ""])]),
    "title": lambda rows: text([["Club night, 200 points"], [], *rows], ";"),
    "margin": lambda rows: xlsx([[], *(["", "", *row] for row in rows)]),
    "reversed": lambda rows: text([[*row, *[""] * (7 - len(row))][::-1] for row in rows]),
    "xlsx": xlsx,
    "ods": ods,
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", AUDIT)
def test_however_it_was_saved(name, how):
    assert gist(SAVED[how](cells(name))) == gist(examples()[name])


PROSE = """
"We tried the magic at last, with 3 mages a side, and personalities count 2.
A ritual costs more; up to 2 mages may aid, at 1 PIP each, within 5, 4, 3 BW.
For rituals, roll a die. Break 12 eggs.
1,2 - he faints
"""


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_whole_post_gives_the_same_four_armies(separator):
    tables = [text(cells(name)[1:], separator).data.decode() for name in AUDIT]
    post = File(
        "post.txt", f"{PROSE}{tables[0]}{tables[1]}{PROSE}{tables[2]}{tables[3]}{PROSE}".encode()
    )
    assert gist(post) == [gist(examples()[name])[0] for name in AUDIT]


def test_a_workbook_with_a_list_on_each_sheet():
    assert read_armies(xlsx(*map(cells, AUDIT)), rules()) == tuple(map(army, AUDIT))


def test_upgrades_go_to_the_rows_above():
    def having(trait, name):
        return Counter(e.name for e in army(name).elements if trait in e.traits)

    assert having("elite", "fenwick") == {"Retinue Bow": 1, "Retinue Blade": 1}
    assert having("barding", "italian") == {"Knights": 2}
    assert [e.level for e in army("aagh-mar").elements if e.level] == [6, 4, 4]
    assert [e.level for e in army("leonardo").elements if e.level] == [4, 1, 1]


def test_types_and_traits():
    fenwick = {e.name: (e.type, set(e.traits)) for e in army("fenwick").elements}
    assert fenwick["Lesser Volley gun"] == ("Artillery", {"Unwieldy", "Poor", "Lethal"})
    assert fenwick["Artillery"] == ("Artillery", {"Unwieldy", "Ordnance"})
    assert fenwick["Sailors"] == ("Auxilia", set())
    assert army("aagh-mar").elements[0].traits == ("Flying",)
    assert [(e.type, e.rank) for e in army("leonardo").elements[:2]] == [
        ("Hero", "general"),
        ("Knights", "sub-general"),
    ]


def test_terrain_rituals_and_camp():
    leonardo, aagh_mar = army("leonardo"), army("aagh-mar")
    assert leonardo.terrain.land == "arable"
    assert leonardo.terrain.compulsory == (Feature(("BUA",)), Feature(("Fields",), 2))
    assert len(leonardo.terrain.optional) == 9
    assert leonardo.terrain.optional[1] == Feature(("Rough Hills", "Gentle Hills"))
    assert aagh_mar.terrain.optional[-1] == Feature(("Gully",), most=1)
    assert leonardo.rituals == ("Nature's Wrath", "Drowsy")
    assert aagh_mar.rituals == ("Fear", "Command Indecision", "Wizard Blast")
    assert [name for name in AUDIT if army(name).fortified_camp] == ["fenwick"]


def test_each_general_leads_a_near_equal_command():
    elements = army("aagh-mar").elements
    assert [e.command for e in elements if e.rank] == [0, 1, 2]
    assert Counter(e.command for e in elements) == {0: 13, 1: 12, 2: 12}


def test_an_army_can_be_saved():
    saved = msgspec.json.encode(army("leonardo"))
    assert msgspec.json.decode(saved, type=Army) == army("leonardo")


def test_the_command_warns_and_does_not_forbid(tmp_path, capsys):
    path = tmp_path / "fenwick.xlsx"
    path.write_bytes(xlsx(cells("fenwick")).data)
    assert main(["army", str(path), "--json"]) == 0
    (told,) = json.loads(capsys.readouterr().out)["armies"]
    assert [told[key] for key in ("name", "points", "bases", "break", "mages")] == [
        *("Duchy of Fenwick", 198, 45, 23, 0)
    ]
    assert main(["army", str(path), "--strict"]) != 0
    (row,) = (line for line in capsys.readouterr().out.splitlines() if "Sailors" in line)
    assert "over the maximum" in row
    assert main(["army", "example=leonardo", "--strict"]) == 0
    assert main(["army", "example=leonardo", "limit=150", "--strict"]) != 0
