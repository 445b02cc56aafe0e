"""Whole battles. The benchmark runs the same checks over thousands."""

from collections import Counter

import pytest
from msgspec.structs import replace

from benchmarks.fantasiae import faults
from tests.games.fantasiae.table import EXAMPLES, Setup, el, mage
from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput
from warlore.games.fantasiae import GAME, play
from warlore.games.fantasiae.actions import Attack, Cast, Done, Enact, Hold, Place
from warlore.games.fantasiae.lists import examples
from warlore.lab.batches import Runner
from warlore.lab.playtest import Trial, playtest, replay

PAIRS = [("fenwick", "aagh-mar"), ("italian", "leonardo")]


def trial(a, b, *bots, house=None):
    return Trial("fantasiae", amended(GAME.rulebook, house or {}), {"a": a, "b": b}, (), bots)


def played(games, *args, **more):
    return playtest(trial(*args, **more), games, 1, Runner(workers=1))


@pytest.mark.parametrize("bot", ["random", "sensible"])
@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_no_base_overlaps_or_leaves_the_table(a, b, bot):
    new = trial(a, b, bot, house=EXAMPLES / "rituals.toml")
    assert [fault for seed in range(2) for fault in faults(new, seed)] == []


def test_the_check_of_bases_can_fail(monkeypatch):
    monkeypatch.setattr("warlore.board.tabletop_crowd.occupant", lambda *_: -1)
    assert any(faults(trial(*PAIRS[1], "random"), 0))


def test_the_sensible_bot_beats_the_random_one():
    assert played(10, "italian", "italian", "sensible", "random").wins[0] >= 9


def test_new_rituals_are_cast_by_the_bot_and_tallied():
    means = played(6, "leonardo", "fenwick", house=EXAMPLES / "rituals.toml").means
    for count in "Raise the Dead worked", "Darkness worked", "elements summoned":
        assert means[count][0] > 0 == means[count][1]


def test_a_game_replays_from_its_seed():
    game = played(2, *PAIRS[0]).played[1]
    again = replay(trial(*PAIRS[0]), 1, 2).data
    assert again["winner"] == game.winner
    assert sum(line.startswith("Bound") for line in again["log"]) == game.tally["bounds"][0]


def test_terrain_comes_from_the_defenders_table():
    one = trial("fenwick", "aagh-mar", house={"battle.bounds": 1})
    hilly, waste = (
        Counter(a.kind for seed in range(8) for a in one.referee(seed, n, False)[1].table.terrain)
        for n in (1, 2)
    )
    assert hilly["Difficult Hills"] >= 8 and not hilly["Rocky"]
    assert waste["Rocky"] >= 8 and not waste["Woods"]
    assert hilly["Fortified Camp"] == hilly["Camp"] == 8


def test_a_player_can_redeploy_behind_his_line():
    game = Setup([mage()], [mage(5, 5)])
    game.state = replace(GAME.play.start(play.Setup(), (), game.rules), phase="deploy")
    assert not game.choice.allows(Place(("Bd1",), 5, 12, 0))
    assert game.do(Place(("Bd1",), 5, 17, 0)).at("Bd1") == (5, 17)
    assert game.do(Done()).choice.player == 1


def test_two_armies_are_picked_from_a_file_of_several():
    rules, post = (
        Rules(GAME.rulebook),
        File("post.txt", b"\n".join(f.data for f in examples().values())),
    )
    with pytest.raises(BadInput, match="pick two of the 4 armies"):
        GAME.play.start(play.Setup(), [post], rules)
    names = GAME.play.players(GAME.play.start(play.Setup("2", "2"), [post], rules))
    assert names == ["Human states (Italian) (1)", "Human states (Italian) (2)"]


def advice(game):
    return GAME.play.bots["sensible"](game.state, game.choice, game.rules, None)


def test_the_bot_takes_the_better_match_up():
    game = Setup(
        [el("Knights", 10, 10)], [el("Elephants", 9, 7.5), el("Auxilia", 11.2, 7.5)], "move"
    )
    assert advice(game) == Attack(("Kn1",), "Ax1")


def test_the_bot_keeps_pips_for_a_good_spell():
    game = Setup([mage(), el("Spears", 16, 17)], [el("Psiloi", 10, 6, rank="general")], "move", [2])
    assert advice(game) == Hold(1)
    assert advice(game.do(Hold(1))) == Cast("Mg1", "Ps1", 2)


def test_pointing_at_the_drawing():
    def meant(game, x, y):
        every = GAME.play.actions_at(game.state, game.rules, ["Mg1"], x, y)
        return list(filter(game.choice.allows, every))

    theirs = [el("Knights", 10, 7)]
    assert meant(Setup([mage()], theirs, "move"), 10, 7)[0] == Attack(("Mg1",), "Kn1")
    assert Cast("Mg1", "Kn1", 3) in meant(Setup([mage()], theirs), 10, 7)
    assert Enact("Mg1", "Nature's Wrath", 1, x=7, y=7) in meant(Setup([mage()], theirs), 7, 7)
