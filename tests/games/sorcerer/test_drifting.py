"""The vortex odds, against every run of the dice through the game itself."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from defusedxml.ElementTree import fromstring

from tests.games.sorcerer.scene import EXAMPLES, Scene
from warlore.cli import main
from warlore.dice import ThrownDice
from warlore.engine.question import ask
from warlore.engine.referee import Referee
from warlore.games.sorcerer.drifting import reach
from warlore.games.sorcerer.vortices import move_vortex


@pytest.mark.parametrize("attacks", ["entered", "stopped"])
def test_the_odds_match_all_216_ways_that_the_game_can_move_it(attacks):
    scene = Scene(
        "vortex blue at 0505",
        "; ".join(f"demon red at {hex}" for hex in ("0506", "0508", "0803", "0505") for _ in "abc"),
        hexes={"0707": "grey"},
        more="mountain 0504 0503",
        house={"vortex.attacks": attacks},
    )
    struck, survived = Counter(), 0
    for faces in product(range(1, 7), repeat=3):
        world, table = scene.world, Referee(scene.rules, ThrownDice(faces))
        for _ in faces:
            if "V1" in world.vortices:  # Three demons are past harming, so no other die is rolled.
                move_vortex(world, table, world.vortices["V1"])
        told = [line.text for line in table.lines if line.text.startswith("Attack")]
        struck.update({hex for hex in world.hexes for text in told if f"in {hex}" in text})
        survived += "V1" in world.vortices
    odds = reach(scene.world, "0505", 3)
    assert odds.attacked == {hex: Fraction(ways, 216) for hex, ways in struck.items()}
    assert odds.survives == Fraction(survived, 216) and struck


def test_one_move_on_open_ground_enters_18_hexes_each_one_time_in_6():
    odds = reach(Scene("").world, "1010", 1)
    assert list(odds.entered.values()) == [Fraction(1, 6)] * 18 and odds.survives == 1


@pytest.mark.parametrize("turns", [3, 12])
def test_the_procedure_and_the_map_agree(capsys, turns):
    assert main(["vortex", "start=1213", "colour=blue", f"turns={turns}", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    for target in ("1213", "1216", "0911")[: 3 if turns == 3 else 1]:
        odds = ask("sorcerer.vortex", start="1213", target=target, turns=turns).odds()
        assert odds.chance(reached=True) == Fraction(answer["hexes"][target])
    struck = {stack["hex"]: Fraction(stack["struck"]) for stack in answer["stacks"]}
    assert struck["1214"] == Fraction(answer["hexes"]["1214"]) and struck["1213"] == 0
    assert "1313" not in answer["hexes"] and "map.stand_in" in answer["assumes"]


def test_it_is_drawn_for_the_vortex_in_a_users_scenario(tmp_path, capsys):
    out = tmp_path / "odds.svg"
    assert main(["vortex", str(EXAMPLES / "ford.txt"), "turns=1", "--out", str(out)]) == 0
    words = [element.text for element in fromstring(out.read_text()).iter()]
    assert "blue vortex in 0303" in capsys.readouterr().out and "17" in words


@pytest.mark.parametrize(
    ("word", "message"),
    [("start=1313", "grey"), ("start=9999", "no hex 9999"), ("turns=13", "from 1 to 12")],
)
def test_a_bad_question_is_refused(capsys, word, message):
    assert main(["vortex", word]) == 2
    assert message in capsys.readouterr().err


def test_a_map_alone_is_taken_to_be_empty(tmp_path, capsys):
    (path := tmp_path / "map.csv").write_text(",1,2\n1,B,G\n2,R,X\n")
    assert main(["vortex", str(path), "start=101", "colour=Red", "turns=1", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["hexes"] == {"0102": "1/6", "0201": "1/6"} and answer["stacks"] == []
