"""Starting a game, or picking up a saved one."""

from functools import partial
from typing import Any
from urllib.parse import quote

from nicegui import run, ui

from warlore.engine import registry
from warlore.engine.fields import fields
from warlore.engine.files import File
from warlore.errors import BadInput
from warlore.store import shelf
from warlore.store.match import PERSON
from warlore.web import table_jobs
from warlore.web.forms import Form, tidy
from warlore.web.frame import (
    address,
    box,
    drop_zone,
    frame,
    heading,
    house_box,
    plain_button,
    refusal,
)
from warlore.web.workers import QUICK

MOST_LISTED = 30


async def page(game: str = "sorcerer", house: str = "") -> None:
    titles = {each.name: each.title for each in registry.games() if each.played_by}
    chosen = registry.game(game if game in titles else next(iter(titles)))
    setup: dict[str, Any] = {}
    given: list[File] = []

    def dropped(found: list[File]) -> None:
        given[:] = {file.name: file for file in [*given, *found]}.values() if found else ()
        names.text = f"Using {', '.join(file.name for file in given)}"
        using.visible = bool(given)

    async def begin() -> None:
        seats = [PERSON, against.value]
        lists = [File("the pasted list", pasted.value.encode())] if pasted.value.strip() else []
        job = partial(
            table_jobs.begin,
            chosen.name,
            rules.value,
            tidy(setup),
            given + lists,
            seats,
            real.value,
        )
        start.props["loading"] = True
        try:
            ui.navigate.to(f"/table/{quote(await QUICK.run(job))}")
        except BadInput as refused:
            problem.content = refusal(refused)
        finally:
            start.props["loading"] = False

    with frame("Table", "Play a game"), box("split even"):
        with box("card"):
            heading("A new game")
            ui.select(titles, label="Game", value=chosen.name).on_value_change(
                lambda event: ui.navigate.to(address("/table", {"game": event.value}))
            )
            opponents = {bot: f"The {bot} bot" for bot in chosen.play.bots} | {
                PERSON: "Another person"
            }
            against = ui.select(opponents, label="Against", value=next(iter(opponents)))
            real = ui.switch("We throw real dice, and type them in")
            with ui.expansion("Armies and scenario"):
                ui.label("What is left empty is as in the game's own example.").classes("quiet")
                Form(chosen.rulebook).fill(fields(chosen.play.setup), setup)
                drop_zone("Your own armies or scenario", dropped)
                with box("buttons") as using:
                    names = ui.label().classes("quiet")
                    plain_button("Leave them out", lambda: dropped([])).props("size=sm")
                using.visible = False
                pasted = ui.textarea("Or paste them").classes("code")
                pasted.props("spellcheck=false rows=3 wrap=off")
            rules = house_box(house)
            start = ui.button("Start the game", on_click=begin)
            problem = ui.html(sanitize=False)
        with box("card saved"):
            heading("Saved games")
            saved = await run.io_bound(shelf.saved_games) or []
            if not saved:
                ui.label(
                    "None yet. Every game is saved as it goes, here or in the terminal."
                ).classes("quiet")
            for one in saved[:MOST_LISTED]:
                with ui.link(target=f"/table/{quote(one.name)}").classes("question"):
                    ui.label(f"{one.name}: {one.players}")
                    ui.label(f"Last played {one.last_played}").classes("quiet")
