"""The rules that can be asked about one at a time."""

from warlore.games.sorcerer.learning import learn

__all__ = ["learn"]
