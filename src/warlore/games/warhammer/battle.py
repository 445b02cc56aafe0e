"""Where a game's magic stands."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from warlore.engine.game import Verdict
from warlore.engine.table import State, Table
from warlore.games.warhammer.armies import Army, Source, Spell
from warlore.games.warhammer.editions import EditionName

T = TypeVar("T")

Form = Literal["full", "quick", "duel"]
"""A duel prices lasting harm in place of doing it, and leaves no spell in play."""

StageName = Literal[
    "lore", "learn", "trade", "winds", "cast", "dispel", "free-spell", "counter",
    "power-left", "dispel-left", "over",
]  # fmt: skip


def put(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])


class Terms(Struct, frozen=True, cache_hash=True):
    edition: EditionName
    points: int
    phases: int
    miscast: Literal["table", "plain"]
    miscast_cost: float
    first: int = 0
    """The army that has the first magic phase."""

    def active(self, phase: int) -> int:
        return (self.first + phase - 1) % 2


class Side(Struct, frozen=True, omit_defaults=True):
    """What an army has in hand. The tuples have a place for each wizard."""

    scrolls: int
    stones: tuple[int, ...]
    dice: int = 0
    """Its shared power dice, or its dispel dice."""
    personal: tuple[int, ...] = ()
    retainable: int | None = None
    """The most of them that may be retained, if some may not."""
    retained: tuple[int, ...] = ()
    spells: int = 0
    miscasts: int = 0
    worth: float = 0

    def own(self, wizard: int | None) -> int:
        return self.personal[wizard] if self.personal and wizard is not None else 0

    def spend(self, wizard: int | None, dice: int) -> "Side":
        """A wizard's own dice go first, as the shared ones can do all that they can."""
        if wizard is None or not self.personal:
            return replace(self, dice=max(0, self.dice - dice))
        own = min(dice, self.personal[wizard])
        personal = put(self.personal, wizard, self.personal[wizard] - own)
        return replace(self, dice=max(0, self.dice - dice + own), personal=personal)


class Pending(Struct, frozen=True, omit_defaults=True):
    """A spell in the air."""

    caster: str
    spell: Spell
    total: int
    miscaster: int | None = None
    """The wizard whose miscast gave it for free."""


class InPlay(Struct, frozen=True):
    army: int
    caster: str
    spell: Spell
    phase: int


Tried = tuple[str, str, int]
"""A caster, a spell, and which of his several tries at it."""


def tried_as(source: Source) -> Tried:
    return source.caster, source.spell.name, source.repeat


class Battle(State, frozen=True, omit_defaults=True):
    terms: Terms
    armies: tuple[Army, ...]
    sides: tuple[Side, ...]
    form: Form
    stage: StageName
    phase: int = 1
    tried: tuple[Tried, ...] = ()
    finished: tuple[str, ...] = ()
    """Wizards of either army who do no more this phase."""
    pending: Pending | None = None
    in_play: tuple[InPlay, ...] = ()
    learning: str = ""
    """The wizard whose spells are being settled."""
    notes: tuple[str, ...] = ()
    """What was assumed about the armies."""

    @property
    def active(self) -> int:
        return self.terms.active(self.phase)

    def with_side(self, army: int, side: Side | None = None, **changes: Any) -> "Battle":
        side = replace(side or self.sides[army], **changes)
        return replace(self, sides=put(self.sides, army, side))

    def with_army(self, army: int, **changes: Any) -> "Battle":
        return replace(self, armies=put(self.armies, army, replace(self.armies[army], **changes)))

    def with_wizard(self, army: int, place: int, **changes: Any) -> "Battle":
        wizards = self.armies[army].wizards
        return self.with_army(army, wizards=put(wizards, place, replace(wizards[place], **changes)))

    def having_tried(self, *tried: Tried) -> "Battle":
        return replace(self, tried=tuple(sorted({*self.tried, *tried})))

    def finishing(self, army: int, place: int) -> "Battle":
        """That wizard does no more this phase, and loses any dice of his own."""
        name, side = self.armies[army].wizards[place].name, self.sides[army]
        battle = self.with_side(army, side.spend(place, side.own(place)))
        return replace(battle, finished=tuple(sorted({*self.finished, name})))

    def ending(self, table: Table, ends: Callable[[InPlay], bool], rule: str) -> "Battle":
        """Some of the spells in play end."""
        for lasting in filter(ends, self.in_play):
            table.log(f"{lasting.caster}'s {lasting.spell.name} ends.", rule)
        return replace(self, in_play=tuple(s for s in self.in_play if not ends(s)))

    def step(self, table: Table) -> "Battle | Verdict":
        from warlore.games.warhammer.sequence import step  # Its stages are written on this class.

        return step(self, table)
