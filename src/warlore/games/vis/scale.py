"""Rule-inches, as they measure on a table with figures of a given size."""

from typing import Annotated, Literal

from msgspec import Struct

from warlore.board.tabletop import Base as Rectangle
from warlore.board.tabletop import Point
from warlore.engine.convert import pick
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table

CM_PER_INCH = 2.54

Unit = Literal["rule-inches", "cm", "inches"]
SYMBOLS = {"rule-inches": '"', "cm": " cm", "inches": " in"}


class Scale(Struct, frozen=True):
    """The players' measure. The table is kept in rule-inches, and shown and typed in this."""

    unit: Unit = "rule-inches"
    centimetres: float = 1.0
    """To the rule-inch."""

    @property
    def times(self) -> float:
        """How many of the unit make a rule-inch."""
        real = {"cm": self.centimetres, "inches": self.centimetres / CM_PER_INCH}
        return real.get(self.unit, 1.0)

    def __call__(self, inches: float) -> str:
        """A length in rule-inches, as the players measure it."""
        return f"{round(inches * self.times, 1):g}{SYMBOLS[self.unit]}"

    def measured(self, point: Point, digits: int = 1) -> Point:
        return round(point[0] * self.times, digits), round(point[1] * self.times, digits)

    def point(self, x: float, y: float) -> Point:
        """The place in rule-inches that the players measure so."""
        return x / self.times, y / self.times

    def spot(self, place: Rectangle) -> str:
        """Where a piece is, for the log."""
        x, y = self.measured(place.centre)
        return f"({x:g}, {y:g})"


def centimetres(rules: Rules, figures: str) -> float:
    sizes: dict[str, float] = rules.scale.centimetres
    size = figures.lower().removesuffix("mm").strip() + "mm"
    return sizes[pick("size of figures", size, sizes)]


class Measured(Outcome, frozen=True):
    cm: float
    inches: float


@procedure
def measure(
    table: Table,
    distance: Annotated[float, About("in rule-inches", 0, 1000, usual=(3, 9, 16))],
    figures: Annotated[str, About("the figures' size", usual=("15mm", "25mm"))] = "15mm",
) -> Measured:
    """What a distance in the rules measures on the table."""
    cm = distance * centimetres(table.rules, figures)
    table.log(f'{distance:g}" in the rules is {cm:g} cm with {figures} figures.', "Scale")
    return Measured(round(cm, 2), round(cm / CM_PER_INCH, 2))
