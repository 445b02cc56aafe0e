"""Every hand that the casting player can come to hold in a phase, and the moves between them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warlore.errors import TooBig
from warlore.games.warhammer.armies import Source, forfeited
from warlore.games.warhammer.solver.throws import Throw

MAX_POSITIONS = 30_000_000

Keys = NDArray[np.int64]
_POOL, _RETAINABLE, _PERSONAL = 0, 1, 2


class Hand(NamedTuple):
    pool: int
    retainable: int
    personal: tuple[int, ...]
    stones: tuple[int, ...]
    untried: int
    """A bit for each of the army's sources."""

    def digits(self) -> tuple[int, ...]:
        return self.pool, self.retainable, *self.personal, *self.stones, self.untried


class Hands:
    """A hand is kept as one number, its key, whose digits are its parts.

    Every move uses something up and so lowers the key: in rising order, each hand comes after
    all that it can lead to.
    """

    def __init__(
        self,
        starts: Sequence[Hand],
        sources: tuple[Source, ...],
        throws: Sequence[Throw],
        *,
        can_finish: bool,
        can_drain: bool,
        limit: int,
    ) -> None:
        self._sources, self._throws, self.wizards = sources, throws, len(starts[0].stones)
        self._sizes = [max(digit) + 1 for digit in zip(*map(Hand.digits, starts), strict=True)]
        self._sizes[-1] = 1 << len(sources)
        self._units = list(accumulate(self._sizes, mul, initial=1))
        self._can_finish, self._can_drain = can_finish, can_drain
        if self._units[-1] >= 1 << 62:
            raise too_big()
        self.keys = new = np.unique(self._keys(starts))
        while len(new):
            onward = [after for _, after in self._moves(new)]
            onward += [*self._finished(new), *self._drained(new)]
            new = np.setdiff1d(_distinct(np.concatenate([new, *onward])), self.keys, True)
            self.keys = np.sort(np.concatenate([self.keys, new]))
            if len(self.keys) > limit:
                raise too_big()

    def __len__(self) -> int:
        return len(self.keys)

    def _keys(self, hands: Iterable[Hand]) -> Keys:
        return np.array([sum(map(mul, hand.digits(), self._units)) for hand in hands], np.int64)

    def place(self, hand: Hand) -> int | None:
        if any(digit >= size for digit, size in zip(hand.digits(), self._sizes, strict=True)):
            return None
        key = self._keys([hand])[0]
        place = int(self.keys.searchsorted(key))
        return place if place < len(self.keys) and self.keys[place] == key else None

    def _digit(self, keys: Keys, digit: int) -> Any:
        return keys // self._units[digit] % self._sizes[digit]

    def _bits(self, places: Iterable[int]) -> int:
        return sum(1 << place for place in places)

    def _without(self, keys: Keys, bits: int) -> Keys:
        return keys - (keys // self._units[-2] & bits) * self._units[-2]

    def _has(self, keys: Keys, bits: int) -> Any:
        return keys // self._units[-2] & bits == bits

    def _own(self, keys: Keys, wizard: int | None) -> tuple[Keys, int]:
        """A wizard's own dice, and what one of them counts for in a key."""
        if wizard is None:
            return np.zeros_like(keys), 0
        return self._digit(keys, _PERSONAL + wizard), self._units[_PERSONAL + wizard]

    def _moves(self, keys: Keys) -> Iterator[tuple[Keys, Keys]]:
        """For each throw, the hands that can make it and what each is left with."""
        last = -1
        for place, dice, stone, _ in self._throws:
            wizard = self._sources[place].wizard
            if place != last:
                able, last = keys[self._has(keys, 1 << place)], place
                tried = self._without(able, self._bits(forfeited(self._sources, place)))
                (own, unit), pool = self._own(able, wizard), self._digit(able, _POOL)
            from_own = np.minimum(own, dice)
            can, after = own + pool >= dice, tried - from_own * unit - (dice - from_own)
            if stone and wizard is not None:
                digit = _PERSONAL + self.wizards + wizard
                can, after = can & (self._digit(able, digit) > 0), after - self._units[digit]
            yield able[can], after[can]

    def _of_wizards(self, keys: Keys) -> Iterator[tuple[int, Any, Keys, int]]:
        """For each wizard: his spells, the hands in which he has tried one, and his own dice."""
        for wizard in range(self.wizards):
            bits = self._bits(
                p for p, source in enumerate(self._sources) if source.wizard == wizard
            )
            yield bits, ~self._has(keys, bits), *self._own(keys, wizard)

    def _finished(self, keys: Keys) -> Iterator[Keys]:
        for bits, has_tried, own, unit in self._of_wizards(keys):
            after = self._without(keys, bits) - own * unit
            yield np.where(has_tried & self._can_finish, after, keys)

    def _drained(self, keys: Keys) -> Iterator[Keys]:
        for _, has_tried, own, unit in self._of_wizards(keys):
            after = keys - np.where(own > 0, unit, self._digit(keys, _POOL) > 0)
            yield np.where(has_tried & self._can_drain, after, keys)

    def moves(self) -> Iterator[tuple[Any, Any]]:
        """For each throw, the places of the hands that can make it, and of what they leave."""
        for before, after in self._moves(self.keys):
            yield self.keys.searchsorted(before), self.keys.searchsorted(after)

    def finished(self) -> list[Any]:
        """For each wizard, where each hand goes if he casts no more."""
        return [self.keys.searchsorted(keys) for keys in self._finished(self.keys)]

    def drained(self) -> list[Any]:
        """For each wizard, where each hand goes if he loses a die. With none, it stays."""
        return [self.keys.searchsorted(keys) for keys in self._drained(self.keys)]

    def untried(self) -> Keys:
        return self.keys // self._units[-2]

    def retained(self) -> Any:
        """What each hand retains if it stops."""
        return np.minimum(self._digit(self.keys, _POOL), self._digit(self.keys, _RETAINABLE))

    def stones(self) -> list[Keys]:
        first = _PERSONAL + self.wizards
        return [self._digit(self.keys, first + wizard) for wizard in range(self.wizards)]


def _distinct(keys: Keys) -> Keys:
    """Sorting is several times quicker here than the hashing that `np.unique` does."""
    keys = np.sort(keys)
    return keys.compress(np.diff(keys, prepend=-1) != 0)


def too_big() -> TooBig:
    return TooBig(
        f"one phase of this duel has more than {MAX_POSITIONS:,} positions, the limit. "
        "Take out some spells, scrolls or power stones"
    )
