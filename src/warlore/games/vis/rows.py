"""The shapes of the rulebook's tables."""

from typing import Annotated, Literal

from warlore.engine.effects import Clear, Damage, Destroy, Effect, Modify, Say, Set, Vocabulary
from warlore.engine.fields import About
from warlore.engine.rulebook import Row, Rules
from warlore.errors import BadInput, at

Arm = Literal[
    "infantry",
    "cavalry",
    "chariots",
    "elephants",
    "camels",
    "mounted-infantry",
    "artillery",
    "flyers",
]
Element = Literal["air", "earth", "fire", "water", "void"]
When = Literal["any", "spotting", "command", "shooting"]

MOMENTS = {
    "any": "at any time",
    "spotting": "just after a roll to spot",
    "command": "in the Command phase, once the points are rolled",
    "shooting": "as a base shoots",
}
NEW_ORDERS = "new orders"
"""The status that gives a base whichever orders the caster names."""
STATUSES = ("disordered", "grounded", "shaken")
MODIFIED = {
    "roll": ("spotting",),
    "shot": ("shooting distance", "shooting"),
    "officer": ("command points", "command rank", "move"),
    "base": ("move", "morale", "melee", "shooting", "shooting distance"),
}
"""What magic can modify, by what it falls on."""


class Weight(Row, frozen=True):
    """A kind of troops."""

    title: Annotated[str, About("its name in full")]
    arm: Annotated[Arm, About("what the amendments treat it as")]
    grade: Annotated[int, About("1 is light, and more is heavier", 1, 9)] = 2
    knights: Annotated[bool, About("they may dismount")] = False
    width: Annotated[float, About("the base's front, in inches", 1, 20)] = 6
    depth: Annotated[float, About("the base's depth, in inches", 1, 20)] = 3

    def check(self, rules: Rules) -> None:
        for key in ("full", "charge"):
            if self.name not in getattr(rules.move, key):
                raise BadInput(f"give its distance too, as move.{key}.{self.name}")


class Weapon(Row, frozen=True):
    """A weapon code."""

    title: Annotated[str, About("its name in full")] = ""
    short: Annotated[float, About("short range in inches", 0, 1000)] = 0
    long: Annotated[float, About("long range in inches; 0 if it does not shoot", 0, 1000)] = 0
    pikes: Annotated[bool, About("it can make ready pikemen")] = False

    def check(self, rules: Rules) -> None:
        if self.short > self.long:
            raise BadInput("its short range is more than its long range")

    def __str__(self) -> str:
        ranges = f"ranges {self.short:g} and {self.long:g}" * bool(self.long)
        return "; ".join(filter(None, [self.title, ranges, "counts as PI" * self.pikes]))


class Orders(Row, frozen=True):
    """Orders that a base may be under."""

    cost: Annotated[int, About("command points to issue them", 0, 20)] = 1
    moves: Annotated[bool, About("the base may move")] = False
    charges: Annotated[bool, About("the base may charge")] = False


