"""The games, and some questions that open with their answer."""

import shlex
from functools import partial

from nicegui import ui

from warlore.engine import registry
from warlore.engine.convert import pairs
from warlore.web import jobs
from warlore.web.frame import address, box, frame, heading
from warlore.web.workers import QUICK

_headlines: dict[str, str] = {}


async def page() -> None:
    lead = "Exact odds, best play, a referee and playtests, for the book's rules and for your own."
    with frame("", "Make your wargame rules run", lead), box("cards"):
        for game in registry.games():
            with box("card"):
                heading(game.title)
                ui.label(game.credit).classes("quiet")
                for question, typed in game.questions.items():
                    name, *words = shlex.split(typed)
                    if typed not in _headlines:
                        _headlines[typed] = await QUICK.run(
                            partial(jobs.headline, name, pairs(words))
                        )
                    with ui.link(target=address("/odds", {"rule": name, **pairs(words)})).classes(
                        "question"
                    ):
                        ui.label(question)
                        ui.label(_headlines[typed]).classes("quiet")
                with box("buttons"):
                    if game.played_by:
                        ui.link("Play it", address("/table", {"game": game.name}))
                    ui.link("Its rules, and yours", address("/house", {"game": game.name}))
    ui.link("The JSON API", "/api/docs").classes("footer")
