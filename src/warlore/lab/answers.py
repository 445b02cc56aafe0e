"""The everyday answers: a procedure's odds, one refereed roll, the best play, and bare dice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from msgspec.structs import asdict

from warlore import dice
from warlore.dice import Distribution, fraction_text
from warlore.engine import registry
from warlore.engine.convert import pick
from warlore.engine.fields import shown
from warlore.engine.odds import Odds
from warlore.engine.question import Question
from warlore.engine.report import Block, Cell, Grid, Marked, Report, Text, percent
from warlore.engine.rulebook import Rulebook
from warlore.errors import BadInput, at
from warlore.lab import tables

MAX_EXPRESSIONS = 8
MAX_CHOICES_SHOWN = 40
CUT = "Explosions are followed until less than 1e-12 of the chance is left."


def titled(what: object, book: Rulebook) -> str:
    return f"{what}, with {', '.join(book.houses)}" if book.houses else str(what)


def by_the_book(question: Question) -> Odds | None:
    """The odds without house rules; None if there are none, or the book forbids the question."""
    if not question.book.houses:
        return None
    try:
        return replace(question, book=registry.game(question.book.game).rulebook).odds()
    except BadInput:
        return None


def odds_report(question: Question, show: Sequence[str] = ()) -> Report:
    """Each field's odds; or just one field's; two against each other; or a list of more."""
    return laid_out(question, question.odds(), by_the_book(question), show)


def laid_out(question: Question, odds: Odds, book: Odds | None, show: Sequence[str] = ()) -> Report:
    names = [pick("outcome field", name, odds.fields) for name in show]
    if len(set(names)) != len(names):
        raise BadInput("show each field only once")
    blocks: list[Block] = [Text(question.procedure.summary, "quiet")]
    if len(names) == 2:
        blocks += tables.two_fields(names, odds.of(*names), [odds.fields[n].choices for n in names])
    elif len(names) > 2:
        listed = [[*map(shown, values), percent(c)] for values, c in sorted_outcomes(odds, names)]
        blocks.append(Grid([*names, "Chance"], listed))
    else:
        for name in names or odds.fields:
            was = book.of(name) if book and name in book.fields else None
            blocks += tables.one_field(name, odds.of(name), odds.fields[name].choices, was)
    if odds.best_play:
        blocks.append(Text("Choices are made by best play, which `warlore solve` shows.", "quiet"))
    columns = names or list(odds.fields)
    rows = sorted_outcomes(odds, columns)
    data = {
        "procedure": question.name,
        "parameters": question.parameters,
        "outcomes": [
            {"outcome": dict(zip(columns, values, strict=True)), "chance": chance}
            for values, chance in rows
        ],
    }
    figures = Grid([*columns, "chance", "decimal"], [_figures(*row) for row in rows])
    return Report(titled(question, question.book), blocks, data, odds.assumes, figures=figures)


def sorted_outcomes(odds: Odds, names: Sequence[str]) -> list[tuple[tuple[Any, ...], Fraction]]:
    joint = odds.of(*names) if len(names) > 1 else odds.of(*names).map(lambda value: (value,))
    orders = [
        {
            value: n
            for n, value in enumerate(
                tables.ordered((o[i] for o in joint.weights), odds.fields[name].choices)
            )
        }
        for i, name in enumerate(names)
    ]
    outcomes = sorted(joint.weights, key=lambda values: list(map(dict.get, orders, values)))
    return [(values, joint.chance(values)) for values in outcomes]


def _figures(values: Sequence[Any], chance: Fraction) -> list[Cell]:
    cells: list[Cell] = [value if type(value) is int else shown(value) for value in values]
    return [*cells, fraction_text(chance), float(chance)]


def roll_report(question: Question, seed: int | None, thrown: Sequence[int] | None) -> Report:
    rolled = question.roll(seed, thrown)
    outcome = asdict(rolled.outcome)
    result = ", ".join(f"{name}: {shown(value)}" for name, value in outcome.items())
    blocks = [*(Text(str(line)) for line in rolled.log), Text(result, "heading")]
    data = {"outcome": outcome, "log": list(map(str, rolled.log))}
    return Report(titled(question, question.book), blocks, data, rolled.assumes)


def solve_report(question: Question) -> Report:
    """The value with best play, and the first choices that come up with what each is worth."""
    solver = question.solve()
    states, players = solver.chain.states, solver.chain.players
    if not players:
        raise BadInput(f"{question.name} has no choice to make: ask for its odds")
    value = solver.value(question.start)
    blocks: list[Block] = [
        Text(question.procedure.about, "quiet"),
        Text(f"With best play it is worth {float(value):.4f} to the first player."),
    ]
    choices = []
    for number in list(players)[:MAX_CHOICES_SHOWN]:
        state: Any = states[number]
        (best, worth), *others = options = solver.options(state)
        position = ", ".join(f"{name} = {shown(item)}" for name, item in asdict(state).items())
        rows: list[list[Cell]] = [[Marked(str(best)), f"{float(worth):.4f}", "best"]]
        rows += [
            [str(a), f"{float(v):.4f}", f"loses {float(abs(worth - v)):.4f}"] for a, v in others
        ]
        title = f"Player {players[number] + 1} chooses at {position}"
        blocks.append(Grid(["Option", "Worth to the first player", ""], rows, title))
        listed = [{"action": str(action), "value": its} for action, its in options]
        choices.append({"state": state, "player": players[number], "options": listed})
    if len(players) > MAX_CHOICES_SHOWN:
        blocks.append(
            Text(f"{len(players) - MAX_CHOICES_SHOWN:,} later choices are not shown.", "quiet")
        )
    data = {"value": float(value), "exact": value, "choices": choices}
    return Report(titled(question, question.book), blocks, data, solver.rules.assumptions())


def _parsed(texts: Sequence[str]) -> dict[str, dice.Roll[Any]]:
    if not 1 <= len(texts) <= MAX_EXPRESSIONS:
        raise BadInput(f'give from 1 to {MAX_EXPRESSIONS} dice expressions, such as "4d6kh3"')
    rolls = {}
    for number, text in enumerate(texts, 1):
        with at(f"expression {number}" if len(texts) > 1 else "dice"):
            rolls[text] = dice.parse(text)
    return rolls


def dice_odds(texts: Sequence[str]) -> dict[str, Distribution[Any]]:
    return {text: dice.odds(roll) for text, roll in _parsed(texts).items()}


def _dice_tables(odds: Distribution[Any]) -> list[Block]:
    sample = next(iter(odds.weights))
    if not isinstance(sample, tuple):
        return tables.one_field("result", odds)
    parts = [odds.map(lambda joint, i=i: joint[i]) for i in range(len(sample))]  # type: ignore[misc]
    names = [f"part {number}" for number in range(1, len(parts) + 1)]
    blocks = [
        b for name, part in zip(names, parts, strict=True) for b in tables.one_field(name, part)
    ]
    if len(parts) == 2 and max(len(part.weights) for part in parts) <= tables.MAX_COLUMNS:
        blocks += tables.two_fields(names, odds)
    return blocks


def dice_report(every: Mapping[str, Distribution[Any]], every_fraction: bool = True) -> Report:
    """Without `every_fraction` there is no JSON or CSV, which for many dice is most of the work."""
    understood = {text: dice.words(dice.parse(text)) for text in every}
    several = len(every) > 1
    blocks: list[Block] = [
        Text(f"{text if several else 'Read as'}: {words}.", "quiet")
        for text, words in understood.items()
    ]
    blocks += tables.side_by_side("result", every) if several else _dice_tables(*every.values())
    if any(odds.cut for odds in every.values()):
        blocks.append(Text(CUT, "quiet"))
    if not every_fraction:
        return Report(", ".join(every), blocks)
    answers: list[dict[str, Any]] = [
        {
            "expression": text,
            "understood": understood[text],
            "outcomes": [{"outcome": o, "chance": chance} for o, chance in odds.texts()],
            "mean": odds.mean() if tables.is_numeric(odds) else None,
            "cut": CUT if odds.cut else None,
        }
        for text, odds in every.items()
    ]
    rows = [
        [
            text,
            o if type(o := row["outcome"]) is int else shown(o),
            row["chance"],
            odds.weights[o] / odds.total,
        ]
        for (text, odds), answer in zip(every.items(), answers, strict=True)
        for row in answer["outcomes"]
    ]
    figures = Grid(["expression", "outcome", "chance", "decimal"], rows)
    data = {"expressions": answers} if several else answers[0]
    return Report(", ".join(every), blocks, data, figures=figures)


def dice_roll_report(
    texts: Sequence[str], seed: int | None, thrown: Sequence[int] | None
) -> Report:
    typed = None if thrown is None else dice.ThrownDice(thrown)
    source = typed or dice.SeededDice(seed)
    blocks, answers = [], []
    for text, roll in _parsed(texts).items():
        result, faces = dice.roll_once(roll, source)
        log = [f"Read as: {dice.words(roll)}.", f"Rolled {dice.faces_text(faces)}."]
        blocks += [Text(log[0], "quiet"), Text(log[1]), Text(f"{text}: {shown(result)}", "heading")]
        answers.append(
            {"expression": text, "outcome": result, "faces": [f for _, f in faces], "log": log}
        )
    if typed:
        typed.finish()
    return Report(
        ", ".join(texts), blocks, {"expressions": answers} if len(answers) > 1 else answers[0]
    )
