"""A game being played. Every action is saved before anyone sees what came of it."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from warlore.dice import NeedDice, SeededDice, ThrownDice
from warlore.engine import registry
from warlore.engine.branches import Undecided
from warlore.engine.convert import build, pick
from warlore.engine.fields import slug
from warlore.engine.files import File
from warlore.engine.game import Game, Progress, Verdict, quietly
from warlore.engine.house import restored, snapshot
from warlore.engine.referee import MAX_STEPS, Line, Referee, choice_at
from warlore.engine.report import Bar, Block, Cell, Drawing, Grid, Report, Text, percent
from warlore.engine.rulebook import Assumption, Rulebook, Rules
from warlore.engine.table import Action, Choice, State
from warlore.errors import BadInput, TooBig
from warlore.store.savefile import Header, Record, SaveFile, Stale, Throw

PERSON = "person"


class Match:
    """`moment` counts what is saved. Act with the one shown, and a stale action is refused."""

    def __init__(self, file: SaveFile, header: Header) -> None:
        self.file, self.header = file, header
        self.game = registry.game(header.game)
        self.play = self.game.play
        self.rules = Rules(restored(self.game.rulebook, header.rulebook))
        self.records: list[Record] = []
        self.state: Any = None
        self.choice: Choice[Any] | None = None
        """What a person must decide now, if anything."""

    @classmethod
    def begin(
        cls,
        path: Path,
        game: Game,
        book: Rulebook,
        setup: Mapping[str, Any],
        files: Sequence[File] = (),
        seats: Sequence[str] = (),
        real_dice: bool = False,
        seed: int | None = None,
    ) -> Match:
        """`seats` has `person`, `bot` or a bot's name for each player; the last fills the rest."""
        play, rules = game.play, Rules(book)
        state = play.start(build(play.setup, setup, "parameter"), files, rules)
        players = tuple(play.players(state))
        if len(seats) > len(players):
            raise BadInput(f"this game has {len(players)} players, not {len(seats)}")
        if not play.bots and set(map(slug, seats)) - {PERSON}:
            raise BadInput(f"{game.name} has no bot: it is played between people")
        known = {PERSON: None, "bot": next(iter(play.bots), None), **{b: b for b in play.bots}}
        bots = [known[pick("player", seat, known)] for seat in seats or [PERSON]]
        bots += bots[-1:] * (len(players) - len(bots))
        secret = secrets.token_hex(8) if seed is None else str(seed)
        header = Header(game.name, players, tuple(bots), real_dice, secret, snapshot(book))
        match = cls(SaveFile(path), header)
        match.rules = rules
        SaveFile.create(path, header, match._play_on(state, None, (), Record()))
        match.refresh()
        return match

    @classmethod
    def open(cls, path: Path) -> Match:
        file = SaveFile(path)
        header = file.header()
        file.verify()
        try:
            match = cls(file, header)
        except (KeyError, msgspec.ValidationError) as error:
            raise file.damaged(f"its rulebook: {error}") from None
        match.refresh()
        if not match.records:
            raise file.damaged("it holds no position")
        return match

    def refresh(self) -> None:
        """Catch up with the file, which another device may have added to."""
        if new := self.file.records(len(self.records)):
            self.state = self.file.state(len(self.records) + len(new) - 1, self.play.state)
            self.records += new
            self.choice = None if self.throw or self.verdict else choice_at(self.state, self.rules)

    @property
    def moment(self) -> int:
        return len(self.records)

    @property
    def throw(self) -> Throw | None:
        return self.records[-1].throw

    @property
    def verdict(self) -> Verdict | None:
        return self.records[-1].verdict

    @property
    def can_undo(self) -> bool:
        return self.records[-1].back is not None

    @property
    def viewer(self) -> int:
        """Whose eyes to show the table through: whoever must act, or else who last did."""
        actor = self.choice.player if self.choice else self.records[-1].actor
        people = [player for player, bot in enumerate(self.header.bots) if not bot]
        return (people or [0])[0] if actor is None else actor

    @property
    def prompt(self) -> str:
        if self.choice:
            return f"{self.header.players[self.choice.player]}: {self.choice.prompt}"
        return self.verdict.told(self.header.players) if self.verdict else str(self.throw)

    def log(self, since: int = 0) -> list[Line]:
        return [line for record in self.records[since:] for line in record.lines]

    def assumptions(self) -> tuple[Assumption, ...]:
        return self.rules.rulebook.assumptions({key for r in self.records for key in r.read})

    def act(self, action: Action, moment: int | None = None) -> None:
        self._expect(moment)
        if not self.choice:
            raise BadInput(f"there is nothing to choose now. {self.prompt}")
        self._save(
            self._play_on(
                self.state, action, (), Record(back=self.moment - 1, actor=self.choice.player)
            )
        )

    def give_dice(self, faces: Sequence[int] | str | None, moment: int | None = None) -> None:
        """Answer `throw` with the dice really thrown or typed, or with None to have them rolled."""
        self._expect(moment)
        if not (throw := self.throw):
            raise BadInput(f"no dice are wanted now. {self.prompt}")
        if faces is None:
            faces = Random(f"{self.header.seed}/{self.moment}").choices(throw.faces, k=throw.count)
        elif isinstance(faces, str):
            faces = throw.read(faces)
        if len(faces) != throw.count:
            raise BadInput(f"type one face for each of the {throw.count} dice, not {len(faces)}")
        if wrong := [face for face in faces if face not in throw.faces]:
            raise BadInput(f"a {throw.die} cannot show {wrong[0]}")
        action = msgspec.json.decode(throw.action, type=reduce(or_, self.play.actions) | None)
        since = replace(self.records[-1], rolled=True)
        self._save(self._play_on(self.state, action, (*throw.thrown, *faces), since))

    def undo(self, moment: int | None = None) -> None:
        """Go back to where a person last acted. Dice rolled from there are rolled afresh."""
        self._expect(moment)
        last = self.records[-1]
        if last.back is None:
            raise BadInput("there is nothing to undo")
        seen = ", after dice were rolled. They will be rolled afresh" if last.rolled else ""
        record = replace(
            self.records[last.back], lines=(Line(f"UNDO: an action is taken back{seen}."),)
        )
        self._save([(record, self.file.state(last.back, self.play.state))])

    def forecast(self, action: Action) -> Grid | None:
        """The odds of what an action would lead to, if dice decide it."""
        if not self.choice:
            raise BadInput("there is nothing to choose now")
        self.choice.check(action)
        odds = self.play.forecast(self.state, action, self.rules)
        rows: list[list[Cell]] = [[what, percent(c), Bar(float(c))] for what, c in odds.items()]
        return Grid(["Result", "Chance", ""], rows) if rows else None

    def advice(self, progress: Progress = quietly) -> Report:
        if not self.choice:
            raise BadInput("there is nothing to choose now")
        if advice := self.play.advise(self.state, self.rules, progress):
            return advice
        action = self.advised()
        name = next(iter(self.play.bots))
        return Report("Advice", [Text(f"The {name} bot would do this: {action}")])

    def advised(self) -> Any:
        """What the best bot would do here."""
        if not (self.choice and self.play.bots):
            raise BadInput("there is no advice here")
        bot = next(iter(self.play.bots.values()))
        return bot(self.state, self.choice, self.rules, Random(0))

    def story(self, viewer: int | None = None) -> Report:
        """The whole game so far, for reading."""
        viewer = self.viewer if viewer is None else viewer
        blocks: list[Block] = [Text(str(line)) for line in self.log()]
        blocks.append(Text(self.prompt, "heading"))
        if drawing := self.play.draw(self.state, self.rules, viewer):
            blocks.append(Drawing(drawing, "The table"))
        blocks += self.play.describe(self.state, self.rules, viewer).blocks
        data = {
            "game": self.game.name,
            "file": str(self.file.path),
            "players": self.header.players,
            "log": list(map(str, self.log())),
            "prompt": self.prompt,
            "options": [option.typed() for option in self.choice.options] if self.choice else [],
            "verdict": self.verdict,
        }
        title = f"{self.game.title}: {' against '.join(self.header.players)}"
        return Report(title, blocks, data, self.assumptions())

    def _expect(self, moment: int | None) -> None:
        shown = self.moment if moment is None else moment
        self.refresh()
        if shown != self.moment:
            raise Stale

    def _save(self, moments: Sequence[tuple[Record, State]]) -> None:
        try:
            self.file.append(self.moment, moments)
        finally:
            self.refresh()

    def _play_on(
        self, state: State, action: Action | None, thrown: tuple[int, ...], since: Record
    ) -> list[tuple[Record, State]]:
        """Take an action, and play on until a person or their dice are wanted, or the game ends.

        Dice are seeded by the moment, which an undo only ever adds to: none can be previewed.
        """
        seed, header = f"{self.header.seed}/{self.moment}", self.header
        moments: list[tuple[Record, State]] = []
        lines: list[Line] = []
        whims, known = Random(f"bots/{seed}"), {key for r in self.records for key in r.read}

        def note(**ending: Any) -> None:
            read = tuple(sorted(self.rules.keys_read - known))
            rolled = since.rolled or referee.rolls > 0
            moments.append(
                (Record(tuple(lines), since.back, since.actor, rolled, read, **ending), state)
            )
            known.update(read)
            lines.clear()

        def policy(state: State, choice: Choice[Any]) -> Any:
            nonlocal action
            if action is None:
                if not (bot := header.bots[choice.player]):
                    raise Undecided(choice)
                note()
                action = self.play.bots[bot](state, choice, self.rules, whims)
            return action

        referee = Referee(self.rules, SeededDice(seed), policy)
        for _ in range(MAX_STEPS):
            referee.lines = []
            if header.real_dice:
                referee.dice = ThrownDice(thrown)
            try:
                after = referee.step(state)
            except Undecided:
                note()
                return moments
            except NeedDice as need:
                chosen, die = msgspec.Raw(msgspec.json.encode(action)), need.die
                so_far = tuple(referee.lines)
                note(
                    throw=Throw(
                        chosen, thrown, need.who, need.count, str(die), tuple(die.faces), so_far
                    )
                )
                return moments
            lines += referee.lines
            if not isinstance(after, State):
                note(verdict=after)
                return moments
            state, action, thrown = after, None, ()
        raise TooBig(f"this game has not ended after {MAX_STEPS:,} steps")
