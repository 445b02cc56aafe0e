"""What the pages and the API ask of the library. Each of these runs in a worker process.

A house rule arrives as its text and a file as its bytes: nothing here takes a path.
"""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from html import escape
from itertools import takewhile
from typing import Any, NamedTuple
from urllib.parse import urlencode

from warlore.dice import Distribution
from warlore.engine import registry
from warlore.engine.convert import pairs
from warlore.engine.fields import Field, shown
from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.question import Question, ask
from warlore.engine.report import Block, Report, Text
from warlore.engine.rulebook import Rulebook, Rules
from warlore.errors import BadInput
from warlore.lab import answers, formats, reference, tables
from warlore.lab.audit import audit
from warlore.lab.batches import Runner
from warlore.lab.compare import compare
from warlore.lab.grid import Axis, sweep
from warlore.lab.measures import measure
from warlore.lab.playtest import playtest
from warlore.lab.sheet import sheet
from warlore.lab.subjects import Battles, Errand, Rule
from warlore.web import plots
from warlore.web.workers import progress

HOUSE_FILE = "house-rules.toml"
MOST_ALONG = 20
_RUNNER = Runner(progress=progress, resumable=True)

Values = Mapping[str, Any]


class Answer(NamedTuple):
    html: str
    charts: Sequence[dict[str, Any]] = ()
    page: str = ""
    """The same as a page of its own, to download."""


def warm_up() -> Iterator[object]:
    """Load everything that a first question would otherwise wait for."""
    games = registry.games()
    yield from ((game.rulebook, game.procedures) for game in games)
    for game in (game for game in games if game.played_by):
        yield (play := game.play)
        with suppress(BadInput):  # A game may need files to start from.
            yield play.start(play.setup(), (), Rules(game.rulebook))


@lru_cache(maxsize=16)
def rulebook(game: str, house: str) -> Rulebook:
    book = registry.game(game).rulebook
    return amended(book, File(HOUSE_FILE, house.encode())) if house.strip() else book


class Checked(NamedTuple):
    changes: int
    rows: Mapping[str, Sequence[str]]
    """The names in each table."""
    touched: Sequence[str]
    """The procedures that read a changed value or row."""


@cache
def _read_by(game: str) -> dict[str, frozenset[str]]:
    found = registry.game(game)
    return {
        f"{game}.{name}": reference.keys_read(procedure, found.rulebook, cases=20)
        for name, procedure in found.procedures.items()
    }


def row_names(game: str, house: str) -> dict[str, list[str]]:
    return {table: list(rows) for table, rows in rulebook(game, house).rows.items()}


def check_house(game: str, house: str) -> Checked:
    book = rulebook(game, house)
    changed = {key for key, entry in book.entries.items() if entry.changed_by}
    changed |= registry.game(game).rulebook.entries.keys() - book.entries.keys()
    touched = [name for name, read in _read_by(game).items() if read & changed] if changed else []
    return Checked(len(changed), row_names(game, house), touched)


def _question(name: str, values: Values, house: str) -> Question:
    game, procedure = registry.procedure(name)
    return ask(procedure, rulebook(game.name, house), **values)


def _chart(name: str, every: Mapping[str, Distribution[Any]], order: Sequence[Any] = ()) -> Any:
    rows = tables.bands(list(every.values()), order)
    series = {t: [float(tables.share(odds, band)) for band in rows] for t, odds in every.items()}
    return plots.bars(name, list(map(tables.label, rows)), series)


def _axis_name(field: Field) -> str:
    name = f"{field.name}: {field.about.text}"
    return name if field.about.text and len(name) <= 42 else field.name


def odds(name: str, values: Values, house: str) -> Answer:
    question = _question(name, values, house)
    now, book = question.odds(), answers.by_the_book(question)
    sets = {"the book": book, "house rules": now} if book else {"chance": now}
    varied = {n for o in sets.values() for n in o.fields if len(o.of(n).weights) > 1}
    charts = [
        _chart(
            _axis_name(field), {t: o.of(n) for t, o in sets.items() if n in o.fields}, field.choices
        )
        for n, field in now.fields.items()
        if n in varied or not varied
    ]
    return Answer(formats.html_body(answers.laid_out(question, now, book)), charts)


def rule_behind(name: str, house: str) -> Answer:
    game, procedure = registry.procedure(name)
    return Answer(
        formats.html_body(reference.procedure_report(game, procedure, rulebook(game.name, house)))
    )


