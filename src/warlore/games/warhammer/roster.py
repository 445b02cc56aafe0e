"""A roster's wizards, scrolls and dice, and `warlore army` for it."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from warlore.engine.files import File
from warlore.engine.game import Job, command
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, TooBig, at
from warlore.games.warhammer import GAME
from warlore.games.warhammer.armies import Book
from warlore.games.warhammer.roster_units import (
    BoundItem,
    Magic,
    RosterExtra,
    RosterWizard,
    UnitReader,
    characters,
    wizard_dice,
)
from warlore.games.warhammer.roster_xml import is_roster, read_export

__all__ = ["Roster", "army", "is_roster", "read_roster"]

MAX_MAGIC = 200
_BOOKS: dict[Book, str] = {
    "bretonnia": r"bretonnia",
    "dwarfs": r"^(?!.*chaos).*\bdwar[fv]",
    "empire": r"\bempire\b",
    "orcs-and-goblins": r"\borcs?\b",
    "skaven": r"skaven",
    "tomb-kings": r"tomb.?kings|khemri",
}


class Roster(Struct, frozen=True, kw_only=True):
    name: str
    system: str
    catalogue: str
    book: Book
    points: int
    limit: int | None
    wizards: tuple[RosterWizard, ...]
    scrolls: int
    power_stones: int
    bound: tuple[BoundItem, ...]
    extras: tuple[RosterExtra, ...]
    stated_power: int | None
    stated_dispel: int | None
    assumed: tuple[str, ...]

    @property
    def extra_power(self) -> int:
        return sum(extra.power for extra in self.extras)

    @property
    def extra_dispel(self) -> int:
        return sum(extra.dispel for extra in self.extras)


def read_roster(file: File, rules: Rules | None = None) -> Roster:
    """Read a .ros or .rosz. `rules` hold the names that it is read by."""
    rules = rules or Rules(GAME.rulebook)
    with at(file.name):
        export, magic = read_export(file), Magic()
        parts = [part for unit in export.units for part in unit.walk()]
        states_dice = any(any(part.dice) for part in parts)
        for unit in export.units:
            for character in characters(unit):
                UnitReader(character, rules, states_dice, magic).read()
            if len(magic.wizards) + len(magic.extras) + len(magic.bound) > MAX_MAGIC:
                raise TooBig(f"a roster may have at most {MAX_MAGIC} wizards, priests and items")
    if magic.unread:
        items = ", ".join(dict.fromkeys(magic.unread))
        magic.assumed.append(f"Left out, as the roster does not say what they do: {items}.")
    if not re.search(r"warhammer(?! ?40)|\bwh?fb", export.system, re.IGNORECASE):
        magic.assumed.append(f"Its game, {export.system!r}, is read as Warhammer Fantasy.")
    catalogue = export.catalogues[0] if export.catalogues else ""
    books = (book for book, name in _BOOKS.items() if re.search(name, catalogue, re.IGNORECASE))
    spent, limit = export.costs.points, export.limits.points
    return Roster(
        name=export.name or file.name,
        system=export.system,
        catalogue=catalogue,
        book=next(books, "other"),
        points=round(sum(part.costs.points or 0 for part in parts) if spent is None else spent),
        # BattleScribe writes -1 for no limit.
        limit=round(limit) if limit and limit > 0 else None,
        wizards=tuple(magic.wizards),
        scrolls=magic.scrolls,
        power_stones=magic.power_stones,
        bound=tuple(magic.bound),
        extras=tuple(magic.extras),
        stated_power=int(export.costs.power or 0) if states_dice else None,
        stated_dispel=int(export.costs.dispel or 0) if states_dice else None,
        assumed=tuple(dict.fromkeys(magic.assumed)),
    )


def book_dice(roster: Roster, rules: Rules) -> tuple[int, int]:
    """The army's power and dispel dice each phase under 6th and 7th edition."""
    dice = [
        (rules.book.power, rules.book.dispel["dwarfs" if roster.book == "dwarfs" else "army"]),
        (roster.extra_power, roster.extra_dispel),
        *(wizard_dice(wizard.level, rules) for wizard in roster.wizards),
    ]
    return sum(power for power, _ in dice), sum(dispel for _, dispel in dice)


def _findings(roster: Roster, power: int, dispel: int) -> Iterator[dict[str, str]]:
    if roster.limit is not None and roster.points > roster.limit:
        over = f"{roster.points:,} points is over the limit of {roster.limit:,}."
        yield {"kind": "limit", "message": over}
    # Rosters differ on whether an army that cannot cast has power dice at all.
    for kind, stated, counted in (
        ("power", roster.stated_power if roster.wizards else None, power),
        ("dispel", roster.stated_dispel, dispel),
    ):
        if stated not in (None, counted):
            differ = f"The roster states {stated} {kind} dice; we count {counted}."
            yield {"kind": "dice", "message": differ}


def _described(roster: Roster, power: int, dispel: int) -> Iterator[Block]:
    limit = f" of {roster.limit:,}" if roster.limit else ""
    yield Text(roster.name, "heading")
    yield Text(f"{roster.catalogue or 'No army book'}, {roster.points:,}{limit} points.")
    if roster.wizards:
        rows = [(w.name, w.level, w.lore, ", ".join(w.spells)) for w in roster.wizards]
        yield Grid(("Wizard", "Level", "Lore", "Spells"), rows)
    else:
        yield Text("No wizards.")
    yield Text(f"Dispel scrolls: {roster.scrolls}. Power stones: {roster.power_stones}.")
    for title, items in (
        ("Known to the rules", [extra.name for extra in roster.extras if extra.kind]),
        ("Bound spells", [f"{item.name} (power {item.power})" for item in roster.bound]),
        ("Extra power dice", [f"{e.name} {e.power:+}" for e in roster.extras if e.power]),
        ("Extra dispel dice", [f"{e.name} {e.dispel:+}" for e in roster.extras if e.dispel]),
    ):
        if items:
            yield Text(f"{title}: {', '.join(items)}.")
    agrees = (roster.stated_power, roster.stated_dispel) == (power, dispel)
    yield Text(
        f"Under 6th and 7th edition: {power} power dice and {dispel} dispel dice"
        + (", as the roster states." if agrees else ".")
    )
    yield from (Text(sentence, "quiet") for sentence in roster.assumed)


@command
def army(job: Job) -> Report:
    """Read BattleScribe and New Recruit rosters (.ros, .rosz) for their magic."""
    if not job.files:
        raise BadInput("give a roster to read: a .ros or .rosz file")
    blocks: list[Block] = []
    armies = []
    for file in job.files:
        roster = read_roster(file, job.rules)
        power, dispel = book_dice(roster, job.rules)
        findings = list(_findings(roster, power, dispel))
        blocks += _described(roster, power, dispel)
        blocks += (Text(finding["message"], "warning") for finding in findings)
        armies.append(
            msgspec.to_builtins(roster)
            | {"extra_power": roster.extra_power, "extra_dispel": roster.extra_dispel}
            | {"power": power, "dispel": dispel, "findings": findings}
        )
    return Report(
        "Warhammer rosters",
        blocks,
        {"armies": armies},
        job.rules.assumptions(),
        has_findings=any(each["findings"] for each in armies),
    )


army.recognises = is_roster
