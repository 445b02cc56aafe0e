"""A sitting at the terminal: show the game, read what the player types, and do it."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

from warlore.cli.options import Output
from warlore.cli.output import complain, print_report, progress_bar, show, write
from warlore.cli.typed import QUIT, read_action, usage
from warlore.engine.fields import shown
from warlore.engine.referee import Line
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Assumption
from warlore.engine.table import Action, by_turns, few_of_each
from warlore.errors import BadInput, at
from warlore.lab.formats import as_file
from warlore.store.match import Match

MENU_LENGTH = 20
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


def _cleaned(line: str) -> str:
    return line.removeprefix("\ufeff").strip()  # PowerShell pipes begin with a byte-order mark.


def _say(*blocks: Block) -> None:
    print_report(Report("", blocks))


def _shortlist(options: Sequence[Action], most: int) -> list[Action]:
    """Pieces take turns, so that none has the menu to itself."""
    places = by_turns(options, lambda option: (type(option), *option.pieces()[:1]))
    return sorted(few_of_each([options[place] for place in places], most), key=options.index)


def _menu(match: Match, wanted: Sequence[str] = (), most: int | None = None) -> list[Block]:
    numbers = {
        option: n for n, option in enumerate(match.choice.options if match.choice else (), 1)
    }
    options = [o for o in numbers if all(word.lower() in str(o).lower() for word in wanted)]
    some = _shortlist(options, most) if most else options
    blocks: list[Block] = [Text(f"{numbers[option]:>4}  {option}") for option in some]
    if hidden := len(options) - len(some):
        blocks.append(
            Text(f"      and {hidden} more: type options, or options and a word", "quiet")
        )
    return blocks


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
            actions = Grid(["Or type an action", ""], list(map(usage, match.play.actions)))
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
            _say(Text(f"{(action := match.advised())}.", "quiet"))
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
            match.give_dice(line)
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
            if line.lower() in QUIT:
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
            if line.lower() in QUIT:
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
