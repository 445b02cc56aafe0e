"""2.00 Clogged Feet and Clipped Wings."""

from collections.abc import Iterable
from typing import Annotated

from msgspec.structs import replace

from warlore.board.hex import Hex, distance, hex_number
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal, at
from warlore.games.sorcerer.colours import Colour, spell_value
from warlore.games.sorcerer.position import Clogged, Unit
from warlore.games.sorcerer.rows import Spell
from warlore.games.sorcerer.world import HexNumber, Magic, World, names


class Cost(Outcome, frozen=True):
    cost: Annotated[int, About("movement points", bad=True)]


def price(spell: Spell, hexes: int, rule: str = "") -> int:
    """What a spell costs at a distance."""
    if hexes > spell.range:
        raise Illegal(
            f"the target is {hexes} hexes away, and {spell.called} reaches {spell.range}", rule
        )
    return spell.cost + spell.per_hex * hexes


@procedure
def clog_cost(
    table: Table,
    caster: Annotated[str, About("the sorcerer's hex", usual=("1213",))],
    target: Annotated[str, About("the target's hex", usual=("1213", "0911", "1722"))],
) -> Cost:
    """What a sorcerer pays to cast Clogged Feet and Clipped Wings on another hex."""
    with at("caster"):
        caster = hex_number(caster)
    with at("target"):
        target = hex_number(target)
    hexes = distance(caster, target, table.rules.map.low_columns)
    cost = price(table.rules.spells["clog"], hexes, "2.14")
    table.log(f"From {caster} to {target} is a range of {hexes}: {cost} points.", "2.13")
    return Cost(cost)


def drag(rules: Rules, colours: Iterable[str], ground: str) -> int:
    """What clogs of these colours add to the cost of leaving a hex (2.21)."""
    values = [spell_value(rules, colour, ground) for colour in colours]
    return sum(values) if rules.clog.stacking == "add" else max(values)


def clogs_on(world: World, unit: Unit, hex: Hex, passing: bool) -> set[str]:
    """The colours that slow a magical unit out of a hex, which it starts in or is passing."""

    def slows(clog: Clogged) -> bool:
        if clog.side == unit.side and world.rules.clog.friendly != "passing":
            return bool(world.rules.clog.friendly == "always")
        return passing or unit.name in clog.holds

    return {clog.colour for clog in world.clogs if clog.hex == hex and slows(clog)}


class Clog(Magic, frozen=True):
    """Cast Clogged Feet and Clipped Wings (2.00)."""

    target: HexNumber
    units: Annotated[tuple[str, ...], About("only these units there, if not all")] = ()

    def __str__(self) -> str:
        return f"{self.sorcerer} clogs {', '.join(self.units) or 'the enemy'} in {self.target}"

    def check(self, world: World) -> tuple[Unit, int, list[Unit]]:
        sorcerer, spell = world.caster(self.sorcerer, "clog")
        colour, hex = world.ground(sorcerer.hex), world.map.find(self.target)
        if colour == "grey":
            raise Illegal("a clog cannot be cast in a grey hex", "2.12")
        if colour not in sorcerer.colours:
            raise Illegal(f"{sorcerer.name} stands on {colour}, not on a colour of his", "2.11")
        cost = price(spell, world.map.distance(sorcerer.hex, hex), "2.14")
        world.afford(sorcerer, cost, "2.13")
        if not (enemies := world.enemies(hex, world.side)):
            raise Illegal(f"there is no enemy in {hex}, and a clog needs a unit", "2.32, note")
        magical = [unit for unit in enemies if world.nature(unit) == "magical"]
        chosen = [world.unit(name) for name in self.units]
        if not magical or any(unit not in magical for unit in chosen):
            raise Illegal(f"only enemy magical units in {hex} can be clogged", "2.00")
        held = {name for clog in world.clogs if clog.colour == colour for name in clog.holds}
        free = [unit for unit in magical if unit.name not in held and unit in (chosen or magical)]
        if not free:
            raise Illegal(f"a {colour} clog holds them already", "clog.stacking")
        return sorcerer, cost, free

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, cost, units = self.check(world)
        hex, colour = units[0].hex, world.ground(sorcerer.hex)
        world.pay(sorcerer, cost)
        world.note_cast("clog")
        clog = Clogged(hex, colour, world.side, ())
        same = [old for old in world.clogs if replace(old, holds=()) == clog]
        holds = (*(name for old in same for name in old.holds), *(unit.name for unit in units))
        world.clogs = (*(c for c in world.clogs if c not in same), replace(clog, holds=holds))
        extra = spell_value(world.rules, colour, world.ground(hex))
        table.log(
            f"{sorcerer.name} pays {cost} to lay a {colour} clog on {names(units)}: "
            f"{extra} more to leave {hex}.",
            "2.11, 2.12, 2.13, 2.14, 2.21",
        )


class Dissolve(Magic, frozen=True):
    """Dissolve a clog in the sorcerer's hex (2.31)."""

    colour: Annotated[Colour, About("of the clog in his hex")]

    def __str__(self) -> str:
        return f"{self.sorcerer} dissolves the {self.colour} clog"

    def check(self, world: World) -> tuple[Unit, Clogged]:
        sorcerer = world.sorcerer(self.sorcerer)
        world.afford(sorcerer, world.rules.clog.dissolve, "2.31")
        here = [c for c in world.clogs if (c.hex, c.colour) == (sorcerer.hex, self.colour)]
        if not here:
            raise Illegal(f"there is no {self.colour} clog in {sorcerer.name}'s hex", "2.31")
        return sorcerer, min(here, key=lambda clog: clog.side == world.side)

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, clog = self.check(world)
        world.pay(sorcerer, world.rules.clog.dissolve)
        world.clogs = tuple(other for other in world.clogs if other is not clog)
        table.log(f"{sorcerer.name} dissolves the {clog.colour} clog in {clog.hex}.", "2.31")
