"""The saved-game file: SQLite, only ever added to. docs/play.md describes the format."""

import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from warlore.engine.convert import typed_faces
from warlore.engine.game import Verdict
from warlore.engine.referee import Line
from warlore.errors import BadInput

T = TypeVar("T")

SUFFIX = ".warlore"
APPLICATION = int.from_bytes(b"WLOR")
FORMAT = 1
MAX_UNPACKED = 50_000_000


class Stale(BadInput):
    """Someone else has acted since this position was shown."""

    def __init__(self) -> None:
        super().__init__("the game has moved on since that was shown, so nothing was done")


class Header(Struct, frozen=True):
    game: str
    players: tuple[str, ...]
    bots: tuple[str | None, ...]
    """The bot in each seat; None for a person."""
    real_dice: bool
    seed: str
    rulebook: dict[str, Any]


class Throw(Struct, frozen=True):
    """A step that is waiting for real dice."""

    action: Raw
    thrown: tuple[int, ...]
    who: str
    count: int
    die: str
    faces: tuple[int, ...]
    """What one such die can show."""
    so_far: tuple[Line, ...]

    def read(self, typed: str) -> tuple[int, ...]:
        """A phone's keypad has no space, and may have no comma: `642` and `6.4.2` are 3 dice."""
        if self.count > 1 and max(self.faces) < 10:
            typed = re.sub(r"(?<=\d)(?=\d)", ",", typed)
        return typed_faces(typed.replace(".", ",").strip(", "))

    def __str__(self) -> str:
        return f"Throw {self.count}{self.die}{f' for {self.who}' if self.who else ''}."


class Record(Struct, frozen=True, omit_defaults=True):
    """What happened on the way to a state."""

    lines: tuple[Line, ...] = ()
    back: int | None = None
    """The record that an undo returns to: where a person last acted."""
    actor: int | None = None
    """Which person that was."""
    rolled: bool = False
    """Whether dice have been seen since then."""
    read: tuple[str, ...] = ()
    """Rulebook keys read for the first time."""
    throw: Throw | None = None
    verdict: Verdict | None = None


def _pack(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), 1)  # Its checksum also shows any damage.


def _inflate(packed: bytes) -> bytes:
    stream = zlib.decompressobj()
    data = stream.decompress(packed, MAX_UNPACKED)
    if not stream.eof:
        raise zlib.error("a record is cut short or too large")
    return data


class SaveFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(
        cls, path: Path, header: Header, moments: Sequence[tuple[Record, Any]]
    ) -> "SaveFile":
        """The file appears whole or not at all, and never in place of another."""
        if path.exists():
            raise BadInput(f"{path} already exists. Resume it, or save under another name")
        draft = cls(path.with_name(f".{path.name}.new"))
        try:
            draft.path.write_bytes(b"")
        except OSError as error:
            raise BadInput(f"{path}: cannot write it: {error.strerror}") from None
        with draft._open() as db:
            db.executescript(
                f"PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};"
                "CREATE TABLE header (header BLOB);"
                "CREATE TABLE moment (number INTEGER PRIMARY KEY, record BLOB, state BLOB);"
            )
            db.execute("INSERT INTO header VALUES (?)", (_pack(header),))
        draft.append(0, moments)
        draft.path.rename(path)
        return cls(path)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            address = f"{self.path.resolve().as_uri()}?mode=rw"
            with closing(sqlite3.connect(address, uri=True)) as db, db:
                yield db
        except sqlite3.IntegrityError:
            raise Stale from None
        except sqlite3.OperationalError as error:
            raise BadInput(f"{self.path.name}: cannot use this saved game: {error}") from None
        except (
            sqlite3.DatabaseError,
            zlib.error,
            msgspec.DecodeError,
            UnicodeError,
            TypeError,
        ) as error:
            raise self.damaged(error) from None

    def damaged(self, why: object) -> BadInput:
        return BadInput(
            f"{self.path.name} is damaged, or is not a saved game ({why}). It was left as it is"
        )

    def header(self) -> Header:
        with self._open() as db:
            if db.execute("PRAGMA application_id").fetchone() != (APPLICATION,):
                raise self.damaged("it is another kind of file")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise BadInput(
                    f"{self.path.name} was saved by a newer warlore (format {version}; this reads"
                    f" {FORMAT}). Upgrade to open it. It was left as it is"
                )
            (packed,) = db.execute("SELECT header FROM header").fetchone()
            return msgspec.json.decode(_inflate(packed), type=Header)

    def verify(self) -> None:
        with self._open() as db:
            if (found := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self.damaged(" ".join(found.split()))
            for expected, (number, state) in enumerate(
                db.execute("SELECT number, state FROM moment")
            ):
                if number != expected:
                    raise self.damaged("an action is missing")
                _inflate(state)

    def records(self, start: int = 0) -> list[Record]:
        with self._open() as db:
            rows = db.execute(
                "SELECT record FROM moment WHERE number >= ? ORDER BY number", (start,)
            )
            return [msgspec.json.decode(_inflate(packed), type=Record) for (packed,) in rows]

    def state(self, number: int, kind: type[T]) -> T:
        with self._open() as db:
            (packed,) = db.execute(
                "SELECT state FROM moment WHERE number = ?", (number,)
            ).fetchone()
            return msgspec.json.decode(_inflate(packed), type=kind)

    def append(self, start: int, moments: Sequence[tuple[Record, Any]]) -> None:
        """All or none. Raises `Stale` if someone else has already saved moment `start`."""
        rows = [
            (n, _pack(record), _pack(state)) for n, (record, state) in enumerate(moments, start)
        ]
        with self._open() as db:
            db.executemany("INSERT INTO moment VALUES (?, ?, ?)", rows)

    def whole(self) -> bytes:
        """A consistent copy, even while the game is being played."""
        with self._open() as db:
            return db.serialize()
