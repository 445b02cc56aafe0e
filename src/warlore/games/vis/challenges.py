"""Optional rule: single combat between heroes and officers."""

from __future__ import annotations

from typing import Annotated, Literal

from warlore.dice import D6
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, State, Table

RULE = "Vis Magica, Challenges"


class Fought(Outcome, frozen=True):
    a: Annotated[int, About("the challenger's strength afterwards", good=True)]
    b: Annotated[int, About("the other's", bad=True)]
    winner: Annotated[Literal["a", "b", "none"], About(good=("a",), bad=("b",), winner=True)]


class SingleCombat(State, frozen=True):
    a: int
    b: int

    def step(self, table: Table) -> SingleCombat | Fought:
        """One exchange. A tie leaves it undecided."""
        rules = table.rules.challenge
        dice_lead = table.roll(D6, "the challenger") - table.roll(D6, "the challenged")
        lead = dice_lead + min(self.a, rules.strength_cap) - min(self.b, rules.strength_cap)
        if lead == 0:
            return self._tie(table)
        difference = abs(lead if rules.difference == "totals" else dice_lead)
        wound = (difference + (rules.rounding == "up")) // 2
        a_loses, b_loses = (
            (rules.winner_damage, wound) if lead > 0 else (wound, rules.winner_damage)
        )
        a, b = max(0, self.a - a_loses), max(0, self.b - b_loses)
        winner = "challenger" if lead > 0 else "challenged"
        table.log(f"The {winner} wins by {abs(lead)}. Their strengths are now {a} and {b}.", RULE)
        return Fought(a, b, "a" if lead > 0 else "b")

    def _tie(self, table: Table) -> SingleCombat | Fought:
        rules = table.rules.challenge
        a, b = max(0, self.a - rules.tie_damage), max(0, self.b - rules.tie_damage)
        table.log(f"A tie. Their strengths are now {a} and {b}.", RULE)
        if a and b:
            return SingleCombat(a, b)
        if rules.tie_at_zero == "survivor_wins" and (a or b):
            return Fought(a, b, "a" if a else "b")
        return Fought(a, b, "none")


@procedure
def challenge(
    table: Table,
    a: Annotated[int, About("the challenger's strength", 1, 100, usual=range(1, 8))],
    b: Annotated[int, About("the strength of the one challenged", 1, 100, usual=range(1, 8))],
) -> SingleCombat:
    """A single combat, fought until it is decided."""
    return SingleCombat(a, b)
