"""The compiled loops. They hold no number and no dice rule: `phase` gives them their tables.

`values[row, lane]` is what is still to be gained by the casting player. Its first rows are the
ways that the phase can end, and the rest are his hands.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit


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

_TOTAL, _UNROLLED, _LEAST, _MOST, FIRST_SLOT = range(5)
"""Working rows of `slots`. From `FIRST_SLOT` on, each holds what follows one result."""
_TIE = 1e-12

# The loops allocate nothing, and counting references (`_nrt`) would make threads wait on it.
_compiled: Callable[[Any], Any] = njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]


@njit(inline="always")
def _stored(value: float) -> float:
    """Adding 0 keeps LLVM from making "store it if better" a masked store, at half the speed."""
    return value + 0.0


@njit(inline="always")
def _sequel_row(sequel: Any, row: int, wizard: int, finished: Any, drained: Any, halts: Any) -> int:
    if sequel.finished:
        row = finished[wizard, row]
    for _ in range(sequel.drained):
        row = drained[wizard, row]
    return halts[row] if sequel.ends_phase else row


@njit(inline="always")
def _pass_or_scroll(worth: float, row: int, scrolled: Any, values: Any, slots: Any) -> None:
    for i in range(values.shape[1]):
        value = worth + values[row, i]
        slots[_UNROLLED, i] = min(value, values[row, scrolled[i]]) if scrolled[i] >= 0 else value


@njit(inline="always")
def _dispel(result: Any, row: int, answers: Any, values: Any, slots: Any) -> None:
    """The defender takes the least of letting it through, a scroll, and each roll."""
    slot, worth = result.slot, result.worth
    for i in range(values.shape[1]):
        slots[slot, i] = slots[_UNROLLED, i]
    for number in range(result.first, result.last):
        answer = answers[number]
        start, stopped, through, hit = answer.lanes, answer.stopped, answer.through, answer.chance
        for i in range(answer.length):
            value = hit * values[row, stopped + i] + (1 - hit) * (worth + values[row, through + i])
            slots[slot, start + i] = _stored(min(value, slots[slot, start + i]))


@njit(inline="always")
def _free_spell(
    sequel: Any, row: int, wizard: int, free: Any, drained: Any, values: Any, slots: Any
) -> None:
    """The opponent takes the least over his spells, of the most over the dice thrown at each."""
    lanes = values.shape[1]
    for i in range(lanes):
        slots[_LEAST, i] = values[row, i]
    for spell in range(sequel.first, sequel.last):
        left, worth = row, free[spell, 0]
        for i in range(lanes):
            slots[_MOST, i] = values[row, i] - worth
        for dice in range(1, free.shape[1]):
            if drained[wizard, left] == left:
                break
            left, loss = drained[wizard, left], worth * (1 - free[spell, dice])
            if free[spell, dice]:
                for i in range(lanes):
                    slots[_MOST, i] = _stored(max(values[left, i] - loss, slots[_MOST, i]))
        for i in range(lanes):
            slots[_LEAST, i] = _stored(min(slots[_MOST, i], slots[_LEAST, i]))


@_compiled
def sweep(
    moves: Any, parts: Any, results: Any, answers: Any, sequels: Any, free: Any, scrolled: Any,
    finished: Any, drained: Any, halts: Any, values: Any, into: Any, best: Any, slots: Any,
    filled: Any, share: tuple[int, int],
) -> None:  # fmt: skip
    """Work out a share of the moves, keeping each in `into` and `best` if it is its hand's best.

    Moves that leave the same hand share what follows each result: `filled` says what a slot holds.
    """
    lanes = values.shape[1]
    for number in range(share[0], share[1]):
        move = moves[number]
        hand, after, stamp = move.hand, move.after, move.after * len(results)
        for i in range(lanes):
            slots[_TOTAL, i] = 0.0
        for part in range(move.first, move.last):
            result, wanted = results[parts[part].result], stamp + parts[part].result
            slot, wizard = result.slot, result.wizard
            if filled[slot] != wanted and result.cast:
                if filled[_UNROLLED] != stamp + result.source:
                    filled[_UNROLLED] = stamp + result.source
                    _pass_or_scroll(result.worth, after, scrolled, values, slots)
                _dispel(result, after, answers, values, slots)
            elif filled[slot] != wanted:
                for i in range(lanes):
                    slots[slot, i] = 0.0
                for each in range(result.first, result.last):
                    row = _sequel_row(sequels[each], after, wizard, finished, drained, halts)
                    _free_spell(sequels[each], row, wizard, free, drained, values, slots)
                    chance, gain = sequels[each].chance, sequels[each].gain
                    for i in range(lanes):
                        slots[slot, i] += chance * (gain + slots[_LEAST, i])
            filled[slot], chance = wanted, parts[part].chance
            for i in range(lanes):
                slots[_TOTAL, i] += chance * slots[slot, i]
        for i in range(lanes):
            better = slots[_TOTAL, i] > into[hand, i] + _TIE
            into[hand, i] = _stored(slots[_TOTAL, i] if better else into[hand, i])
            best[hand, i] = number if better else best[hand, i]


@njit(inline="always")
def _best_answer(
    result: Any, row: int, lane: int, answers: Any, scrolled: Any, values: Any
) -> tuple[Any, Any, Any, bool]:
    """Its chance of stopping the spell, the lanes if so and if not, and whether it is a scroll."""
    least, hit, stopped, through = result.worth + values[row, lane], 0.0, lane, lane
    for number in range(result.first, result.last):
        answer = answers[number]
        i = lane - np.int64(answer.lanes)
        if i >= 0 and i < np.int64(answer.length):
            one: Any = np.int64(answer.stopped) + i
            other: Any = np.int64(answer.through) + i
            value = answer.chance * values[row, one]
            value += (1 - answer.chance) * (result.worth + values[row, other])
            if value < least - _TIE:
                least, hit, stopped, through = value, answer.chance, one, other
    if scrolled[lane] >= 0 and values[row, scrolled[lane]] < least - _TIE:
        return 1.0, scrolled[lane], lane, True
    return hit, stopped, through, False


@njit(inline="always")
def _best_free_spell(
    sequel: Any, row: int, lane: int, wizard: int, free: Any, drained: Any, values: Any
) -> tuple[int, float, float]:
    """The hand left after answering it, its chance of getting through, and its worth."""
    least, end, gets_by, worth = values[row, lane], row, 0.0, 0.0
    for spell in range(sequel.first, sequel.last):
        most, kept, miss, left = values[row, lane] - free[spell, 0], row, 1.0, row
        for dice in range(1, free.shape[1]):
            if drained[wizard, left] == left:
                break
            left = drained[wizard, left]
            value = values[left, lane] - free[spell, 0] * (1 - free[spell, dice])
            if value > most + _TIE:
                most, kept, miss = value, left, 1 - free[spell, dice]
        if most < least - _TIE:
            least, end, gets_by, worth = most, kept, miss, free[spell, 0]
    return end, gets_by, worth


@njit(inline="always")
def _count(tally: Any, player: int, chance: float, worth: float) -> None:
    tally[player, SPELLS] += chance
    tally[player, WORTH] += chance * worth


@_compiled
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
            for part in range(move.first, move.last):
                result, share = results[parts[part].result], here * parts[part].chance
                after, wizard = move.after, result.wizard
                if result.cast:
                    answer = _best_answer(result, after, lane, answers, scrolled, values)
                    hit, stopped, through, by_scroll = answer
                    reached[after, stopped] += share * hit
                    reached[after, through] += share * (1 - hit)
                    tally[1, SCROLLS] += share * by_scroll
                    _count(tally, 0, share * (1 - hit), result.worth)
                    continue
                for each in range(result.first, result.last):
                    sequel, chance = sequels[each], share * sequels[each].chance
                    row = _sequel_row(sequel, after, wizard, finished, drained, halts)
                    spell = _best_free_spell(sequel, row, lane, wizard, free, drained, values)
                    end, gets_by, worth = spell
                    reached[end, lane] += chance
                    tally[0, MISCASTS] += chance * sequel.miscast
                    _count(tally, 0, chance * sequel.works, result.worth)
                    _count(tally, 1, chance * gets_by, worth)
