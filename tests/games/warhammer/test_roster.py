"""Small rosters in the shape that BattleScribe and New Recruit export."""

import json
from xml.sax.saxutils import quoteattr

import pytest

from tests.engine.test_spreadsheet import zipped
from warlore.cli import main
from warlore.engine.files import File
from warlore.engine.game import Job
from warlore.engine.house import amended
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, TooBig
from warlore.games.warhammer import GAME
from warlore.games.warhammer.roster import army, is_roster, read_roster


def costs(tag="cost", pts=None, dice=None):
    figures = {"pts": pts} | dict(zip((" Casting Dice", "Dispel Dice"), dice or (), strict=False))
    each = (f'<{tag} name="{n}" value="{v}.0"/>' for n, v in figures.items() if v is not None)
    return f"<{tag}s>{''.join(each)}</{tag}s>"


def pick(name, *inside, type="upgrade", number=1, pts=0, dice=None, rule="", **more):
    given = {"name": name, "type": type, "number": str(number), **more}
    return (
        f"<selection {' '.join(f'{key}={quoteattr(value)}' for key, value in given.items())}>"
        f"<rules><rule><description>{rule}</description></rule></rules>"
        f"<selections>{''.join(inside)}</selections>{costs(pts=pts, dice=dice)}</selection>"
    )


def unit(name, *inside, **more):
    return pick(name, *inside, type="unit", **more)


def roster(*units, book="Orcs and Goblins", pts=1990, limit=2000, dice=None):
    xml = (
        '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<roster name="Raiders" '
        'gameSystemName="Warhammer Fantasy Battle 6th edition" '
        'xmlns="http://www.battlescribe.net/schema/rosterSchema">'
        f"{costs(pts=pts, dice=dice)}{costs('costLimit', limit, (8,))}"
        f'<forces><force catalogueName="{book}"><selections>{"".join(units)}</selections></force>'
        "</forces></roster>"
    )
    return File("raiders.ros", xml.encode())


def told(file, house=None):
    return army(Job([file], Rules(amended(GAME.rulebook, house or {})))).data["armies"][0]


def levels(file):
    return [(wizard.name, wizard.level) for wizard in read_roster(file).wizards]


GENERAL = pick("General", dice=(2, 2))
SHAMAN = unit(
    "Orc  Shaman",
    pick("Dispel Scroll", number=2, group="Magic Items::Arcane Items"),
    pick("Level 2 Shaman", dice=(2, 1)),
)
ORCS = roster(unit("Warboss", GENERAL), SHAMAN, dice=(4, 3))


def test_a_level_is_read_from_its_upgrade_and_the_generals_dice_are_the_armys():
    one = told(ORCS)
    assert levels(ORCS) == [("Orc Shaman", 2)]
    assert [one[key] for key in ("book", "points", "limit", "scrolls", "power", "dispel")] == [
        *("orcs-and-goblins", 1990, 2000, 2, 4, 3)
    ]
    assert not (one["findings"] or one["assumed"] or one["extras"])


def test_a_wizard_shown_only_by_his_dice():
    butcher = unit("Butcher", GENERAL, dice=(2, 1))
    charm = unit("Bruiser", pick("Charm", dice=(1, 1), group="Magic Items"))
    file = roster(butcher, charm, dice=(5, 4))
    assert levels(file) == [("Butcher", 2)]
    one = told(file)
    assert (one["extra_power"], one["extra_dispel"], one["findings"]) == (1, 1, [])
    assert "Butcher is taken to be a level 2 wizard, from the dice" in one["assumed"][0]


def test_a_lords_dice_split_between_him_and_his_upgrade_are_not_extra():
    lord = unit("Wizard Lord", GENERAL, pick("Wizard level 4", dice=(1, 0)), dice=(3, 2))
    one = told(roster(lord, dice=(6, 4)))
    assert (one["wizards"][0]["level"], one["extras"], one["findings"]) == (4, (), [])


@pytest.mark.parametrize(
    "spells",
    [
        [pick(name, group="Lore of Heavens") for name in ("Portent (Revised)", "Comet")],
        [pick("Lore of the Heavens", pick("Portent"), pick("Comet"))],
    ],
)
def test_lore_and_spells(spells):
    file = roster(unit("Skink Priest", *spells, pick("Magic Level 2"), customName="Xi"))
    (wizard,) = read_roster(file).wizards
    assert (wizard.name, wizard.lore) == ("Xi (Skink Priest)", "Heavens")
    assert wizard.spells == ("Portent", "Comet")


