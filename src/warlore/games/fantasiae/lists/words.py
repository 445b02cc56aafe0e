"""The words of a list, matched to the rulebook's names whatever their case, spacing or number."""

import re
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from warlore.engine.rulebook import Rules, remembered
from warlore.errors import at, unknown
from warlore.games.fantasiae.rows import troop_type

Words = tuple[str, ...]

LONGEST_NAME = 6
_NEGATIONS = ("not", "no", "never", "non")
_NEAR_ENOUGH = 82


def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith("ss"):
        return word
    return re.sub("(?<=o)es$|s$", "", re.sub("ies$", "y", word))


def words(text: str) -> Words:
    plain = re.sub("['’`]", "", normalize("NFKC", text).casefold())
    return tuple(map(_singular, re.findall(r"[^\W_]+", plain)))


class Glossary:
    """Names to look for among a list's words, each with what it means."""

    def __init__(self, names: Iterable[str], others: Mapping[str, str] | None = None) -> None:
        self.meanings = {"".join(words(name)): name for name in names}
        for other, name in (others or {}).items():
            if meaning := self.get(words(name)):
                self.meanings["".join(words(other))] = meaning
        self.meanings.pop("", None)

    def get(self, said: Words) -> str | None:
        return self.meanings.get("".join(said))

    def at(self, said: Words, start: int) -> tuple[str | None, int]:
        """The longest name that starts at this word, and where the next would start."""
        for end in range(min(len(said), start + LONGEST_NAME), start, -1):
            if name := self.get(said[start:end]):
                return name, end
        return None, start + 1

    def split(self, said: Words) -> tuple[Words, Words]:
        """The names that are there and not denied, and the words left over."""
        found: list[str] = []
        rest: list[str] = []
        start = 0
        while start < len(said):
            name, end = self.at(said, start)
            if name is None or (start and said[start - 1] in _NEGATIONS):
                rest += said[start:end]
            else:
                found.append(name)
            start = end
        return tuple(dict.fromkeys(found)), tuple(rest)

    def ending(self, said: Words) -> str | None:
        """The name that these words end with, as Apprentice Mage ends with Mage."""
        tails = (said[-length:] for length in range(LONGEST_NAME, 0, -1))
        return next(filter(None, map(self.get, tails)), None)

    def misspelt(self, said: Words) -> str | None:
        """The name that is a slip of the pen away."""
        from rapidfuzz import fuzz, process

        match = process.extractOne(
            "".join(said), list(self.meanings), scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH
        )
        return self.meanings[match[0]] if match else None


@remembered
def troop_names(rules: Rules) -> Glossary:
    return Glossary([*rules.troops.types, *rules.troops.counts_as], rules.lists.spellings)


@remembered
def trait_names(rules: Rules) -> Glossary:
    return Glossary(rules.traits, rules.lists.trait_phrases)


@remembered
def fights_as(rules: Rules, name: str) -> str:
    """The troop type that a name is or counts as. Empty if there is none."""
    return troop_type(rules, troop_names(rules).get(words(name)) or name) or ""


def check_names(rules: Rules) -> None:
    """Refuse a house rule that gives a word a meaning which the tables lack."""
    troops = [*rules.troops.types, *rules.troops.counts_as]
    for key, what, known in (
        ("lists.sub_general_type", "troop type", troops),
        ("lists.spellings", "troop type", troops),
        ("lists.trait_phrases", "trait", rules.traits),
        ("lists.terrain_words", "terrain", rules.terrain),
    ):
        entry, glossary = rules.rulebook.entries[key], Glossary(known)
        names = [entry.value] if isinstance(entry.value, str) else entry.value.values()
        for name in names if entry.origin == "house" else ():
            if not glossary.get(words(name)):
                with at(key):
                    raise unknown(what, name, known)
