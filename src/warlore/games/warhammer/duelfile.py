"""The duel file: two armies, and the terms of their battle."""

from typing import Annotated, Literal

from msgspec import Struct, field

from warlore.engine.fields import About
from warlore.games.warhammer.armies import Book
from warlore.games.warhammer.editions import EditionName

Worth = Annotated[float | None, About("what it is worth when it takes effect", 0, 1_000_000)]
Resistance = Annotated[int, About("the magic resistance of its usual target", 0, 3)]
MaybePoints = Annotated[int | None, About("the size of each army", 1, 100_000)]
MaybePhases = Annotated[int | None, About("magic phases, the armies taking turns", 1, 60)]
MaybeEdition = Annotated[EditionName | None, About("the rule set")]
MaybeMiscast = Annotated[
    Literal["table", "plain"] | None, About("roll on the miscast table, or just fail")
]
MaybeCost = Annotated[float | None, About("worth lost by each miscast", 0, 1_000_000)]


class SpellEntry(Struct, frozen=True):
    name: Annotated[str, About("a lore's spell needs nothing more")] = ""
    cast: Annotated[int | None, About("its casting value", 1, 100)] = None
    worth: Worth = None
    remains: Annotated[bool | None, About("it remains in play")] = None
    resistance: Resistance = 0


class WizardEntry(Struct, frozen=True, kw_only=True):
    name: Annotated[str, About("what to call him")] = "Wizard"
    level: Annotated[int, About("his level", 1, 4)]
    lore: Annotated[str, About("his lore, if his spells are not given")] = ""
    spells: Annotated[tuple[str | SpellEntry, ...] | None, About("the spells that he knows")] = None
    stones: Annotated[int, About("power stones", 0, 6)] = 0


class BoundEntry(Struct, frozen=True):
    name: Annotated[str, About("the item or its spell")]
    power: Annotated[int, About("its power level", 1, 100)]
    worth: Worth = None
    remains: Annotated[bool, About("it remains in play")] = False
    resistance: Resistance = 0


class ExtraEntry(Struct, frozen=True):
    kind: Annotated[str, About("what it is", rows="extras")]
    name: Annotated[str, About("what to call it")] = ""
    worth: Worth = None


class ArmyEntry(Struct, frozen=True):
    name: Annotated[str, About("only a label")] = ""
    book: Annotated[Book, About("the army book, for its special rules")] = "other"
    scrolls: Annotated[int, About("dispel scrolls", 0, 12)] = 0
    extra_power: Annotated[int, About("more power dice each phase", -20, 20)] = 0
    extra_dispel: Annotated[int, About("more dispel dice each phase", -20, 20)] = 0
    casting_bonus: Annotated[int, About("added to its wizards' casting totals", -10, 10)] = 0
    dispel_bonus: Annotated[int, About("added to its dispel rolls", -10, 10)] = 0
    wizards: Annotated[tuple[WizardEntry, ...], About("its wizards")] = field(
        default=(), name="wizard"
    )
    bound: Annotated[tuple[BoundEntry, ...], About("its bound spells")] = ()
    extras: Annotated[
        tuple[str | ExtraEntry, ...], About("its priests, marks, runes and the like")
    ] = ()


class Agreed(Struct, frozen=True):
    """The terms, as far as they are given."""

    rules: MaybeEdition = None
    points: MaybePoints = None
    phases: MaybePhases = None
    miscast: MaybeMiscast = None
    miscast_cost: MaybeCost = None


class DuelFile(Agreed, frozen=True):
    armies: Annotated[tuple[ArmyEntry, ...], About("the two armies; the first casts first")] = (
        field(default=(), name="army")
    )
