"""Every route of the API and of its pages, tried as its owner, the opponent, a stranger and nobody."""

from typing import NamedTuple

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from pbem.accounts.tokens import new_token
from pbem.api import urls
from pbem.matches import chat, referee
from pbem.matches.models import Match
from tests.api.calling import Caller, conform
from tests.matches.playing import send, started
from tests.web.guarding import SAID, SECRETS, World
from tests.web.test_guards import every_route

pytestmark = pytest.mark.django_db


class Row(NamedTuple):
    method: str
    name: str
    statuses: tuple
    """What the owner, the opponent, a stranger and nobody get."""
    body: dict | None = None
    watched: tuple | None = None
    """For a match's route: what a stranger and nobody get once it is open to spectators."""
    args: tuple = ()
    """The path's arguments after the match; a function gives one from the world."""


def own(method, name, status=200, body=None):
    return Row(method, f"api:{name}", (status, status, status, 401), body)


def public(name, *args):
    return Row("get", f"api:{name}", (200,) * 4, args=args)


def watchable(name, *args):
    return Row("get", f"api:{name}", (200, 200, 404, 401), None, (200, 200), args)


def seated(method, name, status=200, body=None, opponent=None):
    return Row(method, f"api:{name}", (status, opponent or status, 404, 401), body, (403, 401))


def token(world):
    return world.owner.api_tokens.create(name="a noted secret", hash="0").pk


def address(world):
    return world.owner.addresses.create(email="second@example.org").pk


MOVE = {"text": "move R1 to 0203", "question": 2}
ROWS = [
    own("post", "account-actions", body={"action": "keep-account"}),
    seated("post", "seat-actions", body={"action": "offer-seat", "address": "cy@example.org"}),
    *map(public, ("index", "schema", "games", "watchable")),
    public("game", "ambush"),
    *(public(name, "ambush") for name in ("syntax", "rules", "charts")),
    public("rule", "open-table", "dice"),
    watchable("match-charts"),
    *(own("get", name) for name in ("account", "tokens", "matches", "challenges")),
    own("patch", "account", body={"name": "Another"}),
    own("post", "addresses", 202, {"email": "new@example.org"}),
    own("post", "matches", 201, {"game": "ambush", "scenario": "village", "opponent": "staff"}),
    Row("delete", "api:address", (204, 404, 404, 401), args=(address,)),
    Row("delete", "api:token", (204, 404, 404, 401), args=(token,)),
    *map(watchable, ("match", "view", "board", "overlays", "map-png", "map-svg", "events", "rolls", "record")),
    watchable("scene", 2),
    *(seated("get", name) for name in ("staff-draft", "draft", "earlier-drafts", "standing", "chat", "notes", "key")),
    Row("post", "api:join", (422, 422, 404, 401), {}, (422, 401)),
    *(seated("post", name, 422, {}) for name in ("decline", "continue", "abandon")),
    *(seated("post", name, 201, {}) for name in ("rematch", "sandbox")),
    *(seated("post", name, body={}) for name in ("resign", "draw")),
    seated("delete", "draw"),
    seated("post", "options", body={"actor": "R1"}),
    seated("post", "preview", body={"text": MOVE["text"]}, opponent=422),
    seated("post", "orders", body=MOVE, opponent=422),
    seated("put", "draft", 204, MOVE),
    seated("post", "standing", body={"text": "standing defence hide"}),
    seated("post", "chat", 201, {"text": "words"}),
    seated("put", "notes", 204, {"text": "words"}),
    seated("put", "key", body={"key": None}),
    seated("post", "confirm-receipt", 422, {"receipt": "pbem1"}),
    Row("get", "keys:keyring", (200, 200, 200, 302)),
    Row("get", "keys:tokens", (200, 200, 200, 302)),
    Row("post", "keys:tokens", (200, 200, 200, 302), {"name": "bot"}),
    Row("post", "keys:revoke", (302, 404, 404, 302), args=(token,)),
    Row("get", "keys:signing", (200, 200, 404, 302), None, (200, 200)),
    Row("post", "keys:rekey", (302, 302, 404, 302), {}, (404, 404)),
]
API = [row for row in ROWS if row.name.startswith("api:")]
MATCH_GETS = [row for row in API if row.watched and row.method == "get"]


