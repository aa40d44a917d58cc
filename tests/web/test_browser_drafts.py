"""What a player has written outlasts second presses, reloads, a lost network and a second device, in Chromium."""

import pytest
from playwright.sync_api import expect

from pbem.client.key import Key
from pbem.matches import chat, referee
from pbem.packs import turn_files
from tests.matches.playing import invited, player, resolved, send, started, window
from tests.matches.test_drafts import agree_to_a_correction, both_asked, unused
from tests.web.browsing import DESKTOP, PHONE
from tests.web.test_browser import red_to_move

pytestmark = [pytest.mark.system, pytest.mark.slow]
LOG = {"name": "turn.vlog", "mimeType": "application/octet-stream", "buffer": b"log"}


def write(visitor, text):
    """Type in the box, and wait until the server has it."""
    with visitor.page.expect_response("**/draft/"):
        visitor.page.locator("#order-text").fill(text)
    visitor.settle()


def reload(visitor):
    visitor.page.reload()
    visitor.settle()


def shown(visitor, words):
    visitor.page.get_by_text(words).locator("visible=true").first.wait_for()


def test_sealed_orders_come_back_in_the_box_to_be_sealed_again_or_added_to(visit):
    match = both_asked("second-fleet", "sink-the-boomers")
    *lines, forgotten = [line for line in window(match, "a").staff_draft() if line.startswith("assign")][:3]
    visitor = visit(player("red"), match)
    write(visitor, "\n".join(lines))
    for _ in range(2):
        visitor.send("Seal orders")
        assert visitor.draft == window(match, "a").briefing.queued == lines
    write(visitor, "\n".join([*visitor.draft, forgotten]))
    shown(visitor, "Not sealed yet")
    visitor.send("Seal orders")
    assert window(match, "a").briefing.queued == [*lines, forgotten]
    visitor.press("Clear")
    assert visitor.page.get_by_role("button", name="Seal orders").is_disabled()
    write(visitor, forgotten)
    visitor.send("Seal orders")
    shown(visitor, f"No longer among your orders: {lines[0]}")


def test_a_draft_outlasts_a_correction_and_one_for_an_earlier_question_is_marked(visit):
    match = red_to_move()
    red, blue = visit(player("red"), match), visit(player("blue"), match)
    blue.page.get_by_role("tab", name="Orders").click()
    write(red, "move R1 to 0203")
    write(blue, "next phase\nmove B1 to 0605")
    agree_to_a_correction(match)
    shown(red, "There is news")
    reload(red)
    assert red.draft == ["move R1 to 0203"]
    assert red.page.locator("#draft-earlier").is_hidden()
    red.send("Send and end phase")
    assert red.draft == []
    reload(blue)
    assert blue.draft == ["next phase", "move B1 to 0605"]
    shown(blue, "for an earlier question")


def test_a_passed_file_leaves_the_draft_and_a_chosen_one_goes_with_the_orders(visit):
    table = started("open-table", "any-game")
    visitor = visit(player("red"), table)
    write(visitor, "roll d6 for the weather")
    visitor.page.locator("#passed").set_input_files(LOG)
    visitor.send("Pass it")
    assert visitor.draft == ["roll d6 for the weather"]
    visitor.page.locator("#passed").set_input_files(LOG | {"buffer": bytes(turn_files.LARGEST_FILE + 1)})
    visitor.page.get_by_role("button", name="Send and end phase").click()
    shown(visitor, "Nothing was sent. A file may have 5 MB")
    visitor.page.locator("#passed").set_input_files(LOG | {"name": "more.vlog", "buffer": b"more"})
    visitor.send("Send and end phase")
    seat = resolved(table).seat("b")
    assert [each.name for each in turn_files.passed(seat)] == ["turn.vlog", "more.vlog"]
    assert (seat.your_move, len(window(table, "b").rolls())) == (True, 1)


