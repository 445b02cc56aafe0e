"""Every figure in the tables of docs/winds-claims.md is worked out again."""

import re
from functools import cache
from pathlib import Path

import pytest

from tests.games.warhammer.duels import rules_with
from warlore import File, Job, ask, dice
from warlore.games.warhammer import GAME

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "winds-claims.md").read_text("utf-8")


def tables(first_column):
    """Each row of the tables that open with this column, by its headings."""
    for block in PAGE.split("\n\n"):
        if block.startswith(f"| {first_column} |"):
            lines = (
                re.split(r" *\| *", line.replace("`", ""))[1:-1] for line in block.splitlines()
            )
            headings, _, *rows = lines
            yield from (dict(zip(headings, row, strict=True)) for row in rows)


@cache
def solved(first, second, house, edition):
    def example(name):
        return File.open(ROOT / "examples" / "warhammer" / f"{name}.toml")

    job = Job([example(first), example(second)], rules_with(example(house) if house else {}))
    return GAME.command("duel").run(job, {"rules": edition}).data


def figure(row, edition):
    data = solved(row["First"], row["Second"], row.get("House", ""), edition)
    if (name := row.get("Figure", "value")) == "value":
        return f"{round(data['value']):+}"
    whose, what = name.split()[:2]
    return f"{data['armies'][whose == 'second'][what]:.1f}"


DUELS = [(row, e) for row in tables("First") for e in ("winds", "6th", "7th", "8th") if row.get(e)]
SHARES = list(tables("Claim"))


def test_the_page_has_its_tables():
    assert len(DUELS) > 40 and len(SHARES) > 5


@pytest.mark.parametrize(("row", "edition"), DUELS)
def test_the_duels(row, edition):
    assert row[edition] == figure(row, edition)


@pytest.mark.parametrize("row", SHARES)
def test_the_shares(row):
    named = re.search(r'warlore dice "(.*); CONDITION"', PAGE)[1]
    assert dice.odds(f"{named}; p, q") == ask("warhammer.winds", points=2000).odds().of(
        "power", "dispel"
    )
    chance = dice.odds(f"{named}; {row['Condition']}").chance(True)
    assert row["Chance"] == f"{float(chance):.1%}"
