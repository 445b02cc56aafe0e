"""Any procedure's odds, from a form made of its parameters."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from fastapi import Request
from nicegui import events, ui

from warlore.engine import registry
from warlore.engine.fields import shown
from warlore.engine.game import Game
from warlore.engine.procedure import Procedure
from warlore.errors import BadInput
from warlore.lab.measures import measures
from warlore.web import jobs
from warlore.web.forms import Form, tidy, words
from warlore.web.frame import Panel, address, box, frame, house_box, plain_button, refusal, remember
from warlore.web.jobs import Answer
from warlore.web.workers import QUICK

FIRST = "warhammer.winds"
ODDS, HEAT_MAP, THE_RULE = "Odds", "Heat map", "The rule"
VIEW = "view."
"""Begins the names in the address that say how the answer is shown."""


def rule_names(game: str | None = None) -> dict[str, str]:
    games = [registry.game(game)] if game else registry.games()
    return {
        f"{g.name}.{name}": words(name) if game else f"{words(g.name)}: {words(name).lower()}"
        for g in games
        for name in g.procedures
    }


class _Asking:
    def __init__(
        self,
        game: Game,
        procedure: Procedure[..., Any],
        given: dict[str, str],
        house: str,
        rows: Mapping[str, Sequence[str]] | None,
    ) -> None:
        self.rows = rows
        self.view = {k.removeprefix(VIEW): given.pop(k) for k in list(given) if k.startswith(VIEW)}
        self.game, self.procedure, self.rule = game, procedure, f"{game.name}.{procedure.name}"
        self.values: dict[str, Any] = game.first_asked(procedure, game.rulebook) | given
        with box("split"):
            with box("card"):
                self._lay_out_question(house)
            with box("card"):
                self._lay_out_answers()

    def _lay_out_question(self, house: str) -> None:
        ui.select(
            rule_names(), label="Rule", value=self.rule, on_change=self.switch, with_input=True
        )
        form = Form(self.game.rulebook, self.changed, rows=self.rows)
        form.fill(self.procedure.parameters, self.values)
        self.house = house_box(house, self.changed)
        plain_button("Roll it once", lambda: rolled.ask(self.job(jobs.roll)))
        rolled: Panel = Panel()

    def _lay_out_answers(self) -> None:
        usual = self.procedure.usual(self.game.rulebook)
        varied = [name for name, values in usual.items() if len(values) > 1]
        tabs = [ODDS, HEAT_MAP, THE_RULE] if len(varied) > 1 else [ODDS, THE_RULE]
        with ui.tabs().props("dense no-caps align=left") as self.tabs:
            for name in tabs:
                ui.tab(name)
        with ui.tab_panels(self.tabs, value=self._viewed("tab", tabs), animated=False):
            with ui.tab_panel(ODDS):
                self.odds = Panel()
            if len(varied) > 1:
                with ui.tab_panel(HEAT_MAP):
                    self._lay_out_heat_map(varied)
            with ui.tab_panel(THE_RULE):
                self.behind = Panel()
        self.tabs.on_value_change(self.changed)

    def _viewed(self, name: str, options: Sequence[str]) -> str | None:
        """What the address asks for, if that is one of the options."""
        wanted = self.view.get(name)
        return wanted if wanted in options else next(iter(options), None)

    def _lay_out_heat_map(self, varied: list[str]) -> None:
        of = {measure.typed(): str(measure) for measure in measures(self.procedure.outcome_fields)}
        with box("fields"):
            named = {name: words(name) for name in varied}
            across = self._viewed("across", varied)
            down = self._viewed("down", [name for name in varied if name != across])
            self.down = ui.select(named, label="Down", value=down)
            self.across = ui.select(named, label="Across", value=across)
            self.of = ui.select(of, label="Of", value=self._viewed("of", list(of)))
            for select in (self.down, self.across, self.of):
                select.on_value_change(self.changed)
            self.of.classes("whole-row")
        self.heat = Panel(tall=True)

    def job(self, job: Callable[..., Answer], *more: Any) -> Callable[[], Answer]:
        return partial(job, self.rule, tidy(self.values), self.house.value, *more)

    async def answer(self) -> None:
        if self.tabs.value == HEAT_MAP:
            along = self.down.value, self.across.value
            await self.heat.ask(self.job(jobs.heat_map, along, self.of.value))
        elif self.tabs.value == THE_RULE:
            await self.behind.ask(partial(jobs.rule_behind, self.rule, self.house.value))
        else:
            await self.odds.ask(self.job(jobs.odds))

    async def changed(self) -> None:
        typed = {name: shown(value) for name, value in self.values.items()}
        if self.tabs.value != ODDS:
            typed[f"{VIEW}tab"] = str(self.tabs.value)
        if self.tabs.value == HEAT_MAP:
            chosen = {"down": self.down, "across": self.across, "of": self.of}
            typed |= {VIEW + name: select.value for name, select in chosen.items()}
        remember("/odds", {"rule": self.rule, **typed, "house": self.house.value})
        await self.answer()

    def switch(self, event: events.ValueChangeEventArguments[Any]) -> None:
        if not event.value:
            return
        house = self.house.value if event.value.startswith(f"{self.game.name}.") else ""
        ui.navigate.to(address("/odds", {"rule": event.value, "house": house}))


async def _rows(game: Game, house: str) -> Mapping[str, Sequence[str]] | None:
    with suppress(BadInput):  # The answer says what is wrong with the house rules.
        return await QUICK.run(partial(jobs.row_names, game.name, house)) if house else None
    return None


async def page(request: Request, rule: str = FIRST, house: str = "") -> None:
    given = {k: v for k, v in request.query_params.items() if k not in ("rule", "house")}
    with frame("Odds", "The odds of a rule"):
        try:
            game, procedure = registry.procedure(rule)
            asking = _Asking(game, procedure, given, house, await _rows(game, house))
        except BadInput as problem:
            ui.html(refusal(problem), sanitize=False)
            return
    await asking.answer()
