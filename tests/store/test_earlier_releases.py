"""Games as releases saved them. Add files for each new format, and never change these."""

import json
import shutil
from pathlib import Path

import pytest

from warlore.engine import registry
from warlore.store.match import Match
from warlore.store.savefile import FORMAT

SAVED = sorted((Path(__file__).parent / "fixtures").glob("*.warlore"))


def test_each_game_has_one_in_the_present_format():
    wanted = {f"{game.name}-format-{FORMAT}" for game in registry.games()}
    assert wanted <= {path.stem for path in SAVED}


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_it_opens_whole_and_plays_on(path, tmp_path):
    expected = json.loads(path.with_suffix(".json").read_text("utf-8"))
    match = Match.open(Path(shutil.copy(path, tmp_path)))
    assert list(map(str, match.log())) == expected["log"]
    entries = match.rules.rulebook.entries
    assert {key: it.value for key, it in entries.items() if it.changed_by} == expected["house"]
    saved = match.state
    match.act(match.choice.options[0])
    assert match.state != saved
    match.undo()
    assert match.state == saved
    while match.can_undo:
        match.undo()
    assert match.state == match.file.state(0, match.play.state)