def heat_map(name: str, values: Values, house: str, along: Sequence[str], of: str | None) -> Answer:
    game, procedure = registry.procedure(name)
    book = rulebook(game.name, house)
    usual = procedure.usual(book)
    if len(set(along)) != 2:
        raise BadInput("pick two different parameters")
    axes = [Axis(parameter, tuple(usual[parameter][:MOST_ALONG])) for parameter in along]
    swept = sweep(Rule(game.name, procedure), book, axes, values, of)
    return Answer(formats.html_body(swept.report()), [plots.heat_map(swept)])


def headline(name: str, values: Values, answer: str) -> str:
    """An example's answer, with its figures worked out."""
    now = _question(name, values, "").odds()

    def figure(part: re.Match[str]) -> str:
        measured = measure(part[1], now.fields)
        return measured.text(measured.of(now)).removesuffix(".00")

    return re.sub(r"{(.+?)}", figure, answer)


def roll(name: str, values: Values, house: str) -> Answer:
    return Answer(
        formats.html_body(answers.roll_report(_question(name, values, house), None, None))
    )


def dice(texts: Sequence[str]) -> Answer:
    every = answers.dice_odds(texts)
    chart = _chart("result", {text: its.map(_one_result) for text, its in every.items()})
    return Answer(formats.html_body(answers.dice_report(every, every_fraction=False)), [chart])


def _one_result(outcome: Any) -> Any:
    return shown(outcome) if isinstance(outcome, tuple) else outcome


def roll_dice(texts: Sequence[str]) -> Answer:
    return Answer(formats.html_body(answers.dice_roll_report(texts, None, None)))


def _errand(name: str, files: Sequence[File], values: Values, house: str) -> Report:
    game = registry.game_for(name, files)
    return Errand(game.name, name, files).run(Rules(rulebook(game.name, house)), values, progress)


def _whole(report: Report) -> Answer:
    return Answer(formats.html_body(report, titled=True), page=formats.as_html(report))


def errand(name: str, files: Sequence[File], values: Values, house: str) -> Answer:
    return _whole(_errand(name, files, values, house))


def _link(block: Block, house: str) -> str:
    """A link to the odds page that shows what a command would, if one can."""
    if not (isinstance(block, Text) and block.style == "command"):
        return ""
    _, verb, *words = shlex.split(block.text)
    if verb not in ("odds", "grid") or "--set" in words:
        return ""
    rule = words.pop(0)
    values = pairs(takewhile(lambda word: not word.startswith("--"), words))
    if verb == "grid":  # Its last parameter is the one that varies.
        across, _ = values.popitem()
        values |= {"view.tab": "Heat map", "view.across": across}
    link = escape(f"/odds?{urlencode({'rule': rule, **values, 'house': house})}")
    return f'<p><a href="{link}" target="_blank">See the odds</a></p>'


def audited(game: str, house: str) -> Answer:
    flags = ["--house", HOUSE_FILE] if house.strip() else []
    report = audit(registry.game(game), rulebook(game, house), flags, _RUNNER)
    html, _, page = _whole(report)
    for block in report.blocks:
        if link := _link(block, house):
            html = html.replace(formats.html_block(block), link)
    return Answer(html, page=page)


def _both(game: str, house: str) -> dict[str, Rulebook]:
    return {"the book": rulebook(game, ""), "house rules": rulebook(game, house)}


def playtested(game: str, house: str, setup: Values, games: int) -> Answer:
    battles = Battles(game, games=games)
    if house.strip():
        return _whole(compare(battles, _both(game, house), setup, True, _RUNNER))
    return _whole(playtest(battles.trial(rulebook(game, ""), setup), games, 0, _RUNNER).report())


def compared(name: str, values: Values, house: str) -> bytes:
    game, procedure = registry.procedure(name)
    report = compare(Rule(game.name, procedure), _both(game.name, house), values, chart=True)
    return formats.as_html(report).encode()


def printed(game: str, house: str) -> bytes:
    return sheet(registry.game(game), rulebook(game, house))


def rules_json() -> bytes:
    return reference.games_report().json()


def odds_json(name: str, values: Values, house: str) -> bytes:
    return answers.odds_report(_question(name, values, house)).json()


def dice_json(text: str) -> bytes:
    return answers.dice_report(answers.dice_odds([text])).json()


def errand_json(name: str, files: Sequence[File], values: Values, house: str) -> bytes:
    return _errand(name, files, values, house).json()
