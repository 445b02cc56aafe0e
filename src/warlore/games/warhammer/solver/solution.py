"""Best play over a whole duel: the phases solved from the last to the first."""

from collections import deque
from functools import cached_property, partial
from itertools import chain, product, repeat
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from warlore.engine.branches import Brancher, chances
from warlore.engine.compiling import compiling
from warlore.engine.game import Progress, quietly
from warlore.engine.referee import choice_at
from warlore.engine.rulebook import Rulebook, Rules
from warlore.engine.table import Action
from warlore.errors import TooBig
from warlore.games.warhammer.actions import Cast, EndPhase
from warlore.games.warhammer.armies import Army, sources
from warlore.games.warhammer.battle import Battle, Terms, tried_as
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.rows import MAX_POOL
from warlore.games.warhammer.solver.hands import MAX_POSITIONS, Hand, too_big
from warlore.games.warhammer.solver.lanes import Lanes, stone_place, stone_sizes
from warlore.games.warhammer.solver.phase import Phase, carried_shape
from warlore.games.warhammer.spellcasting import Casting
from warlore.games.warhammer.winds import Pools, capacities, gather

MAX_SOURCES = 14
MAX_WORK = 12 * MAX_POSITIONS
_KEPT_POSITIONS = 20_000_000
"""Solved phases are kept while they fit in this, and are otherwise solved again when wanted."""
_TIE = 1e-9


class Tally(NamedTuple):
    """What an army can expect, with both sides playing best."""

    spells: float
    miscasts: float
    worth: float
    scrolls: float
    power: float
    dispel: float
    """The dice that it begins the phase with, retained ones included."""


class _Turn:
    """An army's phase, from each thing that can be carried into it and each way the dice come."""

    def __init__(self, edition: Edition, terms: Terms, army: Army, foe: Army) -> None:
        self.army, self.foe, self.sources = army, foe, sources(edition.rules, army)
        self.shape = carried_shape(edition, army, foe)
        self.most_kept = sum(capacities(edition, army)), sum(capacities(edition, foe))
        self.tabled = partial(Phase, edition, terms, army, foe)
        self.laid = partial(Lanes, edition, army, foe)
        rule = partial(gather, edition=edition, points=terms.points, army=army, foe=foe)
        self.pools: dict[Pools, Any] = chances(rule, edition.rules)
        self.chances = np.array([float(chance) for chance in self.pools.values()])
        if max(max(pools[:2]) for pools in self.pools) + max(self.most_kept) > MAX_POOL:
            raise TooBig(f"a duel may have at most {MAX_POOL} power or dispel dice in a phase")
        if np.prod(self.shape, dtype=float) * len(self.pools) > MAX_POSITIONS / 10:
            raise too_big()
        starts = self._starts()
        held = [
            [self._held(pools, 1, kept) for pools in self.pools] for kept in range(self.shape[1])
        ]
        dice, retainable = np.moveaxis(np.array(held), 2, 0)
        limits = sorted(set(retainable.ravel().tolist()))
        self.phase = self.tabled(starts, self.laid(int(dice.max()), limits))
        self.openings = self._openings(starts, dice, np.searchsorted(limits, retainable))

    def _held(self, pools: Pools, side: int, kept: int) -> tuple[int, int]:
        """A side's dice, and how many of them it could retain."""
        dice, fleeting, most = (
            (pools.power, pools.dispel)[side] + kept,
            pools.fleeting[side],
            self.most_kept[side],
        )
        return dice, max(0, min(most, dice - fleeting)) if fleeting else most

    def _starts(self) -> list[Hand]:
        untried, none = (1 << len(self.sources)) - 1, (0,) * len(self.army.wizards)
        return [
            Hand(*self._held(pools, 0, kept), pools.personal or none, stones, untried)
            for kept in range(self.shape[0])
            for stones in product(*map(range, stone_sizes(self.army)))
            for pools in self.pools
        ]

    def _openings(self, starts: list[Hand], dice: Any, limit: Any) -> Any:
        """The position that each thing carried in and each roll of the winds opens on."""
        row_of = {hand: self.phase.row(hand) for hand in set(starts)}
        rows = np.reshape([row_of[hand] for hand in starts], (self.shape[0], self.shape[4], -1))
        axes = np.indices((*self.shape, len(self.pools)), sparse=True)
        kept, foe_kept, scrolls, foe_scrolls, stones, foe_stones, roll = axes
        carried = foe_scrolls, scrolls, foe_stones
        lanes = self.phase.lanes.place((), dice[foe_kept, roll], *carried, limit[foe_kept, roll])
        return rows[kept, stones, roll] * len(self.phase.lanes) + lanes

    def mean_dice(self, carried: Any) -> list[float]:
        """The power and dispel dice to expect, given the chance of each thing carried in."""
        new = self.chances @ [
            (pools.power + sum(pools.personal), pools.dispel) for pools in self.pools
        ]
        retained = np.indices(self.shape, sparse=True)
        return [float(new[side] + (carried * retained[side]).sum()) for side in (0, 1)]

    def hand(self, battle: Battle) -> Hand:
        side = battle.sides[battle.active]
        untried = sum(
            1 << place
            for place, source in enumerate(self.sources)
            if tried_as(source) not in battle.tried and source.caster not in battle.finished
        )
        personal = side.personal or (0,) * len(side.stones)
        return Hand(side.dice, self._retainable(battle, 0), personal, side.stones, untried)

    def _retainable(self, battle: Battle, side: int) -> int:
        limit = battle.sides[battle.active ^ side].retainable
        return self.most_kept[side] if limit is None else min(limit, self.most_kept[side])

    def lane(self, battle: Battle, lanes: Lanes) -> int | None:
        side, foe = battle.sides[battle.active], battle.sides[1 - battle.active]
        if foe.dice > lanes.most or (limit := self._retainable(battle, 1)) not in lanes.retainable:
            return None
        carried = foe.scrolls, side.scrolls, stone_place(self.foe, foe.stones)
        return int(lanes.place(battle.finished, foe.dice, *carried, lanes.retainable.index(limit)))

    def from_here(self, battle: Battle) -> Phase:
        """For a position that the usual course of a phase cannot reach."""
        lanes = self.laid(battle.sides[1 - battle.active].dice, [self._retainable(battle, 1)])
        return self.tabled([self.hand(battle)], lanes)


