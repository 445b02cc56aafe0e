"""A whole game of Sorcerer."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import ClassVar

from warlore.board.hex_drawing import hex_under
from warlore.board.hex_text import map_text
from warlore.engine.files import File
from warlore.engine.game import Bot, Play
from warlore.engine.referee import choice_at
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action
from warlore.games.sorcerer import bots, drawing
from warlore.games.sorcerer.clogs import Clog, Dissolve
from warlore.games.sorcerer.combat import printed_strength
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
from warlore.games.sorcerer.victory import score
from warlore.games.sorcerer.vortices import FreeVortex, NextVortex, Quell, Unleash
from warlore.games.sorcerer.world import Order, World, counted


def _picked(world: World, picked: Sequence[str]) -> list[Unit]:
    return [unit for unit in world.army(world.side) if unit.name in picked]


def _where(world: World, hex: str) -> str:
    return f"{hex} {world.ground(hex)} {world.map.city_names.get(hex, '')}".rstrip()


def _condition(world: World, unit: Unit) -> str:
    notes = ["depleted"] * unit.depleted + ["pinned"] * unit.pinned
    notes += [f"shield of {counted(unit.layers, 'layer')}"] * bool(unit.layers)
    notes += [f"{clog.colour} clog" for clog in world.clogs if unit.name in clog.holds]
    notes += [f"{colour} safe after {counted(rolls, 'roll')}" for colour, rolls in unit.probation]
    notes += {lasting.spell: None for lasting in world.in_force if unit.name in lasting.targets}
    return ", ".join(notes)


def _army(world: World, side: int) -> list[Block]:
    about = world.sides[side]
    rows = [
        (
            world.label(unit),
            _where(world, unit.hex),
            printed_strength(world, unit),
            world.points(unit),
            _condition(world, unit),
        )
        for unit in world.army(side)
    ]
    title = f"{about.name}: {counted(score(world, side), 'victory point')}"
    off = f" Switched off: {', '.join(about.without)}." * bool(about.without)
    return [
        Grid(("Unit", "Hex", "Strength", "Points", "Condition"), rows, title),
        Text(f"Spells discovered: {', '.join(about.knows) or 'none'}.{off}"),
    ]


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
        world = World(state, rules)
        blocks = [block for side in range(len(state.sides)) for block in _army(world, side)]
        cities = [
            f"{name} {hex}" + (f" ({state.sides[held].name})" if held is not None else "")
            for hex, name in state.map.cities
            for held in [world.cities.get(hex)]
        ]
        vortices = [f"{vortex} in {vortex.hex}" for vortex in state.vortices]
        for heading, items in (("Cities", cities), ("Vortices", vortices)):
            blocks += [Text(f"{heading}: {', '.join(items)}.")] * bool(items)
        now = "over" if state.phase == "over" else f"{state.sides[state.side].name}, {state.phase}"
        title = f"{state.title}, turn {state.turn} of {state.turns}: {now}"
        told = ("turn", "phase", "sides", "units", "vortices", "clogs", "cities")
        data = {name: getattr(state, name) for name in told}
        return Report(title, blocks, data | {"map": map_text(state.map)})

    def draw(self, state: Position, rules: Rules, viewer: int, picked: Sequence[str] = ()) -> str:
        world = World(state, rules)
        return drawing.draw(world, _picked(world, picked))

    def actions_at(
        self, state: Position, rules: Rules, picked: Sequence[str], x: float, y: float
    ) -> Sequence[Action]:
        world = World(state, rules)
        hex, units = hex_under(state.map, x, y), _picked(world, picked)
        if not (hex and units and (choice := choice_at(state, rules))):
            return ()
        return list(filter(choice.allows, dict.fromkeys(orders_at(world, units, hex))))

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
