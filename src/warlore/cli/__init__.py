"""The command line: a thin face over the library."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cyclopts import App, CycloptsError

from warlore.cli.output import complain, show
from warlore.engine.report import Report, Text
from warlore.errors import BadInput, unknown

# By module, so that a command loads only what it needs.
_MODULES = {
    "asking": ("rules", "odds", "roll", "solve", "dice"),
    "playing": ("play", "resume", "saves", "export"),
    "lab": ("playtest", "grid", "compare", "audit", "sheet"),
    "serving": ("serve",),
}
COMMANDS = {name: module for module, names in _MODULES.items() for name in names}
HELP = ("--help", "-h")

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
    if words[0].lower() == "help":
        words = [*words[1:2], "--help"]
    wanted = words[0].lower()
    if wanted.startswith("-") and wanted not in (*HELP, "--version"):
        raise BadInput(f"name the command first, and put {words[0]} after it")
    for order, (name, module) in enumerate(COMMANDS.items()):
        if wanted in (name, *HELP):
            app.command(getattr(import_module(f"warlore.cli.{module}"), name), sort_key=order)
    if wanted not in COMMANDS:
        from warlore.cli.games import add_game_commands

        names = [*COMMANDS, *add_game_commands(app, None if wanted in HELP else wanted)]
        if wanted not in (*names, *HELP, "--version"):
            raise unknown("command", words[0], names)
    try:
        return app([wanted, *words[1:]], exit_on_error=False, print_error=False) or 0
    except CycloptsError as error:
        problem = str(error).replace("Unused Tokens", "there are more words than it takes")
        raise BadInput(problem) from None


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
