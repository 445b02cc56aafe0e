"""What the table page asks of a saved game. Each of these runs in a worker process."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from warlore.board import svg
from warlore.dice import NeedDice, ThrownDice
from warlore.engine import registry
from warlore.engine.convert import convert
from warlore.engine.files import File
from warlore.engine.referee import Line, Referee
from warlore.engine.report import Report
from warlore.engine.table import Action, State, few_of_each
from warlore.errors import BadInput
from warlore.lab import formats
from warlore.store import shelf
from warlore.store.match import Match
from warlore.store.savefile import Stale, Throw
from warlore.web.jobs import Answer, rulebook
from warlore.web.workers import progress

MOST_OFFERED = 24
LOG_LENGTH = 60


class Offer(NamedTuple):
    label: str
    action: dict[str, Any]


class Sight(NamedTuple):
    """How one device is looking at the game."""

    name: str
    seat: int | None = None
    """The player whose device this is; None follows whoever must act."""
    picked: tuple[str, ...] = ()
    search: str = ""


class View(NamedTuple):
    game: str
    players: Sequence[str]
    moment: int
    prompt: str
    may_act: bool
    can_undo: bool
    throw: Throw | None
    offers: Sequence[Offer]
    more: int
    """How many options are not among the offers."""
    pickable: Sequence[str]
    drawing: str
    position: str
    log: Sequence[Line]
    house_rules: bool


@lru_cache(maxsize=32)
def _opened(path: Path, inode: int) -> Match:
    return Match.open(path)


def _match(name: str) -> Match:
    path = shelf.find(name)
    match = _opened(path, path.stat().st_ino)
    match.refresh()
    return match


def begin(
    game: str,
    house: str,
    setup: Mapping[str, Any],
    files: Sequence[File],
    seats: Sequence[str],
    real: bool,
) -> str:
    found = registry.game(game)
    path = shelf.new_path(found.name)
    Match.begin(path, found, rulebook(game, house), setup, files, seats, real)
    return path.stem


def _offer(action: Action) -> Offer:
    return Offer(str(action), msgspec.to_builtins(action))


def _turn(match: Match, sight: Sight) -> Any:
    """The choice, if it is this device's to make."""
    return match.choice if match.choice and sight.seat in (None, match.choice.player) else None


def view(sight: Sight) -> View:
    match = _match(sight.name)
    if sight.seat is not None and not 0 <= sight.seat < len(match.header.players):
        raise BadInput("this game has no such seat")
    choice, viewer = _turn(match, sight), match.viewer if sight.seat is None else sight.seat
    options: list[Action] = choice.options if choice else []
    picked, words = set(sight.picked), sight.search.lower().split()
    wanted = [o for o in options if picked <= set(o.pieces()) or not o.pieces()]
    wanted = [o for o in wanted if all(word in str(o).lower() for word in words)]
    wanted.sort(key=lambda option: bool(option.pieces()) != bool(picked))
    offers = few_of_each(wanted, MOST_OFFERED)
    position = match.play.describe(match.state, match.rules, viewer)
    return View(
        match.game.name,
        match.header.players,
        match.moment,
        match.prompt,
        bool(choice),
        match.can_undo,
        match.throw,
        list(map(_offer, offers)),
        len(wanted) - len(offers),
        sorted({piece for option in options for piece in option.pieces()}),
        match.play.draw(match.state, match.rules, viewer, sight.picked) or "",
        formats.html_body(
            Report(position.title, position.blocks, {}, match.assumptions()), titled=True
        ),
        [
            *match.log(max(0, match.moment - 5 * LOG_LENGTH)),
            *(match.throw.so_far if match.throw else ()),
        ][-LOG_LENGTH:],
        bool(match.rules.rulebook.houses),
    )


def view_after(sight: Sight, moment: int) -> View | None:
    """The view, if the game has moved on from this moment."""
    return view(sight) if _match(sight.name).moment > moment else None


def pointed(sight: Sight, x: float, y: float) -> list[Offer]:
    """The legal things that pointing there could mean; or why the likeliest is not legal."""
    match = _match(sight.name)
    if not (choice := _turn(match, sight)):
        return []
    meant = match.play.actions_at(match.state, match.rules, sight.picked, x, y)
    legal = [action for action in meant if choice.allows(action)]
    if meant and not legal:
        choice.check(meant[0])
    return list(map(_offer, legal[:MOST_OFFERED]))


def _action(match: Match, sight: Sight, moment: int, data: Mapping[str, Any]) -> Action:
    if moment != match.moment:
        raise Stale
    if not (choice := _turn(match, sight)):
        raise BadInput(f"it is not yours to choose now. {match.prompt}")
    action: Action = convert(data, reduce(or_, match.play.actions))
    choice.check(action)
    return action


def _ghost(match: Match, action: Action) -> str:
    """The acting pieces, drawn where they would end up. Nothing, if dice come into it."""
    try:
        after = Referee(match.rules, ThrownDice(()), lambda *_: action).step(match.state)
    except NeedDice:
        return ""
    drawn = isinstance(after, State) and match.play.draw(after, match.rules, match.viewer)
    return svg.ghosts(drawn, action.pieces()) if drawn else ""


def forecast(
    sight: Sight, moment: int, data: Mapping[str, Any], drawn: bool = False
) -> tuple[Offer, str, str]:
    """An action checked, its odds if dice will decide it, and if `drawn`, its ghost."""
    match = _match(sight.name)
    action = _action(match, sight, moment, data)
    odds = match.forecast(action)
    table = formats.html_body(Report("", [odds])) if odds else ""
    return _offer(action), table, _ghost(match, action) if drawn else ""


def act(sight: Sight, moment: int, data: Mapping[str, Any]) -> View:
    match = _match(sight.name)
    match.act(_action(match, sight, moment, data), moment)
    return view(Sight(sight.name, sight.seat))


def give_dice(sight: Sight, moment: int, faces: str | None) -> View:
    _match(sight.name).give_dice(faces, moment)
    return view(sight)


def undo(sight: Sight, moment: int) -> View:
    _match(sight.name).undo(moment)
    return view(Sight(sight.name, sight.seat))


def advice(sight: Sight) -> Answer:
    match = _match(sight.name)
    if not _turn(match, sight):
        raise BadInput("there is nothing for you to choose now")
    return Answer(formats.html_body(match.advice(progress), titled=True))


def story(sight: Sight) -> bytes:
    return formats.as_html(_match(sight.name).story(sight.seat)).encode()
