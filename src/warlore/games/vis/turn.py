"""The sequence of play. A turn is an agenda of moments, and each rule may put more at its head."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from warlore.engine.game import Verdict
from warlore.engine.rulebook import Rules
from warlore.engine.table import Table
from warlore.games.vis import (
    beasts,
    challenges,
    charges,
    command,
    deployment,
    dismounting,
    evading,
    magic,
    melee,
    morale,
    movement,
    scouting,
    shooting,
    umpire,
)
from warlore.games.vis.deeds import Deed, decide
from warlore.games.vis.ground import engaged_with
from warlore.games.vis.position import COMMANDERS, Moment, Position, magic_before, morale_check

PHASES = ("mandatory", "command", "action")


class Menu(NamedTuple):
    """A step in which each side in turn does as much as it likes."""

    prompt: str
    deeds: tuple[type[Deed[Any]], ...]
    magic: str = "any"


MENUS = {
    "deployment": Menu(
        "Deploy any Leader Bases that you do not want hidden", (deployment.Deploying,), ""
    ),
    "spotting": Menu("Spot or deploy Leader Bases", (deployment.Spotting, deployment.Deploying)),
    "challenges": Menu("Issue challenges", (challenges.Challenging,), "command"),
    "orders": Menu("Issue orders", (command.Ordering,), "command"),
    "charges": Menu("Declare charges", (charges.Charging,)),
    "movement": Menu("Move", (movement.Moving, dismounting.Dismounting, dismounting.Mounting)),
    "fires": Menu("Shoot, under Moving Fires", (shooting.Shooting,)),
}


def opening() -> tuple[Moment, ...]:
    return (*(Moment("deployment", side) for side in (0, 1)), Moment("turn"))


def menu(table: Table, position: Position, moment: Moment) -> Position:
    """It is passed over when there is nothing to do in it, but every turn stops at movement."""
    step, again = MENUS[moment.name], position.then(moment)
    deeds = [deed(table, again, moment) for deed in step.deeds]
    if moment.name != "movement" and not any(deed.worth_asking() for deed in deeds):
        return position
    if step.magic:
        deeds.append(magic.Casting(table, again, replace(moment, how=step.magic)))
    deeds += umpire.corrections(table, again, moment)
    return decide(f"{step.prompt}.", deeds) or position


def begin_turn(table: Table, position: Position, moment: Moment) -> Position:
    rules, position = table.rules, magic.ended(table, position, "turn")
    if position.turn == position.last_turn:
        return position.then(Moment("victory"))
    officers = (
        replace(
            officer,
            moved=False,
            challenges=0,
            fought=(),
            magic_left=officer.magic
            if officer.magic and rules.magic.refills
            else officer.magic_left,
        )
        for officer in position.officers
    )
    return position.but(
        turn=position.turn + 1,
        bases=tuple(replace(base, moved=False, shot=False, fled=False) for base in position.bases),
        officers=tuple(officers),
        hidden=tuple(replace(brigade, moved=False, tries=0) for brigade in position.hidden),
    ).then(*(Moment("phase", how=phase) for phase in PHASES), moment)


def begin_phase(table: Table, position: Position, moment: Moment) -> Position:
    table.log(f"Turn {position.turn}: the {moment.how.title()} phase.")
    steps = (Moment("step", how=step) for step in getattr(table.rules.turn, moment.how))
    return position.but(phase=moment.how).then(*steps, Moment("phase done"))


def end_phase(table: Table, position: Position, moment: Moment) -> Position:
    if "orders" in getattr(table.rules.turn, position.phase):
        spent = (replace(officer, command_points=0) for officer in position.officers)
        position = position.but(officers=tuple(spent))
    bases = (replace(base, lost_this_phase=0) for base in position.bases)
    return magic.ended(table, position, "phase").but(bases=tuple(bases))


def _moments(rules: Rules, position: Position, step: str) -> Iterator[Moment]:
    first = {"first": 0, "second": 1}.get(rules.turn.first, (position.turn + 1) % 2)
    if step in MENUS:
        yield from (Moment(step, side) for side in (first, 1 - first))
    if step == "movement":
        yield Moment("after movement")
    elif step == "melees":
        for base in position.bases_of(first):
            for enemy in engaged_with(position, base):
                yield from melee.melee(base, enemy)
    elif step == "routs":
        for base in position.bases:
            if base.morale == "routed":
                yield Moment("rout", base.side, base.id)
            elif base.grounded:
                yield from morale_check(base, "grounded")
    elif step == "points":
        officers = (officer for officer in position.officers if officer.rank in COMMANDERS)
        yield from (Moment("points", officer.side, officer.id) for officer in officers)
        yield from magic_before("command", first)
    elif step == "casualties":
        yield from (Moment("casualty", officer.side, officer.id) for officer in position.officers)


def begin_step(table: Table, position: Position, moment: Moment) -> Position:
    return position.then(*_moments(table.rules, position, moment.how), Moment("step done"))


def end_step(table: Table, position: Position, moment: Moment) -> Position:
    bases = (replace(base, reaction="", evaded_from=None) for base in position.bases)
    return position.but(bases=tuple(bases))


SETTLED_BY: dict[str, Callable[[Table, Position, Moment], Position]] = {
    **dict.fromkeys(MENUS, menu),
    "turn": begin_turn,
    "phase": begin_phase,
    "phase done": end_phase,
    "step": begin_step,
    "step done": end_step,
    "scouting": scouting.count_scouts,
    "dismount": dismounting.offer_dismounting,
    "afoot": dismounting.dismount_as_usual,
    "melee": melee.fight,
    "rout": umpire.rout,
    "morale": morale.check_morale,
    "magic": magic.offer_magic,
    "spotting roll": deployment.roll_to_spot,
    "spotted": deployment.settle_spotting,
    "points": command.roll_points,
    "challenged": challenges.answer,
    "single combat": challenges.exchange,
    "far order": command.far_order,
    "obey": charges.obey,
    "charge": charges.run_charge,
    "react": charges.react,
    "contact": charges.contact,
    "evade": evading.flee,
    "evaded": evading.end_evade,
    "by hand": umpire.by_hand,
    "go": movement.go,
    "passed through": movement.passed_through,
    "startle": beasts.startle,
    "after movement": beasts.after_movement,
    "shot": shooting.settle_shot,
    "casualty": melee.officer_casualty,
    "victory": umpire.victory,
}


class Battle(Position, frozen=True, kw_only=True):
    def step(self, table: Table) -> Position | Verdict:
        moment, rest = self.agenda[0], self.but(agenda=self.agenda[1:])
        if moment.name == "end":
            winner = None if moment.number < 0 else moment.number
            return Verdict(winner, "as the players found by the book")
        if len(left := {b.side for b in self.bases} | {b.side for b in self.hidden}) < 2:
            return Verdict(min(left, default=None), "an army has no bases left")
        if all(self.find(name) for name in (moment.piece, moment.other) if name):
            return SETTLED_BY[moment.name](table, rest, moment)
        return rest
