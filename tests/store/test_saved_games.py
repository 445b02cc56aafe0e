import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from warlore import BadInput, Illegal, check_game
from warlore.engine.house import amended
from warlore.store.match import Match
from warlore.store.savefile import Stale


@pytest.fixture
def begin(skirmish, tmp_path):
    def begin(name="game", book=skirmish.rulebook, **options):
        return Match.begin(tmp_path / f"{name}.warlore", skirmish, book, {"men": 40}, **options)

    return begin


def fire(match, balls=0, moment=None):
    match.act(match.play.actions[0](balls), moment)


def test_the_example_game_conforms(skirmish):
    check_game(skirmish)


def test_a_game_reopens_as_it_was_with_its_house_rules(begin, skirmish):
    match = begin(book=amended(skirmish.rulebook, {"shooting.hits_on": 6}), seats=["person", "bot"])
    fire(match)
    again = Match.open(match.file.path)
    assert (again.state, again.log(), again.prompt) == (match.state, match.log(), match.prompt)
    assert again.state.firing == 0 and len(again.log()) >= 4  # The bot has answered.
    assert again.rules.shooting.hits_on == 6
    assert [assumed.key for assumed in again.assumptions()] == ["shooting.double_shot"]


def test_an_illegal_action_changes_nothing(begin):
    match = begin()
    with pytest.raises(Illegal):
        fire(match, balls=9)
    assert Match.open(match.file.path).moment == 1


def test_real_dice_are_asked_for_a_handful_at_a_time_even_across_a_restart(begin):
    match = begin(real_dice=True)
    fire(match, balls=1)
    assert match.prompt == "Throw 40d6 for the volley."
    for wrong, says in (([6] * 39, "each of the 40 dice"), ([7] * 40, "cannot show 7")):
        with pytest.raises(BadInput, match=says):
            match.give_dice(wrong)
    match.give_dice([4] * 3 + [3] * 37)
    match = Match.open(match.file.path)
    assert match.prompt == "Throw 1d6 for the barrels."
    match.give_dice([1])
    assert match.state.men == (39, 37)
    fire(match)
    assert match.throw and match.viewer == 1  # Nobody is shown the other's side meanwhile.


def test_undoing_past_a_roll_is_marked_and_gives_no_preview(begin):
    match = begin(seed=1)
    fire(match)
    seen = match.log()
    match.undo()
    assert match.state.men == (40, 40) and not match.can_undo
    assert match.log()[:-1] == seen and "after dice were rolled" in match.log()[-1].text
    since = match.moment
    fire(match)
    assert match.log(since)[0] != seen[0]


def test_the_same_seed_gives_the_same_game(begin):
    a, b, c = (begin(str(n), seats=["bot"], seed=seed) for n, seed in enumerate((1, 1, 2)))
    assert a.verdict and a.log() == b.log() != c.log()


def test_a_stale_action_is_refused_and_not_applied_twice(begin):
    phone = begin()
    laptop = Match.open(phone.file.path)
    fire(phone)
    with pytest.raises(Stale):
        fire(laptop)
    with pytest.raises(Stale):
        fire(laptop, moment=1)
    with pytest.raises(Stale):
        laptop.file.append(1, [(laptop.records[0], laptop.state)])
    assert (laptop.moment, laptop.state) == (2, phone.state)


def test_a_new_game_never_replaces_a_saved_one(begin):
    begin()
    with pytest.raises(BadInput, match="already exists"):
        begin()


def _sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(statement)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (_sql("PRAGMA user_version = 2"), "newer warlore"),
        (_sql("PRAGMA application_id = 0"), "another kind of file"),
        (_sql("UPDATE moment SET state = substr(state, 1, 9) WHERE number = 0"), "damaged"),
        (_sql("DELETE FROM moment WHERE number = 1"), "missing"),
        (_sql("DELETE FROM header"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (lambda path: path.write_bytes(b"hello " * 100), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
    ],
)
def test_a_damaged_or_newer_save_is_refused_and_left_untouched(begin, spoil, says):
    match = begin()
    fire(match)
    fire(match)
    spoil(match.file.path)
    before = match.file.path.read_bytes()
    with pytest.raises(BadInput, match=says):
        Match.open(match.file.path)
    assert match.file.path.read_bytes() == before


def test_a_game_killed_at_random_moments_keeps_every_action_that_was_shown(begin, tmp_path):
    path, chance = begin().file.path, random.Random(0)
    (script := tmp_path / "typed").write_text("fire 0\nundo\n" * 5000)
    for _ in range(5):
        before = len(Match.open(path).log())
        command = [sys.executable, "-u", "-m", "warlore", "resume", path]
        with (
            script.open() as typed,
            subprocess.Popen(command, stdin=typed, stdout=subprocess.PIPE) as game,
        ):
            while b"How many" not in game.stdout.readline():
                pass
            shown = b"".join(game.stdout.readline() for _ in range(20))
            time.sleep(chance.random() / 20)
            game.kill()
            shown += game.stdout.read()
        rolls = [
            line.removeprefix("> ") for line in shown.decode().splitlines() if "volley:" in line
        ]
        saved = [line.text for line in Match.open(path).log()[before:] if "volley:" in line.text]
        whole = rolls[:-1] if not shown.endswith(b"\n") else rolls
        assert whole and saved[: len(whole)] == whole
