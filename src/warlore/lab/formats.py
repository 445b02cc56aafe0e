"""A report as CSV, Markdown or one self-contained page. Users' text stays text in each."""

import base64
import csv
import io
import re
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from itertools import repeat

from warlore.engine.report import Bar, Block, Cell, Drawing, Grid, Marked, Report, Text
from warlore.errors import BadInput

SUFFIXES = (".html", ".md", ".txt", ".csv", ".json", ".svg", ".png")

_NUMBER = re.compile(r"\*?[<>+-]?[\d.,/]+%?(( to | ± ?)-?[\d.]+%?)?|mean|–|")
_ONE_PICTURE = b"""
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), width: 700pt)
"""


def cell_text(cell: Cell) -> str:
    return "" if isinstance(cell, Bar) else cell.text if isinstance(cell, Marked) else str(cell)


def numeric_columns(grid: Grid) -> list[bool]:
    """Which columns hold figures, and so line up on the right."""
    return [
        all(_NUMBER.fullmatch(cell_text(row[index])) for row in grid.rows if index < len(row))
        for index in range(len(grid.columns))
    ]


def _for_spreadsheet(cell: Cell) -> str:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    text = cell_text(cell)
    risky = text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(
        r"[+-]?[\d.e-]+%?", text
    )
    return f"'{text}" if risky else text


def as_csv(report: Report) -> str:
    grid = report.figures or next((b for b in report.blocks if isinstance(b, Grid)), None)
    if grid is None:
        raise BadInput("this answer has no table to give as CSV")
    out = io.StringIO()
    rows = [grid.columns, *grid.rows]
    csv.writer(out, lineterminator="\n").writerows(map(_for_spreadsheet, row) for row in rows)
    return out.getvalue()


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*<|]|\](?=\()", r"\\\g<0>", " ".join(text.split()))


def as_markdown(report: Report) -> str:
    parts = [f"# {_markdown(report.title)}"]
    for block in report.blocks:
        if isinstance(block, Text) and block.style != "sketch":
            marks = {"heading": "## ", "command": "    "}.get(block.style, "")
            parts.append(marks + _markdown(block.text))
        elif isinstance(block, Grid):
            rows = [block.columns, ["---"] * len(block.columns), *block.rows]
            lines = (" | ".join(_markdown(cell_text(cell)) for cell in row) for row in rows)
            parts += [f"**{_markdown(block.title)}**"] * bool(block.title)
            parts.append("\n".join(f"| {line} |" for line in lines))
    return "\n\n".join(filter(None, [*parts, _markdown(report.assumed_line())])) + "\n"


def _html_cell(cell: Cell, tag: str, attributes: str) -> str:
    if isinstance(cell, Bar):
        return f'<td class="bar"><span style="width:{cell.share:.1%}"></span></td>'
    text = escape(cell_text(cell))
    inner = f"<mark>{text}</mark>" if isinstance(cell, Marked) else text
    return f"<{tag}{attributes}>{inner}</{tag}>"


def _html_grid(grid: Grid) -> str:
    # On a phone a table of sentences is set as paragraphs, each cell behind its column's name.
    wordy = len(grid.columns) > 3 and any(len(cell_text(c)) > 40 for row in grid.rows for c in row)
    attributes = [
        ' class="figure"' * numeric + f' data-name="{escape(name)}"' * wordy
        for name, numeric in zip(grid.columns, numeric_columns(grid), strict=True)
    ]

    def line(cells: Iterable[Cell], tag: str) -> str:
        return f"<tr>{''.join(map(_html_cell, cells, repeat(tag), attributes))}</tr>"

    caption = f"<caption>{escape(grid.title)}</caption>" if grid.title else ""
    body = "".join(line(row, "td") for row in grid.rows)
    table = f"<table>{caption}<thead>{line(grid.columns, 'th')}</thead>{body}</table>"
    return f'<div class="grid{" wordy" * wordy}" tabindex="0">{table}</div>'


def html_block(block: Block) -> str:
    if isinstance(block, Text):
        tag = {"heading": "h3", "command": "pre"}.get(block.style, "p")
        written = f'<{tag} class="{block.style}">{escape(block.text)}</{tag}>'
        return "" if block.style == "sketch" else written
    if isinstance(block, Drawing):
        # As an image, a drawing can run nothing and its ids cannot clash with another's.
        source = "data:image/svg+xml;base64," + base64.b64encode(block.svg.encode()).decode()
        caption = escape(block.caption)
        image = f'<img src="{source}" alt="{caption}">'
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
    return _html_grid(block)


def html_body(report: Report, titled: bool = False) -> str:
    """The report, to go inside a page that has `stylesheet()`."""
    title = [Text(report.title, "heading")] if titled and report.title else []
    body = "".join(map(html_block, [*title, *report.blocks]))
    if report.assumes:
        items = "".join(
            f"<li><b>{escape(a.key)}</b>: {escape(a.note)}</li>" for a in report.assumes
        )
        summary = f"<summary>{escape(report.assumed_line(4))}</summary>"
        body += f'<details class="quiet">{summary}<ul>{items}</ul></details>'
    return f'<div class="report">{body}</div>'


def stylesheet() -> str:
    return files(__package__).joinpath("report.css").read_text("utf-8")


def as_html(report: Report) -> str:
    title = escape(report.title)
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{title}</title><style>{stylesheet()}</style><body class="printed">'
        f"<h1>{title}</h1>{html_body(report)}</body></html>"
    )


def as_file(report: Report, suffix: str) -> bytes:
    """The report as the kind of file that this suffix names."""
    writers = {".html": as_html, ".md": as_markdown, ".txt": as_markdown, ".csv": as_csv}
    drawing = next((block for block in report.blocks if isinstance(block, Drawing)), None)
    if suffix in writers:
        return writers[suffix](report).encode()
    if suffix == ".json":
        return report.json()
    if drawing and suffix == ".svg":
        return drawing.svg.encode()
    if drawing and suffix == ".png":
        import typst

        return typst.compile(_ONE_PICTURE, format="png", sys_inputs={"svg": drawing.svg})
    kinds = [*writers, ".json", *([".svg", ".png"] if drawing else [])]
    raise BadInput(f"this answer can be written as {', '.join(kinds)}: end the name with one")
