"""The sensible bot's rules of thumb. Worth is counted in steps of loss."""

from collections.abc import Iterator
from itertools import combinations
from random import Random

from msgspec.structs import replace

from warlore import dice
from warlore.board.hex import DIRECTIONS, Hex
from warlore.engine import effects
from warlore.engine.effects import Effect
from warlore.engine.rulebook import Rules, remembered
from warlore.games.sorcerer.attrition import sheltered
from warlore.games.sorcerer.clogs import Clog, Dissolve
from warlore.games.sorcerer.colours import COLOURS, Colour, spell_value, value
from warlore.games.sorcerer.combat import Attack, attack_on
from warlore.games.sorcerer.conjuring import Conjure, Convert, Restore, Unpin, counters_left
from warlore.games.sorcerer.learning import Teach
from warlore.games.sorcerer.movement import Party, can_move
from warlore.games.sorcerer.orders import chart_colours, move, nearest_goals, sorcerers, toward
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.rows import PRINTED_SPELLS, Spell
from warlore.games.sorcerer.shields import Bolt, Shield, layers_on
from warlore.games.sorcerer.spells import Cast, Discover, targets
from warlore.games.sorcerer.vortices import Quell, Unleash, follow, victims
from warlore.games.sorcerer.world import Order, Stack, World

PIN = 0.25
CITY = 2.0
GOALS_WEIGHED = 5
WORTH_A_BOLT = 0.6
WORTH_A_CLOG = 3
"""The least that it should add to an exit cost."""
ENOUGH_VORTICES = 6
DANGER = 10
"""An enemy sorcerer this near can walk up and throw a bolt."""
KEPT_FOR_MAGIC = 7
ESCORT_POINTS = 8
"""Slower units are left to walk alone."""


@remembered
def _harm(rules: Rules, attack: Attack, steps: int) -> float:
    results = attack.results(rules)
    return sum(min(r.steps, steps) + PIN * r.pinned for r in results) / len(results)


def harm(world: World, attackers: Stack, defenders: Stack) -> float:
    """The mean loss from one attack, with sorcerers counting double."""
    steps = sum(2 - unit.depleted for unit in defenders)
    mean = _harm(world.rules, attack_on(world, attackers, defenders), steps)
    return mean * (1 + len(sorcerers(world, defenders)) / len(defenders))


def _foes(world: World, unit: Unit, radius: int) -> list[Stack]:
    return [
        stack
        for hex in world.map.near(world.hexes, unit.hex, radius)
        for side, stack in world.stacks(hex).items()
        if side != unit.side
    ]


def _prize(world: World, party: Stack, hex: Hex) -> float:
    """What they gain by ending their move in a hex."""
    side = party[0].side
    city = hex in world.map.city_names and world.cities.get(hex) != side
    if not (enemies := world.enemies(hex, side)):
        return CITY if city and not any(u not in party for u in world.stack(hex, side)) else 0
    ours = [replace(unit, hex=hex) for unit in party]
    ours += [unit for unit in world.stack(hex, side) if unit not in party]
    gain = harm(world, ours, enemies) - harm(world, enemies, ours)
    return gain + (CITY if gain > 0.5 and (city or world.has(enemies, "fortress")) else 0)


def _goal(world: World, party: Stack, pace: int) -> Hex | None:
    """The city or enemy with the best prize for the turns that it takes to get there."""
    start, board = party[0].hex, world.map
    best, goal = 0.0, None
    for hex in nearest_goals(world, party[0], GOALS_WEIGHED):
        worth = _prize(world, party, hex) / (1 + board.distance(start, hex) / pace) ** 2
        if worth > best:
            best, goal = worth, hex
    return goal


