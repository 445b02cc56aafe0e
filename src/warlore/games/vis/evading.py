"""Amendment 1: evading a charge."""

from typing import Annotated, Literal

from warlore.board.tabletop import bearing
from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.vis import ground
from warlore.games.vis.actions import Evade
from warlore.games.vis.ground import CONTACT, HAIR
from warlore.games.vis.movement import disorder_checks
from warlore.games.vis.position import Base, Moment, Position, Rectangle
from warlore.games.vis.shooting import Band, Distance, Long, Short, band, check_shot
from warlore.games.vis.troops import OrderCode, Troops, WeightCode

RULE = "Amendment 1"
NIMBLE = "skirmish order light infantry or cavalry, and light chariots"


def skirmishers(rules: Rules, troops: Troops) -> bool:
    """They pass through friends with no penalty to either."""
    return troops.order == "SO" and troops.is_light(rules, "infantry", "cavalry")


def nimble(rules: Rules, troops: Troops) -> bool:
    """They have a parting shot, and may keep their order."""
    return skirmishers(rules, troops) or troops.is_light(rules, "chariots")


def keeps_order(rules: Rules, troops: Troops) -> bool:
    return nimble(rules, troops) and not troops.disordered


def check_evade(
    table: Table, position: Position, base: Base, chargers: list[Base], action: Evade
) -> list[Base]:
    """Gives the targets of the parting shot."""
    rules = table.rules
    if action != Evade():
        _check_enabled(rules)
    if action.face == "enemy" and not keeps_order(rules, base):
        raise Illegal(f"only {NIMBLE}, in good order, may end facing the enemy", RULE)
    targets = list(dict.fromkeys(map(position.base, action.shoot)))
    if targets and not nimble(rules, base):
        raise Illegal(f"only {NIMBLE} may shoot before evading", RULE)
    if len(targets) > 1 and rules.evade.shots == "one":
        raise Illegal("a parting shot is at one of the chargers", RULE)
    for target in targets:
        if target not in chargers:
            raise Illegal(f"{target} is not charging {base}", RULE)
        check_shot(table, position, base, target)
    return targets


def _flight(rules: Rules, position: Position, base: Base, start: Rectangle) -> tuple[float, str]:
    """How far an evader gets, and why if that is not its full move."""
    full = ground.distance_allowed(rules, position, base) * rules.evade.moves
    far = position.tabletop.width + position.tabletop.depth
    most, why = ground.to_edge(position, start, far), "halting at the table edge"
    if not ground.passes_over(rules, base):
        enemies = (s for s in ground.solids(position, base) if s.side != base.side)
        for inches, enemy in ground.in_path(start, most, enemies)[:1]:
            most, why = max(0.0, inches - HAIR), f"stopping short of {enemy}"
    inches, why = (most, why) if most < full - CONTACT else (full, "")
    if not (friend := ground.standing_on(position, base, start.moved(inches))):
        return inches, why
    if rules.evade.ends_on_friend == "beyond" and (
        onward := _clear(position, base, start, inches, most)
    ):
        return onward, f"going on to clear {friend}"
    return _clear(position, base, start, inches, 0.0) or 0.0, f"stopping short of {friend}"


def _clear(
    position: Position, base: Base, start: Rectangle, inches: float, limit: float
) -> float | None:
    """The first point along a line, from so far along it towards a limit, with nobody on it."""
    span = position.tabletop.width + position.tabletop.depth
    onward = 1 if limit > inches else -1
    while other := ground.standing_on(position, base, here := start.moved(inches)):
        # Coming back from far off, the base touches the other just where it would clear it.
        share = here.moved(onward * span).runs_into(here, other.place) or 0.0
        inches += onward * max(span * (1 - share), CONTACT)
        if onward * (inches - limit) > CONTACT:
            return None
    return inches


