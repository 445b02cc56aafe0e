"""Everything on the table, as it is saved."""

from typing import Literal

from msgspec import Struct

from warlore.board.hex import Hex, HexMap
from warlore.engine.effects import InForce
from warlore.engine.table import State
from warlore.games.sorcerer.colours import Colour, Ground

Phase = Literal["magic", "vortices", "colour vortices", "attrition", "combat", "over"]
Probation = tuple[tuple[Colour, int], ...]
"""Each colour not yet safe, with the rolls that it must still survive."""


class Unit(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: str
    side: int
    hex: Hex
    colours: tuple[Ground, ...] = ()
    depleted: bool = False
    pinned: bool = False
    spent: int = 0
    """Movement points used in this phase."""
    moved: bool = False
    taught: bool = False
    layers: int = 0
    """Of the magic shield that it carries."""
    probation: Probation = ()
    captured_from: int | None = None


class Vortex(Struct, frozen=True, omit_defaults=True):
    name: str
    side: int
    hex: Hex
    colour: Colour | None = None
    """None for an ordinary vortex."""

    def __str__(self) -> str:
        return f"{self.colour or 'ordinary'} vortex {self.name}"


class Clogged(Struct, frozen=True):
    """A spell of Clogged Feet and Clipped Wings."""

    hex: Hex
    colour: Ground
    side: int
    """Who cast it."""
    holds: tuple[str, ...]


class Converted(Struct, frozen=True):
    hex: Hex
    ground: Ground
    side: int | None
    """Who scores for it, if it was white."""


class Offer(Struct, frozen=True):
    """A sorcerer's chance of a free colour vortex."""

    sorcerer: str
    colour: Colour


class Side(Struct, frozen=True):
    name: str
    knows: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    """Spells switched off for this side."""
    cast: tuple[tuple[str, int], ...] = ()
    """How often it has cast each spell."""


class Position(State, frozen=True):
    title: str
    map: HexMap
    sides: tuple[Side, ...]
    turns: int
    units: tuple[Unit, ...] = ()
    vortices: tuple[Vortex, ...] = ()
    clogs: tuple[Clogged, ...] = ()
    converted: tuple[Converted, ...] = ()
    cities: tuple[tuple[Hex, int], ...] = ()
    """Those held, each with its side."""
    in_force: tuple[InForce, ...] = ()
    counters: int = 0
    """How many pieces have been named."""
    turn: int = 1
    first: int = 0
    """The side that opens each game-turn."""
    side: int = 0
    phase: Phase = "magic"
    to_move: tuple[str, ...] = ()
    """Vortices waiting to move, in order."""
    offers: tuple[Offer, ...] = ()
