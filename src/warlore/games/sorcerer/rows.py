"""The shapes of the rulebook's tables, and what its values must agree on."""

import re
from typing import Annotated, Literal

from warlore.engine import effects
from warlore.engine.effects import Effect, Vocabulary
from warlore.engine.fields import About, those
from warlore.engine.rulebook import Row, Rules
from warlore.errors import BadInput, at
from warlore.games.sorcerer.colours import COLOURS, GROUNDS

Nature = Literal["sorcerer", "magical", "human", "fortress"]

PRINTED_SPELLS = ("vortex", "clog", "shield", "learn")
"""Each is a mechanism of its own. Any other spell is made of effects."""
VORTEX_LETTER = "V"
_Title = Annotated[str, About("its name in the log, if longer")]


class Kind(Row, frozen=True):
    """A kind of unit."""

    nature: Annotated[Nature, About("which rules it follows")]
    letter: Annotated[str, About("the capital letter on its counters")]
    strength: Annotated[tuple[int, int], About("full, then depleted", 0, 100)]
    points: Annotated[tuple[int, int], About("movement points: full, then depleted", 0, 60)]
    title: _Title = ""
    cost: Annotated[int, About("points to conjure; 0 if it cannot be", 0, 60)] = 0
    most: Annotated[int, About("a side cannot conjure or summon past this many", 0, 50)] = 10
    flies: Annotated[bool, About("crosses mountains freely")] = False
    opens_path: Annotated[bool, About("eases its friends' way out of its hex")] = False

    def __str__(self) -> str:
        told = {
            f"{self.title or self.name} ({self.letter})": True,
            "strength {}/{}".format(*self.strength): True,
            "points {}/{}".format(*self.points): True,
            f"conjured for {self.cost}, at most {self.most} a side": self.cost,
            self.nature: self.nature != self.name,
            "flies over mountains": self.flies,
            "eases its friends' way out": self.opens_path,
        }
        return those(told)

    def check(self, rules: Rules) -> None:
        if not re.fullmatch("[A-Z]", self.letter) or self.letter == VORTEX_LETTER:
            raise BadInput(f"letter: give one capital letter, other than {VORTEX_LETTER}")
        if self.cost and self.nature == "sorcerer":
            raise BadInput("cost: sorcerers cannot be conjured")


class Spell(Row, frozen=True):
    """A spell that must be discovered."""

    grade: Annotated[int, About("the risk of discovering it", 0, 20)]
    cost: Annotated[int, About("movement points", 1, 60)]
    title: _Title = ""
    per_hex: Annotated[int, About("more points for each hex of range", 0, 60)] = 0
    range: Annotated[int, About("in hexes", 0, 200)] = 0
    target: Annotated[
        Literal["enemy", "friend", "hex"], About("the units in a hex that it falls on; hex is all")
    ] = "enemy"
    colours: Annotated[int, About("the fewest colours that its caster has", 1, 6)] = 1
    roll: Annotated[str, About("it works if this comes true, as in d6 >= 3", formula={})] = "1"
    lasts: Annotated[int, About("game-turns, for effects that last", 1, 100)] = 1
    effects: Annotated[tuple[Effect, ...], About("what it does")] = ()

    @property
    def called(self) -> str:
        return self.title or self.name

    @classmethod
    def vocabulary(cls, rules: Rules) -> Vocabulary:
        kinds = rules.rulebook.rows["units"]
        statuses = ("pinned", "depleted", "flying", "sheltered")
        return Vocabulary(
            whom=("target", "caster"),
            verbs={
                effects.Modify: ("strength", "points", "exit_cost"),
                effects.Turn: ("nothing", "pin", "loss"),
                effects.Set: statuses,
                effects.Clear: statuses,
                effects.Damage: (),
                effects.Destroy: (),
                effects.Terrain: tuple(GROUNDS.values()),
                effects.Summon: [n for n in kinds if kinds[n].value.nature in ("magical", "human")],
            },
        )

    def check(self, rules: Rules) -> None:
        if self.name not in PRINTED_SPELLS:
            if not self.effects:
                raise BadInput("a new spell needs at least one effect")
            return
        ranged = self.name in ("clog", "shield")
        target = "friend" if self.name in ("shield", "learn") else "enemy"
        if (
            self.effects
            or (self.roll, self.lasts, self.target) != ("1", 1, target)
            or (not ranged and (self.range or self.per_hex))
        ):
            changeable = f"title, grade, colours{', range, per_hex' * ranged} and cost"
            raise BadInput(f"this spell has rules of its own: only its {changeable} can change")


def check(rules: Rules) -> None:
    """Refuse tables of the wrong shape."""
    combat = rules.combat
    if sorted(rules.colours.die) != sorted(COLOURS):
        raise BadInput("colours.die: name each of the six colours once")
    if sorted(combat.losses) != ["human", "magical", "sorcerer"]:
        raise BadInput("combat.losses: name human, magical and sorcerer once each")
    sixes = {f"colours.chart.{colour}": row for colour, row in rules.colours.chart.items()}
    sixes["vortex.directions"] = rules.vortex.directions
    sixes["combat.line_by_colour"] = combat.line_by_colour
    sixes["combat.results"] = combat.results
    for key, items in sixes.items():
        if len(items) != 6:
            raise BadInput(f"{key}: expected 6 values, not {len(items)}")
    columns = len(combat.results[0])
    for die, row in enumerate(combat.results, 1):
        with at(f"combat.results: row {die}"):
            if not all(re.fullmatch("[-Pp]|[0-9]{1,2}", cell) for cell in row):
                raise BadInput('give steps, P or - with commas between, as in "-, P, 1, 2"')
            if len(row) != columns:
                raise BadInput(f"give {columns} results, as row 1 does, not {len(row)}")
    for name, least in combat.lines.items():
        with at(f"combat.lines.{name}"):
            if len(least) != columns:
                raise BadInput(f"give a differential for each of the {columns} columns")
            if list(least) != sorted(least):
                raise BadInput("the differentials must rise from left to right")
