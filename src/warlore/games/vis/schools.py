"""The combined schools as questions, with no table set up. The rulebook's rows give the answers."""

from typing import Annotated, Literal, TypeVar

from warlore.engine.effects import Clear, Effect, Modify, Set
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.vis import magic
from warlore.games.vis.command import distance_of
from warlore.games.vis.morale import GROUND, Modifier, Strength, morale
from warlore.games.vis.rows import MOMENTS, NEW_ORDERS, Element
from warlore.games.vis.shooting import Band, Distance, Long, Short, band

N = TypeVar("N", int, float)

Points = Annotated[int, About("magic points spent", 0, 100, usual=range(5), cost=True)]
Way = Annotated[Literal["up", "down"], About("raise it or lower it")]
Cost = Annotated[int, About("magic points spent")]


def _cast(table: Table, name: str, points: int | None, reverse: bool) -> tuple[list[Effect], int]:
    """A school's effects on its target, and the points that they take: its cost, unless given."""
    school = magic.row(table.rules, name)
    points = school.cost if points is None else points
    cast = magic.effects(school, points, reverse) if points else []
    table.log(f"Magic points spent: {points}.", magic.cited(school))
    return [effect for effect in cast if effect.on == "target"], points


def _shifted(value: N, what: str, cast: list[Effect]) -> N:
    for effect in cast:
        if isinstance(effect, Modify) and effect.what == what:
            value = effect.applied(value)
    return value


def _marked(has: bool, status: str, cast: list[Effect]) -> bool:
    return Set(status) in cast or (has and Clear(status) not in cast)


class Combined(Outcome, frozen=True):
    castings: Annotated[int, About("how many times the points will pay for it", good=True)]
    cost: Annotated[int, About("magic points for each")]


@procedure
def combine(
    table: Table,
    school: Annotated[str, About("the combined school", rows="schools")],
    knows: Annotated[
        tuple[Element, ...],
        About("the caster's schools", usual=(("air", "earth", "fire", "water", "void"),)),
    ],
    points: Annotated[int, About("the caster's magic points", 0, 100, usual=(4, 6, 8))],
) -> Combined:
    """Whether a caster may use a combined school, and how often. If not, it says why."""
    row = magic.row(table.rules, school)
    magic.check_schools(table.rules, row, "the caster", knows)
    magic.check_points(row, "the caster", row.cost, points)
    table.log(f"It costs {row.cost}, and is cast {MOMENTS[row.when]}.", magic.cited(row))
    return Combined(points // row.cost, row.cost)


class Misted(Outcome, frozen=True):
    score: int


@procedure
def mist_magic(
    table: Table,
    score: Annotated[int, About("what the spotting dice scored", 0, 100, usual=(4, 7, 10))],
    points: Points,
    way: Way = "up",
) -> Misted:
    """A spotting roll after Mist Magic."""
    after = _shifted(score, "spotting", _cast(table, "mist", points, way == "down")[0])
    return Misted(magic.floored(table.rules, score, after))


class Sounded(Outcome, frozen=True):
    distance: Annotated[float, About("inches of command without penalty, for the phase")]
    cost: Cost


@procedure
def sound_magic(
    table: Table,
    rank: Literal["leader", "sub-general", "general", "commander-in-chief"],
    way: Way = "up",
    officers: Annotated[int, About("how many are magicked; each is paid for", 1, 50)] = 1,
) -> Sounded:
    """An officer's command distance under Sound Magic."""
    cast, cost = _cast(table, "sound", None, way == "down")
    shift = _shifted(0, "command rank", cast)
    return Sounded(distance_of(table.rules, rank, shift), cost * officers)


class Commanded(Outcome, frozen=True):
    command_points: int


@procedure
def command_magic(
    table: Table,
    points: Points,
    way: Way = "up",
    rolled: Annotated[int | None, About("his command points, if already rolled", 0, 100)] = None,
) -> Commanded:
    """An officer's command points after Command Magic, friend or enemy."""
    if rolled is None:
        rolled = max(0, table.roll(table.rules.command.points, "command points"))
    after = _shifted(rolled, "command points", _cast(table, "command", points, way == "down")[0])
    return Commanded(magic.floored(table.rules, rolled, after))


class Shocked(Outcome, frozen=True):
    disordered: bool
    passed: Annotated[bool, About("a morale check taken straight afterwards", good=True)]
    cost: Cost


@procedure
def shock_magic(
    table: Table,
    strength: Strength,
    disordered: Annotated[
        bool, About("it is disordered now, and the magic is to undo that")
    ] = False,
) -> Shocked:
    """Shock Magic on a base that is about to check its morale."""
    cast, cost = _cast(table, "shock", None, disordered)
    disordered = _marked(disordered, "disordered", cast)
    return Shocked(disordered, morale(table, strength, disordered).passed, cost)


class Grounded(Outcome, frozen=True):
    flying: Annotated[bool, About("after so many turns' tests")]
    cost: Cost


@procedure
def ground_magic(
    table: Table,
    strength: Strength,
    tests: Annotated[int, About("Mandatory phases that pass", 0, 20, usual=(0, 1, 2))] = 1,
    disordered: bool = False,
    modifier: Modifier = 0,
    undo: Annotated[bool, About("it is grounded now, and the magic is to free it")] = False,
) -> Grounded:
    """Ground Magic on a flyer, and its tests among the routs to take off again."""
    cast, cost = _cast(table, "ground", None, undo)
    flying = not _marked(undo, "grounded", cast) or any(
        morale(table, strength, disordered, modifier).passed for _ in range(tests)
    )
    table.log(f"The flyer is {'in the air' if flying else 'on the ground'}.", GROUND)
    return Grounded(flying, cost)


class Ranged(Outcome, frozen=True):
    distance: Annotated[float, About("inches at which casualties are taken")]
    band: Annotated[Band, About(good=("short",), bad=("out",))]


@procedure
def range_magic(
    table: Table, distance: Distance, points: Points, short: Short = 3, long: Long = 7
) -> Ranged:
    """The range of a shot under Range Magic."""
    after = _shifted(distance, "shooting distance", _cast(table, "range", points, False)[0])
    after = round(magic.floored(table.rules, distance, after), 6)
    result = Ranged(int(after) if after == int(after) else after, band(after, short, long))
    table.log(
        f'{distance:g}" counts as {after:g}". Range: {result.band}.', "Vis Magica, Range Magic"
    )
    return result


class Reordered(Outcome, frozen=True):
    moves: Annotated[bool, About("it may move, and must act at once")]
    charges: Annotated[bool, About("it may charge")]
    cost: Cost


@procedure
def order_magic(
    table: Table, orders: Annotated[str, About("the new orders", rows="orders")]
) -> Reordered:
    """What a base, friend or enemy, can do once Order Magic has changed its orders."""
    cast, cost = _cast(table, "order", None, False)
    if Set(NEW_ORDERS) not in cast:
        raise Illegal("under these house rules, Order Magic does not let the caster name orders")
    row = table.rules.orders[orders]
    table.log(f"The base must {row.name} at once.", "Vis Magica, Order Magic")
    return Reordered(row.moves, row.charges, cost)
