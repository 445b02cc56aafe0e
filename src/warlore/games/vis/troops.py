"""Kinds of troops: their order, weight and weapons, and what the amendments class them as."""

import re
from typing import Annotated, Literal

from msgspec import Struct

from warlore.engine.convert import pick
from warlore.engine.fields import About
from warlore.engine.rulebook import Rules, remembered
from warlore.errors import BadInput, unknown
from warlore.games.vis.rows import Weapon, Weight

Spirit = Literal["good", "shaken", "routed"]
Beast = Literal["elephants", "camels"]

ORDERS = {"CO": "close", "OO": "open", "SO": "skirmish"}
HORSED = ("cavalry", "chariots", "mounted-infantry")
"""Mounted troops, as the note to Amendment 4 defines them."""

OrderCode = Annotated[Literal["CO", "OO", "SO"], About("close, open or skirmish order")]
WeightCode = Annotated[str, About("the base's weight", rows="weights")]


class Troops(Struct, frozen=True, kw_only=True, omit_defaults=True):
    weight: str
    """One code, or several for a mixed base, as in MC/LC."""
    order: str = ""
    weapons: tuple[str, ...] = ()
    disordered: bool = False
    morale: Spirit = "good"

    def kind(self, rules: Rules) -> Weight:
        mix = weights(rules, self.weight)
        return mix[-1] if len(mix) > 1 and rules.troops.mixed == "heaviest" else mix[0]

    def is_light(self, rules: Rules, *arms: str) -> bool:
        kind = self.kind(rules)
        return kind.grade == 1 and kind.arm in arms

    def missiles(self, rules: Rules) -> Weapon | None:
        """The weapon that it shoots furthest with."""
        carried = (rules.weapons[code] for code in self.weapons)
        return max((w for w in carried if w.long), key=lambda w: w.long, default=None)

    @property
    def codes(self) -> str:
        return " ".join(filter(None, [self.order, self.weight]))


@remembered
def weights(rules: Rules, code: str) -> tuple[Weight, ...]:
    """The weights in a code such as `HC` or `M/LC`, the lightest first."""
    *others, last = (part.strip() for part in code.split("/"))
    named = pick("weight", last, rules.weights)
    ending = named.lstrip("LMHE")
    mix = [rules.weights[named]]
    for part in others:
        if part not in rules.weights and part + ending not in rules.weights:
            raise unknown("weight", code, rules.weights)
        mix.append(rules.weights[part if part in rules.weights else part + ending])
    return tuple(sorted(mix, key=lambda weight: weight.grade))


def read_troops(rules: Rules, order: str, weight: str, weapons: str) -> Troops:
    troops = Troops(
        weight=read_weight(rules, weight),
        order=read_order(order),
        weapons=read_weapons(rules, weapons),
    )
    if not troops.order and troops.kind(rules).arm in ("infantry", "cavalry"):
        raise BadInput("it has no order: give CO, OO or SO")
    return troops


def read_weight(rules: Rules, text: str) -> str:
    return "/".join(dict.fromkeys(weight.name for weight in reversed(weights(rules, text))))


def read_order(text: str) -> str:
    """`CO`, or `close order`. Lists give a chariot's team here, as `4H`, and beasts nothing."""
    word = text.strip().lower().removesuffix("order").strip(" -–")
    if not word or re.fullmatch(r"\dh", word):
        return word.upper()
    named = {name: code for code, name in ORDERS.items()}
    return named.get(word) or pick("order", word, ORDERS)


def read_weapons(rules: Rules, text: str) -> tuple[str, ...]:
    """The codes in a list's words, such as `HS, half SH` or `UD, 1+LS`."""
    words = re.findall(r"[^\s,;+/&]+", text)
    codes = (w for w in words if not re.fullmatch(r"\d+|half|and|½|[-–]", w, re.IGNORECASE))
    try:
        return tuple(dict.fromkeys(pick("weapon", code, rules.weapons) for code in codes))
    except BadInput as error:
        raise BadInput(f"{error} A house rule can add a code to weapons.") from None
