from warlore.engine.files import File
from warlore.engine.house import amended
from warlore.engine.rulebook import Rules
from warlore.games.fantasiae import GAME
from warlore.games.fantasiae.lists.reading import read_lists

HEADER = "Host|Name|Min/Max|No.|Points|Total"
GENERAL = "Blade|General|1|1|10|10"


def rules(house=None):
    return Rules(amended(GAME.rulebook, house or {}))


def typed(*rows, header=HEADER):
    """A pasted list, with | standing for a tab."""
    return File("host.txt", "\n".join((header, *rows)).replace("|", "\t").encode())


def checked(*rows, header=HEADER, house=None):
    (one,) = read_lists(typed(*rows, header=header), rules(house))
    return one


def found(one):
    return [(finding.kind, finding.row) for finding in one.findings]
