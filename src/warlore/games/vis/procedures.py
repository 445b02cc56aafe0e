"""The rules that can be asked about one at a time."""

from warlore.games.vis.challenges import challenge
from warlore.games.vis.morale import morale

__all__ = ["challenge", "morale"]
