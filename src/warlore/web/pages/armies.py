"""Army lists and rosters, pasted or dropped in, with each finding on its row."""

from functools import partial

from nicegui import ui

from warlore.engine.files import File
from warlore.games.fantasiae.lists import examples
from warlore.web import jobs
from warlore.web.frame import Panel, box, drop_zone, frame, house_box, plain_button


def page(house: str = "") -> None:
    given: list[File] = []

    async def check(files: list[File] | None = None) -> None:
        given[:] = given if files is None else files
        if given:
            await answer.ask(partial(jobs.errand, "army", list(given), {}, rules.value))

    async def pasted() -> None:
        await check([File("the pasted list", text.value.encode())] if text.value.strip() else [])

    def example() -> None:
        text.value = examples()["fenwick"].text()

    lead = "De Bellis Fantasiae and Vis lists from any spreadsheet, and Warhammer rosters."
    with frame("Armies", "Check an army list", lead), box("stack"):
        with box("card"):
            text = ui.textarea("Paste a list, or a whole post", on_change=pasted).classes("code")
            text.props("debounce=200 spellcheck=false rows=6 wrap=off")
            drop_zone("Or drop a spreadsheet or a roster", check)
            plain_button("Try an example", example)
            rules = house_box(house, lambda: check())
        with box("card answer"):
            answer = Panel(download="army.html")
