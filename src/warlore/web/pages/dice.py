"""The dice notation."""

from functools import partial
from typing import Annotated

from fastapi import Query
from nicegui import ui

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
        with box("card"):
            odds = Panel()
    await odds.ask(partial(jobs.dice, texts()))
