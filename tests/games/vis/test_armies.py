"""Army lists and scenarios, as people write them."""

from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests.games.vis.table import Game, base, brigade, officer
from warlore import BadInput, File, Job, Rules
from warlore.games.vis import GAME
from warlore.games.vis.armies import army
from warlore.games.vis.play import Setup

SUMER = Path(__file__).parents[3] / "examples/vis/sumer.csv"
HEADER = "No.,Taken,Base,Order,Weight,Strength\n"


def listed(text):
    data = text if isinstance(text, bytes) else text.encode()
    return army(Job([File("list.csv", data)], Rules(GAME.rulebook))).data["armies"]


def test_the_army_command_counts_a_list_and_its_scouting(cli):
    (sumer,) = cli.json("army", SUMER)["armies"]
    assert (sumer["name"], sumer["findings"]) == ("Akkadians or Sumerians", [])
    assert (sumer["bases"], sumer["points"], sumer["scouting"]) == (18, 328, 2 + 2 + 3)
    assert [troops["list"] for troops in sumer["troops"]] == ["Core"] * 5 + ["Special"]


def test_a_list_with_no_army_chosen_gives_the_least_and_the_most():
    (found,) = listed("No.;Base;Order;Exp;Weight\n1–3;Horse;Skirmish;Vet;m/lc\n0-2;Foot;CO;Avg;HI")
    assert (found["scouting"], found["ranges"]["scouting"]) == (None, (4, 12))
    assert [troops["strength"] for troops in found["troops"]] == [10, 12]


def test_sections_repeated_headers_totals_and_second_armies():
    text = f"Pontus\nCore troops\n{HEADER}1-2,2,Horse,OO,LC,8\n\nSpecial troops\n{HEADER}"
    text += f"0-1,,Beasts,,EL,9\nTotal,2,,,,16\nRome\n{HEADER}2-4,2,Legion,CO,HI,14\n"
    pontus, rome = listed(text)
    assert [troops["list"] for troops in pontus["troops"]] == ["Core", "Special"]
    assert (pontus["list_has"], pontus["scouting"]) == (("elephants",), 8)
    assert (rome["name"], rome["troops"][0]["list"]) == ("Rome", "Core")


def test_a_workbook_reads_as_text_does():
    book, saved = Workbook(), BytesIO()
    for row in (["Scouts"], ["No.", "Base", "Order", "Weight", "Str"], [3, "Horse", "OO", "MC", 8]):
        book.active.append(row)
    book.save(saved)
    assert listed(saved.getvalue())[0]["scouting"] == 6


@pytest.mark.parametrize(
    ("taken", "kinds"),
    [((2, 2, 1), []), ((6, 4, 1), []), ((6, 3, 1), ["ratio"]), ((2, 2, 2), ["special"])],
)
def test_core_troops_keep_their_ratios_and_special_troops_come_once(taken, kinds):
    rows = "1-3,{},Horse,OO,LC,8\n2-4,{},Foot,CO,MI,9\n0-1,{},Guard (Special),CO,HI,9"
    assert [found["kind"] for found in listed(HEADER + rows.format(*taken))[0]["findings"]] == kinds


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("1-3,1,Horse,OO,LX,8", "row 2: unknown weight 'LX'"),
        ("1-3,1,Horse,,LC,8", "no order"),
        ("1-3,1,Horse,OO,,8", "no weight"),
        ("1-3,1,Horse,,,8", "no weight"),
        ("03-Jan,1,Horse,OO,LC,8", "is a date"),
        ("3-1,1,Horse,OO,LC,8", "runs backwards"),
        ("1-3,few,Horse,OO,LC,8", "whole number"),
        ("1-3,1,Horse,OO,LC,", "give its strength"),
        ("", "no troops are listed"),
    ],
)
def test_a_bad_row_is_refused_with_its_place(row, why):
    with pytest.raises(BadInput, match=why):
        listed(HEADER + row)


RIVALS = b"""
[[army]]
name = "Lagash"
list = "lists/Sumer.csv"
brigade = [{ at = [60, 80], bases = ["Spearmen", "archers", "Bodyguard"] }]
[[army]]
name = "Umma"
list = "sumer.csv"
base = [{ troops = "Onager chariots", at = [60, 10] }]
"""


def start(*files, swapped=False):
    return GAME.play.start(Setup(), files, Rules(GAME.rulebook), swapped)


def test_a_scenario_draws_its_troops_from_a_spreadsheet_given_with_it():
    battle = start(File.open(SUMER), File("rivals.toml", RIVALS))
    assert [b.strength for b in battle.hidden[0].bases] == [10, 6, 14]
    assert (battle.bases[0].id, battle.bases[0].place.facing) == ("B1", 180)
    swapped = start(File.open(SUMER), File("rivals.toml", RIVALS), swapped=True)
    assert (swapped.bases[0].id, swapped.bases[0].place.facing) == ("A1", 180)


def test_a_file_named_in_a_scenario_is_never_opened():
    with pytest.raises(BadInput, match="along with the scenario"):
        start(File("rivals.toml", RIVALS.replace(b"lists/Sumer.csv", SUMER.as_posix().encode())))
    with pytest.raises(BadInput, match="give one scenario"):
        start(File.open(SUMER))


def test_a_house_rule_given_as_a_scenario_is_told_for_what_it_is():
    with pytest.raises(BadInput, match="give it after --house"):
        start(File.open(SUMER.with_name("steam.toml")))


def test_special_troops_are_fielded_once():
    with pytest.raises(BadInput, match="Lagash: Bodyguard are Special"):
        start(File.open(SUMER), File("r.toml", RIVALS.replace(b"archers", b"Bodyguard")))


@pytest.mark.parametrize(
    ("blues", "why"),
    [
        ([base("CO MI", 1, 50)], "not wholly on the table"),
        ([base("CO MI", 52, 6)], "overlaps"),
        ([base("CO MI P1", 50, 50)], "unknown weapon 'P1'"),
        ([base("CO MI", 50, 50, orders="dance")], "unknown name in orders"),
        ([base("CO MI", 50, 50, grounded=True)], "not flyers"),
        ([brigade(50, 50, *["CO MI"] * 7)], "from 1 to 6 bases"),
        ([base("CO MI", 50, 50), officer("wizard", 9, 9, schools=["air"])], "more than one school"),
        ([officer("hero", 9, 9)], "has no bases"),
        ([base("CO MI", 50, 50)] * 201, "at most 200 bases"),
    ],
)
def test_a_bad_scenario_is_refused(blues, why):
    with pytest.raises(BadInput, match=f"test.toml: .*{why}"):
        Game(blues, [base("CO MI", 50, 5)])
