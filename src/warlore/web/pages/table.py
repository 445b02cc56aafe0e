"""A game in play: the drawn table, what can be done, and the log."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import quote

from nicegui import events, ui

from warlore.board import svg
from warlore.engine import registry
from warlore.engine.game import Play
from warlore.errors import BadInput
from warlore.store import shelf
from warlore.web import table_jobs as jobs
from warlore.web.forms import Form, tidy
from warlore.web.frame import Panel, address, box, download, frame, heading, plain_button, refusal
from warlore.web.jobs import Answer
from warlore.web.table_jobs import Offer, Sight, View
from warlore.web.workers import QUICK

T = TypeVar("T")

WATCH_EVERY = 0.4
"""Seconds between looks at the saved game, for what other devices and the terminal have done."""
ZOOMS = (100, 160, 250, 400)
SMALLEST_PIECE = 16
"""In pixels. Picking a smaller one zooms in on it."""
NEWS_LENGTH = 4

_SCRIPT = files(__package__).joinpath("table.js").read_text("utf-8")


class _Table:
    def __init__(self, sight: Sight, view: View) -> None:
        self.sight, self.view, self.game = sight, view, registry.game(view.game)
        self.offers: Sequence[Offer] = ()
        self.pending: Offer | None = None
        self.listings = self.seen = 0
        self.working = False
        self.about: dict[str, str] = {}
        self.spot = ""
        """Marks where the tap fell that the pending action came from."""
        self.has_ground = type(self.game.play).actions_at is not Play.actions_at
        self.path = shelf.find(sight.name)
        with box("table-top" if view.drawing else "table-top undrawn") as self.whole:
            with box("stack"):
                self._lay_out_drawing()
                with box("card position"):
                    self.position = ui.html(sanitize=False)
            with box("stack"):
                with box("card acting"):
                    self._lay_out_actions()
                with box("card"):
                    heading("The log, latest first")
                    self.log = ui.html(sanitize=False).classes("log").props("role=log tabindex=0")
                    self._lay_out_devices()
        self.show(view)
        ui.timer(WATCH_EVERY, self.watch)

    def _lay_out_drawing(self) -> None:
        with box("card drawn"):
            with box("viewport"):
                self.drawing = ui.html(sanitize=False).classes("drawing")
            for kind in ("click", "keydown"):
                self.drawing.on(kind, self.point, js_handler="(e) => tablePoint(e, emit)")
            with box("buttons" if self.has_ground else "hidden"):
                self.scale = ui.toggle({z: f"{z}%" for z in ZOOMS}, value=100, on_change=self.zoom)
                self.scale.props("dense flat no-caps role=group aria-label=Zoom")
                self.several = ui.switch("Pick several")

    def _lay_out_actions(self) -> None:
        self.news = ui.html(sanitize=False).classes("news").props("aria-hidden=true")
        self.prompt = ui.label().classes("prompt").props("role=status")
        self.problem = ui.html(sanitize=False).classes("problem")
        self.problem.on("click", lambda: self.problem.set_content(""))
        with box("pending") as self.proposal:
            self.proposed = ui.label().classes("prompt")
            self.odds = ui.html(sanitize=False)
            with box("buttons"):
                ui.button("Do it", on_click=self.commit)
                plain_button("Think again", partial(self.look, picked=()))
        with box("buttons throwing") as self.throwing:
            self.faces = ui.input("The dice thrown").props("inputmode=decimal autocomplete=off")
            self.faces.on("keydown.enter", self.enter_dice)
            ui.button("Enter them", on_click=self.enter_dice)
            plain_button("Roll for me", lambda: self.step(jobs.give_dice, None))
        with box("stack") as self.choosing:
            self.picked = ui.label().classes("quiet")
            self.buttons = ui.html(sanitize=False).classes("offers")
            self.buttons.on("click", self.press, js_handler="(e) => tablePress(e, emit)")
            self.search = ui.input("Find an option", on_change=lambda e: self.look(search=e.value))
            self.search.props("debounce=150")
            with ui.expansion("Type in an action"):
                typed: dict[str, Any] = {}
                Form(self.game.rulebook).one_of(self.game.play.actions, typed)
                plain_button("Check it", lambda: self.propose(tidy(typed)))
        with box("buttons"):
            self.undo = plain_button("Undo", lambda: self.step(jobs.undo))
            self.advise = plain_button(
                "Advice", lambda: self.advice.ask(partial(jobs.advice, self.sight))
            )
        self.advice = Panel()

    def _lay_out_devices(self) -> None:
        seats = {-1: "Whoever is to act", **dict(enumerate(self.view.players))}
        here, seat = f"/table/{quote(self.sight.name)}", self.sight.seat
        ui.select(
            seats, label="This device plays", value=-1 if seat is None else seat
        ).on_value_change(
            lambda event: ui.navigate.to(
                address(here, {"seat": None if event.value < 0 else event.value})
            )
        )
        report = partial(download, partial(jobs.story, self.sight), f"{self.sight.name}.html")
        plain_button("Download the battle report", report)

    def show(self, view: View) -> None:
        if view.moment != self.view.moment:
            self.advice.show(Answer(""))
            self.problem.content = ""
        self.view, self.pending, self.spot = view, None, ""
        self.whole.props["data-moment"] = view.moment
        self.prompt.text, self.drawing.content = view.prompt, view.drawing
        self.position.content = view.position
        self.log.content = "".join(
            f"<p>{escape(line.text)} <cite>{escape(line.rule)}</cite></p>"
            for line in reversed(view.log)
        )
        self.news.content = "".join(f"<p>{escape(n.text)}</p>" for n in view.log[-NEWS_LENGTH:])
        self.proposal.visible, self.throwing.visible = False, bool(view.throw)
        self.choosing.visible = self.advise.visible = view.may_act
        self.search.visible = bool(view.more or self.sight.search)
        self.undo.enabled = view.can_undo
        self.picked.text = self._hint()
        self.offer(view.offers)

    def _hint(self) -> str:
        if len(picked := self.sight.picked) == 1:
            return f"Picked: {self.about.get(picked[0]) or picked[0]}"
        if picked:
            return f"Picked: {', '.join(picked)}"
        if self.has_ground:
            return "Tap a piece, then where it should go or what it should act on."
        return "Tap a piece to see only its options." if self.view.pickable else ""

    def zoom(self, event: events.ValueChangeEventArguments[Any]) -> None:
        """Keeps the picked piece in sight, or else one that can act."""
        self.drawing.style(f"width: {event.value}%")
        name = json.dumps([*self.sight.picked, *self.view.pickable, ""][0])
        ui.run_javascript(f"setTimeout(() => tableCentre({name}))")

    def offer(self, offers: Sequence[Offer]) -> None:
        self.offers, self.listings = offers, self.listings + 1
        self.buttons.content = "".join(
            f'<button data-index="{index}" data-shown="{self.listings}">{escape(label)}</button>'
            for index, (label, _) in enumerate(offers)
        )

    async def run(self, job: Callable[[], T]) -> T | None:
        try:
            result = await QUICK.run(job)
        except BadInput as problem:
            self.problem.content = refusal(problem)
            return None
        self.problem.content = ""
        return result

    async def look(self, **changes: Any) -> None:
        self.sight = sight = self.sight._replace(**changes)
        view = await self.run(partial(jobs.view, sight))
        if view and sight == self.sight and view.moment >= self.view.moment:
            self.show(view)

    async def watch(self) -> None:
        stamp = self.path.stat().st_mtime_ns if self.path.exists() else 0
        if stamp != self.seen and not self.working:
            self.seen = stamp
            fresh = Sight(self.sight.name, self.sight.seat)
            view = await QUICK.run(partial(jobs.view_after, fresh, self.view.moment))
            if view and view.moment > self.view.moment:
                self.sight = fresh
                self.show(view)

    async def step(self, job: Callable[..., View], *more: Any) -> None:
        """Change the game. A second press while the first is under way does nothing."""
        if self.working:
            return
        self.working = self.whole.props["aria-busy"] = True
        try:
            if view := await self.run(partial(job, self.sight, self.view.moment, *more)):
                self.sight = Sight(self.sight.name, self.sight.seat)
                self.faces.value = self.search.value = ""
                self.show(view)
        finally:
            self.working = self.whole.props["aria-busy"] = False

    async def enter_dice(self) -> None:
        await self.step(jobs.give_dice, self.faces.value)

    async def commit(self) -> None:
        if self.pending:
            await self.step(jobs.act, self.pending.action)

    async def propose(self, action: dict[str, Any], at_once: bool = False) -> None:
        """Show an action's odds, to be confirmed. `at_once` skips that if no dice decide it."""
        moment = self.view.moment
        checked = await self.run(partial(jobs.forecast, self.sight, moment, action, not at_once))
        if checked and moment == self.view.moment:
            self.pending, self.odds.content, ghost = checked
            if at_once and not self.odds.content:
                await self.commit()
            else:
                self.proposed.text, self.proposal.visible = self.pending.label, True
                self.drawing.content = svg.overlaid(self.view.drawing, ghost, self.spot)

    async def press(self, event: events.GenericEventArguments) -> None:
        if event.args["shown"] == self.listings:
            action = self.offers[event.args["index"]].action
            await self.propose(action, at_once=not self.spot)

    async def point(self, event: events.GenericEventArguments) -> None:
        piece, picked = str(event.args["piece"]), self.sight.picked
        self.about[piece] = str(event.args["about"])
        own = piece in self.view.pickable or not self.view.pickable
        if piece in picked:
            await self.look(picked=tuple(other for other in picked if other != piece))
        elif piece and (not picked or (self.several.value and own)):
            await self.look(picked=(*picked, piece))
            if self.scale.value == 100 and 0 < (pixels := event.args["pixels"]) < SMALLEST_PIECE:
                self.scale.value = ZOOMS[-1] if pixels < SMALLEST_PIECE * 0.75 else ZOOMS[-2]
        elif piece in self.view.pickable:
            await self.look(picked=(piece,))
        elif picked:
            await self.aim(piece, float(event.args["x"]), float(event.args["y"]))

    async def aim(self, piece: str, x: float, y: float) -> None:
        """Propose what a tap there could mean for the picked pieces."""
        offers = await self.run(partial(jobs.pointed, self.sight, x, y))
        if offers:
            self.spot = svg.spot(x, y)
            self.offer(offers if len(offers) > 1 else ())
            await self.propose(offers[0].action)
        elif piece and offers is not None:
            await self.look(picked=(*self.sight.picked, piece) if self.several.value else (piece,))
        else:
            self.show(self.view)  # Or the last tap's action would seem to be this one's.
            if offers is not None and self.has_ground:
                names = ", ".join(self.sight.picked)
                self.problem.content = refusal(BadInput(f"{names} can do nothing there now."))


async def page(name: str, seat: int | None = None) -> None:
    with frame("Table"):
        try:
            view = await QUICK.run(partial(jobs.view, Sight(name, seat)))
        except BadInput as problem:
            ui.html(refusal(problem), sanitize=False)
            return
        ui.add_head_html(f"<script>{_SCRIPT}</script>")
        heading(" against ".join(view.players), "h1")
        if view.house_rules:
            ui.label("Played under house rules.").classes("lead")
        _Table(Sight(name, seat), view)
