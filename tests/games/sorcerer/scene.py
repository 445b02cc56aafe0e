"""Small positions, played with the dice that a test names."""

from pathlib import Path
from random import Random

import pytest

from warlore.board.hex import hex_at
from warlore.dice import SeededDice, ThrownDice
from warlore.engine.convert import build
from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.referee import Referee, choice_at
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput
from warlore.games.sorcerer import GAME
from warlore.games.sorcerer.colours import LETTERS
from warlore.games.sorcerer.orders import EndPhase
from warlore.games.sorcerer.world import World

PLAY = GAME.play
EXAMPLES = Path(__file__).parents[3] / "examples" / "sorcerer"
SOUTH, SOUTH_WEST, NORTH_WEST, NORTH, NORTH_EAST, SOUTH_EAST = range(1, 7)
BLUE, GREEN, YELLOW, ORANGE, RED, PURPLE = range(1, 7)


def start(rules, files=(), swapped=False, **setup):
    return PLAY.start(build(PLAY.setup, setup), files, rules, swapped)


def bot_game(seed, bots, book=GAME.rulebook, **setup):
    """The last position, the verdict and the log."""
    rules, random = Rules(book), Random(f"bots {seed}")

    def policy(state, choice):
        return PLAY.bots[bots[choice.player]](state, choice, rules, random)

    referee = Referee(rules, SeededDice(seed), policy)
    return *referee.finish(start(rules, (), seed % 2 == 1, **setup)), referee.lines


class Scene:
    """A 20 by 20 map of one colour but for `hexes`. Each army is scenario lines joined by `;`.

    Pieces are numbered in the order given. Each side also has a human in a far corner.
    """

    def __init__(self, *armies, ground="orange", hexes=None, more="", house=None, knows="all"):
        hexes = hexes or {}
        text = ["turns 20", more.replace(";", "\n"), " ".join(map(str, range(1, 21)))]
        for row in range(1, 21):
            cells = (LETTERS[hexes.get(hex_at(column, row), ground)] for column in range(1, 21))
            text.append(f"{row} {' '.join(cells)}")
        armies = (*armies, "")[: max(2, len(armies))]
        for side, army in enumerate(armies):
            text += [f"side {'ABC'[side]}", f"knows {knows}", *army.split(";"), "human at 0101"]
        self.rules = Rules(amended(GAME.rulebook, house or {}))
        world = World(start(self.rules, [File("scene", "\n".join(text).encode())]), self.rules)
        pieces = sorted([*world.units.values(), *world.vortices.values()], key=_number)
        world.units, world.vortices, world.counters = {}, {}, 0
        for piece in sorted(pieces, key=lambda piece: piece.hex == "0101"):
            if piece.name[0] == "V":
                world.add_vortex(piece.side, piece.hex, piece.colour)
                continue
            hex = ("0120", "2020", "2001")[piece.side] if piece.hex == "0101" else piece.hex
            unit = world.add_unit(self.rules.units[piece.kind], piece.side, hex, piece.colours)
            world.change(unit, depleted=piece.depleted)
        self.state, self.log = world.position(), []

    @property
    def world(self):
        return World(self.state, self.rules)

    @property
    def choice(self):
        return choice_at(self.state, self.rules)

    @property
    def vortices(self):
        return {vortex.name: vortex.hex for vortex in self.state.vortices}

    def __getitem__(self, name):
        return self.world.units.get(name)

    def set(self, name, **changes):
        world = self.world
        world.change(world.units[name], **changes)
        self.state = world.position()
        return self

    def _step(self, dice, action=None):
        referee = Referee(self.rules, dice, lambda state, choice: action)
        self.state = referee.step(self.state)
        self.log += referee.lines

    def do(self, action, *faces):
        """One action, which must use exactly these dice."""
        dice = ThrownDice(faces)
        self._step(dice, action)
        dice.finish()
        return self

    def refuses(self, action, reason):
        with pytest.raises(BadInput, match=reason):
            self.choice.check(action)
        return self

    def run(self, until, *faces, answers=()):
        """End the magic phase, and play on to a later one with exactly these dice."""
        dice, answers = ThrownDice(faces), [EndPhase(), *answers]
        while True:
            self._step(dice, answers.pop(0) if self.choice else None)
            if self.state.phase in (until, "over"):
                break
        dice.finish()
        assert not answers
        return self

    def drift(self, *faces, answers=()):
        return self.run("attrition", *faces, answers=answers)

    def pass_turn(self, *faces):
        """To the next player's magic phase. After the given dice, chits fall on blue and green."""
        self.run("attrition", *faces)
        self._step(ThrownDice([BLUE, GREEN]))
        while self.state.phase not in ("magic", "over"):
            self._step(ThrownDice([]))
        return self

    def cites(self, case):
        return any(case in line.rule.split(", ") for line in self.log)


def _number(piece):
    return int(piece.name[1:])
