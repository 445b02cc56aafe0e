"""What one unit of a roster brings to the magic phase."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from warlore.engine.rulebook import Rules
from warlore.errors import TooBig
from warlore.games.warhammer.roster_xml import Selection
from warlore.games.warhammer.winds import HIGH_LEVEL

TOP_LEVEL = 4
MAX_ALIKE = 20

_LEVEL = re.compile(
    r"(?<!power )\b(?:level|lvl?)\.? ?([1-4])\b|\b([1-4])(?:st|nd|rd|th)[ -]level\b", re.IGNORECASE
)
_ONE_MORE = re.compile(r"\b(extra|additional|add an?) (magic |wizard )?level\b", re.IGNORECASE)
_LORE = re.compile(r"\blore of (?:the )?([^:(]+)", re.IGNORECASE)
_ITEM = re.compile(r"item|arcane|talisman|weapon|armour|banner|standard|rune", re.IGNORECASE)
_MAGIC_PHASE_ITEM = re.compile(r"arcane|bound", re.IGNORECASE)
_POWER_LEVEL = re.compile(r"bound spell\W{1,5}power level\W{1,3}(\d\d?)\b", re.IGNORECASE)


class RosterWizard(Struct, frozen=True):
    name: str
    level: int
    lore: str = ""
    """As the roster has it, without "Lore of"."""
    spells: tuple[str, ...] = ()


class RosterExtra(Struct, frozen=True):
    """Something besides a wizard's levels that tells on the phase: a priest, a mark, an item."""

    name: str
    kind: str
    """Its row of `extras`. Empty if all we know of it is the dice that the roster gives it."""
    power: int
    dispel: int


class BoundItem(Struct, frozen=True):
    name: str
    power: int


class Magic(Struct):
    """What has been found so far."""

    wizards: list[RosterWizard] = []
    extras: list[RosterExtra] = []
    bound: list[BoundItem] = []
    scrolls: int = 0
    power_stones: int = 0
    unread: list[str] = []
    assumed: list[str] = []


def wizard_dice(level: int, rules: Rules) -> tuple[int, int]:
    """A wizard's power and dispel dice under the book rules, which rosters keep count of."""
    return level, rules.book.dispel["high" if level >= HIGH_LEVEL else "low"] if level else 0


