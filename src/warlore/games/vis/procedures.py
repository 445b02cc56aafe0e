"""The rules that can be asked about one at a time."""

from warlore.games.vis.beasts import beasts
from warlore.games.vis.challenges import answer_challenge, challenge
from warlore.games.vis.dismounting import dismount
from warlore.games.vis.evading import evade, parting_shot, revealed
from warlore.games.vis.halt import halt
from warlore.games.vis.morale import morale
from warlore.games.vis.scale import measure
from warlore.games.vis.schools import (
    combine,
    command_magic,
    ground_magic,
    mist_magic,
    order_magic,
    range_magic,
    shock_magic,
    sound_magic,
)
from warlore.games.vis.scouting import scouting

__all__ = [
    "answer_challenge",
    "beasts",
    "challenge",
    "combine",
    "command_magic",
    "dismount",
    "evade",
    "ground_magic",
    "halt",
    "measure",
    "mist_magic",
    "morale",
    "order_magic",
    "parting_shot",
    "range_magic",
    "revealed",
    "scouting",
    "shock_magic",
    "sound_magic",
]
