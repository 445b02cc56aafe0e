"""Lists that people write themselves."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.test_spreadsheet import xlsx
from tests.games.fantasiae.lists.helpers import GENERAL, HEADER, checked, found, rules, typed
from warlore.engine.files import File
from warlore.engine.game import Job
from warlore.engine.house import settings as set_words
from warlore.errors import BadInput, TooBig
from warlore.games.fantasiae.lists import read_armies
from warlore.games.fantasiae.lists.reading import read_lists
from warlore.games.fantasiae.lists.report import army


@pytest.mark.parametrize(
    ("row", "kind", "says"),
    [
        ("|Pike|4-16|8|4|30", "sum", "8 × 4 is 32, not 30"),
        ("|Pike|4 to 16|17|4|68", "limit", "maximum of 16"),
        ("|Pike|4+|3|4|12", "limit", "minimum of 4"),
        ("|Pike|4-16||4|", "limit", "0 is under"),
        ("|Pike|lots|4|4|16", "range", "'lots'"),
        ("|Pike||4|6|24", "price", "costs 6, but the tariff is 4"),
        ("|Psiloi||4||16", "price", "costs 4, but the tariff is 3"),
        ("|Warband||4||", "price", "no points"),
        ("Mage|Level 3||1|10|10", "price", "tariff is 11"),
        ("|Sub General||1|7|7", "price", "tariff is 5"),
        ("|Barding||1|2|2", "price", "tariff is 1"),
        ("|Barding||2|1|2", "upgrade", "can take only 1"),
        ("|Add level||1|1|1", "upgrade", "can take none"),
        ("Upgrade to leathal stuff|||1|1|1", "upgrade", "nearest trait is 'Lethal'"),
        ("|Pike||four|4|16", "number", "row 3: its No., 'four'"),
        ("|Pike||-2|4|-8", "number", "'-2'"),
        ("|Knigths||2|5|10", "spelling", "'Knigths' in row 3: read as Knights"),
        ("|||2|5|10", "type", "no troop type in row 3"),
        ("Total|||||11", "sum", "a total of 11 points; we count 10"),
        ("2 fantasy elements", "fantasy", "we count 0"),
        ("Ritual: Fear. Difficulty 5", "difficulty", "play uses 3"),
        ("Ritual: Fire Storm. Difficulty 5", "ritual", "'Fire Storm' in row 3"),
    ],
)
def test_each_fault_is_found_on_its_row(row, kind, says):
    one = checked(GENERAL, row)
    assert found(one) == [(kind, 3)]
    assert says in one.findings[0].message


@pytest.mark.parametrize(
    ("row", "type", "rank", "level"),
    [
        ("Orc Hordes|||2|3|6", "Hordes", "", 0),
        ("Black Dragons|Blades||2|5|10", "Blades", "", 0),
        ("|Knights of the Rose||2|5|10", "Knights", "", 0),
        ("|auxiliaries||2|4|8", "Auxilia", "", 0),
        ("War-bows|||2|4|8", "Bows", "", 0),
        ("Elite Knights|||2|5|10", "Knights", "", 0),
        ("Blades|General's guard||2|5|10", "Blades", "", 0),
        ("|Sub-general||1|5|5", "Blades", "sub-general", 0),
        ("Spear|Allied General||1|5|5", "Spears", "sub-general", 0),
        ("Wizard|Lvl. 3||1|11|11", "Magician", "", 3),
        ("Merlin|Mage||1|9|9", "Magician", "", 1),
        ("Mage L2|Sub General||1|10|10", "Magician", "sub-general", 2),
    ],
)
def test_sound_rows_draw_no_finding(row, type, rank, level):
    one = checked(GENERAL, row)
    last = one.army.elements[-1]
    assert (last.type, last.rank, last.level, found(one)) == (type, rank, level, [])


def test_an_unknown_type_is_counted_named_and_can_be_told_what_it_is():
    rows = GENERAL, "|Dragon Ogres||3|7|21"
    one = checked(*rows)
    assert (one.counted["bases"], one.counted["points"], found(one)) == (4, 31, [("type", 3)])
    message = one.findings[0].message
    assert "'Dragon Ogres' in row 3. The nearest is 'Dragon'" in message
    with pytest.raises(BadInput, match=r"host\.txt: Host: Unknown troop type 'Dragon Ogres'"):
        read_armies(typed(*rows), rules())

    advised = set_words([message.partition('--set "')[2].removesuffix('".')])
    told = checked(*rows, house=advised)
    assert (told.army.elements[-1].type, found(told)) == ("Dragon", [])


@pytest.mark.parametrize("cell", ["08-Feb", "2/8/2026", "Dec-36", 46061, date(2026, 2, 8)])
def test_a_range_turned_into_a_date(cell):
    (one,) = read_lists(xlsx([HEADER.split("|"), ["", "Pike", cell, 40, 4, 160]]), rules())
    assert found(one) == [("date", 2)]
    assert "turned its Min/Max into a date" in one.findings[0].message
    assert one.counted["bases"] == 40


def test_upgrades_that_name_their_rows():
    one = checked(
        GENERAL,
        "|Spear||3|5|15",
        "Mage|Ann||1|9|9",
        "Mage|Bob||1|9|9",
        "Upgrade Ann with a level|||1|1|1",
        "Ann|Add level||1|1|1",
        "Upgrade spears to Blades|||2|0|0",
    )
    assert [(e.type, e.level) for e in one.army.elements[1:]] == [
        *[("Blades", 0), ("Blades", 0), ("Spears", 0), ("Magician", 3), ("Magician", 1)]
    ]
    assert not one.findings


@pytest.mark.parametrize(
    ("row", "bases"),
    [
        ("Knights|Barding||2|1|2", 4),
        ("|Barding for the knights||2|1|2", 4),
        ("Upgrade|Barding for knights||2|1|2", 4),
        ("Knights|Barding||2|6|12", 6),
    ],
)
def test_an_upgrade_is_never_a_second_unit(row, bases):
    one = checked("|Knights||3|5|15", GENERAL, row)
    barded = [e.type for e in one.army.elements if "barding" in e.traits]
    assert (one.counted["bases"], barded, found(one)) == (bases, ["Knights"] * 2, [])


def test_a_trait_can_be_denied_and_a_house_rule_can_add_one():
    house = {"traits": {"Stubborn": {"against_foot": 1}}}
    one = checked(f"{GENERAL}|Not unwieldy. Stubborn.", house=house)
    assert one.army.elements[0].traits == ("Stubborn",)


def test_a_plain_header_takes_its_name_from_the_title_and_its_commands_from_a_column():
    one = checked(
        "Spear|4|5|left|2|8",
        "Knight General|1|10|Right",
        "Sub General|1|5|Left",
        "Cavalry|2|4||3|",
        "Hordes|1|3|reserve",
        "Terrain: Forest. Woods, Swamp, River",
        "Rituals: Fear, Drowsy",
        header="The Marches\nType|Qty|Cost|Command|Min|Max",
    )
    assert one.army.name == "The Marches"
    assert [e.command for e in one.army.elements] == [1, 1, 1, 1, 0, 1, 0, 0, 0]
    assert found(one) == [("terrain", 2), ("limit", 6), ("command", 7)]
    assert (one.army.terrain.land, one.army.rituals) == ("forest", ("Fear", "Drowsy"))


def test_a_house_rule_that_names_nothing_is_refused():
    with pytest.raises(BadInput, match=r"sub_general_type: .*Did you mean 'Cavalry'"):
        checked(GENERAL, house={"lists.sub_general_type": "Calvary"})


def test_readings():
    rows = GENERAL, "|Sub General||1|5|5", "|Pike||3|4|12"
    assert checked(*rows).army.break_point == 3
    one = checked(*rows, house={"army.break": "half_down", "army.commands": "one"})
    assert (one.army.break_point, {e.command for e in one.army.elements}) == (2, {0})


def test_a_row_that_lost_its_first_tab_or_its_figures_is_remarked_on():
    one = checked(GENERAL, "Knights|2-6|4|5|20", "|Ogres", "Cleric||1|8|8")
    assert (one.counted["points"], found(one)) == (38, [])
    assert [remark for remark in one.remarks if "row 4" in remark and "Ogres" in remark]
    assert sum("one column to the right" in remark for remark in one.remarks) == 2


def test_prices_that_differ_between_lists_are_remarked_on():
    file = typed("|Warband||2|4|8", HEADER.replace("Host", "Horde"), "|Warband||2|3|6")
    assert army(Job([file], rules())).data["remarks"] == [
        "Prices differ: Warband 4 in Host; Warband 3 in Horde."
    ]


@pytest.mark.parametrize(
    ("file", "error", "says"),
    [
        (File("host.txt", b""), BadInput, "no army list"),
        (typed(GENERAL.replace("|", " "), header=HEADER.replace("|", " ")), BadInput, "spaces"),
        (typed(), BadInput, "row 1: this header has no troops"),
        (typed("|Pike||999999999|4|"), TooBig, "2,000 bases"),
        (typed(*["|Pike||1|4|4"] * 501), TooBig, "500 rows"),
        (typed(*[HEADER] * 100), TooBig, "100 lists"),
    ],
    ids=["empty", "spaces", "header", "bases", "rows", "lists"],
)
def test_refusals(file, error, says):
    with pytest.raises(error, match=f"^host.txt: .*{says}"):
        read_lists(file, rules())


CELLS = [
    *("", "", "", "0", "1", "3", "-1", "2.5", "999", "2-8", "1/2/26", "Mage", "L0", "Level 99"),
    *("General", "Sub General", "Ally", "Barding", "Add level", "Upgrade", "Upgrade x to Mage"),
    *("Knights", "Poor", "(", "²", "Ritual:", "Difficulty 3", "4 bases", "Total", "or 2x", '"'),
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=5, max_size=8), max_size=6))
def test_any_cells_give_an_answer_or_a_clear_refusal(rows):
    file = typed(*map("|".join, rows), header=f"{HEADER}|HILLY Woods|Command")
    try:
        told = army(Job([file], rules())).data["armies"][0]
    except BadInput as error:
        assert str(error).startswith("host.txt: ")
    else:
        assert told["bases"] == len(told["elements"])
