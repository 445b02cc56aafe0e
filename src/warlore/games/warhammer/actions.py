"""What the players do, and what they tell the referee has happened on the table."""

from collections.abc import Sequence
from typing import Annotated

from warlore.engine.fields import About
from warlore.engine.table import Action

Dice = Annotated[int, About("how many dice", 0, 100)]
WizardName = Annotated[str, About("the wizard's name")]
SpellName = Annotated[str, About("the spell's name")]
ArmyName = Annotated[str, About("the army's name, or 1 or 2")]


def dice_text(dice: int) -> str:
    return "1 die" if dice == 1 else f"{dice} dice"


class _OfWizard(Action, frozen=True):
    wizard: WizardName

    def pieces(self) -> Sequence[str]:
        return (self.wizard,)


class RollWinds(Action, frozen=True):
    """Begin the magic phase, and make both sides' dice."""

    def __str__(self) -> str:
        return "Begin the magic phase"


class Cast(Action, frozen=True):
    """Cast a spell, or use a bound item, a prayer or an incantation."""

    caster: Annotated[str, About("the wizard, priest or item")]
    spell: Annotated[str, About("the spell's name, if there is a choice")] = ""
    dice: Dice = 0
    stone: Annotated[bool, About("use a power stone as well")] = False
    resistance: Annotated[int | None, About("the target's magic resistance", 0, 3)] = None

    def pieces(self) -> Sequence[str]:
        return (self.caster,)

    def __str__(self) -> str:
        means = [dice_text(self.dice)] * bool(self.dice) + ["a power stone"] * self.stone
        what = self.caster if self.spell in (self.caster, "") else f"{self.caster}: {self.spell}"
        return f"{what} with {' and '.join(means)}" if means else what


class EndPhase(Action, frozen=True):
    """Stop casting for this phase."""

    def __str__(self) -> str:
        return "Stop casting"


class LetThrough(Action, frozen=True):
    """Make no attempt to dispel the spell just cast."""

    def __str__(self) -> str:
        return "Let it through"


class Scroll(Action, frozen=True):
    """Stop the spell just cast with a dispel scroll."""

    def __str__(self) -> str:
        return "Read a scroll"


class Dispel(Action, frozen=True):
    """Throw dice at the spell just cast."""

    dice: Annotated[int, About("dice thrown, with any from magic resistance", 1, 100)]
    wizard: Annotated[str, About("who adds his level, in 8th edition")] = ""

    def __str__(self) -> str:
        return f"Dispel with {dice_text(self.dice)}" + (f", by {self.wizard}" * bool(self.wizard))


class DispelInPlay(Action, frozen=True):
    """When casting is over, throw dice left over at an enemy's spell in play."""

    caster: WizardName
    spell: SpellName
    dice: Annotated[int, About("dice thrown", 1, 100)]
    wizard: Annotated[str, About("who adds his level, in 8th edition")] = ""

    def __str__(self) -> str:
        by = f", by {self.wizard}" * bool(self.wizard)
        return f"Dispel {self.caster}'s {self.spell} with {dice_text(self.dice)}{by}"


class Drop(_OfWizard, frozen=True):
    """A wizard lets his spell in play end."""

    spell: SpellName

    def __str__(self) -> str:
        return f"{self.wizard} lets {self.spell} end"


class Sacrament(_OfWizard, frozen=True):
    """Use Bretonnia's Sacrament of the Lady, before any spell."""

    def __str__(self) -> str:
        return f"{self.wizard} doubles her dice, and casts nothing"


class Pass(Action, frozen=True):
    """Decline a trade, a free spell, or dispelling spells in play."""

    def __str__(self) -> str:
        return "Pass"


class Unused(Action, frozen=True):
    """In the quick form, say how many dice were left unused."""

    dice: Dice

    def __str__(self) -> str:
        return f"{dice_text(self.dice)} left"


class Lore(Action, frozen=True):
    """Before the battle, roll for a wizard's spells on this lore."""

    lore: Annotated[str, About("the lore's name")]

    def __str__(self) -> str:
        return f"Roll on the lore of {self.lore}"


class Learn(Action, frozen=True):
    """Take a spell as a free choice."""

    spell: SpellName

    def __str__(self) -> str:
        return f"Learn {self.spell}"


class Trade(Action, frozen=True):
    """Give up a rolled spell for the first of its lore."""

    spell: SpellName

    def __str__(self) -> str:
        return f"Trade away {self.spell}"


class Slay(_OfWizard, frozen=True):
    """A wizard, priest or other character has died."""

    def __str__(self) -> str:
        return f"{self.wizard} is slain"


class Flee(_OfWizard, frozen=True):
    """A wizard is fleeing, or off the table."""

    def __str__(self) -> str:
        return f"{self.wizard} flees, or leaves the table"


class Rally(_OfWizard, frozen=True):
    """A wizard has rallied, or come back."""

    def __str__(self) -> str:
        return f"{self.wizard} rallies, or returns"


class Gain(Action, frozen=True):
    """An army (1 or 2) gains an extra, such as orcs-in-combat."""

    army: ArmyName
    what: Annotated[str, About("an extra, such as orcs-in-combat", rows="extras")]

    def __str__(self) -> str:
        return f"{self.army} gains {self.what}"


class Lose(Action, frozen=True):
    """An army loses an extra, a bound item or a scroll."""

    army: ArmyName
    what: Annotated[str, About("an extra, a bound spell, or scroll")]

    def __str__(self) -> str:
        return f"{self.army} loses {self.what}"


class Adjust(Action, frozen=True):
    """Add dice to an army's pool, or take them with a number below 0."""

    army: ArmyName
    dice: Annotated[int, About("dice added to its pool, or taken from it", -20, 20)]

    def __str__(self) -> str:
        return f"{self.army}: {self.dice:+} dice"


Event = Slay | Flee | Rally | Gain | Lose | Adjust | Drop
"""What may be told to the referee whenever no spell is in the air."""

ACTIONS = (
    RollWinds, Cast, EndPhase, LetThrough, Scroll, Dispel, DispelInPlay, Drop, Sacrament, Pass,
    Unused, Lore, Learn, Trade, Slay, Flee, Rally, Gain, Lose, Adjust,
)  # fmt: skip
