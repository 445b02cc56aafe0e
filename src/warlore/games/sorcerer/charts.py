"""The charts that players look things up in, for the printed sheet."""

from collections.abc import Iterator

from warlore.engine.report import Grid
from warlore.engine.rulebook import Rules
from warlore.games.sorcerer.colours import COLOURS, LETTERS, places_round


def _short(line: str) -> str:
    return {"neutral": "neut.", "inferior": "inf."}.get(line, line)


def _title(rules: Rules, key: str, words: str) -> str:
    entry = rules.rulebook.entries[key]
    return f"★ {words}" if entry.changed_by else f"{words}†"


def charts(rules: Rules) -> Iterator[Grid]:
    combat, letters = rules.combat, [LETTERS[colour] for colour in COLOURS]
    lines = list(map(_short, combat.line_by_colour))
    yield Grid(
        ["", *letters],
        [[colour, *rules.colours.chart[colour]] for colour in COLOURS],
        _title(rules, "colours.chart", "Colour values: the unit down, the hex across"),
    )
    yield Grid(
        ["", *letters],
        [
            [LETTERS[ours], *(lines[places_round(rules, ours, theirs)] for theirs in COLOURS)]
            for ours in COLOURS
        ],
        _title(rules, "combat.line_by_colour", "Combat line: attacker down, defender across"),
    )
    differentials = zip(*combat.lines.values(), strict=True)
    yield Grid(
        ["", *map(_short, combat.lines)],
        [[column, *(f"{n:+}" for n in least)] for column, least in enumerate(differentials, 1)],
        _title(rules, "combat.lines", "Combat column: its least differential on each line"),
    )
    yield Grid(
        ["", *"123456"],
        [[column, *cells] for column, cells in enumerate(zip(*combat.results, strict=True), 1)],
        _title(rules, "combat.results", "Steps lost, or P for a pin: column down, die across"),
    )


def not_in_force(rules: Rules) -> tuple[str, ...]:
    """What the charts show, and what is of no use at a table."""
    return ("colours.chart.", "combat.lines.", "combat.results.", "map.stand_in.")
