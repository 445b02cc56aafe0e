"""The position in words and tables, with a map that a terminal can show."""

from collections.abc import Iterator
from textwrap import wrap

from warlore.board.hex import Hex
from warlore.board.hex_text import map_text, sketch
from warlore.engine.report import Block, Grid, Report, Text
from warlore.games.sorcerer.colours import LETTERS
from warlore.games.sorcerer.combat import printed_strength
from warlore.games.sorcerer.drawing import TERRAIN_KEY, top_unit
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.victory import score
from warlore.games.sorcerer.world import World, counted


def _where(world: World, hex: str) -> str:
    return f"{hex} {world.ground(hex)} {world.map.city_names.get(hex, '')}".rstrip()


def _condition(world: World, unit: Unit) -> Iterator[str]:
    if unit.depleted:
        yield "depleted"
    if unit.pinned:
        yield "pinned"
    if unit.layers:
        yield f"shield of {counted(unit.layers, 'layer')}"
    yield from (f"{clog.colour} clog" for clog in world.clogs if unit.name in clog.holds)
    yield from (f"{colour} safe after {counted(rolls, 'roll')}" for colour, rolls in unit.probation)
    yield from dict.fromkeys(spell.spell for spell in world.in_force if unit.name in spell.targets)


def _army(world: World, side: int) -> list[Block]:
    about = world.sides[side]
    rows = [
        (
            world.label(unit),
            _where(world, unit.hex),
            printed_strength(world, unit),
            world.points(unit),
            ", ".join(_condition(world, unit)),
        )
        for unit in world.army(side)
    ]
    title = f"{about.name}: {counted(score(world, side), 'victory point')}"
    off = f" Switched off: {', '.join(about.without)}." if about.without else ""
    return [
        Grid(("Unit", "Hex", "Strength", "Points", "Condition"), rows, title),
        Text(f"Spells discovered: {', '.join(about.knows) or 'none'}.{off}"),
    ]


def _map(world: World, viewer: int) -> Text:
    board, name = world.map, world.sides[viewer].name
    marks = {hex: "^" for hexside in board.mountains for hex in hexside}
    marks |= dict.fromkeys(board.city_names, "*")
    marks |= {vortex.hex: "@" for vortex in world.vortices.values()}
    shown: set[Hex] = set()

    def cell(hex: Hex) -> str:
        shown.add(hex)
        words = LETTERS[world.ground(hex)] + marks.get(hex, "")
        if not (units := world.hexes.get(hex)):
            return words
        ours = world.stack(hex, viewer)
        whose = "!" if not ours else "&" if len(ours) < len(units) else ":"
        return f"{words}{whose}{top_unit(world, ours or units).name}"

    army = world.army(viewer)
    around = top_unit(world, army).hex if army else next(iter(board.terrain))
    lines = [
        sketch(board, around, cell),
        TERRAIN_KEY,
        f"* city · @ vortex · top unit, :S1 {name}'s, !S1 an enemy's, &S1 both are there",
    ]
    if hexsides := [f"{a}/{b}" for a, b in board.mountains if a in shown or b in shown]:
        lines += wrap(f"^ beside mountains, which lie between {', '.join(hexsides)}", 80)
    if len(shown) < len(board.terrain):
        lines.append(f"This is the part round {around}. Type draw for the whole map.")
    return Text("\n".join(["", *lines]), "sketch")


def _lists(world: World) -> Iterator[Text]:
    holders = {hex: f" ({world.sides[side].name})" for hex, side in world.cities.items()}
    cities = [f"{name} {hex}{holders.get(hex, '')}" for hex, name in world.map.cities]
    vortices = [f"{vortex} in {vortex.hex}" for vortex in world.vortices.values()]
    for heading, items in (("Cities", cities), ("Vortices", vortices)):
        if items:
            yield Text(f"{heading}: {', '.join(items)}.")


def describe(world: World, viewer: int) -> Report:
    state = world.start
    blocks = [block for side in range(len(state.sides)) for block in _army(world, side)]
    blocks += [*_lists(world), _map(world, viewer)]
    now = "over" if state.phase == "over" else f"{state.sides[state.side].name}, {state.phase}"
    title = f"{state.title}, turn {state.turn} of {state.turns}: {now}"
    told = ("turn", "phase", "sides", "units", "vortices", "clogs", "converted", "cities")
    data = {name: getattr(state, name) for name in told}
    return Report(title, blocks, data | {"map": map_text(state.map)})
