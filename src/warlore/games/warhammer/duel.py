"""`warlore duel`: what two armies' magic is worth with best play, and how to play it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from warlore.engine.branches import chances
from warlore.engine.convert import pick
from warlore.engine.fields import About
from warlore.engine.game import Job, command
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, at
from warlore.games.warhammer import advice, muster
from warlore.games.warhammer.actions import Cast, dice_text
from warlore.games.warhammer.armies import Army, Source, forfeited, sources
from warlore.games.warhammer.battle import Battle, Pending, tried_as
from warlore.games.warhammer.duelfile import (
    MaybeCost,
    MaybeEdition,
    MaybeMiscast,
    MaybePhases,
    MaybePoints,
)
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.rows import MAX_POOL
from warlore.games.warhammer.solver.throws import throws
from warlore.games.warhammer.winds import gather

if TYPE_CHECKING:
    from warlore.games.warhammer.solver.solution import Tally

Counts = tuple[int, ...]
_EXPECTED = {
    "spells": "Spells through",
    "worth": "Their worth",
    "miscasts": "Miscasts",
    "scrolls": "Scrolls read",
    "power": "Power dice a phase",
    "dispel": "Dispel dice a phase",
}


class _Position(Struct):
    """Where a player says that he stands. See `duel` for the fields."""

    phase: int | None
    power: int | None
    dispel: int | None
    personal: Counts
    scrolls: Counts
    stones: Counts
    tried: tuple[str, ...]
    finished: tuple[str, ...]
    spell: str
    total: int | None


def _counts(what: str, given: Counts, most: Counts, of: str) -> Counts:
    if given and (len(given) != len(most) or any(g > m for g, m in zip(given, most, strict=True))):
        raise BadInput(f"{what}: give a number for {of}, at most {','.join(map(str, most))}")
    return given or most


def _with_dice(battle: Battle, rules: Rules, asked: _Position) -> Battle:
    """Dice that are not given are the likeliest that the phase brings."""
    terms, active = battle.terms, battle.active
    army, foe, edition = (
        battle.armies[active],
        battle.armies[1 - active],
        Edition(rules, terms.edition),
    )
    pools = chances(
        partial(gather, edition=edition, points=terms.points, army=army, foe=foe), rules
    )
    usual = max(sorted(pools), key=pools.__getitem__)
    if asked.personal and not usual.personal:
        raise BadInput(f"personal: wizards have no dice of their own under {edition}")
    personal = _counts("personal", asked.personal, usual.personal, f"each of {army.name}'s wizards")
    shared = usual.power if asked.power is None else asked.power - sum(personal)
    if shared < 0:
        raise BadInput(
            f"power={asked.power} is less than the wizards' own {sum(personal)} dice. "
            "Say how many each has left, as in personal=" + ",".join("0" * len(personal))
        )
    stones = _counts("stones", asked.stones, battle.sides[active].stones, "each wizard casting")
    battle = battle.with_side(active, dice=shared, personal=personal, stones=stones)
    return battle.with_side(1 - active, dice=usual.dispel if asked.dispel is None else asked.dispel)


def _trying(battle: Battle, rules: Rules, name: str) -> tuple[Battle, Source]:
    """A spell is named alone, or as `wizard: spell`. Its first untried use is taken."""
    every = sources(rules, battle.armies[battle.active])
    labels = [
        (
            s.caster,
            *(f"{by}{spell}" for spell in (s.spell.name, *s.knows) for by in ("", f"{s.caster}: ")),
        )
        for s in every
    ]
    known = (
        label
        for source, its in zip(every, labels, strict=True)
        for label in its
        if source.wizard is None or label != source.caster
    )
    name = pick(f"{battle.armies[battle.active].name} spell", name, dict.fromkeys(known))
    for place, source in enumerate(every):
        if name in labels[place] and tried_as(source) not in battle.tried:
            return battle.having_tried(
                *(tried_as(every[p]) for p in forfeited(every, place))
            ), source
    raise BadInput(f"{name} has been tried already")


def _position(battle: Battle, rules: Rules, asked: _Position) -> Battle:
    if (asked.phase or 1) > battle.terms.phases:
        raise BadInput(f"phase: this duel has only {battle.terms.phases}")
    battle = _with_dice(replace(battle, phase=asked.phase or 1, stage="cast"), rules, asked)
    held = _counts("scrolls", asked.scrolls, tuple(a.scrolls for a in battle.armies), "each army")
    for army, scrolls in enumerate(held):
        battle = battle.with_side(army, scrolls=scrolls)
    with at("tried"):
        for name in asked.tried:
            battle, _ = _trying(battle, rules, name)
    with at("finished"):
        wizards = [wizard.name for army in battle.armies for wizard in army.wizards]
        finished = {pick("wizard", name, wizards) for name in asked.finished}
    battle = replace(battle, finished=tuple(sorted(finished)))
    if not asked.spell:
        if asked.total:
            raise BadInput("total: say which spell was cast, as in spell=Fireball")
        return battle
    with at("spell"):
        battle, source = _trying(battle, rules, asked.spell)
    if asked.total and asked.total < source.spell.cast and not source.power:
        raise BadInput(f"total: {source.spell.name} is not cast on less than {source.spell.cast}")
    pending = Pending(source.caster, source.spell, asked.total or source.spell.cast)
    return replace(battle, stage="dispel", pending=pending)


def _standing(battle: Battle) -> Text:
    active, told = battle.active, []
    for number, kind in ((active, "power"), (1 - active, "dispel")):
        side = battle.sides[number]
        own = f" ({side.dice} shared)" * bool(side.personal)
        dice = dice_text(side.dice + sum(side.personal)).replace(" ", f" {kind} ")
        scrolls = "1 scroll" if side.scrolls == 1 else f"{side.scrolls} scrolls"
        told.append(f"{battle.armies[number].name} with {dice}{own} and {scrolls}")
    return Text(f"Phase {battle.phase}: {', against '.join(told)}", "heading")


def _answers(battle: Battle, rules: Rules) -> Iterator[Block]:
    assert battle.pending
    pending, army, foe = (
        battle.pending,
        battle.armies[battle.active],
        battle.armies[1 - battle.active],
    )
    every = [(source.caster, source.spell) for source in sources(rules, army)]
    totals = {
        total
        for throw in throws(Edition(rules, battle.terms.edition), army, foe)
        if every[throw.source] == (pending.caster, pending.spell)
        for result, total in throw.results
        if result == "cast"
    }
    yield Text(f"How {foe.name} should answer {pending.spell.name}:")
    yield advice.by_total(battle, rules, sorted(totals) or [pending.total])


def _advice(battle: Battle, rules: Rules, asked: _Position) -> tuple[list[Block], dict[str, Any]]:
    blocks, data = advice.advised(battle, rules)
    if battle.pending and asked.total:
        cast = Text(f"{battle.pending.spell.name} is cast on {asked.total}.")
        return [_standing(battle), cast, *blocks], data
    if battle.pending:
        return [_standing(battle), *_answers(battle, rules)], data
    best = advice.ranked(battle, rules)[0][0]
    if isinstance(best, Cast):
        leads = chances(battle.step, rules, best)
        if answered := [after for after in leads if after.stage == "dispel"]:  # type: ignore[union-attr]
            totals = sorted({after.pending.total for after in answered})  # type: ignore[union-attr]
            defender = battle.armies[1 - battle.active].name
            blocks.append(Text(f"How {defender} should answer that:"))
            blocks.append(advice.by_total(answered[0], rules, totals))  # type: ignore[arg-type]
    return [_standing(battle), *blocks], data


def _summary(battle: Battle, value: float, armies: Sequence[dict[str, Any]]) -> Iterator[Block]:
    terms, names = battle.terms, [army.name for army in battle.armies]
    size = f"{terms.points:,} points, " * (terms.edition == "winds")
    miscasts = "plain miscasts" if terms.miscast == "plain" else "the miscast table"
    yield Text(
        f"{size}{terms.phases} phases, {miscasts} at a cost of {terms.miscast_cost:g}.", "quiet"
    )
    lead = (
        f"the lead is {abs(value):.2f} to {names[value < 0]}" if round(value, 2) else "it is even"
    )
    yield Text(
        f"With best play on both sides, {lead} on average (value {round(value, 2) + 0.0:.2f})."
    )
    rows = [[label, *(f"{army[key]:.2f}" for army in armies)] for key, label in _EXPECTED.items()]
    yield Grid(["On average", *names], rows)


def _expected(army: Army, phases: Sequence["Tally"], own: int) -> dict[str, Any]:
    """An army's totals over the duel, of which `own` phases are its own."""
    totals = {key: sum(getattr(tally, key) for tally in phases) for key in _EXPECTED}
    totals["power"] /= max(1, own)
    totals["dispel"] /= max(1, len(phases) - own)
    return {"name": army.name, **totals, "phases": [tally._asdict() for tally in phases]}


