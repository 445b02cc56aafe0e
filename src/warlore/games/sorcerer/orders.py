"""Orders worth proposing to a player. Whether each is legal is for its own `check` to say."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from warlore.board.hex import Hex
from warlore.games.sorcerer.clogs import Clog, Dissolve
from warlore.games.sorcerer.colours import COLOURS, Colour
from warlore.games.sorcerer.conjuring import Conjure, Convert, Restore, Teleport, Unpin
from warlore.games.sorcerer.learning import Teach
from warlore.games.sorcerer.movement import Move, Party, can_move
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.rows import PRINTED_SPELLS
from warlore.games.sorcerer.shields import Bolt, Shield
from warlore.games.sorcerer.spells import Cast, Discover
from warlore.games.sorcerer.vortices import Quell, Unleash
from warlore.games.sorcerer.world import Order, Stack, World

PROPOSED_MOVES = 2
SEARCH_RADII = (14, 200)
"""Goals are sought nearby first, so that far armies add nothing to the work."""
DETOUR = 10
"""How many points dearer than a straight line a planned route may be."""


class EndPhase(Order, frozen=True):
    """Finish moving and conjuring."""

    def __str__(self) -> str:
        return "End the phase"


def chart_colours(unit: Unit) -> list[Colour]:
    """Its colours but grey."""
    return [colour for colour in COLOURS if colour in unit.colours]


def sorcerers(world: World, units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if world.nature(unit) == "sorcerer"]


def move(units: Stack, to: Hex) -> Move:
    return Move(tuple(unit.name for unit in units), to)


def in_place(world: World, sorcerer: Unit) -> Iterator[Order]:
    """A sorcerer's magic that needs no aiming."""
    name, side, ground = sorcerer.name, world.sides[world.side], world.ground(sorcerer.hex)
    colours, stack = chart_colours(sorcerer), world.stack(sorcerer.hex, sorcerer.side)
    yield from (Restore(name, unit.name) for unit in stack if unit.depleted)
    yield from (Unpin(name, unit.name) for unit in stack if unit.pinned)
    for kind in world.rules.units.values():
        yield from (Conjure(name, colour, kind.name) for colour in colours if kind.cost)
    yield from (Convert(name, colour) for colour in colours if ground == "white")
    yield Unleash(name)
    if "vortex" in side.knows:
        any_colour = world.rules.vortex.colours == "any"
        yield from (Unleash(name, colour) for colour in (COLOURS if any_colour else colours))
    clogs = {clog.colour for clog in world.clogs if clog.hex == sorcerer.hex}
    yield from (Dissolve(name, colour) for colour in COLOURS if colour in clogs)
    for pupil in sorcerers(world, stack) if "learn" in side.knows else ():
        new = [colour for colour in colours if colour not in pupil.colours]
        for lesson in (*combinations(new, 1), *combinations(new, 2)):
            yield Teach(name, pupil.name, lesson)
    yield from (Discover(name, spell) for spell in world.rules.spells if spell not in side.knows)


def aimed(world: World, sorcerer: Unit, hex: Hex) -> Iterator[Order]:
    """A sorcerer's magic at one hex."""
    name, knows = sorcerer.name, world.sides[world.side].knows
    for side, stack in world.stacks(hex).items():
        if side == world.side:
            if "shield" in knows:
                yield Shield(name, stack[0].name)
        elif world.map.distance(sorcerer.hex, hex) <= world.rules.bolt.range:
            yield Bolt((name,), stack[0].name)
            for other in sorcerers(world, world.army(world.side)):
                if other.name > name:
                    yield Bolt((name, other.name), stack[0].name)
    if "clog" in knows and world.enemies(hex, world.side):
        yield Clog(name, hex)
    yield from (Quell(name, vortex.name) for vortex in world.vortices.values() if vortex.hex == hex)
    yield from (Cast(name, spell, hex) for spell in knows if spell not in PRINTED_SPELLS)


def occupied(world: World) -> list[Hex]:
    return list(dict.fromkeys([*world.hexes, *(v.hex for v in world.vortices.values())]))


def orders_at(world: World, units: Stack, hex: Hex) -> Iterator[Order]:
    """What pointing at a hex could mean for these units."""
    yield move(units, hex)
    casters = sorcerers(world, units)
    if len(units) == len(casters) == 1:
        yield move([u for u in world.stack(units[0].hex, world.side) if can_move(world, u)], hex)
        yield from aimed(world, casters[0], hex)
        yield Teleport(casters[0].name, hex)
        if hex == casters[0].hex:
            yield from in_place(world, casters[0])
    elif casters:
        for side, stack in world.stacks(hex).items():
            if side != world.side:
                yield Bolt(tuple(caster.name for caster in casters), stack[0].name)


def nearest_goals(world: World, unit: Unit, count: int) -> list[Hex]:
    """Cities still to take, and enemies."""
    board, side = world.map, unit.side
    for radius in SEARCH_RADII:
        cities = board.near(board.city_names, unit.hex, radius)
        goals = [hex for hex in cities if world.cities.get(hex) != side]
        stacks = board.near(world.hexes, unit.hex, radius)
        goals += [hex for hex in stacks if hex not in goals and world.enemies(hex, side)]
        if len(goals) >= count:
            break
    return sorted(goals, key=lambda hex: board.distance(unit.hex, hex))[:count]


def _moves(world: World, units: Stack) -> Iterator[Move]:
    points = min(world.points(unit) for unit in units)
    for goal in nearest_goals(world, units[0], PROPOSED_MOVES):
        if stop := toward(world, units, goal, points):
            yield move(units, stop)


def toward(world: World, units: Stack, goal: Hex, points: int) -> Hex | None:
    """Where so many points take them on the way to a goal, if anywhere."""
    party = Party(world, units)
    routes = party.routes(world.map.distance(party.start, goal) + DETOUR, goal)
    if goal in routes:
        stop = next(hex for hex in reversed(routes.to(goal)) if routes[hex][0] <= points)
    else:
        stop = min(party.routes(points), key=lambda hex: world.map.distance(hex, goal))
    return None if stop == party.start else stop


def proposals(world: World) -> Iterator[Order]:
    yield EndPhase()
    army = world.army(world.side)
    for hex in dict.fromkeys(unit.hex for unit in army):
        movers = [unit for unit in world.stack(hex, world.side) if can_move(world, unit)]
        for unit in movers:
            yield from dict.fromkeys(_moves(world, [unit]))
        if len(movers) > 1:
            yield from dict.fromkeys(_moves(world, movers))
    for sorcerer in sorcerers(world, army):
        if world.points(sorcerer):
            yield from in_place(world, sorcerer)
            for hex in occupied(world):
                yield from aimed(world, sorcerer, hex)
