"""Holding cities, and who has won."""

from warlore.engine.game import Verdict
from warlore.engine.table import Table
from warlore.games.sorcerer.world import World

_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")


def take_cities(world: World, table: Table) -> None:
    """A city belongs to the last side that had it to itself at the end of a player's turn."""
    for hex, units in world.hexes.items():
        side = units[0].side
        changes_hands = hex in world.map.city_names and world.cities.get(hex) != side
        if changes_hands and not world.enemies(hex, side):
            world.cities[hex] = side
            table.log(f"{world.sides[side].name} takes {world.map.city_names[hex]}.", "Victory")


def score(world: World, side: int) -> int:
    points: dict[str, int] = world.rules.victory.points
    return (
        points["city"] * sum(holder == side for holder in world.cities.values())
        + points["fortress"] * sum(u.captured_from not in (None, side) for u in world.army(side))
        + points["converted"] * sum(change.side == side for change in world.converted.values())
    )


def _win(world: World, side: int, how: str) -> Verdict:
    """It tells the winner's place in the scenario, so a playtest shows if that is balanced."""
    place = _PLACES[(side - world.start.first) % len(world.sides)]
    return Verdict(side, f"{how}, playing {place}.")


def verdict(world: World, table: Table) -> Verdict:
    playing = sorted(world.in_play())
    if not playing:
        return Verdict(None, "No army is left.")
    if len(playing) == 1:
        return _win(world, playing[0], "Last army in the field")
    scores = {side: score(world, side) for side in playing}
    tally = ", ".join(f"{world.sides[side].name} {scores[side]}" for side in playing)
    table.log(f"Victory points: {tally}.", "Victory")
    leader, *level = (side for side in playing if scores[side] == max(scores.values()))
    if level:
        return Verdict(None, "Level on victory points.")
    return _win(world, leader, "Most victory points")
