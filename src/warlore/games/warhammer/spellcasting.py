"""The active player casts his spells, one at a time."""

from collections.abc import Iterator

from msgspec.structs import replace

from warlore.dice import D6, d
from warlore.engine.fields import slug
from warlore.engine.table import Action, Table
from warlore.errors import BadInput, Illegal
from warlore.games.warhammer import events
from warlore.games.warhammer.actions import Cast, EndPhase, Sacrament, dice_text
from warlore.games.warhammer.armies import Extra, Source, Spell, forfeited, sources
from warlore.games.warhammer.battle import Battle, Pending, put, tried_as
from warlore.games.warhammer.casting import Result, casting_bonus, invoke, most_dice, needs_dice
from warlore.games.warhammer.ending import after_casting, end_phase
from warlore.games.warhammer.miscasts import Fallout, fallout
from warlore.games.warhammer.rows import Miscast
from warlore.games.warhammer.stage import Stage, named, scored, spell_named, take_effect


class Casting(Stage):
    takes = (Cast, EndPhase, Sacrament)
    at_rest = True

    def prompt(self) -> str:
        return f"Cast a spell, with {dice_text(self.side.dice + sum(self.side.personal))} in hand"

    def options(self) -> Iterator[Action]:
        yield EndPhase()
        for source in sources(self.rules, self.army):
            if not self.is_open(source):
                continue
            if not needs_dice(self.edition, source):
                named = source.knows if self.battle.form != "duel" else ()
                yield from (Cast(source.caster, name) for name in named or [source.spell.name])
                continue
            has_stone = source.wizard is not None and self.side.stones[source.wizard] > 0
            for stone in (False, True)[: 1 + has_stone]:
                most = min(self._in_hand(source), most_dice(self.edition, self._level(source)))
                for dice in range(not stone, most + 1):
                    yield Cast(source.caster, source.spell.name, dice, stone)
        if self.battle.form != "duel" and self._sacrament():
            yield from (Sacrament(wizard.name) for wizard in self.army.wizards)

    def is_open(self, source: Source) -> bool:
        """It is the next of its caster's tries at that spell."""
        tried, (caster, spell, repeat) = self.battle.tried, tried_as(source)
        if caster in self.battle.finished or (caster, spell, repeat) in tried:
            return False
        return not repeat or (caster, spell, repeat - 1) in tried

    def _level(self, source: Source) -> int:
        return 0 if source.wizard is None else self.army.wizards[source.wizard].level

    def _in_hand(self, source: Source) -> int:
        return self.side.dice + self.side.own(source.wizard)

    def source(self, action: Cast) -> Source:
        """The attempt that an action makes, if its caster may still make it."""
        rule, all_sources = self.edition.cite("Casting spells"), sources(self.rules, self.army)
        names = [*(w.name for w in self.army.wizards), *(s.caster for s in all_sources)]
        if action.caster not in names and slug(action.caster) not in map(slug, names):
            for source in all_sources:
                if slug(action.caster) in map(slug, (source.spell.name, *source.knows)):
                    raise BadInput(f"name the caster first: cast {source.caster} {action.caster}")
        caster = named("caster", action.caster, names)
        his = [source for source in all_sources if source.caster == caster]
        if not his:
            status = next(w.status for w in self.army.wizards if w.name == caster)
            why = "has no spells" if status == "ready" else f"is {status}"
            raise Illegal(f"{caster} {why}", rule)
        if caster in self.battle.finished:
            raise Illegal(f"{caster} can cast nothing more this phase", rule)
        spell = spell_named(action.spell, his)
        for source in his:
            if spell in (source.spell.name, *source.knows) and self.is_open(source):
                return source
        if any(source.order for source in all_sources) and source.wizard is None:
            told = f"{caster} has no more to cast, or its place in the fixed order has gone by"
            raise Illegal(told, "Tomb Kings, Order")
        raise Illegal(f"{caster} has already tried {spell} this phase", rule)

    def check(self, action: Cast | EndPhase | Sacrament) -> None:
        if isinstance(action, Sacrament):
            self._check_sacrament(action)
        if not isinstance(action, Cast):
            return
        source, rule = self.source(action), self.edition.cite("Casting spells")
        caster, spell = source.caster, source.spell
        up = any((s.caster, s.spell.name) == (caster, spell.name) for s in self.battle.in_play)
        if up and not spell.lingers:
            raise Illegal(f"{spell.name} is still in play: drop it first", events.REMAINS)
        if not needs_dice(self.edition, source):
            if action.dice or action.stone:
                raise Illegal(f"{caster} uses no power dice", rule)
            return
        if action.stone and (source.wizard is None or not self.side.stones[source.wizard]):
            raise Illegal(f"{caster} has no power stone", rule)
        if not action.dice and not action.stone:
            raise Illegal(f"say how many dice to throw for {spell.name}", rule)
        if action.dice > (most := most_dice(self.edition, self._level(source), action.stone)):
            raise Illegal(f"{caster} may take at most {dice_text(max(0, most))} for it", rule)
        if action.dice > self._in_hand(source):
            raise Illegal(f"{caster} has only {dice_text(self._in_hand(source))} to use", rule)

    def do(self, table: Table, action: Cast | EndPhase | Sacrament) -> Battle:
        if isinstance(action, EndPhase):
            table.log(f"{self.army.name} stops casting.")
            return after_casting(table, self.battle)
        if isinstance(action, Sacrament):
            return self._commune(table, action)
        source = self.source(action)
        spell = source.spell
        if source.knows:
            spell = replace(spell, name=spell_named(action.spell, [source]))
        if table.telling:
            table.log(f"{replace(action, caster=source.caster, spell=spell.name)}.")
        battle = self._declare(table, source, action)
        if action.resistance is not None:
            spell = replace(spell, resistance=action.resistance)
        bonus = casting_bonus(self.edition, self.army, self.foe, source)
        result, total = invoke(table, self.edition, source, action.dice, bonus, action.stone)
        if result == "cast":
            return replace(battle, stage="dispel", pending=Pending(source.caster, spell, total))
        return self._undispelled(table, battle, source, result)

    def _declare(self, table: Table, source: Source, action: Cast) -> Battle:
        all_sources, side = sources(self.rules, self.army), self.side
        used = forfeited(all_sources, all_sources.index(source))
        battle = self.battle.having_tried(*(tried_as(all_sources[place]) for place in used))
        if table.telling:
            passed = {caster for caster, *_ in {*battle.tried} - {*self.battle.tried}}
            if passed := passed - {source.caster}:
                table.log(f"That passes over {', '.join(sorted(passed))}.", "Tomb Kings, Order")
        if action.stone and source.wizard is not None:
            stones = put(side.stones, source.wizard, side.stones[source.wizard] - 1)
            side = replace(side, stones=stones)
        battle = battle.with_side(self.player, side.spend(source.wizard, action.dice))
        if battle.in_play and self.edition["remains.ends_on_casting"]:
            battle = events.release(table, battle, source.caster)
        return battle

    def _undispelled(self, table: Table, battle: Battle, source: Source, result: Result) -> Battle:
        plain, lasting = battle.terms.miscast == "plain", battle.form != "duel"
        after = fallout(table, self.edition, result, self._level(source), plain)
        if after.works:
            battle = take_effect(table, battle, self.player, source.caster, source.spell)
        if after.miscast:
            battle = scored(table, battle, self.player, -battle.terms.miscast_cost, miscasts=1)
        if source.wizard is not None:
            return self._suffer(table, battle, source.wizard, source.spell, after)
        is_item = source.spell in self.army.bound
        if after.miscast and lasting and not plain and is_item:
            battle = self._destroy(table, battle, source.spell)
        return battle

    def _destroy(self, table: Table, battle: Battle, item: Spell) -> Battle:
        if not self.edition["miscast.item_destroyed"]:
            return battle
        table.log(f"{item.name} is destroyed.", self.edition.cite("Bound spells"))
        return battle.with_army(self.player, bound=tuple(s for s in self.army.bound if s != item))

    def _suffer(
        self, table: Table, battle: Battle, place: int, spell: Spell, after: Fallout
    ) -> Battle:
        player, name = self.player, self.army.wizards[place].name
        if after.finished:
            rule = "Miscast table" if after.row else "Broken concentration"
            table.log(f"{name} casts no more this phase.", self.edition.cite(rule))
            battle = battle.finishing(player, place)
        if after.drained:
            battle = battle.with_side(player, battle.sides[player].spend(place, after.drained))
            table.log(f"That leaves {dice_text(battle.sides[player].dice)} in the pool.")
        if not (row := after.row):
            return battle
        if battle.form != "duel":
            battle = self._harm(table, battle, place, spell, row)
            battle = events.slay(table, battle, player, place) if after.slain else battle
        if row.ends_phase:
            rule = self.edition.cite("Miscast table")
            table.log("The magic phase ends.", rule)
            return end_phase(table, battle.ending(table, lambda _: True, rule), by_miscast=True)
        if row.free_spell != "none":
            hardest = spell.cast if row.free_spell == "no harder" else 0
            return replace(battle, stage="free-spell", pending=Pending(name, spell, hardest, place))
        return battle

    def _harm(self, table: Table, battle: Battle, place: int, spell: Spell, row: Miscast) -> Battle:
        """What a miscast does that outlasts the phase."""
        wizard, rule = self.army.wizards[place], self.edition.cite("Miscast table")
        levels = min(table.roll(row.levels, "levels lost"), wizard.level)
        if levels or row.forgets:
            known = [other for other in wizard.spells or () if other != spell]
            lost = [spell]
            if levels == wizard.level:
                lost, known = lost + known, []
            while known and len(lost) < levels:
                lost.append(known.pop(table.roll(d(len(known)), "the spell lost") - 1))
            level = f", and is now level {wizard.level - levels}" * bool(levels)
            table.log(f"{wizard.name} forgets {', '.join(s.name for s in lost)}{level}.", rule)
            changes = {"level": wizard.level - levels, "spells": tuple(known)}
            battle = battle.with_wizard(self.player, place, **changes)
        if row.stunned:
            table.log(f"{wizard.name} is stunned until he rolls {row.stunned}.", rule)
            changes = {"status": "stunned", "recovers_on": row.stunned}
            battle = battle.with_wizard(self.player, place, **changes)
        return battle

    def _sacrament(self) -> Extra | None:
        extras = self.army.extras
        return next((e for e in extras if self.rules.extras[e.kind].doubles_wizard), None)

    def _check_sacrament(self, action: Sacrament) -> None:
        army, place = events.find_wizard(self.battle, action.wizard)
        if not self._sacrament() or army != self.player or not self.army.wizards[place].casts:
            raise Illegal(f"{action.wizard} has no sacrament to use", "Bretonnia")
        if self.edition.name in ("winds", "8th"):
            raise Illegal("wizards make no dice to double", "Winds of Magic, Bretonnia")
        if self.battle.tried:
            raise Illegal("the sacrament is used once, before any spell is cast", "Bretonnia")

    def _commune(self, table: Table, action: Sacrament) -> Battle:
        place, extra = events.find_wizard(self.battle, action.wizard)[1], self._sacrament()
        assert extra
        wizard = self.army.wizards[place]
        gained = wizard.level + self.side.own(place)
        table.log(f"{wizard.name} casts nothing, and gives the pool {gained} dice.", "Bretonnia")
        battle = self.battle.with_side(self.player, dice=self.side.dice + gained)
        battle = battle.finishing(self.player, place).having_tried((extra.name, "", 0))
        if table.roll(self.rules.extras[extra.kind].doubles_wizard >= D6, "the sacrament"):
            table.log("It is exhausted.", "Bretonnia")
            extras = tuple(other for other in self.army.extras if other != extra)
            battle = battle.with_army(self.player, extras=extras)
        return battle
