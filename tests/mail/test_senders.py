import hashlib
import re
from datetime import timedelta
from email.utils import parseaddr

import pytest
from django.core.management import call_command
from django.utils import timezone

from pbem.mail import bounces, inbox, senders
from pbem.mail.wire import domain_keys
from pbem.mailbox.models import Mail, Token
from pbem.matches.models import Notice
from tests.mail.correspondence import (
    BLUE,
    RED,
    addressed,
    answer,
    by_recipient,
    post,
    reply,
    reply_address,
    sent,
    status_of,
    text_of,
)
from tests.mail.signing import Keyholder, domain_key, stand_in_dns
from tests.mail.words import mail
from tests.matches import playing

WORK = "red@work.example.org"


def test_another_address_counts_once_the_registered_one_approves(match, laying):
    asked = answer(laying[RED], "lay 0701", sender=WORK)
    approval = re.search(r"approve \w+", text_of(asked))[0]
    assert asked["To"] == RED
    assert post(reply(laying[RED], approval, sender="thief@example.org"))[0]["To"] == RED
    assert post(reply(laying[RED], "lay 0702", sender=WORK)) == []
    assert status_of(answer(asked, "approve aaaaaaaaaa")) == "refused"
    assert not match.seat("a").sealed
    assert {each["To"] for each in post(reply(asked, approval))} == {RED}
    assert playing.window(match, "a").briefing.queued == ["lay 0702"]
    assert sorted(match.seat("a").player.addresses.values_list("email", flat=True)) == [RED, WORK]


def from_strangers(report, count):
    return [each for n in range(count) for each in post(reply(report, "resign", sender=f"thief{n}@example.net"))]


def test_the_player_is_still_asked_after_five_other_addresses(match, laying):
    assert len(from_strangers(laying[RED], 5)) == 5
    asked = answer(laying[RED], "lay 0701", sender=WORK)
    post(reply(asked, re.search(r"approve \w+", text_of(asked))[0]))
    assert playing.window(match, "a").briefing.queued == ["lay 0701"]


def test_many_new_addresses_are_asked_about_in_one_mail(match, laying, monkeypatch):
    monkeypatch.setattr(senders, "MOST_QUESTIONS_A_DAY", 2)
    assert len(from_strangers(laying[RED], 4)) == 2
    assert post(reply(laying[RED], "lay 0701", sender=WORK)) == []
    Notice.objects.update(due=timezone.now())
    (asked,) = sent()
    post(reply(asked, re.search(rf"{WORK}: (approve \w+)", text_of(asked))[1]))
    assert playing.window(match, "a").briefing.queued == ["lay 0701"]
    assert match.seat("a").player.addresses.count() == 2


def test_a_full_hold_is_reported_and_does_not_block_a_later_report(laying, moving, monkeypatch):
    monkeypatch.setattr(senders, "MOST_HELD", 2)
    assert ["not kept" in text_of(each) for each in from_strangers(laying[RED], 4)] == [False, False, True]
    assert WORK in answer(moving, "pass", sender=WORK)["Subject"]


def test_the_host_hears_of_a_new_address_when_the_old_one_bounces(laying, monkeypatch):
    bounces.mark(RED, "5.1.1")
    sent()
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "host@example.org")
    told = text_of(by_recipient(post(reply(laying[RED], "lay 0701", sender=WORK)))["host@example.org"])
    assert (WORK in told, "0701" in told, "approve" in told) == (True, False, False)


@pytest.mark.parametrize("typed", ["set address {0}", "Set address {0}.", "set address {0}<mailto:{0}>"])
def test_reports_move_to_an_approved_address_and_to_no_other(laying, typed):
    new = "red_1.x+games@work.example.org"
    asked = answer(laying[RED], "status", sender=new)
    for address in (new, BLUE):
        assert "not one of your addresses" in text_of(answer(laying[RED], typed.format(address)))
    post(reply(asked, re.search(r"approve \w+", text_of(asked))[0]))
    proof = by_recipient(post(reply(laying[RED], typed.format(new), sender=new)))[new]
    assert answer(laying[RED], "move-reports aaaaaaaaaa", sender=new)["To"] == RED
    code = re.search(r"move-reports\s+(\w+)", text_of(proof))[1]
    told = by_recipient(post(reply(proof, f"move-reports {code}", to=parseaddr(proof["From"])[1])))
    assert {to: f"now go to {new}" in " ".join(text_of(each).split()) for to, each in told.items()} == {
        RED: True,
        new: True,
    }
    assert answer(laying[RED], "lay 0701")["To"] == new


@pytest.fixture
def holder(laying):
    holder, message = Keyholder(), reply(laying[RED], "pgp on")
    message.add_attachment(holder.public, filename="key.asc")
    assert "not signed" in text_of(post(message)[0])
    message = reply(laying[RED], holder.inline("pgp on"))
    message.add_attachment(holder.public.encode(), "application", "pgp-keys", filename="key.asc")
    assert "only mail signed with the key" in text_of(post(message)[0])
    return holder


def pgp_mime(report, signed, name):
    return f"From: {RED}\r\nTo: {reply_address(report)}\r\nMessage-ID: <{name}@example.org>\r\n".encode() + signed


def test_with_a_key_only_signed_mail_counts_and_its_hash_is_recorded(match, laying, holder):
    for text in ("lay 0701", "pgp off", Keyholder().inline("lay 0701")):
        assert status_of(answer(laying[RED], text)) == "refused"
    raw = pgp_mime(laying[RED], holder.mime("accept"), 1)
    assert status_of(post(raw)[0]) == "waiting"
    assert hashlib.sha256(raw).hexdigest().encode() in playing.window(match, "a").export()
    assert inbox.raw_of(Mail.objects.latest("pk")) == raw
    answer(laying[RED], holder.inline("pgp off"))
    assert status_of(answer(laying[RED], "lay 0702")) == "waiting"


def test_an_old_signed_mail_cannot_be_used_again(laying, holder):
    inline, detached = holder.inline("lay 0701"), holder.mime("lay 0702")
    answer(laying[RED], inline)
    post(pgp_mime(laying[RED], detached, 1))
    assert "used before" in text_of(answer(laying[RED], inline.replace("0701\n", "0701  \n")))
    assert "used before" in text_of(post(pgp_mime(laying[RED], detached, 2))[0])
    Token.objects.update(created=timezone.now() + timedelta(hours=1))
    assert "older than the mail" in text_of(answer(laying[RED], holder.inline("resign")))


def test_the_host_can_remove_a_lost_key(laying, holder):
    call_command("mail", "forget-key", RED)
    assert status_of(answer(laying[RED], "lay 0701")) == "waiting"


def test_a_host_may_require_dkim_and_a_dns_outage_only_delays(match, laying, monkeypatch):
    def signed(domain):
        return domain_keys.sign(addressed(mail("lay 0701"), laying[RED]).as_bytes(), domain, "club", domain_key()[0])

    def no_answer(name):
        raise domain_keys.NoAnswer

    monkeypatch.setenv("PBEM_REQUIRE_DKIM", "yes")
    monkeypatch.setattr(domain_keys, "look_up", stand_in_dns)
    assert "DKIM" in text_of(answer(laying[RED], "lay 0701"))
    assert "DKIM" in text_of(post(signed("example.net"))[0])
    monkeypatch.setattr(domain_keys, "look_up", no_answer)
    assert post(signed("example.org")) == []
    monkeypatch.setattr(domain_keys, "look_up", stand_in_dns)
    Mail.objects.update(due=timezone.now())
    assert [status_of(each) for each in sent()] == ["waiting"]
    assert match.seat("a").sealed
