"""How the sensible bot uses magic. It values a ritual by its effects, so uses new ones too."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from msgspec import Struct
from msgspec.structs import astuple

from warlore.board import tabletop_crowd as crowd
from warlore.board.tabletop import Base
from warlore.board.tabletop_crowd import NOBODY
from warlore.engine import effects
from warlore.engine.branches import chances
from warlore.engine.effects import Effect
from warlore.engine.fields import slug
from warlore.engine.rulebook import Rules, remembered
from warlore.engine.table import Action, Choice
from warlore.games.fantasiae import casting, magic, rituals
from warlore.games.fantasiae.actions import Cast, Done
from warlore.games.fantasiae.combat import Stance
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.options import labels, ritual_at, targets
from warlore.games.fantasiae.rows import Rite, Trait
from warlore.games.fantasiae.troops import profile

SETBACK = {"stands": 0.0, "recoils": 0.08, "flees": 0.2, "destroyed": 1.0}
"""Each fate as a share of losing the element."""
TIRING = 0.2
"""A first depletion, likewise."""
PIP = 0.08
"""The worth of a PIP, in elements."""
NEARBY = 7.0
"""An effect on a whole army is judged by those this near the caster."""
CHOICES = 4


class Notion(Struct, gc=False):
    value: float
    pips: int
    aiding: int
    row: Rite | None
    target: int


def worth(field: Field, i: int) -> float:
    """Roughly, in elements."""
    element = field.elements[i]
    return (
        (element.rank != "summoned") * 0.6
        + 0.4
        + element.personality
        + element.leads
        + 0.2 * element.level
    )


def _efforts(most: int, aiders: int) -> Iterator[tuple[int, int]]:
    return product(range(1, most + 1), range(aiders + 1))


@remembered
def _spell_odds(
    rules: Rules, target: Stance, most: int, aiders: int
) -> list[tuple[int, int, float, float, float]]:
    """For each effort and aid: the target's setback, the caster's, and the chance of depletion."""
    found = []
    for pips, aiding in _efforts(most, aiders):
        odds = chances(
            partial(magic.strike, pips=pips, target=target, aiding=aiding), rules
        ).items()
        harm = sum(float(p) * SETBACK[struck.target] for struck, p in odds)
        backlash = sum(float(p) * SETBACK[struck.caster] for struck, p in odds)
        found.append((pips, aiding, harm, backlash, sum(float(p) for s, p in odds if s.depleted)))
    return found


@remembered
def _ritual_odds(
    rules: Rules, difficulty: int, most: int, aiders: int
) -> list[tuple[int, int, float, float]]:
    """For each effort and aid: the chance of success, and of depletion."""
    found = []
    for pips, aiding in _efforts(most, aiders):
        roll = partial(magic.ritual, pips=pips, difficulty=difficulty, aiding=aiding)
        odds = chances(roll, rules).items()
        success = sum(float(p) for rolled, p in odds if rolled.success)
        found.append((pips, aiding, success, sum(float(p) for r, p in odds if r.depleted)))
    return found


def _boon(field: Field, effect: Effect, i: int) -> float:
    """What an effect is worth to the side of an element that it falls on."""
    element, troop = field.elements[i], field.troops[i]
    match effect:
        case effects.Destroy():
            return -worth(field, i)
        case effects.Modify(what="pips"):
            return effect.by * PIP * 0.6 * element.leads
        case effects.Modify(what="shooting" | "range"):
            return (
                max(min(effect.by, 3), -3) * 0.04 * (troop.row.range > 0 and not field.engaged(i))
            )
        case effects.Modify(what="spell"):
            return effect.by * 0.05 * (element.level > 0)
        case effects.Modify(what="move"):
            return max(min(effect.by, 2), -2) * 0.015 * (not field.engaged(i))
        case effects.Modify():
            return effect.by * 0.07 * field.engaged(i)
        case effects.Turn():
            return (SETBACK[effect.result] - SETBACK[effect.into]) * 0.4 * field.engaged(i)
        case effects.Set(status) | effects.Clear(status):
            sign = 1 if isinstance(effect, effects.Set) else -1
            if slug(status) == "depleted":
                changes = element.level and element.depleted == (sign < 0)
                return -sign * TIRING * worth(field, i) * bool(changes)
            trait: Trait = field.rules.traits[status]
            if (trait in troop.traits) == (sign > 0):
                return 0.0
            if field.engaged(i):
                return (
                    sign
                    * 0.04
                    * ((trait.reads - trait.die) / 3 + trait.winning + trait.against_foot)
                )
            return sign * 0.025 * (trait.flies + trait.shot_at - trait.extra_pips)
    return 0.0


def _ritual_worth(field: Field, mage: int, row: Rite, target: int) -> float:
    caster, total = field.elements[mage], 0.0
    for effect in row.effects:
        if isinstance(effect, effects.Summon):
            troop = profile(field.rules, effect.what).row
            total += effect.count * (troop.foot + troop.mounted) * 0.05
        elif isinstance(effect, effects.Terrain):
            at = field.elements[mage if target == NOBODY or effect.on == "caster" else target].base
            ground = field.rules.terrain[effect.into]
            harm = 0.06 * (ground.going == "bad") + 0.1 * ground.lost_on - 0.03 * ground.defence
            for i in field.within(Base(at.x, at.y, 0.0, 0.0, 0.0), effect.size / 2):
                if not field.troops[i].flies and not field.footing(i).lost_on:
                    total += harm if field.elements[i].side != caster.side else -harm
        else:
            sides = rituals.sides_affected(row, effect, caster.side)
            whom = rituals.affected(field, effect, mage, target)
            named = set(labels(field, whom))
            if field.now.phase == "magic" and any(
                e.effect == effect and e.player == caster.side and (sides or named & set(e.targets))
                for e in field.now.in_force
            ):
                continue
            for i in whom + [i for side in sides for i in field.within(caster.base, NEARBY, side)]:
                total += _boon(field, effect, i) * (
                    1 if field.elements[i].side == caster.side else -1
                )
    return total


def _notions(field: Field, mage: int, pips: int, aiders: int, choices: int) -> Iterator[Notion]:
    element, rules = field.elements[mage], field.rules
    most, own = min(element.level, pips), worth(field, mage)
    risk, pinned = (
        own * (1 if element.depleted else TIRING),
        field.neighbours(mage).opponent != NOBODY,
    )
    for target in (
        () if pinned else field.within(element.base, rules.magic.range, 1 - element.side)[:choices]
    ):
        prize, stance = worth(field, target), casting.resistance(field, mage, target)
        for effort, aiding, harm, backlash, tires in _spell_odds(rules, stance, most, aiders):
            yield Notion(harm * prize - backlash * own - tires * risk, effort, aiding, None, target)
    for name in field.now.sides[element.side].rituals:
        row = rituals.rite(rules, name)
        for target in (
            targets(field, mage, row)[: (choices + 1) // 2]
            if pinned == bool(row.in_contact)
            else ()
        ):
            if (prize := _ritual_worth(field, mage, row, target)) > 0:
                for effort, aiding, works, tires in _ritual_odds(
                    rules, row.difficulty, most, aiders
                ):
                    yield Notion(works * prize - tires * risk, effort, aiding, row, target)


def reserves(field: Field, command: int, pips: int) -> list[float]:
    """What each number of PIPs, from none, would be worth to a command's mages."""
    best = [0.0] * (pips + 1)
    for mage in field.mages[field.now.player]:
        element = field.elements[mage]
        if element.command == command and not element.lost:
            alone = best[:]
            for notion in _notions(field, mage, pips, 0, 1):
                for total in range(notion.pips, pips + 1):
                    best[total] = max(best[total], alone[total - notion.pips] + notion.value)
    return best


