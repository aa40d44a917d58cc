"""Headers as careless programs write them."""

import base64

import pytest

from pbem.mail import inbox
from pbem.mail.reader import mime
from tests.mail.correspondence import RED, reply_address, sent, status_of
from tests.matches import playing

SPELLINGS = [
    "{0} <{0}>",
    "{0}<{0}>",
    "other@example.net <{0}>",
    '"other@example.net" <{0}>',
    '"Red <other@example.net>, Major" <{0}>',
    "=?utf-8?q?other@example.net,_R=C3=A9d?= <{0}>",
    "{0} (or other@example.net)",
    "Player, Red <{0}>",
    "Red [Club] <{0}>",
    "Red :-( <{0}>",
    "Réd @ home <{0}>",
    '"Red <{0}>',
    '"Red "the Fox" Player" <{0}>',
    '"Red <{0}>"',
    "Red <{0}",
    "Red {0}",
    "Red <<{0}>>",
    "Red < {0} >;",
    "<{0}> Red",
    "'{0}'",
    "<mailto:{0}>",
    "{0}, {0},",
    "Players: {0};",
    "=?utf-8?q?Red_=3C{0}=3E?=",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_address_is_found(spelling):
    assert mime.addresses(mime.parse_headers(f"From: {spelling.format(RED)}\n\n".encode()), "From") == [RED]


def test_several_addresses_stay_several():
    head = mime.parse_headers(b"To: A <a@example.org>; b@example.org\nCc: <c@example.org> <d@example.org>\n\n")
    assert mime.addresses(head, "To", "Cc") == [f"{name}@example.org" for name in "abcd"]


@pytest.mark.parametrize("way", ["mailbox", "webhook"])
def test_a_reply_is_carried_out_whatever_its_headers(match, laying, client, settings, way):
    def by_webhook(raw):
        headers = {"Authorization": f"Basic {base64.b64encode(b'club:secret').decode()}"}
        client.post("/mail/inbound/postmark/", {"RawEmail": raw.decode()}, "application/json", headers=headers)

    settings.ANYMAIL = {"WEBHOOK_SECRET": "club:secret"}
    to = reply_address(laying[RED])
    heads = [f"From: {each.format(RED)}\nTo: {each.format(to)}" for each in SPELLINGS[:2] + SPELLINGS[-3:]]
    heads += [
        f"From: {RED}\nTo: undisclosed-recipients:;\nCc: <>, {to}",
        f"From: {RED}\nFrom: Red <{RED}>\nTo: {to.replace('+', '%2B')}",
    ]
    if way == "mailbox":  # Anymail parses a webhook's mail first, and takes these for the body
        heads += [f"From : {RED}\nTo : {to}", f"Subject: a line that was\nbadly folded\nFrom: {RED}\nTo: {to}"]
    names = ["<>", "<>", "", "", "<@>", "<[a]@b", "<a..b@.>", "<.a.@b..c> (é", "<a@b> <c@d>", "=?x?b?=?="]
    heads += [f"From: {RED}\nTo: {to}\nMessage-ID: {name}" for name in names]
    for number, head in enumerate(heads):
        order = f"lay 070{number % 2 + 1}"
        raw = f"{head}\nDate: day {number}\n\n{order}\n".replace("\n", "\r\n").encode()
        (by_webhook if way == "webhook" else inbox.receive)(raw)
        assert [status_of(each) for each in sent()] == ["waiting"], head
        assert playing.window(match, "a").briefing.queued == [order], head
