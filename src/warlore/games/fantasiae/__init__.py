"""De Bellis Fantasiae, first beta."""

from warlore.engine.game import Example, Game
from warlore.games.fantasiae import rows

GAME = Game(
    name="fantasiae",
    title="De Bellis Fantasiae",
    credit="A playtester's notes on the first beta, at unitrecon.blogspot.com.",
    package=__name__,
    rulebooks=("rulebook.toml", "battle.toml", "troops.toml", "lists.toml"),
    rows={
        "troops.types": rows.Troop,
        "traits": rows.Trait,
        "terrain": rows.Ground,
        "rituals": rows.Rite,
    },
    check=rows.check,
    not_in_force=lambda rules: ("lists.",),
    played_by="play:Fantasiae",
    commands={"army": "lists.report:army"},
    examples=(
        Example(
            "What do 3 PIPs of magic do to Knights?",
            "fantasiae.bespell pips=3 target=Knights",
            "They die {target=destroyed} of the time, and the mage is depleted {depleted}.",
        ),
        Example(
            "Will two ranks of Pikes hold Knights?",
            "fantasiae.fight a=Pikes b=Knights second_rank=a",
            "The Knights are thrown back {b} of the time; the Pikes die {a=destroyed}.",
        ),
        Example(
            "Will my mage survive five 3-PIP spells?",
            "fantasiae.exhaustion pips=3 casts=5",
            "He is lost {lost} of the time.",
        ),
    ),
)
