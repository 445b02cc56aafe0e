"""A Warhammer magic duel: two armies built in a form, or dropped in as rosters."""

from functools import partial
from importlib.resources import files
from typing import Any

import tomli_w
from nicegui import ui

from warlore.engine.fields import fields
from warlore.engine.files import File
from warlore.games.warhammer import GAME
from warlore.games.warhammer.muster import DuelFile
from warlore.web import jobs
from warlore.web.forms import Form, tidy
from warlore.web.frame import Panel, box, drop_zone, frame, house_box, plain_button
from warlore.web.workers import PATIENT

FILE = "duel.toml"
HINT = "The two armies here are an example. Solve it as it is, or open an army to change it."
ADVICE = (
    "Give the dice in hand to learn what to cast. Add a spell and its total to learn how to answer"
    " it. The rest may be left empty."
)
ONE_ROSTER = "That is one army. Now drop in the roster of its enemy."


def page(house: str = "") -> None:
    duel = File(FILE, files(GAME.package).joinpath("example.toml").read_bytes()).toml()
    rosters: list[File] = []
    asked: dict[str, Any] = {}
    form, terms = Form(GAME.rulebook), [f for f in fields(DuelFile) if f.name != "army"]

    def written() -> str:
        return tomli_w.dumps(tidy(duel))

    async def solve() -> None:
        agreed = {f.name: duel[f.name] for f in terms if f.name in duel} if rosters else {}
        given = rosters or [File(FILE, written().encode())]
        ui.run_javascript(f"getHtmlElement({result.id}).scrollIntoView({{block: 'nearest'}})")
        await answer.ask(partial(jobs.errand, "duel", given, agreed | tidy(asked), rules.value))

    async def advise() -> None:
        """On a phone the advice is a screen or two below its form, under the last heading."""
        await solve()
        panel = f"getHtmlElement({result.id}).querySelector('.panel')"
        last = f"[{panel}, ...{panel}.querySelectorAll('h3')].pop()"
        ui.run_javascript(f"setTimeout(() => {last}.scrollIntoView({{block: 'center'}}))")

    def show_armies() -> None:
        save.visible = not rosters  # It would hold the form's armies, and not theirs.
        with armies.clear():
            form.fill(terms, duel)
            if rosters:
                ui.label(f"From {' and '.join(roster.name for roster in rosters)}")
                plain_button("Build the armies by hand", lambda: dropped([]))
            else:
                form.fill([f for f in fields(DuelFile) if f not in terms], duel)

    async def dropped(found: list[File]) -> None:
        if found and found[0].suffix == ".toml":
            opened = found[0].toml()
            duel.clear()
            duel.update(opened)
            found = []
        rosters[:] = [*rosters, *found][-2:] if found else []
        if rosters:
            duel.pop("points", None)  # The rosters know the size of the game.
        show_armies()
        if len(rosters) == 2:
            await solve()
        else:
            answer.show(jobs.Answer(f'<p class="quiet">{ONE_ROSTER}</p>' if rosters else ""))

    lead = "Both sides' best play over a whole game: how many dice to throw, and when to scroll."
    with frame("Duel", "A Warhammer magic duel", lead), box("split wide"):
        with box("card"):
            drop_zone("Drop two rosters, or a duel file", dropped)
            armies = box("stack")
        with box("card") as result:
            with box("buttons"):
                ui.button("Solve the duel", on_click=solve)
                save = plain_button(
                    "Download the duel file", lambda: ui.download.content(written(), FILE)
                )
            with ui.expansion("Advice for a given moment"):
                ui.label(ADVICE).classes("quiet")
                named = {field.name for field in terms}
                form.fill(
                    [f for f in GAME.command("duel").parameters if f.name not in named], asked
                )
                ui.button("Advise me", on_click=advise)
            rules = house_box(house)
            answer = Panel(PATIENT, download="duel.html")
            answer.show(jobs.Answer(f'<p class="quiet">{HINT}</p>'))
        show_armies()
