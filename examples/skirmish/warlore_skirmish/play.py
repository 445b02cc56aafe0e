from typing import Annotated

from msgspec import Struct

from warlore import About, Action, Play, Report, State, Text, Verdict, random_bot
from warlore_skirmish.procedures import volley


class Fire(Action, frozen=True):
    balls: int


class Bands(State, frozen=True):
    men: tuple[int, int]
    firing: int

    def step(self, table):
        us, them = self.firing, 1 - self.firing
        if not all(self.men):
            return Verdict(None if not any(self.men) else self.men.index(max(self.men)), "a rout")
        order = table.choose("How many extra balls?", [Fire(n) for n in range(3)], player=us)
        fired = volley(table, self.men[us], order.balls)
        men = {us: self.men[us] - fired.burst, them: max(0, self.men[them] - fired.hits)}
        return Bands((men[0], men[1]), them)


class Setup(Struct):
    men: Annotated[int, About("in each band", 1, 50)] = 10


class Skirmish(Play[Bands]):
    state, setup, actions = Bands, Setup, (Fire,)
    bots = {"random": random_bot}  # noqa: RUF012

    def start(self, setup, files, rules, swapped=False):
        return Bands((setup.men, setup.men), firing=int(swapped))

    def players(self, state):
        return "Red", "Blue"

    def describe(self, state, rules, viewer):
        return Report("The bands", [Text(f"Red has {state.men[0]} men, Blue {state.men[1]}.")])

    def tally(self, state):
        return {"men left": state.men}
