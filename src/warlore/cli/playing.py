"""Commands that start, resume, list and export whole games."""

from pathlib import Path

from warlore.cli.options import BY_THE_BOOK, ON_SCREEN, Flag, Houses, Output, files_and_values
from warlore.cli.output import progress_bar, show, write
from warlore.cli.sitting import sit_down
from warlore.engine import registry
from warlore.engine.fields import fields
from warlore.engine.files import home
from warlore.engine.report import Grid, Report, Text
from warlore.errors import BadInput
from warlore.lab.formats import as_file
from warlore.lab.reference import parameters_grid
from warlore.store import shelf
from warlore.store.match import PERSON, Match
from warlore.store.savefile import SUFFIX


def play(
    game: str,
    /,
    *words: str,
    bot: Flag = False,
    players: str | None = None,
    real_dice: Flag = False,
    seed: int | None = None,
    save: Path | None = None,
    setup: Flag = False,
    json: Flag = False,
    houses: Houses = BY_THE_BOOK,
) -> int:
    """Referee a whole game, saved as it goes.

    Args:
        game: warhammer, fantasiae, vis, sorcerer, or another that is installed.
        words: Army, scenario or duel files, and parameters as name=value.
        bot: Play first, against the game's best bot.
        players: Who takes each seat: person, bot, or a bot's name. As in bot,person.
        real_dice: Throw real dice, and type them in.
        seed: The same seed and actions give the same game.
        save: Where to save it, in place of the usual folder.
        setup: List the game's parameters and bots, and stop.
        json: Read actions from standard input, then print the game as JSON.
    """
    found = registry.game(game)
    if setup:
        parameters, bots = fields(found.play.setup), list(found.play.bots)
        blocks = (parameters_grid(parameters), Text(f"Bots: {', '.join(bots) or 'none'}"))
        data = {"parameters": {field.name: field.default for field in parameters}, "bots": bots}
        return show(Report(found.title, blocks, data), Output(json=json))
    if bot and players:
        raise BadInput("give --bot or --players, not both")
    files, values = files_and_values(words)
    seats = players.split(",") if players else [PERSON, "bot"] if bot else []
    path = save or shelf.new_path(found.name)
    book = houses.book(found)
    with progress_bar() as progress:
        found.play.prepare(progress)
    match = Match.begin(path, found, book, values, files, seats, real_dice, seed)
    return sit_down(match, json, since=0)


def _open(name: str | None) -> Match:
    is_path = name and (Path(name).is_file() or name.endswith(SUFFIX))
    return Match.open(Path(name) if name and is_path else shelf.find(name))


def resume(name: str | None = None, /, *, json: Flag = False) -> int:
    """Go on with a saved game.

    Args:
        name: Its name or its file. Without one, the game played last.
        json: Read actions from standard input, then print the game as JSON.
    """
    match = _open(name)
    return sit_down(match, json, since=max(0, match.moment - 3))


def saves(*, output: Output = ON_SCREEN) -> int:
    """List the saved games."""
    games = shelf.saved_games()
    blocks = [Grid(["Name", "Game", "Players", "Last played"], games)] if games else []
    title = f"{'Saved' if games else 'No saved'} games in {home()}"
    return show(Report(title, blocks, {"games": [game._asdict() for game in games]}), output)


def export(name: str, to: Path, /, *, json: Flag = False) -> int:
    """Write a saved game as one file to pass on, or as a report to read.

    Args:
        name: Its name or its file.
        to: A .warlore file to resume elsewhere, a .html, .md or .txt report, or a .svg drawing.
        json: Print the game as JSON too.
    """
    match, suffix = _open(name), to.suffix.lower()
    if suffix == SUFFIX and to.exists():
        raise BadInput(f"{to} already exists, and may be another game. Choose a new name")
    write(to, match.file.whole() if suffix == SUFFIX else as_file(match.story(), suffix))
    return show(match.story(), Output(json=True)) if json else 0
