"""Amendment 3: knights who fight on foot."""

from collections.abc import Iterator
from typing import Annotated, Literal

from warlore.engine.fields import About
from warlore.engine.procedure import procedure
from warlore.engine.rulebook import Rules
from warlore.engine.table import Outcome, Table
from warlore.errors import Illegal
from warlore.games.vis.actions import Afoot, Dismount, Mount
from warlore.games.vis.deeds import BOOK, Deed, ask, decide
from warlore.games.vis.ground import held
from warlore.games.vis.morale import weakened
from warlore.games.vis.position import Base, Moment, Position
from warlore.games.vis.troops import OrderCode, Troops

RULE = "Amendment 3"


def _check_knights(rules: Rules, troops: Troops) -> None:
    if not troops.kind(rules).knights:
        raise Illegal(f"only knights dismount, not {troops.kind(rules).title}", RULE)


def _foot(rules: Rules) -> str:
    return str(rules.weights[rules.dismount.becomes].name)


def _check_free(rules: Rules, position: Position, base: Base) -> None:
    if base.moved:
        raise Illegal(f"{base} has already moved this turn")
    if state := held(rules, position, base):
        raise Illegal(f"{base} is {state}")


class DeployingOnFoot(Deed[Dismount]):
    kind = Dismount

    def proposals(self) -> Iterator[Dismount]:
        yield Dismount(self.moment.piece)

    def check(self, action: Dismount) -> Base:
        base = self.position.base(action.base, self.side)
        if base.id != self.moment.piece:
            raise Illegal(f"it is {self.moment.piece} that is deploying", RULE)
        _check_knights(self.rules, base)
        if not self.position.armies[self.side].knights_dismount:
            raise Illegal("this army's knights did not fight on foot", RULE)
        return base

    def do(self, action: Dismount) -> Position:
        base, foot = self.check(action), _foot(self.rules)
        if not self.rules.dismount.enabled:
            return self.position.then(Moment("afoot", self.side, base.id))
        self.table.log(f"{base} deploys on foot as {base.order} {foot}, never to remount.", RULE)
        return self.position.change(base, weight=foot, on_foot=True)


def offer_dismounting(table: Table, position: Position, moment: Moment) -> Position:
    deed = DeployingOnFoot(table, position, moment)
    if not deed.possible():
        return position
    terms = "never to remount" if table.rules.dismount.enabled else "with the book's penalty"
    prompt = f"{position.base(moment.piece)} may deploy on foot, {terms}."
    return decide(prompt, [deed]) or position


class Dismounting(Deed[Dismount]):
    """In the course of the battle, in place of a move."""

    kind = Dismount

    def proposals(self) -> Iterator[Dismount]:
        return (Dismount(base.id) for base in self.position.bases_of(self.side))

    def check(self, action: Dismount) -> Base:
        base = self.position.base(action.base, self.side)
        _check_knights(self.rules, base)
        _check_free(self.rules, self.position, base)
        return base

    def do(self, action: Dismount) -> Position:
        base = self.check(action)
        return self.position.change(base, moved=True).then(Moment("afoot", self.side, base.id))


def dismount_as_usual(table: Table, position: Position, moment: Moment) -> Position:
    base, foot = position.base(moment.piece), _foot(table.rules)
    prompt = (
        f"{base} dismounts with the book's usual penalty, by which OO becomes SO. How are they?"
    )
    answer = ask(table, base.side, prompt, [Afoot("SO"), Afoot("OO"), Afoot("CO")])
    table.log(f"{base} dismounts as {answer.order} {foot}, with the usual penalty.", RULE)
    position = position.change(
        base, order=answer.order, weight=foot, on_foot=True, remounts_as=(base.order, base.weight)
    )
    return weakened(table, position, base, answer.loss, BOOK)


class Mounting(Deed[Mount]):
    kind = Mount

    def proposals(self) -> Iterator[Mount]:
        return (Mount(base.id) for base in self.position.bases_of(self.side) if base.remounts_as)

    def check(self, action: Mount) -> tuple[str, str]:
        base = self.position.base(action.base, self.side)
        if not base.on_foot:
            raise Illegal(f"{base} has not dismounted")
        if not base.remounts_as:
            raise Illegal(f"{base} deployed on foot, and may not mount in this battle", RULE)
        _check_free(self.rules, self.position, base)
        return base.remounts_as

    def do(self, action: Mount) -> Position:
        base, (order, weight) = self.position.base(action.base), self.check(action)
        self.table.log(f"{base} mounts again, as {order} {weight}.", BOOK)
        return self.position.change(
            base, order=order, weight=weight, on_foot=False, remounts_as=None, moved=True
        ).then(Moment("startle", piece=base.id))


class OnFoot(Outcome, frozen=True):
    order: str
    weight: str
    may_remount: bool


@procedure
def dismount(
    table: Table,
    order: OrderCode = "OO",
    weight: Annotated[str, About("the base's weight", rows="weights", usual=("KN",))] = "KN",
    when: Literal["deployment", "battle"] = "deployment",
) -> OnFoot:
    """What knights become on foot."""
    rules, foot = table.rules, _foot(table.rules)
    _check_knights(rules, Troops(weight=weight))
    if when == "deployment" and rules.dismount.enabled:
        table.log(f"They deploy as {order} {foot}, never to remount.", RULE)
        return OnFoot(order, foot, may_remount=False)
    if order != "OO":
        raise Illegal("the usual penalty is known only for open order: see the book", RULE)
    table.log(f"They are penalised as usual, and become SO {foot}.", RULE)
    return OnFoot("SO", foot, may_remount=True)
