"""What a player can do. Elements go by their labels, and distances are in base widths."""

from collections.abc import Sequence
from typing import Annotated

from warlore.board.tabletop import Edge
from warlore.engine.fields import About
from warlore.engine.table import Action

Name = Annotated[str, About("an element's label")]
Names = Annotated[tuple[str, ...], About("the labels of an element or a group")]
Across = Annotated[float, About("from the left edge", 0, 10_000)]
Down = Annotated[float, About("from the top edge", 0, 10_000)]
Facing = Annotated[float, About("degrees clockwise from up", -360, 360)]
Pips = Annotated[int, About("the caster's own PIPs", 1, 20)]
Aiders = Annotated[tuple[str, ...], About("aiding mages")]


def listed(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 4 else f"{names[0]} and {len(names) - 1} more"


def _effort(pips: int, aiding: Sequence[str]) -> str:
    return f"with {pips} PIP{'s' * (pips > 1)}" + (f", aided by {listed(aiding)}" if aiding else "")


class _OfGroup(Action, frozen=True):
    elements: Names

    def pieces(self) -> Sequence[str]:
        return self.elements


class _OfOne(Action, frozen=True):
    element: Name

    def pieces(self) -> Sequence[str]:
        return (self.element,)


class Place(_OfGroup, frozen=True):
    """Deploy an element with its centre here. Any others keep their places around it."""

    x: Across
    y: Down
    facing: Facing

    def __str__(self) -> str:
        return f"Deploy {listed(self.elements)} at {self.x:g}, {self.y:g}"


class Advance(_OfGroup, frozen=True):
    """Wheel, then go ahead. Pk1+ is the whole group of Pk1; Pk1-Pk7 the files between those."""

    distance: Annotated[float, About("at most this far", 0, 100)] = 100
    wheel: Annotated[float, About("degrees to the right; below 0, to the left", -90, 90)] = 0

    def __str__(self) -> str:
        way = "right" if self.wheel > 0 else "left"
        wheel = f", wheeling {abs(self.wheel):g}° {way}" if self.wheel else ""
        far = "as far as it can" if self.distance == 100 else f"up to {self.distance:g} BW"
        return f"Advance {listed(self.elements)} {far}{wheel}"


class Move(_OfOne, frozen=True):
    """Move one element in any direction, to end with its centre here."""

    x: Across
    y: Down
    facing: Facing

    def __str__(self) -> str:
        return f"Move {self.element} to {self.x:g}, {self.y:g}, facing {self.facing:g}°"


class Attack(_OfGroup, frozen=True):
    """Move into contact, so that the first element lines up on an edge of an enemy."""

    target: Name
    edge: Edge = "front"

    def __str__(self) -> str:
        edge = self.edge if self.edge in ("front", "rear") else f"{self.edge} flank"
        return f"Attack the {edge} of {self.target} with {listed(self.elements)}"


class Hold(Action, frozen=True):
    """End one command's moves, and keep its PIPs for magic."""

    command: Annotated[int, About("its number", least=1)]

    def __str__(self) -> str:
        return f"Command {self.command} moves no more"


class Cast(_OfOne, frozen=True):
    """Cast a standard spell."""

    target: Name
    pips: Pips = 1
    aiding: Aiders = ()

    def __str__(self) -> str:
        return f"{self.element} casts at {self.target} {_effort(self.pips, self.aiding)}"


class Enact(_OfOne, frozen=True):
    """Enact a ritual, on an element, a point or a piece of terrain if it needs one."""

    ritual: Annotated[str, About("its name", rows="rituals")]
    pips: Pips = 1
    target: Name = ""
    aiding: Aiders = ()
    x: Across | None = None
    y: Down | None = None
    size: Annotated[float | None, About("of a patch, if under the largest", 0.5, 100)] = None
    terrain: Annotated[int | None, About("the number of a piece of terrain", least=1)] = None

    def __str__(self) -> str:
        where = f" at {self.x:g}, {self.y:g}" if self.x is not None and self.y is not None else ""
        where = f" on terrain {self.terrain}" if self.terrain else where
        where = f" on {self.target}" if self.target else where
        return f"{self.element} enacts {self.ritual}{where} {_effort(self.pips, self.aiding)}"


class Shoot(_OfOne, frozen=True):
    """Shoot. Others for whom this is the nearest target join in."""

    target: Name

    def __str__(self) -> str:
        return f"{self.element} shoots at {self.target}"


class Fight(_OfOne, frozen=True):
    """Fight this element's close combat next."""

    def __str__(self) -> str:
        return f"Fight the combat of {self.element}"


class Done(Action, frozen=True):
    """End the phase. Shots left are taken at the nearest targets, and combats left are fought."""

    def __str__(self) -> str:
        return "Done: finish this phase"


Manoeuvre = Advance | Move | Attack
ACTIONS = (Advance, Attack, Move, Hold, Cast, Enact, Shoot, Fight, Place, Done)
