"""Tokens, the account, paging, throttling, ETags, idempotency keys and malformed requests."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from pbem.accounts.models import Address, ApiToken, KeptAnswer, Player
from pbem.accounts.tokens import MOST_TOKENS
from pbem.matches import chat
from tests.api.calling import Caller
from tests.mail.correspondence import sent, text_of
from tests.matches.playing import player

pytestmark = pytest.mark.django_db


def status_with(token):
    return Client().get("/api/v1/account/", headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_is_shown_once_kept_as_a_hash_and_revoked(client):
    client.force_login(player("red"))
    token = re.search("pbem_[0-9a-f]{64}", client.post("/account/tokens/", {"name": "<i>bot"}).text)[0]
    listed = client.get("/account/tokens/").text
    assert (token in listed, "&lt;i&gt;bot" in listed, status_with(token)) == (False, True, 200)
    row = ApiToken.objects.values().get()
    assert row["used"]
    assert token[5:] not in str(row)
    assert status_with(row["hash"]) == 401
    client.post(f"/account/tokens/{row['id']}/revoke/")
    assert status_with(token) == 401


def test_tokens_need_a_name_and_are_limited(client):
    client.force_login(player("red"))
    names = ["", "two\nlines", "x" * 61, *["bot"] * (MOST_TOKENS + 1)]
    statuses = [client.post("/account/tokens/", {"name": name}).status_code for name in names]
    assert statuses == [400] * 3 + [200] * MOST_TOKENS + [400]


def test_the_host_makes_a_token_which_dies_with_the_account():
    call_command("token", "bot@example.org", stdout=(out := io.StringIO()))
    assert status_with(out.getvalue().strip()) == 200
    Player.objects.update(is_active=False)
    assert status_with(out.getvalue().strip()) == 401


def test_settings_change_one_at_a_time_and_are_checked():
    red = Caller("red")
    red.ok("patch", "/account/", {"name": "Zoë", "text_only": True})
    profile = red.ok("patch", "/account/", {"time_zone": "Europe/Oslo"})
    assert (profile["name"], profile["text_only"], profile["time_zone"]) == ("Zoë", True, "Europe/Oslo")
    for wrong in ({"name": "a\nBcc: x"}, {"name": ""}, {"time_zone": "Mars"}, {"email": "blue@example.org"}):
        assert red.refusal("patch", "/account/", wrong)[0] == 422
    assert red.get("/account/") == profile


def test_an_address_is_proved_by_its_link_then_preferred(client):
    red = Caller("red")
    red.post("/account/addresses/", email="other@example.org")
    assert Address.objects.count() == 1
    client.force_login(red.player)
    client.post(re.search(r"/sign-in/\S+", text_of(sent()[0]))[0])
    other, first = red.ok("patch", "/account/", {"email": "other@example.org"})["addresses"]
    assert red.refusal("delete", f"/account/addresses/{other['id']}/")[0] == 422
    red.ok("delete", f"/account/addresses/{first['id']}/")
    assert red.get("/account/")["addresses"] == [other]


def test_pages_lead_through_the_whole_list(match, red):
    for number in range(5):
        chat.say(match.seat("b"), str(number))
    path, pages = "chat/?limit=2", []
    while path:
        page = red.get(path)
        pages.append([line["text"] for line in page["results"]])
        path = page["next"] and page["next"].partition("/api/v1")[2]
    assert (pages, page["count"]) == ([["0", "1"], ["2", "3"], ["4"]], 5)
    assert red.refusal("get", "chat/?limit=501")[0] == 400


def test_the_rate_is_a_setting_and_counts_by_player(settings):
    settings.PBEM_API_RATE = "2/hour"
    first, second, blue = Caller("red"), Caller("red"), Caller("blue")
    answers = [caller.request("get", "/account/") for caller in (first, second, first, blue)]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]
    assert 0 < int(answers[2]["Retry-After"]) <= 3600
    forwarded = [Caller().request("get", "/", X_Forwarded_For=f"caller-{n}").status_code for n in range(3)]
    assert forwarded == [200, 200, 429]


def test_an_etag_holds_until_the_viewer_has_news(red, blue):
    tag = red.request("get", "view/")["ETag"]
    blue.order("lay 0101\nstanding defence stand")
    unchanged = red.request("get", "view/", If_None_Match=tag)
    assert (unchanged.status_code, unchanged.content, unchanged["ETag"]) == (304, b"", tag)
    red.order("pass")
    assert red.request("get", "view/", If_None_Match=tag).status_code == 200


def test_a_retry_gets_its_first_answer_even_after_the_step(match, red, blue):
    blue.order("pass")
    body = {"text": "lay 0702", "question": 1}
    first, entries = red.ok("post", "orders/", body, Idempotency_Key="k"), match.entries.count()
    assert red.ok("post", "orders/", body, Idempotency_Key="k") == first
    assert match.entries.count() == entries
    assert red.refusal("post", "orders/", {"text": "done", "question": 2}, Idempotency_Key="k")[0] == 409
    assert b"0702" not in bytes(KeptAnswer.objects.get().ciphertext)


def test_an_idempotency_key_is_the_players_own_survives_a_refusal_and_lapses(red, blue):
    assert red.refusal("post", "chat/", {"text": " "}, Idempotency_Key="k")[0] == 422
    for caller in (red, blue, red):
        caller.ok("post", "chat/", {"text": "hello"}, Idempotency_Key="k")
    assert [line["side"] for line in red.get("chat/")["results"]] == ["a", "b"]
    KeptAnswer.objects.update(created=timezone.now() - timedelta(days=2))
    red.ok("post", "chat/", {"text": "hello"}, Idempotency_Key="k")
    assert (red.get("chat/")["count"], KeptAnswer.objects.count()) == (3, 1)


@pytest.mark.django_db(transaction=True)
def test_retries_that_race_count_once(red):
    def say(_):
        headers = {"Authorization": f"Bearer {red.token}", "Idempotency-Key": "k"}
        response = Client().post(
            f"/api/v1/matches/{red.match}/chat/", {"text": "hi"}, "application/json", headers=headers
        )
        connection.close()
        return response.status_code, response.content

    with ThreadPoolExecutor(4) as pool:
        ((status, _),) = set(pool.map(say, range(4)))
    assert (status, red.get("chat/")["count"]) == (201, 1)


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b'{"text": "a", "txet": 1}', 400, "txet"),
        (b'{"text": 3}', 400, "$.text"),
        (b"", 400, "text"),
        (b"[]", 400, "object"),
        (b'{"text": "\\u0000"}', 400, "NUL"),
        (b'{"text": "\\ud800"}', 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (b" " * 2_100_000, 413, "2 MB"),
        (b" " * 3_000_000, 413, "2 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_body_is_named(red, content, status, words):
    found, detail = red.refusal("put", "notes/", content)
    assert (found, words in detail) == (status, True)


def test_text_that_only_looks_like_a_nul_is_kept(red):
    red.ok("put", "notes/", {"text": "\\u0000"})
    assert red.get("notes/")["text"] == "\\u0000"


def test_the_document_is_valid_openapi():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    operations = [each for path in Caller().get("/schema/")["paths"].values() for each in path.values()]
    assert all(operation.get("description") for operation in operations)
