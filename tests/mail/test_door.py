import hashlib
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from games.kit.catalogue import find_game
from pbem.mail import door, inbox
from pbem.mail.reader.mime import MOST_BYTES
from pbem.mailbox.models import Mail, Token
from pbem.mailbox.status import is_read_to
from pbem.matches import referee
from pbem.matches.models import Match
from tests.mail.correspondence import (
    BLUE,
    RED,
    addressed,
    answer,
    attachments,
    by_recipient,
    new_mail,
    post,
    reply,
    reply_address,
    sent,
    status_of,
    text_of,
)
from tests.mail.words import mail, sample
from tests.matches import playing


def head(match):
    return Match.objects.get(pk=match.pk).receipt


def test_a_phrase_is_recorded_as_typed_and_a_bare_join_uses_the_message_id(match):
    invitations = by_recipient(sent())
    bare = reply(invitations[BLUE], "Join.")
    post(reply(invitations[RED], "Join Grüne Äpfel, 7 of them!"))
    post(bare)
    phrases = [json.loads(entry.body)["phrase"] for entry in match.entries.filter(n__in=(1, 2))]
    assert phrases == ["Grüne Äpfel, 7 of them!", hashlib.sha256(bare["Message-ID"].encode()).hexdigest()]


def test_a_report_has_what_scripts_rely_on(match, moving):
    assert (status_of(moving), moving["X-PBEM-Receipt"]) == ("your-move", match.receipt)
    assert sorted(attachments(moving)) == ["map.png", "orders.txt"]
    picture = next(part for part in moving.walk() if part.get_filename() == "map.png")
    assert f'cid:{picture["Content-ID"].strip("<>")}"' in moving.get_body(("html",)).get_content()
    assert moving["Auto-Submitted"].startswith("auto-")


def test_a_match_is_one_thread_for_each_side(laying, moving):
    roots = [message["References"].split()[0] for message in (laying[RED], moving, laying[BLUE])]
    assert roots[0] == roots[1] != roots[2]
    assert laying[RED]["Subject"] == moving["Subject"]


def test_the_token_is_in_no_text_and_no_row(moving):
    token = reply_address(moving).partition("+")[2].partition("@")[0]
    refusal = answer(moving, f"I wrote to {reply_address(moving).upper()}")
    assert len(token) == 26
    assert token not in (text_of(moving) + text_of(refusal) + str(list(Token.objects.values()))).lower()


def test_where_orders_resolve_at_once_the_report_is_the_receipt(moving):
    report = answer(moving, "Hello there,\n\nMove r1 to 0303.")
    assert status_of(report) == "your-move"
    assert "[read] move R1 to 0303" in text_of(report)
    assert "[ignored] Hello there," in text_of(report)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("move R1 to 0303\nmove R2 to 0805", '\n"move R2 to 0805": '),
        ("say Watch this\nmove R1 to 0805", "(rule "),
        ("mvoe R1 to 0303\ndone", 'Did you mean "move"'),
        ("Prevew\nmove R1 to 0303", 'Did you mean "preview"'),
        ("preview this please\nmove R1 to 0303", "does not begin an order"),
        ("Thinking about it", "no orders"),
    ],
)
def test_a_refused_mail_does_nothing(match, moving, text, words):
    refusal = answer(moving, text)
    assert (status_of(refusal), head(match), match.chat.count()) == ("refused", match.receipt, 0)
    assert words in text_of(refusal)


@pytest.mark.parametrize("has_id", [True, False])
def test_a_duplicate_counts_once(match, laying, has_id):
    message = reply(laying[RED], "lay 0701")
    if not has_id:
        del message["Message-ID"]
    assert (len(post(message)), len(post(message))) == (1, 0)
    assert match.entries.count() == 5


def test_a_late_reply_is_refused_with_the_current_report(match, laying, moving):
    refusal = answer(laying[RED], "accept")
    assert (status_of(refusal), head(match)) == ("refused", match.receipt)
    assert "orders.txt" in attachments(refusal)
    assert reply_address(refusal) == reply_address(moving)
    assert "[read] standing defence stand" in text_of(answer(laying[RED], "standing defence stand"))


def test_mail_is_carried_out_in_the_order_in_which_it_arrived(match, laying):
    now = timezone.now()
    inbox.receive(reply(laying[RED], "lay 0702").as_bytes(), received=now)
    inbox.receive(reply(laying[RED], "lay 0701").as_bytes(), received=now - timedelta(minutes=1))
    assert not is_read_to(match.seat("a"), now)
    door.read(Mail.objects.get(received=now).pk)
    sent()
    assert is_read_to(match.seat("a"), now)
    assert playing.window(match, "a").briefing.queued == ["lay 0702"]


def test_the_token_is_found_in_the_envelope_alone(laying):
    message = reply(laying[RED], "lay 0701", to="undisclosed@example.org")
    inbox.receive(message.as_bytes(), [reply_address(laying[RED]).upper()], RED)
    assert [status_of(each) for each in sent()] == ["waiting"]


