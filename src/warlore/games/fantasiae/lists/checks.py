"""What may be wrong with a list: its sums, limits, prices and stated counts."""

import re
from collections.abc import Iterator, Mapping, Sequence

from warlore.engine.rulebook import Rules, remembered
from warlore.engine.spreadsheet import is_date, whole_number
from warlore.games.fantasiae.lists.entries import LEVEL, Purchase, traits_price
from warlore.games.fantasiae.lists.layout import Finding, Written
from warlore.games.fantasiae.lists.muster import Base
from warlore.games.fantasiae.lists.words import Glossary, fights_as, words

_RANGE = re.compile(r"'?(\d{1,4}) ?(?:(?:[-\u2010-\u2014−/]|to) ?(\d{1,4})|(\+))", re.IGNORECASE)
_DAY_NUMBERS = range(10_000, 80_000)
"""A date whose format was taken off shows the days since 1900."""

_STATED = {
    "points": ("sum", "a total of {} points"),
    "bases": ("bases", "{} bases"),
    "break": ("break", "a break point of {}"),
    "mages": ("personalities", "{} mages"),
    "personalities": ("personalities", "{} personalities"),
    "fantasy": ("fantasy", "{} fantasy elements"),
}


def check_sum(bought: Purchase) -> Iterator[Finding]:
    if bought.total not in (None, bought.points):
        sum_ = f"{bought.count} × {bought.price} is {bought.points}, not {bought.total}"
        yield bought.finding("sum", f"{bought.name}: {sum_}.")


def check_limits(bought: Purchase) -> Iterator[Finding]:
    cell, name = LEVEL.sub("", bought.entry.limits).strip(" ,"), bought.name
    exactly, span = whole_number(cell), _RANGE.fullmatch(cell)
    if is_date(cell) or (exactly or 0) in _DAY_NUMBERS:
        yield bought.finding(
            "date",
            f"{name}, {bought.entry.line.place}: a spreadsheet has turned its Min/Max into a date, "
            f"{cell}, so the limit is not checked. Format the column as text and type it again.",
        )
    elif span or exactly is not None:
        least, most = (int(span[1]), int(span[2] or bought.count)) if span else (exactly or 0,) * 2
        if bought.count < least:
            yield bought.finding(
                "limit", f"{name}: {bought.count} is under the minimum of {least}."
            )
        elif bought.count > most:
            yield bought.finding("limit", f"{name}: {bought.count} is over the maximum of {most}.")
    elif cell.casefold().strip("-–—*") not in ("", "any", "n/a"):
        message = f"{name}: its Min/Max, {cell[:30]!r}, is not a range such as 2-8."
        yield bought.finding("range", message)


@remembered
def _tariff(rules: Rules) -> Glossary:
    """Its names. A troop type that has none of its own takes that of a name which counts as it."""
    names = Glossary(rules.lists.tariff)
    for name in rules.lists.tariff:
        if type := fights_as(rules, name):
            names.meanings.setdefault("".join(words(type)), name)
    return names


def _tariff_price(bought: Purchase, rank: str, rules: Rules) -> int | None:
    """None where the printed lists price no such base."""
    for trait in (*bought.traits, ""):
        if bought.kind and (name := _tariff(rules).get(words(f"{trait} {bought.kind} {rank}"))):
            extra = traits_price(tuple(t for t in bought.priced_traits if t != trait), rules)
            levels = max(0, bought.level - 1) * rules.lists.level_price
            return None if extra is None else int(rules.lists.tariff[name] + extra + levels)
    return None


def _upgrade_price(bought: Purchase, rules: Rules) -> int | None:
    if bought.level:
        return int(rules.lists.level_price)
    return traits_price(bought.traits, rules) if bought.traits and not bought.type else None


def check_price(bought: Purchase, rules: Rules) -> Iterator[Finding]:
    if not bought.count or (bought.entry.price and bought.price is None):
        return
    paid = bought.points / bought.count
    if bought.is_upgrade:
        due = _upgrade_price(bought, rules)
    elif bought.rank != "sub-general":
        due = _tariff_price(bought, bought.rank, rules)
    elif (plain := _tariff_price(bought, "", rules) or 0) > rules.lists.sub_general_price:
        level = f"level {bought.level} " if bought.level else ""
        if paid < plain:
            cheaper = f"costs {paid:g}, less than the {plain} of a plain {level}{bought.kind}"
            yield bought.finding("price", f"{bought.name}: {cheaper}.")
        return
    else:
        due = rules.lists.sub_general_price
    if due not in (None, paid):
        yield bought.finding("price", f"{bought.name}: costs {paid:g}, but the tariff is {due}.")
    elif bought.price is None and bought.total is None and not bought.is_upgrade:
        yield bought.finding("price", f"{bought.name}: no points are given.")


def check_levels(bases: Sequence[Base], rules: Rules) -> Iterator[Finding]:
    for base in bases:
        if base.level > 1 and base.level > (top := rules.lists.top_level):
            message = f"{base.bought.name}: level {base.level} is above the highest level, {top}."
            yield base.bought.finding("level", message)


def check_stated(written: Written, counted: Mapping[str, int]) -> Iterator[Finding]:
    for what, (kind, phrase) in _STATED.items():
        stated, line = written.stated.get(what, (counted[what], written.header))
        if stated != counted[what]:
            message = f"The list states {phrase.format(stated)}; we count {counted[what]}."
            yield Finding(kind, message, line.number)
