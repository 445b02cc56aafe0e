"""Ordinary vortices, and 1. Vortices of Colour."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

from msgspec.structs import replace

from warlore.board.hex import Hex
from warlore.dice import D6
from warlore.engine.branches import chances
from warlore.engine.convert import pick
from warlore.engine.fields import About
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.sorcerer.attrition import sheltered
from warlore.games.sorcerer.colours import Colour, places_round, roll_colour, spell_value
from warlore.games.sorcerer.combat import Attack, printed_strength, suffer
from warlore.games.sorcerer.conjuring import require_colour
from warlore.games.sorcerer.position import Offer, Unit, Vortex
from warlore.games.sorcerer.world import Magic, Stack, World, names

VortexName = Annotated[str, About("a vortex, as in V12")]


class Drift(NamedTuple):
    """One move of a vortex."""

    start: Hex
    entered: tuple[Hex, ...] = ()
    ending: Literal["", "mountain", "grey", "edge"] = ""

    @property
    def end(self) -> Hex:
        return self.entered[-1] if self.entered else self.start

    @property
    def survives(self) -> bool:
        return self.ending not in ("grey", "edge")

    def attacked(self, rules: Rules) -> tuple[Hex, ...]:
        if rules.vortex.attacks == "entered":
            return self.entered
        return self.entered[-1:] if self.survives else ()


def _cite(vortex: Vortex | None, case: str) -> str:
    """Newall's cases are about colour vortices. Ordinary ones are the base game's."""
    return "Vortices" if vortex and not vortex.colour else case


def drift(world: World, table: Table, hex: Hex, vortex: Vortex | None = None) -> Drift:
    """Roll for a direction, and follow it (1.11)."""
    direction = world.rules.vortex.directions[table.roll(D6, f"the {vortex or 'vortex'}") - 1]
    table.log(f"It heads {direction} from {hex}.", _cite(vortex, "1.11"))
    return follow(world, hex, direction)


def follow(world: World, hex: Hex, direction: str) -> Drift:
    """Other vortices are no obstacle (1.14)."""
    move = Drift(hex)
    for _ in range(world.rules.vortex.hexes):
        if not (ahead := world.map.beside(move.end, direction)):
            return move._replace(ending="edge")
        if world.map.mountain_between(move.end, ahead):
            return move._replace(ending="mountain")
        if world.ground(ahead) == "grey":
            return move._replace(ending="grey")
        move = Drift(hex, (*move.entered, ahead))
    return move


def exposed(world: World, colour: Colour | None, stack: Stack) -> list[Unit]:
    """The units of a stack that a vortex attacks, whichever side made it (1.3, 1.33, 1.34)."""
    if colour and world.has(stack, "fortress"):
        return []
    natures = ("magical",) if colour else ("magical", "human", "fortress")
    return [
        unit
        for unit in stack
        if world.nature(unit) in natures
        and colour not in unit.colours
        and not sheltered(world, unit, world.rules.vortex.sorcerer_shelters)
    ]


def colour_attack(rules: Rules, colour: Colour, ground: str, printed: int) -> Attack:
    """Its colour's value there, against printed strength alone, on the best line (1.3 to 1.32)."""
    return Attack(spell_value(rules, colour, ground), printed, "best")


def _strike(world: World, table: Table, vortex: Vortex, hex: Hex) -> None:
    for stack in world.stacks(hex).values():
        units = exposed(world, vortex.colour, stack)
        if table.telling and (spared := [unit for unit in stack if unit not in units]):
            rule = "1.34" if world.has(stack, "sorcerer") and len(stack) > 1 else "1.33"
            table.log(f"It leaves {names(spared)} unharmed.", rule if vortex.colour else "8.22")
        if not units:
            continue
        printed, ground = sum(printed_strength(world, unit) for unit in units), world.ground(hex)
        if vortex.colour:
            attack = colour_attack(world.rules, vortex.colour, ground, printed)
            rule = "1.31, 1.32" if ground == "white" else "1.3, 1.32"
        else:
            attack, rule = Attack(world.rules.vortex.strength, printed, "neutral"), "Vortices"
        who = f"attack by {vortex.name} on {names(units)} in {hex}"
        suffer(world, table, units, attack.roll(table, who, rule), rule)


def _settle(world: World, table: Table, vortex: Vortex) -> None:
    """The end of a move, perhaps on another vortex."""
    for other in list(world.vortices.values()):
        if other.hex != vortex.hex or other is vortex or (other.colour and not vortex.colour):
            continue
        alike = other.colour == vortex.colour
        lost = vortex if alike or world.rules.vortex.collision == "arriving" else other
        del world.vortices[lost.name]
        rule = _cite(vortex, "1.15" if alike else "1.16")
        table.log(f"It has ended on the {other}: {lost.name} is removed.", rule)
        if lost is vortex:
            return


def move_vortex(world: World, table: Table, vortex: Vortex) -> tuple[Offer, ...]:
    """Gives the offers of new colour vortices that it makes on its way."""
    move = drift(world, table, vortex.hex, vortex)
    offers: list[Offer] = []
    attacked, end = move.attacked(world.rules), move.end
    for hex in move.entered:
        if table.telling and hex != end and any(v.hex == hex for v in world.vortices.values()):
            table.log(f"It passes through the vortex in {hex}.", _cite(vortex, "1.14"))
        if hex in attacked:
            _strike(world, table, vortex, hex)
        ground = world.ground(hex)
        if vortex.colour and ground == vortex.colour:
            offers += _offers(world, vortex.colour, hex)
        elif ground == "white" and vortex.colour:
            table.log(f"White {hex} breeds nothing from a colour vortex.", "1.13")
        elif ground == "white" and (hex != end or not move.survives):
            _breed(world, table, vortex, hex)
    if not move.survives:
        del world.vortices[vortex.name]
        into = "into a grey hex" if move.ending == "grey" else "off the map"
        table.log(f"From {end} it runs {into}, and is destroyed.", _cite(vortex, "1.17"))
        return tuple(offers)
    if move.ending == "mountain":
        table.log(f"Mountains stop it in {end}.", _cite(vortex, "1.18"))
    else:
        table.log(f"It stops in {end}.", _cite(vortex, "1.11"))
    vortex = world.vortices[vortex.name] = replace(vortex, hex=end)
    _settle(world, table, vortex)
    return tuple(offers)


