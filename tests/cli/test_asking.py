import csv
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest


def chances(answer):
    return {tuple(o["outcome"].values()): Fraction(o["chance"]) for o in answer["outcomes"]}


def test_bare_warlore_shows_three_things_to_try(cli):
    assert cli().count("    warlore ") == 3


def test_odds_as_json(cli):
    answer = cli.json("odds", "warhammer.winds", "points=2500")
    assert {"outcome": {"power": 8, "dispel": 5}, "chance": "13/216"} in answer["outcomes"]
    assert (sum(chances(answer).values()), answer["assumes"]) == (1, [])


def test_odds_as_a_table(cli):
    table = cli("odds", "Warhammer.Winds", "Points=2,500", "--show", "power")
    row = next(line.split() for line in table.splitlines() if line.split()[:1] == ["8"])
    assert [row[1], *row[3:]] == ["17.1%", "37.5%", "79.6%"]
    assert "mean 7.00" in table and "At least" in table


def test_two_fields_against_each_other(cli):
    table = cli("odds", "warhammer.winds", "points=2500", "--show", "power,dispel")
    assert ["7", "3", "9", "15", "15", "9", "3"] in map(str.split, table.splitlines())


def test_odds_as_csv(cli):
    rows = list(csv.reader(cli("odds", "vis.morale", "strength=8", "--csv").splitlines()))
    assert [row[:2] for row in rows] == [["passed", "chance"], ["false", "5/12"], ["true", "7/12"]]


def test_a_house_rule_is_shown_beside_the_book(cli, tmp_path):
    (club := tmp_path / "club.toml").write_text('winds.bands.standard.power = "w"')
    table = cli("odds", "warhammer.winds", "points=2500", "--house", club)
    assert "club.toml" in table and "Change" in table
    assert "mean 10.50" in table and "by the book, mean 7.00" in table


def test_an_answer_lists_the_assumed_values_that_it_read(cli):
    assert "winds.per_extra_1000" in cli.json("odds", "warhammer.winds", "points=4000")["assumes"]
    assert "Assumes winds.per_extra_1000" in cli("odds", "warhammer.winds", "points=4000")


def test_roll_with_the_dice_really_thrown(cli):
    answer = cli.json("roll", "warhammer.winds", "points=2500", "--dice", "6,4,2")
    assert answer["outcome"] == {"power": 8, "dispel": 5}
    assert "6, 4, 2" in answer["log"][0] and "[Winds of Magic" in answer["log"][-1]


def test_a_seed_settles_the_roll(cli):
    rolls = [cli("roll", "vis.challenge", "a=5", "b=4", "--seed", seed) for seed in (1, 1, 2)]
    assert rolls[0] == rolls[1] != rolls[2]


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("odds warhammer.cast dice=0 needs=8", "dice: expected a whole number from 1"),
        ("odds vis.morale strength=-1", "strength: expected"),
        ("odds vis.morale", "strength is missing"),
        ("odds vis.morale strenght=3", "Did you mean 'strength'"),
        ("odds vis.morale 8", "name=value"),
        ("odds vis.moral strength=3", "Did you mean 'vis.morale'"),
        ("odds vis.morale strength=3 --house nowhere.toml", "nowhere.toml: cannot read"),
        ("odds vis.morale strength=3 --set morale.disorderd=1", "'morale.disordered'"),
        ("odds vis.morale strength=3 --show pased", "Did you mean 'passed'"),
        ("odds vis.morale strength=3 --jsn", "--json"),
        ("roll vis.morale strength=3 --dice 7,1", "cannot show 7"),
        ("roll vis.morale strength=3 --dice 1", "too few dice"),
        ("roll vis.morale strength=3 --dice 1,2,3", "too many dice"),
        ("roll vis.morale strength=3 --dice 1,x", "whole number"),
        ("solve vis.morale strength=3", "no choice"),
        ("odds warhammer.winds points=2.000", "write 2000"),
        ("odds warhammer.winds points=2000 army=orks", "Did you mean 'orcs-and-goblins'"),
        ("odds warhammer.winds points=2000 --set casting.edition=8th", "Move it above"),
        ("odds vis.morale strength=3 --out nowhere/odds.html", "no folder"),
        ("playtest sorcerer --games 2.7", "whole number"),
        ("grid vis.morale strength=1..3 --games 5", "for playtests"),
        ("dice highest(d6,d6)", "use max or min"),
        ("dice 1,000d6", "without commas"),
        ("ods", "Did you mean 'odds'"),
        ("dice", "dice expressions"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, command, says):
    assert says in cli.refuses(*command.split())


def test_rules_lists_procedures_parameters_and_origins(cli):
    assert "sorcerer.learn" in cli("rules")
    values = {value["key"]: value for value in cli.json("rules", "vis")["values"]}
    assert (values["challenge.rounding"]["value"], values["challenge.rounding"]["origin"]) == (
        "up",
        "assumed",
    )
    assert "challenge.rounding" in cli("rules", "vis.challenge")


def test_dice_as_json(cli):
    def outcomes(text):
        return [entry["outcome"] for entry in cli.json("dice", text)["outcomes"]]

    assert repr(outcomes("w = d2; w / 2, w > 1, -w")) == "[['1/2', False, -1], [1, True, -2]]"
    assert outcomes("-d2") == [-2, -1]


def test_dice_rolled_and_side_by_side(cli):
    assert cli.json("dice", "4d6kh3", "--dice", "1 6 2 5")["outcome"] == 13
    assert len(cli.json("dice", "4d6kh3", "--roll")["faces"][0]) == 4
    assert ["mean", "7.00", "6.50"] in map(str.split, cli("dice", "2d6", "d12").splitlines())


def test_very_long_fractions_print(cli):
    assert len(cli.json("dice", "6000d6kh1")["outcomes"][0]["chance"]) > 4300


def test_everyday_odds_load_nothing_heavy():
    script = (
        "import sys; from warlore.cli import main;"
        "main(['odds', 'warhammer.winds', 'points=2500']);"
        "assert not {'numpy', 'numba', 'shapely', 'nicegui', 'fastapi'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_files_of_two_games_are_not_read_as_one_games(cli):
    examples = Path(__file__).parents[2] / "examples"
    lists = examples / "fantasiae" / "mages.tsv", examples / "vis" / "sumer.csv"
    assert "one game at a time" in cli.refuses("army", *lists)
