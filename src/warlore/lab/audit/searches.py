"""The searches for flaws. Each works from declared meanings alone, and knows no game."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

from msgspec import Struct

from warlore.engine.fields import fields, shown
from warlore.engine.house import amended
from warlore.engine.odds import Odds, Oddsmaker
from warlore.engine.report import percent
from warlore.engine.rulebook import Entry, Rules
from warlore.errors import BadInput
from warlore.lab.audit.survey import Case, Survey

CASES_FOR_AN_ASSUMPTION = 8
MAX_ASSUMPTIONS = 24


class Finding(Struct, frozen=True):
    kind: str
    procedure: str
    message: str
    command: str
    weight: float
    """How much it matters, for ranking."""
    about: str
    """What it concerns within the procedure, to tell the same finding under other rules."""
    new: bool = False
    """Whether the house rules brought it in, or changed it."""


def _with(case: Case, index: int, value: Any) -> Case:
    return (*case[:index], value, *case[index + 1 :])


def certainties(survey: Survey) -> Iterator[Finding]:
    """Dice are rolled, yet the result is never in doubt."""
    rolled = [case for case, odds in survey.odds.items() if odds.rolls_dice]
    meant = {measure: values for measure, values in survey.measured.items() if measure.better}
    for measure, chances in (meant or survey.measured).items():
        # Where the dice never decide a field, they are most likely rolled for another one.
        settled = set(chances.values()) == {0, 1} and len(survey.fields) > 1
        for chance, kind, told in ((1, "sure", "is certain"), (0, "impossible", "never happens")):
            holds = [case for case in rolled if chances[case] == chance]
            if measure.values and holds:
                where = survey.regions(holds, {c for c in chances if chances[c] != chance})
                # A sure gain or a missing risk is what players will exploit.
                exploitable = (measure.better > 0) == (chance == 1)
                weight = (0.5 if exploitable else 0.2) + 0.2 * len(holds) / len(rolled)
                weight -= 0.02 * (len(survey.parameters) + len(survey.fields)) + 0.3 * settled
                message = f"Whatever the dice, {measure.event} {told} {where}."
                command = survey.command("odds", holds[0])
                yield Finding(kind, survey.name, message, command, weight, str(measure))
    for name, field in survey.fields.items():
        seen = {getattr(o, name, None) for odds in survey.odds.values() for o in odds.outcomes}
        told_of = [m.values for m in survey.measured if m.field == name]
        never = [
            v for v in field.choices if v not in seen and isinstance(v, str) and (v,) not in told_of
        ]
        if rolled and never:
            message = f"In no case tried is the {name} ever {' or '.join(never)}."
            yield Finding(
                "impossible", survey.name, message, survey.command("odds", rolled[0]), 0.3, name
            )


def paying_more(survey: Survey) -> Iterator[Finding]:
    """One step up in a cost lowers the very thing that it is paid for."""
    measure = next(iter(survey.measured), None)
    if measure is None or measure.better <= 0:
        return
    worth = survey.measured[measure]
    for index, field in enumerate(survey.parameters):
        for less, more in pairwise(sorted(survey.values[index]) if field.about.cost else ()):
            drops = {
                case: worth[_with(case, index, less)] - worth[case]
                for case in worth
                if case[index] == more and _with(case, index, less) in worth
            }
            if not (holds := [case for case, drop in drops.items() if drop > 0]):
                continue
            where = survey.regions(holds, drops.keys() - holds, skip=index)
            plain = [c for c in holds if len(survey.words(c)) == len(survey.words(holds[0]))]
            edge = min(plain, key=drops.__getitem__)
            figures = (
                f"{measure.text(worth[edge] + drops[edge])} falls to {measure.text(worth[edge])}"
            )
            message = (
                f"Going from {field.name} {less} to {more} lowers the {measure}"
                f" {where}. At {' '.join(survey.words(edge))}, {figures}."
            )
            weight = (
                0.75
                + min(0.2, float(max(drops.values())))
                - 0.01 * survey.values[index].index(more)
            )
            command = survey.command("grid", edge, across=index)
            yield Finding(
                "worse_for_more", survey.name, message, command, weight, f"{field.name} {more}"
            )


def never_best(survey: Survey) -> Iterator[Finding]:
    """Whatever the case, another option is as good in every way, and better or cheaper."""
    meant = {m: values for m, values in survey.measured.items() if m.better}
    if not any(measure.better > 0 for measure in meant):
        return

    def beats(one: Case, other: Case, cheaper: bool) -> bool:
        gains = [m.better * (values[one] - values[other]) for m, values in meant.items()]
        return min(gains) >= 0 and (cheaper or max(gains) > 0)

    for index, field in enumerate(survey.parameters):
        options, costs = survey.values[index], field.about.cost
        for option in options if costs or field.about.option else ():
            cases = [case for case in survey.odds if case[index] == option]
            rivals = [rival for rival in options if (rival < option if costs else rival != option)]
            if cases and all(
                any(
                    (other := _with(case, index, rival)) in survey.odds
                    and beats(other, case, costs)
                    for rival in rivals
                )
                for case in cases
            ):
                about = f"{field.name}={shown(option)}"
                better = "a cheaper option does as well" if costs else "another option does better"
                message = f"Nobody should pick {about}: in every case tried, {better}."
                command = survey.command("grid", cases[0], across=index)
                yield Finding("never_best", survey.name, message, command, 0.65, about)


def choices_never_best(survey: Survey) -> Iterator[Finding]:
    """An action that the procedure offers along the way, and that best play never takes."""
    if not any(odds.best_play for odds in survey.odds.values()):
        return
    solver, offered, taken = survey.oddsmaker.solver, dict[str, None](), set[str]()
    for number in solver.chain.players:
        options = solver.options(solver.chain.states[number])  # type: ignore[arg-type]
        offered |= dict.fromkeys(str(action) for action, _ in options)
        taken |= {str(action) for action, value in options if value == options[0][1]}
    for action in [action for action in offered if action not in taken][:3]:
        message = f"Best play never chooses '{action}', in any case tried."
        case = next(case for case, odds in survey.odds.items() if odds.best_play)
        yield Finding(
            "never_best", survey.name, message, survey.command("solve", case), 0.65, action
        )


Test = Callable[[int, int, int, int], bool]
_HOLLOW_WINS: Mapping[str, Test] = {
    "The winner can die while the loser lives": lambda had, has, _, left: has <= 0 < left,
    "The winner can lose more than the loser": lambda had, has, began, left: (
        had - has > began - left
    ),
}


def hollow_wins(survey: Survey) -> Iterator[Finding]:
    names = [field.name for field in survey.parameters]
    for name, field in survey.fields.items():
        sides = [side for side in field.choices if side in names and side in survey.fields]
        if not field.about.winner or len(sides) != 2:
            continue
        for told, test in _HOLLOW_WINS.items():
            chances: dict[Case, Fraction] = {}
            for case, odds in survey.odds.items():
                before, chances[case] = survey.named(case), Fraction()
                for outcome, chance in odds.outcomes.items():
                    if (winner := getattr(outcome, name)) in sides:
                        order = sorted(sides, key=winner.__ne__)
                        if test(*(n for s in order for n in (before[s], getattr(outcome, s)))):
                            chances[case] += chance
            if holds := [case for case, chance in chances.items() if chance]:
                worst = max(holds, key=chances.__getitem__)
                message = (
                    f"{told}, {survey.regions(holds, chances.keys() - holds)}."
                    f" At {' '.join(survey.words(worst))} the chance is {percent(chances[worst])}."
                )
                command = survey.command("odds", worst, "--show", ",".join([*sides, name]))
                yield Finding(
                    "winner_worse",
                    survey.name,
                    message,
                    command,
                    0.8 + float(chances[worst]) / 5,
                    told,
                )


def _alternatives(entry: Entry) -> Iterator[tuple[str, Any, Any]]:
    """Each assumed value in an entry: its key, what it is, and something else that it might be."""
    if entry.takes and isinstance(entry.value, Mapping):
        cells = [(f"{entry.key}.{name}", value, ()) for name, value in entry.value.items()]
    elif entry.takes:
        cells = [(entry.key, entry.value, entry.takes.choices)]
    else:
        row: type[Struct] = type(entry.value)
        doubted = [f for f in fields(row) if entry.origin == "assumed" or f.name in entry.assumed]
        cells = [
            (f"{entry.key}.{f.name}", getattr(entry.value, f.name), f.choices) for f in doubted
        ]
    if entry.origin == "assumed" or entry.assumed:
        for key, value, choices in cells:
            others = choices or ((value - 1, value + 1) if type(value) is int else ())
            yield from ((key, value, other) for other in others if other != value)


def _moved(before: Odds, after: Odds) -> Fraction:
    """The share of results that come out differently."""
    gains = (chance - before.outcomes.get(outcome, 0) for outcome, chance in after.outcomes.items())
    return sum((gain for gain in gains if gain > 0), Fraction())


def assumptions(survey: Survey) -> Iterator[Finding]:
    """How far results move if an assumed value is one out, or a reading goes the other way."""
    rolled = [case for case, odds in survey.odds.items() if odds.rolls_dice]
    cases = rolled[:: len(rolled) // CASES_FOR_AN_ASSUMPTION + 1]
    probe = Oddsmaker(Rules(survey.book))
    before = dict(survey.odds_under(probe, cases))
    entries = sorted(
        (survey.book.entries[key] for key in probe.rules.keys_read),
        key=lambda e: (not e.takes, e.key),
    )
    for key, value, other in [a for entry in entries for a in _alternatives(entry)][
        :MAX_ASSUMPTIONS
    ]:
        with suppress(BadInput):
            oddsmaker = Oddsmaker(Rules(amended(survey.book, {key: other})))
            moved = {c: _moved(before[c], odds) for c, odds in survey.odds_under(oddsmaker, cases)}
            if any(moved.values()):
                most = max(moved, key=moved.__getitem__)
                message = (
                    f"{key} is assumed to be {shown(value)}. Were it {shown(other)},"
                    f" {percent(moved[most])} of results would change"
                    f" at {' '.join(survey.words(most)) or 'the defaults'}."
                )
                command = survey.command("odds", most, "--set", f"{key}={shown(other)}")
                weight = 0.1 + 0.4 * float(sum(moved.values())) / len(moved)
                yield Finding("assumption", survey.name, message, command, weight, key)


FLAWS = (hollow_wins, paying_more, never_best, choices_never_best, certainties)
