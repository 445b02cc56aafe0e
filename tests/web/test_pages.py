"""Each page's main journey, in Chromium, at desktop and phone widths."""

import re
import tomllib
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.web.serving import serving
from warlore.engine import registry
from warlore.games.fantasiae.lists import examples
from warlore.store.match import Match

NASTY = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, label, option):
    page.locator(".q-select", has=page.get_by_text(label, exact=True)).last.click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("listbox")).to_have_count(0)


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path()).read_bytes()


def arrive(page, address):
    page.wait_for_url(address)
    page.wait_for_function("window.did_handshake")


def test_a_question_at_home_opens_with_its_answer(visit):
    page = visit("/")
    expect(page.get_by_text("On average 7 power dice and 4.50 dispel dice.")).to_be_visible()
    page.get_by_text("How many dice do the winds give").click()
    expect(page.get_by_text("power: mean 7.00")).to_be_visible()


def test_odds_follow_the_form_and_the_address_holds_the_question(visit):
    page = visit("/odds?rule=fantasiae.combat&a=3&b=3")
    page.get_by_label("A", exact=True).fill("4")
    ties = re.compile(r"ties\s*13.9%")
    expect(page.locator(".report").first).to_contain_text(ties)
    expect(page.locator(".charts svg").first).to_contain_text("chance, %")
    page = visit(page.url)
    expect(page.locator(".report").first).to_contain_text(ties)
    page.get_by_role("tab", name="Heat map").click()
    expect(page.get_by_text("b down, a across")).to_be_visible()
    choose(page, "Down", "A")
    choose(page, "Across", "B")
    expect(page).to_have_url(re.compile("across=b"))
    page = visit(page.url)
    expect(page.get_by_text("a down, b across")).to_be_visible()
    page.get_by_role("tab", name="Odds").click()
    page.get_by_label("A", exact=True).fill("999")
    expect(page.get_by_role("alert")).to_contain_text("a: expected a whole number")


def test_the_rule_and_assumptions_behind_a_figure(device):
    page = device("/odds?rule=vis.challenge")
    expect(page.get_by_text(re.compile("^Assumes challenge"))).to_be_visible()
    page.get_by_role("tab", name="The rule").click()
    expect(page.get_by_role("cell", name="challenge.rounding")).to_be_visible()


def test_dice(visit):
    page = visit("/dice")
    page.get_by_label("Dice").fill(f"2d6 + {NASTY}")
    expect(page.get_by_role("alert")).to_contain_text("column 7")
    press(page, "Risk")
    expect(page.get_by_role("cell", name="37.2%").first).to_be_visible()
    expect(page).to_have_url(re.compile("wins"))


def test_a_duel_built_in_the_form(visit):
    page = visit("/duel")
    page.get_by_label("Phases").fill("2")
    page.get_by_text("Army: Empire").click()
    page.get_by_label("Name").first.fill(NASTY)
    expect(page.get_by_text(f"Army: {NASTY}")).to_be_visible()
    press(page, "Solve the duel")
    expect(page.get_by_role("heading", name=f"{NASTY} against").first).to_be_visible()
    expect(page.get_by_text("What each choice loses")).to_be_visible()
    assert tomllib.loads(downloaded(page, "Download the duel file").decode())["phases"] == 2


def test_a_duel_from_two_rosters(device):
    def roster(name):
        wizard = '<selection name="Mage" type="unit" number="1"><selections>'
        wizard += (
            '<selection name="Level 2 Wizard" type="upgrade" number="1"/></selections></selection>'
        )
        forces = f"<forces><force><selections>{wizard}</selections></force></forces>"
        text = f'<roster name="{name}" xmlns="http://www.battlescribe.net/schema/rosterSchema">{forces}</roster>'
        return {"name": f"{name}.ros", "mimeType": "text/xml", "buffer": text.encode()}

    page = device("/duel")
    page.locator("input[type=file]").first.set_input_files([roster("North"), roster("South")])
    expect(page.get_by_role("heading", name="North against South").first).to_be_visible()
    expect(page.get_by_role("button", name="Download the duel file")).to_be_hidden()


def test_a_list_pasted_or_uploaded_shows_each_finding_on_its_row(visit):
    page = visit("/armies")
    page.get_by_label("Paste a list").fill(examples()["fenwick"].text())
    expect(page.get_by_role("row").filter(has_text="Sailors").first).to_contain_text("maximum")
    upload = {"name": "a.tsv", "mimeType": "text/plain", "buffer": examples()["leonardo"].data}
    page.locator("input[type=file]").first.set_input_files(upload)
    expect(page.get_by_text("Turtle Cars").first).to_be_visible()


