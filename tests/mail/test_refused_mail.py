"""A refusal that is not about the address loses no mail, blames no player, and reaches the host."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from pbem.accounts.models import Address
from pbem.clocks.models import Clock, Stop
from pbem.hosting.health import gauges
from pbem.mail import inbox
from pbem.mail.wire import domain_keys
from pbem.matches import jobs
from pbem.matches.models import Notice
from tests.mail.correspondence import BLUE, RED, opened, reply, text_of
from tests.mail.servers import Postbox
from tests.mail.signing import domain_key, stand_in_dns
from tests.matches.playing import send, started

HOST = "host@example.org"


@pytest.fixture
def postbox(db, monkeypatch):
    with Postbox() as server:
        monkeypatch.setenv("PBEM_SMTP_URL", server.url())
        monkeypatch.setenv("PBEM_HOST_ADDRESS", HOST)
        yield server


@pytest.fixture
def timed(postbox):
    """A match with a clock, whose first reports are not yet sent."""
    match = started(door="mail", clock={"kind": "fixed", "hours": 48})
    Notice.objects.exclude(status="your-move").delete()
    return match


def retry():
    Notice.objects.update(due=timezone.now())
    Clock.objects.filter(started=None).exclude(wake=None).update(wake=timezone.now())
    jobs.settle()


def mails_to(postbox, address):
    return [opened(raw) for recipients, raw in postbox.mails if recipients == [address]]


def is_anyone_blamed():
    return Address.objects.filter(bouncing_since__isnull=False).exists()


def running_clocks():
    return Clock.objects.exclude(started=None).count()


@pytest.mark.parametrize(
    "refusal", ["550 Mailbox unavailable. Try again later", "553 5.1.8 Domain not found", "504 5.5.2 Need a full name"]
)
def test_a_fault_of_ours_keeps_the_mail_and_the_clock(timed, postbox, refusal):
    postbox.rcpt_refusal = refusal
    retry()
    retry()
    assert (postbox.mails, running_clocks(), is_anyone_blamed()) == ([], 0, False)
    postbox.rcpt_refusal = None
    retry()
    (news,) = mails_to(postbox, HOST)
    assert refusal in " ".join(text_of(news).split())
    assert (len(mails_to(postbox, RED)), len(mails_to(postbox, BLUE)), running_clocks()) == (1, 1, 2)


def test_the_host_hears_of_a_passing_fault_only_once_it_has_lasted(timed, postbox):
    postbox.rcpt_refusal = lambda address: address == RED and "450 4.2.0 Greylisted"
    retry()
    assert not mails_to(postbox, HOST)
    Notice.objects.update(created=timezone.now() - timedelta(hours=2))
    retry()
    retry()
    assert ["Greylisted" in text_of(news) for news in mails_to(postbox, HOST)] == [True]


@pytest.mark.parametrize("refusal", ["552 5.3.4 Message too big", "552 5.7.0 Blocked for its content"])
def test_a_report_that_is_refused_with_its_map_goes_as_text(timed, postbox, monkeypatch, tmp_path, refusal):
    (tmp_path / "dkim.pem").write_bytes(domain_key()[0])
    monkeypatch.setenv("PBEM_DKIM_KEY", str(tmp_path / "dkim.pem"))
    monkeypatch.setenv("PBEM_DKIM_SELECTOR", "club")
    monkeypatch.setenv("PBEM_TOKENS", "thread")
    postbox.refusal = lambda raw: b"image/png" in raw and refusal
    retry()
    (report,), (news,) = mails_to(postbox, RED), mails_to(postbox, HOST)
    assert (report.get_content_type(), report["X-PBEM-Status"], running_clocks()) == ("text/plain", "your-move", 2)
    assert "left out" in text_of(report)
    assert refusal in " ".join(text_of(news).split())
    assert all(domain_keys.is_aligned(raw, "referee@example.org", stand_in_dns) for _, raw in postbox.mails)
    inbox.receive(reply(report, "lay 0701").as_bytes())
    jobs.settle()
    assert timed.seat("a").sealed


def test_a_report_refused_in_every_form_is_given_up_and_holds_the_clock_until_it_goes(timed, postbox):
    offered = []
    postbox.refusal = lambda raw: b"Status: your-move" in raw and (offered.append(raw) or "552 5.7.0 Blocked")
    for _ in range(3):
        retry()
    assert (len(offered), running_clocks(), is_anyone_blamed()) == (4, 0, False)
    assert ["pbem mail retry" in text_of(news) for news in mails_to(postbox, HOST)] == [True]
    assert [(each.value, each.worrying) for each in gauges() if each.name == "refused_mails"] == [(2, True)]
    (note,) = mails_to(postbox, RED)
    postbox.refusal = None
    inbox.receive(reply(note, "resend").as_bytes())
    jobs.settle()
    retry()
    assert ("Here it is again" in text_of(mails_to(postbox, RED)[1]), running_clocks()) == (True, 1)
    call_command("mail", "retry")
    jobs.settle()
    assert (mails_to(postbox, BLUE)[-1]["X-PBEM-Status"], running_clocks()) == ("your-move", 2)


def bounce(report, refusal):
    head = f"From: mailer-daemon@example.org\nTo: referee@example.org\nIn-Reply-To: {report['Message-ID']}\n\n"
    inbox.receive(f"{head}The mail could not be delivered.\n\n<{RED}>: host mx.example.org said: {refusal}\n".encode())
    retry()


def test_a_bounce_for_size_has_the_same_news_sent_as_text(timed, postbox):
    retry()
    send(timed, "a", "lay 0701", door="mail")
    send(timed, "b", "lay 0101", door="mail")
    retry()
    report = mails_to(postbox, RED)[-1]
    bounce(report, "552 5.3.4 Message too big")
    again = mails_to(postbox, RED)[-1]
    assert (again.get_content_type(), is_anyone_blamed(), Stop.objects.count()) == ("text/plain", False, 0)
    assert text_of(again).startswith(text_of(report).rstrip())


def test_a_bounce_about_the_sender_holds_the_clock_and_is_not_retried_for_ever(timed, postbox):
    retry()
    for _ in range(7):
        bounce(mails_to(postbox, RED)[-1], "550 5.7.26 Unauthenticated mail is not accepted")
    assert (len(mails_to(postbox, RED)), is_anyone_blamed(), Stop.objects.count()) == (5, False, 1)
    assert ["5.7.26" in text_of(news) for news in mails_to(postbox, HOST)] == [True]
