"""Checks that a procedure or a game behaves as every runner expects. Call them from your tests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from math import log
from operator import or_
from random import Random
from typing import Any

import msgspec

from warlore.dice import SeededDice
from warlore.engine.convert import build
from warlore.engine.files import File
from warlore.engine.game import Game, Verdict, random_bot
from warlore.engine.house import restored, snapshot, verify
from warlore.engine.procedure import Procedure
from warlore.engine.question import Question, ask
from warlore.engine.referee import Referee
from warlore.engine.rulebook import Rulebook, Rules
from warlore.engine.table import Choice, State
from warlore.errors import Illegal

_SURPRISE = log(1e9)  # Fair dice stray this far from the odds less than once in 500 million times.


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise AssertionError(problem)


def _survives_saving(value: Any, kind: Any) -> None:
    try:
        saved = msgspec.json.decode(msgspec.json.encode(value), type=kind)
    except (TypeError, msgspec.ValidationError) as error:
        raise AssertionError(f"saving fails for {value!r:.300}: {error}") from None
    _require(saved == value and hash(saved) == hash(value), f"saving changes {value!r:.300}")


def _at_random(rules: Rules, random: Random) -> Callable[[State, Choice[Any]], Any]:
    def policy(state: State, choice: Choice[Any]) -> Any:
        _require(choice.options, f"a dead end at {choice.prompt!r}: {state!r:.300}")
        return random_bot(state, choice, rules, random)

    return policy


def _surprise(count: int, rolls: int, chance: float) -> float:
    """Chernoff's exponent: a count this far from its chance has odds under e to the minus this."""
    sides = ((count, chance), (rolls - count, 1 - chance))
    return sum(n * log(n / rolls / max(share, 1e-300)) for n, share in sides if n)


def _check_question(question: Question, rolls: int) -> None:
    outcomes = question.odds().outcomes
    _require(sum(outcomes.values()) == 1, f"{question}: the chances do not sum to 1")
    seen = question.playtest(rolls)
    for outcome in {*outcomes, *seen}:
        _require(outcome in outcomes, f"{question}: rolled {outcome}, which the odds rule out")
        _require(
            _surprise(seen[outcome], rolls, float(outcomes[outcome])) < _SURPRISE,
            f"{question}: {outcome} came up {seen[outcome]} times in {rolls}, against its odds",
        )
    for seed in range(5):
        rules = Rules(question.book)
        referee = Referee(rules, SeededDice(seed), _at_random(rules, Random(seed)))
        for state in referee.steps(question.start):
            _survives_saving(state, type(state))


def check_procedure(
    procedure: Procedure[..., Any],
    book: Rulebook | None = None,
    cases: Iterable[Mapping[str, Any]] | None = None,
    rolls: int = 400,
) -> None:
    """Chances sum to 1, seeded rolls agree with them, states survive saving, random play ends.

    Without `cases`, a sample of the parameters' usual values is tried. Raises `AssertionError`.
    """
    book = book or Rulebook()
    answered = 0
    for case in [procedure.example(book), *procedure.cases(book, 6)] if cases is None else cases:
        try:
            _check_question(ask(procedure, book, **case), rolls)
        except Illegal:
            if not answered:
                raise
        answered += 1
    _require(answered, f"{procedure.name}: there was no case to try")


def check_play(
    game: Game,
    setup: Mapping[str, Any] | None = None,
    files: Sequence[File] = (),
    book: Rulebook | None = None,
    games: int = 2,
    look_every: int = 25,
) -> None:
    """Random games end with no crash or dead end, and can be saved and shown throughout."""
    from defusedxml.ElementTree import fromstring

    play, rules = game.play, Rules(book or game.rulebook)
    actions = reduce(or_, play.actions)
    for seed in range(games):
        at_random, choices = _at_random(rules, Random(seed)), 0

        def policy(state: State, choice: Choice[Any], at_random: Any = at_random) -> Any:
            nonlocal choices
            action, choices = at_random(state, choice), choices + 1
            _survives_saving(action, actions)
            if choices % look_every == 1 % look_every:
                _survives_saving(state, play.state)
                play.describe(state, rules, choice.player)
                fromstring(play.draw(state, rules, choice.player, action.pieces()) or "<svg/>")
                forecast = play.forecast(state, action, rules)
                _require(sum(forecast.values()) in (0, 1), f"the odds of {action} do not sum to 1")
            return action

        start = play.start(build(play.setup, setup or {}), files, rules, swapped=seed % 2 == 1)
        last, verdict = Referee(rules, SeededDice(seed), policy).finish(start)
        _require(isinstance(verdict, Verdict), f"a game ends with a Verdict, not {verdict!r}")
        _survives_saving(last, play.state)
        play.tally(last)


def check_game(game: Game) -> None:
    """Check a game's rulebook, each of its procedures, and its whole game if any."""
    book = game.rulebook
    verify(book)
    for entry in book.entries.values():
        _require(entry.origin != "assumed" or entry.note, f"{entry.key} is assumed with no reason")
    saved = msgspec.json.decode(msgspec.json.encode(snapshot(book)))
    values = {key: entry.value for key, entry in restored(book, saved).entries.items()}
    _require(values == {k: e.value for k, e in book.entries.items()}, "saving changes the rulebook")
    for procedure in game.procedures.values():
        check_procedure(procedure, book)
    if game.played_by:
        check_play(game)
