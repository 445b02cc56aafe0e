"""The shapes of the rulebook's tables."""

from typing import Annotated, Literal

from msgspec import Struct

from warlore.dice import odds
from warlore.engine import effects as verbs
from warlore.engine.convert import pick
from warlore.engine.effects import Effect, Vocabulary
from warlore.engine.fields import About, any_of, slug, those
from warlore.engine.rulebook import Row, Rules
from warlore.errors import BadInput, TooBig, at

Fate = Literal["stands", "recoils", "flees", "destroyed"]
FATES: tuple[Fate, ...] = ("stands", "recoils", "flees", "destroyed")
How = Literal["melee", "shooting"]
Going = Literal["good", "bad"]
Lasts = Literal["bound", "next_spell_phase", "battle"]

Bonus = Annotated[int, About(least=-10, most=10)]
Reach = Annotated[float, About("in base widths", 0, 100)]
Types = Annotated[tuple[str, ...], About("troop types, or foot or mounted; none means any")]

LASTING = {
    "bound": "for this bound",
    "next_spell_phase": "until the next spell phase",
    "battle": "for the rest of the battle",
}
MAX_KINDS = 60
MAX_ROLL = 40
FOLLOWERS = "Camp Followers"
CAMPS = {False: "Camp", True: "Fortified Camp"}
WHOM = ("target", "caster", "touching", "friends", "enemies", "everyone")
VALUES = ("pips", "combat", "shooting", "range", "move", "spell")
"""What an effect can modify."""


def _check_types(rules: Rules, *names: str) -> None:
    for name in names:
        pick("troop type", name, [*rules.troops.types, "foot", "mounted"])


class Case(Struct, frozen=True, omit_defaults=True):
    """One line of the outcome table. The first that fits is taken."""

    fate: Annotated[Fate, About("what becomes of the element")]
    by: Types = ()
    how: Annotated[How | None, About("only in this kind of combat")] = None
    going: Annotated[Going | None, About("only if the element is in this going")] = None
    odd: Annotated[bool, About("only if its total is odd")] = False

    def __str__(self) -> str:
        by = "by" if self.fate == "destroyed" else "against" if self.fate == "stands" else "from"
        told = [self.fate, f"{by} {any_of(self.by)}" * bool(self.by)]
        told += [{"melee": "in melee", "shooting": "if shot at", None: ""}[self.how]]
        told += [f"in {self.going} going" * bool(self.going), "on an odd total" * self.odd]
        return " ".join(filter(None, told))


class Support(Struct, frozen=True, omit_defaults=True):
    """A bonus in good going from a friend behind or beside. The first that fits is taken."""

    bonus: Bonus
    against: Types = ()
    beside: Annotated[tuple[str, ...], About("these types; none means its own type, behind")] = ()

    def __str__(self) -> str:
        friend = f"beside {any_of(self.beside)}" if self.beside else "for a second rank"
        return f"{self.bonus:+} {friend}" + f" against {any_of(self.against)}" * bool(self.against)


class Troop(Row, frozen=True):
    """A troop type."""

    short: Annotated[str, About("its letters in a drawing")] = ""
    arm: Annotated[Literal["foot", "mounted"], About("what it counts as to its enemies")] = "foot"
    foot: Annotated[int, About("its factor against foot", -10, 20)] = 3
    mounted: Annotated[int, About("its factor against mounted", -10, 20)] = 3
    move: Annotated[float, About("in good going, in base widths", 0, 100)] = 2
    paces: Annotated[int | None, About("its move in paces, in place of that", 0, 10_000)] = None
    bad_move: Annotated[float, About("in bad going; 0 if it may not enter", 0, 100)] = 1
    depth: Annotated[float, About("of its base, in base widths", 0.25, 2)] = 0.5
    range: Annotated[float, About("of its shooting; 0 if it has none", 0, 100)] = 0
    shoots_after: Annotated[float, About("the longest move after which it can shoot", 0, 100)] = 1
    traits: Annotated[tuple[str, ...], About("those that all of this type have")] = ()
    support: Annotated[tuple[Support, ...], About("bonuses from friends")] = ()
    tied: Annotated[tuple[Case, ...], About("exceptions to standing on a tie")] = ()
    beaten: Annotated[tuple[Case, ...], About("exceptions to recoiling when beaten")] = ()
    doubled: Annotated[tuple[Case, ...], About("exceptions to being destroyed when doubled")] = ()

    def __str__(self) -> str:
        move = f"{self.move:g}" if self.paces is None else f"{self.paces} paces"
        told = [
            f"{self.arm.capitalize()}, {self.foot:+} against foot and {self.mounted:+} mounted",
            f"Moves {move} ({self.bad_move:g} in bad going)",
            f"Shoots {self.range:g}, after a move of at most {self.shoots_after:g}"
            * bool(self.range),
            ", ".join(self.traits),
            "; ".join(map(str, self.support)),
        ]
        cases = {"Tied": self.tied, "Beaten": self.beaten, "Doubled": self.doubled}
        told += [f"{when}: {'; else '.join(map(str, its))}" for when, its in cases.items() if its]
        return ". ".join(filter(None, told))

    def check(self, rules: Rules) -> None:
        for trait in self.traits:
            pick("trait", trait, rules.traits)
        for case in (*self.tied, *self.beaten, *self.doubled):
            _check_types(rules, *case.by)
        for support in self.support:
            _check_types(rules, *support.against, *support.beside)


