"""What happens on the table, outside the magic, and is told to the referee."""

from collections.abc import Iterator

from warlore.engine.convert import pick
from warlore.engine.fields import slug
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Table
from warlore.errors import Illegal, TooBig
from warlore.games.warhammer import winds
from warlore.games.warhammer.actions import Adjust, Drop, Event, Flee, Gain, Lose, Rally, Slay
from warlore.games.warhammer.armies import MAX_EXTRAS, Extra, unused_name
from warlore.games.warhammer.battle import Battle, InPlay, put
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.rows import MAX_POOL

REMAINS = "Remains in play"


def find_wizard(battle: Battle, name: str) -> tuple[int, int]:
    """His army, and his place in it."""
    places = {
        wizard.name: (number, place)
        for number, army in enumerate(battle.armies)
        for place, wizard in enumerate(army.wizards)
    }
    return places[pick("wizard", name, places)]


def _bearer(battle: Battle, event: Event) -> Event:
    """A priest or a runesmith is an extra, so to slay him is to lose it."""
    if isinstance(event, Slay | Flee | Rally):
        for number, army in enumerate(battle.armies, 1):
            for extra in army.extras:
                if slug(extra.name) != slug(event.wizard):
                    continue
                if isinstance(event, Slay):
                    return Lose(str(number), extra.name)
                raise Illegal(
                    f"{extra.name} is an extra: type lose {number} {extra.name} when he goes, "
                    f"and gain {number} {extra.kind} when he is back"
                )
    return event


def find_army(battle: Battle, name: str) -> int:
    numbers = {"1": 0, "2": 1} | {army.name: number for number, army in enumerate(battle.armies)}
    return numbers[pick("army", name, numbers)]


def release(table: Table, battle: Battle, caster: str) -> Battle:
    """The spells that a caster keeps in play end."""
    return battle.ending(table, lambda s: s.caster == caster and not s.spell.lingers, REMAINS)


def _leave(table: Table, battle: Battle, army: int, place: int, status: str) -> Battle:
    battle = release(table, battle, battle.armies[army].wizards[place].name)
    side = battle.sides[army]
    battle = battle.with_side(army, side.spend(place, side.own(place)))
    return battle.with_wizard(army, place, status=status)


def slay(table: Table, battle: Battle, army: int, place: int) -> Battle:
    name, held = battle.armies[army].wizards[place].name, battle.sides[army].retained
    table.log(f"{name} is slain.")
    if battle.sides[army].scrolls:
        table.log(f"For each scroll that he carried, tell the referee: lose {army + 1} scroll")
    if held and held[place]:
        lost = table.rules.winds.lost_with_wizard
        table.log(f"The dice that he retained are {'lost' if lost else 'kept'}.", winds.RULE)
        battle = battle.with_side(army, retained=put(held, place, 0) if lost else held)
    return _leave(table, battle, army, place, "slain")


def offered(battle: Battle) -> Iterator[Action]:
    """Between phases, what may have become of each wizard. The rest is typed when wanted."""
    yield from (Drop(lasting.caster, lasting.spell.name) for lasting in battle.in_play)
    if battle.stage == "winds":
        wizards = [wizard for army in battle.armies for wizard in army.wizards]
        yield from (Slay(wizard.name) for wizard in wizards)
        yield from (Rally(wizard.name) for wizard in wizards)


def _dropped(battle: Battle, event: Drop) -> InPlay:
    named = {f"{lasting.caster}: {lasting.spell.name}": lasting for lasting in battle.in_play}
    return named[pick("spell in play", f"{event.wizard}: {event.spell}", named)]


def _lost(battle: Battle, event: Lose) -> str:
    number = find_army(battle, event.army)
    army, scrolls = battle.armies[number], ["scroll"] * bool(battle.sides[number].scrolls)
    owned = [*(extra.name for extra in army.extras), *(spell.name for spell in army.bound)]
    return pick(f"thing of {army.name}'s", event.what, owned + scrolls)


def check(battle: Battle, rules: Rules, event: Event) -> None:
    match event := _bearer(battle, event):
        case Drop():
            _dropped(battle, event)
        case Slay() | Flee() | Rally():
            army, place = find_wizard(battle, event.wizard)
            wizard = battle.armies[army].wizards[place]
            if wizard.status == "slain":
                raise Illegal(f"{wizard.name} is slain")
            if isinstance(event, Rally) and wizard.status != "fleeing":
                raise Illegal(f"{wizard.name} is not fleeing")
        case Gain():
            rules.extras[event.what]
            if len(battle.armies[find_army(battle, event.army)].extras) >= MAX_EXTRAS:
                raise TooBig(f"an army may have at most {MAX_EXTRAS} extras")
        case Lose():
            _lost(battle, event)
        case Adjust():
            dice = battle.sides[find_army(battle, event.army)].dice
            if battle.stage == "winds":
                raise Illegal("begin the magic phase first, and then add or take dice")
            most = rules.eighth.pool_limit if battle.terms.edition == "8th" else MAX_POOL
            if not 0 <= dice + event.dice <= most:
                raise Illegal(f"a pool holds from 0 to {most} dice, and this has {dice}")


def happen(table: Table, battle: Battle, event: Event) -> Battle:
    match event := _bearer(battle, event):
        case Drop():
            dropped = _dropped(battle, event)
            return battle.ending(table, lambda lasting: lasting == dropped, REMAINS)
        case Slay():
            return slay(table, battle, *find_wizard(battle, event.wizard))
        case Flee() | Rally():
            army, place = find_wizard(battle, event.wizard)
            wizard = battle.armies[army].wizards[place]
            table.log(f"{type(event)(wizard.name)}.")
            if isinstance(event, Flee):
                return _leave(table, battle, army, place, "fleeing")
            status = "stunned" if wizard.recovers_on else "ready"
            return battle.with_wizard(army, place, status=status)
    number = find_army(battle, event.army)
    owner, side = battle.armies[number], battle.sides[number]
    match event:
        case Gain():
            row, edition = (
                table.rules.extras[event.what],
                Edition(table.rules, battle.terms.edition),
            )
            kind = row.name
            table.log(f"{owner.name} gains {kind}: {winds.what_it_does(edition, row)}.")
            if battle.stage != "winds" and row.makes_dice and winds.gives_dice(edition, row):
                table.log("This phase's dice are already made: to change them, type adjust.")
            name = unused_name(kind, {name for army in battle.armies for name in army.names()})
            return battle.with_army(number, extras=(*owner.extras, Extra(name, kind)))
        case Adjust():
            table.log(f"{owner.name}: {event.dice:+} dice, making {side.dice + event.dice}.")
            return battle.with_side(number, dice=side.dice + event.dice)
    what = _lost(battle, event)
    table.log(f"{owner.name} loses {'a scroll' if what == 'scroll' else what}.")
    if what not in owner.names():
        return battle.with_side(number, scrolls=side.scrolls - 1)
    extras = tuple(extra for extra in owner.extras if extra.name != what)
    bound = tuple(spell for spell in owner.bound if spell.name != what)
    return release(table, battle, what).with_army(number, extras=extras, bound=bound)
