"""The rules that can be asked about one at a time."""

from warlore.games.fantasiae.combat import combat
from warlore.games.fantasiae.magic import ritual, spell

__all__ = ["combat", "ritual", "spell"]