def tried(row, world, who, query="", session=False, **options):
    """The API is called with a token and a page with a session. Whatever the request did is undone."""
    is_api = row.name.startswith("api:")
    with transaction.atomic():
        args = [world.match.id] * bool(row.watched) + [each(world) if callable(each) else each for each in row.args]
        bearer = who and is_api and not session
        client = Client(headers={"Authorization": f"Bearer {new_token(who, 'guard')}"} if bearer else {}, **options)
        if who and not bearer:
            client.force_login(who)
        content = {"content_type": "application/json"} if is_api and row.method != "get" else {}
        response = getattr(client, row.method)(reverse(row.name, args=args) + query, row.body or {}, **content)
        transaction.set_rollback(True)
    assert "no-store" in response["Cache-Control"]
    return conform(response) if is_api else response


def found(secrets, *responses):
    shown = " ".join(f"{response.headers} {response.content.decode(errors='replace')}" for response in responses)
    return [secret for secret in secrets if secret in shown]


@pytest.fixture
def world():
    return World.build()


def test_no_route_or_method_is_left_out():
    everywhere = {name for name in every_route(get_resolver().url_patterns) if name.startswith(("api:", "keys:"))}
    assert {row.name for row in ROWS} == everywhere
    views = [each for group in (urls._api, urls._match) for each in group if each.callback]
    methods = {
        (method, f"api:{view.name}")
        for view in views
        for method in ("get", "post", "put", "patch", "delete")
        if hasattr(view.callback.cls, method)
    }
    assert {(row.method, row.name) for row in API} == methods


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.method} {row.name}")
def test_each_visitor_gets_their_due_and_no_secret(row, world):
    answers = [tried(row, world, who) for who in (world.owner, world.opponent, world.stranger, None)]
    assert tuple(answer.status_code for answer in answers) == row.statuses
    assert found(SECRETS, *answers[1:]) == found([SAID], *answers[2:]) == []
    if row.watched:
        Match.objects.update(open_to_spectators=True)
        watching = [tried(row, world, who) for who in (world.stranger, None)]
        assert tuple(answer.status_code for answer in watching) == row.watched
        assert found([*SECRETS, SAID], *watching) == []


def test_the_secrets_are_there_to_be_found(world):
    answers = [tried(row, world, world.owner) for row in API if row.method == "get"]
    assert found([*SECRETS, SAID], *answers) == [*SECRETS, SAID]


def test_nobody_gets_the_other_side_by_asking_for_it(world):
    Match.objects.update(open_to_spectators=True)
    for who in (world.opponent, world.stranger):
        assert {tried(row, world, who, "?side=a").status_code for row in API if row.watched} == {403}
    record = next(row for row in API if row.name == "api:record")
    assert {tried(record, world, world.opponent, f"?view={view}").status_code for view in ("a", "full")} == {422}


def test_a_session_changes_nothing_without_its_csrf_token(world):
    changes = [row for row in ROWS if row.method != "get"]
    assert {tried(row, world, world.owner, session=True, enforce_csrf_checks=True).status_code for row in changes} == {
        403
    }


def test_a_hidden_match_looks_like_one_that_does_not_exist(world):
    for caller in (Caller("nosy"), Caller()):
        assert caller.refusal("get", f"/matches/{world.match.id}/") == caller.refusal("get", "/matches/aaaaaaaaaa/")


def test_no_etag_moves_with_the_opponents_draft_or_notes(world):
    def tags():
        return [tried(row, world, world.opponent)["ETag"] for row in MATCH_GETS]

    before = tags()
    referee.save_draft(world.match.seat("a"), "another draft")
    chat.save_notes(world.match.seat("a"), "other notes")
    assert tags() == before


def test_matches_that_differ_only_in_a_secret_have_the_same_etags(world):
    """Only what holds the match's own name, hashes or chat may differ."""
    twin = World(started(), world.owner, world.opponent, world.stranger)
    send(twin.match, "a", "lay 0101")
    send(twin.match, "b", "pass")
    differing = {
        row.name
        for row in MATCH_GETS
        if tried(row, world, world.opponent)["ETag"] != tried(row, twin, world.opponent)["ETag"]
    }
    assert differing == {"api:match", "api:record", "api:key", "api:chat"}
