"""The shapes of the rulebook's tables."""

import re
from typing import Annotated, Literal

from warlore.dice import formula, odds
from warlore.engine.fields import About, those
from warlore.engine.rulebook import Row, Rules
from warlore.errors import BadInput, at

MAX_POOL = 60

_FROM_THE_WINDS = About("read from the dice, w", formula={"w": "3d6", "modifier": 0})


def _within(what: str, text: str, least: int, most: int, **names: int | str) -> None:
    outcomes = odds(formula(text, **names)).outcomes()
    if outcomes[0] < least or outcomes[-1] > most:
        raise BadInput(f"{what}: {text!r} must always give from {least} to {most}")


class Band(Row, frozen=True):
    """The winds for armies of a certain size."""

    points: Annotated[int, About("the least army size", least=0)]
    power: Annotated[str, _FROM_THE_WINDS]
    dispel: Annotated[str, _FROM_THE_WINDS]
    modifier: Annotated[int, About("to the power dice", -20, 20)] = 0
    dice: Annotated[str, About("the dice rolled", formula={})] = "3d6"

    def __str__(self) -> str:
        power, dispel = (
            re.sub(r"\+ *modifier", f"{self.modifier:+}" * bool(self.modifier), text).strip()
            for text in (self.power, self.dispel)
        )
        rest = f", with modifier {self.modifier}" * ("modifier" in power + dispel)
        return f"from {self.points:,} points, w = {self.dice}: power {power}; dispel {dispel}{rest}"

    def check(self, rules: Rules) -> None:
        for text in (self.power, self.dispel, rules.tomb_kings.power):
            _within("the winds", text, -MAX_POOL, MAX_POOL, w=self.dice, modifier=self.modifier)


class LoreSpell(Row, frozen=True):
    """A spell of a lore. The players carry out what it does."""

    lore: Annotated[str, About("the lore that it belongs to")]
    cast: Annotated[int, About("its casting value", 1, 100)]
    number: Annotated[int, About("its place in the lore, for rolling spells", 0, 100)] = 0
    worth: Annotated[float | None, About("what it is worth in a duel", 0, 1_000_000)] = None
    remains: Annotated[bool, About("it remains in play")] = False
    lingers: Annotated[bool, About("it stays in play whatever its caster does")] = False
    kind: Annotated[str, About("such as magic missile")] = ""

    def __str__(self) -> str:
        told = [f"{self.lore} {self.number or ''}".strip(), f"{self.cast}+", self.kind]
        told += ["remains in play"] * self.remains + ["stays in play"] * self.lingers
        told += [] if self.worth is None else [f"worth {self.worth:g}"]
        return ", ".join(filter(None, told))


class Miscast(Row, frozen=True):
    """A line of a miscast table."""

    roll: Annotated[int, About("the least 2D6 that gives this", 2, 12)]
    text: Annotated[str, About("what happens, with any hits for the players to roll")]
    works: Annotated[bool, About("the spell takes effect all the same")] = False
    finished: Annotated[bool, About("the wizard casts no more this phase")] = False
    own_dice: Annotated[bool, About("he loses his own power dice")] = False
    drains: Annotated[str, About("power dice lost", formula={})] = "0"
    ends_phase: Annotated[bool, About("the phase and every spell in play end")] = False
    free_spell: Annotated[Literal["none", "any", "no harder"], About("for the opponent")] = "none"
    slain: Annotated[int, About("he is removed on a D6 of this or less", 0, 6)] = 0
    levels: Annotated[str, About("levels lost, with as many spells", formula={})] = "0"
    forgets: Annotated[bool, About("he forgets the spell")] = False
    stunned: Annotated[int, About("he casts no more until he rolls this on a D6", 0, 6)] = 0

    def __str__(self) -> str:
        told = {
            "the spell works": self.works,
            "he casts no more this phase": self.finished,
            "his own dice are lost": self.own_dice,
            f"{self.drains} power dice are lost": self.drains != "0",
            "the phase ends": self.ends_phase,
            f"a free spell, {self.free_spell}": self.free_spell != "none",
            "he is slain" + f" on {self.slain} or less" * (self.slain < 6): self.slain,
            f"levels lost: {self.levels}": self.levels != "0",
            "he forgets it": self.forgets,
            f"he is stunned until he rolls {self.stunned}": self.stunned,
        }
        does = those(told, "; ")
        return f"from {self.roll}: {self.text}" + f" ({does})" * bool(does)

    def check(self, rules: Rules) -> None:
        _within("drains", self.drains, 0, MAX_POOL)
        _within("levels", self.levels, 0, 20)
        if self.ends_phase and self.free_spell != "none":
            raise BadInput("a miscast cannot both end the phase and give a free spell in it")