class Trait(Row, frozen=True):
    """Something that sets an element apart. Those that an element has are added together."""

    extra_pips: Annotated[int, About("added to the cost of a move", 0, 10)] = 0
    die: Annotated[int, About("a combat die that shows this", 0, 6)] = 0
    reads: Annotated[int, About("is read as this", 0, 20)] = 0
    winning: Annotated[int, About("added to a winning total", 0, 10)] = 0
    shot_at: Annotated[int, About("added to its factor when shot at", -10, 10)] = 0
    against_foot: Annotated[int, About("added in close combat with foot", -10, 10)] = 0
    ward: Annotated[int, About("added to the factor of friends bespelled nearby", 0, 10)] = 0
    pursuit: Annotated[float, About("how far it follows a beaten enemy", 0, 10)] = 0
    pursues: Types = ()
    spares: Annotated[tuple[str, ...], About("troop types that it does not follow")] = ()
    least_move: Annotated[float, About("its move in any going is at least this", 0, 100)] = 0
    command_reach: Annotated[float, About("it is in command at least this far off", 0, 100)] = 0
    flies: Annotated[bool, About("it moves over elements and terrain")] = False
    fast: Annotated[bool, About("it recoils from other foot on a tie")] = False
    nimble: Annotated[bool, About("bad going does not hinder its fighting")] = False
    loose: Annotated[bool, About("it ignores overlaps at its corners")] = False
    slips: Annotated[bool, About("it can pass through friends")] = False
    own_bound: Annotated[bool, About("it shoots only in its own side's bound")] = False
    no_charge: Annotated[bool, About("it may not move into contact")] = False

    def check(self, rules: Rules) -> None:
        _check_types(rules, *self.pursues, *self.spares)


class Ground(Row, frozen=True):
    """A kind of terrain."""

    going: Annotated[Going, About("for moving and fighting")] = "bad"
    form: Annotated[
        Literal["oval", "plot", "river", "road", "coast"], About("the shape that it is laid in")
    ] = "oval"
    hill: Annotated[bool, About("the element nearer its middle is uphill")] = False
    cover: Annotated[int, About("to the factor of one shot at or bespelled in it", 0, 10)] = 0
    defence: Annotated[int, About("to the factor of foot that fight in it", 0, 10)] = 0
    hides: Annotated[bool, About("it blocks shooting, and a general's sight")] = False
    impassable: Annotated[bool, About("only flyers may cross it")] = False
    lost_on: Annotated[int, About("one that stops in it is lost on a d6 of this or less", 0, 6)] = 0
    colour: Annotated[str, About("in a drawing")] = "#c9b98a"

    def __str__(self) -> str:
        told = {
            "impassable" if self.impassable else f"{self.going} going": True,
            "a hill": self.hill,
            "blocks sight": self.hides,
            f"+{self.cover} if shot at": self.cover,
            f"+{self.defence} to foot defending it": self.defence,
            f"an element that stops in it is lost on {self.lost_on} or less": self.lost_on,
        }
        return those(told)