class School(Row, frozen=True):
    """A combination of schools of magic."""

    needs: Annotated[tuple[Element, ...], About("the schools that the caster must have")]
    cost: Annotated[int, About("magic points", 1, 100)]
    effects: Annotated[tuple[Effect, ...], About("what it does")]
    when: Annotated[When, About("the moment at which it may be cast")] = "any"
    target: Annotated[Literal["base", "officer", "roll", "shot"], About("what it falls on")] = (
        "base"
    )
    whose: Annotated[Literal["any", "friend", "enemy"], About("whose that must be")] = "any"
    range: Annotated[float, About("inches; 0 leaves it to magic.range", 0, 1000)] = 0
    scales: Annotated[bool, About("paying several times multiplies it")] = False
    reversible: Annotated[bool, About("it may be cast the other way, on anyone")] = False
    lasts: Annotated[
        Literal["roll", "phase", "turn", "battle"],
        About("when a modifier or a free-text effect ends; a status stays until it is removed"),
    ] = "turn"

    def __str__(self) -> str:
        does = ", ".join(str(effect).removeprefix("target: ") for effect in self.effects)
        parts = [
            " + ".join(map(str.title, self.needs)),
            f"costs {self.cost}{' a step' * self.scales}",
            f"{self.whose} {self.target}{f' within {self.range:g}' * bool(self.range)}: {does}",
            "or the reverse" * self.reversible,
            f"cast {MOMENTS[self.when]}" * (self.when != "any"),
            f"for the {self.lasts}" * any(isinstance(e, Modify | Say) for e in self.effects),
        ]
        return "; ".join(filter(None, parts))

    @classmethod
    def vocabulary(cls, rules: Rules) -> Vocabulary:
        modified = dict.fromkeys(name for names in MODIFIED.values() for name in names)
        given = (*STATUSES, NEW_ORDERS, *rules.orders)
        return Vocabulary(
            ("target", "caster"),
            {Modify: tuple(modified), Set: given, Clear: STATUSES, Damage: (), Destroy: ()},
        )

    def check(self, rules: Rules) -> None:
        if not self.needs and self.name != "shock":
            raise BadInput("needs must name at least one school")
        if not self.effects:
            raise BadInput("it has no effects")
        moment = {"roll": "spotting", "shot": "shooting"}.get(self.target, self.when)
        if self.when != moment:
            raise BadInput(f"magic on a {self.target} must have when = {moment!r}")
        if self.lasts == "roll" and self.target not in ("roll", "shot"):
            raise BadInput("only magic on a roll or a shot can last for the roll")
        for number, effect in enumerate(self.effects, 1):
            with at(f"effect {number}"):
                self._check_effect(effect, "officer" if effect.on == "caster" else self.target)

    def _check_effect(self, effect: Effect, falls_on: str) -> None:
        if isinstance(effect, Modify):
            if effect.what not in MODIFIED[falls_on]:
                raise BadInput(f"the {falls_on} has only: {', '.join(MODIFIED[falls_on])}")
        elif isinstance(effect, Set | Clear) and falls_on != "base":
            raise BadInput("only a base can have a status")
        elif isinstance(effect, Damage | Destroy) and falls_on not in ("base", "officer"):
            raise BadInput(f"a {falls_on} cannot be harmed")
        has_opposite = isinstance(effect, Modify | Say) or (
            isinstance(effect, Set | Clear) and effect.status in STATUSES
        )
        if self.reversible and effect.on == "target" and not has_opposite:
            raise BadInput("it has no opposite, so the school cannot be reversible")


def check(rules: Rules) -> None:
    """Refuse values that make no sense together."""
    steps = [*rules.turn.mandatory, *rules.turn.command, *rules.turn.action]
    if twice := next((step for step in steps if steps.count(step) > 1), None):
        raise BadInput(f"turn: {twice} comes twice")
    if "movement" not in steps:
        raise BadInput("turn: there must be a movement step")
    if "orders" in steps and {"points", "challenges"} & {*steps[steps.index("orders") :]}:
        raise BadInput("turn: points and challenges must come before orders")
    if "halt" not in rules.orders:
        raise BadInput("orders: halt cannot be taken out")
    if not rules.shock.schools:
        raise BadInput("shock.schools: name some schools, or any")
    with at("dismount.becomes"):
        if rules.weights[rules.dismount.becomes].arm != "infantry":
            raise BadInput("knights on foot must be infantry")
    by_weight = {
        "scouting.strength": rules.scouting.strength,
        "move.full": rules.move.full,
        "move.charge": rules.move.charge,
    }
    for key, codes in by_weight.items():
        with at(key):
            for code in codes:
                if rules.weights[code].name != code:
                    raise BadInput(f"write {code} as {rules.weights[code].name}")


def not_in_force(rules: Rules) -> list[str]:
    """The rules that are switched off, and the values of no use at the table."""
    idle = ["weights", "troops.strength", "troops.experience", "scouting.light_foot_order"]
    idle += (f"weapons.{code}" for code, weapon in rules.weapons.items() if not weapon.long)
    switched = ("evade", "halt", "dismount", "scouting", "challenge", "magic")
    idle += (section for section in switched if not getattr(rules, section).enabled)
    idle += ["schools", "shock", "ground"] * (not rules.magic.enabled)
    return [f"{key}." for key in idle]
