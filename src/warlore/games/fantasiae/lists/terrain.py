"""A list's home terrain table, such as `ARABLE 1x BUA OR 2x Fields. River, Rgh/Gentle Hills`."""

import re
from collections.abc import Iterable

from warlore.engine.rulebook import Rules, remembered
from warlore.games.fantasiae.lists.army import Feature, HomeTerrain
from warlore.games.fantasiae.lists.words import Glossary, words

MOST_PIECES = 20
_FILLER = ("x", "and", "terrain", "going", "compulsory", "optional", "up", "of")


@remembered
def _kinds(rules: Rules) -> Glossary:
    short = rules.lists.terrain_words
    hills = {f"{word} Hills": kind for word, kind in short.items() if kind.endswith(" Hills")}
    return Glossary(rules.terrain, hills | short)


def _choices(text: str, rules: Rules) -> tuple[list[list[Feature]], list[str]]:
    """The entries, each a choice among features; and the words that are not understood."""
    said = words(re.sub(r"(?<=\d)[x×]|\bx(?=\d)", " ", text.casefold().replace("/", " or ")))
    choices: list[list[Feature]] = []
    unknown = []
    count, limited, joined, start = None, False, False, 0
    while start < len(said):
        word = said[start]
        kind, start = _kinds(rules).at(said, start)
        if kind:
            feature = Feature((kind,), 1, count) if limited else Feature((kind,), count or 1)
            if not (joined and choices):
                choices.append([])
            choices[-1].append(feature)
            count, limited, joined = None, False, False
        elif re.fullmatch(r"\d\d?", word):
            count = min(int(word), MOST_PIECES)
        elif word in ("max", "maximum", "to"):
            limited = True
        elif word == "or":
            joined = True
        elif word not in _FILLER:
            unknown.append(word)
    return choices, unknown


def is_terrain(text: str, rules: Rules) -> bool:
    """Whether a note is more of the terrain table, which may run on beside the first rows."""
    choices, unknown = _choices(text, rules)
    return len(choices) > len(unknown)


def read_terrain(texts: Iterable[str], rules: Rules) -> tuple[HomeTerrain, list[str]]:
    """The table, and the words in it that name no terrain."""
    choices, unknown = _choices(", ".join(texts), rules)
    land = Glossary(rules.lists.lands).get(tuple(unknown[:1])) or ""
    if not choices:
        return HomeTerrain(land), []
    compulsory = tuple(choices.pop(0)) if land else ()
    optional = tuple(
        Feature(tuple(feature.kinds[0] for feature in choice), choice[0].count, choice[0].most)
        for choice in choices
    )
    return HomeTerrain(land, compulsory, optional), list(dict.fromkeys(unknown[bool(land) :]))


def terrain_text(terrain: HomeTerrain) -> str:
    def shown(feature: Feature) -> str:
        count = f"{feature.count} × " if feature.count > 1 else ""
        most = f" (at most {feature.most})" if feature.most is not None else ""
        return f"{count}{' or '.join(feature.kinds)}{most}"

    parts = (
        terrain.land,
        terrain.compulsory and f"always {' or '.join(map(shown, terrain.compulsory))}",
        terrain.optional and f"may have {', '.join(map(shown, terrain.optional))}",
    )
    return "; ".join(part for part in parts if part) or "none given"
