"""The rolls for spells and rituals, and the exhaustion that they risk."""

from typing import Annotated

from warlore.dice import D6
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.fantasiae.combat import Scored, compare

PROCEDURE = "Spell Casting Procedure"

Pips = Annotated[int, About("the caster's own PIPs", 1, 20, usual=range(1, 6), cost=True)]
Aiding = Annotated[int, About("aiding mages", least=0, usual=range(3), cost=True)]
Depleted = Annotated[bool, About("the caster has depleted his energy", bad=True)]


class Spell(Outcome, frozen=True):
    result: Scored
    depleted: Depleted


class Ritual(Outcome, frozen=True):
    success: Annotated[bool, About(good=True)]
    depleted: Depleted


def _check_aid(table: Table, aiding: int) -> None:
    if aiding > (most := table.rules.magic.most_aiding):
        raise Illegal(f"at most {most} mages may aid, not {aiding}", "Spell Casting")


def _depletes(table: Table, die: int, total: int, pips: int) -> bool:
    roll = die if table.rules.exhaustion.roll == "natural" else total
    if roll < pips:
        table.log(
            f"{roll} is under the {pips} PIPs spent: the mage is depleted.", "Magic Exhaustion"
        )
    return roll < pips


@procedure
def spell(
    table: Table,
    pips: Pips,
    target: Annotated[int, About("the target's ranged factor", -20, 40, usual=range(2, 6))],
    aiding: Aiding = 0,
) -> Spell:
    """A standard spell, with the result for the mage."""
    _check_aid(table, aiding)
    rules = table.rules.spell
    die = table.roll(D6, "the mage")
    ours = die + pips * rules.per_pip
    theirs = table.roll(D6, "the target") + target + aiding * rules.aid
    result = compare(ours, theirs)
    table.log(f"{ours} against {theirs}; for the mage: {result}.", PROCEDURE)
    return Spell(result, _depletes(table, die, ours, pips))


@procedure
def ritual(
    table: Table,
    pips: Pips,
    difficulty: Annotated[int, About("the ritual's difficulty", 1, 40, usual=(3, 4))],
    aiding: Aiding = 0,
) -> Ritual:
    """A ritual: whether it succeeds, and whether it depletes the caster."""
    _check_aid(table, aiding)
    rules = table.rules.ritual
    die = table.roll(D6, "the mage")
    total = die + pips + (aiding + rules.counts_caster) * rules.aid
    success = total == difficulty if rules.success == "exactly" else total >= difficulty
    told = "succeeds" if success else "fails"
    table.log(f"{total} against difficulty {difficulty}: the ritual {told}.", PROCEDURE)
    return Ritual(success, _depletes(table, die, total, pips))
