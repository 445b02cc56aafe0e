"""Magic bolts, and 3.00 Magic Shields."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Annotated

from warlore.board.hex import line
from warlore.engine.branches import chances
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.sorcerer.clogs import price
from warlore.games.sorcerer.combat import attack_on, suffer
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.world import Magic, Order, Stack, UnitName, World, counted, names


def absorb(table: Table, layers: int, sorcerers: int, could_harm: bool = True) -> int:
    """A bolt meets a shield, and gets no further. Gives the layers left."""
    if not could_harm:
        table.log("The bolt could not have harmed them, so it removes no layer.", "3.2")
        return layers
    left = max(0, layers - sorcerers)
    rule = "3.1" if sorcerers == 1 else "3.3"
    table.log(f"The shield absorbs the bolt, and has {counted(left, 'layer')} left.", rule)
    return left


class Shielded(Outcome, frozen=True):
    layers: Annotated[int, About("layers left")]
    attacks: Annotated[int, About("bolts that got through", bad=True)]


@procedure
def shield(
    table: Table,
    layers: Annotated[int, About("layers of the shield", 0, usual=range(4), cost=True)],
    bolts: Annotated[
        tuple[int, ...],
        About("the sorcerers joined in each bolt", 1, usual=((1,), (1, 1, 1), (1, 2, 1), (2, 2))),
    ],
) -> Shielded:
    """What is left of a magic shield after some bolts, each strong enough to harm."""
    attacks = 0
    for sorcerers in bolts:
        if layers:
            layers = absorb(table, layers, sorcerers)
        else:
            table.log("No layer is left, so the bolt attacks.", "3.1")
            attacks += 1
    return Shielded(layers, attacks)


def layers_on(stack: Stack) -> int:
    return sum(unit.layers for unit in stack)


class Shield(Magic, frozen=True):
    """Cast a Magic Shield (3.1)."""

    around: Annotated[str, About("the unit that carries it, for its whole stack")]
    layers: Annotated[int, About("how many layers", 1)] = 1

    def __str__(self) -> str:
        return f"{self.sorcerer} shields {self.around} with {counted(self.layers, 'layer')}"

    def check(self, world: World) -> tuple[Unit, Unit, int]:
        (sorcerer, spell), unit = world.caster(self.sorcerer, "shield"), world.own(self.around)
        if self.layers < 1:
            raise Illegal("a shield has at least one layer", "3.1")
        cost = self.layers * price(spell, world.map.distance(sorcerer.hex, unit.hex))
        world.afford(sorcerer, cost, "3.1")
        return sorcerer, unit, cost

    def carry_out(self, world: World, table: Table) -> None:
        sorcerer, unit, cost = self.check(world)
        world.pay(sorcerer, cost)
        world.note_cast("shield")
        world.change(unit, layers=unit.layers + self.layers)
        layers = counted(layers_on(world.stack(unit.hex, unit.side)), "layer")
        table.log(f"{sorcerer.name} pays {cost}: the shield in {unit.hex} has {layers}.", "3.1")


def dissolve_shields(world: World, table: Table) -> None:
    """At the end of a magic phase."""
    if not (shielded := [u for u in world.units.values() if u.layers and u.side != world.side]):
        return
    playing = world.in_play()
    up_next = next((side for side in world.sides_after(world.side) if side in playing), None)
    for unit in shielded:
        waited = unit.side == up_next or unit.side not in playing
        if world.rules.shield.dissolves == "next enemy" or waited:
            world.change(unit, layers=0)
            table.log(f"The shield round {unit.name} dissolves.", "3.4")


class Bolt(Order, frozen=True):
    """Attack a stack from a distance."""

    sorcerers: Annotated[tuple[str, ...], About("one sorcerer, or those who join in it")]
    target: Annotated[UnitName, About("any unit of the enemy stack")]

    def pieces(self) -> Sequence[str]:
        return self.sorcerers

    def __str__(self) -> str:
        return f"Bolt from {' and '.join(self.sorcerers)} at {self.target}'s stack"

    def check(self, world: World) -> tuple[Stack, Stack]:
        rules, board, target = world.rules.bolt, world.map, world.unit(self.target)
        casters = list({unit.name: unit for unit in map(world.sorcerer, self.sorcerers)}.values())
        if not casters or target.side == world.side:
            raise Illegal("a bolt needs a sorcerer, and an enemy to aim at", "Bolts")
        for caster in casters:
            world.afford(caster, rules.cost, "Bolts")
            if caster.pinned:
                raise Illegal(f"{caster.name} cannot attack while pinned", "Combat")
            if (hexes := board.distance(caster.hex, target.hex)) > rules.range:
                raise Illegal(
                    f"{target.name} is {hexes} hexes off, and a bolt carries {rules.range}", "Bolts"
                )
            flight = pairwise(line(caster.hex, target.hex, board.low))
            if any(board.mountain_between(*side) for side in flight) and not rules.over_mountains:
                raise Illegal(f"mountains hide {target.name} from {caster.name}", "Bolts")
        return casters, world.stack(target.hex, target.side)

    def carry_out(self, world: World, table: Table) -> None:
        casters, stack = self.check(world)
        for caster in casters:
            world.pay(caster, world.rules.bolt.cost)
        attack = attack_on(world, casters, stack)
        who = f"bolt by {names(casters)} at {names(stack)}"
        if not (layers := layers_on(stack)):
            suffer(world, table, stack, attack.roll(table, who, "Bolts"), "Bolts")
            return
        table.log(f"A {who} meets {counted(layers, 'layer')} of shield.", "3.1")
        left = absorb(table, layers, len(casters), attack.could_harm(world.rules))
        for unit in stack:
            kept = min(unit.layers, left)
            world.change(unit, layers=kept)
            left -= kept

    def forecast(self, world: World) -> Mapping[str, Fraction]:
        casters, stack = self.check(world)
        if layers_on(stack):
            return {}
        attack = attack_on(world, casters, stack)
        return chances(lambda table: str(attack.roll(table, "bolt", "")), world.rules)
