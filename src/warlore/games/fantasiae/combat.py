"""The opposed roll on which all fighting rests, its factors, and the table of outcomes."""

from typing import Annotated, Literal

from msgspec import Struct

from warlore.dice import D6
from warlore.engine.fields import About, those
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules, remembered
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.fantasiae.rows import Fate, How
from warlore.games.fantasiae.troops import Profile, profile

COMBAT = "DBA 3.0, Combat"

Result = Literal["doubles", "beats", "ties", "beaten", "doubled"]
Scored = Annotated[Result, About(good=("doubles", "beats"), bad=("beaten", "doubled"))]
OurFate = Annotated[Fate, About(bad=("recoils", "flees", "destroyed"))]
TheirFate = Annotated[Fate, About(good=("recoils", "flees", "destroyed"))]
TroopName = Annotated[str, About("a troop type", rows="troops.types")]
Traits = Annotated[tuple[str, ...], About("its traits, such as elite or poor")]
Overlaps = Annotated[int, About("flanks on which it is overlapped", 0, 2)]
Flankers = Annotated[int, About("enemies on its flanks or rear", 0, 3)]
Beside = Annotated[tuple[str, ...], About("the types of the friends beside it")]
Other = Annotated[int, About("any other modifier", -10, 10)]


class Combat(Outcome, frozen=True):
    result: Scored


class Fought(Outcome, frozen=True):
    a: OurFate
    b: TheirFate


class Situation(Struct, frozen=True, gc=False):
    """All about an element's place that bears on its factor."""

    general: bool = False
    bad_going: bool = False
    uphill: bool = False
    behind: Profile | None = None
    beside: tuple[Profile, ...] = ()
    overlaps: int = 0
    flankers: int = 0
    other: int = 0

    def __str__(self) -> str:
        notes = {
            "general": self.general,
            "in bad going": self.bad_going,
            "uphill": self.uphill,
            "second rank": self.behind,
            "friends beside": self.beside,
            f"overlapped on {self.overlaps}": self.overlaps,
            "enemy on flank or rear": self.flankers,
            f"other {self.other:+}": self.other,
        }
        return those(notes)


class Stance(Struct, frozen=True, cache_hash=True, gc=False):
    """An element about to roll."""

    troop: Profile
    factor: int
    bad_going: bool = False
    trapped: bool = False
    """An enemy on its flank or rear leaves it nowhere to go."""
    harmless: bool = False
    """It is shot at, and does not shoot back."""

    def meets(self, fate: Fate) -> Fate:
        return "destroyed" if self.trapped and fate != "stands" else fate


def compare(ours: int, theirs: int) -> Result:
    """The lower total is beaten, and doubled if it is half the other or less."""
    if ours == theirs:
        return "ties"
    if ours > theirs:
        return "doubles" if ours >= 2 * theirs else "beats"
    return "doubled" if theirs >= 2 * ours else "beaten"


def _against(troop: Profile, enemy: Profile) -> int:
    return troop.row.foot if enemy.row.arm == "foot" else troop.row.mounted


def _support(troop: Profile, enemy: Profile, place: Situation) -> int:
    for support in troop.row.support:
        if support.beside:
            given = not troop.fast and any(
                f.among(support.beside) and not f.fast for f in place.beside
            )
        else:
            given = place.behind is not None and place.behind.row is troop.row
        if given and enemy.among(support.against):
            return support.bonus
    return 0


@remembered
def in_melee(rules: Rules, troop: Profile, enemy: Profile, place: Situation) -> Stance:
    factor = _against(troop, enemy) + place.other
    if not place.bad_going:
        factor += _support(troop, enemy, place)
        if enemy.row.arm == "foot":
            factor += sum(trait.against_foot for trait in troop.traits)
    for times, modifier in (
        (place.general, "general"),
        (place.uphill, "uphill"),
        (place.bad_going and not troop.nimble, "bad_going"),
        (place.overlaps, "overlap"),
        (place.flankers, "flanked"),
    ):
        if times:
            factor += times * getattr(rules.combat, modifier)
    return Stance(troop, factor, place.bad_going, trapped=place.flankers > 0)


def shooting_at(troop: Profile, target: Profile, place: Situation) -> Stance:
    return Stance(troop, _against(troop, target) + place.other, place.bad_going)


def under_fire(
    rules: Rules, troop: Profile, place: Situation, aiding: int, replying_to: Profile | None
) -> Stance:
    factor = (_against(troop, replying_to) - troop.row.foot if replying_to else 0) + troop.ranged
    factor += place.other + (rules.combat.general if place.general else 0)
    if aiding:
        factor += min(aiding, rules.shooting.most_aiding) * rules.shooting.aid
    return Stance(troop, factor, place.bad_going, harmless=not replying_to)


@remembered
def fate(
    rules: Rules, own: Stance, enemy: Profile, result: Result, how: How, odd: bool = False
) -> Fate:
    """What the outcome table does to an element that has tied, been beaten or been doubled."""
    troop, row = own.troop, own.troop.row
    usual: Fate = "recoils" if result == "beaten" else "destroyed"
    if result == "ties":
        gives_way = troop.fast and not enemy.fast and row.arm == enemy.row.arm == "foot"
        usual = "recoils" if gives_way and how == "melee" else "stands"
    going = "bad" if own.bad_going else "good"
    for case in {"ties": row.tied, "beaten": row.beaten, "doubled": row.doubled}[result]:
        fits = case.how in (None, how) and case.going in (None, going) and (odd or not case.odd)
        if fits and enemy.among(case.by):
            return own.meets(case.fate)
    return own.meets(usual)


