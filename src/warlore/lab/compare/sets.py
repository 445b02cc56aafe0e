"""The rule sets being compared."""

from collections.abc import Mapping, Sequence

from warlore.engine.house import House, amended
from warlore.engine.report import Cell, Grid, Marked
from warlore.engine.rulebook import Entry, Rulebook
from warlore.lab.reference import value_words

Books = Mapping[str, Rulebook]


def differences(books: Books) -> Grid:
    rows = []
    for key in dict.fromkeys(key for book in books.values() for key in book.entries):
        entries = [book.entries.get(key) for book in books.values()]
        if len({entry and (value_words(entry), entry.changed_by) for entry in entries}) > 1:
            rows.append([key, *map(_cell, entries)])
    return Grid(["Rule", *books], rows, "What differs")


def _cell(entry: Entry | None) -> Cell:
    if entry is None:
        return "–"
    return Marked(value_words(entry)) if entry.changed_by else value_words(entry)


def rule_sets(book: Rulebook, variants: Sequence[Sequence[House]]) -> Books:
    """A rulebook, and each stack of house rules laid on it, by title."""
    books = {", ".join(book.houses) or "the book": book}
    for houses in variants:
        variant = amended(book, *houses)
        if title := ", ".join(variant.houses[len(book.houses) :]):
            books[f"{title} ({len(books) + 1})" if title in books else title] = variant
    return books
