"""Putting on the table whatever the players work out from the book."""

from typing import Any

from msgspec.structs import asdict

from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.vis.actions import Check, Mark, Place, Remove, Victory
from warlore.games.vis.deeds import BOOK, Deed, decide
from warlore.games.vis.movement import check_room
from warlore.games.vis.position import (
    Base,
    LeaderBase,
    Moment,
    Piece,
    Position,
    Rectangle,
    morale_check,
)

ARMIES = {"A": 0, "B": 1, "neither": -1}


class Placing(Deed[Place]):
    kind = Place

    def check(self, action: Place) -> tuple[Piece, Rectangle]:
        piece = self.position.piece(action.piece)
        place = piece.place.placed(self.position.scale.point(action.x, action.y), action.facing)
        check_room(self.position, piece, place)
        return piece, place

    def do(self, action: Place) -> Position:
        piece, place = self.check(action)
        spot = self.position.scale.spot(place)
        self.table.log(f"{piece} is placed at {spot}, facing {place.facing:.0f}.", BOOK)
        return self.position.change(piece, place=place).then(Moment("startle", piece=piece.id))


class Marking(Deed[Mark]):
    kind = Mark

    def check(self, action: Mark) -> tuple[Piece, dict[str, Any]]:
        piece = self.position.piece(action.piece)
        given = asdict(action) | {"piece": None}
        marks = {name: value for name, value in given.items() if value is not None}
        if not marks:
            raise Illegal("give strength, morale, disordered or orders")
        if action.orders is not None:
            marks["orders"] = self.rules.orders[action.orders].name
        if isinstance(piece, LeaderBase) or not (
            isinstance(piece, Base) or [*marks] == ["strength"]
        ):
            raise Illegal(f"{piece} cannot be marked so")
        if action.morale in ("good", "shaken") and not (action.strength or piece.strength):
            raise Illegal(f"{piece} has no strength left: give it some to rally it")
        return piece, marks

    def do(self, action: Mark) -> Position:
        piece, marks = self.check(action)
        self.table.log(f"{piece} is marked: {action.marks()}.", BOOK)
        return self.position.change(piece, **marks)


class Checking(Deed[Check]):
    kind = Check

    def check(self, action: Check) -> Base:
        if (base := self.position.base(action.base)).morale == "routed":
            raise Illegal(f"{base} is already routed")
        return base

    def do(self, action: Check) -> Position:
        return self.position.then(*morale_check(self.check(action), "book"))


class Removing(Deed[Remove]):
    kind = Remove

    def check(self, action: Remove) -> Piece:
        return self.position.piece(action.piece)

    def do(self, action: Remove) -> Position:
        piece = self.check(action)
        self.table.log(f"{piece} is removed.", BOOK)
        return self.position.without(piece)


class Ending(Deed[Victory]):
    kind = Victory

    def check(self, action: Victory) -> None:
        """The players may end the battle when they please."""

    def do(self, action: Victory) -> Position:
        return self.position.but(agenda=(Moment("end", number=ARMIES[action.army]),))


def corrections(table: Table, position: Position, moment: Moment) -> list[Deed[Any]]:
    """Allowed in any step, and not proposed."""
    deeds = (Placing, Marking, Checking, Removing, Ending)
    return [deed(table, position, moment) for deed in deeds]


def rout(table: Table, position: Position, moment: Moment) -> Position:
    base = position.base(moment.piece)
    prompt = f"{base} is routed. Place, rally or remove it, by the book."
    usual = [Remove(base.id), Mark(base.id, morale="shaken")]
    return decide(prompt, corrections(table, position, moment), also=usual) or position


def by_hand(table: Table, position: Position, moment: Moment) -> Position:
    """`how` names what is worked out: an evade, or another reaction to a charge."""
    both = f"{position.piece(moment.piece)} and {position.piece(moment.other)}"
    prompt = (
        f"Work the {moment.how} from the book. Place and mark {both} as need be, then say done."
    )
    return decide(prompt, corrections(table, position.then(moment), moment)) or position


def victory(table: Table, position: Position, moment: Moment) -> Position:
    prompt = "That was the last turn. Who has won, by the book?"
    answers = [Victory("A"), Victory("B"), Victory("neither")]
    return decide(prompt, [Ending(table, position, moment)], False, answers) or position