class Rite(Row, frozen=True, kw_only=True):
    """A ritual."""

    difficulty: Annotated[int, About("the total that the caster needs", 1, 40)]
    effects: Annotated[tuple[Effect, ...], About("what it does if it succeeds")]
    target: Annotated[
        Literal["none", "enemy", "friend", "element", "general", "ground"],
        About("what the caster names; general means an enemy's"),
    ] = "none"
    range: Annotated[Reach | None, About("in base widths, if not the usual", 0, 100)] = None
    anywhere: Annotated[bool, About("it has no limit of range")] = False
    lasts: Annotated[Lasts | None, About("how long its effects stay")] = None
    helps: Annotated[
        Literal["caster", "both"] | None, About("both: what falls on enemies falls on everyone")
    ] = None
    in_contact: Annotated[
        bool | None, About("it is cast in close combat, on the enemy in front")
    ] = None
    known: Annotated[
        Literal["all", "listed"], About("by all mages, or only where the army list names it")
    ] = "all"
    tag: Annotated[str, About("a label")] = ""
    readings: Annotated[
        Literal["", "fear", "drowsy", "blast"],
        About("the readings that fill in its lasts, helps and in_contact"),
    ] = ""

    def __str__(self) -> str:
        aimed = {"friend": "a friend", "general": "an enemy general", "ground": "the ground"}
        told = {
            f"difficulty {self.difficulty}": True,
            f"on {aimed.get(self.target, f'an {self.target}')}": self.target != "none",
            "at any range": self.anywhere,
            f"within {self.range or 0:g} BW": self.range is not None and not self.anywhere,
            "in close combat": self.in_contact,
            LASTING[self.lasts or "bound"]: self.lasts,
            "on both sides": self.helps == "both",
            "if the army's list names it": self.known == "listed",
        }
        cast = those(told)
        return "; ".join([cast, *map(str, self.effects)])

    @classmethod
    def vocabulary(cls, rules: Rules) -> Vocabulary:
        def spellings(*names: str) -> list[str]:
            return [*names, *(name.lower() for name in names)]

        statuses = spellings(*rules.traits, "Depleted")
        return Vocabulary(
            WHOM,
            {
                verbs.Modify: VALUES,
                verbs.Turn: FATES,
                verbs.Set: statuses,
                verbs.Clear: statuses,
                verbs.Destroy: (),
                verbs.Terrain: spellings(*rules.terrain),
                verbs.Summon: spellings(*rules.troops.types, *rules.troops.counts_as),
            },
        )

    def check(self, rules: Rules) -> None:
        if not self.effects:
            raise BadInput("a ritual needs at least one effect")
        for number, effect in enumerate(self.effects, 1):
            placed = isinstance(effect, verbs.Terrain | verbs.Summon)
            with at(f"effect {number}"):
                if placed and effect.on not in ("target", "caster"):
                    raise BadInput("this happens at one place: 'on' must be target or caster")
                if placed or isinstance(effect, verbs.Say):
                    continue
                if effect.on in ("target", "touching") and self.target in ("none", "ground"):
                    raise BadInput(
                        f"it falls on {effect.on!r}, but the ritual's target is not an element. "
                        "Give the ritual a target, or say whom it is 'on'"
                    )


def troop_type(rules: Rules, name: str) -> str | None:
    """The type that a name is, or counts as."""
    counts_as = {slug(alias): slug(kind) for alias, kind in rules.troops.counts_as.items()}
    wanted = counts_as.get(slug(name), slug(name))
    return next((kind for kind in rules.troops.types if slug(kind) == wanted), None)


def is_personality(rules: Rules, name: str) -> bool:
    return troop_type(rules, name) in [troop_type(rules, n) for n in rules.army.personalities]


def is_fantasy(rules: Rules, name: str) -> bool:
    return troop_type(rules, name) in [troop_type(rules, n) for n in rules.army.fantasy]


def break_point(rules: Rules, bases: int) -> int:
    """The losses that break an army of this many bases."""
    share = {"half_up": (bases + 1) // 2, "half_down": bases // 2, "third_up": (bases + 2) // 3}
    return max(share[getattr(rules.army, "break")], 1)


def check(rules: Rules) -> None:
    """Refuse values that name what the tables lack."""
    if len(rules.terrain) > MAX_KINDS:
        raise TooBig(f"terrain: there may be at most {MAX_KINDS} kinds")
    if rules.battle.camps:
        with at("battle.camps needs it"):
            rules.troops.types[FOLLOWERS], rules.terrain[CAMPS[False]], rules.terrain[CAMPS[True]]
    for key, roll in (
        ("pips.roll", rules.pips.roll),
        ("battle.optional_terrain", rules.battle.optional_terrain),
    ):
        if not all(0 <= total <= MAX_ROLL for total in odds(roll).weights):
            raise BadInput(f"{key}: it must come to between 0 and {MAX_ROLL}")
    if len(rules.exhaustion.ends) != 6:
        raise BadInput("exhaustion.ends: give six, one for each face of the die")
    types, known = list(rules.troops.types), [*rules.troops.types, *rules.troops.counts_as]
    for key, names, among in (
        ("troops.counts_as", rules.troops.counts_as.values(), types),
        ("troops.ranged_factor", rules.troops.ranged_factor, types),
        ("troops.printed_traits", rules.troops.printed_traits, known),
        ("army.personalities", rules.army.personalities, known),
        ("army.fantasy", rules.army.fantasy, known),
    ):
        with at(key):
            for name in names:
                pick("troop type", name, among)
