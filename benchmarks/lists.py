"""Reading army lists and rosters, at the usual size and far above it."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

from openpyxl import Workbook

from benchmarks import Figure, best_of
from warlore.engine.files import File
from warlore.engine.rulebook import Rules
from warlore.games import fantasiae, warhammer
from warlore.games.fantasiae.lists import examples
from warlore.games.fantasiae.lists.reading import read_lists
from warlore.games.warhammer.roster import read_roster

_UNIT = (
    '<selection name="Shaman" type="unit"><selections><selection name="Level 2" type="upgrade"/>'
    + '<selection name="Choppa" type="upgrade"><costs><cost name="pts" value="2"/></costs>'
    "</selection>" * 98 + "</selections></selection>"
)


def _post(copies: int) -> File:
    return File("post.txt", b"".join(file.data for file in examples().values()) * copies)


def _workbook(post: File) -> File:
    book, saved = Workbook(), BytesIO()
    for line in post.text().splitlines():
        book.active.append(line.split("\t"))
    book.save(saved)
    return File("post.xlsx", saved.getvalue())


def _roster(units: int) -> File:
    forces = f"<forces><force><selections>{_UNIT * units}</selections></force></forces>"
    return File("army.ros", f"<roster>{forces}</roster>".encode())


def figures() -> Iterator[Figure]:
    lists, rosters = Rules(fantasiae.GAME.rulebook), Rules(warhammer.GAME.rulebook)
    for workload, work in (
        ("Check the four printed lists, pasted", partial(read_lists, _post(1), lists)),
        ("The same from xlsx", partial(read_lists, _workbook(_post(1)), lists)),
        ("100 lists, pasted", partial(read_lists, _post(25), lists)),
        ("Read a roster of 100 selections", partial(read_roster, _roster(1), rosters)),
        ("A roster of 10,000 selections", partial(read_roster, _roster(100), rosters)),
    ):
        yield Figure(workload, f"{best_of(3, work) * 1000:.0f} ms")
