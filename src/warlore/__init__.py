"""A workbench for tabletop wargame rules: a rule is written once, and run four ways.

>>> ask("warhammer.winds", points=2500).odds().chance(power=7)
Fraction(1, 4)
"""

from warlore import dice
from warlore.dice import D3, D6, d
from warlore.engine.conformance import check_game, check_play, check_procedure
from warlore.engine.fields import About
from warlore.engine.files import File
from warlore.engine.game import Example, Game, Job, Play, Verdict, command, random_bot
from warlore.engine.procedure import procedure
from warlore.engine.question import Question, ask
from warlore.engine.report import Grid, Report, Text
from warlore.engine.rulebook import Row, Rules
from warlore.engine.table import Action, Outcome, State, Table
from warlore.errors import BadInput, Illegal, TooBig

__all__ = [
    "D3",
    "D6",
    "About",
    "Action",
    "BadInput",
    "Example",
    "File",
    "Game",
    "Grid",
    "Illegal",
    "Job",
    "Outcome",
    "Play",
    "Question",
    "Report",
    "Row",
    "Rules",
    "State",
    "Table",
    "Text",
    "TooBig",
    "Verdict",
    "ask",
    "check_game",
    "check_play",
    "check_procedure",
    "command",
    "d",
    "dice",
    "procedure",
    "random_bot",
]
