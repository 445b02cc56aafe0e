"""Command points, command distance, and the issuing of orders."""

from collections.abc import Iterator

from warlore.engine.rulebook import Rules
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.vis.actions import Order, Penalty
from warlore.games.vis.deeds import BOOK, Deed, ask
from warlore.games.vis.ground import apart, nearest
from warlore.games.vis.position import COMMANDERS, Base, Moment, Officer, Position

RULE = "Issue Orders"
LADDER = ("below-leader", *COMMANDERS)


def distance_of(rules: Rules, rank: str, shift: int = 0) -> float:
    """The command distance of a rank, or of one so many above it."""
    rung = min(max(LADDER.index(rank) + shift, 0), len(LADDER) - 1)
    inches: float = rules.command.distance[LADDER[rung].replace("-", "_")]
    return inches


def command_distance(rules: Rules, position: Position, officer: Officer) -> float:
    return distance_of(rules, officer.rank, int(position.modified(0, "command rank", officer)))


def roll_points(table: Table, position: Position, moment: Moment) -> Position:
    officer = position.officer(moment.piece)
    points = max(0, table.roll(table.rules.command.points, f"command points for {officer}"))
    return position.change(officer, command_points=points)


class Ordering(Deed[Order]):
    kind = Order

    def proposals(self) -> Iterator[Order]:
        """Each base is offered to the nearest officer who has points."""
        officers = [o for o in self.position.officers_of(self.side) if o.rank in COMMANDERS]
        for base in self.position.bases_of(self.side):
            for name, orders in self.rules.orders.items():
                able = (officer for officer in officers if officer.command_points >= orders.cost)
                yield from (Order(officer.id, base.id, name) for officer in nearest(base, able, 1))

    def check(self, action: Order) -> tuple[Officer, Base]:
        officer = self.position.officer(action.officer, self.side)
        base, orders = self.position.base(action.base, self.side), self.rules.orders[action.orders]
        if officer.rank not in COMMANDERS:
            raise Illegal(f"{officer} is a {officer.rank}, and only officers issue orders", RULE)
        if base.orders == orders.name:
            raise Illegal(f"{base} already has orders to {orders.name}", RULE)
        if base.morale == "routed" and "routed" in self.rules.troops.held:
            raise Illegal(f"{base} is routed", RULE)
        if officer.command_points < orders.cost:
            has = f"{officer} has {officer.command_points} command points"
            raise Illegal(f"{has}, and these orders cost {orders.cost}", RULE)
        return officer, base

    def do(self, action: Order) -> Position:
        (officer, base), position = self.check(action), self.position
        orders = self.rules.orders[action.orders].name
        reach = command_distance(self.rules, position, officer)
        if apart(self.rules, officer, base) > reach:
            return position.then(Moment("far order", self.side, base.id, officer.id, orders))
        return _issue(self.table, position, officer, base, orders, Penalty())


def far_order(table: Table, position: Position, moment: Moment) -> Position:
    officer, base = position.officer(moment.other), position.base(moment.piece)
    gap = position.scale(apart(table.rules, officer, base))
    reach = position.scale(command_distance(table.rules, position, officer))
    beyond = f"{base} is {gap} from {officer}, beyond a command distance of {reach}"
    spare = officer.command_points - table.rules.orders[moment.how].cost

    def check(penalty: Penalty) -> None:
        if penalty.obeyed and penalty.points > spare:
            raise Illegal(f"{officer} has only {spare} command points to spare", RULE)

    answers = [Penalty(1), Penalty(0), Penalty(0, obeyed=False)]
    penalty = ask(table, moment.side, f"{beyond}. What is the book's penalty?", answers, check)
    table.log(f"{beyond}.", BOOK)
    return _issue(table, position, officer, base, moment.how, penalty)


def _issue(
    table: Table, position: Position, officer: Officer, base: Base, orders: str, penalty: Penalty
) -> Position:
    left = max(0, officer.command_points - table.rules.orders[orders].cost - penalty.points)
    fails = "" if penalty.obeyed else ", but the order fails"
    table.log(f"{officer} orders {base} to {orders}{fails}. Command points left: {left}.", RULE)
    position = position.change(officer, command_points=left)
    return position.change(base, orders=orders) if penalty.obeyed else position
