"""What the players do, and the results that they bring from the book."""

from collections.abc import Sequence
from typing import Annotated, Literal

from warlore.engine.fields import About
from warlore.engine.table import Action
from warlore.games.vis.troops import OrderCode, Spirit

Across = Annotated[float, About("its centre from the left edge, in the game's measure", 0)]
Down = Annotated[float, About("its centre from the top edge", 0)]
Facing = Annotated[float | None, About("degrees clockwise from up the table", -360, 360)]
Loss = Annotated[int, About("strength lost", 0, 100)]


def _faced(facing: float | None) -> str:
    return "" if facing is None else f", facing {facing:g}"


class _ByPiece(Action, frozen=True):
    """An action whose first field names the piece that acts."""

    def pieces(self) -> Sequence[str]:
        return (getattr(self, self.__struct_fields__[0]),)


class Done(Action, frozen=True):
    """Do nothing more here."""


class Deploy(_ByPiece, frozen=True):
    """Show what a Leader Base holds."""

    brigade: str

    def __str__(self) -> str:
        return f"deploy {self.brigade}"


class Spot(_ByPiece, frozen=True):
    """Try to spot an enemy Leader Base."""

    brigade: str

    def __str__(self) -> str:
        return f"try to spot {self.brigade}"


class Dismount(_ByPiece, frozen=True):
    """Put knights on foot."""

    base: str

    def __str__(self) -> str:
        return f"{self.base} dismounts"


class Mount(_ByPiece, frozen=True):
    """Put knights back on their horses."""

    base: str

    def __str__(self) -> str:
        return f"{self.base} mounts"


class Challenge(_ByPiece, frozen=True):
    """Challenge an enemy hero or officer to single combat."""

    officer: str
    enemy: str

    def __str__(self) -> str:
        return f"{self.officer} challenges {self.enemy}"


class Accept(Action, frozen=True):
    """Accept a challenge."""


class Decline(Action, frozen=True):
    """Decline a challenge."""


class Order(_ByPiece, frozen=True):
    """Give a base new orders."""

    officer: str
    base: str
    orders: Annotated[str, About(rows="orders")]

    def __str__(self) -> str:
        return f"{self.officer} orders {self.base} to {self.orders}"


class Charge(_ByPiece, frozen=True):
    """Declare a charge: straight ahead if that meets the target, or else at its centre."""

    base: str
    target: str
    facing: Facing = None

    def __str__(self) -> str:
        return f"{self.base} charges {self.target}{_faced(self.facing)}"


class Receive(Action, frozen=True):
    """Receive a charge at the halt."""

    def __str__(self) -> str:
        return "receive at the halt"


class Evade(Action, frozen=True):
    """Evade a charge."""

    face: Literal["away", "enemy"] = "away"
    shoot: Annotated[tuple[str, ...], About("the chargers to shoot at first")] = ()

    def __str__(self) -> str:
        shot = f"shoot at {' and '.join(self.shoot)}, then " if self.shoot else ""
        return f"{shot}evade and face {'away' if self.face == 'away' else 'the enemy'}"


class React(Action, frozen=True):
    """Meet a charge in some other way that the book allows."""

    def __str__(self) -> str:
        return "react in another way, by the book"


class Move(_ByPiece, frozen=True):
    """Pivot, and go straight to a point."""

    piece: str
    x: Across
    y: Down
    facing: Facing = None

    def __str__(self) -> str:
        return f"{self.piece} moves to {self.x:g}, {self.y:g}{_faced(self.facing)}"


class Shoot(_ByPiece, frozen=True):
    """Shoot under Moving Fires."""

    base: str
    target: str

    def __str__(self) -> str:
        return f"{self.base} shoots at {self.target}"


class Cast(_ByPiece, frozen=True):
    """Use a combined school of magic."""

    caster: str
    school: Annotated[str, About(rows="schools")]
    target: str
    points: Annotated[int, About("magic points; 0 pays the cost once", 0, 100)] = 0
    reverse: Annotated[bool, About("lower and not raise, or undo")] = False
    orders: Annotated[str, About("the new orders, for Order Magic")] = ""

    def __str__(self) -> str:
        points = f" with {self.points} point{'s' * (self.points > 1)}" if self.points else ""
        way = ", to lower or undo" if self.reverse else f": {self.orders}" if self.orders else ""
        return f"{self.caster} casts {self.school} magic on {self.target}{points}{way}"


class Result(Action, frozen=True):
    """The number that the book gives."""

    number: Annotated[int, About(least=-100, most=1000)]

    def __str__(self) -> str:
        return f"result {self.number}"


class Yes(Action, frozen=True):
    """The book says so."""


class No(Action, frozen=True):
    """The book says not."""


class Melee(Action, frozen=True):
    """The book's result of a melee, for the base named first and the one named second."""

    first: Loss
    second: Loss
    beaten: Literal["first", "second", "neither"] = "neither"

    def __str__(self) -> str:
        return f"the first loses {self.first}, the second {self.second}; {self.beaten} is beaten"


class Disorder(Action, frozen=True):
    """The book's result of a check for disorder."""

    bases: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"disordered: {' and '.join(self.bases) or 'neither'}"


class Penalty(Action, frozen=True):
    """The book's result of an order sent beyond the command distance."""

    points: Annotated[int, About("extra command points", 0, 100)] = 0
    obeyed: bool = True

    def __str__(self) -> str:
        return f"{self.points} more command points; the order {'holds' if self.obeyed else 'fails'}"


class Afoot(Action, frozen=True):
    """The book's penalty for dismounting."""

    order: OrderCode
    loss: Loss = 0

    def __str__(self) -> str:
        return f"on foot in {self.order}, losing {self.loss} strength"


class Place(_ByPiece, frozen=True):
    """Put a piece where the book says that it goes."""

    piece: str
    x: Across
    y: Down
    facing: Facing = None

    def __str__(self) -> str:
        return f"place {self.piece} at {self.x:g}, {self.y:g}{_faced(self.facing)}"


class Mark(_ByPiece, frozen=True):
    """Record what the book has done to a piece: a rally, a loss, bad ground."""

    piece: str
    strength: Annotated[int | None, About(least=1, most=100)] = None
    morale: Spirit | None = None
    disordered: bool | None = None
    orders: str | None = None

    def marks(self) -> str:
        order = {None: "", True: "disordered", False: "in good order"}[self.disordered]
        orders = self.orders and f"orders to {self.orders}"
        marks = [self.strength and f"strength {self.strength}", self.morale, order, orders]
        return ", ".join(mark for mark in marks if mark)

    def __str__(self) -> str:
        return f"mark {self.piece} as {self.marks()}"


class Check(_ByPiece, frozen=True):
    """Take a morale check that the book calls for."""

    base: str

    def __str__(self) -> str:
        return f"{self.base} checks morale"


class Remove(_ByPiece, frozen=True):
    """Take a piece off the table."""

    piece: str

    def __str__(self) -> str:
        return f"remove {self.piece}"


class Victory(Action, frozen=True):
    """End the battle, with the winner by the book."""

    army: Literal["A", "B", "neither"]

    def __str__(self) -> str:
        return "a draw" if self.army == "neither" else f"army {self.army} wins"


ACTIONS: tuple[type[Action], ...] = (
    *(Done, Deploy, Spot, Dismount, Mount, Challenge, Accept, Decline, Order, Charge, Receive),
    *(Evade, React, Move, Shoot, Cast, Result, Yes, No, Melee, Disorder, Penalty, Afoot),
    *(Place, Mark, Check, Remove, Victory),
)
