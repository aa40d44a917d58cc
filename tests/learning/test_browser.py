"""A newcomer's first lesson, by clicks in Chromium."""

import pytest

from tests.matches.playing import player
from tests.web.browsing import DESKTOP, PHONE
from tests.web.conftest import browser, visit  # noqa: F401

pytestmark = [pytest.mark.system, pytest.mark.slow]


def wait_for_lesson(visitor, words):
    visitor.page.locator("#lesson").get_by_text(words).wait_for()
    visitor.settle()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_first_lesson_of_fifth_corps(visit, device):  # noqa: F811
    visitor = visit(player("ada"), device=device)
    page = visitor.page
    page.route("**/tiles/**", lambda route: route.abort())
    page.get_by_role("link", name="a few short lessons").click()
    assert visitor.fits_the_screen()
    page.locator("#fifth-corps").get_by_role("button", name="Start").first.click()

    wait_for_lesson(visitor, "step 1 of 3")
    page.locator("#order-text").evaluate(
        "(box) => { box.value = 'move 15/39G to 1010'; box.dispatchEvent(new Event('input')) }"
    )
    cited = page.locator("#faults a").first
    assert "/rules/" in page.request.get(cited.get_attribute("href")).url
    page.get_by_role("button", name="Show me").click()
    page.locator("#foreseen li").wait_for(state="attached")
    assert visitor.draft == ["move 15/39G to 2539"]
    visitor.send("Send")

    for step, hexes, button in ((2, ("2539", "2637"), "Send"), (3, ("2544", "2641"), "Send and end phase")):
        wait_for_lesson(visitor, f"step {step} of 3")
        for hex in hexes:
            visitor.tap(hex)
        visitor.send(button)

    wait_for_lesson(visitor, "You have finished this lesson.")
    page.get_by_role("button", name="Next lesson").click()
    wait_for_lesson(visitor, "Lesson 2 of")
