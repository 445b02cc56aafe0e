"""Vis Bellica's official amendments, and Vis Magica's optional rules."""

from warlore.engine.game import Game

GAME = Game(
    name="vis",
    title="Vis Bellica and Vis Magica",
    credit="The amendments and optional rules to Robert Avery's Vis Bellica and Vis Magica.",
    package=__name__,
    questions={"Who wins a challenge, strength 5 against 4?": "vis.challenge a=5 b=4"},
)
