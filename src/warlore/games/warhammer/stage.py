"""What every stage of the magic phase has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec.structs import replace

from warlore.engine.convert import pick
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Table
from warlore.errors import BadInput
from warlore.games.warhammer.armies import Source, Spell
from warlore.games.warhammer.battle import Battle, InPlay
from warlore.games.warhammer.editions import Edition


class Stage(ABC):
    """One decision. `army` and `side` are those of the player who makes it."""

    takes: ClassVar[tuple[type[Action], ...]]
    defending: ClassVar[bool] = False
    """The decision falls to the player whose phase it is not."""
    at_rest: ClassVar[bool] = False
    """No spell is in the air, so the referee may be told what has happened on the table."""

    def __init__(self, battle: Battle, rules: Rules) -> None:
        self.battle, self.rules = battle, rules
        self.edition = Edition(rules, battle.terms.edition)
        self.player = self.whose()
        self.army, self.foe = battle.armies[self.player], battle.armies[1 - self.player]
        self.side = battle.sides[self.player]

    def whose(self) -> int:
        return self.battle.active ^ self.defending

    @abstractmethod
    def prompt(self) -> str: ...

    @abstractmethod
    def options(self) -> Iterable[Action]:
        """Those that `check` refuses are not offered."""

    def check(self, action: Any) -> object:
        """Raise `BadInput` unless this action, of a kind that the stage takes, is legal."""
        return None

    @abstractmethod
    def do(self, table: Table, action: Any) -> Battle: ...


def scored(table: Table, battle: Battle, army: int, worth: float, **counts: int) -> Battle:
    """A duel keeps no totals, so that positions which differ only in them are one."""
    table.score(-worth if army else worth)
    if battle.form == "duel":
        return battle
    side = battle.sides[army]
    more = {name: getattr(side, name) + count for name, count in counts.items()}
    return battle.with_side(army, None, worth=side.worth + worth, **more)


def take_effect(table: Table, battle: Battle, army: int, caster: str, spell: Spell) -> Battle:
    lasts = spell.remains and battle.form != "duel"
    name = f"The {spell.name}" if spell.name in ("prayer", "incantation") else spell.name
    table.log(f"{name} takes effect{', and remains in play' * lasts}.")
    if lasts:
        others = (s for s in battle.in_play if (s.caster, s.spell.name) != (caster, spell.name))
        battle = replace(battle, in_play=(*others, InPlay(army, caster, spell, battle.phase)))
    return scored(table, battle, army, spell.worth, spells=1)


def named(what: str, name: str, known: list[str]) -> str:
    return name if name in known else pick(what, name, dict.fromkeys(known))


def spell_named(name: str, his: list[Source]) -> str:
    """One of a caster's spells. It need not be named if he has no other."""
    spells = list(dict.fromkeys(source.spell.name for source in his))
    if not name and len(spells) > 1:
        raise BadInput(f"say which spell {his[0].caster} casts: {', '.join(spells)}")
    return named("spell", name or spells[0], [*his[0].knows, *spells])