def _breed(world: World, table: Table, parent: Vortex, hex: Hex) -> None:
    if not any(other.hex == hex and not other.colour for other in world.vortices.values()):
        child = world.add_vortex(parent.side, hex, None)
        table.log(f"It leaves the {child} behind in white {hex}.", "Vortices")


def _offers(world: World, colour: Colour, hex: Hex) -> Iterable[Offer]:
    """One to each side with the spell and a sorcerer of its colour there, even depleted."""
    return {
        unit.side: Offer(unit.name, colour)
        for unit in world.hexes.get(hex, ())
        if world.nature(unit) == "sorcerer"
        and colour in unit.colours
        and "vortex" in world.sides[unit.side].knows
    }.values()


def colour_order(world: World, table: Table) -> tuple[str, ...]:
    """The colour vortices, in the order that they move."""
    vortices = [vortex for vortex in world.vortices.values() if vortex.colour]
    if len({vortex.colour for vortex in vortices}) > 1:
        first = roll_colour(table, "colour order")
        table.log(f"Colour vortices move in order from {first}.", "1.11")
        vortices.sort(key=lambda vortex: places_round(world.rules, first, str(vortex.colour)))
    return tuple(vortex.name for vortex in vortices)


class NextVortex(Action, frozen=True):
    """Which of a player's vortices of one colour moves next (1.12)."""

    vortex: VortexName

    def __str__(self) -> str:
        return f"Move {self.vortex} next"


class FreeVortex(Action, frozen=True):
    """Whether to create the colour vortex that 1.2 offers."""

    create: bool

    def __str__(self) -> str:
        return "Create a free vortex" if self.create else "Let it pass"


class Unleash(Magic, frozen=True):
    """Create an ordinary vortex, or a Vortex of Colour (1)."""

    colour: Annotated[Colour | None, About("none for an ordinary vortex")] = None

    def __str__(self) -> str:
        return f"{self.sorcerer} unleashes a vortex: {self.colour or 'ordinary'}"

    def check(self, world: World) -> tuple[Unit, int]:
        if self.colour:
            sorcerer, spell = world.caster(self.sorcerer, "vortex")
            cost = spell.cost
            if world.rules.vortex.colours == "own":
                require_colour(sorcerer, self.colour, "1")
        else:
            sorcerer, cost = world.sorcerer(self.sorcerer), world.rules.vortex.cost
        if world.ground(sorcerer.hex) == "grey":
            raise Illegal("no vortex can live in a grey hex", "1.17")
        world.afford(sorcerer, cost, "1")
        return sorcerer, cost

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, cost = self.check(world)
        world.pay(sorcerer, cost)
        if self.colour:
            world.note_cast("vortex")
        vortex = world.add_vortex(world.side, sorcerer.hex, self.colour)
        rule = _cite(vortex, "1")
        table.log(f"{sorcerer.name} pays {cost} to create the {vortex} in {vortex.hex}.", rule)

    def forecast(self, world: World) -> Mapping[str, Fraction]:
        def first_move(table: Table) -> str:
            move = drift(world, table, world.unit(self.sorcerer).hex)
            struck = names(victims(world, self.colour, move.attacked(world.rules)))
            fate = "moves on" if move.survives else "is destroyed"
            return f"it attacks {struck or 'nobody'} and {fate}"

        return chances(first_move, world.rules)


def victims(world: World, colour: Colour | None, hexes: Sequence[Hex]) -> list[Unit]:
    stacks = (stack for hex in hexes for stack in world.stacks(hex).values())
    return [unit for stack in stacks for unit in exposed(world, colour, stack)]


class Quell(Magic, frozen=True):
    """Destroy a vortex (1.4)."""

    vortex: VortexName

    def __str__(self) -> str:
        return f"{self.sorcerer} destroys the vortex {self.vortex}"

    def check(self, world: World) -> tuple[Unit, Vortex]:
        rules, sorcerer = world.rules.vortex, world.sorcerer(self.sorcerer)
        vortex = world.vortices[pick("vortex", self.vortex, world.vortices)]
        if world.map.distance(sorcerer.hex, vortex.hex) > rules.destroy["range"]:
            raise Illegal(f"{vortex.name} is too far from {sorcerer.name}", "8.31")
        world.afford(sorcerer, rules.destroy["cost"], "8.31")
        if vortex.colour and vortex.colour not in sorcerer.colours and rules.destroyers != "any":
            if rules.destroyers == "colour":
                raise Illegal(f"{sorcerer.name} lacks its colour", "1.4")
            if world.ground(sorcerer.hex) not in sorcerer.colours:
                raise Illegal(f"{sorcerer.name} lacks its colour, and is not on his own", "1.4")
        return sorcerer, vortex

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, vortex = self.check(world)
        world.pay(sorcerer, world.rules.vortex.destroy["cost"])
        del world.vortices[vortex.name]
        table.log(f"{sorcerer.name} destroys the {vortex}.", "1.4" if vortex.colour else "8.31")
