"""Attrition: magical units fade on the colours drawn."""

from warlore.dice import formula
from warlore.engine.effects import has_status
from warlore.engine.table import Table
from warlore.games.sorcerer.colours import value
from warlore.games.sorcerer.combat import lose_step
from warlore.games.sorcerer.position import Unit
from warlore.games.sorcerer.world import World


def sheltered(world: World, unit: Unit, by_sorcerer: bool) -> bool:
    """Whether a spell, or a sorcerer where he can, keeps attrition and vortices off a unit."""
    escorted = by_sorcerer and world.has(world.stack(unit.hex, unit.side), "sorcerer")
    return has_status("sheltered", unit.name, world.in_force, escorted)


def _draw_chits(table: Table) -> list[str]:
    """A die stands for the cup of chits: a colour already drawn is rolled again."""
    faces: list[int] = []
    for _ in range(table.rules.attrition.chits):
        faces.append(table.roll("d6" + "".join(f"rr{n}" for n in sorted(faces)), "colour chit"))
    drawn = [table.rules.colours.die[face - 1] for face in faces]
    table.log(f"Attrition falls on {' and '.join(drawn) or 'no colour'}.", "Attrition")
    return drawn


def joint_attrition(world: World, table: Table) -> None:
    rules = world.rules.attrition
    exposed = [
        unit
        for unit in world.units.values()
        if world.nature(unit) == "magical"
        and world.ground(unit.hex) != "grey"
        and not sheltered(world, unit, rules.sorcerer_shelters)
    ]
    drawn = _draw_chits(table) if any(world.ground(u.hex) != "white" for u in exposed) else []
    for unit in exposed:
        ground = world.ground(unit.hex)
        if ground == "white":
            lose_step(world, table, unit, "Attrition on white")
        elif ground in drawn:
            risk = value(world.rules, unit.colours[0], ground)
            if table.roll(formula(rules.roll, value=risk), f"attrition of {unit.name} at {risk}"):
                lose_step(world, table, unit, "Attrition")