def exchange(
    table: Table, a: Stance, b: Stance, how: How, names: tuple[str, str] = ("a", "b")
) -> tuple[Fate, Fate]:
    """Each adds a die to its factor. Gives what becomes of each."""
    rules = table.rules
    ours = a.troop.reads[table.roll(D6, names[0]) - 1] + a.factor
    theirs = b.troop.reads[table.roll(D6, names[1]) - 1] + b.factor
    if (a.troop.winning or b.troop.winning) and rules.combat.lethal_before_doubling:
        ours, theirs = (
            ours + a.troop.winning * (ours > theirs),
            theirs + b.troop.winning * (theirs > ours),
        )
    if table.telling:
        lost = compare(min(ours, theirs), max(ours, theirs))
        told = "a tie" if lost == "ties" else f"{names[ours > theirs]} is {lost}"
        told = "no effect" if b.harmless and ours <= theirs else told
        scores = f"{names[0]} ({a.factor:+}) scores {ours}, {names[1]} ({b.factor:+}) {theirs}"
        table.log(f"{scores}: {told}.", COMBAT)
    ours_is: Fate = "stands"
    theirs_is: Fate = "stands"
    if ours <= theirs and not b.harmless:
        ours_is = fate(rules, a, b.troop, compare(ours, theirs), how, ours % 2 == 1)
    if theirs <= ours:
        theirs_is = fate(rules, b, a.troop, compare(theirs, ours), how, theirs % 2 == 1)
    return ours_is, theirs_is


@procedure
def combat(
    table: Table,
    a: Annotated[int, About("one side's final combat factor", -20, 40, usual=range(1, 7))],
    b: Annotated[int, About("the other's", -20, 40, usual=range(1, 7))],
) -> Combat:
    """One round of combat between two final factors, with the result for a."""
    ours, theirs = table.roll(D6, "a") + a, table.roll(D6, "b") + b
    result = compare(ours, theirs)
    table.log(f"{ours} against {theirs}; for a: {result}.", COMBAT)
    return Combat(result)


Whose = Literal["neither", "a", "b", "both"]
_NEITHER = ("neither",)


@procedure
def fight(
    table: Table,
    a: TroopName,
    b: TroopName,
    general: Annotated[Whose, About("which is a general", usual=_NEITHER)] = "neither",
    second_rank: Annotated[
        Whose, About("which has its own type behind", usual=_NEITHER)
    ] = "neither",
    bad_going: Annotated[Whose, About("which is in bad going", usual=_NEITHER)] = "neither",
    uphill: Annotated[
        Literal["neither", "a", "b"], About("which is uphill", usual=_NEITHER)
    ] = "neither",
    a_traits: Traits = (),
    b_traits: Traits = (),
    a_beside: Beside = (),
    b_beside: Beside = (),
    a_overlaps: Overlaps = 0,
    b_overlaps: Overlaps = 0,
    a_flankers: Flankers = 0,
    b_flankers: Flankers = 0,
    a_other: Other = 0,
    b_other: Other = 0,
) -> Fought:
    """A round of close combat between any two troop types, with what becomes of each."""
    rules = table.rules
    troops = profile(rules, a, a_traits), profile(rules, b, b_traits)
    stances = []
    for who, troop, enemy, beside, overlaps, flankers, other in (
        ("a", troops[0], troops[1], a_beside, a_overlaps, a_flankers, a_other),
        ("b", troops[1], troops[0], b_beside, b_overlaps, b_flankers, b_other),
    ):
        place = Situation(
            general in (who, "both"),
            bad_going in (who, "both") and not troop.flies,
            uphill == who,
            troop if second_rank in (who, "both") else None,
            tuple(profile(rules, friend) for friend in beside),
            0 if troop.loose else overlaps,
            flankers,
            other,
        )
        stances.append(in_melee(rules, troop, enemy, place))
    fought = Fought(*exchange(table, stances[0], stances[1], "melee"))
    table.log(f"{a} (a): {fought.a}. {b} (b): {fought.b}.", COMBAT)
    return fought


@procedure
def shoot(
    table: Table,
    a: Annotated[str, About("the shooter's type", usual=("Artillery", "Bows", "War Wagons"))],
    b: Annotated[str, About("the target's", rows="troops.types")],
    aiding: Annotated[int, About("extra shooters", 0, 10, usual=range(3), cost=True)] = 0,
    replies: Annotated[bool, About("the target shoots back, if it can", usual=(True,))] = True,
    general: Annotated[bool, About("the target is a general", usual=(False,))] = False,
    a_traits: Traits = (),
    b_traits: Traits = (),
    b_other: Other = 0,
) -> Fought:
    """A shot by one troop type at another, with what becomes of each."""
    rules = table.rules
    shooter, target = profile(rules, a, a_traits), profile(rules, b, b_traits)
    if not shooter.row.range:
        raise Illegal(f"{shooter.row.name} cannot shoot", "DBA 3.0, Shooting")
    reply = shooter if replies and target.row.range and not target.own_bound else None
    under = under_fire(rules, target, Situation(general, other=b_other), aiding, reply)
    fought = Fought(*exchange(table, shooting_at(shooter, target, Situation()), under, "shooting"))
    table.log(f"{a} (a): {fought.a}. {b} (b): {fought.b}.", COMBAT)
    return fought
