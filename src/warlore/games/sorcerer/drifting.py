"""The exact odds of where a colour vortex goes, and of what it does there."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from math import lcm
from typing import Annotated, NamedTuple

from msgspec import Struct

from warlore.board.hex import Hex, HexMap
from warlore.engine.branches import chances
from warlore.engine.fields import About
from warlore.engine.game import Job, command
from warlore.engine.procedure import procedure
from warlore.engine.report import Bar, Block, Drawing, Grid, Report, Text, percent
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, State, Table
from warlore.errors import BadInput, Illegal, at
from warlore.games.sorcerer.colours import Colour, Ground
from warlore.games.sorcerer.combat import Result
from warlore.games.sorcerer.drawing import draw_odds
from warlore.games.sorcerer.orders import chart_colours, sorcerers
from warlore.games.sorcerer.position import Position
from warlore.games.sorcerer.scenario import Setup, Shipped, map_alone, opening, shipped_map
from warlore.games.sorcerer.vortices import Drift, colour_attack, drift, exposed
from warlore.games.sorcerer.world import World, counted

MAX_TURNS = 12
LISTED_HEXES = 12
Turns = Annotated[
    int, About("players' turns; it moves once in each", 1, MAX_TURNS, usual=(1, 2, 3))
]


def _start(world: World, text: str) -> Hex:
    with at("start"):
        if world.ground(hex := world.map.find(text)) == "grey":
            raise Illegal(f"{hex} is grey, where no vortex can live", "1.17")
    return hex


def _empty_map(rules: Rules, board: HexMap | None = None) -> World:
    return World(Position("", board or shipped_map(rules, rules.map.stand_in), (), 0), rules)


class Visit(Outcome, frozen=True):
    reached: Annotated[bool, About("it enters the hex")]
    struck: Annotated[bool, About("it attacks a stack that lies open to it there", good=True)]


class Drifting(State, frozen=True):
    hex: Hex
    target: Hex
    turns: int
    reached: bool = False

    def step(self, table: Table) -> Drifting | Visit:
        move = drift(_empty_map(table.rules), table, self.hex)
        reached = self.reached or self.target in move.entered
        struck = self.target in move.attacked(table.rules)
        ending = f", and meets {move.ending}" if move.ending else ""
        table.log(f"It enters {', '.join(move.entered) or 'no hex'}{ending}.", "1.11, 1.17, 1.18")
        if struck or not move.survives or self.turns == 1:
            return Visit(reached, struck)
        return Drifting(move.end, self.target, self.turns - 1, reached)


@procedure
def vortex(
    table: Table,
    start: Annotated[str, About("the vortex's hex", usual=("1213",))],
    target: Annotated[str, About("the hex to watch", usual=("1210", "1216", "1214"))],
    turns: Turns = 3,
) -> Drifting:
    """Whether a colour vortex reaches a hex of the stand-in map within so many turns.

    `warlore vortex` draws this for every hex and stack, on any map.
    """
    world = _empty_map(table.rules)
    with at("target"):
        target = world.map.find(target)
    return Drifting(_start(world, start), target, turns)


@procedure
def vortex_attack(
    table: Table,
    colour: Annotated[Colour, About("the vortex's")],
    hex: Annotated[Ground, About("the hex's colour", usual=("blue", "orange", "purple", "white"))],
    defence: Annotated[
        int, About("the defenders' printed strength", 0, 200, usual=(2, 3, 4, 5, 8, 10))
    ],
) -> Result:
    """What a colour vortex does to magical units of another colour."""
    if hex == "grey":
        raise Illegal("a vortex is destroyed before it enters a grey hex", "1.17")
    return colour_attack(table.rules, colour, hex, defence).roll(table, "the vortex", "1.3, 1.32")


class Reach(NamedTuple):
    entered: dict[Hex, Fraction]
    attacked: dict[Hex, Fraction]
    """Of the hexes that hold units."""
    survives: Fraction


def reach(world: World, start: Hex, turns: int) -> Reach:
    """For every hex at once, the chance of being entered, and attacked, at least once.

    Each place that the vortex may be holds, for each event, the ways of being there with that
    event still to come. The moves are the game's own `drift`, run down every face of the die.
    """
    import numpy as np

    moves: dict[Hex, dict[Drift, Fraction]] = {}
    places = {start}
    for _ in range(turns):
        moves |= {hex: chances(partial(drift, world, hex=hex), world.rules) for hex in places}
        places = {move.end for hex in places for move in moves[hex] if move.survives} - {*moves}
    # Slot 0 is an event that never comes, so it counts the ways to survive.
    slots: dict[tuple[str, Hex], int] = {("never", ""): 0}
    brings: dict[Drift, list[int]] = {}
    for move in (move for ways in moves.values() for move in ways):
        events = [("entered", hex) for hex in move.entered]
        events += [("attacked", hex) for hex in move.attacked(world.rules) if hex in world.hexes]
        brings[move] = [slots.setdefault(event, len(slots)) for event in events]
    faces = lcm(*(chance.denominator for ways in moves.values() for chance in ways.values()))
    counts = np.min_scalar_type(faces**turns)
    to_come, come = {start: np.ones(len(slots), counts)}, np.zeros(len(slots), counts)
    for _ in range(turns):
        before, to_come = to_come, {}
        come *= faces
        for hex, waiting in before.items():
            for move, chance in moves[hex].items():
                ways = waiting * int(chance * faces)
                come[brings[move]] += ways[brings[move]]
                ways[brings[move]] = 0
                if move.survives:
                    to_come[move.end] = to_come.get(move.end, 0) + ways
    odds: dict[str, dict[Hex, Fraction]] = {"never": {}, "entered": {}, "attacked": {}}
    for (kind, hex), slot in sorted(slots.items()):
        odds[kind][hex] = Fraction(int(come[slot]), faces**turns)
    alive = sum(int(waiting[0]) for waiting in to_come.values())
    return Reach(odds["entered"], odds["attacked"], Fraction(alive, faces**turns))


def _the_vortex(world: World, start: str, colour: Colour | None) -> tuple[Hex, Colour]:
    """As given; or else the scenario's first colour vortex, or one from its first sorcerer."""
    found: list[tuple[Hex, Colour]] = [
        (v.hex, v.colour) for v in world.vortices.values() if v.colour
    ]
    for unit in sorcerers(world, world.units.values()):
        found += [(unit.hex, colour) for colour in chart_colours(unit)]
    if not found and not (start and colour):
        raise BadInput("say where the vortex is and its colour, as in start=0505 colour=blue")
    hex = _start(world, start or found[0][0])
    return hex, colour or min(found, key=lambda one: one[0] != hex)[1]


