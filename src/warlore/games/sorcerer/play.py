"""A whole game of Sorcerer."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import ClassVar

from warlore.board.hex_drawing import hex_under
from warlore.engine.files import File
from warlore.engine.game import Bot, Play
from warlore.engine.report import Report
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action
from warlore.games.sorcerer import bots, drawing, view
from warlore.games.sorcerer.clogs import Clog, Dissolve
from warlore.games.sorcerer.conjuring import Conjure, Convert, Restore, Teleport, Unpin
from warlore.games.sorcerer.learning import Teach
from warlore.games.sorcerer.movement import Move
from warlore.games.sorcerer.orders import EndPhase, orders_at
from warlore.games.sorcerer.position import Position, Unit
from warlore.games.sorcerer.rows import PRINTED_SPELLS
from warlore.games.sorcerer.scenario import Setup, opening
from warlore.games.sorcerer.shields import Bolt, Shield
from warlore.games.sorcerer.spells import Cast, Discover
from warlore.games.sorcerer.turn import Turn
from warlore.games.sorcerer.vortices import FreeVortex, NextVortex, Quell, Unleash
from warlore.games.sorcerer.world import Order, World


def _picked(world: World, picked: Sequence[str]) -> list[Unit]:
    return [unit for unit in world.army(world.side) if unit.name in picked]


class Sorcery(Play[Position]):
    state = Turn
    setup = Setup
    actions = (
        *(Move, Conjure, Restore, Unpin, Convert, Teleport, Bolt, Unleash, Quell, Discover),
        *(Clog, Dissolve, Shield, Teach, Cast, EndPhase, NextVortex, FreeVortex),
    )
    bots: ClassVar[Mapping[str, Bot]] = {"sensible": bots.sensible, "random": bots.at_random}

    def start(
        self, setup: Setup, files: Sequence[File], rules: Rules, swapped: bool = False
    ) -> Position:
        return opening(setup, files, rules, swapped)

    def players(self, state: Position) -> Sequence[str]:
        return [side.name for side in state.sides]

    def describe(self, state: Position, rules: Rules, viewer: int) -> Report:
        return view.describe(World(state, rules), viewer)

    def draw(self, state: Position, rules: Rules, viewer: int, picked: Sequence[str] = ()) -> str:
        world = World(state, rules)
        return drawing.draw(world, _picked(world, picked))

    def actions_at(
        self, state: Position, rules: Rules, picked: Sequence[str], x: float, y: float
    ) -> Sequence[Action]:
        world = World(state, rules)
        hex, units = hex_under(state.map, x, y), _picked(world, picked)
        return list(dict.fromkeys(orders_at(world, units, hex))) if hex and units else ()

    def forecast(self, state: Position, action: Action, rules: Rules) -> Mapping[str, Fraction]:
        return action.forecast(World(state, rules)) if isinstance(action, Order) else {}

    def tally(self, state: Position) -> Mapping[str, Sequence[float]]:
        sides = range(len(state.sides))
        casts = [dict(side.cast) for side in state.sides]
        spells = dict.fromkeys([*PRINTED_SPELLS, *(name for cast in casts for name in cast)])
        return {
            "turns": [state.turn],
            "cities held": [sum(holder == side for _, holder in state.cities) for side in sides],
            "units left": [sum(unit.side == side for unit in state.units) for side in sides],
            "spells known": [len(side.knows) for side in state.sides],
            **{f"casts of {name}": [cast.get(name, 0) for cast in casts] for name in spells},
        }
