"""The dice notation."""

from functools import partial
from typing import Annotated

from fastapi import Query
from nicegui import ui

from warlore.engine.report import Grid, Report
from warlore.lab.formats import html_body
from warlore.web import jobs
from warlore.web.frame import Panel, box, frame, heading, plain_button, remember

EXAMPLES = {
    "Best three of four": "4d6kh3",
    "Hit, wound and save": "20 @ (d6 >= 3 and d6 >= 4 and d6 < 5)",
    "Leadership on the lowest two": "3d6kl2 <= 7",
    "A charge with a reroll": "2d6 >= 9 or 2d6 >= 9",
    "Exploding sixes": "2d6!",
    "Average dice or plain": "2d{2,3,3,4,4,5}\n2d6",
    "The Winds of Magic": "w = 3d6; highest(w) + lowest(w), middle(w) + 1",
    "Risk": "wins(3d6, 2d6)",
}
NOTATION = {
    "3d6, d66, d%": "dice, totalled",
    "d{2,3,3,4,4,5}": "a die with these faces",
    "4d6kh3": "keep the highest 3; also kl, and dh or dl to drop",
    "d6ro1, d6rr1": "reroll 1s once, or until they go",
    "d6!": "roll again on a 6, and add",
    "count(10d6, >=4)": "how many dice match",
    "matches(5d6)": "the largest set of equal faces",
    "highest(3d6)": "one die; also lowest and middle",
    "2d6 + 1 >= 8": "a test; join tests with and, or, not",
    "10 @ (d6 >= 4)": "the total of that many tries",
    "if d6 > 3 then d3 else 0": "a choice",
    "w = 3d6; w, count(w, 1)": "one roll, read twice",
}


async def page(e: Annotated[list[str] | None, Query()] = None) -> None:
    def texts() -> list[str]:
        return [line.strip() for line in typed.value.splitlines() if line.strip()]

    async def changed() -> None:
        remember("/dice", {"e": texts()})
        await odds.ask(partial(jobs.dice, texts()))

    with frame("Dice", "Any dice mechanic"), box("split"):
        with box("card"):
            typed = ui.textarea("Dice", value="\n".join(e or ["4d6kh3"]), on_change=changed)
            typed.classes("code").props("autogrow spellcheck=false autocapitalize=off")
            typed.props["hint"] = "One to a line, to see them side by side."
            plain_button("Roll it once", lambda: rolled.ask(partial(jobs.roll_dice, texts())))
            rolled = Panel()
            heading("Try")
            with box("buttons examples"):
                for name, text in EXAMPLES.items():
                    plain_button(name, partial(typed.set_value, text)).props("size=sm")
            with ui.expansion("The notation"):
                crib = Grid(["Write", "For"], list(NOTATION.items()))
                ui.html(html_body(Report("", [crib])), sanitize=False)
        with box("card"):
            odds = Panel()
    await odds.ask(partial(jobs.dice, texts()))