def test_reloading_after_a_refusal_keeps_the_corrected_draft(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    write(visitor, "move R1 to 0807")
    visitor.send("Send")
    assert visitor.draft == ["move R1 to 0807"]
    visitor.page.locator("#order-text").fill("move R1 to 0203")
    reload(visitor)
    assert visitor.draft == [window(match, "a").saved_draft()] == ["move R1 to 0203"]
    assert unused(match) == []


def test_orders_added_while_the_network_is_down_are_saved_when_it_returns(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    visitor.tap("0104")
    visitor.page.context.set_offline(True)
    visitor.tap("0304")
    shown(visitor, "Not saved yet")
    visitor.page.context.set_offline(False)
    visitor.page.locator('[data-hex="0304"]').wait_for(state="attached")
    assert window(match, "a").saved_draft() == "move R2 to 0304"
    assert visitor.page.locator("#draft-offline").is_hidden()

    visitor.page.context.set_offline(True)
    visitor.page.locator("#order-text").fill("move R2 to 0204")
    closed, visitor.page = visitor.page, visitor.page.context.new_page()
    closed.close()
    visitor.page.context.set_offline(False)
    visitor.page.goto(f"/matches/{match.id}/")
    visitor.settle()
    assert visitor.draft == [window(match, "a").saved_draft()] == ["move R2 to 0204"]


def test_signing_out_saves_the_draft_and_leaves_nothing_unsent_in_the_browser(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    page, key = visitor.page, f"pbem {player('red').pk} key"
    page.context.set_offline(True)
    page.locator("#order-text").fill("move R2 to 0204")
    page.get_by_role("tab", name="Notes").click()
    page.locator("textarea[data-stored]:visible").fill("a secret plan")
    page.close()
    visitor.page = page = page.context.new_page()
    page.context.set_offline(False)
    page.goto("/account/")
    assert (page.evaluate("localStorage.length"), window(match, "a").saved_draft()) == (2, "")
    page.evaluate("key => localStorage.setItem(key, 'null')", key)
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Sign in").wait_for()
    assert page.evaluate("Object.keys(localStorage)") == [key]
    assert window(match, "a").saved_draft() == "move R2 to 0204"


def test_a_second_device_says_what_it_replaced_and_can_put_it_back(visit):
    match = red_to_move()
    desk, phone = visit(player("red"), match), visit(player("red"), match, PHONE)
    phone.page.route("**/news/", lambda route: route.abort())
    write(desk, "move R1 to 0203")
    write(phone, "move R2 to 0204")
    shown(phone, "had been changed on another page")
    shown(desk, "has been changed on another page")
    assert (desk.draft, phone.fits_the_screen()) == (["move R1 to 0203"], True)
    phone.press("Earlier drafts")
    phone.send("Put back in the box")
    assert (phone.draft, unused(match)) == (["move R1 to 0203"], ["move R2 to 0204"])


def test_an_idle_page_follows_the_draft_and_the_staffs_sets_it_aside(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    referee.save_draft(match.seat("a"), "# by mail")
    expect(visitor.page.locator("#order-text")).to_have_value("# by mail", timeout=60_000)
    visitor.settle()
    with visitor.page.expect_response("**/draft/"):
        visitor.press("Staff's draft")
    assert unused(match) == ["# by mail"]


def test_chat_notes_and_orders_do_not_discard_each_other(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    page = visitor.page
    page.locator("#order-text").fill("move R1 to 0203")
    page.get_by_role("tab", name="Notes").click()
    page.locator("#notes").fill("Mine at 0101?")
    page.get_by_role("tab", name="Chat").click()
    page.locator("#say").fill("Good luck")
    visitor.send("Say it")
    assert (page.locator("#say").input_value(), visitor.draft) == ("", ["move R1 to 0203"])
    page.locator("#say").fill("And another thing")
    chat.save_notes(match.seat("a"), "A note by mail")
    page.get_by_role("tab", name="Notes").click()
    visitor.send("Save notes")
    assert page.locator("#notes").input_value() == window(match, "a").notes() == "Mine at 0101?\nA note by mail"
    assert page.locator("#say").input_value() == "And another thing"


def test_news_waits_until_an_open_form_is_closed(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    visitor.page.get_by_text("Build an order in a form").click()
    visitor.press("move UNIT to HEX")
    chat.say(match.seat("b"), "Hurry up")
    shown(visitor, "There is news")
    assert visitor.page.get_by_label("unit", exact=True).is_visible()
    with visitor.page.expect_navigation():
        visitor.page.get_by_role("button", name="Close").click()


@pytest.mark.parametrize("answered", [False, True], ids=["before the answer", "after it"])
def test_a_double_click_on_the_map_gives_one_order(visit, answered):
    visitor = visit(player("red"), red_to_move(), DESKTOP)
    visitor.tap("0104")
    mouse, held = visitor.page.mouse, []
    if not answered:
        visitor.page.route("**/sketch/", lambda route: held.append(route))
    mouse.move(*visitor.where("0304"))
    # Slow clicks each count as a first one.
    for count in (1, 2) if answered else (1, 1):
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        if answered:
            visitor.settle()
    assert visitor.draft == ["move R2 to 0304"]
    assert visitor.page.locator("#card").is_hidden() == answered
    for route in held:
        route.continue_()


def test_a_double_click_on_send_sends_once(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    visitor.page.locator("#order-text").fill("move R1 to 0203")
    visitor.page.get_by_role("button", name="Send and end phase").dblclick(delay=20)
    visitor.page.wait_for_selector("body[data-ready] .state:has-text('Waiting')")
    assert (resolved(match).steps, visitor.draft, unused(match)) == (3, [], [])
    assert visitor.page.locator(".message.error:visible").count() == 0


def test_signing_shows_its_progress_and_leaving_is_neither_silent_nor_a_loss(visit):
    match, key = invited(), Key()
    for seat in match.seats.all():
        referee.join(seat, f"words of {seat.side}", door="web")
    referee.rekey(resolved(match).seat("a"), key.public)
    visitor = visit(player("red"))
    page, held, asked = visitor.page, [], []
    page.goto("/account/key/")
    page.locator("#without-key").wait_for()
    page.locator("#restore").set_input_files({"name": "key.txt", "mimeType": "text/plain", "buffer": key.backup})
    page.locator("#outcome").wait_for()
    page.goto(f"/matches/{match.id}/")
    visitor.settle()
    page.route("**/api/v1/matches/*/record/*", lambda route: held.append(route))
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.locator("#order-text").fill("lay 0702")
    page.get_by_role("button", name="Seal orders").click()
    shown(visitor, "signing your orders")
    reload(visitor)
    shown(visitor, "Your last orders were not sent")
    assert (asked, visitor.draft, match.seat("a").sealed) == (["beforeunload"], ["lay 0702"], False)
    for route in held:
        route.abort()
    page.unroute("**/api/v1/matches/*/record/*")
    visitor.send("Seal orders")
    assert (asked, match.seat("a").sealed) == (["beforeunload"], True)
    assert page.get_by_text("were not sent").count() == 0


def test_orders_left_for_the_next_phase_come_back_in_the_box(visit):
    match = red_to_move()
    send(match, "b", "next phase", "move B1 to 0605")
    assert visit(player("blue"), match).draft == ["next phase", "move B1 to 0605"]
