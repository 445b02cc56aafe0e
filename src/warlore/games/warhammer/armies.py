"""An army, as far as the magic phase sees it."""

from collections.abc import Collection
from itertools import chain, count
from typing import Literal

from msgspec import Struct

from warlore.dice import odds
from warlore.engine.fields import slug
from warlore.engine.rulebook import Rules, remembered
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.rows import ExtraKind

Book = Literal["other", "bretonnia", "dwarfs", "empire", "orcs-and-goblins", "skaven", "tomb-kings"]
Status = Literal["ready", "stunned", "fleeing", "slain"]

MAX_EXTRAS = 40


class Spell(Struct, frozen=True, omit_defaults=True):
    name: str
    cast: int
    """Its casting value, or a bound spell's power level."""
    worth: float
    remains: bool = False
    lingers: bool = False
    resistance: int = 0
    """The magic resistance of its usual target."""


class Wizard(Struct, frozen=True, omit_defaults=True):
    name: str
    level: int
    spells: tuple[Spell, ...] | None = ()
    """None until they are rolled."""
    lore: str = ""
    stones: int = 0
    status: Status = "ready"
    recovers_on: int = 0
    """What he must roll, while stunned."""

    @property
    def present(self) -> bool:
        """He makes, retains and dispels with dice."""
        return self.level > 0 and self.status in ("ready", "stunned")

    @property
    def casts(self) -> bool:
        return self.level > 0 and self.status == "ready"


class Extra(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: str
    """A row of the rulebook's `extras`."""
    worth: float | None = None


class Army(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Its scrolls and stones are those that it began with."""

    name: str
    book: Book = "other"
    wizards: tuple[Wizard, ...] = ()
    bound: tuple[Spell, ...] = ()
    extras: tuple[Extra, ...] = ()
    scrolls: int = 0
    extra_power: int = 0
    extra_dispel: int = 0
    casting_bonus: int = 0
    dispel_bonus: int = 0

    def names(self) -> list[str]:
        """Of all in it that can cast or be lost. No two in a battle share one."""
        return [each.name for part in (self.wizards, self.bound, self.extras) for each in part]


class Source(Struct, frozen=True):
    """One attempt that an army may make in each of its phases."""

    caster: str
    spell: Spell
    wizard: int | None = None
    """His place in the army; None for a bound spell, a prayer or an incantation."""
    power: str = ""
    """An incantation's power level, as dice."""
    order: int = 0
    repeat: int = 0
    """How many of the same come before it."""
    knows: tuple[str, ...] = ()
    """The incantations that it may be. They are cast alike, so a duel does not tell them apart."""


def unused_name(name: str, taken: Collection[str]) -> str:
    """The name, or failing that `name 2`, `name 3` and so on."""
    slugs, numbered = set(map(slug, taken)), (f"{name} {number}" for number in count(2))
    return next(each for each in chain([name], numbered) if slug(each) not in slugs)


def kinds(rules: Rules, army: Army) -> list[ExtraKind]:
    """The rows of an army's extras."""
    rows = [rules.extras[extra.kind] for extra in army.extras]
    return [row for place, row in enumerate(rows) if not (row.once and row in rows[:place])]


def usual_worth(rules: Rules, cast: int) -> float:
    return Edition(rules, "winds").formula("duel.worth", cast=cast)


@remembered
def sources(rules: Rules, army: Army) -> tuple[Source, ...]:
    """All that an army can try: wizards' spells, bound spells, and incantations in their order."""
    found = [
        Source(wizard.name, spell, place)
        for place, wizard in enumerate(army.wizards)
        if wizard.casts
        for spell in wizard.spells or ()
    ]
    found += [Source(spell.name, spell) for spell in army.bound]
    for extra in sorted(army.extras, key=lambda extra: rules.extras[extra.kind].order):
        if not (row := rules.extras[extra.kind]).casts:
            continue
        levels = odds(row.power_level)
        cast = round(levels.mean())
        worth = usual_worth(rules, cast) if extra.worth is None else extra.worth
        spell = Spell("incantation" if row.order else "prayer", cast, worth)
        power = row.power_level if row.order or len(levels.weights) > 1 else ""
        found += [
            Source(extra.name, spell, None, power, row.order, repeat, row.knows)
            for repeat in range(row.casts)
        ]
    return tuple(found)


def forfeited(army_sources: tuple[Source, ...], place: int) -> list[int]:
    """The attempts that this one uses up: itself, and all that the fixed order puts before it."""
    source = army_sources[place]
    return [
        earlier
        for earlier, other in enumerate(army_sources[: place + 1])
        if (other.wizard is None and (source.order or other.caster == source.caster))
        or earlier == place
    ]
