"""What to do at a choice, and what each alternative loses."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from random import Random
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from warlore.engine.branches import chances
from warlore.engine.report import Block, Cell, Grid, Marked, Text, percent
from warlore.engine.rulebook import Assumption, Rules
from warlore.engine.table import Action, Choice, Table
from warlore.games.warhammer import winds
from warlore.games.warhammer.actions import (
    Cast,
    Dispel,
    DispelInPlay,
    Drop,
    EndPhase,
    Pass,
    RollWinds,
    dice_text,
)
from warlore.games.warhammer.battle import Battle
from warlore.games.warhammer.casting import casting_bonus, invoke
from warlore.games.warhammer.dispelling import Dispelling, try_dispel
from warlore.games.warhammer.ending import Clearing
from warlore.games.warhammer.generation import Learning
from warlore.games.warhammer.miscasts import is_miscast
from warlore.games.warhammer.sequence import stage_of
from warlore.games.warhammer.spellcasting import Casting
from warlore.games.warhammer.stage import Stage

if TYPE_CHECKING:
    from warlore.games.warhammer.solver.solution import Solution

SOLVED_STAGES = ("cast", "dispel", "free-spell", "counter")

Options = Sequence[tuple[Action, float]]


def solution_of(battle: Battle, rules: Rules) -> "Solution":
    from warlore.games.warhammer.solver.solution import solution

    return solution(rules.rulebook, battle)


def ranked(battle: Battle, rules: Rules) -> Options:
    """The actions with their values, best first, taking the rest of the game as a duel."""
    return solution_of(battle, rules).options(replace(battle, form="duel", in_play=()))


def assumptions(battle: Battle, rules: Rules) -> list[Assumption]:
    both = *rules.assumptions(), *solution_of(battle, rules).rules.assumptions()
    return [assumed for _, assumed in sorted({each.key: each for each in both}.items())]


def _casting_result(table: Table, stage: Casting, action: Cast) -> str:
    edition, source = stage.edition, stage.source(action)
    bonus = casting_bonus(edition, stage.army, stage.foe, source)
    result = invoke(table, edition, source, action.dice, bonus, action.stone)[0]
    both = result == "irresistible" and is_miscast(edition, result)
    return "irresistible, with a miscast" if both else result


def _dispel_result(table: Table, stage: Stage, action: Dispel | DispelInPlay, against: int) -> str:
    _, dispelled = try_dispel(stage, table, stage.battle, action.dice, action.wizard, against)
    return "dispelled" if dispelled else "not dispelled"


def forecast(battle: Battle, action: Action, rules: Rules) -> Mapping[str, Fraction]:
    stage = stage_of(battle, rules)
    match stage, action:
        case Casting(), Cast():
            return chances(partial(_casting_result, stage=stage, action=action), rules)
        case Dispelling(), Dispel():
            against = stage.pending.total
        case Clearing(), DispelInPlay():
            against = stage.target(action).spell.cast
        case _:
            return {}
    return chances(partial(_dispel_result, stage=stage, action=action, against=against), rules)


def _stops(battle: Battle, action: Action, rules: Rules) -> Fraction:
    return forecast(battle, action, rules).get("dispelled", Fraction(0))


def _clear(stage: Clearing, choice: Choice[Any]) -> Action:
    """Throw the dice that cannot be retained at the spell most worth ending."""
    battle = stage.battle
    kept = sum(winds.capacities(stage.edition, stage.army)) * (battle.phase < battle.terms.phases)
    tries = [
        action
        for action in choice.options
        if isinstance(action, DispelInPlay) and action.dice <= stage.in_hand - kept
    ]
    gains = [stage.target(a).spell.worth * _stops(battle, a, stage.rules) for a in tries]
    return tries[gains.index(max(gains))] if any(gains) else Pass()


def best_bot(battle: Battle, choice: Choice[Any], rules: Rules, random: Random) -> Action:
    """The solver's play. Rules of thumb settle what a duel leaves out."""
    if battle.stage in SOLVED_STAGES:
        best = ranked(battle, rules)[0][0]
        in_the_way = isinstance(best, Cast) and not choice.allows(best)
        return Drop(best.caster, best.spell) if isinstance(best, Cast) and in_the_way else best
    stage = stage_of(battle, rules)
    if isinstance(stage, Clearing):
        return _clear(stage, choice)
    if isinstance(stage, Learning):
        return max(stage.options(), key=lambda action: stage.check(action).worth)  # type: ignore[arg-type]
    return RollWinds() if battle.stage == "winds" else choice.options[0]


def _loss(options: Options, value: float) -> Cell:
    loss = abs(value - options[0][1])
    return Marked("best") if loss < 1e-9 else "<0.01" if loss < 0.005 else f"{loss:.2f}"


def _casts(options: Options) -> Iterator[Block]:
    casts = [(action, value) for action, value in options if isinstance(action, Cast)]
    columns = sorted({action.dice for action, _ in casts})
    rows: dict[str, dict[int, Cell]] = {}
    for action, value in casts:
        rows.setdefault(str(replace(action, dice=0)), {})[action.dice] = _loss(options, value)
    if rows:
        yield Grid(
            ["Spell", *(dice_text(dice) if dice else "No dice" for dice in columns)],
            [[name, *(cells.get(dice, "") for dice in columns)] for name, cells in rows.items()],
            "What each choice loses, in worth",
        )
    if not isinstance(options[0][0], EndPhase):
        stop = next(value for action, value in options if isinstance(action, EndPhase))
        yield Text(f"Stopping now loses {abs(stop - options[0][1]):.2f}.")


def _answers(battle: Battle, options: Options, rules: Rules) -> Grid:
    rows = [
        [
            str(action),
            percent(_stops(battle, action, rules)) if isinstance(action, Dispel) else "",
            _loss(options, value),
        ]
        for action, value in options
    ]
    return Grid(["Choice", "Dispels", "Loses"], rows, "What each choice loses, in worth")


def advised(battle: Battle, rules: Rules) -> tuple[list[Block], dict[str, Any]]:
    """The advice at one of the solved stages, to be read and as data."""
    options = ranked(battle, rules)
    best, value = options[0]
    blocks: list[Block] = [Text(f"Best: {best}.")]
    blocks += _casts(options) if battle.stage == "cast" else [_answers(battle, options, rules)]
    up = [(s.caster, s.spell.name) for s in battle.in_play if not s.spell.lingers]
    if battle.stage == "cast" and isinstance(best, Cast) and (best.caster, best.spell) in up:
        blocks.append(Text("It is still in play: drop it first to cast it again.", "quiet"))
    listed = [
        {"action": action.typed(), "value": each, "loses": abs(each - value)}
        for action, each in options
    ]
    return blocks, {"best": best.typed(), "options": listed}


def by_total(battle: Battle, rules: Rules, totals: Sequence[int]) -> Grid:
    """The best answer to the spell in the air, for each total that it might have been cast on."""
    assert battle.pending
    pending = battle.pending
    best = {
        t: ranked(replace(battle, pending=replace(pending, total=t)), rules)[0][0] for t in totals
    }
    rows = []
    for action, run in groupby(totals, best.__getitem__):
        first, *others = run
        rows.append([f"{first} to {others[-1]}" if others else str(first), str(action)])
    return Grid(["Cast on", "Best answer"], rows)
