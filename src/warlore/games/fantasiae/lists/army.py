"""An army as it takes the field, whatever its list looked like."""

from typing import Literal

from msgspec import Struct

Rank = Literal["general", "sub-general", ""]


class Element(Struct, frozen=True, omit_defaults=True):
    """One base."""

    type: str
    """The troop type that it fights as: a row of `troops.types`."""
    name: str
    """What the list calls it, such as Retinue Bow or Leonardo."""
    rank: Rank = ""
    level: int = 0
    """A mage's. 0 for anyone else."""
    traits: tuple[str, ...] = ()
    """Those that the list gives it, as rows of `traits`."""
    command: int = 0
    """From 0, which is the general's."""
    points: int = 0
    """With its upgrades."""
    personality: bool = False
    fantasy: bool = False


class Feature(Struct, frozen=True, omit_defaults=True):
    """One entry of a terrain table: a piece of any one of these kinds."""

    kinds: tuple[str, ...]
    """Rows of `terrain`."""
    count: int = 1
    """How many pieces, if it is compulsory."""
    most: int | None = None


class HomeTerrain(Struct, frozen=True, omit_defaults=True):
    """What the army lays out when it defends."""

    land: str = ""
    """Such as arable or hilly. Empty if the list gives no table."""
    compulsory: tuple[Feature, ...] = ()
    """Alternatives: the defender takes one of them."""
    optional: tuple[Feature, ...] = ()


class Army(Struct, frozen=True):
    name: str
    elements: tuple[Element, ...]
    break_point: int
    terrain: HomeTerrain = HomeTerrain()
    rituals: tuple[str, ...] = ()
    """Rows of `rituals`."""
    fortified_camp: bool = False

    @property
    def points(self) -> int:
        return sum(element.points for element in self.elements)

    @property
    def mages(self) -> int:
        return sum(element.level > 0 for element in self.elements)
