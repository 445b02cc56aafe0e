"""The whole game, as `warlore play`, playtests and the web table see it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from random import Random
from typing import Annotated, Any, ClassVar

from msgspec import Struct

from warlore.board.tabletop import Base
from warlore.board.tabletop_crowd import NOBODY
from warlore.dice import SeededDice
from warlore.engine.compiling import compiling
from warlore.engine.convert import pick
from warlore.engine.fields import About
from warlore.engine.files import File
from warlore.engine.game import Bot, Play, Progress
from warlore.engine.referee import Referee
from warlore.engine.report import Report, Text
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Choice
from warlore.errors import BadInput
from warlore.games.fantasiae import GAME, deployment, drawing, forecasts, options, rituals, view
from warlore.games.fantasiae.actions import ACTIONS, Done, Enact, Fight, Shoot
from warlore.games.fantasiae.battle import Battle
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.lists import Army, examples, read_armies
from warlore.games.fantasiae.positions import read_position
from warlore.games.fantasiae.sorcery import conjure
from warlore.games.fantasiae.tactics import manoeuvre

_SHIPPED = ("fenwick", "aagh-mar")
_LISTS = tuple(examples())


class Setup(Struct, frozen=True):
    a: Annotated[
        str, About("the first army: a shipped list, or a file's by name or number", usual=_LISTS)
    ] = ""
    b: Annotated[str, About("the second, likewise", usual=_LISTS)] = ""
    defender: Annotated[int, About("the army whose land it is", 1, 2)] = 1


def sensible(state: Battle, choice: Choice[Action], rules: Rules, random: Random) -> Action:
    if state.phase == "move" and any(state.pips):
        return manoeuvre(state.laid_out(rules))
    return conjure(state.laid_out(rules), choice) if state.phase == "magic" else Done()


def at_random(state: Battle, choice: Choice[Action], rules: Rules, random: Random) -> Action:
    whims = options.whims(state.laid_out(rules), random)
    random.shuffle(whims)
    return next(filter(choice.allows, whims))


def _armies(setup: Setup, files: Sequence[File], rules: Rules) -> list[Army]:
    """Those named, or else those of the files in order, or else the shipped ones."""
    given = [army for file in files for army in read_armies(file, rules)]
    known = {army.name: army for army in given} | {str(n): a for n, a in enumerate(given, 1)}
    choices = [*known, *examples()]
    names = [pick("army", name, choices) if name else "" for name in (setup.a, setup.b)]
    if len(given) > 2 and not all(names):
        listed = "; ".join(f"{n} {army.name}" for n, army in enumerate(given, 1))
        raise BadInput(f"pick two of the {len(given)} armies by number, as in a=1 b=2: {listed}")
    unnamed = (army for army in given if not any(known.get(name) is army for name in names))
    return [
        (known.get(name) if name else next(unnamed, None))
        or read_armies(examples()[name or shipped], rules)[0]
        for name, shipped in zip(names, _SHIPPED, strict=True)
    ]


def opening(armies: Sequence[Army], defender: int, rules: Rules) -> Battle:
    """Both armies drawn up on a bare table, before the terrain is laid."""
    sides, top, elements = deployment.muster(armies, defender, rules)
    home = armies[defender].terrain
    field = Field(Battle(sides, top, elements, defender, defender, "terrain", home), rules)
    deployment.deploy(field)
    return field.frozen()


def _meanings(field: Field, group: list[int], x: float, y: float) -> Iterator[Action]:
    under = [*field.within(Base(x, y, 0.0, 0.0, 0.0), 0), NOBODY][0]
    name, target = field.elements[group[0]].name, field.elements[under].name * (under != NOBODY)
    if field.now.phase in ("deploy", "move"):
        yield from (attack for attack in options.attacks(field, group) if attack.target == target)
        yield from options.moves_to(field, group, (x, y))
    elif field.now.phase == "magic" and field.elements[group[0]].side == field.now.player:
        yield from options.castings(field, group[0], under) if target else ()
        spot, top = Base(x, y, 0.0, 0.01, 0.01), field.now.table
        for ritual in field.now.sides[field.now.player].rituals:
            if rituals.rite(field.rules, ritual).target == "ground":
                for pips in range(1, field.elements[group[0]].level + 1):
                    yield Enact(name, ritual, pips, x=round(x, 1), y=round(y, 1))
                    for area in top.under(spot):
                        yield Enact(name, ritual, pips, terrain=top.terrain.index(area) + 1)
    elif target:
        yield Shoot(name, target)
        yield Fight(name)


class Fantasiae(Play[Battle]):
    state = Battle
    setup = Setup
    actions = ACTIONS
    bots: ClassVar[Mapping[str, Bot]] = {"sensible": sensible, "random": at_random}

    def prepare(self, progress: Progress) -> None:
        rules = Rules(GAME.rulebook)
        with compiling("the table's geometry", progress) as compiled:
            start = self.start(Setup(), (), rules)
            if compiled:  # A battle calls on the rest of it.
                bot = partial(sensible, rules=rules, random=Random(0))
                Referee(rules, SeededDice(0), bot).finish(start)

    def start(
        self, setup: Any, files: Sequence[File], rules: Rules, swapped: bool = False
    ) -> Battle:
        if positions := [file for file in files if file.suffix == ".toml"]:
            if len(files) > 1:
                raise BadInput(f"{positions[0].name} is a whole position: give it alone")
            return read_position(positions[0], rules, swapped)
        return opening(_armies(setup, files, rules), (setup.defender - 1) ^ swapped, rules)

    def players(self, state: Battle) -> Sequence[str]:
        return [side.name for side in state.sides]

    def describe(self, state: Battle, rules: Rules, viewer: int) -> Report:
        report = view.describe(state.laid_out(rules))
        return Report(
            report.title,
            [*report.blocks, Text(f"In the drawing: {drawing.KEY}", "quiet")],
            report.data,
        )

    def draw(self, state: Battle, rules: Rules, viewer: int, picked: Sequence[str] = ()) -> str:
        return drawing.draw(state.laid_out(rules), picked)

    def actions_at(
        self, state: Battle, rules: Rules, picked: Sequence[str], x: float, y: float
    ) -> Sequence[Action]:
        field = state.laid_out(rules)
        group = [
            i
            for i in map(field.numbers.get, picked)
            if i is not None and not field.elements[i].lost
        ]
        return list(dict.fromkeys(_meanings(field, group, x * 1.0, y * 1.0) if group else ()))

    def forecast(self, state: Battle, action: Any, rules: Rules) -> Mapping[str, Fraction]:
        return forecasts.forecast(state.laid_out(rules), action)

    def tally(self, state: Battle) -> Mapping[str, Sequence[float]]:
        sides, mages = state.sides, Counter(e.side for e in state.elements if e.level and e.lost)
        ends = ("exhausted", "withered", "exploded")
        burnt = Counter(e.side for e in state.elements if e.lost in ends)
        summoned = Counter(e.side for e in state.elements if e.rank == "summoned")
        counts = {
            "bounds": [state.bound],
            "losses": [side.losses for side in sides],
            "spells cast": [side.spells for side in sides],
            "rituals cast": [side.rituals_tried for side in sides],
            "kills by magic": [side.magic_kills for side in sides],
            "PIPs spent on magic": [side.magic_pips for side in sides],
            "mages lost": [mages[0], mages[1]],
            "mages lost to exhaustion": [burnt[0], burnt[1]],
        }
        for name in dict.fromkeys(sides[0].rituals + sides[1].rituals):
            counts[f"{name} worked"] = [side.rituals_worked.count(name) for side in sides]
        return counts | ({"elements summoned": [summoned[0], summoned[1]]} if summoned else {})
