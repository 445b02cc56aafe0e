"""Army lists: reading them, checking them, and the four that were printed."""

from warlore.games.fantasiae.lists.army import Army, Element, Feature, HomeTerrain
from warlore.games.fantasiae.lists.printed import examples
from warlore.games.fantasiae.lists.reading import read_armies

__all__ = ["Army", "Element", "Feature", "HomeTerrain", "examples", "read_armies"]