@command
def duel(
    job: Job,
    rules: MaybeEdition = None,
    points: MaybePoints = None,
    phases: MaybePhases = None,
    miscast: MaybeMiscast = None,
    miscast_cost: MaybeCost = None,
    phase: Annotated[int | None, About("for advice: the magic phase, from 1", 1, 60)] = None,
    power: Annotated[int | None, About("all the power dice in hand", 0, MAX_POOL)] = None,
    dispel: Annotated[int | None, About("the dispel dice in hand", 0, MAX_POOL)] = None,
    personal: Annotated[Counts, About("of the power dice, each wizard's own", 0, 4)] = (),
    scrolls: Annotated[Counts, About("the scrolls that each army has left", 0, 12)] = (),
    stones: Annotated[Counts, About("the stones that each casting wizard has left", 0, 6)] = (),
    tried: Annotated[tuple[str, ...], About("spells already tried this phase")] = (),
    finished: Annotated[tuple[str, ...], About("wizards who do no more this phase")] = (),
    spell: Annotated[str, About("the spell just cast, its dice already spent")] = "",
    total: Annotated[int | None, About("the total that it was cast on", 1, 200)] = None,
) -> Report:
    """Best play for a Warhammer magic duel, from a duel file or two rosters.

    Give the dice in hand to be told what to cast, or a spell and its total to be told how to
    answer it.
    """
    agreed = muster.Agreed(rules, points, phases, miscast, miscast_cost)
    battle = muster.from_files(job.files, job.rules, agreed, "duel")
    asked = _Position(
        phase, power, dispel, personal, scrolls, stones, tried, finished, spell, total
    )
    position = _position(battle, job.rules, asked)
    solution = advice.solution_of(battle, job.rules)
    value, tallies = solution.value(job.progress), solution.tallies(job.progress)
    data: dict[str, Any] = {"value": value}
    armies = [
        _expected(army, [phase[number] for phase in tallies], (len(tallies) + 1 - number) // 2)
        for number, army in enumerate(battle.armies)
    ]
    for key in ("spells", "miscasts"):
        data |= {f"first_{key}": armies[0][key], f"second_{key}": armies[1][key]}
    told, data["advice"] = _advice(position, job.rules, asked)
    blocks = [*_summary(battle, value, armies), *told, *(Text(n, "warning") for n in battle.notes)]
    names = " against ".join(army.name for army in battle.armies)
    return Report(
        f"{names}, under {Edition(job.rules, battle.terms.edition)}",
        blocks,
        data | {"armies": armies, "rules": battle.terms.edition, "notes": battle.notes},
        advice.assumptions(battle, job.rules),
    )
