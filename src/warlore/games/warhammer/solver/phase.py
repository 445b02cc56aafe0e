"""One army's magic phase as tables for the kernel. They serve for each of its phases."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np

from warlore.games.warhammer.armies import Army, Source, sources
from warlore.games.warhammer.battle import Terms
from warlore.games.warhammer.casting import Result, dispel_bonus
from warlore.games.warhammer.dispelling import free_dice
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.solver import kernel
from warlore.games.warhammer.solver.hands import MAX_POSITIONS, Hand, Hands
from warlore.games.warhammer.solver.lanes import Lanes, stone_place, stone_sizes
from warlore.games.warhammer.solver.throws import (
    Sequel,
    Throw,
    dispel_chances,
    level_of,
    sequels,
    throws,
)
from warlore.games.warhammer.winds import capacities

THREADS = min(8, os.cpu_count() or 1)
LEAST_SHARE = 50_000
"""The moves, times their lanes, that are worth handing to another thread."""

Share = tuple[int, int]
"""Where a run of moves starts and stops."""


def carried_shape(edition: Edition, army: Army, foe: Army) -> tuple[int, ...]:
    """What is carried into a phase of this army's: retained dice, scrolls and stones, of each."""
    both = (army, foe)
    return (
        *(sum(capacities(edition, each)) + 1 for each in both),
        *(each.scrolls + 1 for each in both),
        *(prod(stone_sizes(each)) for each in both),
    )


class _Tables:
    """What can follow each throw, as the runs of records that the kernel reads."""

    def __init__(
        self, edition: Edition, terms: Terms, army: Army, foe: Army, lanes: Lanes, most_power: int
    ) -> None:
        self._edition, self._terms, self._army, self._foe = edition, terms, army, foe
        self._lanes, self._most_power = lanes, most_power
        self.parts: list[tuple[float, int]] = []
        self.results: list[tuple[Any, ...]] = []
        self.answers: list[tuple[Any, ...]] = []
        self.sequels: list[tuple[Any, ...]] = []
        self.free: list[list[float]] = []
        self.possible: set[Sequel] = set()
        self._numbers: dict[int, dict[tuple[Result, int], int]] = {}
        self._answer_runs: dict[tuple[int, int], tuple[int, int]] = {}
        self._free_runs: dict[int, tuple[int, int]] = {0: (0, 0)}

    def add(self, throw: Throw, source: Source) -> tuple[int, int]:
        first, numbers = len(self.parts), self._numbers.setdefault(throw.source, {})
        for (result, total), chance in throw.results.items():
            if (result, total) not in numbers:
                cast, slot = result == "cast", kernel.FIRST_SLOT + len(numbers)
                run = self._answers(source, total) if cast else self._sequels(source, result)
                numbers[result, total] = len(self.results)
                caster = throw.source, source.wizard or 0
                self.results.append((*caster, slot, cast, *run, source.spell.worth))
            self.parts.append((chance, numbers[result, total]))
        return first, len(self.parts)

    def _answers(self, source: Source, total: int) -> tuple[int, int]:
        key = total, free_dice(self._edition, source.spell)
        if key not in self._answer_runs:
            first = len(self.answers)
            self.answers += self._lanes.answers(*key)
            self._answer_runs[key] = first, len(self.answers)
        return self._answer_runs[key]

    def _sequels(self, source: Source, result: Result) -> tuple[int, int]:
        edition, terms, first = self._edition, self._terms, len(self.sequels)
        caster = level_of(self._army, source), source.spell.cast
        found = sequels(edition.rules, edition.name, result, *caster, terms.miscast == "plain")
        self.possible |= set(found)
        for sequel, chance in found.items():
            gain = sequel.works * source.spell.worth - sequel.miscast * terms.miscast_cost
            self.sequels.append((chance, gain, *sequel[:-1], *self._free_spells(sequel.free_spell)))
        return first, len(self.sequels)

    def _free_spells(self, hardest: int) -> tuple[int, int]:
        """A spell is left out if another is as hard to dispel and worth as much."""
        if hardest not in self._free_runs:
            edition, first, most_worth = self._edition, len(self.free), 0.0
            spells = [s.spell for s in sources(edition.rules, self._foe) if s.wizard is not None]
            for spell in sorted(spells, key=lambda spell: (-spell.cast, -spell.worth)):
                if spell.cast <= hardest and spell.worth > most_worth:
                    margin = edition["miscast.free_spell_margin"] - dispel_bonus(
                        edition, self._army
                    )
                    needs, most_worth = spell.cast + margin, spell.worth
                    odds = dispel_chances(edition.rules, edition.name, self._most_power, needs)
                    useful = [p * (p > max(odds[:n])) for n, p in enumerate(odds) if n]
                    self.free.append([spell.worth, *useful])
            self._free_runs[hardest] = first, len(self.free)
        return self._free_runs[hardest]


