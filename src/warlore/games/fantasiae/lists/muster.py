"""Turns a list's purchases into bases: upgrades applied, commands formed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from warlore.engine.rulebook import Rules
from warlore.errors import TooBig
from warlore.games.fantasiae.lists.army import Element
from warlore.games.fantasiae.lists.entries import INHERITED, Purchase, is_mage
from warlore.games.fantasiae.lists.layout import Finding
from warlore.games.fantasiae.lists.words import Words, fights_as, troop_names, words
from warlore.games.fantasiae.rows import is_fantasy, is_personality

MAX_BASES = 2_000
_RANKS = ("general", "sub-general", "")


@dataclass(eq=False)
class Base:
    bought: Purchase
    type: str
    level: int
    traits: Words
    points: int
    command: int = 0


def muster(purchases: Sequence[Purchase], rules: Rules, findings: list[Finding]) -> list[Base]:
    if sum(bought.count for bought in purchases if not bought.is_upgrade) > MAX_BASES:
        raise TooBig(f"a list may have at most {MAX_BASES:,} bases")
    _type_sub_generals(purchases, rules)
    rows: list[list[Base]] = []
    for bought in purchases:
        if bought.is_upgrade and (bought.level or bought.traits or bought.type):
            _upgrade(bought, rows, rules, findings)
        elif bought.count and not bought.is_upgrade:
            fresh = (bought, bought.type, bought.level, bought.traits)
            rows.append([Base(*fresh, points) for points in _shares(bought.points, bought.count)])
    bases = [base for row in rows for base in row]
    if any(base.bought.entry.command for base in bases):
        _own_commands(bases, findings)
    elif rules.army.commands == "generals":
        _even_commands(bases)
    return bases


def elements(bases: Sequence[Base], rules: Rules) -> tuple[Element, ...]:
    sorts = {
        type: (bool(type) and is_personality(rules, type), bool(type) and is_fantasy(rules, type))
        for type in {base.type for base in bases}
    }
    return tuple(
        Element(
            base.type,
            base.bought.name,
            base.bought.rank,
            base.level,
            base.traits,
            base.command,
            base.points,
            *sorts[base.type],
        )
        for base in bases
    )


def _shares(whole: int, parts: int) -> Iterator[int]:
    """As near equal as whole numbers can be, the larger first."""
    return (whole // parts + (part < whole % parts) for part in range(parts))


def _type_sub_generals(purchases: Sequence[Purchase], rules: Rules) -> None:
    general = next((p for p in purchases if p.rank == "general" and p.count and p.type), None)
    for bought in purchases:
        if bought.kind == INHERITED:
            if general and not is_personality(rules, general.type):
                bought.kind = general.kind
            else:
                bought.kind = troop_names(rules).get(words(rules.lists.sub_general_type)) or ""
            bought.type = fights_as(rules, bought.kind)


def _takers(upgrade: Purchase, rows: Sequence[list[Base]], rules: Rules) -> Iterator[Base]:
    """The bases above an upgrade, in the order that they take it."""
    above = rows[::-1]
    if upgrade.level:
        above = [row for row in above if is_mage(rules, row[0].type)]
    if upgrade.whom:
        above = [row for row in above if upgrade.whom <= row[0].bought.called]
        bases = [base for turn in zip_longest(*above) for base in turn if base]
    elif upgrade.level:
        bases = above[0] if above else []
    else:
        bases = [base for row in above if row[0].type == above[0][0].type for base in row]
    if upgrade.level:
        return (base for _ in range(MAX_BASES) for base in bases)
    return (base for base in bases if upgrade.type or not set(upgrade.traits) <= set(base.traits))


def _upgrade(
    upgrade: Purchase, rows: Sequence[list[Base]], rules: Rules, findings: list[Finding]
) -> None:
    takers = list(islice(_takers(upgrade, rows, rules), min(upgrade.count, MAX_BASES)))
    for base, points in zip(takers, _shares(upgrade.points, len(takers)), strict=True):
        base.points += points
        base.level += upgrade.level
        base.traits = tuple(dict.fromkeys((*base.traits, *upgrade.traits)))
        if upgrade.type:
            base.type, base.level = upgrade.type, int(is_mage(rules, upgrade.type))
    if len(takers) < upgrade.count:
        room = f"only {len(takers)}" if takers else "none"
        message = f"{upgrade.name}: {upgrade.count} bought, but the rows above can take {room}."
        findings.append(upgrade.finding("upgrade", message))


def _leaders(bases: Sequence[Base]) -> list[Base]:
    return sorted((b for b in bases if b.bought.rank), key=lambda b: _RANKS.index(b.bought.rank))


def _even_commands(bases: Sequence[Base]) -> None:
    """One for each general and sub-general, near equal, with like types together."""
    leaders = _leaders(bases)
    order = {type: place for place, type in enumerate(dict.fromkeys(b.type for b in bases))}
    troops = sorted((b for b in bases if not b.bought.rank), key=lambda base: order[base.type])
    waiting = iter(troops)
    for command, size in enumerate(_shares(len(troops), len(leaders))):
        for base in (leaders[command], *islice(waiting, size)):
            base.command = command


def _own_commands(bases: Sequence[Base], findings: list[Finding]) -> None:
    """As the Command column has them. An empty cell means the general's."""
    led = dict.fromkeys(words(leader.bought.entry.command) for leader in _leaders(bases))
    numbers = {label: number for number, label in enumerate(led)}
    leaderless: dict[Words, Purchase] = {}
    for base in bases:
        label = words(base.bought.entry.command)
        base.command = numbers.get(label, 0)
        if label and label not in numbers:
            leaderless.setdefault(label, base.bought)
    for bought in leaderless.values():
        message = f"Command {bought.entry.command[:30]!r} has no general, so it joins the first."
        findings.append(bought.finding("command", message))
