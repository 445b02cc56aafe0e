"""Scenarios: the sides, their pieces and a map, as lines that an owner can type."""

from collections.abc import Iterable, Sequence
from importlib.resources import files as package_files
from itertools import takewhile
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from warlore.board.hex import NO_HEX, HexMap
from warlore.board.hex_generator import generate
from warlore.board.hex_text import MAP_WORDS, Line, lines, marked, read_map
from warlore.engine.convert import convert, pick
from warlore.engine.fields import About, slug
from warlore.engine.files import File
from warlore.engine.rulebook import Rules, remembered
from warlore.errors import BadInput, TooBig, at, unknown
from warlore.games.sorcerer.colours import COLOURS, GROUNDS, LETTERS, Colour, Ground
from warlore.games.sorcerer.position import Position, Side
from warlore.games.sorcerer.rows import PRINTED_SPELLS
from warlore.games.sorcerer.turn import Turn
from warlore.games.sorcerer.world import World

MAX_SIDES = 6
MAX_PIECES = 600
MAX_TURNS = 200
SHARES = {**{LETTERS[colour]: 7 for colour in COLOURS}, "W": 3, "X": 2}
"""How common each terrain is on a generated map."""

Shipped = Literal["duel", "siege", "three"]
_KEYWORDS = ("title", "turns", "generate", "side", "knows", "without", "vortex")
_JOINING = ("and", "&")
_BY_SIDE = "spell, or player:spell as in 2:clog; all names every spell"


class Setup(Struct, frozen=True):
    scenario: Annotated[Shipped, About("a shipped scenario, unless a file gives one")] = "duel"
    turns: Annotated[int | None, About("game-turns, if not the scenario's", 1, MAX_TURNS)] = None
    map_seed: Annotated[int | None, About("play on a generated map of the same size", 0)] = None
    knows: Annotated[tuple[str, ...], About(f"discovered already: {_BY_SIDE}")] = ()
    without: Annotated[tuple[str, ...], About(f"switched off: {_BY_SIDE}")] = ()


def _numbers(words: Sequence[str], count: int, example: str, least: int, most: int) -> list[int]:
    if len(words) != count:
        raise BadInput(f"expected a line like: {example}")
    return [convert(word, int, About("", least, most)) for word in words]


def _spells(rules: Rules, words: Iterable[str]) -> list[str]:
    """A printed spell that a house rule has taken out is passed over."""
    known = dict.fromkeys([*rules.spells, *PRINTED_SPELLS, "all"])
    named = {pick("spell", word, known) for word in words if word.lower() not in _JOINING}
    return [spell for spell in rules.spells if spell in named or "all" in named]


def _switched(side: Side, switch: str, spells: Sequence[str]) -> Side:
    """The later of `knows` and `without` decides."""
    knows, without = ([s for s in old if s not in spells] for old in (side.knows, side.without))
    (knows if switch == "knows" else without).extend(spells)
    return replace(side, knows=tuple(knows), without=tuple(without))


def _about_map(line: Line) -> bool:
    return line.on_map or line.keyword == "generate"


def _map(rules: Rules, text: Sequence[Line]) -> HexMap:
    drawn, low = [line for line in text if line.on_map], rules.map.low_columns
    for line in text:
        row = len(line.words) > 3 and all(
            word.upper() in (*GROUNDS, NO_HEX) for word in line.words[1:]
        )
        if row and not line.on_map and line.keyword not in _KEYWORDS:
            raise BadInput(f"{line.place}: a row of the map starts with its number, as in 01 B G Y")
    for place, (keyword, *words) in text:
        if keyword.lower() == "generate":
            with at(place):
                if any(line.keyword not in MAP_WORDS for line in drawn):
                    raise BadInput("a map is typed in as well. Keep one of the two")
                words = [word for word in words if word.lower() not in ("by", "x", "seed")]
                columns, rows, seed = _numbers(words, 3, "generate 14 by 10 seed 1", 0, 10**9)
                board = generate(columns, rows, seed, SHARES, low)
            return marked(board, drawn)
    if not drawn:
        raise BadInput(
            f"{text[0].place}: this scenario has no map. Type one in, give a map file as well, "
            "or add a line like: generate 14 by 10 seed 1"
        )
    return read_map(drawn, GROUNDS, low)


