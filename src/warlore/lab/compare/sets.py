"""The rule sets being compared."""

from collections.abc import Mapping, Sequence

from warlore.engine import registry
from warlore.engine.house import House, amended
from warlore.engine.report import Cell, Grid, Marked
from warlore.engine.rulebook import Entry, Rulebook
from warlore.lab.reference import value_words

Books = Mapping[str, Rulebook]


def differences(books: Books) -> Grid:
    rows = []
    standing = [(book, registry.game(book.game).in_force(book)) for book in books.values()]
    for key in dict.fromkeys(key for book in books.values() for key in book.entries):
        if any(key not in b.entries or b.entries[key].changed_by for b in books.values()):
            entries = [_in_force(key, *each) for each in standing]
            if any((e and e.value) != (entries[0] and entries[0].value) for e in entries):
                rows.append([key, *map(_cell, entries)])
    return Grid(["Rule", *books], rows, "What differs")


def _in_force(key: str, book: Rulebook, standing: Mapping[str, Entry]) -> Entry | None:
    """A key's entry, or what stands in its place, as an edition's own value does."""
    instead = (entry for other, entry in standing.items() if other.endswith(f".{key}"))
    return standing.get(key) or next(instead, book.entries.get(key))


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
