"""The rules reference: a game's procedures, values, readings and origins, from the game itself."""

import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from warlore.dice import SeededDice
from warlore.engine import registry
from warlore.engine.convert import pick
from warlore.engine.fields import Field, fields, shown
from warlore.engine.game import Command, Game
from warlore.engine.procedure import Procedure
from warlore.engine.question import ask
from warlore.engine.referee import Referee
from warlore.engine.report import Block, Cell, Grid, Marked, Report, Text
from warlore.engine.rulebook import Entry, Row, Rulebook, Rules
from warlore.errors import BadInput
from warlore.lab.answers import titled
from warlore.lab.tables import said


def command_line(*words: str) -> str:
    """A command that a shell will read as just these words."""
    return shlex.join(["warlore", *words])


def example(game: Game, procedure: Procedure[..., Any], book: Rulebook) -> str:
    given = (f"{name}={shown(value)}" for name, value in game.first_asked(procedure, book).items())
    return command_line("odds", f"{game.name}.{procedure.name}", *given)


def _field_data(field: Field) -> dict[str, Any]:
    default = {} if field.required else {"default": field.default}
    return {"name": field.name, "about": field.about.text, "takes": field.expects(), **default}


def _procedure_data(game: Game, procedure: Procedure[..., Any]) -> dict[str, Any]:
    return {
        "name": f"{game.name}.{procedure.name}",
        "about": procedure.summary,
        "parameters": list(map(_field_data, procedure.parameters)),
        "outcome": [field.name for field in procedure.outcome_fields],
    }


def parameters_grid(parameters: Iterable[Field], title: str = "") -> Grid:
    rows = [
        [f.name, f.about.text, f.expects(), "required" if f.required else shown(f.default)]
        for f in parameters
    ]
    return Grid(["Parameter", "Is", "Takes", "Default"], rows, title)


def in_words(value: Any, between: str = ", ") -> str:
    """A value for reading. A struct speaks for itself, or leaves out what is as usual."""
    if isinstance(value, msgspec.Struct):
        if type(value).__str__ is not object.__str__:
            return str(value)
        cells = zip(fields(type(value)), msgspec.structs.astuple(value), strict=True)
        value = {f.name: cell for f, cell in cells if f.name != "name" and cell != f.default}
    if isinstance(value, Mapping):
        named = ((str(name).replace("_", " "), cell) for name, cell in value.items())
        return between.join(
            n if c is True else f"{n}{':' * isinstance(c, str)} {in_words(c)}" for n, c in named
        )
    if isinstance(value, tuple):
        nested = any(isinstance(item, tuple | msgspec.Struct) for item in value)
        return ", ".join(f"({in_words(item)})" if nested else in_words(item) for item in value)
    return f"{value:g}" if isinstance(value, float) else said(value)


def value_words(entry: Entry) -> str:
    return in_words(entry.value, "; ")


def origin_words(entry: Entry) -> Cell:
    if entry.changed_by:
        return Marked(f"house: {entry.changed_by}")
    return (
        f"{entry.origin} (assumed: {', '.join(entry.assumed)})" if entry.assumed else entry.origin
    )


def _why(entry: Entry, shared_note: str = "") -> str:
    others = [c for c in (entry.takes.choices if entry.takes else ()) if c != entry.value]
    alternative = f" Or: {', '.join(others)}." if others and isinstance(others[0], str) else ""
    note = "" if entry.note == shared_note else entry.note
    return f"{note}{alternative} [{entry.cite}]".strip() if entry.cite else note


