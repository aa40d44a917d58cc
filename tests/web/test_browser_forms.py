"""Double clicks and reloads in Chromium, with JavaScript and without."""

import json
import time

import pytest
from django.core.signals import request_started

from pbem.accounts.links import sign_in_url
from pbem.accounts.models import ApiToken
from pbem.clocks.terms import TimeControl
from pbem.clubs.models import Competition
from pbem.matches.models import Match
from tests.clubs.founding import club_of
from tests.matches.playing import player, started
from tests.web.browsing import DESKTOP

pytestmark = pytest.mark.system


@pytest.fixture(params=[True, False], ids=["scripts", "no-scripts"])
def page(request, visit):
    return visit(device=DESKTOP | {"java_script_enabled": request.param}).page


@pytest.fixture
def posts():
    """The paths posted to. The server is slow to answer each, so that a second click overlaps the first."""
    paths = []

    def note(environ, **signal):
        if environ["REQUEST_METHOD"] == "POST" and not environ["PATH_INFO"].endswith("/sketch/"):
            paths.append(environ["PATH_INFO"])
            time.sleep(1)

    request_started.connect(note)
    yield paths
    request_started.disconnect(note)


def open_link(page, path):
    page.goto("/sign-in/" + sign_in_url(player("red"), path).partition("/sign-in/")[2])


def sign_in(page, path):
    open_link(page, path)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()


def double_click(page, name, posts):
    """Click again once the first request is with the server, and wait for the page that follows."""
    button, before = page.get_by_role("button", name=name, exact=True), len(posts)
    button.hover()
    with page.expect_event("load"):
        for _ in range(2):
            page.mouse.down()
            page.mouse.up()
            while len(posts) == before:
                time.sleep(0.01)
    return len(posts) - before


def test_the_sign_in_link_a_match_an_event_more_time_and_a_token(page, posts):
    club = club_of("blue", secretary="red")
    match = started(clock=TimeControl.read({"kind": "fixed", "hours": "48"}).as_json())
    open_link(page, "/new/ambush/")
    assert double_click(page, "Sign in", posts) == 2

    page.locator("[name=opponent][value=staff]").check()
    assert double_click(page, page.locator("#new-match button.primary").inner_text(), posts) == 2
    assert Match.objects.exclude(pk=match.pk).get().pk in page.url

    page.goto(f"/clubs/{club.slug}/announce/?game=ambush")
    page.locator("[name=name]").fill("Spring")
    assert double_click(page, "Announce it", posts) == 2
    assert page.url.endswith(Competition.objects.get().get_absolute_url())

    page.goto(f"/matches/{match.id}/about/")
    assert double_click(page, "Give more time", posts) == 2
    assert match.entries.filter(body__contains='"extension"').count() == 1

    page.goto("/account/tokens/")
    page.locator("#name").fill("bot")
    assert double_click(page, "Make it", posts) == 2
    assert page.locator("#token").inner_text().startswith("pbem_")
    posts.clear()
    page.reload()
    assert (posts, ApiToken.objects.count(), page.locator("#token").count()) == ([], 1, 0)


def test_an_order_is_sent_once(page, posts):
    match = started()
    sign_in(page, f"/matches/{match.id}/")
    page.locator("#order-text").fill("standing defence stand")
    double_click(page, page.locator("#send").inner_text(), posts)
    bodies = map(json.loads, match.entries.values_list("body", flat=True))
    assert [body["side"] for body in bodies if body["type"] == "order"] == ["a"]


def test_a_refused_form_keeps_what_was_typed_and_a_reload_posts_nothing(page, posts):
    sign_in(page, "/new/ambush/")
    for path, field, typed in (
        ("/new/ambush/", "address", "blue@example"),
        ("/account/", "hours_before", "soon, please"),
    ):
        page.goto(path)
        box = page.locator(f"form:not(#data) [name={field}]")
        box.fill(typed)
        with page.expect_navigation():
            box.press("Enter")
        assert (page.locator(".message.error:visible").count(), box.input_value()) == (1, typed)
        posts.clear()
        page.reload()
        assert posts == []