class Phase:
    """All that can follow from some opening hands."""

    def __init__(
        self,
        edition: Edition,
        terms: Terms,
        army: Army,
        foe: Army,
        starts: Sequence[Hand],
        lanes: Lanes,
    ) -> None:
        self.lanes, army_sources = lanes, sources(edition.rules, army)
        most_power = max(hand.pool + max(hand.personal, default=0) for hand in starts)
        self.throws = [throw for throw in throws(edition, army, foe) if throw.dice <= most_power]
        tables = _Tables(edition, terms, army, foe, lanes, most_power)
        self._runs = [tables.add(throw, army_sources[throw.source]) for throw in self.throws]
        self.hands = Hands(
            starts,
            army_sources,
            self.throws,
            can_finish=any(sequel.finished for sequel in tables.possible),
            can_drain=any(sequel.drained or sequel.free_spell for sequel in tables.possible),
            limit=MAX_POSITIONS // len(lanes),
        )
        halting = any(sequel.ends_phase for sequel in tables.possible) and edition.name == "winds"
        halts = self._lay_ends(edition, army, foe, halting)
        self._moves, self._rounds = self._lay_moves()
        self._slots = max((result[2] + 1 for result in tables.results), default=kernel.FIRST_SLOT)
        self._tables = (
            np.array(tables.parts, kernel.PART),
            np.array(tables.results, kernel.RESULT),
            np.array(tables.answers, kernel.ANSWER),
            np.array(tables.sequels, kernel.SEQUEL),
            np.array(tables.free, np.float64).reshape(-1, most_power + 1),
            lanes.scrolled(),
            self._by_wizard(self.hands.finished()),
            self._by_wizard(self.hands.drained()),
            halts,
        )

    def _lay_ends(self, edition: Edition, army: Army, foe: Army, halting: bool) -> Any:
        """A phase ends with some stones and retained dice, or halted with neither side retaining.

        `onward` is what each such row and lane carries into the next phase. `stops` is the row at
        which each ends by choice; this gives the row at which each ends by a miscast.
        """
        shape = carried_shape(edition, foe, army)
        kept, stones = np.indices((shape[1] + 1, shape[5])).reshape(2, -1, 1)
        _, dice, scrolls, own_scrolls, foe_stones, limit = np.indices(self.lanes.shape).reshape(
            6, -1
        )
        foe_kept, retains = np.minimum(dice, np.take(self.lanes.retainable, limit)), kept < shape[1]
        carried = foe_kept * retains, kept * retains, scrolls, own_scrolls, foe_stones, stones
        self.onward = np.ravel_multi_index(carried, shape)
        self.first_hand, held = len(self.onward), stone_place(army, self.hands.stones())
        ends = np.arange(self.first_hand)
        self.stops = np.concatenate([ends, self.hands.retained() * shape[5] + held])
        if not halting or edition["winds.retain_after_miscast"]:
            return self.stops
        return np.concatenate([ends, np.full(len(self.hands), shape[1] * shape[5]) + held])

    def _lay_moves(self) -> tuple[Any, list[list[Share]]]:
        """The moves in rounds, by how many spells are untried: a round needs only earlier ones."""
        blocks = [np.empty(0, kernel.MOVE)]
        for (before, after), run in zip(self.hands.moves(), self._runs, strict=True):
            blocks.append(block := np.empty(len(before), kernel.MOVE))
            block["hand"], block["after"] = before + self.first_hand, after + self.first_hand
            block["first"], block["last"] = run
        moves = np.concatenate(blocks)
        untried = self.hands.untried()[moves["hand"] - self.first_hand]
        left = np.bitwise_count(untried)
        order = np.lexsort((moves["after"], untried, left))
        untried, rounds = untried[order], pairwise([0, *np.bincount(left).cumsum().tolist()])
        return moves[order], [self._shares(untried, *each) for each in rounds]

    def _shares(self, untried: Any, start: int, stop: int) -> list[Share]:
        """A round is cut only where the untried spells change, so that no hand is in two shares."""
        count = min(THREADS, (stop - start) * len(self.lanes) // LEAST_SHARE)
        mine = untried[start:stop]
        cuts = [
            start + int(mine.searchsorted(mine[len(mine) * n // count])) for n in range(1, count)
        ]
        return list(pairwise([start, *cuts, stop]))

    def _by_wizard(self, places: list[Any]) -> Any:
        table = np.zeros((len(places), len(self.stops)), np.int64)
        table[:, self.first_hand :] = np.reshape(places, (-1, len(self.hands))) + self.first_hand
        return table

    @property
    def size(self) -> int:
        return len(self.stops) * len(self.lanes)

    def row(self, hand: Hand) -> int | None:
        place = self.hands.place(hand)
        return None if place is None else place + self.first_hand

    def _sweep(self, moves: Any, rounds: list[list[Share]], values: Any, into: Any) -> Any:
        best = np.full(into.shape, -1, np.int32)

        def sweep(share: Share) -> None:
            slots, filled = np.empty((self._slots, len(self.lanes))), np.full(self._slots, -1)
            kernel.sweep(moves, *self._tables, values, into, best, slots, filled, share)

        with ThreadPoolExecutor(THREADS) as threads:
            for first, *others in rounds:
                running = threads.map(sweep, others)
                sweep(first)
                list(running)
        return best

    def solve(self, following: Any) -> tuple[Any, Any]:
        """Each position's value and best move, given the next phase's values to the other side."""
        values = -following.ravel()[self.onward][self.stops]
        return values, self._sweep(self._moves, self._rounds, values, values)

    def weigh(self, values: Any, row: int, lane: int) -> dict[tuple[int, int, bool], float]:
        """The value of each throw from one position, by its source, dice and stone."""
        moves = self._moves[self._moves["hand"] == row]
        moves["hand"] = range(len(moves))
        worths = np.full((len(moves), len(self.lanes)), -np.inf)
        self._sweep(moves, [[(0, len(moves))]], values, worths)
        named = {run[0]: throw[:3] for run, throw in zip(self._runs, self.throws, strict=True)}
        return {named[move["first"]]: float(worths[move["hand"], lane]) for move in moves}

    def follow(self, values: Any, best: Any, reached: Any) -> Any:
        """Carry the chances in `reached` on to the rows at which the phase ends, and tally it."""
        tally = np.zeros((2, 4))
        kernel.follow(self._moves, *self._tables, values, self.stops, best, reached, tally)
        return tally
