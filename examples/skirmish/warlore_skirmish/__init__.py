"""Two bands of musketeers trade volleys."""

from warlore import Game

GAME = Game(
    name="skirmish",
    title="Skirmish",
    credit="An example that comes with warlore.",
    package=__name__,
    played_by="play:Skirmish",
    questions={"What do five muskets do?": "skirmish.volley muskets=5"},
)
