"""Amendment 5: scouting strength, by weight."""

import re
from typing import Annotated

from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.vis.deeds import BOOK, ask_number
from warlore.games.vis.position import LeaderBase, Moment, Position
from warlore.games.vis.troops import Troops, read_order, read_weight, weights

RULE = "Amendment 5"


def scouts(rules: Rules, troops: Troops) -> int:
    """One base's scouting strength. A mixed base scouts at its lightest."""
    kind = weights(rules, troops.weight)[0]
    strength: int = rules.scouting.strength.get(kind.name, 0)
    if kind.name not in rules.scouting.strength:
        if kind.knights:
            strength = rules.scouting.knights
        elif kind.arm == "infantry" and kind.grade == 1:
            skirmishing = (troops.order or rules.scouting.light_foot_order) == "SO"
            strength = rules.scouting.skirmishers if skirmishing else 0
    return strength


def _hidden_scouts(rules: Rules, brigade: LeaderBase) -> int:
    """Both players are shown which values were read, so the same are read whatever it holds."""
    _ = rules.scouting.knights
    unseen = Rules(rules.rulebook)
    return sum(scouts(unseen, base) for base in brigade.bases)


def count_scouts(table: Table, position: Position, moment: Moment) -> Position:
    """Only the total is told, so that the Leader Bases keep their secrets."""
    rules, side, name = table.rules, moment.side, position.armies[moment.side].name
    if rules.scouting.enabled:
        total = sum(scouts(rules, base) for base in position.bases_of(side))
        total += sum(_hidden_scouts(rules, held) for held in position.hidden if held.side == side)
    else:
        prompt = f"What is the scouting strength of {name}, by the book?"
        total = ask_number(table, side, prompt, range(0, 13, 2))
    table.log(f"{name}: scouting strength {total}.", RULE if rules.scouting.enabled else BOOK)
    return position


class Scouting(Outcome, frozen=True):
    strength: Annotated[int, About("the scouting strength", good=True)]


_ARMIES = (("LC", "HC"), ("LC", "M/LC", "HC", "LCh"), ("KN", "SO-LI", "OO-LI", "MI"))


@procedure
def scouting(
    table: Table,
    bases: Annotated[
        tuple[str, ...], About("each base's weight; an order may lead it: OO-LI", usual=_ARMIES)
    ],
) -> Scouting:
    """The scouting strength of some bases."""
    rules, total = table.rules, 0
    if not rules.scouting.enabled:
        raise Illegal("this amendment is switched off: count by order, from the book", RULE)
    for text in bases:
        ordered = re.fullmatch(r"([COS]O|\dH)[\s:_-]*(.+)", text, re.IGNORECASE)
        order, weight = ordered.groups() if ordered and text not in rules.weights else ("", text)
        troops = Troops(order=read_order(order), weight=read_weight(rules, weight))
        total += scouts(rules, troops)
        table.log(f"{troops.codes} scouts {scouts(rules, troops)}.", RULE)
    return Scouting(total)
