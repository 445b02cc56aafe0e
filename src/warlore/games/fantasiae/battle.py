"""The battle: its state, and the sequence of play."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial

from warlore.board.tabletop import Tabletop
from warlore.board.tabletop_crowd import NOBODY
from warlore.engine.effects import InForce
from warlore.engine.game import Verdict
from warlore.engine.rulebook import Rules
from warlore.engine.table import Action, State, Table
from warlore.errors import Illegal
from warlore.games.fantasiae import casting, deployment, melee, movement, rituals, shooting
from warlore.games.fantasiae.actions import (
    Advance,
    Attack,
    Cast,
    Done,
    Enact,
    Fight,
    Hold,
    Move,
    Place,
    Shoot,
)
from warlore.games.fantasiae.field import Field
from warlore.games.fantasiae.lists.army import HomeTerrain
from warlore.games.fantasiae.options import proposals
from warlore.games.fantasiae.pieces import Element, Phase, Side
from warlore.games.fantasiae.terrain import lay_terrain

SEQUENCE = "DBA 3.0, Sequence of play"

PROMPTS: dict[Phase, str] = {
    "deploy": "Deploy, or keep the army as it is drawn up",
    "move": "Move, or keep PIPs for magic",
    "magic": "Cast spells and rituals",
    "shoot": "Shoot",
    "reply": "Shoot in the enemy's bound",
    "fight": "Fight the close combats, in any order",
}

Deed = Callable[[Field, Table], None]
"""A legal action, ready to be carried out."""


@lru_cache(4096)
def _prompt(phase: Phase, pips: tuple[int, ...]) -> str:
    left = "; ".join(f"command {n} has {each}" for n, each in enumerate(pips, 1) if each)
    return PROMPTS[phase] + f". PIPs: {left}" * bool(left and phase in ("move", "magic"))


class Battle(State, frozen=True, dict=True):
    sides: tuple[Side, Side]
    table: Tabletop
    elements: tuple[Element, ...]
    defender: int
    """He lays the terrain, has the bottom edge, and deploys and moves first."""
    player: int
    """Whose bound it is."""
    phase: Phase
    home: HomeTerrain = HomeTerrain()
    bound: int = 0
    pips: tuple[int, ...] = ()
    """What each of the player's commands has left to move with."""
    saved: tuple[int, ...] = ()
    """What each has kept for magic."""
    acted: frozenset[str] = frozenset()
    """The elements that have had their turn in this phase."""
    hurried: frozenset[str] = frozenset()
    """Those that moved too far in this bound to shoot."""
    shot_at: frozenset[str] = frozenset()
    road_used: bool = False
    in_force: tuple[InForce, ...] = ()

    @property
    def chooser(self) -> int:
        return 1 - self.player if self.phase == "reply" else self.player

    def laid_out(self, rules: Rules) -> Field:
        """The position to work on. Copy it before changing it."""
        field: Field | None = vars(self).get("field")
        if field is None or field.rules is not rules:
            field = vars(self)["field"] = Field(self, rules)
        return field

    def verdict(self, rules: Rules) -> Verdict | None:
        """How the battle has ended, if it has. This is judged between bounds."""
        a, b = self.sides
        if a.broken != b.broken:
            return Verdict(int(a.broken), "an army broke")
        if a.broken:
            return Verdict(None, "both armies broke")
        return Verdict(None, "night fell") if self.bound >= rules.battle.bounds else None

    def step(self, table: Table) -> Battle | Verdict:
        if self.phase == "pips" and (verdict := self.verdict(table.rules)):
            return verdict
        before = self.laid_out(table.rules)
        carry_out: Deed
        if self.phase in PROMPTS:
            action = table.choose(
                _prompt(self.phase, self.pips if self.phase == "move" else self.saved),
                partial(proposals, before),
                player=self.chooser,
                check=partial(deed, before),
                listed=False,
            )
            carry_out = deed(before, action)
        else:
            carry_out = _roll_pips if self.phase == "pips" else _set_table
        field = before.copy()
        carry_out(field, table)
        while not _has_choices(field):
            _end_phase(field, table)
        return field.frozen()


def deed(field: Field, action: Action) -> Deed:
    """The one source of legality. Raises `Illegal`, or gives what the action does."""
    if (known := field.memo.get((deed, action))) is None:
        known = field.memo[deed, action] = _deed(field, action)
    return known


