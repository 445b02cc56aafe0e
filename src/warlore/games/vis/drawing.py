"""The table as a player may see it: drawn, and in words."""

from collections.abc import Iterator, Sequence
from math import ceil

from warlore.board import svg
from warlore.board import tabletop_drawing as drawing
from warlore.board.tabletop import Tabletop
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Rules
from warlore.games.vis import ground, magic
from warlore.games.vis.beasts import BEASTS
from warlore.games.vis.command import command_distance
from warlore.games.vis.deployment import LETTERS
from warlore.games.vis.position import (
    COMMANDERS,
    Base,
    LeaderBase,
    Officer,
    Piece,
    Position,
    Rectangle,
    condition,
)


def _contents(brigade: LeaderBase, viewer: int) -> str:
    if brigade.side != viewer:
        return "hidden"
    leader = [f"led by {brigade.leader.name}"] if brigade.leader else []
    return "; ".join([*(f"{base.name}, {base.codes}" for base in brigade.bases), *leader])


def _state(rules: Rules, position: Position, base: Base) -> list[str]:
    flags = {
        "flying": ground.airborne(rules, base),
        "on foot": base.on_foot,
        "in melee": ground.engaged_with(position, base),
    }
    return [*condition(base), *(word for word, holds in flags.items() if holds)]


def _where(position: Position, piece: Piece) -> str:
    return f"{position.scale.spot(piece.place).strip('()')} ↑{round(piece.place.facing) % 360}"


def _army(rules: Rules, position: Position, side: int, viewer: int) -> Iterator[Block]:
    yield Text(f"{LETTERS[side]}: {position.armies[side].name}", "heading")
    if bases := position.bases_of(side):
        rows = [
            (
                str(base),
                " ".join([base.codes, *base.weapons]),
                base.strength,
                base.orders,
                ", ".join(_state(rules, position, base)),
                _where(position, base),
            )
            for base in bases
        ]
        yield Grid(("Base", "Troops", "Str", "Orders", "State", "At"), rows)
    if officers := position.officers_of(side):
        rows = [
            (
                str(one),
                one.rank,
                one.strength,
                str(one.command_points) if one.rank in COMMANDERS else "",
                f"{one.magic_left} of {one.magic}: {', '.join(one.schools)}" if one.magic else "",
                _where(position, one),
            )
            for one in officers
        ]
        yield Grid(("Character", "Rank", "Str", "Command", "Magic", "At"), rows)
    if hidden := [brigade for brigade in position.hidden if brigade.side == side]:
        held = [
            (brigade.id, _contents(brigade, viewer), _where(position, brigade))
            for brigade in hidden
        ]
        yield Grid(("Leader Base", "Holds", "At"), held)


def _heading(position: Position) -> str:
    turn = f"turn {position.turn} of {position.last_turn}, {position.phase.title()} phase"
    return f"{position.title}: {turn if position.turn else 'deployment'}"


def describe(position: Position, rules: Rules, viewer: int) -> Report:
    tabletop, scale = position.tabletop, position.scale
    blocks = [block for side in (0, 1) for block in _army(rules, position, side, viewer)]
    for lasting in position.in_force:
        if piece := position.find(lasting.targets[0]):
            school, what = rules.schools[lasting.spell], magic.in_words(position, lasting.effect)
            blocks.append(
                Text(f"{magic.title(school)} on {piece}, for the {lasting.until}: {what}.")
            )
    size = f"The table is {scale(tabletop.width)} by {scale(tabletop.depth)}."
    each = f", of {scale.centimetres:g} cm each," * (scale.unit == "rule-inches")
    places = f"Places are in {scale.unit}{each} from the top left"
    blocks.append(Text(f"{size} {places}; ↑ is degrees clockwise from up the table.", "quiet"))
    return Report(_heading(position), blocks)


def _rings(
    rules: Rules, position: Position, piece: Piece
) -> Iterator[tuple[str, Rectangle, float]]:
    ranged = ground.measured_from(rules, piece.place)
    yield "move", ground.dot(piece.place), ground.distance_allowed(rules, position, piece)
    if isinstance(piece, Officer) and piece.rank in COMMANDERS:
        yield "command", ranged, command_distance(rules, position, piece)
    if isinstance(piece, Base):
        if rules.orders[piece.orders].charges:
            yield "charge", piece.place, ground.distance_allowed(rules, position, piece, "charge")
        if weapon := piece.missiles(rules):
            yield "shoots", ranged, weapon.long
        if piece.kind(rules).arm in BEASTS:
            yield "upsets horses", ranged, rules.beasts.range


def _piece(rules: Rules, position: Position, piece: Piece, viewer: int, picked: bool) -> str:
    label, marks, beside = piece.id, "", ""
    if isinstance(piece, Base):
        state = ", ".join(
            [piece.codes, f"strength {piece.strength}", *_state(rules, position, piece)]
        )
        about = f"{piece}: {state}; orders to {piece.orders}"
        marks = "".join(word[0].upper() for word in condition(piece))
        if (place := piece.place).width > place.depth:
            label += f" {piece.weight}"
        else:
            beside = drawing.note(piece.weight, place.point(-place.depth * 0.3), place.width * 0.4)
    elif isinstance(piece, Officer):
        about = f"{piece}: {piece.rank}, strength {piece.strength}"
    else:
        about, label = f"{piece}: {_contents(piece, viewer)}", f"  {piece.id} ?  "
    return drawing.piece(piece.place, piece.id, about, piece.side, label, picked, marks) + beside


def draw(position: Position, rules: Rules, viewer: int, picked: Sequence[str]) -> str:
    size = position.tabletop.width / 45
    pieces: list[Piece] = [*position.hidden, *position.bases, *position.officers]
    layers = [_piece(rules, position, piece, viewer, piece.id in picked) for piece in pieces]
    for moment in position.agenda:
        if moment.name == "charge" and moment.to and (base := position.find(moment.piece)):
            layers.append(
                drawing.path([base.place.front, moment.to.front], size, svg.SIDES[base.side])
            )
    for piece in (piece for piece in pieces if piece.id in picked):
        for place, (what, origin, reach) in enumerate(_rings(rules, position, piece)):
            if reach:
                label = f"{what} {position.scale(reach)}"
                layers.append(drawing.ring(origin, reach, label, size, place=place))
    times = position.scale.times  # The picture is ruled, and pointed at, in the players' measure.
    measured = Tabletop(position.tabletop.width * times, position.tabletop.depth * times)
    scaled = svg.element("g", *layers, transform=f"scale({times:g})")
    ruled = 5 * ceil(measured.width / 70)
    return drawing.picture(measured, _heading(position), scaled, ruled=ruled)
