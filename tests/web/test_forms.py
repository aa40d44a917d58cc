"""Every form acts once, redirects, and keeps what was typed if it is refused."""

import copy
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from pbem.accounts.links import sign_in_url
from pbem.accounts.models import ApiToken, KeptAnswer
from pbem.matches.models import Match
from pbem.web.refilling import refilled
from pbem.web.views import keys
from tests.matches.playing import player
from tests.web.clients import new_client
from tests.web.filling import form_with, forms_in
from tests.web.guarding import World
from tests.web.test_guards import ROUTES, named

pytestmark = pytest.mark.django_db
TOKENS = "/account/tokens/"


def browser_of(who=None):
    client = new_client(enforce_csrf_checks=True)
    if who:
        client.force_login(who)
    return client


def twin_of(client):
    """The same browser, before any answer has changed its cookies."""
    twin = browser_of()
    twin.cookies = copy.deepcopy(client.cookies)
    return twin


def posted_twice(client, form, **more):
    """Post, post again as a double click does, and check that the second post only repeats the first's redirect."""
    twin = twin_of(client)
    first = form.post(client, **more)
    with CaptureQueriesContext(connection) as queries:
        second = form.post(twin, **more)
    assert (first.status_code, second.status_code) == (302, 302), (form.action, more)
    assert first["Location"] == second["Location"]
    assert [each.value for each in first.cookies.values()] == [each.value for each in second.cookies.values()]
    assert [query["sql"] for query in queries if "api_keptanswer" not in query["sql"]] == []
    return first


def test_every_form_in_every_template_has_the_tag_that_gives_it_a_key():
    forms = [
        (path.name, form)
        for path in Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html")
        for form in re.findall(r"<form[^>]*method=.post.*?</form>", path.read_text(), re.DOTALL | re.IGNORECASE)
    ]
    assert len(forms) > 50
    assert [name for name, form in forms if "{% csrf_token %}" not in form] == []


def test_every_button_of_every_page_acts_once_and_a_refusal_keeps_what_was_typed():
    world, tried, kept = World.build(), set(), 0
    nonsense = 'not <b>"right"</b> &amp;\x07 ' + "x" * 9000
    paths = [route.path for route in ROUTES if route.method == "get" and "api" not in route.name]
    for path in [*paths, lambda world: TOKENS]:
        with transaction.atomic():
            client = browser_of(world.owner)
            page = client.get(path(world))
            for form in forms_in(page) if "html" in page["Content-Type"] else []:
                for button in form.buttons:
                    if (which := (form.fields["form_key"][0][:8], str(button))) in tried:
                        continue
                    tried.add(which)
                    for typed in ({}, dict.fromkeys(form.typed, nonsense))[: 1 + bool(form.typed)]:
                        with transaction.atomic():
                            pressing = twin_of(client)
                            answer = posted_twice(pressing, form, **button, **typed)
                            if typed and "form_answer" in answer.cookies:
                                shown = forms_in(pressing.get(answer["Location"]))
                                assert any(
                                    all(each.fields.get(name) == [nonsense] for name in typed) for each in shown
                                ), (form.action, button)
                                kept += 1
                            transaction.set_rollback(True)
            transaction.set_rollback(True)
    assert len(tried) > 30
    assert kept > 10


def test_every_route_that_takes_a_form_answers_a_repeat_without_acting():
    world = World.build()
    takes_json = ("packs:paint", "packs:fit", "packs:propose-terrain", "packs:choose-picture")
    for route in (route for route in ROUTES if route.method == "post" and route.name not in takes_json):
        with transaction.atomic():
            client, path = browser_of(world.owner), route.path(world)
            form = form_with(client.get(TOKENS), "name")
            form.action, form.fields = path, {name: form.fields[name] for name in ("csrfmiddlewaretoken", "form_key")}
            with transaction.atomic():
                plain = twin_of(client).post(
                    path, route.data | {"csrfmiddlewaretoken": form.fields["csrfmiddlewaretoken"]}
                )
                transaction.set_rollback(True)
            assert plain.status_code == route.statuses[0], named(route)
            if "json" not in plain["Content-Type"] and plain.status_code != 404:
                posted_twice(client, form, **route.data)
            transaction.set_rollback(True)


def test_a_token_is_made_once_shown_once_and_not_stored():
    client = browser_of(player("red"))
    posted_twice(client, form_with(client.get(TOKENS), "name"), name="bot")
    token = re.search(r"pbem_\w{64}", client.get(TOKENS).text)[0]
    assert token not in client.get(TOKENS).text
    assert ApiToken.objects.count() == 1
    assert token.encode() not in bytes(KeptAnswer.objects.get().ciphertext)


