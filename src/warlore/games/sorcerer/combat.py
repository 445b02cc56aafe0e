"""Combat: totals, lines, the table, and what its results do."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

from warlore.board.hex import Hex
from warlore.dice import D6
from warlore.engine.branches import chances
from warlore.engine.effects import modified, turned
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules, remembered
from warlore.engine.table import Outcome, Table
from warlore.games.sorcerer.colours import COLOURS, places_round, value
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.world import Stack, World, counted, names

Line = Literal["best", "good", "neutral", "inferior", "poor", "worst"]


class Result(Outcome, frozen=True):
    steps: Annotated[int, About("steps that the defenders lose", good=True)] = 0
    pinned: Annotated[bool, About("pinned, with no step lost")] = False

    def __str__(self) -> str:
        if self.steps:
            return f"{counted(self.steps, 'step')} lost"
        return "a pin" if self.pinned else "no effect"


_BY_NAME = {"nothing": Result(), "pin": Result(pinned=True), "loss": Result(1)}


@remembered
def column(rules: Rules, line: Line, differential: int) -> tuple[Result, ...]:
    """The result of each face of the die."""
    reached = bisect_right(rules.combat.lines[line], differential)
    cells = [row[reached - 1].upper() if reached else "-" for row in rules.combat.results]
    return tuple(Result(int(cell)) if cell.isdigit() else Result(0, cell == "P") for cell in cells)


class Attack(NamedTuple):
    strength: int
    defence: int
    line: Line

    def results(self, rules: Rules) -> tuple[Result, ...]:
        return column(rules, self.line, self.strength - self.defence)

    def could_harm(self, rules: Rules) -> bool:
        return any(result.steps or result.pinned for result in self.results(rules))

    def roll(self, table: Table, who: str, rule: str) -> Result:
        results = self.results(table.rules)
        result = results[table.roll(D6, who) - 1] if self.could_harm(table.rules) else results[0]
        if table.telling:
            odds = f"{self.strength} against {self.defence} on the {self.line} line"
            table.log(f"{who[0].upper()}{who[1:]}, {odds}: {result}.", rule)
        return result


@procedure
def combat(
    table: Table,
    attack: Annotated[int, About("the attackers' total", 0, 200, usual=range(2, 15))],
    defence: Annotated[int, About("the defenders' total", 0, 200, usual=range(2, 15, 2))],
    line: Annotated[Line, About("set by the two colours")] = "neutral",
) -> Result:
    """One attack or bolt on the combat table, on the neutral line unless another is named."""
    return Attack(attack, defence, line).roll(table, "the attack", "Combat")


def printed_strength(world: World, unit: Unit) -> int:
    strength = world.kind(unit).strength[unit.depleted]
    if extra := len(unit.colours[1:]):
        learn = world.rules.learn
        strength += extra * (learn.depleted_strength if unit.depleted else learn.strength)
    return strength


def _strength(world: World, unit: Unit, ground: str) -> int:
    strength = printed_strength(world, unit)
    if ground == "grey" and (nature := world.nature(unit)) in ("magical", "sorcerer"):
        on_grey = world.rules.combat.on_grey
        if nature == "magical":
            strength = 0 if unit.depleted else on_grey["magical"]
        else:
            strength = on_grey["grey_sorcerer" if "grey" in unit.colours else "other_sorcerer"]
    if world.in_force:
        return max(0, modified(strength, "strength", unit.name, world.in_force))
    return strength


def _total(world: World, units: Stack, ground: str) -> tuple[int, str | None]:
    """Their strengths with one colour bonus, and the colour that they fight in."""
    total = sum([_strength(world, unit, ground) for unit in units])
    colours = {c: value(world.rules, c, ground) for u in units for c in u.colours if c in COLOURS}
    if not colours or ground == "grey":
        return total, None
    best = max(colours, key=colours.__getitem__)
    mixed = world.rules.combat.mixed_colours if len(colours) > 1 else 0
    return total + max(0, colours[best] - mixed), best


def attack_on(world: World, attackers: Stack, defenders: Stack) -> Attack:
    """Fought on the ground of the defenders' hex."""
    ground, rules = world.ground(defenders[0].hex), world.rules
    strength, colour = _total(world, attackers, ground)
    defence, against = _total(world, defenders, ground)
    if not colour or not against:
        return Attack(strength, defence, "neutral")
    line = rules.combat.line_by_colour[places_round(rules, colour, against)]
    return Attack(strength, defence, line)


