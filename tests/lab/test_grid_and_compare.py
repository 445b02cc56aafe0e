from fractions import Fraction
from itertools import product

import pytest


def casts(dice, needs):
    rolls = product(range(1, 7), repeat=dice)
    return Fraction(
        sum(r.count(1) < 2 and (r.count(6) > 1 or sum(r) >= needs) for r in rolls), 6**dice
    )


def test_a_grid_agrees_with_listing_every_roll(cli):
    grid = cli.json("grid", "warhammer.cast", "needs=7..9", "dice=2..5")
    expected = [[casts(dice, needs) for dice in range(2, 6)] for needs in range(7, 10)]
    assert [list(map(Fraction, row)) for row in grid["exact"]] == expected
    assert [row.index(True) for row in grid["best"]] == [row.index(max(row)) for row in expected]


def test_for_a_bad_outcome_the_best_is_the_least(cli):
    grid = cli.json("grid", "warhammer.cast", "needs=7", "dice=2..4", "--of", "result=miscast")
    assert (grid["exact"], grid["best"]) == ([["1/36", "2/27", "19/144"]], [[True, False, False]])


def test_a_grid_over_a_rulebook_value(cli, skirmish):
    grid = cli.json("grid", "skirmish.volley", "muskets=6,12", "--set", "shooting.hits_on=2..6/2")
    assert grid["values"] == [[5, 3, 1], [10, 6, 2]] and grid["measure"] == "mean hits"


def test_what_the_rules_forbid_is_a_gap_in_the_grid(cli):
    words = "grid", "fantasiae.ritual", "pips=1", "difficulty=4", "aiding=1..3"
    assert cli.json(*words)["exact"] == [["5/6", "1", None]]
    assert "not allowed" in cli(*words)


def test_a_grid_of_playtests(cli, skirmish):
    grid = cli.json("grid", "skirmish", "men=2,5", "--games", 30, "--seed", 2)
    alone = cli.json("playtest", "skirmish", "men=5", "--games", 30, "--seed", 2)
    assert grid["values"][0][1] == alone["wins"][0] / 30


def test_a_sweep_on_two_workers_is_the_same(cli):
    words = "grid", "vis.challenge", "a=1..4", "b=1..4"
    assert cli.json(*words, "--workers", 2) == cli.json(*words, "--workers", 1)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("vis.morale strength=3", "one or two ranges"),
        ("vis.morale strength=1..9999", "Add a step"),
        ("vis.morale strenght=1..3", "Did you mean 'strength'"),
        ("vis.morale strength=1..3 --of pased", "Did you mean 'passed'"),
        ("vis.morale strength=1..3 --out x.gif", "can be written as"),
    ],
)
def test_a_bad_grid(cli, words, says):
    assert says in cli.refuses("grid", *words.split())


def test_compare_gives_each_distribution_and_where_the_best_option_flips(cli):
    words = "compare", "warhammer.cast", "dice=4", "needs=7", "--with", "casting.miscast_ones=3"
    answer = cli.json(*words)
    book, house = (
        {o["outcome"]["result"]: o["chance"] for o in s["outcomes"]} for s in answer["sets"]
    )
    assert (book["miscast"], house["miscast"]) == ("19/144", "7/432")
    flips = {row[0]: row[1:] for row in answer["flips"][0]["rows"]}
    assert [best.split()[0] for best in flips["7"]] == ["3", "4"]


def test_what_differs_gives_the_values_in_force_in_that_edition(cli):
    changes = "--set", "edition=8th", "--set", "casting.miscast_ones=2"
    told = cli("compare", "warhammer.cast", "dice=4", "needs=7", "--base", "edition=8th", *changes)
    rows = [line.split() for line in told.splitlines()]
    assert ["casting.miscast_ones", "0", "2"] in rows and ["edition", "8th", "8th"] not in rows


def test_compared_playtests_are_paired_and_tell_noise_from_change(cli, skirmish):
    others = "--with", "shooting.hits_on=5", "--with", "shooting.hits_on=2"
    changes = cli.json("compare", "skirmish", *others, "--games", 200)["changes"]
    same, easier = ([c for c in changes if c["set"].endswith(n)] for n in "52")
    assert all(change["change"] == 0 and change["within_noise"] for change in same)
    assert not next(c for c in easier if c["of"] == "men left, Red")["within_noise"]


def test_a_comparison_of_duels(cli):
    answer = cli.json("compare", "duel", "phases=2", "--set", "edition=7th")
    alone = cli.json("duel", "phases=2", "--set", "edition=7th")
    assert answer["sets"][1]["value"] == alone["value"] != answer["sets"][0]["value"]


def test_the_report_is_one_file_with_its_charts(cli, tmp_path):
    words = "compare", "vis.challenge", "a=5", "b=4", "--set", "challenge.rounding=down"
    cli(*words, "--out", page := tmp_path / "report.html")
    html = page.read_text()
    assert html.count('src="') == html.count('src="data:image/svg+xml') >= 3
    assert "href=" not in html and "<script" not in html


def test_compare_needs_something_to_compare(cli):
    assert "--house" in cli.refuses("compare", "vis.morale", "strength=8")


def test_a_long_sweep_hands_over_to_more_processes_by_itself(cli, monkeypatch):
    words = "grid", "vis.challenge", "a=1..5", "b=1..3"
    alone = cli.json(*words)
    monkeypatch.setattr("warlore.lab.batches.WORTH_SHARING", 0)
    assert cli.json(*words) == alone


def test_none_of_several_values(cli):
    grid = cli.json(
        "grid", "warhammer.cast", "needs=7", "dice=2..3", "--of", "result!=miscast,failed"
    )
    assert list(map(Fraction, grid["exact"][0])) == [casts(2, 7), casts(3, 7)]


def test_a_rule_set_that_forbids_the_question_says_so_in_every_format(cli):
    words = "compare", "fantasiae.ritual", "pips=1", "difficulty=4", "aiding=2"
    words += "--set", "magic.most_aiding=1"
    assert "at most 1" in cli.json(*words)["sets"][1]["forbidden"]
    assert "the book,success,true,1.0" in cli(*words, "--csv") and "at most 1" in cli(
        *words, "--csv"
    )
