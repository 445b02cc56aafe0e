"""Writing house rules, and finding out what they do."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from nicegui import ui

from warlore.engine import registry
from warlore.engine.fields import fields
from warlore.engine.game import Game
from warlore.errors import BadInput
from warlore.web import jobs
from warlore.web.editor import Editor
from warlore.web.forms import Form, tidy
from warlore.web.frame import Panel, address, box, download, frame, plain_button, refusal, remember
from warlore.web.pages.odds import rule_names
from warlore.web.workers import PATIENT, QUICK


class _Trials:
    """The tabs in which house rules are tried."""

    def __init__(self, game: Game, editor: Editor) -> None:
        self.game, self.editor = game, editor
        self.values: dict[str, Any] = {}
        self.rows: Mapping[str, Sequence[str]] = {t: list(r) for t, r in game.rulebook.rows.items()}
        self.touched: Sequence[str] = ()
        tabs = {"Before and after": self._odds, "Audit": self._audit}
        if game.played_by and game.play.bots:
            tabs["Playtest"] = self._playtest
        tabs["Keep and use"] = self._keep
        with ui.tabs().props("dense no-caps align=left") as names:
            for name in tabs:
                ui.tab(name)
        with ui.tab_panels(names, value=next(iter(tabs)), animated=False):
            for name, lay_out in tabs.items():
                with ui.tab_panel(name):
                    lay_out()

    def _odds(self) -> None:
        rules = rule_names(self.game.name)
        asked = [example.procedure for example in self.game.examples]
        first = next(iter(asked or rules))
        self.rule = ui.select(rules, label="Rule", value=first, on_change=self.switch)
        self.note = ui.label().classes("quiet")
        self.form = box("")
        self.odds = Panel()

    async def switch(self) -> None:
        _, procedure = registry.procedure(self.rule.value)
        self.values = self.game.first_asked(procedure, self.game.rulebook)
        self._fill()
        await self.answer()

    def _fill(self) -> None:
        _, procedure = registry.procedure(self.rule.value)
        with self.form.clear():
            form = Form(self.game.rulebook, self.answer, rows=self.rows)
            form.fill(procedure.parameters, self.values)

    async def follow(self, checked: jobs.Checked) -> None:
        """Offer the new rows, and turn to a rule that the latest change has a bearing on."""
        newly = [name for name in checked.touched if name not in self.touched]
        self.touched, names = checked.touched, rule_names(self.game.name)
        listed = ", ".join(names[name] for name in self.touched)
        self.note.text = f"Your changes bear on: {listed}." if listed else ""
        if checked.rows != self.rows:
            self.rows = checked.rows
            self._fill()
        if newly and self.rule.value not in self.touched:
            self.rule.value = newly[0]
        else:
            await self.answer()

    async def answer(self) -> None:
        await self.odds.ask(
            partial(jobs.odds, self.rule.value, tidy(self.values), self.editor.text)
        )

    def _audit(self) -> None:
        ui.label(
            "Searches for sure things, wasted points and options that nobody should take."
        ).classes("quiet")
        ui.button(
            "Run the audit",
            on_click=lambda: panel.ask(partial(jobs.audited, self.game.name, self.editor.text)),
        )
        panel: Panel = Panel(PATIENT, download="audit.html")

    def _playtest(self) -> None:
        setup: dict[str, Any] = {}

        async def play() -> None:
            count = int(games.value or 0)
            await panel.ask(
                partial(jobs.playtested, self.game.name, self.editor.text, tidy(setup), count)
            )

        ui.label("Bots play the same games by the book and by your rules.").classes("quiet")
        with ui.expansion("Armies and scenario"):
            Form(self.game.rulebook).fill(fields(self.game.play.setup), setup)
        games = ui.number("Games", value=100)
        ui.button("Run the playtest", on_click=play)
        panel = Panel(PATIENT, download="playtest.html")

    def _keep(self) -> None:
        name, editor = self.game.name, self.editor

        async def report() -> None:
            job = partial(jobs.compared, self.rule.value, tidy(self.values), editor.text)
            await download(job, "comparison.html", PATIENT)

        async def sheet() -> None:
            await download(partial(jobs.printed, name, editor.text), f"{name}-sheet.pdf", PATIENT)

        def go(path: str, **query: str) -> None:
            ui.navigate.to(address(path, {**query, "house": editor.text}))

        with box("buttons"):
            ui.button(
                "Download the TOML",
                on_click=lambda: ui.download.content(editor.text, jobs.HOUSE_FILE),
            )
            plain_button("Download the report", report)
            plain_button("Download the PDF sheet", sheet)
        with box("buttons"):
            plain_button("Ask the odds with them", lambda: go("/odds", rule=self.rule.value))
            if self.game.played_by:
                plain_button("Play with them", lambda: go("/table", game=name))
            if "duel" in self.game.commands:
                plain_button("Solve a duel with them", lambda: go("/duel"))


async def page(game: str = "vis", house: str = "") -> None:
    titles = {each.name: each.title for each in registry.games()}
    chosen = registry.game(game if game in titles else next(iter(titles)))

    async def changed() -> None:
        remember("/house", {"game": chosen.name, "house": editor.text})
        await check()

    async def check() -> None:
        text = editor.text
        try:
            checked = await QUICK.run(partial(jobs.check_house, chosen.name, text))
        except BadInput as problem:
            if text == editor.text:
                status.content = refusal(problem)
                await trials.answer()
            return
        if text == editor.text:
            status.content = f"Changes in force: {checked.changes}."
            await trials.follow(checked)

    lead = "Change any value or reading, or add a row. The address keeps your changes."
    with frame("House rules", "House rules", lead), box("split even"):
        with box("card"):
            ui.select(titles, label="Game", value=chosen.name).on_value_change(
                lambda event: ui.navigate.to(address("/house", {"game": event.value}))
            )
            editor = Editor(chosen.rulebook, house, changed)
            status = ui.html(sanitize=False).classes("status").props("aria-live=polite")
        with box("card sticky"):
            trials = _Trials(chosen, editor)
    await trials.switch()
    if house:
        await check()
