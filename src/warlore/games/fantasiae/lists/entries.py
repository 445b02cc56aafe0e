"""What one row of a list buys: its troops or its upgrade, how many, and at what price."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from warlore.engine.rulebook import Rules
from warlore.engine.spreadsheet import is_date, whole_number
from warlore.errors import nearest
from warlore.games.fantasiae.lists.army import Rank
from warlore.games.fantasiae.lists.layout import Entry, Finding
from warlore.games.fantasiae.lists.words import Words, fights_as, trait_names, troop_names, words

INHERITED = "as the general"
"""The kind of a sub-general with no type, until the general is known."""

LEVEL = re.compile(r"\b(?:level|lvl|lv|l)\.? ?(\d\d?)\b", re.IGNORECASE)
_RANK = re.compile(
    r"\b(?:(?P<sub>sub\W?generals?)|(?P<general>generals?(?!['’])|c-in-c)|(?P<ally>ally|allied))\b",
    re.IGNORECASE,
)
_UPGRADE = re.compile(r"\b(?:up|down)grades?\b(?:(.*?)\b(?:to|with|as)\b)?(.*)", re.IGNORECASE)
_ADD_LEVEL = re.compile(r"(?:(.*) )??(?:(?:add|an?|1|one|extra|additional|mage) ){0,3}level")
_JOINING = frozenset(("add", "for", "on", "to", "any", "all", "the"))
_ASIDE = re.compile(r"\(.*| of .*", re.IGNORECASE)


@dataclass
class Purchase:
    entry: Entry
    count: int
    price: int | None
    """None where the row gives none."""
    total: int | None
    kind: str = ""
    """The troop's name as the rulebook spells it, such as Warbow."""
    type: str = ""
    """What it fights as. Empty if that is unknown."""
    name: str = ""
    rank: Rank = ""
    level: int = 0
    traits: Words = ()
    priced_traits: Words = ()
    """The traits that are part of its name, and so of its price."""
    is_upgrade: bool = False
    whom: frozenset[str] = frozenset()
    """The words by which an upgrade names the rows that it is for."""

    @property
    def row(self) -> int:
        return self.entry.line.number

    @property
    def points(self) -> int:
        return self.count * self.price if self.price is not None else self.total or 0

    @cached_property
    def called(self) -> frozenset[str]:
        """The words by which an upgrade may name it."""
        return frozenset(words(f"{self.entry.label} {self.kind} {self.type}"))

    def finding(self, kind: str, message: str) -> Finding:
        return Finding(kind, message, self.row)


def is_mage(rules: Rules, type: str) -> bool:
    return bool(type) and type == fights_as(rules, "Mage")


def read_entry(entry: Entry, rules: Rules, findings: list[Finding]) -> Purchase:
    def figure(column: str, cell: str, signed: bool = True) -> int | None:
        value = whole_number(cell)
        if cell.strip("-–—") and (value is None or (value < 0 and not signed)):
            what = "a date" if is_date(cell) else "not a whole number of 0 or more"
            place = ", ".join(filter(None, (entry.label[:60], entry.line.place)))
            message = f"{place}: its {column}, {cell[:30]!r}, is {what}."
            findings.append(Finding("number", message, entry.line.number))
            return None
        return value

    count = figure("No.", entry.count, signed=False) or 0
    bought = Purchase(entry, count, figure("Points", entry.price), figure("Total", entry.total))
    bought.name = entry.label[:100]
    if not _read_upgrade(bought, rules, findings):
        _read_troops(bought, rules, findings)
    return bought


def traits_price(traits: Words, rules: Rules) -> int | None:
    """What it costs to give one base these. None unless each has a price."""
    prices = {words(name): price for name, price in rules.lists.upgrade_prices.items()}
    each = [prices.get(words(trait)) for trait in traits]
    return None if None in each else sum(filter(None, each))


