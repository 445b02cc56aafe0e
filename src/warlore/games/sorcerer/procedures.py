"""The rules that can be asked about one at a time."""

from warlore.games.sorcerer.clogs import clog_cost
from warlore.games.sorcerer.combat import combat
from warlore.games.sorcerer.drifting import vortex, vortex_attack
from warlore.games.sorcerer.learning import learn
from warlore.games.sorcerer.movement import exit_cost
from warlore.games.sorcerer.shields import shield
from warlore.games.sorcerer.spells import discover

__all__ = [
    "clog_cost",
    "combat",
    "discover",
    "exit_cost",
    "learn",
    "shield",
    "vortex",
    "vortex_attack",
]
