"""Scenarios: a table and two armies, written in TOML."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files as package_files
from pathlib import PureWindowsPath
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from warlore.board.tabletop import Tabletop
from warlore.engine.convert import build, pick
from warlore.engine.fields import About, slug
from warlore.engine.files import File
from warlore.engine.house import refuse_house_rule
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, TooBig, at
from warlore.games.vis.armies import Entry, beasts_in, findings, read_armies, usual_strength
from warlore.games.vis.deployment import LETTERS, enlisted, footprint
from warlore.games.vis.ground import standing_on
from warlore.games.vis.position import (
    Army,
    Base,
    LeaderBase,
    Moment,
    Officer,
    Piece,
    Position,
    Rank,
    Rectangle,
)
from warlore.games.vis.rows import Element
from warlore.games.vis.scale import Scale, Unit, centimetres
from warlore.games.vis.troops import Beast, Spirit, read_troops
from warlore.games.vis.turn import Battle, opening

MAX_BASES = 200
MAX_OFFICERS = 60
"""Each for one army."""
MAX_TURNS = 100
SMALLEST, LARGEST = 20, 1000
"""A table's sides, in rule-inches."""
OFFICER_SIZE = 2.4
COMBINERS = ("sorcerer", "wizard", "mage", "archmage")

Shipped = Literal["lombardy", "salt-road"]
At = Annotated[tuple[float, float], About("x and y of the centre", 0)]
Facing = Annotated[float | None, About("degrees clockwise from up the table", -360, 360)]
Strength = Annotated[int, About(least=1, most=100)]


class Setup(Struct, frozen=True):
    scenario: Annotated[Shipped, About("a shipped scenario, unless a file gives one")] = "lombardy"
    measure: Annotated[Unit | None, About("for lengths and places, if not the scenario's")] = None
    figures: Annotated[Literal["15mm", "25mm"] | None, About("their size, likewise")] = None
    turns: Annotated[int | None, About("how many, likewise", 1, MAX_TURNS)] = None


class _Troops(Struct):
    name: str
    weight: str
    order: str = ""
    weapons: tuple[str, ...] = ()
    strength: Strength | None = None
    experience: str = ""
    special: bool = False
    most: Annotated[int, About("bases of Special troops allowed", 0, 100)] = 1


class _Leader(Struct, kw_only=True):
    name: str
    strength: Strength
    rank: Rank = "leader"
    schools: tuple[Element, ...] = ()
    magic: Annotated[int, About("magic points", 0, 100)] = 0


class _Officer(_Leader, kw_only=True):
    at: At


class _Brigade(Struct):
    at: At
    bases: tuple[str, ...]
    leader: _Leader | None = None
    facing: Facing = None
    orders: str = "halt"


class _Base(Struct):
    troops: str
    at: At
    facing: Facing = None
    orders: str = "halt"
    disordered: bool = False
    morale: Spirit = "good"
    grounded: bool = False
    list_has: Annotated[tuple[Beast, ...] | None, About("for allies from another list")] = None


class _Army(Struct):
    name: str
    list: Annotated[str, About("the name of a spreadsheet given with the scenario")] = ""
    troops: tuple[_Troops, ...] = ()
    list_has: Annotated[tuple[Beast, ...], About("beasts in its list but not its troops")] = ()
    knights_dismount: bool = True
    officer: tuple[_Officer, ...] = ()
    brigade: tuple[_Brigade, ...] = ()
    base: tuple[_Base, ...] = ()


class _Scenario(Struct):
    army: tuple[_Army, ...]
    title: str = "A battle"
    measure: Annotated[Unit, About("of the table's size, and of every place")] = "rule-inches"
    width: float | None = None
    depth: float | None = None
    turns: Annotated[int, About(least=1, most=MAX_TURNS)] = 10
    figures: str = "15mm"


def shipped(name: Shipped) -> File:
    path = package_files(__package__) / "scenarios" / f"{name}.toml"
    return File(path.name, path.read_bytes())


def _entry(rules: Rules, written: _Troops) -> Entry:
    with at(written.name):
        troops = read_troops(rules, written.order, written.weight, " ".join(written.weapons))
        strength = written.strength or usual_strength(rules, troops.order, written.experience)
    limits = (0, written.most) if written.special else None
    return Entry(written.name, troops, strength, written.special, limits)


def _entries(rules: Rules, army: _Army, sheets: Sequence[File]) -> dict[str, Entry]:
    entries = [_entry(rules, troops) for troops in army.troops]
    if army.list:
        given = {slug(PureWindowsPath(sheet.name).name): sheet for sheet in sheets}
        if not (sheet := given.get(slug(PureWindowsPath(army.list).name))):
            raise BadInput(f"give its list, {army.list}, along with the scenario")
        lists = {listed.name: listed for listed in read_armies(sheet, rules)}
        name = pick(f"army in {army.list}", army.name, lists) if len(lists) > 1 else min(lists)
        entries += lists[name].entries
    for name, times in Counter(slug(entry.name) for entry in entries).items():
        if times > 1:
            raise BadInput(f"two kinds of troops are called {name!r}. Give each its own name")
    return {entry.name: entry for entry in entries}


