"""Each way of trying a spell and what can come of it, found by running the referee's rules."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from warlore.engine.branches import chances
from warlore.engine.rulebook import Rules, remembered
from warlore.games.warhammer.armies import Army, Source, Spell, sources
from warlore.games.warhammer.casting import (
    Result,
    casting_bonus,
    dispel_roll,
    invoke,
    most_dice,
    needs_dice,
)
from warlore.games.warhammer.editions import Edition, EditionName
from warlore.games.warhammer.miscasts import fallout

ANY_SPELL = 1_000


class Throw(NamedTuple):
    source: int
    dice: int
    stone: bool
    results: dict[tuple[Result, int], float]
    """By result and total. Only a spell that may be dispelled keeps its total."""


class Sequel(NamedTuple):
    """A `Fallout`, as far as it matters within the phase."""

    works: bool
    miscast: bool
    finished: bool
    drained: int
    ends_phase: bool
    free_spell: int
    """The hardest spell that the opponent may cast for free; 0 for none."""


def level_of(army: Army, source: Source) -> int:
    return 0 if source.wizard is None else army.wizards[source.wizard].level


@remembered
def _results(
    rules: Rules, name: EditionName, source: Source, dice: int, bonus: int, stone: bool
) -> dict[tuple[Result, int], float]:
    edition = Edition(rules, name)
    rule = partial(invoke, edition=edition, source=source, dice=dice, bonus=bonus, stone=stone)
    results: dict[tuple[Result, int], float] = {}
    for (result, total), chance in chances(rule, rules).items():
        key = result, total if result == "cast" else 0
        results[key] = results.get(key, 0) + float(chance)
    return results


def throws(edition: Edition, army: Army, foe: Army) -> list[Throw]:
    """A throw that can only fail is left out: it is never better than not throwing."""
    found = []
    for place, source in enumerate(sources(edition.rules, army)):
        ways = [(0, False)]
        if needs_dice(edition, source):
            has_stone = source.wizard is not None and army.wizards[source.wizard].stones > 0
            ways = [
                (dice, stone)
                for stone in (False, True)[: 1 + has_stone]
                for dice in range(not stone, most_dice(edition, level_of(army, source), stone) + 1)
            ]
        bonus = casting_bonus(edition, army, foe, source)
        # Without its names, so that spells which are cast alike share their odds.
        wizard = None if source.wizard is None else 0
        alike = Source("", Spell("", source.spell.cast, 0), wizard, source.power)
        for dice, stone in ways:
            results = _results(edition.rules, edition.name, alike, dice, bonus, stone)
            if set(results) != {("failed", 0)}:
                found.append(Throw(place, dice, stone, results))
    return found


@remembered
def sequels(
    rules: Rules, name: EditionName, result: Result, level: int, cast: int, plain: bool
) -> dict[Sequel, float]:
    rule = partial(fallout, edition=Edition(rules, name), result=result, level=level, plain=plain)
    found: Counter[Sequel] = Counter()
    for after, chance in chances(rule, rules).items():
        ends, free = (after.row.ends_phase, after.row.free_spell) if after.row else (False, "none")
        hardest = {"none": 0, "any": ANY_SPELL, "no harder": cast}[free]
        sequel = Sequel(after.works, after.miscast, after.finished, after.drained, ends, hardest)
        found[sequel] += chance  # type: ignore[assignment]
    return {sequel: float(chance) for sequel, chance in found.items()}


@remembered
def _dispel_rolls(rules: Rules, name: EditionName, dice: int) -> list[tuple[float, int]]:
    rolls = chances(partial(dispel_roll, edition=Edition(rules, name), dice=dice), rules)
    return [(total, int(chance * 6**dice)) for total, chance in rolls.items()]


@remembered
def dispel_chances(rules: Rules, name: EditionName, most: int, needs: int) -> list[float]:
    """For no dice and each number up to `most`, the chance that they count as `needs` or more."""
    return [0.0] + [
        sum(ways for total, ways in _dispel_rolls(rules, name, dice) if total >= needs) / 6**dice
        for dice in range(1, most + 1)
    ]
