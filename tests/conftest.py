import io
import json
import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from warlore.cli import main
from warlore.engine import registry

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test touches the user's saved games."""
    monkeypatch.setenv("WARLORE_HOME", str(tmp_path / "home"))


@pytest.fixture
def skirmish(tmp_path, monkeypatch):
    """The example game, installed as someone else's package would be, for subprocesses too."""
    example = Path(__file__).parents[1] / "examples" / "skirmish"
    project = tomllib.loads((example / "pyproject.toml").read_text())["project"]
    record = tmp_path / "site" / "warlore_skirmish-0.1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {project['name']}\n")
    target = project["entry-points"]["warlore.games"]["skirmish"]
    (record / "entry_points.txt").write_text(f"[warlore.games]\nskirmish = {target}\n")
    for folder in (record.parent, example):
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    registry._entry_points.cache_clear()
    yield registry.game("skirmish")
    registry._entry_points.cache_clear()


class Terminal:
    """Runs the command line in this process."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def typing(self, *lines):
        self.monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        return self

    def run(self, *words):
        status = main([str(word) for word in words])
        return status, *self.capsys.readouterr()

    def __call__(self, *words):
        status, out, err = self.run(*words)
        assert status == 0, err
        return out

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def refuses(self, *words):
        status, out, err = self.run(*words)
        assert (status, out) == (2, "")
        assert err.count("warlore: ") == 1
        return err


@pytest.fixture
def cli(capsys, monkeypatch):
    return Terminal(capsys, monkeypatch)
