"""Sorcerer (SPI, 1975), with Ken Newall's four spells."""

from warlore.engine.game import Game

GAME = Game(
    name="sorcerer",
    title="Sorcerer",
    credit="Four new spells by Ken Newall, for Sorcerer (SPI, 1975).",
    package=__name__,
    questions={"Does a crash course in two colours stick?": "sorcerer.learn colours=2"},
)
