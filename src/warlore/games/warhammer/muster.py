"""Two armies and the terms of their battle, from a duel file or from rosters."""

from collections.abc import Sequence
from importlib.resources import files as package_files

from msgspec.structs import replace

from warlore.engine.convert import build
from warlore.engine.fields import slug
from warlore.engine.files import File
from warlore.engine.house import refuse_house_rule
from warlore.engine.rulebook import Rules
from warlore.errors import BadInput, TooBig, at
from warlore.games.warhammer import lores
from warlore.games.warhammer.armies import (
    MAX_EXTRAS,
    Army,
    Extra,
    Spell,
    Wizard,
    unused_name,
    usual_worth,
)
from warlore.games.warhammer.battle import Battle, Form, Side, Terms
from warlore.games.warhammer.duelfile import (
    Agreed,
    ArmyEntry,
    BoundEntry,
    DuelFile,
    ExtraEntry,
    SpellEntry,
    WizardEntry,
)
from warlore.games.warhammer.editions import Edition
from warlore.games.warhammer.generation import next_learner
from warlore.games.warhammer.roster import Roster, is_roster, read_roster
from warlore.games.warhammer.winds import gives_dice

__all__ = ["Agreed", "DuelFile", "example", "from_entries", "from_files"]

MAX_WIZARDS = 12
MAX_SPELLS = 30


