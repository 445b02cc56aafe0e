"""4.00 Learning a New Colour."""

from __future__ import annotations

from typing import Annotated

from warlore.dice import D6
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, State, Table

Probation = tuple[tuple[int, int], ...]
"""Each colour not yet safe, as its face of the die, with the rolls that it must still survive."""


def probation_roll(table: Table, probation: Probation) -> tuple[Probation, tuple[int, ...]]:
    """The roll at the end of a movement phase. Gives what is at risk still, and what is safe."""
    if table.roll(D6, "probation") in dict(probation):
        table.log("That is a colour on probation: all that are, are lost.", "4.14, 4.32")
        return (), ()
    safe = tuple(colour for colour, rolls in probation if rolls == 1)
    table.log("A new colour is now his for good." if safe else "No effect.", "4.14")
    return tuple((colour, rolls - 1) for colour, rolls in probation if rolls > 1), safe


class Learnt(Outcome, frozen=True):
    kept: Annotated[int, About("how many of the new colours he keeps", good=True)]


class Course(State, frozen=True):
    lessons: tuple[tuple[int, ...], ...]
    """The colours still to be taught, turn by turn."""
    probation: Probation = ()
    kept: int = 0

    def step(self, table: Table) -> Course | Learnt:
        """One turn: a lesson if any is left, then the roll."""
        taught = self.lessons[0] if self.lessons else ()
        new = tuple((colour, table.rules.learn.rolls) for colour in taught)
        probation, safe = probation_roll(table, self.probation + new)
        if probation or self.lessons[1:]:
            return Course(self.lessons[1:], probation, self.kept + len(safe))
        return Learnt(self.kept + len(safe))


@procedure
def learn(
    table: Table,
    colours: Annotated[int, About("new colours taught", 1, 2, usual=(1, 2))],
    staggered: Annotated[bool, About("one a turn, not as a crash course", option=True)] = False,
) -> Course:
    """How many new colours a pupil keeps. As in 4.33, they are blue (1) and then purple (6)."""
    taught = (1, 6)[:colours]
    return Course(tuple((colour,) for colour in taught) if staggered else (taught,))
