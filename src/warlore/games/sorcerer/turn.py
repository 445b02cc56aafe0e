"""The sequence of play."""

from warlore.engine.game import Verdict
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.sorcerer import attrition, combat, learning, shields, spells, victory, vortices
from warlore.games.sorcerer.orders import EndPhase, proposals
from warlore.games.sorcerer.position import Position
from warlore.games.sorcerer.vortices import FreeVortex, NextVortex
from warlore.games.sorcerer.world import Order, World


class Turn(Position, frozen=True):
    """Each player in turn moves and conjures; then vortices, attrition and combat touch all."""

    def step(self, table: Table) -> Position | Verdict:
        world = World(self, table.rules)
        match self.phase:
            case "magic":
                return _magic(world, table)
            case "vortices" | "colour vortices":
                return _free_vortex(world, table) if self.offers else _vortices(world, table)
            case "attrition":
                attrition.joint_attrition(world, table)
                return world.position(phase="combat")
            case "combat":
                combat.joint_combat(world, table)
                victory.take_cities(world, table)
                return _next_player(world, table)
        return victory.verdict(world, table)


def _magic(world: World, table: Table) -> Position:
    def check(action: Action) -> None:
        if not isinstance(action, Order):
            raise Illegal("vortices move after the magic phase")
        action.check(world)

    prompt = f"Turn {world.start.turn} of {world.start.turns}. Move, conjure or cast."
    order = table.choose(
        prompt, lambda: proposals(world), player=world.side, check=check, listed=False
    )
    if not isinstance(order, EndPhase):
        order.carry_out(world, table)
        return world.position()
    learning.examine_pupils(world, table)
    shields.dissolve_shields(world, table)
    for unit in world.army(world.side):
        if unit.spent:
            world.change(unit, spent=0, moved=False, taught=False)
    ordinary = tuple(name for name, vortex in world.vortices.items() if not vortex.colour)
    return world.position(phase="vortices" if world.vortices else "attrition", to_move=ordinary)


def _vortices(world: World, table: Table) -> Position:
    waiting = [world.vortices[name] for name in world.start.to_move if name in world.vortices]
    if not waiting and world.start.phase == "vortices":
        return world.position(phase="colour vortices", to_move=vortices.colour_order(world, table))
    if not waiting:
        return world.position(phase="attrition", to_move=())
    vortex = waiting[0]
    alike = [v.name for v in waiting if (v.side, v.colour) == (vortex.side, vortex.colour)]
    if vortex.colour and len(alike) > 1:
        prompt = f"Which {vortex.colour} vortex moves next?"
        chosen = table.choose(prompt, [NextVortex(name) for name in alike], player=vortex.side)
        vortex = world.vortices[chosen.vortex]
        table.log(f"{world.sides[vortex.side].name} moves {vortex.name} next.", "1.12")
    offers = vortices.move_vortex(world, table, vortex)
    return world.position(to_move=tuple(v.name for v in waiting if v is not vortex), offers=offers)


def _free_vortex(world: World, table: Table) -> Position:
    offer, *others = world.start.offers
    sorcerer, to_move = world.units[offer.sorcerer], world.start.to_move
    prompt = f"A {offer.colour} vortex has passed {sorcerer.name}. Create another at no cost?"
    if table.choose(prompt, [FreeVortex(True), FreeVortex(False)], player=sorcerer.side).create:
        vortex = world.add_vortex(sorcerer.side, sorcerer.hex, offer.colour)
        table.log(f"{sorcerer.name} creates the {vortex} at no cost.", "1.2")
        to_move = (vortex.name, *to_move)
    return world.position(to_move=to_move, offers=tuple(others))


def _next_player(world: World, table: Table) -> Position:
    playing, turn = world.in_play(), world.start.turn
    for side in world.sides_after(world.side):
        turn += side == world.start.first
        if side in playing:
            break
    if len(playing) < 2 or turn > world.start.turns:
        return world.position(phase="over")
    table.log(f"Turn {turn}: {world.sides[side].name}.")
    if world.in_force:
        spells.expire(world, table, side, turn)
    return world.position(phase="magic", side=side, turn=turn)