class ExtraKind(Row, frozen=True):
    """A character, mark or item that changes the magic phase."""

    power: Annotated[int, About("power dice each phase", -10, 10)] = 0
    rolled_power: Annotated[str, About("power dice rolled for each phase", formula={})] = ""
    dispel: Annotated[int, About("dispel dice each phase", -10, 10)] = 0
    steals: Annotated[int, About("enemy power dice taken as dispel dice", 0, 10)] = 0
    dispel_bonus: Annotated[int, About("added to dispel rolls", -10, 10)] = 0
    enemy_casting: Annotated[int, About("added to enemy wizards' casting totals", -10, 10)] = 0
    once: Annotated[bool, About("several give no more dice than one")] = False
    under_winds: Annotated[
        Literal["kept", "nothing", "wizard"],
        About("what becomes of its dice under the winds; a wizard's follow winds.wizards_by_mark"),
    ] = "kept"
    only_winds: Annotated[bool, About("under the book rules its dice come from its level")] = False
    casts: Annotated[int, About("prayers or incantations each phase", 0, 6)] = 0
    power_level: Annotated[str, About("of each prayer or incantation", formula={})] = "0"
    knows: Annotated[tuple[str, ...], About("the names of its prayers or incantations")] = ()
    order: Annotated[int, About("an incantation's place in the fixed order", 0, 100)] = 0
    doubles_wizard: Annotated[
        int, About("it doubles a wizard's dice, and is exhausted on a D6 of this or less", 0, 6)
    ] = 0

    @property
    def makes_dice(self) -> bool:
        return bool(self.power or self.rolled_power or self.dispel or self.steals)

    def __str__(self) -> str:
        spells = f" ({', '.join(self.knows)})" * bool(self.knows)
        told = {
            f"power dice {self.power:+}": self.power,
            f"power dice +{self.rolled_power}": self.rolled_power,
            f"dispel dice {self.dispel:+}": self.dispel,
            f"takes {self.steals} of the enemy's power dice to dispel with": self.steals,
            f"{self.dispel_bonus:+} to dispel": self.dispel_bonus,
            f"{self.enemy_casting:+} to the enemy's casting": self.enemy_casting,
            "counted once": self.once,
            "a wizard's dice, under the winds": self.under_winds == "wizard",
            "nothing under the winds": self.under_winds == "nothing",
            "no dice but his level's by the book": self.only_winds,
            f"casts {self.casts} a phase at power level {self.power_level}{spells}": self.casts,
            f"place {self.order} in the order": self.order,
            "doubles a wizard's dice": self.doubles_wizard,
            f"spent on a D6 of {self.doubles_wizard} or less": self.doubles_wizard,
        }
        return those(told, "; ")

    def check(self, rules: Rules) -> None:
        _within("power_level", self.power_level, min(self.casts, 1), 100)
        _within("rolled_power", self.rolled_power or "0", 0, 20)
        if self.knows and not self.casts:
            raise BadInput("knows: say how many it casts each phase, as in casts = 1")


def check(rules: Rules) -> None:
    """Refuse values that are each allowed but make no sense together."""
    for table, rows in rules.rulebook.rows.items():
        if not rows and table.startswith(("miscast", "winds")):
            raise BadInput(f"{table} must keep at least one row")
    for key, text in rules.eighth.winds.items():
        _within(f"eighth.winds.{key}", text, 0, MAX_POOL, w=rules.eighth.winds_dice)
    for key, name, values in (
        ("casting.level_limit", "level", range(1, 5)),
        ("eighth.casting.level_limit", "level", range(1, 5)),
        ("duel.worth", "cast", range(1, 101)),
    ):
        entry = rules.rulebook.entries[key]
        with at(key):
            for value in values if entry.origin == "house" else ():
                first, *others = odds(formula(entry.value, **{name: value})).outcomes()
                if others or first < 0 or first != int(first):
                    raise BadInput("it must give one whole number, 0 or more, with no dice")