def test_a_house_rule_from_the_form_to_the_sheet(visit):
    page = visit("/house?game=vis")
    page.locator(".sections").get_by_text("Challenge", exact=True).click()
    choose(page, "challenge.rounding", "down")
    expect(page.get_by_role("columnheader", name="Change").first).to_be_visible()
    page.get_by_role("tab", name="Audit").click()
    press(page, "Run the audit")
    expect(page.get_by_text("The winner can lose more than the loser")).to_be_visible()
    link = page.get_by_role("link", name="See the odds").first
    expect(link).to_have_attribute("href", re.compile(r"^/odds\?rule=vis.*rounding"))
    page.get_by_role("tab", name="Keep and use").click()
    assert tomllib.loads(downloaded(page, "Download the TOML").decode()) == {
        "challenge": {"rounding": "down"}
    }
    assert b"What differs" in downloaded(page, "Download the report")
    assert downloaded(page, "Download the PDF sheet").startswith(b"%PDF")


def test_a_ritual_added_through_a_form(device):
    page = device("/house?game=fantasiae")
    page.locator(".sections").get_by_text("Rituals", exact=True).click()
    page.get_by_label("Or name a new one").fill("Doom")
    press(page, "Add it")
    page.get_by_label("Difficulty").fill("6")
    press(page, "Add effect")
    choose(page, "Do", "Say")
    page.get_by_label("Text").fill("All tremble")
    expect(page).to_have_url(re.compile("All\\+tremble"))
    expect(page.get_by_text("Changes in force: 1.")).to_be_visible()


def test_a_troop_type_counts_once_added_and_can_be_asked_about(device):
    page = device("/house?game=fantasiae")
    page.locator(".sections").get_by_text("Troops: types").click()
    page.get_by_label("Or name a new one").fill("Ents")
    press(page, "Add it")
    expect(page.get_by_text("Changes in force: 1.")).to_be_visible()
    page.locator(".sticky").get_by_label("Target", exact=True).fill("Ent")
    expect(page.get_by_role("option", name="Ents", exact=True)).to_be_visible()


def test_a_value_is_found_and_the_odds_turn_to_a_rule_that_reads_it(device):
    page = device("/house?game=warhammer")
    page.get_by_label("Find a value").fill("miscast ones")
    page.get_by_label("casting.miscast_ones", exact=True).fill("3")
    expect(page.get_by_text("Changed from 2")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="miscast").first).to_contain_text("-6.9")


def test_a_spell_of_a_new_lore_added_through_a_form(device):
    page = device("/house?game=warhammer")
    page.locator(".sections").get_by_text("Spells", exact=True).click()
    page.get_by_label("Or name a new one").fill("Gaze of Mork")
    press(page, "Add it")
    page.get_by_label("Cast", exact=True).fill("5")
    expect(page.get_by_role("alert").first).to_contain_text("lore is missing")
    page.get_by_label("Lore", exact=True).fill("Waaagh")
    expect(page.get_by_text("Changes in force: 1.")).to_be_visible()


def test_a_playtest_shows_progress_and_can_be_cancelled(device):
    page = device(f"/house?{urlencode({'game': 'sorcerer', 'house': 'learn.rolls = 1'})}")
    page.get_by_role("tab", name="Playtest").click()
    page.get_by_label("Games").fill("100000")
    press(page, "Run the playtest")
    expect(page.get_by_text("Playing", exact=True)).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    page.get_by_label("Games").fill("4")
    press(page, "Run the playtest")
    expect(page.get_by_text("4 games under each")).to_be_visible()


def moment(page):
    return page.locator(".table-top").get_attribute("data-moment")


def moved_on(page, since):
    expect(page.locator(".table-top")).not_to_have_attribute("data-moment", since)


def take_first_option(page):
    """Where dice decide it, its odds come first and it must be confirmed."""
    since = moment(page)
    page.locator(".offers button").first.click()
    gone = page.locator(f'.table-top:not([data-moment="{since}"])')
    expect(gone.or_(page.locator(".pending:visible")).first).to_be_visible()
    if moment(page) == since:
        press(page, "Do it")
    moved_on(page, since)


