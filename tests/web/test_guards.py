"""Every route, tried as its owner, the opponent, a stranger and nobody."""

from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve

from pbem.matches.models import Match
from tests.web.clients import new_client
from tests.web.guarding import SAID, SECRETS, SIGN_IN, World

pytestmark = pytest.mark.django_db

TABLES = [
    import_module(f"tests.{path.parent.name}.routes") for path in sorted(Path(__file__).parents[1].glob("*/routes.py"))
]
ROUTES = [route for table in TABLES for route in table.ROUTES]
GUARDED_ELSEWHERE = {"api", "keys"}
"""These namespaces have a table of their own, in tests/api/test_guards.py."""
WEB = [route for route in ROUTES if route.name.startswith("web:")]


def named(route):
    return f"{route.method} {route.name}"


def every_route(patterns, namespace=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from every_route(
                pattern.url_patterns, f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            )
        else:
            yield namespace + (pattern.name or str(pattern.pattern))


def tried(route, world, who, **client_options):
    """The status, and all that the response holds. Whatever the request did is undone."""
    with transaction.atomic():
        client, path = new_client(**client_options), route.path(world)
        if who:
            client.force_login(who)
        response = getattr(client, route.method)(path, route.data or None)
        body = response.getvalue()
        transaction.set_rollback(True)
    assert (
        resolve(response.wsgi_request.path).view_name == route.name or not resolve(response.wsgi_request.path).url_name
    )
    assert "default-src" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    to_sign_in = response.status_code == 302 and response["Location"].startswith("/sign-in/?")
    return SIGN_IN if to_sign_in else response.status_code, f"{response.headers} {body.decode(errors='replace')}"


@pytest.fixture
def world():
    return World.build()


def test_no_route_is_left_out():
    routes = {name for name in every_route(get_resolver().url_patterns) if name.split(":")[0] not in GUARDED_ELSEWHERE}
    assert routes - {route.name for route in ROUTES} == set()


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.__name__)
def test_each_visitor_gets_their_due_and_no_secret(table, world):
    for route in table.ROUTES:
        answers = [tried(route, world, who) for who in (world.owner, world.opponent, world.stranger, None)]
        assert tuple(status for status, _ in answers) == route.statuses, named(route)
        assert [secret for _, shown in answers[1:] for secret in SECRETS if secret in shown] == [], named(route)
        assert not any(SAID in shown for _, shown in answers[2:]), named(route)


def test_a_spectator_gets_their_due_and_no_secret(world):
    Match.objects.update(open_to_spectators=True)
    for route in (route for route in ROUTES if route.watched):
        status, shown = tried(route, world, None)
        assert status == route.watched, named(route)
        assert [secret for secret in (*SECRETS, SAID) if secret in shown] == [], named(route)


def test_the_secrets_are_there_to_be_found(world):
    shown = " ".join(tried(route, world, world.owner)[1] for route in WEB)
    assert [secret for secret in (*SECRETS, SAID) if secret not in shown] == []


def test_every_post_needs_its_csrf_token(world):
    posts = [route for route in ROUTES if route.method == "post" and not route.csrf_exempt]
    statuses = {route.name: tried(route, world, world.owner, enforce_csrf_checks=True)[0] for route in posts}
    assert statuses == dict.fromkeys(statuses, 403)


def test_a_match_that_is_hidden_looks_like_one_that_does_not_exist(world, client):
    client.force_login(world.stranger)
    assert client.get(f"/matches/{world.match.id}/").content == client.get("/matches/aaaaaaaaaa/").content
