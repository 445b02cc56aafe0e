"""The working copy of a position that one step changes, and what a player's order is."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Annotated, Any

from msgspec.structs import replace

from warlore.board.hex import Hex
from warlore.engine.convert import pick
from warlore.engine.effects import modified
from warlore.engine.fields import About
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.sorcerer.colours import GROUNDS, Colour, Ground
from warlore.games.sorcerer.position import Position, Unit, Vortex
from warlore.games.sorcerer.rows import VORTEX_LETTER, Kind, Nature, Spell

Stack = Sequence[Unit]
"""One side's units in one hex."""
UnitName = Annotated[str, About("a unit, as in D3")]
HexNumber = Annotated[str, About("a hex, as in 0911")]


def names(units: Iterable[Unit]) -> str:
    return ", ".join(unit.name for unit in units)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


class World:
    """Making one takes time in step with the pieces, and none with the map."""

    def __init__(self, position: Position, rules: Rules) -> None:
        self.start, self.rules, self.map = position, rules, position.map
        self.side, self.sides = position.side, list(position.sides)
        self.units = {unit.name: unit for unit in position.units}
        self.vortices = {vortex.name: vortex for vortex in position.vortices}
        self.converted = {change.hex: change for change in position.converted}
        self.cities = dict(position.cities)
        self.clogs, self.in_force = position.clogs, position.in_force
        self.counters = position.counters
        self._hexes: dict[Hex, list[Unit]] | None = None
        self._kind: Callable[[str], Kind] = cache(rules.units.__getitem__)

    def position(self, **changes: Any) -> Position:
        return replace(
            self.start,
            sides=tuple(self.sides),
            units=tuple(self.units.values()),
            vortices=tuple(self.vortices.values()),
            converted=tuple(self.converted.values()),
            cities=tuple(self.cities.items()),
            clogs=self.clogs,
            in_force=self.in_force,
            counters=self.counters,
            **changes,
        )

    def ground(self, hex: Hex) -> Ground:
        if hex in self.converted:
            return self.converted[hex].ground
        return GROUNDS[self.map.terrain[hex]]

    @property
    def hexes(self) -> Mapping[Hex, Sequence[Unit]]:
        """The units in each hex that has any."""
        if self._hexes is None:
            self._hexes = {}
            for unit in self.units.values():
                self._hexes.setdefault(unit.hex, []).append(unit)
        return self._hexes

    def stack(self, hex: Hex, side: int) -> list[Unit]:
        return [unit for unit in self.hexes.get(hex, ()) if unit.side == side]

    def stacks(self, hex: Hex) -> dict[int, list[Unit]]:
        found: dict[int, list[Unit]] = {}
        for unit in self.hexes.get(hex, ()):
            found.setdefault(unit.side, []).append(unit)
        return found

    def enemies(self, hex: Hex, side: int) -> list[Unit]:
        return [unit for unit in self.hexes.get(hex, ()) if unit.side != side]

    def army(self, side: int) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.side == side]

    def sides_after(self, side: int) -> Iterator[int]:
        """Every side in order of play, ending with this one."""
        return ((side + n) % len(self.sides) for n in range(1, len(self.sides) + 1))

    def in_play(self) -> set[int]:
        """The sides that have more than empty fortresses."""
        return {unit.side for unit in self.units.values() if self.nature(unit) != "fortress"}

    def kind(self, unit: Unit) -> Kind:
        return self._kind(unit.kind)

    def nature(self, unit: Unit) -> Nature:
        return self._kind(unit.kind).nature

    def has(self, units: Iterable[Unit], nature: Nature) -> bool:
        return any(self.nature(unit) == nature for unit in units)

    def allowance(self, unit: Unit) -> int:
        points = self.kind(unit).points[unit.depleted]
        if self.in_force and points:
            return max(0, modified(points, "points", unit.name, self.in_force))
        return points

    def points(self, unit: Unit) -> int:
        """What is left in the one pool that pays for movement and magic."""
        return max(0, self.allowance(unit) - unit.spent)

    def label(self, unit: Unit) -> str:
        """As in `blue demonic infantry D3`."""
        title = self.kind(unit).title or unit.kind
        return f"{'-'.join(unit.colours)} {title} {unit.name}".lstrip()

    def unit(self, name: str) -> Unit:
        return self.units.get(name) or self.units[pick("unit", name, self.units)]

    def own(self, name: str) -> Unit:
        if (unit := self.unit(name)).side != self.side:
            raise Illegal(f"{unit.name} belongs to {self.sides[unit.side].name}")
        return unit

    def sorcerer(self, name: str) -> Unit:
        if self.nature(unit := self.own(name)) != "sorcerer":
            raise Illegal(f"{unit.name} is not a sorcerer")
        return unit

    def caster(self, name: str, spell_name: str) -> tuple[Unit, Spell]:
        """A sorcerer who may cast this spell, and the spell."""
        unit, spell = self.sorcerer(name), self.rules.spells[spell_name]
        side = self.sides[self.side]
        if spell.name in side.without:
            raise Illegal(f"{spell.called} is switched off for {side.name}")
        if spell.name not in side.knows:
            raise Illegal(f"{side.name} has not discovered {spell.called}", "section 25")
        if len(unit.colours) < spell.colours:
            raise Illegal(f"{spell.called} takes a sorcerer of {spell.colours} colours")
        return unit, spell

    def afford(self, unit: Unit, cost: int, rule: str) -> None:
        if cost > (left := self.points(unit)):
            raise Illegal(f"that costs {counted(cost, 'point')}, and {unit.name} has {left}", rule)

    def change(self, unit: Unit, **changes: Any) -> Unit:
        changed = self.units[unit.name] = replace(self.units[unit.name], **changes)
        if "hex" in changes:
            self._hexes = None
            self._release(unit)
        else:
            self._restack(changed.hex)
        return changed

    def pay(self, unit: Unit, cost: int) -> Unit:
        return self.change(unit, spent=self.units[unit.name].spent + cost)

    def remove(self, unit: Unit) -> None:
        self._restack(self.units.pop(unit.name).hex)
        self._release(unit)

    def _restack(self, hex: Hex) -> None:
        """Bring one hex up to date, so that a phase that hurts every unit is not quadratic."""
        if self._hexes is not None:
            self._hexes[hex] = [
                self.units[u.name] for u in self._hexes[hex] if u.name in self.units
            ]
            if not self._hexes[hex]:
                del self._hexes[hex]

    def _release(self, unit: Unit) -> None:
        """A clog lets go of a unit that leaves or dies, and goes with the last of them (2.32)."""
        self.clogs = tuple(
            replace(clog, holds=holds)
            for clog in self.clogs
            if (holds := tuple(name for name in clog.holds if name != unit.name))
        )

    def _name(self, letter: str) -> str:
        self.counters += 1
        return f"{letter}{self.counters}"

    def add_unit(self, kind: Kind, side: int, hex: Hex, colours: Iterable[Ground]) -> Unit:
        unit = Unit(self._name(kind.letter), kind.name, side, hex, tuple(colours))
        self.units[unit.name], self._hexes = unit, None
        return unit

    def add_vortex(self, side: int, hex: Hex, colour: Colour | None) -> Vortex:
        vortex = Vortex(self._name(VORTEX_LETTER), side, hex, colour)
        self.vortices[vortex.name] = vortex
        return vortex

    def note_cast(self, spell: str) -> None:
        side = self.sides[self.side]
        cast = dict(side.cast)
        cast[spell] = cast.get(spell, 0) + 1
        self.sides[self.side] = replace(side, cast=tuple(cast.items()))


class Order(Action, frozen=True):
    """Something done in the magic phase."""

    def check(self, world: World) -> object:
        """Raise `Illegal` unless it may be done. May return what it worked out on the way."""
        return None

    def carry_out(self, world: World, table: Table) -> None:
        raise NotImplementedError

    def forecast(self, world: World) -> Mapping[str, Fraction]:
        return {}


class Magic(Order, frozen=True):
    """An order to one sorcerer."""

    sorcerer: Annotated[str, About("a sorcerer, as in S1")]

    def pieces(self) -> Sequence[str]:
        return (self.sorcerer,)
