"""The rules that can be asked about one at a time."""

from warlore.games.warhammer.casting import cast, spell
from warlore.games.warhammer.winds import winds

__all__ = ["cast", "spell", "winds"]
