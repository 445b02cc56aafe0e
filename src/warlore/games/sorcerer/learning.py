"""4.00 Learning a New Colour."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated

from warlore.engine.fields import About
from warlore.engine.odds import Oddsmaker
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, State, Table
from warlore.errors import Illegal
from warlore.games.sorcerer.colours import Colour, roll_colour
from warlore.games.sorcerer.combat import printed_strength
from warlore.games.sorcerer.conjuring import require_colour
from warlore.games.sorcerer.position import Probation, Unit
from warlore.games.sorcerer.world import Magic, World, counted


def probation_roll(
    table: Table, probation: Probation, who: str = "probation"
) -> tuple[Probation, tuple[Colour, ...]]:
    """The roll at the end of a movement phase. Gives what is at risk still, and what is safe."""
    at_risk = dict(probation)
    rule = "4.14" if len(at_risk) == 1 else "4.32" if len({*at_risk.values()}) == 1 else "4.33"
    if (rolled := roll_colour(table, who)) in at_risk:
        table.log(f"That is {rolled}: he loses {' and '.join(at_risk)}.", rule)
        table.log("He may be taught again.", "4.15")
        return (), ()
    safe = tuple(colour for colour, rolls in probation if rolls == 1)
    table.log(f"He now has {' and '.join(safe)} for good." if safe else "No effect.", rule)
    return tuple((colour, rolls - 1) for colour, rolls in probation if rolls > 1), safe


def examine_pupils(world: World, table: Table) -> None:
    """At the end of their side's movement phase."""
    for pupil in world.army(world.side):
        if pupil.probation:
            probation, safe = probation_roll(table, pupil.probation, f"{pupil.name}'s probation")
            lost = dict(pupil.probation).keys() - dict(probation).keys() - set(safe)
            colours = tuple(colour for colour in pupil.colours if colour not in lost)
            world.change(pupil, probation=probation, colours=colours)


class Teach(Magic, frozen=True):
    """Teach another sorcerer a new colour (4.1)."""

    pupil: Annotated[str, About("another sorcerer in his hex")]
    colours: Annotated[tuple[Colour, ...], About("one colour, or two for a crash course")]

    def __str__(self) -> str:
        return f"{self.sorcerer} teaches {self.pupil} {' and '.join(self.colours)}"

    def check(self, world: World) -> tuple[Unit, Unit, int]:
        (teacher, spell), rules = world.caster(self.sorcerer, "learn"), world.rules.learn
        pupil = world.sorcerer(self.pupil)
        if len(teacher.colours) < 2:
            raise Illegal("a sorcerer of one colour cannot teach", "4.1")
        junior = len(pupil.colours) < len(teacher.colours) or rules.pupils == "any"
        if pupil is teacher or not junior:
            raise Illegal(f"{pupil.name} is not {teacher.name}'s subordinate", "4.1")
        if teacher.taught:
            raise Illegal(f"{teacher.name} has taught once this turn", "4.34")
        world.afford(teacher, spell.cost, "4.11")
        world.afford(pupil, spell.cost, "4.11")
        in_fortress = world.has(world.stack(teacher.hex, world.side), "fortress")
        if pupil.hex != teacher.hex or not in_fortress or world.enemies(teacher.hex, world.side):
            raise Illegal("both must be in a friendly fortress that is free of enemies", "4.12")
        if not 1 <= len(self.colours) == len(set(self.colours)) <= 2:
            raise Illegal("a lesson is in one colour, or in two different ones", "4.31")
        if len(self.colours) == 2 and (len(teacher.colours) < 3 or len(pupil.colours) > 1):
            raise Illegal("a crash course takes a teacher of three colours, a pupil of one", "4.31")
        for colour in self.colours:
            require_colour(teacher, colour, "4.1")
            if colour in pupil.colours:
                raise Illegal(f"{pupil.name} has {colour} already", "4.1")
        if len(pupil.colours) + len(self.colours) > rules.most_colours:
            raise Illegal(
                f"no sorcerer holds over {rules.most_colours} colours", "learn.most_colours"
            )
        return teacher, pupil, spell.cost

    def carry_out(self, world: World, table: Table) -> None:
        teacher, pupil, cost = self.check(world)
        world.note_cast("learn")
        world.change(world.pay(teacher, cost), taught=True)
        new = tuple((colour, world.rules.learn.rolls) for colour in self.colours)
        colours = pupil.colours + self.colours
        pupil = world.change(
            world.pay(pupil, cost), colours=colours, probation=pupil.probation + new
        )
        rule = "4.1, 4.11, 4.12" if len(new) == 1 else "4.11, 4.12, 4.31"
        lesson = " and ".join(self.colours)
        table.log(f"{teacher.name} teaches {pupil.name} {lesson}, for {cost} points each.", rule)
        strength = printed_strength(world, pupil)
        table.log(f"He is now the {world.label(pupil)}, of strength {strength}.", "4.13, 4.16")
        table.log(f"{teacher.name} is unchanged, and teaches no more this turn.", "4.34")

    def forecast(self, world: World) -> Mapping[str, Fraction]:
        course = Course((self.colours,), world.unit(self.pupil).probation)
        outcomes = Oddsmaker(world.rules).odds(course).outcomes.items()
        return {f"he keeps {counted(end.kept, 'new colour')}": chance for end, chance in outcomes}


class Learnt(Outcome, frozen=True):
    kept: Annotated[int, About("how many of the new colours he keeps", good=True)]


class Course(State, frozen=True):
    lessons: tuple[tuple[Colour, ...], ...]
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
    """How many new colours a pupil keeps.

    As in 4.33, they are blue and then purple.
    """
    both: tuple[Colour, ...] = ("blue", "purple")
    taught = both[:colours]
    return Course(tuple((colour,) for colour in taught) if staggered else (taught,))
