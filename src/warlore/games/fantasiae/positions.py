"""A position set up by hand, from a TOML file."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Struct

from warlore.board.tabletop import Area, Base, Tabletop
from warlore.engine.convert import build, pick
from warlore.engine.fields import About
from warlore.engine.files import File
from warlore.engine.house import refuse_house_rule
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, TooBig, at
from warlore.games.fantasiae.battle import Battle
from warlore.games.fantasiae.deployment import Labels, known_rituals
from warlore.games.fantasiae.pieces import MAX_ELEMENTS, Element, Side
from warlore.games.fantasiae.rows import break_point, is_personality, troop_type
from warlore.games.fantasiae.troops import born_with, profile

MAX_TERRAIN = 200
MAX_CORNERS = 100

Measure = Annotated[float, About("in base widths", 0, 2000)]
Size = Annotated[float, About("in base widths", 0.5, 2000)]
Degrees = Annotated[float, About("clockwise from up", -360, 360)]


class Placed(Struct):
    type: str
    x: Measure
    y: Measure
    facing: Degrees | None = None
    count: Annotated[int, About("in a line, to the right of the first", 1, MAX_ELEMENTS)] = 1
    name: str = ""
    rank: Literal["general", "sub-general", ""] = ""
    command: Annotated[int, About(least=1, most=100)] = 1
    level: Annotated[int | None, About("a mage's", 0, 20)] = None
    traits: tuple[str, ...] = ()
    depleted: bool = False


class Force(Struct):
    element: tuple[Placed, ...]
    name: str = ""
    break_point: Annotated[int | None, About(least=1)] = None
    losses: Annotated[int, About(least=0)] = 0
    rituals: tuple[str, ...] = ()


class Piece(Struct):
    kind: str
    x: Measure | None = None
    y: Measure | None = None
    width: Size = 3
    depth: Size = 3
    facing: Degrees = 0
    outline: tuple[tuple[Measure, Measure], ...] = ()


class Position(Struct):
    army: tuple[Force, ...]
    terrain: tuple[Piece, ...] = ()
    width: Annotated[float, About(least=4, most=2000)] = 24
    depth: Annotated[float, About(least=4, most=2000)] = 16
    player: Annotated[int, About("the army whose bound it is", 1, 2)] = 1
    phase: Literal["pips", "move", "magic", "shoot", "fight"] = "pips"
    pips: tuple[Annotated[int, About("for each of its commands", 0, 40)], ...] = ()


def _area(piece: Piece, rules: Rules) -> Area:
    kind = rules.terrain[piece.kind]
    if piece.outline:
        if not 3 <= len(piece.outline) <= MAX_CORNERS:
            raise BadInput(f"an outline has from 3 to {MAX_CORNERS} corners")
        if not (area := Area(kind.name, piece.outline)).shape.is_valid:
            raise BadInput("its outline crosses itself")
        return area
    if piece.x is None or piece.y is None:
        raise BadInput("give its centre as x and y, or its corners as outline")
    within = Base(piece.x, piece.y, piece.facing, piece.width, piece.depth)
    return Area.oval(kind.name, within) if kind.form == "oval" else Area(kind.name, within.corners)


def _elements(placed: Placed, side: int, labels: Labels, rules: Rules) -> Iterator[Element]:
    row = profile(rules, placed.type).row
    named = (*born_with(rules, placed.type), *placed.traits)
    traits = tuple(pick("trait", trait, rules.traits) for trait in named)
    facing = 180.0 * side if placed.facing is None else placed.facing % 360
    level = int(row.name == troop_type(rules, "Mage")) if placed.level is None else placed.level
    for n in range(placed.count):
        yield Element(
            labels.next(row.name),
            placed.name or placed.type,
            row.name,
            side,
            placed.command - 1,
            Base(placed.x, placed.y, facing, 1.0, row.depth).moved(0, n),
            placed.rank,
            level,
            traits,
            is_personality(rules, row.name),
            placed.depleted,
        )


def _check_places(battle: Battle, rules: Rules) -> None:
    field = battle.laid_out(rules)
    for i, element in enumerate(battle.elements):
        base = element.base
        if not field.has_room(i, base):
            others = (battle.elements[j] for j in field.touching(i))
            under = next((other.name for other in others if other.base.overlaps(base)), "")
            where = "in impassable terrain" if battle.table.holds(base) else "off the table"
            problem = f"overlaps {under}" if under else f"is {where}"
            raise BadInput(f"{element.name} at {base.x:g}, {base.y:g} (its centre) {problem}")


def read_position(file: File, rules: Rules, swapped: bool = False) -> Battle:
    """If `swapped`, the other army has the first bound."""
    data = file.toml()
    with at(file.name):
        refuse_house_rule(data, "a position")
        position = build(Position, data)
        if len(position.army) != 2 or not all(force.element for force in position.army):
            raise BadInput("a position has two [[army]] tables, each with an [[army.element]]")
        bases = [sum(placed.count for placed in force.element) for force in position.army]
        if sum(bases) > MAX_ELEMENTS or len(position.terrain) > MAX_TERRAIN:
            raise TooBig(
                f"the limits are {MAX_ELEMENTS:,} elements and {MAX_TERRAIN} pieces of terrain"
            )
        labels, sides, elements, terrain = Labels(rules), [], list[Element](), []
        for side, force in enumerate(position.army):
            with at(f"army {side + 1}"):
                for number, placed in enumerate(force.element, 1):
                    with at(f"element {number}"):
                        elements += _elements(placed, side, labels, rules)
                breaks = force.break_point or break_point(rules, bases[side])
                commands = max(placed.command for placed in force.element)
                rituals = known_rituals(rules, force.rituals)
                sides.append(
                    Side(force.name or f"Army {side + 1}", breaks, commands, rituals, force.losses)
                )
        for number, piece in enumerate(position.terrain, 1):
            with at(f"terrain {number}"):
                terrain.append(area := _area(piece, rules))
                left, top = area.shape.bounds[:2]
                if left >= position.width or top >= position.depth:
                    raise BadInput("it is off the table")
        player, phase = position.player - 1, position.phase
        none = (0,) * sides[player].commands
        if phase == "pips" and position.pips:
            phase = "move"
        if phase in ("move", "magic") and len(position.pips) != len(none):
            raise BadInput(f"pips: give one number for each of the player's {len(none)} commands")
        if swapped:
            player, phase = 1 - player, "pips"
        battle = Battle(
            (sides[0], sides[1]),
            Tabletop(position.width * 1.0, position.depth * 1.0, tuple(terrain)),
            tuple(elements),
            defender=0,
            player=player,
            phase=phase,
            bound=int(phase != "pips"),
            pips=position.pips if phase == "move" else none,
            saved=position.pips if phase == "magic" else none,
        )
        _check_places(battle, rules)
    return battle
