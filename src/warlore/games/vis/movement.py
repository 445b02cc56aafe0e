"""Moves: a pivot, and then straight on."""

from collections.abc import Iterator, Sequence
from math import dist

from warlore.board.tabletop import Point
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.vis import ground
from warlore.games.vis.actions import Disorder, Move
from warlore.games.vis.beasts import first_fright
from warlore.games.vis.deeds import BOOK, Deed, ask
from warlore.games.vis.ground import CONTACT
from warlore.games.vis.position import Base, Moment, Officer, Piece, Position, Rectangle

RULE = "Movement"
ROUNDING = 0.075
"""How far out a point can be, in the players' measure, when it is typed to a tenth."""


def _meant(position: Position, piece: Piece, move: Move, most: float) -> Point:
    """The point typed, less its rounding: a base in a line must be able to go straight ahead."""
    point, slack = position.scale.point(move.x, move.y), ROUNDING / position.scale.times
    ahead, aside = piece.place.local(point)
    if abs(aside) <= slack:
        point = piece.place.point(ahead if abs(ahead) > slack else 0)
    if (length := dist(piece.place.centre, point)) > most + slack:
        scale = position.scale
        raise Illegal(f"that is {scale(length)}, and {piece} moves {scale(most)}", RULE)
    return point


def check_room(position: Position, piece: Piece, place: Rectangle) -> None:
    if not position.tabletop.holds(place):
        raise Illegal(f"{piece} would be off the table")
    if other := ground.standing_on(position, piece, place):
        raise Illegal(f"{piece} would stand on {other}")


def disorder_checks(base: Base, passed: Sequence[Piece], rule: str) -> list[Moment]:
    friends = (friend for friend in passed if isinstance(friend, Base))
    return [Moment("passed through", base.side, base.id, friend.id, rule) for friend in friends]


class Moving(Deed[Move]):
    kind = Move

    def _movers(self) -> Iterator[Piece]:
        return (p for p in self.position.pieces() if p.side == self.side and not p.moved)

    def proposals(self) -> Iterator[Move]:
        for piece in self._movers():
            full = ground.distance_allowed(self.rules, self.position, piece)
            for inches in (full, full / 2):
                yield Move(piece.id, *self.position.scale.measured(piece.place.point(inches)))

    def _check_mover(self, piece: Piece) -> None:
        if piece.side != self.side:
            raise Illegal(f"{piece} is an enemy")
        if piece.moved:
            raise Illegal(f"{piece} has already moved this turn", RULE)

    def check(self, action: Move) -> tuple[Piece, Rectangle, list[Piece]]:
        """Gives the piece, where it ends, and the friends that it passes through."""
        position, rules = self.position, self.rules
        piece = position.piece(action.piece)
        self._check_mover(piece)
        if isinstance(piece, Base):
            if not rules.orders[piece.orders].moves:
                raise Illegal(f"{piece} has orders to {piece.orders}", RULE)
            if state := ground.held(rules, position, piece):
                raise Illegal(f"{piece} is {state}. Use place if the book moves it")
        point = _meant(position, piece, action, ground.distance_allowed(rules, position, piece))
        length, heading = dist(piece.place.centre, point), ground.towards(piece, point)
        to = piece.place.placed(point, heading if action.facing is None else action.facing)
        check_room(position, piece, to)
        if isinstance(piece, Officer):
            return piece, to, []
        solids = ground.solids(position, piece)
        start = piece.place.placed(piece.place.centre, heading)
        crossed = [] if ground.passes_over(rules, piece) else ground.in_path(start, length, solids)
        passed: list[Piece] = [solid for inches, solid in crossed if inches < length - CONTACT]
        for met in [*passed, *ground.within(to, CONTACT, solids)]:
            if met.side != piece.side:
                raise Illegal(f"{piece} would run into {met}, which takes a charge", RULE)
        return piece, to, passed

    def do(self, action: Move) -> Position:
        (piece, to, passed), position = self.check(action), self.position
        length = position.scale(dist(piece.place.centre, to.centre))
        self.table.log(f"{piece} moves {length} to {position.scale.spot(to)}.", RULE)
        if not isinstance(piece, Base):
            return position.change(piece, place=to, moved=True)
        going = Moment("go", piece.side, piece.id, to=to)
        return position.change(piece, moved=True).then(going, *disorder_checks(piece, passed, BOOK))


def go(table: Table, position: Position, moment: Moment) -> Position:
    """Carry a base to its place, pausing wherever horses take fright. `how` is as for `startle`."""
    base, to = position.base(moment.piece), moment.to
    assert to
    start = base.place.placed(base.place.centre, ground.towards(base, to.centre))
    startled = Moment("startle", piece=base.id, how=moment.how)
    if dist(start.centre, to.centre) > CONTACT and (
        pause := first_fright(table.rules, position, base, start, to, moment.how == "charging")
    ):
        return position.change(base, place=pause).then(startled, moment)
    return position.change(base, place=ground.free_place(position, base, to)).then(startled)


def passed_through(table: Table, position: Position, moment: Moment) -> Position:
    """`how` is the rule that calls for the check."""
    base, friend = position.base(moment.piece), position.base(moment.other)
    both = (base.id, friend.id)

    def check(answer: Disorder) -> None:
        if not {position.base(name).id for name in answer.bases} <= set(both):
            raise Illegal(f"this check is for {base.id} and {friend.id}")

    told = f"{base} passes through {friend}"
    answers = [Disorder(), Disorder(both[1:]), Disorder(both[:1]), Disorder(both)]
    prompt = f"{told}. Who does the book's check disorder?"
    failed = [position.base(name) for name in ask(table, base.side, prompt, answers, check).bases]
    result = " and ".join(map(str, failed)) or "neither"
    table.log(f"{told}. The check disorders {result}.", moment.how)
    for disordered in failed:
        position = position.change(disordered, disordered=True)
    return position
