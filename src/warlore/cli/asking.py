"""Commands that ask about one rule, or some dice."""

import re
from typing import Annotated

from cyclopts import Parameter

from warlore.cli.options import BY_THE_BOOK, ON_SCREEN, Flag, Houses, Output, thrown_dice
from warlore.cli.output import show
from warlore.engine import registry
from warlore.errors import BadInput, unknown
from warlore.lab import answers


def rules(
    name: str | None = None,
    /,
    *,
    commands: Flag = False,
    houses: Houses = BY_THE_BOOK,
    output: Output = ON_SCREEN,
) -> int:
    """List procedures, parameters, values, readings and their origins.

    Args:
        name: A game, one of its procedures, or a rulebook key.
        commands: For a game, also find the command that runs each rule.
    """
    from warlore.lab import reference

    if name is None:
        if houses != BY_THE_BOOK:
            raise BadInput("name the game that these house rules are for: warlore rules GAME")
        return show(reference.games_report(), output)
    if "." in name:
        for game in registry.games():
            if (key := name.removeprefix(f"{game.name}.")) in game.rulebook.entries and (
                key not in game.procedures
            ):
                return show(reference.entry_report(houses.book(game), key), output)
        game, procedure = registry.procedure(name)
        return show(reference.procedure_report(game, procedure, houses.book(game)), output)
    game = registry.game(name)
    return show(reference.game_report(game, houses.book(game), commands), output)


def odds(
    procedure: str,
    /,
    *parameters: str,
    fields: Annotated[str | None, Parameter(name="--show")] = None,
    houses: Houses = BY_THE_BOOK,
    output: Output = ON_SCREEN,
) -> int:
    """The exact odds of a rule.

    Args:
        procedure: Such as warhammer.winds. `warlore rules` lists them.
        parameters: Each as name=value.
        fields: One outcome field to show, or two against each other: power,dispel.
    """
    question = houses.question(procedure, parameters)
    return show(answers.odds_report(question, fields.split(",") if fields else ()), output)


def roll(
    procedure: str,
    /,
    *parameters: str,
    seed: int | None = None,
    dice: str | None = None,
    houses: Houses = BY_THE_BOOK,
    output: Output = ON_SCREEN,
) -> int:
    """Referee a rule once.

    Args:
        procedure: Such as vis.challenge. `warlore rules` lists them.
        parameters: Each as name=value.
        seed: The same seed gives the same roll.
        dice: The dice really thrown, in order: 6,4,2.
    """
    question = houses.question(procedure, parameters)
    return show(answers.roll_report(question, seed, thrown_dice(dice, seed)), output)


def solve(
    procedure: str, /, *parameters: str, houses: Houses = BY_THE_BOOK, output: Output = ON_SCREEN
) -> int:
    """The best play in a rule that has choices.

    Args:
        procedure: `warlore rules` lists them.
        parameters: Each as name=value.
    """
    return show(answers.solve_report(houses.question(procedure, parameters)), output)


def dice(
    *expressions: Annotated[str, Parameter(allow_leading_hyphen=True)],
    roll: Flag = False,
    seed: int | None = None,
    dice: str | None = None,
    output: Output = ON_SCREEN,
) -> int:
    """The exact odds of any dice mechanic.

    Args:
        expressions: Each in quotes, such as "4d6kh3". Several are shown side by side.
        roll: Roll it once, and show the faces.
        seed: Roll it; the same seed gives the same roll.
        dice: Read it from the dice really thrown: 6,4,2.
    """
    if option := next((text for text in expressions if re.match("--[a-z]{3}", text)), None):
        raise unknown("option", option, ["--json", "--csv", "--out", "--roll", "--seed", "--dice"])
    if roll or seed is not None or dice is not None:
        return show(answers.dice_roll_report(expressions, seed, thrown_dice(dice, seed)), output)
    every = answers.dice_odds(expressions)
    return show(answers.dice_report(every, every_fraction=output != ON_SCREEN), output)
