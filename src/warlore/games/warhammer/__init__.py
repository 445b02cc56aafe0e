"""Warhammer Fantasy's magic phase, under Avian's Winds of Magic and under the book rules."""

from warlore.engine.game import Game
from warlore.games.warhammer.rows import Band

GAME = Game(
    name="warhammer",
    title="Warhammer: the Winds of Magic",
    credit="The Winds of Magic, a house rule by Avian for 7th edition Warhammer Fantasy.",
    package=__name__,
    rows={"winds.bands": Band},
    questions={
        "How many dice do the winds give at 2,500 points?": "warhammer.winds points=2500",
        "Will three dice get an 8+ spell past two?": "warhammer.spell dice=3 needs=8 dispel=2",
    },
)
