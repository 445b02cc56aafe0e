"""What any sorcerer can do with his points: conjure, restore, unpin, convert and teleport."""

from typing import Annotated

from warlore.board.hex import Hex
from warlore.engine.fields import About
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.sorcerer.colours import Colour, Ground
from warlore.games.sorcerer.position import Converted, Unit
from warlore.games.sorcerer.rows import Kind
from warlore.games.sorcerer.world import HexNumber, Magic, UnitName, World

RULE = "Conjuring"
OwnColour = Annotated[Colour, About("one of his colours")]


def require_colour(sorcerer: Unit, colour: Colour, rule: str) -> None:
    if colour not in sorcerer.colours:
        raise Illegal(f"{colour} is not one of {sorcerer.name}'s colours", rule)


def counters_left(world: World, kind: Kind) -> int:
    return kind.most - sum(unit.kind == kind.name for unit in world.army(world.side))


def bring(world: World, kind: Kind, hex: Hex, colour: Ground) -> Unit:
    """A new unit, which has no points until its next turn."""
    unit = world.add_unit(kind, world.side, hex, () if kind.nature == "human" else (colour,))
    return world.pay(unit, world.allowance(unit))


class Conjure(Magic, frozen=True):
    """Conjure a unit in the sorcerer's hex."""

    colour: OwnColour
    kind: Annotated[str, About("what to conjure", rows="units")]

    def __str__(self) -> str:
        return f"{self.sorcerer} conjures: {self.colour} {self.kind}"

    def check(self, world: World) -> tuple[Unit, Kind]:
        sorcerer, kind = world.sorcerer(self.sorcerer), world.rules.units[self.kind]
        if not kind.cost:
            raise Illegal(f"no {kind.name} can be conjured", RULE)
        world.afford(sorcerer, kind.cost, RULE)
        require_colour(sorcerer, self.colour, RULE)
        ground = world.ground(sorcerer.hex)
        where = world.rules.conjuring.hexes
        on_white = where == "own or white" and ground == "white"
        if not (ground == self.colour or on_white or where == "any"):
            raise Illegal(f"nothing {self.colour} can be conjured on {ground}", RULE)
        if kind.nature == "fortress" and world.has(world.hexes[sorcerer.hex], "fortress"):
            raise Illegal(f"{sorcerer.hex} has a fortress already", RULE)
        if counters_left(world, kind) < 1:
            raise Illegal(f"a side has only {kind.most} {kind.name} counters", RULE)
        return sorcerer, kind

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, kind = self.check(world)
        world.pay(sorcerer, kind.cost)
        unit = bring(world, kind, sorcerer.hex, self.colour)
        table.log(f"{sorcerer.name} conjures the {world.label(unit)} in {unit.hex}.", RULE)


def _tended(world: World, name: str, patient: str, cost: int) -> tuple[Unit, Unit]:
    sorcerer, unit = world.sorcerer(name), world.own(patient)
    world.afford(sorcerer, cost, RULE)
    if unit.hex != sorcerer.hex:
        raise Illegal(f"{unit.name} is not in {sorcerer.name}'s hex", RULE)
    return sorcerer, unit


class Restore(Magic, frozen=True):
    """Bring a depleted unit in his hex back to full strength."""

    unit: UnitName

    def __str__(self) -> str:
        return f"{self.sorcerer} restores {self.unit}"

    def check(self, world: World) -> tuple[Unit, Unit]:
        sorcerer, unit = _tended(world, self.sorcerer, self.unit, world.rules.conjuring.restore)
        if not unit.depleted:
            raise Illegal(f"{unit.name} is not depleted", RULE)
        return sorcerer, unit

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, unit = self.check(world)
        world.pay(sorcerer, world.rules.conjuring.restore)
        world.change(unit, depleted=False)
        table.log(f"{sorcerer.name} restores {unit.name} to full strength.", RULE)


class Unpin(Magic, frozen=True):
    """Free a pinned unit in his hex."""

    unit: UnitName

    def __str__(self) -> str:
        return f"{self.sorcerer} unpins {self.unit}"

    def check(self, world: World) -> tuple[Unit, Unit]:
        sorcerer, unit = _tended(world, self.sorcerer, self.unit, world.rules.conjuring.unpin)
        if not unit.pinned:
            raise Illegal(f"{unit.name} is not pinned", RULE)
        return sorcerer, unit

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, unit = self.check(world)
        world.pay(sorcerer, world.rules.conjuring.unpin)
        world.change(unit, pinned=False)
        table.log(f"{sorcerer.name} unpins {unit.name}.", RULE)


class Convert(Magic, frozen=True):
    """Turn the white hex that he stands on to a colour."""

    colour: OwnColour

    def __str__(self) -> str:
        return f"{self.sorcerer} converts his hex to {self.colour}"

    def check(self, world: World) -> Unit:
        sorcerer = world.sorcerer(self.sorcerer)
        if world.ground(sorcerer.hex) != "white":
            raise Illegal(f"{sorcerer.name} does not stand on a white hex", RULE)
        require_colour(sorcerer, self.colour, RULE)
        world.afford(sorcerer, world.rules.conjuring.convert, RULE)
        return sorcerer

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer = world.pay(self.check(world), world.rules.conjuring.convert)
        world.converted[sorcerer.hex] = Converted(sorcerer.hex, self.colour, world.side)
        table.log(f"{sorcerer.name} converts {sorcerer.hex} from white to {self.colour}.", RULE)


class Teleport(Magic, frozen=True):
    """Leap between two hexes of one of his colours."""

    to: HexNumber

    def __str__(self) -> str:
        return f"{self.sorcerer} teleports to {self.to}"

    def check(self, world: World) -> tuple[Unit, Hex]:
        sorcerer, to = world.sorcerer(self.sorcerer), world.map.find(self.to)
        world.afford(sorcerer, world.rules.conjuring.teleport, RULE)
        ground = world.ground(sorcerer.hex)
        if sorcerer.pinned:
            raise Illegal(f"{sorcerer.name} cannot move while pinned", "Combat")
        if ground not in sorcerer.colours or world.ground(to) != ground or to == sorcerer.hex:
            raise Illegal("a sorcerer teleports between two hexes of one of his colours", RULE)
        return sorcerer, to

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, to = self.check(world)
        world.pay(sorcerer, world.rules.conjuring.teleport)
        world.change(sorcerer, hex=to, moved=True)
        table.log(f"{sorcerer.name} teleports from {sorcerer.hex} to {to}.", RULE)