def _deed(field: Field, action: Action) -> Deed:
    now = field.now
    match now.phase, action:
        case "move", Advance() | Move() | Attack() as order:
            return partial(movement.make, order=order, move=movement.plan(field, order))
        case "move", Hold(command):
            if not 1 <= command <= len(now.pips) or not now.pips[command - 1]:
                raise Illegal(f"command {command} has no PIPs left to hold", movement.PIPS)
            return lambda field, table: _hold(field, command - 1)
        case _, Done():
            return _finish
        case "magic", Cast() as spell:
            circle, target = casting.aim(field, spell)
            return partial(casting.cast, order=spell, circle=circle, target=target)
        case "magic", Enact() as ritual:
            return partial(rituals.enact, order=ritual, work=rituals.prepare(field, ritual))
        case "shoot" | "reply", Shoot() as shot:
            shooters, target = shooting.aim(field, shot, now.chooser)
            return partial(shooting.shoot, shooters=shooters, target=target)
        case "fight", Fight(name):
            if (enemy := melee.opponent(field, i := field.find(name))) == NOBODY:
                raise Illegal(f"{name} has no combat left to fight", melee.CONTACT)
            return partial(melee.fight, i=i, enemy=enemy)
        case "deploy", Place() as place:
            return partial(deployment.redeploy, places=deployment.check_place(field, place))
    told = f"you cannot {action.typed().split()[0]} in the {now.phase} phase"
    raise Illegal(f"{told}: done ends it", SEQUENCE)


def _set_table(field: Field, table: Table) -> None:
    lay_terrain(field, table)
    deployment.deploy(field)
    field.set(phase="deploy", home=HomeTerrain())


def _roll_pips(field: Field, table: Table) -> None:
    now, pips = field.now, []
    side = now.sides[now.player]
    table.log(f"Bound {now.bound + 1}: {side.name}.", SEQUENCE)
    for command in range(side.commands):
        members = field.commands[now.player, command]
        if all(field.elements[i].lost for i in members):
            pips.append(0)
            continue
        rolled = table.roll(field.rules.pips.roll, f"PIPs for command {command + 1}")
        general = field.generals.get((now.player, command), members[0])
        pips.append(max(field.bent(int(rolled), "pips", general), 0))
        if pips[-1] != rolled:
            table.log(f"A ritual makes that {pips[-1]}.", movement.PIPS)
    field.set(phase="move", bound=now.bound + 1, pips=tuple(pips), saved=(0,) * len(pips))


def _hold(field: Field, *commands: int) -> None:
    pips, saved = list(field.now.pips), list(field.now.saved)
    for command in commands:
        pips[command], saved[command] = 0, saved[command] + pips[command]
    field.set(pips=tuple(pips), saved=tuple(saved))


def _has_choices(field: Field) -> bool:
    match field.now.phase:
        case "move":
            return any(field.now.pips)
        case "magic":
            return casting.can_cast(field)
        case "shoot" | "reply":
            return shooting.any_shot(field, field.now.chooser)
        case "fight":
            return bool(melee.fighters(field))
    return True


def _finish(field: Field, table: Table) -> None:
    """Shots and combats cannot be declined."""
    if field.now.phase in ("shoot", "reply"):
        shooting.shoot_all(field, table, field.now.chooser)
    elif field.now.phase == "fight":
        melee.fight_all(field, table)
    _end_phase(field, table)


def _end_phase(field: Field, table: Table) -> None:
    now, nobody = field.now, frozenset[str]()
    match now.phase:
        case "deploy":
            field.set(
                player=1 - now.player, phase="deploy" if now.player == now.defender else "pips"
            )
        case "move":
            _hold(field, *range(len(now.pips)))
            melee.line_up(field, table)
            rituals.expire(field, table, "next_spell_phase")
            field.set(phase="magic", acted=nobody)
        case "magic":
            field.set(phase="shoot", acted=nobody, saved=(0,) * len(now.saved))
        case "shoot":
            field.set(phase="reply")
        case "reply":
            field.set(phase="fight", acted=nobody, hurried=nobody, shot_at=nobody)
        case _:
            rituals.expire(field, table, "bound")
            field.set(
                phase="pips",
                player=1 - now.player,
                acted=nobody,
                road_used=False,
                pips=(),
                saved=(),
            )
