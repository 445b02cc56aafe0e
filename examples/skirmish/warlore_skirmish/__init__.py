"""Two bands of musketeers trade volleys."""

from warlore import Example, Game

GAME = Game(
    name="skirmish",
    title="Skirmish",
    credit="An example that comes with warlore.",
    package=__name__,
    played_by="play:Skirmish",
    examples=[Example("What do five muskets do?", "skirmish.volley muskets=5", "{hits} hits.")],
)
