"""Charts for the browser, as ECharts options. style.css colours their text and lines."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from warlore.engine.fields import shown
from warlore.lab.grid import Swept

_COLOURS = ("#3f7fc0", "#d0673f", "#3f9a66", "#9569bb", "#a88a2c", "#808080")


def _axis(name: str, gap: int, labels: Sequence[str] | None = None) -> dict[str, Any]:
    axis = {"name": name, "nameLocation": "middle", "nameGap": gap}
    return axis if labels is None else {**axis, "type": "category", "data": list(labels)}


def _chart(description: str, patterned: bool, **options: Any) -> dict[str, Any]:
    return {
        "animation": False,
        "aria": {
            "enabled": True,
            "label": {"description": description},
            "decal": {"show": patterned},
        },
        "grid": {"left": 56, "right": 12, "top": 36, "bottom": 46},
        **options,
    }


def bars(name: str, labels: Sequence[str], series: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    return _chart(
        f"A bar chart of the chance of each {name}. The table gives the same figures.",
        len(series) > 1,
        legend={"show": len(series) > 1, "top": 0},
        tooltip={"trigger": "axis", "renderMode": "richText", "confine": True},
        xAxis=_axis(name, 28, labels),
        yAxis=_axis("chance, %", 38) | {"splitLine": {"lineStyle": {"color": "#8884"}}},
        series=[
            {
                "type": "bar",
                "name": title,
                "color": colour,
                "barMaxWidth": 64,
                "data": [round(100 * chance, 2) for chance in chances],
            }
            for (title, chances), colour in zip(series.items(), cycle(_COLOURS))
        ],
    )


def heat_map(swept: Swept) -> dict[str, Any]:
    down, across = swept.axes
    cells = [
        {"value": [x, y, square.value], "name": "*" * best + square.text}
        for y, row in enumerate(swept.rows)
        for x, (square, best) in enumerate(zip(row, swept.best(row), strict=True))
        if square.value is not None
    ]
    values = [square.value for row in swept.rows for square in row if square.value is not None]
    shades = {"color": ["#3f7fc008", "#3f7fc0c0"]}
    label = {"show": len(across.values) <= 8, "formatter": "{b}", "fontSize": 10}
    return _chart(
        f"A heat map of the {swept.what}. The table gives the same figures.",
        False,
        title={"text": swept.what, "textStyle": {"fontSize": 13}, "top": 0},
        xAxis=_axis(across.name, 28, list(map(shown, across.values))),
        yAxis=_axis(down.name, 38, list(map(shown, down.values))) | {"inverse": True},
        visualMap={
            "show": False,
            "min": min(values, default=0),
            "max": max(values, default=1),
            "inRange": shades,
        },
        series=[{"type": "heatmap", "data": cells, "label": label, "silent": True}],
    )
