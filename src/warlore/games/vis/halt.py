"""Amendment 2: receiving a charge at the halt."""

from fractions import Fraction
from typing import Annotated

from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.vis.troops import HORSED, OrderCode, Spirit, Troops, read_weapons

RULE = "Amendment 2"


def _arm(rules: Rules, troops: Troops) -> str:
    arm = troops.kind(rules).arm
    return "cavalry" if arm == "camels" and rules.halt.camels_are_cavalry else arm


def ready_pikemen(rules: Rules, troops: Troops) -> bool:
    return (
        troops.order == "CO"
        and troops.kind(rules).arm == "infantry"
        and not troops.disordered
        and troops.morale == "good"
        and any(rules.weapons[code].pikes for code in troops.weapons)
    )


def multiplier(rules: Rules, defender: Troops, charger: Troops) -> tuple[float, str]:
    """What the defender fights at, and the line of the table that says so."""
    ours, theirs = _arm(rules, defender), _arm(rules, charger)
    if ours in ("cavalry", "chariots", "elephants"):
        return rules.halt.horse, f"{ours} at the halt"
    if ours == theirs == "infantry":
        return rules.halt.foot_against_foot, "infantry receiving infantry"
    if ready_pikemen(rules, defender) and (
        theirs in HORSED or (theirs == "elephants" and rules.halt.elephants_are_mounted)
    ):
        return rules.halt.ready_pikes, "ready pikemen receiving mounted troops"
    return rules.halt.others, "no change for these troops"


def fights_at(rules: Rules, defender: Troops, charger: Troops) -> str:
    times, reason = multiplier(rules, defender, charger)
    return f"fights at ×{Fraction(times).limit_denominator(100)} ({reason})"


class Received(Outcome, frozen=True):
    multiplier: Annotated[float, About("to the defender's fighting", good=True)]


@procedure
def halt(
    table: Table,
    defender: Annotated[str, About("the charged base's weight", rows="weights")],
    charger: Annotated[str, About("the charger's weight", rows="weights")],
    order: OrderCode = "CO",
    weapons: Annotated[str, About("the defender's weapon codes", usual=("", "PI"))] = "",
    disordered: bool = False,
    morale: Spirit = "good",
) -> Received:
    """The multiplier for a base that receives a charge at the halt."""
    rules = table.rules
    if not rules.halt.enabled:
        raise Illegal("this amendment is switched off: use the book's own penalty", RULE)
    arms = read_weapons(rules, weapons)
    ours = Troops(weight=defender, order=order, weapons=arms, disordered=disordered, morale=morale)
    theirs = Troops(weight=charger)
    table.log(f"The melee is at once. The defender {fights_at(rules, ours, theirs)}.", RULE)
    return Received(multiplier(rules, ours, theirs)[0])
