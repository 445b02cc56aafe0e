import pytest

from warlore import check_game
from warlore.engine import registry


@pytest.mark.parametrize("name", ["warhammer", "fantasiae", "vis", "sorcerer"])
def test_each_shipped_game_conforms(name):
    check_game(registry.game(name))