@lru_cache(4096)
def _words(name: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", name.casefold()))
    return f" {' '.join(words)} "


def named(name: str, known: Iterable[str]) -> str | None:
    """The longest known name that stands in this one, word for word."""
    words = _words(name)
    return max((each for each in known if _words(each) in words), key=len, default=None)


def _is_general(part: Selection) -> bool:
    return part.is_upgrade and "general" in map(str.casefold, (part.name, *part.categories))


def _stated_level(unit: Selection) -> int:
    found = (_LEVEL.search(part.name) for part in unit.walk() if not _ITEM.search(part.group))
    return max((int(level[1] or level[2]) for level in found if level), default=0)


def characters(unit: Selection) -> Iterator[Selection]:
    """The unit, or its members where several wizards are kept under one heading."""
    if sum(not child.is_upgrade and _stated_level(child) > 0 for child in unit.children) < 2:
        yield unit
    else:
        for child in unit.children:
            yield from characters(child)


def _alike(part: Selection) -> int:
    if part.number > MAX_ALIKE:
        raise TooBig(f"{part.name}: one entry may stand for at most {MAX_ALIKE} of these")
    return part.number


class UnitReader:
    def __init__(self, unit: Selection, rules: Rules, states_dice: bool, magic: Magic) -> None:
        self.unit, self.rules, self.states_dice, self.magic = unit, rules, states_dice, magic
        self.name = f"{unit.custom_name} ({unit.name})" if unit.custom_name else unit.name
        # The general carries the army's basic dice, which are not his own.
        self.parts = [part for part in unit.walk() if not _is_general(part)]

    def read(self) -> None:
        unit, magic = self.unit, self.magic
        kinds = self._kinds()
        level = 0 if any(self.rules.extras[kind].casts for kind in kinds) else self._level()
        if level:
            magic.wizards += [RosterWizard(self.name, level, *self._spells())] * _alike(unit)
            # A marked wizard's dice are those of his level.
            kinds.pop("mark-of-tzeentch", None)
        own: list[RosterExtra] = []
        for kind, part in kinds.items():
            row, name = self.rules.extras[kind], self.name if part is unit else part.name
            own += [RosterExtra(name, kind, row.power, row.dispel)] * _alike(part)
        magic.extras += (*own, *self._other_dice(level, own))
        for part in self.parts[1:]:
            if not any(part is known for known in kinds.values()):
                self._item(part)

    def _kinds(self) -> dict[str, Selection]:
        """The rows of `extras` that the unit has. The roster's own dice outrank a row's."""
        found: dict[str, Selection] = {}
        for part in self.parts:
            if kind := named(part.name, self.rules.extras):
                row = self.rules.extras[kind]
                each = row.power * part.number, row.dispel * part.number
                if row.casts or part.dice in ((0, 0), each):
                    found.setdefault(kind, part)
        return found

    def _level(self) -> int:
        if level := _stated_level(self.unit):
            return level
        if self.states_dice:
            own = [part.dice for part in self.parts if not _ITEM.search(part.group)]
            level = max(n for n in range(TOP_LEVEL + 1) if n == 0 or self._dice_of(n) in own)
            why = "from the dice that the roster gives it"
        elif known := named(self.unit.name, self.rules.roster.levels):
            level, why = self.rules.roster.levels[known], "from its name"
        else:
            level, why = int(any(self._spells())), "as it has a lore"
        if level:
            level = min(TOP_LEVEL, level + any(_ONE_MORE.search(part.name) for part in self.parts))
            self.magic.assumed.append(f"{self.name} is taken to be a level {level} wizard, {why}.")
        return level

    def _dice_of(self, level: int) -> tuple[int, int]:
        power, dispel = wizard_dice(level, self.rules)
        return power * self.unit.number, dispel * self.unit.number

    def _spells(self) -> tuple[str, tuple[str, ...]]:
        lore, spells = "", []
        for part in self.parts[1:]:
            if found := _LORE.search(part.name):
                lore = lore or found[1].strip()
                spells += [child.name for child in part.children if not _LORE.search(child.group)]
            elif found := _LORE.search(part.group):
                lore = lore or found[1].strip()
                spells.append(part.name)
        return lore, tuple(re.sub(r" ?\([^()]*\)$", "", spell) for spell in spells)

    def _other_dice(self, level: int, known: Sequence[RosterExtra]) -> Iterator[RosterExtra]:
        """The dice on the unit's entries, beyond those of its level and its known extras."""
        power, dispel = self._dice_of(level)
        owed = power + sum(e.power for e in known), dispel + sum(e.dispel for e in known)
        for part in sorted(self.parts, key=lambda part: bool(_ITEM.search(part.group))):
            paid = [max(0, min(dice, due)) for dice, due in zip(part.dice, owed, strict=True)]
            owed = owed[0] - paid[0], owed[1] - paid[1]
            if part.dice != tuple(paid):
                yield RosterExtra(part.name, "", part.dice[0] - paid[0], part.dice[1] - paid[1])

    def _item(self, part: Selection) -> None:
        magic, names = self.magic, self.rules.roster
        singular = part.name.casefold().removesuffix("s")
        if named(singular, names.scrolls):
            magic.scrolls += part.number
        elif named(singular, names.power_stones):
            magic.power_stones += part.number
        elif _LORE.search(part.group) or not part.is_upgrade:
            return
        elif power := _POWER_LEVEL.search(part.text):
            magic.bound.append(BoundItem(part.name, int(power[1])))
        elif _MAGIC_PHASE_ITEM.search(part.group) and not any(part.dice):
            magic.unread.append(part.name)
