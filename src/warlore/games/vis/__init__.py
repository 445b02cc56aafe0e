"""Vis Bellica's official amendments, and Vis Magica's optional rules."""

from warlore.engine.game import Example, Game
from warlore.games.vis.rows import Orders, School, Weapon, Weight, check, not_in_force

GAME = Game(
    name="vis",
    title="Vis Bellica and Vis Magica",
    credit="The amendments and optional rules to Robert Avery's Vis Bellica and Vis Magica.",
    package=__name__,
    rulebooks=("rulebook.toml", "magic.toml", "base.toml"),
    rows={"schools": School, "orders": Orders, "weights": Weight, "weapons": Weapon},
    check=check,
    commands={"army": "armies:army"},
    played_by="play:Vis",
    not_in_force=not_in_force,
    examples=(
        Example(
            "Who wins a challenge, strength 5 against 4?",
            "vis.challenge a=5 b=4",
            "The stronger wins {winner=a} of the time, and the weaker {winner=b}.",
        ),
        Example(
            "Will my horse stand the sight of elephants?",
            "vis.beasts weight=HC beast=elephants distance=9 strength=10",
            "Heavy cavalry of strength 10 fail their morale {morale=failed} of the time.",
        ),
        Example(
            "How soon does a grounded flyer take off?",
            "vis.ground_magic strength=8 tests=2",
            "At strength 8, within two tests {flying} of the time.",
        ),
    ),
)
