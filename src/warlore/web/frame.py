"""What every page shares: the frame, and the panel in which an answer appears."""

import asyncio
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from nicegui import events, ui

from warlore.engine.fields import shown
from warlore.engine.files import MAX_BYTES, File
from warlore.errors import BadInput
from warlore.lab.formats import stylesheet
from warlore.web.jobs import Answer
from warlore.web.workers import PROMPT, QUICK, Workers

SECTIONS = {
    "Odds": "/odds",
    "Dice": "/dice",
    "Duel": "/duel",
    "Armies": "/armies",
    "Table": "/table",
    "House rules": "/house",
}
MAX_FILES = 4
MAX_ADDRESS = 30_000
FAULT = "That went wrong in warlore itself. The window that started it has the details."
_DROP = """<q-btn flat no-caps align="left" icon="upload_file" label="{}" @click="props.pickFiles">
<q-uploader-add-trigger /></q-btn>"""

for _kind in (ui.input, ui.number, ui.select, ui.textarea):
    _kind.default_props("outlined dense stack-label hide-bottom-space")
ui.button.default_props("unelevated no-caps")
ui.expansion.default_props("dense switch-toggle-side")


@cache
def _style() -> str:
    return stylesheet() + files(__package__).joinpath("style.css").read_text("utf-8")


@contextmanager
def frame(section: str, title: str = "", lead: str = "") -> Iterator[None]:
    ui.page_title(f"{section} · warlore" if section else "warlore")
    ui.add_head_html(f"<style>{_style()}</style>")
    ui.on_exception(lambda: ui.notify(FAULT, type="warning"))
    with ui.element("nav").classes("bar").props("aria-label=Sections"):
        ui.link("warlore", "/").classes("brand")
        for name, path in SECTIONS.items():
            ui.link(name, path).props("aria-current=page" if name == section else "")
    with ui.element("div").classes("page"):
        if title:
            heading(title, "h1")
        if lead:
            ui.label(lead).classes("lead")
        yield


def heading(text: str, tag: str = "h2") -> ui.html:
    return ui.html(escape(text), sanitize=False, tag=tag)


def box(classes: str) -> ui.element:
    return ui.element("div").classes(classes)


def plain_button(text: str, on_click: Callable[..., Any]) -> ui.button:
    return ui.button(text, on_click=on_click).props("outline")


def address(path: str, query: Mapping[str, Any]) -> str:
    pairs = [
        (name, shown(item))
        for name, value in query.items()
        for item in (value if isinstance(value, list) else [value])
        if item not in ("", None)
    ]
    return f"{path}?{urlencode(pairs)}" if pairs else path


def remember(path: str, query: Mapping[str, Any]) -> None:
    """Keep the question in the address, so that a link or a reload reproduces it."""
    if len(link := address(path, query)) <= MAX_ADDRESS:
        ui.run_javascript(f"history.replaceState(null, '', {json.dumps(link)})")


def refusal(problem: BadInput) -> str:
    text = str(problem)
    classes = "warning pointing" if "^" in text else "warning"  # A caret must line up.
    return f'<div class="report"><p class="{classes}" role="alert">{escape(text)}</p></div>'


class Panel:
    """Shows the answer to the latest thing asked of it, with progress and a way to cancel."""

    def __init__(self, workers: Workers = QUICK, download: str = "", tall: bool = False) -> None:
        self._workers, self._asked = workers, 0
        self._running: asyncio.Task[Answer] | None = None
        self._charts: list[ui.echart] = []
        self._page = ""
        with box("panel"):
            with box("busy") as self._busy:
                self._doing = ui.label()
                self._bar = ui.linear_progress(show_value=False)
                plain_button("Cancel", self.cancel)
            self._chart_box = box("charts tall" if tall else "charts")
            self._html = ui.html(sanitize=False).props("aria-live=polite")
            self._save = plain_button(
                "Download this report", lambda: ui.download.content(self._page, download)
            )
        self._busy.visible = self._save.visible = False
        self._offers_page = bool(download)
        ui.context.client.on_delete(self.cancel)

    def cancel(self) -> None:
        if self._running:
            self._running.cancel()

    def _progress(self, doing: str, done: int, total: int) -> None:
        self._doing.text, self._bar.value = doing, done / (total or 1)
        self._bar.props["indeterminate"] = not total

    async def ask(self, job: Callable[[], Answer]) -> None:
        self._asked = mine = self._asked + 1
        if self._running:  # Let a prompt job finish, as cancelling one costs its process.
            await asyncio.wait([self._running], timeout=PROMPT)
        if mine != self._asked:
            return
        self.cancel()
        self._running = task = asyncio.create_task(self._workers.run(job, self._progress))
        self._progress("Working", 0, 0)
        if not (await asyncio.wait([task], timeout=PROMPT))[0]:
            self._busy.visible = True
            await asyncio.wait([task])
        try:
            answer = Answer('<p class="quiet">Stopped.</p>') if task.cancelled() else task.result()
        except BadInput as problem:
            answer = Answer(refusal(problem))
        finally:
            self._busy.visible = self._busy.visible and self._running is not task
        if mine == self._asked and not self._html.is_deleted:
            self.show(answer)

    def show(self, answer: Answer) -> None:
        self._html.content, self._page = answer.html, answer.page
        self._save.visible = self._offers_page and bool(answer.page)
        for chart in self._charts[len(answer.charts) :]:
            chart.visible = False
        for index, options in enumerate(answer.charts):
            if index == len(self._charts):
                with self._chart_box:
                    self._charts.append(ui.echart({}, renderer="svg"))
            self._charts[index].options.clear()
            self._charts[index].options.update(options)
            self._charts[index].visible = True


def drop_zone(label: str, on_files: Callable[[list[File]], Any]) -> None:
    limit = f"up to {MAX_BYTES // 10**6} MB"

    async def received(event: events.MultiUploadEventArguments) -> None:
        upload.reset()
        try:
            found = [File(file.name, await file.read()) for file in event.files[:MAX_FILES]]
            if asyncio.iscoroutine(result := on_files(found)):
                await result
        except BadInput as problem:
            ui.notify(str(problem), type="warning")

    upload = ui.upload(
        label=f"{label} ({limit})",
        multiple=True,
        auto_upload=True,
        max_file_size=MAX_BYTES,
        max_files=MAX_FILES,
        on_multi_upload=received,
        on_rejected=lambda: ui.notify(f"At most {MAX_FILES} files, each {limit}.", type="warning"),
    ).props("flat bordered")
    # One button fills the zone, in place of a small unnamed icon.
    upload.add_slot("header", _DROP.format(escape(upload.props["label"])))


def house_box(text: str, on_change: Callable[[], Any] | None = None) -> ui.textarea:
    """A place to paste or drop a house-rule file."""
    with ui.expansion("House rules", value=bool(text)):
        area = ui.textarea("As a TOML file", value=text, on_change=on_change).classes("code")
        area.props("debounce=250 spellcheck=false rows=4")
        drop_zone("Or open a house-rule file", lambda found: area.set_value(found[0].text()))
    return area


async def download(job: Callable[[], bytes], name: str, workers: Workers = QUICK) -> None:
    try:
        ui.download.content(await workers.run(job), name)
    except BadInput as problem:
        ui.notify(str(problem), type="warning")
