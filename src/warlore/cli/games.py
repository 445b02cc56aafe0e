"""The commands that games bring with them, such as `duel` and `army`."""

from collections.abc import Callable

from cyclopts import App

from warlore.cli.options import BY_THE_BOOK, ON_SCREEN, Flag, Houses, Output, files_and_values
from warlore.cli.output import progress_bar, show
from warlore.engine import registry
from warlore.engine.convert import pick
from warlore.engine.game import Game, Job
from warlore.engine.rulebook import Rules
from warlore.lab.reference import help_text


def _command(name: str, owners: dict[str, Game]) -> Callable[..., int]:
    def run(
        *words: str,
        game: str | None = None,
        strict: Flag = False,
        houses: Houses = BY_THE_BOOK,
        output: Output = ON_SCREEN,
    ) -> int:
        """Run a game's command.

        Args:
            words: Files, and parameters as name=value.
            game: Whose command to run, if the file does not make it plain.
            strict: Exit with status 1 if there are findings.
        """
        files, values = files_and_values(words)
        owner = owners[pick("game", game, owners)] if game else registry.game_for(name, files)
        with progress_bar() as progress:
            report = owner.command(name).run(
                Job(files, Rules(houses.book(owner)), progress), values
            )
        show(report, output)
        return int(strict and report.has_findings)

    return run


def add_game_commands(app: App, wanted: str | None) -> list[str]:
    """Add the command that is wanted, or with None all of them. Gives every name."""
    owners: dict[str, dict[str, Game]] = {}
    for game in registry.games():
        for name in game.commands:
            owners.setdefault(name, {})[game.name] = game
    for name, games in owners.items():
        if wanted in (name, None):
            commands = {title: game.command(name) for title, game in games.items()}
            app.command(_command(name, games), name=name, help=help_text(commands))
    return list(owners)
