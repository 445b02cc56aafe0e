"""Any procedure's odds, from a form made of its parameters."""

from functools import partial
from typing import Any

from fastapi import Request
from nicegui import ui

from warlore.engine import registry
from warlore.errors import BadInput
from warlore.lab.measures import measures
from warlore.web import jobs
from warlore.web.forms import Form, tidy, words
from warlore.web.frame import Panel, address, box, frame, house_box, plain_button, refusal, remember

FIRST = "warhammer.winds"


def rule_names(game: str | None = None) -> dict[str, str]:
    games = [registry.game(game)] if game else registry.games()
    return {
        f"{g.name}.{name}": words(name) if game else f"{words(g.name)}: {words(name).lower()}"
        for g in games
        for name in g.procedures
    }


async def page(request: Request, rule: str = FIRST, house: str = "") -> None:
    with frame("Odds", "The odds of a rule"):
        try:
            game, procedure = registry.procedure(rule)
        except BadInput as problem:
            ui.html(refusal(problem), sanitize=False)
            return
        rule, book = f"{game.name}.{procedure.name}", game.rulebook
        given = {k: v for k, v in request.query_params.items() if k not in ("rule", "house")}
        values: dict[str, Any] = procedure.example(book) | given
        varied = [name for name, usual in procedure.usual(book).items() if len(usual) > 1]

        async def answer() -> None:
            asked = rule, tidy(values), rules.value
            if tabs.value == "Odds":
                await odds.ask(partial(jobs.odds, *asked))
            elif tabs.value == "Heat map":
                await heat.ask(partial(jobs.heat_map, *asked, (down.value, across.value), of.value))
            else:
                await behind.ask(partial(jobs.rule_behind, rule, rules.value))

        async def changed() -> None:
            listed = {k: ",".join(v) if isinstance(v, list) else v for k, v in values.items()}
            remember("/odds", {"rule": rule, **listed, "house": rules.value})
            await answer()

        def switch(to: str) -> None:
            kept = rules.value if to.startswith(f"{game.name}.") else ""
            ui.navigate.to(address("/odds", {"rule": to, "house": kept}))

        with box("split"):
            with box("card"):
                ui.select(
                    rule_names(), label="Rule", value=rule, on_change=lambda e: switch(e.value)
                )
                Form(book, changed).fill(procedure.parameters, values)
                rules = house_box(house, changed)
                plain_button(
                    "Roll it once",
                    lambda: rolled.ask(partial(jobs.roll, rule, tidy(values), rules.value)),
                )
                rolled = Panel()
            with box("card"):
                with ui.tabs().props("dense no-caps align=left") as tabs:
                    for name in ("Odds", *["Heat map"] * (len(varied) > 1), "The rule"):
                        ui.tab(name)
                with ui.tab_panels(tabs, value="Odds", animated=False):
                    with ui.tab_panel("Odds"):
                        odds = Panel()
                    with ui.tab_panel("Heat map"):
                        if len(varied) > 1:
                            options = {
                                m.typed(): str(m) for m in measures(procedure.outcome_fields)
                            }
                            with box("fields"):
                                down = ui.select(
                                    varied, label="Down", value=varied[1], on_change=answer
                                )
                                across = ui.select(
                                    varied, label="Across", value=varied[0], on_change=answer
                                )
                                of = ui.select(
                                    options,
                                    label="Of",
                                    value=next(iter(options), None),
                                    on_change=answer,
                                )
                                of.classes("whole-row")
                            heat = Panel(tall=True)
                    with ui.tab_panel("The rule"):
                        behind = Panel()
                tabs.on_value_change(answer)
    await answer()
