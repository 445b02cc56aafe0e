"""A game's magic, from the first phase to the last."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from warlore.engine.fields import About
from warlore.engine.files import File
from warlore.engine.game import Bot, Play, Progress, quietly
from warlore.engine.report import Block, Grid, Report, Text
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, Choice
from warlore.errors import BadInput
from warlore.games.warhammer import advice, drawing, muster
from warlore.games.warhammer.actions import ACTIONS, Event
from warlore.games.warhammer.armies import Book, Spell
from warlore.games.warhammer.battle import Battle, Form
from warlore.games.warhammer.duelfile import Agreed, ArmyEntry, WizardEntry
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.winds import what_it_does

Levels = tuple[int, ...]


class Setup(Agreed, frozen=True):
    first: Annotated[
        Levels, About("the first army's wizards' levels, in place of a file", 0, 4)
    ] = ()
    second: Annotated[Levels, About("the second army's; 0 for no wizard", 0, 4)] = ()
    first_book: Annotated[Book, About("the first army, when it is given by levels")] = "other"
    second_book: Annotated[Book, About("the second army, likewise")] = "other"
    quick: Annotated[
        bool | None, About("just roll the winds and count retained dice; usual with levels")
    ] = None


def _of_levels(label: str, levels: Levels, book: Book) -> ArmyEntry:
    wizards = (
        WizardEntry(name=f"{label}{number}", level=level)
        for number, level in enumerate(filter(None, levels), 1)
    )
    return ArmyEntry(f"Army {label}", book, wizards=tuple(wizards))


def random_bot(battle: Battle, choice: Choice[Any], rules: Rules, random: Random) -> Action:
    """Any legal piece of magic. What happens on the table is not a bot's to say."""
    return random.choice([action for action in choice.options if not isinstance(action, Event)])  # type: ignore[no-any-return]


def _spells(battle: Battle, caster: str, spells: Sequence[Spell] | None) -> str:
    if spells is None:
        return "not yet rolled"
    tried = {spell for name, spell, repeat in battle.tried if name == caster and not repeat}
    return ", ".join(f"{s.name} {s.cast}+{' (tried)' * (s.name in tried)}" for s in spells)


def _armies(battle: Battle) -> Grid:
    columns, rows = ["Army", "Dice", "Scrolls", "Spells", "Miscasts", "Worth"], []
    for number, (army, side) in enumerate(zip(battle.armies, battle.sides, strict=True)):
        dice = "{} {}".format(*drawing.holding(battle, number))
        rows.append([army.name, dice, side.scrolls, side.spells, side.miscasts, f"{side.worth:g}"])
    shown = 2 if battle.form == "quick" else len(columns)
    return Grid(columns[:shown], [row[:shown] for row in rows])  # type: ignore[misc]


def _casters(battle: Battle, rules: Rules) -> Iterator[list[str | int]]:
    edition = Edition(rules, battle.terms.edition)
    for number, army in enumerate(battle.armies):
        for place, wizard in enumerate(army.wizards):
            now = drawing.standing(battle, number, place)
            yield [
                army.name,
                wizard.name,
                wizard.level,
                now,
                _spells(battle, wizard.name, wizard.spells),
            ]
        for item in army.bound:
            yield [army.name, item.name, "", "", f"bound, power level {item.cast}"]
        for extra in army.extras:
            yield [army.name, extra.name, "", "", what_it_does(edition, rules.extras[extra.kind])]


class MagicPhases(Play[Battle]):
    state = Battle
    setup = Setup
    actions = ACTIONS
    bots: ClassVar[Mapping[str, Bot]] = {"solver": advice.best_bot, "random": random_bot}

    def start(
        self, setup: Setup, files: Sequence[File], rules: Rules, swapped: bool = False
    ) -> Battle:
        by_levels = bool(setup.first or setup.second)
        form: Form = "quick" if (by_levels if setup.quick is None else setup.quick) else "full"
        if by_levels and files:
            raise BadInput("give the armies as files or as levels, not both")
        if by_levels:
            first = _of_levels("A", setup.first, setup.first_book)
            second = _of_levels("B", setup.second, setup.second_book)
            battle = muster.from_entries([first, second], rules, setup, form)
        elif {setup.first_book, setup.second_book} != {"other"}:
            raise BadInput("first_book and second_book go with levels, as in first=4,2 second=1")
        else:
            battle = muster.from_files(files, rules, setup, form)
        return replace(battle, terms=replace(battle.terms, first=int(swapped)))

    def players(self, state: Battle) -> Sequence[str]:
        return [army.name for army in state.armies]

    def describe(self, state: Battle, rules: Rules, viewer: int) -> Report:
        blocks: list[Block] = [_armies(state)]
        shown = 4 if state.form == "quick" else 5
        if rows := [row[:shown] for row in _casters(state, rules)]:
            blocks.append(Grid(["Army", "Name", "Level", "Now", "Spells"][:shown], rows))
        blocks += [Text(f"In play: {s.caster}'s {s.spell.name}.") for s in state.in_play]
        if state.phase <= 2:  # Whoever plays second may not be asked anything sooner.
            blocks += [Text(note, "warning") for note in state.notes]
        edition = Edition(rules, state.terms.edition)
        return Report(f"Magic phase {state.phase} of {state.terms.phases}, under {edition}", blocks)

    def draw(self, state: Battle, rules: Rules, viewer: int, picked: Sequence[str] = ()) -> str:
        return drawing.draw(state, picked)

    def forecast(self, state: Battle, action: Action, rules: Rules) -> Mapping[str, Fraction]:
        return advice.forecast(state, action, rules)

    def advise(self, state: Battle, rules: Rules, progress: Progress = quietly) -> Report | None:
        if state.form == "quick":
            told = "The quick form knows no spells, so has no advice. Start with quick=false."
            return Report("Advice", [Text(told)])
        if state.stage not in advice.SOLVED_STAGES:
            return None
        advice.solution_of(state, rules).solve(state.phase, progress)
        blocks, data = advice.advised(state, rules)
        return Report("Advice", blocks, data, advice.assumptions(state, rules))

    def tally(self, state: Battle) -> Mapping[str, Sequence[float]]:
        return {
            "spells through": [side.spells for side in state.sides],
            "miscasts": [side.miscasts for side in state.sides],
            "worth, less miscasts": [side.worth for side in state.sides],
            "phases": [state.phase],
        }