def _helpers(field: Field, mages: Sequence[int], centre: int) -> list[int]:
    reach = field.rules.magic.range
    return [i for i in mages if crowd.between(field.rows, i, centre) <= reach]


def conjure(field: Field, choice: Choice[Action]) -> Action:
    """The best casting of the strongest mage who has one, with the aid of lesser ones."""
    ready = sorted(casting.ready(field), key=lambda i: -field.elements[i].level)
    for n, mage in enumerate(ready):
        element, lesser = field.elements[mage], ready[n + 1 :]
        aiders = min(len(lesser), field.rules.magic.most_aiding)
        notions = _notions(field, mage, field.now.saved[element.command], aiders, CHOICES)
        ranked = sorted(notions, key=lambda notion: notion.aiding * PIP - notion.value)
        for value, pips, aiding, row, target in map(astuple, ranked[: 3 * CHOICES]):
            helpers = _helpers(field, lesser, mage if row else target)[:aiding] if aiding else []
            if value <= 0 or len(helpers) < aiding:
                continue
            action: Action
            if row:
                action = ritual_at(field, mage, row, target, pips, helpers)
            else:
                action = Cast(
                    element.name, field.elements[target].name, pips, labels(field, helpers)
                )
            if choice.allows(action):
                return action
    return Done()
