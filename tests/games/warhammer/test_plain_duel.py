"""Duels with plain miscasts, against a recursion that shares no code or data with warlore."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod

import pytest

from tests.games.warhammer.duels import battle_of, rules_with
from warlore.games.warhammer.advice import solution_of

COST = 25


@cache
def throws(dice):
    """The chance of each total, with whether it has two 1s and whether two 6s."""
    found = Counter()
    for faces in combinations_with_replacement(range(1, 7), dice):
        orders = factorial(dice) // prod(map(factorial, Counter(faces).values()))
        found[sum(faces), faces.count(1) > 1, faces.count(6) > 1] += orders / 6**dice
    return found


@cache
def dispels(dice, needed):
    return sum(
        chance
        for (total, ones, sixes), chance in throws(dice).items()
        if not ones and (sixes or total >= max(needed, 3))
    )


@cache
def dispels_in_8th(dice, needed):
    ways = throws(dice).items()
    return sum(chance for (total, _, sixes), chance in ways if sixes or total >= max(needed, 3))


def levels(army):
    return [wizard["level"] for wizard in army.get("wizard", [])]


def high_and_low(army):
    return sum(2 if level > 2 else 1 for level in levels(army))


def new_dice(edition, army, foe):
    """Equally likely: shared power dice, each wizard's own, and dispel dice."""
    power, dispel = army.get("extra_power", 0), foe.get("extra_dispel", 0)
    none = (0,) * len(levels(army))
    if edition == "winds":
        for low, middle, high in map(sorted, product(range(1, 7), repeat=3)):
            blown = low if army.get("book") == "tomb-kings" else low + high
            yield power + blown, none, dispel + middle + 1
    elif edition == "8th":
        for a, b, *channels in product(range(1, 7), repeat=2 + len(levels(army) + levels(foe))):
            ours, theirs = channels[: len(none)].count(6), channels[len(none) :].count(6)
            yield min(12, power + a + b + ours), none, min(12, dispel + max(a, b) + theirs)
    else:
        dispel += (4 if foe.get("book") == "dwarfs" else 2) + high_and_low(foe)
        if edition == "7th":
            yield power + 2, tuple(levels(army)), dispel
        else:
            yield power + 2 + sum(levels(army)), none, dispel


def plain_value(edition, phases, armies):
    eighth = edition == "8th"

    def retained(army, dice):
        may = edition == "winds" and army.get("book") != "tomb-kings"
        return min(dice, high_and_low(army)) if may else 0

    @cache
    def opening(phase, kept, scrolls):
        """Pairs are the casting army's and then the other's, and values are to the caster."""
        if phase == phases:
            return 0
        army, foe = armies[phase % 2], armies[1 - phase % 2]
        untried = frozenset(
            (w, s) for w, it in enumerate(army.get("wizard", [])) for s in range(len(it["spells"]))
        )
        able = frozenset(range(len(levels(foe))) if eighth else ())
        rolls = Counter(new_dice(edition, army, foe))
        values = (
            n * casting(phase, untried, power + kept[0], own, dispel + kept[1], scrolls, able)
            for (power, own, dispel), n in rolls.items()
        )
        return sum(values) / rolls.total()

    @cache
    def casting(phase, untried, power, own, dispel, scrolls, able):
        army, foe = armies[phase % 2], armies[1 - phase % 2]
        best = -opening(phase + 1, (retained(foe, dispel), retained(army, power)), scrolls[::-1])
        for w, s in untried:
            level, spell = army["wizard"][w]["level"], army["wizard"][w]["spells"][s]
            for dice in range(1, min(6 if eighth else level + 1, power + own[w]) + 1):
                his = min(dice, own[w])
                hand = power - dice + his, (*own[:w], own[w] - his, *own[w + 1 :])
                left, value = untried - {(w, s)}, 0
                onward = casting(phase, left, *hand, dispel, scrolls, able)
                for (rolled, ones, sixes), chance in throws(dice).items():
                    total = rolled + level * eighth
                    if ones and not eighth:
                        after = onward - COST
                    elif sixes:
                        after = onward + spell["worth"] - COST * eighth
                    elif rolled >= 3 and total >= spell["cast"]:
                        position = phase, left, *hand
                        after = answer(position, dispel, scrolls, able, total, spell["worth"])
                    else:
                        others = frozenset(it for it in left if it[0] != w or not eighth)
                        after = casting(phase, others, *hand, dispel, scrolls, able)
                    value += chance * after
                best = max(best, value)
        return best

    @cache
    def answer(position, dispel, scrolls, able, total, worth):
        foe = armies[1 - position[0] % 2]
        values = [worth + casting(*position, dispel, scrolls, able)]
        if scrolls[1]:
            values.append(casting(*position, dispel, (scrolls[0], scrolls[1] - 1), able))
        for dice, who in product(range(1, dispel + 1), [None, *able]):
            bonus = (0 if who is None else levels(foe)[who]) + 2 * (foe.get("book") == "dwarfs")
            chance = dispels_in_8th(dice, total - bonus) if eighth else dispels(dice, total)
            stopped = casting(*position, dispel - dice, scrolls, able)
            through = worth + casting(*position, dispel - dice, scrolls, able - {who})
            values.append(chance * stopped + (1 - chance) * through)
        return min(values)

    return opening(0, (0, 0), tuple(army.get("scrolls", 0) for army in armies))


def caster(name, level, *spells):
    named = [{"name": f"{cast}+", "cast": cast, "worth": worth} for cast, worth in spells]
    return {"name": name, "level": level, "spells": named}


EMPIRE = {"scrolls": 1, "wizard": [caster("Lord", 3, (5, 30), (11, 90)), caster("Boy", 1, (4, 20))]}
FOES = {
    "wizard": {"scrolls": 1, "extra_power": 1, "wizard": [caster("Witch", 2, (6, 35), (8, 50))]},
    "dwarfs": {"book": "dwarfs", "extra_dispel": 3, "scrolls": 1},
    "tomb kings": {"book": "tomb-kings", "wizard": [caster("Liche", 2, (3, 25))]},
}


@pytest.mark.parametrize("foe", FOES)
@pytest.mark.parametrize("edition", ["winds", "6th", "7th", "8th"])
def test_the_value_of_a_duel(edition, foe):
    armies, rules = (EMPIRE, FOES[foe]), rules_with()
    terms = {"rules": edition, "points": 2000, "miscast": "plain", "miscast_cost": COST}
    battle = battle_of(*armies, book=rules, phases=3, **terms)
    assert solution_of(battle, rules).value() == pytest.approx(plain_value(edition, 3, armies))
