from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from pbem.accounts.models import Address, Player
from pbem.hosting.health import gauges
from pbem.mail import bounces
from pbem.mail.wire import domain_keys, smtp
from pbem.matches import chat, jobs, outbox, referee
from pbem.matches.models import ComposedMessage, Match, Notice
from pbem.reports.report import Remark
from tests.mail.correspondence import BLUE, RED, answer, held_until, opened, post, reply_address, sent, text_of
from tests.mail.servers import Postbox
from tests.mail.signing import domain_key, stand_in_dns
from tests.mail.words import sample
from tests.servers import free_port

HOST = "host@example.org"


@pytest.fixture
def postbox(monkeypatch):
    with Postbox() as server:
        monkeypatch.setenv("PBEM_SMTP_URL", server.url())
        yield server


def retry():
    Notice.objects.update(due=timezone.now())
    jobs.settle()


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
    jobs.settle()
    assert {(each.state, "password" in each.error) for each in Notice.objects.all()} == {("due", True)}
    assert not bouncing()


def test_a_resend_is_the_same_mail(match, postbox):
    jobs.settle()
    Notice.objects.update(state="due")
    retry()
    names = [(opened(raw)["Message-ID"], opened(raw)["Reply-To"]) for _, raw in postbox.mails]
    assert names[:2] == names[2:]
    assert names[0] != names[1]


def killed_after_sending(notice, monkeypatch):
    """The server takes the mail, and the process dies before it can note that."""
    hand_over = smtp.send

    def die(*arguments):
        hand_over(*arguments)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(smtp, "send", die)
        with pytest.raises(SystemExit):
            outbox.deliver(notice.pk)


def test_a_mail_sent_again_after_a_kill_is_the_same_and_marks_only_what_it_told(match, laying, postbox, monkeypatch):
    chat.say(match.seat("b"), "first words")
    notice = outbox.notify(match.seat("a"), Notice.Status.WAITING)
    killed_after_sending(notice, monkeypatch)
    assert b"first words" not in bytes(ComposedMessage.objects.get().ciphertext)
    chat.say(match.seat("b"), "second words")
    referee.submit(match.seat("a"), "lay 0701", door="web")
    referee.submit(match.seat("b"), "lay 0101", door="web")
    jobs.sweep(names=["resolve"])
    Notice.objects.filter(pk=notice.pk).update(due=timezone.now())
    outbox.deliver(notice.pk)
    first, second = postbox.mails
    assert first == second
    assert [line.text for line in chat.unmailed(match.seat("a"))] == ["second words"]
    assert match.seat("a").reported_to == notice.step < Match.objects.get().steps
    assert not ComposedMessage.objects.exists()


def test_a_stored_mail_does_not_go_to_an_address_that_the_player_has_left(match, laying, postbox, monkeypatch):
    killed_after_sending(outbox.notify(match.seat("a"), Notice.Status.WAITING), monkeypatch)
    Player.objects.filter(email=RED).update(email="new@example.org")
    retry()
    old, new = (opened(raw) for _, raw in postbox.mails)
    assert (postbox.mails[1][0], new["To"]) == (["new@example.org"], "new@example.org")
    assert old["Message-ID"] != new["Message-ID"]


def test_a_mail_that_reached_no_server_is_written_afresh(match, laying, postbox, monkeypatch):
    monkeypatch.setenv("PBEM_SMTP_URL", f"smtp://127.0.0.1:{free_port()}")
    outbox.notify(match.seat("a"), Notice.Status.WAITING)
    jobs.settle()
    chat.say(match.seat("b"), "later words")
    monkeypatch.setenv("PBEM_SMTP_URL", postbox.url())
    retry()
    assert ["later words" in text_of(opened(raw)) for _, raw in postbox.mails] == [True]


def test_a_mail_that_is_written_anew_with_other_words_has_another_message_id(match, moving):
    post(bounce_of(moving, "You have reached a limit for sending mail. Your message was not sent."))
    chat.say(match.seat("b"), "later words")
    Notice.objects.update(due=timezone.now())
    (again,) = sent()
    assert "later words" in text_of(again)
    assert again["Message-ID"] != moving["Message-ID"]


