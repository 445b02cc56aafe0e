"""Sorcerer (SPI, 1975), with Ken Newall's four spells."""

from warlore.engine.game import Example, Game
from warlore.games.sorcerer.charts import charts, not_in_force
from warlore.games.sorcerer.rows import Kind, Spell, check

GAME = Game(
    name="sorcerer",
    title="Sorcerer",
    credit="Four new spells by Ken Newall, for Sorcerer (SPI, 1975).",
    package=__name__,
    rows={"units": Kind, "spells": Spell},
    check=check,
    commands={"vortex": "drifting:vortex_map"},
    charts=charts,
    not_in_force=not_in_force,
    played_by="play:Sorcery",
    examples=(
        Example(
            "Does a crash course in two colours stick?",
            "sorcerer.learn colours=2",
            "The pupil keeps both {kept=2} of the time.",
        ),
        Example(
            "What does a blue clog cost a yellow demon in an orange hex?",
            "sorcerer.exit_cost unit=yellow hex=orange clog=blue",
            "Leaving the hex takes {cost} points.",
        ),
        Example(
            "Will a vortex from 1213 reach 1216 within three turns?",
            "sorcerer.vortex start=1213 target=1216 turns=3",
            "It gets there {reached} of the time.",
        ),
    ),
)
