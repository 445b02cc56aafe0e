"""De Bellis Fantasiae, first beta."""

from warlore.engine.game import Game
from warlore.games.fantasiae import rows

GAME = Game(
    name="fantasiae",
    title="De Bellis Fantasiae",
    credit="A playtester's notes on the first beta, at unitrecon.blogspot.com.",
    package=__name__,
    rulebooks=("rulebook.toml", "troops.toml"),
    rows={
        "troops.types": rows.Troop,
        "traits": rows.Trait,
        "terrain": rows.Ground,
        "rituals": rows.Rite,
    },
    check=rows.check,
    questions={"What do 3 PIPs of magic do to Knights?": "fantasiae.spell pips=3 target=3"},
)
