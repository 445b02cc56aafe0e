"""A sitting at the terminal: show the game, read what the player types, and do it."""

import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from warlore.cli.options import Output, thrown_dice
from warlore.cli.output import complain, print_report, progress_bar, show, write
from warlore.engine.convert import build, pairs, pick
from warlore.engine.fields import Field, fields, is_list, plain, shown, slug
from warlore.engine.referee import Line
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Assumption
from warlore.engine.table import Action, Choice, few_of_each
from warlore.errors import BadInput, Illegal, at
from warlore.lab.formats import as_file
from warlore.store.match import Match

MENU_LENGTH = 20
MOST_READINGS = 300
_HELP = {
    "a number": "do that option",
    "options [WORDS]": "list every option, or those with these words in them",
    "odds ACTION": "what an action or numbered option would lead to",
    "advice": "what to do here",
    "follow": "do what is advised",
    "roll, roll all": "with real dice: have this throw rolled, or all up to the next choice",
    "look": "the position",
    "draw [FILE]": "draw the table, as .svg or .png",
    "log": "all that has happened",
    "assumed": "the assumed values that this game has used",
    "undo": "take back the last action",
    "quit": "stop; the game is saved",
}
_WORDS = ("help", "options", "odds", "advice", "follow", "look", "draw", "log", "assumed", "undo")
_QUIT = ("quit", "exit", "q")


def _cleaned(line: str) -> str:
    return line.removeprefix("\ufeff").strip()  # PowerShell pipes begin with a byte-order mark.


def _say(*blocks: Block) -> None:
    print_report(Report("", blocks))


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
        raise BadInput(f"that is too much: type {_usage(kind)[0]}")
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
        name = pick("action", words[0], [*tags, *_WORDS, _QUIT[0]])
    except BadInput as problem:
        raise BadInput(f"{problem} Type help for them all.") from None
    raise BadInput(f"{name} is typed by itself, with nothing after it")


def _usage(kind: type[Action]) -> list[str]:
    names = (f.name.upper() if f.required else f"[{f.name}=]" for f in fields(kind))
    summary = " ".join((vars(kind).get("__doc__") or "").partition("\n\n")[0].split())
    return [" ".join([str(kind.__struct_config__.tag), *names]), summary]


def _by_turns(options: Sequence[Action]) -> list[Action]:
    """Each piece's first option, then each one's second, so that none has the menu to itself."""
    seen, turns = Counter[object](), {}
    for option in options:
        turns[option] = seen[piece := (type(option), *option.pieces()[:1])]
        seen[piece] += 1
    return sorted(options, key=turns.__getitem__)


def _menu(match: Match, wanted: Sequence[str] = (), most: int | None = None) -> list[Block]:
    numbers = {
        option: n for n, option in enumerate(match.choice.options if match.choice else (), 1)
    }
    options = [o for o in numbers if all(word.lower() in str(o).lower() for word in wanted)]
    some = (
        sorted(few_of_each(_by_turns(options), most), key=numbers.__getitem__) if most else options
    )
    blocks: list[Block] = [Text(f"{numbers[option]:>4}  {option}") for option in some]
    if hidden := len(options) - len(some):
        blocks.append(
            Text(f"      and {hidden} more: type options, or options and a word", "quiet")
        )
    return blocks


def _advised(match: Match) -> Any:
    """The best bot's action, which is what `advice` tells."""
    if not (match.choice and match.play.bots):
        raise BadInput("there is no advice to follow")
    bot = next(iter(match.play.bots.values()))
    return bot(match.state, match.choice, match.rules, Random(0))


def _faces(match: Match, line: str) -> tuple[int, ...] | None:
    """`642` is three dice, where three are wanted and none has a face over 9."""
    throw = match.throw
    run_together = throw and line.isdecimal() and len(line) == throw.count and max(throw.faces) < 10
    return thrown_dice(" ".join(line) if run_together else line)


