"""Answering a spell: the opponent's one attempt, and the free spell that a miscast may give."""

from collections.abc import Iterator

from msgspec.structs import replace

from warlore.engine.convert import pick
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.warhammer import events
from warlore.games.warhammer.actions import Cast, Dispel, LetThrough, Pass, Scroll, dice_text
from warlore.games.warhammer.armies import Army, Source, Spell, sources
from warlore.games.warhammer.battle import Battle, Pending
from warlore.games.warhammer.casting import dispel_bonus, dispels
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.stage import Stage, spell_named, take_effect


def dispellers(edition: Edition, army: Army, finished: tuple[str, ...]) -> dict[str, int]:
    """Who may dispel, with the level that each adds. The army itself has no name."""
    if not edition["dispelling.adds_level"]:
        return {"": 0}
    return {w.name: w.level for w in army.wizards if w.present and w.name not in finished} | {"": 0}


def dispeller(stage: Stage, name: str) -> tuple[str, int]:
    able = dispellers(stage.edition, stage.army, stage.battle.finished)
    if name not in able:
        name = pick("wizard", name, (wizard.name for wizard in stage.army.wizards))
    if name not in able:
        raise Illegal(f"{name} can add nothing to this dispel", stage.edition.cite("Dispelling"))
    return name, able[name]


def try_dispel(
    stage: Stage, table: Table, battle: Battle, dice: int, by: str, against: int
) -> tuple[Battle, bool]:
    """Roll dice that are already paid for."""
    name, level = dispeller(stage, by)
    bonus = level + dispel_bonus(stage.edition, stage.army)
    table.log(f"{name or stage.army.name} tries to dispel with {dice_text(dice)}.")
    dispelled = dispels(table, stage.edition, dice, against, bonus)
    if name and not dispelled and stage.edition["dispelling.breaks_concentration"]:
        table.log(f"{name} dispels no more this phase.", stage.edition.cite("Dispelling"))
        battle = replace(battle, finished=tuple(sorted({*battle.finished, name})))
    return battle, dispelled


def free_dice(edition: Edition, spell: Spell) -> int:
    return spell.resistance if spell.resistance and edition["dispelling.resistance_dice"] else 0


class _Answering(Stage):
    @property
    def pending(self) -> Pending:
        assert self.battle.pending
        return self.battle.pending

    @property
    def settled(self) -> Battle:
        return replace(self.battle, stage="cast", pending=None)


class Dispelling(_Answering):
    takes = (LetThrough, Scroll, Dispel)
    defending = True

    def prompt(self) -> str:
        spell, total = self.pending.spell.name, self.pending.total
        return f"Answer {spell}, cast on {total}, with {dice_text(self.in_hand())} in hand"

    def in_hand(self) -> int:
        return self.side.dice + free_dice(self.edition, self.pending.spell)

    def options(self) -> Iterator[Action]:
        yield LetThrough()
        for name in dispellers(self.edition, self.army, self.battle.finished):
            yield from (Dispel(dice, name) for dice in range(1, self.in_hand() + 1))
        yield Scroll()

    def check(self, action: LetThrough | Scroll | Dispel) -> None:
        rule = self.edition.cite("Dispelling")
        if isinstance(action, Scroll) and not (
            self.side.scrolls and self.edition["dispelling.scrolls"]
        ):
            raise Illegal(f"{self.army.name} has no scroll to read", rule)
        if isinstance(action, Dispel):
            dispeller(self, action.wizard)
            if action.dice > self.in_hand():
                raise Illegal(f"{self.army.name} has only {dice_text(self.in_hand())}", rule)

    def pay(self, dice: int) -> Battle:
        paid = max(0, dice - free_dice(self.edition, self.pending.spell))
        return self.settled.with_side(self.player, dice=self.side.dice - paid)

    def do(self, table: Table, action: LetThrough | Scroll | Dispel) -> Battle:
        if isinstance(action, Scroll):
            return self._read_scroll(table)
        battle, dispelled, pending = self.settled, False, self.pending
        if isinstance(action, Dispel):
            battle = self.pay(action.dice)
            dice, by = action.dice, action.wizard
            battle, dispelled = try_dispel(self, table, battle, dice, by, pending.total)
        else:
            table.log(f"{self.army.name} lets it through.")
        if dispelled:
            return battle
        return take_effect(table, battle, 1 - self.player, pending.caster, pending.spell)

    def _read_scroll(self, table: Table) -> Battle:
        table.log(f"{self.army.name} reads a scroll: dispelled.", "Dispel scroll")
        battle = self.settled.with_side(self.player, scrolls=self.side.scrolls - 1)
        busy = {lasting.caster for lasting in battle.in_play if not lasting.spell.lingers}
        readers = [wizard.name for wizard in self.army.wizards if wizard.present]
        # It is read by a wizard with nothing to lose, if there is one.
        if readers and busy.issuperset(readers) and self.edition["remains.ends_on_scroll"]:
            return events.release(table, battle, readers[0])
        return battle


class FreeSpell(_Answering):
    """The pending total is the highest casting value allowed, or 0 for any."""

    takes = (Cast, Pass)
    defending = True

    def prompt(self) -> str:
        return "Cast a spell for free"

    def _sources(self) -> list[Source]:
        return [source for source in sources(self.rules, self.army) if source.wizard is not None]

    def options(self) -> list[Action]:
        return [Pass(), *(Cast(source.caster, source.spell.name) for source in self._sources())]

    def _source(self, action: Cast) -> Source:
        caster = pick("caster", action.caster, dict.fromkeys(s.caster for s in self._sources()))
        his = {source.spell.name: source for source in self._sources() if source.caster == caster}
        return his[spell_named(action.spell, list(his.values()))]

    def check(self, action: Cast | Pass) -> None:
        if isinstance(action, Cast):
            rule, hardest = self.edition.cite("Miscast table"), self.pending.total
            if 0 < hardest < self._source(action).spell.cast:
                raise Illegal(f"the free spell's casting value may be at most {hardest}", rule)
            if action.dice or action.stone:
                raise Illegal("the free spell takes no dice", rule)
            self._source(action)

    def do(self, table: Table, action: Cast | Pass) -> Battle:
        if isinstance(action, Pass):
            table.log(f"{self.army.name} casts nothing.")
            return self.settled
        source, battle = self._source(action), self.battle
        table.log(f"{source.caster} casts {source.spell.name} for free.")
        if battle.in_play and self.edition["remains.ends_on_casting"]:
            battle = events.release(table, battle, source.caster)
        total = source.spell.cast + self.edition["miscast.free_spell_margin"]
        pending = Pending(source.caster, source.spell, total, self.pending.miscaster)
        return replace(battle, stage="counter", pending=pending)


class Countering(Dispelling):
    """The wizard who miscast may dispel the free spell, with the power dice open to him."""

    defending = False

    def in_hand(self) -> int:
        return self.side.dice + self.side.own(self.pending.miscaster)

    def options(self) -> Iterator[Action]:
        yield LetThrough()
        yield from (Dispel(dice) for dice in range(1, self.in_hand() + 1))

    def check(self, action: LetThrough | Scroll | Dispel) -> None:
        if isinstance(action, Scroll) or (isinstance(action, Dispel) and action.wizard):
            raise Illegal("only power dice answer a free spell", self.edition.cite("Miscast table"))
        super().check(action)

    def pay(self, dice: int) -> Battle:
        return self.settled.with_side(self.player, self.side.spend(self.pending.miscaster, dice))
