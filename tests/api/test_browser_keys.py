"""Keys in real Chromium, against a real server."""

import json
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pbem.client.key import Key
from pbem.matches import referee
from pbem.matches.models import Match
from tests.api.holding import Holder, pbem
from tests.matches import playing
from tests.web.browsing import PHONE, Visitor, chromium

pytestmark = [pytest.mark.system, pytest.mark.slow]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        expect.set_options(timeout=60_000)
        yield browser


def look(visitor, name):
    """PBEM_TEST_SCREENSHOTS names a folder in which to keep a picture of each page."""
    assert visitor.fits_the_screen()
    if folder := os.environ.get("PBEM_TEST_SCREENSHOTS"):
        visitor.page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def go(visitor, name):
    with visitor.page.expect_navigation():
        visitor.page.get_by_role("button", name=name).first.click()


def type_orders(visitor, text):
    visitor.settle()
    visitor.page.locator("#order-text").fill(text)
    visitor.page.locator("#order-text").blur()


def write(visitor, match, text, button="Seal orders"):
    visitor.page.goto(f"/matches/{match.id}/")
    type_orders(visitor, text)
    visitor.send(button)
    expect(visitor.page.locator(".message.error:visible")).to_have_count(0)


def leave(visitor):
    """A match's page loads itself again when there is news, which would cut the next `goto` short."""
    visitor.page.goto("about:blank")


def restore(visitor, content):
    visitor.page.goto("/account/key/")
    expect(visitor.page.locator("#without-key")).to_be_visible()
    visitor.page.locator("#restore").set_input_files({"name": "key.txt", "mimeType": "text/plain", "buffer": content})
    expect(visitor.page.locator("#outcome")).to_be_visible()
    return visitor.page.locator("#outcome").inner_text()


def test_the_browser_and_the_client_sign_with_one_key_and_the_record_replays(browser, site, tmp_path):
    match = playing.invited()
    referee.join(match.seat("b"), "blue words", door="web")
    red = Visitor(browser, site).sign_in(playing.player("red"), f"/matches/{match.id}/")
    red.page.wait_for_load_state()
    expect(red.page.get_by_text("Sign my orders")).to_be_hidden()

    red.page.goto("/account/key/")
    with red.page.expect_download() as download:
        red.page.get_by_role("button", name="Make a key").click()
    holder = Holder(tmp_path / "client").at(site, "red")
    holder("key", "restore", download.value.path())
    expect(red.page.locator("#public-key")).to_have_text(holder.folder.key().public)
    look(red, "keyring")

    red.page.goto(f"/matches/{match.id}/")
    expect(red.page.get_by_text("Sign my orders")).to_be_visible()
    look(red, "joining")
    go(red, "Join the match")
    red.page.wait_for_selector("#order-text")
    write(red, match, '\n# Größe "\\ 😀\u2028\t\nlay 0702\n')
    leave(red)
    playing.send(match, "b", "lay 0101")
    holder("send", match.id, "-", typed="move R1 to 0203")
    write(red, playing.resolved(match), "move R2 to 0205", "Send and end phase")
    look(red, "match")
    red.page.goto(f"/matches/{match.id}/about/")
    red.page.get_by_text("Resign…").click()
    go(red, "Resign the match")
    leave(red)
    playing.resolved(match)

    red.page.goto(f"/matches/{match.id}/signing/")
    expect(red.page.locator("#verdict")).to_contain_text("has checked")
    look(red, "signing")
    assert "4 signed orders and 1 receipted" in holder("check", match.id)
    receipt = red.page.locator("#kept").text_content()
    assert "Replayed" in pbem("verify", holder.folder.match_file(match.id, "record"), "--replay", "--receipt", receipt)
    assert Match.objects.get().ledger["parties"]["a"]["links_given"] == 3
    assert red.errors == []


def test_a_lost_key_has_a_way_out_on_a_phone(browser, site):
    match, key = playing.invited(), Key()
    referee.join(match.seat("a"), "red words", door="web", key=Key().public)
    referee.join(match.seat("b"), "blue words", door="web")
    playing.resolved(match)
    red = Visitor(browser, site, PHONE).sign_in(playing.player("red"), f"/matches/{match.id}/")
    type_orders(red, "lay 0702")
    red.page.locator("#send").click()
    expect(red.page.get_by_text("Nothing was sent")).to_be_visible()
    look(red, "lost")
    red.page.get_by_role("link", name="go on without it").click()
    expect(red.page.locator("#verdict")).to_be_visible()
    look(red, "way-out")
    go(red, "Go on without a key")
    write(red, match, "lay 0702")

    assert "damaged" in restore(red, key.backup.replace(key.seed.hex().encode(), b"0" * 64))
    assert "restored" in restore(red, key.backup.decode().encode("utf-16"))
    red.page.goto(f"/matches/{match.id}/signing/")
    go(red, "Sign with this browser's key")
    write(red, match, "lay 0703")
    orders = [body for entry in match.entries.all() if (body := json.loads(entry.body))["type"] == "order"]
    assert [bool(body["sig"]) for body in orders] == [False, True]

    red.page.goto("/account/tokens/")
    red.page.get_by_label("A new token").fill("My bot")
    go(red, "Make it")
    look(red, "tokens")
    assert red.errors == []


def test_a_host_that_changes_the_phrase_is_caught_at_once(browser, site, monkeypatch):
    join = referee.join
    monkeypatch.setattr(referee.creation, "join", lambda seat, phrase, **more: join(seat, "the host's words", **more))
    red = Visitor(browser, site).sign_in(playing.player("red"))
    restore(red, Key().backup)
    red.page.goto("/new/ambush/")
    red.page.locator("[name=opponent][value=staff]").check()
    expect(red.page.get_by_text("Sign my orders")).to_be_visible()
    red.page.locator("form button.primary").click()
    red.page.wait_for_selector("#order-text")
    expect(red.page.get_by_text("your phrase is not as this browser sent it")).to_be_visible()
    look(red, "caught")
    type_orders(red, "lay 0702")
    red.page.locator("#send").click()
    expect(red.page.get_by_text("Nothing was sent. The record is not sound")).to_be_visible()
    assert not Match.objects.get().seats.get(staff=False).sealed
