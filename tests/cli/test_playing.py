import pytest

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
