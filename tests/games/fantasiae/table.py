"""Set-up positions, played with dice of the test's choosing."""

from pathlib import Path

import tomli_w

from warlore.dice import ThrownDice
from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.referee import Referee, choice_at
from warlore.engine.rulebook import Rules
from warlore.games.fantasiae import GAME
from warlore.games.fantasiae.actions import Done
from warlore.games.fantasiae.positions import read_position

EXAMPLES = Path(__file__).parents[3] / "examples" / "fantasiae"
RITUALS = ["Fear", "Command Indecision", "Wizard Blast", "Nature's Wrath", "Drowsy"]


def el(kind, x, y, **more):
    return {"type": kind, "x": x, "y": y, **more}


def mage(x=10, y=10, level=3, **more):
    return el("Mage", x, y, level=level, **more)


class Setup:
    """Our army faces up and has the bound; theirs faces down."""

    def __init__(self, ours, theirs, phase="magic", pips=(6,), house=None, **more):
        both = {"rituals": more.pop("rituals", RITUALS), "break_point": more.pop("breaks", 99)}
        armies = [{"element": elements, **both} for elements in (ours, theirs)]
        data = {"army": armies, "phase": phase, "pips": list(pips), "depth": 20, **more}
        self.rules = Rules(amended(GAME.rulebook, house or {}))
        self.state = read_position(File("position.toml", tomli_w.dumps(data).encode()), self.rules)
        self.log = ""

    def __getitem__(self, name):
        return next(element for element in self.state.elements if element.name == name)

    def at(self, name):
        base = self[name].base
        return round(base.x, 3), round(base.y, 3)

    def do(self, action=None, *faces):
        """One step, which must use exactly these dice."""
        dice = ThrownDice(faces)
        referee = Referee(self.rules, dice, lambda state, choice: action)
        self.state = referee.step(self.state)
        dice.finish()
        self.log = "\n".join(map(str, referee.lines))
        return self

    def next_bound(self, *pips):
        while self.state.phase != "pips":
            self.do(Done())
        return self.do(None, *pips)

    @property
    def choice(self):
        return choice_at(self.state, self.rules)

    def forecast(self, action):
        return GAME.play.forecast(self.state, action, self.rules)