def _colours(words: Sequence[str], allowed: Sequence[Ground]) -> list[Ground]:
    parts = (part for word in words for part in word.lower().replace("/", "-").split("-"))
    named = [part.replace("gray", "grey") for part in parts if part not in _JOINING]
    colours = [GROUNDS[LETTERS[pick("colour", name, allowed)]] for name in named]
    if len(set(colours)) < len(colours):
        raise BadInput("a colour is given twice")
    return colours


def _place(world: World, keyword: str, words: Sequence[str]) -> None:
    """A line like `demon blue at 0203 depleted`."""
    if world.counters >= MAX_PIECES:
        raise TooBig(f"a scenario may have at most {MAX_PIECES} pieces")
    words = [word.strip("()") for word in words]
    depleted = "depleted" in map(str.lower, words)
    words = [word for word in words if word.lower() not in ("", "at", "in", "hex", "depleted")]
    if not words:
        raise BadInput(f"say where, as in: {keyword} at 0203")
    hex, side = world.map.find(words[-1]), len(world.sides) - 1
    if keyword == "vortex":
        colour = convert(" ".join(words[:-1]), Colour | None)
        if world.ground(hex) == "grey":
            raise BadInput(f"{hex} is grey, where no vortex can live")
        world.add_vortex(side, hex, colour)
        return
    kind = world.rules.units[keyword]
    sorcerer = kind.nature == "sorcerer"
    colours = _colours(words[:-1], (*COLOURS, "grey") if sorcerer else COLOURS)
    most = world.rules.learn.most_colours if sorcerer else int(kind.nature != "human")
    if not min(1, most) <= len(colours) <= most:
        wanted = ("no colour", "one colour", f"from 1 to {most} colours")[min(most, 2)]
        raise BadInput(f"a {kind.name} has {wanted}, not {len(colours)}")
    if kind.nature == "fortress" and world.has(world.hexes.get(hex, ()), "fortress"):
        raise BadInput(f"{hex} has a fortress already")
    world.change(world.add_unit(kind, side, hex, colours), depleted=depleted)


def _kind_first(rules: Rules, words: Sequence[str]) -> Sequence[str]:
    """`blue air dragon at 0203`, as the log would name it, becomes `dragon blue at 0203`."""
    lower = [word.lower() for word in words]
    coloured = list(takewhile(lambda word: word.partition("-")[0] in LETTERS, lower))
    rest = words[len(coloured) :]
    for name, entry in rules.rulebook.rows["units"].items():
        title = entry.value.title.lower().split()
        if title and lower[len(coloured) :][: len(title)] == title:
            return [name, *coloured, *rest[len(title) :]]
    return [*rest[:1], *coloured, *rest[1:]]


def _read(rules: Rules, text: Sequence[Line], board: HexMap) -> Position:
    world = World(Turn("", board, (), 0), rules)
    title, turns, began = "Sorcerer", 0, []
    for place, typed in (line for line in text if not line.on_map):
        keyword, *words = _kind_first(rules, typed)
        with at(place):
            match keyword := pick("word", keyword, [*_KEYWORDS, *MAP_WORDS, *rules.units]):
                case "title":
                    title = " ".join(words) or title
                case "turns" if turns:
                    raise BadInput("turns is given twice")
                case "turns":
                    (turns,) = _numbers(words, 1, "turns 10", 1, MAX_TURNS)
                case "generate":
                    pass
                case "side":
                    name = " ".join(words)[:40]
                    if not name or slug(name) in (slug(side.name) for side in world.sides):
                        raise BadInput("each side needs a name of its own, as in: side Azure")
                    if len(world.sides) == MAX_SIDES:
                        raise TooBig(f"a scenario may have at most {MAX_SIDES} sides")
                    world.sides.append(Side(name))
                    began.append(place)
                case _ if not world.sides:
                    raise BadInput("this belongs to a side: put a line like 'side Azure' above it")
                case "knows" | "without":
                    world.sides[-1] = _switched(world.sides[-1], keyword, _spells(rules, words))
                case _:
                    _place(world, keyword, words)
    for side, place in enumerate(began):
        if side not in world.in_play():
            raise BadInput(f"{place}: {world.sides[side].name} has no unit that can move")
    if len(began) < 2 or not turns:
        lacks = "a second side" if turns else "its length, as in: turns 10"
        raise BadInput(f"{text[-1].place}: the scenario ends without {lacks}")
    for hex in board.city_names:
        if len(stacks := world.stacks(hex)) == 1:
            (world.cities[hex],) = stacks
    return world.position(title=title, turns=turns)


