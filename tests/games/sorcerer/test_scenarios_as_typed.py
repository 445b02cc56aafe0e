import pytest

from tests.engine.test_spreadsheet import ods, xlsx
from warlore.engine.files import File
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput
from warlore.games.sorcerer import GAME
from warlore.games.sorcerer.scenario import Setup, opening

CLEAN = """turns 6
side Azure
knows vortex shield
sorcerer blue green at 0101
side Ember
troll red at 0202 depleted
01 02 03
01 B G .
02 W R G
mountain 0101 0102
"""


def read(file):
    return opening(Setup(), [file], Rules(GAME.rulebook))


def typed(text=CLEAN, name="ford.txt"):
    return File(name, text.encode())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("turns 6", "```\nturns 6."),
        ("vortex shield", "vortex and shield"),
        ("sorcerer blue green at", "• sorcerer blue/green in hex"),
        ("depleted", "(depleted)"),
        ("01 B G .", "|---|---|\n01 B G –"),
        ("0101 0102", "0101-0102"),
    ],
)
def test_as_people_write_it(old, new):
    assert read(typed(CLEAN.replace(old, new))) == read(typed())


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_workbook(save):
    rows = [[int(c) if c.isdigit() else c for c in line.split()] for line in CLEAN.splitlines()]
    assert read(save(rows)) == read(typed())


def test_refusals():
    with pytest.raises(BadInput, match="line 11: turns is given twice"):
        read(typed(f"{CLEAN}turns 8"))
    with pytest.raises(BadInput, match="A house rule goes after --house"):
        read(typed("[spells.frost]\ncost = 4", "frost.toml"))
