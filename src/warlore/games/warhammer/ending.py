"""The end of a phase: left-over dice dispel spells in play, and some are retained."""

from collections.abc import Iterator

from msgspec.structs import replace

from warlore.engine.convert import pick
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.warhammer import winds
from warlore.games.warhammer.actions import DispelInPlay, Pass, Unused, dice_text
from warlore.games.warhammer.battle import Battle, InPlay, StageName
from warlore.games.warhammer.dispelling import dispeller, dispellers, try_dispel
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.events import REMAINS
from warlore.games.warhammer.stage import Stage

_ORDER: tuple[StageName, ...] = ("dispel-left", "power-left")


def end_phase(table: Table, battle: Battle, by_miscast: bool = False) -> Battle:
    edition, last = Edition(table.rules, battle.terms.edition), battle.phase == battle.terms.phases
    for number in (battle.active, 1 - battle.active):
        army, side = battle.armies[number], battle.sides[number]
        unused = side.dice if side.retainable is None else min(side.dice, side.retainable)
        held = () if last else winds.retain(edition, army, unused)
        if any(held) and by_miscast and not edition["winds.retain_after_miscast"]:
            held = ()
        if any(held):
            becoming = "dispel" if number == battle.active else "power"
            told = f"{army.name} retains {dice_text(sum(held))}, as {becoming} dice."
            table.log(told, winds.RULE)
        emptied = replace(side, dice=0, personal=(), retainable=None)
        battle = battle.with_side(number, emptied, retained=held if any(held) else ())
    battle = replace(battle, tried=(), finished=(), pending=None)
    if last and battle.form == "full":
        both = zip(battle.armies, battle.sides, strict=True)
        worths = "; ".join(f"{army.name} {side.worth:g}" for army, side in both)
        table.log(f"The worth of each army's spells, less its miscasts: {worths}.")
    if last:
        return replace(battle, stage="over")
    return replace(battle, stage="winds", phase=battle.phase + 1)


def after_casting(table: Table, battle: Battle) -> Battle:
    """Go on to the next player who has something to do with his left-over dice."""
    if battle.in_play or battle.form == "quick":
        order = _ORDER[::-1] if battle.form == "quick" else _ORDER
        for name in order[order.index(battle.stage) + 1 if battle.stage in order else 0 :]:
            onward = replace(battle, stage=name)
            if (Counting if battle.form == "quick" else Clearing)(onward, table.rules).needed():
                return onward
    return end_phase(table, battle)


class _LeftOver(Stage):
    at_rest = True

    def whose(self) -> int:
        return self.battle.active ^ (self.battle.stage == "dispel-left")

    @property
    def in_hand(self) -> int:
        return self.side.dice + sum(self.side.personal)


class Counting(_LeftOver):
    """In the quick form the players cast for themselves, and say what is left."""

    takes = (Unused,)

    def needed(self) -> bool:
        if self.battle.phase == self.battle.terms.phases:
            return False
        return self.in_hand > 0 and any(winds.capacities(self.edition, self.army))

    def prompt(self) -> str:
        kind = self.battle.stage.removesuffix("-left")
        return f"How many of the {self.in_hand} {kind} dice are left unused?"

    def options(self) -> list[Action]:
        # From 1 up, so that the number of an option is its number of dice.
        return [Unused(dice) for dice in (*range(1, self.in_hand + 1), 0)]

    def check(self, action: Unused) -> None:
        if action.dice > self.in_hand:
            raise Illegal(f"{self.army.name} had only {dice_text(self.in_hand)}", winds.RULE)

    def do(self, table: Table, action: Unused) -> Battle:
        table.log(f"{self.army.name} has {dice_text(action.dice)} left.")
        return after_casting(table, self.battle.with_side(self.player, dice=action.dice))


class Clearing(_LeftOver):
    takes = (DispelInPlay, Pass)

    def targets(self) -> list[InPlay]:
        battle = self.battle
        return [
            lasting
            for lasting in battle.in_play
            if lasting.army != self.player
            and (lasting.caster, lasting.spell.name, -1) not in battle.tried
            and (lasting.phase < battle.phase or self.edition["remains.dispel_same_phase"])
        ]

    def needed(self) -> bool:
        return bool(self.in_hand and self.targets())

    def prompt(self) -> str:
        return f"Dispel spells in play, with {dice_text(self.in_hand)} left over"

    def options(self) -> Iterator[Action]:
        yield Pass()
        able = dispellers(self.edition, self.army, self.battle.finished)
        best = max(able, key=able.__getitem__)
        for lasting in self.targets():
            for dice in range(1, self.in_hand + 1):
                yield DispelInPlay(lasting.caster, lasting.spell.name, dice, best)

    def target(self, action: DispelInPlay) -> InPlay:
        named = {f"{lasting.caster}: {lasting.spell.name}": lasting for lasting in self.targets()}
        return named[pick("spell open to dispelling", f"{action.caster}: {action.spell}", named)]

    def check(self, action: DispelInPlay | Pass) -> None:
        if isinstance(action, DispelInPlay):
            self.target(action)
            dispeller(self, action.wizard)
            if action.dice > self.in_hand:
                raise Illegal(f"{self.army.name} has only {dice_text(self.in_hand)}", REMAINS)

    def do(self, table: Table, action: DispelInPlay | Pass) -> Battle:
        if isinstance(action, Pass):
            table.log(f"{self.army.name} dispels no more.")
            return after_casting(table, self.battle)
        lasting = self.target(action)
        table.log(f"{lasting.caster}'s {lasting.spell.name} is in play.", REMAINS)
        battle = self.battle.having_tried((lasting.caster, lasting.spell.name, -1))
        # Casting is over, so the wizards' own dice are now all alike.
        battle = battle.with_side(self.player, dice=self.in_hand - action.dice, personal=())
        dice, by = action.dice, action.wizard
        battle, dispelled = try_dispel(self, table, battle, dice, by, lasting.spell.cast)
        if dispelled:
            battle = battle.ending(table, lambda other: other == lasting, REMAINS)
        return battle if Clearing(battle, self.rules).needed() else after_casting(table, battle)
