"""Whole battles: the sequence of play, what stays hidden, and random games under each reading."""

import io
from pathlib import Path

import pytest
from pytest import approx

from benchmarks.vis import check_table, crowded, fought
from tests.games.vis.table import Game, base, brigade, magician, officer, read
from warlore import BadInput, Illegal, Rules, ask, check_play
from warlore.engine.house import amended
from warlore.games.vis import GAME

GOLDEN = Path(__file__).parent / "golden"
FAR = base("CO MI", 50, 5)


@pytest.mark.parametrize("name", ["lombardy", "salt-road"])
def test_the_golden_playthrough(name):
    golden = (GOLDEN / f"{name}.txt").read_text("utf-8").splitlines()
    game = Game(setup={"scenario": name, "turns": 2})
    assert game.transcript(line[2:] for line in golden if line.startswith("> ")) == golden
    assert game.verdict


def test_the_two_scenarios_call_on_every_rule():
    told = "".join(path.read_text("utf-8") for path in GOLDEN.iterdir())
    rules = [f"Amendment {number}" for number in ("1", "2", "3", "4a", "4b", "5")]
    rules += [f"Vis Magica, {school.title()} Magic" for school in Rules(GAME.rulebook).schools]
    assert [rule for rule in [*rules, "Vis Magica, Challenges"] if f"[{rule}]" not in told] == []


def test_the_phases_come_in_order_and_the_players_name_the_winner():
    game = Game([base("CO MI", 50, 90)], [FAR], turns=2).until("victory").do("victory B")
    phases = ("Mandatory", "Command", "Action")
    assert game.told("Turn") == [f"Turn {n}: the {p} phase." for n in (1, 2) for p in phases]
    assert game.verdict.winner == 1


def test_an_army_with_no_bases_has_lost():
    assert Game([base("CO MI", 50, 90)], [FAR]).do("remove B1").verdict.winner == 0


def test_a_leader_base_is_hidden_from_the_enemy_until_it_is_spotted():
    leader = {"name": "Sly Boots", "strength": 3}
    game = Game([base("CO MI", 50, 90)], [brigade(50, 10, "OO EL", "SO LC", leader=leader)])
    game.until("movement", 1).do("move BL1 50 16").until("spotting", 0)

    def seen(viewer):
        words = GAME.play.describe(game.state, game.rules, viewer)
        return f"{words}{GAME.play.draw(game.state, game.rules, viewer, ['BL1'])}{game.log}"

    secrets = ("OO EL", "SO LC", "Sly Boots")
    assert [secret in seen(0) for secret in secrets] == [False] * 3
    assert [secret in seen(1) for secret in secrets] == [True] * 3
    with pytest.raises(Illegal, match="wrong side"):
        game.do("deploy BL1")
    game.do("spot BL1", "result 8", "yes")
    assert [secret in seen(0) for secret in secrets] == [True] * 3
    assert game["B2"].place.centre == approx((47, 20.5))


@pytest.mark.parametrize("held", ["OO KN", "OO H/MC", "SO LI BO"])
def test_the_assumed_values_tell_nothing_of_what_a_leader_base_holds(held):
    def assumed(codes, orders):
        game = Game([base("CO MI", 50, 90)], [brigade(50, 10, codes, orders=orders)])
        return game.until("victory").rules.assumptions()

    assert assumed(held, "advance") == assumed("CO MI", "halt")
    assert "scouting.knights" in [assumption.key for assumption in assumed(held, "halt")]


@pytest.mark.parametrize(
    ("measure", "figures", "typed", "shown"),
    [
        ("rule-inches", "25mm", "50 84", '6" to (50, 84)'),
        ("cm", "15mm", "50 84", "6 cm to (50, 84)"),
        ("cm", "25MM", "100 168", "12 cm to (100, 168)"),
        ("inches", "25mm", "39.4 66.1", "4.8 in to (39.4, 66.1)"),
    ],
)
def test_lengths_and_places_are_in_the_players_measure(measure, figures, typed, shown):
    line = [base("CO MI", x, 90) for x in (50, 44, 56)]
    game = Game(line, [FAR], setup={"measure": measure, "figures": figures})
    assert game.do(f"move A1 {typed}").told(f"moves {shown}")
    assert (game["A1"].place.x, game["A1"].place.facing, game.now) == (50, 0, "movement")


def test_the_drawing_is_ruled_and_pointed_at_in_the_players_measure():
    game = Game([base("CO MI", 50, 90)], [FAR], setup={"measure": "cm", "figures": "25mm"})
    assert ">195</text>" in GAME.play.draw(game.state, game.rules, 0)
    meant = GAME.play.actions_at(game.state, game.rules, ["A1"], 100, 100)
    assert list(map(str, meant)) == ["A1 moves to 100, 168", "place A1 at 100, 100"]
    assert game.do("place A1 100 100")["A1"].place.centre == (50, 50)


def test_a_scenario_may_be_written_in_the_players_measure():
    game = Game([base("CO MI", 50, 90)], [FAR], measure="cm", figures="25 mm")
    assert (game.state.tabletop.width, game["A1"].place.centre) == (50, (25, 45))
    assert game.options[1] == "A1 moves to 50, 78"
    with pytest.raises(BadInput, match="width must be from 40 cm to 2000 cm"):
        Game([base("CO MI", 9, 9)], [FAR], measure="cm", figures="25mm", width=39)


