import shlex
from pathlib import Path
from random import Random

import pytest


def found(cli, game, *changes, kind, procedure):
    flags = [word for change in changes for word in ("--set", change)]
    findings = cli.json("audit", game, *flags)["findings"]
    return [f for f in findings if (f["kind"], f["procedure"]) == (kind, f"{game}.{procedure}")]


def shows(cli, finding):
    return cli.json(*shlex.split(finding["command"])[1:])


def test_an_easy_ritual_cannot_fail_and_one_pip_never_depletes(cli):
    (sure,) = found(cli, "fantasiae", kind="sure", procedure="ritual")
    assert sure["command"] == "warlore odds fantasiae.ritual pips=2 difficulty=3"
    assert all(entry["outcome"]["success"] for entry in shows(cli, sure)["outcomes"])
    (never,) = found(cli, "fantasiae", kind="impossible", procedure="ritual")
    assert "'depleted' never happens with pips=1." in never["message"]


def test_a_fourth_die_lowers_the_chance_of_casting_a_7(cli):
    findings = found(cli, "warhammer", kind="worse_for_more", procedure="cast")
    (fourth,) = (finding for finding in findings if "dice 3 to 4" in finding["message"])
    assert "needs=7" in fourth["command"]
    (chances,) = shows(cli, fourth)["values"]
    assert chances[3] < chances[2]


def test_a_winner_can_die_but_loses_more_only_when_rounding_down(cli):
    def hollow(*changes):
        findings = found(cli, "vis", *changes, kind="winner_worse", procedure="challenge")
        return {finding["message"].split(",")[0]: finding["new"] for finding in findings}

    assert hollow() == {"The winner can die while the loser lives": False}
    assert hollow("challenge.rounding=down")["The winner can lose more than the loser"]


@pytest.mark.parametrize("base", ["edition=8th", "edition=6th"])
def test_what_is_new_is_measured_from_the_base(cli, base):
    house = "--house", Path(__file__).parents[2] / "examples/house-rules/five-dice.toml"
    findings = cli.json("audit", "warhammer", "--base", base, *house)["findings"]
    fourth = next(f for f in findings if "dice 3 to 4" in f["message"] and "cast" in f["procedure"])
    assert fourth["new"] == (base == "edition=8th")  # In 6th, two 1s already miscast.
    assert (base in fourth["command"]) == (base == "edition=8th")  # The file says 8th.


def test_the_readings_that_move_results_most_come_first(cli):
    findings = cli.json("audit", "fantasiae")["findings"]
    messages = [finding["message"] for finding in findings if finding["kind"] == "assumption"]
    keys = [message.split()[0] for message in messages]
    assert keys.index("ritual.success") < keys.index("ritual.counts_caster")


def test_every_command_in_an_audit_runs(cli):
    for finding in cli.json("audit", "vis", "--set", "challenge.rounding=down")["findings"]:
        assert shows(cli, finding)


@pytest.mark.parametrize("seed", range(12))
def test_a_planted_flaw_is_found_and_goes_when_mended(cli, skirmish, seed):
    random = Random(seed)
    sound = {"hits_on": random.randint(4, 6), "double_shot": 1, "bursts_on": random.randint(1, 3)}
    kind, key, value = random.choice(
        [
            ("worse_for_more", "double_shot", -random.randint(1, 3)),
            ("never_best", "double_shot", 0),
            ("sure", "bursts_on", random.randint(6, 9)),
        ]
    )

    def findings(values):
        changes = [f"shooting.{name}={number}" for name, number in values.items()]
        return found(cli, "skirmish", *changes, kind=kind, procedure="volley")

    flawed = findings(sound | {key: value})
    assert flawed and all(finding["new"] for finding in flawed)
    assert not findings(sound)
