import json
import pickle

import pytest

from tests.engine.toy import BOOK
from warlore import BadInput, File, Rules
from warlore.engine.effects import InForce, Modify, Set, Turn, has_status, modified, turned
from warlore.engine.house import amended, restored, settings, snapshot
from warlore.engine.rulebook import remembered


def house(text, name="club.toml", encoding="utf-8"):
    return File(name, text.encode(encoding))


def assumed(rules):
    return [assumption.key for assumption in rules.assumptions()]


def test_house_rules_stack_and_set_goes_on_top():
    first = house("[track]\nlength = 5\nrounding = 'down'\ntolls.ford = 7")
    book = amended(BOOK, first, house("track.length = 6"), settings(["track.rounding=UP"]))
    track = Rules(book).track
    assert (track.length, track.rounding, track.tolls) == (6, "up", {"bridge": 1, "ford": 7})
    assert Rules(BOOK).track.length == 20


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(encoding):
    file = house('Title = "Zoë’s"\r\n\r\n[Track]\r\nLength =\u00a05\r\n', encoding=encoding)
    book = amended(BOOK, file)
    assert (Rules(book).track.length, book.houses) == (5, ("Zoë’s",))


def test_rows_are_changed_added_and_taken_out():
    changed = Rules(amended(BOOK, {"charms.Haste.cost": "9", "charms.Slow Step": {"cost": 1}}))
    assert (changed.charms["haste"].cost, changed.charms["haste"].reach) == (9, 3)
    assert changed.charms["slow-step"].name == "Slow Step"
    assert not Rules(amended(BOOK, house("charms.haste = false"))).charms


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("[track]\nlenght = 3", ["'track.lenght'", "Did you mean 'track.length'"]),
        ("[trakc]\nrounding = 'up'", ["Did you mean 'track.rounding'"]),
        ("track.length = 'long'", ["track.length", "a whole number, 1 or more"]),
        ("track.length = 0", ["track.length", "1 or more"]),
        ("track.length = true", ["track.length", "whole number"]),
        ("track.length = 2.5", ["track.length", "whole number"]),
        ("track.rounding = 'dwn'", ["track.rounding", "Did you mean 'down'"]),
        ("track.tolls.frod = 1", ["track.tolls", "Did you mean 'ford'"]),
        ("track.roll = 'd6 + bonsu'", ["track.roll", "column 6", "'bonus'"]),
        ("track.roll = 'd6 / 2'", ["track.roll", "fraction"]),
        ("track = 3", ["is a section"]),
        ("charms.hasty.reach = 1", ["cost is missing", "'haste'"]),
        ("charms.haste.cots = 1", ["charms.haste", "Did you mean 'cost'"]),
        ("charms.haste.effects = [{do = 'modify', what = 'pase', by = 1}]", ["'pace'"]),
        ("charms.haste.effects = [{do = 'destroy'}]", ["has no destroy"]),
        ("game = 'vis'", ["for vis, not for race"]),
        ("track.rounding = up", ["line 1"]),
        ("a = " + "[" * 5000, ["nest"]),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_nearest(text, says):
    with pytest.raises(BadInput) as error:
        amended(BOOK, house(text))
    assert str(error.value).startswith("club.toml: ")
    for words in says:
        assert words in str(error.value)


def test_only_assumed_values_that_were_read_are_listed():
    rules = Rules(amended(BOOK, {"track.rounding": "up", "charms.haste.cost": 1}))
    assert (rules.track.length, rules.track.rounding, assumed(rules)) == (20, "up", [])
    assert rules.track.tolls["ford"] == 2 and rules.charms["haste"].reach == 3
    assert assumed(rules) == ["charms.haste.reach", "track.tolls"]


def test_a_remembered_result_carries_what_it_read():
    runs = []

    @remembered
    def toll(rules, at):
        runs.append(at)
        return rules.track.tolls[at]

    for rules in (Rules(BOOK), Rules(BOOK)):
        assert (toll(rules, "ford"), assumed(rules)) == (2, ["track.tolls"])
    assert runs == ["ford"]


def test_the_rules_in_force_survive_saving_and_sending():
    book = amended(BOOK, {"track.length": 3, "charms.haste": False, "charms.new": {"cost": 1}})
    saved = restored(BOOK, json.loads(json.dumps(snapshot(book))))
    for copy in (saved, pickle.loads(pickle.dumps(book))):
        assert (Rules(copy).track.length, list(Rules(copy).charms)) == (3, ["new"])


def test_lasting_effects_bend_only_their_targets():
    effects = [Modify("pips", -3, at_least=1), Turn("recoil", "flee"), Set("slow")]
    lasting = [InForce(effect, "curse", 0, ("K1",), "dawn") for effect in effects]
    assert [modified(pips, "pips", "K1", lasting) for pips in (0, 2, 6)] == [0, 1, 3]
    assert (turned("recoil", "K1", lasting), has_status("slow", "K1", lasting)) == ("flee", True)
    assert (modified(6, "pips", "K2", lasting), turned("recoil", "K2", lasting)) == (6, "recoil")
