"""The opposed roll on which all fighting rests."""

from typing import Annotated, Literal

from warlore.dice import D6
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table

Result = Literal["doubles", "beats", "ties", "beaten", "doubled"]
Scored = Annotated[Result, About(good=("doubles", "beats"), bad=("beaten", "doubled"))]


class Combat(Outcome, frozen=True):
    result: Scored


def compare(ours: int, theirs: int) -> Result:
    """The lower total is beaten, and doubled if it is half the other or less."""
    if ours == theirs:
        return "ties"
    if ours > theirs:
        return "doubles" if ours >= 2 * theirs else "beats"
    return "doubled" if theirs >= 2 * ours else "beaten"


@procedure
def combat(
    table: Table,
    a: Annotated[int, About("one side's final combat factor", -20, 40, usual=range(1, 7))],
    b: Annotated[int, About("the other's", -20, 40, usual=range(1, 7))],
) -> Combat:
    """One round of combat between two final factors, with the result for a."""
    ours, theirs = table.roll(D6, "a") + a, table.roll(D6, "b") + b
    result = compare(ours, theirs)
    table.log(f"{ours} against {theirs}; for a: {result}.", "DBA 3.0, Combat")
    return Combat(result)
