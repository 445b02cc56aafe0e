"""Reads an action as a player types it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from warlore.engine.convert import build, pairs, pick
from warlore.engine.fields import Field, fields, is_list, plain, slug
from warlore.engine.table import Action, Choice
from warlore.errors import BadInput, Illegal
from warlore.store.match import Match

MOST_READINGS = 300
_WORDS = ("help", "options", "odds", "advice", "follow", "look", "draw", "log", "assumed", "undo")
QUIT = ("quit", "exit", "q")


def _numbered(choice: Choice[Any], number: int) -> Any:
    if 1 <= number <= len(choice.options):
        return choice.options[number - 1]
    # Where the question is how many, each option's number is its answer, and none is 0.
    nothing = [o for o in choice.options if o.typed().partition("=")[2] == "0"]
    if number == 0 and len(nothing) == 1:
        return nothing[0]
    raise BadInput(f"the options are numbered from 1 to {len(choice.options)}")


def _as_listed(choice: Choice[Any], words: Sequence[str]) -> Any:
    """An option in the menu's words. The first of them will do for one that takes no values."""
    typed = re.findall(r"\w+", " ".join(words).casefold())
    found = [
        option
        for option in choice.options
        if (listed := re.findall(r"\w+", str(option).casefold())) == typed
        or (typed and not option.__struct_fields__ and listed[: len(typed)] == typed)
    ]
    return found[0] if len(found) == 1 else None


def _readings(wanted: Sequence[Field], words: Sequence[str]) -> Iterator[dict[str, str]]:
    """Ways to share words out in order, as a name may have several and a list may have spaces.

    A value that need not be given is passed over if the word is not of its kind.
    """
    if not words:
        yield {}
    if not words or not wanted:
        return
    field, *others = wanted
    is_number = plain(field.type) in (int, float)
    takes_many = is_list(field.type) or plain(field.type) is str
    for taken in range(1, len(words) + 1 if takes_many else 2):
        value = ("," if is_list(field.type) else " ").join(words[:taken])
        yield from ({field.name: value} | rest for rest in _readings(others, words[taken:]))
    if not field.required and is_number != bool(re.fullmatch(r"[-+.\d]+", words[0])):
        yield from _readings(others, words)


def _filled_in(kind: type[Action], choice: Choice[Any], words: Sequence[str]) -> Any:
    """A word to each value, or failing that the first reading whose names are all known."""
    if sum("=" in word for word in words) == len(fields(kind)) > 0:  # All are named, as in JSON.
        words = re.split(r" (?=\w+=)", " ".join(words))
    named, in_order = pairs(w for w in words if "=" in w), [w for w in words if "=" not in w]
    wanted = [field for field in fields(kind) if field.name not in named]
    problems = []
    for values in islice(_readings(wanted, in_order), MOST_READINGS):
        action = None
        try:
            choice.check(action := build(kind, values | named, "parameter"))
        except Illegal:
            raise
        except BadInput as problem:
            is_likely = action is not None and in_order[-1:] == [*values.values()][-1:]
            problems.append((not is_likely, problem))
        else:
            return action
    if not problems:
        raise BadInput(f"that is too much: type {usage(kind)[0]}")
    raise min(problems, key=lambda each: each[0])[1]


def read_action(match: Match, words: Sequence[str]) -> Any:
    """An option's number, or an action's name with its values in order or as name=value."""
    if not (choice := match.choice):
        hint = "Type the faces, or roll." if match.throw else "Type undo, or quit."
        raise BadInput(f"there is nothing to choose now. {match.prompt} {hint}")
    if not words:
        raise BadInput("name an action, or give an option's number")
    if len(words) == 1 and words[0].isdecimal():
        return _numbered(choice, int(words[0][:9]))
    if re.fullmatch(r"[\d, ]+", " ".join(words)):
        raise BadInput("no dice are wanted yet: first pick one option, by its number")
    if listed := _as_listed(choice, words):
        return listed
    kinds = {slug(str(kind.__struct_config__.tag)): kind for kind in match.play.actions}
    for length in (3, 2, 1):
        if kind := kinds.get(slug(" ".join(words[:length]))):
            return _filled_in(kind, choice, words[length:])
    tags = (str(kind.__struct_config__.tag) for kind in kinds.values())
    try:
        name = pick("action", words[0], [*tags, *_WORDS, QUIT[0]])
    except BadInput as problem:
        raise BadInput(f"{problem} Type help for them all.") from None
    raise BadInput(f"{name} is typed by itself, with nothing after it")


def usage(kind: type[Action]) -> list[str]:
    names = (f.name.upper() if f.required else f"[{f.name}=]" for f in fields(kind))
    summary = " ".join((vars(kind).get("__doc__") or "").partition("\n\n")[0].split())
    return [" ".join([str(kind.__struct_config__.tag), *names]), summary]