def lose_step(world: World, table: Table, unit: Unit, rule: str) -> None:
    """Only capture takes a fortress's last step."""
    if unit.name not in world.units:
        return
    if not world.units[unit.name].depleted:
        world.change(unit, depleted=True)
        table.log(f"{unit.name} is depleted.", rule)
    elif world.nature(unit) != "fortress":
        destroy(world, table, unit, rule)


def destroy(world: World, table: Table, unit: Unit, rule: str) -> None:
    world.remove(unit)
    table.log(f"The {world.label(unit)} is destroyed.", rule)


def take_losses(world: World, table: Table, stack: Stack, steps: int, rule: str) -> int:
    """Spread losses over a stack, its fortress last. Gives the steps that it could not take."""
    order = world.rules.combat.losses
    forts = [unit for unit in stack if world.nature(unit) == "fortress"]
    troops = [unit for unit in stack if unit not in forts]
    troops.sort(key=lambda unit: (order.index(world.nature(unit)), unit.depleted))
    queue = [*troops, *(unit for unit in (*troops, *forts) if not unit.depleted)]
    for unit in queue[:steps]:
        lose_step(world, table, unit, rule)
    return max(0, steps - len(queue))


def suffer(world: World, table: Table, stack: Stack, result: Result, rule: str) -> int:
    """Apply a result. Gives the steps left over."""
    if world.in_force:
        name = "loss" if result.steps else "pin" if result.pinned else "nothing"
        for unit in stack:
            if (into := turned(name, unit.name, world.in_force)) != name:
                result = _BY_NAME[into]
                table.log(f"A spell on {unit.name} turns that into {result}.", "House rule")
                break
    if result.pinned:
        for unit in stack:
            world.change(unit, pinned=True)
        table.log(f"{names(stack)}: pinned.", rule)
    return take_losses(world, table, stack, result.steps, rule) if result.steps else 0


class _Blow(NamedTuple):
    side: int
    hex: Hex
    against: int
    result: Result


def _blows(world: World, table: Table, hex: Hex) -> Sequence[_Blow]:
    """Each side in a hex attacks the next one there in order of play."""
    stacks, blows = world.stacks(hex), []
    for side, stack in stacks.items():
        if able := [u for u in stack if not u.pinned and world.nature(u) != "fortress"]:
            enemy = next(other for other in world.sides_after(side) if other in stacks)
            who = f"attack by {names(able)} on {names(stacks[enemy])} in {hex}"
            result = attack_on(world, able, stacks[enemy]).roll(table, who, "Combat")
            blows.append(_Blow(side, hex, enemy, result))
    return blows


def fight_odds(world: World, hex: Hex) -> dict[str, Fraction]:
    """What each side in a hex would suffer, were combat fought as things stand."""

    def fight(table: Table) -> str:
        blows = _blows(world, table, hex)
        return "; ".join(f"{world.sides[blow.against].name}: {blow.result}" for blow in blows)

    return {told: chance for told, chance in chances(fight, world.rules).items() if told}


def joint_combat(world: World, table: Table) -> None:
    """Every attack is rolled before any result is applied."""
    contested = [hex for hex, units in world.hexes.items() if world.enemies(hex, units[0].side)]
    blows = [blow for hex in contested for blow in _blows(world, table, hex)]
    for unit in world.army(world.side):
        if unit.pinned:
            world.change(unit, pinned=False)
    for hex in contested:
        for unit in world.hexes[hex] if world.ground(hex) == "grey" else ():
            if unit.depleted and world.nature(unit) == "magical":
                destroy(world, table, unit, "Combat on grey")
    breaches = [
        blow
        for blow in blows
        if (stack := world.stack(blow.hex, blow.against))
        and suffer(world, table, stack, blow.result, "Combat")
    ]
    for side, hex, against, _ in breaches:
        for fort in world.stack(hex, against) if world.stack(hex, side) else ():
            builder = against if fort.captured_from is None else fort.captured_from
            world.change(fort, side=side, captured_from=builder, pinned=False, layers=0)
            table.log(f"{world.sides[side].name} captures the {world.label(fort)}.", "Combat")
