"""What a battle's state is made of. These are saved with a game."""

from typing import Literal

from msgspec import Struct

from warlore.board.tabletop import Base

MAX_ELEMENTS = 2_000

Phase = Literal["terrain", "deploy", "pips", "move", "magic", "shoot", "reply", "fight"]
Rank = Literal["general", "sub-general", "camp", "summoned", ""]
Cause = Literal[
    "", "combat", "shooting", "spell", "ritual", "terrain", "exhausted", "withered", "exploded"
]


class Element(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    """Its label on the table, such as Pk7."""
    title: str
    """What its list calls it."""
    type: str
    side: int
    command: int
    base: Base
    rank: Rank = ""
    level: int = 0
    traits: tuple[str, ...] = ()
    personality: bool = False
    depleted: bool = False
    lost: Cause = ""
    """What destroyed it. A mage lost as exhausted may return in a campaign."""

    @property
    def leads(self) -> bool:
        return self.rank in ("general", "sub-general")


class Side(Struct, frozen=True):
    name: str
    break_point: int
    commands: int
    rituals: tuple[str, ...]
    """Those that its mages know."""
    losses: int = 0
    """As they count towards breaking."""
    spells: int = 0
    magic_pips: int = 0
    magic_kills: int = 0
    rituals_tried: int = 0
    rituals_worked: tuple[str, ...] = ()

    @property
    def broken(self) -> bool:
        return self.losses >= self.break_point
