"""The rules that can be asked about one at a time."""

from warlore.games.fantasiae.combat import combat, fight, shoot
from warlore.games.fantasiae.magic import bespell, exhaustion, ritual, spell

__all__ = ["bespell", "combat", "exhaustion", "fight", "ritual", "shoot", "spell"]