def test_wrong_tokens_strangers_and_opponents_change_and_learn_nothing(match, moving):
    for message in (
        reply(moving, "resign", to=f"referee+{'a' * 26}@example.org"),
        new_mail("stranger@example.org", "help"),
        new_mail(RED, "Shall we meet on Thursday?"),
    ):
        assert post(message) == []
    for sender in (BLUE, f"{RED}, other@example.org"):
        assert answer(moving, "resign", sender=sender)["To"] == RED
    assert head(match) == match.receipt


def test_orders_without_a_token_are_not_taken_and_their_player_is_told(match, moving):
    (refusal,) = post(new_mail(RED, "move R1 to 0303"))
    assert (refusal["To"], status_of(refusal), head(match)) == (RED, "refused", match.receipt)
    assert "only in a reply" in text_of(refusal)


def test_a_substitution_revokes_the_old_tokens(match, moving):
    referee.substitute(match.seat("a"), playing.player("green"))
    sent()
    assert attachments(answer(moving, "map")) == {}


@pytest.mark.parametrize("name", ["20-out-of-office.eml", "22-read-receipt.eml", "23-mailing-list.eml"])
def test_automatic_mail_is_not_answered(moving, name):
    assert post(sample(name, reply_address(moving), RED)) == []


def test_a_null_return_path_and_our_own_mail_are_not_answered(moving):
    inbox.receive(reply(moving, "help").as_bytes(), return_path="<>")
    inbox.receive(moving.as_bytes(), [reply_address(moving)])
    assert sent() == []


@pytest.mark.parametrize(("words", "answers"), [("I am away.", 3), ("note I am away.", 5), ("lay 0701", 5)])
def test_a_responder_that_hides_what_it_is_cannot_keep_us_going(laying, monkeypatch, words, answers):
    monkeypatch.setattr(door, "MOST_REFUSALS_IN_A_ROW", 3)
    monkeypatch.setattr(door, "MOST_ANSWERS", 5)
    pending, count = post(reply(laying[RED], "set confirm on")) if words.startswith("lay") else [laying[RED]], 0
    while pending := post(reply(pending[0], words)):
        count += 1
        assert count <= answers
    assert count >= answers - 1


def test_orders_are_still_taken_when_the_answers_have_stopped(laying, monkeypatch):
    monkeypatch.setattr(door, "MOST_ANSWERS", 1)
    assert [len(post(reply(laying[RED], text))) for text in ("status", "status", "lay 0701")] == [1, 0, 1]


def test_limits_are_refused_by_name(moving):
    (large,) = post(reply(moving, "pass").as_bytes() + b"x" * MOST_BYTES)
    (long,) = post(addressed(mail("pass\n" * 2001), moving))
    assert "10 MB" in text_of(large)
    assert "2,000 orders" in text_of(long)


def test_one_mail_that_breaks_the_reader_stops_no_other(laying, monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "host@example.org")
    read_content = door.read_content
    monkeypatch.setattr(
        door, "read_content", lambda raw, known, **_: 1 / 0 if b"0101" in raw[:900] else read_content(raw, known)
    )
    inbox.receive(addressed(mail("lay 0101"), laying[BLUE]).as_bytes())
    assert list(by_recipient(post(addressed(mail("lay 0701"), laying[RED])))) == [RED]
    told = []
    for _ in range(2):
        Mail.objects.update(due=timezone.now())
        told += sent()
    assert sorted(by_recipient(told)) == [BLUE, "host@example.org"]
    assert b"lay 0101" in inbox.raw_of(Mail.objects.get(state="failed"))


@pytest.mark.parametrize("kept", ["In-Reply-To", "References"])
def test_the_token_can_travel_in_the_thread(match, monkeypatch, kept):
    monkeypatch.setenv("PBEM_TOKENS", "thread")
    invitation = by_recipient(sent())[RED]
    assert reply_address(invitation) == "referee@example.org"
    if kept == "References":
        invitation.replace_header("Message-ID", "<rewritten@provider.example.org>")
    message = reply(invitation, "join my words")
    del message["References" if kept == "In-Reply-To" else "In-Reply-To"]
    post(message)
    assert match.seat("a").joined


def test_a_game_that_passes_files_gets_the_attachments_but_never_a_file_of_orders(match):
    playing.started(
        "open-table", find_game("open-table").scenarios(find_game("open-table").components())[0].name, door="mail"
    )
    report = next(each for each in sent() if status_of(each) == "your-move")
    careless, message = reply(report, "done"), reply(report, "Log Tanks roll West.")
    careless.add_attachment("seal plan Go north", filename="turn 4.txt")
    assert "Call it orders.txt" in text_of(post(careless)[0])
    message.add_attachment(b"\0\1\2", "application", "octet-stream", filename="turn 4.vlog")
    message.add_attachment("done", filename="orders.txt")
    assert "two places" in text_of(post(message)[0])
    message = reply(report, "Log Tanks roll West.\ndone")
    message.add_attachment(b"\0\1\2", "application", "octet-stream", filename="turn 4.vlog")
    (theirs,) = (each for each in post(message) if each["To"] != report["To"])
    assert attachments(theirs)["turn_4.vlog"] == b"\0\1\2"
    assert "Tanks roll West." in text_of(theirs)
