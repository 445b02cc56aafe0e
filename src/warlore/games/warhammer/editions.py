"""The four rule sets. The rulebook holds 7th edition's values, and where the others differ."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from warlore.dice import formula, odds
from warlore.engine.rulebook import Rules, remembered

EditionName = Literal["winds", "6th", "7th", "8th"]

_SECTIONS = {"winds": "seventh", "6th": "sixth", "7th": "seventh", "8th": "eighth"}


def _in_force(rules: Rules, section: str, key: str) -> str:
    entries = rules.rulebook.entries
    own = entries.get(f"{section}.{key}")
    # A house rule on the general value is meant for whichever edition is played.
    if own and (own.origin == "house" or entries[key].origin != "house"):
        return own.key
    return key


@remembered
def _value(rules: Rules, section: str, key: str) -> Any:
    return attrgetter(_in_force(rules, section, key))(rules)


@remembered
def _worked_out(rules: Rules, /, section: str, key: str, **names: int) -> int:
    return int(odds(formula(_value(rules, section, key), **names)).mean())


@dataclass(frozen=True)
class Edition:
    """The rulebook as one rule set reads it, as in `edition["casting.minimum"]`."""

    rules: Rules
    name: EditionName

    @classmethod
    def of(cls, rules: Rules) -> "Edition":
        return cls(rules, rules.edition)

    @property
    def section(self) -> str:
        return _SECTIONS[self.name]

    @property
    def lores(self) -> str:
        """The edition whose spells are used."""
        return str(self["eighth.lores"]) if self.name == "8th" else self.name

    def __getitem__(self, key: str) -> Any:
        return _value(self.rules, self.section, key)

    def formula(self, key: str, **names: int) -> int:
        return _worked_out(self.rules, self.section, key, **names)

    def cite(self, rule: str) -> str:
        return f"{'7th' if self.name == 'winds' else self.name} edition, {rule}"

    def __str__(self) -> str:
        return "Avian's winds" if self.name == "winds" else f"{self.name} edition"


def not_in_force(rules: Rules) -> list[str]:
    """The rules of the other editions, and those of no use at the table."""
    edition, entries = Edition.of(rules), rules.rulebook.entries
    others = set(_SECTIONS.values()) - {edition.section}
    idle = ["duel", "roster", *others, *(f"miscast.{section}" for section in others)]
    idle += ["book"] * (edition.name in ("winds", "8th"))
    idle += ["winds", "tomb_kings"] * (edition.name != "winds")
    if edition.lores == "6th":
        idle.append("spells")
    if edition.lores == "6th" != edition.name:
        idle.remove("sixth")
        idle += ["sixth.book", "sixth.casting", "sixth.dispelling", "sixth.remains"]
    for key in entries:
        if (own := f"{edition.section}.{key}") in entries:
            idle.append(own if _in_force(rules, edition.section, key) == key else key)
    return [f"{key}." for key in idle]
