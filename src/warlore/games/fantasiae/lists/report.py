"""`warlore army` for De Bellis Fantasiae lists."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

import msgspec

from warlore.engine.convert import pick
from warlore.engine.fields import About
from warlore.engine.game import Job, command
from warlore.engine.report import Block, Cell, Grid, Marked, Report, Text
from warlore.errors import BadInput
from warlore.games.fantasiae.lists.entries import Purchase
from warlore.games.fantasiae.lists.layout import Finding
from warlore.games.fantasiae.lists.printed import CREDIT, examples
from warlore.games.fantasiae.lists.reading import ArmyList, read_lists
from warlore.games.fantasiae.lists.terrain import terrain_text


@command
def army(
    job: Job,
    limit: Annotated[int | None, About("the agreed points, to check against", 1, 100_000)] = None,
    example: Annotated[str, About("a printed list: fenwick, italian, aagh-mar or leonardo")] = "",
) -> Report:
    """Count and check De Bellis Fantasiae army lists: pasted text, TSV, CSV, xlsx or ods."""
    files = [*job.files, *([examples()[pick("example", example, examples())]] if example else [])]
    if not files:
        raise BadInput("give a file of army lists, or try example=fenwick")
    lists = [_limited(each, limit) for file in files for each in read_lists(file, job.rules)]
    differing = list(_differing_prices(lists))
    blocks = [block for each in lists for block in _described(each)]
    blocks += (Text(remark, "quiet") for remark in (*differing, *([CREDIT] if example else [])))
    return Report(
        "De Bellis Fantasiae army lists",
        blocks,
        {"armies": [_data(each) for each in lists], "remarks": differing},
        job.rules.assumptions(),
        has_findings=any(each.findings for each in lists),
    )


def _limited(each: ArmyList, limit: int | None) -> ArmyList:
    if limit is None or (points := each.counted["points"]) <= limit:
        return each
    message = f"{points} points is over the limit of {limit}."
    over = Finding("limit", message, each.written.header.number)
    return replace(each, findings=[*each.findings, over])


def _differing_prices(lists: Sequence[ArmyList]) -> Iterator[str]:
    """The same base at another price in another list."""
    prices: dict[tuple[object, ...], dict[int, tuple[str, str]]] = defaultdict(dict)
    for each in lists:
        for bought in each.purchases:
            if bought.type and bought.price is not None and not bought.is_upgrade:
                same = bought.kind, bought.rank, bought.level, frozenset(bought.priced_traits)
                prices[same].setdefault(bought.price, (bought.name, each.army.name))
    for found in prices.values():
        if len({army for _, army in found.values()}) > 1:
            each_price = (f"{name} {price} in {army}" for price, (name, army) in found.items())
            yield f"Prices differ: {'; '.join(each_price)}."


def _data(each: ArmyList) -> dict[str, Any]:
    army = each.army
    return {
        "name": army.name,
        **each.counted,
        "findings": msgspec.to_builtins(each.findings),
        "remarks": each.remarks,
        "stated": {what: figure for what, (figure, _) in each.written.stated.items()},
        "terrain": msgspec.to_builtins(army.terrain),
        "rituals": army.rituals,
        "fortified_camp": army.fortified_camp,
        "elements": [msgspec.structs.asdict(element) for element in army.elements],
    }


def _read_as(bought: Purchase, levels: Sequence[int]) -> str:
    if bought.is_upgrade:
        gives = ("a level",) if bought.level else (*bought.traits, bought.type)
        return f"upgrade: {', '.join(filter(None, gives)) or 'unknown'}"
    level = f"level {' and '.join(map(str, sorted(set(levels))))}" if any(levels) else ""
    return ", ".join(filter(None, (bought.type or "unknown", bought.rank, level, *bought.traits)))


def _rows(each: ArmyList) -> Iterator[Sequence[Cell]]:
    """Each entry with its findings; then the findings of the header and the lines below."""
    messages, levels = defaultdict(list), defaultdict(list)
    for finding in each.findings:
        messages[finding.row].append(finding.message)
    for base in each.bases:
        levels[base.bought.row].append(base.level)
    for bought in each.purchases:
        own = (text.removeprefix(f"{bought.name}: ") for text in messages.pop(bought.row, ()))
        read_as, told = (
            _read_as(bought, levels[bought.row]),
            " ".join(t[0].upper() + t[1:] for t in own),
        )
        yield bought.row, bought.name, read_as, bought.count, bought.points, told and Marked(told)
    for row, told_of in sorted(messages.items()):
        yield row, "", "", "", "", Marked(" ".join(told_of))


def _described(each: ArmyList) -> Iterator[Block]:
    army, counted = each.army, each.counted
    sheet = each.written.header.sheet
    yield Text(f"{army.name} (sheet {sheet})" if sheet else army.name, "heading")
    yield Text(
        "Points {points}, bases {bases}, break point {break}, mages {mages}, "
        "personalities {personalities}, fantasy elements {fantasy}.".format_map(counted)
    )
    rows, columns = list(_rows(each)), ("Row", "Entry", "Read as", "No.", "Points", "Findings")
    width = len(columns) if each.findings else len(columns) - 1
    yield Grid(columns[:width], [row[:width] for row in rows])
    sizes = Counter(element.command for element in army.elements)
    yield Text(f"Bases in each command: {', '.join(str(sizes[n]) for n in sorted(sizes)) or 0}.")
    camp = " A fortified camp." if army.fortified_camp else ""
    yield Text(f"Home terrain: {terrain_text(army.terrain)}.{camp}")
    if army.rituals:
        yield Text(f"Rituals: {', '.join(army.rituals)}.")
    yield from (Text(remark, "quiet") for remark in each.remarks)
    count = len(each.findings)
    told = f"{count or 'No'} finding{'' if count == 1 else 's'}."
    yield Text(told, "warning" if count else "plain")
