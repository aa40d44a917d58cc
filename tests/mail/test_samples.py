"""The samples, which are written in Fifth Corps' orders, through the command and through the live door."""

import contextlib
import json
import smtplib

import pytest
from django.core.management import CommandError, call_command

from games.kit.errors import Refused
from pbem.accounts.models import Address
from pbem.mail import door, services
from pbem.matches import referee
from tests.mail.correspondence import RED, by_recipient, reply_address, sent, text_of
from tests.mail.words import EXPECTED, SAMPLES, THREE_ORDERS, sample
from tests.matches import playing
from tests.servers import free_port

BOUNCES = ("21", "38")


@pytest.mark.parametrize("name", EXPECTED)
def test_pbem_mail_read(name, capsys):
    with pytest.raises(CommandError) if EXPECTED[name]["kind"] == "refused" else contextlib.nullcontext():
        call_command("mail", "read", str(SAMPLES / name), "--game", "fifth-corps", "--json")
    found = json.loads(capsys.readouterr().out)
    assert found["kind"] == EXPECTED[name]["kind"]
    assert found.get("delivery") == EXPECTED[name].get("delivery")
    assert found["orders"] == (THREE_ORDERS if found["kind"] == "orders" else [])


def test_pbem_mail_read_fails_on_a_mistyped_order(tmp_path, capsys):
    (tmp_path / "reply.eml").write_text("Subject: x\n\nmvoe 1/11 to 1738")
    with pytest.raises(CommandError, match='Did you mean "move"'):
        call_command("mail", "read", str(tmp_path / "reply.eml"), "--game", "fifth-corps", "--json")
    assert json.loads(capsys.readouterr().out)["kind"] == "refused"


@pytest.mark.slow
def test_the_live_door(transactional_db, monkeypatch):
    """The samples' units are not in play, so the orders are caught as they reach the referee."""

    def submit(seat, text, **_):
        submitted.append(text.splitlines())
        raise Refused("caught")

    playing.invited("fifth-corps", "rhein-main-raid")
    invitation, port = by_recipient(sent())[RED], free_port()
    monkeypatch.setattr(referee, "submit", submit)
    monkeypatch.setattr(door, "MOST_REFUSALS_IN_A_ROW", len(EXPECTED))
    stop = services.start("127.0.0.1", port)
    try:
        for name in sorted(EXPECTED, key=lambda name: (name[:2] in BOUNCES, name)):
            submitted, kind = [], EXPECTED[name]["kind"]
            raw = sample(name, reply_address(invitation), RED, invitation["Message-ID"])
            with smtplib.SMTP("127.0.0.1", port, "localhost") as client:
                client.sendmail("" if raw.startswith(b"Return-Path: <>") else RED, reply_address(invitation), raw)
            answers = [text_of(each) for each in sent()]
            assert submitted == ([THREE_ORDERS] if kind == "orders" else []), name
            words = {"orders": "caught", "empty": "no orders", "refused": "== Why =="}.get(kind)
            assert [words in each for each in answers] == [True] * bool(words), name
            assert Address.objects.filter(bouncing_since__isnull=False).exists() == (name[:2] in BOUNCES), name
    finally:
        stop()
