"""Optional rule: single combat between heroes and officers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Literal

from warlore.dice import D6
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, State, Table
from warlore.errors import Illegal
from warlore.games.vis.actions import Accept, Challenge, Decline
from warlore.games.vis.deeds import Deed, ask
from warlore.games.vis.ground import apart, on_table, towards
from warlore.games.vis.morale import weakened
from warlore.games.vis.position import COMMANDERS, Moment, Officer, Position

RULE = "Vis Magica, Challenges"
LIFE = 3
"""The strength that a death is counted as, unless the player says. It is no rule of the game."""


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
        dice = table.roll(D6, "the challenger"), table.roll(D6, "the challenged")
        ours = dice[0] + min(self.a, rules.strength_cap)
        theirs = dice[1] + min(self.b, rules.strength_cap)
        table.log(f"With their strengths added, it is {ours} against {theirs}.", RULE)
        if (lead := ours - theirs) == 0:
            return self._tie(table)
        difference = abs(lead if rules.difference == "totals" else dice[0] - dice[1])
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
    _check_enabled(table.rules)
    return SingleCombat(a, b)


def _check_enabled(rules: Rules) -> None:
    if not rules.challenge.enabled:
        raise Illegal("challenges are switched off", RULE)


class Answered(Outcome, frozen=True):
    accepted: bool
    own: Annotated[int, About("your strength afterwards")]
    challenger: Annotated[int, About("the challenger's")]


class Answering(State, frozen=True):
    """A challenge as the one challenged sees it, scored by what each side loses."""

    own: int
    challenger: int
    life: int
    accepted: bool = False

    def step(self, table: Table) -> Answering | Answered:
        if not self.accepted:
            if table.choose("Do you accept the challenge?", [Accept(), Decline()]) == Accept():
                return Answering(self.own, self.challenger, self.life, accepted=True)
            own = max(0, self.own - table.rules.challenge.shame)
            table.log(f"Shame leaves you at strength {own}.", RULE)
            table.score(-self._worth(self.own, own))
            return Answered(False, own, self.challenger)
        after = SingleCombat(self.challenger, self.own).step(table)
        table.score(self._worth(self.challenger, after.a) - self._worth(self.own, after.b))
        if isinstance(after, Fought):
            return Answered(True, after.b, after.a)
        return Answering(after.b, after.a, self.life, accepted=True)

    def _worth(self, before: int, after: int) -> int:
        return before - after + (0 if after else self.life)


@procedure
def answer_challenge(
    table: Table,
    own: Annotated[int, About("your strength", 1, 100, usual=range(1, 8))],
    challenger: Annotated[int, About("the challenger's strength", 1, 100, usual=range(1, 8))],
    life: Annotated[int, About("what you count a death as, beyond the strength", 0, 1000)] = LIFE,
) -> Answering:
    """Whether to accept a challenge or decline it.

    The value is the challenger's loss of strength less your own, with `life` more for a death.
    """
    _check_enabled(table.rules)
    return Answering(own, challenger, life)


class Challenging(Deed[Challenge]):
    kind = Challenge

    def proposals(self) -> Iterator[Challenge]:
        ours, theirs = map(self.position.officers_of, (self.side, 1 - self.side))
        return (Challenge(officer.id, enemy.id) for officer in ours for enemy in theirs)

    def check(self, action: Challenge) -> tuple[Officer, Officer]:
        position, rules = self.position, self.rules
        _check_enabled(rules)
        officer = position.officer(action.officer, self.side)
        enemy = position.officer(action.enemy, 1 - self.side)
        for one in (officer, enemy):
            if one.rank not in ("hero", *COMMANDERS):
                raise Illegal(f"{one} is neither a hero nor an officer", RULE)
        if (gap := apart(rules, officer, enemy)) > rules.challenge.range:
            reach = position.scale(rules.challenge.range)
            raise Illegal(f"{enemy} is {position.scale(gap)} away, beyond {reach}", RULE)
        if officer.challenges >= rules.challenge.per_turn:
            raise Illegal(f"{officer} may issue no more challenges this turn", RULE)
        return officer, enemy

    def do(self, action: Challenge) -> Position:
        officer, enemy = self.check(action)
        self.table.log(f"{officer} challenges {enemy} to single combat.", RULE)
        issued = self.position.change(officer, challenges=officer.challenges + 1)
        return issued.then(Moment("challenged", enemy.side, officer.id, enemy.id))


def answer(table: Table, position: Position, moment: Moment) -> Position:
    officer, enemy = position.officer(moment.piece), position.officer(moment.other)
    prompt = (
        f"{officer}, strength {officer.strength}, challenges {enemy}, strength {enemy.strength}."
    )
    if ask(table, enemy.side, prompt, [Accept(), Decline()], listed=True) == Decline():
        table.log(f"{enemy} declines, and is shamed.", RULE)
        return weakened(table, position, enemy, table.rules.challenge.shame, RULE)
    heading = towards(officer, enemy.place.centre)
    ours = officer.place.placed(officer.place.centre, heading)
    theirs = enemy.place.placed(enemy.place.centre, heading + 180)
    if table.rules.challenge.meet == "midway":
        theirs = theirs.moved(theirs.distance(ours) / 2)
    for one, other, place in ((officer, enemy, ours.against(theirs)), (enemy, officer, theirs)):
        place = on_table(position.tabletop, place)
        position = position.change(one, place=place, fought=(*one.fought, other.id))
    table.log(f"{enemy} accepts, and they meet at {position.scale.spot(theirs)}.", RULE)
    return position.then(Moment("single combat", moment.side, officer.id, enemy.id))


def exchange(table: Table, position: Position, moment: Moment) -> Position:
    officer, enemy = position.officer(moment.piece), position.officer(moment.other)
    after = SingleCombat(officer.strength, enemy.strength).step(table)
    for one, strength in ((officer, after.a), (enemy, after.b)):
        position = weakened(table, position, one, one.strength - strength, RULE)
    return position if isinstance(after, Fought) else position.then(moment)