class Solution:
    """Values are the first army's, as the general solver's are. Phases are solved as needed."""

    def __init__(self, book: Rulebook, terms: Terms, armies: tuple[Army, ...]) -> None:
        self.rules, self.terms, self.armies = Rules(book), terms, armies
        for army in armies:
            if (spells := len(sources(self.rules, army))) > MAX_SOURCES:
                raise TooBig(
                    f"{army.name} has {spells} spells, bound spells and incantations; "
                    f"a duel can be solved with at most {MAX_SOURCES} a side"
                )
        edition = Edition(self.rules, terms.edition)
        self._turns = [_Turn(edition, terms, *pair) for pair in (armies, armies[::-1])]
        largest = max(turn.phase.size for turn in self._turns)
        self.positions = sum(self._turn(n + 1).phase.size for n in range(terms.phases))
        if self.positions > MAX_WORK:
            raise TooBig(f"this duel has more than {MAX_WORK:,} positions: play fewer phases")
        self._kept: dict[int, tuple[Any, Any]] = {}
        self._room = max(1, _KEPT_POSITIONS // largest)
        self._opening = {terms.phases + 1: np.zeros(self._turn(terms.phases + 1).shape)}
        self._detour: tuple[int, Phase, Any] | None = None

    def _turn(self, phase: int) -> _Turn:
        return self._turns[self.terms.active(phase)]

    def _solved(self, phase: int) -> tuple[Any, Any]:
        """Play runs forward, so what is let go is a phase gone by, or else the furthest ahead."""
        if phase not in self._kept:
            if len(self._kept) >= self._room:
                del self._kept[min(self._kept) if min(self._kept) < phase else max(self._kept)]
            self._kept[phase] = self._turn(phase).phase.solve(self._opening[phase + 1])
        return self._kept[phase]

    def solve(self, first: int = 1, progress: Progress = quietly) -> None:
        """Work back to a phase, keeping the value of each thing that can be carried into it."""
        phases = range(min(self._opening) - 1, first - 1, -1)
        for done, phase in enumerate(phases, 1):
            with compiling("the solver", progress):
                turn, values = self._turn(phase), self._solved(phase)[0]
            self._opening[phase] = values.ravel()[turn.openings] @ turn.chances
            progress("Solving the phases", done, len(phases))

    def _signed(self, phase: int, value: float) -> float:
        return float(-value if self.terms.active(phase) else value) + 0.0

    @cached_property
    def _outset(self) -> tuple[int, ...]:
        """No retained dice, and all the scrolls and stones."""
        return (0, 0, *(size - 1 for size in self._turn(1).shape[2:]))

    def value(self, progress: Progress = quietly) -> float:
        self.solve(1, progress)
        return self._signed(1, self._opening[1][self._outset])

    def tallies(self, progress: Progress = quietly) -> list[tuple[Tally, ...]]:
        """For each phase, what each army can expect in it."""
        self.solve(1, progress)
        carried: Any = np.zeros(self._turn(1).shape)
        found: list[tuple[Tally, ...]] = []
        carried[self._outset] = 1
        for number in range(1, self.terms.phases + 1):
            turn, (values, best) = self._turn(number), self._solved(number)
            opening = np.multiply.outer(carried, turn.chances)
            reached = np.bincount(turn.openings.ravel(), opening.ravel(), values.size)
            reached = reached.reshape(values.shape)
            tally = turn.phase.follow(values, best, reached).tolist()
            power, dispel = turn.mean_dice(carried)
            both = Tally(*[*tally[0], power, 0.0]), Tally(*[*tally[1], 0.0, dispel])
            found.append(both[::-1] if self.terms.active(number) else both)
            ends, onward = reached[: turn.phase.first_hand].ravel(), self._opening[number + 1]
            carried = np.bincount(turn.phase.onward.ravel(), ends, onward.size)
            carried = carried.reshape(onward.shape)
            progress("Following best play", number, self.terms.phases)
        return found

    def _locate(self, battle: Battle) -> tuple[Phase, Any, int, int]:
        """Tables that hold a position at which a spell is to be chosen, and its row and lane."""
        self.solve(battle.phase)
        turn = self._turn(battle.phase)
        detour = self._detour if self._detour and self._detour[0] == battle.phase else None
        for phase, values in [(turn.phase, None), *([detour[1:]] if detour else [])]:
            row, lane = phase.row(turn.hand(battle)), turn.lane(battle, phase.lanes)
            if row is not None and lane is not None:
                return phase, self._solved(battle.phase)[0] if values is None else values, row, lane
        phase = turn.from_here(battle)
        self._detour = battle.phase, phase, phase.solve(self._opening[battle.phase + 1])[0]
        return self._locate(battle)

    def options(self, battle: Battle) -> list[tuple[Action, float]]:
        """At a choice in a duel, the actions with their values, the best for its player first."""
        choice = choice_at(battle, self.rules)
        assert choice
        if battle.stage == "cast":
            valued = self._casts(battle, choice.options)
        else:
            valued = [(action, self._after(battle, action)) for action in choice.options]
        sign = 1 if choice.player else -1
        return sorted(valued, key=lambda option: round(sign * option[1] / _TIE))

    def _casts(self, battle: Battle, actions: Any) -> list[tuple[Action, float]]:
        phase, values, row, lane = self._locate(battle)
        worths, stage = phase.weigh(values, row, lane), Casting(battle, self.rules)
        army_sources = self._turn(battle.phase).sources
        found: list[tuple[Action, float]] = [(EndPhase(), values[phase.stops[row], lane])]
        for action in actions:
            if isinstance(action, Cast):
                key = army_sources.index(stage.source(action)), action.dice, action.stone
                found += [(action, worths[key])] if key in worths else []
        return [(action, self._signed(battle.phase, value)) for action, value in found]

    def _after(self, battle: Battle, action: Action) -> float:
        """Answers to a spell are few, so they are played out by the referee's own rules."""
        weights, total, score = Brancher(self.rules).branches(battle.step, action)
        return float(score) + sum(self._at(after) * w / total for after, w in weights.items())

    def _at(self, battle: Battle) -> float:
        if battle.stage != "cast":
            return self.options(battle)[0][1]
        _, values, row, lane = self._locate(battle)
        return self._signed(battle.phase, values[row, lane])


def _unspent(armies: tuple[Army, ...], battle: Battle) -> tuple[Army, ...]:
    """The armies with no more scrolls and stones than a game in play has left."""
    if battle.form == "duel":
        return armies
    cut = []
    for army, side in zip(armies, battle.sides, strict=True):
        held = zip(army.wizards, chain(side.stones, repeat(0)), strict=False)
        wizards = tuple(replace(wizard, stones=min(wizard.stones, left)) for wizard, left in held)
        cut.append(replace(army, wizards=wizards, scrolls=min(army.scrolls, side.scrolls)))
    return tuple(cut)


recent: deque[Solution] = deque(maxlen=3)


def solution(book: Rulebook, battle: Battle) -> Solution:
    """The last few are kept. Each serves for the rest of its game, until an army changes."""
    wanted = book, battle.terms, _unspent(battle.armies, battle)
    for kept in recent:
        if (kept.rules.rulebook, kept.terms, _unspent(kept.armies, battle)) == wanted:
            recent.remove(kept)
            break
    else:
        kept = Solution(*wanted)
    recent.append(kept)
    return kept
