"""The lores: spells by name and by lore, in the edition played."""

import re
from collections.abc import Mapping

from warlore.engine.fields import slug
from warlore.engine.rulebook import Entry
from warlore.errors import unknown
from warlore.games.warhammer.armies import Spell, usual_worth
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.rows import LoreSpell


def plain(name: str) -> str:
    """A spell or a lore as it is matched: `The Lore of Fire` is `fire`, `Fire Ball` `fireball`."""
    words = re.sub(r"\(.*\)|^(the_)?(lore_of_)?(the_)?", "", slug(name).replace("&", "and"))
    return re.sub(r"[\W_]", "", words)


def _entries(edition: Edition) -> list[Entry]:
    """In 6th edition its own lores hide the printed ones of the same name, but not the players'."""
    tables: Mapping[str, Mapping[str, Entry]] = edition.rules.rulebook.rows
    general = list(tables["spells"].values())
    if edition.lores != "6th":
        return general
    own = list(tables["sixth.spells"].values())
    hidden = {plain(entry.value.lore) for entry in own}
    added = [entry for entry in general if not entry.cite or plain(entry.value.lore) not in hidden]
    return [*own, *added]


def _read(edition: Edition, entry: Entry) -> LoreSpell:
    rules = edition.rules
    table = rules.sixth.spells if entry.key.startswith("sixth.") else rules.spells
    return table[entry.key.partition("spells.")[2]]  # type: ignore[no-any-return]


def as_spell(edition: Edition, row: LoreSpell) -> Spell:
    worth = usual_worth(edition.rules, row.cast) if row.worth is None else row.worth
    return Spell(row.name, row.cast, worth, row.remains or row.lingers, row.lingers)


def lore_names(edition: Edition) -> list[str]:
    names = {plain(entry.value.lore): entry.value.lore for entry in _entries(edition)}
    return list(names.values())


def lore_named(edition: Edition, name: str) -> str:
    names = lore_names(edition)
    if found := next((lore for lore in names if plain(lore) == plain(name)), None):
        return found
    raise unknown("lore", name, names)


def lore(edition: Edition, name: str, most: int | None = None) -> list[Spell]:
    """A lore's spells in order, or the first few."""
    wanted = plain(lore_named(edition, name))
    entries = [entry for entry in _entries(edition) if plain(entry.value.lore) == wanted]
    entries.sort(key=lambda entry: entry.value.number or len(entries))
    return [as_spell(edition, _read(edition, entry)) for entry in entries[:most]]


def has_spell(edition: Edition, name: str) -> bool:
    return any(plain(entry.value.name) == plain(name) for entry in _entries(edition))


def spell_named(edition: Edition, name: str) -> LoreSpell:
    entries = _entries(edition)
    for entry in entries:
        if plain(entry.value.name) == plain(name):
            return _read(edition, entry)
    raise unknown("spell", name, (entry.value.name for entry in entries))
