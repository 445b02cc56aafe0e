"""Amendment 4: horses that are not used to elephants or camels."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple

from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table
from warlore.games.vis.ground import beside_path, in_range, measured_from
from warlore.games.vis.morale import morale
from warlore.games.vis.position import Base, Moment, Position, Rectangle, morale_check
from warlore.games.vis.troops import HORSED, Beast, Troops

BEASTS = ("elephants", "camels")


class Fright(NamedTuple):
    disorder: bool
    check: bool


def shies(rules: Rules, troops: Troops, list_has: Sequence[str], beast: str) -> bool:
    """Whether these are horses that are not used to this beast."""
    if beast not in BEASTS or troops.kind(rules).arm not in HORSED or beast in list_has:
        return False
    return not (list_has and rules.beasts.familiar == "either")


def _at_once(rules: Rules, beast: str, charging: bool, first: bool) -> Fright:
    amended = rules.beasts.enabled
    return Fright(amended and charging, amended and beast == "elephants" and first)


def _fright(rules: Rules, horse: Base, beast: Base, charging: bool) -> Fright:
    """What would come of these two being near each other, that has not already."""
    arm, met = beast.kind(rules).arm, horse.elephants_met
    if not shies(rules, horse, horse.list_has, arm):
        return Fright(False, False)
    first = not met or (beast.id not in met and rules.beasts.first == "elephant")
    return _at_once(rules, arm, charging and not horse.disordered, first)


def first_fright(
    rules: Rules, position: Position, mover: Base, start: Rectangle, to: Rectangle, charging: bool
) -> Rectangle | None:
    """The first point of a move at which horses are upset: the mover's own, or those it nears."""
    reach = rules.beasts.range
    shares = [
        measured_from(rules, start).first_within(to, measured_from(rules, other.place), reach)
        for other in beside_path(start, to, reach, position.bases)
        if any(_fright(rules, mover, other, charging) + _fright(rules, other, mover, charging))
    ]
    share = min((share for share in shares if share is not None), default=None)
    return None if share is None else start.part_way(start.placed(to.centre), share)


def _too_near(rules: Rules, position: Position, mover: str = "") -> Iterator[tuple[Base, Base]]:
    """Each base of horses with each beast that it shies from; of the mover's pairs, if named."""
    horses = [base for base in position.bases if base.kind(rules).arm in HORSED]
    for beast in position.bases:
        if (arm := beast.kind(rules).arm) in BEASTS:
            paired = (horse for horse in horses if mover in ("", beast.id, horse.id))
            shy = (horse for horse in paired if shies(rules, horse, horse.list_has, arm))
            yield from ((horse, beast) for horse in in_range(rules, beast, rules.beasts.range, shy))


def startle(table: Table, position: Position, moment: Moment) -> Position:
    """Upset the horses that are now near beasts. `how` is "charging" during charges."""
    rules, scale, checks = table.rules, position.scale, []
    for seen, beast in _too_near(rules, position, moment.piece):
        horse = position.base(seen.id)
        fright = _fright(rules, horse, beast, moment.how == "charging")
        near = f"{horse}, at {scale.spot(horse.place)}, is within {scale(rules.beasts.range)}"
        if fright.disorder:
            table.log(f"{near} of {beast}, and is disordered at once.", "Amendment 4a")
            position = position.change(horse, disordered=True)
        if fright.check:
            table.log(f"{near} of {beast} for the first time.", "Amendment 4b")
            position = position.change(horse, elephants_met=(*horse.elephants_met, beast.id))
            checks += morale_check(horse, "elephants")
    return position.then(*checks)


def after_movement(table: Table, position: Position, moment: Moment) -> Position:
    """Outside charges, the disorder waits for the end of movement."""
    for horse, beast in _too_near(table.rules, position):
        if not position.base(horse.id).disordered:
            table.log(f"{horse} ends the movement near {beast}, and is disordered.", "Amendment 4")
            position = position.change(horse, disordered=True)
    return position


class Upset(Outcome, frozen=True):
    disordered: Literal["no", "after-movement", "at-once"]
    morale: Annotated[Literal["no-check", "passed", "failed"], About(bad=("failed",))]


@procedure
def beasts(
    table: Table,
    weight: Annotated[str, About("the base's weight", rows="weights", usual=("HC", "LCh", "MI"))],
    beast: Annotated[Beast, About("what it comes near")],
    distance: Annotated[float, About("how near, in inches", 0, 1000, usual=(5, 9, 10))],
    strength: Annotated[int, About("the base's strength", 1, 100, usual=(6, 8, 12))] = 8,
    list_has: Annotated[tuple[Beast, ...], About("the beasts in its own army list")] = (),
    charging: Annotated[bool, About("this is during charges")] = True,
    first: Annotated[bool, About("it has not been near elephants before")] = True,
) -> Upset:
    """What comes of bringing a base near elephants or camels."""
    rules = table.rules
    if not shies(rules, Troops(weight=weight), list_has, beast) or distance > rules.beasts.range:
        table.log("No horses are upset.", "Amendment 4")
        return Upset("no", "no-check")
    fright = _at_once(rules, beast, charging, first)
    when = "at once" if fright.disorder else "at the end of movement"
    table.log(f"The horses are disordered {when}.", "Amendment 4a")
    disordered: Literal["at-once", "after-movement"] = (
        "at-once" if fright.disorder else "after-movement"
    )
    if not fright.check:
        return Upset(disordered, "no-check")
    table.log("They check morale, as disordered.", "Amendment 4b")
    return Upset(disordered, "passed" if morale(table, strength, True).passed else "failed")