def _read_upgrade(bought: Purchase, rules: Rules, findings: list[Finding]) -> bool:
    label = bought.entry.label
    spelt_out = _UPGRADE.search(label)
    what = words(spelt_out[2] if spelt_out else label)
    traits, rest = trait_names(rules).split(what)
    if level := _ADD_LEVEL.fullmatch(" ".join(what)):
        bought.level, rest = 1, words(level[1] or "")
    elif spelt_out:
        bought.kind = (spelt_out[1] is not None and troop_names(rules).get(rest)) or ""
        bought.type = fights_as(rules, bought.kind)
        if not traits and not bought.type:
            message = (
                f"{bought.name}, {bought.entry.line.place}: unknown upgrade; its points count, but "
                f"it does nothing. The nearest trait is {nearest(' '.join(what), rules.traits)!r}."
            )
            findings.append(bought.finding("upgrade", message))
    elif not traits or troop_names(rules).get(what):
        return False
    elif set(rest) - _JOINING:
        # Only the price tells barding for the knights above from more knights, in barding.
        price, priced = traits_price(traits, rules), (bought.price, bought.total) != (None, None)
        if price is None or not priced or not bought.count or bought.points != price * bought.count:
            return False
    whom = words(spelt_out[1]) if spelt_out and spelt_out[1] is not None else rest
    bought.is_upgrade, bought.traits, bought.whom = True, traits, frozenset(whom) - _JOINING
    return True


def _rank(label: str) -> Rank:
    said = {match.lastgroup for match in _RANK.finditer(label)}
    if "general" in said:
        return "sub-general" if "ally" in said else "general"
    return "sub-general" if "sub" in said else ""


def _read_troops(bought: Purchase, rules: Rules, findings: list[Finding]) -> None:
    entry, troops, traits = bought.entry, troop_names(rules), trait_names(rules)
    bought.rank = _rank(entry.label)
    bought.priced_traits = traits.split(words(entry.label))[0]
    noted = (trait for note in entry.notes for trait in traits.split(words(note))[0])
    bought.traits = tuple(dict.fromkeys((*bought.priced_traits, *noted)))

    # Each cell's own words, without its rank, level and traits unless they are part of a name.
    cells: dict[str, Words] = {}
    for label in entry.labels:
        bare = _RANK.sub(" ", LEVEL.sub(" ", label))
        said = words(bare) if troops.get(words(bare)) else words(_ASIDE.sub("", bare) or bare)
        if said := said if troops.get(said) else traits.split(said)[1]:
            cells[label] = said

    label, bought.kind, misspelt = _troop_in(cells, rules)
    bought.type = fights_as(rules, bought.kind)
    given = [other for other, said in cells.items() if other != label and not troops.get(said)]
    shown = (
        given[0] if given and bought.type else label if len(cells) > 1 and label else entry.label
    )
    bought.name = " ".join(LEVEL.sub("", shown).replace(".", " ").split())[:100]
    if is_mage(rules, bought.type):
        level = LEVEL.search(f"{entry.label} | {entry.limits} | level {entry.level}")
        bought.level = max(1, int(level[1])) if level else 1

    place = entry.line.place
    if misspelt:
        message = f"Unknown troop type {label!r} in {place}: read as {bought.kind}, the nearest."
        findings.append(bought.finding("spelling", message))
    elif not bought.type and bought.count and (cells or bought.rank != "sub-general"):
        findings.append(bought.finding("type", _unknown_type(list(cells), place, rules)))
    elif not bought.type and not cells:
        bought.kind = INHERITED


def _troop_in(cells: dict[str, Words], rules: Rules) -> tuple[str, str, bool]:
    """The cell that names the troop, the troop, and whether it was misspelt."""
    troops = troop_names(rules)
    readers: Sequence[Callable[[Words], str | None]] = (troops.get, troops.ending, troops.misspelt)
    found = [
        (label, kind, reader is readers[-1])
        for reader in readers
        for label, said in cells.items()
        if (kind := reader(said))
    ]
    if not found:
        return "", "", False
    # "Lesser Volley gun" beside "Artillery" is the same type, named more exactly.
    type = fights_as(rules, found[0][1])
    exact = (f for f in found if not f[2] and f[1] != type and fights_as(rules, f[1]) == type)
    return next(exact, found[0])


def _unknown_type(labels: Sequence[str], place: str, rules: Rules) -> str:
    if not labels:
        return f"There is no troop type in {place}. Put one in its first or second column."
    name = " ".join(_RANK.sub(" ", LEVEL.sub(" ", labels[0])).replace(".", " ").split())[:60]
    match = nearest(name, troop_names(rules).meanings.values()) or ""
    return (
        f"Unknown troop type {name!r} in {place}. The nearest is {match!r}. Say what it counts as "
        f'with --set "troops.counts_as.{name}={fights_as(rules, match)}".'
    )
