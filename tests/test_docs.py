"""The examples in the README and the manual are run, and their links followed."""

import doctest
import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest

from warlore import File
from warlore.engine import registry
from warlore.engine.house import amended
from warlore.lab.formats import as_markdown
from warlore.lab.reference import game_report

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pattern(shown):
    """Spacing is free, and `...` stands for anything."""
    return ".*?".join(re.escape(" ".join(part.split())) for part in shown.split("..."))


COMMANDS = [
    pytest.param(*example.partition("\n")[::2], id=f"{page.name}: {example.splitlines()[0][8:60]}")
    for page in PAGES
    for block in blocks(page, "console")
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]
]


@pytest.mark.parametrize(("typed", "shown"), COMMANDS)
def test_a_command_prints_what_the_page_shows(cli, monkeypatch, typed, shown):
    monkeypatch.chdir(ROOT)
    status, out, err = cli.run(*shlex.split(typed)[1:])
    printed = err if status == 2 else out
    assert re.match(pattern(shown), " ".join(printed.split())), printed


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setitem(sys.modules, "manual", module := ModuleType("manual"))
    exec("\n".join(blocks(page, "python")), vars(module))
    session = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(session, vars(module), page.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_house_rules_in_the_manual_are_accepted():
    houses = [(re.search(r'^game = "(\w+)"', b, re.M), b) for p in PAGES for b in blocks(p, "toml")]
    books = [amended(registry.game(g[1]).rulebook, File("a", b.encode())) for g, b in houses if g]
    assert len(books) >= 4 and all(any(e.changed_by for e in b.entries.values()) for b in books)


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", ["warhammer", "fantasiae", "vis", "sorcerer"])
def test_the_rules_reference_is_current(name):
    game = registry.game(name)
    written = (ROOT / "docs" / "rules" / f"{name}.md").read_text("utf-8")
    again = f"run: warlore rules {name} --commands --out docs/rules/{name}.md"
    assert written == as_markdown(game_report(game, game.rulebook, with_commands=True)), again
