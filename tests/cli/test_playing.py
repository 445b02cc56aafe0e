from pathlib import Path

import pytest

SKIRMISH = Path(__file__).parents[2] / "examples" / "fantasiae" / "skirmish.toml"

pytestmark = pytest.mark.usefixtures("skirmish")


def test_a_sitting_with_real_dice(cli):
    typed = ["help", "fyre 1", "9", "fire balls=1", "7 7", "6 4", "roll", "undo", "quit"]
    status, out, err = cli.typing(*typed).run("play", "skirmish", "men=2", "--real-dice")
    assert status == 0 and "Throw 2d6 for the volley" in out and "Red wins" in out
    assert "UNDO" in out and "warlore resume" in out
    for complaint in ("Did you mean 'fire'", "numbered from 1 to 3", "cannot show 7"):
        assert complaint in err


def test_games_are_listed_resumed_and_exported(cli, tmp_path):
    played = cli.typing("1").json("play", "skirmish", "men=40", "--bot", "--seed", 3)
    assert [game["name"] for game in cli.json("saves")["games"]] == ["skirmish-1"]
    assert cli.typing().json("resume")["log"] == played["log"]
    cli("export", "skirmish-1", copy := tmp_path / "copy.warlore")
    assert cli.typing().json("resume", copy)["log"] == played["log"]
    cli("export", "skirmish-1", report := tmp_path / "report.html")
    assert played["log"][0] in report.read_text()
    assert "already exists" in cli.refuses("export", "skirmish-1", copy)
    assert "Did you mean 'skirmish-1'" in cli.refuses("resume", "skirmsh-1")


def test_advice_falls_back_on_the_best_bot(cli):
    assert "bot would do this: fire" in cli.typing("advice")("play", "skirmish")


def test_bad_setups_leave_no_game_behind(cli):
    assert "men: expected" in cli.refuses("play", "skirmish", "men=0")
    assert "Did you mean 'random'" in cli.refuses("play", "skirmish", "--players", "person,randm")
    assert "no bot" in cli.refuses("play", "vis", "--bot")
    assert cli.json("saves")["games"] == []


def magic(cli, *typed, setup=()):
    status, out, err = cli.typing(*typed).run("play", "warhammer", *setup, "--real-dice")
    assert status == 0
    return out, err


@pytest.mark.parametrize(
    "typed",
    [
        'cast Lord "Fiery Blast" 3',
        "cast lord fiery blast 3",
        "cast Lord Fiery Blast dice=3",
        "Lord: Fiery Blast with 3 dice",
        "cast caster=Lord spell=Fiery Blast dice=3 stone=false resistance=none",
    ],
)
def test_an_action_is_typed_as_a_player_would(cli, typed):
    out, err = magic(cli, "begin", "642", typed, "3 3 3", "let through", "stop")
    assert not err and "Fiery Blast takes effect" in out and "Empire stops casting" in out


def test_a_mistake_in_a_long_name_is_the_one_reported(cli):
    typed = ["6 4 2", "1", "642", "cast Lord Fiery Blst 3", "cast Lord Fiery Blast 6", "Count"]
    out, err = magic(cli, *typed)
    for complaint in ("no dice are wanted", "mean 'Fiery Blast'", "at most 5 dice", "'Count'"):
        assert complaint in err
    assert "Warrior priest: prayer" in out  # The last option of a menu too long to show whole.


def test_nothing_is_told_twice_between_throws(cli):
    out, _ = magic(cli, "1", "642", "cast Lord Fireball 2", "1 1", "3 4")
    assert out.count("Casting: rolled 1, 1.") == out.count("The miscast: rolled 3, 4.") == 1


def test_no_dice_left_is_answered_with_0(cli):
    out, err = magic(cli, "1", "roll all", "0", "1", setup=["first=2", "second=1"])
    assert not err and "Army A has 0 dice left" in out and "Army B retains 1 die" in out


def test_advice_can_be_followed(cli):
    assert "Throw" in cli.typing("follow")("play", "skirmish", "--real-dice")


def test_labels_may_be_typed_with_spaces(cli):
    typed = ["advance Pk1, Pk2 Pk3 1", "done", "enact Mg1 Nature's Wrath 2 Kn1"]
    log = cli.typing(*typed).json("play", "fantasiae", SKIRMISH, "--seed", 1)["log"]
    assert log[0].startswith("Advance Pk1, Pk2, Pk3: 1.0 BW")
    assert log[1].startswith("Mg1 enacts Nature's Wrath on Kn1 with 2 PIPs")
