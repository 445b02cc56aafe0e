"""Melees and officer casualties: what the amendments change. The results come from the book."""

from warlore.engine.table import Table
from warlore.games.vis import halt
from warlore.games.vis.actions import Melee
from warlore.games.vis.deeds import BOOK, ask, ask_number
from warlore.games.vis.ground import engaged_with, in_range
from warlore.games.vis.morale import weakened
from warlore.games.vis.position import (
    Base,
    Moment,
    Position,
    condition,
    magic_before,
    morale_check,
)


def melee(base: Base, enemy: Base, how: str = "") -> list[Moment]:
    """`how` is "halt" if the enemy receives this base's charge at the halt."""
    pause = magic_before("any", base.side, base.id, enemy.id)
    return [*pause, Moment("melee", base.side, base.id, enemy.id, how)]


def _fighter(position: Position, base: Base) -> str:
    bonus = position.modified(0, "melee", base)
    notes = [f"strength {base.strength}", *condition(base), *[f"{bonus:+} by magic"] * bool(bonus)]
    return f"{base}, {', '.join(notes)}"


def fight(table: Table, position: Position, moment: Moment) -> Position:
    first, second = position.base(moment.piece), position.base(moment.other)
    if second not in engaged_with(position, first):
        return position
    told, rule = f"Melee: {_fighter(position, first)}, against {_fighter(position, second)}.", BOOK
    if moment.how == "halt" and table.rules.halt.enabled:
        told, rule = f"{told} {second} {halt.fights_at(table.rules, second, first)}.", halt.RULE
    elif moment.how == "halt":
        told += f" {second} has the book's own penalty for receiving at the halt."
    answers = [Melee(1, 2, "second"), Melee(2, 1, "first"), Melee(1, 1), Melee(0, 0)]
    result = ask(table, moment.side, f"{told} What is the book's result?", answers)
    table.log(told, rule)
    position = weakened(table, position, first, result.first, BOOK)
    position = weakened(table, position, second, result.second, BOOK)
    if result.beaten == "neither":
        table.log("Neither is beaten.", BOOK)
        return position
    beaten = first if result.beaten == "first" else second
    table.log(f"{beaten} loses the melee.", BOOK)
    return position.then(*morale_check(beaten, "combat"))


def officer_casualty(table: Table, position: Position, moment: Moment) -> Position:
    """An enemy met in single combat this turn does not count as near."""
    officer, reach = position.officer(moment.piece), table.rules.casualties.range
    enemies = (piece for piece in position.pieces() if piece.side != officer.side)
    near = list(in_range(table.rules, officer, reach, enemies))
    if dangers := ", ".join(str(enemy) for enemy in near if enemy.id not in officer.fought):
        told = f"Officer Casualties: {officer} is near {dangers}."
        prompt = f"{told} What strength does the book's test take off?"
        loss = ask_number(table, officer.side, prompt, (0, 1, 2))
        table.log(f"{told}{'' if loss else ' No harm is done.'}", BOOK)
        return weakened(table, position, officer, loss, BOOK)
    if near:
        told = f"{officer} takes no casualty test for being near {near[0]} after their challenge."
        table.log(told, "Vis Magica, Challenges")
    return position
