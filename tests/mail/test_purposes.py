"""A draft's purposes, as they come back in a reply."""

from games.kit.staff import without_purposes
from tests.mail.correspondence import addressed, answer, attachments, post, reply, text_of
from tests.mail.test_holds import recorded
from tests.mail.words import mail


def drafted(report):
    return attachments(report)["orders.txt"].decode().splitlines()


def test_a_pasted_file_is_sent_without_its_purposes(moving):
    lines = drafted(moving)
    assert lines[0] == "# Make for 0604"
    assert recorded(post(reply(moving, "\n".join(lines)))) == without_purposes(lines)


def test_numbered_lines_pasted_below_a_purpose_are_not_taken_for_a_quote(moving):
    purpose, first, *_ = drafted(moving)
    assert f"{purpose}\r\n[1] {first}\r\n" in text_of(moving)
    assert f'"[1] {first}": a line that begins with a number' in text_of(answer(moving, f"{purpose}\n[1] {first}"))


def test_a_draft_quoted_without_marks_is_not_sent(moving):
    assert recorded(post(addressed(mail(f"pass\n\n{text_of(moving)}"), moving))) == ["pass"]