class _Muster:
    def __init__(self, edition: Edition, form: Form, notes: list[str]) -> None:
        self.edition, self.rules, self.form, self.notes = edition, edition.rules, form, notes
        self.taken: list[str] = []

    def name(self, wanted: str) -> str:
        self.taken.append(unused_name(wanted, self.taken))
        return self.taken[-1]

    def spell(self, entry: SpellEntry, number: int) -> Spell:
        if entry.cast is not None:
            worth = usual_worth(self.rules, entry.cast) if entry.worth is None else entry.worth
            spell = Spell(entry.name or f"Spell {number}", entry.cast, worth)
            if self.form == "full" and lores.has_spell(self.edition, entry.name):
                known = lores.as_spell(self.edition, lores.spell_named(self.edition, entry.name))
                spell = replace(spell, remains=known.remains, lingers=known.lingers)
        else:
            try:
                spell = lores.as_spell(self.edition, lores.spell_named(self.edition, entry.name))
            except BadInput as error:
                raise BadInput(f"{error} A spell of your own needs its `cast`.") from None
        return replace(
            spell,
            worth=spell.worth if entry.worth is None else entry.worth,
            remains=spell.remains if entry.remains is None else entry.remains,
            resistance=entry.resistance,
        )

    def wizard(self, entry: WizardEntry) -> Wizard:
        wizard = Wizard(self.name(entry.name or "Wizard"), entry.level, stones=entry.stones)
        if entry.spells is not None:
            if len(entry.spells) > MAX_SPELLS:
                raise TooBig(f"a wizard may have at most {MAX_SPELLS} spells")
            entries = [SpellEntry(each) if isinstance(each, str) else each for each in entry.spells]
            spells: list[Spell] = []
            for number, each in enumerate(entries, 1):
                spells.append(spell := self.spell(each, number))
                if slug(spell.name) in (slug(other.name) for other in spells[:-1]):
                    raise BadInput(f"he has {spell.name} twice")
            return replace(wizard, lore=entry.lore, spells=tuple(spells))
        lore = entry.lore and lores.lore_named(self.edition, entry.lore)
        if self.form != "duel":
            return replace(wizard, lore=lore, spells=None if self.form == "full" else ())
        if not lore:
            self.notes.append(f"{wizard.name} has no lore and no spells, so casts nothing.")
            return wizard
        first = lores.lore(self.edition, lore, entry.level)
        names = ", ".join(spell.name for spell in first)
        self.notes.append(f"{wizard.name} is given the first of the lore of {lore}: {names}.")
        return replace(wizard, lore=lore, spells=tuple(first))

    def bound(self, entry: BoundEntry) -> Spell:
        name, power = self.name(entry.name or "Bound spell"), entry.power
        return self.spell(SpellEntry(name, power, entry.worth, entry.remains, entry.resistance), 0)

    def extra(self, entry: str | ExtraEntry) -> Extra:
        entry = ExtraEntry(entry) if isinstance(entry, str) else entry
        row = self.rules.extras[entry.kind]
        name = self.name(entry.name or row.name.replace("-", " ").capitalize())
        if entry.worth is not None and not row.casts:
            raise BadInput(f"{name} casts nothing, so has no worth")
        if (row.power or row.rolled_power or row.dispel) and not gives_dice(self.edition, row):
            self.notes.append(f"{name} gives no dice of its own under {self.edition}.")
        if row.rolled_power:
            self.notes.append(f"{name} gives its dice, but its runes are not played.")
        if row.doubles_wizard and self.edition.name in ("winds", "8th"):
            self.notes.append(f"{name} does nothing under {self.edition}.")
        elif row.doubles_wizard and self.form != "full":
            self.notes.append(f"{name} is left out: only a full game uses it.")
        return Extra(name, row.name, entry.worth)

    def army(self, entry: ArmyEntry, name: str) -> Army:
        for what, given, most in (
            ("wizards", entry.wizards, MAX_WIZARDS),
            ("bound spells", entry.bound, MAX_SPELLS),
            ("extras", entry.extras, MAX_EXTRAS),
        ):
            if len(given) > most:
                raise TooBig(f"an army may have at most {most} {what}")
        wizards = []
        for each in entry.wizards:
            with at(each.name):
                wizards.append(self.wizard(each))
        army = Army(
            name,
            entry.book,
            tuple(wizards),
            tuple(map(self.bound, entry.bound)),
            tuple(map(self.extra, entry.extras)),
            entry.scrolls,
            entry.extra_power,
            entry.extra_dispel,
            entry.casting_bonus,
            entry.dispel_bonus,
        )
        self._remark(army)
        return army

    def _remark(self, army: Army) -> None:
        """Say what the army has that will make no difference, or that it should not have."""
        spells = [*army.bound, *(s for wizard in army.wizards for s in wizard.spells or ())]
        if self.edition.name == "8th" and army.scrolls > (most := self.rules.eighth.scrolls):
            over = f"The {army.scrolls} scrolls of {army.name} are played"
            self.notes.append(f"{over}, though 8th edition allows an army {most}.")
        if any(s.resistance for s in spells) and not self.edition["dispelling.resistance_dice"]:
            self.notes.append(f"Magic resistance gives no dice under {self.edition}.")
        if self.form == "duel" and (up := dict.fromkeys(s.name for s in spells if s.remains)):
            self.notes.append(f"Counted when cast, and not as staying in play: {', '.join(up)}.")

    def from_roster(self, roster: Roster) -> ArmyEntry:
        self.notes += [f"{roster.name}: {sentence}" for sentence in roster.assumed]
        wizards = [self._roster_wizard(w.name, w.level, w.lore, w.spells) for w in roster.wizards]
        if roster.power_stones and wizards:
            best = max(range(len(wizards)), key=lambda place: wizards[place].level)
            wizards[best] = replace(wizards[best], stones=roster.power_stones)
            self.notes.append(f"{wizards[best].name} is taken to carry the power stones.")
        others = [extra for extra in roster.extras if not extra.kind]
        if roster.book == "orcs-and-goblins":
            self.notes.append(f"{roster.name}: no Orcs are taken to be in combat, or fleeing.")
        return ArmyEntry(
            roster.name,
            roster.book,
            roster.scrolls,
            sum(extra.power for extra in others),
            sum(extra.dispel for extra in others),
            wizards=tuple(wizards),
            bound=tuple(BoundEntry(item.name, item.power) for item in roster.bound),
            extras=tuple(ExtraEntry(e.kind, e.name) for e in roster.extras if e.kind),
        )

    def _roster_wizard(
        self, name: str, level: int, lore: str, spells: Sequence[str]
    ) -> WizardEntry:
        known = [spell for spell in dict.fromkeys(spells) if lores.has_spell(self.edition, spell)]
        if missing := [spell for spell in spells if spell not in known]:
            self.notes.append(f"{name}: no casting value is known for {', '.join(missing)}.")
        if len(known) > level:
            self.notes.append(f"{name} lists more spells than his level, and has the first.")
        if known:
            return WizardEntry(name=name, level=level, lore=lore, spells=tuple(known[:level]))
        if lores.plain(lore) not in map(lores.plain, lores.lore_names(self.edition)):
            lacking = f"the lore of {lore} is not in the rulebook" if lore else "no lore is given"
            self.notes.append(f"{name}: {lacking}.")
            lore = self.rules.duel.lore if self.form == "duel" else ""
        return WizardEntry(name=name, level=level, lore=lore)


