from datetime import timedelta

import pytest
from django.utils import timezone

from pbem.accounts.models import Address, Player
from pbem.mail import bounces
from pbem.mail.wire import domain_keys
from pbem.matches import outbox, work
from pbem.matches.models import Notice
from pbem.reports.report import Remark
from tests.mail.correspondence import BLUE, RED, answer, opened, post, reply_address, sent, text_of
from tests.mail.servers import Postbox
from tests.mail.signing import domain_key, stand_in_dns
from tests.mail.words import sample

HOST = "host@example.org"


@pytest.fixture
def postbox(monkeypatch):
    with Postbox() as server:
        monkeypatch.setenv("PBEM_SMTP_URL", server.url())
        yield server


def retry():
    Notice.objects.update(due=timezone.now())
    work.settle()


def bouncing():
    return list(Address.objects.filter(bouncing_since__isnull=False).values_list("email", flat=True))


def test_a_quota_is_our_downtime_and_is_retried_ever_more_slowly(match, postbox):
    postbox.refusal, waits = "550 5.4.5 Daily user sending limit exceeded", []
    for _ in range(3):
        retry()
        waits.append(Notice.objects.earliest("pk").due - timezone.now())
    assert timedelta(0) < waits[0] < waits[1] < waits[2]
    postbox.refusal = None
    retry()
    assert ([recipients for recipients, _ in postbox.mails], bouncing()) == ([[RED], [BLUE]], [])


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_a_refused_password_is_our_downtime(match, postbox, monkeypatch):
    monkeypatch.setenv("PBEM_SMTP_URL", postbox.url("club:wrong@"))
    work.settle()
    assert {(each.state, "password" in each.error) for each in Notice.objects.all()} == {("due", True)}
    assert not bouncing()


def test_a_resend_is_the_same_mail(match, postbox):
    work.settle()
    Notice.objects.update(state="due")
    retry()
    names = [(opened(raw)["Message-ID"], opened(raw)["Reply-To"]) for _, raw in postbox.mails]
    assert names[:2] == names[2:]
    assert names[0] != names[1]


def test_the_sending_rate_is_capped(match, postbox, monkeypatch):
    monkeypatch.setenv("PBEM_MAILS_PER_HOUR", "1")
    work.settle()
    retry()
    assert len(postbox.mails) == 1
    Notice.objects.filter(state="sent").update(sent=timezone.now() - timedelta(minutes=61))
    retry()
    assert len(postbox.mails) == 2


def test_mail_can_be_signed_with_dkim(match, postbox, monkeypatch, tmp_path):
    (tmp_path / "dkim.pem").write_bytes(domain_key()[0])
    monkeypatch.setenv("PBEM_DKIM_KEY", str(tmp_path / "dkim.pem"))
    monkeypatch.setenv("PBEM_DKIM_SELECTOR", "club")
    work.settle()
    assert [domain_keys.is_aligned(raw, "referee@example.org", stand_in_dns) for _, raw in postbox.mails] == [True] * 2


def test_a_rejected_address_is_marked_and_not_tried_again(match, postbox):
    postbox.rcpt_refusal = "550 5.1.1 No such user"
    work.settle()
    assert (sorted(bouncing()), {each.state for each in Notice.objects.all()}) == ([BLUE, RED], {"failed"})


def test_a_bounce_marks_the_address_holds_the_clock_and_tells_the_host_once(moving, monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", HOST)
    bounce, red = sample("21-dsn-bounce.eml", reply_address(moving)), Player.objects.with_address(RED)
    (news,) = post(bounce)
    until = bounces.held_until(red)
    assert (news["To"], bouncing(), post(bounce)) == (HOST, [RED], [])
    assert "5.1.1" in text_of(news)
    assert "1638" not in text_of(news)
    assert timedelta(days=2) < until - timezone.now() <= bounces.HOLD
    answer(moving, "status")
    assert (bouncing(), bounces.held_until(red)) == ([], None)
    post(bounce)
    assert bounces.held_until(red) == until


def bounce_of(report, words):
    head = f"From: mailer-daemon@example.org\nTo: referee@example.org\nIn-Reply-To: {report['Message-ID']}\n\n"
    return (head + words).encode()


def test_a_bounce_is_traced_by_its_message_id_and_a_made_up_one_is_not_believed(moving):
    post(bounce_of({"Message-ID": f"<pbem.{'0' * 32}@example.org>"}, f"{RED}: no such user"))
    post(bounce_of(moving, "Delivery is delayed; we will keep trying."))
    assert not bouncing()
    post(bounce_of(moving, "No such user."))
    assert bouncing() == [RED]


def test_a_quota_that_comes_back_as_a_bounce_has_the_mail_sent_again(moving):
    assert post(bounce_of(moving, "You have reached a limit for sending mail. Your message was not sent.")) == []
    Notice.objects.update(due=timezone.now())
    assert ([each["Message-ID"] for each in sent()], bouncing()) == ([moving["Message-ID"]], [])


def test_users_text_stays_text_in_headers(match):
    sent()
    outbox.post(
        HOST, Remark(subject="Grüße\r\nBcc: spy@example.org", paragraphs=["x"], in_reply_to="<a@b>\r\nBcc: x@y")
    )
    (message,) = sent()
    assert (message["Subject"], message["Bcc"], message["Reply-To"]) == ("Grüße Bcc: spy@example.org", None, None)
