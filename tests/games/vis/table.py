"""Sets up a position and plays it as two people at a terminal would."""

import shlex

import tomli_w

from warlore import File, Outcome, Rules
from warlore.engine.convert import build, pairs
from warlore.engine.house import amended
from warlore.engine.referee import Referee, choice_at
from warlore.games.vis import GAME

ACTIONS = {kind.__struct_config__.tag: kind for kind in GAME.play.actions}
ALL_SCHOOLS = ["air", "earth", "fire", "water", "void"]


def base(codes, x, y, **more):
    """`codes` are order, weight and weapons: "SO LI BO". Army A faces up, to smaller y."""
    return {"troops": codes, "at": [x, y], "orders": "attack", **more}


def officer(rank, x, y, strength=4, **more):
    return {"name": rank, "rank": rank, "strength": strength, "at": [x, y], **more}


def magician(schools=ALL_SCHOOLS, magic=10, x=95, y=95):
    return officer("magician", x, y, schools=schools, magic=magic)


def brigade(x, y, *codes, **more):
    return {"at": [x, y], "bases": list(codes), **more}


def _army(name, pieces, more):
    bases = [piece for piece in pieces if "troops" in piece]
    brigades = [piece for piece in pieces if "bases" in piece]
    kinds = {b["troops"] for b in bases} | {codes for b in brigades for codes in b["bases"]}
    troops = [
        {"name": kind, "order": order, "weight": weight, "weapons": weapons, "strength": 8}
        for kind in sorted(kinds)
        for order, weight, *weapons in [kind.split()]
    ]
    officers = [piece for piece in pieces if "rank" in piece]
    army = {"name": name, "base": bases, "brigade": brigades, "officer": officers, **more}
    return army | {"troops": troops + more.get("troops", [])}


def scenario(ours, theirs, army=None, **more):
    armies = [_army("Blue", ours, army or {}), _army("Red", theirs, {})]
    written = {"width": 100, "depth": 100, "turns": 3, "army": armies, **more}
    return File("test.toml", tomli_w.dumps(written).encode())


def read(line):
    name, *words = shlex.split(line)
    in_order = zip(
        ACTIONS[name].__struct_fields__, (w for w in words if "=" not in w), strict=False
    )
    return build(ACTIONS[name], dict(in_order) | pairs(word for word in words if "=" in word))


class Game:
    """Dice come from `dice`, and are 3s once that is empty."""

    def __init__(self, ours=(), theirs=(), house=None, setup=None, **more):
        self.rules = Rules(amended(GAME.rulebook, house or {}))
        files = [scenario(ours, theirs, **more)] if ours else []
        self.state = GAME.play.start(build(GAME.play.setup, setup or {}), files, self.rules)
        self.dice, self.log, self.verdict, self.asked = [], [], None, []
        self._play_on(None)

    def throw(self, die, count):
        return [self.dice.pop(0) if self.dice else 3 for _ in range(count)]

    def _play_on(self, action):
        referee = Referee(self.rules, self, lambda *_: action)
        state = referee.step(self.state) if action else self.state
        while not isinstance(state, Outcome):
            self.state, self.choice = state, choice_at(state, self.rules)
            if self.choice:
                self.asked.append((state.phase, self.now))
                break
            state = referee.step(state)
        else:
            self.verdict, self.choice = state, None
        self.log += map(str, referee.lines)

    @property
    def now(self):
        return self.state.agenda[0].name

    @property
    def options(self):
        return [str(option) for option in self.choice.options]

    def __getitem__(self, name):
        return self.state.find(name)

    def do(self, *lines, dice=()):
        self.dice += dice
        for line in lines:
            self._play_on(read(line))
        return self

    def until(self, moment, side=None):
        """Do as little as may be until this comes up."""
        while self.now != moment or side not in (None, self.choice.player):
            assert self.choice, f"{moment} never came up"
            passing = [o for o in self.choice.options if str(o) in ("done", "result 0")]
            self._play_on((passing or self.choice.options)[-1])
        return self

    def charge(self, *lines):
        """Declare these charges for Blue, and none for Red."""
        self.until("charges", 0).do(*(f"charge {line}" for line in lines))
        while self.now == "charges":
            self.do("done")
        return self

    def transcript(self, script):
        """Each line is an action, and after a bar the dice that it leads to."""
        told = list(self.log)
        for line in script:
            action, _, dice = line.partition("|")
            since, asked = len(self.log), self.choice
            self.do(action, dice=map(int, dice.split()))
            assert not self.dice, f"dice are left over after {line}"
            name = self.state.armies[asked.player].name
            told += [f"? {name}: {asked.prompt}", f"> {line}", *self.log[since:]]
        return told

    def told(self, words):
        return [line for line in self.log if words in line]