def grouped(book: Rulebook, entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Values by section, and rows by table."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        table = next((table for table in book.tables if entry.key.startswith(f"{table}.")), None)
        groups.setdefault(table or entry.key.partition(".")[0], []).append(entry)
    return groups


def entry_grids(
    book: Rulebook, entries: Iterable[Entry], run_by: Mapping[str, str] | None = None
) -> list[Block]:
    blocks: list[Block] = []
    for name, group in grouped(book, entries).items():
        note = book.tables[name].note if name in book.tables else ""
        rows = [
            [
                e.key,
                value_words(e),
                origin_words(e),
                _why(e, note),
                *([run_by[e.key]] if run_by else []),
            ]
            for e in group
        ]
        columns = ["Key", "Value", "Origin", "Rule", *(["Run by"] if run_by else [])]
        blocks.append(Grid(columns, rows, f"{name}: {note}" if note else name))
    return blocks


def keys_read(procedure: Procedure[..., Any], book: Rulebook, cases: int = 60) -> frozenset[str]:
    """The values and rows that a procedure is seen to read, over some of its usual cases."""
    rules = Rules(book)
    referee = Referee(rules, SeededDice(0), lambda _, choice: choice.options[-1], telling=False)
    for case in [procedure.example(book), *procedure.cases(book, cases)] * 3:
        with suppress(BadInput):
            referee.finish(ask(procedure, book, **case).start)
    return rules.keys_read


def _run_by(game: Game, book: Rulebook) -> dict[str, str]:
    whole = [f"play {game.name}"] * bool(game.played_by) + list(game.commands)
    run_by = dict.fromkeys(book.entries, " or ".join(whole))
    for procedure in reversed(list(game.procedures.values())):
        run_by |= dict.fromkeys(keys_read(procedure, book), f"odds {game.name}.{procedure.name}")
    return run_by


def _entry_data(entries: Iterable[Entry]) -> list[dict[str, Any]]:
    names = ("key", "value", "origin", "cite", "note", "assumed", "changed_by")
    return [{name: getattr(entry, name) for name in names} for entry in entries]


def games_report() -> Report:
    games = registry.games()
    blocks: list[Block] = [
        Grid(
            ["Procedure", "Answers"],
            [
                [f"{game.name}.{name}", procedure.summary]
                for name, procedure in game.procedures.items()
            ],
            game.title,
        )
        for game in games
    ]
    blocks.append(Text("For more: warlore rules GAME, or warlore rules GAME.PROCEDURE", "quiet"))
    data = [
        {
            "name": g.name,
            "title": g.title,
            "procedures": [_procedure_data(g, p) for p in g.procedures.values()],
        }
        for g in games
    ]
    return Report("The games and their procedures", blocks, {"games": data})


def game_report(game: Game, book: Rulebook, with_commands: bool = False) -> Report:
    """`with_commands` runs the procedures to see which of them reads each value."""
    procedures = game.procedures.values()
    rows = [[p.summary, example(game, p, book)] for p in procedures]
    blocks: list[Block] = [Text(game.credit), Grid(["Procedure", "Try"], rows, "Procedures")]
    blocks += entry_grids(
        book, book.entries.values(), _run_by(game, book) if with_commands else None
    )
    data = {
        "name": game.name,
        "title": game.title,
        "credit": game.credit,
        "procedures": [_procedure_data(game, procedure) for procedure in procedures],
        "values": _entry_data(book.entries.values()),
    }
    return Report(titled(game.title, book), blocks, data)


def procedure_report(game: Game, procedure: Procedure[..., Any], book: Rulebook) -> Report:
    read = keys_read(procedure, book)
    entries = [entry for key, entry in book.entries.items() if key in read]
    outcome = [[f.name, f.about.text, f.expects()] for f in procedure.outcome_fields]
    blocks: list[Block] = [
        Text(procedure.about),
        parameters_grid(procedure.parameters),
        Grid(["Outcome", "Is", "Gives"], outcome),
        *entry_grids(book, entries),
        Text(example(game, procedure, book), "command"),
    ]
    data = {**_procedure_data(game, procedure), "values": _entry_data(entries)}
    return Report(titled(f"{game.name}.{procedure.name}", book), blocks, data)


def entry_report(book: Rulebook, key: str) -> Report:
    entry = book.entries[pick("key", key, book.entries)]
    blocks = entry_grids(book, [entry])
    if isinstance(entry.value, Row):
        cells = (f for f in fields(type(entry.value)) if f.name != "name")
        rows = [[f.name, in_words(getattr(entry.value, f.name)), f.about.text] for f in cells]
        blocks.append(Grid(["Field", "Value", "Is"], rows, "What a house rule can change"))
    return Report(titled(book.game, book), blocks, {"values": _entry_data([entry])})


def help_text(commands: Mapping[str, Command[...]]) -> str:
    """The help for a command, from each game that has it, with its name=value parameters."""
    first, *others = commands
    also = f"{commands[first].summary} Also {' and '.join(others)} files."
    parts = [also] if others else []
    for game, command in commands.items():
        parts.append(f"{game}: {command.about}" if len(commands) > 1 else command.about)
        parts.append(
            "\n".join(f"  {f.name}=  {f.about.text} ({f.expects()})" for f in command.parameters)
        )
    return "\n\n".join(filter(None, parts))
