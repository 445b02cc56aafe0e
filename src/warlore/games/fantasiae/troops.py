"""A troop type and its traits, added together into what an element can do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from warlore.engine.convert import pick
from warlore.engine.fields import slug
from warlore.engine.rulebook import Rules, remembered
from warlore.errors import unknown
from warlore.games.fantasiae.rows import Trait, Troop, troop_type


@dataclass(frozen=True, eq=False, slots=True)
class Profile:
    row: Troop
    traits: tuple[Trait, ...]
    names: frozenset[str]
    """What the tables can call it: its type, and foot or mounted."""
    move: float
    bad_move: float
    ranged: int
    """Its factor against shots and spells."""
    reads: tuple[int, ...]
    """What each face of its combat die counts as."""
    extra_pips: int
    winning: int
    ward: int
    command_reach: float
    flies: bool
    fast: bool
    nimble: bool
    loose: bool
    slips: bool
    own_bound: bool
    no_charge: bool

    def among(self, names: Sequence[str]) -> bool:
        """Whether it is one of these. No names at all means anyone."""
        return not names or not self.names.isdisjoint(map(slug, names))


def named_type(rules: Rules, name: str) -> str:
    """As `troop_type`, but an unknown name is refused."""
    if kind := troop_type(rules, name):
        return kind
    raise unknown("troop type", name, [*rules.troops.types, *rules.troops.counts_as])


def letters(row: Troop) -> str:
    """What its elements' labels start with."""
    return re.sub(r"[\W\d_]", "", row.short or row.name[:2]) or "El"


def born_with(rules: Rules, name: str) -> tuple[str, ...]:
    """The traits that go with a name, beyond those of the type that it counts as."""
    printed = rules.troops.printed_traits.items()
    return tuple(trait for each, traits in printed if slug(each) == slug(name) for trait in traits)


@remembered
def profile(
    rules: Rules, kind: str, added: tuple[str, ...] = (), removed: tuple[str, ...] = ()
) -> Profile:
    row: Troop = rules.troops.types[named_type(rules, kind)]
    names = {
        pick("trait", name, rules.traits) for name in (*row.traits, *born_with(rules, kind), *added)
    }
    traits: list[Trait] = [
        rules.traits[n] for n in sorted(names) if slug(n) not in map(slug, removed)
    ]
    move = row.move
    if row.paces is not None:
        move = min(row.paces / rules.troops.paces_per_bw, rules.troops.longest_move)
    least = max((trait.least_move for trait in traits), default=0)
    ranged = {slug(name): factor for name, factor in rules.troops.ranged_factor.items()}
    reads = {trait.die: trait.reads for trait in traits}
    return Profile(
        row,
        tuple(traits),
        frozenset({slug(row.name), row.arm}),
        move=max(move, least),
        bad_move=max(row.bad_move, least),
        ranged=ranged.get(slug(row.name), row.foot) + sum(trait.shot_at for trait in traits),
        reads=tuple(reads.get(face, face) for face in range(1, 7)),
        extra_pips=sum(trait.extra_pips for trait in traits),
        winning=sum(trait.winning for trait in traits),
        ward=sum(trait.ward for trait in traits),
        command_reach=max((trait.command_reach for trait in traits), default=0),
        flies=any(trait.flies for trait in traits),
        fast=any(trait.fast for trait in traits),
        nimble=any(trait.nimble for trait in traits),
        loose=any(trait.loose for trait in traits),
        slips=any(trait.slips for trait in traits),
        own_bound=any(trait.own_bound for trait in traits),
        no_charge=any(trait.no_charge for trait in traits),
    )


@remembered
def pursuit(rules: Rules, troop: Profile, enemy: Profile) -> float:
    """How far it must follow this enemy."""
    return max(
        (
            trait.pursuit
            for trait in troop.traits
            if enemy.among(trait.pursues) and not (trait.spares and enemy.among(trait.spares))
        ),
        default=0,
    )
