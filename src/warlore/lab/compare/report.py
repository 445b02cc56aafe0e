"""Rule sets side by side: on a procedure, on a game's own command, or over paired playtests."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from warlore.engine.fields import shown
from warlore.engine.report import Report, Text
from warlore.errors import BadInput, TooBig
from warlore.lab.batches import Runner
from warlore.lab.compare.on_battles import on_battles
from warlore.lab.compare.on_errand import on_errand
from warlore.lab.compare.on_rule import on_rule
from warlore.lab.compare.sets import Books, differences
from warlore.lab.subjects import Errand, Rule, Subject

MAX_SETS = 6


def compare(
    subject: Subject,
    books: Books,
    values: Mapping[str, Any],
    chart: bool = False,
    runner: Runner | None = None,
) -> Report:
    """`books` are by title. Changes are measured from the first."""
    if len(books) < 2:
        raise BadInput("give something to compare with the book: --house, --set or --with")
    if len(books) > MAX_SETS:
        raise TooBig(f"at most {MAX_SETS} rule sets can be compared at once")
    if isinstance(subject, Rule):
        part = on_rule(subject, books, values, chart)
    elif isinstance(subject, Errand):
        part = on_errand(subject, books, values, chart, runner or Runner())
    else:
        part = on_battles(subject, books, values, chart, runner or Runner())
    asked = " ".join([subject.name, *(f"{name}={shown(value)}" for name, value in values.items())])
    changed = differences(books)
    return replace(
        part,
        title=f"{asked}: {' against '.join(books)}",
        blocks=[changed if changed.rows else Text("These rule sets are the same."), *part.blocks],
        assumes=[assumed for _, assumed in sorted({a.key: a for a in part.assumes}.items())],
    )