def test_a_roster_without_dice_is_read_by_names_which_a_house_rule_can_add_to():
    file = roster(
        unit("Wizard Lord", pick("Dispell Scroll"), pick("Power Stones", number=2)),
        unit("Battle Wizard", pick("Upgrade to Level 2 Wizard"), pick("BRB - Dispel Scroll")),
        unit("Damsel", pick("Additional Level"), number=2),
        unit("Truthsayer"),
        unit("Warrior Priest", pick("Warrior Priest", type="model")),
    )
    assert [level for _, level in levels(file)] == [3, 2, 2, 2]
    one = told(file, {"roster.levels": {"Truthsayer": 3}})
    assert (one["scrolls"], one["power_stones"], one["stated_power"]) == (2, 2, None)
    assert (one["power"], one["dispel"]) == (2 + 9 + 3, 2 + 5 + 2 + 1)


def test_several_wizards_under_one_heading():
    members = [unit(name, pick(f"Level {level}")) for name, level in (("Ann", 1), ("Bea", 3))]
    assert levels(roster(unit("Coven", *members))) == [("Ann", 1), ("Bea", 3)]


def test_priests_and_runes_are_rows_of_the_rulebook():
    kings = roster(
        unit("Tomb King", GENERAL),
        unit("Liche High Priest", pick("Casket of Souls"), dice=(0, 2)),
        unit("Tomb Kings Chariots"),
        book="Tomb Kings",
        dice=(2, 4),
    )
    kinds = [extra.kind for extra in read_roster(kings).extras]
    assert kinds == ["tomb-king", "liche-high-priest", "casket-of-souls"]
    assert not (levels(kings) or told(kings)["findings"])

    smith = unit("Runesmith", pick("Rune of Spellbreaking", number=2), dice=(0, 1))
    dwarfs = told(
        roster(smith, unit("Thane", pick("General", dice=(0, 4))), book="Dwarfs", dice=(0, 5))
    )
    assert (dwarfs["scrolls"], dwarfs["dispel"], dwarfs["findings"]) == (2, 5, [])
    assert read_roster(roster(book="Chaos Dwarfs")).book == "other"


def test_items_are_read_or_said_to_be_left_out():
    stick = pick("Stick", group="Arcane Items", rule="Bound Spell,\n Power Level 3. It bangs.")
    one = read_roster(roster(unit("Butcher", stick, pick("Mantle", group="Arcane Items"))))
    assert [(item.name, item.power) for item in one.bound] == [("Stick", 3)]
    assert one.assumed[-1].endswith("what they do: Mantle.")


def test_findings():
    one = told(roster(unit("Warboss", GENERAL), SHAMAN, pts=2001, dice=(5, 3)))
    assert [finding["kind"] for finding in one["findings"]] == ["limit", "dice"]
    assert told(roster(SHAMAN, limit=-1))["limit"] is None


def test_zipped_or_renamed_it_is_the_same_roster():
    for file in (zipped({"Other name.ros": ORCS.data}, "upload"), File("paste", b"\n" + ORCS.data)):
        assert is_roster(file)
        assert read_roster(file) == read_roster(ORCS)
    assert not is_roster(File("club roster.csv", b"Name,No.,Points"))


def nested(depth):
    return roster("<selection><selections>" * depth + "</selections></selection>" * depth)


LAUGHS = b'<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><roster name="&b;"/>'


@pytest.mark.parametrize(
    ("make", "error", "says"),
    [
        (lambda: ORCS.data[:700], BadInput, "cut short"),
        (lambda: zipped({"a.ros": ORCS.data}).data[:200], BadInput, "cut short"),
        (lambda: LAUGHS, BadInput, "entities"),
        (lambda: zipped({"a.ros": b" " * 21_000_000}).data, TooBig, "20 MB"),
        (lambda: zipped({"a.ros": "", "b.ros": ""}).data, BadInput, "holds 2"),
        (lambda: b"<catalogue/>", BadInput, "'catalogue' file, not a roster"),
        (lambda: nested(5000).data, TooBig, "30 deep"),
        (lambda: roster("<selection/>" * 20_001).data, TooBig, "20,000 selections"),
        (lambda: roster(unit("Shaman", number=900)).data, TooBig, "at most 20"),
        (lambda: roster(*[SHAMAN] * 201).data, TooBig, "200 wizards"),
        (lambda: roster(unit("Boyz", number="nan")).data, BadInput, "Boyz: its number"),
    ],
)
def test_refusals(make, error, says):
    with pytest.raises(error, match=f"^bad.ros: .*{says}"):
        read_roster(File("bad.ros", make()))


def test_the_command(tmp_path, capsys):
    path = tmp_path / "orcs.rosz"
    path.write_bytes(zipped({"orcs.ros": ORCS.data}).data)
    assert main(["army", str(path), "--json", "--strict"]) == 0
    assert json.loads(capsys.readouterr().out)["armies"][0]["wizards"][0]["level"] == 2
    path.write_bytes(path.read_bytes()[:100])
    assert main(["army", str(path)]) == 2
    assert "cut short" in capsys.readouterr().err
