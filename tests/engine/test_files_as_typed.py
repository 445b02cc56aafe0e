import pytest

from warlore.engine.convert import build, convert
from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput
from warlore.games.fantasiae import GAME as FANTASIAE
from warlore.games.fantasiae.positions import read_position
from warlore.games.vis import GAME as VIS
from warlore.games.warhammer import GAME as WARHAMMER
from warlore.games.warhammer.muster import Agreed, DuelFile, from_files
from warlore.games.warhammer.roster import read_roster


def typed(text, name="mine.toml"):
    return File(name, text.encode())


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a = “Fear”", "Fear"),
        ("a = „Fear“", "Fear"),
        ("a = [‘Nature’s Wrath’, ‘Fear’]", ["Nature’s Wrath", "Fear"]),
        ('a = "The “Old” World, –1"  # Bob\'s “rule', "The “Old” World, –1"),
        ("a = –2", -2),
        ("```toml\n\u200ba = 1\n```", 1),
        ('a = "5 × 2 ✅"', "5 × 2 ✅"),
    ],
)
def test_what_word_and_the_web_do_to_toml_is_undone(text, value):
    assert typed(text).toml() == {"a": value}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("# “Ours”\npoints = 2,000", "line 2: 'points = 2,000' is not valid TOML. Write some_key"),
        ("[army]\n[army]", "line 2: .* double brackets"),
        ('name = "Empire\nscrolls = 1', "line 1: .* pair of straight quotes"),
        ("a = { b = 1,\nc = 2 }", "line 1: .* on one line"),
        ("[spells.Marsh Light]", "line 1: .* needs quotes"),
        ("points = 2.000", "points: 2.000 may mean thousands"),
        ("[[army]]\n[[army.wizard]]\nscrolls = 1", "'scrolls'. It belongs outside wizard"),
    ],
)
def test_a_mistake_is_named(text, says):
    with pytest.raises(BadInput, match=says):
        build(DuelFile, typed(text).toml())


def test_decimals():
    assert convert(typed("x = 6.000").toml()["x"], float) == 6
    assert convert("6,5", float) == 6.5
    assert convert("1,200", float) == 1200


def test_the_ending_that_notepad_adds(tmp_path):
    assert [typed("", name).suffix for name in ("a.TOML.txt", "a.txt")] == [".toml", ".txt"]
    (tmp_path / "club.toml.txt").touch()
    with pytest.raises(BadInput, match=r"Did you mean .*club\.toml\.txt\?"):
        File.open(tmp_path / "club.toml")


def test_a_house_rule_may_give_its_games_whole_name():
    house = typed('game = "Vis Bellica"\ntitle = ""\nchallenge.strength_cap = 5')
    book = amended(VIS.rulebook, house)
    assert (book.entries["challenge.strength_cap"].value, book.houses) == (5, ("mine.toml",))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("[casting]\nmax_dice = 4\nMax_Dice = 5", "casting.max_dice: it is given twice"),
        ("[winds.bands]\nlarge.points = 3500\nLarge.points = 4000", "it is given twice"),
        ('[casting]\ntitle = "Ours"', "Move it above"),
        ("[[army]]", "give it without --house"),
        pytest.param("a" + ".a" * 30_000 + " = 1", "at most 100 dotted parts", id="deep key"),
    ],
)
def test_house_rules_that_are_refused(text, says):
    with pytest.raises(BadInput, match=says):
        amended(WARHAMMER.rulebook, typed(text))


def test_the_wrong_kind_of_file_is_named():
    house = typed('title = "Ours"\n[casting]\nmax_dice = 4')
    with pytest.raises(BadInput, match="a house rule, not a duel file"):
        from_files([house], Rules(WARHAMMER.rulebook), Agreed(), "duel")
    with pytest.raises(BadInput, match="a house rule, not a position"):
        read_position(house, Rules(FANTASIAE.rulebook))
    with pytest.raises(BadInput, match=r"JSON .* Export it again"):
        read_roster(typed('{"roster": {}}', "orcs.json"))


def test_terrain_off_the_table_is_refused():
    armies = "".join(f'[[army]]\nelement = [{{type = "Pikes", x = 3, y = {y}}}]\n' for y in (3, 9))
    position = typed(f'{armies}[[terrain]]\nkind = "Woods"\nx = 130\ny = 6')
    with pytest.raises(BadInput, match="terrain 1: it is off the table"):
        read_position(position, Rules(FANTASIAE.rulebook))
