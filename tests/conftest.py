import json

import pytest
from hypothesis import HealthCheck, settings

from warlore.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test touches the user's saved games."""
    monkeypatch.setenv("WARLORE_HOME", str(tmp_path / "home"))


class Terminal:
    """Runs the command line in this process."""

    def __init__(self, capsys):
        self.capsys = capsys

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
def cli(capsys):
    return Terminal(capsys)
