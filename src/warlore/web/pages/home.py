"""The games, and some questions that open with their answer."""

from functools import partial

from nicegui import ui

from warlore.engine import registry
from warlore.engine.game import Example
from warlore.web import jobs
from warlore.web.frame import address, box, frame, heading
from warlore.web.workers import QUICK

_answers: dict[Example, str] = {}


async def _show(example: Example) -> None:
    name, values = example.procedure, example.values
    if example not in _answers:
        _answers[example] = await QUICK.run(partial(jobs.headline, name, values, example.answer))
    with ui.link(target=address("/odds", {"rule": name, **values})).classes("question"):
        ui.label(example.question)
        ui.label(_answers[example]).classes("quiet")


async def page() -> None:
    lead = "Exact odds, best play, a referee and playtests, for the book's rules and for your own."
    with frame("", "Make your wargame rules run", lead), box("cards"):
        for game in registry.games():
            with box("card"):
                heading(game.title)
                ui.label(game.credit).classes("quiet")
                for example in game.examples:
                    await _show(example)
                with box("buttons"):
                    if game.played_by:
                        ui.link("Play it", address("/table", {"game": game.name}))
                    ui.link("Its rules, and yours", address("/house", {"game": game.name}))
    ui.link("The JSON API", "/api/docs").classes("footer")
