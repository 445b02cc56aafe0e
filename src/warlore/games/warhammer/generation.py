"""Before the battle, wizards roll for their spells."""

from msgspec.structs import replace

from warlore.dice import d
from warlore.engine.convert import pick
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.warhammer import lores
from warlore.games.warhammer.actions import Learn, Lore, Pass, Trade
from warlore.games.warhammer.armies import Spell, Wizard
from warlore.games.warhammer.battle import Battle
from warlore.games.warhammer.events import find_wizard
from warlore.games.warhammer.stage import Stage


def next_learner(battle: Battle) -> Battle:
    """The highest level rolls first. When all have their spells, the battle begins."""
    waiting = [w for army in battle.armies for w in army.wizards if w.spells is None]
    if not waiting:
        return replace(battle, stage="winds", learning="")
    return replace(battle, stage="lore", learning=max(waiting, key=lambda w: w.level).name)


class _Generating(Stage):
    def whose(self) -> int:
        army, self.place = find_wizard(self.battle, self.battle.learning)
        return army

    @property
    def wizard(self) -> Wizard:
        return self.army.wizards[self.place]

    @property
    def known(self) -> tuple[Spell, ...]:
        return self.wizard.spells or ()

    @property
    def rule(self) -> str:
        return self.edition.cite("Selecting spells")

    def open_spells(self, lore: str, known: tuple[Spell, ...]) -> list[Spell]:
        """Those of a lore that this wizard could still be given."""
        taken = {spell.name for spell in known}
        if self.edition["generation.unique"]:
            taken |= {spell.name for wizard in self.army.wizards for spell in wizard.spells or ()}
        return [spell for spell in lores.lore(self.edition, lore) if spell.name not in taken]

    def knowing(self, lore: str, known: tuple[Spell, ...]) -> Battle:
        """Go on to his free choices, then to his trade, then to the next wizard."""
        battle = self.battle.with_wizard(self.player, self.place, lore=lore, spells=known)
        if len(known) < self.wizard.level and self.open_spells(lore, known):
            return replace(battle, stage="learn")
        first = lores.lore(self.edition, lore, 1)[0]
        if known and first not in known and self.edition["generation.trade"]:
            return replace(battle, stage="trade")
        return next_learner(battle)


class Rolling(_Generating):
    takes = (Lore,)

    def prompt(self) -> str:
        return f"{self.wizard.name}, level {self.wizard.level}, rolls for spells"

    def options(self) -> list[Action]:
        return [Lore(name) for name in lores.lore_names(self.edition)]

    def check(self, action: Lore) -> None:
        lore, own = lores.lore_named(self.edition, action.lore), self.wizard.lore
        if own and lore != own:
            raise Illegal(f"{self.wizard.name}'s lore is {own}", self.rule)

    def do(self, table: Table, action: Lore) -> Battle:
        name = lores.lore_named(self.edition, action.lore)
        lore, unique = lores.lore(self.edition, name), self.edition["generation.unique"]
        known: tuple[Spell, ...] = ()
        rolls = min(self.wizard.level, len(lore))
        while rolls:
            spell = lore[table.roll(d(len(lore)), f"{self.wizard.name}'s spell") - 1]
            is_new = spell in self.open_spells(name, known)
            again = "a free choice" if unique else "rolled again"
            table.log(f"{spell.name}{'' if is_new else f' is taken: {again}'}.", self.rule)
            known += (spell,) * is_new
            rolls -= is_new or unique
        return self.knowing(name, known)


class Learning(_Generating):
    takes = (Learn,)

    def prompt(self) -> str:
        return f"{self.wizard.name} chooses a spell"

    def _open(self) -> dict[str, Spell]:
        return {spell.name: spell for spell in self.open_spells(self.wizard.lore, self.known)}

    def options(self) -> list[Action]:
        return [Learn(name) for name in self._open()]

    def check(self, action: Learn) -> Spell:
        return self._open()[pick("spell open to him", action.spell, self._open())]

    def do(self, table: Table, action: Learn) -> Battle:
        spell = self.check(action)
        table.log(f"{self.wizard.name} learns {spell.name}.", self.rule)
        return self.knowing(self.wizard.lore, (*self.known, spell))


class Trading(_Generating):
    takes = (Trade, Pass)

    @property
    def first(self) -> Spell:
        return lores.lore(self.edition, self.wizard.lore, 1)[0]

    def prompt(self) -> str:
        return f"{self.wizard.name} may trade one spell for {self.first.name}"

    def options(self) -> list[Action]:
        return [Pass(), *(Trade(spell.name) for spell in self.known)]

    def check(self, action: Trade | Pass) -> str | None:
        if isinstance(action, Pass):
            return None
        return pick("spell of his", action.spell, (spell.name for spell in self.known))

    def do(self, table: Table, action: Trade | Pass) -> Battle:
        given = self.check(action)
        told = f"trades {given} for {self.first.name}" if given else "keeps the spells rolled"
        table.log(f"{self.wizard.name} {told}.", self.rule)
        known = tuple(self.first if spell.name == given else spell for spell in self.known)
        return next_learner(self.battle.with_wizard(self.player, self.place, spells=known))
