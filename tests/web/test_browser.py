"""The map's controls and the other pages, in Chromium, on the small example game."""

import json
import re

import pytest

from games.kit.catalogue import find_game, game_names
from games.kit.syntax import Phrase
from pbem.matches.compose import compose
from pbem.matches.models import Match, Notice
from pbem.reports.order_forms import form_of, values_of
from tests.matches.playing import player, resolved, send, started, window
from tests.web.browsing import PHONE

pytestmark = [pytest.mark.system, pytest.mark.slow]


def red_to_move():
    match = started()
    send(match, "a", "pass")
    send(match, "b", "pass")
    return match


def with_a_fight():
    match = red_to_move()
    send(match, "a", "move R2 to 0304", "done")
    send(match, "b", "move B1 to 0404", "done")
    send(match, "a", "move R2 to 0404")
    return match


def test_from_the_front_page_to_a_first_move_on_a_phone(visit, monkeypatch):
    monkeypatch.setenv("PBEM_SIGNUP", "open")
    visitor = visit(device=PHONE)
    page = visitor.page
    page.goto("/")
    page.get_by_label("Your e-mail address").fill("ada@example.org")
    page.get_by_role("button", name="Send the link").tap()
    page.get_by_text("Check your mail").wait_for()
    page.goto(re.search(r"/sign-in/\S+/", compose(Notice.objects.get()).text)[0])
    page.get_by_role("button", name="Sign in").tap()
    page.get_by_role("link", name="New match").tap()
    page.get_by_role("link", name="Ambush").tap()
    page.get_by_role("radio", name="The staff").check()
    assert visitor.fits_the_screen()
    page.get_by_role("button", name="Start the match").tap()
    visitor.settle()
    visitor.tap("0505")
    assert visitor.draft == ["lay 0505"]
    visitor.send("Seal orders")
    match = Match.objects.get()
    assert window(match, "a").view.mines == {"a": "0505"}
    for path in ("", "about/", "standing/", "dice/", "replay/"):
        page.goto(f"/matches/{match.id}/{path}")
        assert visitor.fits_the_screen()


