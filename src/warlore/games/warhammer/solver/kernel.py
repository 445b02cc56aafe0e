"""The compiled loops. They hold no number and no dice rule: `phase` gives them their tables.

`values[row, lane]` is what is still to be gained by the casting player. Its first rows are the
ways that the phase can end, and the rest are his hands.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba import njit
from numba.core import event

from warlore.engine.game import Progress


def _record(**fields: str) -> Any:
    return np.dtype(list(fields.items()), align=True)


MOVE = _record(hand="i4", after="i4", first="i4", last="i4")
"""A throw made from a hand: the hand that it leaves, and its run of `PART`s."""
PART = _record(chance="f8", result="i8")
RESULT = _record(
    source="i4", wizard="i4", slot="i4", cast="?", first="i4", last="i4", worth="f8"
)  # fmt: skip
"""What a casting roll gave. If `cast` it has a run of `ANSWER`s, and otherwise of `SEQUEL`s."""
ANSWER = _record(lanes="u8", stopped="u8", through="u8", length="u8", chance="f8")
"""A dispel roll: where the lanes that can make it start, and where they go. Being unsigned spares
each index a test for wrapping round, which lets the loops use vector instructions."""
SEQUEL = _record(
    chance="f8", gain="f8", works="?", miscast="?", finished="?", drained="i4", ends_phase="?",
    first="i4", last="i4",
)  # fmt: skip
"""Its run is of the free spells open to the opponent. Each of those is a row of its worth, and
then its chance of being dispelled by 1, 2, 3... dice, or 0 where fewer do as well."""

SPELLS, MISCASTS, WORTH, SCROLLS = range(4)
"""The columns of the tally. It has a row for the casting player and one for the other."""

FIRST_SLOT = 4
_TIE = 1e-12


@njit(cache=True, inline="always")
def _sequel_row(sequel: Any, row: int, wizard: int, finished: Any, drained: Any, halts: Any) -> int:
    if sequel.finished:
        row = finished[wizard, row]
    for _ in range(sequel.drained):
        row = drained[wizard, row]
    return halts[row] if sequel.ends_phase else row


@njit(cache=True, nogil=True)
def sweep(
    moves: Any, parts: Any, results: Any, answers: Any, sequels: Any, free: Any, scrolled: Any,
    finished: Any, drained: Any, halts: Any, values: Any, into: Any, best: Any, slots: Any,
    filled: Any,
) -> None:  # fmt: skip
    """Work out each move in turn, and keep it in `into` and `best` if it is its hand's best yet.

    Moves that leave the same hand share what follows each result, which is kept in `slots`.
    """
    lanes = np.uint64(values.shape[1])
    total, undispelled, least, most = 0, 1, 2, 3  # The slots before `FIRST_SLOT`.
    for number in range(len(moves)):
        move = moves[number]
        after = move.after
        for i in range(lanes):
            slots[total, i] = 0.0
        for part in range(move.first, move.last):
            result = results[parts[part].result]
            slot, worth, stamp = result.slot, result.worth, after * np.int64(len(results))
            if filled[slot] == stamp + parts[part].result:
                pass
            elif result.cast:
                if filled[undispelled] != stamp + result.source:
                    filled[undispelled] = stamp + result.source
                    for i in range(lanes):
                        value = worth + values[after, i]
                        if scrolled[i] >= 0:
                            value = min(value, values[after, scrolled[i]])
                        slots[undispelled, i] = value
                for i in range(lanes):
                    slots[slot, i] = slots[undispelled, i]
                for each in range(result.first, result.last):
                    answer = answers[each]
                    start, stopped, through = answer.lanes, answer.stopped, answer.through
                    hit, miss = answer.chance, 1 - answer.chance
                    for i in range(answer.length):
                        value = hit * values[after, stopped + i]
                        value += miss * (worth + values[after, through + i])
                        held = slots[slot, start + i]
                        slots[slot, start + i] = value if value < held else held
            else:
                for i in range(lanes):
                    slots[slot, i] = 0.0
                for each in range(result.first, result.last):
                    sequel = sequels[each]
                    row = _sequel_row(sequel, after, result.wizard, finished, drained, halts)
                    for i in range(lanes):
                        slots[least, i] = values[row, i]
                    for spell in range(sequel.first, sequel.last):
                        left, loss = row, free[spell, 0]
                        for i in range(lanes):
                            slots[most, i] = values[row, i] - loss
                        for dice in range(1, free.shape[1]):
                            if drained[result.wizard, left] == left:
                                break
                            left = drained[result.wizard, left]
                            loss = free[spell, 0] * (1 - free[spell, dice])
                            for i in range(lanes if free[spell, dice] else np.uint64(0)):
                                value, held = values[left, i] - loss, slots[most, i]
                                slots[most, i] = value if value > held else held
                        for i in range(lanes):
                            value, held = slots[most, i], slots[least, i]
                            slots[least, i] = value if value < held else held
                    chance, gain = sequel.chance, sequel.gain
                    for i in range(lanes):
                        slots[slot, i] += chance * (gain + slots[least, i])
            filled[slot] = stamp + parts[part].result
            chance = parts[part].chance
            for i in range(lanes):
                slots[total, i] += chance * slots[slot, i]
        hand = move.hand
        for i in range(lanes):
            better = slots[total, i] > into[hand, i] + _TIE
            into[hand, i] = slots[total, i] if better else into[hand, i]
            best[hand, i] = number if better else best[hand, i]


@njit(cache=True, nogil=True)
def follow(
    moves: Any, parts: Any, results: Any, answers: Any, sequels: Any, free: Any, scrolled: Any,
    finished: Any, drained: Any, halts: Any, values: Any, stops: Any, best: Any, reached: Any,
    tally: Any,
) -> None:  # fmt: skip
    """Carry the chance of each position through the phase under best play, counting as it goes."""
    for hand in range(len(values) - 1, -1, -1):
        if stops[hand] == hand:
            break
        for lane in range(values.shape[1]):
            here = reached[hand, lane]
            if here == 0:
                continue
            if best[hand, lane] < 0:
                reached[stops[hand], lane] += here
                continue
            move = moves[best[hand, lane]]
            after = move.after
            for part in range(move.first, move.last):
                result, share = results[parts[part].result], here * parts[part].chance
                if result.cast:
                    least, hit, stopped, through = (
                        result.worth + values[after, lane],
                        0.0,
                        lane,
                        lane,
                    )
                    for each in range(result.first, result.last):
                        answer = answers[each]
                        i = lane - np.int64(answer.lanes)
                        if i >= 0 and i < np.int64(answer.length):
                            one: Any = np.int64(answer.stopped) + i
                            other: Any = np.int64(answer.through) + i
                            value = answer.chance * values[after, one]
                            value += (1 - answer.chance) * (result.worth + values[after, other])
                            if value < least - _TIE:
                                least, hit, stopped, through = value, answer.chance, one, other
                    if scrolled[lane] >= 0 and values[after, scrolled[lane]] < least - _TIE:
                        hit, stopped = 1.0, scrolled[lane]
                        tally[1, SCROLLS] += share
                    reached[after, stopped] += share * hit
                    reached[after, through] += share * (1 - hit)
                    tally[0, SPELLS] += share * (1 - hit)
                    tally[0, WORTH] += share * (1 - hit) * result.worth
                    continue
                for each in range(result.first, result.last):
                    sequel = sequels[each]
                    chance = share * sequel.chance
                    row = _sequel_row(sequel, after, result.wizard, finished, drained, halts)
                    least, end, gets_by, worth = values[row, lane], row, 0.0, 0.0
                    for spell in range(sequel.first, sequel.last):
                        most, kept, miss, left = values[row, lane] - free[spell, 0], row, 1.0, row
                        for dice in range(1, free.shape[1]):
                            if drained[result.wizard, left] == left:
                                break
                            left = drained[result.wizard, left]
                            value = values[left, lane] - free[spell, 0] * (1 - free[spell, dice])
                            if value > most + _TIE:
                                most, kept, miss = value, left, 1 - free[spell, dice]
                        if most < least - _TIE:
                            least, end, gets_by, worth = most, kept, miss, free[spell, 0]
                    reached[end, lane] += chance
                    tally[0, SPELLS] += chance * sequel.works
                    tally[0, WORTH] += chance * sequel.works * result.worth
                    tally[0, MISCASTS] += chance * sequel.miscast
                    tally[1, SPELLS] += chance * gets_by
                    tally[1, WORTH] += chance * gets_by * worth


class _Compiling(event.Listener):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] is sweep:
            self.progress(
                "Compiling the solver. This takes a few seconds, the first time only", 0, 0
            )

    def on_end(self, ended: Any) -> None:
        pass


@contextmanager
def telling(progress: Progress) -> Iterator[None]:
    """Say so if the loops have to be compiled, and cannot be loaded from numba's cache."""
    with event.install_listener("numba:compile", _Compiling(progress)):
        yield
