"""How long an action takes in a crowded Vis battle, and that random battles stay legal."""

import time
from collections.abc import Iterator
from itertools import combinations
from random import Random
from statistics import median
from typing import Any

import tomli_w

from benchmarks import Figure
from warlore import Action, File, Outcome, Rules
from warlore.dice import SeededDice
from warlore.engine.referee import Referee, choice_at
from warlore.games.vis import GAME
from warlore.games.vis.actions import Done
from warlore.games.vis.scenario import read_scenario
from warlore.games.vis.turn import MENUS, Battle

TROOPS = ("SO LI BO", "CO MI PI", "SO LC LS", "OO KN SH", "2H LCh BO", "OO M/HC SH", "OO FLY SH")
SCHOOLS = ["air", "earth", "fire", "water", "void"]


def crowded(rules: Rules, seed: int, files: int = 17, bases: int = 100, turns: int = 2) -> Battle:
    """Two armies in ranks, at slanting angles, within a charge of each other."""
    random, armies = Random(seed), []
    for side, beast in enumerate(("OO EL SH", "OO CM SH")):
        kinds, sign = (*TROOPS, beast), 1 - 2 * side
        placed = [
            {
                "troops": random.choice(kinds),
                "at": [5 + 7 * (n % files), 32 + sign * (5 + 7 * (n // files))],
                "facing": 180 * side + random.uniform(-40, 40),
                "orders": "attack",
            }
            for n in range(bases // 2)
        ]
        officers = [
            {"name": rank, "rank": rank, "strength": 5, "at": [3 + 1.7 * files * n, 32 + sign * 6]}
            | {"schools": SCHOOLS, "magic": 8}
            for n, rank in enumerate(("leader", "general", "hero", "archmage"))
        ]
        troops = [
            dict(zip(("order", "weight", "weapons"), kind.split(), strict=True))
            | {"name": kind, "strength": 9}
            for kind in kinds
        ]
        armies.append({"name": f"{side}", "troops": troops, "base": placed, "officer": officers})
    scenario = {"width": 7 * files + 3, "depth": 64, "turns": turns, "army": armies}
    return read_scenario(File("crowded.toml", tomli_w.dumps(scenario).encode()), rules)


def keen(options: list[Action], random: Random) -> Action:
    """Any kind of action is as likely as any other, but a player is slow to be done."""
    kinds = list(dict.fromkeys(map(type, options)))
    kind = random.choices(kinds, [0.03 if kind is Done else 1 for kind in kinds])[0]
    return random.choice([option for option in options if type(option) is kind])


def check_table(battle: Battle) -> None:
    """Whenever the players have a step's menu before them, the table is a possible one."""
    if battle.agenda[0].name in MENUS:
        assert all(battle.tabletop.holds(piece.place) for piece in battle.pieces())
        for one, other in combinations((*battle.bases, *battle.hidden), 2):
            assert abs(one.place.x - other.place.x) > 22 or not one.place.overlaps(other.place)
    assert all(base.strength > 0 or base.morale == "routed" for base in battle.bases)
    assert all(0 <= officer.magic_left <= officer.magic for officer in battle.officers)


def fought(battle: Battle, rules: Rules, seed: int) -> Iterator[tuple[Battle, float, float]]:
    """Each position with a choice; the seconds to list its options; and those to resolve one,
    with all that follows from it up to the next choice."""
    random, dice = Random(seed), SeededDice(seed)
    state: Any = battle
    action, listing = None, 0.0
    while True:
        start, before = time.process_time(), state
        referee = Referee(rules, dice, lambda *_, action=action: action)
        if action:
            state = referee.step(state)
        while not isinstance(state, Outcome) and not (choice := choice_at(state, rules)):
            state = referee.step(state)
        yield before, listing, time.process_time() - start
        if isinstance(state, Outcome):
            return
        start = time.process_time()
        options = list(choice.options)
        listing, action = time.process_time() - start, keen(options, random)


def figures() -> Iterator[Figure]:
    rules = Rules(GAME.rulebook)
    timed = [
        (listing, resolving)
        for seed in range(5)
        for battle, listing, resolving in fought(crowded(rules, seed), rules, seed)
    ]
    for column, what, target in ((1, "resolve an action", "50 ms"), (0, "list the options", "")):
        times = [row[column] * 1000 for row in timed]
        yield Figure(
            f"Vis, 100 bases: {what} ({len(times):,} of them, CPU time)",
            f"median {median(times):.1f} ms, slowest {max(times):.1f} ms",
            target,
        )
    battles = 100
    for seed in range(battles):
        for battle, *_ in fought(crowded(rules, seed, files=4, bases=16, turns=3), rules, seed):
            check_table(battle)
    yield Figure(f"Vis: {battles} random battles of 16 bases", "no impossible position")