def flee(table: Table, position: Position, moment: Moment) -> Position:
    """The evade move. `to` is the charger on its line, and `how` the way chosen to face."""
    rules, base, charger = table.rules, position.base(moment.piece), moment.to
    assert charger
    from_centre = rules.evade.direction == "from_centre"
    away = bearing(charger.centre, base.place.centre) if from_centre else charger.facing
    start = ground.facing(position, base, away)
    inches, why = _flight(rules, position, base, start)
    to = ground.free_place(position, base, start.moved(inches))
    went = f"{base} turns away and evades {position.scale(inches)} to {position.scale.spot(to)}"
    table.log(f"{went}{', ' * bool(why)}{why}.", RULE)
    friends = [] if ground.passes_over(rules, base) else position.bases_of(base.side)
    crossed = ground.in_path(start, inches, (friend for friend in friends if friend != base))
    passed = [friend for reached, friend in crossed if reached < inches - CONTACT]
    if passed and skirmishers(rules, base):
        table.log(f"It slips through {' and '.join(map(str, passed))} with no penalty.", RULE)
        passed = []
    ends = moment.how if keeps_order(rules, base) else "disordered"
    return position.change(base, place=start, moved=True, evaded_from=base.place).then(
        Moment("go", base.side, base.id, how="charging", to=to),
        *disorder_checks(base, passed, RULE),
        Moment("evaded", base.side, base.id, how=ends),
    )


def end_evade(table: Table, position: Position, moment: Moment) -> Position:
    base = position.base(moment.piece)
    disordered = base.disordered or moment.how == "disordered"
    turns = moment.how == "enemy" and not disordered
    order, way = "disorder" if disordered else "good order", "the enemy" if turns else "away"
    table.log(f"{base} ends in {order}, facing {way}.", RULE)
    place = base.place.turned(180) if turns else base.place
    return position.change(base, place=place, disordered=disordered, fled=not turns)


def _check_enabled(rules: Rules) -> None:
    if not rules.evade.enabled:
        raise Illegal("this amendment is switched off: evade by the book", RULE)


class Evaded(Outcome, frozen=True):
    moved: Annotated[float, About("inches")]
    disordered: Annotated[bool, About(bad=True)]
    facing: Literal["away", "either-way"]
    disorder_check: Annotated[bool, About("for passing through friends", bad=True)]
    may_shoot: Annotated[bool, About("it has a parting shot", good=True)]


@procedure
def evade(
    table: Table,
    weight: WeightCode,
    order: OrderCode = "SO",
    disordered: bool = False,
    through_friends: bool = False,
    edge: Annotated[float, About("inches to the table edge", 0, 1000, usual=(5, 1000))] = 1000,
) -> Evaded:
    """How far a charged base evades, and in what state it ends."""
    rules, troops = table.rules, Troops(weight=weight, order=order, disordered=disordered)
    _check_enabled(rules)
    moved = min(edge, ground.move_of(rules, troops.kind(rules).name) * rules.evade.moves)
    steady = keeps_order(rules, troops)
    ends = "good order, facing either way" if steady else "disorder, facing away"
    table.log(f'It evades {moved:g}"{" to the edge" * (moved == edge)}, and ends in {ends}.', RULE)
    check = through_friends and not skirmishers(rules, troops)
    if through_friends:
        table.log(f"Passing through friends calls for {'a' if check else 'no'} check.", RULE)
    facing: Literal["away", "either-way"] = "either-way" if steady else "away"
    return Evaded(moved, not steady, facing, check, nimble(rules, troops))


class PartingShot(Outcome, frozen=True):
    band: Annotated[Band, About(good=("short",), bad=("out",))]
    modifier: int


@procedure
def parting_shot(
    table: Table,
    distance: Distance,
    weight: Annotated[str, About("the evader's", rows="weights", usual=("LI", "LC", "LCh"))] = "LI",
    order: OrderCode = "SO",
    short: Short = 3,
    long: Long = 7,
) -> PartingShot:
    """The shot before an evade, at the distance before either side moves."""
    _check_enabled(table.rules)
    if not nimble(table.rules, Troops(weight=weight, order=order)):
        raise Illegal(f"only {NIMBLE} may shoot before evading", RULE)
    result = PartingShot(band(distance, short, long), table.rules.evade.shooting)
    table.log(f"Range: {result.band}. It counts as moving, at {result.modifier:+}.", RULE)
    return result


class Revealed(Outcome, frozen=True):
    charged: bool


@procedure
def revealed(
    table: Table,
    charger: Annotated[str, About("the charger's weight", rows="weights")],
    distance: Annotated[float, About("inches from the charger", 0, 1000, usual=(6, 12, 18))],
) -> Revealed:
    """Whether troops that an evader uncovers are charged in its place."""
    rules = table.rules
    _check_enabled(rules)
    reach = ground.move_of(rules, Troops(weight=charger).kind(rules).name, "charge")
    table.log(f'The charge reaches {reach:g}", and they are {distance:g}" away.', RULE)
    return Revealed(distance <= reach)
