"""Discovering a spell, and casting one that is written as effects."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated

from msgspec.structs import replace

from warlore.board.hex import Hex
from warlore.dice import formula
from warlore.engine import effects
from warlore.engine.branches import chances
from warlore.engine.effects import Effect, InForce
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.sorcerer.clogs import price
from warlore.games.sorcerer.colours import COLOURS, GROUNDS, LETTERS
from warlore.games.sorcerer.combat import destroy, lose_step, take_losses
from warlore.games.sorcerer.conjuring import bring, counters_left
from warlore.games.sorcerer.position import Converted, Unit
from warlore.games.sorcerer.rows import PRINTED_SPELLS, Spell
from warlore.games.sorcerer.world import HexNumber, Magic, World, names

RULE = "section 25"
SpellName = Annotated[str, About("the spell", rows="spells")]


class Discovery(Outcome, frozen=True):
    discovered: Annotated[bool, About("otherwise the sorcerer is harmed", good=True)]


@procedure
def discover(table: Table, spell: SpellName) -> Discovery:
    """One attempt to discover a spell, on a stand-in for the base game's roll."""
    row = table.rules.spells[spell]
    found = table.roll(formula(table.rules.discovery.roll, grade=row.grade), "discovery")
    table.log(
        f"{row.called}, grade {row.grade}, is {'discovered' if found else 'not found'}.", RULE
    )
    return Discovery(bool(found))


class Discover(Magic, frozen=True):
    """Spend the whole turn trying to discover a spell."""

    spell: SpellName

    def __str__(self) -> str:
        return f"{self.sorcerer} tries to discover {self.spell}"

    def check(self, world: World) -> tuple[Unit, Spell]:
        sorcerer, side = world.sorcerer(self.sorcerer), world.sides[world.side]
        spell = world.rules.spells[self.spell]
        if spell.name in side.without:
            raise Illegal(f"{spell.called} is switched off for {side.name}")
        if spell.name in side.knows:
            raise Illegal(f"{side.name} knows {spell.called} already", RULE)
        if sorcerer.spent or not world.points(sorcerer):
            raise Illegal(f"discovery takes all of {sorcerer.name}'s turn", RULE)
        return sorcerer, spell

    def carry_out(self, world: World, table: Table) -> None:
        (sorcerer, spell), side = self.check(world), world.sides[world.side]
        world.pay(sorcerer, world.points(sorcerer))
        table.log(f"{sorcerer.name} spends his turn in search of {spell.called}.", RULE)
        if discover(table, spell.name).discovered:
            world.sides[world.side] = replace(side, knows=(*side.knows, spell.name))
            return
        for _ in range(world.rules.discovery.failure):
            lose_step(world, table, sorcerer, RULE)

    def forecast(self, world: World) -> Mapping[str, Fraction]:
        found = chances(lambda table: discover(table, self.spell).discovered, world.rules)
        return {"discovered" if yes else "he fails": chance for yes, chance in found.items()}


def targets(world: World, spell: Spell, hex: Hex) -> Sequence[Unit]:
    if spell.target == "hex":
        return world.hexes.get(hex, ())
    return (world.enemies if spell.target == "enemy" else world.stack)(hex, world.side)


class Cast(Magic, frozen=True):
    """Cast a spell that a house rule adds."""

    spell: SpellName
    target: HexNumber

    def __str__(self) -> str:
        return f"{self.sorcerer} casts {self.spell} on {self.target}"

    def check(self, world: World) -> tuple[Unit, Spell, Hex, int]:
        sorcerer, spell = world.caster(self.sorcerer, self.spell)
        hex = world.map.find(self.target)
        if spell.name in PRINTED_SPELLS:
            raise Illegal(f"{spell.called} has an order of its own: unleash, clog, shield or teach")
        cost = price(spell, world.map.distance(sorcerer.hex, hex))
        world.afford(sorcerer, cost, spell.called)
        units = targets(world, spell, hex)
        if not units and spell.target != "hex":
            raise Illegal(f"{spell.called} finds no {spell.target} in {hex}")
        # Otherwise a spell that gives points could pay for itself for ever.
        for effect in spell.effects:
            whom = [sorcerer] if effect.on == "caster" else units
            for lasting in world.in_force:
                again = (lasting.spell, lasting.effect) == (spell.name, effect)
                if again and any(unit.name in lasting.targets for unit in whom):
                    raise Illegal(f"{spell.called} is still in force there")
        return sorcerer, spell, hex, cost

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, spell, hex, cost = self.check(world)
        world.pay(sorcerer, cost)
        world.note_cast(spell.name)
        table.log(f"{sorcerer.name} pays {cost} to cast {spell.called} on {hex}.", spell.called)
        if not table.roll(spell.roll, spell.called):
            table.log("It fails.", spell.called)
            return
        chosen = targets(world, spell, hex)
        for effect in spell.effects:
            whom, where = ([sorcerer], sorcerer.hex) if effect.on == "caster" else (chosen, hex)
            units = [world.units[unit.name] for unit in whom if unit.name in world.units]
            table.log(f"{names(units) or where} - {effect}.", spell.called)
            _apply(world, table, spell, effect, units, where, sorcerer)

    def forecast(self, world: World) -> Mapping[str, Fraction]:
        roll = world.rules.spells[self.spell].roll
        odds = chances(lambda table: "it works" if table.roll(roll) else "it fails", world.rules)
        return odds if len(odds) > 1 else {}


def _apply(
    world: World,
    table: Table,
    spell: Spell,
    effect: Effect,
    units: Sequence[Unit],
    hex: Hex,
    caster: Unit,
) -> None:
    match effect:
        case effects.Set("pinned" | "depleted") | effects.Clear("pinned" | "depleted"):
            for unit in units:
                world.change(unit, **{effect.status: isinstance(effect, effects.Set)})
        case effects.Modify() | effects.Turn() | effects.Set() | effects.Clear():
            named, until = tuple(unit.name for unit in units), world.start.turn + spell.lasts
            world.in_force += (InForce(effect, spell.name, world.side, named, str(until)),)
        case effects.Damage(amount):
            take_losses(world, table, units, max(0, table.roll(amount, "damage")), spell.called)
        case effects.Destroy():
            for unit in units:
                destroy(world, table, unit, spell.called)
        case effects.Terrain(into, size):
            for near in world.map.within(hex, (size - 1) // 2):
                scorer = world.side if world.ground(near) == "white" and into in COLOURS else None
                if world.ground(near) != into:
                    world.converted[near] = Converted(near, GROUNDS[LETTERS[into]], scorer)
        case effects.Summon(what, count):
            kind = world.rules.units[what]
            colours = [colour for colour in caster.colours if colour != "grey"]
            for _ in range(min(count, counters_left(world, kind)) if colours else 0):
                unit = bring(world, kind, hex, colours[0])
                table.log(f"The {world.label(unit)} appears in {hex}.", spell.called)


def expire(world: World, table: Table, side: int, turn: int) -> None:
    """Spells end as their caster's turn comes round."""
    playing = world.in_play()
    over = [
        lasting
        for lasting in world.in_force
        if int(lasting.until) <= turn and (lasting.player == side or lasting.player not in playing)
    ]
    for name in dict.fromkeys(lasting.spell for lasting in over):
        table.log(f"{world.rules.spells[name].called} wears off.", "House rule")
    world.in_force = tuple(lasting for lasting in world.in_force if lasting not in over)