def for_troops(world: World, unit: Unit) -> Iterator[Order]:
    stack = world.stack(unit.hex, unit.side)
    if world.has(stack, "fortress") and len(stack) <= 2:
        return
    nature, points, board = world.nature(unit), world.points(unit), world.map
    goal = _goal(world, [unit], points if nature == "human" else max(1, points // 3))
    if nature == "human":
        if goal and (stop := toward(world, [unit], goal, points)):
            yield move([unit], stop)
        return

    def appeal(hex: Hex) -> float:
        ground = world.ground(hex)
        risk = 2 if ground == "white" else value(world.rules, unit.colours[0], ground) / 9
        busy = hex in world.hexes or hex in board.city_names
        far = board.distance(hex, goal) / 3 if goal else 0
        return (_prize(world, [unit], hex) if busy else 0) - risk - far

    if (best := max(Party(world, [unit]).routes(points), key=appeal)) != unit.hex:
        yield move([unit], best)


def for_sorcerer(world: World, sorcerer: Unit, random: Random) -> Iterator[Order]:
    name, side = sorcerer.name, sorcerer.side
    stack, foes = world.stack(sorcerer.hex, side), _foes(world, sorcerer, DANGER)
    knows = world.sides[side].knows
    if sorcerer.pinned:
        yield Unpin(name, name)
    if sorcerer.depleted:
        yield Restore(name, name)
    yield from _bolts(world, sorcerer)
    yield from _own_spells(world, sorcerer)
    studious = _studious(world, sorcerer, stack)
    if not sorcerer.spent and not world.enemies(sorcerer.hex, side):
        yield from _lessons(world, sorcerer, stack) if "learn" in knows else ()
        yield from _research(world, sorcerer, random) if studious else ()
    yield from (Restore(name, unit.name) for unit in stack if unit.depleted)
    yield from (Unpin(name, unit.name) for unit in stack if unit.pinned)
    for clog in world.clogs:
        if clog.hex == sorcerer.hex and clog.side != side and len(clog.holds) > 1:
            yield from (Dissolve(name, colour) for colour in COLOURS if colour == clog.colour)
    if "clog" in knows and world.ground(sorcerer.hex) in sorcerer.colours:
        yield from _clogs(world, sorcerer, foes, near=not sorcerer.moved and not studious)
    if not (sorcerer.moved or sorcerer.pinned or studious):
        yield from _advance(world, sorcerer, stack)
    if "shield" in knows and _threatened(world, stack, foes):
        yield Shield(name, name)
    if world.ground(sorcerer.hex) == "white":
        yield from (Convert(name, colour) for colour in chart_colours(sorcerer))
    if "vortex" in knows and all(v.hex != sorcerer.hex for v in world.vortices.values()):
        worth = {
            colour: vortex_worth(world, sorcerer, colour) for colour in chart_colours(sorcerer)
        }
        yield from (
            Unleash(name, c) for c in sorted(worth, key=lambda c: -worth[c]) if worth[c] > 0
        )
    yield from _conjurings(world, sorcerer)
    for vortex in world.vortices.values():
        if vortex.side != side and world.map.distance(vortex.hex, sorcerer.hex) <= 1:
            yield Quell(name, vortex.name)


def _bolts(world: World, sorcerer: Unit) -> Iterator[Order]:
    rules = world.rules.bolt
    if world.points(sorcerer) < rules.cost:
        return
    shots = []
    for stack in _foes(world, sorcerer, rules.range):
        ready = [
            unit
            for hex in world.map.near(world.hexes, stack[0].hex, rules.range)
            for unit in sorcerers(world, world.stack(hex, sorcerer.side))
            if world.points(unit) >= rules.cost
        ]
        bolts = sum(world.points(unit) // rules.cost for unit in ready)
        if layers_on(stack) >= bolts:
            continue
        for casters in ([sorcerer], *([sorcerer, other] for other in ready if other != sorcerer)):
            worth = harm(world, casters, stack) / len(casters)
            shots.append((worth, Bolt(tuple(unit.name for unit in casters), stack[0].name)))
    shots.sort(key=lambda shot: -shot[0])
    yield from (bolt for worth, bolt in shots if worth >= WORTH_A_BOLT)


def _unknown(world: World, side: int) -> list[Spell]:
    about = world.sides[side]
    return [s for s in world.rules.spells.values() if s.name not in about.knows + about.without]


def _studious(world: World, sorcerer: Unit, stack: Stack) -> bool:
    """All study at first. After that the junior does, while there is time to use what he finds."""
    turn, turns = world.start.turn, world.start.turns
    if turn > turns * 2 // 3 or not _unknown(world, sorcerer.side):
        return False
    if turn == 1:
        return True
    if not world.has(stack, "fortress"):
        return False
    *seniors, junior = sorcerers(world, world.army(sorcerer.side))
    return bool(seniors) and sorcerer == junior


def _research(world: World, sorcerer: Unit, random: Random) -> Iterator[Order]:
    """The safer spells first, as a rule; teaching only while there is someone at hand to teach."""
    class_met = len(sorcerers(world, world.stack(sorcerer.hex, sorcerer.side))) > 1
    spells = [s for s in _unknown(world, sorcerer.side) if s.name != "learn" or class_met]
    spells.sort(key=lambda spell: spell.grade + 3 * random.random())
    if not sorcerer.depleted:
        yield from (Discover(sorcerer.name, spell.name) for spell in spells)


def _lessons(world: World, teacher: Unit, stack: Stack) -> Iterator[Order]:
    """One colour early on, as it is likelier to stay; a crash course when a fight is at hand."""
    late = world.start.turn > world.start.turns // 2
    for pupil in sorcerers(world, stack):
        if len(pupil.colours) == 1:
            new = [colour for colour in chart_colours(teacher) if colour not in pupil.colours]
            for size in (2, 1) if late else (1,):
                yield from (Teach(teacher.name, pupil.name, c) for c in combinations(new, size))


def _clogs(world: World, sorcerer: Unit, foes: list[Stack], near: bool) -> Iterator[Order]:
    """On the biggest drag for the distance; one who has still to move spares few points."""
    colour, aims = world.ground(sorcerer.hex), []
    for stack in foes:
        hex = stack[0].hex
        drag = spell_value(world.rules, colour, world.ground(hex))
        held = sum(world.nature(unit) == "magical" for unit in stack)
        hexes = world.map.distance(sorcerer.hex, hex)
        if held and drag >= WORTH_A_CLOG and (hexes <= 3 or not near):
            aims.append((drag * held / (2 + hexes), hex))
    yield from (Clog(sorcerer.name, hex) for _, hex in sorted(aims, reverse=True))


def _advance(world: World, sorcerer: Unit, stack: Stack) -> Iterator[Order]:
    escorts = [
        unit
        for unit in stack
        if world.nature(unit) == "magical"
        and can_move(world, unit)
        and world.points(unit) >= ESCORT_POINTS
    ]
    party = [sorcerer, *escorts]
    points = min(map(world.points, party))
    if not (goal := _goal(world, party, points)):
        return
    if world.map.distance(sorcerer.hex, goal) > points:
        points = min(points, world.points(sorcerer) - KEPT_FOR_MAGIC)
    stop = toward(world, party, goal, points) if points > 0 else None
    if stop and _prize(world, party, stop) >= 0:
        yield move(party, stop)


def _threatened(world: World, stack: Stack, foes: list[Stack]) -> bool:
    """Whether more harmful bolts could come than the stack has layers."""
    hex, bolts = stack[0].hex, 0
    for enemy in sorcerers(world, (unit for foe in foes for unit in foe)):
        hexes = world.map.distance(enemy.hex, hex)
        if harm(world, [enemy], stack) >= WORTH_A_BOLT:
            spare = world.allowance(enemy) - max(0, hexes - world.rules.bolt.range)
            bolts += max(0, spare) // world.rules.bolt.cost
            if bolts > layers_on(stack):
                return True
    return False


def vortex_worth(world: World, sorcerer: Unit, colour: Colour) -> int:
    """Enemies less friends in the way of its first move, with each at its value there."""
    moves = (follow(world, sorcerer.hex, direction) for direction in DIRECTIONS)
    struck = victims(world, colour, [hex for one in moves for hex in one.attacked(world.rules)])
    return sum(
        spell_value(world.rules, colour, world.ground(unit.hex))
        * (-1 if unit.side == sorcerer.side else 1)
        for unit in struck
    )


def _conjurings(world: World, sorcerer: Unit) -> Iterator[Order]:
    points, ground = world.points(sorcerer), world.ground(sorcerer.hex)
    kinds = [
        k for k in world.rules.units.values() if k.nature == "magical" and 0 < k.cost <= points
    ]
    for kind in sorted(kinds, key=lambda kind: -kind.strength[0] * kind.points[0] / kind.cost):
        for colour in sorted(chart_colours(sorcerer), key=lambda colour: colour != ground):
            yield Conjure(sorcerer.name, colour, kind.name)


def _benefit(world: World, effect: Effect, unit: Unit) -> float:
    """Roughly what an effect does for a unit that it falls on."""
    match effect:
        case effects.Modify(what, by):
            return by * {"strength": 0.3, "points": 0.1, "exit_cost": -0.3}[what]
        case effects.Turn(result, into):
            harms = {"nothing": 0, "pin": PIN, "loss": 1}
            return (harms[result] - harms[into]) / 2
        case effects.Set(status) | effects.Clear(status):
            has, worth = {
                "pinned": (unit.pinned, -2 * PIN),
                "depleted": (unit.depleted, -1),
                "flying": (world.kind(unit).flies, PIN),
                "sheltered": (sheltered(world, unit, True), 2 * PIN),
            }[status]
            return worth * (isinstance(effect, effects.Set) - has)
        case effects.Destroy():
            return unit.depleted - 2
    return 0


def spell_worth(world: World, sorcerer: Unit, spell: Spell, hex: Hex) -> float:
    """Judged from its effects alone, so that the bot can cast a spell that a player wrote."""
    total = 0.0
    for effect in spell.effects:
        units = [sorcerer] if effect.on == "caster" else targets(world, spell, hex)
        signs = [1 if unit.side == sorcerer.side else -1 for unit in units]
        match effect:
            case effects.Damage(amount):
                total -= float(dice.odds(amount).mean()) * sum(signs) / max(1, len(signs))
            case effects.Summon(what, count):
                total += min(count, counters_left(world, world.rules.units[what]))
            case effects.Terrain(into):
                ground = world.ground(sorcerer.hex if effect.on == "caster" else hex)
                total += ground == "white" and into in COLOURS
                for unit, sign in zip(units, signs, strict=True):
                    for colour in unit.colours[:1]:
                        gain = value(world.rules, colour, into) - value(world.rules, colour, ground)
                        total += sign * gain / 6
            case _:
                total += sum(
                    s * _benefit(world, effect, u) for u, s in zip(units, signs, strict=True)
                )
    return total


def _own_spells(world: World, sorcerer: Unit) -> Iterator[Order]:
    casts = []
    for name in world.sides[sorcerer.side].knows:
        if name not in PRINTED_SPELLS:
            spell = world.rules.spells[name]
            for hex in world.map.near(world.hexes, sorcerer.hex, spell.range):
                casts.append((spell_worth(world, sorcerer, spell, hex), name, hex))
    casts.sort(reverse=True)
    yield from (Cast(sorcerer.name, name, hex) for worth, name, hex in casts if worth >= PIN)
