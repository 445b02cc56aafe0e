"""Everything in a phase but the casting player's hand, laid out as one row of lanes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from warlore.games.warhammer.armies import Army
from warlore.games.warhammer.casting import dispel_bonus
from warlore.games.warhammer.dispelling import dispellers
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.solver.throws import dispel_chances


def stone_sizes(army: Army) -> list[int]:
    return [wizard.stones + 1 for wizard in army.wizards]


def stone_place(army: Army, stones: Sequence[Any]) -> Any:
    """The wizards' power stones as one number."""
    place = 0
    for held, size in zip(stones, stone_sizes(army), strict=True):
        place = place * size + held
    return place


class Lanes:
    """The axes are: who can still dispel, dispel dice, the defender's scrolls, the caster's
    scrolls, the defender's stones, and how many dice he may retain.

    So throwing dispel dice is a shift along the row, the same for all that comes after them.
    """

    def __init__(
        self, edition: Edition, army: Army, foe: Army, most: int, retainable: Sequence[int]
    ) -> None:
        self._edition, self._foe, self.most, self.retainable = edition, foe, most, retainable
        self._drop_out = edition["dispelling.breaks_concentration"]
        self._bonus = dispel_bonus(edition, foe)
        # Wizards of a level are alike, so only how many of each can still dispel is kept.
        levels = Counter(self._levels(()))
        counts = product(*(range(n * (not self._drop_out), n + 1) for n in levels.values()))
        self._able = [tuple(Counter(dict(zip(levels, c, strict=True))).elements()) for c in counts]
        carried = foe.scrolls + 1, army.scrolls + 1, prod(stone_sizes(foe)), len(retainable)
        self.shape = (len(self._able), most + 1, *carried)
        self._per_die = prod(carried)

    def __len__(self) -> int:
        return prod(self.shape)

    def _levels(self, finished: tuple[str, ...]) -> tuple[int, ...]:
        able = dispellers(self._edition, self._foe, finished)
        return tuple(sorted(level for name, level in able.items() if name))

    def place(self, finished: tuple[str, ...], *others: Any) -> Any:
        """The other axes are given by number, singly or as arrays."""
        return np.ravel_multi_index((self._able.index(self._levels(finished)), *others), self.shape)

    def scrolled(self) -> Any:
        """The lane that each becomes when a scroll is read; -1 where none can be."""
        lanes, scrolls = np.arange(len(self)), np.indices(self.shape)[2].ravel()
        if not self.shape[2] > 1 or not self._edition["dispelling.scrolls"]:
            return np.full_like(lanes, -1)
        return np.where(scrolls > 0, lanes - prod(self.shape[3:]), -1)

    def answers(self, total: int, free_dice: int) -> Iterator[tuple[int, int, int, int, float]]:
        """The dispel rolls worth making, as `kernel.ANSWER`s.

        More dice in hand are never worse, so a roll is left out if fewer dice do as well.
        """
        edition, block = self._edition, len(self) // len(self._able)
        for now, able in enumerate(self._able):
            for level in {*able, 0} if self._drop_out else {max(able, default=0)}:
                rest = Counter(able) - Counter([level] * self._drop_out)
                failed = self._able.index(tuple(rest.elements()))
                needs, most = total - level - self._bonus, self.most + free_dice
                odds, best = dispel_chances(edition.rules, edition.name, most, needs), 0.0
                for paid, chance in enumerate([max(odds[: free_dice + 1]), *odds[free_dice + 1 :]]):
                    if chance > best:
                        best, shift = chance, paid * self._per_die
                        yield (
                            now * block + shift,
                            now * block,
                            failed * block,
                            block - shift,
                            chance,
                        )
