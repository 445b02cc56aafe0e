"""SVG as text, in which a user's words can only ever be text."""

import re
from collections.abc import Container, Iterable
from html import escape
from xml.etree import ElementTree

PAPER = "#f4efe2"
INK = "#23201a"
FAINT = "#b9b09a"
HIGHLIGHT = "#b8860b"
SIDES = ("#1f5a96", "#b3432b", "#2f7d4f", "#7a4c9e", "#8a6d1a", "#444444")
"""A colour for each player. Tell sides apart by shape or lettering as well."""


def _safe(text: object) -> str:
    if isinstance(text, float):
        return f"{text:.6g}"
    return escape(re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", str(text)))


def element(tag: str, *children: str, **attributes: object) -> str:
    """`children` are elements. In an attribute's name `_` stands for `-`. None is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_safe(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>"


def text(words: object, x: float, y: float, size: float, **attributes: object) -> str:
    """Words centred on a point."""
    style = {"text_anchor": "middle", "fill": INK, "dy": "0.35em", **attributes}
    return element("text", _safe(words), x=x, y=y, font_size=size, **style)


def title(words: object) -> str:
    """What a pointer or a screen reader finds for the element that holds this."""
    return element("title", _safe(words))


def points(corners: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in corners)


def piece(name: str, label: str, *children: str) -> str:
    """Something that a player can pick, by pointer or keyboard."""
    return element("g", title(label), *children, data_piece=name, tabindex=0, role="button")


def ghosts(drawing: str, names: Container[str]) -> str:
    """Only these pieces of a drawing, faint, to lay over another."""

    def kept(node: ElementTree.Element, inside: bool) -> str:
        inside = inside or node.get("data-piece") in names
        children = "".join(kept(child, inside) for child in node)
        if not (inside or children):
            return ""
        tag = node.tag.rpartition("}")[2]
        if tag in ("svg", "g"):  # Without what makes it a piece, or a drawing of its own.
            return element("g", children, transform=node.get("transform"))
        return element(tag, _safe(node.text or ""), children, **node.attrib)

    faint = {"class_": "ghost", "opacity": 0.55, "pointer_events": "none", "aria_hidden": "true"}
    return element("g", kept(ElementTree.fromstring(drawing), False), **faint)


def spot(x: float, y: float) -> str:
    """Marks a point with a dot in a ring, of one size whatever the drawing's measure."""
    dot = {"d": f"M{x:.3f} {y:.3f}h.001", "stroke_linecap": "round", "pointer_events": "none"}
    return "".join(
        element(
            "path", stroke=colour, stroke_width=width, vector_effect="non-scaling-stroke", **dot
        )
        for colour, width in ((INK, 12), ("white", 8), (INK, 4))
    )


def overlaid(drawing: str, *layers: str) -> str:
    """A whole drawing, with more on top."""
    body, end, rest = drawing.rpartition("</svg>")
    return "".join([body, *layers, end, rest]) if end else drawing


def picture(
    label: str, box: tuple[float, float, float, float], *children: str, style: str | None = None
) -> str:
    """A whole drawing. `box` is its left, top, width and height, in the game's own measure."""
    left, top, width, height = box
    return element(
        "svg",
        element("rect", x=left, y=top, width=width, height=height, fill=PAPER),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(f"{side:g}" for side in box),
        font_family="sans-serif",
        role="group",
        aria_label=label,
        style=style,
    )