@pytest.mark.parametrize("game", ["warhammer", "fantasiae", "vis", "sorcerer"])
def test_a_turn_of_each_game(visit, server, game):
    page = visit(f"/table?game={game}")
    press(page, "Start the game")
    arrive(page, "**/table/*")
    match = Match.open(server.home / f"{page.url.rpartition('/')[2]}.warlore")
    title = match.play.describe(match.state, match.rules, 0).title
    for _ in range(5):
        take_first_option(page)
    match.refresh()
    assert title != match.play.describe(match.state, match.rules, 0).title
    expect(page.get_by_role("log")).to_contain_text(match.log()[-1].text)
    press(page, "Undo")
    expect(page.get_by_role("log")).to_contain_text("UNDO")


def begun(server, name, game, **options):
    """A game started as the terminal starts one."""
    found, path = registry.game(game), server.home / f"{name}.warlore"
    return Match.begin(path, found, found.rulebook, {}, seed=1, **options)


@pytest.mark.parametrize("game", ["fantasiae", "sorcerer"])
def test_a_piece_is_picked_and_moved_by_pointer(visit, server, game, request):
    match = begun(server, re.sub(r"\W", "", request.node.name), game, seats=["person", "bot"])
    if game == "fantasiae":
        match.act(match.choice.options[0])  # Past deployment.
    page, name = (
        visit(f"/table/{match.file.path.stem}"),
        {"fantasiae": "Bd1", "sorcerer": "S1"}[game],
    )
    piece = page.locator(f'[data-piece="{name}"]').last
    piece.focus()
    page.keyboard.press("Enter")
    expect(page.get_by_text(re.compile(f"Picked: .*{name}"))).to_be_visible()
    expect(page.locator(f'[data-piece="{name}"]:focus')).to_have_count(1)
    if game == "fantasiae" and page.viewport_size["width"] < 500:  # Too small for a finger.
        expect(page.locator(".drawing")).to_have_attribute("style", re.compile("400%"))
        press(page, "100%")
        expect(page.locator(".drawing")).to_have_attribute("style", re.compile("100%"))
    box = page.locator(".drawing svg").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.4)
    expect(page.locator(".pending")).to_contain_text(name)
    expect(page.locator(".ghost")).to_contain_text(name)
    since, before = moment(page), match.state
    press(page, "Do it")
    moved_on(page, since)
    match.refresh()
    assert match.state != before


def test_a_tap_that_the_rules_forbid_says_why(device, server):
    begun(server, "fort", "sorcerer")
    page = device("/table/fort", "phone")
    page.locator('[data-piece="F3"]').last.tap()
    expect(page.get_by_text(re.compile("Picked: .*F3"))).to_be_visible()
    page.locator(".drawing svg").tap()
    expect(page.get_by_role("alert").filter(has_text="F3 has 0")).to_be_in_viewport()


def test_real_dice_and_the_odds_before_committing(device, server):
    match = begun(server, "real", "warhammer", real_dice=True)
    page = device("/table/real")
    take_first_option(page)
    page.get_by_label("The dice thrown").fill("6 4 2")
    press(page, "Enter them")
    expect(page.get_by_role("log")).to_contain_text("8 power dice")
    page.locator(".offers button", has_text="Fireball with 2 dice").click()
    expect(page.locator(".pending")).to_contain_text("2.8%")
    match.refresh()
    assert match.moment == 3


def test_two_devices_stay_in_step_and_a_stale_action_is_refused(device, server):
    match = begun(server, "shared", "warhammer")
    match.act(match.choice.options[0])  # The winds; stopping then hands the turn over.
    laptop, phone = device("/table/shared"), device("/table/shared?seat=0", "phone")
    since = moment(phone)
    take_first_option(laptop)
    moved_on(phone, since)
    expect(phone.locator(".offers button")).to_have_count(0)  # It is the other seat's turn.
    since = moment(laptop)
    match.refresh()
    match.undo()
    moved_on(laptop, since)
    expect(laptop.get_by_role("log")).to_contain_text("UNDO")


def test_a_server_killed_mid_game_loses_no_action_that_was_shown(screens, tmp_path):
    with serving(tmp_path) as doomed, screens["desktop"].new_page() as page:
        page.goto(f"{doomed.address}table?game=warhammer")
        page.wait_for_function("window.did_handshake")
        press(page, "Start the game")
        arrive(page, "**/table/*")
        for _ in range(3):
            take_first_option(page)
        shown = page.get_by_role("log").locator("p").all_inner_texts()
        page.locator(".offers button").first.click()
        doomed.kill()
    saved = Match.open(tmp_path / "warhammer-1.warlore").log()
    assert (
        shown
        and [f"{line.text} {line.rule}".strip() for line in saved][: len(shown)] == shown[::-1]
    )
