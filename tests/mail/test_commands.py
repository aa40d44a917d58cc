import gzip
import json
from urllib.parse import unquote, urlsplit

import pytest

from pbem.mail.commands import COMMANDS
from pbem.mailbox.models import Correspondent
from pbem.matches import chat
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
    sent,
    status_of,
    text_of,
)
from tests.mail.words import mail
from tests.matches import playing


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("help", "move UNIT to HEX"),
        ("Help move.", 'For example: "move R1 to 0303"'),
        ("help go", "move UNIT to HEX"),
        ("help standing", "standing defence stand|hide"),
        ("help if", "Condition: enemy next to PLACE"),
        ("help mvoe", 'no help on "mvoe". Try "help move".'),
        ("status", "as Red: your move"),
        ("preview\nmove R1 to 0303", '"move R1 to 0303"'),
        ("preview accept", "Preview: nothing was sent"),
        ("verify", "is sound (a view)"),
        ("draft", "no saved draft"),
    ],
)
def test_asking_is_answered_once_and_records_nothing(match, moving, text, words):
    entries, told = match.entries.count(), answer(moving, text)
    assert (status_of(told), match.entries.count()) == ("waiting", entries)
    assert words in text_of(told)


def test_help_lists_every_command_with_an_explanation(moving):
    text = text_of(answer(moving, "help"))
    assert all(each.help and f"{each.form.usage}: {each.help}" in text for each in COMMANDS.values())


def test_the_map_whole_or_around_a_hex(moving):
    assert all(attachments(answer(moving, text))["map.png"].startswith(b"\x89PNG") for text in ("map", "map 0303"))
    assert "9999 is not on the map" in text_of(answer(moving, "map 9999"))


def test_a_side_gets_only_its_own_record_or_the_public_one(moving):
    for text, name, view in (("record", "record.json.gz", "a"), ("record public", "public-record.json.gz", "public")):
        content = gzip.decompress(attachments(answer(moving, text))[name])
        assert json.loads(content)["view"] == view
        assert b"lay 0101" not in content


def test_verify_catches_a_receipt_that_the_record_does_not_hold(match, moving):
    forged = match.receipt[:-1] + ("1" if match.receipt.endswith("0") else "0")
    assert "FAILED" in text_of(answer(moving, "verify " + forged.replace(" ", "\n")))


def test_a_draft_is_sent_only_when_confirmed(match, laying):
    assert "[saved] lay 0701" in text_of(answer(laying[RED], "draft\nlay 0701"))
    assert not match.seat("a").sealed
    assert status_of(answer(laying[RED], "confirm\nlay 0702")) == "refused"
    assert "[read] lay 0701" in text_of(answer(laying[RED], "confirm"))
    assert match.seat("a").sealed


def test_an_old_report_cannot_be_drafted_for_or_confirmed(laying, moving):
    answer(moving, "draft done")
    assert [status_of(answer(laying[RED], text)) for text in ("draft\naccept", "confirm")] == ["refused"] * 2


def test_a_careful_player_has_every_submission_previewed(match, laying):
    answer(laying[RED], "set confirm on")
    held = answer(laying[RED], "lay 0701")
    assert not match.seat("a").sealed
    answer(held, "confirm")
    assert match.seat("a").sealed


def test_talk_goes_with_the_next_report_and_notes_stay_private(match, moving):
    reports = by_recipient(post(reply(moving, "Say Here I come, Anna!\nnote Mine at 0101?\ndone")))
    assert "Here I come, Anna!" in text_of(reports[BLUE])
    assert "0101?" not in text_of(reports[BLUE])
    assert "[note] Mine at 0101?" in text_of(answer(moving, "note\n\nNote: this e-mail is confidential"))
    assert [line.text for line in chat.conversation(match)] == ["Here I come, Anna!"]


@pytest.mark.parametrize(("red", "blue", "winner"), [("resign", None, "b"), ("draw", "draw", "")])
def test_resigning_and_drawing(match, laying, moving, red, blue, winner):
    last = post(reply(moving, red))
    last = post(reply(laying[BLUE], blue)) if blue else last
    match.refresh_from_db()
    assert (match.winner, [status_of(each) for each in last]) == (winner, ["finished"] * 2)


def test_join_sent_to_a_finished_match_says_that_it_is_over(match, moving):
    assert "You have already joined." in text_of(answer(moving, "join some words"))
    post(reply(moving, "resign"))
    assert "The match is over." in text_of(answer(moving, "join other words"))


def test_an_invitation_can_be_declined(match):
    assert [status_of(each) for each in post(reply(sent()[0], "decline"))] == ["finished"] * 2


def test_a_lost_report_goes_only_to_the_registered_address(match, moving):
    match.seat("a").player.addresses.create(email="red@work.example.org")
    asking = new_mail("red@work.example.org", "resend")
    asking["Reply-To"] = "thief@example.org"
    (again,) = post(asking)
    assert (again["To"], again["Reply-To"]) == (RED, moving["Reply-To"])
    assert attachments(again)["orders.txt"] == attachments(moving)["orders.txt"]


def test_a_from_line_alone_changes_nothing(match, moving):
    (refusal,) = post(new_mail(RED, "set pictures off"))
    assert (status_of(refusal), match.seat("a").player.no_pictures) == ("refused", False)
    answer(refusal, "set pictures off")
    assert match.seat("a").player.no_pictures


def test_text_only_and_no_pictures(moving):
    answer(moving, "set text-only on\nset pictures off")
    report = answer(moving, "move R1 to 0303")
    assert [part.get_content_type() for part in report.walk()] == ["multipart/mixed", "text/plain", "text/plain"]


@pytest.mark.parametrize("tokens", ["address", "thread"])
def test_the_unsubscribe_button_stops_all_but_answers(match, monkeypatch, tokens):
    monkeypatch.setenv("PBEM_TOKENS", tokens)
    invitation = by_recipient(sent())[RED]
    link = urlsplit(invitation["List-Unsubscribe"].strip("<>"))
    button = addressed(mail(""), None, RED, link.path)
    button["Subject"], button["Auto-Submitted"] = unquote(link.query.removeprefix("subject=")), "auto-replied"
    (told,) = post(button)
    playing.invited()
    assert list(by_recipient(sent())) == [BLUE]
    answer(told, "subscribe")
    playing.invited()
    assert sorted(by_recipient(sent())) == [BLUE, RED]


def test_one_click_unsubscribing_needs_a_post(match, settings, client):
    settings.PBEM_PUBLIC_URL = "https://club.example.org"
    path = urlsplit(by_recipient(sent())[RED]["List-Unsubscribe"].split(", ")[1].strip("<>")).path
    assert (client.get(path).status_code, client.post(path[:-3] + "/").status_code) == (200, 404)
    assert not Correspondent.objects.exists()
    client.post(path)
    assert Correspondent.of(match.seat("a").player).unsubscribed


def test_without_a_public_address_mail_has_no_links(laying, moving):
    for message in (laying[RED], moving):
        assert "://" not in text_of(message) + message.get_body(("html",)).get_content() + message["List-Unsubscribe"]
