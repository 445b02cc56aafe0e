"""A whole battle, refereed for two players who have the book."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import dist
from typing import Any

from warlore.engine.branches import chances
from warlore.engine.files import File
from warlore.engine.game import Play, Progress, quietly
from warlore.engine.odds import Oddsmaker
from warlore.engine.referee import choice_at
from warlore.engine.report import Grid, Report, Text
from warlore.engine.rulebook import Rules
from warlore.engine.solver import Solver
from warlore.engine.table import Action
from warlore.errors import BadInput
from warlore.games.vis import drawing, ground, morale
from warlore.games.vis.actions import (
    ACTIONS,
    Accept,
    Cast,
    Challenge,
    Charge,
    Move,
    Order,
    Place,
    Result,
    Shoot,
)
from warlore.games.vis.challenges import LIFE, Answering, SingleCombat
from warlore.games.vis.position import Officer, Piece, Rectangle
from warlore.games.vis.scenario import Setup, read_scenario, shipped
from warlore.games.vis.turn import Battle


def _combat_odds(rules: Rules, officer: Officer, enemy: Officer) -> dict[str, Fraction]:
    told: dict[str, Fraction] = defaultdict(Fraction)
    odds = Oddsmaker(rules).odds(SingleCombat(officer.strength, enemy.strength))
    for end, chance in odds.outcomes.items():
        winner = {"a": f"{officer} wins", "b": f"{enemy} wins", "none": "nobody wins"}[end.winner]
        dead = [f"{one} falls" for one, left in ((officer, end.a), (enemy, end.b)) if not left]
        told["; ".join([winner, *dead])] += chance
    return dict(sorted(told.items(), key=lambda result: -result[1]))


def _meanings(battle: Battle, rules: Rules, piece: Piece, x: float, y: float) -> Iterator[Action]:
    """Everything that pointing here might mean, legal or not."""
    for other in ground.within(Rectangle(x, y, 0, 0.5, 0.5), 0, list(battle.pieces())[::-1]):
        yield from (kind(piece.id, other.id) for kind in (Charge, Shoot, Challenge))
        yield from (Order(piece.id, other.id, orders) for orders in rules.orders)
        if isinstance(piece, Officer) and piece.schools:
            for name in rules.schools:
                yield from (Cast(piece.id, name, other.id, reverse=back) for back in (False, True))
                yield from (Cast(piece.id, name, other.id, orders=new) for new in rules.orders)
    most = ground.distance_allowed(rules, battle, piece)
    heading = piece.place.placed(piece.place.centre, ground.towards(piece, (x, y)))
    to = heading.point(min(most, dist(piece.place.centre, (x, y))))
    yield Move(piece.id, *battle.scale.measured(to))
    yield Place(piece.id, *battle.scale.measured((x, y)))


class Vis(Play[Battle]):
    state = Battle
    setup = Setup
    actions = ACTIONS

    def start(
        self, setup: Setup, files: Sequence[File], rules: Rules, swapped: bool = False
    ) -> Battle:
        scenarios = [file for file in files if file.suffix == ".toml"]
        if files and len(scenarios) != 1:
            raise BadInput(
                "give one scenario, as a .toml file, with any army lists that it names. "
                "House rules go after --house"
            )
        sheets = [file for file in files if file not in scenarios]
        scenario = scenarios[0] if scenarios else shipped(setup.scenario)
        return read_scenario(scenario, rules, sheets, setup, swapped)

    def players(self, state: Battle) -> Sequence[str]:
        return [army.name for army in state.armies]

    def describe(self, state: Battle, rules: Rules, viewer: int) -> Report:
        return drawing.describe(state, rules, viewer)

    def draw(self, state: Battle, rules: Rules, viewer: int, picked: Sequence[str] = ()) -> str:
        return drawing.draw(state, rules, viewer, picked)

    def actions_at(
        self, state: Battle, rules: Rules, picked: Sequence[str], x: float, y: float
    ) -> Sequence[Action]:
        piece, choice = picked and state.find(picked[0]), choice_at(state, rules)
        if not piece or not choice:
            return ()
        return list(filter(choice.allows, _meanings(state, rules, piece, *state.scale.point(x, y))))

    def forecast(self, state: Battle, action: Any, rules: Rules) -> Mapping[str, Fraction]:
        moment = state.agenda[0]
        if isinstance(action, Challenge):
            fought = _combat_odds(rules, state.officer(action.officer), state.officer(action.enemy))
            return {f"If it is accepted: {words}": chance for words, chance in fought.items()}
        if isinstance(action, Accept):
            return _combat_odds(rules, state.officer(moment.piece), state.officer(moment.other))
        if isinstance(action, Result) and moment.name == "morale":
            passed = chances(
                lambda table: morale.passes(table, state, moment, action.number), rules
            )
            return {"passes" if ok else "fails": passed[ok] for ok in sorted(passed, reverse=True)}
        return {}

    def advise(self, state: Battle, rules: Rules, progress: Progress = quietly) -> Report:
        moment = state.agenda[0]
        if moment.name != "challenged":
            why = "There is advice only on answering a challenge: the rest turns on the book."
            return Report("No advice", [Text(why)])
        own, theirs = state.officer(moment.other), state.officer(moment.piece)
        options = Solver(rules).options(Answering(own.strength, theirs.strength, LIFE))
        rows = [(str(action), f"{float(value):+.2f}") for action, value in options]
        worth = f"His loss of strength less yours, with a death counted as {LIFE} more"
        grid = Grid(("Answer", "Worth"), rows, worth)
        best = str(options[0][0])
        return Report(f"{own} should {best}", [grid], {"best": best}, rules.assumptions())

    def tally(self, state: Battle) -> Mapping[str, Sequence[float]]:
        return {"turns": [state.turn]}
