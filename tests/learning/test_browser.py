"""A newcomer's first lesson, by clicks in Chromium."""

import pytest

from tests.matches.playing import player
from tests.web.browsing import PHONE
from tests.web.conftest import browser, visit  # noqa: F401

pytestmark = [pytest.mark.system, pytest.mark.slow]


def wait_for_lesson(visitor, words):
    visitor.page.locator("#lesson").get_by_text(words).wait_for(state="attached")
    visitor.settle()


def test_the_first_lesson_of_fifth_corps_on_a_phone(visit):  # noqa: F811
    visitor = visit(player("ada"), device=PHONE)
    page = visitor.page
    page.set_default_timeout(30_000)
    page.route("**/tiles/**", lambda route: route.abort())
    page.get_by_role("link", name="a few short lessons").click()
    assert visitor.fits_the_screen()
    page.locator("#fifth-corps").get_by_role("button", name="Start").first.click()

    wait_for_lesson(visitor, "step 1 of 3")
    visitor.open_sheet()
    page.locator("#order-text").fill("attack 2542 with 15/39G")
    cited = page.locator("#faults").get_by_role("link", name="rule 8.1")
    assert page.request.get(cited.get_attribute("href")).url.endswith("/rules/attacking/")
    page.get_by_role("button", name="Show me").click()
    page.locator("#foreseen li").wait_for(state="attached")
    assert visitor.draft == ["move 15/39G to 2539"]
    visitor.send("Send")

    for step, hexes, button in ((2, ("2539", "2637"), "Send"), (3, ("2544", "2641"), "Send and end phase")):
        wait_for_lesson(visitor, f"step {step} of 3")
        top, foot = (page.locator(each).bounding_box()["y"] for each in ("#map", ".sidebar"))
        assert foot - top >= PHONE["viewport"]["height"] / 2 - 1
        assert all(top < visitor.where(hex)[1] < foot for hex in hexes)
        assert page.locator("#brief").is_visible()
        for hex in hexes:
            visitor.tap(hex)
        visitor.send(button)

    wait_for_lesson(visitor, "You have finished this lesson.")
    page.get_by_role("button", name="Next lesson").click()
    wait_for_lesson(visitor, "Lesson 2 of")
