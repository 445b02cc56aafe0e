"""Movement: what it costs to leave a hex, and the cheapest way from one to another."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Annotated

from warlore.board.hex import Hex, Routes
from warlore.engine.effects import has_status, modified
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.sorcerer.clogs import Cost, clogs_on, drag
from warlore.games.sorcerer.colours import Colour, Ground, value
from warlore.games.sorcerer.combat import fight_odds
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.world import HexNumber, Order, Stack, World, counted, names


def magical_exit(
    rules: Rules, colour: str, ground: str, escorted: bool, troll: bool, clogs: Collection[str]
) -> int:
    """What a magical unit pays to leave a hex. An escort does not spare it the clogs (2.23)."""
    if escorted or (troll and rules.movement.troll_path):
        cost: int = rules.movement.plain
    else:
        cost = value(rules, colour, ground) or rules.movement.colourless[ground]
    return cost + drag(rules, clogs, ground) if clogs else cost


@procedure
def exit_cost(
    table: Table,
    unit: Annotated[Colour, About("the magical unit's colour")],
    hex: Annotated[Ground, About("the colour of the hex that it leaves")],
    clog: Annotated[
        tuple[Colour, ...], About("the colour of each clog there", usual=((), ("blue",)))
    ] = (),
    troll: Annotated[bool, About("a friendly troll stays in the hex")] = False,
    escorted: Annotated[bool, About("it moves with a sorcerer")] = False,
) -> Cost:
    """What a magical unit pays to leave a hex, with or without Clogged Feet."""
    cost = magical_exit(table.rules, unit, hex, escorted, troll, set(clog))
    table.log(f"{unit.title()} pays {cost} to leave {hex}.", "2.21, 2.24" if clog else "Movement")
    return Cost(cost)


class Party:
    """Units that move together."""

    def __init__(self, world: World, units: Stack) -> None:
        self.world, self.units, self.start = world, units, units[0].hex
        self._names = {unit.name for unit in units}
        self.escorted = world.has(units, "sorcerer")
        self.magical = [unit for unit in units if world.nature(unit) == "magical"]
        self._plain: int = world.rules.movement.plain

    def leave(self, unit: Unit, hex: Hex, first: bool) -> int:
        """What one of them pays to leave a hex, which may be the first of its path."""
        world, cost = self.world, self._plain
        others = world.hexes.get(hex, ())
        if unit in self.magical:
            troll = bool(others) and any(
                o.side == unit.side and o.name not in self._names and world.kind(o).opens_path
                for o in others
            )
            clogs = clogs_on(world, unit, hex, unit.moved or not first) if world.clogs else ()
            colour, ground = unit.colours[0], world.ground(hex)
            cost = magical_exit(world.rules, colour, ground, self.escorted, troll, clogs)
        if others and any(other.side != unit.side for other in others):
            cost += world.rules.movement.disengage
        if world.in_force:
            cost = max(1, modified(cost, "exit_cost", unit.name, world.in_force))
        return cost

    def climb(self, unit: Unit) -> int:
        world = self.world
        flies = has_status("flying", unit.name, world.in_force, world.kind(unit).flies)
        return 0 if flies else int(world.rules.movement.mountain)

    def cost(self, unit: Unit, path: Sequence[Hex]) -> int:
        mountain = self.world.map.mountain_between
        return sum(
            self.leave(unit, a, not step) + (self.climb(unit) if mountain(a, b) else 0)
            for step, (a, b) in enumerate(pairwise(path))
        )

    def affords(self, path: Sequence[Hex]) -> bool:
        return all(self.cost(unit, path) <= self.world.points(unit) for unit in self.units)

    def routes(self, most: int, goal: Hex = "", start: Hex = "") -> Routes:
        """The cheapest paths, with each hex at the price of whoever pays most to leave it."""

        def leave(hex: Hex) -> int:
            return max([self.leave(unit, hex, hex == self.start) for unit in self.units])

        climb = max(map(self.climb, self.units))
        return self.world.map.routes(start or self.start, leave, climb, most, goal)

    def search_limit(self) -> int:
        """No path that all can afford costs more than this at the price of the dearest."""
        points = [self.world.points(unit) for unit in self.units]
        return sum(points) if all(points) else 0

    def reach(self) -> dict[Hex, int]:
        """Where they can go, and the most that any of them would pay."""
        routes = self.routes(self.search_limit())
        return {
            hex: cost
            for hex, (cost, _) in routes.items()
            if cost and (len(self.units) == 1 or self.affords(routes.to(hex)))
        }


def can_move(world: World, unit: Unit) -> bool:
    return not unit.pinned and world.points(unit) > 0


class Move(Order, frozen=True):
    """Move units together, by the cheapest path."""

    units: Annotated[tuple[str, ...], About("units in one hex, as in S1,D3")]
    to: HexNumber
    via: Annotated[tuple[str, ...], About("hexes on the way, if not the cheapest")] = ()

    def pieces(self) -> Sequence[str]:
        return self.units

    def __str__(self) -> str:
        via = f" by way of {', '.join(self.via)}" if self.via else ""
        return f"Move {', '.join(self.units)} to {self.to}{via}"

    def check(self, world: World) -> tuple[Party, list[Hex]]:
        units = list({unit.name: unit for unit in map(world.own, self.units)}.values())
        if len({unit.hex for unit in units}) != 1:
            raise Illegal("name one or more units that stand in the same hex")
        if pinned := [unit for unit in units if unit.pinned]:
            raise Illegal(f"{names(pinned)} cannot move while pinned", "Combat")
        party, path = Party(world, units), [units[0].hex]
        for stop in map(world.map.find, (*self.via, self.to)):
            routes = party.routes(party.search_limit(), stop, path[-1])
            if stop not in routes or len(path) > party.search_limit():
                left = ", ".join(f"{unit.name} has {world.points(unit)}" for unit in units)
                raise Illegal(f"{stop} is too far for the points left: {left}", "Movement")
            path += routes.to(stop)[1:]
        if len(path) == 1:
            raise Illegal(f"that is where {names(units)} already stands")
        for unit in units:
            world.afford(unit, party.cost(unit, path), "Movement")
        return party, path

    def carry_out(self, world: World, table: Table) -> None:
        party, path = self.check(world)
        costs, clogs = [party.cost(unit, path) for unit in party.units], world.clogs
        if table.telling:
            paid = ", ".join(
                f"{unit.name} pays {counted(cost, 'point')}"
                for unit, cost in zip(party.units, costs, strict=True)
            )
            table.log(f"{' > '.join(path)}: {paid}.", "Movement")
            _tell_clogs(party, path, table)
        for unit, cost in zip(party.units, costs, strict=True):
            world.change(unit, hex=path[-1], spent=unit.spent + cost, moved=True)
        if len(world.clogs) < len(clogs):
            table.log(f"The clog in {path[0]} goes with the last unit that it held.", "2.32")

    def forecast(self, world: World) -> Mapping[str, Fraction]:
        party, (*_, hex) = self.check(world)
        if not world.enemies(hex, world.side):
            return {}
        after = World(world.position(), world.rules)
        for unit in party.units:
            after.change(unit, hex=hex)
        return fight_odds(after, hex)


def _tell_clogs(party: Party, path: Sequence[Hex], table: Table) -> None:
    world = party.world
    for step, hex in enumerate(path[:-1]):
        if not any(clog.hex == hex for clog in world.clogs):
            continue
        for unit in party.magical:
            passing = unit.moved or step > 0
            if clogs := clogs_on(world, unit, hex, passing):
                rule = "2.23" if party.escorted else "2.24" if passing else "2.21"
                extra = drag(world.rules, clogs, world.ground(hex))
                table.log(f"The clog in {hex} accounts for {extra} of {unit.name}'s points.", rule)
            else:
                table.log(f"{unit.name} is not affected by the clog in {hex}.", "2.22")
