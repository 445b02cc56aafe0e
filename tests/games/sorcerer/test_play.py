"""Whole games, the bots, and what the table shows."""

import io
import json
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from defusedxml.ElementTree import fromstring

from benchmarks.sorcerer import random_games
from tests.games.sorcerer.scene import EXAMPLES, PLAY, Scene, bot_game, start
from warlore.board.hex_drawing import centre
from warlore.board.svg import PAPER
from warlore.cli import main
from warlore.engine.conformance import check_play
from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.referee import choice_at
from warlore.games.sorcerer import GAME
from warlore.games.sorcerer.clogs import Clog
from warlore.games.sorcerer.learning import Teach
from warlore.games.sorcerer.movement import Move
from warlore.games.sorcerer.shields import Bolt, Shield
from warlore.games.sorcerer.vortices import Unleash


def test_random_games_end_with_no_negative_pool():
    assert random_games(range(40)) == []


@pytest.mark.parametrize("scenario", ["siege", "three"])
def test_the_larger_scenarios_conform_and_the_bot_plays_them(scenario):
    check_play(GAME, {"scenario": scenario, "turns": 2, "knows": "all"}, games=1)
    assert bot_game(1, ["sensible"] * 3, scenario=scenario)[0].phase == "over"


def test_games_end_under_every_other_reading_and_at_the_limits_of_every_number():
    for key, entry in GAME.rulebook.entries.items():
        if entry.takes and isinstance(entry.value, str | int):
            limits = (entry.takes.about.least, entry.takes.about.most or 99)
            for other in entry.takes.choices or limits * isinstance(entry.value, int):
                if other != entry.value:
                    book = amended(GAME.rulebook, {key: other})
                    last, *_ = bot_game(2, ["sensible", "random"], book, knows="all", turns=3)
                    assert last.phase == "over", key


def test_the_bot_beats_random_play():
    assert sum(bot_game(seed, ["sensible", "random"])[1].winner == 0 for seed in range(20)) >= 18


def test_the_bot_discovers_and_casts_all_four_spells_in_the_bare_duel():
    cast = Counter()
    for seed in range(20):
        for side in bot_game(seed, ["sensible"] * 2)[0].sides:
            cast.update(dict(side.cast))
    assert set(cast) == {"vortex", "clog", "shield", "learn"}


def bots_turn(scene):
    """What the bot does in a phase with no dice in it, once its sorcerer has moved."""
    scene.set("S1", moved=True)
    orders = []
    bot = PLAY.bots["sensible"]
    while (order := bot(scene.state, scene.choice, scene.rules, Random(0))).pieces():
        orders.append(order)
        scene.do(order)
    return orders


def test_the_bot_casts_each_spell_where_it_helps_and_not_where_it_does_not():
    blue = "sorcerer blue at 1010"
    assert Shield("S1", "S1") in bots_turn(Scene(blue, "sorcerer purple orange red at 1016"))
    assert Shield("S1", "S1") not in bots_turn(Scene(blue, "human at 1016"))
    home = {"1010": "blue"}
    assert Clog("S1", "1015") in bots_turn(Scene(blue, "demon red at 1015", hexes=home))
    assert Clog("S1", "1015") not in bots_turn(
        Scene(blue, "demon red at 1015", ground="purple", hexes=home)
    )
    assert Unleash("S1", "blue") in bots_turn(Scene(blue, "demon orange at 1013"))
    assert Unleash("S1", "blue") not in bots_turn(Scene(f"{blue}; demon orange at 1013"))
    school = Scene("sorcerer blue red 1010; sorcerer red 1010; fortress red 1010")
    assert Teach("S1", "S2", ("blue",)) in bots_turn(school)


def test_pointing_at_a_hex_offers_the_legal_orders_there():
    scene = Scene("sorcerer orange 1010; demon red 1010", "demon blue 1012")

    def at(hex, *picked):
        meant = PLAY.actions_at(scene.state, scene.rules, picked, *centre(scene.state.map, hex))
        return list(filter(choice_at(scene.state, scene.rules).allows, meant))

    offered = at("1012", "S1")
    assert offered[:2] == [Move(("S1",), "1012"), Move(("S1", "D2"), "1012")]
    assert {Bolt(("S1",), "D3"), Clog("S1", "1012")} <= set(offered)
    assert not at("1020", "D2") and not at("1011", "D3") and not at("1011")
    assert not PLAY.actions_at(scene.state, scene.rules, ["S1"], -500, -500)


