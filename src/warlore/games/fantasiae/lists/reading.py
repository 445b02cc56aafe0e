"""Reads each list in a file: the army, what was counted, and what is wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from warlore.engine.files import File
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, at, nearest
from warlore.games.fantasiae.lists import checks
from warlore.games.fantasiae.lists.army import Army, HomeTerrain
from warlore.games.fantasiae.lists.entries import Purchase, read_entry
from warlore.games.fantasiae.lists.layout import DIFFICULTY, Finding, Written, find_lists
from warlore.games.fantasiae.lists.muster import Base, elements, muster
from warlore.games.fantasiae.lists.terrain import is_terrain, read_terrain
from warlore.games.fantasiae.lists.words import Glossary, check_names, words
from warlore.games.fantasiae.rows import break_point

_UNFIELDABLE = ("type", "number", "ritual")
"""The findings that leave it unknown what to put on the table."""


@dataclass(frozen=True)
class ArmyList:
    army: Army
    written: Written
    purchases: Sequence[Purchase]
    bases: Sequence[Base]
    counted: dict[str, int]
    findings: Sequence[Finding]
    remarks: Sequence[str]


def read_lists(file: File, rules: Rules) -> list[ArmyList]:
    """Every list in the file, however wrong."""
    check_names(rules)
    found = find_lists(file)
    with at(file.name):
        return [_read(written, rules) for written in found]


def read_armies(file: File, rules: Rules) -> tuple[Army, ...]:
    """The armies of a file, for a battle. Wrong sums and broken limits do not stop one."""
    lists = read_lists(file, rules)
    for each in lists:
        with at(f"{file.name}: {each.army.name}"):
            for finding in each.findings:
                if finding.kind in _UNFIELDABLE:
                    raise BadInput(finding.message)
            if not each.army.elements:
                raise BadInput("it has no bases")
    return tuple(each.army for each in lists)


def _read(written: Written, rules: Rules) -> ArmyList:
    findings = list(written.findings)
    terrain = _terrain(written, rules, findings)
    purchases = [read_entry(entry, rules, findings) for entry in written.entries]
    with at(written.name):
        bases = muster(purchases, rules, findings)
    army = Army(
        written.name,
        elements(bases, rules),
        break_point(rules, len(bases)),
        terrain,
        tuple(dict.fromkeys(_rituals(written, rules, findings))),
        _has_camp(purchases, rules),
    )
    counted = {
        "points": sum(bought.points for bought in purchases),
        "bases": len(bases),
        "break": army.break_point,
        "mages": army.mages,
        "personalities": sum(element.personality for element in army.elements),
        "fantasy": sum(element.fantasy for element in army.elements),
    }
    unread = {finding.row for finding in findings if finding.kind == "number"}
    for bought in purchases:
        if bought.row not in unread:
            findings += checks.check_sum(bought)
            findings += checks.check_limits(bought)
            findings += checks.check_price(bought, rules)
    findings += checks.check_levels(bases, rules)
    findings += checks.check_stated(written, counted)
    in_order = sorted(dict.fromkeys(findings), key=lambda finding: finding.row)
    remarks = [*written.remarks, *_remarks(army)]
    return ArmyList(army, written, purchases, bases, counted, in_order, remarks)


def _terrain(written: Written, rules: Rules, findings: list[Finding]) -> HomeTerrain:
    notes = (note for entry in written.entries for note in entry.notes)
    more = [note for note in notes if written.terrain and is_terrain(note, rules)]
    terrain, unknown = read_terrain([*written.terrain, *more], rules)
    for word in unknown[:10]:
        message = f"Unknown terrain {word!r}. The nearest is {nearest(word, rules.terrain)!r}."
        findings.append(Finding("terrain", message, written.header.number))
    return terrain


def _has_camp(purchases: Sequence[Purchase], rules: Rules) -> bool:
    notes = [
        note for bought in purchases if bought.rank == "general" for note in bought.entry.notes
    ]
    return any(Glossary(rules.lists.camp_words).split(words(note))[0] for note in notes)


def _rituals(written: Written, rules: Rules, findings: list[Finding]) -> Iterator[str]:
    """Each line names one ritual and its difficulty, or several with commas between."""
    # Straight from the book: a check rests on nothing that is assumed of a ritual's effects.
    rows = {key: entry.value for key, entry in rules.rulebook.rows["rituals"].items()}
    known = Glossary(rows, {row.name: key for key, row in rows.items()})
    for text, line in written.rituals:
        stated = DIFFICULTY.search(text)
        names = [text[: stated.start()]] if stated else re.split("[,;]", text.partition(". ")[0])
        for name in names:
            name = re.sub(r"^\W*(?:all\.|c&c\b)?\W*", "", name, flags=re.IGNORECASE).strip(" .,:(")
            if not (said := words(name)) or said == ("none",):
                continue
            ritual = known.get(said) or known.at(said, 0)[0] or known.misspelt(said)
            if not ritual:
                message = (
                    f"Unknown ritual {name[:60]!r} in {line.place}. The nearest is "
                    f"{nearest(name, rows)!r}; a house rule can add a new one."
                )
                findings.append(Finding("ritual", message, line.number))
                continue
            if stated and int(stated[1]) != (due := rows[ritual].difficulty):
                message = f"{ritual}: the list has difficulty {stated[1]}, but play uses {due}."
                findings.append(Finding("difficulty", message, line.number))
            yield ritual


def _remarks(army: Army) -> Iterator[str]:
    if (generals := sum(element.rank == "general" for element in army.elements)) != 1:
        yield (
            f"It has {generals} generals, where an army has one."
            if generals
            else "It has no general."
        )
    if army.rituals and not army.mages:
        yield "It has rituals, but no mage to cast them."
