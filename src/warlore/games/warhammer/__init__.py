"""Warhammer Fantasy's magic phase, under Avian's Winds of Magic and under the book rules."""

from warlore.engine.game import Example, Game
from warlore.games.warhammer.editions import not_in_force
from warlore.games.warhammer.rows import Band, ExtraKind, LoreSpell, Miscast, check

GAME = Game(
    name="warhammer",
    title="Warhammer: the Winds of Magic",
    credit="Warhammer Fantasy's magic phase: by the book, or under Avian's Winds of Magic.",
    package=__name__,
    rulebooks=("rulebook.toml", "miscasts.toml", "extras.toml", "lores.toml", "roster.toml"),
    rows={
        "winds.bands": Band,
        "miscast.sixth": Miscast,
        "miscast.seventh": Miscast,
        "miscast.eighth": Miscast,
        "extras": ExtraKind,
        "spells": LoreSpell,
        "sixth.spells": LoreSpell,
    },
    check=check,
    not_in_force=not_in_force,
    commands={"army": "roster:army", "duel": "duel:duel"},
    played_by="play:MagicPhases",
    examples=(
        Example(
            "How many dice do the winds give at 2,500 points?",
            "warhammer.winds points=2500",
            "On average {power} power dice and {dispel} dispel dice.",
        ),
        Example(
            "Will three dice get an 8+ spell past two?",
            "warhammer.spell dice=3 needs=8 dispel=2",
            "It works {works} of the time.",
        ),
        Example(
            "How often do four dice miscast?", "warhammer.miscast dice=4", "{miscast} of the time."
        ),
    ),
)
