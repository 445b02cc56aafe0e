"""The morale check, and the losses that call for one."""

from typing import Annotated

from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.table import Outcome, Table
from warlore.games.vis.deeds import ask_number
from warlore.games.vis.position import Base, Moment, Officer, Position

RULE = "Vis Magica, section 10"
GROUND = "Vis Magica, Ground Magic"
CAUSES = {
    "combat": "after combat",
    "elephants": "on meeting elephants",
    "grounded": "to take off",
    "book": "as the book requires",
}

Strength = Annotated[int, About("the base's strength now", 0, 100, usual=range(2, 15))]
Modifier = Annotated[int, About("the book's modifiers for the situation", -100, 100)]


class Morale(Outcome, frozen=True):
    passed: Annotated[bool, About(good=True)]


@procedure
def morale(
    table: Table, strength: Strength, disordered: bool = False, modifier: Modifier = 0
) -> Morale:
    """A base's morale check."""
    rules = table.rules.morale
    target = strength + modifier + (rules.disordered if disordered else 0)
    roll = table.roll(rules.roll, "morale")
    passed = roll <= rules.always_passes or roll < min(target, rules.always_fails)
    table.log(f"{roll}, needing under {target}: {'passed' if passed else 'failed'}.", RULE)
    return Morale(passed)


def _as_disordered(base: Base, cause: str) -> bool:
    return base.disordered or cause == "elephants"


def passes(table: Table, position: Position, moment: Moment, modifier: int) -> bool:
    base = position.base(moment.piece)
    modifier = int(position.modified(modifier, "morale", base))
    return morale(table, base.strength, _as_disordered(base, moment.how), modifier).passed


def check_morale(table: Table, position: Position, moment: Moment) -> Position:
    base, cause, rules = position.base(moment.piece), moment.how, table.rules
    if base.morale == "routed" or (cause == "grounded" and not base.grounded):
        return position
    state = ", as disordered" if _as_disordered(base, cause) else ""
    what = f"{base} checks morale {CAUSES[cause]}, at strength {base.strength}{state}"
    prompt = f"{what}. What other modifiers does the book give?"
    modifier = ask_number(table, base.side, prompt, (0, -1, -2, 1), least=-100)
    table.log(f"{what}{f', with {modifier:+} from the book' if modifier else ''}.", RULE)
    passed = passes(table, position, moment, modifier)
    if cause == "grounded":
        table.log(f"{base} {'takes off again' if passed else 'stays on the ground'}.", GROUND)
        position = position.change(base, grounded=not passed)
    if passed or (cause == "grounded" and not rules.ground.failure_shakes):
        return position
    had = base.strength + base.lost_this_phase
    if cause == "combat" and base.lost_this_phase >= had * rules.morale.routing_loss:
        worse = "routed"
    else:
        worse = "shaken" if base.morale == "good" else rules.morale.shaken_fails
    table.log(f"{base} is {worse}.", RULE)
    return position.change(base, morale=worse)


def weakened(
    table: Table, position: Position, piece: Base | Officer, loss: int, rule: str
) -> Position:
    """Take strength off a piece. With none left, it is lost."""
    if loss <= 0:
        return position
    if loss >= piece.strength:
        if isinstance(piece, Base) and table.rules.troops.at_zero == "routed":
            table.log(f"{piece} has no strength left, and routs.", rule)
            return position.change(piece, strength=0, morale="routed")
        table.log(f"{piece} has no strength left, and is removed.", rule)
        return position.without(piece)
    table.log(f"{piece} loses {loss} strength, leaving {piece.strength - loss}.", rule)
    if isinstance(piece, Base):
        position = position.change(piece, lost_this_phase=piece.lost_this_phase + loss)
    return position.change(piece, strength=piece.strength - loss)
