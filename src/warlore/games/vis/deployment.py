"""Leader Bases: brigades that stay hidden until they deploy or are spotted."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import TypeVar

from msgspec.structs import replace

from warlore.engine.rulebook import Rules
from warlore.engine.table import Table
from warlore.errors import Illegal
from warlore.games.vis.actions import Deploy, No, Spot, Yes
from warlore.games.vis.deeds import BOOK, Deed, ask, ask_number
from warlore.games.vis.ground import free_place
from warlore.games.vis.magic import spent, spotting_score
from warlore.games.vis.position import Base, LeaderBase, Moment, Position, magic_before

P = TypeVar("P", bound=Position)

RULE = "Leader Bases"
LETTERS = "AB"
CELL = 6.0
"""The room for one base in a Leader Base, which holds it either way round."""


def footprint(rules: Rules) -> tuple[float, float]:
    """Every Leader Base has the same width and depth, so that it gives nothing away."""
    files = rules.brigade.files
    return files * CELL, ceil(rules.brigade.most_bases / files) * CELL


def enlisted(position: P, bases: Sequence[Base]) -> P:
    """Number some bases and put them on the table, where knights may deploy on foot."""
    armies, offers = list(position.armies), []
    for base in bases:
        army = armies[base.side] = replace(
            armies[base.side], deployed=armies[base.side].deployed + 1
        )
        name = f"{LETTERS[base.side]}{army.deployed}"
        position = position.but(bases=(*position.bases, replace(base, id=name)))
        offers.append(Moment("dismount", base.side, name))
    return position.but(armies=tuple(armies)).then(*offers, Moment("startle"))


def deploy(table: Table, position: Position, brigade: LeaderBase) -> Position:
    """The bases form ranks from the front left of the Leader Base, with their Leader behind."""
    whole, files = brigade.place, table.rules.brigade.files
    position = position.without(brigade)
    bases: list[Base] = []
    for number, base in enumerate(brigade.bases):
        rank, file = divmod(number, files)
        abreast = min(files, len(brigade.bases) - rank * files)
        ahead = (whole.depth - base.place.depth) / 2 - rank * CELL
        centre = whole.point(ahead, (file - (abreast - 1) / 2) * CELL)
        laid = position.but(bases=(*position.bases, *(replace(b, id="laid") for b in bases)))
        place = free_place(laid, base, base.place.placed(centre, whole.facing))
        bases.append(replace(base, place=place, moved=brigade.moved))
    position = enlisted(position, bases)
    shown = [f"{base}, {base.codes}" for base in position.bases[-len(bases) :]]
    if leader := brigade.leader:
        place = leader.place.placed(
            whole.point((leader.place.depth - whole.depth) / 2), whole.facing
        )
        position = position.but(officers=(*position.officers, replace(leader, place=place)))
        shown.append(f"led by {leader}")
    table.log(f"{brigade} deploys at {position.scale.spot(whole)}: {'; '.join(shown)}.", RULE)
    return position


class Deploying(Deed[Deploy]):
    kind = Deploy

    def proposals(self) -> Iterator[Deploy]:
        return (Deploy(brigade.id) for brigade in self.position.hidden)

    def check(self, action: Deploy) -> LeaderBase:
        return self.position.get(LeaderBase, action.brigade, self.side)

    def do(self, action: Deploy) -> Position:
        return deploy(self.table, self.position, self.check(action))


class Spotting(Deed[Spot]):
    kind = Spot

    def proposals(self) -> Iterator[Spot]:
        return (Spot(brigade.id) for brigade in self.position.hidden)

    def check(self, action: Spot) -> LeaderBase:
        brigade = self.position.get(LeaderBase, action.brigade, 1 - self.side)
        if brigade.tries >= self.rules.spotting.tries:
            raise Illegal(f"there are no more tries to spot {brigade} this turn", RULE)
        return brigade

    def do(self, action: Spot) -> Position:
        brigade = self.check(action)
        tried = self.position.change(brigade, tries=brigade.tries + 1)
        return tried.then(Moment("spotting roll", self.side, brigade.id))


def roll_to_spot(table: Table, position: Position, moment: Moment) -> Position:
    brigade, side = position.piece(moment.piece), moment.side
    prompt = f"Roll the book's dice to spot {brigade}. What do they score?"
    score = ask_number(table, side, prompt, range(1, 13))
    table.log(f"{position.armies[side].name} rolls {score} to spot {brigade}.", BOOK)
    spotted = Moment("spotted", side, brigade.id, number=score)
    return position.then(*magic_before("spotting", side, brigade.id), spotted)


def settle_spotting(table: Table, position: Position, moment: Moment) -> Position:
    brigade = position.get(LeaderBase, moment.piece)
    score = spotting_score(table.rules, position, brigade, moment.number)
    shifted = f", shifted by magic from {moment.number}," if score != moment.number else ""
    prompt = f"By the book, does a score of {score}{shifted} spot {brigade}?"
    seen = ask(table, moment.side, prompt, [Yes(), No()], listed=True) == Yes()
    table.log(f"A score of {score}{shifted} {'spots' if seen else 'misses'} {brigade}.", BOOK)
    position = spent(position, brigade)
    return deploy(table, position, brigade) if seen else position