def test_a_move_by_keyboard_alone(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    visitor.page.locator("#map").focus()
    for key in ("n", "ArrowRight", "ArrowRight"):
        visitor.page.keyboard.press(key)
        visitor.settle()
    assert "0303. can be chosen 2" in visitor.page.locator("#announcer").inner_text().replace(" · Clear", "")
    visitor.page.keyboard.press("Enter")
    visitor.settle()
    assert visitor.draft == ["move R1 to 0303"]
    visitor.page.keyboard.press("Control+z")
    visitor.settle()
    assert visitor.draft == []


def test_typing_and_tapping_write_the_same_saved_draft(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    visitor.page.locator("#order-text").fill("move r1 to 0807")
    visitor.page.locator("#faults").get_by_text("R1 cannot reach 0807").wait_for()
    visitor.page.locator("#order-text").fill("move r1 to 0203")
    visitor.page.locator('[data-hex="0203"]').wait_for(state="attached")
    visitor.tap("0104")
    assert visitor.marked["0304"] == "2"
    visitor.tap("0304")
    visitor.page.reload()
    visitor.settle()
    assert visitor.draft == ["move r1 to 0203", "move R2 to 0304"]
    visitor.press("Undo")
    assert window(match, "a").saved_draft() == "move r1 to 0203"


def test_an_order_can_be_built_in_a_form(visit):
    visitor = visit(player("red"), red_to_move())
    visitor.page.get_by_text("Build an order in a form").click()
    visitor.press("move UNIT to HEX")
    visitor.page.get_by_label("unit", exact=True).select_option("R3")
    visitor.press("Pick on map")
    visitor.tap("0807")
    assert "cannot reach" in visitor.page.locator("#card .fault").inner_text()
    visitor.press("Pick on map")
    visitor.tap("0205")
    visitor.press("Add order")
    assert visitor.draft == ["move R3 to 0205"]


def test_the_map_pans_zooms_and_pinches(visit):
    visitor = visit(player("red"), red_to_move(), PHONE)

    def spacing():
        return visitor.where("0405")[1] - visitor.where("0404")[1]

    before, touch = spacing(), visitor.page.context.new_cdp_session(visitor.page)
    for kind, gap in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80)):
        points = [{"x": 195 - gap, "y": 280}, {"x": 195 + gap, "y": 280}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert spacing() == pytest.approx(2 * before, rel=0.05)
    x, y = visitor.where("0404")
    visitor.drag((200, 280), (150, 250))
    assert visitor.where("0404") == pytest.approx([x - 50, y - 30], abs=1)
    visitor.press("Zoom out")
    assert spacing() == pytest.approx(2 * before / 1.5, rel=0.05)
    assert visitor.page.locator("#card").is_hidden()


def test_a_standing_order_is_given_and_withdrawn_in_its_form(visit):
    match = red_to_move()
    page = visit(player("blue"), match).page
    page.get_by_role("link", name="Standing orders").click()
    card = page.locator('[data-kind="defence"]')
    card.get_by_text("Change").click()
    card.get_by_label("how").select_option("stand")
    card.get_by_label("For whom").select_option("B1")
    with page.expect_navigation():
        card.get_by_role("button", name="Give this order").click()
    assert window(match, "b").briefing.standing == ["standing defence stand for B1"]
    with page.expect_navigation():
        card.get_by_role("button", name="Withdraw").click()
    assert window(match, "b").briefing.standing == []


def test_the_replay_steps_through_the_match(visit):
    match = with_a_fight()
    visitor = visit(player("blue"), match)
    visitor.page.get_by_role("link", name="Replay", exact=True).click()
    visitor.page.get_by_text("Step 1 of").wait_for()
    visitor.settle()
    assert visitor.page.locator('[data-hex="0104"]').count() == 1
    visitor.press("Next ▶")
    visitor.press("Next ▶")
    assert "R2 moved" in visitor.page.locator("#events").inner_text()
    assert [visitor.page.locator(f'[data-hex="{hex}"]').count() for hex in ("0104", "0304")] == [0, 1]
    visitor.press("Play")
    visitor.page.get_by_text(f"Step {match.steps} of").wait_for()


def test_the_dice_page_checks_each_roll_and_catches_a_false_one(visit):
    match = with_a_fight()
    visitor = visit(player("blue"), match)
    page = visitor.page
    page.goto(f"/matches/{match.id}/dice/")
    visitor.settle()
    assert "and 1 roll. All are right" in page.locator("#verdict").inner_text()
    assert page.locator("[data-roll]").inner_text().split()[-2:] == ["✓", "yes"]

    record = json.loads(window(match, "b").export())
    roll = record["entries"][-1]["open"]["all"]["rolls"][0]
    roll["value"] = roll["value"] % 6 + 1
    page.route("**/record.json", lambda route: route.fulfill(json=record))
    page.reload()
    visitor.settle()
    assert "FAILED" in page.locator("#verdict").inner_text()


def test_a_forms_printer_writes_every_games_examples_as_the_kit_does(visit):
    phrases: list[Phrase] = []
    for language in (find_game(name).language for name in game_names()):
        phrases += [language.order(order.example) for order in language.orders]
        phrases += [language.statement(f"standing {each.example}").policy for each in language.policies.values()]
    phrases = [phrase for phrase in phrases if isinstance(phrase, Phrase)]
    page = visit().page
    page.goto("/sign-in/")
    script = (
        "async (all) => { const { print } = await import('/static/web/forms.js'); return all.map((a) => print(...a)) }"
    )
    printed = page.evaluate(script, [[form_of(type(phrase))["parts"], values_of(phrase)] for phrase in phrases])
    assert printed == [str(phrase) for phrase in phrases]


def test_tapping_an_enemy_offers_the_ways_to_attack_it(visit):
    match = red_to_move()
    send(match, "a", "move R2 to 0304", "done")
    send(match, "b", "move B1 to 0404", "done")
    visitor = visit(player("red"), match)
    visitor.tap("0404")
    visitor.press("Add order")
    assert visitor.draft == ["move R2 to 0404"]
    assert visitor.page.locator("#uncertain").is_visible()
    assert visitor.page.locator('[data-hex="0404"]').count() == 1


def test_orders_can_be_sent_without_scripts(visit):
    match = red_to_move()
    page = visit(player("red"), device={"java_script_enabled": False}).page
    page.goto(f"/matches/{match.id}/")
    page.get_by_label("Your orders").fill("move R1 to 0203")
    with page.expect_navigation():
        page.get_by_role("button", name="Send", exact=True).click()
    assert window(resolved(match), "a").view.squads["R1"].hex == "0203"
