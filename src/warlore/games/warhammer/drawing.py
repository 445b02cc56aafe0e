"""The two armies' dice, scrolls and wizards, as a picture."""

from collections.abc import Iterator, Sequence

from warlore.board import svg
from warlore.games.warhammer.armies import Wizard
from warlore.games.warhammer.battle import Battle

_WIDTH, _MARGIN, _LINE = 360, 12, 30
_DICE_IN_A_LINE = 16


def _label(words: str, x: float, y: float, size: float = 13, **style: object) -> str:
    fits = int((_WIDTH - _MARGIN - x) / size * 1.9)
    words = words if len(words) <= fits else f"{words[: fits - 1]}…"
    return svg.text(words, x, y, size, text_anchor="start", **style)


def holding(battle: Battle, army: int) -> tuple[int, str]:
    """An army's dice, and of what kind they are."""
    side = battle.sides[army]
    if battle.stage in ("lore", "learn", "trade", "winds", "over"):
        return sum(side.retained), "retained"
    return side.dice + sum(side.personal), "power" if army == battle.active else "dispel"


def standing(battle: Battle, army: int, place: int) -> str:
    """What there is to say of a wizard just now."""
    wizard, side = battle.armies[army].wizards[place], battle.sides[army]
    if wizard.status == "slain":
        return "slain"
    counts = {
        "own dice": side.own(place),
        "retained": side.retained[place] if side.retained else 0,
        "stones": side.stones[place],
    }
    told: list[str] = [wizard.status] * (wizard.status != "ready")
    told += ["finished"] * (wizard.name in battle.finished)
    return ", ".join(told + [f"{what} {count}" for what, count in counts.items() if count])


def _caster(name: str, mark: str, words: str, colour: str, y: float, picked: bool) -> str:
    edge = {"stroke": svg.HIGHLIGHT if picked else svg.FAINT, "stroke_width": 3 if picked else 1}
    box = {"x": _MARGIN, "y": y - 13, "width": _WIDTH - 2 * _MARGIN, "height": 26, "rx": 13}
    label = f"{name}: {words}" if words else name
    return svg.piece(
        name,
        label,
        svg.element("rect", fill="white", **box, **edge),
        svg.element("circle", cx=_MARGIN + 13, cy=y, r=10, fill=colour),
        svg.text(mark, _MARGIN + 13, y, 12, fill="white", font_weight="bold"),
        _label(label, _MARGIN + 30, y),
    )


def _mark(wizard: Wizard) -> str:
    return "×" if wizard.status == "slain" else str(wizard.level)


def _lines(battle: Battle, number: int, y: float, picked: Sequence[str]) -> Iterator[str]:
    """An army, a line at a time, from this height down."""
    army, colour, (dice, kind) = battle.armies[number], svg.SIDES[number], holding(battle, number)
    yield _label(army.name, _MARGIN, y, 16, fill=colour, font_weight="bold")
    y += _LINE
    yield _label(
        f"{kind.capitalize()} dice: {dice}. Scrolls: {battle.sides[number].scrolls}.", _MARGIN, y
    )
    style = {"width": 17, "height": 17, "rx": 4, "stroke": colour, "stroke_width": 2}
    for first in range(0, dice, _DICE_IN_A_LINE):
        y += _LINE
        yield "".join(
            svg.element(
                "rect",
                x=_MARGIN + 21 * n,
                y=y - 12,
                fill=colour if kind == "power" else "white",
                **style,
            )
            for n in range(min(_DICE_IN_A_LINE, dice - first))
        )
    casters = [(w.name, _mark(w), standing(battle, number, p)) for p, w in enumerate(army.wizards)]
    casters += [(each.name, "+", "") for part in (army.bound, army.extras) for each in part]
    for name, mark, words in casters:
        y += _LINE
        yield _caster(name, mark, words, svg.FAINT if mark == "×" else colour, y, name in picked)
    for lasting in battle.in_play:
        if lasting.army == number:
            y += _LINE
            yield _label(f"In play: {lasting.spell.name}", _MARGIN, y, font_style="italic")


def draw(battle: Battle, picked: Sequence[str]) -> str:
    heading = f"Magic phase {battle.phase} of {battle.terms.phases}"
    if battle.stage == "dispel" and battle.pending:
        heading = f"{battle.pending.spell.name}, cast on {battle.pending.total}"
    lines = [_label(heading, _MARGIN, _LINE * 0.7, 14)]
    for number in (0, 1):
        lines += list(_lines(battle, number, _LINE * (len(lines) + 0.7), picked))
    box = (0, 0, _WIDTH, _LINE * (len(lines) + 0.4))
    return svg.picture(heading, box, *lines, style=f"max-width: {1.5 * _WIDTH:g}px; margin: auto")