def _assumed(assumption: Assumption) -> list[str]:
    value = assumption.value
    is_simple = isinstance(value, int | float | str)
    return [assumption.key + (f" = {shown(value)}" if is_simple else ""), assumption.note]


def _look(match: Match) -> None:
    position = match.play.describe(match.state, match.rules, match.viewer)
    print_report(Report(position.title, position.blocks))


def _obey(match: Match, line: str) -> None:
    try:
        words = shlex.split(line)
    except ValueError:
        words = line.split()
    match words[0].lower(), words[1:]:
        case "help" | "?", _:
            actions = Grid(["Or type an action", ""], list(map(_usage, match.play.actions)))
            _say(Grid(["Type", "For"], list(_HELP.items())), actions)
        case "options", wanted:
            none = "No option has those words." if match.choice else match.prompt
            _say(*_menu(match, wanted) or [Text(none)])
        case "odds", rest:
            _say(match.forecast(read_action(match, rest)) or Text("No dice decide that."))
        case "advice", []:
            with progress_bar() as progress:
                advice = match.advice(progress)
            print_report(advice)
        case "follow", []:
            _say(Text(f"{(action := _advised(match))}.", "quiet"))
            match.act(action)
        case "look", []:
            _look(match)
        case "draw", names:
            path = Path(names[0] if names else f"{match.file.path.stem}.svg")
            write(path, as_file(match.story(), path.suffix.lower()))
        case "log", []:
            _say(*(Text(str(line)) for line in match.log()))
        case "assumed", []:
            _say(Grid(["Assumed", "Why"], list(map(_assumed, match.assumptions()))))
        case "undo", []:
            match.undo()
        case "roll", [] if match.throw:
            match.give_dice(None)
        case "roll", ["all"] if match.throw:
            while match.throw:
                match.give_dice(None)
        case word, _ if match.throw and not word[:1].isalpha():
            match.give_dice(_faces(match, line))
        case _:
            match.act(read_action(match, words))


def _tell(match: Match, since: int, told: Sequence[Line]) -> Sequence[Line]:
    """What has happened. Lines shown while dice were awaited, `told`, are not shown again."""
    so_far = match.throw.so_far if match.throw else ()
    lines = [*match.log(since), *so_far]
    _say(*(Text(str(line)) for line in lines[len(told) * (lines[: len(told)] == [*told]) :]))
    return so_far


def _ask(match: Match) -> None:
    if match.throw:
        _say(Text(f"{match.prompt} Type the faces, or roll.", "heading"))
    else:
        _say(Text(match.prompt, "heading"), *_menu(match, most=MENU_LENGTH))


def _script(match: Match) -> int:
    """Do each line of standard input, and then give the game as JSON."""
    with redirect_stdout(sys.stderr):
        for number, line in enumerate(map(_cleaned, sys.stdin), 1):
            if line.lower() in _QUIT:
                break
            with at(f"{match.file.path.name} is saved up to line {number}"):
                if line:
                    _obey(match, line)
    return show(match.story(), Output(json=True))


def sit_down(match: Match, as_json: bool, since: int) -> int:
    if as_json:
        return _script(match)
    _say(Text(match.game.title, "heading"), Text("Type help for what you can do.", "quiet"))
    told = _tell(match, since, ())
    _look(match)
    _ask(match)
    since = match.moment
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if since < match.moment:
                told, since = _tell(match, since, told), match.moment
                _ask(match)
            if match.verdict and not match.can_undo:
                break
            line = _cleaned(input("> "))
            if line.lower() in _QUIT:
                break
            try:
                _obey(match, line or "options")
            except BadInput as problem:
                complain(str(problem))
    path = match.file.path
    print_report(
        Report(
            "",
            [Text(f"\nSaved. To go on: warlore resume {shlex.quote(str(path))}")],
            {},
            match.assumptions(),
        )
    )
    return 0
