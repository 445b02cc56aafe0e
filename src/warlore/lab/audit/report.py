"""Runs the searches over a game, and ranks and merges what they find."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from warlore.engine import registry
from warlore.engine.game import Game
from warlore.engine.house import snapshot
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Rulebook
from warlore.lab.answers import titled
from warlore.lab.audit.searches import FLAWS, Finding, assumptions
from warlore.lab.audit.survey import Survey
from warlore.lab.batches import Runner, code_stamp, run

MOST_SHOWN = 6
HEADINGS = {
    "winner_worse": "Where the winner comes off worse",
    "worse_for_more": "Where paying more does worse",
    "never_best": "Options that are never best",
    "sure": "Sure things",
    "impossible": "Impossible things",
    "assumption": "The assumptions that matter most",
}


class _Searched(Struct, frozen=True):
    findings: list[Finding]
    cases: int
    read: frozenset[str]


@dataclass(frozen=True)
class _Audit:
    book: Rulebook
    base: Rulebook
    flags: Sequence[str]

    def batch(self, number: int) -> list[_Searched]:
        game = registry.game(self.book.game)
        procedure = list(game.procedures.values())[number]
        survey = Survey(procedure, self.book, self.flags)
        found = [finding for search in FLAWS for finding in search(survey)]
        if self.book.houses != self.base.houses and found:
            by_the_book = Survey(procedure, self.base, ())
            known = {finding.message for search in FLAWS for finding in search(by_the_book)}
            found = [replace(finding, new=finding.message not in known) for finding in found]
        found += assumptions(survey)
        return [_Searched(found, len(survey.odds), survey.oddsmaker.rules.keys_read)]

    def identity(self) -> Any:
        return (
            "audit",
            code_stamp(registry.game(self.book.game).package),
            snapshot(self.book),
            snapshot(self.base),
            self.flags,
        )


def _merged(findings: Sequence[Finding]) -> list[Finding]:
    """The weightiest first. An assumption is told once, where it matters most."""
    kept: dict[tuple[str, ...], Finding] = {}
    for finding in sorted(findings, key=lambda finding: (not finding.new, -finding.weight)):
        place = "" if finding.kind == "assumption" else finding.procedure
        kept.setdefault((finding.kind, place, finding.about), finding)
    return list(kept.values())


def _section(heading: str, findings: Sequence[Finding], most: int) -> list[Block]:
    blocks: list[Block] = [Text(heading, "heading")] if findings else []
    alike: dict[str, list[Finding]] = {}
    for finding in findings:
        alike.setdefault(finding.message, []).append(finding)
    for message, group in list(alike.items())[:most]:
        procedures = ", ".join(finding.procedure for finding in group)
        blocks += [Text(f"{procedures}: {message}"), Text(group[0].command, "command")]
    if len(alike) > most:
        blocks.append(Text(f"And {len(alike) - most} lesser ones, in --json and --csv.", "quiet"))
    return blocks


def audit(
    game: Game,
    book: Rulebook,
    flags: Sequence[str] = (),
    runner: Runner | None = None,
    base: Rulebook | None = None,
) -> Report:
    """`flags` are the words that give this rulebook, for the commands that show each finding.

    A finding is new if `base` lacks it. That is the game's own rulebook, unless given.
    """
    work = _Audit(book, base or game.rulebook, flags)
    searched = run(work, len(game.procedures), _Searched, runner or Runner(), "Auditing")
    findings = _merged([finding for part in searched for finding in part.findings])
    cases = sum(part.cases for part in searched)
    summary = f"{len(findings)} findings from {cases:,} usual cases of {len(searched)} procedures."
    new = [finding for finding in findings if finding.new]
    blocks: list[Block] = [Text(summary, "quiet")]
    if book.houses != work.base.houses and not new:
        blocks.append(Text("The house rules bring in no finding that the book lacks."))
    blocks += _section("New or changed with the house rules", new, 3 * MOST_SHOWN)
    for kind, heading in HEADINGS.items():
        blocks += _section(
            heading, [f for f in findings if f.kind == kind and not f.new], MOST_SHOWN
        )
    columns = ("kind", "procedure", "message", "command")
    rows = [[getattr(finding, column) for column in columns] for finding in findings]
    data = {
        "findings": [{c: getattr(f, c) for c in (*columns, "new")} for f in findings],
        "cases": cases,
    }
    assumes = book.assumptions(frozenset[str]().union(*(part.read for part in searched)))
    title = titled(f"Audit of {game.title}", book)
    return Report(title, blocks, data, assumes, bool(findings), Grid(columns, rows))
