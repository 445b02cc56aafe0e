"""The order of play: each step asks the stage that the battle is at."""

from collections.abc import Iterator

from msgspec.structs import replace

from warlore.dice import D6
from warlore.engine.game import Verdict
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Table
from warlore.errors import Illegal
from warlore.games.warhammer import events, winds
from warlore.games.warhammer.actions import Event, RollWinds
from warlore.games.warhammer.battle import Battle, StageName
from warlore.games.warhammer.dispelling import Countering, Dispelling, FreeSpell
from warlore.games.warhammer.ending import Clearing, Counting, after_casting
from warlore.games.warhammer.generation import Learning, Rolling, Trading
from warlore.games.warhammer.spellcasting import Casting
from warlore.games.warhammer.stage import Stage


class Gathering(Stage):
    takes = (RollWinds,)
    at_rest = True

    def prompt(self) -> str:
        return f"Magic phase {self.battle.phase} of {self.battle.terms.phases}"

    def options(self) -> list[Action]:
        return [RollWinds()]

    def do(self, table: Table, action: RollWinds) -> Battle:
        table.log(f"{self.prompt()}: {self.army.name}.")
        battle = self._recover(table)
        pools = winds.gather(table, self.edition, battle.terms.points, self.army, self.foe)
        battle = battle.with_side(self.player, personal=pools.personal)
        for number, kind, new, fleeting in (
            (self.player, "power", pools.power, pools.fleeting[0]),
            (1 - self.player, "dispel", pools.dispel, pools.fleeting[1]),
        ):
            held = sum(battle.sides[number].retained)
            if held:
                told = f"{battle.armies[number].name} adds {held} retained"
                table.log(f"{told}, making {new + held} {kind} dice.", winds.RULE)
            retainable = new + held - fleeting if fleeting else None
            battle = battle.with_side(number, dice=new + held, retainable=retainable, retained=())
        if battle.form == "quick":
            return after_casting(table, battle)
        return replace(battle, stage="cast")

    def _recover(self, table: Table) -> Battle:
        battle = self.battle
        for place, wizard in enumerate(self.army.wizards):
            if wizard.status == "stunned" and table.roll(wizard.recovers_on <= D6, wizard.name):
                table.log(f"{wizard.name} can cast again.", self.edition.cite("Miscast table"))
                battle = battle.with_wizard(self.player, place, status="ready", recovers_on=0)
        return battle


_STAGES: dict[StageName, type[Stage]] = {
    "lore": Rolling,
    "learn": Learning,
    "trade": Trading,
    "winds": Gathering,
    "cast": Casting,
    "dispel": Dispelling,
    "free-spell": FreeSpell,
    "counter": Countering,
    "dispel-left": Clearing,
    "power-left": Clearing,
}


def stage_of(battle: Battle, rules: Rules) -> Stage:
    kind = _STAGES[battle.stage]
    return (Counting if kind is Clearing and battle.form == "quick" else kind)(battle, rules)


def verdict(battle: Battle) -> Verdict:
    first, second = (side.worth for side in battle.sides)
    if battle.form != "full":
        return Verdict(None, "the last magic phase is over")
    if first == second:
        return Verdict(None, "both sides' spells were worth the same, after miscasts")
    return Verdict(int(second > first), "the winner's spells were worth more, after miscasts")


def step(battle: Battle, table: Table) -> Battle | Verdict:
    if battle.stage == "over":
        return verdict(battle)
    stage = stage_of(battle, table.rules)
    hears_events = stage.at_rest and battle.form != "duel"

    def options() -> Iterator[Action]:
        yield from stage.options()
        yield from events.offered(battle) if hears_events else ()

    def check(action: Action) -> None:
        if isinstance(action, stage.takes):
            stage.check(action)
        elif hears_events and isinstance(action, Event):
            events.check(battle, table.rules, action)
        else:
            kinds = " or ".join(str(kind.__struct_config__.tag) for kind in stage.takes)
            raise Illegal(f"that cannot be done now: the choice is {kinds}", "Sequence of play")

    action = table.choose(
        stage.prompt(), options, player=stage.player, check=check, listed=not hears_events
    )
    if isinstance(action, Event):
        return events.happen(table, battle, action)
    return stage.do(table, action)