def test_the_question_about_scale():
    assert ask("vis.measure", distance=9, figures="25mm").odds().chance(cm=18) == 1


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("move A1 50 83", 'that is 7", and .* moves 6"'),
        ("move A2 99 90", "off the table"),
        ("move A1 53 90", "would stand on"),
        ("move A3 20 53", "takes a charge"),
        ("move B1 50 8", "is an enemy"),
        ("move A4 5 5", "orders to halt"),
        ("place A1 56 90", "would stand on"),
        ("mark AC1 morale=shaken", "cannot be marked"),
    ],
)
def test_illegal_moves_are_refused_with_the_reason(line, why):
    blues = [base("CO MI", 50, 90), base("OO LC", 85, 90), base("CO MI", 20, 58)]
    blues += [base("CO MI", 56, 90, orders="halt"), officer("hero", 9, 90)]
    game = Game(blues, [FAR, base("CO MI", 20, 50)]).until("movement", 0)
    with pytest.raises(Illegal, match=why):
        game.do(line)


@pytest.mark.parametrize(
    ("blue", "why"),
    [
        (base("OO HC", 50, 69.1), 'is 16.1" away, and .* charges 16"'),
        (base("OO HC", 50, 60, orders="advance"), "orders to advance"),
        (base("OO HC", 50, 60, morale="shaken"), "is shaken"),
        (base("OO HC", 62, 50, facing=270), r"\(A2\) is in the way"),
    ],
)
def test_illegal_charges_are_refused_with_the_reason(blue, why):
    game = Game([blue, base("CO MI", 56.5, 50, facing=270)], [base("CO MI", 50, 50)])
    with pytest.raises(Illegal, match=why):
        game.until("charges", 0).do("charge A1 B1")


def test_a_base_pivots_out_of_a_line_to_charge():
    line = [base("OO HC", x, 60) for x in (50, 44, 56)]
    game = Game(line, [base("CO MI", 57, 47)]).charge("A1 B1 facing=8").do("receive")
    assert game.now == "melee"


def test_a_base_that_receives_a_charge_gives_up_its_own():
    game = Game([base("OO HC", 50, 60)], [base("OO HC", 50, 50)])
    game.do("charge A1 B1", "charge B1 A1", "react", "done", "melee 0 0")
    assert (game["B1"].place.y, game.now) == (50, "movement")


@pytest.mark.parametrize(("met", "y"), [(54, 57), (57, 60)])
def test_a_counter_charge_is_placed_by_the_book_and_met_there(met, y):
    game = Game([base("OO HC", 50, 60)], [base("OO HC", 50, 50)]).charge("A1 B1")
    game.do("react", f"place B1 50 {met}", "done", "melee 0 0")
    assert (game["A1"].place.y, game.now, len(game.told("Melee:"))) == (approx(y), "movement", 1)


@pytest.mark.parametrize(
    ("start", "lost", "after"),
    [("good", 3, "shaken"), ("good", 4, "routed"), ("shaken", 1, "routed")],
)
def test_what_comes_of_failing_a_check_after_combat(start, lost, after):
    game = Game([base("CO MI", 50, 53, morale=start)], [base("CO MI", 50, 50)])
    assert game.do(f"melee {lost} 0 first").do("result 0", dice=(6, 6))["A1"].morale == after


def test_the_players_record_what_the_book_does():
    game = Game([base("CO MI", 50, 90, morale="routed")], [FAR]).do("mark A1 morale=good")
    game.do("mark A1 5 disordered=yes orders=Halt", "place A1 40 80 90", "check A1")
    assert (game["A1"].strength, game["A1"].orders, game["A1"].place.facing) == (5, "halt", 90)
    assert GAME.play.forecast(game.state, read("result 4"), game.rules)["passes"] * 36 == 15


def test_pointing_at_the_table_offers_what_is_legal_there():
    game = Game([base("OO HC", 50, 60), magician(["void", "earth"])], [base("CO MI", 50, 50)])

    def at(piece, x, y):
        return [str(a) for a in GAME.play.actions_at(game.state, game.rules, [piece], x, y)]

    assert at("A1", 51, 50) == ["A1 charges B1"]
    assert at("AC1", 51, 50)[0] == "AC1 casts shock magic on B1"
    game.until("movement", 0)
    assert at("A1", 90, 60)[0] == "A1 moves to 62, 60"


def test_it_is_played_and_saved_from_the_command_line(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("done\nspot BL1\nresult 5\ncast AC3 mist BL1 3\n"))
    assert "casts Mist Magic" in cli("play", "vis", "scenario=salt-road", "--json")
    monkeypatch.setattr("sys.stdin", io.StringIO("done\ndone\nyes\n"))
    assert "A score of 8, shifted by magic from 5, spots" in cli("resume", "--json")


def test_random_games_of_the_magic_scenario_end():
    check_play(GAME, {"scenario": "salt-road"}, games=2)


def _other_readings():
    for key, entry in GAME.rulebook.entries.items():
        if entry.takes:
            yield from ({key: other} for other in entry.takes.choices if other != entry.value)


EXTREMES = [
    {"evade.moves": 10, "beasts.range": 1000, "magic.range": 1},
    {"evade.moves": 0, "beasts.range": 0, "move.grounded": 0, "orders.attack.cost": 0},
    {"troops.held": [], "move.shaken_may_charge": True},
    {"turn.mandatory": [], "turn.command": [], "turn.action": ["movement", "charges"]},
]


@pytest.mark.parametrize(
    ("seed", "house"), [*enumerate([{}, *_other_readings(), *EXTREMES])], ids=str
)
def test_a_crowded_random_battle_stays_possible_under_each_reading(seed, house):
    rules = Rules(amended(GAME.rulebook, house))
    for battle, *_ in fought(crowded(rules, seed, files=3, bases=10, turns=2), rules, seed):
        check_table(battle)