def test_the_drawing_lets_each_unit_to_move_be_picked_and_keeps_names_as_text():
    text = (EXAMPLES / "ford.txt").read_text().replace("Azure", "<b>&").replace("Danna", "<i>")
    rules = Scene("").rules
    picture = fromstring(PLAY.draw(start(rules, [File("a", text.encode())]), rules, 0, ["D2"]))
    assert {part.get("data-piece") for part in picture.iter()} == {None, "S1", "D2"}
    assert {"<i>", "<b>&: 0 victory points"} <= {part.text for part in picture.iter()}


def test_a_game_against_the_bot_from_the_command_line(tmp_path, monkeypatch, capsys):
    typed = "move s1,d4 0305\ndiscover S2 learn\n" + "end-phase\n" * 2
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    save = ["--save", str(tmp_path / "duel.warlore")]
    assert main(["play", "sorcerer", "turns=2", "--bot", "--seed", "1", *save]) == 0
    told = capsys.readouterr().out
    assert "Azure takes Thale" in told and "Victory points" in told


def test_a_bare_playtest_is_the_short_duel(capsys):
    assert main(["playtest", "sorcerer", "--games", "4", "--seed", "1", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["games"] == sum(answer["wins"]) + answer["draws"] == 4


def text_map(scene, viewer=0):
    return PLAY.describe(scene.state, scene.rules, viewer).blocks[-1].text


def test_the_terminal_map_shows_ground_cities_vortices_and_whose_units_stand_where():
    ours = "demon red 0303; sorcerer red 0303; human 0505; vortex blue 0707"
    marks = "city 0303 Danna; mountain 0909 0910"
    scene = Scene(ours, "troll red 0404; human 0505", hexes={"0404": "blue"}, more=marks)
    words = text_map(scene).split()
    assert {"O*:S2", "B!T5", "O&H3", "O@", "O^", "0909/0910"} <= set(words)
    assert {"O*!S2", "B:T5", "O&H6"} <= set(text_map(scene, 1).split())


@pytest.mark.parametrize(("size", "whole"), [("22 by 26", True), ("99 by 99", False)])
def test_the_terminal_map_fits_80_columns_and_holds_the_viewers_sorcerer(size, whole):
    rules = Scene("").rules
    text = f"turns 1\ngenerate {size} seed 1\nside A\nsorcerer red 2025\nside B\nhuman 0101"
    shown = PLAY.describe(start(rules, [File("a", text.encode())]), rules, 0).blocks[-1].text
    assert max(map(len, shown.splitlines())) <= 80 and ":S1" in shown.split("B blue")[0]
    assert ("!H2" in shown) == ("Type draw" not in shown) == whole


def test_a_picked_unit_has_its_costs_drawn_and_the_rest_of_the_map_veiled():
    scene = Scene("human 1010")
    picture = fromstring(PLAY.draw(scene.state, scene.rules, 0, ["H1"]))
    words = Counter(part.text for part in picture.iter())
    assert [words[cost] for cost in "1234"] == [6, 12, 18, 0]
    veils = [part for part in picture.iter() if part.get("fill") == PAPER and part.get("points")]
    assert len(veils) == 400 - 37


def test_a_move_onto_an_enemy_forecasts_the_fight():
    scene = Scene("human 1010", "human 1011")
    odds = PLAY.forecast(scene.state, Move(("H1",), "1011"), scene.rules)
    # Level on the neutral line, a 1 takes a step and a 5 or 6 does nothing.
    assert odds["B: 1 step lost; A: no effect"] == Fraction(1, 6) * Fraction(2, 6)
    assert sum(odds.values()) == 1
    assert not PLAY.forecast(scene.state, Move(("H1",), "1009"), scene.rules)


def test_the_verdict_tells_the_winners_place_whoever_has_it():
    for seed in (0, 1):  # The players change places for an odd seed.
        verdict = bot_game(seed, ["sensible", "random"])[1]
        assert verdict.winner == 0 and verdict.reason.endswith(("first.", "second.")[seed])


def test_orders_are_typed_as_the_menu_words_them_and_logged_with_true_names(
    tmp_path, monkeypatch, capsys
):
    typed = "teach s1 s2 Blue\nend-phase\nend-phase\nconjure s1 green demon\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    save = ["--save", str(tmp_path / "duel.warlore")]
    assert main(["play", "sorcerer", "knows=learn", "--seed", "1", *save]) == 0
    told = capsys.readouterr().out
    assert "S1 teaches S2 blue, for" in told and "S1 conjures the green demonic infantry" in told
