"""A BattleScribe or New Recruit file (.ros, or zipped as .rosz) as a tree of selections."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from msgspec import Struct

from warlore.engine.files import File
from warlore.engine.spreadsheet import is_zip, unzipped
from warlore.errors import BadInput, TooBig

MAX_DEPTH = 30
MAX_SELECTIONS = 20_000
MAX_FIGURE = 1_000_000
MAX_NAME = 200

_OPENING = re.compile(rb'<(\w+:)?roster\b|\{\s*"roster"')
_COSTS = {
    "pts": "points",
    "points": "points",
    "casting dice": "power",
    "power dice": "power",
    "dispel dice": "dispel",
    "dispell dice": "dispel",
}


class Costs(Struct, frozen=True):
    """None where the file has no such figure."""

    points: float | None = None
    power: float | None = None
    dispel: float | None = None


class Selection(Struct, frozen=True):
    """A unit, a model or an upgrade. Its costs are its own, already multiplied by its number."""

    name: str
    custom_name: str
    is_upgrade: bool
    number: int
    group: str
    categories: tuple[str, ...]
    costs: Costs
    text: str
    """Its rules and profiles, run together."""
    children: tuple["Selection", ...]

    @property
    def dice(self) -> tuple[int, int]:
        return int(self.costs.power or 0), int(self.costs.dispel or 0)

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Export(Struct, frozen=True):
    name: str
    system: str
    catalogues: tuple[str, ...]
    costs: Costs
    limits: Costs
    units: tuple[Selection, ...]


def is_roster(file: File) -> bool:
    """By its name, or failing that by how it opens. A damaged one is still ours to refuse."""
    if file.suffix in (".ros", ".rosz", ".cat", ".catz", ".gst", ".gstz"):
        return True
    start = file.data[:2000].replace(b"\0", b"")
    return b".ros" in start[:300] if is_zip(file) else bool(_OPENING.search(start))


def read_export(file: File) -> Export:
    if not is_roster(file):
        raise BadInput("this is not a roster. Give a .ros or .rosz file")
    if file.data.lstrip().startswith(b"{"):
        raise BadInput("a roster in JSON cannot be read. Export it again as .ros or .rosz")
    root = _parse(_only_roster(file) if is_zip(file) else file.data)
    if (tag := root.tag.rpartition("}")[2]) != "roster":
        raise BadInput(f"this is a {tag[:40]!r} file, not a roster. Export the army as .ros")
    if len(root.findall(".//{*}selection")) > MAX_SELECTIONS:
        raise TooBig(f"a roster may have at most {MAX_SELECTIONS:,} selections")
    forces = root.findall(".//{*}force")
    return Export(
        _label(root, "name"),
        _label(root, "gameSystemName"),
        tuple(dict.fromkeys(filter(None, (_label(force, "catalogueName") for force in forces)))),
        _costs(root, "cost"),
        _costs(root, "costLimit"),
        tuple(unit for force in forces for unit in _selections(force, 0)),
    )


def _only_roster(file: File) -> bytes:
    members = {n: data for n, data in unzipped(file).items() if not n.startswith("__MACOSX/")}
    found = [data for name, data in members.items() if name.lower().endswith(".ros")]
    if len(found) != 1:
        raise BadInput(f"a .rosz holds one .ros roster, and this holds {len(found) or 'none'}")
    return found[0]


def _parse(xml: bytes) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    try:
        return fromstring(xml.lstrip(b" \t\r\n"), forbid_dtd=True)
    except DefusedXmlException:
        raise BadInput("it declares XML entities or a document type, as no roster does") from None
    except (ParseError, LookupError, ValueError) as error:
        raise BadInput(
            f"this is not a whole roster: it is cut short or damaged ({error}). "
            "Export it again as .ros or .rosz"
        ) from None


def _label(element: Element, attribute: str) -> str:
    return " ".join(element.get(attribute, "").split())[:MAX_NAME]


def _figure(element: Element, attribute: str, default: str) -> float:
    text = element.get(attribute, default)
    try:
        if abs(figure := float(text)) <= MAX_FIGURE:
            return figure
    except ValueError:
        pass
    raise BadInput(
        f"{_label(element, 'name')}: its {attribute} should be a number "
        f"up to {MAX_FIGURE:,}, not {text[:40]!r}"
    )


def _costs(parent: Element, tag: str) -> Costs:
    return Costs(
        **{
            kind: _figure(cost, "value", "0")
            for cost in parent.iterfind(f"{{*}}{tag}s/{{*}}{tag}")
            if (kind := _COSTS.get(_label(cost, "name").casefold()))
        }
    )


def _selections(parent: Element, depth: int) -> Iterator[Selection]:
    for element in parent.iterfind("{*}selections/{*}selection"):
        if depth >= MAX_DEPTH:
            raise TooBig(f"a roster's selections may nest at most {MAX_DEPTH} deep")
        if (number := int(_figure(element, "number", "1"))) <= 0:
            continue
        described = [*element.iterfind("{*}rules"), *element.iterfind("{*}profiles")]
        yield Selection(
            _label(element, "name"),
            _label(element, "customName"),
            element.get("type") == "upgrade",
            number,
            _label(element, "group"),
            tuple(_label(c, "name") for c in element.iterfind("{*}categories/{*}category")),
            _costs(element, "cost"),
            " ".join(text for part in described for text in part.itertext()),
            tuple(_selections(element, depth + 1)),
        )
