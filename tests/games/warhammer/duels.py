"""Small duels for the tests, and a way to referee a battle with given dice."""

from functools import lru_cache
from random import Random
from statistics import fmean, stdev

import tomli_w

from warlore import File, Rules
from warlore.dice import SeededDice, ThrownDice
from warlore.engine.house import amended
from warlore.engine.referee import Referee, choice_at
from warlore.engine.solver import Solver
from warlore.games.warhammer import GAME, muster
from warlore.games.warhammer.advice import SOLVED_STAGES, best_bot, solution_of
from warlore.games.warhammer.armies import sources

# The general solver works in fractions through every state, so it is given fewer dice.
LIGHT_WINDS = {
    "winds.bands.standard": {"dice": "d{2,4}", "power": "w", "dispel": "w - 1"},
    "book.power": 1,
    "book.dispel": {"army": 1, "dwarfs": 2},
    "eighth.winds": {"power": "w", "dispel": "2"},
    "eighth.winds_dice": "d{2,3}",
    "eighth.pool_limit": 3,
}
HOUSES = [
    {},
    {"winds.retain_after_miscast": False, "miscast.seven": "level"},
    {"winds.retain_any_dice": False, "winds.retain_low": 2, "miscast.free_spell_margin": 1},
    {"casting.miscast_ones": 2, "casting.max_dice": 3, "miscast.seven": "pool"},
    {
        "casting.irresistible_miscasts": True,
        "casting.breaks_concentration": True,
        "tomb_kings.retain": True,
    },
    {"dispelling.adds_level": True, "casting.bound_use_dice": True, "dispelling.scrolls": False},
]
EXTRAS = ["warrior-priest", "tomb-prince", "tomb-king", "rune-of-balance", "rune-of-spellbinding"]


def rules_with(*houses):
    return Rules(amended(GAME.rulebook, *houses))


def duel_file(*armies, **terms):
    return File("duel.toml", tomli_w.dumps({**terms, "army": list(armies)}).encode())


def battle_of(*armies, book=None, form="duel", **terms):
    file = duel_file(*armies, **terms)
    return muster.from_files([file], book or rules_with(), muster.Agreed(), form)


def wizard(name, level, *spells, **more):
    return {"name": name, "level": level, "spells": list(spells), **more}


def random_army(random: Random, name: str):
    def spell():
        resistance = random.choice([0, 0, 0, 1])
        cast, worth = random.randint(3, 9), random.randint(1, 60)
        return {"cast": cast, "worth": worth, "resistance": resistance}

    army = {
        "name": name,
        "book": random.choice(["other", "other", "other", "dwarfs", "tomb-kings"]),
        "scrolls": random.choice([0, 0, 1]),
        "extra_power": random.choice([0, 0, 1]),
        "extra_dispel": random.choice([0, 0, 1]),
        "wizard": [
            wizard(f"{name}{number}", random.randint(1, 3), *(spell() for _ in range(spells)))
            for number, spells in enumerate(random.choice([(1,), (2,), (1, 1), (1, 0), ()]))
        ],
    }
    match random.randrange(5):
        case 0:
            army["bound"] = [{"name": f"{name}'s ring", "power": random.randint(3, 5)}]
        case 1:
            army["extras"] = [random.choice(EXTRAS)]
        case 2 if army["wizard"]:
            army["wizard"][0]["stones"] = 1
    return army


def random_duel(edition, seed, most=200):
    """The first from this seed in which both armies cast, with at most so many positions."""
    random = Random(f"{edition} {seed}")
    rules = rules_with(LIGHT_WINDS, HOUSES[seed % len(HOUSES)])
    terms = {
        "rules": edition,
        "phases": random.choice([2, 2, 3]),
        "miscast": random.choice(["plain", "table", "table"]),
        "miscast_cost": random.choice([0, 15, 40]),
    }
    while True:
        battle = battle_of(random_army(random, "A"), random_army(random, "B"), book=rules, **terms)
        both_cast = all(sources(rules, army) for army in battle.armies)
        if both_cast and solution_of(battle, rules).positions <= most:
            return battle, rules


def disagreement(battle, rules):
    """The widest gap between the two solvers: in the value, the tallies, and a sample of advice."""
    general, tuned = Solver(rules), solution_of(battle, rules)
    value, cost = general.value(battle), battle.terms.miscast_cost
    tallied = sum(a.worth - b.worth - cost * (a.miscasts - b.miscasts) for a, b in tuned.tallies())
    gaps = [tuned.value() - value, tallied - value]
    choices = [s for s in general.chain.states if getattr(s, "stage", "") in SOLVED_STAGES]
    for state in Random(0).sample(choices, min(30, len(choices))):
        exact, options = dict(general.options(state)), tuned.options(state)
        gaps += [options[0][1] - general.value(state), *(v - exact[a] for a, v in options)]
    return max(map(abs, gaps))


def played_out(battle, rules, games):
    """The mean score of games refereed with the solver's play, and its standard error."""
    best = lru_cache(100_000)(lambda state: best_bot(state, choice_at(state, rules), rules, None))
    scores = []
    for seed in range(games):
        referee = Referee(rules, SeededDice(seed), lambda state, _: best(state), telling=False)
        referee.finish(battle)
        scores.append(referee.scored)
    return fmean(scores), stdev(scores) / games**0.5


class Game:
    """A battle refereed one action at a time, each with the dice that it needs."""

    def __init__(self, *armies, house=None, form="full", **terms):
        self.rules = rules_with(house or {})
        self.battle = battle_of(*armies, book=self.rules, form=form, **terms)
        self.log = []

    def do(self, action, *faces):
        dice = ThrownDice(faces)
        referee = Referee(self.rules, dice, lambda state, choice: action)
        self.battle = referee.step(self.battle)
        dice.finish()
        self.log += [line.text for line in referee.lines]
        return self

    @property
    def dice(self):
        return tuple(side.dice + sum(side.personal) for side in self.battle.sides)

    @property
    def retained(self):
        return tuple(sum(side.retained) for side in self.battle.sides)
