"""Where a battle stands: the pieces on the table, and what is still to be settled this turn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from warlore.board.tabletop import Base as Rectangle
from warlore.board.tabletop import Tabletop
from warlore.engine.convert import pick
from warlore.engine.effects import InForce, modified
from warlore.engine.table import State
from warlore.errors import Illegal
from warlore.games.vis.rows import Element, When
from warlore.games.vis.scale import Scale
from warlore.games.vis.troops import Beast, Spirit, Troops

__all__ = ["Army", "Base", "LeaderBase", "Moment", "Officer", "Piece", "Position", "Rectangle"]

Rank = Literal[
    "leader",
    "sub-general",
    "general",
    "commander-in-chief",
    "hero",
    "magician",
    "sorcerer",
    "wizard",
    "mage",
    "archmage",
]
COMMANDERS = ("leader", "sub-general", "general", "commander-in-chief")
Phase = Literal["deployment", "mandatory", "command", "action"]


class Base(Troops, frozen=True, kw_only=True):
    id: str
    name: str
    side: int
    place: Rectangle
    strength: int
    orders: str = "halt"
    grounded: bool = False
    list_has: tuple[Beast, ...] = ()
    """The beasts in the army list that it comes from."""
    elephants_met: tuple[str, ...] = ()
    on_foot: bool = False
    """Knights who have dismounted."""
    remounts_as: tuple[str, str] | None = None
    """Their order and weight on horseback, if they may mount again."""
    moved: bool = False
    shot: bool = False
    fled: bool = False
    """It evaded this turn, and ended facing away."""
    reaction: Literal["", "halt", "evade", "other"] = ""
    """To the charges now being made."""
    evaded_from: Rectangle | None = None
    lost_this_phase: int = 0

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


class Officer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An officer, a hero or a magician."""

    id: str
    name: str
    side: int
    place: Rectangle
    rank: Rank
    strength: int
    schools: tuple[Element, ...] = ()
    magic: int = 0
    magic_left: int = 0
    command_points: int = 0
    moved: bool = False
    challenges: int = 0
    """Issued this turn."""
    fought: tuple[str, ...] = ()
    """Those met in single combat this turn."""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


class LeaderBase(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A hidden brigade. Its bases are given their numbers and places when it deploys."""

    id: str
    side: int
    place: Rectangle
    bases: tuple[Base, ...]
    leader: Officer | None = None
    moved: bool = False
    tries: int = 0
    """To spot it, this turn."""

    def __str__(self) -> str:
        return f"Leader Base {self.id}"


Piece = Base | Officer | LeaderBase
P = TypeVar("P", Base, Officer, LeaderBase)
_KINDS = {Base: "a base", Officer: "an officer, hero or magician", LeaderBase: "a Leader Base"}


class Army(Struct, frozen=True, omit_defaults=True):
    name: str
    knights_dismount: bool = True
    deployed: int = 0
    """Bases numbered so far."""


class Moment(Struct, frozen=True, omit_defaults=True):
    """Something to settle. It lapses if a piece that it names has left the table."""

    name: str
    side: int = 0
    piece: str = ""
    other: str = ""
    how: str = ""
    number: int = 0
    to: Rectangle | None = None


class Position(State, frozen=True, kw_only=True):
    title: str
    tabletop: Tabletop
    scale: Scale
    armies: tuple[Army, Army]
    bases: tuple[Base, ...]
    officers: tuple[Officer, ...]
    hidden: tuple[LeaderBase, ...]
    last_turn: int
    agenda: tuple[Moment, ...]
    """The first is being settled now."""
    turn: int = 0
    phase: Phase = "deployment"
    in_force: tuple[InForce, ...] = ()

    def pieces(self) -> Iterator[Piece]:
        yield from self.bases
        yield from self.officers
        yield from self.hidden

    def find(self, name: str) -> Piece | None:
        return next((piece for piece in self.pieces() if piece.id == name), None)

    def piece(self, name: str) -> Piece:
        """The piece that a player means."""
        return self.find(name) or self.piece(pick("piece", name, [p.id for p in self.pieces()]))

    def get(self, kind: type[P], name: str, side: int | None = None) -> P:
        piece = self.piece(name)
        if not isinstance(piece, kind):
            raise Illegal(f"{piece} is not {_KINDS[kind]}")
        if side is not None and side != piece.side:
            raise Illegal(f"{piece} is on the wrong side: name one of {self.armies[side].name}")
        return piece

    def base(self, name: str, side: int | None = None) -> Base:
        return self.get(Base, name, side)

    def officer(self, name: str, side: int | None = None) -> Officer:
        return self.get(Officer, name, side)

    def bases_of(self, side: int) -> list[Base]:
        return [base for base in self.bases if base.side == side]

    def officers_of(self, side: int) -> list[Officer]:
        return [officer for officer in self.officers if officer.side == side]

    def modified(self, value: float, what: str, piece: Piece) -> float:
        return modified(value, what, piece.id, self.in_force)

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def change(self, piece: Piece, **changes: Any) -> Self:
        """Change some fields of a piece, as it now is."""
        field = _field(piece)
        pieces = (replace(p, **changes) if p.id == piece.id else p for p in getattr(self, field))
        return self.but(**{field: tuple(pieces)})

    def without(self, piece: Piece) -> Self:
        field = _field(piece)
        return self.but(**{field: tuple(p for p in getattr(self, field) if p.id != piece.id)})

    def then(self, *moments: Moment) -> Self:
        """Settle these before anything else."""
        return self.but(agenda=(*moments, *self.agenda))

    def stopped(self, base: Base) -> Self:
        """Call off a base's charge or move."""
        going = ("charge", "go", "evade", "evaded", "obey")
        left = (m for m in self.agenda if m.piece != base.id or m.name not in going)
        return self.but(agenda=tuple(left))


def _field(piece: Piece) -> str:
    return {Base: "bases", Officer: "officers", LeaderBase: "hidden"}[type(piece)]


def magic_before(when: When, first: int, piece: str = "", other: str = "") -> list[Moment]:
    """Each side's chance to cast, on the pieces about to roll, shoot, charge or fight."""
    return [Moment("magic", side, piece, other, when) for side in (first, 1 - first)]


def morale_check(base: Base, cause: str) -> list[Moment]:
    return [
        *magic_before("any", base.side, base.id),
        Moment("morale", base.side, base.id, how=cause),
    ]


def condition(base: Base) -> list[str]:
    """What ails a base, in words."""
    morale: Spirit = base.morale
    flags = {"disordered": base.disordered, morale: morale != "good", "grounded": base.grounded}
    return [word for word, holds in flags.items() if holds]
