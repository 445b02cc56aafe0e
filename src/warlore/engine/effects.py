"""Effects: the few verbs from which a spell is written as data.

A game offers the names that they apply to, as a `Vocabulary`. It carries out the verbs that act at
once, and keeps those that last as `InForce`, to be consulted by the rules that they bend.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, TypeVar

from msgspec import Struct

from warlore.engine.fields import About
from warlore.errors import BadInput, at, unknown

N = TypeVar("N", int, float)


class _Verb(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="do", tag=str.lower):
    on: Annotated[str, About("whom it falls on")] = "target"

    def names(self) -> tuple[str, ...]:
        """The game's names that it uses."""
        return ()


class Modify(_Verb, frozen=True):
    """Change a value, a roll or a cost."""

    what: str
    by: Annotated[int, About(least=-1000, most=1000)]
    at_least: int | None = None
    at_most: int | None = None

    def names(self) -> tuple[str, ...]:
        return (self.what,)

    def applied(self, value: N, times: int = 1) -> N:
        """A limit stops the change, but never moves a value that was already past it."""
        changed = value + self.by * times
        if self.at_least is not None:
            changed = max(changed, min(value, self.at_least))
        if self.at_most is not None:
            changed = min(changed, max(value, self.at_most))
        return changed

    def __str__(self) -> str:
        limits = [(" to no less than", self.at_least), (" to no more than", self.at_most)]
        within = "".join(f"{words} {limit}" for words, limit in limits if limit is not None)
        return f"{self.on}: {self.what} {self.by:+}{within}"


class Turn(_Verb, frozen=True):
    """Turn one result into another."""

    result: str
    into: str

    def names(self) -> tuple[str, ...]:
        return self.result, self.into

    def __str__(self) -> str:
        return f"{self.on}: {self.result} becomes {self.into}"


class Set(_Verb, frozen=True):
    """Give a status."""

    status: str

    def names(self) -> tuple[str, ...]:
        return (self.status,)

    def __str__(self) -> str:
        return f"{self.on}: becomes {self.status}"


class Clear(_Verb, frozen=True):
    """Take a status away."""

    status: str

    def names(self) -> tuple[str, ...]:
        return (self.status,)

    def __str__(self) -> str:
        return f"{self.on}: no longer {self.status}"


class Damage(_Verb, frozen=True):
    """Take away steps or strength."""

    amount: Annotated[str, About("a number, or dice", formula={})] = "1"

    def __str__(self) -> str:
        return f"{self.on}: takes {self.amount} damage"


class Destroy(_Verb, frozen=True):
    """Remove from play."""

    def __str__(self) -> str:
        return f"{self.on}: destroyed"


class Terrain(_Verb, frozen=True):
    """Change the ground."""

    into: str
    size: Annotated[int, About("how far across, in the game's own measure", 1, 100)] = 1

    def names(self) -> tuple[str, ...]:
        return (self.into,)

    def __str__(self) -> str:
        return f"{self.on}: ground up to {self.size} across becomes {self.into}"


class Summon(_Verb, frozen=True):
    """Bring new pieces into play."""

    what: str
    count: Annotated[int, About(least=1, most=20)] = 1

    def names(self) -> tuple[str, ...]:
        return (self.what,)

    def __str__(self) -> str:
        return f"{self.on}: summons {self.count} {self.what}"


class Say(_Verb, frozen=True):
    """Anything else. It is paid for, timed and logged, and the players carry it out."""

    text: str

    def __str__(self) -> str:
        return self.text


Effect = Modify | Turn | Set | Clear | Damage | Destroy | Terrain | Summon | Say


@dataclass(frozen=True)
class Vocabulary:
    """Whom a game's effects can fall on, and the verbs that it honours, each with its names."""

    whom: Collection[str]
    verbs: Mapping[type[Effect], Collection[str]]

    def check(self, effects: Iterable[Effect]) -> None:
        """Refuse an effect that the game would otherwise ignore."""
        for number, effect in enumerate(effects, 1):
            with at(f"effect {number}"):
                if type(effect) not in self.verbs and not isinstance(effect, Say):
                    verbs = ", ".join(verb.__name__.lower() for verb in (*self.verbs, Say))
                    raise BadInput(
                        f"this game has no {type(effect).__name__.lower()}. It has {verbs}"
                    )
                if effect.on not in self.whom:
                    raise unknown("'on'", effect.on, self.whom)
                for name in effect.names():
                    if name not in self.verbs[type(effect)]:
                        raise unknown("name", name, self.verbs[type(effect)])


class InForce(Struct, frozen=True):
    """An effect that lasts, as part of a game's state."""

    effect: Effect
    spell: str
    player: int
    """Who cast it."""
    targets: tuple[str, ...]
    """The pieces, or whatever else the game names, that it fell on."""
    until: str
    """The game's own name for the moment at which it ends."""


def modified(value: N, what: str, target: str, in_force: Iterable[InForce]) -> N:
    for lasting in in_force:
        effect = lasting.effect
        if isinstance(effect, Modify) and effect.what == what and target in lasting.targets:
            value = effect.applied(value)
    return value


def turned(result: str, target: str, in_force: Iterable[InForce]) -> str:
    for lasting in in_force:
        effect = lasting.effect
        if isinstance(effect, Turn) and effect.result == result and target in lasting.targets:
            return effect.into
    return result


def has_status(
    status: str, target: str, in_force: Iterable[InForce], already: bool = False
) -> bool:
    """The latest effect to set or clear it decides."""
    for lasting in in_force:
        effect = lasting.effect
        if (
            isinstance(effect, Set | Clear)
            and effect.status == status
            and target in lasting.targets
        ):
            already = isinstance(effect, Set)
    return already
