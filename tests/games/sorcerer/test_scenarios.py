import pytest

from tests.games.sorcerer.scene import EXAMPLES, PLAY, start
from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput
from warlore.games.sorcerer import GAME

RULES = Rules(GAME.rulebook)
FORD = (EXAMPLES / "ford.txt").read_text()
FORCES, _, MAP = FORD.partition("depleted\n")


def read(*texts, **setup):
    return start(RULES, [File("my.txt", text.encode()) for text in texts], **setup)


def test_a_scenario_is_read():
    ford = read(FORD)
    assert (ford.title, ford.turns, ford.map.city_names) == ("The ford", 6, {"0402": "Danna"})
    assert (ford.sides[0].knows, ford.sides[0].without) == (("vortex", "shield"), ("learn",))
    assert ford.units[0].colours == ("blue", "green") and ford.units[-1].depleted
    assert [(vortex.hex, vortex.colour) for vortex in ford.vortices] == [("0303", "blue")]


@pytest.mark.parametrize(
    "texts",
    [
        [FORD.replace("\n", "\r\n\r\n")],
        [FORD.replace(" ", "\t")],
        [FORD.replace(" ", ";").replace(" 0", " ")],
        [FORD.replace("title ", "").replace(" at 0", " ")],
        [FORD.replace("sorcerer blue green", "Sorcerer: BLUE-Green").replace("turns", "Turns =")],
        [MAP, f"{FORCES}depleted"],
    ],
)
def test_it_reads_the_same_however_it_is_typed(texts):
    assert read(*texts) == read(FORD)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("turns 6", "turns six", "line 2: expected a whole number"),
        ("turns 6", "", "line 22: the scenario ends without its length"),
        ("side Azure", "", "line 5: this belongs to a side"),
        ("side Ember", "side azure", "line 11: each side needs a name of its own"),
        ("side Ember", "side Empty\nside Ember", "line 11: Empty has no unit"),
        ("side Ember", "", "line 22: the scenario ends without a second side"),
        ("knows vortex", "knows vortx", "line 5: unknown spell 'vortx'. Did you mean 'vortex'"),
        ("demon blue", "deamon blue", "line 8: unknown word 'deamon'. Did you mean 'demon'"),
        ("demon blue", "demon bleu", "line 8: unknown colour 'bleu'"),
        ("demon blue", "demon", "line 8: a demon has one colour, not 0"),
        ("demon blue at 0102", "demon blue", "line 8: 'blue' is not a hex"),
        ("demon blue at 0102", "demon", "line 8: say where"),
        ("demon blue at 0102", "demon blue at 0601", "line 8: there is no hex 0601"),
        ("blue green", "blue green red yellow", "line 7: a sorcerer has from 1 to 3"),
        ("blue green", "blue blue", "line 7: a colour is given twice"),
        ("blue at 0303", "blue at 0402", "line 9: 0402 is grey"),
        ("troll yellow at 0503", "fortress red 0604", "line 14: 0604 has a fortress"),
        ("turns 6", "generate 9 by 9 seed 1", "line 2: a map is typed in as well"),
        ("03  P  B", "03  P  Q", "line 19: 'Q' is not a terrain"),
        ("demon blue at 0102", "demon blue at 0102\n" * 600, "line 607: .* at most 600 pieces"),
    ],
    ids=lambda text: text[:25],
)
def test_a_malformed_scenario_names_the_line_and_the_cause(old, new, message):
    with pytest.raises(BadInput, match=f"my.txt: {message}"):
        read(FORD.replace(old, new))


def test_a_scenario_needs_a_map_and_a_file_needs_something_in_it():
    with pytest.raises(BadInput, match="line 1: this scenario has no map"):
        read(FORCES)
    with pytest.raises(BadInput, match=r"my\.txt: this is empty"):
        read("# nothing\n")


def test_a_map_alone_takes_the_shipped_armies():
    game = read("generate 30 by 20 seed 4")
    assert len(game.map.terrain) == 600 and game.units == start(RULES).units
    assert start(RULES, map_seed=1).map != start(RULES, map_seed=2).map
    with pytest.raises(BadInput, match=r"the duel scenario: line \d+: there is no hex 1111"):
        read(MAP)


def test_spells_are_switched_by_player_whichever_place_he_takes():
    for swapped in (False, True):
        game = start(RULES, swapped=swapped, knows="1:all,shield", without="1:clog,2:learn")
        assert {*game.sides[0].knows} == {"vortex", "shield", "learn"}
        assert (game.sides[1].knows, game.sides[1].without) == (("shield",), ("learn",))
        assert game.side == game.units[0].side == swapped
    with pytest.raises(BadInput, match="knows: unknown player '3'"):
        start(RULES, knows="3:clog")


@pytest.mark.parametrize("scenario", ["duel", "siege", "three"])
def test_shipped_scenarios_open_under_other_readings(scenario):
    book = amended(GAME.rulebook, {"map.low_columns": "odd", "spells.clog": False})
    game = start(Rules(book), scenario=scenario)
    assert game.map.low == "odd" and all("clog" not in side.knows for side in game.sides)


def test_a_player_keeps_his_name_when_he_changes_places():
    usual, swapped = (start(RULES, swapped=way, scenario="siege") for way in (False, True))
    assert PLAY.players(usual) == PLAY.players(swapped) == ["Azure", "Ember"]
    assert swapped.sides[1].knows == usual.sides[0].knows == ("vortex", "clog")
    assert [unit.side for unit in swapped.units] == [1 - unit.side for unit in usual.units]


def test_a_piece_may_be_named_in_full_and_its_colours_may_come_first():
    sides = "turns 2\ngenerate 6 by 6 seed 1\nside A\nhuman 0101\nside B\n"
    short = read(sides + "demon blue 0202\ndragon red 0303\nhuman 0404\nsorcerer red-blue 0505")
    full = "Demonic Infantry blue at 0202\nred air dragon at 0303\nhuman infantry at 0404\n"
    assert read(sides + full + "red-blue sorcerer at 0505") == short


def test_a_map_row_without_its_number_is_called_that():
    with pytest.raises(BadInput, match="line 2: a row of the map starts with its number"):
        read(",1,2,3,4\n,G,Y,O,R\n2,B,W,G,X")