def example() -> File:
    """The armies that are played when none are given."""
    return File("the example", package_files(__package__).joinpath("example.toml").read_bytes())


def _edition(rules: Rules, given: Agreed, written: Agreed, notes: list[str]) -> Edition:
    """What is typed comes first, then a house rule, then the file."""
    housed = rules.rulebook.entries["edition"].origin == "house"
    edition = Edition(rules, given.rules or (not housed and written.rules) or rules.edition)
    if not given.rules and written.rules not in (None, edition.name):
        notes.append(f"The house rule's {edition} is played, not the file's {written.rules}.")
    return edition


def _read(file: File, rules: Rules) -> Roster | DuelFile:
    if is_roster(file):
        return read_roster(file, rules)
    data = file.toml()
    with at(file.name):
        refuse_house_rule(data, "a duel file")
        return build(DuelFile, data)


def from_files(files: Sequence[File], rules: Rules, given: Agreed, form: Form) -> Battle:
    """A duel file, two rosters, or a file for each army."""
    files = files or [example()]
    if len(files) > 2:
        raise BadInput("give one duel file, or two rosters")
    read = [(file.name, _read(file, rules)) for file in files]
    written, notes = Agreed(), list[str]()
    for name, each in read:
        for key in Agreed.__struct_fields__ if isinstance(each, DuelFile) else ():
            if (value := getattr(each, key)) is not None:
                if getattr(written, key) not in (None, value):
                    raise BadInput(f"{name}: {key} differs between the two files")
                written = replace(written, **{key: value})
    rosters = [each for _, each in read if isinstance(each, Roster)]
    edition = _edition(rules, given, written, notes)
    if edition.name != "winds" and (given.points or written.points) and form == "duel":
        notes.append(f"The points make no difference under {edition}.")
    elif edition.name == "winds" and rosters and not (given.points or written.points):
        written = replace(written, points=max(r.limit or r.points for r in rosters) or None)
        if written.points:
            notes.append(f"The game is of {written.points:,} points, by the larger roster.")
    mustering = _Muster(edition, form, notes)
    entries = [
        (name, entry)
        for name, each in read
        for entry in (each.armies if isinstance(each, DuelFile) else [mustering.from_roster(each)])
    ]
    if len(entries) != 2:
        where = " and ".join(file.name for file in files)
        raise BadInput(f"{where}: a battle needs two armies, not {len(entries)}")
    return _battle(mustering, entries, given, written)


def from_entries(entries: Sequence[ArmyEntry], rules: Rules, given: Agreed, form: Form) -> Battle:
    mustering = _Muster(_edition(rules, given, Agreed(), []), form, [])
    return _battle(mustering, [("setup", entry) for entry in entries], given, Agreed())


def _battle(
    mustering: _Muster, entries: Sequence[tuple[str, ArmyEntry]], given: Agreed, written: Agreed
) -> Battle:
    armies: list[Army] = []
    for (place, entry), label in zip(entries, ("First army", "Second army"), strict=True):
        name = unused_name(entry.name or label, [army.name for army in armies])
        with at(place), at(name):
            armies.append(mustering.army(entry, name))
    edition, usual = mustering.edition, mustering.rules.duel
    points = given.points or written.points or (usual.points if edition.name == "winds" else 0)
    cost = written.miscast_cost if given.miscast_cost is None else given.miscast_cost
    if cost is None:
        cost = 0 if mustering.form == "quick" else usual.miscast_cost
    phases = given.phases or written.phases or usual.phases
    terms = Terms(edition.name, points, phases, given.miscast or written.miscast or "table", cost)
    sides = tuple(Side(army.scrolls, tuple(w.stones for w in army.wizards)) for army in armies)
    notes = tuple(dict.fromkeys(mustering.notes))
    return next_learner(Battle(terms, tuple(armies), sides, mustering.form, "winds", notes=notes))
