"""Charts, as SVG. matplotlib is slow to import, so only drawing one loads it."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import TYPE_CHECKING, Any

from warlore.board.svg import SIDES
from warlore.engine.fields import shown

if TYPE_CHECKING:
    from warlore.lab.grid import Swept

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "warlore",
    "text.parse_math": False,  # A name with dollar signs is not a formula.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "legend.frameon": False,
}
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "++")
_PERCENT = "{x:.0%}"
_MARKERS = "osD^vP"


def _words(text: object, most: int = 50) -> str:
    """Short, printable, and not starting with the underscore that hides a legend entry."""
    words = re.sub(r"[\x00-\x1f]", " ", str(text)).lstrip("_")
    return words if len(words) <= most else f"{words[: most - 1]}…"


@contextmanager
def _chart(
    across: str, up: str, drawn: list[str], size: tuple[float, float] = (7.2, 3.4)
) -> Iterator[Any]:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The reader's fonts draw the text, not ours.
        figure = Figure(size, layout="constrained")
        axes = figure.add_subplot(xlabel=_words(across), ylabel=_words(up))
        yield axes
        if len(axes.get_legend_handles_labels()[0]) > 1:
            figure.legend(loc="outside upper center", ncols=3)
        figure.savefig(out := io.StringIO(), format="svg", metadata={"Date": None, "Creator": None})
    drawn.append(out.getvalue()[out.getvalue().index("<svg") :])


def _ticks(axes: Any, labels: Sequence[str], is_chance: bool) -> None:
    step = -(-len(labels) // 20)
    slanted = {"rotation": 35, "ha": "right"} if sum(map(len, labels[::step])) > 60 else {}
    axes.set_xticks(range(0, len(labels), step), [_words(x, 20) for x in labels[::step]], **slanted)
    axes.grid(axis="y", color="#e2dccd")
    if is_chance:
        axes.yaxis.set_major_formatter(_PERCENT)


def bars(
    across: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    up: str = "chance",
    intervals: Mapping[str, Sequence[tuple[float, float]]] | None = None,
) -> str:
    drawn: list[str] = []
    width = 0.8 / len(series)
    with _chart(across, up, drawn) as axes:
        looks = zip(series.items(), cycle(SIDES), cycle(_HATCHES))
        for index, ((name, values), colour, hatch) in enumerate(looks):
            places = [n + (index + 0.5) * width - 0.4 for n in range(len(labels))]
            look = {"color": colour, "hatch": hatch, "edgecolor": "white"}
            axes.bar(places, values, width, label=_words(name), **look)
            if intervals:
                axes.vlines(places, *zip(*intervals[name], strict=True), color="black")
        _ticks(axes, labels, up.startswith("chance"))
    return drawn[0]


def lines(
    across: str, labels: Sequence[str], series: Mapping[str, Sequence[float | None]], up: str
) -> str:
    drawn: list[str] = []
    with _chart(across, up, drawn) as axes:
        for (name, values), colour, marker in zip(series.items(), cycle(SIDES), cycle(_MARKERS)):
            axes.plot(_with_gaps(values), color=colour, marker=marker, label=_words(name))
        _ticks(axes, labels, up.startswith("chance"))
    return drawn[0]


def _with_gaps(values: Sequence[float | None]) -> list[float]:
    return [float("nan") if value is None else value for value in values]


def of_grid(swept: Swept) -> str:
    """Bars for one range; for two, a heat map with each row's best boxed."""
    down, across = swept.axes[0], swept.axes[-1]
    values = [[square.value for square in row] for row in swept.rows]
    if len(swept.axes) == 1:
        return bars(
            down.name, list(map(shown, down.values)), {"": _with_gaps(values[0])}, swept.what
        )
    drawn: list[str] = []
    size = min(16, 2.5 + 0.62 * len(across.values)), min(14, 1.4 + 0.32 * len(down.values))
    with _chart(across.name, down.name, drawn, (max(6, size[0]), size[1])) as axes:
        mesh = axes.pcolormesh(list(map(_with_gaps, values)), cmap="Blues")
        axes.invert_yaxis()
        axes.set_title(_words(f"{swept.what}; the best of each row is boxed", 90), fontsize=10)
        for axis, set_ticks in ((across, axes.set_xticks), (down, axes.set_yticks)):
            places = range(0, len(axis.values), -(-len(axis.values) // 25))
            set_ticks(
                [n + 0.5 for n in places], [_words(shown(axis.values[n]), 14) for n in places]
            )
        scale = _PERCENT if swept.what.startswith("chance") else None
        axes.figure.colorbar(mesh, format=scale).solids.set_rasterized(False)
        for y, row in enumerate(swept.rows):
            for x, (square, best) in enumerate(zip(row, swept.best(row), strict=True)):
                if best:
                    axes.bar(x + 0.5, 0.88, 0.92, y + 0.06, fill=False, ec="#d9480f", lw=1.8)
                if square.value is not None and len(across.values) <= 22 and len(down.values) <= 40:
                    ink = "white" if mesh.norm(square.value) > 0.6 else "black"
                    axes.text(
                        x + 0.5, y + 0.5, square.text, ha="center", va="center", size=7.5, c=ink
                    )
    return drawn[0]