class Risk(Struct):
    hex: Hex
    side: str
    units: list[str]
    struck: Fraction


def _risks(world: World, colour: Colour, odds: Reach) -> list[Risk]:
    """For each stack in a hex that the vortex may enter, the worst first."""
    risks = []
    for hex in world.hexes:
        for side, stack in world.stacks(hex).items() if hex in odds.entered else ():
            struck = odds.attacked.get(hex, 0) if exposed(world, colour, stack) else 0
            units = [unit.name for unit in stack]
            risks.append(Risk(hex, world.sides[side].name, units, Fraction(struck)))
    return sorted(risks, key=lambda risk: -risk.struck)


@command
def vortex_map(
    job: Job,
    start: Annotated[str, About("the vortex's hex, if not the scenario's first")] = "",
    colour: Annotated[Colour | None, About("the vortex's colour")] = None,
    turns: Turns = 2,
    scenario: Annotated[Shipped | None, About("a shipped scenario, unless a file is given")] = None,
) -> Report:
    """Draw the exact chance that a colour vortex reaches each hex, and strikes each stack.

    Give a Sorcerer scenario or map file to ask about a position of your own.
    """
    rules = job.rules
    if not scenario and (board := map_alone(rules, job.files)):
        world = _empty_map(rules, board)
    else:
        scenario = scenario or (Setup().scenario if job.files else rules.map.stand_in)
        world = World(opening(Setup(scenario), job.files, rules), rules)
    start, colour = _the_vortex(world, start, colour)
    odds = reach(world, start, turns)
    risks, within = _risks(world, colour, odds), f"within {counted(turns, 'turn')}"
    picture = draw_odds(world, start, colour, odds.entered, {r.hex for r in risks if r.struck})
    stacks = [
        (r.hex, r.side, ", ".join(r.units), percent(r.struck), str(r.struck or "safe"))
        for r in risks
    ]
    likeliest = sorted(odds.entered.items(), key=lambda item: -item[1])[:LISTED_HEXES]
    hexes = [(hex, percent(chance), str(chance), Bar(float(chance))) for hex, chance in likeliest]
    blocks: list[Block] = [
        Drawing(picture, f"The chance in 100 that it enters each hex {within}."),
        Grid(("Hex", "Side", "Stack", "Struck", "Exactly"), stacks, "Stacks in its way")
        if stacks
        else Text("No stack is in its way."),
        Grid(("Hex", "Reached", "Exactly", ""), hexes, f"Likeliest of {len(odds.entered)} hexes"),
        Text(f"It is still on the map afterwards {percent(odds.survives)} of the time."),
        Text("Units are taken to stand still, and other vortices are left out.", "quiet"),
    ]
    data = {"start": start, "colour": colour, "turns": turns}
    answer = {"hexes": odds.entered, "stacks": risks, "survives": odds.survives}
    title = f"The {colour} vortex in {start}, {within}"
    return Report(title, blocks, {**data, **answer}, rules.assumptions())