def queue(count, priority):
    for _ in range(count):
        outbox.post(HOST, Remark(subject=priority.name), priority=priority)


def test_urgent_mail_goes_first(match):
    report = outbox.notify(match.seat("a"), Notice.Status.REFUSED)
    link = outbox.post(HOST, Remark(), priority=Notice.Priority.URGENT)
    invitations = Notice.objects.filter(status="invited").order_by("pk")
    assert outbox.due_notices() == [each.pk for each in (link, report, *invitations)]


@pytest.mark.parametrize(
    ("floods", "shares"), [(["BULK", "NORMAL", "URGENT"], [10, 8, 2]), (["URGENT", "NORMAL", "BULK"], [15, 3, 0])]
)
def test_no_flood_takes_the_share_of_the_cap_that_links_and_reports_keep(db, monkeypatch, floods, shares):
    sent()
    monkeypatch.setenv("PBEM_MAILS_PER_HOUR", "20")
    for name, share in zip(floods, shares, strict=True):
        queue(25, Notice.Priority[name])
        assert [each["Subject"] for each in sent()] == [name] * share


def test_bulk_mail_is_also_capped_by_the_day(db, monkeypatch):
    sent()
    monkeypatch.setenv("PBEM_MAILS_PER_HOUR", "4")
    queue(12, Notice.Priority.BULK)
    hourly = []
    for _ in range(6):
        hourly.append(len(sent()))
        Notice.objects.update(sent=F("sent") - timedelta(minutes=61), due=timezone.now())
    assert hourly == [2, 2, 2, 2, 0, 0]


def test_invitations_that_wait_for_the_cap_do_not_worry_the_host_but_reports_do(db, monkeypatch):
    monkeypatch.setenv("PBEM_MAILS_PER_HOUR", "2")
    for priority, worrying in ((Notice.Priority.BULK, False), (Notice.Priority.NORMAL, True)):
        queue(3, priority)
        sent()
        Notice.objects.update(created=timezone.now() - timedelta(minutes=30))
        assert {each.name: each.worrying for each in gauges()}["oldest_unsent_seconds"] == worrying


def test_the_sending_rate_is_capped(match, postbox, monkeypatch):
    monkeypatch.setenv("PBEM_MAILS_PER_HOUR", "1")
    jobs.settle()
    retry()
    assert len(postbox.mails) == 1
    Notice.objects.filter(state="sent").update(sent=timezone.now() - timedelta(minutes=61))
    retry()
    assert len(postbox.mails) == 2


def test_mail_can_be_signed_with_dkim(match, postbox, monkeypatch, tmp_path):
    (tmp_path / "dkim.pem").write_bytes(domain_key()[0])
    monkeypatch.setenv("PBEM_DKIM_KEY", str(tmp_path / "dkim.pem"))
    monkeypatch.setenv("PBEM_DKIM_SELECTOR", "club")
    jobs.settle()
    assert [domain_keys.is_aligned(raw, "referee@example.org", stand_in_dns) for _, raw in postbox.mails] == [True] * 2


def test_a_rejected_address_is_marked_and_not_tried_again(match, postbox):
    postbox.rcpt_refusal = "550 5.1.1 No such user"
    jobs.settle()
    assert (sorted(bouncing()), {each.state for each in Notice.objects.all()}) == ([BLUE, RED], {"failed"})


def test_a_bounce_marks_the_address_holds_the_clock_and_tells_the_host_once(moving, monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", HOST)
    bounce, red = sample("21-dsn-bounce.eml", reply_address(moving)), Player.objects.with_address(RED)
    (news,) = post(bounce)
    until = held_until(red)
    assert (news["To"], bouncing(), post(bounce)) == (HOST, [RED], [])
    assert "5.1.1" in text_of(news)
    assert "1638" not in text_of(news)
    assert timedelta(days=2) < until - timezone.now() <= bounces.HOLD
    answer(moving, "status")
    assert (bouncing(), held_until(red)) == ([], None)
    post(bounce)
    assert held_until(red) == until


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
