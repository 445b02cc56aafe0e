"""The rolls for spells and rituals, and the exhaustion that they risk."""

from typing import Annotated, Literal

from warlore.dice import D6
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules, remembered
from warlore.engine.table import Outcome, State, Table
from warlore.errors import Illegal
from warlore.games.fantasiae.combat import (
    OurFate,
    Result,
    Scored,
    Stance,
    TheirFate,
    Traits,
    TroopName,
    compare,
    fate,
)
from warlore.games.fantasiae.rows import Fate, troop_type
from warlore.games.fantasiae.troops import profile

CASTING = "Spell Casting"
PROCEDURE = "Spell Casting Procedure"
EXHAUSTION = "Magic Exhaustion"

Pips = Annotated[int, About("the caster's own PIPs", 1, 20, usual=range(1, 6), cost=True)]
Aiding = Annotated[int, About("aiding mages", least=0, usual=range(3), cost=True)]
Depleted = Annotated[bool, About("the caster has depleted his energy", bad=True)]
End = Literal["exhausted", "withered", "exploded"]

_RESULTS = {
    "doubles": "the target is doubled",
    "beats": "the target is beaten",
    "ties": "a tie",
    "beaten": "the spell fails",
    "doubled": "the spell fails",
}
_ENDS = {
    "exhausted": "falls exhausted, and may return in a campaign",
    "withered": "withers to a husk",
    "exploded": "explodes",
}


class Spell(Outcome, frozen=True):
    result: Scored
    depleted: Depleted


class Ritual(Outcome, frozen=True):
    success: Annotated[bool, About(good=True)]
    depleted: Depleted


class Bespelled(Outcome, frozen=True):
    target: TheirFate
    caster: OurFate
    depleted: Depleted


class Spent(Outcome, frozen=True):
    lost: Annotated[bool, About("the mage is destroyed", bad=True)]
    mage: Literal["fresh", "depleted", "exhausted", "withered", "exploded"]


def check_aid(rules: Rules, aiding: int) -> None:
    if aiding > (most := rules.magic.most_aiding):
        raise Illegal(f"at most {most} mages may aid, not {aiding}", CASTING)


def _depletes(table: Table, die: int, total: int, pips: int) -> bool:
    roll = die if table.rules.exhaustion.roll == "natural" else total
    if roll < pips:
        table.log(f"{roll} is under the {pips} PIPs spent: the mage is depleted.", EXHAUSTION)
    return roll < pips


def _cast(table: Table, pips: int) -> tuple[int, int]:
    """The caster's die, and his total for a standard spell."""
    die = table.roll(D6, "the mage")
    return die, die + pips * table.rules.spell.per_pip


def _spell(table: Table, pips: int, factor: int, aiding: int, reads: tuple[int, ...]) -> Spell:
    check_aid(table.rules, aiding)
    die, ours = _cast(table, pips)
    factor += aiding * table.rules.spell.aid
    theirs = reads[table.roll(D6, "the target") - 1] + factor
    result = compare(ours, theirs)
    if table.telling:
        scores = f"The mage ({ours - die:+}) scores {ours}, the target ({factor:+}) {theirs}"
        table.log(f"{scores}: {_RESULTS[result]}.", PROCEDURE)
    return Spell(result, _depletes(table, die, ours, pips))


@remembered
def _fates(rules: Rules, result: Result, target: Stance) -> tuple[Fate, Fate]:
    """What a spell does to its target, and to its caster."""
    if result == "ties":
        return "stands", "stands"
    if result in ("beaten", "doubled"):
        backlash: Fate = "recoils" if result == "beaten" else "destroyed"
        return "stands", backlash if rules.spell.backlash else "stands"
    mage = profile(rules, troop_type(rules, "Mage") or target.troop.row.name)
    if rules.spell.results == "outcome_table":
        lost: Result = "beaten" if result == "beats" else "doubled"
        return fate(rules, target, mage, lost, "shooting"), "stands"
    if result == "doubles":
        return "destroyed", "stands"
    cases = target.troop.row.beaten
    flees = any(case.fate == "flees" and case.by and mage.among(case.by) for case in cases)
    return target.meets("flees" if flees else "recoils"), "stands"


def strike(table: Table, pips: int, target: Stance, aiding: int) -> Bespelled:
    """A standard spell at an element."""
    cast = _spell(table, pips, target.factor, aiding, target.troop.reads)
    return Bespelled(*_fates(table.rules, cast.result, target), cast.depleted)


def burn_out(table: Table) -> End:
    """A second depletion destroys the mage, in one of three ways."""
    end: End = table.rules.exhaustion.ends[table.roll(D6, "exhaustion") - 1]
    table.log(f"Depleted a second time, the mage {_ENDS[end]}.", EXHAUSTION)
    return end


@procedure
def spell(
    table: Table,
    pips: Pips,
    target: Annotated[int, About("the target's ranged factor", -20, 40, usual=range(2, 6))],
    aiding: Aiding = 0,
) -> Spell:
    """A standard spell, with the result for the mage."""
    return _spell(table, pips, target, aiding, (1, 2, 3, 4, 5, 6))


@procedure
def bespell(
    table: Table, pips: Pips, target: TroopName, aiding: Aiding = 0, traits: Traits = ()
) -> Bespelled:
    """What a standard spell really does to a troop type."""
    troop = profile(table.rules, target, traits)
    struck = strike(table, pips, Stance(troop, troop.ranged), aiding)
    table.log(f"{target}: {struck.target}.", PROCEDURE)
    return struck


@procedure
def ritual(
    table: Table,
    pips: Pips,
    difficulty: Annotated[int, About("the ritual's difficulty", 1, 40, usual=(3, 4))],
    aiding: Aiding = 0,
) -> Ritual:
    """A ritual: whether it succeeds, and whether it depletes the caster."""
    check_aid(table.rules, aiding)
    rules = table.rules.ritual
    die = table.roll(D6, "the mage")
    total = die + pips + (aiding + rules.counts_caster) * rules.aid
    success = total == difficulty if rules.success == "exactly" else total >= difficulty
    told = "succeeds" if success else "fails"
    scores = f"The mage ({total - die:+}) scores {total} against difficulty {difficulty}"
    table.log(f"{scores}: the ritual {told}.", PROCEDURE)
    return Ritual(success, _depletes(table, die, total, pips))


class Casts(State, frozen=True):
    pips: int
    left: int
    depleted: bool

    def step(self, table: Table) -> "Casts | Spent":
        if not self.left:
            return Spent(False, "depleted" if self.depleted else "fresh")
        depletes = _depletes(table, *_cast(table, self.pips), self.pips)
        if depletes and self.depleted:
            return Spent(True, burn_out(table))
        return Casts(self.pips, self.left - 1, self.depleted or depletes)


@procedure
def exhaustion(
    table: Table,
    pips: Pips,
    casts: Annotated[int, About("spells cast, one after another", 0, 200, usual=(2, 4, 8))],
    depleted: Annotated[bool, About("he has been depleted once already")] = False,
) -> Casts:
    """The risk of losing a mage over a run of casts, each with the same PIPs."""
    return Casts(pips, casts, depleted)
