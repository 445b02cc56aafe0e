"""Prints reports and progress in a terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from warlore.engine.game import Progress
from warlore.engine.report import Bar, Cell, Drawing, Grid, Marked, Report, Text
from warlore.errors import BadInput, at
from warlore.lab import formats

if TYPE_CHECKING:
    from warlore.cli.options import Output

BAR_WIDTH = 24
_STYLES = {
    "plain": "",
    "heading": "bold",
    "quiet": "dim",
    "warning": "yellow",
    "command": "cyan",
    "sketch": "",
}


def _printable(text: str) -> str:
    """Users' text may not steer the terminal, nor stop a console that lacks one of its letters."""
    encoding = sys.stdout.encoding or "utf-8"
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)
    return text.encode(encoding, "replace").decode(encoding)


def complain(message: str) -> None:
    print(_printable(message), file=sys.stderr)


def _cell(cell: Cell, bar_width: int) -> Any:
    from rich.text import Text as Styled

    if isinstance(cell, Bar):
        whole, eighths = divmod(round(cell.share * bar_width * 8), 8)
        blocks = "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()
        return Styled(blocks if _printable(blocks) == blocks else "#" * whole, "cyan")
    return Styled(_printable(formats.cell_text(cell)), "bold" if isinstance(cell, Marked) else "")


def _table(grid: Grid) -> Any:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    bars = {index for row in grid.rows for index, cell in enumerate(row) if isinstance(cell, Bar)}
    bar_width = max(6, (BAR_WIDTH - 6 * (len(grid.columns) > 5)) // max(1, len(bars)))
    for index, numeric in enumerate(formats.numeric_columns(grid)):
        justify: Any = "right" if numeric and index not in bars else "left"
        table.add_column(_cell(grid.columns[index], 0), justify=justify, overflow="fold")
    for row in grid.rows:
        table.add_row(*(_cell(cell, bar_width) for cell in row))
    return table


def print_report(report: Report, drawings_hint: bool = False) -> None:
    from rich.console import Console

    # Piped, there is no screen to fit, and a table is better wide than folded.
    width = None if sys.stdout.isatty() else 160
    console = Console(markup=False, highlight=False, emoji=False, width=width)

    def say(text: str, style: str) -> None:
        if text:
            console.print(_printable(text), style=style, soft_wrap=True)

    say(report.title, "bold")
    for block in report.blocks:
        if isinstance(block, Text):
            if block.style == "heading" and len(report.blocks) > 8:
                console.print()
            say("    " * (block.style == "command") + block.text, _STYLES[block.style])
        elif isinstance(block, Grid):
            console.print()
            say(block.title, "bold")
            console.print(_table(block))
    if drawings_hint and any(isinstance(block, Drawing) for block in report.blocks):
        say("Add --out FILE.svg (or .png, or .html) to see the drawing.", "dim")
    say(report.assumed_line(), "dim")


def write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise BadInput(f"{path}: cannot write it: {error.strerror}") from None
    complain(f"Wrote {path}")


def show(report: Report, output: Output | None = None) -> int:
    if output and (output.json or output.csv):
        sys.stdout.flush()
        data = report.json() + b"\n" if output.json else formats.as_csv(report).encode()
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    else:
        print_report(report, drawings_hint=bool(output and not output.out))
    if output and output.out:
        with at(str(output.out)):
            data = formats.as_file(report, output.out.suffix.lower())
        write(output.out, data)
    return 0


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error. Off a terminal, only waits of unknown length are told."""
    with ExitStack() as stack:
        bars: list[Any] = []
        told: set[str] = set()

        def update(doing: str, done: int, total: int) -> None:
            if not sys.stderr.isatty():
                if not total and doing not in told:
                    told.add(doing)
                    complain(doing)
                return
            if not bars:
                from rich.console import Console
                from rich.progress import Progress as Bars

                bar = Bars(console=Console(stderr=True), transient=True, redirect_stdout=False)
                bars.extend([stack.enter_context(bar), bar.add_task(doing, total=None)])
            bars[0].update(bars[1], description=doing, completed=done, total=total or None)

        try:
            yield update
        except KeyboardInterrupt:
            complain("Stopped. A playtest, grid, comparison or audit goes on if you repeat it.")
            raise
