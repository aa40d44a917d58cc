import pytest

from pbem.client.key import Key
from pbem.matches import referee
from pbem.matches.models import Match
from pbem.trust.signing import sign_order
from tests.mail.correspondence import BLUE, RED, answer, by_recipient, post, reply, sent, status_of, text_of
from tests.matches import playing


@pytest.fixture
def key():
    return Key()


@pytest.fixture
def match(db, key):
    match = playing.invited()
    referee.join(match.seat("a"), "red words", door="mail", key=key.public)
    referee.join(match.seat("b"), "blue words", door="mail")
    return playing.resolved(match)


def test_mail_says_how_to_drop_a_key_and_then_takes_orders(match):
    reports = by_recipient(sent())
    assert ["rekey none" in " ".join(text_of(reports[who]).split()) for who in (RED, BLUE)] == [True, False]
    assert status_of(answer(reports[RED], "lay 0702")) == "refused"
    assert "no longer signed" in " ".join(text_of(by_recipient(post(reply(reports[RED], "Rekey none")))[BLUE]).split())
    assert "You hold no key" in text_of(answer(reports[RED], "rekey none"))
    post(reply(reports[RED], "lay 0702"))
    assert match.seat("a").sealed


def test_mail_takes_a_new_key(match):
    new = Key().public
    post(reply(by_recipient(sent())[RED], f"rekey {new}"))
    assert Match.objects.get().ledger["parties"]["a"]["key"] == new


def test_signed_orders_count_once_and_unsigned_ones_not_at_all(red, key):
    signature = sign_order(key.seed, "a", "lay 0702", red.get("key/")["seen"], None)._asdict()
    assert red.refusal("post", "resign/")[0] == 422
    assert red.refusal("post", "orders/", {"text": "lay 0703", "question": 1, "signature": signature})[0] == 422
    sent_twice = [red.post("orders/", text="lay 0702", question=1, signature=signature) for _ in range(2)]
    assert [each["duplicate"] for each in sent_twice] == [False, True]


def test_pages_say_which_orders_were_signed(match, key, client):
    signature = sign_order(key.seed, "a", "lay 0702", match.ledger["head"], None)
    playing.send(match, "a", "lay 0702", signature=signature)
    client.force_login(playing.player("red"))
    assert "<strong>signed</strong>" in client.get(f"/matches/{match.id}/").text
    client.post(f"/matches/{match.id}/signing/rekey/")
    playing.send(match, "a", "lay 0703")
    assert "not signed" in client.get(f"/matches/{match.id}/").text
    lines = client.get(f"/matches/{match.id}/signing/").context["lines"]
    assert [line.how for line in lines] == ["Receipted only", "Key removed", "Signed by the player"]
