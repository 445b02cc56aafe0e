"""The command line: a thin face over the library."""

import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError

from warlore.cli.output import complain, show
from warlore.engine.report import Report, Text
from warlore.errors import BadInput, unknown

# Named and not imported, so that a command loads only what it needs.
COMMANDS = {
    "rules": "asking:rules",
    "odds": "asking:odds",
    "roll": "asking:roll",
    "solve": "asking:solve",
    "dice": "asking:dice",
    "play": "playing:play",
    "resume": "playing:resume",
    "saves": "playing:saves",
    "export": "playing:export",
    "playtest": "lab:playtest",
    "grid": "lab:grid",
    "compare": "lab:compare",
    "audit": "lab:audit",
    "sheet": "lab:sheet",
    "serve": "serving:serve",
}

WELCOME = Report(
    "warlore runs wargame rules: exact odds, best play, a referee and playtests.",
    [
        Text("The odds of a published rule:"),
        Text("warlore odds warhammer.winds points=2500", "command"),
        Text("What a house rule changes:"),
        Text("warlore odds vis.challenge a=5 b=4 --set challenge.rounding=down", "command"),
        Text("All of it in a browser:"),
        Text("warlore serve", "command"),
        Text("warlore --help lists every command.", "quiet"),
    ],
)


def _run(words: Sequence[str]) -> int:
    app = App(
        name="warlore", help=WELCOME.title, help_format="plaintext", result_action="return_value"
    )
    for order, (name, path) in enumerate(COMMANDS.items()):
        app.command(f"warlore.cli.{path}", name=name, sort_key=order)
    if words[0] not in COMMANDS:
        from warlore.cli.games import add_game_commands

        names = [*COMMANDS, *add_game_commands(app, words[0])]
        if words[0] not in (*names, "--help", "-h", "--version"):
            raise unknown("command", words[0], names)
    try:
        return app(words, exit_on_error=False, print_error=False) or 0
    except CycloptsError as error:
        raise BadInput(str(error)) from None


def main(words: Sequence[str] | None = None) -> int:
    """Exits 0 for an answer, 2 for bad input, and 1 for findings under --strict."""
    words = sys.argv[1:] if words is None else words
    try:
        return _run(words) if words else show(WELCOME)
    except BadInput as error:
        complain(f"warlore: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # A reader such as `head` has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
