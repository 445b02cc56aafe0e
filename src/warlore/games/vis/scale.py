"""Rule-inches, as they measure on a table with figures of a given size."""

from typing import Annotated, Literal

from msgspec import Struct

from warlore.engine.convert import pick
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table

CM_PER_INCH = 2.54

Figures = Annotated[str, About("the figures' size", usual=("15mm", "25mm"))]
Unit = Literal["rule-inches", "cm", "inches"]


class Scale(Struct, frozen=True):
    unit: Unit = "rule-inches"
    centimetres: float = 1.0
    """To the rule-inch."""

    def __call__(self, inches: float) -> str:
        """A length in rule-inches, as the players measure it."""
        if self.unit == "rule-inches":
            return f'{round(inches, 1):g}"'
        cm = inches * self.centimetres
        return f"{round(cm, 1):g} cm" if self.unit == "cm" else f"{round(cm / CM_PER_INCH, 1):g} in"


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
    figures: Figures = "15mm",
) -> Measured:
    """What a distance in the rules measures on the table."""
    cm = distance * centimetres(table.rules, figures)
    table.log(f'{distance:g}" in the rules is {cm:g} cm with {figures} figures.', "Scale")
    return Measured(round(cm, 2), round(cm / CM_PER_INCH, 2))