def _lines(rules: Rules, file: File) -> list[Line]:
    """A first line that is nothing else is the title."""
    if not (text := list(lines(file))):
        raise BadInput(f"{file.name}: this is empty")
    if file.suffix == ".toml" and any(line.keyword.startswith("[") for line in text):
        raise BadInput(f"{file.name}: this is not a scenario. A house rule goes after --house")
    first = text[0]
    if not first.on_map and first.keyword not in _KEYWORDS and first.keyword not in rules.units:
        text[0] = Line(first.place, ("title", *first.words))
    return text


def _shipped_lines(rules: Rules, name: str) -> list[Line]:
    data = package_files(__package__).joinpath(f"scenarios/{name}.txt").read_bytes()
    return _lines(rules, File(f"the {name} scenario", data))


@remembered
def shipped_map(rules: Rules, name: str) -> HexMap:
    return _map(rules, _shipped_lines(rules, name))


def _has_sides(text: Sequence[Line]) -> bool:
    return not all(_about_map(line) or line.keyword == "title" for line in text)


def map_alone(rules: Rules, files: Sequence[File]) -> HexMap | None:
    """The map of files that hold nothing else."""
    text = [line for file in files for line in _lines(rules, file)]
    return _map(rules, text) if text and not _has_sides(text) else None


def _scenario(rules: Rules, name: str, seed: int | None, files: Sequence[File] = ()) -> Position:
    text = [line for file in files for line in _lines(rules, file)]
    if not _has_sides(text):
        # A map alone takes the place of the shipped scenario's.
        has_map = any(map(_about_map, text))
        text += [line for line in _shipped_lines(rules, name) if not (has_map and _about_map(line))]
    board = _map(rules, text)
    if seed is not None:
        size = board.first_column + len(board.rows[0]) - 1, board.first_row + len(board.rows) - 1
        board = generate(*size, seed, SHARES, board.low)
    return _read(rules, text, board)


_shipped = remembered(_scenario)


def _swapped(position: Position) -> Position:
    """Each player keeps his name, and takes the place, army and spells of the next."""
    places = (*position.sides[1:], position.sides[0])
    sides = zip(position.sides, places, strict=True)

    def player(side: int) -> int:
        return (side - 1) % len(position.sides)

    return replace(
        position,
        sides=tuple(replace(place, name=side.name) for side, place in sides),
        units=tuple(replace(unit, side=player(unit.side)) for unit in position.units),
        vortices=tuple(replace(vortex, side=player(vortex.side)) for vortex in position.vortices),
        cities=tuple((hex, player(side)) for hex, side in position.cities),
        first=player(0),
        side=player(0),
    )


def opening(setup: Setup, files: Sequence[File], rules: Rules, swapped: bool = False) -> Position:
    position = (_scenario if files else _shipped)(
        rules, setup.scenario, setup.map_seed, tuple(files)
    )
    position = _swapped(position) if swapped else position
    sides = list(position.sides)
    numbers = [str(number) for number in range(1, len(sides) + 1)]
    for switch, items in (("knows", setup.knows), ("without", setup.without)):
        for item in items:
            player, _, spell = (part.strip() for part in item.rpartition(":"))
            with at(switch):
                if player and player not in numbers:
                    raise unknown("player", player, numbers)
                for side in [int(player) - 1] if player else range(len(sides)):
                    sides[side] = _switched(sides[side], switch, _spells(rules, [spell]))
    return replace(position, sides=tuple(sides), turns=setup.turns or position.turns)
