"""The rules that can be asked about one at a time."""

from warlore.games.warhammer.casting import cast, dispel, spell
from warlore.games.warhammer.miscasts import miscast
from warlore.games.warhammer.winds import pools, winds

__all__ = ["cast", "dispel", "miscast", "pools", "spell", "winds"]
