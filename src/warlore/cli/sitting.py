"""A sitting at the terminal: show the game, read what the player types, and do it."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from warlore.cli.options import Output, thrown_dice
from warlore.cli.output import complain, print_report, progress_bar, show, write
from warlore.engine.convert import build, pairs, pick
from warlore.engine.fields import fields
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.table import Action, few_of_each
from warlore.errors import BadInput, at
from warlore.lab.formats import as_file
from warlore.store.match import Match

MENU_LENGTH = 20
_HELP = {
    "a number": "do that option",
    "options [WORDS]": "list every option, or those with these words in them",
    "odds ACTION": "what an action or numbered option would lead to",
    "advice": "what to do here",
    "look": "the position",
    "draw [FILE]": "draw the table, as .svg or .png",
    "log": "all that has happened",
    "assumed": "the assumed values that this game has used",
    "undo": "take back the last action",
    "quit": "stop; the game is saved",
}
_WORDS = ("help", "options", "odds", "advice", "look", "draw", "log", "assumed", "undo", "quit")
_QUIT = ("quit", "exit", "q")


def _cleaned(line: str) -> str:
    return line.removeprefix("\ufeff").strip()  # PowerShell pipes begin with a byte-order mark.


def _say(*blocks: Block) -> None:
    print_report(Report("", blocks))


def read_action(match: Match, words: Sequence[str]) -> Any:
    """An option's number, or an action's name with its values in order or as name=value."""
    if not match.choice:
        raise BadInput(f"there is nothing to choose now. {match.prompt} Or type help.")
    if not words:
        raise BadInput("name an action, or give an option's number")
    if len(words) == 1 and words[0].isdecimal():
        options = match.choice.options
        if not 1 <= int(words[0][:9]) <= len(options):
            raise BadInput(f"the options are numbered from 1 to {len(options)}")
        return options[int(words[0]) - 1]
    kinds = {str(kind.__struct_config__.tag): kind for kind in match.play.actions}
    name = pick("action", words[0], [*kinds, *_WORDS])
    if name not in kinds:
        raise BadInput(f"{name} is typed by itself, with nothing after it")
    names = [field.name for field in fields(kinds[name])]
    in_order = [word for word in words[1:] if "=" not in word]
    if len(in_order) > len(names):
        raise BadInput(f"{name} takes {', '.join(names) or 'nothing more'}")
    values = dict(zip(names, in_order, strict=False)) | pairs(w for w in words[1:] if "=" in w)
    return build(kinds[name], values, "parameter")


def _usage(kind: type[Action]) -> list[str]:
    names = (f.name.upper() if f.required else f"[{f.name}=]" for f in fields(kind))
    summary = " ".join((vars(kind).get("__doc__") or "").partition("\n\n")[0].split())
    return [" ".join([str(kind.__struct_config__.tag), *names]), summary]


def _menu(match: Match, wanted: Sequence[str] = (), most: int | None = None) -> list[Block]:
    numbers = {
        option: n for n, option in enumerate(match.choice.options if match.choice else (), 1)
    }
    options = [o for o in numbers if all(word.lower() in str(o).lower() for word in wanted)]
    some = few_of_each(options, most) if most else options
    blocks: list[Block] = [Text(f"{numbers[option]:>4}  {option}") for option in some]
    if hidden := len(options) - len(some):
        blocks.append(
            Text(f"      and {hidden} more: type options, or options and a word", "quiet")
        )
    return blocks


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
            _say(*_menu(match, wanted))
        case "odds", rest:
            _say(match.forecast(read_action(match, rest)) or Text("No dice decide that."))
        case "advice", []:
            with progress_bar() as progress:
                advice = match.advice(progress)
            print_report(advice)
        case "look", []:
            _look(match)
        case "draw", names:
            path = Path(names[0] if names else f"{match.file.path.stem}.svg")
            write(path, as_file(match.story(), path.suffix.lower()))
        case "log", []:
            _say(*(Text(str(line)) for line in match.log()))
        case "assumed", []:
            _say(Grid(["Assumed", "Why"], [[a.key, a.note] for a in match.assumptions()]))
        case "undo", []:
            match.undo()
        case "roll", [] if match.throw:
            match.give_dice(None)
        case word, _ if match.throw and not word.isalpha():
            match.give_dice(thrown_dice(line))
        case _:
            match.act(read_action(match, words))


def _tell(match: Match, since: int) -> None:
    _say(*(Text(str(line)) for line in match.log(since)))
    if match.throw:
        so_far = (Text(str(line), "quiet") for line in match.throw.so_far)
        _say(*so_far, Text(f"{match.prompt} Type the faces, or roll.", "heading"))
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
    _look(match)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if since < match.moment:
                _tell(match, since)
                since = match.moment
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
