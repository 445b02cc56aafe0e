from typing import Annotated

from warlore import About, Outcome, Table, procedure


class Volley(Outcome, frozen=True):
    hits: Annotated[int, About(good=True)]
    burst: Annotated[bool, About("a musket bursts", bad=True)]


@procedure
def volley(
    table: Table,
    muskets: Annotated[int, About("how many fire", 1, 50, usual=range(1, 7))],
    balls: Annotated[int, About("extra balls in each", 0, 3, usual=range(3), cost=True)] = 0,
) -> Volley:
    """One band fires."""
    rules = table.rules.shooting
    needs = rules.hits_on - balls * rules.double_shot
    hits = table.roll(f"count({muskets}d6, >={needs})", "the volley")
    burst = table.roll(f"count({balls}d6, <={rules.bursts_on}) > 0", "the barrels")
    table.log(f"Hits: {hits}.{' A musket bursts.' if burst else ''}", "Rules 1 and 2")
    return Volley(hits, burst)