def test_a_kept_page_is_not_shown_after_signing_out():
    client = browser_of(player("red"))
    form = form_with(client.get(TOKENS), "name")
    form.post(client, name="bot")
    del client.cookies[settings.SESSION_COOKIE_NAME]
    assert client.get(TOKENS).status_code == 302
    assert "pbem_" not in form.post(client, follow=True, name="bot").text


@pytest.mark.parametrize("first_answer_arrived", [False, True])
def test_a_sign_in_link_that_is_pressed_twice_signs_in(first_answer_arrived):
    client = browser_of()
    form, twin = form_with(client.get(sign_in_url(player("red"))), "time_zone"), twin_of(client)
    form.post(client)
    again = client if first_answer_arrived else twin
    assert form.post(again).status_code == 302
    assert again.get("/account/").status_code == 200


def test_another_browser_cannot_repeat_a_sign_in():
    client, other = browser_of(), browser_of()
    form = form_with(client.get(sign_in_url(player("red"))), "time_zone")
    form.post(client)
    other.get("/sign-in/")
    assert form.post(other).status_code == 403
    assert other.get("/account/").status_code == 302


def test_other_words_a_fresh_form_and_a_script_without_a_key_all_act():
    client = browser_of(player("red"))
    form = form_with(client.get(TOKENS), "name")
    form.post(client, name="bot")
    form.post(client, follow=True, name="other")
    form_with(client.get(TOKENS), "name").post(client, name="bot")
    del form.fields["form_key"]
    assert all("pbem_" in form.post(client, name="bot").text for _ in range(2))
    assert ApiToken.objects.count() == 5


def test_a_fault_leaves_the_form_usable(monkeypatch):
    client = browser_of(player("red"))
    client.raise_request_exception = False
    form = form_with(client.get(TOKENS), "name")
    with monkeypatch.context() as broken:
        broken.setattr(keys, "new_token", None)
        assert form.post(client, name="bot").status_code == 500
    assert "pbem_" in form.post(client, follow=True, name="bot").text


def test_a_form_whose_server_died_is_not_done_again():
    client = browser_of(player("red"))
    form = form_with(client.get(TOKENS), "name")
    form.post(client, name="bot")
    KeptAnswer.objects.update(ciphertext=b"", created=timezone.now() - timedelta(minutes=5))
    again = form.post(client, name="bot")
    assert (again.status_code, "sent already" in again.text, ApiToken.objects.count()) == (409, True, 1)


@pytest.mark.django_db(transaction=True)
def test_a_repeat_that_overlaps_waits_and_nobody_else_does(monkeypatch):
    client, begun, go_on, make = browser_of(player("red")), threading.Event(), threading.Event(), keys.new_token
    form = form_with(client.get(TOKENS), "name")

    def slowly(*given):
        begun.set()
        assert go_on.wait(30)
        return make(*given)

    def press():
        try:
            return re.search(r"pbem_\w{64}", form.post(twin_of(client), follow=True, name="bot").text)[0]
        finally:
            connection.close()

    monkeypatch.setattr(keys, "new_token", slowly)
    with ThreadPoolExecutor() as pool:
        presses = [pool.submit(press) for _ in range(3)]
        assert begun.wait(30)
        other = browser_of(player("blue"))
        form_with(other.get("/new/ambush/"), "scenario").post(other, opponent="staff")
        assert (Match.objects.count(), any(each.done() for each in presses)) == (1, False)
        go_on.set()
        assert len({each.result() for each in presses}) == 1
    assert ApiToken.objects.count() == 1


def test_only_the_refused_form_of_a_loop_is_filled_in_and_unfolded():
    form = """<details><form method="post"><input type="hidden" name="form_key" value="here.new">
        <input type="hidden" name="row" value="{}"><input name="words" value="old"><textarea name="text">old</textarea>
        <select name="pick"><option selected>one</option><option value="2">two</option></select>
        <input type="checkbox" name="off" checked><input type="checkbox" name="on"></form></details>"""
    typed = {"words": ['"><b>'], "text": ["\n</textarea>é"], "pick": ["2"], "on": ["on"]}
    html = refilled(form.format(1) + form.format(2), {"form_key": ["here.old"], "row": ["2"]} | typed)
    page = browser_of().get("/sign-in/")
    page.content = html
    first, second = forms_in(page)
    assert (first.fields["words"], first.fields["pick"], "off" in first.fields) == (["old"], ["one"], True)
    assert second.fields == {"form_key": ["here.new"], "row": ["2"]} | typed
    assert re.findall("<details[^>]*>", html) == ["<details>", '<details open="">']