class _Muster:
    """Turns one army, as it is written, into pieces."""

    def __init__(
        self,
        rules: Rules,
        scale: Scale,
        army: _Army,
        side: int,
        facing: float,
        sheets: Sequence[File],
    ) -> None:
        self.rules, self.scale, self.side, self.facing = rules, scale, side, facing
        names = [*(b.troops for b in army.base), *(n for b in army.brigade for n in b.bases)]
        if len(names) > MAX_BASES or len(army.officer) + len(army.brigade) > MAX_OFFICERS:
            raise TooBig(f"an army has at most {MAX_BASES} bases and {MAX_OFFICERS} officers")
        if not names:
            raise BadInput("it has no bases: give it a [[army.base]] or a [[army.brigade]]")
        self.entries = _entries(rules, army, sheets)
        listed = list(self.entries.values())
        self.list_has = tuple(dict.fromkeys((*beasts_in(rules, listed), *army.list_has)))
        taken = Counter(pick("troops", name, self.entries) for name in names)
        for finding in findings([replace(e, taken=taken[e.name]) for e in listed if e.special]):
            raise BadInput(finding["message"])
        self._officers = 0

    def _place(self, where: At, facing: float | None, width: float, depth: float) -> Rectangle:
        facing = self.facing if facing is None else facing % 360
        return Rectangle(*self.scale.point(*where), facing, width, depth)

    def base(self, rules: Rules, written: _Base) -> Base:
        entry = self.entries[pick("troops", written.troops, self.entries)]
        kind = entry.troops.kind(rules)
        if written.grounded and kind.arm != "flyers":
            raise BadInput(f"{entry.name} are not flyers, and cannot be grounded")
        return Base(
            id="",
            name=entry.name,
            side=self.side,
            place=self._place(written.at, written.facing, kind.width, kind.depth),
            order=entry.troops.order,
            weight=entry.troops.weight,
            weapons=entry.troops.weapons,
            strength=entry.strength,
            orders=rules.orders[written.orders].name,
            disordered=written.disordered,
            morale=written.morale,
            grounded=written.grounded,
            list_has=self.list_has if written.list_has is None else written.list_has,
        )

    def officer(self, written: _Leader, where: At) -> Officer:
        schools = tuple(dict.fromkeys(written.schools))
        if written.rank in COMBINERS and len(schools) < 2:
            raise BadInput(f"{written.name}: a {written.rank} has more than one school")
        self._officers += 1
        return Officer(
            id=f"{LETTERS[self.side]}C{self._officers}",
            name=written.name,
            side=self.side,
            place=self._place(where, None, OFFICER_SIZE, OFFICER_SIZE),
            rank=written.rank,
            strength=written.strength,
            schools=schools,
            magic=written.magic,
            magic_left=written.magic,
        )

    def brigade(self, number: int, written: _Brigade) -> LeaderBase:
        if not 1 <= len(written.bases) <= (most := self.rules.brigade.most_bases):
            raise BadInput(f"brigade {number}: a Leader Base holds from 1 to {most} bases")
        bases = (_Base(name, written.at, orders=written.orders) for name in written.bases)
        unseen = Rules(self.rules.rulebook)  # Both players are shown which values were read.
        return LeaderBase(
            id=f"{LETTERS[self.side]}L{number}",
            side=self.side,
            place=self._place(written.at, written.facing, *footprint(self.rules)),
            bases=tuple(self.base(unseen, base) for base in bases),
            leader=self.officer(written.leader, written.at) if written.leader else None,
        )


def _side(scale: Scale, name: str, written: float | None, usual: float) -> float:
    inches = usual if written is None else written / scale.times
    if not SMALLEST <= inches <= LARGEST:
        raise BadInput(f"{name} must be from {scale(SMALLEST)} to {scale(LARGEST)}")
    return inches


def _check_place(position: Position, scale: Scale, piece: Piece) -> None:
    where = f"{piece}, at {scale.spot(piece.place)},"
    if not position.tabletop.holds(piece.place):
        raise BadInput(f"{where} is not wholly on the table")
    if other := standing_on(position, piece, piece.place):
        raise BadInput(f"{where} overlaps {other}")


def read_scenario(
    file: File,
    rules: Rules,
    sheets: Sequence[File] = (),
    setup: Setup = Setup(),  # noqa: B008
    swapped: bool = False,
) -> Battle:
    """The first army written faces up the table, and the second down it."""
    data = file.toml()
    with at(file.name):
        refuse_house_rule(data, "a scenario")
        scenario = build(_Scenario, data)
        if len(scenario.army) != 2:
            raise BadInput(f"a scenario has two of [[army]], not {len(scenario.army)}")
        scale = Scale(scenario.measure, centimetres(rules, scenario.figures))
        size = centimetres(rules, setup.figures or scenario.figures)
        bases: list[Base] = []
        officers: list[Officer] = []
        hidden: list[LeaderBase] = []
        written = scenario.army[::-1] if swapped else scenario.army
        for side, army in enumerate(written):
            with at(army.name):
                muster = _Muster(rules, scale, army, side, 180.0 * (side != swapped), sheets)
                bases += (muster.base(rules, base) for base in army.base)
                officers += (muster.officer(officer, officer.at) for officer in army.officer)
                hidden += (muster.brigade(*numbered) for numbered in enumerate(army.brigade, 1))
        first, second = (Army(army.name, army.knights_dismount) for army in written)
        empty = Battle(
            title=scenario.title,
            tabletop=Tabletop(
                _side(scale, "width", scenario.width, 120),
                _side(scale, "depth", scenario.depth, 90),
            ),
            scale=Scale(setup.measure or scenario.measure, size),
            armies=(first, second),
            bases=(),
            officers=tuple(officers),
            hidden=tuple(hidden),
            last_turn=setup.turns or scenario.turns,
            agenda=opening(),
        )
        battle = enlisted(empty, bases).then(Moment("scouting", 0), Moment("scouting", 1))
        for piece in battle.pieces():
            _check_place(battle, scale, piece)
    return battle
