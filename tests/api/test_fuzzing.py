"""Schemathesis, in process, over every operation of the document: valid requests and invalid ones."""

import socket
from collections import Counter

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from pbem.accounts.tokens import new_token
from tests.web.guarding import World

EXAMPLES = 8
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(db, settings, monkeypatch):
    def unreachable(*args, **kwargs):
        raise socket.gaierror("no made-up address is looked up or called")

    monkeypatch.setattr(socket, "getaddrinfo", unreachable)
    monkeypatch.setattr(socket.socket, "connect", unreachable)
    settings.PBEM_API_RATE = "100000/second"
    # As Django's own test client does, so that the test's transaction outlives a request.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def fuzz(operation, mode, world, token, statuses):
    real = {"code": world.match.id, "name": "ambush", "step": 2}

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def call(case):
        # A made-up name would never get past the 404, and nor would a made-up side.
        case.path_parameters = {name: real.get(name, value) for name, value in (case.path_parameters or {}).items()}
        if case.query and case.query.get("side") in ("b", "all"):
            del case.query["side"]
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {token}"})
            transaction.set_rollback(True)
        statuses[response.status_code] += 1
        case.validate_response(response, checks=CHECKS)

    try:
        call()
    except Unsatisfiable:
        # An operation that takes no input has no invalid request.
        if mode.value == "positive" or operation.body or operation.query:
            raise


@pytest.mark.slow
@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_gets_a_500_or_an_undocumented_answer(schema, mode):
    world, statuses = World.build(), Counter()
    token = new_token(world.owner, "fuzz")
    for operation in schema.get_all_operations():
        fuzz(operation.ok(), mode, world, token, statuses)
    print(len(schema), "operations:", dict(statuses))
    assert statuses[200 if mode.value == "positive" else 400] > 100
