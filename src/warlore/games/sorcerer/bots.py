"""Bots. Each suggests orders, best first, and plays the first that the rules allow."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from warlore.board.hex import Hex
from warlore.engine.rulebook import Rules
from warlore.engine.table import Choice
from warlore.games.sorcerer import tactics
from warlore.games.sorcerer.conjuring import Teleport
from warlore.games.sorcerer.movement import can_move
from warlore.games.sorcerer.orders import EndPhase, aimed, in_place, move, occupied
from warlore.games.sorcerer.position import Position, Unit
from warlore.games.sorcerer.vortices import FreeVortex
from warlore.games.sorcerer.world import Order, World

RANDOM_TRIES = 6


def _first_allowed(choice: Choice[Any], orders: Iterable[Order]) -> Order:
    return next(filter(choice.allows, orders), EndPhase())


def sensible(position: Position, choice: Choice[Any], rules: Rules, random: Random) -> Any:
    """Plays by rules of thumb: sorcerers first, as they may take troops with them."""
    world = World(position, rules)
    if position.offers:
        offer = position.offers[0]
        worth = tactics.vortex_worth(world, world.units[offer.sorcerer], offer.colour)
        return FreeVortex(worth > 0 and len(world.vortices) < tactics.ENOUGH_VORTICES)
    if position.phase != "magic":
        return choice.options[0]

    def orders() -> Iterator[Order]:
        for unit in _in_order(world):
            if world.nature(unit) == "sorcerer":
                yield from tactics.for_sorcerer(world, unit, random)
            elif not (unit.moved or unit.pinned):
                yield from tactics.for_troops(world, unit)

    return _first_allowed(choice, orders())


def _in_order(world: World) -> Iterator[Unit]:
    """Units with points, from the last to have acted, so that idle ones are not weighed anew."""
    casters: list[Unit] = []
    troops: list[Unit] = []
    for unit in world.army(world.side):
        (casters if world.nature(unit) == "sorcerer" else troops).append(unit)
    casters.sort(key=lambda unit: -len(unit.colours))
    escorted = {unit.hex for unit in casters}
    acted = [unit.spent > 0 for unit in casters]
    acted += [unit.moved and unit.hex not in escorted for unit in troops]
    last = max((place for place, has in enumerate(acted) if has), default=0)
    queue = casters + troops
    return filter(world.points, queue[last:] + queue[:last])


def _somewhere_near(world: World, unit: Unit, random: Random) -> Hex:
    hex = unit.hex
    for _ in range(random.randint(1, world.points(unit))):
        hex = random.choice(world.map.exits(hex) or [(hex, False)])[0]
    return hex


def _whims(world: World, random: Random) -> Iterator[Order]:
    army = [unit for unit in world.army(world.side) if world.points(unit)]
    for _ in range(RANDOM_TRIES):
        if (unit := random.choice([*army, None])) is None:
            return
        if world.nature(unit) == "sorcerer" and random.random() < 0.5:
            magic = [
                *in_place(world, unit),
                Teleport(unit.name, _somewhere_near(world, unit, random)),
            ]
            magic += (order for hex in occupied(world) for order in aimed(world, unit, hex))
            yield from random.sample(magic, len(magic))
        others = [u for u in world.stack(unit.hex, unit.side) if u != unit and can_move(world, u)]
        party = [unit, *(other for other in others if random.random() < 0.3)]
        yield move(party, _somewhere_near(world, unit, random))


def at_random(position: Position, choice: Choice[Any], rules: Rules, random: Random) -> Any:
    """Picks a piece, then anything that it may do; unlike the options, that may be any move."""
    if position.phase != "magic":
        return random.choice(choice.options)
    return _first_allowed(choice, _whims(World(position, rules), random))
