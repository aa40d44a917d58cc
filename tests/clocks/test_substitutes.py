import shutil

import pytest

from games.kit.errors import Refused
from pbem.accounts.tokens import new_token
from pbem.clocks import substitutes
from pbem.clocks.models import Clock
from pbem.matches import referee
from pbem.trust.checker import check
from pbem.trust.exports import read_export
from tests.mail.correspondence import BLUE, RED, answer, by_recipient, post, reply, sent, text_of
from tests.matches.playing import player, send, started, window

pytestmark = pytest.mark.django_db
SUB = "sub@example.org"


@pytest.fixture
def match(settings):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    return started(door="mail", clock={"kind": "fixed", "hours": 48})


def hand(match, side, name):
    substitutes.offer(match.seat(side), player(name).email)
    substitutes.accept(player(name), match.id)


def test_by_mail_and_the_old_reply_address_token_and_key_stop_working(match, client):
    old = by_recipient(sent())[RED]
    referee.rekey(match.seat("a"), "ab" * 32)
    bearer = {"Authorization": f"Bearer {new_token(player('red'), 'mine')}"}
    sent()
    asked = by_recipient(post(reply(old, f"Substitute {SUB}")))[SUB]
    assert client.get(f"/api/v1/matches/{match.id}/", headers=bearer).status_code == 200
    told = post(reply(asked, f"substitute accept {match.id}"))
    assert all("sub takes over Red from red" in text_of(by_recipient(told)[each]) for each in (RED, BLUE))
    (report,) = (each for each in told if each["To"] == SUB)

    post(reply(old, "lay 0702"))
    assert not match.seat("a").sealed
    assert client.get(f"/api/v1/matches/{match.id}/", headers=bearer).status_code == 404
    answer(report, "lay 0702")
    assert match.seat("a").sealed
    entries = [entry.body for entry in check(read_export(window(match, "b").export())).entries]
    assert [body.get("kind") or body["key"] for body in entries if body["type"] in ("act", "rekey")][1:] == [
        "substitution",
        None,
    ]


def test_on_the_web_and_through_the_api(match, client):
    client.force_login(player("red"))
    client.post(f"/matches/{match.id}/substitute/", {"address": SUB})
    assert "Withdraw the offer" in client.get(f"/matches/{match.id}/about/").text
    client.force_login(player("sub"))
    assert "red asks you to take over" in client.get("/").text
    assert client.get(f"/matches/{match.id}/").status_code == 404
    client.post(f"/account/offers/{match.id}/", {"action": "accept"})
    client.post(f"/api/v1/matches/{match.id}/substitute/", {"address": RED}, "application/json")
    assert match.seat("a").player.name == "sub"
    client.force_login(player("red"))
    assert [each["offered_by"] for each in client.get("/api/v1/account/offers/").json()] == ["sub"]
    assert client.post(f"/api/v1/account/offers/{match.id}/").status_code == 204
    assert (match.seat("a").player.name, client.get("/api/v1/account/offers/").json()) == ("red", [])


def test_an_offer_that_is_replaced_withdrawn_or_declined_cannot_be_taken(match):
    endings = (
        lambda: substitutes.offer(match.seat("a"), "other@example.org"),
        lambda: substitutes.withdraw(match.seat("a")),
        lambda: substitutes.decline(player("sub"), match.id),
    )
    for end in endings:
        substitutes.offer(match.seat("a"), SUB)
        end()
        with pytest.raises(Refused, match="on offer to you"):
            substitutes.accept(player("sub"), match.id)
    substitutes.offer(match.seat("a"), SUB)
    with pytest.raises(Refused, match="5 substitutes a day"):
        substitutes.offer(match.seat("a"), SUB)


def test_nobody_sees_both_sides_or_gets_round_the_clock(match):
    send(match, "a", "lay 0702")
    with pytest.raises(Refused, match="blue already plays"):
        hand(match, "a", "blue")
    hand(match, "a", "sub")
    with pytest.raises(Refused, match="red has seen the other side"):
        hand(match, "b", "red")
    hand(match, "a", "red")
    with pytest.raises(Refused, match="change hands 2 times"):
        hand(match, "a", "sub")
    substitutes.offer(match.seat("b"), "late@example.org")
    Clock.objects.filter(seat=match.seat("b")).update(overdue=True)
    with pytest.raises(Refused, match="time has run out"):
        substitutes.accept(player("late"), match.id)
